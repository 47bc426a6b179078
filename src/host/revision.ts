// A git revision in a temporary folder. Git checks out what has changed since, and all else is a link to today's files.

import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { fileError, TaRasterError } from '../diagnostics/error.js';
import { diskKey } from './file-names.js';
import { type GitPath, Repository } from './git.js';
import { isGltfName, readGltfFile, readWhole } from './gltf.js';
import { withFile } from './io.js';
import { isFolder, isUnder, realPath, startOfPathsIn } from './places.js';
import type { ReadySource } from './store.js';

export class Revision {
  /** The absolute paths of the files that have been changed, added or removed since. */
  readonly changed: string[] = [];
  /** False if a change may also come through a link, or a file that git was told not to watch. */
  listsAllChanges = true;
  readonly notes: string[] = [];
  /** As it was typed, or a commit's id in short. */
  readonly name: string;
  /** As in "main (934f6d6)". */
  readonly title: string;
  /** The real paths of the files and folders that the revision has, and of those in today's index. */
  private readonly had = new Set<string>();
  private readonly tracked = new Set<string>();
  private readonly unchangedSubmodules: string[] = [];
  private readonly top: string;
  private readonly temporary: string;
  private readonly folder: string;

  /**
   * Checks out the commit at which the working tree parted from a revision, or with `..` after its name the revision
   * itself. `layers` start with the source. Call `close` last.
   */
  constructor(
    typed: string,
    private readonly layers: string[],
  ) {
    const [source] = layers;
    const name = typed.replace(/(?<=.)\.{2,3}$/, '');
    const own = Repository.around(isFolder(source) ? source : dirname(source), source);
    const { repository, tip } = find(own, name);
    const base = typed === `${name}..` ? tip : repository.mergeBase(tip);
    const commit = base ?? tip;
    const short = commit.slice(0, 7);
    this.name = tip.startsWith(name) ? short : name;
    this.title = this.name === short ? short : `${name} (${short})`;
    if (commit !== tip)
      this.notes.push(`${name} has commits that this branch lacks, so the old side is ${short}, where the two parted.`);
    if (!base) {
      const advice = repository.isShallow ? ' This is a shallow clone: run "git fetch --unshallow".' : '';
      this.notes.push(
        `git cannot tell where this branch parted from ${name}, so the old side is ${name} itself.${advice}`,
      );
    }

    this.top = repository.top;
    this.temporary = withFile('write', tmpdir(), () => realPath(fs.mkdtempSync(join(tmpdir(), 'ta-raster-'))));
    this.folder = join(this.temporary, basename(this.top));
    try {
      withFile('write', this.temporary, () => this.checkOut(repository, commit));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** `untracked`: git has never heard of it, so it is as on disk. `added`: it has come since. */
  stateOf(path: string): 'tracked' | 'untracked' | 'added' {
    const real = placeOf(path);
    if (this.had.has(real) || this.unchangedSubmodules.some((top) => isUnder(real, top))) return 'tracked';
    if (this.tracked.has(real)) return 'added';
    return real === realPath(path) ? 'untracked' : this.stateOf(realPath(path));
  }

  /** Where a file or folder is to be had as it was. */
  pathOf(path: string): string {
    if (this.stateOf(path) === 'untracked') return path;
    return this.inFolder(isUnder(placeOf(path), this.top) ? placeOf(path) : realPath(path));
  }

  /** What `openStore` takes for a source as it was. Undefined if it did not exist yet. */
  async readySource(path: string): Promise<ReadySource | undefined> {
    if (this.stateOf(path) === 'added') return undefined;
    if (!isGltfName(path) || isFolder(path)) return this.pathOf(path);
    return readGltfFile(path, (file) => readWhole(this.pathOf(file))).catch((error) => {
      if (!(error instanceof TaRasterError)) throw error;
      throw new TaRasterError(error.code, `At ${this.name}: ${error.message.replaceAll(this.folder, this.top)}`);
    });
  }

  /** Pairs of a path in the temporary folder and the one to show in its place, each as the start of a longer path. */
  shownAs(paths: string[]): [string, string][] {
    return [...paths, relative('.', this.top) || '.'].map((path) => [
      startOfPathsIn(this.pathOf(path)),
      startOfPathsIn(path),
    ]);
  }

  close(): void {
    fs.rmSync(this.temporary, { recursive: true, force: true });
  }

  private inFolder(real: string): string {
    return isUnder(real, this.top) ? join(this.folder, relative(this.top, real)) : real;
  }

  private checkOut(repository: Repository, commit: string): void {
    const { top } = repository;
    const folder = this.inFolder(top);
    const real = (path: GitPath): string => join(top, bytesOf(path).toString());
    const entries = repository.entriesOf(commit);
    const index = repository.index();
    for (const path of entries.keys()) addWithFolders(this.had, real(path));
    for (const { path } of index) addWithFolders(this.tracked, real(path));

    // A layer that git does not track may lie inside one that it does, where it must not pass for something new.
    const kept = this.layers.filter((layer) => this.stateOf(layer) === 'untracked').map(placeOf);
    const isKept = (path: GitPath): boolean => !entries.has(path) && kept.some((layer) => isUnder(real(path), layer));
    const changed = repository.changedSince(commit).filter((path) => !isKept(path));
    const unwatched = index.filter(({ path, isWatched }) => !isWatched && fs.existsSync(real(path)));
    // A link may lead to what has changed.
    const links = [...entries].flatMap(([path, { type }]) => (type === 'link' ? path : []));
    const stale = new Set([...changed, ...unwatched.map(({ path }) => path), ...links]);
    if (unwatched.length + links.length > 0) this.listsAllChanges = false;
    const had = [...stale].filter((path) => entries.has(path) && entries.get(path)?.type !== 'submodule');

    fs.mkdirSync(folder, { recursive: true });
    linkAllBut(stale, top, folder);
    if (had.length > 0) repository.checkOut(commit, had, folder);
    this.changed.push(...changed.filter((path) => entries.get(path)?.type !== 'submodule').map(real));
    for (const [path, { type, id }] of entries) {
      if (type === 'link') this.redirect(real(path));
      if (type !== 'submodule') continue;
      if (stale.has(path)) this.checkOutSubmodule(real(path), id);
      else this.unchangedSubmodules.push(real(path));
    }
  }

  /** A link that leaves the repository must lead to the same place from here. */
  private redirect(real: string): void {
    const link = this.inFolder(real);
    if (!fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return;
    const target = this.inFolder(resolve(dirname(real), fs.readlinkSync(link)));
    fs.rmSync(link);
    fs.symlinkSync(target, link);
  }

  private checkOutSubmodule(top: string, commit: string): void {
    const repository = new Repository(top);
    // One that is not checked out, or no longer there, has nothing to compare.
    if (!repository.exists) {
      this.listsAllChanges = false;
      if (!this.layers.some((layer) => isUnder(placeOf(layer), top) || isUnder(top, placeOf(layer)))) return;
      if (!this.tracked.has(top) || fs.readdirSync(top).length > 0)
        throw fileError(
          'io',
          relative('.', top),
          `at ${this.name} this is a submodule, which is not here. Clone it there.`,
        );
    } else if (repository.commitOf(commit)) this.checkOut(repository, commit);
    else {
      const problem = `at ${this.name} this submodule is at commit ${commit}, which is not here.`;
      throw fileError('io', relative('.', top), `${problem} Run "git fetch origin ${commit}" in it.`);
    }
  }
}

/** Inside a submodule, a revision that it lacks may be its superproject's. */
function find(own: Repository, name: string): { repository: Repository; tip: string } {
  for (let repository: Repository | undefined = own; repository; repository = repository.superproject) {
    const tip = repository.commitOf(name);
    if (tip) return { repository, tip };
  }
  throw own.unknownRevision(name);
}

const bytesOf = (path: GitPath): Buffer => Buffer.from(path, 'latin1');

/** The real path of a file, or of a link itself. */
const placeOf = (path: string): string => join(realPath(dirname(resolve(path))), basename(resolve(path)));

function addWithFolders(paths: Set<string>, path: string): void {
  for (let at = path; !paths.has(at); at = dirname(at)) paths.add(at);
}

/** Fills the folder `to` with links to all of `from` but the stale paths. A folder with none of those is one link. */
function linkAllBut(stale: Set<GitPath>, from: string, to: string): void {
  // Some disks ignore case, and there git must not be led through a link to today's files.
  const keyOf = (path: GitPath): string => diskKey(bytesOf(path).toString());
  const onTheWay = new Set<string>();
  for (const path of stale) for (let at = path; at !== '.'; at = posix.dirname(at)) onTheWay.add(keyOf(at));
  const under = (root: string, path: GitPath): Buffer => Buffer.concat([Buffer.from(root + sep), bytesOf(path)]);

  function fill(folder: GitPath): void {
    const names = fs.readdirSync(under(from, folder), 'latin1').filter((name) => name !== '.git');
    for (const path of names.map((name) => posix.join(folder, name)).filter((each) => !stale.has(each))) {
      const [original, link] = [under(from, path), under(to, path)];
      if (onTheWay.has(keyOf(path)) && fs.statSync(original, { throwIfNoEntry: false })?.isDirectory()) {
        fs.mkdirSync(link);
        fill(path);
      }
      // Windows lets anyone make a junction to a folder, but not a link to a file.
      else if (process.platform === 'win32' && fs.statSync(original).isFile()) fs.copyFileSync(original, link);
      else fs.symlinkSync(original, link, 'junction');
    }
  }
  fill('');
}
