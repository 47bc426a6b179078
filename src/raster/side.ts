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

/** Where a side crosses the row `n` rows below the upper end of its edge. */
export function crossing(side: Side, n: number): number {
  return (side.x + Math.imul(n, side.xStep)) >> 16;
}

export function stepBetween(from: number, to: number, reciprocal: number): number {
  return (((to - from) | 0) * reciprocal) | 0;
}

export function along(start: number, step: number, steps: number): number {
  return (start + Math.imul(steps, step)) | 0;
}
