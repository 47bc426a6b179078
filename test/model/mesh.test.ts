import { describe, expect, test } from 'vitest';
import type { FaceSpec, PieceSpec } from '../../scripts/writers/3do.js';
import { render } from '../../src/library.js';
import type { Engine } from '../../src/model/engines.js';
import { frameNumber } from '../../src/model/texture.js';
import { framesOf, indicesIn, plates, subjectOf, textureOf } from '../support/subjects.js';

const atHeights = (heights: number[], selection = -1) =>
  plates(
    'a',
    heights.map((height) => ({ at: [0, 0, 4, 4], height, color: 9 })),
    { selection },
  );
const orderOf = (piece: PieceSpec) => subjectOf(piece).mesh.pieces[0].faces.map(({ index }) => index);

describe('face order', () => {
  test('faces are sorted by mean height, ties keep their order, and slot 0 stays first', () => {
    expect(orderOf(atHeights([9, 5, 2, 5, -1]))).toEqual([0, 4, 2, 1, 3]);
  });

  test('the selection trades places with the first face, and is skipped', () => {
    expect(orderOf(atHeights([5, 5, 5, 5], 2))).toEqual([1, 0, 3]);
    expect(orderOf(atHeights([5, 5, 5], 0))).toEqual([1, 2]);
  });

  test('a selection out of range skips the first face', () => {
    for (const selection of [3, -2]) expect(orderOf(atHeights([5, 5, 5], selection))).toEqual([1, 2]);
  });

  test('the mean is truncated toward zero, so a sum of -1 ties with 0', () => {
    const vertices = [0, -1 / 65536].map((y) => [0, y, 0] as const);
    const faces = [[0], [0, 0, 0], [0, 0, 1]].map((corners) => ({ corners }));
    expect(orderOf({ name: 'a', vertices, faces })).toEqual([0, 1, 2]);
  });

  test('the sum of heights wraps at 32 bits', () => {
    expect(orderOf(atHeights([0, 5, 10_000]))).toEqual([0, 2, 1]);
  });

  test('faces without corners, or with a corner past the vertices, are left out', () => {
    const faces = [[0, 0, 0], [], [0, 0, 1]].map((corners) => ({ corners }));
    expect(subjectOf({ name: 'a', vertices: [[0, 0, 0]], faces }).mesh.pieces[0].omitted).toEqual([
      { index: 1, reason: 'no-corners' },
      { index: 2, reason: 'bad-vertex' },
    ]);
  });
});

describe('fill rules', () => {
  const textures = { found: textureOf(2, 2, () => 40), five: textureOf(2, 2, () => 5) };
  const vertices = [
    [0, 0],
    [8, 0],
    [10, 6],
    [4, 10],
    [0, 8],
  ].map(([x, y]) => [x, 0, -y] as const);
  const shows = (count: number, face: Omit<FaceSpec, 'corners'>, engine?: Engine) => {
    const corners = [0, 1, 2, 3, 4].slice(0, count);
    return indicesIn(
      render(
        subjectOf({ name: 'a', vertices, faces: [{ color: 30, flags: 0, ...face, corners }] }, { textures, engine }),
      ),
    );
  };

  test.each([3, 4, 5])('a face of %i corners', (count) => {
    expect(shows(count, { texture: 'lost' })).toEqual([0xd1]);
    expect(shows(count, { texture: 'lost', flags: 1 })).toEqual([0xd1]);
    expect(shows(count, { texture: '' })).toEqual([0xd1]);
    expect(shows(count, { flags: 1 })).toEqual([30]);
    expect(shows(count, { texture: 'found', flags: 3 })).toEqual([30]);
    expect(shows(count, { texture: 'found', flags: 2 })).toEqual(count === 4 ? [40] : []);
    expect(shows(count, { flags: 2 })).toEqual([]);
  });

  test('Kingdoms textures triangles, and its texel 5 draws nothing', () => {
    expect(shows(3, { texture: 'found' }, 'kingdoms')).toEqual([40]);
    expect(shows(4, { texture: 'five' }, 'kingdoms')).toEqual([]);
    expect(shows(4, { texture: 'five' })).toEqual([5]);
    expect(shows(4, { color: 5, flags: 1 }, 'kingdoms')).toEqual([5]);
  });

  test('Spring ignores the flag, and takes an empty name for none', () => {
    expect(shows(3, { texture: 'found', flags: 1 }, 'spring')).toEqual([40]);
    expect(shows(4, {}, 'spring')).toEqual([30]);
    expect(shows(4, { texture: '' }, 'spring')).toEqual([30]);
  });

  test("a textured triangle takes the texture's top left, top right and bottom right", () => {
    const corners = textureOf(8, 8, (u, v) => (u >= v ? 50 : 60));
    const piece = { name: 'a', vertices, faces: [{ corners: [0, 1, 2], texture: 'corners' }] };
    expect(indicesIn(render(subjectOf(piece, { textures: { corners }, engine: 'kingdoms' })))).toEqual([50]);
  });

  test('only Spring ignores the selection of a child, and drops large low faces that look down', () => {
    const floor = (side: number, height: number) => ({
      ...plates('floor', [{ at: [0, 0, side, side], height }]),
      faces: [{ corners: [3, 2, 1, 0], color: 9 }],
    });
    const children = [
      atHeights([0], 0),
      floor(30, 0),
      floor(29, 0),
      floor(30, 1),
      plates('roof', [{ at: [0, 0, 30, 30] }]),
    ];
    const omitted = (engine: Engine) =>
      subjectOf({ name: 'root', children }, { engine })
        .mesh.pieces.slice(1)
        .map((piece) => piece.omitted[0]?.reason);
    expect(omitted('ta')).toEqual(['selection', undefined, undefined, undefined, undefined]);
    expect(omitted('spring')).toEqual([undefined, 'base-plate', undefined, undefined, undefined]);
  });
});

test('a running texture loops or stops, and a team texture follows the player', () => {
  const at = (loops: boolean) =>
    [0, 9, 10, 29, 30, 45].map((tick) => frameNumber(framesOf('animated', [2, 3, 4], loops), 7, tick));
  expect(at(true)).toEqual([0, 0, 1, 2, 0, 1]);
  expect(at(false)).toEqual([0, 0, 1, 2, undefined, undefined]);
  expect([2, 3].map((team) => frameNumber(framesOf('team', [2, 3, 4]), team, 10))).toEqual([2, undefined]);
});
