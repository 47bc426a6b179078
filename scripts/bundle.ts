import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const NODE_ENTRIES = { cli: 'cli/main.ts', worker: 'batch/worker.ts', index: 'index.ts', vitest: 'vitest.ts' };

/** Bundles the package into a folder of this checkout. Chunks lie side by side, so each finds the worker and pages. */
export async function bundle(outdir: string): Promise<void> {
  rmSync(outdir, { recursive: true, force: true });
  const entryPoints = Object.entries(NODE_ENTRIES).map(([out, file]) => ({ out, in: join(root, 'src', file) }));
  const pages = join(root, 'src/web/pages');
  await Promise.all([
    build({
      entryPoints,
      outdir,
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node20.19',
      packages: 'external',
      // Bundling turns constants into variables, unless this inlines them. Names stay, for stack traces.
      minifySyntax: true,
    }),
    build({
      entryPoints: readdirSync(pages).map((name) => join(pages, name)),
      outdir: join(outdir, 'pages'),
      bundle: true,
      minify: true,
      target: 'es2022',
    }),
  ]);
}
