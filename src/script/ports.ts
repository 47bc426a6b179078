import type { Vector } from '../model/vector.js';
import type { Budget } from './faults.js';
import type { PieceStates } from './pieces.js';

export enum Port {
  Activation = 1,
  StandingMoveOrders = 2,
  StandingFireOrders = 3,
  Health = 4,
  InBuildStance = 5,
  Busy = 6,
  PieceXZ = 7,
  PieceY = 8,
  XZAtan = 12,
  XZHypot = 13,
  Atan = 14,
  Hypot = 15,
  BuildPercentLeft = 17,
  YardOpen = 18,
  BuggerOff = 19,
  Armored = 20,
  // Spring's. Its walk loops divide by MaxSpeed.
  CurrentSpeed = 29,
  MaxSpeed = 75,
  Abs = 133,
}

const ONE = 0x10000;
/** Finding one origin poses every piece, and each costs about as much as this many instructions. */
const ORIGIN_COST_PER_PIECE = 8;

/** What `get` and `set` reach: a healthy unit, alone on flat land at the origin, with heading 0. */
export class Ports {
  percentLeft = 0;
  moving = false;
  private readonly stored = new Uint8Array(Port.Armored + 1);

  constructor(
    private readonly pieces: PieceStates,
    private readonly budget: Budget,
    private readonly onSwitch: (activated: boolean) => void,
  ) {}

  get(port: number, u = 0, v = 0): number {
    switch (port) {
      case Port.StandingMoveOrders:
      case Port.StandingFireOrders:
        return 2;
      case Port.Health:
        return 100;
      case Port.PieceXZ:
        return packXZ(this.origin(u));
      case Port.PieceY:
        return this.origin(u)[1];
      case Port.XZAtan:
        return atan(unpackX(u), unpackZ(u));
      case Port.XZHypot:
        return hypot(unpackX(u), unpackZ(u));
      case Port.Atan:
        return atan(u, v);
      case Port.Hypot:
        return hypot(u, v);
      case Port.BuildPercentLeft:
        // Rounded up, since scripts take 0 for finished.
        return Math.ceil(this.percentLeft);
      case Port.CurrentSpeed:
        return this.moving ? ONE : 0;
      case Port.MaxSpeed:
        return ONE;
      case Port.Abs:
        return Math.abs(u) | 0;
      default:
        return this.stored[port] ?? 0;
    }
  }

  set(port: number, value: number): void {
    const on = value === 0 ? 0 : 1;
    switch (port) {
      case Port.Activation:
        if (this.stored[port] === on) break;
        this.stored[port] = on;
        this.onSwitch(on === 1);
        break;
      case Port.Armored:
        this.stored[port] = on;
        break;
      case Port.InBuildStance:
      case Port.Busy:
      case Port.YardOpen:
      case Port.BuggerOff:
        this.stored[port] = value & 1;
    }
  }

  private origin(slot: number): Vector {
    this.budget.spend(this.pieces.slots.length * ORIGIN_COST_PER_PIECE);
    return this.pieces.origin(slot);
  }
}

/** The map's Z runs against the model's. A negative Z borrows from X, and unpacking gives that back. */
const packXZ = ([x, , z]: Vector): number => ((x & ~0xffff) + (-z >> 16)) | 0;
const unpackZ = (packed: number): number => packed << 16;
const unpackX = (packed: number): number => ((packed & ~0xffff) + (unpackZ(packed) < 0 ? ONE : 0)) | 0;

const atan = (u: number, v: number): number => Math.round((Math.atan2(u, v) * 0x8000) / Math.PI) & 0xffff;
const hypot = (u: number, v: number): number => Math.sqrt(u * u + v * v) | 0;
