// What BMP and TGA share, and the check of a size, which PCX needs too.
import { fileError } from '../diagnostics/error.js';
import { checkPictureSize } from '../diagnostics/limits.js';
import type { Picture } from './picture.js';

/** Unpacked rows as BMP and TGA store them: palette indices, or colours as B, G, R and perhaps a fourth byte. */
interface Bitmap {
  width: number;
  height: number;
  rows: Uint8Array;
  /** With any padding. */
  rowBytes: number;
  pixelBytes: number;
  topFirst: boolean;
  hasAlpha: boolean;
  /** 256 × RGBA, when the pixels are indices. */
  palette: Uint8Array | undefined;
}

/** Checks the size that a file's header states. */
export function checkSize(width: number, height: number, file: string): void {
  if (width < 1 || height < 1) {
    throw fileError('malformed', file, `its size is ${width}×${height}. The file is damaged; replace it.`);
  }
  checkPictureSize(width, height, file);
}

export function bitmapPicture(bitmap: Bitmap): Picture {
  const { width, height, rowBytes, pixelBytes, palette } = bitmap;
  const pixels = new Uint8Array(width * height * (palette ? 1 : 4));
  for (let y = 0; y < height; y++) {
    const start = (bitmap.topFirst ? y : height - 1 - y) * rowBytes;
    const row = bitmap.rows.subarray(start, start + width * pixelBytes);
    if (palette) pixels.set(row, y * width);
    else copyAsRgba(row, pixelBytes, bitmap.hasAlpha, pixels.subarray(y * width * 4));
  }
  const common = { width, height, pixels, warnings: [] };
  return palette ? { ...common, format: 'indexed', palette } : { ...common, format: 'rgba' };
}

/** A table of B, G, R entries from index `first` on, as 256 × RGBA. Entries that it lacks are black. */
export function bitmapPalette(table: Uint8Array, entryBytes: number, first = 0): Uint8Array {
  const palette = Uint8Array.from({ length: 1024 }, (_, i) => (i % 4 === 3 ? 255 : 0));
  copyAsRgba(table, entryBytes, false, palette.subarray(first * 4));
  return palette;
}

function copyAsRgba(stored: Uint8Array, pixelBytes: number, hasAlpha: boolean, colors: Uint8Array): void {
  for (let from = 0, to = 0; from + pixelBytes <= stored.length && to < colors.length; from += pixelBytes, to += 4) {
    colors[to] = stored[from + 2];
    colors[to + 1] = stored[from + 1];
    colors[to + 2] = stored[from];
    colors[to + 3] = hasAlpha ? stored[from + 3] : 255;
  }
}
