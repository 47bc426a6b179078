import { execSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';

/** The first release, against which speed is measured. */
export const RELEASE = '934f6d6';

const NEEDED = ['src', 'scripts', 'package.json', 'package-lock.json', 'tsconfig.json'];

/** Builds the release from git, once, with its own lockfile and build script. Gives the folder of its bundles. */
export function buildRelease(root: string): string {
  const folder = join(root, '.build', `release-${RELEASE}`);
  const dist = join(folder, 'dist');
  if (existsSync(dist)) return dist;

  const git = spawnSync('git', ['archive', '--format=zip', RELEASE, ...NEEDED], { cwd: root, maxBuffer: 2 ** 28 });
  if (git.status !== 0) {
    console.error(`The benchmark builds commit ${RELEASE}, which git cannot give here: ${git.error ?? git.stderr}`);
    console.error('Run it in a full clone. In a shallow one, run "git fetch --unshallow" first.');
    process.exit(2);
  }
  console.log(`Building commit ${RELEASE} in ${folder}. Later runs use it again.`);
  rmSync(folder, { recursive: true, force: true });
  for (const [path, bytes] of Object.entries(unzipSync(git.stdout, { filter: ({ name }) => !name.endsWith('/') }))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  const run = (command: string): unknown => execSync(command, { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund');
  // A build that is cut short must not pass for a whole one.
  run('node --import tsx scripts/build.ts unfinished');
  renameSync(join(folder, 'unfinished'), dist);
  return dist;
}
