// Usage: [TA_RASTER_CORPUS=folder] npm run bench [-- part…]. docs/performance.md explains the figures.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { benchMap, benchScene } from './bench/battlefield.js';
import type { Bench, Build } from './bench/bench.js';
import { benchDrawing } from './bench/drawing.js';
import { benchInstall } from './bench/install.js';
import { benchLargeModel } from './bench/large-model.js';
import { benchManyUnits } from './bench/many-units.js';
import { buildRelease, RELEASE } from './bench/release.js';
import { benchWholeProcess } from './bench/whole-process.js';
import { bundle } from './bundle.js';

const PARTS: Record<string, (bench: Bench) => void> = {
  drawing: benchDrawing,
  process: benchWholeProcess,
  scene: benchScene,
  map: benchMap,
  install: benchInstall,
  model: benchLargeModel,
  units: benchManyUnits,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((part) => Object.hasOwn(PARTS, part))) {
  console.error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

async function buildIn(folder: string): Promise<Build> {
  return { library: await import(pathToFileURL(join(folder, 'index.js')).href), cli: join(folder, 'cli.cjs') };
}

const root = fileURLToPath(new URL('..', import.meta.url));
const corpus = process.env.TA_RASTER_CORPUS;
const release = await buildIn(buildRelease(root));
const built = join(root, '.build', 'bench');
await bundle(built);
const bench: Bench = {
  builds: [release, await buildIn(built)],
  game: corpus ? resolve(corpus, 'game') : join(root, 'sample'),
  maps: corpus ? resolve(corpus, 'maps') : join(root, 'sample'),
  scratch: mkdtempSync(join(tmpdir(), 'ta-raster-bench-')),
};

console.log(
  `${cpus()[0].model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
);
console.log(`The release is commit ${RELEASE}. The builds take turns, and the best round of each counts.`);
if (!corpus) console.log('TA_RASTER_CORPUS is not set, so this draws the sample mod. The targets are for the corpus.');
try {
  for (const part of chosen) PARTS[part](bench);
} finally {
  rmSync(bench.scratch, { recursive: true, force: true });
}
