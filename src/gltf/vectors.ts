import { cross, difference, dot, lengthOf, scaled, sum, type Vector } from '../model/vector.js';

export const vectorOf = ([x, y, z]: readonly number[]): Vector => [x, y, z];
/** As a key. An array's own `toString` takes several times as long. */
export const textOf = (point: Vector): string => `${point[0]},${point[1]},${point[2]}`;

/** Twice as long as the triangle is large. */
export const normalOf = (a: Vector, b: Vector, c: Vector): Vector => cross(difference(b, a), difference(c, a));
export const cosineOf = (a: Vector, b: Vector): number => dot(a, b) / (lengthOf(a) * lengthOf(b));

/** Where the three axes go. */
export type Basis = readonly [Vector, Vector, Vector];

export const IDENTITY: Basis = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const transform = ([a, b, c]: Basis, [x, y, z]: Vector): Vector =>
  sum(sum(scaled(a, x), scaled(b, y)), scaled(c, z));
const compose = (outer: Basis, [a, b, c]: Basis): Basis => [
  transform(outer, a),
  transform(outer, b),
  transform(outer, c),
];
export const mirrors = ([a, b, c]: Basis): boolean => dot(cross(a, b), c) < 0;

/** A transform: first the basis, and then the translation. */
export interface Place {
  basis: Basis;
  translation: Vector;
}

export const UNMOVED: Place = { basis: IDENTITY, translation: [0, 0, 0] };

export const placed = ({ basis, translation }: Place, point: Vector): Vector =>
  sum(translation, transform(basis, point));
export const within = (outer: Place, inner: Place): Place => ({
  basis: compose(outer.basis, inner.basis),
  translation: placed(outer, inner.translation),
});

/** The rotation is a quaternion of any length. */
export function placeFrom(
  translation: readonly number[],
  rotation: readonly number[],
  scale: readonly number[],
): Place {
  const [x, y, z, w] = rotation.map((part) => part / (Math.hypot(...rotation) || 1));
  const basis: Basis = [
    scaled([1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)], scale[0]),
    scaled([2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)], scale[1]),
    scaled([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)], scale[2]),
  ];
  return { basis, translation: vectorOf(translation) };
}
