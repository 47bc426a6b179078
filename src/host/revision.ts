// The disk as it was at a git revision. What has not changed since, and what git does not track, is read in place.

import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { type FileSystem, type Folder, type FolderEntry, isFolder, type StoredFile } from '../assets/folder.js';
import { inDiskOrder, isLitter } from '../assets/names.js';
import type { AssetOptions } from '../assets/source.js';
import type { AssetStore } from '../assets/store.js';
import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import { plainBytes } from '../formats/bytes.js';
import { type Disk, mayFollow } from './disk.js';
import { Repository, type TreeEntry } from './git.js';
import { isGltfName, isGltfSource, readGltfFile, readWhole } from './gltf.js';
import { isFolder as isDiskFolder, realPath } from './places.js';
import type { ReadySource } from './store.js';
import { openStore } from './store.js';

/** What a worker needs to read the same revision. */
export interface RevisionName {
  /** As it was typed, or a commit's id in short. */
  name: string;
  top: string;
  commit: string;
}

/** What git knows of one working tree at one commit, by real paths. */
interface Tree {
  repository: Repository;
  entries: Map<string, TreeEntry>;
  /** The names in each folder of the commit, with those that are ignored today. */
  listings: Map<string, Set<string>>;
  /** The folders of the commit. */
  folders: Set<string>;
  /** The files and folders in today's index. */
  tracked: Set<string>;
  ignored: Set<string>;
  doubtful: Set<string>;
}

const MOST_LINKS = 40;
/** Small files are fetched with their neighbours, since starting git costs more than reading them. */
const FETCHED_TOGETHER = /\.(3do|fbi|tdf|cob|bmp|png|tga)$/i;
const MOST_FETCHED = 256;

export class Revision {
  /** The first thing that git could not supply. Readers pass over a file that they cannot read, and a review must not. */
  failure: TaRasterError | undefined;
  /** By their tops. A submodule's is read when a path first leads into it. */
  private readonly trees = new Map<string, Tree | undefined>();
  private readonly blobs = new Map<string, Buffer | undefined>();
  private readonly contents = new Map<string, Uint8Array>();

  /** A revision of the repository that holds `source`. */
  static find(name: string, source: string): Revision {
    const repository = Repository.around(isDiskFolder(source) ? source : dirname(source), source);
    const commit = repository.commitOf(name);
    if (!commit) throw repository.unknownRevision(name);
    return new Revision({ name: commit.startsWith(name) ? commit.slice(0, 7) : name, top: repository.top, commit });
  }

  constructor(readonly id: RevisionName) {
    this.trees.set(id.top, readTree(new Repository(id.top), id.commit));
  }

  /** `untracked`: git has never heard of it, so it is as on disk. `added`: it has come since. */
  stateOf(path: string): 'tracked' | 'untracked' | 'added' {
    const real = this.locate(path);
    const tree = this.treeAt(real);
    if (tree?.entries.has(real) || tree?.folders.has(real)) return 'tracked';
    return tree?.tracked.has(real) ? 'added' : 'untracked';
  }

  /** A tracked file's bytes. */
  read(path: string): Uint8Array {
    const real = this.locate(path);
    const known = this.contents.get(real);
    if (known) return known;
    const tree = this.treeAt(real);
    const entry = tree?.entries.get(real);
    if (!tree || !entry) throw fileError('not-found', path, `it was no file at ${this.id.name}.`);
    const bytes = tree.repository.contentsOf(this.blob(tree, real), entry.path);
    const advice = `Run "git lfs fetch origin ${this.commitAt(tree)}" in ${tree.repository.top}.`;
    if (!bytes) throw this.fail(path, `at ${this.id.name} it is a Git LFS pointer, whose file is not here. ${advice}`);
    this.contents.set(real, plainBytes(bytes));
    return plainBytes(bytes);
  }

  /** What `openStore` takes for the path of a source that existed. */
  async readySource(path: string): Promise<ReadySource> {
    if (!isGltfName(path) || isDiskFolder(path) || this.stateOf(path) === 'added') return path;
    const read = (file: string): Uint8Array => (this.stateOf(file) === 'tracked' ? this.read(file) : readWhole(file));
    return readGltfFile(path, read).catch((error) => {
      if (this.failure || !(error instanceof TaRasterError)) throw this.failure ?? error;
      throw new TaRasterError(error.code, `At ${this.id.name}: ${error.message}`);
    });
  }

  /** Opens a source as it was. Its files are shown under today's paths. */
  openStore(source: ReadySource, options: AssetOptions): AssetStore {
    const named = [isGltfSource(source) ? source.path : source, ...(options.game ?? [])].filter(
      (layer) => typeof layer === 'string',
    );
    // An untracked layer may lie inside a tracked one, where it must not pass for something new.
    for (const real of named.filter((path) => this.stateOf(path) === 'untracked').map((path) => this.locate(path))) {
      const tree = this.treeAt(real);
      if (tree) addUntracked(tree, real);
    }
    return openStore(source, options, (disk) => this.over(disk));
  }

  private over(disk: Disk): FileSystem {
    const wasTracked = (path: string): boolean => this.stateOf(path) === 'tracked';
    return {
      open: (path) =>
        disk.standIns.get(path) || (wasTracked(path) && this.entryAt(disk, path, [])) || this.onDisk(disk, path),
      peek: (path, role) =>
        wasTracked(path) ? { version: this.id.commit, read: () => this.read(path) } : disk.peek(path, role),
      close: () => disk.close(),
    };
  }

  /** Where a link led then may not be where it leads now. */
  private onDisk(disk: FileSystem, path: string): FolderEntry {
    const real = this.locate(path);
    return disk.open(real === realPath(path) ? path : real);
  }

  /** `above` has the real paths of the folders that are being listed, to which a link must not lead back. */
  private entryAt(disk: FileSystem, shown: string, above: string[], place = shown): FolderEntry | undefined {
    const real = this.locate(place);
    if (above.some((folder) => `${folder}${sep}`.startsWith(`${real}${sep}`))) return undefined;
    const tree = this.treeAt(real);
    const entry = tree?.entries.get(real);
    const isFile = entry ? entry.type === 'file' : !tree?.listings.has(real) && !isDiskFolder(real);
    if (isFile && above.length > 0 && !mayFollow(shown, real, above.slice(0, 1))) return undefined;
    const diskPath = resolve(shown);
    const parent = (): Folder | undefined =>
      dirname(diskPath) === diskPath ? undefined : (this.entryAt(disk, join(shown, '..'), []) as Folder | undefined);
    const base = { name: basename(diskPath), shown, diskPath, parent };
    const today = once(() => {
      const found = attempt(() => this.onDisk(disk, shown));
      return found instanceof TaRasterError ? undefined : found;
    });

    if (tree && entry?.type === 'file') {
      const isUnchanged = once(() => !tree.doubtful.has(entry.path) || tree.repository.holds(entry));
      return this.fileOf(base, real, () => (isUnchanged() ? today() : undefined));
    }
    if (!entry && (!tree?.listings.has(real) || tree.ignored.has(real)))
      return tree?.tracked.has(real) ? undefined : today();
    const entries = once(() => {
      const names = [...(this.treeAt(join(real, 'inside'))?.listings.get(real) ?? [])].filter(
        (name) => !isLitter(name),
      );
      const child = (name: string): FolderEntry | undefined =>
        this.entryAt(disk, join(shown, name), [...above, real], join(real, name));
      return inDiskOrder(names, (name) => name).flatMap((name) => child(name) ?? []);
    });
    return { ...base, entries };
  }

  private fileOf(
    base: Pick<StoredFile, 'name' | 'shown' | 'diskPath'> & { parent(): Folder | undefined },
    real: string,
    unchanged: () => FolderEntry | undefined,
  ): StoredFile {
    const onDisk = (): StoredFile | undefined => {
      const file = unchanged();
      return file && !isFolder(file) ? file : undefined;
    };
    const read = (): Uint8Array => onDisk()?.read() ?? this.read(real);
    return {
      ...base,
      read,
      size: () => onDisk()?.size() ?? read().length,
      randomAccess: () =>
        onDisk()?.randomAccess?.() ?? { size: read().length, read: (at, length) => read().subarray(at, at + length) },
      siblings: () => base.parent()?.entries() ?? [],
    };
  }

  /** The real path to which a path led then. */
  private locate(path: string, linksLeft = MOST_LINKS): string {
    const full = resolve(path);
    if (dirname(full) === full) return full;
    const known = this.trees.get(this.id.top);
    if (known?.folders.has(full)) return full;
    const here = join(this.locate(dirname(full), linksLeft), basename(full));
    const tree = this.treeAt(here);
    const entry = tree?.entries.get(here);
    if (tree && entry?.type === 'link' && linksLeft > 0)
      return this.locate(resolve(dirname(here), this.blob(tree, here).toString()), linksLeft - 1);
    return entry || tree?.folders.has(here) ? here : realPath(here);
  }

  /** The innermost tree that has a real path inside it, or at its top. */
  private treeAt(real: string): Tree | undefined {
    if (real === this.id.top) return this.trees.get(real);
    const parent = dirname(real);
    const outer = parent === real ? undefined : this.treeAt(parent);
    const entry = outer?.entries.get(parent);
    if (entry?.type !== 'submodule') return outer;
    if (!this.trees.has(parent)) this.trees.set(parent, this.readSubmodule(parent, entry, outer as Tree));
    return this.trees.get(parent);
  }

  private readSubmodule(top: string, { id }: TreeEntry, outer: Tree): Tree | undefined {
    const repository = new Repository(top);
    const { exists } = repository;
    if (exists && repository.commitOf(id)) return readTree(repository, id);
    // One that is not checked out is empty on both sides.
    if (!exists && outer.tracked.has(top)) return undefined;
    const advice = exists ? `Run "git fetch origin ${id}" in it.` : 'Clone it there.';
    throw this.fail(top, `at ${this.id.name} this submodule is at commit ${id}, which is not here. ${advice}`);
  }

  private blob(tree: Tree, real: string): Buffer {
    const { id } = tree.entries.get(real) as TreeEntry;
    if (!this.blobs.has(id)) {
      const neighbours = [...(tree.listings.get(dirname(real)) ?? [])].flatMap((name) => {
        const entry = FETCHED_TOGETHER.test(name) ? tree.entries.get(join(dirname(real), name)) : undefined;
        return entry?.type === 'file' && tree.doubtful.has(entry.path) && !this.blobs.has(entry.id) ? entry.id : [];
      });
      const ids = [id, ...neighbours.slice(0, MOST_FETCHED)];
      const blobs = attempt(() => tree.repository.blobs(ids));
      if (blobs instanceof TaRasterError) throw this.fail(real, blobs.message);
      for (const [at, each] of ids.entries()) this.blobs.set(each, blobs[at]);
    }
    const blob = this.blobs.get(id);
    if (blob) return blob;
    throw this.fail(real, `git lacks its contents at ${this.id.name}. Run "git fetch --refetch", or clone in full.`);
  }

  private commitAt({ repository: { top } }: Tree): string {
    return top === this.id.top ? this.id.commit : (this.treeAt(top)?.entries.get(top)?.id ?? '');
  }

  private fail(path: string, problem: string): TaRasterError {
    this.failure ??= fileError('io', relative('.', path), problem);
    return this.failure;
  }
}

function readTree(repository: Repository, commit: string): Tree {
  const { top } = repository;
  const { tracked, doubtful, leftOut } = repository.workingState(commit);
  const present = repository.entriesOf(commit).filter(({ path }) => !leftOut.has(path));
  const entries = new Map(present.map((entry) => [join(top, entry.path), entry]));
  const listings: Tree['listings'] = new Map([[top, new Set()]]);
  for (const path of entries.keys()) list(listings, path);
  const tree = {
    repository,
    entries,
    listings,
    doubtful,
    folders: new Set(listings.keys()),
    tracked: new Set([top]),
    ignored: new Set<string>(),
  };
  for (const path of tracked) {
    for (let at = join(top, path); !tree.tracked.has(at); at = dirname(at)) tree.tracked.add(at);
  }
  for (const path of repository.ignored()) addUntracked(tree, join(top, path));
  return tree;
}

/** What the commit had in its place stays. */
function addUntracked(tree: Tree, path: string): void {
  if (tree.entries.has(path) || tree.folders.has(path)) return;
  tree.ignored.add(path);
  list(tree.listings, path);
}

/** Adds a path to its folder's listing, and that folder to the one above, up to one that is already listed. */
function list(listings: Tree['listings'], path: string): void {
  const folder = dirname(path);
  if (listings.get(folder)?.add(basename(path))) return;
  listings.set(folder, new Set([basename(path)]));
  list(listings, folder);
}

function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
