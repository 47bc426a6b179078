// What each instruction does: control and variables first, then pieces, those without effect, and arithmetic.

import type { Script } from '../formats/cob.js';
import { Explode } from './events.js';
import type { Budget, Fault, Faults } from './faults.js';
import { axisOf } from './motion.js';
import { decode, INLINE_WORDS, OP_COUNT, Op, PLACE_MASK, Place } from './opcodes.js';
import { Flag, type PieceStates } from './pieces.js';
import { isStandIn, type Ports } from './ports.js';
import { NOTHING, State, type Thread, type Threads } from './threads.js';

/** The game has no such limit, and hangs. Released scripts stay far under it. */
const INSTRUCTIONS_PER_VISIT = 100_000;

interface Surroundings {
  pieces: PieceStates;
  threads: Threads;
  ports: Ports;
  budget: Budget;
  faults: Faults;
  /** Hears of `emit-sfx` and `explode`. */
  onEffect(op: Op, piece: number, value: number): void;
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
  /** The latest made-up answer to any thread. From then on any static may follow from it, if only by staying 0. */
  private standInPort: number | undefined;

  constructor(script: Script, { pieces, threads, ports, budget, faults, onEffect }: Surroundings) {
    this.code = script.code;
    this.functionCount = script.functions.length;
    this.statics = new Int32Array(script.staticCount);
    this.arithmetic = new Arithmetic(ports, faults);
    this.pieces = new PieceInstructions(pieces, script.pieceNames.length, faults, onEffect);
    this.threads = threads;
    this.ports = ports;
    this.budget = budget;
    this.faults = faults;
  }

  /** Runs a thread until it blocks or ends. */
  run(thread: Thread): void {
    if (this.budget.spent) return;
    this.faults.culprit = thread;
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
        this.get(thread, 0, 0);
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
    else if (place === Place.Static) {
      thread.standInPort ??= this.standInPort;
      thread.push(this.hasStatic(operand) ? this.statics[operand] : 0);
    } else this.abort(thread, 'place', word);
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
    this.get(thread, thread.pop(), v);
  }

  private get(thread: Thread, u: number, v: number): void {
    const port = thread.pop();
    if (isStandIn(port)) thread.standInPort = this.standInPort = port;
    thread.push(this.ports.get(port, u, v));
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
    child.standInPort = parent.standInPort;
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

/** The instructions that name a piece. With a bad piece or axis they still take their values from the stack. */
class PieceInstructions {
  constructor(
    private readonly pieces: PieceStates,
    private readonly pieceCount: number,
    private readonly faults: Faults,
    private readonly onEffect: Surroundings['onEffect'],
  ) {}

  /** False if the instruction is none of these. */
  execute(op: Op, thread: Thread, piece: number, axis: number): boolean {
    switch (op) {
      case Op.Move:
      case Op.Turn:
      case Op.Spin:
        this.animate(op, this.findAxis(piece, axis), thread.pop(), thread.pop());
        return true;
      case Op.StopSpin:
      case Op.MoveNow:
      case Op.TurnNow:
        this.animate(op, this.findAxis(piece, axis), thread.pop(), 0);
        return true;
      case Op.WaitForTurn:
      case Op.WaitForMove:
        thread.block(op === Op.WaitForTurn ? State.AwaitingTurn : State.AwaitingMove, this.findAxis(piece, axis));
        return true;
      case Op.Show:
      case Op.Hide:
        this.setFlag(piece, Flag.Visible, op === Op.Show);
        return true;
      case Op.Cache:
      case Op.DontCache:
        this.setFlag(piece, Flag.Cached, op === Op.Cache);
        return true;
      case Op.Shade:
      case Op.DontShade:
        this.setFlag(piece, Flag.Shaded, op === Op.Shade);
        return true;
      case Op.Explode:
      case Op.EmitSfx:
        this.startEffect(op, piece, thread.pop());
        return true;
      default:
        return false;
    }
  }

  private startEffect(op: Op, piece: number, value: number): void {
    if (!this.hasPiece(piece)) return;
    this.onEffect(op, piece, value);
    if (op === Op.Explode && !(value & Explode.BitmapOnly)) this.pieces.setFlag(piece, Flag.Visible, false);
  }

  private animate(op: Op, axis: number, top: number, below: number): void {
    const { motion } = this.pieces;
    if (axis === NOTHING) return;
    if (op === Op.Move) motion.move(axis, top, below);
    else if (op === Op.Turn) motion.turn(axis, top, below);
    else if (op === Op.Spin) motion.spin(axis, top, below);
    else if (op === Op.StopSpin) motion.stopSpin(axis, top);
    else if (op === Op.MoveNow) motion.moveNow(axis, top);
    else motion.turnNow(axis, top);
  }

  private setFlag(piece: number, flag: Flag, on: boolean): void {
    if (this.hasPiece(piece)) this.pieces.setFlag(piece, flag, on);
  }

  private findAxis(piece: number, axis: number): number {
    if (!this.hasPiece(piece)) return NOTHING;
    if (axis >= 0 && axis < 3) return axisOf(piece, axis);
    this.faults.tell('axis', axis);
    return NOTHING;
  }

  /** Tells the fault if not. */
  private hasPiece(piece: number): boolean {
    const exists = piece >= 0 && piece < this.pieceCount;
    if (!exists) this.faults.tell('piece', piece);
    return exists;
  }
}

/** The instruction's second inline word says how many values it takes. */
const COUNTED = -1;

/** Sounds, cargo and the like leave the pose alone, and only have to keep the stack straight. */
const STACK_EFFECTS = new Map<Op, { takes: number; givesZero?: true }>([
  [Op.DontShadow, { takes: 0 }],
  [Op.UnusedOnPiece, { takes: 2 }],
  [Op.UnusedCall, { takes: COUNTED }],
  [Op.IsCargo, { takes: 1, givesZero: true }],
  [Op.CarrierId, { takes: 0, givesZero: true }],
  [Op.AttachUnit, { takes: 3 }],
  [Op.DropUnit, { takes: 1 }],
  [Op.PlaySound, { takes: 1, givesZero: true }],
  [Op.MissionCommand, { takes: COUNTED, givesZero: true }],
  [Op.LuaCall, { takes: COUNTED }],
  [Op.Scale, { takes: 2 }],
  [Op.ScaleNow, { takes: 1 }],
  [Op.WaitForScale, { takes: 0 }],
]);

/** False if the instruction is none of these. */
function executeInert(op: Op, thread: Thread, count: number): boolean {
  const effect = STACK_EFFECTS.get(op);
  if (!effect) return false;
  thread.drop(effect.takes === COUNTED ? count : effect.takes);
  if (effect.givesZero) thread.push(0);
  return true;
}

const LOWEST = -0x80000000;

const BINARY = new Uint8Array(OP_COUNT);
for (const op of [
  ...[Op.Add, Op.Subtract, Op.Multiply, Op.Divide, Op.Modulo, Op.BitAnd, Op.BitOr, Op.BitXor, Op.Xor, Op.And, Op.Or],
  ...[Op.Less, Op.LessOrEqual, Op.Greater, Op.GreaterOrEqual, Op.Equal, Op.NotEqual],
  ...[Op.Rand, Op.Kingdoms39, Op.Kingdoms3A, Op.Kingdoms3B],
]) {
  BINARY[op] = 1;
}

export const isArithmetic = (op: Op): boolean => BINARY[op] === 1;

/** The instructions that take two values and give one. All values are signed 32-bit, and wrap. */
class Arithmetic {
  constructor(
    private readonly ports: Ports,
    private readonly faults: Faults,
  ) {}

  apply(op: Op, x: number, y: number): number {
    switch (op) {
      case Op.Add:
        return (x + y) | 0;
      case Op.Subtract:
        return (x - y) | 0;
      case Op.Multiply:
        return Math.imul(x, y);
      case Op.Divide:
        return this.divide(x, y);
      case Op.Modulo:
        return y === 0 ? 0 : (x % y) | 0;
      case Op.BitAnd:
        return x & y;
      case Op.BitOr:
        return x | y;
      case Op.BitXor:
      case Op.Xor:
        return x ^ y;
      case Op.Less:
        return x < y ? 1 : 0;
      case Op.LessOrEqual:
        return x <= y ? 1 : 0;
      case Op.Greater:
        return x > y ? 1 : 0;
      case Op.GreaterOrEqual:
        return x >= y ? 1 : 0;
      case Op.Equal:
        return x === y ? 1 : 0;
      case Op.NotEqual:
        return x !== y ? 1 : 0;
      case Op.And:
        return x !== 0 && y !== 0 ? 1 : 0;
      case Op.Or:
        return x !== 0 || y !== 0 ? 1 : 0;
      case Op.Rand:
        return this.ports.rand(x, y);
      default:
        // Kingdoms' three, whose meaning is unknown.
        return 0;
    }
  }

  private divide(x: number, y: number): number {
    if (y !== 0 && !(x === LOWEST && y === -1)) return (x / y) | 0;
    this.faults.tell('division', y);
    return 0;
  }
}
