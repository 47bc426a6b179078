// The library's browser build stays small by reading no JPEG or true-colour PNG. The page must read what Node does.

// @ts-expect-error It has no types.
import { JpegImage } from 'inkjet/build/lib/backend/jpg.js';
import type { Platform } from '../../../formats/platform.js';
import { COLOR_TYPE, inflateRows, readChunks, unfilter } from '../../../formats/png.js';

/** For each colour type, which of a pixel's samples are its red, green, blue and alpha. */
const CHANNELS: Record<number, number[]> = {
  [COLOR_TYPE.grey]: [0, 0, 0],
  [COLOR_TYPE.greyAlpha]: [0, 0, 0, 1],
  [COLOR_TYPE.rgb]: [0, 1, 2],
  [COLOR_TYPE.rgba]: [0, 1, 2, 3],
};

/** A canvas would round the colours of translucent pixels, and pngjs needs Node. This gives the bytes that pngjs does. */
function decodeTrueColor(png: Uint8Array, file: string): Uint8Array {
  const { header, chunks, packed } = readChunks(png, file);
  const { width, height, depth, colorType, grids } = header;
  const rows = inflateRows(packed, header, file);
  const channels = CHANNELS[colorType];
  const count = Math.max(...channels) + 1;
  const most = 2 ** depth - 1;
  const key = channels.length === 3 ? chunks.get('tRNS') : undefined;
  const pixels = new Uint8Array(width * height * 4);
  let at = 0;
  for (const { left, top, across, down, rowBytes } of grids) {
    let above: Uint8Array = new Uint8Array(rowBytes);
    for (let y = top; y < height; y += down, at += rowBytes + 1) {
      const row = rows.subarray(at + 1, at + 1 + rowBytes);
      unfilter(rows[at], row, above, Math.ceil((count * depth) / 8), file);
      above = row;
      for (let x = left, first = 0; x < width; x += across, first += count) {
        const samples = channels.map((channel) => sampleAt(row, first + channel, depth));
        if (key && samples.every((sample, index) => sample === sampleAt(key, channels[index], 16))) continue;
        for (let index = 0; index < 4; index++)
          pixels[(y * width + x) * 4 + index] = Math.round(((samples[index] ?? most) * 255) / most);
      }
    }
  }
  return pixels;
}

function sampleAt(bytes: Uint8Array, index: number, depth: number): number {
  if (depth === 16) return (bytes[2 * index] << 8) | bytes[2 * index + 1];
  const bit = index * depth;
  return (bytes[bit >> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
}

export const DECODERS: Partial<Platform> = { decodeTrueColor, jpegDecoder: () => new JpegImage() };
