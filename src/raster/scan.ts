import { LIMITS } from '../problems/limits.js';
import type { Box } from './box.js';
import { Chain, type Outline, stepOf } from './chain.js';
import { CORNER, type Corners, SPAN } from './records.js';

/**
 * The game's scan converter: one polygon in, at most one span a row out. Nothing is split into triangles, and there
 * is no test of facing: a face that runs anticlockwise has its sides the wrong way round, so its rows are empty.
 * Corners and their keys must lie less than 32,768 apart.
 */
export class Scanner implements Outline {
  readonly spans = new Int32Array(LIMITS.pictureSide.most * SPAN);
  /** How much of `spans` the last polygon filled. */
  spansEnd = 0;
  /** How many pixels those spans cover. */
  area = 0;

  corners: Corners = new Int32Array();
  polygon: readonly number[] = [];
  lastU = 0;
  lastV = 0;
  firstRow = 0;
  endRow = 0;
  private readonly left = new Chain(-1);
  private readonly right = new Chain(1);

  /** `lastU` and `lastV` are the texture's last column and row. Returns whether any pixel is covered. */
  scan(image: Box, corners: Corners, polygon: readonly number[], lastU = 0, lastV = 0): boolean {
    let top = 0;
    let topY = corners[polygon[0] * CORNER + 1];
    let bottomY = topY;
    for (let i = 1; i < polygon.length; i++) {
      const y = corners[polygon[i] * CORNER + 1];
      if (y > bottomY) bottomY = y;
      if (y < topY) {
        topY = y;
        top = i;
      }
    }

    // The image's last row and column are never written.
    const firstRow = Math.max(topY, image.top);
    const endRow = Math.min(bottomY, image.top + image.height - 1);
    this.corners = corners;
    this.polygon = polygon;
    this.lastU = lastU;
    this.lastV = lastV;
    this.firstRow = firstRow;
    this.endRow = endRow;
    this.spansEnd = 0;
    this.area = 0;

    const { left, right } = this;
    left.startAt(top);
    right.startAt(top);
    for (let y = firstRow; y < endRow; ) {
      if (left.next === left.end) left.nextEdge(this);
      if (right.next === right.end) right.nextEdge(this);
      const rows = Math.min(left.end - left.next, right.end - right.next, endRow - y);
      this.addSpans(image, y, rows);
      left.next += rows;
      right.next += rows;
      y += rows;
    }
    return this.spansEnd > 0;
  }

  /** Adds the spans of rows that lie between the same two edges. */
  private addSpans(image: Box, y: number, rows: number): void {
    const { left, right, spans } = this;
    const { left: leftLimit, width: stride } = image;
    const rightLimit = leftLimit + stride - 1;
    const shaded = (left.row | left.rowStep | right.row | right.rowStep) !== 0;
    let rowStart = (y - image.top) * stride - leftLimit;
    let span = this.spansEnd;
    let area = this.area;
    for (
      let l = left.next, r = right.next, last = l + rows;
      l < last;
      l++, r = (r + 1) | 0, rowStart = (rowStart + stride) | 0
    ) {
      const from = (left.x + Math.imul(l, left.xStep)) >> 16;
      const to = (right.x + Math.imul(r, right.xStep)) >> 16;
      const start = Math.max(from, leftLimit);
      const length = (Math.min(to, rightLimit) - start) | 0;
      if (length <= 0) continue;

      // Steps come from the span's whole width, even where the image clips it.
      const width = (to - from) | 0;
      const clipped = (start - from) | 0;
      const key = (left.key + Math.imul(l, left.keyStep)) | 0;
      const endKey = (right.key + Math.imul(r, right.keyStep)) | 0;
      const u = (left.u + Math.imul(l, left.uStep)) | 0;
      const v = (left.v + Math.imul(l, left.vStep)) | 0;
      const keyStep = stepOf(endKey - key, width);
      const uStep = stepOf(right.u + Math.imul(r, right.uStep) - u, width);
      const vStep = stepOf(right.v + Math.imul(r, right.vStep) - v, width);
      const row = shaded ? (left.row + Math.imul(l, left.rowStep)) | 0 : 0;
      const rowStep = shaded ? stepOf(right.row + Math.imul(r, right.rowStep) - row, width) : 0;
      spans[span + 10] = endKey;
      spans[span] = rowStart + start;
      spans[span + 1] = length;
      spans[span + 2] = key + Math.imul(clipped, keyStep);
      spans[span + 3] = keyStep;
      spans[span + 4] = u + Math.imul(clipped, uStep);
      spans[span + 5] = uStep;
      spans[span + 6] = v + Math.imul(clipped, vStep);
      spans[span + 7] = vStep;
      spans[span + 8] = row + Math.imul(clipped, rowStep);
      spans[span + 9] = rowStep;
      span += SPAN;
      area = (area + length) | 0;
    }
    this.spansEnd = span;
    this.area = area;
  }
}

/** Drawing is synchronous, so one table of spans serves every polygon. */
export const scanner = new Scanner();
