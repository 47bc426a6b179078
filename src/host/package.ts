import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { withFile } from './io.js';
import { type FileChange, type SaveOptions, save } from './save.js';

// By the package's own name, so that it holds wherever the bundle lies.
const MANIFEST = 'ta-raster/package.json';
const require = createRequire(import.meta.url);

export function packagePath(...parts: string[]): string {
  return join(dirname(require.resolve(MANIFEST)), ...parts);
}

/** `scenes/` is also a source of its own, with a model for each drawing rule. */
const NOT_OF_THE_MOD = /^(README\.md|scenes[/\\](objects3d|palettes|textures|ta-raster\.json))/;

export function copySample(folder: string, options: SaveOptions): FileChange[] {
  const sample = packagePath('sample');
  const paths = withFile('read', sample, () => readdirSync(sample, { recursive: true, encoding: 'utf8' }));
  return paths
    .sort()
    .filter((path) => !NOT_OF_THE_MOD.test(path) && statSync(join(sample, path)).isFile())
    .flatMap((path) =>
      save([{ file: join(folder, path), contents: readFileSync(join(sample, path)), root: folder }], options),
    );
}
