// Usage: [TA_RASTER_CORPUS=folder] npm run bench -- [word…] [--against REVISION] [--size small|large] [--rounds N] [--cpu]
// Words choose the rows whose names hold them. The tables go to standard output. See docs/contributing.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildRevision, buildWorkingTree } from './bench/builds.js';
import { Inputs } from './bench/inputs.js';
import { compare } from './bench/measure.js';
import { ROWS } from './bench/rows.js';
import { figuresTable, type Line, targetsTable } from './bench/tables.js';

/** The targets are ratios to this release. */
const RELEASE = '61204a9';
const SCALES = { small: 1, large: 10 };

const { values, positionals: words } = parseArgs({
  allowPositionals: true,
  options: {
    against: { type: 'string', default: RELEASE },
    size: { type: 'string' },
    rounds: { type: 'string' },
    cpu: { type: 'boolean', default: false },
  },
});

const rows = ROWS.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
const scales = Object.entries(SCALES).filter(([size]) => (values.size ?? size) === size);
const rounds = values.rounds === undefined ? undefined : Number(values.rounds);
if (rows.length === 0 || scales.length === 0 || !((rounds ?? 1) >= 1)) {
  console.error('--size is small or large, --rounds is a number, and a word must be a part of one of these names:');
  for (const { name } of ROWS) console.error(`  ${name}`);
  process.exit(2);
}

const builds = { before: buildRevision(values.against), now: await buildWorkingTree() };
const scratch = mkdtempSync(join(tmpdir(), 'ta-raster-bench-'));
const lines: Line[] = [];
try {
  const inputs = new Inputs(scratch, builds.now, process.env.TA_RASTER_CORPUS);
  for (const row of rows) {
    for (const [, scale] of row.input ? scales : scales.slice(-1)) {
      const input = row.input?.(scale) ?? '';
      console.error(`${row.name}${input && `: ${input}`}`);
      const { before, now } = compare(row, scale, inputs, builds, { rounds, cpu: values.cpu });
      lines.push({ row, input, isLarge: scale === SCALES.large, before, now });
    }
  }
} finally {
  for (const folder of [scratch, builds.now]) rmSync(folder, { recursive: true, force: true });
  // What was measured before a failure is still worth having.
  const machine = `${cpus()[0].model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const game = process.env.TA_RASTER_CORPUS ? 'the corpus' : 'the sample mod';
  console.log(`\n${values.cpu ? 'CPU time' : 'Measured'} on ${machine}, Node ${process.version}, with ${game}.\n`);
  console.log(figuresTable(lines, values.against));
  if (values.against === RELEASE) console.log(`\n${targetsTable(lines)}`);
}
