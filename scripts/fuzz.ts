// Damages files of each format that we parse, and takes them through to drawing. See npm run fuzz -- --help.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Argument, InvalidArgumentError, program } from 'commander';
import { build } from 'esbuild';
import { numberedCase, runCase } from './fuzz/cases.js';
import { TARGETS } from './fuzz/targets.js';
import { CASE_SECONDS, type Failure, MEMORY_MEGABYTES, runWatched, type Tally } from './fuzz/watch.js';

const BUILD = fileURLToPath(new URL('../.build', import.meta.url));
const COLUMNS = [
  'format',
  'results',
  'own errors',
  'crashes',
  'hangs',
  'over memory',
  'slowest ms',
  'peak MiB',
  'CPU s',
];

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function printRow(cells: (string | number)[]): void {
  const shown = cells.map((cell) => (typeof cell === 'number' ? Math.round(cell).toLocaleString('en') : cell));
  console.log(shown.map((cell, at) => (at === 0 ? cell.padEnd(8) : cell.padStart(COLUMNS[at].length + 2))).join(''));
}

function printTally(format: string, tally: Tally, seconds: number): void {
  const failed = ['crash', 'hang', 'memory'].map((kind) => tally.failures.filter((each) => each.kind === kind).length);
  printRow([
    format,
    tally.results,
    tally.ownErrors,
    ...failed,
    tally.slowestMilliseconds,
    tally.peakMegabytes,
    seconds,
  ]);
}

/** Saves every failing input, and shows the first of those that fail alike. */
function reportFailures(format: string, runSeed: number, failures: Failure[]): void {
  const shown = new Set<string>();
  for (const { number, cause } of failures) {
    const { seed, bytes } = numberedCase(format, runSeed, number);
    const file = join(BUILD, 'failed-cases', `${format}.${seed.name}.${runSeed}.${number}`);
    mkdirSync(join(file, '..'), { recursive: true });
    writeFileSync(file, bytes);
    const likeness = cause
      .split('\n', 2)
      .join()
      .replace(/\d[\d,]*/g, '')
      .slice(0, 200);
    if (!shown.has(likeness)) console.error(`\n${cause}\nReplay it: npm run fuzz -- --replay ${relative('.', file)}\n`);
    shown.add(likeness);
  }
}

async function fuzz(formats: string[], cases: number, runSeed: number, scratch: string): Promise<void> {
  const worker = join(scratch, 'worker.js');
  const entryPoints = [fileURLToPath(new URL('fuzz/worker.ts', import.meta.url))];
  await build({ entryPoints, outfile: worker, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  const caps = `at most ${CASE_SECONDS} s a case and ${MEMORY_MEGABYTES} MiB`;
  console.log(`${cases.toLocaleString('en')} cases a format, seed ${runSeed}, ${caps}`);
  printRow(COLUMNS);
  for (const format of formats) {
    const before = process.cpuUsage();
    const tally = await runWatched({ program: worker, format, runSeed, cases, scratch });
    const { user, system } = process.cpuUsage(before);
    printTally(format, tally, (user + system) / 1e6);
    reportFailures(format, runSeed, tally.failures);
    if (tally.failures.length > 0) process.exitCode = 1;
  }
}

async function replay(file: string, scratch: string): Promise<void> {
  const [format, seedName] = basename(file).split('.');
  const seed = TARGETS[format]?.find(({ name }) => name === seedName);
  if (!seed) throw new Error(`${file} is not named as a saved case is: FORMAT.SEED.…`);
  const outcome = await runCase({ seed, bytes: new Uint8Array(readFileSync(file)) }, scratch);
  console.log(outcome === 'results' ? 'It gives a result.' : 'It gives an error of ours.');
}

program
  .name('npm run fuzz --')
  .addArgument(new Argument('[format...]', 'all by default').choices(Object.keys(TARGETS)))
  .option('--cases <n>', 'cases a format', wholeNumber, 10_000)
  .option('--seed <n>', 'another seed gives other cases', wholeNumber, 1)
  .option('--replay <file>', 'run one saved case, without the caps')
  .parse();

const options = program.opts<{ cases: number; seed: number; replay?: string }>();
mkdirSync(BUILD, { recursive: true });
const scratch = mkdtempSync(join(BUILD, 'fuzz-'));
try {
  if (options.replay) await replay(options.replay, scratch);
  else await fuzz(program.args.length > 0 ? program.args : Object.keys(TARGETS), options.cases, options.seed, scratch);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
