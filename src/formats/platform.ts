// What `#platform` is in a browser. On Node it is host/platform.ts.

import { Inflate, Unzlib, zlibSync } from 'fflate';
import { GIFEncoder } from 'gifenc';
import { decompressFrame, parseGIF } from 'gifuct-js';
import { createScanner, findNodeAtLocation, parseTree, printParseErrorCode } from 'jsonc-parser';
import picomatch from 'picomatch';
import { fileError } from '../diagnostics/error.js';
import { crc32 } from './crc32.js';
import type { GifEncoder } from './gif.js';

export interface Platform {
  /** Makes a zlib stream. `runs` matches only repeats of one byte. */
  deflate(bytes: Uint8Array, method: 'stored' | 'fast' | 'runs'): Uint8Array;
  /** Gives undefined as soon as there are more than `most` bytes. Throws on a damaged stream. */
  inflate(packed: Uint8Array, most: number, wrapper: 'zlib' | 'raw'): Uint8Array | undefined;
  /** For a zlib stream that is too large to unpack at once. */
  inflateInSteps(take: (part: Uint8Array) => void): Pick<Unzlib, 'push'>;
  /** `before` is that of the bytes so far. */
  crc32(bytes: Uint8Array, before?: number): number;
  sameBytes(a: Uint8Array, b: Uint8Array): boolean;
  /** How many bytes one thread may reserve for drawing. */
  roomForDrawing(): number;
  /** The RGBA pixels of a sound PNG that has no palette. */
  decodeTrueColor(png: Uint8Array, file: string): Uint8Array;
  gifEncoder(): GifEncoder;
  gifDecoder(): typeof GIF_DECODER;
  jpegDecoder(file: string): JpegDecoder;
  jsonParser(): typeof JSON_PARSER;
  compileGlob(glob: string, options?: picomatch.PicomatchOptions): (name: string) => boolean;
}

/** That of PDF.js. It gives one byte for each channel of a pixel: grey, RGB or CMYK. */
export interface JpegDecoder {
  width: number;
  height: number;
  parse(bytes: Uint8Array): void;
  getData(size: { width: number; height: number }): Uint8ClampedArray;
}

const GIF_DECODER = { decompressFrame, parseGIF };
const JSON_PARSER = { createScanner, findNodeAtLocation, parseTree, printParseErrorCode };

/** fflate takes no bound, so it is fed by steps. One step unpacks to 16 MiB at most. */
const STEP_BYTES = 16_384;

export const platform: Platform = {
  deflate: (bytes, method) => zlibSync(bytes, { level: method === 'stored' ? 0 : 3 }),
  inflate(packed, most, wrapper) {
    const bytes = new Uint8Array(most);
    let length = 0;
    const stream = new (wrapper === 'raw' ? Inflate : Unzlib)((part) => {
      if (length + part.length <= most) bytes.set(part, length);
      length += part.length;
    });
    for (let at = 0; at < packed.length && length <= most; at += STEP_BYTES) {
      stream.push(packed.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= packed.length);
    }
    return length <= most ? bytes.subarray(0, length) : undefined;
  },
  inflateInSteps: (take) => new Unzlib(take),
  crc32,
  sameBytes: (a, b) => a.length === b.length && a.every((byte, at) => byte === b[at]),
  roomForDrawing: () => Number.POSITIVE_INFINITY,
  decodeTrueColor(_, file) {
    throw fileError('unsupported', file, 'in a browser, only a PNG with a palette is read. Save it with 256 colours.');
  },
  gifEncoder: () => GIFEncoder(),
  gifDecoder: () => GIF_DECODER,
  jpegDecoder(file) {
    throw fileError('unsupported', file, 'a JPEG is not read in a browser. Save it as a PNG with 256 colours.');
  },
  jsonParser: () => JSON_PARSER,
  compileGlob: (glob, options) => picomatch(glob, options),
};
