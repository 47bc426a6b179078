// Watches a script's poses, to see where each piece starts to repeat itself, and after how many ticks.

import { LIMITS } from '../diagnostics/limits.js';
import type { Mesh } from '../model/mesh.js';
import type { PiecePose, Pose } from '../model/pose.js';
import { type Cycle, jointCycle, TURN, USUAL_LONGEST } from './cycles.js';
import { Outlines } from './outlines.js';

/** A cycle may start as late as it may be long, and must then be seen twice. Most scripts are clear at the first look. */
const LOOKS = [3 * USUAL_LONGEST, 3 * LIMITS.loopTicks.most];
const WATCHED_TICKS = LOOKS[LOOKS.length - 1];

/** Calls `record` for tick 0, 1 and so on, until the cycles are known or it gives false. */
export function watchCycles(recordings: readonly Recording[], record: (tick: number) => boolean): Cycle[] {
  let cycles: Cycle[] = [];
  let tick = 0;
  for (const until of LOOKS) {
    while (tick <= until && record(tick)) tick++;
    cycles = recordings.flatMap((recording) => recording.cycles());
    const { ticks, jumping, strays } = jointCycle(cycles);
    if (tick <= until || (ticks > 1 && jumping.length + strays.length === 0)) break;
  }
  return cycles;
}

const [DRAWN, LIVE] = [1, 2];

/** One piece at each tick. Its turning is kept in place of its angles, so that a steady spin has a period of 1. */
class Track {
  /** A hash of its place, flags and turning, whose low bits are `DRAWN` and `LIVE`. Most pieces never need this. */
  private history: { states: Int32Array; turning: Int16Array[] } | undefined;
  private state = 0;
  private readonly turning = [0, 0, 0];
  /** The tick from which `state` holds. */
  private since = 0;
  /** The pose that it had both before and after the latest tick. */
  resting: PiecePose | undefined;
  /** The last ticks at which it had each flag, before `since`. */
  private readonly lastWith = { [DRAWN]: -1, [LIVE]: -1 };

  set(tick: number, before: PiecePose, after: PiecePose, hasFaces: boolean, isAttached: boolean): void {
    this.resting = before === after ? before : undefined;
    const isDrawn = before.visible && hasFaces;
    let hash = Number(isDrawn && before.shaded);
    for (let axis = 0; axis < 3 && isAttached; axis++) {
      hash = mix(mix(hash, before.move[axis]), (after.turn[axis] - before.turn[axis]) & 0xffff);
    }
    const state = (hash << 2) | (isDrawn ? DRAWN | (before.cached ? 0 : LIVE) : 0);
    if (tick > 0 && state === this.state) return;
    if (tick > 0) this.writeUpTo(tick);
    this.state = state;
    for (let axis = 0; axis < 3 && isAttached; axis++) {
      this.turning[axis] = ((after.turn[axis] - before.turn[axis]) << 16) >> 16;
    }
  }

  lastTickWith(flag: number, length: number): number {
    return this.state & flag ? length - 1 : this.lastWith[flag];
  }

  /** `travels` is how far it turns about each axis in a period. Undefined if nothing repeats within `most` ticks. */
  cycle(length: number, most: number): { start: number; period: number; travels: number[] } | undefined {
    if (this.since <= most) return { start: this.since, period: 1, travels: this.turning };
    const { since } = this;
    const { states, turning } = this.writeUpTo(length);
    this.since = since;
    const matches = matchesFromEnd(states.subarray(0, length), most);
    const period = matches.findIndex((count, shift) => shift > 0 && length - shift - count <= most);
    if (period < 0) return undefined;
    const start = length - period - matches[period];
    const travels = turning.map((steps) => steps.subarray(start, start + period).reduce((sum, step) => sum + step, 0));
    return { start, period, travels };
  }

  private writeUpTo(tick: number): NonNullable<Track['history']> {
    this.history ??= {
      states: new Int32Array(WATCHED_TICKS),
      turning: [0, 1, 2].map(() => new Int16Array(WATCHED_TICKS)),
    };
    const { states, turning } = this.history;
    for (let at = this.since; at < tick; at++) {
      states[at] = this.state;
      for (let axis = 0; axis < 3; axis++) turning[axis][at] = this.turning[axis];
    }
    if (this.state & DRAWN) this.lastWith[DRAWN] = tick - 1;
    if (this.state & LIVE) this.lastWith[LIVE] = tick - 1;
    this.since = tick;
    return this.history;
  }
}

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1) + 1;
  return mixed ^ (mixed >>> 15);
}

/** For each shift up to `most`: how many of the last values equal those so much earlier. This is the Z algorithm. */
function matchesFromEnd(values: Int32Array, most: number): Int32Array {
  const last = values.length - 1;
  const counts = new Int32Array(most + 1);
  for (let shift = 1, from = 0, reach = 0; shift <= most; shift++) {
    let count = shift < reach ? Math.min(reach - shift, counts[shift - from]) : 0;
    while (shift + count <= last && values[last - count] === values[last - count - shift]) count++;
    counts[shift] = count;
    if (shift + count > reach) [from, reach] = [shift, shift + count];
  }
  return counts;
}

/** A mesh's poses, tick by tick. */
export class Recording {
  private readonly tracks: Track[];
  private readonly hasFaces: boolean[];
  private previous: Pose | undefined;
  private wasStill = false;
  private pad: number | undefined;
  private length = 0;

  constructor(private readonly mesh: Mesh) {
    this.hasFaces = mesh.pieces.map(({ faces }) => faces.some(({ fill }) => fill !== 'none'));
    this.tracks = mesh.pieces.map(() => new Track());
  }

  /** `pad` is a piece that carries a product. */
  add(next: Pose, pad?: number): void {
    const { previous, tracks } = this;
    this.previous = next;
    this.pad = pad;
    if (!previous) return;
    const tick = this.length++;
    if (previous === next && this.wasStill) return;
    this.wasStill = previous === next;
    for (let slot = 0; slot < previous.length; slot++) {
      const before = previous[slot];
      const { piece } = before;
      if (before === next[slot] && before === tracks[piece].resting) continue;
      tracks[piece].set(tick, before, next[slot], this.hasFaces[piece], this.mesh.pieces[piece].attached);
    }
  }

  /** The latest start and the longest period that this much of a recording can prove. */
  private get third(): number {
    return Math.floor(this.length / 3);
  }

  livePieces(): number[] {
    return this.tracks.flatMap((track, piece) => (track.lastTickWith(LIVE, this.length) >= this.third ? piece : []));
  }

  /** For how many ticks from the start something is drawn, if nothing is in the end. */
  ticksBeforeVanishing(): number | undefined {
    const last = this.tracks.reduce((most, track) => Math.max(most, track.lastTickWith(DRAWN, this.length)), -1);
    return last < this.third ? last + 1 : undefined;
  }

  cycles(): Cycle[] {
    const { mesh, tracks, length, third } = this;
    const lastDrawn = tracks.map((track) => track.lastTickWith(DRAWN, length));
    const isDrawn = lastDrawn.map((tick) => tick >= third);
    const isInUse = isDrawn.map((drawn, piece) => drawn || piece === this.pad);
    const carriesPad = tracks.map((_, piece) => piece === this.pad);
    for (let piece = tracks.length - 1; piece >= 0; piece--) {
      const { parent } = mesh.pieces[piece];
      if (parent < 0 || !isInUse[piece]) continue;
      isInUse[parent] = true;
      carriesPad[parent] ||= carriesPad[piece];
    }

    const outlines = new Outlines(mesh, this.previous ?? [], isDrawn);
    return tracks.map((track, piece): Cycle => {
      const name = `piece ${mesh.pieces[piece].name}`;
      // What is hidden for good may do as it likes.
      if (!isInUse[piece]) return { name, start: lastDrawn[piece] + 1, period: 1, area: 0 };
      const cycle = track.cycle(length, third);
      const area = cycle?.period !== 1 || cycle.travels.some(Boolean) ? outlines.areaOf(piece) : 0;
      if (!cycle) return { name, start: 0, area };
      const { start, period, travels } = cycle;
      const axes = [0, 1, 2].filter((axis) => travels[axis] % TURN !== 0);
      const isRigid = axes.length === 1 && period === 1 && !carriesPad[piece];
      const spins = axes.map((axis) => ({
        rate: Math.abs(travels[axis]) / period,
        sector: TURN / (isRigid ? outlines.symmetryOf(piece, axis) : 1),
        radius: outlines.radiusOf(piece, axis),
      }));
      return { name, start, period, spins, area };
    });
  }
}
