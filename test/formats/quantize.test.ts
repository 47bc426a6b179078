import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Picture } from '../../src/formats/picture.js';
import { blendingQuantizer, isPictureColor, luma, nearestColorFinder, quantize } from '../../src/formats/quantize.js';
import { projectPath } from '../support/files.js';
import { testPalette } from '../support/pictures.js';

const palette = Uint8Array.from(readFileSync(projectPath('sample/palettes/PALETTE.PAL')));
const INDICES = [...Array(256).keys()].filter(isPictureColor);
const colorOf = (index: number, of = palette) => [...of.subarray(index * 4, index * 4 + 3)];

function painted(width: number, height: number, color: (x: number, y: number) => number[]): Picture {
  const pixels = new Uint8Array(width * height * 4).fill(255);
  for (let at = 0; at < width * height; at++) pixels.set(color(at % width, Math.floor(at / width)), at * 4);
  return { format: 'rgba', width, height, pixels, warnings: [] };
}

const indicesOf = (picture: Picture, dither?: { width: number; height: number }) =>
  quantize(picture, blendingQuantizer(palette), () => false, dither);

test.each([
  ['the sample', palette],
  ['a line of colours', testPalette()],
  ['a palette full of ties', Uint8Array.from({ length: 1024 }, (_, at) => ((at * at) >> 5) & 0xc0)],
])('the nearest colour in %s is that of a search through every entry', (_, entries) => {
  const nearest = nearestColorFinder(entries, isPictureColor);
  for (let n = 0; n < 1500; n++) {
    const color = [(n * 37) & 255, (n * 101 + (n >> 3)) & 255, (n * n + (n >> 8)) & 255];
    const distances = INDICES.map((index) =>
      colorOf(index, entries).reduce((sum, v, i) => sum + (v - color[i]) ** 2, 0),
    );
    expect(nearest(color[0], color[1], color[2])).toBe(INDICES[distances.indexOf(Math.min(...distances))]);
  }
});

describe('dithering', () => {
  const sky = (_: number, y: number) => [70 + y, 110 + y, 200 + (y >> 1)];

  test("leaves the palette's own colours flat", () => {
    const swatches = painted(4, INDICES.length * 4, (_, y) => colorOf(INDICES[y >> 2]));
    expect(indicesOf(swatches, swatches)).toEqual(indicesOf(swatches));
  });

  test('makes a gradient rise evenly, and uses no reserved index', () => {
    const picture = painted(4, 96, sky);
    const worstError = (indices: Uint8Array) => {
      const errors = [...indices].map((index, at) => luma(...colorOf(index)) - luma(...sky(0, at >> 2)));
      const blocks = Array.from({ length: 24 }, (_, at) => errors.slice(at * 16, at * 16 + 16));
      return Math.max(...blocks.map((block) => Math.abs(block.reduce((sum, error) => sum + error) / 16)));
    };
    const dithered = indicesOf(picture, picture);
    expect(worstError(dithered)).toBeLessThan(worstError(indicesOf(picture)) / 3);
    expect(dithered.every(isPictureColor)).toBe(true);
  });

  test('changes only where the picture does, from frame to frame and from cell to cell', () => {
    const frame = { width: 15, height: 30 };
    const still = indicesOf(painted(15, 30, sky), frame);
    const moved = indicesOf(
      painted(15, 30, (x, y) => (x === 2 && y === 1 ? [200, 20, 20] : sky(x, y))),
      frame,
    );
    expect([...still.keys()].filter((at) => still[at] !== moved[at])).toEqual([17]);
    const sheet = indicesOf(
      painted(30, 60, (x, y) => sky(x, y % 30)),
      frame,
    );
    expect(sheet.filter((_, at) => at >= 900 && at % 30 >= 15)).toEqual(still);
  });
});
