// The length of a loop: the shortest at whose end nothing is seen to jump.

import { LIMITS } from '../diagnostics/limits.js';

export const TURN = 0x10000;
/** Ten seconds. A loop is longer only if its main motion takes longer. */
export const USUAL_LONGEST = 300;
/** Up to this length, a loop that closes to the last unit is better than a shorter one that only seems to. */
const SHORT = 60;
/** The length of an animation in which nothing repeats. */
const FALLBACK_TICKS = 150;
/** A spin may miss its start by a pixel at its rim, but not by more than this, which a thumbnail would show: 10°. */
const LOOSEST_SEAM = TURN / 36;
/** A stride that is cut short is so many times worse than a jump in a spin of the same size. */
const STUMBLE = 8;
/** Where every length has a jump, a shorter loop may have one that is so many times the least. */
const NEARLY_AS_GOOD = 1.25;

/** Something that does the same every `period` ticks from `start` on. Without a period, it never does. */
export interface Cycle {
  name: string;
  /** Ticks after the look's own. */
  start: number;
  period?: number;
  /** One for each axis that ends a period at another angle. */
  spins?: Spin[];
  /** In square pixels: how much moves with it. */
  area: number;
}

interface Spin {
  /** In each tick. */
  rate: number;
  /** The turn after which it looks the same, as a quarter is for a rotor of four blades. */
  sector: number;
  /** In pixels. */
  radius: number;
}

/** The cycle that many make together. */
export interface JointCycle {
  start: number;
  ticks: number;
  /** Whether its end meets its start to the last unit. */
  isExact: boolean;
  /** Those that repeat, but not within this loop, and so jump at its end. */
  jumping: Cycle[];
  /** Those that have no cycle within the limit. */
  strays: Cycle[];
}

const moves = ({ period, spins = [] }: Cycle): boolean => period !== 1 || spins.length > 0;

export function jointCycle(cycles: readonly Cycle[]): JointCycle {
  const strays = cycles.filter((cycle) => lengthOf(cycle) > LIMITS.loopTicks.most);
  const repeating = cycles.filter((cycle) => !strays.includes(cycle));
  const moving = repeating.filter(moves);
  const ticks = moving.length > 0 ? bestLength(moving) : strays.length > 0 ? FALLBACK_TICKS : 1;
  return {
    start: repeating.reduce((latest, { start }) => Math.max(latest, start), 0),
    ticks,
    isExact: strays.length === 0 && moving.every((cycle) => closesExactly(cycle, ticks)),
    jumping: moving.filter((cycle) => jumpOf(cycle, ticks) > 0),
    strays,
  };
}

export const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
export const lcm = (a: number, b: number): number => (a * b) / gcd(a, b);

/** The ticks in which it goes once through all that it does. */
const lengthOf = ({ period = Infinity, spins = [] }: Cycle): number =>
  Math.max(period, ...spins.map(({ rate, sector }) => sector / rate));

function bestLength(cycles: readonly Cycle[]): number {
  // The loop holds the whole of its main motion. Beside a stride, what is very slow has less claim to be that.
  const hasStride = cycles.some(({ period, area }) => period !== 1 && area > 0);
  const slowness = (cycle: Cycle): number => (hasStride ? Math.max(1, lengthOf(cycle) / USUAL_LONGEST) ** 2 : 1);
  const claim = (cycle: Cycle): number => (weightOf(cycle) * (cycle.period === 1 ? 1 : STUMBLE)) / slowness(cycle);
  const main = lengthOf(cycles.reduce((best, cycle) => (claim(cycle) > claim(best) ? cycle : best)));
  const [least, most] = [Math.ceil(main * 0.75), Math.max(USUAL_LONGEST, Math.ceil(main))];
  const lengths = Array.from({ length: most - least + 1 }, (_, at) => least + at);
  const exact = lengths.find((ticks) => ticks <= SHORT && cycles.every((cycle) => closesExactly(cycle, ticks)));
  if (exact) return exact;

  const total = (of: (cycle: Cycle) => number): number =>
    cycles.reduce((sum, cycle) => sum + weightOf(cycle) * of(cycle), 0);
  const jumps = lengths.map((ticks) => total((cycle) => jumpOf(cycle, ticks)));
  const allowed = Math.min(...jumps) * NEARLY_AS_GOOD;
  const missAt = (at: number): number =>
    total(({ spins = [] }) =>
      spins.reduce((sum, spin) => sum + missOf(spin, lengths[at]) * Math.min(spin.radius, 100), 0),
    );
  let at = jumps.findIndex((jump) => jump <= allowed);
  // A slow spin seems to close a few ticks before it does.
  while (jumps[at + 1] <= allowed && missAt(at + 1) < missAt(at)) at++;
  return lengths[at];
}

const weightOf = ({ area }: Cycle): number => area + 1;

/** The angle between where a spin is after so many ticks and the nearest at which it looks as it did. */
function missOf({ rate, sector }: Spin, ticks: number): number {
  const travel = rate * ticks;
  return Math.abs(travel - Math.round(travel / sector) * sector);
}

const closesExactly = ({ period = 1, spins = [] }: Cycle, ticks: number): boolean =>
  ticks % period === 0 && spins.every((spin) => missOf(spin, ticks) < 0.5);

/** How badly it jumps at the end of a loop. It is 0 if nobody would see. */
function jumpOf({ period = 1, spins = [] }: Cycle, ticks: number): number {
  let worst = ticks % period === 0 ? 0 : STUMBLE;
  for (const spin of spins) {
    // Half a tick's turning is lost in the motion.
    const unseen = Math.max(spin.rate / 2, Math.min(LOOSEST_SEAM, TURN / (2 * Math.PI * spin.radius)));
    const miss = missOf(spin, ticks);
    if (miss > unseen) worst = Math.max(worst, Math.sqrt(miss / (TURN / 2)));
  }
  return worst;
}
