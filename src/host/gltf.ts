// glTF files on disk: reading one with the files that it refers to, and the folder in memory that stands for it.

import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { type Folder, openMap } from '../assets/folder.js';
import { nameKey } from '../assets/names.js';
import { fileError, orNothing } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { plainBytes } from '../formats/bytes.js';
import type { GltfScene } from '../gltf/scene.js';
import { inAnyCase, withFile } from './io.js';
import { isFile, isWithin } from './places.js';

/** A glTF model that has been read, to give to `openAssets`. */
export interface GltfSource {
  readonly path: string;
  /** @internal */
  readonly scene: GltfScene;
  /**
   * The file, and those that it refers to.
   * @internal
   */
  readonly inputs: readonly string[];
}

export const isGltfName = (path: string): boolean => /\.(glb|gltf)$/i.test(path);

export const isGltfSource = (source: unknown): source is GltfSource =>
  typeof source === 'object' && source !== null && 'scene' in source;

/** The model's name, unless another is given. A leading dot would make its files litter. */
export const modelNameOf = (path: string): string => nameKey(basename(path, extname(path))).replace(/^\.|\\/g, '_');

export async function readGltfFile(path: string, read = readWhole): Promise<GltfSource> {
  const inputs = new Set([path]);
  const locate = (uri: string): (() => Uint8Array) => {
    const file = fileAt(uri, path);
    inputs.add(file);
    return () => read(file);
  };
  const bytes = read(path);
  const { readScene } = await import('../gltf/read/read.js');
  return { path, scene: await readScene({ name: path, bytes, locate }), inputs: [...inputs] };
}

/** A scheme, a drive or a leading slash makes it no relative path. */
const ABSOLUTE = /^([a-z][a-z\d+.-]*:|[/\\])/i;
const ON_A_DISK = /^(file:|[a-z]:|[/\\])/i;
const LONGEST_URI = 1024;

/** The file that a URI means. Exporters often leave it unescaped, or write it as the modeller's Windows had it. */
function fileAt(uri: string, gltf: string): string {
  const folder = dirname(gltf);
  const spellings = [decoded(uri), uri, decoded(uri.replace(/[?#].*/, '')), decoded(uri.replaceAll('+', ' '))];
  const usable = uri.length > LONGEST_URI ? [] : [...new Set(spellings)].filter((each) => !each.includes('\0'));
  const tailsOf = (path: string): string[][] => {
    const names = path.split(/[/\\]/).filter((name) => name !== '');
    // A whole path on another machine: its end may have been copied along.
    return ABSOLUTE.test(path) ? names.flatMap((_, at) => (ON_A_DISK.test(path) ? [names.slice(at)] : [])) : [names];
  };
  const found = (names: string[]): string => {
    const exact = join(folder, ...names);
    return isFile(exact) || names.includes('..') ? exact : (orNothing(() => names.reduce(inAnyCase, folder)) ?? exact);
  };
  // `isWithin` follows links.
  const files = usable
    .flatMap(tailsOf)
    .map(found)
    .filter((file) => isWithin(file, folder));
  const file = files.find(isFile) ?? (ABSOLUTE.test(spellings[0]) ? undefined : join(folder, spellings[0]));
  if (file !== undefined && files.length > 0 && isWithin(file, folder)) return file;
  const problem = `it refers to ${JSON.stringify(uri.slice(0, 200))}, and only files in or below its own folder are read.`;
  throw fileError(
    'unsupported',
    gltf,
    `${problem} Copy that file there, or export it as .glb, which holds everything.`,
  );
}

function decoded(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

/** What `import` would write, as a folder that lies where the file does. */
export function folderFor(source: GltfSource, files: ReadonlyMap<string, Uint8Array>): Folder {
  const { path, inputs } = source;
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
