import { crc32 } from 'node:zlib';

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);

/** The length, the type and the checksum. */
const FRAME_BYTES = 12;

export interface Chunk {
  type: string;
  data: Uint8Array;
}

export interface StoredChunk extends Chunk {
  /** The offset of the byte after the chunk. */
  end: number;
}

export function readUint32(bytes: Uint8Array, at: number): number {
  return ((bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3]) >>> 0;
}

export function writeUint32(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value >>> 24;
  bytes[at + 1] = value >>> 16;
  bytes[at + 2] = value >>> 8;
  bytes[at + 3] = value;
}

export function hasSignature(bytes: Uint8Array): boolean {
  return SIGNATURE.every((byte, at) => bytes[at] === byte);
}

/** The chunks after the signature, up to IEND or the first that the bytes do not hold whole. */
export function* chunksOf(bytes: Uint8Array): Generator<StoredChunk> {
  for (let at = SIGNATURE.length; at + FRAME_BYTES <= bytes.length; ) {
    const end = at + FRAME_BYTES + readUint32(bytes, at);
    if (end > bytes.length) return;
    const type = String.fromCharCode(bytes[at + 4], bytes[at + 5], bytes[at + 6], bytes[at + 7]);
    yield { type, data: bytes.subarray(at + 8, end - 4), end };
    if (type === 'IEND') return;
    at = end;
  }
}

export function isIntact(bytes: Uint8Array, { data, end }: StoredChunk): boolean {
  return crc32(bytes.subarray(end - 8 - data.length, end - 4)) === readUint32(bytes, end - 4);
}

const END: Chunk = { type: 'IEND', data: new Uint8Array(0) };

/** A whole file: the signature, these chunks and IEND. */
export function joinChunks(chunks: Chunk[]): Uint8Array {
  let length = SIGNATURE.length + FRAME_BYTES;
  for (const { data } of chunks) length += FRAME_BYTES + data.length;
  const bytes = new Uint8Array(length);
  bytes.set(SIGNATURE);
  let at = SIGNATURE.length;
  for (const chunk of chunks) at = writeChunk(bytes, at, chunk);
  writeChunk(bytes, at, END);
  return bytes;
}

function writeChunk(bytes: Uint8Array, at: number, { type, data }: Chunk): number {
  const checksumAt = at + 8 + data.length;
  writeUint32(bytes, at, data.length);
  for (let i = 0; i < 4; i++) bytes[at + 4 + i] = type.charCodeAt(i);
  bytes.set(data, at + 8);
  writeUint32(bytes, checksumAt, crc32(bytes.subarray(at + 4, checksumAt)));
  return checksumAt + 4;
}
