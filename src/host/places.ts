import { type BigIntStats, existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { usageError } from '../diagnostics/error.js';

/** Undefined for a path that leads nowhere. Whoever then opens it reports why. */
function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() ?? false;
}

export function isFile(path: string): boolean {
  return statsOf(path)?.isFile() ?? false;
}

/** Follows the links in as much of a path as exists. */
export function realPath(path: string): string {
  const full = resolve(path);
  try {
    // Throwing is slow, and most paths that are about to be written do not exist.
    if (existsSync(full)) return realpathSync.native(full);
  } catch {}
  return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
}

/** Equal for paths that lead to one file or folder, by whatever links or letter case. It need not exist. */
export function placeKey(path: string): string {
  const stats = statsOf(path) ?? statsOf(resolve(path));
  // Some network disks give every file the number 0.
  return stats?.ino ? `${stats.dev}:${stats.ino}` : realPath(path);
}

export function isSamePlace(a: string, b: string): boolean {
  return placeKey(a) === placeKey(b);
}

/** Whether a path is this folder, or lies inside it, by whatever links. */
export function isWithin(path: string, folder: string): boolean {
  let at = realPath(path);
  if (isUnder(at, realPath(folder))) return true;
  // One folder may also be mounted in two places.
  for (const key = placeKey(folder); placeKey(at) !== key; at = dirname(at)) if (dirname(at) === at) return false;
  return true;
}

/** The same by their names alone. */
export function isUnder(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** With forward slashes on every system. */
export const pathIn = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, '/');

/** What `join` puts before a name. It tidies the whole path each time, which is slow for thousands of files. */
export const startOfPathsIn = (folder: string): string => join(folder, '_').slice(0, -1);

/** Refuses what was given to `flag`, unless it is a folder or can become one. */
export function checkFolder(flag: string, path: string): void {
  if (path === '-') throw usageError(`${flag} needs a folder, so it cannot be standard output.`);
  if (existsSync(path) && !isFolder(path)) throw usageError(`${flag} ${path} is a file, where a folder is needed.`);
}
