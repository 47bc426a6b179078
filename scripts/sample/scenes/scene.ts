import type { Look } from '../../../src/look/look.js';
import type { FaceSpec, PieceSpec, Triple } from '../../writers/3do.js';
import type { Solid } from '../geometry.js';
import { indexOf } from '../palette.js';

/** A model whose picture changes if one rule is broken. */
export interface Scene {
  name: string;
  /** The root, then any siblings of it. */
  roots: PieceSpec[];
  look?: Look;
}

export type Fill = Omit<FaceSpec, 'corners'>;
export type Face = Fill & { points: readonly Triple[] };

export const GRAY = { color: indexOf(['gray', 6]) };
export const WHITE = { color: indexOf(['gray', 14]) };
export const RED = { color: indexOf(['red', 10]) };
export const GREEN = { color: indexOf(['green', 10]) };
export const BLUE = { color: indexOf(['blue', 10]) };
export const PURPLE = { color: indexOf(['purple', 10]) };

/** The point at a height that lands on the given pixel at heading 180. */
export const onScreen = (x: number, y: number, height = 0): Triple => [x, height, -y - (Math.floor(height) >> 1)];

/** A level face, from the pixels of its corners. */
export const polygon = (fill: Fill, corners: readonly (readonly number[])[], height = 0): Face => ({
  ...fill,
  points: corners.map(([x, y]) => onScreen(x, y, height)),
});

/** A level rectangle, clockwise from its top left pixel. */
export const tile = (fill: Fill, [x, y, width, depth = width]: readonly number[], height = 0): Face =>
  polygon(
    fill,
    [
      [x, y],
      [x + width, y],
      [x + width, y + depth],
      [x, y + depth],
    ],
    height,
  );

export const triangle = (fill: Fill, x: number, y: number, height = 0): Face =>
  polygon(
    fill,
    [
      [x + 8, y],
      [x + 16, y + 16],
      [x, y + 16],
    ],
    height,
  );

export const pentagon = (fill: Fill, x: number, y: number): Face =>
  polygon(fill, [
    [x + 8, y],
    [x + 16, y + 6],
    [x + 13, y + 16],
    [x + 3, y + 16],
    [x, y + 6],
  ]);

/** Lies under a scene, so that what is not drawn leaves a place to look at. */
export const backdrop = (width: number, depth: number): Face => tile(GRAY, [-width / 2, -depth / 2, width, depth], -2);

/** The faces of a solid, with the fills taken in turn. They share a vertex wherever they meet. */
export function filled(solid: Solid, ...fills: Fill[]): Face[] {
  const vertices = new Map(solid.flatMap(({ points }) => points.map((point) => [String(point), point])));
  return solid.map(({ points }, i) => ({
    ...fills[i % fills.length],
    points: points.map((point) => vertices.get(String(point)) ?? point),
  }));
}

/** Faces that are given the same point object share that vertex. */
export function piece(name: string, faces: readonly Face[], rest: Partial<PieceSpec> = {}): PieceSpec {
  const vertices = [...new Set(faces.flatMap(({ points }) => points))];
  const specs = faces.map(({ points, ...fill }) => ({ ...fill, corners: points.map((p) => vertices.indexOf(p)) }));
  return { name, vertices, faces: specs, ...rest };
}

export const onePiece = (name: string, faces: readonly Face[], look?: Look): Scene => ({
  name,
  roots: [piece('base', faces)],
  look,
});
