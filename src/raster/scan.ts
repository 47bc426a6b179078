import { LIMITS } from '../problems/limits.js';
import type { Box } from './box.js';
import { CORNER, type Corners } from './project.js';

/**
 * A span is its first pixel's position in the image and its length; a 16.16 start and step for each of key, u, v and
 * shade row; and last the key at its right edge, which the truncated step does not quite reach.
 */
export const SPAN = 11;
/** Where an edge crosses a row: a whole x, then key, u, v and shade row in 16.16. */
const CROSSING = 5;
const MOST_ROWS = LIMITS.pictureSide.most;

/**
 * The game's scan converter: one polygon in, at most one span a row out. Nothing is split into triangles, and there
 * is no test of facing: a face that runs anticlockwise has its edges the wrong way round, so its rows are empty.
 * Corners and their keys must lie less than 32,768 apart.
 */
export class Scanner {
  readonly spans = new Int32Array(MOST_ROWS * SPAN);
  /** How much of `spans` the last polygon filled. */
  spansEnd = 0;
  /** How many pixels those spans cover. */
  area = 0;

  private readonly leftEdge = new Int32Array(MOST_ROWS * CROSSING);
  private readonly rightEdge = new Int32Array(MOST_ROWS * CROSSING);
  private lastU = 0;
  private lastV = 0;

  /** `lastU` and `lastV` are the texture's last column and row. Returns whether any pixel is covered. */
  scan(image: Box, corners: Corners, polygon: readonly number[], lastU = 0, lastV = 0): boolean {
    let top = 0;
    let bottom = 0;
    let topY = corners[polygon[0] * CORNER + 1];
    let bottomY = topY;
    for (let i = 1; i < polygon.length; i++) {
      const y = corners[polygon[i] * CORNER + 1];
      if (y < topY) {
        topY = y;
        top = i;
      } else if (y > bottomY) {
        bottomY = y;
        bottom = i;
      }
    }

    // The image's last row and column are never written.
    const firstRow = Math.max(topY, image.top);
    const endRow = Math.min(bottomY, image.top + image.height - 1);
    if (firstRow >= endRow) return false;

    this.lastU = lastU;
    this.lastV = lastV;
    this.walkChain(this.leftEdge, corners, polygon, top, bottom, -1, firstRow, endRow);
    this.walkChain(this.rightEdge, corners, polygon, top, bottom, 1, firstRow, endRow);
    this.joinEdges(image, firstRow, endRow);
    return this.spansEnd > 0;
  }

  /**
   * Lists the crossings of one side, from the top corner to the bottom one. They are appended, not stored by row: where
   * a chain goes down, up and down again, the later edge is used too low and the surplus is dropped, as in the game.
   */
  private walkChain(
    edge: Int32Array,
    corners: Corners,
    polygon: readonly number[],
    top: number,
    bottom: number,
    direction: number,
    firstRow: number,
    endRow: number,
  ): void {
    const count = polygon.length;
    const full = (endRow - firstRow) * CROSSING;
    let at = 0;
    for (let from = top, to = top; from !== bottom; from = to) {
      to = from + direction;
      if (to < 0) to = count - 1;
      else if (to === count) to = 0;
      const p = polygon[from] * CORNER;
      const q = polygon[to] * CORNER;
      const startRow = Math.max(corners[p + 1], firstRow);
      const rows = Math.min(corners[q + 1], endRow) - startRow;
      if (rows <= 0) continue;

      // Each step is truncated once and then added up. Exact interpolation would give other pixels.
      const height = corners[q + 1] - corners[p + 1];
      const fromU = this.uOf(from, count);
      const fromV = this.vOf(from, count);
      const xStep = (((corners[q] - corners[p]) << 16) / height) | 0;
      const keyStep = (((corners[q + 2] - corners[p + 2]) << 16) / height) | 0;
      const uStep = (((this.uOf(to, count) - fromU) << 16) / height) | 0;
      const vStep = (((this.vOf(to, count) - fromV) << 16) / height) | 0;
      const rowStep = (((corners[q + 3] - corners[p + 3]) << 16) / height) | 0;

      const skipped = startRow - corners[p + 1];
      let x = ((corners[p] << 16) + 0xffff + Math.imul(skipped, xStep)) | 0;
      let key = ((corners[p + 2] << 16) + Math.imul(skipped, keyStep)) | 0;
      let u = ((fromU << 16) + Math.imul(skipped, uStep)) | 0;
      let v = ((fromV << 16) + Math.imul(skipped, vStep)) | 0;
      let row = ((corners[p + 3] << 16) + Math.imul(skipped, rowStep)) | 0;
      for (const end = Math.min(at + rows * CROSSING, full); at < end; at += CROSSING) {
        edge[at] = x >> 16;
        edge[at + 1] = key;
        edge[at + 2] = u;
        edge[at + 3] = v;
        edge[at + 4] = row;
        x = (x + xStep) | 0;
        key = (key + keyStep) | 0;
        u = (u + uStep) | 0;
        v = (v + vStep) | 0;
        row = (row + rowStep) | 0;
      }
    }
  }

  // A quad's corners go clockwise round the texture from its top left. Other polygons, which only Kingdoms and Spring
  // texture, share those four out: a triangle takes the first three.
  private uOf(corner: number, count: number): number {
    return corner * 4 >= count && corner * 4 < count * 3 ? this.lastU : 0;
  }

  private vOf(corner: number, count: number): number {
    return corner * 2 >= count ? this.lastV : 0;
  }

  private joinEdges(image: Box, firstRow: number, endRow: number): void {
    const { leftEdge, rightEdge, spans } = this;
    const { left, width } = image;
    let rowStart = (firstRow - image.top) * width - left;
    let span = 0;
    let area = 0;
    for (let at = 0; at < (endRow - firstRow) * CROSSING; at += CROSSING, rowStart += width) {
      const start = Math.max(leftEdge[at], left);
      const length = Math.min(rightEdge[at], left + width - 1) - start;
      if (length <= 0) continue;

      spans[span] = rowStart + start;
      spans[span + 1] = length;
      const unclipped = rightEdge[at] - leftEdge[at];
      const skipped = start - leftEdge[at];
      for (let attribute = 1; attribute < CROSSING; attribute++) {
        const step = (((rightEdge[at + attribute] - leftEdge[at + attribute]) | 0) / unclipped) | 0;
        spans[span + attribute * 2] = leftEdge[at + attribute] + Math.imul(skipped, step);
        spans[span + attribute * 2 + 1] = step;
      }
      spans[span + 10] = rightEdge[at + 1];
      span += SPAN;
      area += length;
    }
    this.spansEnd = span;
    this.area = area;
  }
}

/** Drawing is synchronous, so one set of tables serves every polygon. */
export const scanner = new Scanner();
