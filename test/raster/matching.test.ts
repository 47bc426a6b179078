import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Matcher, type Template, Weight } from '../../src/raster/matching.js';

const [WIDTH, HEIGHT] = [50, 40];
const noise = (length: number, seed: number, of: readonly number[]) =>
  Uint8Array.from(fc.sample(fc.constantFrom(...of), { seed, numRuns: length }));
const templateOf = (width: number, pixels: Uint8Array): Template => {
  const size = { width, height: pixels.length / width };
  return { format: 'indexed', ...size, pixels, palette: new Uint8Array(1024), hotspot: { x: 3, y: 2 }, warnings: [] };
};
/** Index 9 has the colour of index 2. */
const colorOf = new Uint8Array(256).map((_, index) => (index === 9 ? 2 : index));

test('a score is that of the plain loop, also over each edge', () => {
  const colors = noise(WIDTH * HEIGHT, 1, [0, 1, 2, 3]);
  const weights = noise(WIDTH * HEIGHT, 2, [0, 5, 80, 127, Weight.unequal, Weight.uncounted]);
  const matcher = new Matcher({ width: WIDTH, height: HEIGHT, colors, weights, colorOf });
  const [side, place] = [fc.integer({ min: 1, max: 60 }), fc.integer({ min: -70, max: 70 })];
  fc.assert(
    fc.property(side, side, place, place, (width, height, x, y) => {
      const template = templateOf(width, noise(width * height, x, [0, 1, 2, 9]));
      const expected = { drawn: 0, equal: 0, weight: 0 };
      template.pixels.forEach((index, at) => {
        const [column, row] = [x - 3 + (at % width), y - 2 + Math.floor(at / width)];
        const theirs = row * WIDTH + column;
        if (index === 1 || column < 0 || column >= WIDTH || (weights[theirs] ?? Weight.uncounted) === Weight.uncounted)
          return;
        expected.drawn++;
        if (colors[theirs] !== colorOf[index] || weights[theirs] === Weight.unequal) return;
        expected.equal++;
        expected.weight += weights[theirs];
      });
      expect(matcher.score(template, { x, y }, 1)).toEqual(expected);
    }),
  );
});

test('a cutting of the screenshot peaks at its own place', () => {
  const colors = noise(WIDTH * HEIGHT, 3, [2, 3, 4, 5, 6, 7, 8]);
  const matcher = new Matcher({
    width: WIDTH,
    height: HEIGHT,
    colors,
    weights: new Uint8Array(colors.length),
    colorOf,
  });
  const cutting = new Uint8Array(20 * 10).map((_, at) => colors[(7 + Math.floor(at / 20)) * WIDTH + 11 + (at % 20)]);
  expect(matcher.peaks(templateOf(20, cutting))[0]).toMatchObject({ x: 14, y: 9 });
});
