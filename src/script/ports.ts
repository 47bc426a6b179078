import type { Engine } from '../model/engines.js';
import { ZERO } from '../model/pose.js';
import type { Vector } from '../model/vector.js';
import type { Budget } from './faults.js';
import type { PieceStates } from './pieces.js';
import type { Site } from './site.js';

export enum Port {
  Activation = 1,
  StandingMoveOrders = 2,
  StandingFireOrders = 3,
  Health = 4,
  InBuildStance = 5,
  Busy = 6,
  PieceXZ = 7,
  PieceY = 8,
  UnitXZ = 9,
  UnitY = 10,
  UnitHeight = 11,
  XZAtan = 12,
  XZHypot = 13,
  Atan = 14,
  Hypot = 15,
  GroundHeight = 16,
  BuildPercentLeft = 17,
  YardOpen = 18,
  BuggerOff = 19,
  Armored = 20,
  // Those of the patched game, which Spring has too.
  VeteranLevel = 32,
  MinId = 69,
  MaxId = 70,
  MyId = 71,
  UnitTeam = 72,
  UnitBuildPercentLeft = 73,
  UnitAllied = 74,
  /** In Spring this is MAX_SPEED, by which walk loops divide. */
  UnitIsOnThisComputer = 75,
  // Spring's alone.
  CurrentSpeed = 29,
  Abs = 133,
}

/** The unit is the only one in a game that has room for 200. */
const OWN_ID = 1;
const LAST_ID = 200;

const ONE = 0x10000;

/** Of the ports that are read, those whose answer a real game can give as well, wherever the unit stands. */
const TRUE_TO_THE_GAME = new Set([
  ...[Port.Activation, Port.StandingMoveOrders, Port.StandingFireOrders, Port.Health, Port.InBuildStance, Port.Busy],
  ...[Port.XZAtan, Port.XZHypot, Port.Atan, Port.Hypot, Port.Abs],
  ...[Port.BuildPercentLeft, Port.YardOpen, Port.BuggerOff, Port.Armored, Port.VeteranLevel],
]);

/** Whether the answer stands in for a map, for other units, or for a port that we do not know. */
export const isStandIn = (port: number): boolean => !TRUE_TO_THE_GAME.has(port);

/** Whether only the patched game, of the versions of TA, answers a port. */
export const isPatchedPort = (port: number): boolean =>
  port === Port.VeteranLevel || (port >= Port.MinId && port <= Port.UnitIsOnThisComputer);

/**
 * What `get`, `set` and `rand` reach: a unit with no other near. Its heading is 0 however it is drawn, so that
 * one pose serves every direction.
 */
export class Ports {
  percentLeft = 0;
  moving = false;
  health = 100;
  /** Until this is set, the script would have done the same anywhere. */
  hasToldSite = false;
  /** The game seeds from the clock. A fixed seed gives each unit the same pose every time. */
  private seed = 1;
  private readonly stored = new Uint8Array(Port.Armored + 1);

  constructor(
    private readonly engine: Engine,
    private readonly site: Site,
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
        return this.health;
      case Port.PieceXZ:
        return packXZ(this.onMap(this.pieces.origin(u, this.budget)));
      case Port.PieceY:
        return this.onMap(this.pieces.origin(u, this.budget))[1];
      case Port.UnitXZ:
        return isOwnId(u) ? packXZ(this.onMap(ZERO)) : 0;
      case Port.UnitY:
        return isOwnId(u) ? this.onMap(ZERO)[1] : 0;
      case Port.UnitHeight:
        return isOwnId(u) ? this.pieces.modelHeight : 0;
      case Port.GroundHeight:
        this.hasToldSite = true;
        return this.site.groundAt(unpackX(u) >> 16, unpackZ(u) >> 16) * ONE;
      case Port.XZAtan:
        return atan(unpackX(u), unpackZ(u));
      case Port.XZHypot:
        return hypot(unpackX(u), unpackZ(u));
      case Port.Atan:
        return atan(u, v);
      case Port.Hypot:
        return hypot(u, v);
      case Port.BuildPercentLeft:
        return this.percentLeft > 0 ? Math.trunc(1 + (99 * this.percentLeft) / 100) : 0;
      case Port.CurrentSpeed:
        return this.moving ? ONE : 0;
      case Port.MinId:
      case Port.MyId:
        return OWN_ID;
      case Port.MaxId:
        return LAST_ID;
      case Port.UnitTeam:
        return u === OWN_ID ? 0 : -1;
      case Port.UnitBuildPercentLeft:
        return u === OWN_ID ? this.get(Port.BuildPercentLeft) : -1;
      case Port.UnitAllied:
        return Number(u === OWN_ID);
      case Port.UnitIsOnThisComputer:
        return this.engine === 'ta' ? Number(u === OWN_ID) : ONE;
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

  rand(lowest: number, highest: number): number {
    const choices = (highest - lowest + 1) | 0;
    if (choices < 2) return lowest;
    this.seed = (this.seed * 16807) % 0x7fffffff;
    return (lowest + (this.seed % choices)) | 0;
  }

  /** Where a point of the model lies, in 16.16. The map's Z runs against the model's. */
  private onMap([x, y, z]: Vector): Vector {
    const { site } = this;
    this.hasToldSite = true;
    return [(site.x * ONE + x) | 0, (site.y * ONE + y) | 0, (site.z * ONE - z) | 0];
  }
}

/** The game's own ports keep only the low word of an id. */
const isOwnId = (id: number): boolean => (id & 0xffff) === OWN_ID;

/** A negative Z borrows from X, and unpacking gives that back. */
const packXZ = ([x, , z]: Vector): number => ((x & ~0xffff) + (z >> 16)) | 0;
const unpackZ = (packed: number): number => packed << 16;
const unpackX = (packed: number): number => ((packed & ~0xffff) + (unpackZ(packed) < 0 ? ONE : 0)) | 0;

const atan = (u: number, v: number): number => Math.round((Math.atan2(u, v) * 0x8000) / Math.PI) & 0xffff;
const hypot = (u: number, v: number): number => Math.sqrt(u * u + v * v) | 0;
