import { fileError } from '../diagnostics/error.js';
import { checkSize } from './bitmap.js';
import { ByteReader } from './bytes.js';
import { checkPicture, type Picture } from './picture.js';
import { blendingQuantizer, type Dither, isPictureColor, quantize } from './quantize.js';

const HEADER_BYTES = 128;
/** The end of the header, which no reader looks at. */
export const SPARE_HEADER_BYTES = { start: 74, length: 54 };
const PALETTE_BYTES = 768;
const PALETTE_MARK = 0x0c;

/** A byte with both top bits set repeats the next one; its other bits are the count. */
const RUN = 0xc0;
const LONGEST_RUN = 63;

/** A unit picture as the game loads it, in the indices of `palette` (256 × RGBA), with index 0 behind it. */
export function encodePcx(picture: Picture, palette: Uint8Array, dither?: Dither): Uint8Array {
  checkPicture(picture);
  const { width, height } = picture;
  const keeps = (index: number): boolean =>
    picture.format === 'indexed' &&
    isPictureColor(index) &&
    picture.palette[index * 4 + 3] === 255 &&
    [0, 1, 2].every((channel) => picture.palette[index * 4 + channel] === palette[index * 4 + channel]);
  const indices = quantize(picture, blendingQuantizer(palette), keeps, dither);
  const bytes = new Uint8Array(HEADER_BYTES + 2 * indices.length + 1 + PALETTE_BYTES);
  bytes.set(headerFor(width, height));
  let at = HEADER_BYTES;
  for (let y = 0; y < height; y++) at = packRow(indices.subarray(y * width, (y + 1) * width), bytes, at);
  bytes[at++] = PALETTE_MARK;
  for (let i = 0; i < palette.length; i++) if (i % 4 !== 3) bytes[at++] = palette[i];
  return bytes.slice(0, at);
}

function headerFor(width: number, height: number): Uint8Array {
  const header = new Uint8Array(HEADER_BYTES);
  const view = new DataView(header.buffer);
  header.set([0x0a, 5, 1, 8]);
  view.setUint16(8, width - 1, true);
  view.setUint16(10, height - 1, true);
  view.setUint16(12, 72, true);
  view.setUint16(14, 72, true);
  header[65] = 1;
  // The format asks for rows of even length, but the game would take the padding for pixels.
  view.setUint16(66, width, true);
  return header;
}

function packRow(row: Uint8Array, bytes: Uint8Array, start: number): number {
  let at = start;
  for (let x = 0; x < row.length; ) {
    let count = 1;
    while (count < LONGEST_RUN && x + count < row.length && row[x + count] === row[x]) count++;
    if (count > 1 || row[x] >= RUN) bytes[at++] = RUN | count;
    bytes[at++] = row[x];
    x += count;
  }
  return at;
}

export interface PcxHeader extends Layout {
  version: number;
  /** In each plane of a pixel. */
  bits: number;
}

export function readPcxHeader(bytes: Uint8Array, file: string): PcxHeader {
  const reader = new ByteReader(bytes, file);
  reader.require(0, HEADER_BYTES, 'the PCX header');
  if (bytes[0] !== 0x0a) throw reader.malformed('this is not a PCX picture. Save it as a 256-colour PCX.');
  const width = reader.u16(8) - reader.u16(4) + 1;
  const height = reader.u16(10) - reader.u16(6) + 1;
  return { version: bytes[1], bits: bytes[3], planes: bytes[65], width, height, rowBytes: reader.u16(66) };
}

/** One plane gives indices and the file's own palette; three give RGBA. Nothing is transparent. */
export function readPcx(bytes: Uint8Array, file: string): Picture {
  const { bits, planes, width, height, rowBytes: statedRowBytes } = readPcxHeader(bytes, file);
  if (bits !== 8 || (planes !== 1 && planes !== 3)) {
    const problem = `a PCX of ${planes} × ${bits} bits a pixel is not read. Save it with 256 colours.`;
    throw fileError('unsupported', file, problem);
  }
  checkSize(width, height, file);
  const packed = bytes.subarray(HEADER_BYTES, planes === 1 ? -PALETTE_BYTES : undefined);
  const unpack = (rowBytes: number): Uint8Array | undefined => unpackRows(packed, { width, height, planes, rowBytes });
  // The game ignores the stated length of a row, so files that state a wrong one go unnoticed.
  const pixels = unpack(Math.max(width, statedRowBytes)) ?? unpack(width);
  if (!pixels)
    throw fileError('malformed', file, 'the PCX is truncated: it ends before its last row and palette. Replace it.');
  if (planes === 3) return { format: 'rgba', width, height, pixels, warnings: [] };
  const colors = bytes.subarray(-PALETTE_BYTES);
  const palette = new Uint8Array(1024).map((_, i) => (i % 4 === 3 ? 255 : colors[i - (i >> 2)]));
  return { format: 'indexed', width, height, pixels, palette, warnings: [] };
}

interface Layout {
  width: number;
  height: number;
  planes: number;
  /** Of one plane, with its padding. */
  rowBytes: number;
}

/** Undefined if the data ends too soon. As in the game, a run stops at the end of its row. */
function unpackRows(packed: Uint8Array, { width, height, planes, rowBytes }: Layout): Uint8Array | undefined {
  const pixels = new Uint8Array(width * height * (planes === 1 ? 1 : 4));
  const row = new Uint8Array(rowBytes * planes);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < row.length; ) {
      const count = packed[at] >= RUN ? packed[at++] - RUN : 1;
      if (at >= packed.length) return undefined;
      for (const end = Math.min(x + count, row.length); x < end; x++) row[x] = packed[at];
      at++;
    }
    if (planes === 1) pixels.set(row.subarray(0, width), y * width);
    else interleave(row, rowBytes, pixels.subarray(y * width * 4, (y + 1) * width * 4));
  }
  return pixels;
}

function interleave(row: Uint8Array, rowBytes: number, colors: Uint8Array): void {
  for (let i = 0; i < colors.length; i++) colors[i] = i % 4 === 3 ? 255 : row[(i % 4) * rowBytes + (i >> 2)];
}
