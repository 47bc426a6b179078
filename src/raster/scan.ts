// The game's scan converter: one polygon in, at most one span a row out. Nothing is split into triangles, and facing
// is not tested: a face that runs anticlockwise has its sides the wrong way round, so its rows are empty.

import type { Box } from './box.js';
import { loadPolygon, surelyPaintsNothing } from './polygon.js';
import { type Corners, SPAN, SPAN_TABLE_MASK } from './records.js';
import { countPainted, SCRATCH, type Scratch } from './scratch.js';
import { nextEdge, reciprocalOf, Side } from './side.js';

/**
 * Writes a polygon's spans to `Scratch.spans`, and gives the position after the last. `lastU` and `lastV` are the
 * texture's last column and row. Corners, and their keys, must lie less than 32,768 apart.
 */
type Scanner = (image: Box, corners: Corners, vertices: readonly number[], lastU: number, lastV: number) => number;

export const scan = scannerOver(SCRATCH, { left: new Side(), right: new Side() });

function scannerOver(scratch: Scratch, sides: { left: Side; right: Side }): Scanner {
  /** Adds the spans of rows that lie between the same two edges. */
  function addSpans(image: Box, y: number, rows: number, spansEnd: number): number {
    const { spans } = scratch;
    const { left, right } = sides;
    const leftLimit = image.left | 0;
    const stride = image.width | 0;
    const rightLimit = (leftLimit + stride - 1) | 0;
    const shaded = (left.row | left.rowStep | right.row | right.rowStep) !== 0;
    let rowStart = (Math.imul(y - image.top - 1, stride) - leftLimit) | 0;
    let span = spansEnd | 0;
    let area = 0;
    for (let l = left.next, r = right.next, last = (l + rows) | 0; l < last; l++, r = (r + 1) | 0) {
      rowStart = (rowStart + stride) | 0;
      const from = (left.x + Math.imul(l, left.xStep)) >> 16;
      const to = (right.x + Math.imul(r, right.xStep)) >> 16;
      if (to <= from) continue;

      const perPixel = reciprocalOf(to - from);
      const key = (left.key + Math.imul(l, left.keyStep)) | 0;
      const endKey = (right.key + Math.imul(r, right.keyStep)) | 0;
      const u = (left.u + Math.imul(l, left.uStep)) | 0;
      const v = (left.v + Math.imul(l, left.vStep)) | 0;
      const row = shaded ? (left.row + Math.imul(l, left.rowStep)) | 0 : 0;
      span &= SPAN_TABLE_MASK;
      spans[span] = rowStart + from;
      spans[span + 1] = to - from;
      spans[span + 2] = key;
      spans[span + 3] = ((endKey - key) | 0) * perPixel;
      spans[span + 4] = u;
      spans[span + 5] = ((right.u + Math.imul(r, right.uStep) - u) | 0) * perPixel;
      spans[span + 6] = v;
      spans[span + 7] = ((right.v + Math.imul(r, right.vStep) - v) | 0) * perPixel;
      spans[span + 8] = row;
      spans[span + 9] = shaded ? (((right.row + Math.imul(r, right.rowStep) - row) | 0) * perPixel) | 0 : 0;
      spans[span + 10] = endKey;
      if ((from < leftLimit || to > rightLimit) && !clip(spans, span, leftLimit - from, to - rightLimit)) continue;
      area = (area + spans[span + 1]) | 0;
      span += SPAN;
    }
    countPainted(area);
    return span;
  }

  return (image, corners, vertices, lastU, lastV) => {
    const { left, right } = sides;
    const polygon = loadPolygon(corners, vertices, lastU, lastV);
    if (surelyPaintsNothing(polygon)) return 0;

    // The image's last row and column are never written.
    const firstRow = Math.max(polygon.topY | 0, image.top | 0);
    const endRow = Math.min(polygon.bottomY | 0, (image.top + image.height - 1) | 0);
    const { count, top } = polygon;
    left.corner = right.corner = top;
    left.next = left.end = right.next = right.end = 0;
    let spansEnd = 0;
    for (let y = firstRow; y < endRow; ) {
      // The left side goes through falling corner numbers, and the right through rising ones.
      if (left.next === left.end) nextEdge(left, count - 1, count, firstRow, endRow);
      if (right.next === right.end) nextEdge(right, 1, count, firstRow, endRow);
      const rows = Math.min((left.end - left.next) | 0, (right.end - right.next) | 0, (endRow - y) | 0);
      spansEnd = addSpans(image, y, rows, spansEnd);
      left.next += rows;
      right.next += rows;
      y += rows;
    }
    return spansEnd;
  };
}

/** Cuts pixels off either end of a span, whose steps stay those of its whole width. Says whether any are left. */
function clip(spans: Int32Array, span: number, before: number, after: number): boolean {
  const skipped = Math.max(before, 0);
  spans[span] += skipped;
  spans[span + 1] -= skipped + Math.max(after, 0);
  for (let start = span + 2; start < span + 10; start += 2) spans[start] += Math.imul(skipped, spans[start + 1]);
  return spans[span + 1] > 0;
}
