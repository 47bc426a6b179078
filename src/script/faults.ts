// What keeps a bad script in bounds: the faults that it is told of, and its budget of work.
import { type Finding, type Report, withDetails } from '../diagnostics/finding.js';
import type { Script } from '../formats/cob.js';

interface Wording {
  severity: Finding['severity'];
  /** Follows the function's name. */
  tell(value: number): string;
}

const RECOMPILE = 'Compile the script again.';
const hex = (word: number): string => `0x${(word >>> 0).toString(16).padStart(8, '0')}`;
const warning = (tell: Wording['tell']): Wording => ({ severity: 'warning', tell });
const error = (tell: Wording['tell']): Wording => ({ severity: 'error', tell });
const noSuch = (what: string): Wording =>
  warning(
    (index) =>
      `uses ${what} ${index}, which does not exist. The game would touch unrelated memory; here reads give 0 and writes are dropped. ${RECOMPILE}`,
  );

const FAULTS = {
  opcode: warning(
    (word) => `has the unknown instruction ${hex(word)}. Its thread ends there, as in the game. ${RECOMPILE}`,
  ),
  division: error(
    (divisor) =>
      `divides ${divisor === 0 ? 'by zero' : '-2147483648 by -1'}, which crashes the game. Here the result is 0. Test the divisor first.`,
  ),
  stackSize: warning(
    () =>
      'needs more than 32 stack cells, so in the game it overwrites the next thread. Here it may use 256, and ends past that. Use fewer locals.',
  ),
  emptyStack: warning(
    () => `takes a value from an empty stack. The game would read unrelated memory; here it gets 0. ${RECOMPILE}`,
  ),
  piece: noSuch('piece'),
  axis: noSuch('axis'),
  cell: noSuch('local variable'),
  static: noSuch('static variable'),
  function: warning(
    (index) =>
      `starts or calls function ${index}, which does not exist. As in the game, a call never returns. ${RECOMPILE}`,
  ),
  place: warning((word) => `has the push or store ${hex(word)}, of no known kind. Its thread ends there. ${RECOMPILE}`),
  outside: warning((at) => `runs outside the code, at word ${at}. Its thread ends there. ${RECOMPILE}`),
  runaway: error(
    (count) =>
      `runs ${count.toLocaleString('en')} instructions without a pause; an endless loop hangs the game. Its thread ends there. Put a sleep in the loop.`,
  ),
  budget: warning(
    (tick) =>
      `was the last to run when the script used up its budget of work, at tick ${tick}. The pose stays as it was then. Make its loops sleep longer.`,
  ),
};

export type Fault = keyof typeof FAULTS;

/** Tells of each kind of fault once, naming the function in which it first happened. */
export class Faults {
  /** The function that is running, as an index into `Script.functions`. */
  culprit = 0;
  private readonly told = new Set<Fault>();

  constructor(
    private readonly script: Script,
    private readonly report: Report,
  ) {}

  tell(fault: Fault, value = 0): void {
    if (this.told.has(fault)) return;
    this.told.add(fault);
    const { file, functions } = this.script;
    const { severity, tell } = FAULTS[fault];
    const message = `${file}: ${functions[this.culprit].name}() ${tell(value)}`;
    this.report(withDetails({ rule: 'script-fault', severity, message, file }, { names: [fault] }));
  }
}

/** In instructions. The busiest released script, a walker that works out where each foot goes, uses 14,000 a tick. */
const AT_CREATION = 25_000_000;
const PER_TICK = 40_000;

/** Bounds the work of a whole runner, which the limit on a single visit to a thread does not. */
export class Budget {
  private left = AT_CREATION;

  /** Once spent, it stays spent. */
  get spent(): boolean {
    return this.left < 0;
  }

  spend(instructions: number): void {
    this.left -= instructions;
  }

  earnTick(): void {
    if (!this.spent) this.left += PER_TICK;
  }
}
