import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compare } from '../../src/analysis/compare/compare.js';
import { encodeApng } from '../../src/formats/apng.js';
import { rgbaOf } from '../../src/formats/picture.js';
import { encodePng } from '../../src/formats/png.js';
import { readGolden } from '../../src/host/read-picture.js';
import { tempFolder } from '../support/files.js';
import { asRgba, entryOf, foreignPng, refusal, sketch, testPalette } from '../support/pictures.js';

const ROWS = ['.23.', '4ab5', '.67.'];
const labels = { hotspot: { x: 1, y: 1 }, subject: 'unit/tank' };
const tank = sketch(ROWS, labels);
const rgba = { width: 4, height: 3, colorType: 6, samples: rgbaOf(tank) };

const read = (bytes: Uint8Array | string) => readGolden(join(tempFolder({ 'tank.png': bytes }), 'tank.png'));

const reversed = [...Array(16).keys()].reverse().map((index) => entryOf(tank.palette, index));
const fourBit = foreignPng({
  ...rgba,
  colorType: 3,
  depth: 4,
  samples: tank.pixels.map((index) => 15 - index),
  chunks: [
    ['PLTE', reversed.flatMap((entry) => entry.slice(0, 3))],
    ['tRNS', reversed.map((entry) => entry[3])],
  ],
});
const withTail = (png: Uint8Array) => Buffer.concat([png, Buffer.from('\r\nmore bytes after the end')]);

test.each([
  ['RGBA', foreignPng(rgba), /by colour/],
  [
    '16 bits',
    foreignPng({ ...rgba, depth: 16, filter: 4, samples: [...rgba.samples].map((v) => v * 257) }),
    /by colour/,
  ],
  ['interlacing', foreignPng({ ...rgba, interlaced: true }), /by colour/],
  ['a reordered 4-bit palette', fourBit, /by colour, because a palette has only 16/],
  ['bytes after the end', withTail(encodePng(tank)), /same\.$/],
  ['RGBA and bytes after the end', withTail(encodePng(asRgba(tank))), /by colour/],
  ['an unused colour changed', encodePng({ ...tank, palette: testPalette().fill(0, 800, 803) }), /palette changed/],
])('a golden with %s passes', (_, bytes, message) => {
  expect(compare(read(bytes), tank)).toEqual({ same: true, pixels: 0, message: expect.stringMatching(message) });
});

test('two short palettes are compared by colour even when equal', () => {
  expect(compare(read(fourBit), read(fourBit)).message).toMatch(/by colour/);
});

test.each([
  ['an extra transparent row', sketch([...ROWS, '....'], labels), 0, /^The size changed from 4×4 to 4×3\./],
  [
    'a changed palette colour',
    { ...tank, palette: testPalette().fill(255, 8, 11) },
    1,
    /palette changed: entry 0x02 from #ffffff to #020e1a/,
  ],
  [
    'two indices of one colour swapped',
    sketch(['.23.', '4ba5', '.67.'], labels),
    2,
    /2 of the same colour under another palette index/,
  ],
])('a golden with %s fails', (_, golden, pixels, message) => {
  expect(compare(read(encodePng(golden)), tank)).toEqual({
    same: false,
    pixels,
    message: expect.stringMatching(message),
  });
});

test.each([
  [
    'malformed',
    /tank\.png: this is a Git LFS pointer.*git lfs pull/,
    'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n',
  ],
  ['malformed', /tank\.png: the PNG is truncated/, encodePng(tank).subarray(0, 500)],
  ['unsupported', /tank\.png: this PNG is animated.*--sheet/, encodeApng([tank, tank], 1)],
])('a golden is refused as %s: %s', (code, message, bytes) => {
  expect(() => read(bytes)).toThrow(refusal(code, message));
});

test('a missing golden is not found', () => {
  expect(() => readGolden(join(tempFolder(), 'gone.png'))).toThrow(refusal('not-found', /gone\.png/));
});
