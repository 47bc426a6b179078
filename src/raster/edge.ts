import { POINT } from './records.js';
import { SCRATCH, type Scratch } from './scratch.js';
import { reciprocalOf, type Side, stepBetween } from './side.js';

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
    side.xStep = stepBetween(points[p], points[q], perRow);
    side.key = points[p + 2];
    side.keyStep = stepBetween(points[p + 2], points[q + 2], perRow);
    side.u = points[p + 3];
    side.uStep = stepBetween(points[p + 3], points[q + 3], perRow);
    side.v = points[p + 4];
    side.vStep = stepBetween(points[p + 4], points[q + 4], perRow);
    side.row = points[p + 5];
    side.rowStep = stepBetween(points[p + 5], points[q + 5], perRow);
  };
}
