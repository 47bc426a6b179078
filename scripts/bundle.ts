import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BuildOptions } from 'esbuild';
import { buildKernel } from './kernel.js';
import { build } from './licenses.js';
import { bundleStandalone } from './standalone.js';

const source = (path: string): string => fileURLToPath(new URL(`../src/${path}`, import.meta.url));

/** Where in src/web each page's script and style start. */
const PAGES = { gallery: 'gallery/page', report: 'report/page', explorer: 'explorer/page/app' };

const { dependencies, peerDependencies } = JSON.parse(readFileSync(source('../package.json'), 'utf8'));

/** Every run needs a small part of these, and loading them whole would add a sixth to a short one. */
const BUNDLED = ['@exodus/bytes', 'valibot'];

const EXTERNAL = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !BUNDLED.includes(name));

const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: EXTERNAL,
  // Bundling turns constants into variables, unless this inlines them. Names stay, for stack traces.
  minifySyntax: true,
};

/** Bundles the package into a folder of this checkout. All lies side by side, so each part finds the worker and pages. */
export async function bundle(outdir: string): Promise<void> {
  await buildKernel();
  rmSync(outdir, { recursive: true, force: true });
  await Promise.all([
    build({
      ...FOR_NODE,
      entryPoints: { index: source('index.ts'), vitest: source('vitest.ts'), worker: source('cli/worker.ts') },
      outdir,
      format: 'esm',
      splitting: true,
    }),
    // One file that imports nothing, so a page can load it without a bundler.
    build({
      entryPoints: [source('browser.ts')],
      outfile: join(outdir, 'browser.js'),
      bundle: true,
      format: 'esm',
      target: 'es2023',
      minifySyntax: true,
    }),
    bundleCommandLine(outdir),
    bundleStandalone(outdir),
    build({
      entryPoints: Object.entries(PAGES).flatMap(([out, path]) =>
        ['tsx', 'css'].map((type) => ({ in: source(`web/${path}.${type}`), out })),
      ),
      outdir: join(outdir, 'pages'),
      bundle: true,
      minify: true,
      target: 'es2022',
    }),
  ]);
}

/** One file starts in half the time of ES module chunks. A command's code still runs only if it is used. */
async function bundleCommandLine(outdir: string): Promise<void> {
  await build({
    ...FOR_NODE,
    entryPoints: { cli: source('cli/start.ts'), main: source('cli/main.ts') },
    outdir,
    outExtension: { '.js': '.cjs' },
    external: [...EXTERNAL.filter((name) => name !== 'commander' && name !== 'fastest-levenshtein'), './main.cjs'],
    format: 'cjs',
    // Every run reads all of it.
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "'use strict';\nconst bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
  });
}
