import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build } from 'esbuild';
import { buildKernel } from './kernel.js';

const source = (path: string): string => fileURLToPath(new URL(`../src/${path}`, import.meta.url));

/** Where in src/web each page's script and style start. */
const PAGES = { gallery: 'gallery/page', report: 'report/page', explorer: 'explorer/page/app' };

const { dependencies, peerDependencies } = JSON.parse(readFileSync(source('../package.json'), 'utf8'));

/** Every run needs it, and loading its many small modules would add a sixth to a short one. */
const BUNDLED = '@exodus/bytes';

const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => name !== BUNDLED),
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
    // One CommonJS file starts in half the time of ES module chunks. A command's code still runs only if it is used.
    build({
      ...FOR_NODE,
      entryPoints: [source('cli/main.ts')],
      outfile: join(outdir, 'cli.cjs'),
      format: 'cjs',
      define: { 'import.meta.url': 'bundleUrl' },
      banner: { js: "'use strict';\nconst bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
    }),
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
  copyFileSync(source(`../node_modules/${BUNDLED}/LICENSE`), join(outdir, 'exodus-bytes.LICENSE'));
}
