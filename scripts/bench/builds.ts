// Each function gives a folder of bundles, as users get them.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle } from '../bundle.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export async function buildWorkingTree(): Promise<string> {
  const dist = join(ROOT, '.build', `bench-${process.pid}`);
  await bundle(dist);
  return dist;
}

/** Builds a commit once, with its own lockfile and build script. */
export function buildRevision(revision: string): string {
  const git = (...args: string[]): Buffer => execFileSync('git', args, { cwd: ROOT, maxBuffer: 2 ** 30 });
  let commit: string;
  try {
    commit = String(git('rev-parse', '--short=12', '--verify', '--quiet', `${revision}^{commit}`)).trim();
  } catch {
    console.error(`Git has no commit ${revision} here. In a shallow clone, run "git fetch --unshallow" first.`);
    process.exit(2);
  }
  const folder = join(ROOT, '.build', `commit-${commit}`);
  const dist = join(folder, 'dist');
  if (existsSync(dist)) return dist;

  console.error(`Building ${revision} in ${folder}. Later runs use it again.`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['-xf', '-'], { cwd: folder, input: git('archive', commit) });
  const run = (command: string): unknown => execSync(command, { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund');
  // A build that is cut short must not pass for a whole one.
  run('node --import tsx scripts/build.ts unfinished');
  renameSync(join(folder, 'unfinished'), dist);
  return dist;
}
