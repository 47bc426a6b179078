import { describe, expect, test } from 'vitest';
import { platform as browser } from '../../src/formats/platform.js';
import { platform as node } from '../../src/host/platform.js';
import { mixedText } from '../support/archives.js';

const plain = new TextEncoder().encode(mixedText(200_000));

describe.each([
  ['Node', node, browser],
  ['a browser', browser, node],
])('on %s', (_, platform, other) => {
  test.each(['stored', 'fast', 'runs'] as const)('inflates what the other deflates (%s)', (method) => {
    const packed = other.deflate(plain, method);
    expect(Buffer.compare(platform.inflate(packed, plain.length, 'zlib') as Uint8Array, plain)).toBe(0);
    // An archive's bare stream has the Adler-32 after it.
    expect(platform.inflate(packed.subarray(2), plain.length + 1, 'raw')).toHaveLength(plain.length);
    expect(platform.inflate(packed, plain.length - 1, 'zlib')).toBeUndefined();
    expect(() => platform.inflate(packed.subarray(0, 500), plain.length, 'zlib')).toThrow();
  });

  test('a bomb stops at its bound, before its damaged end', () => {
    const bomb = node.deflate(new Uint8Array(40_000_000), 'runs');
    expect(platform.inflate(bomb.subarray(0, -100), 10, 'zlib')).toBeUndefined();
  });

  test('checksums, comparisons and globs', () => {
    expect(platform.crc32(Buffer.from('123456789'))).toBe(0xcbf43926);
    expect([plain.slice(), plain.subarray(1)].map((bytes) => platform.sameBytes(plain, bytes))).toEqual([true, false]);
    expect(['armcom', 'corcom'].map((name) => platform.compileGlob('arm*')(name))).toEqual([true, false]);
  });
});

test('a browser says that it reads no true-colour PNG', () => {
  expect(() => browser.decodeTrueColor(plain, 'a.png')).toThrow(
    expect.objectContaining({ code: 'unsupported', file: 'a.png' }),
  );
});
