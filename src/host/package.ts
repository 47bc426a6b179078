import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// By the package's own name, so that it holds wherever the bundle lies.
const MANIFEST = 'ta-raster/package.json';
const require = createRequire(import.meta.url);

export function packagePath(...parts: string[]): string {
  return join(dirname(require.resolve(MANIFEST)), ...parts);
}
