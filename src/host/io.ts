import { lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { nameKey } from '../assets/names.js';
import { TaRasterError } from '../diagnostics/error.js';
import { isFolder } from './places.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path',
  EACCES: 'permission was denied. Check its owner and mode',
  EPERM: 'permission was denied. Check its owner and mode',
  EISDIR: 'it is a folder, where a file is needed',
  ENOTDIR: 'a part of the path is a file, where a folder is needed',
  EEXIST: 'a file is in the way of the folder. Choose another path',
  ENOSPC: 'the disk is full. Free some space and run again',
  EROFS: 'the disk is read-only. Choose another path',
  ELOOP: 'its symbolic links form a loop',
  ENAMETOOLONG: 'the name is too long',
};

/** Runs a file operation, and turns what the system refuses into an error of ours. `verb` is "read" or the like. */
export function withFile<T>(verb: string, file: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    if (cause instanceof TaRasterError || !(cause instanceof Error) || !('code' in cause)) throw cause;
    const code = String(cause.code);
    const message = `Cannot ${verb} ${file}: ${CAUSES[code] ?? cause.message}.`;
    throw new TaRasterError(code === 'ENOENT' ? 'not-found' : 'io', message, { file, cause });
  }
}

export const readFile = (file: string): Buffer => withFile('read', file, () => readFileSync(file));

/** Undefined unless there is an ordinary file at the path. */
export function readIfPresent(file: string): Buffer | undefined {
  return withFile('read', file, () =>
    statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined,
  );
}

/** What has this very name, be it only a broken link. */
export function entryAt(file: string): Stats | undefined {
  return withFile('read', file, () => lstatSync(file, { throwIfNoEntry: false }));
}

/** Unlike `readIfPresent`, this follows no link. */
export function readPlainFile(file: string): Buffer | undefined {
  return entryAt(file)?.isFile() ? readIfPresent(file) : undefined;
}

const require = createRequire(import.meta.url);

/** In hex. Most runs hash nothing, and so do not load the library. */
export function sha256(contents: Uint8Array | string): string {
  const { createHash }: typeof import('node:crypto') = require('node:crypto');
  return createHash('sha256').update(contents).digest('hex');
}

/** Undefined unless the bytes are JSON. */
export function jsonIn(bytes: Uint8Array | undefined): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** The names in a folder, sorted; none if it does not exist. */
export function namesIn(folder: string): string[] {
  return withFile('read', folder, () =>
    statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder).sort() : [],
  );
}

/** The entry of a folder that Windows would take for this name, or else the name itself. */
export function inAnyCase(folder: string, name: string): string {
  const names = isFolder(folder) ? namesIn(folder) : [];
  return join(
    folder,
    names.find((each) => each === name) ?? names.find((each) => nameKey(each) === nameKey(name)) ?? name,
  );
}
