import { platform } from '#platform';
import { usageError } from '../diagnostics/error.js';

/** Dot files cover `._*`, `.git` and editors' lock files. */
const IGNORED = /^(\..*|thumbs\.db|__macosx|node_modules)$/i;
const GAME_FILE = /\.(3do|fbi|gui|tdf|cob|gaf|pal|shd|alp|pcx|bmp|tga|png|txt|tnt|ota|hpi|ufo|ccx|gp3|sdz)$/i;

/** The form in which paths and subjects' names are compared. macOS stores an accent apart from its letter. */
export function nameKey(name: string): string {
  return name.normalize().toLowerCase();
}

/** Whether a file or folder of this name is litter, and never looked at. */
export function isLitter(name: string): boolean {
  return IGNORED.test(name);
}

/** Whether a file of this name is of a type that can bear on a picture. */
export function isGameFile(name: string): boolean {
  return GAME_FILE.test(name);
}

/** In lower case and without the dot; empty if there is none. */
export function extensionOf(path: string): string {
  return /\.([^./]*)$/.exec(path)?.[1].toLowerCase() ?? '';
}

export function withoutExtension(path: string): string {
  return path.replace(/\.[^./]*$/, '');
}

/** The last part of a game path, without its extension. */
export function stemOf(path: string): string {
  return withoutExtension(path.slice(path.lastIndexOf('/') + 1));
}

/** Sorts as the game's disk lists: by upper-cased name, code by code. */
export function inDiskOrder<T>(items: readonly T[], nameOf: (item: T) => string): T[] {
  const keyed = items.map((item) => ({ item, key: `${nameOf(item).toUpperCase()}\0${nameOf(item)}` }));
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ item }) => item);
}

const LONGEST_GLOB = 1024;

/** A name is no path, so `*` also matches a slash. */
export function matcherOf(glob: string): (name: string) => boolean {
  if (glob.length > LONGEST_GLOB) throw usageError(`A glob may have at most ${LONGEST_GLOB} characters.`);
  const matches = platform.compileGlob(nameKey(glob), { bash: true, dot: true, windows: false });
  return (name) => matches(name) || (glob.toLowerCase().endsWith('.3do') && matches(`${name}.3do`));
}

/** Loads each name once, and keeps it by its `nameKey`. */
export function loadEach<T>(names: readonly string[], load: (name: string) => T): Map<string, T> {
  return new Map([...new Set([...new Set(names)].map(nameKey))].map((name) => [name, load(name)]));
}

/** The game path of a GAF that a definition names, with or without its extension. */
export const animPath = (name: string): string => `anims/${withoutExtension(nameKey(name))}.gaf`;
