import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { withFile } from './io.js';
import { packagePath } from './package.js';
import { readIfPresent } from './read.js';
import { writeWhole } from './write.js';

/** `scenes/` is also a source of its own, with a model for each drawing rule. */
const NOT_OF_THE_MOD = /^(README\.md|scenes[/\\](objects3d|palettes|textures|ta-raster\.json))/;

/** Copies the sample mod's files that a folder lacks, and gives the names of those that are there but differ. */
export function copySample(folder: string): string[] {
  const sample = packagePath('sample');
  const kept: string[] = [];
  const paths = withFile('read', sample, () => readdirSync(sample, { recursive: true, encoding: 'utf8' }));
  for (const path of paths.sort()) {
    if (NOT_OF_THE_MOD.test(path) || !statSync(join(sample, path)).isFile()) continue;
    const original = readFileSync(join(sample, path));
    const copy = readIfPresent(join(folder, path));
    if (!copy) writeWhole(join(folder, path), original);
    else if (!copy.equals(original)) kept.push(path);
  }
  return kept;
}
