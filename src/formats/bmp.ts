import { fileError } from '../diagnostics/error.js';
import { bitmapPalette, bitmapPicture, checkSize } from './bitmap.js';
import { ByteReader } from './bytes.js';
import type { Picture } from './picture.js';

const FILE_HEADER_BYTES = 14;

/** Later versions of the header add fields after these. */
const INFO_HEADER_BYTES = 40;

const UNCOMPRESSED = 0;
const BIT_FIELDS = 3;
const BGR_MASKS = [0xff0000, 0xff00, 0xff];

/** An 8-bit BMP gives indices and its own palette; 24 and 32 bits give RGBA. Nothing is transparent. */
export function readBmp(bytes: Uint8Array, file: string): Picture {
  const reader = new ByteReader(bytes, file);
  reader.require(0, FILE_HEADER_BYTES + 4, 'the BMP header');
  if (reader.text(0, 2) !== 'BM') throw reader.malformed('this is not a BMP picture. Save it as a 24-bit BMP.');
  const oddity = oddityOf(reader);
  if (oddity) throw fileError('unsupported', file, `${oddity} is not read. Save it as an uncompressed 24-bit BMP.`);
  const width = reader.i32(18);
  const height = Math.abs(reader.i32(22));
  checkSize(width, height, file);
  const pixelBytes = reader.u16(28) / 8;
  const rowBytes = (width * pixelBytes + 3) & ~3;
  const rowsAt = reader.u32(10);
  // Some programs leave out the last row's padding.
  const rows = reader.slice(rowsAt, rowBytes * (height - 1) + width * pixelBytes, 'the pixel data');
  const palette = pixelBytes === 1 ? readTable(reader, rowsAt) : undefined;
  const topFirst = reader.i32(22) < 0;
  return bitmapPicture({ width, height, rows, rowBytes, pixelBytes, topFirst, hasAlpha: false, palette });
}

function oddityOf(reader: ByteReader): string | undefined {
  if (reader.u32(14) < INFO_HEADER_BYTES) return 'an OS/2 BMP';
  const bits = reader.u16(28);
  const compression = reader.u32(30);
  if (bits !== 8 && bits !== 24 && bits !== 32) return `a BMP of ${bits} bits a pixel`;
  if (compression === UNCOMPRESSED) return undefined;
  if (compression !== BIT_FIELDS || bits !== 32) return 'a compressed BMP';
  return BGR_MASKS.every((mask, i) => reader.u32(54 + i * 4) === mask) ? undefined : 'a BMP with reordered channels';
}

/** The table fills the space between the header and the pixels, whatever count the header states. */
function readTable(reader: ByteReader, rowsAt: number): Uint8Array {
  const table = reader.bytes.subarray(FILE_HEADER_BYTES + reader.u32(14), rowsAt);
  if (table.length < 4) throw reader.malformed('this 8-bit BMP has no palette. The file is damaged; replace it.');
  return bitmapPalette(table, 4);
}
