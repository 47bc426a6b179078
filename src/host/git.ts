// Asks git about a repository, with commands that change neither its working tree nor its index.

import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt, TaRasterError, usageError } from '../diagnostics/error.js';
import { decodeName } from '../formats/text.js';
import { isSamePlace, isWithin, realPath } from './places.js';
import { readIfPresent, readPlainFile, sha256 } from './read.js';

/** A hook runs with these set for its own repository and folder. */
const NAMES_A_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;
const OBJECT_ID = /^[\da-f]{40,64}$/;
const LFS_POINTER = /^version https:\/\/git-lfs\S+\r?\n(?:ext-.*\r?\n)*oid sha256:([\da-f]{64})\r?\n/;
const LONGEST_POINTER = 1024;

/** A file, link or submodule of a commit. */
export interface TreeEntry {
  /** From the top of the repository, with forward slashes. */
  path: string;
  type: 'file' | 'link' | 'submodule';
  id: string;
}

/** No shell is involved, and no word that a user gave comes before `--end-of-options`. */
function run(folder: string, words: string[], input?: string): { output?: Buffer; complaint: string } {
  const inherited = Object.entries(process.env).filter(([name]) => !NAMES_A_REPOSITORY.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0' };
  const all = ['-C', resolve(folder), '-c', 'core.fsmonitor=false', ...words];
  const { error, status, stdout, stderr } = spawnSync('git', all, { env, input, maxBuffer: 2 ** 31 });
  if (error && !status) {
    const isAbsent = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const problem = isAbsent ? 'it is not on the path. Install it.' : `${error.message}.`;
    throw new TaRasterError('io', `--against needs git, which could not be run: ${problem}`);
  }
  return { output: status === 0 ? stdout : undefined, complaint: stderr.toString().trim().split('\n')[0] };
}

const lineOf = (folder: string, words: string[]): string | undefined =>
  run(folder, words).output?.toString().replace(/\n$/, '');

export class Repository {
  /** `top` is the real path of its working tree. */
  constructor(readonly top: string) {}

  /** The one that holds a folder. From a superproject, a revision means the superproject's, as it does to git. */
  static around(folder: string, shown: string): Repository {
    const { output, complaint } = run(folder, ['rev-parse', '--show-toplevel']);
    if (!output) throw usageError(`--against needs ${shown} to be in a git repository. Git says: ${complaint}`);
    const top = realPath(output.toString().replace(/\n$/, ''));
    const above = !isWithin('.', top) && lineOf(top, ['rev-parse', '--show-superproject-working-tree']);
    return above && isWithin('.', above) ? Repository.around(above, shown) : new Repository(top);
  }

  /** False for the folder of a submodule that is not checked out. */
  get exists(): boolean {
    const top = lineOf(this.top, ['rev-parse', '--show-toplevel']);
    return top !== undefined && isSamePlace(top, this.top);
  }

  commitOf(revision: string): string | undefined {
    const find = (name: string): string | undefined => {
      const id = lineOf(this.top, ['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
      return id && OBJECT_ID.test(id) ? id : undefined;
    };
    const id = revision.startsWith('-') ? undefined : find(revision);
    return id && find(`${id}^{commit}`);
  }

  /** Why `commitOf` found none, and what to fetch. */
  unknownRevision(revision: string): TaRasterError {
    const problem = `--against ${revision}: ${this.top} has no such commit.`;
    const isShallow = lineOf(this.top, ['rev-parse', '--is-shallow-repository']) === 'true';
    if (!isShallow || revision.startsWith('-') || revision.includes('..'))
      return new TaRasterError('not-found', `${problem} Name one branch, tag or commit, and fetch it if it is remote.`);
    const advice = `Run "git fetch ${whatToFetch(revision)}", or in GitHub Actions check out with "fetch-depth: 0".`;
    return new TaRasterError('not-found', `${problem} It is a shallow clone. ${advice}`);
  }

  entriesOf(commit: string): TreeEntry[] {
    return this.records(['ls-tree', '-r', '-z', '--full-tree', commit]).map((record) => {
      const [, mode, id, path] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) as string[];
      return { path, id, type: mode === '120000' ? 'link' : mode === '160000' ? 'submodule' : 'file' };
    });
  }

  /** The paths in the index, those whose files may not be as in the commit, and those that a sparse checkout lacks. */
  workingState(commit: string): { tracked: string[]; doubtful: Set<string>; leftOut: Set<string> } {
    const listed = this.records(['ls-files', '-z', '-v']);
    const differing = this.records([
      'diff-index',
      '-z',
      '--name-only',
      '--no-renames',
      '--ignore-submodules',
      commit,
      '--',
    ]);
    // Git does not look at a file that is marked as unchanged or as left out.
    const unwatched = listed.filter((record) => record[0] !== 'H').map((record) => record.slice(2));
    const skipped = listed.filter((record) => /^s/i.test(record)).map((record) => record.slice(2));
    const leftOut = skipped.filter((path) => !existsSync(join(this.top, path)));
    return {
      tracked: listed.map((record) => record.slice(2)),
      doubtful: new Set([...differing, ...unwatched]),
      leftOut: new Set(leftOut),
    };
  }

  /** A folder that is ignored as a whole stands for all that is in it. */
  ignored(): string[] {
    const records = this.records(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
    return records.map((path) => path.replace(/\/$/, ''));
  }

  /** Whether the working file has the very bytes of the entry. After a copy or a cache, git doubts every file. */
  holds({ path, id }: TreeEntry): boolean {
    const bytes = attempt(() => readPlainFile(join(this.top, path)));
    if (!bytes || bytes instanceof TaRasterError) return false;
    const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
  }

  /** In one run of git. A partial clone that cannot reach its remote lacks some. */
  blobs(ids: string[]): (Buffer | undefined)[] {
    const output = this.output(['cat-file', '--batch'], `${ids.join('\n')}\n`);
    let at = 0;
    return ids.map(() => {
      const start = output.indexOf('\n', at) + 1;
      const [, type, size] = output.toString('latin1', at, start - 1).split(' ');
      at = type === 'blob' ? start + Number(size) + 1 : start;
      return type === 'blob' ? output.subarray(start, at - 1) : undefined;
    });
  }

  /**
   * The file for which a blob stands: itself, unless it is a Git LFS pointer. That leads to the local store, or to the
   * working file if this is still the same.
   */
  contentsOf(blob: Buffer, path: string): Buffer | undefined {
    const [, hash] = (blob.length <= LONGEST_POINTER && LFS_POINTER.exec(blob.toString('latin1'))) || [];
    if (!hash) return blob;
    const folder = resolve(this.top, lineOf(this.top, ['rev-parse', '--git-common-dir']) ?? '.git');
    const store = resolve(folder, lineOf(this.top, ['config', 'lfs.storage']) ?? 'lfs');
    const stored = readIfPresent(join(store, 'objects', hash.slice(0, 2), hash.slice(2, 4), hash));
    const bytes = stored ?? readIfPresent(join(this.top, path));
    return bytes && sha256(bytes) === hash ? bytes : undefined;
  }

  /** Each part of a path is decoded as the disk's listing would decode it. */
  private records(words: string[]): string[] {
    const decoded = (part: string): string => {
      const bytes = Buffer.from(part, 'latin1');
      return isUtf8(bytes) ? bytes.toString() : decodeName(bytes);
    };
    const records = this.output(words).toString('latin1').split('\0').slice(0, -1);
    return records.map((record) => (/[\x80-\xff]/.test(record) ? record.split('/').map(decoded).join('/') : record));
  }

  private output(words: string[], input?: string): Buffer {
    const { output, complaint } = run(this.top, words, input);
    if (output) return output;
    throw new TaRasterError('io', `git ${words[0]} failed in ${this.top}: ${complaint}`);
  }
}

/** The words after `git fetch` that give a shallow clone this revision. */
function whatToFetch(revision: string): string {
  if (OBJECT_ID.test(revision)) return `--depth=1 origin ${revision}`;
  if (!/^[\w./-]+$/.test(revision) || /^[\da-f]{4,}$/.test(revision)) return '--unshallow';
  const branch = /^origin\/(.+)/.exec(revision)?.[1];
  if (branch) return `--depth=1 origin ${branch}:refs/remotes/origin/${branch}`;
  return /^v?\d/.test(revision) ? `--depth=1 origin tag ${revision}` : `--depth=1 origin ${revision}:${revision}`;
}
