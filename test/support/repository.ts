import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { test } from 'vitest';
import { readGaf, writeGaf } from '../../src/formats/gaf.js';
import { projectPath, tempFolder, writeFiles } from './files.js';
import { unitFile } from './small-mod.js';

const SETTINGS = ['user.name=Test', 'user.email=test@example.invalid', 'protocol.file.allow=always'];

/** Without the settings of whoever runs the tests. */
export function git(cwd: string, ...words: string[]) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const all = [...SETTINGS.flatMap((setting) => ['-c', setting]), ...words];
  return execFileSync('git', all, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Commits all that is in a folder, which becomes a repository if it is none. */
export function commit(cwd: string) {
  git(cwd, 'init', '--quiet', '--initial-branch=main');
  git(cwd, 'add', '--all');
  git(cwd, 'commit', '--quiet', '--message=Change');
  return cwd;
}

export const lfsTest = test.skipIf(spawnSync('git', ['lfs', 'version']).status !== 0);

/** Makes a folder a repository that keeps its models and GAFs in Git LFS. */
export function withLfs(cwd: string) {
  git(cwd, 'init', '--quiet', '--initial-branch=main');
  git(cwd, 'lfs', 'install', '--local');
  git(cwd, 'lfs', 'track', '*.3do', '*.gaf');
  return cwd;
}

/** One texture in a flat colour, or all of them. */
export function repainted(gaf: Uint8Array, texture?: string) {
  const entries = readGaf(gaf, 'gaf', () => {}).map((entry) => {
    const frames = () => entry.frames().map((frame) => ({ ...frame, pixels: frame.pixels.map(() => 200) }));
    return entry.name === (texture ?? entry.name) ? { name: entry.name, loops: entry.loops, frames } : entry;
  });
  return writeGaf(entries);
}

/** A repository with the sample in `mod/`. Its second commit has a change of each sort. */
export function changedSample() {
  const cwd = tempFolder();
  cpSync(projectPath('sample'), join(cwd, 'mod'), { recursive: true });
  commit(cwd);
  const read = (path: string) => readFileSync(join(cwd, 'mod', path));
  writeFiles(join(cwd, 'mod'), {
    'objects3d/radar.3do': read('objects3d/tower.3do'),
    'objects3d/wreck.3do': read('objects3d/rock.3do'),
    'textures/surfaces.gaf': repainted(read('textures/surfaces.gaf'), 'steel19x4a'),
    'units/twin.fbi': unitFile('twin', 'walker'),
    'scripts/twin.cob': read('scripts/walker.cob'),
  });
  for (const path of ['units/scout.fbi', 'objects3d/scout.3do', 'scripts/scout.cob']) rmSync(join(cwd, 'mod', path));
  return commit(cwd);
}
