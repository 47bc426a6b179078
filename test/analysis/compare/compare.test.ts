import { describe, expect, test } from 'vitest';
import { compare, comparePictures } from '../../../src/analysis/compare/compare.js';
import { DIFFERENCE } from '../../../src/analysis/compare/differences.js';
import { asRgba, colorRow, refusal, sketch, testPalette } from '../../support/pictures.js';

const ROWS = ['.23.', '4a55', '.67.'];
const at = (x: number, y: number) => ({ hotspot: { x, y } });
const tank = sketch(ROWS, at(1, 1));
const opaque = () => testPalette().fill(255, 7, 8);

describe('compare', () => {
  test('passes an identical picture', () => {
    expect(compare(tank, structuredClone(tank))).toEqual({
      same: true,
      pixels: 0,
      message: 'The pictures are the same.',
    });
  });

  test('counts each kind of difference, and shows the first', () => {
    expect(compare(tank, sketch(['8.3.', '4b95', '.67.'], at(1, 1)))).toEqual({
      same: false,
      pixels: 4,
      message:
        '4 pixels differ: 1 painted where transparent was expected, 1 transparent where paint was expected, ' +
        '1 of another colour, 1 of the same colour under another palette index. ' +
        'The first is at 0,0: expected transparent, found 0x08 (#083868).',
    });
  });

  test('takes all transparent pixels as equal, and as unlike every opaque one', () => {
    expect(compare(colorRow([1, 2, 3, 0]), colorRow([9, 9, 9, 0])).same).toBe(true);
    expect(compare(colorRow([0, 0, 0, 0]), colorRow([0, 0, 0, 255])).pixels).toBe(1);
    expect(compare(colorRow([5, 5, 5, 254]), colorRow([5, 5, 5, 255])).pixels).toBe(1);
    expect(compare(sketch(['.']), sketch(['0'])).pixels).toBe(1);
    const palette = testPalette().fill(0, 11, 12);
    expect(compare(sketch(['.'], { palette }), sketch(['2'], { palette })).same).toBe(true);
  });

  test('counts the hotspot only if the golden has one', () => {
    expect(compare(sketch(ROWS), tank).same).toBe(true);
    expect(compare(tank, sketch(ROWS))).toMatchObject({ same: false, message: expect.stringContaining('1,1 to none') });
    expect(compare(tank, sketch(ROWS, at(2, 1))).message).toMatch(/^The hotspot changed from 1,1 to 2,1\./);
  });

  test('does not realign a picture that moved within its frame', () => {
    expect(compare(sketch(['2.']), sketch(['.2'])).pixels).toBe(2);
  });

  test('copes with hotspots that lie far apart', () => {
    expect(compare(tank, sketch(ROWS, at(1e12, -1e12)))).toMatchObject({ same: false, pixels: 16 });
  });

  test('always reports a tolerance, which never covers size or hotspot', () => {
    const changed = sketch(['.99.', '4a55', '.67.'], at(1, 1));
    const verdict = (same: boolean, text: string) => ({ same, message: expect.stringContaining(text) });
    expect(compare(tank, tank, { maxPixels: 2 })).toMatchObject(verdict(true, 'within the tolerance of 2 pixels'));
    expect(compare(tank, changed, { maxPixels: 2 })).toMatchObject({ pixels: 2, ...verdict(true, 'within') });
    expect(compare(tank, changed, { maxPixels: 1 })).toMatchObject(verdict(false, 'past the tolerance of 1 pixel'));
    for (const reframed of [sketch([...ROWS, '....'], at(1, 1)), sketch(ROWS, at(0, 1))]) {
      expect(compare(tank, reframed, { maxPixels: 99 })).toMatchObject(verdict(false, 'does not cover'));
    }
  });

  test("takes a canvas's clamped array", () => {
    const picture = asRgba(tank);
    expect(compare(picture, { ...picture, pixels: new Uint8ClampedArray(picture.pixels) as never }).same).toBe(true);
  });

  test('refuses bad arguments', () => {
    for (const maxPixels of [-1, 0.5, Number.NaN]) {
      expect(() => compare(tank, tank, { maxPixels })).toThrow(refusal('usage', /maxPixels/));
    }
    expect(() => compare(tank, undefined as never)).toThrow(refusal('usage', /not a valid picture/));
  });
});

describe("another renderer's picture", () => {
  const foreign = (actual, expected = tank) => comparePictures(expected, actual, { mode: 'foreign' });
  const FRAMED = ['.......', '.......', '...23..', '..4a55.', '...67..'];

  test('is aligned by its painted pixels, whatever its margins', () => {
    expect(foreign(asRgba(sketch(FRAMED)))).toMatchObject({
      same: true,
      alignedBy: 'paint',
      comparedBy: 'color',
      alignment: { width: 7, height: 5, expected: { x: 2, y: 2 }, actual: { x: 0, y: 0 } },
    });
  });

  test('is not thrown off by a stray pixel', () => {
    const { pixels, mask } = foreign(sketch(['.9.....', ...FRAMED.slice(1)]));
    expect([pixels, mask[1]]).toEqual([1, DIFFERENCE.extra]);
  });

  test('is aligned by its hotspot if it has one', () => {
    expect(foreign(sketch(FRAMED, at(3, 3)))).toMatchObject({ same: true, alignedBy: 'hotspot' });
    expect(foreign(sketch(FRAMED, at(2, 3))).same).toBe(false);
  });

  test('may be blank', () => {
    expect(foreign(sketch(['..'])).counts.missing).toBe(8);
  });

  test('has index 1 transparent if it has no transparency, which a golden has not', () => {
    const picture = sketch(ROWS, { palette: opaque() });
    expect(foreign(picture)).toMatchObject({ same: true, comparedBy: 'index', paletteChanged: false });
    expect(picture.palette).toEqual(opaque());
    expect(compare(picture, tank).pixels).toBe(4);
  });

  test('keeps index 1 opaque if it is ours, or has other transparency', () => {
    expect(foreign(sketch(ROWS, { palette: opaque(), subject: 'unit/tank' })).pixels).toBe(4);
    expect(foreign(sketch(ROWS, { palette: opaque().fill(0, 3, 4) })).pixels).toBe(4);
  });
});

test('tells how many pixels a changed palette explains', () => {
  const recolored = sketch(['.93.', '4a55', '.67.'], { palette: testPalette().fill(200, 20, 21) });
  const comparison = comparePictures(sketch(ROWS), recolored, { mode: 'golden' });
  expect(comparison).toMatchObject({ paletteChanged: true, pixels: 3, counts: { palette: 2, color: 1 } });
});

test('which index is transparent is no change of palette, but half alpha is', () => {
  const verdict = compare(tank, sketch(ROWS, { ...at(1, 1), palette: opaque() }));
  expect(verdict).toMatchObject({ same: false, pixels: 4 });
  expect(verdict.message).not.toContain('palette');
  const veiled = compare(tank, sketch(ROWS, { ...at(1, 1), palette: testPalette().fill(128, 23, 24) }));
  expect(veiled).toMatchObject({ pixels: 2, message: expect.stringContaining('the palette changed: entry 0x05') });
});
