import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Bench, printRow, verdict } from './bench.js';
import { runCli } from './child.js';
import { filesOf, unitCloner } from './generated.js';

const COUNTS = [1500, 15_000];
const JOBS = [1, 2];

/** Shows whether time per unit and memory stay flat as a mod grows. */
export function benchManyUnits(bench: Bench): void {
  const clone = unitCloner(filesOf(bench.game));
  const mod = join(bench.scratch, 'many');
  for (const folder of ['units', 'objects3d', 'scripts']) mkdirSync(join(mod, folder), { recursive: true });

  console.log('\nbatch of generated units, the whole process');
  let made = 0;
  const timesPerUnit = COUNTS.map((count) => {
    for (; made < count; made++) {
      for (const [path, bytes] of Object.entries(clone(made))) writeFileSync(join(mod, path), bytes);
    }
    return JOBS.map((jobs) => {
      const out = join(bench.scratch, 'many-pictures');
      const { milliseconds, megabytes } = runCli(
        bench,
        'batch',
        mod,
        '--game',
        bench.game,
        '-o',
        out,
        '--jobs',
        `${jobs}`,
      );
      rmSync(out, { recursive: true });
      const cells = [`${Math.round((milliseconds * 1000) / count)} µs a unit`, `${Math.round(megabytes)} MB`];
      printRow(`${count} units, --jobs ${jobs}`, ...cells, verdict('300 MB a thread', megabytes < 300 * jobs));
      return milliseconds / count;
    });
  });
  JOBS.forEach((jobs, i) => {
    const ratio = timesPerUnit[1][i] / timesPerUnit[0][i];
    printRow(`time a unit, large over small, --jobs ${jobs}`, ratio.toFixed(2), '', verdict('1.2', ratio < 1.2));
  });
}
