import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BuildOptions } from 'esbuild';
import { zipSync } from 'fflate';
import { standalonePage } from '../src/web/explorer/html.js';
import { build } from './licenses.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** inkjet's own licence is MIT, but the one file that we take from it is not. */
const JPEG_NOTICE = `/*! This file contains the JPEG decoder of PDF.js. Copyright 2014 Mozilla Foundation.
Licensed under the Apache License, Version 2.0: http://www.apache.org/licenses/LICENSE-2.0 */`;

async function bundled(file: string, options: BuildOptions = {}): Promise<string> {
  const entryPoints = [join(ROOT, 'src', file)];
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints,
    bundle: true,
    minify: true,
    target: 'es2022',
    write: false,
    metafile: true,
    // glTF-Transform names these in a class that is shaken out.
    external: ['node:fs', 'node:path'],
  });
  const [imported] = Object.values(metafile.outputs)[0].imports;
  if (imported) throw new Error(`The bundle of ${file} needs ${imported.path}, which no browser has.`);
  const text = outputFiles[0].text.trim();
  if (/<\/script|<!--/i.test(text)) throw new Error(`The bundle of ${file} would end its element in the page.`);
  return text;
}

function sampleZip(): string {
  const folder = join(ROOT, 'sample');
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const files = paths
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => [path.replaceAll(sep, '/'), readFileSync(join(folder, path))]);
  // With a fixed date, each build gives the same page.
  return Buffer.from(zipSync(Object.fromEntries(files), { mtime: new Date(1997, 8, 30) })).toString('base64');
}

/** Makes ta-raster.html: the explorer's page, with its request handler as a worker, and the sample mod. */
export async function bundleStandalone(outdir: string): Promise<void> {
  const [script, style, worker] = await Promise.all([
    bundled('web/explorer/standalone/page.tsx'),
    bundled('web/explorer/standalone/page.css'),
    // The JPEG decoder reads a variable that it never declares.
    bundled('cli/dropped.ts', { define: { verbosity: '0' }, footer: { js: JPEG_NOTICE } }),
  ]);
  const license = readFileSync(join(ROOT, 'LICENSE'), 'utf8');
  mkdirSync(outdir, { recursive: true });
  writeFileSync(
    join(outdir, 'ta-raster.html'),
    standalonePage({ script, style }, { worker, sample: sampleZip(), license }),
  );
}
