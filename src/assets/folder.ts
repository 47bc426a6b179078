// Files and folders as the rest of assets/ sees them, and the two kinds that need no disk: archives and Maps.

import { type TaRasterError, usageError } from '../diagnostics/error.js';
import type { FindingLog, Report } from '../diagnostics/finding.js';
import { LIMITS } from '../diagnostics/limits.js';
import type { Archive, ArchiveEntry, RandomAccess } from '../formats/archive.js';
import { isBytes, plainBytes } from '../formats/bytes.js';
import { readHpi } from '../formats/hpi.js';
import { readZip } from '../formats/zip.js';
import { extensionOf, inDiskOrder, isLitter } from './names.js';

/** Where the paths that users give lead. host/disk.ts has the real one. */
export interface FileSystem {
  /** Throws if it is missing, or is a folder that cannot be listed. */
  open(path: string): FolderEntry;
  /** A file as it is now, even after `close`. `version` changes when the file does. `role` is "the background" or the like. */
  peek(path: string, role: string): { version: string; read(): Uint8Array };
  close(): void;
}

interface Entry {
  readonly name: string;
  /** Its whole path, as shown to users. */
  readonly shown: string;
  /** On disk only: its absolute path, and the folder that holds it. */
  readonly diskPath?: string;
  /** For what is made in memory from files on disk: their absolute paths. */
  readonly madeFrom?: readonly string[];
  parent?(): Folder | undefined;
}

export interface StoredFile extends Entry {
  /** In seconds since 1970. Only Kingdoms' archives keep one. */
  readonly date?: number;
  size(): number;
  /** What it returns is not written to. */
  read(): Uint8Array;
  /** On disk only: a way to read a part of it, and what can be listed of its folder. */
  randomAccess?(): RandomAccess;
  siblings?(): readonly FolderEntry[];
}

export interface Folder extends Entry {
  /** In the game's listing order, without litter. */
  entries(): readonly FolderEntry[];
}

export type FolderEntry = StoredFile | Folder;

export const isFolder = (entry: FolderEntry): entry is Folder => 'entries' in entry;
export const foldersIn = (folder: Folder): Folder[] => folder.entries().filter(isFolder);
export const filesIn = (folder: Folder): StoredFile[] =>
  folder.entries().filter((entry): entry is StoredFile => !isFolder(entry));

/** A folder that holds just these entries. */
export function folderOf(name: string, shown: string, entries: readonly FolderEntry[]): Folder {
  return { name, shown, entries: () => entries };
}

export const closedError = (): TaRasterError =>
  usageError('These assets are closed. Call close() last, or call openAssets() again.');

export const ZIP_EXTENSIONS = ['sdz', 'zip'];

/** Reads an archive's directory, and none of its files. */
export function openArchive(
  file: StoredFile,
  log: FindingLog,
): { format: Archive['format']; fileCount: number; root: Folder } {
  const read = ZIP_EXTENSIONS.includes(extensionOf(file.name)) ? readZip : readHpi;
  // An entry that the reader had to skip may have been a definition.
  const report: Report = (finding) =>
    finding.rule === 'bad-archive-entry' ? log.reportUnread(finding) : log.report(finding);
  const { format, entries } = read(file.randomAccess?.() ?? accessTo(file.read()), file.shown, report);
  return { format, fileCount: entries.length, root: new PackedFolder(file.shown, '', file.name, entries) };
}

function accessTo(bytes: Uint8Array): RandomAccess {
  return { size: bytes.length, read: (at, length) => bytes.subarray(at, at + length) };
}

/** The folder that a Map of paths to bytes stands for. It lists as a disk does, whatever the Map's order. */
export function openMap(files: ReadonlyMap<string, Uint8Array>, shown: string): Folder {
  const byPath = new Map<string, ArchiveEntry>();
  const folders = new Set<string>();
  const refusal = (key: string, problem: string): TaRasterError =>
    usageError(`In the Map given as ${shown}, ${JSON.stringify(key.slice(0, LIMITS.archivePath.most))} ${problem}.`);

  for (const [key, bytes] of files) {
    if (typeof key !== 'string')
      throw usageError(`In the Map given as ${shown}, each key must be a path, as a string.`);
    if (!isBytes(bytes)) throw refusal(key, 'must hold a Uint8Array, such as new Uint8Array(await file.arrayBuffer())');
    if (key.length > LIMITS.archivePath.most) throw refusal(key, `has more than ${LIMITS.archivePath.most} characters`);
    // Libraries that unpack a zip list its folders so.
    const namesFolder = /[/\\]$/.test(key);
    if (namesFolder && bytes.length === 0) continue;
    const names = key.split(/[/\\]/).filter((name) => name !== '' && name !== '.');
    if (namesFolder || names.length === 0 || names.includes('..')) {
      throw refusal(key, 'is no path of a file in the folder, such as "units/tank.fbi"');
    }
    const path = names.join('/');
    if (byPath.has(path)) throw refusal(key, 'is the same path as an earlier key. Remove one of them');
    byPath.set(path, { path, size: bytes.length, read: () => plainBytes(bytes) });
    for (let depth = 1; depth < names.length; depth++) folders.add(names.slice(0, depth).join('/'));
  }
  for (const path of folders) if (byPath.has(path)) throw refusal(path, 'is both a file and a folder. Rename one');
  return new PackedFolder(shown, '', shown, [...byPath.values()], true);
}

/** Sorts its entries into files and subfolders only when asked, since most of an install is never looked at. */
class PackedFolder implements Folder {
  readonly shown: string;
  private listing: FolderEntry[] | undefined;

  constructor(
    private readonly archive: string,
    /** Its path in the archive, with a final slash; empty at the top. */
    private readonly prefix: string,
    readonly name: string,
    /** Every file at any depth beneath it. */
    private readonly held: ArchiveEntry[],
    private readonly sorts = false,
  ) {
    this.shown = `${archive}/${prefix}`.slice(0, -1);
  }

  entries(): readonly FolderEntry[] {
    this.listing ??= this.list().filter(({ name }) => !isLitter(name));
    return this.listing;
  }

  private list(): FolderEntry[] {
    const listing: FolderEntry[] = [];
    const folders = new Map<string, PackedFolder>();
    for (const entry of this.held) {
      const end = entry.path.indexOf('/', this.prefix.length);
      const name = entry.path.slice(this.prefix.length, end < 0 ? undefined : end);
      if (end < 0) {
        const { path, date, size, read } = entry;
        listing.push({ name, shown: `${this.archive}/${path}`, date, size: () => size, read });
      } else if (!folders.get(name)?.held.push(entry)) {
        const folder = new PackedFolder(this.archive, `${this.prefix}${name}/`, name, [entry], this.sorts);
        folders.set(name, folder);
        listing.push(folder);
      }
    }
    return this.sorts ? inDiskOrder(listing, ({ name }) => name) : listing;
  }
}
