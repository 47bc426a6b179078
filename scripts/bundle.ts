import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BuildOptions, Plugin } from 'esbuild';
import { unicodeEscape } from '../src/diagnostics/words.js';
import { buildKernel } from './kernel.js';
import { build } from './licenses.js';

const source = (path: string): string => fileURLToPath(new URL(`../src/${path}`, import.meta.url));

/** Where in src/web each page's script and style start. */
const PAGES = { gallery: 'gallery/page', report: 'report/page', explorer: 'explorer/page/app' };

const { dependencies, peerDependencies } = JSON.parse(readFileSync(source('../package.json'), 'utf8'));

/** Every run needs a small part of these, and loading them whole would add a sixth to a short one. */
const BUNDLED = ['@exodus/bytes', 'valibot'];

const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !BUNDLED.includes(name)),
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
  saveBytecode(outdir);
}

/** Commander loads `child_process`, and Node's networking with it, for commands that are programs. Ours are not. */
const WITHOUT_SUBPROGRAMS: Plugin = {
  name: 'without-subprograms',
  setup({ onLoad }) {
    onLoad({ filter: /commander.lib.command\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("require('node:child_process')", 'undefined'),
    }));
  },
};

/** One file starts in half the time of ES module chunks. A command's code still runs only if it is used. */
async function bundleCommandLine(outdir: string): Promise<void> {
  const outfile = join(outdir, 'cli.cjs');
  await build({ ...FOR_NODE, entryPoints: [source('cli/start.ts')], outfile, format: 'cjs' });
  const { outputFiles } = await build({
    ...FOR_NODE,
    // Every run loads these two, and inside the bundle they get their bytecode saved too.
    external: FOR_NODE.external?.filter((name) => name !== 'commander' && name !== 'fastest-levenshtein'),
    entryPoints: [source('cli/main.ts')],
    format: 'cjs',
    write: false,
    plugins: [WITHOUT_SUBPROGRAMS],
    // Every run reads all of it.
    minifyWhitespace: true,
    lineLimit: 200,
    // A plain script has no `import()`.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: {
      js: "(function (require, file) {\n'use strict';\nconst bundleUrl = require('node:url').pathToFileURL(file).href;",
    },
    footer: { js: '})' },
  });
  // V8 holds a source that is all ASCII in half the memory.
  writeFileSync(join(outdir, 'main.cjs'), outputFiles[0].text.replace(/[^\0-\x7f]/g, unicodeEscape));
}

/** V8 compiles a function when it is first called, so the bytecode comes from real runs. Each adds to the last. */
function saveBytecode(outdir: string): void {
  const pictures = join(outdir, 'pictures');
  const batch = ['batch', source('../sample'), '-o', pictures, '--no-config', '--jobs', '1'];
  const node = ['--require', source('../scripts/save-bytecode.cjs'), join(outdir, 'cli.cjs')];
  for (const look of [[], ['--size', '16', '--action', 'move']])
    spawnSync(process.execPath, [...node, ...batch, ...look]);
  rmSync(pictures, { recursive: true, force: true });
}
