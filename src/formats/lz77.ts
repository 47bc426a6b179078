const RING_MASK = 4095;

/**
 * Unpacks Cavedog's LZ77, or gives undefined unless the stream holds exactly `size` bytes.
 * Matches point into a zeroed ring of 4,096 bytes that is written from position 1. The output stands in for that ring.
 */
export function unpackLz77(packed: Uint8Array, size: number): Uint8Array | undefined {
  const bytes = new Uint8Array(size);
  let at = 0;
  let written = 0;
  // The tag bits still to use, lowest first, under a marker bit.
  let tags = 1;
  while (at < packed.length) {
    if (tags === 1) {
      tags = packed[at++] | 0x100;
      continue;
    }
    if (tags & 1) {
      const match = packed[at] | (packed[at + 1] << 8);
      at += 2;
      const position = match >> 4;
      if (position === 0) break;
      const distance = ((written - position) & RING_MASK) + 1;
      const end = written + (match & 15) + 2;
      if (end > size) return undefined;
      for (; written < end; written++) if (written >= distance) bytes[written] = bytes[written - distance];
    } else {
      if (written === size) return undefined;
      bytes[written++] = packed[at++];
    }
    tags >>= 1;
  }
  return written === size ? bytes : undefined;
}
