// Ours, since no synchronous library reads every kind of TGA, in a browser too.
import { fileError } from '../diagnostics/error.js';
import { BGR, BGR_555, bitmapPalette, bitmapPicture, checkSize, type Masks } from './bitmap.js';
import { ByteReader } from './bytes.js';
import type { Picture } from './picture.js';

const HEADER_BYTES = 18;

const [MAPPED, TRUE_COLOR, GREY] = [1, 2, 3];
/** Added to the type. */
const PACKED = 8;
const LONGEST_RUN = 128;

const ALPHA_BITS = 0x0f;
const RIGHT_FIRST = 0x10;
const TOP_FIRST = 0x20;

/** A mapped TGA gives indices and its own palette, and any other gives RGBA. */
export function readTga(bytes: Uint8Array, file: string): Picture {
  const reader = new ByteReader(bytes, file);
  const header = reader.slice(0, HEADER_BYTES, 'the TGA header');
  const [idBytes, hasMap, type] = header;
  const [entryBits, bits, flags] = [header[7], header[16], header[17]];
  if (hasMap > 1) throw reader.malformed('this is not a TGA picture. Save it as a 24-bit or 32-bit TGA.');
  const kind = type & ~PACKED;
  const isMapped = kind === MAPPED && hasMap === 1 && bits === 8;
  const masks = isMapped ? masksOf(TRUE_COLOR, entryBits, flags) : masksOf(kind, bits, flags);
  if (!masks) {
    const oddity = `a TGA of image type ${type}, with ${bits} bits a pixel and ${hasMap * entryBits} in its colour map,`;
    throw fileError('unsupported', file, `${oddity} is not read. Save it as a plain 24-bit or 32-bit TGA.`);
  }
  const [width, height] = [reader.u16(12), reader.u16(14)];
  checkSize(width, height, file);
  const [entryBytes, pixelBytes] = [Math.ceil(entryBits / 8), Math.ceil(bits / 8)];
  const map = reader.slice(HEADER_BYTES + idBytes, hasMap * reader.u16(5) * entryBytes, 'the colour map');
  const rowsAt = HEADER_BYTES + idBytes + map.length;
  const rowBytes = width * pixelBytes;
  return bitmapPicture({
    width,
    height,
    rows:
      type & PACKED
        ? unpack(reader, rowsAt, rowBytes * height, pixelBytes)
        : reader.slice(rowsAt, rowBytes * height, 'the pixel data'),
    rowBytes,
    pixelBits: pixelBytes * 8,
    topFirst: (flags & TOP_FIRST) !== 0,
    rightFirst: (flags & RIGHT_FIRST) !== 0,
    colors: isMapped ? bitmapPalette(map, entryBytes, masks, reader.u16(3)) : masks,
  });
}

function masksOf(kind: number, bits: number, flags: number): Masks | undefined {
  if (kind === GREY && (bits === 8 || bits === 16)) return [0xff, 0xff, 0xff, bits === 16 ? 0xff00 : 0];
  if (kind !== TRUE_COLOR) return undefined;
  if (bits === 16 && flags & ALPHA_BITS) return [0x7c00, 0x3e0, 0x1f, 0x8000];
  if (bits === 15 || bits === 16) return BGR_555;
  if (bits === 24) return BGR;
  // Programs that write 32 bits often leave the count of alpha bits at 0.
  return bits === 32 ? [0xff0000, 0xff00, 0xff, 0xff000000] : undefined;
}

/** Packets may run on from one row into the next. */
function unpack(reader: ByteReader, start: number, length: number, pixelBytes: number): Uint8Array {
  reader.require(start, Math.ceil(length / LONGEST_RUN), 'the pixel data');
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
