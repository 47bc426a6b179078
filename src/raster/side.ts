import { POINT } from './records.js';
import { SCRATCH, type Scratch } from './scratch.js';

/** One side of a polygon, from its top corner down, at one of its edges. */
export class Side {
  /** The edge's lower corner. */
  corner = 0;
  /** How many rows lie between the edge's upper end and the next row to use, and the last. */
  next = 0;
  end = 0;
  // At the edge's upper end, and from row to row, in 16.16.
  x = 0;
  xStep = 0;
  key = 0;
  keyStep = 0;
  u = 0;
  uStep = 0;
  v = 0;
  vStep = 0;
  row = 0;
  rowStep = 0;
}

/**
 * The game truncates each step once and then multiplies it; exact interpolation would give other pixels. One division
 * serves all the steps: a product with this slightly large reciprocal truncates to just what the quotient would.
 */
export function reciprocalOf(count: number): number {
  return 1.000000000001 / count;
}

/**
 * Moves a side on, by `turn` corners at a time, to its next edge that goes down through rows that are drawn. The game
 * lists each edge's rows after those of the last, so where a side goes down, up and down again, the later is too low.
 */
type EdgeFinder = (side: Side, turn: number, count: number, firstRow: number, endRow: number) => void;

export const nextEdge = edgeFinderOver(SCRATCH);

function edgeFinderOver(scratch: Scratch): EdgeFinder {
  return (side, turn, count, firstRow, endRow) => {
    const { points } = scratch;
    let { corner } = side;
    let p: number;
    let q = Math.imul(corner, POINT);
    do {
      p = q;
      corner = (corner + turn - count) | 0;
      corner = (corner + (count & (corner >> 31))) | 0;
      q = Math.imul(corner, POINT);
    } while (Math.min(points[q + 1], endRow | 0) <= Math.max(points[p + 1], firstRow | 0));

    const top = points[p + 1];
    const height = (points[q + 1] - top) | 0;
    const perRow = reciprocalOf(height);
    side.corner = corner;
    side.next = Math.max((firstRow - top) | 0, 0);
    side.end = Math.min((endRow - top) | 0, height);
    // Adding just under one makes the floor of x a ceiling.
    side.x = points[p] | 0xffff;
    side.xStep = (((points[q] - points[p]) | 0) * perRow) | 0;
    side.key = points[p + 2];
    side.keyStep = (((points[q + 2] - points[p + 2]) | 0) * perRow) | 0;
    side.u = points[p + 3];
    side.uStep = (((points[q + 3] - points[p + 3]) | 0) * perRow) | 0;
    side.v = points[p + 4];
    side.vStep = (((points[q + 4] - points[p + 4]) | 0) * perRow) | 0;
    side.row = points[p + 5];
    side.rowStep = (((points[q + 5] - points[p + 5]) | 0) * perRow) | 0;
  };
}
