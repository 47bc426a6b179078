// Compares pictures that are too large to hold, a strip at a time.

import { counted } from '../../diagnostics/words.js';
import type { BandedPicture, Picture } from '../../formats/picture.js';
import { type Box, boxBetween, union } from '../../raster/box.js';
import { type CompareOptions, comparePictures, describeFraming, type Verdict } from './compare.js';

const STRIP_ROWS = 256;
/** Differing pixels are counted in squares of this side, which are also the margin around them. */
const BLOCK = 32;
const WINDOW = { width: 640, height: 480 };

export interface BandedVerdict extends Verdict {
  /** The area that has changed, or if that is large, the part of it that has changed most. */
  window?: Box;
}

export function compareInBands(
  expected: BandedPicture,
  actual: BandedPicture,
  { maxPixels = 0 }: CompareOptions = {},
): BandedVerdict {
  const framing = describeFraming(expected.head, actual.head);
  if (framing.length > 0) return { same: false, pixels: 0, message: framing.join(' ') };

  const actualStrips = stripsOf(actual);
  const { width, height } = expected.head;
  const columns = Math.ceil(width / BLOCK);
  const blocks = new Uint16Array(columns * Math.ceil(height / BLOCK));
  let top = 0;
  for (const before of stripsOf(expected)) {
    const { pixels, mask } = comparePictures(before, actualStrips.next().value as Picture, { mode: 'golden' });
    for (let at = 0; pixels > 0 && at < mask.length; at++)
      if (mask[at] !== 0) blocks[Math.floor((top + at / width) / BLOCK) * columns + Math.floor((at % width) / BLOCK)]++;
    top += before.height;
  }
  const pixels = blocks.reduce((sum, count) => sum + count, 0);
  if (pixels === 0) return { same: true, pixels, message: 'The pictures are the same.' };

  const around = (block: number): Box => ({
    left: ((block % columns) - 1) * BLOCK,
    top: (Math.floor(block / columns) - 1) * BLOCK,
    width: 3 * BLOCK,
    height: 3 * BLOCK,
  });
  const densest = around(blocks.indexOf(blocks.reduce((most, count) => Math.max(most, count))));
  const area = blocks.reduce((box, count, block) => (count > 0 ? union(box, around(block)) : box), densest);
  const fits = area.width <= WINDOW.width && area.height <= WINDOW.height;
  const { left, top: y, width: across, height: down } = fits ? area : centredOn(densest);
  const window = boxBetween(
    Math.max(0, left),
    Math.max(0, y),
    Math.min(width, left + across),
    Math.min(height, y + down),
  );
  const place = `the ${window.width}×${window.height} pixels at ${window.left},${window.top}`;
  const message = `It differs in ${counted(pixels, 'pixel')}, ${fits ? 'all in' : 'most densely in'} ${place}.`;
  return { same: pixels <= maxPixels, pixels, message, window };
}

const centredOn = ({ left, top, width, height }: Box): Box => ({
  left: left + (width - WINDOW.width) / 2,
  top: top + (height - WINDOW.height) / 2,
  ...WINDOW,
});

const bytesPerPixel = ({ format }: Picture): number => (format === 'rgba' ? 4 : 1);

/** Each is good only until the next is asked for. */
function* stripsOf({ head, bands }: BandedPicture): Generator<Picture> {
  const rowBytes = head.width * bytesPerPixel(head);
  const strip = new Uint8Array(rowBytes * STRIP_ROWS);
  const pictureOf = (pixels: Uint8Array): Picture => ({
    ...head,
    hotspot: undefined,
    height: pixels.length / rowBytes,
    pixels,
  });
  let filled = 0;
  for (const band of bands()) {
    for (let at = 0; at < band.length; ) {
      const part = band.subarray(at, at + strip.length - filled);
      strip.set(part, filled);
      at += part.length;
      filled = (filled + part.length) % strip.length;
      if (filled === 0) yield pictureOf(strip);
    }
  }
  if (filled > 0) yield pictureOf(strip.subarray(0, filled));
}

/** Goes through the picture only as far as the part reaches. */
export function cutFrom(picture: BandedPicture, { left, top, width, height }: Box): Picture {
  const depth = bytesPerPixel(picture.head);
  const pixels = new Uint8Array(width * height * depth);
  let y = -top;
  for (const strip of stripsOf(picture)) {
    for (let row = 0; row < strip.height; row++, y++) {
      const start = (row * strip.width + left) * depth;
      if (y >= 0 && y < height) pixels.set(strip.pixels.subarray(start, start + width * depth), y * width * depth);
    }
    if (y >= height) break;
  }
  return { ...picture.head, hotspot: undefined, width, height, pixels };
}
