// A gallery or a report gets published, so its texts must not tell where the files lie on this machine.

import { homedir } from 'node:os';
import { basename, dirname, normalize, resolve } from 'node:path';
import type { AssetStore } from '../assets/store.js';
import { packagePath } from '../host/package.js';
import { isWithin, realPath } from '../host/places.js';

export type Rewrite = (text: string) => string;

export const rootsOf = ({ layers }: AssetStore): string[] =>
  layers.map(({ form, name }) => (form === 'models' ? dirname(name) : name));

const absoluteSpellingsOf = (path: string): string[] => [resolve(path), realPath(path)];
const spellingsOf = (path: string): string[] => [path, normalize(path), ...absoluteSpellingsOf(path)];
const systemPlaces = (): string[] => [packagePath('.'), resolve('.'), homedir()];

/** Gives each path from the root of its place, as a gallery does. */
export function pathsFromRoots(places: string[], { onlyAbsolute = false } = {}): Rewrite {
  const pattern = patternOf([...places, ...systemPlaces()].flatMap(onlyAbsolute ? absoluteSpellingsOf : spellingsOf));
  return (text) => text.replace(pattern, (_, path: string, slash?: string) => (slash ? '' : basename(path)));
}

/** Gives each absolute path from the working folder, or else from the name of its place, as a report does. */
export function withoutAbsolutePaths(places: (string | undefined)[]): Rewrite {
  const here = absoluteSpellingsOf('.');
  const named = [...places, packagePath('.')].filter((place) => place !== undefined);
  const outside = named.filter((place) => dirname(here[0]) === here[0] || !isInside(place, here));
  const pattern = patternOf([...outside, '.', homedir()].flatMap(absoluteSpellingsOf));
  return (text) =>
    text.replace(pattern, (_, path: string, slash = '') => {
      if (here.includes(path)) return slash ? '' : '.';
      return (path === homedir() ? '~' : basename(path)) + slash;
    });
}

const isInside = (place: string, folders: string[]): boolean =>
  isWithin(place, '.') && folders.some((folder) => resolve(place).startsWith(folder));

/** Matches any of the paths where one starts a word, with the slash that follows it. */
function patternOf(paths: string[]): RegExp {
  const choices = paths
    .map((path) => path.replace(/[\\/]+$/, ''))
    .filter((path) => path !== '' && path !== '.')
    .sort((a, b) => b.length - a.length)
    .map((path) => path.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`(?<![^\\s"'(=])(${choices.join('|')})(?:([\\\\/]+)|(?=[.,:;"')]*(?:\\s|$)))`, 'g');
}

/** A copy of plain data with every text rewritten. What was one object is still one. */
export function withTexts<T>(data: T, rewrite: Rewrite): T {
  const copies = new Map<object, unknown>();
  function copy(value: unknown): unknown {
    if (typeof value === 'string') return rewrite(value);
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    if (!copies.has(value)) {
      const fields = (): object => Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copy(each)]));
      copies.set(value, Array.isArray(value) ? value.map(copy) : fields());
    }
    return copies.get(value);
  }
  return copy(data) as T;
}
