import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { AssetStore } from '../../src/assets/store.js';
import { encodePcx } from '../../src/formats/pcx.js';
import { Colors } from '../../src/model/colors.js';
import { tempFolder } from '../support/files.js';
import { model, open, openFiles, PALETTE, palette, rulesOf } from './fixtures.js';

const SHADE = { 'palettes/palette.shd': new Uint8Array(8192).fill(42) };
const colorOf = ({ colors }: AssetStore, index: number) => [...colors.palette.subarray(index * 4, index * 4 + 3)];

/** A picture with `palette(blue)`, but for a marker in entry 2. */
function pcx(blue: number, marker = 2) {
  const rgba = palette(blue).map((value, at) => (at % 4 === 3 ? 255 : value));
  rgba[8] = marker;
  return encodePcx(
    { format: 'indexed', width: 1, height: 1, pixels: Uint8Array.of(20), palette: rgba, warnings: [] },
    rgba,
  );
}

test('the palette and each table are looked up separately', () => {
  const store = openFiles({ 'palettes/PALETTE.alp': new Uint8Array(65_536).fill(7) }, SHADE, {
    'palettes/Palette.pal': palette(9),
  });
  expect([colorOf(store, 20), store.colors.shade[0], store.colors.blend[0]]).toEqual([[20, 20, 9], 42, 7]);
  expect([store.hasBaseGame, store.warnings]).toEqual([true, []]);
});

test('PALETTE.PCX serves when PALETTE.PAL is empty, or damaged', () => {
  const withPal = (pal: string) => openFiles({ 'palettes/palette.pal': pal, 'palettes/palette.pcx': pcx(9) });
  expect([colorOf(withPal(''), 20), rulesOf(withPal(''))]).toEqual([[20, 20, 9], []]);
  expect([colorOf(withPal('x'), 20), rulesOf(withPal('x'))]).toEqual([[20, 20, 9], ['damaged-palette']]);
});

test('a table of the wrong size is computed', () => {
  const store = openFiles({ ...PALETTE, 'palettes/palette.shd': new Uint8Array(100) });
  expect(rulesOf(store)).toEqual(['damaged-table']);
  expect(store.colors.shade).toEqual(new Colors(palette().filter((_, at) => at % 4 < 3)).shade);
});

test("a given palette takes the layers' tables only if it equals theirs", () => {
  const folder = tempFolder({ ...PALETTE, ...SHADE, 'same.pal': palette(), 'other.pal': palette(9) });
  const [same, other] = ['same.pal', 'other.pal'].map((name) => open(folder, { palette: join(folder, name) }));
  expect(same.colors.shade[0]).toBe(42);
  expect([colorOf(other, 20), other.colors.shade[0], other.palette.origin]).toEqual([[20, 20, 9], 0, 'option']);
  expect(() => open(folder, { palette: folder })).toThrow(/it is a folder/);
});

test('failing a palette, most unit pictures decide, whatever their unused entries hold', () => {
  const store = openFiles({
    'unitpicM/a.pcx': pcx(1),
    'unitpicM/b.pcx': pcx(9, 50),
    'unitpicM/c.pcx': pcx(9, 60),
    'unitpicM/d.pcx': 'x',
  });
  expect([colorOf(store, 20), colorOf(store, 1)]).toEqual([
    [20, 20, 9],
    [128, 0, 0],
  ]);
  expect([rulesOf(store), store.hasBaseGame]).toEqual([['guessed-palette'], false]);
});

test('the stand-in has the colours that the drawing rules count on, and each subject warns of it', () => {
  const store = openFiles({ 'a.3do': model('a') });
  expect([rulesOf(store), rulesOf(store.load('a'))]).toEqual([['stand-in-palette'], ['stand-in-palette']]);
  expect([0, 1, 0xd1, 255].map((index) => colorOf(store, index))).toEqual([
    [0, 0, 0],
    [128, 0, 0],
    [255, 192, 4],
    [255, 255, 255],
  ]);
  for (let index = 0xa0; index <= 0xaf; index++) {
    const [red, green, blue] = colorOf(store, index);
    expect(green).toBeGreaterThan(Math.max(red, blue));
  }
});
