import { readFileSync, statSync } from 'node:fs';
import { fileError } from '../diagnostics/error.js';
import type { Picture } from '../formats/picture.js';
import { ANIMATED_PNG, readPng } from '../formats/png.js';
import { withFile } from './io.js';

/** The bytes of a PNG in a folder that is compared. A missing file gives the code `not-found`. */
export function goldenBytes(file: string): Uint8Array {
  return withFile('read', file, () => {
    // Reading one would wait for ever.
    if (statSync(file).isFIFO()) throw fileError('io', file, 'it is a pipe, where a picture is needed. Remove it.');
    return readFileSync(file);
  });
}

/** An animation is refused, because a change after its first frame would pass unseen. */
export function readGolden(file: string, bytes = goldenBytes(file)): Picture {
  const picture = readPng(bytes, file);
  if (picture.warnings.some(({ rule }) => rule === ANIMATED_PNG)) {
    throw fileError('unsupported', file, 'this PNG is animated, and only stills are compared. Draw it with --sheet.');
  }
  return picture;
}
