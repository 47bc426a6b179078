// Steps a thread through the code. instructions.ts has what each step does.

import type { Script } from '../formats/cob.js';
import type { Budget } from './faults.js';
import { abort, type Context, INSTRUCTIONS } from './instructions.js';
import { decode, INLINE_WORDS } from './opcodes.js';
import { State, type Thread } from './threads.js';

/** The game has no such limit, and hangs. Released scripts stay far under it. */
const INSTRUCTIONS_PER_VISIT = 100_000;

type Surroundings = Pick<Context, 'pieces' | 'threads' | 'ports' | 'faults' | 'onEffect'> & { budget: Budget };

/** Runs one thread at a time. */
export class Interpreter {
  private readonly code: Int32Array;
  private readonly context: Context;
  private readonly budget: Budget;

  constructor(script: Script, { pieces, threads, ports, budget, faults, onEffect }: Surroundings) {
    this.code = script.code;
    this.budget = budget;
    this.context = {
      statics: new Int32Array(script.staticCount),
      functionCount: script.functions.length,
      pieceCount: script.pieceNames.length,
      pieces,
      threads,
      ports,
      faults,
      standInPort: undefined,
      onEffect,
    };
  }

  /** Runs a thread until it blocks or ends. */
  run(thread: Thread): void {
    const { context, budget } = this;
    if (budget.spent) return;
    context.faults.culprit = thread;
    let count = 0;
    for (; thread.state === State.Runnable && !budget.spent; count++) {
      if (thread.overflowed) context.threads.end(thread);
      else if (count === INSTRUCTIONS_PER_VISIT) abort(thread, context, 'runaway', count);
      else this.step(thread);
    }
    budget.spend(count);
  }

  private step(thread: Thread): void {
    const { code, context } = this;
    const { at } = thread;
    const word = at >= 0 && at < code.length ? code[at] : 0;
    const op = decode(word);
    const inline = INLINE_WORDS[op];
    thread.at = at + 1 + inline;
    if (at < 0 || thread.at > code.length) abort(thread, context, 'outside', at);
    else INSTRUCTIONS[op](thread, context, inline > 0 ? code[at + 1] : 0, inline > 1 ? code[at + 2] : 0, word);
  }
}
