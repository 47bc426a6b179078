import { damaged } from './archive.js';
import { plainBytes } from './byte-views.js';
import { inflateExactly } from './inflate.js';
import { unpackLz77 } from './lz77.js';
import { ByteReader } from './reader.js';

const HEADER_BYTES = 19;
const ZLIB_HEADER_BYTES = 2;
const STORED = 0;
const LZ77 = 1;
const ZLIB = 2;

/** The unpacked length that a chunk states, or undefined when the bytes are no chunk. */
export function chunkSize(bytes: Uint8Array, file: string): number | undefined {
  const reader = new ByteReader(bytes, file);
  return reader.holds(0, HEADER_BYTES) && reader.text(0, 4) === 'SQSH' ? reader.u32(11) : undefined;
}

/** Checks and unpacks one `SQSH` chunk, which must give exactly `size` bytes. */
export function unpackChunk(chunk: Uint8Array, size: number, file: string, format: 'hpi1' | 'hpi2'): Uint8Array {
  const stated = chunkSize(chunk, file);
  if (stated === undefined) throw damaged(file, 'a chunk does not start with a "SQSH" header');
  if (stated !== size) throw damaged(file, `a chunk says that it holds ${stated} bytes, where ${size} are needed`);
  const reader = new ByteReader(plainBytes(chunk), file);
  const method = reader.u8(5);
  if (method > ZLIB || (method === STORED && format === 'hpi1')) {
    throw damaged(file, `a chunk is packed by the unknown method ${method}`);
  }
  const bytes = decompress(readPayload(reader), method, size);
  if (bytes === undefined) throw damaged(file, `a chunk does not unpack to its ${size} bytes`);
  return bytes;
}

function readPayload(chunk: ByteReader): Uint8Array {
  const length = chunk.u32(7);
  if (!chunk.holds(HEADER_BYTES, length)) throw damaged(chunk.file, 'a chunk is shorter than its header says');
  const payload = chunk.slice(HEADER_BYTES, length);
  if (sum(payload) !== chunk.i32(15)) throw damaged(chunk.file, 'a chunk fails its checksum');
  return chunk.u8(6) === 0 ? payload : unscramble(payload);
}

function sum(bytes: Uint8Array): number {
  let total = 0;
  for (let i = 0; i < bytes.length; i++) total = (total + bytes[i]) | 0;
  return total;
}

function unscramble(scrambled: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(scrambled.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = (scrambled[i] - i) ^ i;
  return bytes;
}

function decompress(payload: Uint8Array, method: number, size: number): Uint8Array | undefined {
  if (method === STORED) return payload.length === size ? payload : undefined;
  if (method === LZ77) return unpackLz77(payload, size);
  // Inflating the bare stream leaves out the Adler-32 after it, which some packers get wrong and the game ignores.
  return inflateExactly(payload.subarray(ZLIB_HEADER_BYTES), size);
}
