import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Face } from '../../src/model/faces.js';
import { restPose } from '../../src/model/pose.js';
import type { Texture } from '../../src/model/texture.js';
import { drawFaces } from '../../src/raster/faces.js';
import { visiblePieces } from '../../src/raster/figure.js';
import { BYTE_KEYS, createImage, type Image, NO_KEYS } from '../../src/raster/image.js';
import { scan } from '../../src/raster/scan.js';
import { beginScene, SCRATCH } from '../../src/raster/scratch.js';
import { crossing } from '../../src/raster/side.js';
import { shade, subjectOf, TEST_COLORS, textureOf } from '../support/subjects.js';
import { literalScan } from './literal-scan.js';

const FLAT = 77;
type Point = { x: number; y: number; key?: number; row?: number };

/** Draws one polygon whose corners are given in the image's own pixels. */
function paint(image: Image, points: Point[], texture?: Texture, shaded = false) {
  const { mesh } = subjectOf({ name: 'one', vertices: points.map(() => [0, 0, 0]) });
  const face = {
    index: 0,
    corners: points.map((_, i) => i),
    fill: texture ? 'texture' : 'color',
    color: FLAT,
    texture,
  };
  const pieces = [{ ...mesh.pieces[0], faces: [face as unknown as Face] }];
  const pose = restPose(mesh).map((state) => ({ ...state, visible: true }));
  const figure = { name: '', file: '', mesh: { ...mesh, pieces }, pose, vertices: mesh.vertices, team: 0 };
  const corners = Int32Array.from(
    points.flatMap(({ x, y, key = 0, row = 0 }) => [x + image.left, y + image.top, key, row]),
  );
  drawFaces(image, figure, corners, { pieces: visiblePieces, tick: 0, shade: shaded ? TEST_COLORS.shade : undefined });
}

/** Each row as text: a dot for no pixel, # for the flat colour, else the texel less 100. */
function drawn(corners: number[][], texture?: Texture) {
  const image = createImage({ left: 0, top: 0, width: 24, height: 9 }, BYTE_KEYS, false);
  paint(
    image,
    corners.map(([x, y]) => ({ x, y })),
    texture,
  );
  const words = [...image.colors].map((color) => (color === 1 ? '.' : color === FLAT ? '#' : String(color - 100)));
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

test('a scene that would paint for minutes is refused, and the next starts afresh', () => {
  const box = { left: 0, top: 0, width: 4001, height: 4001 };
  const corners = Int32Array.from([0, 0, 0, 0, 4000, 0, 0, 0, 4000, 4000, 0, 0, 0, 4000, 0, 0]);
  const scanSquares = (count: number) => () => {
    beginScene('heap.3do');
    for (let i = 0; i < count; i++) scan(box, corners, [0, 1, 2, 3], 0, 0, () => {});
  };
  expect(scanSquares(135)).toThrow(/^heap\.3do: .*limit of 2,147,483,648 pixels painted/);
  expect(scanSquares(134)).not.toThrow();
});

describe('the fast loops equal the literal scan converter', () => {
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
    left: fc.integer({ min: -50, max: 50 }),
    top: fc.integer({ min: -50, max: 50 }),
  });

  test('on concave, crossed, clipped and degenerate polygons', () => {
    let painted = 0;
    const property = fc.property(scene, ({ faces, keyed, shaded, traced, left, top }) => {
      beginScene('');
      const image = createImage({ left, top, width, height }, keyed ? BYTE_KEYS : NO_KEYS, traced);
      const colors = new Uint8Array(width * height).fill(1);
      const keys = new Uint8Array(width * height);
      for (const { points, size } of faces) {
        const [w, h] = size ?? [1, 1];
        const texture = size && textureOf(w, h, (u, v) => u * 7 + v * 31);
        paint(image, points, texture, shaded);

        const corners = points.map((point, i) => ({
          ...point,
          u: i === 1 || i === 2 ? w - 1 : 0,
          v: i >= 2 ? h - 1 : 0,
        }));
        for (const { x, y, key, u, v, row } of literalScan(corners, width, height)) {
          if (keyed && keys[y * width + x] > (key & 255)) continue;
          const color = texture ? texture.frames[0].pixels[v * (w === 128 && !keyed ? 64 : w) + u] : FLAT;
          colors[y * width + x] = shaded && (keyed || !texture) ? shade(row, color) : color;
          if (keyed) keys[y * width + x] = key;
          painted++;
        }
      }
      expect(image.colors.join()).toBe(colors.join());
      expect(image.keys.join()).toBe(keys.join());
    });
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
      beginScene('');
      const covered: number[] = [];
      const { left, right } = SCRATCH;
      scan(box, Int32Array.from(points.flatMap(({ x, y }) => [x, y, 0, 0])), [0, 1, 2, 3], 0, 0, (y, rows) => {
        for (let n = 0; n < rows; n++) {
          for (let x = crossing(left, left.next + n); x < crossing(right, right.next + n); x++)
            covered.push((y + n) * box.width + x);
        }
      });
      expect(covered.join()).toBe(
        literalScan(points, box.width, box.height)
          .map(({ x, y }) => y * box.width + x)
          .join(),
      );
    });
    fc.assert(property, { seed: 1997, numRuns: 3000 });
  });
});
