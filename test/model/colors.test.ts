import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readPalette } from '../../src/formats/palette.js';
import { render } from '../../src/library.js';
import { Colors } from '../../src/model/colors.js';
import { createImage, filterDown, loadImage } from '../../src/raster/image.js';
import { scope } from '../../src/raster/memory.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { colorsOf, paintPolygon } from '../support/kernel.js';
import { indexAt, plates, subjectOf } from '../support/subjects.js';

const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

function stockColors() {
  const name = readdirSync(corpusPath('game/palettes')).find((file) => /\.pal$/i.test(file)) as string;
  return new Colors(readPalette(readFileSync(corpusPath('game/palettes', name)), name).rgb);
}

corpusTest("tables computed from the stock palette equal the game's", () => {
  const { blend, shade, water } = stockColors();
  expect(sha256(blend)).toBe('93ec860f8a5cc85789c3d4b349f1c8f653eca7528a861594da073f9caa17f874');
  expect(sha256(shade)).toBe('0fb5eca91b7d339b39760f901ac8f071253fbfebefe84e6653647f8ab379db1c');
  expect(sha256(water)).toBe('f64e0f7f424beffd08f7f254ad5a36c87c1939a0d713681c5b832fe913e906aa');
});

corpusTest('worked example: grey 88 shaded, filtered, in shadow and under water', () => {
  const colors = stockColors();
  scope(() => {
    const span = createImage({ left: 0, top: 0, width: 7, height: 2 }, 255);
    const corners = [
      [0, 0, 30],
      [6, 0, 0],
      [6, 1, 0],
      [0, 1, 30],
    ].map(([x, y, row]) => ({ x, y, row }));
    paintPolygon(span, corners, { color: 88, shade: colors.shade });
    expect([...colorsOf(span).subarray(0, 6)]).toEqual([80, 83, 85, 248, 90, 93]);

    const doubled = loadImage({
      left: 0,
      top: 0,
      width: 4,
      height: 2,
      colors: Uint8Array.of(88, 88, 88, 1, 1, 1, 1, 1),
    });
    const filtered = createImage({ left: 0, top: 0, width: 2, height: 1 }, 0);
    filterDown(doubled, filtered, colors.blend);
    expect([...colorsOf(filtered)]).toEqual([23, 25]);
  });

  const plate = subjectOf(plates('a', [{ at: [0, 0, 4, 4], color: 88 }]), { colors });
  expect(indexAt(render(plate, { shadow: true, background: 88 }), 6, 1)).toBe(92);
  expect(indexAt(render(plate, { submerged: 1 }), 1, 1)).toBe(119);
});

/** White, but for the entries given. */
function colorsWith(entries: Record<number, number[]>) {
  const rgb = new Uint8Array(768).fill(255);
  for (const [index, color] of Object.entries(entries)) rgb.set(color, Number(index) * 3);
  return new Colors(rgb);
}

test('only entries within 40 of the wanted brightness are candidates', () => {
  // The mix of 2 and 3 is (60, 60, 60). Entry 4 is nearer in colour, but 42 too bright; entry 5 is 40 too bright.
  const { blend } = colorsWith({ 2: [0, 0, 0], 3: [120, 120, 120], 4: [74, 74, 74], 5: [220, 0, 0] });
  expect([blend[2 * 256 + 3], blend[3 * 256 + 2]]).toEqual([5, 5]);
});

test('a difference of 40 in brightness is within reach on either side, and 41 is not', () => {
  const mixWith = (grey: number[]) =>
    colorsWith({ 2: [0, 0, 0], 3: [120, 120, 120], 4: grey, 5: [180, 0, 0] }).blend[2 * 256 + 3];
  expect([mixWith([47, 47, 46]), mixWith([74, 73, 73])]).toEqual([4, 4]);
  expect([mixWith([47, 46, 46]), mixWith([74, 74, 73])]).toEqual([5, 5]);
});

test('a mix is rounded down', () => {
  const { blend } = colorsWith({ 2: [10, 10, 10], 3: [13, 13, 13], 4: [11, 11, 11], 5: [12, 12, 12] });
  expect(blend[2 * 256 + 3]).toBe(4);
});

test('with no candidate, the next brighter entry is taken, and failing that the darkest', () => {
  expect(colorsWith({ 2: [0, 0, 0], 3: [100, 100, 100] }).blend[2 * 256 + 3]).toBe(3);
  const dim = new Uint8Array(768).fill(50);
  dim.fill(0, 9 * 3, 10 * 3);
  expect(new Colors(dim).shade[31 * 256 + 4]).toBe(9);
});

test("between equal colours the game's unstable sort decides, but a colour mixed with itself stays", () => {
  // Swapping entry 2 to the front carries entry 0 behind its twin.
  const { shade, blend } = colorsWith({ 0: [200, 200, 200], 1: [200, 200, 200], 2: [0, 0, 0] });
  expect(shade[15 * 256]).toBe(1);
  expect(blend[0]).toBe(0);
});

test('shade rows scale a colour by a factor that is summed row by row', () => {
  const { shade, water } = new Colors(new Uint8Array(768).map((_, at) => Math.floor(at / 3)));
  for (let row = 0, factor = 0; row < 32; row++, factor += 0.06875) {
    const expected = Array.from({ length: 256 }, (_, grey) => Math.min(255, Math.trunc(grey * factor)));
    expect([...shade.subarray(row * 256, row * 256 + 256)]).toEqual(expected);
  }
  // (50, 50, 100) is nearest to grey 67.
  expect(water[100]).toBe(67);
});
