import { describe, expect, test } from 'vitest';
import type { PieceSpec } from '../../scripts/writers/3do.js';
import { dontCache, hide, PORT, set } from '../../scripts/writers/cob.js';
import { render } from '../../src/library.js';
import {
  blend,
  framesOf,
  indexAt,
  indicesIn,
  type Plate,
  plates,
  rowAt,
  shade,
  subjectOf,
  textureOf,
} from '../support/subjects.js';

const SQUARE: Plate['at'] = [0, 0, 4, 4];
const square = (name: string, color: number, height = 0) => plates(name, [{ at: SQUARE, color, height }]);
const family = (...children: PieceSpec[]) => ({ name: 'root', children });

describe('projection and bounds', () => {
  test('coordinates are floored, Z after it is negated, and height is floored before it is halved', () => {
    const vertices = [
      [-0.25, -0.5, 0.25],
      [3.75, -0.5, 0.25],
      [3.75, -0.5, -3.75],
      [-0.25, -0.5, -3.75],
    ] as const;
    const picture = render(subjectOf({ name: 'a', vertices, faces: [{ corners: [0, 1, 2, 3], color: 9 }] }));
    expect(picture).toMatchObject({ width: 8, height: 8, hotspot: { x: 3, y: 2 } });
    expect([-1, 0, 3, 4].map((y) => rowAt(picture, y, -2, 4).join(''))).toEqual([
      '111111',
      '199991',
      '199991',
      '111111',
    ]);
  });

  test('bounds hold the origin and unused vertices, but no piece of fewer than three', () => {
    const unused: PieceSpec = {
      name: 'unused',
      vertices: [
        [20, 0, 0],
        [20, 0, 0],
        [20, 0, -9],
      ],
    };
    const line: PieceSpec = {
      name: 'line',
      vertices: [
        [90, 0, 0],
        [0, 90, 0],
      ],
    };
    const picture = render(subjectOf(family(plates('a', [{ at: [5, 5, 7, 7], color: 9 }]), unused, line)));
    expect(picture).toMatchObject({ width: 24, height: 13, hotspot: { x: 2, y: 2 } });
  });

  test('a model too large to draw is refused, with its file and the limit', () => {
    const huge = subjectOf(plates('a', [{ at: [0, 0, 5000, 4], color: 9 }]));
    for (const look of [{}, { size: 32 }])
      expect(() => render(huge, look)).toThrow(/thing\.3do: .*limit of 4,096 pixels/);
  });
});

test('an image too large for the scratch planes is drawn alike', () => {
  const textures = { grid: textureOf(5, 5, (u, v) => 100 + 10 * v + u) };
  const piece = plates('a', [
    { at: [0, 0, 9, 9], texture: 'grid', height: 3 },
    { at: [4, 4, 12, 12], color: 20 },
  ]);
  const far: PieceSpec = { name: 'far', vertices: Array(3).fill([3000, 0, -3000]) };
  const [small, large] = [family(piece), family(piece, far)].map((model) => render(subjectOf(model, { textures })));
  for (let y = 0; y < 12; y++) expect(rowAt(large, y, 0, 12)).toEqual(rowAt(small, y, 0, 12));
});

describe('keys and order', () => {
  const top = (...pieces: PieceSpec[]) => indicesIn(render(subjectOf(family(...pieces))));

  test('the higher face wins, whatever the order', () => {
    expect(top(square('a', 10, 2), square('b', 20, 4))).toEqual([20]);
    expect(top(square('a', 10, 4), square('b', 20, 2))).toEqual([10]);
  });

  test('a tie goes to the later face, and to the lower slot', () => {
    expect(
      top(
        plates(
          'a',
          [10, 20].map((color) => ({ at: SQUARE, color })),
        ),
      ),
    ).toEqual([20]);
    expect(top(square('a', 10), square('b', 20))).toEqual([10]);
  });

  test('keys wrap above 205 and below -50', () => {
    expect(top(square('a', 10, 205), square('b', 20))).toEqual([10]);
    expect(top(square('a', 10, 206), square('b', 20))).toEqual([20]);
    expect(top(square('a', 10, -50), square('b', 20))).toEqual([20]);
    expect(top(square('a', 10, -51), square('b', 20))).toEqual([10]);
  });

  test('index 1 is drawn, and leaves a hole through what lies beneath', () => {
    expect(top(square('a', 1, 2), square('b', 20))).toEqual([]);
  });

  test("the script's order of pieces decides ties", () => {
    const subject = subjectOf(family(square('a', 10), square('b', 20)), {
      script: { pieces: ['b', 'a'], functions: {} },
    });
    expect(indicesIn(render(subject))).toEqual([20]);
    expect(indicesIn(render(subject, { script: false }))).toEqual([10]);
  });

  test('hiding a piece takes it out of the bounds, and leaves its children', () => {
    const parent = plates('parent', [{ at: [0, 0, 40, 4], color: 10 }], { children: [square('child', 20)] });
    const picture = render(
      subjectOf(parent, { script: { pieces: ['parent'], functions: { Create: [hide('parent')] } } }),
    );
    expect([picture.width, indicesIn(picture)]).toEqual([8, [20]]);
  });
});

test("a team texture shows its owner's frame", () => {
  const textures = { logo: framesOf('team', [50, 60]) };
  const subject = subjectOf(plates('a', [{ at: SQUARE, texture: 'logo' }]), { textures });
  expect([0, 1].map((team) => indicesIn(render(subject, { team })))).toEqual([[50], [60]]);
});

describe('live pieces', () => {
  const textures = { run: framesOf('animated', [30, 40, 50]) };
  const model = family(
    plates('kept', [{ at: SQUARE, texture: 'run' }]),
    plates('live', [{ at: [8, 0, 12, 4], texture: 'run' }]),
  );
  const script = (...more: ReturnType<typeof set>[]) => ({
    pieces: ['live'],
    functions: { Create: [dontCache('live'), more] },
  });
  const both = (picture: ReturnType<typeof render>) => [indexAt(picture, 1, 1), indexAt(picture, 9, 1)];

  test('only they show running textures', () => {
    expect(both(render(subjectOf(model, { textures, script: script() }), { tick: 25 }))).toEqual([30, 50]);
  });

  test('they are neither shaded nor filtered', () => {
    const picture = render(subjectOf(model, { textures, script: script(), traits: { structure: true } }), { tick: 10 });
    expect(both(picture)).toEqual([shade(27, 30), 40]);
  });

  test('drawn directly, their textures run only while the unit moves or is activated', () => {
    const mobile = subjectOf(model, { textures, script: script(), traits: { keyPlane: false } });
    expect(both(render(mobile, { tick: 10 }))).toEqual([30, 30]);
    expect(both(render(mobile, { tick: 10, action: 'move' }))).toEqual([30, 40]);
    const traits = { keyPlane: false, structure: true };
    const live = (running: number) =>
      indexAt(
        render(subjectOf(model, { textures, traits, script: script(set(PORT.activation, running)) }), { tick: 10 }),
        9,
        1,
      );
    expect([live(0), live(1)]).toEqual([30, 40]);
  });
});

describe('without a key plane', () => {
  const traits = { keyPlane: false };
  const liveB = { pieces: ['a', 'b'], functions: { Create: [dontCache('b')] } };

  test('order alone decides, and live pieces go over all', () => {
    expect(indicesIn(render(subjectOf(family(square('a', 10), square('b', 20, 8)), { traits })))).toEqual([10]);
    expect(
      indicesIn(render(subjectOf(family(square('a', 10, 8), square('b', 20)), { traits, script: liveB }))),
    ).toEqual([20]);
  });

  test('a texture 128 wide is read as if 64 wide, but not when drawn directly', () => {
    const textures = { wide: textureOf(128, 9, (u, v) => 10 + 2 * v + (u >= 64 ? 1 : 0)) };
    const model = family({ name: 'a' }, plates('b', [{ at: [0, 0, 4, 8], texture: 'wide' }]));
    const column = (parts: object) =>
      [0, 1, 2, 3].map((y) => indexAt(render(subjectOf(model, { textures, ...parts })), 0, y));
    expect(column({})).toEqual([10, 12, 14, 16]);
    expect(column({ traits })).toEqual([10, 11, 12, 13]);
    expect(column({ traits, script: liveB })).toEqual([10, 12, 14, 16]);
  });

  test('a structure shades its flat faces only, unless it is anti-aliased', () => {
    const model = plates('a', [
      { at: SQUARE, color: 10 },
      { at: [4, 0, 8, 4], texture: 'plain' },
    ]);
    const subject = subjectOf(model, {
      textures: { plain: textureOf(2, 2, () => 20) },
      traits: { ...traits, structure: true },
    });
    expect(indicesIn(render(subject, { antialias: false }))).toEqual([shade(27, 10), 20].sort((a, b) => a - b));
    expect(indicesIn(render(subject))).toEqual([shade(27, 10), shade(27, 20)]);
  });

  test('what is drawn directly is not cloaked, and index 1 is a colour there', () => {
    const model = family(
      square('a', 10),
      plates('b', [
        { at: [1, 0, 2, 4], color: 20 },
        { at: [2, 0, 3, 4], color: 1 },
      ]),
    );
    const picture = render(subjectOf(model, { traits, script: liveB }), { cloaked: true, background: 90 });
    expect(rowAt(picture, 1, 0, 5)).toEqual([blend(10, 90), 20, 1, blend(10, 90), 90]);
  });

  test('there is no waterline and no Digger cut', () => {
    const subject = subjectOf(square('a', 10, -4), { traits: { ...traits, digger: true } });
    expect(indicesIn(render(subject, { submerged: 9 }))).toEqual([10]);
  });
});
