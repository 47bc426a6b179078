// Writes a picture that is too large to hold, a band of rows at a time.

import { constants, deflateRawSync } from 'node:zlib';
import type { BandedPicture } from '../formats/picture.js';
import { pngAround, unfilteredRows } from '../formats/png.js';
import { PictureChecksum } from '../output/seal.js';

/** The parts of its sealed PNG, in order. Each call draws the picture anew. */
export function bandedPng(picture: BandedPicture): Iterable<Uint8Array> {
  const checksum = new PictureChecksum();
  return pngAround(picture.head, packBands(checksum.taking(picture), picture.head.width), () => checksum.seal);
}

const ZLIB_HEADER = Uint8Array.of(0x78, 0x01);

/** Node's zlib streams only in the background, so each band is packed alone, and left open for the next. */
function* packBands(bands: Iterable<Uint8Array>, width: number): Generator<Uint8Array> {
  yield ZLIB_HEADER;
  let checksum = 1;
  for (const band of bands) {
    const rows = unfilteredRows(band, width, band.length / width);
    checksum = adler32(rows, checksum);
    yield deflateRawSync(rows, { level: 1, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 20 });
  }
  const trailer = Buffer.alloc(4);
  trailer.writeInt32BE(checksum);
  yield Buffer.concat([deflateRawSync(''), trailer]);
}

/** The sums stay small integers for this many bytes. */
const ADLER_RUN = 2048;

function adler32(bytes: Uint8Array, before: number): number {
  let low = before & 0xffff;
  let high = before >>> 16;
  for (let at = 0; at < bytes.length; ) {
    for (const end = Math.min(at + ADLER_RUN, bytes.length); at < end; at++) {
      low += bytes[at];
      high += low;
    }
    low %= 65521;
    high %= 65521;
  }
  return (high << 16) | low;
}
