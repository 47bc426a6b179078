// Where a script's poses start to repeat, and after how many ticks.

import { LIMITS } from '../diagnostics/limits.js';
import type { Mesh } from '../model/mesh.js';
import type { Pose } from '../model/pose.js';

const LONGEST = LIMITS.loopTicks.most;
/** A cycle may start as late as it may be long, and must then be seen twice. */
export const WATCHED_TICKS = 3 * LONGEST;
/** The length of an animation in which nothing repeats. */
const FALLBACK_TICKS = 150;
const TURN = 0x10000;
/** The most by which a spin may miss its starting angle, when no length brings it closer: 3°. */
const LOOSEST_SEAM = TURN / 120;

/** Something that does the same every `period` ticks from `start` on. Without a period, it never does. */
export interface Cycle {
  name: string;
  /** Ticks after the look's own. */
  start: number;
  period?: number;
  /** For each axis that ends a period at another angle: how far it turns in one. */
  spins?: number[];
}

/** The cycle that many make together. */
export interface JointCycle {
  start: number;
  ticks: number;
  /** Whether its end meets its start to the last unit. */
  isExact: boolean;
  /** Those that had to be left out. */
  strays: Cycle[];
}

/** An earlier cycle is kept in preference to a later one. */
export function jointCycle(cycles: readonly Cycle[]): JointCycle {
  const strays: Cycle[] = [];
  const kept: Cycle[] = [];
  let period = 1;
  for (const cycle of cycles) {
    const joint = cycle.period && lcm(period, cycle.period);
    const fits = joint !== undefined && joint <= LONGEST;
    if (fits) period = joint;
    (fits ? kept : strays).push(cycle);
  }

  // Each spin that no length can close is left out, so that the rest still loop.
  const rates: number[] = [];
  let closed = { ticks: period, exact: true };
  for (const cycle of kept) {
    const own = (cycle.spins ?? []).map((travel) => travel / (cycle.period as number));
    const longer = own.length > 0 ? closeSpins([...rates, ...own], period) : closed;
    if (longer) rates.push(...own);
    else strays.push(cycle);
    closed = longer ?? closed;
  }

  return {
    start: kept.reduce((latest, { start }) => Math.max(latest, start), 0),
    ticks: strays.length > 0 && closed.ticks === 1 ? FALLBACK_TICKS : closed.ticks,
    isExact: closed.exact && strays.length === 0,
    strays,
  };
}

export const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
export const lcm = (a: number, b: number): number => (a * b) / gcd(a, b);

/**
 * A multiple of `period` after which every spin is back where it began. Few speeds divide a turn, so failing that it
 * is the first that is within half a tick's turning, which the eye cannot tell from a seamless one.
 */
function closeSpins(rates: readonly number[], period: number): { ticks: number; exact: boolean } | undefined {
  const seam = (rate: number, ticks: number): number => {
    const travel = Math.round(Math.abs(rate) * ticks);
    return Math.abs(travel - Math.max(1, Math.round(travel / TURN)) * TURN);
  };
  const widest = (ticks: number): number => rates.reduce((most, rate) => Math.max(most, seam(rate, ticks)), 0);
  const lengths = Array.from({ length: Math.floor(LONGEST / period) }, (_, at) => (at + 1) * period);
  const closest = lengths.reduce((best, ticks) => (widest(ticks) < widest(best) ? ticks : best));
  if (widest(closest) === 0) return { ticks: closest, exact: true };
  const within = (least: number): number | undefined =>
    lengths.find((ticks) => rates.every((rate) => seam(rate, ticks) <= Math.max(least, Math.abs(rate) / 2)));
  const ticks = within(0) ?? within(LOOSEST_SEAM);
  return ticks === undefined ? undefined : { ticks, exact: false };
}

/** One piece at each tick. Its turning is kept in place of its angles, so that a steady spin has a period of 1. */
interface Track {
  /** A hash of its place, flags and turning. */
  states: Int32Array;
  /** X, Y and Z: by how much it turns before the next tick. */
  turning: Int16Array;
  /** The last ticks at which it was drawn, drawn live, and drawn or carrying something that is. */
  lastDrawn: number;
  lastLive: number;
  lastInUse: number;
}

/** A mesh's poses, tick by tick. */
export class Recording {
  private readonly tracks: Track[];
  private readonly hasFaces: boolean[];
  private previous: Pose | undefined;
  private length = 0;

  constructor(private readonly mesh: Mesh) {
    this.hasFaces = mesh.pieces.map(({ faces }) => faces.some(({ fill }) => fill !== 'none'));
    this.tracks = mesh.pieces.map(() => ({
      states: new Int32Array(WATCHED_TICKS),
      turning: new Int16Array(WATCHED_TICKS * 3),
      lastDrawn: -1,
      lastLive: -1,
      lastInUse: -1,
    }));
  }

  /** `pad` is a piece that carries a product. */
  add(next: Pose, pad?: number): void {
    const { previous, tracks, length: tick } = this;
    this.previous = next;
    if (!previous) return;
    previous.forEach(({ piece, move, turn, visible, cached, shaded }, slot) => {
      const track = tracks[piece];
      const isDrawn = visible && this.hasFaces[piece];
      let hash = isDrawn ? 1 + 2 * Number(cached) + 4 * Number(shaded) : 0;
      for (let axis = 0; axis < 3 && this.mesh.pieces[piece].attached; axis++) {
        track.turning[tick * 3 + axis] = next[slot].turn[axis] - turn[axis];
        hash = mix(mix(hash, move[axis]), track.turning[tick * 3 + axis]);
      }
      track.states[tick] = hash;
      if (isDrawn) track.lastDrawn = tick;
      if (isDrawn && !cached) track.lastLive = tick;
      if (!isDrawn && piece !== pad) return;
      for (let at = piece; at >= 0 && tracks[at].lastInUse < tick; at = this.mesh.pieces[at].parent)
        tracks[at].lastInUse = tick;
    });
    this.length++;
  }

  /** The latest start and the longest period that this much of a recording can prove. */
  private get third(): number {
    return Math.floor(this.length / 3);
  }

  livePieces(): number[] {
    return this.tracks.flatMap(({ lastLive }, piece) => (lastLive >= this.third ? piece : []));
  }

  cycles(): Cycle[] {
    return this.tracks.map((track, piece): Cycle => {
      const name = `piece ${this.mesh.pieces[piece].name}`;
      // What is hidden for good may do as it likes.
      if (track.lastInUse < this.third) return { name, start: track.lastDrawn + 1, period: 1 };
      for (let period = 1; period <= this.third; period++) {
        let start = this.length - period;
        while (start > 0 && track.states[start - 1] === track.states[start - 1 + period]) start--;
        if (start <= this.third) return { name, start, period, spins: spinsOf(track, start, period) };
      }
      return { name, start: 0 };
    });
  }
}

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1) + 1;
  return mixed ^ (mixed >>> 15);
}

function spinsOf({ turning }: Track, start: number, period: number): number[] {
  const travels = [0, 0, 0];
  for (let at = start * 3; at < (start + period) * 3; at++) travels[at % 3] += turning[at];
  return travels.filter((travel) => travel % TURN !== 0);
}
