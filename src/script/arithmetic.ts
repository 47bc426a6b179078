import type { Faults } from './faults.js';
import { OP_COUNT, Op } from './opcodes.js';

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
export class Arithmetic {
  /** The game seeds from the clock. A fixed seed gives each unit the same pose every time. */
  private seed = 1;
  private readonly faults: Faults;

  constructor(faults: Faults) {
    this.faults = faults;
  }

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
        return this.rand(x, y);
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

  private rand(lowest: number, highest: number): number {
    const choices = (highest - lowest + 1) | 0;
    if (choices < 2) return lowest;
    this.seed = (this.seed * 16807) % 0x7fffffff;
    return (lowest + (this.seed % choices)) | 0;
  }
}
