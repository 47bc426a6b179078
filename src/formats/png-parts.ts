// Reads a PNG that is too large to hold, some rows at a time.

import { platform } from '#platform';
import { attempt, TaRasterError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { concatBytes } from './bytes.js';
import { type BandedPicture, inOneBand, type Picture } from './picture.js';
import {
  COLOR_TYPE,
  damagedPng,
  labelsOf,
  type PngHeader,
  paletteOf,
  readChunks,
  readPng,
  spread,
  unfilter,
} from './png.js';

/** Takes a picture of any size that a map can have. */
export function readPngBands(bytes: Uint8Array, file: string): BandedPicture {
  const whole = attempt(() => readPng(bytes, file));
  if (!(whole instanceof TaRasterError)) return inOneBand(whole);
  if (whole.code !== 'limit') throw whole;

  const { header, chunks, packed } = readChunks(bytes, file);
  const { width, height, depth, colorType, grids } = header;
  checkLimit('viewSide', Math.max(width, height), file);
  const isIndexed = colorType === COLOR_TYPE.palette;
  const isTrueColor = depth === 8 && (colorType === COLOR_TYPE.rgb || colorType === COLOR_TYPE.rgba);
  if (grids.length > 1 || !(isIndexed || isTrueColor)) throw whole;
  const common = { width, height, ...labelsOf(bytes), pixels: new Uint8Array(), warnings: [] };
  const head: Picture = isIndexed
    ? { ...common, format: 'indexed', palette: paletteOf(chunks, file) }
    : { ...common, format: 'rgba' };
  return { head, bands: () => rowsOf(packed, header, file) };
}

/** One step unpacks to 64 MiB at most. */
const STEP_BYTES = 65_536;

function* rowsOf(packed: Uint8Array, header: PngHeader, file: string): Generator<Uint8Array> {
  const { width, height, grids } = header;
  const stride = grids[0].rowBytes + 1;
  const pixelBytes = Math.ceil(grids[0].rowBytes / width);
  let pending: Uint8Array = new Uint8Array();
  const stream = platform.inflateInSteps((part) => {
    pending = concatBytes([pending, part]);
  });
  let above: Uint8Array = new Uint8Array(stride - 1);
  let y = 0;
  for (let at = 0; at < packed.length && y < height; at += STEP_BYTES) {
    try {
      stream.push(packed.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= packed.length);
    } catch (error) {
      throw damagedPng(file, `its pixel data cannot be unpacked (${(error as Error).message})`);
    }
    for (; pending.length >= stride && y < height; y++, pending = pending.subarray(stride)) {
      const row = pending.subarray(1, stride);
      unfilter(pending[0], row, above, pixelBytes, file);
      above = row;
      yield pixelsOf(row, header);
    }
  }
  if (y < height) throw damagedPng(file, `it holds fewer than its ${width}×${height} pixels`);
}

function pixelsOf(row: Uint8Array, { width, depth, colorType, grids }: PngHeader): Uint8Array {
  if (colorType === COLOR_TYPE.rgb) {
    const rgba = new Uint8Array(width * 4).fill(255);
    for (let at = 0; at < row.length; at++) rgba[at + Math.floor(at / 3)] = row[at];
    return rgba;
  }
  if (depth === 8) return row;
  const indices = new Uint8Array(width);
  spread(row, depth, grids[0], indices, 0);
  return indices;
}
