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

// Every picture below is 4 × 4.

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
};

const tga = (type: number, bits: number, mapLength: number, ...body: Part[]): Buffer =>
  joined([2, Math.sign(mapLength), type, 0, 0, mapLength, 0, 24, 0, 0, 0, 0, 4, 0, 4, 0, bits, 0], 'id', ...body);

export const TGA = {
  indexed: tga(1, 8, 5, anyBytes(15), lowBytes(16)),
  rgb: tga(2, 24, 0, anyBytes(48)),
  runs: tga(10, 32, 0, [0x86], anyBytes(4), [5], anyBytes(24), [0x82], anyBytes(4)),
};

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
