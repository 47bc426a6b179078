// Writes a file whole or not at all. Whether it may be written is for save.ts to say.

import {
  chmodSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import stubborn from 'stubborn-fs';
import { attempt, fileError, orNothing } from '../diagnostics/error.js';
import { namesIn, withFile } from './io.js';

const TEMPORARY = /^\.ta-raster-(\d+)-[\da-z]*\.tmp$/;
/** A temporary file lives for a moment. One this old is left over, even if its process number is in use again. */
const STALE_MS = 3_600_000;
/** Windows refuses a rename while a virus scanner or an indexer has the file open. */
const RETRY = { timeout: 2500 };
/** For a reader to come, and for one that has come to take more. */
const PIPE_WAITS_MS: Record<string, number | undefined> = { ENXIO: 3000, EAGAIN: 15_000 };
const PIPE_POLL_MS = 2;

const sweptFolders = new Set<string>();

/** A function gives the contents in parts, and may be called again. */
export type Contents = Uint8Array | string | (() => Iterable<Uint8Array>);

function writeContents(file: string, contents: Contents, flag: string, mode?: number): void {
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

export const temporaryIn = (folder: string): string =>
  join(folder, `.ta-raster-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);

/** Makes the folder if need be, and keeps the file's mode. A link is replaced, and not followed. */
export function writeWhole(file: string, contents: Contents): void {
  const folder = dirname(file);
  const existing = withFile('write', file, () => lstatSync(file, { throwIfNoEntry: false }));
  if (!existing && !existsSync(folder)) makeFolder(folder);
  const mode = existing?.isFile() ? existing.mode & 0o777 : undefined;
  const temporary = temporaryIn(folder);
  try {
    withFile('write', file, () => writeContents(temporary, contents, 'wx', mode));
    // The umask may have taken bits away. A disk without modes refuses this, and has none to lose.
    if (mode !== undefined) attempt(() => withFile('write', file, () => chmodSync(temporary, mode)));
    withFile('write', file, () => stubborn.retry.renameSync(RETRY)(temporary, file));
  } catch (error) {
    attempt(() => removeFile(temporary));
    throw error;
  }
}

/** For a device or a pipe, which a rename would replace with a plain file. */
export function writeStream(file: string, contents: Contents): void {
  withFile('write', file, () =>
    lstatSync(file).isFIFO() ? writePipe(file, contents) : writeContents(file, contents, 'a'),
  );
}

/** In the usual way, opening or writing a named pipe waits for ever if nothing reads it. */
function writePipe(pipe: string, contents: Contents): void {
  const descriptor = onceRead(pipe, () => openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK));
  try {
    for (const part of typeof contents === 'function' ? contents() : [Buffer.from(contents)])
      for (let at = 0; at < part.length; ) at += onceRead(pipe, () => writeSync(descriptor, part, at));
  } finally {
    closeSync(descriptor);
  }
}

function onceRead<T>(pipe: string, operation: () => T): T {
  for (let waited = 0; ; waited += PIPE_POLL_MS) {
    try {
      return operation();
    } catch (error) {
      const patience = PIPE_WAITS_MS[codeOf(error)];
      if (patience === undefined) throw error;
      if (waited >= patience)
        throw fileError('io', pipe, 'it is a pipe that no program reads. Start its reader first, or remove it.');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PIPE_POLL_MS);
    }
  }
}

export function removeFile(file: string): void {
  withFile('remove', file, () => rmSync(file, { force: true }));
}

const codeOf = (error: unknown): string => String((error as NodeJS.ErrnoException).code);

/** Removes what killed runs and our own stopped workers left half written. No thread of ours may be writing. */
export const removeTemporaries = (folder: string): void => void sweep(folder, true);

/** Removes what killed runs left half written. A batch writes thousands of files, and looks at their folder once. */
export function clearLeftovers(folder: string): void {
  if (!sweptFolders.has(folder)) sweep(folder, false);
}

/** Whether another run of ours has a temporary file in a folder. */
export const isInUse = (folder: string): boolean => sweep(folder, false).some((pid) => pid !== process.pid);

/** Gives the processes whose files it spared, such as other shards. What cannot be cleared fails no run. */
function sweep(folder: string, ownToo: boolean): number[] {
  sweptFolders.add(folder);
  const spared: number[] = [];
  for (const name of orNothing(() => namesIn(folder)) ?? []) {
    const pid = Number(TEMPORARY.exec(name)?.[1]);
    if (!pid) continue;
    const file = join(folder, name);
    attempt(() => {
      const { mtimeMs } = withFile('read', file, () => lstatSync(file));
      // A shard in another container seems not to be running, but its file is newer than this run.
      const isLeft = pid === process.pid ? ownToo : !isRunning(pid) && mtimeMs < startOfRun();
      if (isLeft || Date.now() - mtimeMs > STALE_MS) removeFile(file);
      else spared.push(pid);
    });
  }
  return spared;
}

export const startOfRun = (): number => Date.now() - process.uptime() * 1000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
