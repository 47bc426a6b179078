import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Inputs } from './inputs.js';
import type { Row } from './rows.js';

export interface Figure {
  milliseconds: number;
  /** Only of a whole process. */
  megabytes?: number;
}

interface Method {
  /** By default, as many as fit in `SECONDS_A_COMPARISON`. */
  rounds?: number;
  /** Measures the CPU time of all its threads, which a busy machine disturbs less. */
  cpu: boolean;
}

const ROUNDS = { fewest: 2, most: 9 };
const SECONDS_A_COMPARISON = 3;

const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

/** A shared machine's speed drifts, so the builds take turns, and the best round of each counts. */
export function compare(
  row: Row,
  scale: number,
  inputs: Inputs,
  builds: { before: string; now: string },
  { rounds, cpu }: Method,
): { before: Figure | undefined; now: Figure } {
  const measurer = (build: string, work = row.work): (() => Figure) => {
    const args = work(inputs, scale, build);
    return () => measure(row, build, args, inputs.scratch, cpu);
  };
  const measureNow = measurer(builds.now);
  const measureBefore = row.without ? measurer(builds.now, row.without) : measurer(builds.before);
  const now: Figure[] = [];
  const before: Figure[] = [];
  const end = performance.now() + SECONDS_A_COMPARISON * 1000;
  const isDue = (round: number): boolean => round < ROUNDS.fewest || (round < ROUNDS.most && performance.now() < end);
  for (let round = 0; rounds ? round < rounds : isDue(round); round++) {
    now.push(measureNow());
    try {
      if (before.length === round) before.push(measureBefore());
    } catch (error) {
      console.error(`  The earlier build cannot do this: ${(error as Error).message.split('\n')[1]}`);
    }
  }
  return { before: before.length > 0 ? best(before) : undefined, now: best(now) };
}

const best = (figures: Figure[]): Figure => figures.reduce((a, b) => (b.milliseconds < a.milliseconds ? b : a));

/** Runs Node from start to exit, in a new, empty folder. */
function measure(
  { isWithin, statuses = [0] }: Row,
  build: string,
  args: string[],
  scratch: string,
  cpu: boolean,
): Figure {
  const program = isWithin
    ? [beside('within.mjs'), build, cpu ? 'cpu' : 'wall', ...args]
    : [join(build, 'cli.cjs'), ...args];
  const cwd = mkdtempSync(join(scratch, 'run-'));
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--require', beside('report-usage.cjs'), ...program], {
    cwd,
    // With extra certificates, Node takes more than twice as long to start any program.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: 2 ** 30,
  });
  const wall = performance.now() - start;
  rmSync(cwd, { recursive: true });
  if (status === null || !statuses.includes(status))
    throw new Error(`node ${program.join(' ')} ended with status ${status}.\n${String(output[2]).slice(0, 2000)}`);
  if (isWithin) return { milliseconds: Number(output[1]) };
  const usage: { megabytes: number; cpu: number } = JSON.parse(String(output[3]));
  return { milliseconds: cpu ? usage.cpu : wall, megabytes: usage.megabytes };
}
