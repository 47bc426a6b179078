import type * as Library from '../../src/index.js';

/** A bundled library and command line, as users get them. */
export interface Build {
  library: typeof Library;
  cli: string;
}

/** What every part of the benchmark works with. */
export interface Bench {
  builds: [release: Build, current: Build];
  /** The game folder whose subjects are drawn, and a layer over it that has maps. */
  game: string;
  maps: string;
  /** An empty folder, removed afterwards. */
  scratch: string;
}

/** A shared machine's speed drifts, so measurements take turns. Gives all rounds of each. */
export function inTurns<T>(rounds: number, measures: (() => T)[]): T[][] {
  const results = measures.map((): T[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, measure] of measures.entries()) results[i].push(measure());
  }
  return results;
}

const WARM_UP_MS = 500;

/** The best time of each piece of work, in milliseconds, once V8 has had time to optimise it. */
export function bestWarmTimes(rounds: number, works: (() => unknown)[]): number[] {
  for (const work of works) for (let spent = 0; spent < WARM_UP_MS; ) spent += timeOf(work);
  const measures = works.map((work) => () => timeOf(work));
  return inTurns(rounds, measures).map((times) => Math.min(...times));
}

function timeOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Steps by the golden angle, so that no heading comes twice. */
export const headingAt = (step: number): number => (step * 137.508) % 360;

export const inMs = (time: number): string => `${time < 100 ? time.toPrecision(3) : Math.round(time)} ms`;
export const inMb = (megabytes: number): string => `${Math.round(megabytes)} MB`;

export const verdict = (target: string, met: boolean): string => `  target ${target}: ${met ? 'met' : 'MISSED'}`;

export function printRow(label: string, ...cells: string[]): void {
  console.log(`  ${label.padEnd(52)}${cells.map((cell) => cell.padStart(12)).join('')}`);
}

/** Heads the rows that compare the builds. */
export function printHeading(title: string): void {
  console.log(`\n${title}`);
  printRow('', 'release', 'now', 'ratio');
}

/** Prints the release's figure and today's. The ratio, like the target, is how many times better today's is. */
export function printRatio(label: string, [release, current]: number[], target?: number, format = inMs): void {
  const ratio = release / current;
  const verdicts = target === undefined ? [] : [verdict(`${target}`, ratio >= target)];
  printRow(label, format(release), format(current), ratio.toFixed(2), ...verdicts);
}
