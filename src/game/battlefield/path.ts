// A unit that follows a path, at its own speed and turn rate. The rule is our own: see docs/fidelity.md.

import { ONE } from './drawing.js';
import type { Footing, Stance } from './ground.js';
import { cruisingHeight, type Ground, stand, UNITS_PER_RADIAN } from './ground.js';
import { anglesOf, directionOf } from './weapons.js';

type Waypoint = readonly [x: number, z: number];

/** How far an aircraft banks in its tightest turn, and the most by which its bank and its height change in a tick. */
const FULL_BANK = 0x1400;
const BANK_RATE = 0x180;
const CLIMB_RATE = 1.5;

const towards = (value: number, goal: number, most: number): number =>
  value + Math.max(-most, Math.min(most, goal - value));
const exact = (pixels: number): number => Math.round(pixels * ONE) / ONE;

export const headingTo = (from: { x: number; z: number }, [x, z]: Waypoint): number =>
  anglesOf([x - from.x, 0, z - from.z]).heading;

/** Where a unit is at each tick, from tick 0 on. It is worked out only as far as it is asked for. */
export class Track {
  private readonly stances: Stance[];
  private next = 0;
  private cruising = { square: '', height: 0 };

  /** `flight` says whether an aircraft keeps the height that it starts at, or follows the ground. */
  constructor(
    private readonly ground: Ground,
    private readonly footing: Footing,
    start: Stance,
    private readonly path: readonly Waypoint[],
    private readonly flight: 'level' | 'cruising' | undefined,
  ) {
    this.stances = [start];
  }

  stanceAt(tick: number): Stance {
    const { stances } = this;
    while (stances.length <= tick && this.next < this.path.length)
      stances.push(this.stepFrom(stances[stances.length - 1]));
    return stances[Math.min(tick, stances.length - 1)];
  }

  /** The tick at which it reaches the last point, or else some tick after this one. */
  arrivalBy(tick: number): number {
    this.stanceAt(tick + 1);
    return Math.min(tick + 1, this.stances.length - 1);
  }

  private stepFrom(stance: Stance): Stance {
    const { speed } = this.footing;
    const turnRate = this.footing.turnRate > 0 ? this.footing.turnRate : 0x8000;
    const goal = this.path[this.next];
    const distance = Math.hypot(goal[0] - stance.x, goal[1] - stance.z);
    if (distance <= speed) {
      this.next++;
      return this.settled(stance, { x: goal[0], z: goal[1], heading: stance.heading }, 0);
    }
    const error = ((headingTo(stance, goal) - stance.heading) << 16) >> 16;
    const turn = towards(0, error, turnRate);
    const heading = (stance.heading + turn) & 0xffff;
    // It slows down for a point inside its turning circle, which it would otherwise go round for ever.
    const offCourse = Math.sin(Math.min(Math.abs(error - turn), 0x4000) / UNITS_PER_RADIAN);
    const pace = Math.min(speed, (0.4 * distance * turnRate) / UNITS_PER_RADIAN / offCourse);
    const [dx, , dz] = directionOf(heading);
    return this.settled(
      stance,
      { x: exact(stance.x + dx * pace), z: exact(stance.z + dz * pace), heading },
      turn / turnRate,
    );
  }

  private settled(before: Stance, place: Pick<Stance, 'x' | 'z' | 'heading'>, turning: number): Stance {
    const { ground, footing, flight } = this;
    if (!flight) return stand(ground, footing, place, before.y);
    const y = flight === 'level' ? before.y : towards(before.y, this.cruisingHeightAt(place), CLIMB_RATE);
    const bank = towards((before.bank << 16) >> 16, Math.round(turning * FULL_BANK), BANK_RATE);
    return { ...place, y, pitch: before.pitch, bank };
  }

  private cruisingHeightAt({ x, z }: { x: number; z: number }): number {
    const square = `${Math.floor(x) >> 7} ${Math.floor(z) >> 7}`;
    if (this.cruising.square !== square)
      this.cruising = { square, height: cruisingHeight(this.ground, this.footing, x, z) };
    return this.cruising.height;
  }
}
