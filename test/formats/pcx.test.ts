import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { encodePcx, readPcx } from '../../src/formats/pcx.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { colorRow, entryOf, refusal, sketch, testPalette } from '../support/pictures.js';

const palette = testPalette();
const TAIL = [0x0c, ...palette.filter((_, i) => i % 4 !== 3)];

function pcx(width: number, height: number, body: number[], { planes = 1, rowBytes = width, bits = 8, left = 0 } = {}) {
  const header = new Uint8Array(128);
  header.set([10, 5, 1, bits, left, 0, 0, 0, left + width - 1, 0, height - 1, 0, 72, 0, 72, 0]);
  header.set([planes, rowBytes], 65);
  return Uint8Array.from([...header, ...body]);
}

describe('encodePcx', () => {
  const indicesOf = (picture) => [...readPcx(encodePcx(picture, palette), 'a.pcx').pixels];

  test('never pads a row, runs across rows, or leaves a high index bare', () => {
    const picture = sketch(['000', '000'], { pixels: Uint8Array.of(0xc5, 20, 20, 20, 1, 11) });
    expect(encodePcx(picture, palette)).toEqual(pcx(3, 2, [0xc1, 0xc5, 0xc2, 20, 20, 0, 11, ...TAIL]));
  });

  test('splits a run at 63', () => {
    expect(encodePcx(sketch(['c'.repeat(65)]), palette)).toEqual(pcx(65, 1, [0xff, 12, 0xc2, 12, ...TAIL]));
  });

  test('moves the reserved indices to the nearest allowed entry', () => {
    const indices = indicesOf(sketch(['0'], { width: 256, pixels: Uint8Array.from(Array(256).keys()) }));
    expect(indices.filter((index) => (index > 0 && index < 10) || (index > 245 && index < 255))).toEqual([]);
    expect(indices.slice(9, 246)).toEqual([10, ...[...Array(246).keys()].slice(10)]);
  });

  test('maps a picture of another palette by colour', () => {
    expect(indicesOf(sketch(['c'], { palette: palette.slice().copyWithin(48, 160, 164) }))).toEqual([40]);
  });

  test('blends partial alpha over index 0', () => {
    expect(indicesOf(colorRow(entryOf(palette, 99), [80, 48, 16, 128], [200, 9, 9, 0]))).toEqual([99, 40, 0]);
  });
});

describe('readPcx', () => {
  test.each([
    ['slack bytes', pcx(3, 2, [1, 2, 3, 0xc3, 4, 0, 0, 0, ...TAIL])],
    ['padded rows', pcx(3, 2, [1, 2, 3, 0, 0xc4, 4, ...TAIL], { rowBytes: 4 })],
    ['padding that is stated but absent', pcx(3, 2, [1, 2, 3, 4, 4, 4, ...TAIL], { rowBytes: 4 })],
    ['no stated row length', pcx(3, 2, [1, 2, 3, 0xc3, 4, ...TAIL], { rowBytes: 0 })],
    ['runs of 0 and past the row', pcx(3, 2, [0xc0, 9, 1, 2, 0xc9, 3, 0xc3, 4, ...TAIL])],
    ['a window off the origin', pcx(3, 2, [1, 2, 3, 0xc3, 4, ...TAIL], { left: 5 })],
    ['no mark before the palette', pcx(3, 2, [1, 2, 3, 0xc3, 4, ...TAIL.slice(1)])],
  ])('copes with %s', (_, bytes) => {
    const opaque = palette.map((byte, i) => (i % 4 === 3 ? 255 : byte));
    expect(readPcx(bytes, 'a.pcx')).toEqual(sketch(['123', '444'], { palette: opaque }));
  });

  test('reads three planes', () => {
    const bytes = pcx(1, 1, [7, 0, 0xc3, 8, 0], { planes: 3, rowBytes: 2 });
    expect(readPcx(bytes, 'a.pcx')).toEqual(colorRow([7, 8, 8, 255]));
  });

  test.each([
    ['malformed', /header/, new Uint8Array(5)],
    ['malformed', /not a PCX/, new Uint8Array(200)],
    ['malformed', /truncated/, pcx(3, 2, [1, 2, 3, ...TAIL])],
    ['malformed', /size is 0×1/, pcx(0, 1, TAIL, { left: 5 })],
    ['unsupported', /4 × 1 bits/, pcx(1, 1, [0], { planes: 4, bits: 1 })],
  ])('refuses as %s: %s', (code, message, bytes) => {
    expect(() => readPcx(bytes, 'a.pcx')).toThrow(refusal(code, message));
  });

  corpusTest('reads every real unit picture', () => {
    const files = ['game/unitpics', 'escalation/unitpicE'].flatMap((folder) =>
      readdirSync(corpusPath(folder)).map((name) => corpusPath(folder, name)),
    );
    const sizes = files.map((file) => readPcx(readFileSync(file), file)).map(({ width, height }) => [width, height]);
    expect(sizes.sort()).toEqual([[95, 96], ...Array(138).fill([96, 96])]);
  });
});
