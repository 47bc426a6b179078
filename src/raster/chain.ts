import { CORNER, type Corners } from './records.js';

/** A polygon on its way through the scan converter. */
export interface Outline {
  corners: Corners;
  /** Its vertices, as indices into `corners`. */
  polygon: readonly number[];
  /** The texture's last column and row. */
  lastU: number;
  lastV: number;
  /** The rows that are drawn. */
  firstRow: number;
  endRow: number;
}

/** Each step is truncated once and then multiplied. Exact interpolation would give other pixels. */
export const stepOf = (change: number, count: number): number => ((change | 0) / count) | 0;

/**
 * One side of a polygon, from its top corner down, an edge at a time. The game lists the rows of each edge after those
 * of the last, wherever it lies. So where a side goes down, up and down again, the later edge is used too low.
 */
export class Chain {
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

  private corner = 0;
  private readonly direction: number;

  constructor(direction: -1 | 1) {
    this.direction = direction;
  }

  startAt(top: number): void {
    this.corner = top;
    this.next = 0;
    this.end = 0;
  }

  /** Moves on to the next edge that goes down through rows that are drawn. There is one while any row is left. */
  nextEdge({ corners, polygon, lastU, lastV, firstRow, endRow }: Outline): void {
    const count = polygon.length;
    let from: number;
    let to = this.corner;
    let p: number;
    let q = polygon[to] * CORNER;
    do {
      from = to;
      p = q;
      to += this.direction;
      if (to < 0) to = count - 1;
      else if (to === count) to = 0;
      q = polygon[to] * CORNER;
    } while (Math.min(corners[q + 1], endRow) <= Math.max(corners[p + 1], firstRow));

    const top = corners[p + 1];
    const height = corners[q + 1] - top;
    this.corner = to;
    this.next = Math.max(top, firstRow) - top;
    this.end = Math.min(height, endRow - top);
    // Adding just under one makes the floor of x a ceiling.
    this.x = (corners[p] << 16) | 0xffff;
    this.xStep = stepOf((corners[q] - corners[p]) << 16, height);
    this.key = corners[p + 2] << 16;
    this.keyStep = stepOf((corners[q + 2] << 16) - this.key, height);
    this.u = uOf(from, count, lastU);
    this.uStep = stepOf(uOf(to, count, lastU) - this.u, height);
    this.v = vOf(from, count, lastV);
    this.vStep = stepOf(vOf(to, count, lastV) - this.v, height);
    this.row = corners[p + 3] << 16;
    this.rowStep = stepOf((corners[q + 3] << 16) - this.row, height);
  }
}

// A quad's corners go clockwise round the texture from its top left. Other polygons, which only Kingdoms and Spring
// texture, share those four out: a triangle takes the first three.
function uOf(corner: number, count: number, last: number): number {
  return corner * 4 >= count && corner * 4 < count * 3 ? last << 16 : 0;
}

function vOf(corner: number, count: number, last: number): number {
  return corner * 2 >= count ? last << 16 : 0;
}
