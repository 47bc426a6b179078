// Cuts a face into triangles, and says how its texture lies across them.

import type { Vector } from './vector.js';
import { scaled } from './vector.js';

/** A face's corners in its own plane. They go anticlockwise there. */
type Flat = readonly (readonly [number, number])[];

export interface Triangulation {
  /** Three corner numbers of the face for each triangle. */
  triangles: number[];
  /** For each corner, how far along the two sides of the quad that meet at `base` it lies. */
  along: Flat;
  /** The corner from which the texture is measured. */
  base: number;
}

const QUAD = [0, 1, 2, 0, 2, 3];
/** A triangle takes the first three corners of its texture. */
const HALF_OF_A_SQUARE: Flat = [
  [0, 0],
  [1, 0],
  [1, 1],
];

const WHOLE_SQUARE: Triangulation = { triangles: QUAD, along: [...HALF_OF_A_SQUARE, [0, 1]], base: 0 };

/** A face as it lies in space. */
export interface Polygon {
  corners: readonly number[];
  /** Of unit length, and pointing out. */
  normal: Vector;
  /** It is the face seen from behind, which only some engines draw. */
  isBack: boolean;
}

export function triangulate({ corners, normal, isBack }: Polygon, vertices: Float64Array): Triangulation {
  if (isBack) {
    const front = triangulate({ corners, normal: scaled(normal, -1), isBack: false }, vertices);
    return { ...front, triangles: front.triangles.toReversed() };
  }
  const count = corners.length;
  if (count === 3) return { triangles: [0, 1, 2], along: HALF_OF_A_SQUARE, base: 0 };
  if (count === 4 && isParallelogram(corners, vertices)) return WHOLE_SQUARE;
  const flat = flattened(corners, vertices, normal);
  if (count > 4) return { triangles: clipEars(flat), along: roundTheTexture(count), base: 0 };

  const turns = flat.map((_, at) => turnAt(flat, (at + 3) % 4, at, (at + 1) % 4));
  // The diagonal must start at a corner that bends inward.
  const triangles = Math.min(turns[1], turns[3]) < 0 ? QUAD.map((corner) => (corner + 1) % 4) : QUAD;
  const base = turns.indexOf(Math.max(...turns));
  const [next, previous] = [(base + 1) % 4, (base + 3) % 4];
  const along = flat.map((_, at): [number, number] => [
    turnAt(flat, base, at, previous) / turns[base],
    turnAt(flat, base, next, at) / turns[base],
  ]);
  return { triangles, along, base };
}

/** Most faces are. */
function isParallelogram([a, b, c, d]: readonly number[], vertices: Float64Array): boolean {
  let skew = 0;
  for (let axis = 0; axis < 3; axis++) {
    skew += Math.abs(vertices[a * 3 + axis] + vertices[c * 3 + axis] - vertices[b * 3 + axis] - vertices[d * 3 + axis]);
  }
  return skew < 0.01;
}

/** Drops the axis along which the face looks most. */
function flattened(corners: readonly number[], vertices: Float64Array, normal: Vector): Flat {
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const sign = normal[axis] > 0 ? 1 : -1;
  return corners.map((corner) => [
    vertices[corner * 3 + ((axis + 1) % 3)] * sign,
    vertices[corner * 3 + ((axis + 2) % 3)],
  ]);
}

/** Twice the area of a triangle of corners, and negative if it runs against the face. */
function turnAt(flat: Flat, p: number, q: number, r: number): number {
  return (flat[q][0] - flat[p][0]) * (flat[r][1] - flat[p][1]) - (flat[q][1] - flat[p][1]) * (flat[r][0] - flat[p][0]);
}

/** As in the exact picture, the corners of a larger polygon share out those of its texture. */
function roundTheTexture(count: number): Flat {
  return Array.from({ length: count }, (_, at) => {
    const corner = Math.floor((at * 4) / count);
    return [((corner + 1) & 2) / 2, (corner & 2) / 2];
  });
}

/** Past this a polygon is cut as a fan, since the search for ears takes the cube of its corners. */
const MOST_CLIPPED = 64;

function clipEars(flat: Flat): number[] {
  const left = flat.map((_, at) => at);
  const triangles: number[] = [];
  const around = (at: number): number[] => [left.at(at - 1) as number, left[at], left[(at + 1) % left.length]];
  function isEar(at: number): boolean {
    const [p, q, r] = around(at);
    const holds = (s: number): boolean =>
      Math.min(turnAt(flat, p, q, s), turnAt(flat, q, r, s), turnAt(flat, r, p, s)) > 0;
    return turnAt(flat, p, q, r) >= 0 && !left.some(holds);
  }
  const firstEar = (): number => left.findIndex((_, at) => isEar(at));
  while (left.length >= 3) {
    const ear = flat.length > MOST_CLIPPED ? 0 : Math.max(0, firstEar());
    triangles.push(...around(ear));
    left.splice(ear, 1);
  }
  return triangles;
}
