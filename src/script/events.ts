// What a script does besides posing its unit. The effects of a battle start from these.

import type { PiecePose } from '../model/pose.js';
import type { Vector } from '../model/vector.js';

export type Deed =
  | { type: 'sfx'; code: number }
  | ({ type: 'explode'; flags: number } & Fling)
  | { type: 'shot'; weapon: number }
  /** A factory sprays its pad, of which this is the chain. */
  | { type: 'spray'; pad: readonly PiecePose[] };

export type ScriptEvent = Deed & {
  /** Since creation. */
  tick: number;
  /** The state of the piece at which it happens, and then of each above it. Empty if the script names no piece. */
  chain: readonly PiecePose[];
};

/** The flags of `explode`. Those from 256 up each ask for the picture of an explosion. */
export enum Explode {
  Shatter = 1,
  OnHit = 2,
  Fall = 4,
  Smoke = 8,
  Fire = 16,
  BitmapOnly = 32,
}

/** How a piece flies off: its turn about X, Y and Z in each tick, and its velocity in 16.16. */
export interface Fling {
  spin: Vector;
  velocity: Vector;
}

/** `below(n)` gives a random number from 0 to n − 1. */
export function fling(below: (limit: number) => number): Fling {
  const [aboutZ, aboutX, aboutY] = [below(3000), below(3000), below(3000)];
  const velocity: Vector = [(20 - below(40)) << 14, below(10) << 16, (20 - below(40)) << 14];
  return { spin: [aboutX, aboutY, aboutZ], velocity };
}
