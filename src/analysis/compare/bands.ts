// Compares pictures that are too large to hold, a strip at a time.

import { counted } from '../../diagnostics/words.js';
import type { BandedPicture, Picture } from '../../formats/picture.js';
import type { Box } from '../../raster/box.js';
import { type CompareOptions, comparePictures, describeFraming, type Verdict } from './compare.js';

const STRIP_ROWS = 256;
const WINDOW_COLUMNS = 512;

export interface BandedVerdict extends Verdict {
  /** The part of both pictures around the first pixel that differs. */
  window?: { box: Box; expected: Picture; actual: Picture };
}

export function compareInBands(
  expected: BandedPicture,
  actual: BandedPicture,
  { maxPixels = 0 }: CompareOptions = {},
): BandedVerdict {
  const framing = describeFraming(expected.head, actual.head);
  if (framing.length > 0) return { same: false, pixels: 0, message: framing.join(' ') };

  const actualStrips = stripsOf(actual);
  let window: BandedVerdict['window'];
  let pixels = 0;
  let top = 0;
  for (const before of stripsOf(expected)) {
    const after = actualStrips.next().value as Picture;
    const comparison = comparePictures(before, after, { mode: 'golden' });
    if (comparison.pixels > 0 && !window) {
      const first = comparison.mask.findIndex((kind) => kind !== 0) % before.width;
      const left = Math.max(0, first - WINDOW_COLUMNS / 2);
      const box = { left, top, width: Math.min(WINDOW_COLUMNS, before.width - left), height: before.height };
      window = { box, expected: columnsOf(before, box), actual: columnsOf(after, box) };
    }
    pixels += comparison.pixels;
    top += before.height;
  }
  if (!window) return { same: true, pixels, message: 'The pictures are the same.' };
  const { left, top: y, width, height } = window.box;
  const message = `It differs in ${counted(pixels, 'pixel')}. The first is in the ${width}×${height} pixels at ${left},${y}.`;
  return { same: pixels <= maxPixels, pixels, message, window };
}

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

function columnsOf(strip: Picture, { left, width }: Box): Picture {
  const depth = bytesPerPixel(strip);
  const pixels = new Uint8Array(width * strip.height * depth);
  for (let y = 0; y < strip.height; y++) {
    const start = (y * strip.width + left) * depth;
    pixels.set(strip.pixels.subarray(start, start + width * depth), y * width * depth);
  }
  return { ...strip, width, pixels };
}
