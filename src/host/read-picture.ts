import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { fileError } from '../diagnostics/error.js';
import { readBmp } from '../formats/bmp.js';
import { readPcx } from '../formats/pcx.js';
import type { Picture } from '../formats/picture.js';
import { ANIMATED_PNG, readPng } from '../formats/png.js';
import { readTga } from '../formats/tga.js';
import { withFile } from './io.js';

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

/** By their first bytes. The game's own screenshots are PCX. */
const READERS: [start: string, read: typeof readPng][] = [
  ['\x89PNG', readPng],
  ['BM', readBmp],
  ['\n', readPcx],
];

/** Reads a PNG, PCX, BMP or TGA. */
export function readScreenshot(file: string): Picture {
  const bytes = withFile('read', file, () => readFileSync(file));
  const start = bytes.toString('latin1', 0, 4);
  if (start.startsWith('\xff\xd8\xff')) {
    const problem = "this is a JPEG, which is lossy: its colours are no longer the game's, even if it is converted.";
    throw fileError('unsupported', file, `${problem} Take the screenshot again as PNG, PCX, BMP or TGA.`);
  }
  // A TGA has no signature, and the PNG reader says best what any other file is.
  const isTga = extname(file).toLowerCase() === '.tga';
  const read = READERS.find(([signature]) => start.startsWith(signature))?.[1] ?? (isTga ? readTga : readPng);
  return read(bytes, file);
}
