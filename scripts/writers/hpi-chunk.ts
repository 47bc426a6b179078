import { deflateSync } from 'node:zlib';

export const HPI_METHODS = { stored: 0, lz77: 1, zlib: 2 } as const;
export type HpiMethod = keyof typeof HPI_METHODS;

export interface ChunkOptions {
  /** True by default, as in Cavedog's archives. */
  scramble?: boolean;
  /** The check value that ends a zlib stream. Some packers get it wrong. */
  adler?: 'right' | 'wrong' | 'missing';
}

export const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

export function writeChunk(plain: Uint8Array, method: HpiMethod, options: ChunkOptions): Uint8Array {
  const { scramble = true, adler = 'right' } = options;
  const packed = method === 'zlib' ? packZlib(plain, adler) : method === 'lz77' ? packLz77(plain) : plain;
  const payload = scramble ? packed.map((byte, i) => (byte ^ i) + i) : packed;
  const checksum = payload.reduce((sum, byte) => sum + byte, 0);
  const flags = Uint8Array.of(2, HPI_METHODS[method], scramble ? 1 : 0);
  return Buffer.concat([Buffer.from('SQSH'), flags, words(payload.length, plain.length, checksum), payload]);
}

function packZlib(plain: Uint8Array, adler: ChunkOptions['adler']): Uint8Array {
  const packed = deflateSync(plain);
  if (adler === 'wrong') packed[packed.length - 1] ^= 0xff;
  return adler === 'missing' ? packed.subarray(0, -4) : packed;
}

const RING_BYTES = 4096;
const LONGEST_MATCH = 17;

/** Greedy, against the last place where the same two bytes stood. */
function packLz77(plain: Uint8Array): Uint8Array {
  const packed: number[] = [];
  const lastSeen = new Map<number, number>();
  let items = 0;
  let tagAt = 0;

  function addItem(tagBit: number, ...bytes: number[]): void {
    if (items % 8 === 0) tagAt = packed.push(0) - 1;
    packed[tagAt] |= tagBit << (items++ % 8);
    packed.push(...bytes);
  }

  for (let at = 0; at < plain.length; ) {
    const pair = (plain[at] << 8) | plain[at + 1];
    const from = lastSeen.get(pair) ?? -1;
    lastSeen.set(pair, at);
    // Ring position 0 is the end mark, so no match may start there.
    const position = (from + 1) % RING_BYTES;
    const length = position !== 0 && at - from < RING_BYTES ? matchLength(plain, from, at) : 0;
    if (length < 2) addItem(0, plain[at]);
    else addItem(1, ((position << 4) | (length - 2)) & 255, position >> 4);
    at += Math.max(length, 1);
  }
  addItem(1, 0, 0);
  return Uint8Array.from(packed);
}

function matchLength(plain: Uint8Array, from: number, at: number): number {
  let length = 0;
  while (length < LONGEST_MATCH && plain[from + length] === plain[at + length]) length++;
  return length;
}
