import type { BatchResult } from '../batch/result.js';

/** The room, in CSS pixels, that every card of a grid gives its picture while pictures are zoomed to fit. */
export interface Stage {
  width: number;
  height: number;
}

const LEAST: Stage = { width: 152, height: 136 };
const MOST_SIDE = 256;

export function stageFor(results: BatchResult[]): Stage {
  const sideFor = (side: keyof Stage): number =>
    Math.max(LEAST[side], largestOrdinary(results.flatMap((result) => result[side] ?? [])));
  return { width: sideFor('width'), height: sideFor('height') };
}

/** A few giants shrink to fit, rather than leave all other cards nearly empty. */
function largestOrdinary(sides: number[]): number {
  const ordinary = sides.filter((side) => side <= MOST_SIDE);
  return ordinary.length * 2 < sides.length ? MOST_SIDE : ordinary.reduce((most, side) => Math.max(most, side), 0);
}
