import { type FaceSpec, type PieceSpec, write3do } from '../../scripts/writers/3do.js';
import { type ScriptSpec, writeCob } from '../../scripts/writers/cob.js';
import type { ModelSubject } from '../../src/assets/subject.js';
import { parse3do } from '../../src/formats/3do.js';
import { readCob } from '../../src/formats/cob.js';
import type { Picture } from '../../src/formats/picture.js';
import { openStore } from '../../src/host/store.js';
import { Colors } from '../../src/model/colors.js';
import type { Engine } from '../../src/model/engines.js';
import { buildMesh } from '../../src/model/mesh.js';
import type { Texture } from '../../src/model/texture.js';
import { BARE_MODEL_TRAITS, type Traits } from '../../src/model/traits.js';

// Tables of plain arithmetic, so that a test can work out a pixel by hand. The blend is not symmetric.
export const shade = (row: number, color: number) => (color + 4 * row) & 255;
export const blend = (a: number, b: number) => (a === b ? a : (2 * a + b + 7) & 255);
const table = (rows: number, entry: typeof blend) =>
  new Uint8Array(rows * 256).map((_, at) => entry(at >> 8, at & 255));

/** Entry n is grey n, but for the dark red of index 1. */
export const TEST_COLORS = new Colors(
  new Uint8Array(768).map((_, at) => (at >= 3 && at < 6 ? [128, 0, 0][at - 3] : Math.floor(at / 3))),
  { shade: table(32, shade), blend: table(256, blend) },
);

interface Parts extends Partial<Pick<ModelSubject, 'kind' | 'colors' | 'projectile'>> {
  textures?: Record<string, Texture>;
  traits?: Partial<Traits>;
  script?: ScriptSpec;
  engine?: Engine;
  product?: ModelSubject;
}

/** A subject made in memory, through the real writers and readers. */
export function subjectOf(pieces: PieceSpec | PieceSpec[], parts: Parts = {}): ModelSubject {
  const model = parse3do(write3do(...[pieces].flat()));
  const store = Object.assign(openStore(new Map()), { load: () => parts.product });
  return store.own({
    name: 'thing',
    kind: parts.kind ?? 'unit',
    title: '',
    description: '',
    side: '',
    definition: new Map(),
    file: 'thing.3do',
    scriptFile: parts.script && 'thing.cob',
    sources: [],
    model,
    mesh: buildMesh(model, (name) => parts.textures?.[name], parts.engine ?? 'ta'),
    colors: parts.colors ?? TEST_COLORS,
    traits: { ...BARE_MODEL_TRAITS, ...parts.traits },
    script: parts.script && readCob(writeCob(parts.script), 'thing.cob'),
    projectile: parts.projectile,
    warnings: [],
    habitat: { medium: 'land', waterLine: 0 },
  });
}

export function textureOf(width: number, height: number, texel: (u: number, v: number) => number): Texture {
  const pixels = new Uint8Array(width * height);
  for (let v = 0; v < height; v++) for (let u = 0; u < width; u++) pixels[v * width + u] = texel(u, v);
  return {
    name: 'test',
    kind: 'static',
    loops: true,
    file: 'test.gaf',
    frames: [{ width, height, pixels, ticks: 10 }],
  };
}

/** A texture whose frames are each of one colour, and last 10 ticks. */
export function framesOf(kind: Texture['kind'], colors: number[], loops = true): Texture {
  const frames = colors.map((color) => textureOf(2, 2, () => color).frames[0]);
  return { name: 'test', kind, loops, file: 'test.gaf', frames };
}

export interface Plate extends Omit<FaceSpec, 'corners'> {
  /** Left, top, right and bottom on the screen at heading 180, from the hotspot. */
  at: [number, number, number, number];
  height?: number;
}

/** A piece made of level rectangles that face up. */
export function plates(name: string, list: Plate[], rest: Partial<PieceSpec> = {}): PieceSpec {
  return {
    name,
    vertices: list.flatMap(({ at: [left, top, right, bottom], height = 0 }) =>
      [
        [left, top],
        [right, top],
        [right, bottom],
        [left, bottom],
      ].map(([x, y]) => [x, height, -(y + (height >> 1))] as const),
    ),
    faces: list.map((plate, i) => ({ ...plate, corners: [4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3] })),
    ...rest,
  };
}

/** The palette index at a place measured from the hotspot; 1 outside the picture. */
export function indexAt({ width, height, hotspot = { x: 0, y: 0 }, pixels }: Picture, x: number, y: number) {
  const [column, row] = [hotspot.x + x, hotspot.y + y];
  return column < 0 || row < 0 || column >= width || row >= height ? 1 : pixels[row * width + column];
}

export function rowAt(picture: Picture, y: number, from: number, to: number) {
  return Array.from({ length: to - from }, (_, i) => indexAt(picture, from + i, y));
}

export function rgbaAt({ width, hotspot = { x: 0, y: 0 }, pixels }: Picture, x: number, y: number) {
  const at = ((hotspot.y + y) * width + hotspot.x + x) * 4;
  return [...pixels.subarray(at, at + 4)];
}

/** The indices that a picture holds, transparency aside. */
export const indicesIn = (picture: Picture) =>
  [...new Set(picture.pixels)].filter((index) => index !== 1).sort((a, b) => a - b);
