// What BMP and TGA share, and the check of a size, which other formats need too.
import { fileError } from '../diagnostics/error.js';
import { checkPictureSize } from '../diagnostics/limits.js';
import type { Picture } from './picture.js';

/** The bits of a little-endian pixel that hold each channel. Without an alpha mask, all is opaque. */
export type Masks = readonly [red: number, green: number, blue: number, alpha: number];

export const BGR: Masks = [0xff0000, 0xff00, 0xff, 0];
export const BGR_555: Masks = [0x7c00, 0x3e0, 0x1f, 0];

/** Unpacked rows as BMP and TGA store them. */
interface Bitmap {
  width: number;
  height: number;
  rows: Uint8Array;
  /** With any padding. */
  rowBytes: number;
  pixelBits: number;
  topFirst: boolean;
  rightFirst?: boolean;
  /** A palette of 256 × RGBA, if the pixels are indices. */
  colors: Uint8Array | Masks;
}

/** Checks the size that a file's header states. */
export function checkSize(width: number, height: number, file: string): void {
  if (width < 1 || height < 1) {
    throw fileError('malformed', file, `its size is ${width}×${height}. The file is damaged; replace it.`);
  }
  checkPictureSize(width, height, file);
}

export function bitmapPicture(bitmap: Bitmap): Picture {
  const { width, height, rows, rowBytes, pixelBits, colors } = bitmap;
  const isIndexed = colors instanceof Uint8Array;
  const pixels = new Uint8Array(width * height * (isIndexed ? 1 : 4));
  const units = isIndexed ? pixels : new Uint32Array(pixels.buffer);
  for (let y = 0; y < height; y++) {
    const start = (bitmap.topFirst ? y : height - 1 - y) * rowBytes;
    const row = rows.subarray(start, start + Math.ceil((width * pixelBits) / 8));
    if (isIndexed) copyIndices(row, pixelBits, pixels.subarray(y * width, (y + 1) * width));
    else copyAsRgba(row, pixelBits / 8, colors, pixels.subarray(y * width * 4));
    if (bitmap.rightFirst) units.subarray(y * width, (y + 1) * width).reverse();
  }
  const common = { width, height, pixels, warnings: [] };
  if (isIndexed) return { ...common, format: 'indexed', palette: colors };
  fillUnusedAlpha(pixels);
  return { ...common, format: 'rgba' };
}

/** A table of colours from index `first` on, as 256 × RGBA. Entries that it lacks are black. */
export function bitmapPalette(table: Uint8Array, entryBytes: number, masks: Masks, first = 0): Uint8Array {
  const palette = Uint8Array.from({ length: 1024 }, (_, i) => (i % 4 === 3 ? 255 : 0));
  const listed = palette.subarray(first * 4, (first + Math.floor(table.length / entryBytes)) * 4);
  copyAsRgba(table, entryBytes, masks, listed);
  fillUnusedAlpha(listed);
  return palette;
}

function copyIndices(stored: Uint8Array, bits: number, indices: Uint8Array): void {
  for (let x = 0, bit = 0; x < indices.length; x++, bit += bits) {
    indices[x] = (stored[bit >> 3] >> (8 - bits - (bit & 7))) & ((1 << bits) - 1);
  }
}

function copyAsRgba(stored: Uint8Array, pixelBytes: number, masks: Masks, colors: Uint8Array): void {
  for (let from = 0, to = 0; from + pixelBytes <= stored.length && to < colors.length; from += pixelBytes, to += 4) {
    let pixel = 0;
    for (let byte = 0; byte < pixelBytes; byte++) pixel |= stored[from + byte] << (8 * byte);
    for (let channel = 0; channel < 4; channel++) {
      const mask = masks[channel];
      colors[to + channel] = mask && Math.round((((pixel & mask) >>> 0) * 255) / mask);
    }
  }
}

/** Many programs write an alpha channel and leave it at 0. */
function fillUnusedAlpha(colors: Uint8Array): void {
  for (let at = 3; at < colors.length; at += 4) if (colors[at] !== 0) return;
  for (let at = 3; at < colors.length; at += 4) colors[at] = 255;
}
