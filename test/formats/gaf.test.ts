import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type GafFrameSpec, writeGaf } from '../../scripts/writers/gaf.js';
import type { Finding } from '../../src/diagnostics/finding.js';
import { readGaf } from '../../src/formats/gaf.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { ourError } from '../support/our-error.js';

function read(bytes: Uint8Array) {
  const findings: Finding[] = [];
  return { entries: readGaf(bytes, 't.gaf', (finding) => findings.push(finding)), findings };
}
const frame = (width: number, pixels: number[], more: Partial<GafFrameSpec> = {}): GafFrameSpec => ({
  width,
  height: pixels.length / width,
  pixels: Uint8Array.from(pixels),
  ...more,
});
/** One entry for each list of frames. */
const write = (...entries: GafFrameSpec[][]) =>
  Buffer.from(writeGaf(entries.map((frames, i) => ({ name: `t${i}`, frames }))));
const entryAt = (bytes: Buffer, entry = 0) => bytes.readUInt32LE(12 + entry * 4);
const frameAt = (bytes: Buffer, entry = 0, index = 0) => bytes.readUInt32LE(entryAt(bytes, entry) + 40 + index * 8);
const firstPixels = (bytes: Uint8Array) => [...read(bytes).entries[0].frames()[0].pixels];
const DOT = frame(1, [5]);

/** A run-length frame with exactly these bytes as its rows. */
function withRuns(width: number, rows: number[][]) {
  const pixels = Uint8Array.from(rows.flatMap((row) => [row.length, 0, ...row]));
  const bytes = write([{ width, height: rows.length, pixels }]);
  bytes[frameAt(bytes) + 9] = 2;
  return bytes;
}

describe('entries', () => {
  test('frames keep their sizes, origins, keys and times', () => {
    const frames = [
      frame(3, [0, 9, 2], { originX: -4, originY: 7, key: 3, ticks: 0 }),
      frame(1, [1, 2], { ticks: 300 }),
    ];
    const [entry] = read(writeGaf([{ name: 'Two words', loops: false, frames }])).entries;
    expect(entry).toMatchObject({ name: 'Two words', loops: false, frameCount: 2 });
    expect(entry.frames()).toEqual([
      { ...frames[0], ticks: 1, packed: false },
      { ...frames[1], originX: 0, originY: 0, key: 9, packed: false },
    ]);
    expect(entry.frames()).toBe(entry.frames());
  });

  test('raw pixels are a plain view of the file', () => {
    const bytes = write([DOT]);
    const { pixels } = read(bytes).entries[0].frames()[0];
    expect(pixels.constructor).toBe(Uint8Array);
    expect(pixels.buffer).toBe(bytes.buffer);
  });

  test('names end at NUL or after 32 bytes, and equal names are all listed', () => {
    const names = ['same\0junk', 'same', 'n'.repeat(32)];
    const { entries } = read(writeGaf(names.map((name) => ({ name, frames: [DOT] }))));
    expect(entries.map(({ name }) => name)).toEqual(['same', 'same', names[2]]);
  });

  test('the version and the bytes after the count are ignored, and a negative count is none', () => {
    expect(firstPixels(write([DOT]).fill(0, 0, 4).fill(0xff, 6, 12))).toEqual([5]);
    expect(read(write([DOT]).fill(0xff, 4, 6)).entries).toEqual([]);
  });

  test('an entry may have no frames, and a frame without pixels any pointer', () => {
    const bytes = write([{ width: 0, height: 4, pixels: new Uint8Array(0), storage: 'rle' }], []);
    bytes.fill(0xff, frameAt(bytes) + 16, frameAt(bytes) + 20);
    expect(firstPixels(bytes)).toEqual([]);
    expect(read(bytes).entries[1].frames()).toEqual([]);
  });
});

describe('run-length frames', () => {
  test('skips, repeats and copies', () => {
    expect(firstPixels(withRuns(7, [[5, 10, 4, 4, 0, 1], []]))).toEqual([9, 9, 4, 4, 4, 0, 1, ...Array(7).fill(9)]);
  });

  test('runs are clipped at the width, and short rows are padded', () => {
    const rows = [[0xfe, 1, 0, 8], [8, 2, 3, 4], [0, 5], [12, 6], [6]];
    expect(firstPixels(withRuns(2, rows))).toEqual([1, 1, 2, 3, 5, 9, 6, 9, 9, 9]);
  });

  test('long runs of each kind survive writing', () => {
    const pixels = [...Array(200).fill(9), ...Array(150).fill(3), ...Array(150).keys()];
    const bytes = write([frame(500, pixels, { storage: 'rle' })]);
    expect(firstPixels(bytes)).toEqual(pixels);
    expect(read(bytes).entries[0].frames()[0].packed).toBe(true);
  });

  test('frames that share data share pixels', () => {
    const bytes = write([frame(1, [1], { storage: 'rle' })], [frame(1, [2], { storage: 'rle' })]);
    bytes.copy(bytes, frameAt(bytes, 1) + 16, frameAt(bytes) + 16, frameAt(bytes) + 20);
    const [first, second] = read(bytes).entries.map((entry) => entry.frames()[0].pixels);
    expect(second).toBe(first);
  });
});

describe('sub-frames', () => {
  const parent = (subFrames: GafFrameSpec[]) =>
    frame(3, Array(6).fill(0), { originX: 1, originY: 1, key: 7, subFrames });

  test.each(['raw', 'rle'] as const)('%s ones are painted in order by their origins, and clipped', (storage) => {
    const subFrames = [
      frame(2, [1, 1], { originX: 1, originY: 1, storage }),
      frame(3, [9, 2, 3], { originX: 1, originY: 1, storage }),
      frame(2, [8, 8, 8, 9, 8, 4, 8, 8], { originX: 2, originY: 2, storage }),
      frame(2, [5, 8], { originX: -1, storage }),
      frame(1, [8], { originX: 50, storage }),
    ];
    expect(firstPixels(write([parent(subFrames)]))).toEqual([1, 2, 3, 4, 7, 5]);
  });

  test('a frame that holds itself is refused', () => {
    const bytes = write([parent([DOT])]);
    bytes.writeUInt32LE(frameAt(bytes), bytes.readUInt32LE(frameAt(bytes) + 16));
    expect(() => firstPixels(bytes)).toThrow(ourError('malformed', /sub-frames of its own/));
  });
});

describe('damage and limits', () => {
  test.each<[string, (bytes: Buffer) => unknown, Parameters<typeof ourError>]>([
    ['frame pointer', (bytes) => bytes.writeUInt32LE(1e6, entryAt(bytes) + 40), ['malformed', /^t.gaf: a frame at/]],
    ['data pointer', (bytes) => bytes.writeUInt32LE(1e6, frameAt(bytes) + 16), ['malformed', /pixels at byte/]],
    ['row length', (bytes) => bytes.writeUInt8(1, frameAt(bytes) + 9), ['malformed', /pixels at byte/]],
    ['width', (bytes) => bytes.writeUInt16LE(4097, frameAt(bytes)), ['limit', /4,096 pixels on a side/]],
    ['frame count', (bytes) => bytes.writeUInt16LE(1025, entryAt(bytes)), ['limit', /1,024 frames/]],
  ])('a bad %s fails only its entry', (_, damage, error) => {
    const bytes = write([frame(2, [200, 200])], [DOT]);
    damage(bytes);
    const [bad, good] = read(bytes).entries;
    expect(() => bad.frames()).toThrow(ourError(...error));
    expect(good.frames()).toHaveLength(1);
  });

  test('an entry outside the file is left out, with a finding', () => {
    const { entries, findings } = read(write([DOT], [DOT]).fill(0xff, 12, 16));
    expect(entries.map(({ name }) => name)).toEqual(['t1']);
    expect(findings).toMatchObject([
      { rule: 'damaged-texture', message: expect.stringMatching(/^t.gaf: entry 1 of 2/) },
    ]);
  });

  test('a file without its header or list of entries is refused, and so is a huge one', () => {
    expect(() => read(new Uint8Array(0))).toThrow(ourError('malformed', /GAF header/));
    expect(() => read(write([DOT]).subarray(0, 14))).toThrow(ourError('malformed', /list of entries/));
    expect(() => read(new Uint8Array(2 ** 26 + 1))).toThrow(ourError('limit', /bytes in a texture file/));
  });

  const huge = (subFrames = [DOT]) => ({ ...DOT, width: 4096, height: 4096, subFrames });

  test('a repeated frame counts once toward the pixel limit, and a refused entry not at all', () => {
    const [bomb, repeats] = read(
      write(
        Array.from({ length: 5 }, () => huge()),
        Array(1024).fill(huge()),
      ),
    ).entries;
    expect(() => bomb.frames()).toThrow(ourError('limit', /unpacked pixels in a texture file/));
    expect(new Set(repeats.frames().map(({ pixels }) => pixels)).size).toBe(1);
  });

  test('sub-frames that paint over each other count toward the limit', () => {
    const layer = { width: 1024, height: 1024, pixels: new Uint8Array(2 ** 20) };
    expect(() => firstPixels(write([huge(Array(255).fill(layer))]))).toThrow(ourError('limit', /unpacked pixels/));
  });
});

corpusTest("every texture of the corpus's game decodes", () => {
  const folder = corpusPath('game', 'textures');
  const files = readdirSync(folder).map((name) => read(readFileSync(corpusPath('game', 'textures', name))));
  const entries = files.flatMap((file) => file.entries);
  expect(files.flatMap((file) => file.findings)).toEqual([]);
  expect(entries).toHaveLength(1587);
  const packed = entries.filter((entry) => entry.frames().some((image) => image.packed));
  expect(packed.map(({ name }) => name.toLowerCase())).toEqual(['tllexplo']);
});
