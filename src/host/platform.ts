// What `#platform` is on Node. Libraries are loaded on first use, since most runs need none of them.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import zlib, { constants, deflateSync, inflateRawSync, inflateSync } from 'node:zlib';
import { crc32 } from '../formats/crc32.js';
import type { JpegDecoder, Platform } from '../formats/platform.js';
import { roomForDrawing } from './address-space.js';

const require = createRequire(import.meta.url);
const load = <Library>(name: string): Library => require(name);

/** The same memory. `Buffer.compare` would refuse a clamped array. */
const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

let jsonParser: ReturnType<Platform['jsonParser']> | undefined;

let jpegLibrary: { JpegImage: new () => JpegDecoder } | undefined;

/**
 * The decoder of PDF.js, as inkjet packs it. That copy reads a variable `verbosity` that it never declares, and so would
 * fail on a valid file's padding. As a parameter, it need not be a global.
 */
function loadJpegLibrary(): NonNullable<typeof jpegLibrary> {
  const source = readFileSync(require.resolve('inkjet/build/lib/backend/jpg.js'), 'utf8');
  const library = {};
  load<typeof import('node:vm')>('node:vm').compileFunction(source, ['exports', 'verbosity'])(library, 0);
  return library as NonNullable<typeof jpegLibrary>;
}

const METHODS = { stored: { level: 0 }, fast: { level: 3 }, runs: { strategy: constants.Z_RLE } };

export const platform: Platform = {
  deflate(bytes, method) {
    const chunkSize = Math.max(constants.Z_MIN_CHUNK, bytes.length >> 1);
    return deflateSync(bytes, { chunkSize, ...METHODS[method] });
  },
  inflate(packed, most, wrapper) {
    const chunkSize = Math.max(most + 1, constants.Z_MIN_CHUNK);
    const inflate = wrapper === 'raw' ? inflateRawSync : inflateSync;
    try {
      const bytes = inflate(packed, { chunkSize, maxOutputLength: chunkSize - 1 });
      return bytes.length <= most ? bytes : undefined;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return undefined;
      throw error;
    }
  },
  inflateInSteps: (take) => new (load<typeof import('fflate')>('fflate').Unzlib)(take),
  crc32: zlib.crc32 ?? crc32,
  sameBytes: (a, b) => asBuffer(a).equals(asBuffer(b)),
  roomForDrawing,
  decodeTrueColor: (png) =>
    new Uint8Array(load<typeof import('pngjs')>('pngjs').PNG.sync.read(asBuffer(png), { checkCRC: false }).data),
  gifEncoder: () => load<typeof import('gifenc')>('gifenc').GIFEncoder(),
  gifDecoder: () => load<typeof import('gifuct-js')>('gifuct-js'),
  jpegDecoder() {
    jpegLibrary ??= loadJpegLibrary();
    return new jpegLibrary.JpegImage();
  },
  jsonParser: () => (jsonParser ??= load<typeof import('jsonc-parser')>('jsonc-parser')),
  compileGlob: (glob, options) => load<typeof import('picomatch')>('picomatch')(glob, options),
};
