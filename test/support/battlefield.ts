import { type PieceSpec, write3do } from '../../scripts/writers/3do.js';
import { assign, type ScriptSpec, writeCob } from '../../scripts/writers/cob.js';
import { describeBattlefield } from '../../src/analysis/inspect/battlefield.js';
import { type FrameToWrite, writeGaf } from '../../src/formats/gaf.js';
import type { Picture } from '../../src/formats/picture.js';
import type { Scene } from '../../src/formats/scene.js';
import { NO_FEATURE, type Tnt, writeTnt } from '../../src/formats/tnt.js';
import { type Look, openAssets, render } from '../../src/index.js';

export type Files = Record<string, Uint8Array | string>;

/** The index of bare ground, and those that the game takes for its marks. */
export const [GRASS, BLACK, GREEN, YELLOW, RED] = [40, 0, 250, 251, 252];

const PALETTE = new Uint8Array(1024).map((_, at) => (at % 4 === 3 ? 0 : at >> 2));
PALETTE.set([85, 255, 85, 0, 255, 255, 85, 0, 255, 85, 85, 0], GREEN * 4);

/** The blend table. It is not symmetric, and shows each use. */
export const mixed = (color: number, screen: number) => (color * 2 + screen + 3) & 255;

export interface MapSpec extends Partial<Pick<Tnt, 'version' | 'width' | 'height' | 'sea' | 'tiles' | 'tileMap'>> {
  heightAt?: (i: number, j: number) => number;
  /** A name, or a cell's raw code, at a column and row. */
  features?: [string | number, number, number][];
}

export function tntOf({ width = 32, height = 32, heightAt = () => 0, features = [], ...more }: MapSpec = {}): Tnt {
  const featureNames = [...new Set(features.map(([name]) => name))].filter((name) => typeof name === 'string');
  const codes = new Uint16Array(width * height).fill(NO_FEATURE);
  for (const [name, i, j] of features)
    codes[j * width + i] = typeof name === 'string' ? featureNames.indexOf(name) : name;
  return {
    ...{ version: 0x2000, width, height, sea: 0, codes, featureNames },
    tileMap: new Uint16Array((width >> 1) * (height >> 1)),
    tiles: new Uint8Array(1024).fill(GRASS),
    heights: new Uint8Array(width * height).map((_, at) => heightAt(at % width, Math.floor(at / width))),
    ...more,
  };
}

export const listOf = (name: string, ...entries: string[]) =>
  `[${name}]{ ${entries.map((entry, at) => `[e${at}]{ ${entry} }`).join('\n')} }`;

export const otaOf = (...schemas: string[]) =>
  `[GlobalHeader]{ missionname=Meadow; missiondescription=Flat and green; ${schemas.map((lists, at) => `[Schema ${at}]{ Type=Network ${at + 1}; ${lists} }`).join('\n')} }`;

/** A block of one index, with its origin at its top left corner unless it is told otherwise. */
export const block = (index: number, width = 4, height = 4, more: Partial<FrameToWrite> = {}): FrameToWrite => ({
  ...{ width, height, originX: 0, originY: 0, key: 9, packed: false, ticks: 1 },
  pixels: new Uint8Array(width * height).fill(index),
  ...more,
});

/** A feature with a GAF of its own. Its footprint is one cell unless `keys` has another. */
export function sprite(
  name: string,
  keys: string,
  body: FrameToWrite[],
  shadow: FrameToWrite[] = [],
  loops = true,
): Files {
  const entries = Object.entries({ body, shade: shadow }).map(([entry, frames]) => ({
    name: entry,
    loops,
    frames: () => frames,
  }));
  const shade = shadow.length > 0 ? 'seqnameshad=Shade;' : '';
  return {
    [`features/${name}.tdf`]: `[${name}]{ filename=${name}; seqname=BODY; ${shade} footprintx=1; footprintz=1; ${keys} }`,
    [`anims/${name}.gaf`]: writeGaf(entries),
  };
}

/** A level square of one index, over a selection plate of the same size that starts at the front right. */
export function slab(color: number, half = 8, y = 2, more: Partial<PieceSpec> = {}): PieceSpec {
  const square = (at: number) =>
    [
      [-half, at, -half],
      [half, at, -half],
      [half, at, half],
      [-half, at, half],
    ] as const;
  const faces = [{ corners: [0, 1, 2, 3] }, { corners: [4, 5, 6, 7], color }, { corners: [7, 6, 5, 4], color }];
  return { name: 'base', vertices: [...square(0), ...square(y)], faces, selection: 0, ...more };
}

export const unit = (
  name: string,
  keys: string,
  model: PieceSpec,
  script: ScriptSpec = { functions: { Create: [] } },
): Files => ({
  [`units/${name}.fbi`]: `[UNITINFO]{ UnitName=${name}; BMcode=1; ZBuffer=1; FootprintX=2; FootprintZ=2; MaxDamage=100; ${keys} }`,
  [`objects3d/${name}.3do`]: write3do(model),
  [`scripts/${name}.cob`]: writeCob(script),
});

export const factory = (name: string, keys: string, create: ScriptSpec['functions'][string] = []): Files =>
  unit(name, `BMcode=0; ${keys}`, slab(60, 4, 0, { children: [{ name: 'pad', offset: [0, 0, 0] }] }), {
    pieces: ['base', 'pad'],
    functions: { Create: create, QueryBuildInfo: (piece) => [assign(piece, 1)] },
  });

export const modelFeature = (name: string, keys: string, model: PieceSpec): Files => ({
  [`features/${name}.tdf`]: `[${name}]{ object=${name}; footprintx=2; footprintz=2; ${keys} }`,
  [`objects3d/${name}.3do`]: write3do(model),
});

/** A game with the map `meadow`. */
export const gameOf = (map: MapSpec, ...more: Files[]): Files =>
  Object.assign(
    {
      'palettes/palette.pal': PALETTE,
      'palettes/palette.alp': new Uint8Array(65_536).map((_, at) => mixed(at >> 8, at & 255)),
      'maps/meadow.tnt': writeTnt(tntOf(map)),
    },
    ...more,
  );

export const inMemory = (files: Files) =>
  new Map(Object.entries(files).map(([path, each]) => [path, typeof each === 'string' ? Buffer.from(each) : each]));

/** Gives a picture's index by map pixel. */
export const readerOf =
  ({ pixels, width, hotspot = { x: 0, y: 0 } }: Picture) =>
  (x: number, y: number) =>
    pixels[(y + hotspot.y) * width + x + hotspot.x];

/** Scenes on `meadow`: `draw` gives their pixels, and `describe` where everything stands. */
export function meadow(map: MapSpec, ...more: Files[]) {
  const assets = openAssets(inMemory(gameOf(map, ...more)));
  const load = (scene: Scene) => assets.loadScene(scene.ground ? scene : { map: 'meadow', ...scene });
  return {
    assets,
    load,
    draw: (scene: Scene = {}, look: Look = {}) =>
      readerOf(render(load(scene), { shading: false, antialias: false, ...look })),
    describe: (scene: Scene = {}, look: Look = {}) =>
      describeBattlefield(load(scene) as Parameters<typeof describeBattlefield>[0], look),
  };
}
