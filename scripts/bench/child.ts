import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Bench } from './bench.js';

const REPORT_PEAK = fileURLToPath(new URL('./report-peak.cjs', import.meta.url));

export interface Run {
  milliseconds: number;
  megabytes: number;
}

/** Runs the command line as a process of its own, from start to exit. */
export function runCli({ cli, scratch }: Bench, ...args: string[]): Run {
  const start = performance.now();
  const child = spawnSync(process.execPath, ['--require', REPORT_PEAK, cli, ...args, '--quiet'], {
    cwd: scratch,
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
  });
  const milliseconds = performance.now() - start;
  if (child.status !== 0) throw new Error(`ta-raster ${args.join(' ')} ended with status ${child.status}.`);
  return { milliseconds, megabytes: (Number(child.output[3]) * 1024) / 1e6 };
}
