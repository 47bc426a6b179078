import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Bench, inMb, inTurns, printRatio } from './bench.js';

const REPORT_PEAK = fileURLToPath(new URL('./report-peak.cjs', import.meta.url));

export interface Run {
  milliseconds: number;
  megabytes: number;
}

/** Runs Node from start to exit, in a new, empty folder. */
function runNode({ scratch }: Bench, args: string[]): Run {
  const cwd = mkdtempSync(join(scratch, 'run-'));
  const start = performance.now();
  const child = spawnSync(process.execPath, ['--require', REPORT_PEAK, ...args], {
    cwd,
    // With extra certificates, Node takes more than twice as long to start any program.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
  });
  const milliseconds = performance.now() - start;
  rmSync(cwd, { recursive: true });
  if (child.status !== 0) throw new Error(`node ${args.join(' ')} ended with status ${child.status}.`);
  return { milliseconds, megabytes: (Number(child.output[3]) * 1024) / 1e6 };
}

/** The least time and peak memory of each of Node's command lines, which take turns. */
export function bestRuns(bench: Bench, rounds: number, commands: string[][]): Run[] {
  const measures = commands.map((args) => () => runNode(bench, args));
  return inTurns(rounds, measures).map((runs) => ({
    milliseconds: Math.min(...runs.map((run) => run.milliseconds)),
    megabytes: Math.min(...runs.map((run) => run.megabytes)),
  }));
}

/** The same for one ta-raster command, in the release and now. */
export function runBoth(bench: Bench, rounds: number, args: string[]): Run[] {
  const commands = bench.builds.map(({ cli }) => [cli, ...args, '--quiet']);
  return bestRuns(bench, rounds, commands);
}

export function printRuns(label: string, runs: Run[], target?: number): void {
  const times = runs.map((run) => run.milliseconds);
  const peaks = runs.map((run) => run.megabytes);
  printRatio(label, times, target);
  printRatio('  peak memory', peaks, target, inMb);
}
