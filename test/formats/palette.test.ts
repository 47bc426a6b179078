import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readPalette } from '../../src/formats/palette.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { ourError } from '../support/our-error.js';

const COLORS = Array.from({ length: 256 }, (_, i) => [i, 255 - i, (i * 7) & 255]);
const RGB = Uint8Array.from(COLORS.flat());
const join = (...parts: (string | ArrayLike<number>)[]) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : Uint8Array.from(part))));
const quads = (colors: number[][]) => colors.flatMap((color) => [...color, 0]);
const jasc = (colors: number[][], end = '\r\n', count = colors.length) =>
  ['JASC-PAL', '0100', count, ...colors.map((color) => color.join(' ')), ''].join(end);
const riff = (colors: number[][]) =>
  join('RIFF....PAL data....', [0, 3, colors.length & 255, colors.length >> 8], quads(colors));
const pcxHeader = (planes: number) => join([10, 5, 1, 8], new Uint8Array(124)).fill(planes, 65, 66);

test.each([
  ['native', join(quads(COLORS))],
  ['native', join(quads(COLORS), 'more')],
  ['rgb', RGB],
  ['rgb', join(RGB, [1, 0, 255, 255])],
  ['riff', riff(COLORS)],
  ['pcx', join(pcxHeader(1), new Uint8Array(500), [12], RGB)],
  ['jasc', join(jasc(COLORS))],
  ['jasc', join(jasc(COLORS, '\n'))],
  ['jasc', join(jasc(COLORS, '\r'))],
  ['jasc', join(`\ufeff${jasc(COLORS, ' \n\n\t')}\x1a`)],
  ['jasc', Buffer.from(`\ufeff${jasc(COLORS)}`, 'utf16le')],
  ['jasc', join(jasc([...COLORS, [1, 2, 3]].map((color) => [...color, 255])))],
])('reads the %s form (%#)', (form, bytes) => {
  expect(readPalette(bytes, 'p.pal')).toEqual({ form, rgb: RGB });
});

test('a short JASC or RIFF palette is padded with black', () => {
  const rgb = Uint8Array.from(RGB).fill(0, 48);
  expect(readPalette(join(jasc(COLORS.slice(0, 16))), 'p.pal').rgb).toEqual(rgb);
  expect(readPalette(riff(COLORS.slice(0, 16)), 'p.pal').rgb).toEqual(rgb);
});

test('a mark counts before a size', () => {
  expect(readPalette(riff(COLORS.slice(0, 186)), 'p.pal').form).toBe('riff');
  expect(readPalette(join(jasc([[1, 2, 3]]).padEnd(768)), 'p.pal').form).toBe('jasc');
});

test.each([
  [join(), /^p.pal: its 0 bytes are too few/],
  [new Uint8Array(1023), /1023 bytes are too few/],
  [riff(COLORS).subarray(0, 900), /list of 256 colours .* truncated/],
  [pcxHeader(1), /PCX picture is truncated/],
  [join(pcxHeader(3), RGB), /true colour/],
  [join('JASC-PAL\n0100\n'), /number of colours/],
  [join(jasc(COLORS.slice(0, 3), '\n', 256)), /ends after 3 of its 256 colours/],
  [join(jasc([[1, 2]])), /colour 0 is not three numbers/],
  [join(jasc([COLORS[0], [1, 2, 256]])), /colour 1 is not three numbers from 0 to 255/],
])('refuses a bad palette (%#)', (bytes, message) => {
  expect(() => readPalette(bytes, 'p.pal')).toThrow(ourError('malformed', message));
});

corpusTest("the game's missing-texture colour is amber", () => {
  const { rgb, form } = readPalette(readFileSync(corpusPath('game', 'palettes', 'PALETTE.PAL')), 'PALETTE.PAL');
  expect([form, ...rgb.subarray(209 * 3, 210 * 3)]).toEqual(['native', 255, 191, 0]);
});
