import type { Faults } from './faults.js';
import { axisOf } from './motion.js';
import { Op } from './opcodes.js';
import { Flag, type Puppet } from './puppet.js';
import { State, type Thread } from './thread.js';
import { NOTHING } from './threads.js';

/** The flag of `explode` that asks for a picture of an explosion alone, and leaves the piece in place. */
const BITMAP_ONLY = 32;

/** The instructions that name a piece. With a bad piece or axis they still take their values from the stack. */
export class PieceInstructions {
  private readonly puppet: Puppet;
  private readonly pieceCount: number;
  private readonly faults: Faults;

  constructor(puppet: Puppet, pieceCount: number, faults: Faults) {
    this.puppet = puppet;
    this.pieceCount = pieceCount;
    this.faults = faults;
  }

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
        if (thread.pop() & BITMAP_ONLY) this.hasPiece(piece);
        else this.setFlag(piece, Flag.Visible, false);
        return true;
      case Op.EmitSfx:
        thread.pop();
        this.hasPiece(piece);
        return true;
      default:
        return false;
    }
  }

  private animate(op: Op, axis: number, top: number, below: number): void {
    const { motion } = this.puppet;
    if (axis === NOTHING) return;
    if (op === Op.Move) motion.move(axis, top, below);
    else if (op === Op.Turn) motion.turn(axis, top, below);
    else if (op === Op.Spin) motion.spin(axis, top, below);
    else if (op === Op.StopSpin) motion.stopSpin(axis, top);
    else if (op === Op.MoveNow) motion.moveNow(axis, top);
    else motion.turnNow(axis, top);
  }

  private setFlag(piece: number, flag: Flag, on: boolean): void {
    if (this.hasPiece(piece)) this.puppet.setFlag(piece, flag, on);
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
