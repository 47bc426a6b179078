import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readBmp } from '../../src/formats/bmp.js';
import { rgbaOf } from '../../src/formats/picture.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { refusal } from '../support/pictures.js';

function bmp(bits: number, rows: number[], { height = 2, table = [] as number[], compression = 0, header = 40 } = {}) {
  const start = Buffer.alloc(54);
  start.write('BM');
  start.writeUInt32LE(54 + table.length, 10);
  start.writeUInt32LE(header, 14);
  start.writeInt32LE(1, 18);
  start.writeInt32LE(height, 22);
  start.writeUInt16LE(bits, 28);
  start.writeUInt32LE(compression, 30);
  return Uint8Array.from([...start, ...table, ...rows]);
}

const MASKS = [0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0];
const TABLE = [6, 5, 4, 0, 3, 2, 1, 0];

test.each([
  ['24 bits, bottom row first', bmp(24, [6, 5, 4, 0, 3, 2, 1, 0])],
  ['top row first, without the last padding', bmp(24, [3, 2, 1, 0, 6, 5, 4], { height: -2 })],
  ['32 bits', bmp(32, [6, 5, 4, 0, 3, 2, 1, 9])],
  ['32 bits with masks', bmp(32, [6, 5, 4, 0, 3, 2, 1, 9], { compression: 3, table: MASKS })],
  ['8 bits with a short table', bmp(8, [0, 9, 9, 9, 1, 9, 9, 9], { table: TABLE })],
  ['4 bits', bmp(4, [0x0f, 9, 9, 9, 0x1f], { table: TABLE })],
  ['1 bit', bmp(1, [0x7f, 9, 9, 9, 0x80], { table: TABLE })],
  ['runs whose last row is ended too', bmp(8, [1, 0, 0, 0, 1, 1, 0, 0, 0, 1], { compression: 1, table: TABLE })],
  ['runs that skip a pixel', bmp(4, [0, 2, 0, 1, 1, 0x10, 0, 1], { compression: 2, table: TABLE })],
  ['32 bits with bytes after them, as Photoshop writes', bmp(32, [6, 5, 4, 0, 3, 2, 1, 9, 0, 0])],
  ['a later header with empty masks', bmp(32, [6, 5, 4, 0, 3, 2, 1, 9], { header: 108, table: Array(68).fill(0) })],
])('reads %s', (_, bytes) => {
  expect([...rgbaOf(readBmp(bytes, 'a.bmp'))]).toEqual([1, 2, 3, 255, 4, 5, 6, 255]);
});

test.each([
  ['malformed', /header/, new Uint8Array(0)],
  ['malformed', /not a BMP/, new Uint8Array(60)],
  ['malformed', /truncated/, bmp(24, [1, 2, 3])],
  ['malformed', /no palette/, bmp(8, [0, 0, 0, 0, 0])],
  ['malformed', /size is 1×0/, bmp(24, [], { height: 0 })],
  ['limit', /limit/, bmp(24, [], { height: 1e6 })],
  ['malformed', /truncated/, bmp(8, [1, 0], { compression: 1, table: TABLE })],
  ['unsupported', /compression 4/, bmp(24, [], { compression: 4 })],
])('refuses as %s: %s', (code, message, bytes) => {
  expect(() => readBmp(bytes, 'a.bmp')).toThrow(refusal(code, message));
});

corpusTest('reads every texture of a Spring mod', () => {
  const folder = 'spring/unittextures/tatex';
  const formats = readdirSync(corpusPath(folder))
    .filter((name) => /\.bmp$/i.test(name))
    .map((name) => readBmp(readFileSync(corpusPath(folder, name)), name).format);
  expect([formats.length, formats.filter((format) => format === 'indexed').length]).toEqual([148, 65]);
});
