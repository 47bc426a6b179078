import { crc32 } from 'node:zlib';
import { type ZipOptions, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { words } from '../../scripts/writers/hpi-chunk.js';
import { readZip } from '../../src/formats/zip.js';
import { mixedText, openInMemory, unpackAll } from '../support/archives.js';
import { ourError } from '../support/our-error.js';

const FILES = { 'Units/tank.fbi': '[UNITINFO]{}', 'é/empty': '', 'maps/big.smf': mixedText(400_000) };
const open = (bytes: Uint8Array) => openInMemory(readZip, bytes, 'mod.sdz');
const firstRecord = (bytes: Buffer) => bytes.indexOf('PK\x01\x02');

function write(files: Record<string, string>, options?: ZipOptions) {
  const contents = Object.entries(files).map(([path, text]) => [path, Buffer.from(text, 'latin1')]);
  return Buffer.from(zipSync(Object.fromEntries(contents), options));
}

test.each([0, 6] as const)('reads files packed at level %i', (level) => {
  const archive = open(write(FILES, { level }));
  expect(archive).toMatchObject({ format: 'zip', findings: [], paths: Object.keys(FILES) });
  expect(unpackAll(archive)).toEqual(FILES);
});

test('reads only the end of the archive and what is asked for', () => {
  const { entries, traffic } = open(write(FILES, { level: 0 }));
  entries[0].read();
  expect(traffic.bytes).toBeLessThan(67_000);
});

test('finds the directory before a comment', () => {
  const bytes = write(FILES);
  bytes.writeUInt16LE(5, bytes.length - 2);
  expect(open(Buffer.concat([bytes, Buffer.from('hello')])).paths).toEqual(Object.keys(FILES));
});

test('reads a zip that was appended to a program', () => {
  const archive = open(Buffer.concat([Buffer.alloc(1000, 'MZ'), write(FILES)]));
  expect([archive.findings, unpackAll(archive)]).toEqual([[], FILES]);
});

const UNICODE_PATH = 0x7075;

test('takes a name from its Unicode Path field, unless the file was renamed since', () => {
  const field = (of: string) => Buffer.concat([Buffer.of(1), words(crc32(of)), Buffer.from('танк.fbi')]);
  const pathsWith = (of: string) => open(write({ '____.fbi': 'text' }, { extra: { [UNICODE_PATH]: field(of) } })).paths;
  expect([pathsWith('____.fbi'), pathsWith('old.fbi')]).toEqual([['танк.fbi'], ['____.fbi']]);
});

test('reads Zip64 sizes and offsets', () => {
  const bytes = write({ a: 'text' }, { level: 0, extra: { 99: words(4, 0, 4, 0, 0, 0) } });
  const at = firstRecord(bytes);
  // fflate will not write the Zip64 field's own id.
  bytes[at + 47] = 1;
  const endAt = bytes.length - 22;
  bytes.fill(0xff, at + 20, at + 28).fill(0xff, at + 42, at + 46);
  const end64 = words(0x06064b50, 44, 0, 0, 0, 0, 1, 0, 1, 0, endAt - at, 0, at, 0);
  const locator = words(0x07064b50, 0, endAt, 0, 1);
  const end = bytes.subarray(endAt).fill(0xff, 8, 20);
  expect(unpackAll(open(Buffer.concat([bytes.subarray(0, endAt), end64, locator, end])))).toEqual({ a: 'text' });
});

test('tidies paths, leaves out folders, and lets the later of two names win', () => {
  const archive = open(write({ 'folder/': '', './a/b': '1', 'c\\d': '2', '/e': '3', E: '4' }));
  expect(unpackAll(archive)).toEqual({ 'a/b': '1', 'c/d': '2', E: '4' });
});

test('skips a path that leads out of the archive', () => {
  const archive = open(write({ '../evil': '1', good: '2' }));
  expect(archive).toMatchObject({ paths: ['good'], findings: [{ rule: 'bad-archive-entry' }] });
});

test.each([
  ['mark', 0],
  ['name length', 29],
])('a record with a bad %s costs only itself', (_, field) => {
  const bytes = write({ a: '1', b: '2', c: '3' });
  bytes[bytes.indexOf('PK\x01\x02', firstRecord(bytes) + 1) + field] = 0x7f;
  expect(open(bytes)).toMatchObject({ paths: ['a', 'c'], findings: [{ message: expect.stringMatching(/entry 2/) }] });
});

test.each<[string, number, Uint8Array, Parameters<typeof ourError>]>([
  ['a password', 8, Uint8Array.of(1), ['unsupported', /^mod.sdz\/bad: it is encrypted/]],
  ['LZMA', 10, Uint8Array.of(14), ['unsupported', /method 14/]],
  ['a wrong checksum', 16, words(1), ['malformed', /checksum/]],
  ['more data than it says', 24, words(100), ['malformed', /does not unpack to its 100 bytes/]],
  ['a size past the limit', 24, words(2 ** 30), ['limit', /unpacked from an archive/]],
  ['a wrong offset', 42, words(3), ['malformed', /header is not at byte 3/]],
])('a file with %s fails alone', (_, field, patch, error) => {
  const bytes = write({ bad: 'x'.repeat(1_000_000), good: 'text' });
  bytes.set(patch, firstRecord(bytes) + field);
  const [bad, good] = open(bytes).entries;
  expect(() => bad.read()).toThrow(ourError(...error));
  expect(good.read()).toHaveLength(4);
});

test('an archive may be empty, but must have a directory', () => {
  expect(open(write({})).paths).toEqual([]);
  for (const bytes of [Buffer.alloc(0), write(FILES).subarray(0, 1000)]) {
    expect(() => open(bytes)).toThrow(ourError('malformed', /^mod.sdz: this is no zip file, or it is truncated/));
  }
});
