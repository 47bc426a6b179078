import { crc32, deflateSync } from 'node:zlib';
import { expect } from 'vitest';
import type { IndexedPicture, Picture } from '../../src/formats/picture.js';
import { rgbaOf } from '../../src/formats/picture.js';

/** 256 × RGBA with index 1 transparent. Every colour is distinct, but for 11, which repeats 10. */
export function testPalette() {
  const palette = new Uint8Array(1024);
  for (let i = 0; i < 256; i++) palette.set([i, (i * 7) & 255, (i * 13) & 255, i === 1 ? 0 : 255], i * 4);
  palette.copyWithin(44, 40, 44);
  return palette;
}

/** A picture from rows of hex digits, each an index; `.` is the transparent index. */
export function sketch(rows: string[], fields: Partial<IndexedPicture> = {}): IndexedPicture {
  const pixels = Uint8Array.from([...rows.join('')], (digit) => (digit === '.' ? 1 : Number.parseInt(digit, 16)));
  const size = { width: rows[0].length, height: rows.length };
  return { format: 'indexed', ...size, pixels, palette: testPalette(), warnings: [], ...fields };
}

export function asRgba(picture: Picture): Picture {
  const { width, height, hotspot, subject } = picture;
  return { format: 'rgba', width, height, hotspot, subject, pixels: rgbaOf(picture), warnings: [] };
}

/** One row of R, G, B, A colours. */
export function colorRow(...colors: number[][]): Picture {
  return { format: 'rgba', width: colors.length, height: 1, pixels: Uint8Array.from(colors.flat()), warnings: [] };
}

export const entryOf = (palette: Uint8Array, index: number) => [...palette.subarray(index * 4, index * 4 + 4)];

/** Matches a `TaRasterError`, for `toThrow`. */
export const refusal = (code: string, message: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

type RawChunk = [type: string, data: Uint8Array | number[] | string];

const uint32 = (value: number) => [value >>> 24, (value >>> 16) & 255, (value >>> 8) & 255, value & 255];

export function pngFromChunks(chunks: RawChunk[]) {
  const framed = chunks.map(([type, data]) => {
    const content = typeof data === 'string' ? Buffer.from(data, 'latin1') : Buffer.from(data);
    const body = Buffer.concat([Buffer.from(type), content]);
    return Buffer.concat([Buffer.from(uint32(content.length)), body, Buffer.from(uint32(crc32(body)))]);
  });
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...framed]);
}

export function chunksIn(png: Uint8Array) {
  const bytes = Buffer.from(png);
  const chunks: [string, Buffer][] = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    chunks.push([bytes.toString('latin1', at + 4, at + 8), bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at))]);
  }
  return chunks;
}

interface PngRecipe {
  width: number;
  height: number;
  colorType: number;
  depth?: number;
  interlaced?: boolean;
  /** Every channel of every pixel, in reading order. */
  samples: ArrayLike<number>;
  filter?: number;
  chunks?: RawChunk[];
  /** Replaces the pixel data. */
  packed?: Uint8Array;
}

/** The pass in which each pixel of an 8 × 8 tile is stored. */
const ADAM7 = ['16462646', '77777777', '56565656', '77777777', '36463646', '77777777', '56565656', '77777777'];

/** A slow, literal writer of every kind of PNG, as other programs save them. */
export function foreignPng(recipe: PngRecipe) {
  const { width, height, colorType, depth = 8, interlaced = false, samples, filter = 0 } = recipe;
  const channels = samples.length / (width * height);
  const stream: number[] = [];
  for (const pass of interlaced ? '1234567' : '-') {
    let above: number[] = [];
    for (let y = 0; y < height; y++) {
      const columns = [...Array(width).keys()].filter((x) => !interlaced || ADAM7[y % 8][x % 8] === pass);
      if (columns.length === 0) continue;
      const values = columns.flatMap((x) =>
        [...Array(channels).keys()].map((c) => samples[(y * width + x) * channels + c]),
      );
      const bits = values.map((value) => value.toString(2).padStart(depth, '0')).join('');
      const row = (bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2));
      stream.push(filter, ...filtered(row, above, filter, Math.ceil((channels * depth) / 8)));
      above = row;
    }
  }
  return pngFromChunks([
    ['IHDR', [...uint32(width), ...uint32(height), depth, colorType, 0, 0, Number(interlaced)]],
    ...(recipe.chunks ?? []),
    ['IDAT', recipe.packed ?? deflateSync(Uint8Array.from(stream))],
    ['IEND', []],
  ]);
}

function filtered(row: number[], above: number[], filter: number, pixelBytes: number) {
  return row.map((byte, i) => {
    const [a, b, c] = [row[i - pixelBytes] ?? 0, above[i] ?? 0, above[i - pixelBytes] ?? 0];
    const [paeth] = [a, b, c].sort((p, q) => Math.abs(a + b - c - p) - Math.abs(a + b - c - q));
    return (byte - ([0, a, b, (a + b) >> 1, paeth][filter] ?? 0)) & 255;
  });
}
