// What keeps a bad script in bounds: the faults that are reported, and its budget of work.
import { type Finding, findingOf, type Report } from '../diagnostics/finding.js';
import { grouped } from '../diagnostics/words.js';
import type { Script } from '../formats/cob.js';
import type { Engine } from '../model/engines.js';

interface Wording {
  /** Follows the function's name. */
  tell(value: number): string;
  /** For a fault that a game does not survive, and that depends on the values that the script is given. */
  fatal?: { inGame: string; here: string; advice: string };
}

const RECOMPILE = 'Compile the script again.';
const hex = (word: number): string => `0x${(word >>> 0).toString(16).padStart(8, '0')}`;
const warning = (tell: Wording['tell']): Wording => ({ tell });
const noSuch = (what: string): Wording =>
  warning(
    (index) =>
      `uses ${what} ${index}, which does not exist. The game would touch unrelated memory; here reads give 0 and writes are dropped. ${RECOMPILE}`,
  );

const FAULTS = {
  opcode: warning(
    (word) => `has the unknown instruction ${hex(word)}. Its thread ends there, as in the game. ${RECOMPILE}`,
  ),
  division: {
    tell: (divisor: number) => `divides ${divisor === 0 ? 'by zero' : '-2147483648 by -1'}`,
    fatal: { inGame: ', which crashes TA', here: 'Here the result is 0.', advice: 'Test the divisor first.' },
  },
  stackSize: warning(
    () =>
      'needs more than 32 stack cells, so in the game it overwrites the next thread, if one is running. Here it may use 256, and ends past that. Use fewer locals, or split a long expression.',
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
  runaway: {
    tell: (count: number) => `runs ${grouped(count)} instructions without a pause`,
    fatal: {
      inGame: '; an endless loop hangs the game',
      here: 'Its thread ends there.',
      advice: 'Put a sleep in the loop.',
    },
  },
  budget: warning(
    (tick) =>
      `was the last to run when the script used up its budget of work, at tick ${tick}. That limit is ours, and not the game's. The pose stays as it was then: draw an earlier tick.`,
  ),
} satisfies Record<string, Wording>;

export type Fault = keyof typeof FAULTS;

/** The thread that is running. */
interface Culprit {
  /** An index into `Script.functions`. */
  functionIndex: number;
  /** The latest port whose made-up answer may have reached it. */
  standInPort: number | undefined;
}

/** Reports each kind of fault once, naming the function in which it first happened. */
export class Faults {
  culprit: Culprit = { functionIndex: 0, standInPort: undefined };
  private readonly told = new Set<Fault>();
  /** Kept apart, so that a fault that may be ours does not hide a sure one. */
  private readonly doubted = new Set<Fault>();

  constructor(
    private readonly script: Script,
    private readonly engine: Engine,
    private readonly report: Report,
  ) {}

  tell(fault: Fault, value = 0): void {
    const { tell, fatal }: Wording = FAULTS[fault];
    const port = fatal && this.culprit.standInPort;
    const told = port === undefined ? this.told : this.doubted;
    // The 32 cells are TA's: Spring's stack grows as needed.
    if (told.has(fault) || (fault === 'stackSize' && this.engine === 'spring')) return;
    told.add(fault);
    const { file, functions } = this.script;
    const problem = `${functions[this.culprit.functionIndex].name}() ${tell(value)}`;
    const names = port === undefined ? [fault] : [fault, 'stand-in'];
    const say = (severity: Finding['severity'], ending = ''): void =>
      this.report(findingOf('script-fault', file, problem + ending, { severity, names }));

    if (!fatal) say('warning');
    else if (port === undefined) {
      const isSurvived = fault === 'division' && this.engine !== 'ta';
      say(isSurvived ? 'warning' : 'error', `${fatal.inGame}. ${fatal.here} ${fatal.advice}`);
    } else {
      const doubt = `That may come from our stand-in world, and never happen in a game: the script read port ${port}, which we answer for a unit that stands still, with no other near.`;
      say('note', `. ${fatal.here} ${doubt}`);
    }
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

  earn(ticks: number): void {
    if (!this.spent) this.left += ticks * PER_TICK;
  }
}
