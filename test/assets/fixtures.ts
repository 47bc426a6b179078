import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { write3do } from '../../scripts/writers/3do.js';
import { writeCob } from '../../scripts/writers/cob.js';
import { writeGaf } from '../../scripts/writers/gaf.js';
import type { AssetOptions } from '../../src/assets/source.js';
import type { AssetStore } from '../../src/assets/store.js';
import { attempt, TaRasterError } from '../../src/diagnostics/error.js';
import { openStore } from '../../src/host/store.js';
import { tempFolder } from '../support/files.js';

export type Files = Record<string, Uint8Array | string>;

export const SQUARE = [
  [0, 0, 0],
  [8, 0, 0],
  [8, 0, 8],
  [0, 0, 8],
] as const;

/** A model that a test can tell by its root's name, with a quad for each texture. */
export const model = (name: string, ...textures: string[]) =>
  write3do({ name, vertices: SQUARE, faces: textures.map((texture) => ({ corners: [0, 1, 2, 3], texture })) });

export const frame = (color: number) => ({ width: 1, height: 1, pixels: Uint8Array.of(color) });

/** Textures of one texel, with a frame for each colour. */
export const gaf = (textures: Record<string, number | number[]>) =>
  writeGaf(Object.entries(textures).map(([name, colors]) => ({ name, frames: [colors].flat().map(frame) })));

export const tdf = (section: string, fields: Record<string, string | number>) =>
  `[${section}]\n{\n${Object.entries(fields)
    .map(([key, value]) => `\t${key}=${value};\n`)
    .join('')}}\n`;

export const fbi = (fields: Record<string, string | number>) => tdf('UNITINFO', fields);

export const script = () => writeCob({ functions: { Create: [] } });

/** A native palette whose entry i is (i, i, blue). */
export const palette = (blue = 0) => Uint8Array.from({ length: 1024 }, (_, at) => [at >> 2, at >> 2, blue, 0][at & 3]);

export const PALETTE = { 'palettes/PALETTE.PAL': palette() };

/** The three files of a unit. */
export const unit = (name: string, fields: Record<string, string | number> = {}): Files => ({
  [`units/${name}.fbi`]: fbi({ UnitName: name, ...fields }),
  [`objects3d/${name}.3do`]: model(name),
  [`scripts/${name}.cob`]: script(),
});

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, contents]) => [`${folder}/${path}`, contents]));

export function open(source: string, options?: AssetOptions) {
  const store = openStore(source, options);
  onTestFinished(() => store.close());
  return store;
}

/** Opens a new folder of these files, over a folder for each further set. */
export const openFiles = (files: Files, ...beneath: Files[]) =>
  open(tempFolder(files), { game: beneath.map((each) => tempFolder(each)) });

/** Opens one path in a new folder of these files. */
export const openPath = (files: Files, path: string, options?: AssetOptions) =>
  open(join(tempFolder(files), path), options);

export const rulesOf = ({ warnings }: { warnings: readonly { rule: string }[] }) => warnings.map(({ rule }) => rule);

export const rootOf = (store: AssetStore, name: string) => store.load(name).model.root.name;

export const textureOf = (store: AssetStore, name: string) => store.textures.match(name, store.colors).texture;

export const texelOf = (store: AssetStore, name: string) => textureOf(store, name)?.frames[0].pixels[0];

export function errorOf(work: () => unknown) {
  const error = attempt(work);
  if (error instanceof TaRasterError) return error;
  throw new Error('It did not fail.');
}

/** A picture of one pixel. */
export function bmp(red: number, green: number, blue: number) {
  const bytes = Buffer.alloc(58);
  bytes.write('BM');
  for (const [at, value] of [
    [10, 54],
    [14, 40],
    [18, 1],
    [22, 1],
    [26, 1 | (24 << 16)],
  ])
    bytes.writeUInt32LE(value, at);
  bytes.set([blue, green, red], 54);
  return bytes;
}
