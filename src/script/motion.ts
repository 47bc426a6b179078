import { TICKS_PER_SECOND } from '../formats/picture.js';

const HALF_TURN = 0x8000;
const ANGLE_MASK = 0xffff;
/** The turn target of an axis that spins. */
const SPIN = -1;

/** The game drops the remainder, so a speed under 30 never moves anything. */
const perTick = (perSecond: number): number => (perSecond / TICKS_PER_SECOND) | 0;
const hasReached = (value: number, goal: number, rate: number): boolean => (rate > 0 ? value >= goal : value <= goal);

/** Where each field lies in the record of an axis. Rates are per tick. */
enum Field {
  Position = 0,
  MoveTarget = 1,
  MoveRate = 2,
  Angle = 3,
  TurnTarget = 4,
  TurnRate = 5,
  SpinGoal = 6,
  SpinAcceleration = 7,
  Listed = 8,
  Count = 9,
}

/** The handle by which `Motion` knows one axis (0 = X, 1 = Y, 2 = Z) of a script piece. */
export const axisOf = (piece: number, axis: number): number => (piece * 3 + axis) * Field.Count;

/** The position and angle of every axis of every script piece, and what changes them from tick to tick. */
export class Motion {
  /** How many axes the next step visits. */
  busyCount = 0;
  /** Set when anything has changed place, and for each piece that has. Whoever has seen that clears them. */
  hasChanged = false;
  readonly changed: Uint8Array;
  private hasStirred = false;
  private readonly busy: number[] = [];
  private readonly state: Int32Array;

  constructor(pieceCount: number) {
    this.state = new Int32Array(axisOf(pieceCount, 0));
    this.changed = new Uint8Array(pieceCount);
  }

  position(axis: number): number {
    return this.state[axis + Field.Position];
  }

  angle(axis: number): number {
    return this.state[axis + Field.Angle];
  }

  isMoving(axis: number): boolean {
    return this.state[axis + Field.MoveRate] !== 0;
  }

  isTurning(axis: number): boolean {
    return this.state[axis + Field.TurnRate] !== 0;
  }

  /** Whether nothing has moved or turned, but by spinning, since the last call. */
  takeStillness(): boolean {
    const wasStill = !this.hasStirred;
    this.hasStirred = false;
    return wasStill;
  }

  /** Where an axis is moving or turning to, if it is. A spin has no target. */
  targetOf(axis: number): number | undefined {
    if (this.isMoving(axis)) return this.state[axis + Field.MoveTarget];
    const target = this.state[axis + Field.TurnTarget];
    return this.isTurning(axis) && target !== SPIN ? target : undefined;
  }

  move(axis: number, target: number, speed: number): void {
    this.state[axis + Field.MoveTarget] = target;
    this.state[axis + Field.MoveRate] = perTick(target < this.position(axis) ? 0 - speed : speed);
    this.markBusy(axis);
  }

  /** Takes the short way. An exact half turn goes up if the target is the larger number, else down. */
  turn(axis: number, target: number, speed: number): void {
    const { state } = this;
    const distance = (target & ANGLE_MASK) - this.angle(axis);
    const upward = distance > 0 ? distance <= HALF_TURN : distance < -HALF_TURN;
    state[axis + Field.TurnTarget] = target & ANGLE_MASK;
    state[axis + Field.SpinAcceleration] = 0;
    state[axis + Field.TurnRate] = distance === 0 ? 0 : perTick(upward ? speed : 0 - speed);
    this.markBusy(axis);
  }

  spin(axis: number, speed: number, acceleration: number): void {
    this.state[axis + Field.TurnTarget] = SPIN;
    this.accelerate(axis, perTick(speed), perTick(acceleration));
  }

  stopSpin(axis: number, deceleration: number): void {
    this.accelerate(axis, 0, perTick(0 - deceleration));
  }

  moveNow(axis: number, target: number): void {
    if (target !== this.position(axis)) this.markChanged(axis, true);
    this.state[axis + Field.Position] = target;
    this.state[axis + Field.MoveRate] = 0;
  }

  turnNow(axis: number, target: number): void {
    const { state } = this;
    if ((target & ANGLE_MASK) !== this.angle(axis)) this.markChanged(axis, true);
    state[axis + Field.Angle] = state[axis + Field.TurnTarget] = target & ANGLE_MASK;
    state[axis + Field.TurnRate] = state[axis + Field.SpinAcceleration] = 0;
  }

  /** One tick's motion. An axis that has come to rest leaves the list. */
  step(): void {
    const { state, busy } = this;
    let kept = 0;
    for (let i = 0; i < this.busyCount; i++) {
      const axis = busy[i];
      this.markChanged(axis, this.targetOf(axis) !== undefined);
      if (this.isMoving(axis)) this.stepMove(axis);
      if (state[axis + Field.SpinAcceleration] !== 0) this.stepSpin(axis);
      if (this.isTurning(axis)) this.stepTurn(axis);
      if (this.isMoving(axis) || this.isTurning(axis) || state[axis + Field.SpinAcceleration] !== 0)
        busy[kept++] = axis;
      else state[axis + Field.Listed] = 0;
    }
    this.busyCount = kept;
  }

  /** For how many ticks, up to `most`, every busy axis goes on at its rate. */
  steadyTicks(most: number): number {
    const { state, busy } = this;
    let ticks = most;
    for (let i = 0; i < this.busyCount && ticks > 0; i++) {
      const axis = busy[i];
      if (state[axis + Field.SpinAcceleration] !== 0 || !(this.isMoving(axis) || this.isTurning(axis))) return 0;
      if (this.isMoving(axis)) {
        const left = state[axis + Field.MoveTarget] - this.position(axis);
        ticks = Math.min(ticks, Math.ceil(left / state[axis + Field.MoveRate]) - 1);
      }
      if (this.isTurning(axis) && state[axis + Field.TurnTarget] !== SPIN) {
        ticks = Math.min(ticks, Math.ceil(this.turnLeft(axis) / Math.abs(state[axis + Field.TurnRate])) - 1);
      }
    }
    return ticks;
  }

  /** The motion of so many steady ticks. */
  skip(ticks: number): void {
    const { state, busy } = this;
    for (let i = 0; i < this.busyCount; i++) {
      const axis = busy[i];
      this.markChanged(axis, this.targetOf(axis) !== undefined);
      state[axis + Field.Position] += Math.imul(ticks, state[axis + Field.MoveRate]);
      state[axis + Field.Angle] = (this.angle(axis) + Math.imul(ticks, state[axis + Field.TurnRate])) & ANGLE_MASK;
    }
  }

  private turnLeft(axis: number): number {
    const ahead = this.state[axis + Field.TurnTarget] - this.angle(axis);
    return (this.state[axis + Field.TurnRate] > 0 ? ahead : -ahead) & ANGLE_MASK;
  }

  private accelerate(axis: number, goal: number, acceleration: number): void {
    const { state } = this;
    state[axis + Field.SpinGoal] = goal;
    state[axis + Field.SpinAcceleration] = acceleration;
    if (acceleration === 0) state[axis + Field.TurnRate] = goal;
    this.markBusy(axis);
  }

  private markChanged(axis: number, isStir: boolean): void {
    this.changed[(axis / (3 * Field.Count)) | 0] = 1;
    this.hasChanged = true;
    this.hasStirred ||= isStir;
  }

  private markBusy(axis: number): void {
    if (this.state[axis + Field.Listed]) return;
    this.state[axis + Field.Listed] = 1;
    this.busy[this.busyCount++] = axis;
  }

  private stepMove(axis: number): void {
    this.approach(axis + Field.Position, axis + Field.MoveTarget, axis + Field.MoveRate);
  }

  private stepSpin(axis: number): void {
    this.approach(axis + Field.TurnRate, axis + Field.SpinGoal, axis + Field.SpinAcceleration);
  }

  /** A rate that points away from the goal counts as having passed it, so it arrives in one step. */
  private approach(valueAt: number, goalAt: number, rateAt: number): void {
    const { state } = this;
    state[valueAt] += state[rateAt];
    if (!hasReached(state[valueAt], state[goalAt], state[rateAt])) return;
    state[valueAt] = state[goalAt];
    state[rateAt] = 0;
  }

  private stepTurn(axis: number): void {
    const { state } = this;
    const angle = this.angle(axis);
    const target = state[axis + Field.TurnTarget];
    const rate = state[axis + Field.TurnRate];
    const arrives = target !== SPIN && this.turnLeft(axis) <= Math.abs(rate);
    state[axis + Field.Angle] = arrives ? target : (angle + rate) & ANGLE_MASK;
    if (arrives) state[axis + Field.TurnRate] = 0;
  }
}
