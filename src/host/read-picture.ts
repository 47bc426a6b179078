import { readFileSync } from 'node:fs';
import { fileError } from '../diagnostics/error.js';
import { isJpeg, readPicture } from '../formats/any-picture.js';
import type { Picture } from '../formats/picture.js';
import { withFile } from './io.js';

/** A frame buffer's alpha means nothing, and capture programs save it as they find it. So the picture is opaque. */
export function readScreenshot(file: string): Picture {
  const bytes = withFile('read', file, () => readFileSync(file));
  if (isJpeg(bytes)) {
    const problem = "this is a JPEG, which is lossy: its colours are no longer the game's, even if it is converted.";
    throw fileError('unsupported', file, `${problem} Take the screenshot again as PNG, PCX, BMP or TGA.`);
  }
  const picture = readPicture(bytes, file);
  const colors = picture.format === 'indexed' ? picture.palette : picture.pixels;
  for (let at = 3; at < colors.length; at += 4) colors[at] = 255;
  return picture;
}
