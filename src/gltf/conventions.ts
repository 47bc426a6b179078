// What export and import agree on: the axes, the names of materials, and the tags that let a model come back whole.
// Blender drops `extras` unless asked not to, so all of it travels in names and UV sets. Users keep exported files,
// so none of it may change. docs/gltf.md has the layout.

import type { Primitive } from '../formats/3do.js';
import type { Vector } from '../model/vector.js';

/** 16.16 units in a glTF metre, which is 16 pixels. */
export const METRE = 16 * 65536;

/** A 3DO file is left-handed with the nose toward −Z. glTF is right-handed with the front toward +Z. */
export const toGltf = ([x, y, z]: Vector): Vector => [x / METRE, y / METRE, (0 - z) / METRE];
export const fromGltf = ([x, y, z]: Vector): Vector => [
  Math.round(x * METRE) + 0,
  Math.round(y * METRE) + 0,
  0 - Math.round(z * METRE),
];

export type Uv = readonly [u: number, v: number];

const TEXTURE_CORNERS: readonly Uv[] = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** Where the game puts a corner on its texture. Only Kingdoms and Spring texture a face that is not a quad. */
export const textureCorner = (corner: number, count: number): Uv =>
  TEXTURE_CORNERS[count <= 4 ? corner : Math.floor((corner * 4) / count)];

/** glTF's colour factors are linear, and a palette is sRGB. */
export function toLinear(byte: number): number {
  const value = byte / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function toByte(linear: number): number {
  const value = Math.min(Math.max(linear, 0), 1);
  return Math.round(255 * (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055));
}

/** Ends the name of a node that only holds its parent's faces, so that they can be hidden without its children. */
export const MESH_SUFFIX = ':mesh';
/** The animation that holds the pose to edit. */
export const REST_ANIMATION = 'rest';

/** Blender tells equal names apart as `gun`, `gun.001` and so on. */
export const withoutNumber = (name: string): string => name.replace(/\.\d{3,}$/, '');

/** What a face is filled with, as a 3DO stores it. */
export type Paint = Pick<Primitive, 'texture' | 'color' | 'colored'>;

export const NO_PAINT: Paint = { texture: undefined, color: 0, colored: false };
export const flatPaint = (color: number): Paint => ({ texture: undefined, color, colored: true });
export const texturePaint = (texture: string): Paint => ({ ...NO_PAINT, texture });

/** What a material without an image stands for. `missing` is a texture that no layer has. */
export interface Role {
  kind: 'color' | 'missing' | 'selection' | 'undrawn';
  paint: Paint;
}

export function materialName({ kind, paint: { texture, color, colored } }: Role): string {
  if (kind === 'color') return `color ${color}`;
  if (kind === 'missing') return `missing texture ${texture}`;
  if (colored) return `${kind} color ${color}`;
  return texture ? `${kind} texture ${texture}` : kind;
}

export function roleOf(material: string): Role | undefined {
  const pattern = /^(?:(selection|undrawn|missing)(?: |$))?(?:color (\d{1,3})|texture ?([^\0\u0100-\uffff]{0,255}))?$/;
  const [, kind, color, texture] = pattern.exec(withoutNumber(material)) ?? [];
  const flat = Number(color) < 256 ? flatPaint(Number(color)) : undefined;
  const textured = texture === undefined ? undefined : texturePaint(texture);
  if (kind === 'selection' || kind === 'undrawn') return { kind, paint: flat ?? textured ?? NO_PAINT };
  if (kind === 'missing') return textured && { kind, paint: textured };
  return flat && { kind: 'color', paint: flat };
}

/** The triangles of a face, the one that stands for a vertex of no face, or the one that describes its piece. */
export enum TagKind {
  Face = 1,
  Vertex = 2,
  Piece = 3,
}

/** The second and third UV sets at one corner. An edit can copy, blend or drop a tag, so it is only ever a hint. */
export interface Tag {
  kind: TagKind;
  /** The place of the face in its piece. For a piece, its place in the model, plus `PARENT` times its parent's. */
  index: number;
  /** A face's number of corners, or a piece's flags. */
  count: number;
  corner: number;
  /** The vertex's number and its residue. For a piece, the two halves of its offset along the axis `corner`. */
  words: readonly [number, number];
}

/** The most pieces that a model has. A piece without a parent counts as its own. */
export const PARENT = 4096;

export enum PieceFlag {
  /** Beside the root, or beneath a piece that is. */
  Detached = 1,
  NoSelection = 2,
  NoVertices = 4,
  SharedName = 8,
  NumberedName = 16,
}

/** Whole numbers under 2²⁴, which floats hold exactly, even once Blender has flipped V. */
export function tagToUvs({ kind, index, count, corner, words }: Tag): [Uv, Uv] {
  return [[index, (kind << 21) | (count << 10) | corner], words];
}

export function tagFromUvs([index, packed]: Uv, words: Uv): Tag | undefined {
  const isWhole = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < 2 ** 24;
  if (packed < 2 ** 21 || packed >= 2 ** 23 || ![index, packed, ...words].every(isWhole)) return undefined;
  return { kind: packed >> 21, index, count: (packed >> 10) & 2047, corner: packed & 1023, words };
}

/** The low bits that a float drops from a vertex more than 256 pixels out: five for each axis. */
export function residueOf(vertex: Vector): number {
  const lost = vertex.map((value) => Math.min(Math.max(value - Math.fround(value), -16), 15) & 31);
  return lost[0] | (lost[1] << 5) | (lost[2] << 10);
}

export function withResidue([x, y, z]: Vector, residue: number): Vector {
  return [x + ((residue << 27) >> 27), y + ((residue << 22) >> 27), z + ((residue << 17) >> 27)];
}
