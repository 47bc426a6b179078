import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type HpiOptions, writeHpi } from '../../scripts/writers/hpi.js';
import { words, writeChunk } from '../../scripts/writers/hpi-chunk.js';
import { read3do } from '../../src/formats/3do.js';
import { readHpi, unpackChunk, unpackLz77 } from '../../src/formats/hpi.js';
import { mixedText, openInMemory, unpackAll } from '../support/archives.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { ourError } from '../support/our-error.js';

const open = (bytes: Uint8Array) => openInMemory(readHpi, bytes, 'mod.ufo');
const write = (files: Record<string, string>, options?: HpiOptions) => Buffer.from(writeHpi(files, options));

const FILES = {
  'Units/TANK.fbi': '[UNITINFO]{}',
  'Units/empty.fbi': '',
  'maps/deep/three chunks.tnt': mixedText(140_000),
  'maps/one chunk.tnt': mixedText(65_536),
  'readme.txt': 'x',
};
const METHODS = ['stored', 'lz77', 'zlib'] as const;

/** Where the entry that points to this name starts, in a version 1 archive without a key. */
const entryAt = (bytes: Buffer, name: string) => bytes.indexOf(words(bytes.indexOf(`${name}\0`)), 28);
const recordAt = (bytes: Buffer, name: string) => bytes.readUInt32LE(entryAt(bytes, name) + 4);

describe('version 1', () => {
  const cases = METHODS.flatMap((method) => [0, 0x7d, 0xbf].map((key) => ({ method, key })));
  test.each(cases)('$method with key $key', (options) => {
    const bytes = write(FILES, options);
    const before = Buffer.from(bytes);
    const archive = open(bytes);
    expect(archive).toMatchObject({ format: 'hpi1', findings: [], paths: Object.keys(FILES) });
    expect(unpackAll(archive)).toEqual(FILES);
    expect(archive.entries.map((entry) => entry.size)).toEqual([12, 0, 140_000, 65_536, 1]);
    expect(archive.entries[0].read().constructor).toBe(Uint8Array);
    expect(bytes.equals(before)).toBe(true);
  });

  test.each<HpiOptions>([
    { key: 0x7d, method: 'lz77', methods: { 'Units/TANK.fbi': 'stored', 'readme.txt': 'zlib' } },
    { scramble: false },
    { adler: 'wrong' },
    { key: 0xff },
    { key: 0x1234_5600 },
    { trailer: 'Packed by hand. Copyright 2021 Cavedog Entertainment' },
  ])('%j', (options) => {
    const archive = open(write(FILES, options));
    expect(unpackAll(archive)).toEqual(FILES);
    expect(archive.findings).toEqual([]);
  });

  test('the key is rotated left by two bits', () => {
    const bytes = write({ a: 'x' });
    bytes[12] = 0x7d;
    for (let at = 20; at < bytes.length - 36; at++) bytes[at] ^= 0xf5 ^ at;
    expect(unpackAll(open(bytes))).toEqual({ a: 'x' });
  });

  test("the chunk's method decides, not the record's", () => {
    const bytes = write({ file: 'text' }, { method: 'lz77' });
    bytes[recordAt(bytes, 'file') + 8] = 2;
    expect(unpackAll(open(bytes))).toEqual({ file: 'text' });
  });

  test('an archive without the trailer is read, with a finding', () => {
    const archive = open(write(FILES, { trailer: false }));
    expect(unpackAll(archive)).toEqual(FILES);
    expect(archive.findings).toMatchObject([{ rule: 'archive-trailer', severity: 'error', file: 'mod.ufo' }]);
  });

  test('a truncated archive keeps the files that are whole', () => {
    const { entries } = open(write(FILES).subarray(0, 2000));
    expect(entries[0].read()).toHaveLength(12);
    expect(() => entries[2].read()).toThrow(ourError('malformed', /three chunks.tnt: .*truncated/));
  });

  test('accents in names are Windows-1252', () => {
    expect(open(write({ 'caf\xe9/\x8aa': '' })).paths).toEqual(['café/Ša']);
  });
});

describe('version 2', () => {
  const cases = METHODS.flatMap((method) => [true, false].map((packDirectory) => ({ method, packDirectory })));
  test.each(cases)('$method, with packDirectory $packDirectory', (options) => {
    const archive = open(write(FILES, { version: 2, dates: { 'readme.txt': 930_000_000 }, ...options }));
    expect(archive).toMatchObject({ format: 'hpi2', findings: [] });
    expect(unpackAll(archive)).toEqual(FILES);
    expect(archive.entries.at(-1)).toMatchObject({ path: 'readme.txt', date: 930_000_000 });
  });

  test('a folder that holds itself costs only that folder', () => {
    const bytes = write({ 'loop/a': 'x', b: 'y' }, { version: 2 });
    const rootAt = bytes.readUInt32LE(8);
    bytes.copy(bytes, rootAt + bytes.readUInt32LE(rootAt + 4) + 4, rootAt + 4, rootAt + 12);
    expect(open(bytes)).toMatchObject({ paths: ['b'], findings: [{ message: expect.stringMatching(/cycle/) }] });
  });

  test('a directory that claims to be huge is refused before it is unpacked', () => {
    const bytes = write(FILES, { version: 2, packDirectory: true });
    bytes.writeUInt32LE(2 ** 31, bytes.readUInt32LE(8) + 11);
    expect(() => open(bytes)).toThrow(ourError('limit', /bytes in an archive's directory/));
  });
});

describe.each([1, 2] as const)('either version: %i', (version) => {
  test('opening reads the directory, and a file only its own bytes', () => {
    const { entries, traffic } = open(write(FILES, { version }));
    entries[0].read();
    expect(traffic.bytes).toBeLessThan(500);
  });

  test('a damaged chunk fails only its own file', () => {
    const bytes = write({ bad: 'first', good: 'second' }, { version });
    bytes[bytes.indexOf('SQSH') + 21] ^= 1;
    const [bad, good] = open(bytes).entries;
    expect(() => bad.read()).toThrow(ourError('malformed', /^mod.ufo\/bad: a chunk fails its checksum/));
    expect(Buffer.from(good.read()).toString()).toBe('second');
  });

  test('of two equal names the later wins, for files and for whole folders', () => {
    const archive = open(write({ 'a/x': '1', 'A/y': '2', file: '3', FILE: '4' }, { version }));
    expect(unpackAll(archive)).toEqual({ 'A/y': '2', FILE: '4' });
  });

  test.each(['../evil', './here', 'back\\slash', '/nameless'])('the path %s is skipped', (path) => {
    const archive = open(write({ [path]: 'x', good: 'y' }, { version }));
    expect(archive).toMatchObject({ paths: ['good'], findings: [{ rule: 'bad-archive-entry', severity: 'warning' }] });
  });

  test.each([
    ['n'.repeat(256), /characters in a name/],
    [`${'d/'.repeat(300)}f`, /characters in a path/],
  ])('a long name or deep folder costs only itself (%#)', (path, message) => {
    const archive = open(write({ [path]: 'x', good: 'y' }, { version }));
    expect(archive).toMatchObject({ paths: ['good'], findings: [{ message: expect.stringMatching(message) }] });
  });

  test('an archive may be empty', () => {
    expect(open(write({}, { version }))).toMatchObject({ paths: [], findings: [] });
  });
});

describe('damaged directories', () => {
  const sound = () => write({ 'first/one': '1', 'second/two': '2' });

  test.each<[string, (bytes: Buffer) => unknown, RegExp]>([
    ['name', (bytes) => bytes.writeUInt32LE(1e9, entryAt(bytes, 'one')), /a name .* Skipped an entry of first/],
    ['record', (bytes) => bytes.writeUInt32LE(1e9, entryAt(bytes, 'one') + 4), /Skipped first\/one/],
    ['cycle', (bytes) => bytes.writeUInt32LE(20, entryAt(bytes, 'first') + 4), /cycle.* Skipped first/],
    ['count', (bytes) => bytes.writeUInt32LE(2e9, recordAt(bytes, 'first')), /limit of 1,000,000 entries/],
  ])('a bad %s costs only its entry', (_, damage, message) => {
    const bytes = sound();
    damage(bytes);
    const archive = open(bytes);
    expect(unpackAll(archive)).toEqual({ 'second/two': '2' });
    expect(archive.findings).toMatchObject([{ rule: 'bad-archive-entry', message: expect.stringMatching(message) }]);
  });

  test('a negative count is an empty folder', () => {
    const bytes = sound();
    bytes.set(words(-5, 1e9), recordAt(bytes, 'first'));
    expect(open(bytes)).toMatchObject({ paths: ['second/two'], findings: [] });
  });

  test('two folders may be one', () => {
    const bytes = sound();
    bytes.writeUInt32LE(recordAt(bytes, 'second'), entryAt(bytes, 'first') + 4);
    expect(open(bytes).paths).toEqual(['first/two', 'second/two']);
  });

  test('folders that double at each level are refused', () => {
    const levels = Array.from({ length: 40 }, (_, i) => i);
    const path = (depth: number) => levels.slice(0, depth).map((i) => `in${i}/`);
    const bytes = write(Object.fromEntries(levels.map((i) => [`${path(i).join('')}copy${i}/f`, ''])));
    for (const i of levels.slice(0, -1)) bytes.writeUInt32LE(recordAt(bytes, `in${i}`), entryAt(bytes, `copy${i}`) + 4);
    expect(() => open(bytes)).toThrow(ourError('limit', /repeat each other's entries/));
  });

  test('files may share data, up to a limit', () => {
    const bytes = write({ one: '1', two: '2', three: '3' });
    bytes.writeUInt32LE(200 * 2 ** 20, recordAt(bytes, 'one') + 4);
    for (const name of ['two', 'three']) bytes.writeUInt32LE(recordAt(bytes, 'one'), entryAt(bytes, name) + 4);
    const findings = [{ message: expect.stringMatching(/repeat another file's data/) }];
    expect(open(bytes)).toMatchObject({ paths: ['one', 'two'], findings });
  });

  test('a file past the limit is refused before it is unpacked', () => {
    const bytes = sound();
    bytes.writeUInt32LE(2 ** 30, recordAt(bytes, 'one') + 4);
    expect(() => open(bytes).entries[0].read()).toThrow(ourError('limit', /first\/one: .* unpacked from an archive/));
  });

  test('junk gives a few findings, and a great deal of it is refused', () => {
    const junk = (count: number) =>
      Buffer.concat([
        Buffer.from('HAPI'),
        words(0x10000, 28 + count * 9, 0, 20, count, 28),
        Buffer.alloc(count * 9, 99),
      ]);
    expect(open(junk(500)).findings.filter(({ rule }) => rule === 'bad-archive-entry')).toHaveLength(21);
    expect(() => open(junk(70_000))).toThrow(ourError('limit', /damaged entries in an archive/));
  });
});

test.each<[string, Uint8Array, Parameters<typeof ourError>]>([
  ['an empty file', Buffer.alloc(0), ['malformed', /^mod.ufo: the file is empty/]],
  ['a short header', Buffer.from('HAPI\0\0\x01\0'), ['malformed', /the header .* truncated/]],
  ['a cut directory', write(FILES).subarray(0, 40), ['malformed', /the directory .* truncated/]],
  ['another format', Buffer.from('<html></html>'), ['malformed', /no HPI archive/]],
  ['a zip file', Buffer.from('PK\x03\x04 and so on'), ['malformed', /zip file/]],
  ['a saved game', Buffer.from('HAPIBANK and so on'), ['unsupported', /saved game/]],
  ['version 3', Buffer.from('HAPI\0\0\x03\0'), ['unsupported', /version 0x30000/]],
  ['a huge root', write(FILES).fill(0x7f, 20, 24), ['limit', /entries in an archive/]],
  ['a huge directory', write(FILES).fill(0x7f, 8, 12), ['limit', /bytes in an archive's directory/]],
])('%s is refused', (_, bytes, error) => {
  expect(() => open(bytes)).toThrow(ourError(...error));
});

test('an archive past 4 GiB is refused unread', () => {
  const source = { size: 2 ** 32 + 1, read: () => expect.unreachable() };
  expect(() => readHpi(source, 'big.hpi', () => {})).toThrow(ourError('limit', /bytes in an archive\./));
});

for (const [name, files, models] of [
  ['newunit.ccx', 63, 12],
  ['ke2data.ccx', 258, 84],
  ['ta3d.hpi', 6, 0],
  ['mymaps_v1.hpi', 6, 0],
] as const) {
  corpusTest(`${name} unpacks whole`, () => {
    const { entries, findings } = open(readFileSync(corpusPath('archives', name)));
    expect(findings).toEqual([]);
    expect(entries).toHaveLength(files);
    for (const entry of entries) expect(entry.read().length).toBe(entry.size);
    const parsed = entries.filter(({ path }) => /\.3do$/i.test(path)).map((entry) => read3do(entry.read(), entry.path));
    expect(parsed).toHaveLength(models);
  });
}

describe('chunks', () => {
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
});

describe('LZ77', () => {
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
});
