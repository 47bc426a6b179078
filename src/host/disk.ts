import {
  closeSync,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { closedError, type FileSystem, type Folder, type FolderEntry, type StoredFile } from '../assets/folder.js';
import { extensionOf, inDiskOrder, isGameFile, isLitter } from '../assets/names.js';
import { attempt, fileError, orNothing, TaRasterError } from '../diagnostics/error.js';
import type { FindingLog } from '../diagnostics/finding.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import type { RandomAccess } from '../formats/archive.js';
import { plainBytes } from '../formats/bytes.js';
import { decodeName } from '../formats/text.js';
import { withFile } from './io.js';
import { realPath, startOfPathsIn } from './places.js';

/** Bytes, where a name on the way is not UTF-8, and so no string can open the file. */
type SystemPath = string | Buffer;

/** All threads share the process's limit on open files, and an install can have thousands of archives. */
const MOST_OPEN_ARCHIVES = isMainThread ? 16 : 4;

let wasRefused = false;

/** Whether the limit on open files has kept this thread from a file, which may then have been skipped as unreadable. */
export const ranOutOfFiles = (): boolean => wasRefused;

/** Runs an operation that needs a file descriptor. */
function opening<T>(shown: string, operation: () => T): T {
  return withFile('read', shown, () => {
    try {
      return operation();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      wasRefused ||= code === 'EMFILE' || code === 'ENFILE';
      throw error;
    }
  });
}

/** All that one set of assets reads from disk, until it is closed. */
export class Disk implements FileSystem {
  /** By archive, the least recently used first. */
  private readonly descriptors = new Map<RandomAccess, number>();
  private closed = false;
  /** The real paths of the layers. */
  readonly roots: string[] = [];
  /** What to open in place of a path. */
  readonly standIns = new Map<string, Folder>();

  constructor(readonly log: FindingLog) {}

  open(path: string): FolderEntry {
    const standIn = this.standIns.get(path);
    if (standIn) return standIn;
    const stats = attempt(() => withFile('read', path, () => statSync(path)));
    const file = new DiskFile(this, resolve(path), path);
    if (stats instanceof TaRasterError) {
      if (stats.code !== 'not-found') throw stats;
      const names = file.siblings().map(({ name }) => name);
      throw new TaRasterError('not-found', stats.message + didYouMean(basename(path), names), {
        file: path,
        cause: stats.cause,
      });
    }
    if (stats.isFile()) return file;
    if (!stats.isDirectory())
      throw fileError('unsupported', path, 'it is a pipe or a device. Name a file or a folder.');
    this.roots.push(realPath(path));
    const folder = new DiskFolder(this, file.diskPath, path);
    folder.list();
    return folder;
  }

  peek(path: string, role: string): ReturnType<FileSystem['peek']> {
    const { ino, size, mtimeMs } = withFile(`read ${role}`, path, () => statSync(path));
    const read = (): Uint8Array => plainBytes(withFile(`read ${role}`, path, () => readFileSync(path)));
    return { version: `${ino} ${size} ${mtimeMs}`, read };
  }

  /** An archive is read by offset and never whole. It stays open while it is among those last used. */
  randomAccess({ systemPath, shown }: DiskFile): RandomAccess {
    const { size, mtimeMs } = withFile('read', shown, () => statSync(systemPath));
    const open = (): number => {
      const descriptor = opening(shown, () => openSync(systemPath, 'r'));
      const now = withFile('read', shown, () => fstatSync(descriptor));
      if (now.size === size && now.mtimeMs === mtimeMs) return descriptor;
      // The offsets that we hold are those of the old file.
      closeSync(descriptor);
      throw fileError('io', shown, 'the archive changed while it was in use. Open the source again.');
    };
    const read = (at: number, length: number): Uint8Array => {
      this.checkOpen();
      const descriptor = this.descriptorOf(archive, open);
      const bytes = new Uint8Array(length);
      const count = withFile('read', shown, () => readSync(descriptor, bytes, 0, length, at));
      return bytes.subarray(0, count);
    };
    const archive = { size, read };
    return archive;
  }

  checkOpen(): void {
    if (this.closed) throw closedError();
  }

  close(): void {
    this.closed = true;
    for (const archive of this.descriptors.keys()) this.release(archive);
  }

  private descriptorOf(archive: RandomAccess, open: () => number): number {
    const descriptor = this.descriptors.get(archive) ?? open();
    this.descriptors.delete(archive);
    this.descriptors.set(archive, descriptor);
    if (this.descriptors.size > MOST_OPEN_ARCHIVES) this.release([...this.descriptors.keys()][0]);
    return descriptor;
  }

  private release(archive: RandomAccess): void {
    closeSync(this.descriptors.get(archive) as number);
    this.descriptors.delete(archive);
  }
}

abstract class DiskEntry {
  readonly name: string;

  constructor(
    protected readonly disk: Disk,
    /** Absolute, so that a change of working folder does no harm. */
    readonly diskPath: string,
    readonly shown: string,
    readonly systemPath: SystemPath = diskPath,
    /** The real paths that links have led to under the same top-level folder. */
    protected readonly linked?: Set<string>,
  ) {
    this.name = basename(diskPath);
  }

  parent(): DiskFolder | undefined {
    const above = dirname(this.diskPath);
    return above === this.diskPath ? undefined : new DiskFolder(this.disk, above, join(this.shown, '..'));
  }
}

class DiskFile extends DiskEntry implements StoredFile {
  size(): number {
    return withFile('read', this.shown, () => statSync(this.systemPath)).size;
  }

  read(): Uint8Array {
    this.disk.checkOpen();
    return plainBytes(opening(this.shown, () => readFileSync(this.systemPath)));
  }

  randomAccess(): RandomAccess {
    return this.disk.randomAccess(this);
  }

  siblings(): readonly FolderEntry[] {
    return orNothing(() => this.parent()?.list()) ?? [];
  }
}

/** Is listed only when asked, so what is never asked for is never walked. */
class DiskFolder extends DiskEntry implements Folder {
  private listing: FolderEntry[] | undefined;

  /** Throws if the folder cannot be read, where `entries` warns. */
  list(): readonly FolderEntry[] {
    if (this.listing) return this.listing;
    const found = opening(this.shown, () => readFolder(this.systemPath));
    const wanted = found.filter(({ name }) => !isLitter(name));
    const starts = { diskPath: startOfPathsIn(this.diskPath), shown: startOfPathsIn(this.shown) };
    this.listing = inDiskOrder(wanted, ({ name }) => name).flatMap((entry) => this.entryFor(entry, starts) ?? []);
    return this.listing;
  }

  entries(): readonly FolderEntry[] {
    const listing = attempt(() => this.list());
    if (!(listing instanceof TaRasterError)) return listing;
    this.disk.log.skip('unreadable-file', listing);
    this.listing = [];
    return this.listing;
  }

  private entryFor(
    { name, type, bytePath }: Listed,
    starts: { diskPath: string; shown: string },
  ): FolderEntry | undefined {
    const diskPath = starts.diskPath + name;
    const systemPath = bytePath ?? diskPath;
    const shown = starts.shown + name;
    const linked = this.linked ?? new Set<string>();
    const target = type.isSymbolicLink() ? this.follow(systemPath, shown, linked) : type;
    if (target?.isDirectory()) return new DiskFolder(this.disk, diskPath, shown, systemPath, linked);
    return target?.isFile() ? new DiskFile(this.disk, diskPath, shown, systemPath) : undefined;
  }

  private follow(link: SystemPath, shown: string, linked: Set<string>): Listed['type'] | undefined {
    const stats = attempt(() =>
      withFile('follow the link', shown, () => {
        const found = statSync(link);
        if (found.isDirectory() || mayFollow(shown, realpathSync.native(link), this.disk.roots)) return found;
        const problem = 'it is a link to another type of file, outside the layers. Put the file itself in its place.';
        throw fileError('io', shown, problem);
      }),
    );
    if (stats instanceof TaRasterError) {
      if (isGameFile(shown)) this.disk.log.skip('unreadable-file', stats);
      return undefined;
    }
    if (!stats.isDirectory()) return stats;

    // A link up the tree is a loop, and a second link to one folder would multiply the walk.
    const [here, target] = [this.systemPath, link].map((path) =>
      withFile('read', shown, () => join(realpathSync.native(path, 'latin1'), sep)),
    );
    if (here.startsWith(target) || linked.has(target)) return undefined;
    linked.add(target);
    return stats;
  }
}

/** A mod may be a stranger's, and what a link leads to would be quoted in messages. `.git` and `.env` are no part of a layer. */
function mayFollow(link: string, target: string, roots: readonly string[]): boolean {
  const isInLayer = (root: string): boolean => {
    const path = relative(root, target);
    return !isAbsolute(path) && !path.split(sep).some(isLitter);
  };
  return extensionOf(basename(target)) === extensionOf(basename(link)) || roots.some(isInLayer);
}

interface Listed {
  name: string;
  type: Pick<Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'>;
  bytePath?: Buffer;
}

/** An old zip that is unpacked on Linux leaves its names in Windows-1252, which only a listing in bytes can show. */
function readFolder(folder: SystemPath): Listed[] {
  if (typeof folder === 'string') {
    const found = readdirSync(folder, { withFileTypes: true });
    if (!found.some(({ name }) => name.includes('\ufffd'))) return found.map((type) => ({ name: type.name, type }));
  }
  return readdirSync(folder, 'buffer').map((name) => {
    const bytePath = Buffer.concat([Buffer.from(folder), Buffer.from(sep), name]);
    return { name: decodeName(name), type: lstatSync(bytePath), bytePath };
  });
}
