import { expect, test } from 'vitest';
import { words, writeChunk } from '../../scripts/writers/hpi-chunk.js';
import { unpackChunk } from '../../src/formats/hpi.js';
import { ourError } from '../support/our-error.js';

const plain = Buffer.from('a chunk, a chunk, a chunk');
const unpack = (chunk: Uint8Array, size = plain.length) => Buffer.from(unpackChunk(chunk, size, 'a.ufo/x', 'hpi1'));

test('a scrambled chunk is summed as stored, then unscrambled', () => {
  const payload = Buffer.from('0c41421a080a0c', 'hex');
  const chunk = Buffer.concat([Buffer.from('SQSH\x02\x01\x01'), words(7, 8, 199), payload]);
  expect(unpack(chunk, 8).toString()).toBe('ABABABAB');
});

test.each(['wrong', 'missing'] as const)('a %s Adler-32 is tolerated', (adler) => {
  expect(unpack(writeChunk(plain, 'zlib', { adler }))).toEqual(plain);
});

test.each([
  ['marker', 0, /"SQSH"/],
  ['method', 5, /unknown method 66/],
  ['payload length', 7, /shorter than its header says/],
  ['unpacked length', 11, /says that it holds 89 bytes, where 25/],
  ['checksum', 15, /checksum/],
  ['payload', 22, /checksum/],
])('a bad %s is named', (_, at, message) => {
  const chunk = writeChunk(plain, 'zlib', {});
  chunk[at] ^= 64;
  expect(() => unpack(chunk)).toThrow(ourError('malformed', message));
});

test('only version 2 has stored chunks', () => {
  const chunk = writeChunk(plain, 'stored', {});
  expect(unpackChunk(chunk, plain.length, 'x', 'hpi2')).toEqual(new Uint8Array(plain));
  expect(() => unpack(chunk)).toThrow(/unknown method 0/);
});

test.each(['zlib', 'lz77'] as const)('a %s chunk that holds more or less than it says is refused', (method) => {
  const chunk = Buffer.from(writeChunk(new Uint8Array(100_000), method, {}));
  for (const size of [10, 99_999, 100_001]) {
    chunk.writeUInt32LE(size, 11);
    expect(() => unpack(chunk, size)).toThrow(ourError('malformed', /does not unpack to its/));
  }
});
