// What a rule and its cases are made of, and the few shapes that they are drawn with.

import type { Scene } from '../../formats/scene.js';
import type { Look } from '../../look/look.js';
import type { Vector } from '../../model/vector.js';

/** Pixels at heading 0: to the right, up, and down the screen. The files have X the other way. */
export type Point = readonly [x: number, y: number, z: number];

export interface Face {
  /** Faces that have the same point object share that vertex. */
  points: readonly Point[];
  color?: number;
  texture?: string;
  /** By default 1 for a colour without a texture, else 0. A root's faces may have the other bits too. */
  flags?: number;
  /** The vertices that follow a short face's own in the file. */
  overrun?: readonly Point[];
}

/** A piece, and what its unit's script does to it. */
export interface Part {
  name: string;
  faces: readonly Face[];
  offset?: Point;
  children?: readonly Part[];
  /** Without it, a selection face of no size is put first, so that no case depends on what becomes of face 0. */
  selection?: number;
  /** Vertices of no face. */
  loose?: readonly Point[];
  move?: Point;
  turn?: Vector;
  hidden?: boolean;
  live?: boolean;
  unshaded?: boolean;
}

export type Fields = Record<string, string | number>;

/** A frame of a GAF. */
export interface Bitmap {
  width: number;
  height: number;
  paint(x: number, y: number): number;
  origin?: readonly [number, number];
  /** Sub-frames, which are drawn in its place. */
  parts?: readonly Bitmap[];
  /** A sub-frame's own flag. */
  blended?: boolean;
  packed?: boolean;
}

export interface MapDesign {
  /** In cells; 16 by default. */
  side?: number;
  height?(i: number, j: number): number;
  sea?: number;
  /** Without it the terrain is of one colour. */
  tiled?: boolean;
  /** In place of that, one tile all over. */
  tile?: Bitmap['paint'];
  minimap?: Bitmap;
  /** A cell without a name is void. */
  cells?: readonly (readonly [i: number, j: number, feature?: string])[];
  schema?: Record<'units' | 'features', Fields[]>;
}

/** One subject. It is a bare model unless it has the keys of a unit, feature or weapon, or is a scene. */
export interface Design {
  /** The root, and then any siblings of it. */
  model?: readonly Part[];
  unit?: Fields;
  feature?: Fields;
  weapon?: Fields;
  /** The pieces that the script names. By default it names all, in the model's order. */
  scriptPieces?: readonly string[];
  pad?: string;
  /** The entries of its own GAF. A feature shows `body`, over any `shadow`. */
  sprite?: Record<string, readonly Bitmap[]>;
  scene?: Scene;
  map?: MapDesign;
  /** The other subjects that it names. */
  props?: Record<string, Design>;
  look?: Look;
}

/** What a renderer with some fault draws: the game's picture of something else, or a picture that the game cannot make. */
export type Mistake = Design | Bitmap;

export interface CaseDesign extends Design {
  /** Follows the rule's name. A rule's first case has none. */
  name?: string;
  needs?: readonly string[];
  /** The background is part of what is compared, so the picture's size counts. */
  framed?: boolean;
  /** A file to do without. The picture is the same with it, so a renderer that always has the file passes. */
  without?: string;
  /** Each key completes "This is what … gives". */
  mistakes?: Record<string, Mistake | readonly Mistake[]>;
}

/** In a screenshot, in the running game's memory, or only in analyses of its program, which may disagree. */
export type Known = 'seen' | 'measured' | 'published' | 'disputed';

/** Users' scripts hold the names of rules and cases, so none may change. */
export interface Rule {
  name: string;
  known: Known;
  statement: string;
  /** What all its cases need, beyond what suite.ts can tell from their shapes. */
  needs?: readonly string[];
  cases: readonly CaseDesign[];
}

// Indices of the sample's palette.
export const WHITE = 0x12;
const GRAY = 0x18;
/** The colour that best tells the shade rows of lit faces apart. */
export const SHADED = 0x1a;
export const BLUE = 0x65;
export const CYAN = 0x74;
export const PURPLE = 0x95;
export const RED = 0xb5;
export const YELLOW = 0xd0;
export const GROUND = 0x55;
/** The only colour for which the tables' files differ from what the game would compute. */
export const RETOUCHED = 0x87;
/** The transparent index of every GAF frame. */
export const GAF_KEY = 9;

export const STRUCTURE = { BMcode: 0 };

/** A colour, a texture, or any mixture. */
type Fill = number | string | Omit<Face, 'points'>;

function filled(fill: Fill, points: Point[]): Face {
  if (typeof fill === 'object') return { ...fill, points };
  return typeof fill === 'number' ? { color: fill, points } : { texture: fill, points };
}

/** The point at a height that lands on a pixel. */
export const at = (x: number, y: number, height = 0): Point => [x, height, y + (Math.floor(height) >> 1)];

/** From the pixel of each corner in turn: x, y, x, y and so on. `heights` repeats. */
export function polygon(fill: Fill, pixels: readonly number[], heights: readonly number[] = [0]): Face {
  const corner = (i: number): Point => at(pixels[i * 2], pixels[i * 2 + 1], heights[i % heights.length]);
  return filled(
    fill,
    Array.from({ length: pixels.length / 2 }, (_, i) => corner(i)),
  );
}

/** An upright rectangle, clockwise from its top left. It is level, or has a height for each corner. */
export function tile(fill: Fill, x: number, y: number, width: number, depth = width, ...heights: number[]): Face {
  const pixels = [x, y, x + width, y, x + width, y + depth, x, y + depth];
  return polygon(fill, pixels, heights.length > 0 ? heights : undefined);
}

/** A rectangle that rises from left to right, by one key a pixel. */
export const slope = (fill: Fill, x: number, y: number, depth: number, from: number, to: number): Face =>
  tile(fill, x, y, to - from, depth, from, to, to, from);

/** A square with a fifth corner in its bottom edge. */
export const fiveCornered = (fill: Fill, x: number, y: number): Face =>
  polygon(fill, [x, y, x + 16, y, x + 16, y + 16, x + 8, y + 16, x, y + 16]);

export const reversed = (face: Face): Face => ({ ...face, points: face.points.toReversed() });

export const twoSided = (faces: readonly Face[]): Face[] => faces.flatMap((face) => [face, reversed(face)]);

export const startingAt = (face: Face, corner: number): Face => ({
  ...face,
  points: [...face.points.slice(corner), ...face.points.slice(0, corner)],
});

export const moved = (faces: readonly Face[], move: (point: Point) => Point): Face[] =>
  faces.map((face) => ({ ...face, points: face.points.map(move) }));

/** Makes faces share a vertex wherever they meet. */
export function welded(faces: readonly Face[]): Face[] {
  const vertices = new Map(faces.flatMap(({ points }) => points.map((point) => [String(point), point])));
  return moved(faces, (point) => vertices.get(String(point)) ?? point);
}

/** A letter F, which shows any turn or mirroring. */
export const letter = (x = 2, y = 2, height = 0): Face[] => [
  tile(RED, x, y, 6, 24, height),
  tile(BLUE, x + 8, y, 14, 6, height),
  tile(YELLOW, x + 8, y + 10, 8, 6, height),
];

/** Pictures are aligned by their paint, so a thing's position shows only beside something that stays. */
export const MARK = tile(PURPLE, -8, -8, 4);

/** Every colour of the palette that can be painted. */
export const SWATCHES = Array.from({ length: 256 }, (_, color) =>
  tile(color === 1 ? 0 : color, (color % 16) * 4, (color >> 4) * 4, 4),
);

export const part = (name: string, faces: readonly Face[], more: Partial<Part> = {}): Part => ({
  name,
  faces,
  ...more,
});

/** A model of one piece, or of a root and its children. */
export const shape = (faces: readonly Face[], ...children: Part[]): Design => ({
  model: [part('base', faces, { children })],
});

/** The game's rotation, without its rounding. The angles are about X, Y and Z, and a `sign` of −1 undoes it. */
export function turned([x, y, down]: Point, angles: Vector, sign: 1 | -1): Point {
  const point = [x, y, -down];
  const planes = [
    [0, 1, angles[2]],
    [1, 2, angles[0]],
    [0, 2, angles[1]],
  ];
  for (const [p, q, angle] of sign > 0 ? planes : planes.reverse()) {
    const radians = (sign * angle * Math.PI) / 0x8000;
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
    [point[p], point[q]] = [point[p] * cos - point[q] * sin, point[p] * sin + point[q] * cos];
  }
  return [point[0], point[1], -point[2]];
}

/**
 * The faces that these turns, innermost first, bring to where the given ones are. They land a quarter of a pixel
 * inside, where no rotation's rounding can move them.
 */
export function before(faces: readonly Face[], ...turns: Vector[]): Face[] {
  return moved(faces, ([x, y, z]) =>
    turns.reduceRight<Point>((point, angles) => turned(point, angles, -1), [x + 0.25, y + 0.25, z + 0.25]),
  );
}

export const solid = (color: number, width = 17, height = width): Bitmap => ({ width, height, paint: () => color });

/** No two neighbours have the same colour, so the wrong texel always shows. */
const pattern = (width: number, height: number): Bitmap => ({
  width,
  height,
  paint: (x, y) => [0x60, 0xb0, 0x30, 0x90][(x % 2) + 2 * (y % 2)] + 2 + ((x + 3 * (y >> 1)) % 9),
});

/** A letter F, with a last column and row that an upright quad leaves out. */
function letterTexel(x: number, y: number): number {
  if (x === 16 || y === 16) return RED;
  const isStroke = x >= 3 && x < [0, 0, 13, 13, 6, 6, 6, 11, 11, 6, 6, 6, 6, 6, 0, 0][y];
  return isStroke ? YELLOW : BLUE + 2 * ((x + y) % 2);
}

const FRAME_COLORS = [BLUE, RED, WHITE, CYAN, PURPLE, YELLOW, 0x34, GRAY, 0xc5, 0x45];
const frames = (count: number): Bitmap[] => FRAME_COLORS.slice(0, count).map((color) => solid(color));

/** 37 steps a side is prime, so no pixel falls exactly on the edge of a texel, where a truncated step would show. */
export const CHECKS: Bitmap = { width: 38, height: 38, paint: (x, y) => (((x >> 2) + (y >> 2)) % 2 ? BLUE : YELLOW) };

/** The colours of the palette from left to right, but for the one whose tables cannot be computed. */
export const spectrum = (width: number, height: number): Bitmap => ({
  width,
  height,
  paint: (x) => (x === RETOUCHED ? 0 : x & 255),
});

/** Each frame lasts 10 ticks, and every texture but `once` loops. */
export const TEXTURES: Record<string, Record<string, Bitmap[]>> = {
  suite: {
    letter: [{ width: 17, height: 17, paint: letterTexel }],
    plain: [solid(CYAN)],
    coarse: [pattern(5, 5)],
    fine: [pattern(33, 33)],
    wide: [pattern(128, 17)],
    checks: [CHECKS],
    spectrum: [spectrum(257, 2)],
    hole: [solid(1)],
    keyed: [solid(GAF_KEY)],
    running: frames(3),
    once: frames(3),
    tenframes: frames(10),
  },
  logos: { team: frames(10), nineframes: frames(9) },
};
