import {
  closeSync,
  type Dirent,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import type { RandomAccess } from '../../formats/archive.js';
import { plainBytes } from '../../formats/byte-views.js';
import { attempt, fileError, TaRasterError, usageError } from '../../problems/error.js';
import { withFile } from '../../problems/io.js';
import type { Journal } from '../journal.js';
import type { Folder, FolderEntry, StoredFile } from './folder.js';
import { inDiskOrder, isGameFile, isLitter } from './names.js';

/** All that one set of assets reads from disk, until it is closed. */
export class Disk {
  readonly journal: Journal;
  private readonly descriptors: number[] = [];
  private closed = false;

  constructor(journal: Journal) {
    this.journal = journal;
  }

  /** A path that the user gave. */
  open(path: string): DiskFile | DiskFolder {
    const stats = withFile('read', path, () => statSync(path));
    if (stats.isFile()) return new DiskFile(this, resolve(path), path);
    if (!stats.isDirectory())
      throw fileError('unsupported', path, 'it is a pipe or a device. Name a file or a folder.');
    return new DiskFolder(this, resolve(path), path);
  }

  /** Keeps the file open, so that an archive is read by offset and never whole. */
  randomAccess({ diskPath, shown }: DiskFile): RandomAccess {
    const descriptor = withFile('read', shown, () => openSync(diskPath, 'r'));
    this.descriptors.push(descriptor);
    const { size } = withFile('read', shown, () => fstatSync(descriptor));
    const read = (at: number, length: number): Uint8Array => {
      this.checkOpen();
      const bytes = new Uint8Array(length);
      const count = withFile('read', shown, () => readSync(descriptor, bytes, 0, length, at));
      return bytes.subarray(0, count);
    };
    return { size, read };
  }

  checkOpen(): void {
    if (this.closed) throw usageError('These assets are closed. Call close() last, or call openAssets() again.');
  }

  close(): void {
    this.closed = true;
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }
}

abstract class DiskEntry {
  readonly name: string;
  /** Absolute, so that a change of working folder does no harm. */
  readonly diskPath: string;
  readonly shown: string;
  protected readonly disk: Disk;

  constructor(disk: Disk, diskPath: string, shown: string) {
    this.disk = disk;
    this.name = basename(diskPath);
    this.diskPath = diskPath;
    this.shown = shown;
  }
}

export class DiskFile extends DiskEntry implements StoredFile {
  size(): number {
    return withFile('read', this.shown, () => statSync(this.diskPath)).size;
  }

  read(): Uint8Array {
    this.disk.checkOpen();
    return plainBytes(withFile('read', this.shown, () => readFileSync(this.diskPath)));
  }
}

/** Is listed only when asked, so what is never asked for is never walked. */
export class DiskFolder extends DiskEntry implements Folder {
  /** The real paths that links have led to under the same top-level folder. */
  private readonly linked: Set<string> | undefined;
  private listing: (DiskFile | DiskFolder)[] | undefined;

  constructor(disk: Disk, diskPath: string, shown: string, linked?: Set<string>) {
    super(disk, diskPath, shown);
    this.linked = linked;
  }

  /** Throws if the folder cannot be read, where `entries` warns. */
  list(): readonly (DiskFile | DiskFolder)[] {
    if (this.listing) return this.listing;
    const found = withFile('read', this.shown, () => readdirSync(this.diskPath, { withFileTypes: true }));
    const wanted = found.filter(({ name }) => !isLitter(name));
    this.listing = inDiskOrder(wanted, ({ name }) => name).flatMap((entry) => this.entryFor(entry) ?? []);
    return this.listing;
  }

  entries(): readonly FolderEntry[] {
    const listing = attempt(() => this.list());
    if (!(listing instanceof TaRasterError)) return listing;
    this.disk.journal.skip('unreadable-file', listing);
    this.listing = [];
    return this.listing;
  }

  private entryFor(entry: Dirent): DiskFile | DiskFolder | undefined {
    const diskPath = join(this.diskPath, entry.name);
    const shown = join(this.shown, entry.name);
    const linked = this.linked ?? new Set<string>();
    const target = entry.isSymbolicLink() ? this.follow(diskPath, shown, linked) : entry;
    if (target?.isDirectory()) return new DiskFolder(this.disk, diskPath, shown, linked);
    return target?.isFile() ? new DiskFile(this.disk, diskPath, shown) : undefined;
  }

  private follow(link: string, shown: string, linked: Set<string>): Pick<Dirent, 'isFile' | 'isDirectory'> | undefined {
    const stats = attempt(() => withFile('follow the link', shown, () => statSync(link)));
    if (stats instanceof TaRasterError) {
      if (isGameFile(link)) this.disk.journal.skip('unreadable-file', stats);
      return undefined;
    }
    if (!stats.isDirectory()) return stats;

    // A link up the tree is a loop, and a second link to one folder would multiply the walk.
    const [here, target] = [this.diskPath, link].map((path) =>
      withFile('read', shown, () => join(realpathSync(path), sep)),
    );
    if (here.startsWith(target) || linked.has(target)) return undefined;
    linked.add(target);
    return stats;
  }
}
