import { type BigIntStats, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** Undefined for a path that leads nowhere. Whoever then opens it reports why. */
function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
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
    return realpathSync.native(full);
  } catch {
    return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
  }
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

/** Whether a path is this folder, or lies inside it. */
export function isWithin(path: string, folder: string): boolean {
  const real = realPath(path);
  return isSamePlace(real, folder) || (dirname(real) !== real && isWithin(dirname(real), folder));
}
