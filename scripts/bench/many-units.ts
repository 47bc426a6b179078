import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Bench, printHeading } from './bench.js';
import { printRuns, runBoth } from './child.js';
import { filesOf, unitCloner } from './generated.js';

const CASES = [
  { count: 1500, jobs: 1, rounds: 3 },
  { count: 15_000, jobs: 1, rounds: 1, target: 1 },
  { count: 15_000, jobs: 2, rounds: 1, target: 1 },
];

/** Shows how time and memory grow with a mod. */
export function benchManyUnits(bench: Bench): void {
  const clone = unitCloner(filesOf(bench.game));
  const mod = join(bench.scratch, 'many');
  for (const folder of ['units', 'objects3d', 'scripts']) mkdirSync(join(mod, folder), { recursive: true });

  printHeading('batch of generated units, the whole process');
  let made = 0;
  for (const { count, jobs, rounds, target } of CASES) {
    for (; made < count; made++) {
      for (const [path, bytes] of Object.entries(clone(made))) writeFileSync(join(mod, path), bytes);
    }
    const runs = runBoth(bench, rounds, ['batch', mod, '--game', bench.game, '-o', 'pictures', '--jobs', `${jobs}`]);
    printRuns(`${count} units, --jobs ${jobs}`, runs, target);
  }
}
