import { expect, test } from 'vitest';
import { unpackLz77 } from '../../src/formats/hpi.js';

const VECTOR = Buffer.from('0c414214000000', 'hex');

test('a match may overlap itself', () => {
  expect(unpackLz77(VECTOR, 8)).toEqual(new TextEncoder().encode('ABABABAB'));
});

test('bytes after the end mark are ignored', () => {
  expect(unpackLz77(Uint8Array.of(...VECTOR, 1, 2, 3), 8)).toHaveLength(8);
});

test('a stream of another length is refused', () => {
  for (const size of [1, 7, 9]) expect(unpackLz77(VECTOR, size)).toBeUndefined();
});

test('the ring starts as zeros, and a match wraps around its end', () => {
  // "A" lands at position 1. Four bytes from position 4,095 are 0, 0, "A", and the first of those zeros again.
  expect(unpackLz77(Uint8Array.of(0b110, 65, 0xf2, 0xff, 0, 0), 5)).toEqual(Uint8Array.of(65, 0, 0, 65, 0));
});

test('a match at the write position reaches a whole ring back', () => {
  const literals = Array.from({ length: 512 }, (_, group) => [0, ...Array(8).fill(group === 0 ? 7 : 1)]).flat();
  const bytes = unpackLz77(Uint8Array.from([...literals, 0b11, 0x10, 0, 0, 0]), 4098);
  expect(bytes?.subarray(4095)).toEqual(Uint8Array.of(1, 7, 7));
});
