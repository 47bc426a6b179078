// Module hooks with which Node itself loads our TypeScript. Vite's runner reads each imported name through a getter, and
// tsx names each closure as it is made: under either, hot loops are several times as slow as in the bundle.
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transform } from 'esbuild';

/** Our imports say `.js`, for a file that is `.ts` or `.tsx`. */
export function resolve(specifier, context, next) {
  // The browser's platform gets gifenc's ES module from the bundler. Node would take the other, which hides its names.
  if (specifier === 'gifenc') {
    return {
      url: new URL('../../node_modules/gifenc/dist/gifenc.esm.js', import.meta.url).href,
      format: 'module',
      shortCircuit: true,
    };
  }
  if (!/^\..*\.js$/.test(specifier) || context.parentURL.includes('/node_modules/')) return next(specifier, context);
  const sources = ['.ts', '.tsx'].map((extension) => specifier.replace(/\.js$/, extension));
  return next(sources.find((source) => existsSync(new URL(source, context.parentURL))) ?? specifier, context);
}

export async function load(url, context, next) {
  const loader = url.match(/^file:.*\.(tsx?)(\?|$)/)?.[1];
  if (!loader) return next(url, context);
  const sourcefile = fileURLToPath(url);
  const { code } = await transform(readFileSync(sourcefile), {
    loader,
    sourcefile,
    sourcemap: 'inline',
    sourcesContent: false,
    target: `node${process.versions.node}`,
    jsx: 'automatic',
    jsxImportSource: 'preact',
  });
  return { format: 'module', source: code, shortCircuit: true };
}
