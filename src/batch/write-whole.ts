import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withFile } from '../problems/io.js';

const TEMPORARY_PREFIX = `.ta-raster-${process.pid}-`;

export function makeFolder(folder: string): void {
  withFile('make the folder', folder, () => mkdirSync(folder, { recursive: true }));
}

/** Writes a file whole or not at all, and makes its folder if need be. */
export function writeWhole(file: string, contents: Uint8Array | string): void {
  const folder = dirname(file);
  makeFolder(folder);
  const temporary = join(folder, `${TEMPORARY_PREFIX}${Math.random().toString(36).slice(2)}.tmp`);
  withFile('write', file, () => {
    try {
      writeFileSync(temporary, contents, { flag: 'wx' });
      renameSync(temporary, file);
    } catch (error) {
      rmSync(temporary, { force: true });
      throw error;
    }
  });
}

/** Leaves a file that already has these contents untouched. Says whether it wrote. */
export function writeIfChanged(file: string, contents: Uint8Array | string): boolean {
  if (readIfPresent(file)?.equals(Buffer.from(contents))) return false;
  writeWhole(file, contents);
  return true;
}

/** Undefined unless there is an ordinary file at the path. */
export function readIfPresent(file: string): Buffer | undefined {
  return withFile('read', file, () =>
    statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined,
  );
}

/** The names in a folder, sorted; none if it does not exist. */
export function namesIn(folder: string): string[] {
  return withFile('read', folder, () =>
    statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder).sort() : [],
  );
}

/** Removes what this process's stopped workers left half written. Another shard may be writing here too. */
export function removeTemporaries(folder: string): void {
  for (const name of namesIn(folder))
    if (name.startsWith(TEMPORARY_PREFIX)) rmSync(join(folder, name), { force: true });
}
