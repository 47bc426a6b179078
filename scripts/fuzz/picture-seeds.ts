import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { encodePcx } from '../../src/formats/pcx.js';
import { words } from '../writers/hpi-chunk.js';
import { pngChunk } from './checksums.js';
import { COLORS, PALETTE } from './mod.js';

type Part = string | ArrayLike<number>;

const joined = (...parts: Part[]): Buffer =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : Uint8Array.from(part))));

/** Bytes under 5, so that each is a valid PNG filter wherever a row starts, and an index into a short palette. */
const lowBytes = (length: number): Uint8Array => Uint8Array.from({ length }, (_, at) => (at * 3) % 5);
const anyBytes = (length: number): Uint8Array =>
  Uint8Array.from({ length }, (_, at) => (at % 3 === 1 ? 0 : (at >> 2) * 53));

const RGB = PALETTE.filter((_, at) => at % 4 !== 3);

// The pictures below are 4 × 4, but for the GIF and the JPEGs.

export const PCX = {
  indexed: encodePcx(
    { format: 'indexed', width: 4, height: 4, pixels: anyBytes(16), palette: COLORS.palette, warnings: [] },
    COLORS.palette,
  ),
  planes: joined([10, 5, 1, 8, 0, 0, 0, 0, 3, 0, 3, 0], new Uint8Array(53), [3, 4], new Uint8Array(61), lowBytes(48)),
};

const bmp = (bits: number, height: number, compression: number, table: Uint8Array, rows: Uint8Array): Buffer =>
  joined(
    'BM',
    words(0, 0, 54 + table.length, 40, 4, height, (bits << 16) | 1, compression, 0, 0, 0, 0, 0),
    table,
    rows,
  );

export const BMP = {
  indexed: bmp(8, 4, 0, anyBytes(20), lowBytes(16)),
  rgb: bmp(24, -4, 0, new Uint8Array(), anyBytes(48)),
  masks: bmp(32, 4, 3, words(0xff0000, 0xff00, 0xff), anyBytes(64)),
  runs: bmp(4, 4, 2, anyBytes(20), Uint8Array.of(4, 0x12, 0, 0, 0, 3, 0x01, 0x20, 0, 2, 0, 1, 1, 0x30, 0, 1)),
  high: bmp(16, 4, 0, new Uint8Array(), anyBytes(32)),
};

const tga = (type: number, bits: number, mapLength: number, ...body: Part[]): Buffer =>
  joined([2, Math.sign(mapLength), type, 0, 0, mapLength, 0, 24, 0, 0, 0, 0, 4, 0, 4, 0, bits, 0], 'id', ...body);

export const TGA = {
  indexed: tga(1, 8, 5, anyBytes(15), lowBytes(16)),
  grey: tga(11, 8, 0, [0x8b, 7, 3], anyBytes(4)),
  high: tga(2, 16, 0, anyBytes(32)),
  rgb: tga(2, 24, 0, anyBytes(48)),
  runs: tga(10, 32, 0, [0x86], anyBytes(4), [5], anyBytes(24), [0x82], anyBytes(4)),
};

/** A row of a picture of 4 × 1, in which index 0 is transparent. A clear code before each pixel keeps codes at 3 bits. */
function gifFrame(disposal: number, left: number, indices: number[]): Buffer {
  const codes = [...indices.flatMap((index) => [4, index]), 5].reduce((bits, code, at) => bits | (code << (3 * at)), 0);
  const control = [0x21, 0xf9, 4, (disposal << 2) | 1, 0, 0, 0, 0];
  return joined(control, [0x2c, left, 0, 0, 0, indices.length, 0, 1, 0, 0], [2, 4], words(codes), [0]);
}

export const GIF = {
  animated: joined(
    'GIF89a',
    [4, 0, 1, 0, 0x81, 0, 0],
    [0, 0, 0, 10, 0, 0, 20, 0, 0, 30, 0, 0],
    gifFrame(1, 0, [1, 1, 1, 1]),
    gifFrame(3, 0, [0, 2]),
    gifFrame(2, 2, [3]),
    gifFrame(1, 3, [2]),
    ';',
  ),
};

export const JPEG = Object.fromEntries(
  ['restart', 'progressive-restart', 'ycck'].map((name) => [
    name,
    readFileSync(new URL(`../../test/formats/jpegs/${name}.jpg`, import.meta.url)),
  ]),
);

/** The rows are stored and not compressed, so that damage to them reaches the filters and the pixels. */
const png = (colorType: number, depth: number, interlace: number, rowBytes: number, ...chunks: Buffer[]): Buffer =>
  joined(
    '\x89PNG\r\n\x1a\n',
    pngChunk('IHDR', [0, 0, 0, 4, 0, 0, 0, 4, depth, colorType, 0, 0, interlace]),
    ...chunks,
    pngChunk('IDAT', deflateSync(lowBytes(rowBytes), { level: 0 })),
    pngChunk('IEND', []),
  );

export const PNG = {
  indexed: png(
    3,
    4,
    0,
    12,
    pngChunk('PLTE', anyBytes(48)),
    pngChunk('tRNS', [255, 0]),
    pngChunk('tEXt', joined('hotspot\x002,3')),
  ),
  'indexed-interlaced': png(3, 2, 1, 14, pngChunk('PLTE', anyBytes(12))),
  rgba: png(6, 8, 0, 68, pngChunk('zTXt', joined('subject\0\0', deflateSync('unit/tank')))),
  'rgb-interlaced': png(2, 8, 1, 55, pngChunk('tRNS', lowBytes(6))),
  grey: png(
    4,
    16,
    0,
    68,
    pngChunk('iTXt', joined('hotspot\0\0\0\0\x001,1')),
    pngChunk('acTL', [0, 0, 0, 2, 0, 0, 0, 0]),
  ),
};

export const PALETTES = {
  native: PALETTE,
  rgb: RGB,
  act: joined(RGB, [1, 0, 255, 255]),
  riff: joined('RIFF....PAL data....', [0, 3, 16, 0], PALETTE.subarray(0, 64)),
  pcx: PCX.indexed,
};

export const JASC = joined('JASC-PAL\r\n0100\r\n4\r\n0 0 0\r\n128 0 0\r\n10 200 30\r\n255 255 255\r\n');
