import type { Report } from '../diagnostics/finding.js';
import type { Archive, ArchiveEntry } from '../formats/archive.js';
import { readHpi } from '../formats/hpi.js';
import { readZip } from '../formats/zip.js';
import type { Disk, DiskFile } from '../node/disk.js';
import { extensionOf, isLitter } from './names.js';

/** A file on disk or in an archive. */
export interface StoredFile {
  readonly name: string;
  /** Its whole path, as shown to users. */
  readonly shown: string;
  /** In seconds since 1970. Only Kingdoms' archives keep one. */
  readonly date?: number;
  size(): number;
  read(): Uint8Array;
}

/** A folder on disk or in an archive. */
export interface Folder {
  readonly name: string;
  readonly shown: string;
  /** In the game's listing order, without litter. */
  entries(): readonly FolderEntry[];
}

export type FolderEntry = StoredFile | Folder;

export function isFolder(entry: FolderEntry): entry is Folder {
  return 'entries' in entry;
}

export function filesIn(folder: Folder): StoredFile[] {
  return folder.entries().filter((entry): entry is StoredFile => !isFolder(entry));
}

export function foldersIn(folder: Folder): Folder[] {
  return folder.entries().filter(isFolder);
}

/** A folder that holds just these entries. */
export function folderOf(name: string, shown: string, entries: readonly FolderEntry[]): Folder {
  return { name, shown, entries: () => entries };
}

export interface OpenArchive {
  format: Archive['format'];
  fileCount: number;
  root: Folder;
}

/** Reads an archive's directory, and none of its files. */
export function openArchive(disk: Disk, file: DiskFile): OpenArchive {
  const read = ['sdz', 'zip'].includes(extensionOf(file.name)) ? readZip : readHpi;
  const { log } = disk;
  // An entry that the reader had to skip may have been a definition.
  const report: Report = (finding) =>
    finding.rule === 'bad-archive-entry' ? log.reportUnread(finding) : log.report(finding);
  const { format, entries } = read(disk.randomAccess(file), file.shown, report);
  return { format, fileCount: entries.length, root: new PackedFolder(file.shown, '', file.name, entries) };
}

/** Sorts its entries into files and subfolders only when asked, since most of an install is never looked at. */
class PackedFolder implements Folder {
  readonly name: string;
  readonly shown: string;
  /** Every file at any depth beneath it. */
  readonly held: ArchiveEntry[];
  private readonly archive: string;
  /** Its path in the archive, with a final slash; empty at the top. */
  private readonly prefix: string;
  private listing: FolderEntry[] | undefined;

  constructor(archive: string, prefix: string, name: string, held: ArchiveEntry[]) {
    this.name = name;
    this.shown = `${archive}/${prefix}`.slice(0, -1);
    this.held = held;
    this.archive = archive;
    this.prefix = prefix;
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
        listing.push(new PackedFile(this.archive, name, entry));
      } else if (!folders.get(name)?.held.push(entry)) {
        const folder = new PackedFolder(this.archive, `${this.prefix}${name}/`, name, [entry]);
        folders.set(name, folder);
        listing.push(folder);
      }
    }
    return listing;
  }
}

class PackedFile implements StoredFile {
  readonly name: string;
  private readonly archive: string;
  private readonly entry: ArchiveEntry;

  constructor(archive: string, name: string, entry: ArchiveEntry) {
    this.name = name;
    this.archive = archive;
    this.entry = entry;
  }

  get shown(): string {
    return `${this.archive}/${this.entry.path}`;
  }

  get date(): number | undefined {
    return this.entry.date;
  }

  size(): number {
    return this.entry.size;
  }

  read(): Uint8Array {
    return this.entry.read();
  }
}
