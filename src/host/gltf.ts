// glTF files on disk: the files that one may refer to, and the folder in memory that stands for one as a source.

import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { type Folder, openMap } from '../assets/folder.js';
import { nameKey } from '../assets/names.js';
import type { AssetStore } from '../assets/store.js';
import { fileError } from '../diagnostics/error.js';
import { checkLimit, LIMITS } from '../diagnostics/limits.js';
import { plainBytes } from '../formats/bytes.js';
import { type Imported, importGltf } from '../gltf/import.js';
import type { JpegReader } from '../gltf/paint.js';
import { withFile } from './io.js';
import { isWithin } from './places.js';

export const isGltfName = (path: string): boolean => /\.(glb|gltf)$/i.test(path);

/** The model's name, unless another is given. A leading dot would make its files litter. */
export const modelNameOf = (path: string): string => nameKey(basename(path, extname(path))).replace(/^\.|\\/g, '_');

/** `inputs` are the file and those that it refers to. */
export function importFile(
  path: string,
  game: AssetStore,
  { name = modelNameOf(path), scale = 1, read = readWhole } = {},
): Imported & { inputs: string[] } {
  const inputs = new Set([path]);
  const locate = (relative: string): (() => Uint8Array) => {
    const file = join(dirname(path), relative);
    // A scheme, a drive or a leading slash makes it no relative path. `isWithin` follows links.
    if (/^([a-z][a-z\d+.-]*:|[/\\])|\0/i.test(relative) || !isWithin(file, dirname(path))) {
      const problem = `it refers to ${JSON.stringify(relative.slice(0, 200))}, and only files in or below its own folder are read.`;
      throw fileError('unsupported', path, `${problem} Export it as .glb, which holds everything.`);
    }
    inputs.add(file);
    return () => read(file);
  };
  const gltf = { name: path, bytes: read(path), locate };
  return { ...importGltf(gltf, { name, scale, game, readJpeg }), inputs: [...inputs] };
}

/** What `import` would write, as a folder that lies where the file does. */
export function folderFor(path: string, { files, inputs }: ReturnType<typeof importFile>): Folder {
  const folder = openMap(files, path);
  const madeFrom = inputs.map((input) => resolve(input));
  return { name: basename(path), shown: path, madeFrom, entries: () => folder.entries() };
}

export function readWhole(file: string): Uint8Array {
  return withFile('read', file, () => {
    const stats = statSync(file);
    if (!stats.isFile())
      throw fileError('unsupported', file, 'it is a folder, a pipe or a device, where a file is needed.');
    checkLimit('gltfBytes', stats.size, file);
    return plainBytes(readFileSync(file));
  });
}

export const readJpeg: JpegReader = (bytes, file) => {
  const { decode }: typeof import('jpeg-js') = createRequire(import.meta.url)('jpeg-js');
  // Each block of 8×8 pixels takes a bit at least, so a small file that claims a huge picture is damaged.
  const maxResolutionInMP = Math.min(LIMITS.textureSide.most ** 2, bytes.length * 512) / 1e6;
  try {
    const picture = decode(bytes, { useTArray: true, tolerantDecoding: false, maxResolutionInMP });
    if (picture.data.length > 0) return picture;
  } catch {
    // The library's errors have no type to tell them apart by.
  }
  const side = LIMITS.textureSide.most;
  throw fileError(
    'malformed',
    file,
    `this JPEG is damaged, or has more pixels than ${side}×${side}. Save it again, or as PNG.`,
  );
};
