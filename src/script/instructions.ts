// What each instruction does: control and variables first, then pieces, those without effect, and arithmetic.

import { Explode } from './events.js';
import type { Fault, Faults } from './faults.js';
import { axisOf, type Motion } from './motion.js';
import { OP_COUNT, Op, PLACE_MASK, Place } from './opcodes.js';
import { Flag, type PieceStates } from './pieces.js';
import { isStandIn, type Ports } from './ports.js';
import { NOTHING, State, type Thread, type Threads } from './threads.js';

/** All that an instruction can reach besides its thread. */
export interface Context {
  readonly statics: Int32Array;
  readonly functionCount: number;
  readonly pieceCount: number;
  readonly pieces: PieceStates;
  readonly threads: Threads;
  readonly ports: Ports;
  readonly faults: Faults;
  /** The latest made-up answer to any thread. From then on any static may follow from it, if only by staying 0. */
  standInPort: number | undefined;
  /** Hears of `emit-sfx` and `explode`. */
  onEffect(op: Op, piece: number, value: number): void;
}

/** `first` and `second` are the words that follow `word` in the code, as far as the instruction has any. */
type Instruction = (thread: Thread, context: Context, first: number, second: number, word: number) => unknown;

export function abort(thread: Thread, { faults, threads }: Context, fault: Fault, value: number): void {
  faults.tell(fault, value);
  threads.end(thread);
}

const CONTROL: Partial<Record<Op, Instruction>> = {
  [Op.Push]: load,
  [Op.Store]: store,
  [Op.AllocateLocal]: (thread) => thread.grow(),
  [Op.Discard]: (thread) => thread.pop(),
  [Op.Jump]: (thread, _, target) => {
    thread.at = target;
  },
  [Op.JumpIfZero]: (thread, _, target) => {
    if (thread.pop() === 0) thread.at = target;
  },
  [Op.Not]: (thread) => thread.push(Number(thread.pop() === 0)),
  [Op.BitNot]: (thread) => thread.push(~thread.pop()),
  [Op.Sleep]: (thread) => thread.block(State.Sleeping, (Math.imul(thread.pop(), 30) / 1000) | 0),
  [Op.StartScript]: spawn,
  [Op.CallScript]: (thread, context, index, count) =>
    thread.block(State.AwaitingCallee, spawn(thread, context, index, count)),
  [Op.Return]: (thread, { threads }) => {
    const value = thread.pop();
    if (thread.reply) thread.reply.value = value;
    threads.end(thread);
  },
  [Op.Signal]: (thread, { threads }) => threads.signal(thread.pop()),
  [Op.SetSignalMask]: (thread) => {
    thread.mask = thread.pop();
  },
  [Op.Get]: (thread, context) => get(thread, context, 0, 0),
  [Op.GetWithArguments]: (thread, context) => {
    // No port reads the last two of the four arguments.
    thread.drop(2);
    const v = thread.pop();
    get(thread, context, thread.pop(), v);
  },
  [Op.Set]: (thread, { ports }) => {
    const value = thread.pop();
    ports.set(thread.pop(), value);
  },
};

function load(thread: Thread, context: Context, operand: number, _: number, word: number): void {
  const place = word & PLACE_MASK;
  if (place === Place.Constant) thread.push(operand);
  else if (place === Place.Cell) thread.push(thread.hasCell(operand) ? thread.cells[operand] : 0);
  else if (place === Place.Static) {
    thread.standInPort ??= context.standInPort;
    thread.push(hasStatic(context, operand) ? context.statics[operand] : 0);
  } else abort(thread, context, 'place', word);
}

function store(thread: Thread, context: Context, index: number, _: number, word: number): void {
  const place = word & PLACE_MASK;
  if (place !== Place.Cell && place !== Place.Static) {
    abort(thread, context, 'place', word);
    return;
  }
  const value = thread.pop();
  if (place === Place.Cell && thread.hasCell(index)) thread.cells[index] = value;
  if (place === Place.Static && hasStatic(context, index)) context.statics[index] = value;
}

/** Tells the fault if not. */
function exists(faults: Faults, what: Fault, index: number, count: number): boolean {
  const isThere = index >= 0 && index < count;
  if (!isThere) faults.tell(what, index);
  return isThere;
}

const hasStatic = ({ faults, statics }: Context, index: number): boolean =>
  exists(faults, 'static', index, statics.length);
const hasPiece = ({ faults, pieceCount }: Context, piece: number): boolean =>
  exists(faults, 'piece', piece, pieceCount);

function get(thread: Thread, context: Context, u: number, v: number): void {
  const port = thread.pop();
  if (isStandIn(port)) thread.standInPort = context.standInPort = port;
  thread.push(context.ports.get(port, u, v));
}

/** Returns the new thread's slot. If none starts, the game leaves the arguments on the stack. */
function spawn(parent: Thread, context: Context, functionIndex: number, argumentCount: number): number {
  if (!exists(context.faults, 'function', functionIndex, context.functionCount)) return NOTHING;
  const child = context.threads.start(functionIndex, parent.mask);
  if (!child) return NOTHING;
  parent.handOver(argumentCount, child);
  child.standInPort = parent.standInPort;
  return child.slot;
}

const findAxis = (context: Context, piece: number, axis: number): number =>
  hasPiece(context, piece) && exists(context.faults, 'axis', axis, 3) ? axisOf(piece, axis) : NOTHING;

/** With a bad piece or axis, it still takes its values from the stack. */
const animating =
  (values: 1 | 2, animate: (motion: Motion, axis: number, top: number, below: number) => void): Instruction =>
  (thread, context, piece, number) => {
    const axis = findAxis(context, piece, number);
    const top = thread.pop();
    const below = values === 2 ? thread.pop() : 0;
    if (axis !== NOTHING) animate(context.pieces.motion, axis, top, below);
  };

const awaiting =
  (state: State): Instruction =>
  (thread, context, piece, axis) =>
    thread.block(state, findAxis(context, piece, axis));

const setting =
  (flag: Flag, on: boolean): Instruction =>
  (_, context, piece) =>
    hasPiece(context, piece) && context.pieces.setFlag(piece, flag, on);

const effect =
  (op: Op): Instruction =>
  (thread, context, piece) => {
    const value = thread.pop();
    if (!hasPiece(context, piece)) return;
    context.onEffect(op, piece, value);
    if (op === Op.Explode && !(value & Explode.BitmapOnly)) context.pieces.setFlag(piece, Flag.Visible, false);
  };

const ON_PIECES: Partial<Record<Op, Instruction>> = {
  [Op.Move]: animating(2, (motion, axis, target, speed) => motion.move(axis, target, speed)),
  [Op.Turn]: animating(2, (motion, axis, target, speed) => motion.turn(axis, target, speed)),
  [Op.Spin]: animating(2, (motion, axis, speed, acceleration) => motion.spin(axis, speed, acceleration)),
  [Op.StopSpin]: animating(1, (motion, axis, deceleration) => motion.stopSpin(axis, deceleration)),
  [Op.MoveNow]: animating(1, (motion, axis, target) => motion.moveNow(axis, target)),
  [Op.TurnNow]: animating(1, (motion, axis, target) => motion.turnNow(axis, target)),
  [Op.WaitForTurn]: awaiting(State.AwaitingTurn),
  [Op.WaitForMove]: awaiting(State.AwaitingMove),
  [Op.Show]: setting(Flag.Visible, true),
  [Op.Hide]: setting(Flag.Visible, false),
  [Op.Cache]: setting(Flag.Cached, true),
  [Op.DontCache]: setting(Flag.Cached, false),
  [Op.Shade]: setting(Flag.Shaded, true),
  [Op.DontShade]: setting(Flag.Shaded, false),
  [Op.Explode]: effect(Op.Explode),
  [Op.EmitSfx]: effect(Op.EmitSfx),
};

/** The instruction's second inline word says how many values it takes. */
const COUNTED = -1;

const inert =
  (takes: number, { givesZero = false } = {}): Instruction =>
  (thread, _context, _first, count) => {
    thread.drop(takes === COUNTED ? count : takes);
    if (givesZero) thread.push(0);
  };

/** Sounds, cargo and the like leave the pose alone, and only have to keep the stack straight. */
const INERT: Partial<Record<Op, Instruction>> = {
  [Op.DontShadow]: inert(0),
  [Op.UnusedOnPiece]: inert(2),
  [Op.UnusedCall]: inert(COUNTED),
  [Op.IsCargo]: inert(1, { givesZero: true }),
  [Op.CarrierId]: inert(0, { givesZero: true }),
  [Op.AttachUnit]: inert(3),
  [Op.DropUnit]: inert(1),
  [Op.PlaySound]: inert(1, { givesZero: true }),
  [Op.MissionCommand]: inert(COUNTED, { givesZero: true }),
  [Op.LuaCall]: inert(COUNTED),
  [Op.Scale]: inert(2),
  [Op.ScaleNow]: inert(1),
  [Op.WaitForScale]: inert(0),
};

const LOWEST = -0x80000000;

function divide(x: number, y: number, { faults }: Context): number {
  if (y !== 0 && !(x === LOWEST && y === -1)) return (x / y) | 0;
  faults.tell('division', y);
  return 0;
}

const binary =
  (apply: (x: number, y: number, context: Context) => number | boolean): Instruction =>
  (thread, context) => {
    const y = thread.pop();
    thread.push(Number(apply(thread.pop(), y, context)));
  };

/** The instructions that take two values and give one. All values are signed 32-bit, and wrap. */
const ARITHMETIC: Partial<Record<Op, Instruction>> = {
  [Op.Add]: binary((x, y) => (x + y) | 0),
  [Op.Subtract]: binary((x, y) => (x - y) | 0),
  [Op.Multiply]: binary(Math.imul),
  [Op.Divide]: binary(divide),
  [Op.Modulo]: binary((x, y) => (y === 0 ? 0 : (x % y) | 0)),
  [Op.BitAnd]: binary((x, y) => x & y),
  [Op.BitOr]: binary((x, y) => x | y),
  [Op.BitXor]: binary((x, y) => x ^ y),
  [Op.Xor]: binary((x, y) => x ^ y),
  [Op.Less]: binary((x, y) => x < y),
  [Op.LessOrEqual]: binary((x, y) => x <= y),
  [Op.Greater]: binary((x, y) => x > y),
  [Op.GreaterOrEqual]: binary((x, y) => x >= y),
  [Op.Equal]: binary((x, y) => x === y),
  [Op.NotEqual]: binary((x, y) => x !== y),
  [Op.And]: binary((x, y) => x !== 0 && y !== 0),
  [Op.Or]: binary((x, y) => x !== 0 || y !== 0),
  [Op.Rand]: binary((x, y, { ports }) => ports.rand(x, y)),
  // Their meaning is unknown.
  [Op.Kingdoms39]: binary(() => 0),
  [Op.Kingdoms3A]: binary(() => 0),
  [Op.Kingdoms3B]: binary(() => 0),
};

export const isArithmetic = (op: Op): boolean => op in ARITHMETIC;

const unknown: Instruction = (thread, context, _first, _second, word) => abort(thread, context, 'opcode', word);

/** By `Op`. */
export const INSTRUCTIONS: readonly Instruction[] = Object.assign(
  Array(OP_COUNT).fill(unknown),
  CONTROL,
  ON_PIECES,
  INERT,
  ARITHMETIC,
);
