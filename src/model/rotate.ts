/** The game's constant, which is not quite 2π / 65536. */
const RADIANS_PER_UNIT = 9.587379924285e-5;

/** Adding this leaves no bits below the point, so the sum is rounded as the game rounds: to nearest, ties to even. */
const ROUNDER = 2 ** 52 + 2 ** 51;

/** Turns the points from `start` to `end` (array positions, three a point) about Z, then X, then Y. */
export function turnPoints(points: Int32Array, start: number, end: number, x: number, y: number, z: number): void {
  rotatePairs(points, start, end, 0, 1, z);
  rotatePairs(points, start, end, 1, 2, x);
  rotatePairs(points, start, end, 0, 2, y);
}

function rotatePairs(
  points: Int32Array,
  start: number,
  end: number,
  first: number,
  second: number,
  angle: number,
): void {
  const signed = (angle << 16) >> 16;
  if (signed === 0) return;
  const cos = Math.cos(signed * RADIANS_PER_UNIT);
  const sin = Math.sin(signed * RADIANS_PER_UNIT);
  for (let at = start; at < end; at += 3) {
    const p = points[at + first];
    const q = points[at + second];
    points[at + first] = p * cos - q * sin + ROUNDER - ROUNDER;
    points[at + second] = p * sin + q * cos + ROUNDER - ROUNDER;
  }
}
