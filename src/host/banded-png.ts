// Writes a picture that is too large to hold, a band of rows at a time.

import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { constants, deflateRawSync } from 'node:zlib';
import { sameBytes } from '../formats/bytes.js';
import { pngAround, unfilteredRows } from '../formats/png.js';
import type { BandedPicture } from '../render/battlefield.js';
import { withFile } from './io.js';

/** The parts of its PNG, in order. Each call draws the picture anew. */
export const bandedPng = (picture: BandedPicture): Iterable<Uint8Array> => pngAround(picture.head, packBands(picture));

const ZLIB_HEADER = Uint8Array.of(0x78, 0x01);

/** Node's zlib streams only in the background, so each band is packed alone, and left open for the next. */
function* packBands({ head: { width }, bands }: BandedPicture): Generator<Uint8Array> {
  yield ZLIB_HEADER;
  let checksum = 1;
  for (const band of bands()) {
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

/** Enough for all that a PNG of ours has before its pixels. */
const HEAD_BYTES = 65_536;

/** The start of an ordinary file, if there is one. */
export function headOf(file: string): Uint8Array | undefined {
  return readingFile(file, (next) => next(HEAD_BYTES));
}

/** Stops at the first part that differs. */
export function holdsParts(file: string, parts: Iterable<Uint8Array>): boolean {
  const holds = readingFile(file, (next) => {
    for (const part of parts) if (!sameBytes(part, next(part.length))) return false;
    return next(1).length === 0;
  });
  return holds === true;
}

function readingFile<T>(file: string, work: (next: (length: number) => Uint8Array) => T): T | undefined {
  return withFile('read', file, () => {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    const descriptor = openSync(file, 'r');
    try {
      return work((length) => {
        const bytes = new Uint8Array(length);
        return bytes.subarray(0, readSync(descriptor, bytes));
      });
    } finally {
      closeSync(descriptor);
    }
  });
}
