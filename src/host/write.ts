import {
  chmodSync,
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { attempt } from '../diagnostics/error.js';
import { withFile } from './io.js';
import { namesIn, readIfPresent } from './read.js';

const TEMPORARY = /^\.ta-raster-(\d+)-[\da-z]*\.tmp$/;
/** A temporary file lives for a moment. One this old is left over, even if its process number is in use again. */
const STALE_MS = 3_600_000;

/** What Windows answers while a virus scanner or an indexer has a file open. */
const LOCKED = ['EPERM', 'EACCES', 'EBUSY'];
const WAITS_MS = [10, 20, 40, 80, 160, 320, 640, 1280];
/** After so many refusals that outlasted every wait, the cause is no scanner, and a large batch must not crawl. */
const MOST_WAITS_IN_VAIN = 3;

let waitsInVain = 0;
const sweptFolders = new Set<string>();

/** A function gives the contents in parts, and may be called again. */
export type Contents = Uint8Array | string | (() => Iterable<Uint8Array>);

function writeContents(file: string, contents: Contents, flag = 'w', mode?: number): void {
  const descriptor = openSync(file, flag, mode);
  try {
    for (const part of typeof contents === 'function' ? contents() : [contents]) writeFileSync(descriptor, part);
  } finally {
    closeSync(descriptor);
  }
}

export function makeFolder(folder: string): void {
  withFile('make the folder', folder, () => mkdirSync(folder, { recursive: true }));
}

/** Writes a file whole or not at all, and makes its folder if need be. A link is followed, and the mode is kept. */
export function writeWhole(file: string, contents: Contents): void {
  const entry = withFile('write', file, () => lstatSync(file, { throwIfNoEntry: false }));
  if (!entry && !existsSync(dirname(file))) makeFolder(dirname(file));
  withFile('write', file, () => {
    const isLink = entry?.isSymbolicLink();
    const existing = isLink ? statSync(file, { throwIfNoEntry: false }) : entry;
    // A rename would put a plain file in the place of a device or a pipe.
    if (existing && !existing.isFile()) writeContents(file, contents);
    else replace(isLink ? linkTarget(file) : file, contents, existing && existing.mode & 0o777);
  });
}

/** Unlike `realpath`, this also follows a link to a file that does not exist yet. */
function linkTarget(file: string): string {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return linkTarget(resolve(realpathSync.native(dirname(file)), readlinkSync(file)));
}

function replace(file: string, contents: Contents, mode: number | undefined): void {
  const folder = dirname(file);
  if (!sweptFolders.has(folder)) sweep(folder, false);
  const temporary = join(folder, `.ta-raster-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const write = (): void => {
    writeContents(temporary, contents, 'wx', mode);
    // The umask may have taken bits away. A disk without modes refuses this, and has none to lose.
    if (mode !== undefined) attempt(() => withFile('write', file, () => chmodSync(temporary, mode)));
    whenUnlocked(() => renameSync(temporary, file));
  };
  try {
    try {
      write();
    } catch (error) {
      // A shard in another container cannot see this process, and may have swept the file away.
      if (codeOf(error) !== 'ENOENT') throw error;
      write();
    }
  } catch (error) {
    attempt(() => removeFile(temporary));
    throw error;
  }
}

export function removeFile(file: string): void {
  withFile('remove', file, () => whenUnlocked(() => rmSync(file, { force: true })));
}

function whenUnlocked(operation: () => void): void {
  const waits = WAITS_MS.slice(0, waitsInVain < MOST_WAITS_IN_VAIN ? undefined : 1);
  for (;;) {
    try {
      operation();
      return;
    } catch (error) {
      if (!LOCKED.includes(codeOf(error))) throw error;
      const wait = waits.shift();
      if (wait === undefined) {
        waitsInVain++;
        throw error;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    }
  }
}

const codeOf = (error: unknown): string => String((error as NodeJS.ErrnoException).code);

/** Leaves a file that already has these contents untouched. Says whether it wrote. */
export function writeIfChanged(file: string, contents: Uint8Array | string): boolean {
  if (readIfPresent(file)?.equals(Buffer.from(contents))) return false;
  writeWhole(file, contents);
  return true;
}

/** Removes what killed runs and our own stopped workers left half written. No thread of ours may be writing. */
export const removeTemporaries = (folder: string): void => sweep(folder, true);

/** Spares the files of a running process, such as another shard. What cannot be cleared fails no run. */
function sweep(folder: string, ownToo: boolean): void {
  sweptFolders.add(folder);
  const names = attempt(() => namesIn(folder));
  for (const name of Array.isArray(names) ? names : []) {
    const pid = Number(TEMPORARY.exec(name)?.[1]);
    if (!pid) continue;
    const file = join(folder, name);
    attempt(() => {
      const age = Date.now() - withFile('read', file, () => lstatSync(file)).mtimeMs;
      if (age > STALE_MS || (pid === process.pid ? ownToo : !isRunning(pid))) removeFile(file);
    });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
