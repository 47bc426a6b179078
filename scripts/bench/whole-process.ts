import { type Bench, inMs, printHeading, printRatio, printRow } from './bench.js';
import { bestRuns, runBoth } from './child.js';

const CASES = [
  { flags: [], rounds: 9, target: 1.3 },
  { flags: ['--kind', 'model'], rounds: 9, target: 1.3 },
  { flags: ['--size', '128'], rounds: 5, target: 2 },
  { flags: ['--size', '128', '--kind', 'model'], rounds: 5, target: 2 },
];

/** Times `batch` on one thread, from the start of Node to its exit, into an empty folder. */
export function benchWholeProcess(bench: Bench): void {
  printHeading('The whole process, for all units or models, with --jobs 1');
  for (const { flags, rounds, target } of CASES) {
    const runs = runBoth(bench, rounds, ['batch', bench.game, '-o', 'pictures', '--jobs', '1', ...flags]);
    const times = runs.map((run) => run.milliseconds);
    printRatio(['batch', ...flags].join(' '), times, target);
  }
  const [idle] = bestRuns(bench, 9, [['--eval', '0']]);
  printRow('of which Node itself, running nothing', '', inMs(idle.milliseconds));
}
