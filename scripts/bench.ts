// Usage: [TA_RASTER_CORPUS=folder] npm run bench [-- part…]. docs/performance.md explains the figures.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Bench } from './bench/bench.js';
import { benchDrawing } from './bench/drawing.js';
import { benchInstall } from './bench/install.js';
import { benchLargeModel } from './bench/large-model.js';
import { benchManyUnits } from './bench/many-units.js';
import { benchWholeProcess } from './bench/whole-process.js';
import { bundle } from './bundle.js';

const PARTS: Record<string, (bench: Bench) => Promise<void> | void> = {
  drawing: benchDrawing,
  process: benchWholeProcess,
  install: benchInstall,
  units: benchManyUnits,
  model: benchLargeModel,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((part) => part in PARTS)) {
  console.error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

const root = fileURLToPath(new URL('..', import.meta.url));
const corpus = process.env.TA_RASTER_CORPUS;
const built = join(root, '.build', 'bench');
await bundle(built);
const bench: Bench = {
  store: await import(pathToFileURL(join(built, 'index.js')).href),
  cli: join(built, 'cli.cjs'),
  game: corpus ? resolve(corpus, 'game') : join(root, 'sample'),
  scratch: mkdtempSync(join(tmpdir(), 'ta-raster-bench-')),
};

console.log(
  `${cpus()[0].model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
);
if (!corpus) console.log('TA_RASTER_CORPUS is not set, so this draws the sample mod. The targets are for the corpus.');
try {
  for (const part of chosen) await PARTS[part](bench);
} finally {
  rmSync(bench.scratch, { recursive: true, force: true });
}
