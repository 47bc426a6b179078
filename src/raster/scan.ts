// The game's scan converter. Nothing is split into triangles, and facing is not tested: a face that runs anticlockwise
// has its sides the wrong way round, so its rows are empty.

import type { Box } from './box.js';
import { nextEdge } from './edge.js';
import { loadPolygon, surelyPaintsNothing } from './polygon.js';
import type { Corners } from './records.js';
import { countPainted, SCRATCH, type Scratch } from './scratch.js';
import { crossing } from './side.js';

/**
 * Fills a band: some rows, from `y` down, that all lie between the same two edges, `Scratch.left` and `Scratch.right`.
 * Unless the band is `clipped`, none of its spans leaves the image.
 */
export type BandFill = (y: number, rows: number, clipped: boolean) => void;

/** `lastU` and `lastV` are the texture's last column and row. Corners, and keys, must lie less than 32,768 apart. */
type Scanner = (
  image: Box,
  corners: Corners,
  vertices: readonly number[],
  lastU: number,
  lastV: number,
  fill: BandFill,
) => void;

export const scan = scannerOver(SCRATCH);

function scannerOver(scratch: Scratch): Scanner {
  return (image, corners, vertices, lastU, lastV, fill) => {
    const { left, right } = scratch;
    const polygon = loadPolygon(corners, vertices, lastU, lastV);
    if (surelyPaintsNothing(polygon)) return;

    // The image's last row and column are never written.
    const firstRow = Math.max(polygon.topY | 0, image.top | 0);
    const endRow = Math.min(polygon.bottomY | 0, (image.top + image.height - 1) | 0);
    const leftLimit = image.left | 0;
    const rightLimit = (leftLimit + image.width - 1) | 0;
    const { count, top } = polygon;
    left.corner = right.corner = top;
    left.next = left.end = right.next = right.end = 0;
    for (let y = firstRow; y < endRow; ) {
      // The left side goes through falling corner numbers, and the right through rising ones.
      if (left.next === left.end) nextEdge(left, count - 1, count, firstRow, endRow);
      if (right.next === right.end) nextEdge(right, 1, count, firstRow, endRow);
      const rows = Math.min((left.end - left.next) | 0, (right.end - right.next) | 0, (endRow - y) | 0);

      // Edges are straight, so a band's first and last rows tell all about its extent.
      const topLeft = crossing(left, left.next);
      const topRight = crossing(right, right.next);
      const bottomLeft = crossing(left, left.next + rows - 1);
      const bottomRight = crossing(right, right.next + rows - 1);
      const overhang =
        (topLeft - leftLimit) | (bottomLeft - leftLimit) | (rightLimit - topRight) | (rightLimit - bottomRight);
      countPainted(Math.imul(rows, Math.abs(topRight - topLeft) + Math.abs(bottomRight - bottomLeft)) >> 1);
      fill(y, rows, overhang < 0);
      left.next += rows;
      right.next += rows;
      y += rows;
    }
  };
}
