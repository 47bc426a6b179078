// Runs git, with commands that change neither the user's working tree nor the index.

import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { TaRasterError, usageError } from '../diagnostics/error.js';
import { isSamePlace, isWithin, realPath } from './places.js';

/** A hook runs with these set for its own repository and folder. */
const NAMES_A_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;
const OBJECT_ID = /^[\da-f]{40,64}$/;

/** A path from the top of a repository, with a character for each byte, since a name need not be UTF-8. */
export type GitPath = string;

export interface TreeEntry {
  type: 'file' | 'link' | 'submodule';
  id: string;
}

interface RunOptions {
  input?: Buffer;
  env?: Record<string, string>;
}

/** No shell is involved, and no word that a user gave comes before `--end-of-options`. */
function run(folder: string, words: string[], options: RunOptions = {}): { output?: Buffer; complaint: string } {
  const inherited = Object.entries(process.env).filter(([name]) => !NAMES_A_REPOSITORY.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', ...options.env };
  const all = ['-C', resolve(folder), '-c', 'core.fsmonitor=false', ...words];
  const { error, status, stdout, stderr } = spawnSync('git', all, { env, input: options.input, maxBuffer: 2 ** 31 });
  if (error && !status) {
    const isAbsent = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const problem = isAbsent ? 'it is not on the path. Install it.' : `${error.message}.`;
    throw new TaRasterError('io', `--against needs git, which could not be run: ${problem}`);
  }
  // All of it, since git gives its cure last.
  return { output: status === 0 ? stdout : undefined, complaint: stderr.toString().trim().replace(/\s+/g, ' ') };
}

export class Repository {
  /** `top` is the real path of its working tree. */
  constructor(readonly top: string) {}

  /** The one that holds a folder. From a superproject, a revision means the superproject's, as it does to git. */
  static around(folder: string, shown: string): Repository {
    const { output, complaint } = run(folder, ['rev-parse', '--show-toplevel']);
    if (!output) {
      const problem = complaint.includes('safe.directory')
        ? `--against cannot read the repository of ${shown}, which belongs to another user.`
        : `--against needs ${shown} to be in a git repository.`;
      throw usageError(`${problem} Git says: ${complaint}`);
    }
    const repository = new Repository(realPath(output.toString().replace(/\n$/, '')));
    const above = isWithin('.', repository.top) ? undefined : repository.superproject;
    return above && isWithin('.', above.top) ? Repository.around(above.top, shown) : repository;
  }

  get superproject(): Repository | undefined {
    const top = this.line(['rev-parse', '--show-superproject-working-tree']);
    return top ? new Repository(realPath(top)) : undefined;
  }

  /** False for the folder of a submodule that is not checked out. */
  get exists(): boolean {
    const top = this.line(['rev-parse', '--show-toplevel']);
    return top !== undefined && isSamePlace(top, this.top);
  }

  get isShallow(): boolean {
    return this.line(['rev-parse', '--is-shallow-repository']) === 'true';
  }

  commitOf(revision: string): string | undefined {
    const find = (name: string): string | undefined => {
      const id = this.line(['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
      return id && OBJECT_ID.test(id) ? id : undefined;
    };
    const id = revision.startsWith('-') ? undefined : find(revision);
    return id && find(`${id}^{commit}`);
  }

  /** Where a commit and the working tree parted. In the middle of a merge, the working tree has both branches. */
  mergeBase(commit: string): string | undefined {
    return this.line(['merge-base', commit, 'HEAD', 'MERGE_HEAD']) ?? this.line(['merge-base', commit, 'HEAD']);
  }

  /** Why `commitOf` found none, and what to fetch. */
  unknownRevision(revision: string): TaRasterError {
    const problem = `--against ${revision}: ${this.top} has no such commit.`;
    if (!this.isShallow || revision.startsWith('-') || revision.includes('..'))
      return new TaRasterError('not-found', `${problem} Name one branch, tag or commit, and fetch it if it is remote.`);
    const advice = `Run "git fetch ${whatToFetch(revision)}", or in GitHub Actions check out with "fetch-depth: 0".`;
    return new TaRasterError('not-found', `${problem} It is a shallow clone. ${advice}`);
  }

  entriesOf(commit: string): Map<GitPath, TreeEntry> {
    return new Map(
      this.records(['ls-tree', '-r', '-z', '--full-tree', commit]).map((record) => {
        const [, mode, id, path] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) as string[];
        return [path, { id, type: mode === '120000' ? 'link' : mode === '160000' ? 'submodule' : 'file' }];
      }),
    );
  }

  /** Git does not look at a file that is marked as unchanged, or as left out of a sparse checkout. */
  index(): { path: GitPath; isWatched: boolean }[] {
    return this.records(['ls-files', '-z', '-v']).map((record) => ({
      path: record.slice(2),
      isWatched: !/^[a-zS]/.test(record),
    }));
  }

  /** What is not as in the commit, with the new files that are not ignored. */
  changedSince(commit: string): GitPath[] {
    const options = ['-z', '--no-renames', '--ignore-submodules=none'];
    const staged = this.records(['diff-index', '--cached', '--name-only', ...options, commit, '--']);
    const unstaged = this.records(['status', '--porcelain', '--untracked-files=all', ...options]);
    return [...new Set([...staged, ...unstaged.map((record) => record.slice(3).replace(/\/$/, ''))])];
  }

  /** Writes files of a commit into a folder, through the filters that the commit's own attributes name. */
  checkOut(commit: string, paths: GitPath[], folder: string): void {
    const gitDir = this.output(['rev-parse', '--absolute-git-dir']).toString().replace(/\n$/, '');
    const env = { GIT_DIR: gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(folder, '.git-index') };
    const settings = ['core.splitIndex', 'core.sparseCheckout', 'submodule.recurse'].flatMap((key) => [
      '-c',
      `${key}=false`,
    ]);
    const input = Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
    const steps = [{ words: ['read-tree', commit] }, { words: ['checkout-index', '--force', '-z', '--stdin'], input }];
    for (const step of steps) {
      const { output, complaint } = run(folder, [...settings, ...step.words], { env, input: step.input });
      if (output) continue;
      const advice = /\blfs\b/i.test(complaint) ? ` Run "git lfs fetch origin ${commit}".` : '';
      throw new TaRasterError('io', `git cannot check out ${commit} of ${this.top}.${advice} Git says: ${complaint}`);
    }
  }

  private line(words: string[]): string | undefined {
    return run(this.top, words).output?.toString().replace(/\n$/, '');
  }

  private records(words: string[]): string[] {
    return this.output(words).toString('latin1').split('\0').slice(0, -1);
  }

  private output(words: string[]): Buffer {
    const { output, complaint } = run(this.top, words);
    if (output) return output;
    throw new TaRasterError('io', `git ${words[0]} failed in ${this.top}. Git says: ${complaint}`);
  }
}

/** The words after `git fetch` that give a shallow clone this revision. */
function whatToFetch(revision: string): string {
  if (OBJECT_ID.test(revision)) return `--depth=1 origin ${revision}`;
  if (!/^[\w./-]+$/.test(revision) || /^[\da-f]{4,}$/.test(revision)) return '--unshallow';
  const branch = /^origin\/(.+)/.exec(revision)?.[1];
  if (branch) return `--unshallow origin ${branch}:refs/remotes/origin/${branch}`;
  return /^v?\d/.test(revision) ? `--unshallow origin tag ${revision}` : `--unshallow origin ${revision}:${revision}`;
}
