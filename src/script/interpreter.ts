// Steps a thread through the code. opcodes.ts has the operators, and the instructions that have no effect here.

import type { Script } from '../formats/cob.js';
import { Explode } from './events.js';
import type { Budget, Fault, Faults } from './faults.js';
import { axisOf } from './motion.js';
import { COUNTED, decode, INERT, INLINE_WORDS, OPERATORS, Op, PLACE_MASK, Place } from './opcodes.js';
import { Flag, type PieceStates } from './pieces.js';
import { isStandIn, type Ports } from './ports.js';
import { NOTHING, State, type Thread, type Threads } from './threads.js';

/** The game has no such limit, and hangs. Released scripts stay far under it. */
const INSTRUCTIONS_PER_VISIT = 100_000;

const LOWEST = -0x80000000;

/** Runs one thread at a time. */
export class Interpreter {
  private readonly statics: Int32Array;
  /** The latest made-up answer to any thread. From then on any static may follow from it, if only by staying 0. */
  private standInPort: number | undefined;

  constructor(
    private readonly script: Script,
    private readonly pieces: PieceStates,
    private readonly threads: Threads,
    private readonly ports: Ports,
    private readonly budget: Budget,
    private readonly faults: Faults,
    /** Hears of `emit-sfx` and `explode`. */
    private readonly onEffect: (op: Op, piece: number, value: number) => void,
  ) {
    this.statics = new Int32Array(script.staticCount);
  }

  /** Runs a thread until it blocks or ends. */
  run(thread: Thread): void {
    const { budget } = this;
    if (budget.spent) return;
    this.faults.culprit = thread;
    let count = 0;
    for (; thread.state === State.Runnable && !budget.spent; count++) {
      if (thread.overflowed) this.threads.end(thread);
      else if (count === INSTRUCTIONS_PER_VISIT) this.abort(thread, 'runaway', count);
      else this.step(thread);
    }
    budget.spend(count);
  }

  private step(thread: Thread): unknown {
    const { code } = this.script;
    const { at } = thread;
    const word = at >= 0 && at < code.length ? code[at] : 0;
    const op = decode(word);
    const inline = INLINE_WORDS[op];
    thread.at = at + 1 + inline;
    if (at < 0 || thread.at > code.length) return this.abort(thread, 'outside', at);
    const first = inline > 0 ? code[at + 1] : 0;
    const second = inline > 1 ? code[at + 2] : 0;

    switch (op) {
      case Op.Push:
        return this.load(thread, word, first);
      case Op.Store:
        return this.store(thread, word, first);
      case Op.AllocateLocal:
        return thread.grow();
      case Op.Discard:
        return thread.pop();
      case Op.Jump:
      case Op.JumpIfZero:
        if (op === Op.Jump || thread.pop() === 0) thread.at = first;
        return;
      case Op.Not:
        return thread.push(Number(thread.pop() === 0));
      case Op.BitNot:
        return thread.push(~thread.pop());
      case Op.Sleep:
        return thread.block(State.Sleeping, (Math.imul(thread.pop(), 30) / 1000) | 0);
      case Op.StartScript:
        return this.spawn(thread, first, second);
      case Op.CallScript:
        return thread.block(State.AwaitingCallee, this.spawn(thread, first, second));
      case Op.Return:
        thread.reply.value = thread.pop();
        return this.threads.end(thread);
      case Op.Signal:
        return this.threads.signal(thread.pop());
      case Op.SetSignalMask:
        thread.mask = thread.pop();
        return;
      default:
        if (!OPERATORS[op]) return this.act(thread, op, word, first, second);
        return thread.push(this.compute(op, thread.pop(), thread.pop()));
    }
  }

  /** The instructions that reach beyond the script. */
  private act(thread: Thread, op: Op, word: number, piece: number, second: number): unknown {
    switch (op) {
      case Op.Move:
      case Op.Turn:
      case Op.Spin:
      case Op.StopSpin:
      case Op.MoveNow:
      case Op.TurnNow:
        return this.animate(thread, op, this.findAxis(piece, second));
      case Op.WaitForTurn:
      case Op.WaitForMove:
        return thread.block(
          op === Op.WaitForTurn ? State.AwaitingTurn : State.AwaitingMove,
          this.findAxis(piece, second),
        );
      case Op.Show:
      case Op.Hide:
        return this.hasPiece(piece) && this.pieces.setFlag(piece, Flag.Visible, op === Op.Show);
      case Op.Cache:
      case Op.DontCache:
        return this.hasPiece(piece) && this.pieces.setFlag(piece, Flag.Cached, op === Op.Cache);
      case Op.Shade:
      case Op.DontShade:
        return this.hasPiece(piece) && this.pieces.setFlag(piece, Flag.Shaded, op === Op.Shade);
      case Op.Explode:
      case Op.EmitSfx:
        return this.effect(op, piece, thread.pop());
      case Op.Get:
        return this.get(thread, 0, 0);
      case Op.GetWithArguments:
        // No port reads the last two of the four arguments.
        thread.drop(2);
        return this.get(thread, thread.pop(), thread.pop());
      case Op.Set: {
        const value = thread.pop();
        return this.ports.set(thread.pop(), value);
      }
      default: {
        const inert = INERT[op];
        if (!inert) return this.abort(thread, 'opcode', word);
        thread.drop(inert.takes === COUNTED ? second : inert.takes);
        return inert.givesZero && thread.push(0);
      }
    }
  }

  private load(thread: Thread, word: number, operand: number): void {
    const place = word & PLACE_MASK;
    if (place === Place.Constant) thread.push(operand);
    else if (place === Place.Cell) thread.push(thread.hasCell(operand) ? thread.cells[operand] : 0);
    else if (place === Place.Static) {
      thread.standInPort ??= this.standInPort;
      thread.push(this.exists('static', operand, this.statics.length) ? this.statics[operand] : 0);
    } else this.abort(thread, 'place', word);
  }

  private store(thread: Thread, word: number, index: number): void {
    const place = word & PLACE_MASK;
    const value = place === Place.Cell || place === Place.Static ? thread.pop() : undefined;
    if (value === undefined) this.abort(thread, 'place', word);
    else if (place === Place.Cell) {
      if (thread.hasCell(index)) thread.cells[index] = value;
    } else if (this.exists('static', index, this.statics.length)) this.statics[index] = value;
  }

  /** Returns the new thread's slot. If none starts, the game leaves the arguments on the stack. */
  private spawn(parent: Thread, functionIndex: number, argumentCount: number): number {
    if (!this.exists('function', functionIndex, this.script.functions.length)) return NOTHING;
    const child = this.threads.start(functionIndex, parent.mask);
    if (!child) return NOTHING;
    parent.handOver(argumentCount, child);
    child.standInPort = parent.standInPort;
    return child.slot;
  }

  /** The arguments come as they leave the stack. */
  private get(thread: Thread, v: number, u: number): void {
    const port = thread.pop();
    if (isStandIn(port)) thread.standInPort = this.standInPort = port;
    thread.push(this.ports.get(port, u, v));
  }

  /** With a bad piece or axis, it still takes its values from the stack. */
  private animate(thread: Thread, op: Op, axis: number): void {
    const { motion } = this.pieces;
    const top = thread.pop();
    const below = op === Op.Move || op === Op.Turn || op === Op.Spin ? thread.pop() : 0;
    if (axis === NOTHING) return;
    if (op === Op.Move) motion.move(axis, top, below);
    else if (op === Op.Turn) motion.turn(axis, top, below);
    else if (op === Op.Spin) motion.spin(axis, top, below);
    else if (op === Op.StopSpin) motion.stopSpin(axis, top);
    else if (op === Op.MoveNow) motion.moveNow(axis, top);
    else motion.turnNow(axis, top);
  }

  private effect(op: Op, piece: number, value: number): void {
    if (!this.hasPiece(piece)) return;
    this.onEffect(op, piece, value);
    if (op === Op.Explode && !(value & Explode.BitmapOnly)) this.pieces.setFlag(piece, Flag.Visible, false);
  }

  /** The operands come as they leave the stack. All values are signed 32-bit, and wrap. */
  private compute(op: Op, y: number, x: number): number {
    if (op === Op.Rand) return this.ports.rand(x, y);
    if (op !== Op.Divide || (y !== 0 && !(x === LOWEST && y === -1))) return Number(OPERATORS[op]?.(x, y)) | 0;
    this.faults.tell('division', y);
    return 0;
  }

  private findAxis(piece: number, axis: number): number {
    return this.hasPiece(piece) && this.exists('axis', axis, 3) ? axisOf(piece, axis) : NOTHING;
  }

  private hasPiece(piece: number): boolean {
    return this.exists('piece', piece, this.script.pieceNames.length);
  }

  /** Tells the fault if not. */
  private exists(what: Fault, index: number, count: number): boolean {
    const isThere = index >= 0 && index < count;
    if (!isThere) this.faults.tell(what, index);
    return isThere;
  }

  private abort(thread: Thread, fault: Fault, value: number): void {
    this.faults.tell(fault, value);
    this.threads.end(thread);
  }
}
