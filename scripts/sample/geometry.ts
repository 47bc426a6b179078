import { dot } from '../../src/model/vector.js';
import type { Triple } from '../writers/3do.js';
import type { Material } from './materials.js';

/** Its corners run so that `normalOf` points outward, which is the side that the game draws. */
export interface Polygon {
  points: readonly Triple[];
  material: Material;
}

/** Coordinates are the file's: +X is the unit's left, Y is up and the nose points to −Z. */
export type Solid = readonly Polygon[];

export const minus = (a: Triple, b: Triple): Triple => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const distance = (a: Triple, b: Triple): number => Math.sqrt(dot(minus(a, b), minus(a, b)));

/** Perpendicular to a polygon, and twice as long as its area. */
export function areaVector(points: readonly Triple[]): Triple {
  let [x, y, z] = [0, 0, 0];
  points.forEach((a, i) => {
    const b = points[(i + 1) % points.length];
    x += a[1] * b[2] - a[2] * b[1];
    y += a[2] * b[0] - a[0] * b[2];
    z += a[0] * b[1] - a[1] * b[0];
  });
  return [x, y, z];
}

export function normalOf(points: readonly Triple[]): Triple {
  const [x, y, z] = areaVector(points);
  const length = distance([x, y, z], [0, 0, 0]);
  return [x / length, y / length, z / length];
}

/** Rounded, so that the last bits of a machine's sine and cosine never reach a file. */
export function cosSin(degrees: number): [cos: number, sin: number] {
  const rounded = (value: number): number => Math.round(value * 4096) / 4096;
  return [rounded(Math.cos((degrees * Math.PI) / 180)), rounded(Math.sin((degrees * Math.PI) / 180))];
}

export const warp = (solid: Solid, move: (point: Triple) => Triple): Solid =>
  solid.map((polygon) => ({ ...polygon, points: polygon.points.map(move) }));

export const place = ([dx, dy, dz]: Triple, ...solids: Solid[]): Solid =>
  warp(solids.flat(), ([x, y, z]) => [x + dx, y + dy, z + dz]);

/** Turns the first axis toward the second. */
const turning =
  (first: number, second: number) =>
  (degrees: number, ...solids: Solid[]): Solid => {
    const [cos, sin] = cosSin(degrees);
    return warp(solids.flat(), (point) => {
      const turned: [number, number, number] = [...point];
      turned[first] = point[first] * cos - point[second] * sin;
      turned[second] = point[first] * sin + point[second] * cos;
      return turned;
    });
  };

/** Lifts the nose. */
export const pitch = turning(1, 2);
/** Swings the nose toward +X. */
export const yaw = turning(0, 2);
/** Lifts the +X side. */
export const roll = turning(0, 1);

export const insideOut = (solid: Solid): Solid =>
  solid.map((polygon) => ({ ...polygon, points: polygon.points.toReversed() }));

export const mirror = (...solids: Solid[]): Solid => insideOut(warp(solids.flat(), ([x, y, z]) => [-x, y, z]));

export const bothSides = (...solids: Solid[]): Solid => [...solids.flat(), ...mirror(...solids)];

/** Copies spaced evenly around the Y axis. */
export const around = (count: number, ...solids: Solid[]): Solid =>
  Array.from({ length: count }, (_, i) => yaw((360 * i) / count, ...solids)).flat();
