import type { Script } from '../formats/cob.js';
import { Arithmetic, isArithmetic } from './arithmetic.js';
import type { Budget } from './budget.js';
import type { Fault, Faults } from './faults.js';
import { executeInert } from './inert-instructions.js';
import { decode, INLINE_WORDS, Op, Place } from './opcodes.js';
import { PieceInstructions } from './piece-instructions.js';
import type { Ports } from './ports.js';
import type { Puppet } from './puppet.js';
import { State, type Thread } from './thread.js';
import { NOTHING, type Threads } from './threads.js';

/** The game has no such limit, and hangs. Real scripts peak at about 7,000. */
const INSTRUCTIONS_PER_VISIT = 100_000;
const PLACE_MASK = 7;

interface Surroundings {
  puppet: Puppet;
  threads: Threads;
  ports: Ports;
  budget: Budget;
  faults: Faults;
}

/** Runs one thread at a time. */
export class Interpreter {
  private readonly code: Int32Array;
  private readonly functionCount: number;
  private readonly statics: Int32Array;
  private readonly arithmetic: Arithmetic;
  private readonly pieces: PieceInstructions;
  private readonly threads: Threads;
  private readonly ports: Ports;
  private readonly budget: Budget;
  private readonly faults: Faults;

  constructor(script: Script, { puppet, threads, ports, budget, faults }: Surroundings) {
    this.code = script.code;
    this.functionCount = script.functions.length;
    this.statics = new Int32Array(script.staticCount);
    this.arithmetic = new Arithmetic(faults);
    this.pieces = new PieceInstructions(puppet, script.pieceNames.length, faults);
    this.threads = threads;
    this.ports = ports;
    this.budget = budget;
    this.faults = faults;
  }

  /** Runs a thread until it blocks or ends. */
  run(thread: Thread): void {
    if (this.budget.spent) return;
    this.faults.culprit = thread.functionIndex;
    let count = 0;
    for (; thread.state === State.Runnable && !this.budget.spent; count++) {
      if (thread.overflowed) this.threads.end(thread);
      else if (count === INSTRUCTIONS_PER_VISIT) this.abort(thread, 'runaway', count);
      else this.step(thread);
    }
    this.budget.spend(count);
  }

  private step(thread: Thread): void {
    const { code } = this;
    const { at } = thread;
    const word = at >= 0 && at < code.length ? code[at] : 0;
    const op = decode(word);
    const inline = INLINE_WORDS[op];
    thread.at = at + 1 + inline;
    if (at < 0 || thread.at > code.length) this.abort(thread, 'outside', at);
    else this.execute(op, word, thread, inline > 0 ? code[at + 1] : 0, inline > 1 ? code[at + 2] : 0);
  }

  private execute(op: Op, word: number, thread: Thread, first: number, second: number): void {
    switch (op) {
      case Op.Push:
        this.load(thread, word, first);
        break;
      case Op.Store:
        this.store(thread, word, first);
        break;
      case Op.AllocateLocal:
        thread.grow();
        break;
      case Op.Discard:
        thread.pop();
        break;
      case Op.Jump:
        thread.at = first;
        break;
      case Op.JumpIfZero:
        if (thread.pop() === 0) thread.at = first;
        break;
      case Op.Not:
        thread.push(thread.pop() === 0 ? 1 : 0);
        break;
      case Op.BitNot:
        thread.push(~thread.pop());
        break;
      case Op.Sleep:
        thread.block(State.Sleeping, (Math.imul(thread.pop(), 30) / 1000) | 0);
        break;
      case Op.StartScript:
        this.spawn(thread, first, second);
        break;
      case Op.CallScript:
        thread.block(State.AwaitingCallee, this.spawn(thread, first, second));
        break;
      case Op.Return:
        this.finish(thread);
        break;
      case Op.Signal:
        this.threads.signal(thread.pop());
        break;
      case Op.SetSignalMask:
        thread.mask = thread.pop();
        break;
      case Op.Get:
        thread.push(this.ports.get(thread.pop()));
        break;
      case Op.GetWithArguments:
        this.getWithArguments(thread);
        break;
      case Op.Set:
        this.set(thread);
        break;
      default:
        if (isArithmetic(op)) this.calculate(op, thread);
        else if (!this.pieces.execute(op, thread, first, second) && !executeInert(op, thread, second)) {
          this.abort(thread, 'opcode', word);
        }
    }
  }

  private load(thread: Thread, word: number, operand: number): void {
    const place = word & PLACE_MASK;
    if (place === Place.Constant) thread.push(operand);
    else if (place === Place.Cell) thread.push(thread.hasCell(operand) ? thread.cells[operand] : 0);
    else if (place === Place.Static) thread.push(this.hasStatic(operand) ? this.statics[operand] : 0);
    else this.abort(thread, 'place', word);
  }

  private store(thread: Thread, word: number, index: number): void {
    const place = word & PLACE_MASK;
    if (place !== Place.Cell && place !== Place.Static) {
      this.abort(thread, 'place', word);
      return;
    }
    const value = thread.pop();
    if (place === Place.Cell && thread.hasCell(index)) thread.cells[index] = value;
    if (place === Place.Static && this.hasStatic(index)) this.statics[index] = value;
  }

  private hasStatic(index: number): boolean {
    const exists = index >= 0 && index < this.statics.length;
    if (!exists) this.faults.tell('static', index);
    return exists;
  }

  private calculate(op: Op, thread: Thread): void {
    const y = thread.pop();
    thread.push(this.arithmetic.apply(op, thread.pop(), y));
  }

  /** No port reads the last two of the four arguments. */
  private getWithArguments(thread: Thread): void {
    thread.drop(2);
    const v = thread.pop();
    const u = thread.pop();
    thread.push(this.ports.get(thread.pop(), u, v));
  }

  private set(thread: Thread): void {
    const value = thread.pop();
    this.ports.set(thread.pop(), value);
  }

  /** Returns the new thread's slot. If none starts, the game leaves the arguments on the stack. */
  private spawn(parent: Thread, functionIndex: number, argumentCount: number): number {
    if (functionIndex < 0 || functionIndex >= this.functionCount) {
      this.faults.tell('function', functionIndex);
      return NOTHING;
    }
    const child = this.threads.start(functionIndex, parent.mask);
    if (!child) return NOTHING;
    parent.handOver(argumentCount, child);
    return child.slot;
  }

  private finish(thread: Thread): void {
    const value = thread.pop();
    if (thread.reply) thread.reply.value = value;
    this.threads.end(thread);
  }

  private abort(thread: Thread, fault: Fault, value: number): void {
    this.faults.tell(fault, value);
    this.threads.end(thread);
  }
}
