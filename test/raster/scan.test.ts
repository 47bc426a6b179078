import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../src/diagnostics/limits.js';
import type { Texture } from '../../src/model/texture.js';
import { BYTE_KEYS, createImage, NO_KEYS } from '../../src/raster/image.js';
import { scope } from '../../src/raster/memory.js';
import { colorsOf, keysOf, type Point, paintPolygon } from '../support/kernel.js';
import { shade, TEST_COLORS, textureOf } from '../support/subjects.js';
import { literalScan } from './literal-scan.js';

const FLAT = 77;

function colorsPainted(width: number, height: number, points: Point[], texture?: Texture) {
  return scope(() => {
    const image = createImage({ left: 0, top: 0, width, height }, BYTE_KEYS);
    paintPolygon(image, points, { color: FLAT, texture });
    return colorsOf(image);
  });
}

/** Each row as text: a dot for no pixel, # for the flat colour, else the texel less 100. */
function drawn(corners: number[][], texture?: Texture) {
  const colors = colorsPainted(
    24,
    9,
    corners.map(([x, y]) => ({ x, y })),
    texture,
  );
  const words = [...colors].map((color) => (color === 1 ? '.' : color === FLAT ? '#' : String(color - 100)));
  const rows = Array.from({ length: 9 }, (_, y) => words.slice(y * 24, y * 24 + 24).join(texture ? ' ' : ''));
  return rows
    .map((row) => row.replace(/[. ]+$/, ''))
    .join('\n')
    .trimEnd()
    .split('\n');
}

const pointsOf = (text: string) => text.split(' ').map((pair) => pair.split(',').map(Number));

describe('worked examples', () => {
  const numbered = textureOf(4, 4, (u, v) => 100 + 4 * v + u);

  test('a triangle includes its top and left, and excludes its bottom and right', () => {
    expect(drawn(pointsOf('3,0 7,3 0,5'))).toEqual(['', '...##', '..####', '..#####', '.###']);
  });

  test('the same triangle anticlockwise paints nothing', () => {
    expect(drawn(pointsOf('0,5 7,3 3,0'))).toEqual(['']);
  });

  test('an upright quad never shows its last texel column or row', () => {
    expect(drawn(pointsOf('0,0 4,0 4,4 0,4'), numbered)).toEqual(['0 0 1 2', '0 0 1 2', '4 4 5 6', '8 8 9 10']);
  });

  test('the texture turns with the first corner', () => {
    expect(drawn(pointsOf('4,4 0,4 0,0 4,0'), numbered)).toEqual(['15 14 13 12', '11 10 9 8', '7 6 5 4', '3 2 1 0']);
  });

  test('a slanted quad is mapped as one polygon', () => {
    expect(drawn(pointsOf('2,0 7,1 5,5 0,3'), numbered)).toEqual([
      '',
      '. . 4 0 1 1 2',
      '. 8 4 5 5 6 2',
      '12 8 9 9 10 6',
      '. . . 13 10 10',
    ]);
  });

  test('steps are truncated before they are added up', () => {
    const [row] = drawn(
      pointsOf('0,0 20,0 20,1 0,1'),
      textureOf(33, 2, (u) => 100 + u),
    );
    expect(row.split(' ')[5]).toBe('7');
  });

  test('a folded chain appends its edges', () => {
    expect(drawn(pointsOf('0,0 8,4 3,2 0,6')).map((row) => row.length)).toEqual([0, 2, 4, 6, 3, 3]);
  });

  test('faces of one or two corners, and level ones, paint nothing', () => {
    for (const corners of ['3,3', '1,1 6,5', '0,2 9,2 4,2']) expect(drawn(pointsOf(corners))).toEqual(['']);
  });
});

describe('the kernel equals the literal scan converter', () => {
  const [width, height] = [23, 19];
  // Few distinct places give level edges, repeated corners and slivers; far ones give clipping on every side.
  const cornerIn = (min: number, max: number) =>
    fc.record({
      x: fc.integer({ min, max }),
      y: fc.integer({ min, max }),
      key: fc.integer({ min: -300, max: 600 }),
      row: fc.integer({ min: 0, max: 31 }),
    });
  const polygonOf = (minLength: number, maxLength: number) =>
    fc.oneof(
      ...[cornerIn(3, 7), cornerIn(0, 20), cornerIn(-15, 40), cornerIn(-900, 900)].map((corner) =>
        fc.array(corner, { minLength, maxLength }),
      ),
    );
  const side = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.constant(128));
  const face = fc.oneof(
    fc.record({ points: polygonOf(1, 9), size: fc.constant(undefined) }),
    fc.record({ points: polygonOf(4, 4), size: fc.tuple(side, side) }),
  );
  const scene = fc.record({
    faces: fc.array(face, { minLength: 1, maxLength: 5 }),
    keyed: fc.boolean(),
    shaded: fc.boolean(),
    traced: fc.boolean(),
    extras: fc.constantFrom({}, {}, { tolerance: 40 }, { hole: 7 }),
    left: fc.integer({ min: -50, max: 50 }),
    top: fc.integer({ min: -50, max: 50 }),
  });

  test('on concave, crossed, clipped and degenerate polygons', () => {
    let painted = 0;
    const property = fc.property(scene, ({ faces, keyed, shaded, traced, extras, left, top }) =>
      scope(() => {
        const image = createImage({ left, top, width, height }, keyed ? BYTE_KEYS : NO_KEYS, traced);
        const colors = new Uint8Array(width * height).fill(1);
        const keys = new Uint8Array(width * height);
        for (const { points, size } of faces) {
          const [w, h] = size ?? [1, 1];
          const texture = size && textureOf(w, h, (u, v) => u * 7 + v * 31);
          paintPolygon(image, points, {
            color: FLAT,
            texture,
            shade: shaded ? TEST_COLORS.shade : undefined,
            ...extras,
          });

          const corners = points.map((point, i) => ({
            ...point,
            u: i === 1 || i === 2 ? w - 1 : 0,
            v: i >= 2 ? h - 1 : 0,
          }));
          for (const { x, y, key, u, v, row } of literalScan(corners, width, height)) {
            if (keyed && keys[y * width + x] > (key & 255) + (extras.tolerance ?? 0)) continue;
            const color = texture ? texture.frames[0].pixels[v * (w === 128 && !keyed ? 64 : w) + u] : FLAT;
            if (texture && color === extras.hole) continue;
            colors[y * width + x] = shaded && (keyed || !texture) ? shade(row, color) : color;
            if (keyed) keys[y * width + x] = key;
            painted++;
          }
        }
        expect(colorsOf(image)).toEqual(colors);
        expect(keysOf(image)).toEqual(new Uint16Array(keys));
      }),
    );
    fc.assert(property, { seed: 1997, numRuns: 6000 });
    expect(painted).toBeGreaterThan(100_000);
  });

  test('on tall slivers, which paint a pixel here and there even when they run anticlockwise', () => {
    const box = { left: 0, top: 0, width: 700, height: 1500 };
    const nudge = fc.integer({ min: -1, max: 1 });
    const along = fc.record({ part: fc.integer({ min: 0, max: 1000 }), x: nudge });
    const sliver = fc.tuple(fc.integer({ min: -300, max: 300 }), fc.integer({ min: 2, max: 1400 }), along, along);
    const property = fc.property(sliver, ([across, down, first, second]) => {
      const at = ({ part, x }: typeof first) => [
        Math.round((across * part) / 1000) + x,
        Math.round((down * part) / 1000),
      ];
      const points = [[0, 0], at(first), [across, down], at(second)].map(([x, y]) => ({
        x: x + 350,
        y,
        key: 0,
        u: 0,
        v: 0,
        row: 0,
      }));
      const colors = Buffer.from(colorsPainted(box.width, Math.min(box.height, down + 2), points).buffer);
      const covered: number[] = [];
      for (let at = colors.indexOf(FLAT); at >= 0; at = colors.indexOf(FLAT, at + 1)) covered.push(at);
      expect(covered.join()).toBe(
        literalScan(points, box.width, box.height)
          .map(({ x, y }) => y * box.width + x)
          .join(),
      );
    });
    fc.assert(property, { seed: 1997, numRuns: 3000 });
  });
});

test('a pass that paints too much is refused as soon as it does, and the next starts afresh', () => {
  const { most } = LIMITS.overdraw;
  Object.assign(LIMITS.overdraw, { most: 25_000 });
  onTestFinished(() => void Object.assign(LIMITS.overdraw, { most }));
  const box = { left: 0, top: 0, width: 101, height: 101 };
  const square = pointsOf('0,0 100,0 100,100 0,100').map(([x, y]) => ({ x, y }));
  const paintSquares = (times: number) => () =>
    scope(() => paintPolygon(createImage(box, BYTE_KEYS), square, { color: FLAT, times }));
  const message = expect.stringContaining('30,000');
  expect(paintSquares(5000)).toThrow(expect.objectContaining({ limit: 'overdraw', file: 'one.3do', message }));
  expect(paintSquares(2)).not.toThrow();
});
