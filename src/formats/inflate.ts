import { constants, inflateRawSync } from 'node:zlib';

/** Inflates a bare deflate stream, or gives undefined unless it holds exactly `size` bytes. A bomb stops at that size. */
export function inflateExactly(packed: Uint8Array, size: number): Uint8Array | undefined {
  const room = Math.max(size + 1, constants.Z_MIN_CHUNK);
  try {
    const bytes = inflateRawSync(packed, { chunkSize: room, maxOutputLength: room - 1 });
    return bytes.length === size ? bytes : undefined;
  } catch {
    return undefined;
  }
}
