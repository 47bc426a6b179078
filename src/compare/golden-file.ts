import { readFileSync } from 'node:fs';
import { fileError } from '../diagnostics/error.js';
import type { Picture } from '../formats/picture.js';
import { ANIMATED_PNG, readPng } from '../formats/png.js';
import { withFile } from '../node/io.js';

/**
 * Reads a PNG that is to be compared. A missing file gives the code `not-found`. An animation is refused, because a
 * change after its first frame would pass unseen.
 */
export function readGolden(file: string): Picture {
  const bytes = withFile('read', file, () => readFileSync(file));
  const picture = readPng(bytes, file);
  if (picture.warnings.some(({ rule }) => rule === ANIMATED_PNG)) {
    throw fileError('unsupported', file, 'this PNG is animated, and only stills are compared. Draw it with --sheet.');
  }
  return picture;
}
