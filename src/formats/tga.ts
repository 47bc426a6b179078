import { fileError } from '../diagnostics/error.js';
import { bitmapPalette, bitmapPicture, checkSize } from './bitmap.js';
import { ByteReader } from './bytes.js';
import type { Picture } from './picture.js';

const HEADER_BYTES = 18;

const MAPPED = 1;
const TRUE_COLOR = 2;
const PACKED_TRUE_COLOR = 10;

const RIGHT_FIRST = 0x10;
const TOP_FIRST = 0x20;

/** A mapped TGA gives indices and its own palette; true colour gives RGBA, with any alpha as it is stored. */
export function readTga(bytes: Uint8Array, file: string): Picture {
  const reader = new ByteReader(bytes, file);
  const header = reader.slice(0, HEADER_BYTES, 'the TGA header');
  const [idBytes, hasMap, type] = header;
  if (hasMap > 1) throw reader.malformed('this is not a TGA picture. Save it as a 24-bit or 32-bit TGA.');
  const oddity = oddityOf(header);
  if (oddity) throw fileError('unsupported', file, `${oddity} is not read. Save it as a plain 24-bit or 32-bit TGA.`);
  const width = reader.u16(12);
  const height = reader.u16(14);
  checkSize(width, height, file);
  const entryBytes = Math.ceil(header[7] / 8);
  const map = reader.slice(HEADER_BYTES + idBytes, hasMap * reader.u16(5) * entryBytes, 'the colour map');
  const rowsAt = HEADER_BYTES + idBytes + map.length;
  const pixelBytes = header[16] / 8;
  const rowBytes = width * pixelBytes;
  const rows =
    type === PACKED_TRUE_COLOR
      ? unpack(reader, rowsAt, rowBytes * height, pixelBytes)
      : reader.slice(rowsAt, rowBytes * height, 'the pixel data');
  const palette = type === MAPPED ? bitmapPalette(map, entryBytes, reader.u16(3)) : undefined;
  const topFirst = (header[17] & TOP_FIRST) !== 0;
  return bitmapPicture({ width, height, rows, rowBytes, pixelBytes, topFirst, hasAlpha: pixelBytes === 4, palette });
}

function oddityOf(header: Uint8Array): string | undefined {
  const [, hasMap, type] = header;
  const [entryBits, bits] = [header[7], header[16]];
  if (type !== MAPPED && type !== TRUE_COLOR && type !== PACKED_TRUE_COLOR) return `a TGA of image type ${type}`;
  if (header[17] & RIGHT_FIRST) return 'a TGA stored from right to left';
  if (type === MAPPED ? bits !== 8 : bits !== 24 && bits !== 32) return `a TGA of ${bits} bits a pixel`;
  if (type !== MAPPED) return undefined;
  if (!hasMap) return 'a mapped TGA without its colour map';
  return entryBits === 24 || entryBits === 32 ? undefined : `a TGA with a ${entryBits}-bit colour map`;
}

/** Packets may run on from one row into the next. */
function unpack(reader: ByteReader, start: number, length: number, pixelBytes: number): Uint8Array {
  const rows = new Uint8Array(length);
  for (let at = start, to = 0; to < length; ) {
    const packet = reader.u8(at++);
    const end = Math.min(length, to + ((packet & 127) + 1) * pixelBytes);
    const stored = reader.slice(at, packet >= 128 ? pixelBytes : end - to, 'a run of pixels');
    at += stored.length;
    for (; to < end; to += stored.length) rows.set(stored, to);
  }
  return rows;
}
