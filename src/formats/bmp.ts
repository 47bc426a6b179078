// Ours, since the libraries that read BMP well need Node's Buffer, and a browser reads Spring's textures too.
import { fileError } from '../diagnostics/error.js';
import { BGR, BGR_555, bitmapPalette, bitmapPicture, checkSize, type Masks } from './bitmap.js';
import { ByteReader } from './bytes.js';
import type { Picture } from './picture.js';

const FILE_HEADER_BYTES = 14;
const OS2_HEADER_BYTES = 12;
const FIRST_HEADER_WITH_ALPHA = 56;
const MASKS_AT = 54;

const [UNCOMPRESSED, RLE_8, RLE_4, BIT_FIELDS, ALPHA_BIT_FIELDS] = [0, 1, 2, 3, 6];

/** The bits a pixel that each compression allows. */
const DEPTHS = new Map([
  [UNCOMPRESSED, [1, 2, 4, 8, 16, 24, 32]],
  [RLE_8, [8]],
  [RLE_4, [4]],
  [BIT_FIELDS, [16, 32]],
  [ALPHA_BIT_FIELDS, [16, 32]],
]);

/** A BMP of up to 8 bits gives indices and its own palette, and any other gives RGBA. */
export function readBmp(bytes: Uint8Array, file: string): Picture {
  const reader = new ByteReader(bytes, file);
  reader.require(0, FILE_HEADER_BYTES + OS2_HEADER_BYTES, 'the BMP header');
  if (reader.text(0, 2) !== 'BM') throw reader.malformed('this is not a BMP picture. Save it as a 24-bit BMP.');
  const [rowsAt, headerBytes] = [reader.u32(10), reader.u32(14)];
  const isOs2 = headerBytes === OS2_HEADER_BYTES;
  const [width, signedHeight, bits] = isOs2
    ? [reader.u16(18), reader.u16(20), reader.u16(24)]
    : [reader.i32(18), reader.i32(22), reader.u16(28)];
  const compression = headerBytes < 20 ? UNCOMPRESSED : reader.u32(30);
  if (!DEPTHS.get(compression)?.includes(bits)) {
    const kind = `a BMP of ${bits} bits a pixel with compression ${compression}`;
    throw fileError('unsupported', file, `${kind} is not read. Save it as an uncompressed 24-bit BMP.`);
  }
  const height = Math.abs(signedHeight);
  checkSize(width, height, file);

  // The table fills the space between the header and the pixels, whatever count the header states.
  const table = bytes.subarray(FILE_HEADER_BYTES + headerBytes, rowsAt);
  if (bits <= 8 && table.length < 3)
    throw reader.malformed('this BMP has no palette. The file is damaged; replace it.');
  const colors = bits <= 8 ? bitmapPalette(table, isOs2 ? 3 : 4, BGR) : masksOf(reader, compression, bits);
  const common = { width, height, topFirst: signedHeight < 0, colors };
  if (compression === RLE_8 || compression === RLE_4) {
    return bitmapPicture({
      ...common,
      rows: unpack(reader, rowsAt, width, height, bits),
      rowBytes: width,
      pixelBits: 8,
    });
  }
  const usedBytes = Math.ceil((width * bits) / 8);
  const rowBytes = (usedBytes + 3) & ~3;
  // Some programs leave out the last row's padding.
  const rows = reader.slice(rowsAt, rowBytes * (height - 1) + usedBytes, 'the pixel data');
  return bitmapPicture({ ...common, rows, rowBytes, pixelBits: bits });
}

function masksOf(reader: ByteReader, compression: number, bits: number): Masks {
  if (compression === UNCOMPRESSED) return bits === 16 ? BGR_555 : BGR;
  const hasAlpha = compression === ALPHA_BIT_FIELDS || reader.u32(14) >= FIRST_HEADER_WITH_ALPHA;
  const mask = (channel: number): number => reader.u32(MASKS_AT + channel * 4);
  return [mask(0), mask(1), mask(2), hasAlpha ? mask(3) : 0];
}

/** After a count of 0. A higher code is a number of pixels that follow one by one. */
const [END_OF_ROW, END_OF_PICTURE, SKIP] = [0, 1, 2];

/** One index a byte. What the runs skip has index 0. */
function unpack(reader: ByteReader, start: number, width: number, height: number, bits: number): Uint8Array {
  const rows = new Uint8Array(width * height);
  let [at, x, y] = [start, 0, 0];
  const take = (count: number): Uint8Array => {
    at += count;
    return reader.slice(at - count, count, 'a run of pixels');
  };
  const put = (count: number, stored: Uint8Array): void => {
    for (let i = 0; i < count && x < width; i++, x++) {
      const byte = stored[((i * bits) >> 3) % stored.length];
      rows[y * width + x] = bits === 8 ? byte : i % 2 === 0 ? byte >> 4 : byte & 15;
    }
  };
  while (y < height) {
    const [count, code] = take(2);
    if (count > 0) put(count, Uint8Array.of(code));
    else if (code === END_OF_PICTURE) break;
    else if (code === END_OF_ROW) [x, y] = [0, y + 1];
    else if (code === SKIP) [x, y] = [x + take(1)[0], y + take(1)[0]];
    else put(code, take(Math.ceil((code * bits) / 16) * 2));
  }
  return rows;
}
