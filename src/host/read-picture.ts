import { readFileSync, statSync } from 'node:fs';
import { fileError } from '../diagnostics/error.js';
import { isJpeg, readPicture } from '../formats/any-picture.js';
import type { Picture } from '../formats/picture.js';
import { ANIMATED_PNG, readPng } from '../formats/png.js';
import { readFile, withFile } from './io.js';

/** A frame buffer's alpha means nothing, and capture programs save it as they find it. So the picture is opaque. */
export function readScreenshot(file: string): Picture {
  const bytes = readFile(file);
  if (isJpeg(bytes)) {
    const problem = "this is a JPEG, which is lossy: its colours are no longer the game's, even if it is converted.";
    throw fileError('unsupported', file, `${problem} Take the screenshot again as PNG, PCX, BMP or TGA.`);
  }
  const picture = readPicture(bytes, file);
  const colors = picture.format === 'indexed' ? picture.palette : picture.pixels;
  for (let at = 3; at < colors.length; at += 4) colors[at] = 255;
  return picture;
}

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
