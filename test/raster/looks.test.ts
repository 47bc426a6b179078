import { describe, expect, test } from 'vitest';
import { assign, calc, dontCache, get, hide, moveNow, PORT, pixels, turnNow, when } from '../../scripts/writers/cob.js';
import { render } from '../../src/library.js';
import type { Look } from '../../src/look/look.js';
import {
  blend,
  framesOf,
  indexAt,
  indicesIn,
  type Plate,
  plates,
  rgbaAt,
  rowAt,
  subjectOf,
  TEST_COLORS,
} from '../support/subjects.js';

const SQUARE: Plate['at'] = [0, 0, 4, 4];
const GROUND = 90;
const DARK = blend(0, GROUND);
/** Four pixels wide each, from x = 0, at these heights. */
const steps = (heights: number[], color = 100) =>
  plates(
    'steps',
    heights.map((height, i) => ({ at: [4 * i, 0, 4 * i + 4, 4], height, color })),
  );
const onSteps = (picture: ReturnType<typeof render>, count: number, y = 1, x = 1) =>
  Array.from({ length: count }, (_, i) => indexAt(picture, 4 * i + x, y));

describe('shadows', () => {
  const look = { shadow: true, background: GROUND };
  const block = plates('a', [{ at: SQUARE, color: 10 }]);
  const hasShadow = (traits: object, more: Look = {}, kind?: 'feature') =>
    render(subjectOf(steps([20]), { traits, kind }), { ...look, ...more }).pixels.includes(DARK);

  test("a mobile unit's is its outline, five pixels right, and the picture grows to hold it", () => {
    const picture = render(subjectOf(block), look);
    expect(picture).toMatchObject({ format: 'indexed', width: 13, height: 8, hotspot: { x: 2, y: 2 } });
    expect(rowAt(picture, 0, 3, 10)).toEqual([10, GROUND, DARK, DARK, DARK, DARK, GROUND]);
  });

  test('altitude moves it down by half', () => {
    const picture = render(subjectOf(block), { ...look, altitude: 21 });
    expect([9, 10, 13, 14].map((y) => indexAt(picture, 5, y))).toEqual([GROUND, DARK, DARK, GROUND]);
  });

  test('over nothing it is black at half alpha', () => {
    const picture = render(subjectOf(block), { shadow: true });
    expect(picture.format).toBe('rgba');
    expect([3, 4, 5].map((x) => rgbaAt(picture, x, 0))).toEqual([
      [10, 10, 10, 255],
      [0, 0, 0, 0],
      [0, 0, 0, 128],
    ]);
  });

  test("a structure's leans by a quarter of the height, from faces of every kind", () => {
    // At height 16 the plate shows on rows 0..3 and lies over the ground of rows 8..11.
    const picture = render(subjectOf(plates('a', [{ at: SQUARE, height: 16 }])), { ...look, structure: true });
    expect(rowAt(picture, 4, 8, 14)).toEqual([GROUND, DARK, DARK, DARK, DARK, GROUND]);
    expect([3, 4, 7, 8].map((y) => indexAt(picture, 9, y))).toEqual([GROUND, DARK, DARK, GROUND]);
  });

  test('the lean is floored, under the ground too', () => {
    const picture = render(subjectOf(plates('a', [{ at: SQUARE, height: -2 }])), { ...look, structure: true });
    expect(rowAt(picture, 0, 3, 9)).toEqual([GROUND, DARK, DARK, DARK, DARK, GROUND]);
  });

  test("a Digger's is its outline, even if it is a structure", () => {
    const picture = render(subjectOf(steps([16]), { traits: { digger: true, structure: true } }), look);
    expect(rowAt(picture, 0, 4, 10)).toEqual([GROUND, DARK, DARK, DARK, DARK, GROUND]);
  });

  test('without a key plane nothing is cut from it, and a Digger is like any other unit', () => {
    expect(hasShadow({ keyPlane: false }, { submerged: 30 })).toBe(true);
    expect(hasShadow({ keyPlane: false, digger: true })).toBe(true);
    expect(hasShadow({ keyPlane: false, digger: true, floats: true })).toBe(false);
  });

  test('its waterline wraps like a key', () => {
    expect([hasShadow({}, { submerged: 205 }), hasShadow({}, { submerged: 206 })]).toEqual([false, true]);
  });

  test("a structure's is cut away under its body, and a mobile unit's is not", () => {
    const wide = subjectOf(plates('a', [{ at: [0, 0, 8, 4], color: 10 }]));
    const under = (structure: boolean) =>
      indexAt(render(wide, { ...look, structure, shading: false, cloaked: true }), 6, 1);
    expect([under(true), under(false)]).toEqual([blend(10, GROUND), blend(10, DARK)]);
    expect(rowAt(render(wide, { ...look, structure: true, shading: false }), 1, 7, 14)).toEqual([
      10,
      DARK,
      DARK,
      DARK,
      DARK,
      DARK,
      GROUND,
    ]);
  });

  test("a slanted shadow's bounds hold live pieces too", () => {
    const script = { pieces: ['a'], functions: { Create: [dontCache('a')] } };
    const high = subjectOf(plates('a', [{ at: SQUARE, height: 16, color: 10 }]), { script });
    expect(render(high, { ...look, structure: true })).toMatchObject({ width: 17, height: 12 });
  });

  test('live pieces cast none', () => {
    const script = { pieces: ['a'], functions: { Create: [dontCache('a')] } };
    for (const structure of [true, false]) {
      expect(indicesIn(render(subjectOf(block, { script }), { ...look, structure }))).toEqual([10, GROUND]);
    }
  });

  test('the unit file decides who casts one', () => {
    expect(hasShadow({ noShadow: true })).toBe(false);
    expect(hasShadow({ noShadow: true, structure: true })).toBe(false);
    expect(hasShadow({ floats: true })).toBe(false);
    expect(hasShadow({ floats: true, structure: true })).toBe(true);
    expect(hasShadow({ floats: true, digger: true })).toBe(true);
    expect(hasShadow({ structure: true }, { submerged: 1 })).toBe(true);
    expect(hasShadow({ structure: true }, { submerged: 1 }, 'feature')).toBe(false);
    expect(hasShadow({ structure: true }, {}, 'feature')).toBe(true);
  });

  test('what is under water or under a Digger casts none', () => {
    const lifted = { ...look, altitude: 20 };
    expect(onSteps(render(subjectOf(steps([6, 7])), { ...lifted, submerged: 6 }), 2, 11, 6)).toEqual([GROUND, DARK]);
    expect(onSteps(render(subjectOf(steps([0, 1]), { traits: { digger: true } }), lifted), 2, 11, 6)).toEqual([
      GROUND,
      DARK,
    ]);
  });
});

describe('water, cloak and Diggers', () => {
  test('all at or under the waterline turns blue', () => {
    const blue = TEST_COLORS.water[100];
    expect(onSteps(render(subjectOf(steps([-3, 6, 7])), { submerged: 6 }), 3)).toEqual([blue, blue, 100]);
    expect(onSteps(render(subjectOf(steps([6, 7]), { traits: { digger: true } }), { submerged: 6 }), 2)).toEqual([
      blue,
      100,
    ]);
  });

  test('the waterline wraps like a key', () => {
    expect(onSteps(render(subjectOf(steps([-46, -45])), { submerged: 210 }), 2)).toEqual([TEST_COLORS.water[100], 100]);
  });

  test('a Digger loses all at or under the ground', () => {
    expect(onSteps(render(subjectOf(steps([-100, 0, 1]), { traits: { digger: true } })), 3)).toEqual([1, 1, 100]);
  });

  test("a Digger's keys wrap above 130, at twice the size too", () => {
    const digger = subjectOf(steps([130, 131]), { traits: { digger: true } });
    for (const structure of [false, true]) {
      expect(onSteps(render(digger, { structure, shading: false }), 2)).toEqual([100, 1]);
    }
  });

  test('cloak mixes the unit with the background, or is half alpha over nothing', () => {
    expect(indexAt(render(subjectOf(steps([0])), { cloaked: true, background: GROUND }), 1, 1)).toBe(
      blend(100, GROUND),
    );
    expect(rgbaAt(render(subjectOf(steps([0])), { cloaked: true }), 1, 1)).toEqual([100, 100, 100, 128]);
  });
});

describe('construction', () => {
  // At tick 0 the two pulses are at their phases, 5 and 9.
  const [A, B] = [0xa5, 0xa9];

  // p = trunc(255 × what is left) gives a level t. The steps have the keys t − 5, t − 4, t − 1 and t.
  test.each([
    { built: 4, level: 114, expected: [1, A, A, 1] },
    { built: 15, level: 116, expected: [1, A, A, 1] },
    { built: 40, level: 141, expected: [A, B, B, 1] },
    { built: 70, level: 117, expected: [100, B, B, A] },
    { built: 95, level: 102, expected: [100, A, A, 100] },
    // p is 235, 115 and 30: each is the first value of its stage.
    { built: 7.6, level: 255, expected: [1, A, A, 1] },
    { built: 54.7, level: 0, expected: [A, A, A, A] },
    { built: 88, level: 255, expected: [100, A, A, 100] },
    // p is 51, where double precision would give 50.
    { built: 80, level: 192, expected: [100, B, B, A] },
  ])('at $built percent the band lies under key $level', ({ built, level, expected }) => {
    const subject = subjectOf(steps([5, 4, 1, 0].map((under) => level - under - 50)));
    expect(onSteps(render(subject, { built, tick: 0 }), 4, 1, 2)).toEqual(expected);
  });

  test('the outline marks both ends of each row, of unfilled faces too, where they are not covered', () => {
    const model = plates('a', [{ at: [0, 0, 6, 4] }, { at: [5, 0, 9, 4], height: 8, color: 100 }]);
    expect(rowAt(render(subjectOf(model), { built: 95, tick: 0 }), 1, -1, 11)).toEqual([
      1,
      B,
      1,
      1,
      1,
      1,
      B,
      100,
      100,
      100,
      B,
      1,
    ]);
  });

  test('each end of a row of the outline has its own key', () => {
    const vertices = [
      [0, 0, 0],
      [6, 20, -10],
      [6, 20, -14],
      [0, 0, -4],
    ] as const;
    const ramp = { name: 'ramp', vertices, faces: [{ corners: [0, 1, 2, 3] }] };
    const model = plates('a', [{ at: [-2, 0, 10, 4], height: 10, color: 100 }], { children: [ramp] });
    const picture = render(subjectOf(model), { built: 95, tick: 0 });
    expect([indexAt(picture, 0, 1), indexAt(picture, 6, 1)]).toEqual([100, B]);
  });

  test('the colours pulse up and down the green ramp', () => {
    // At tick 10: 5 + 11 = 16 and 9 + 19 = 28, both on the way down.
    expect(rowAt(render(subjectOf(steps([0])), { built: 40, tick: 10 }), 1, 0, 2)).toEqual([0xaf - 12, 0xaf]);
  });

  test('an unfinished unit has keys, and its live pieces are built with the rest', () => {
    const script = { pieces: ['steps'], functions: { Create: [dontCache('steps')] } };
    const subject = subjectOf(steps([0]), { script, traits: { keyPlane: false } });
    expect(indexAt(render(subject, { built: 40, tick: 0 }), 1, 1)).toBe(A);
  });

  test('the script sees what is left to build, and the unit is not activated', () => {
    const hideIf = (condition: Parameters<typeof when>[0]) => [when(condition, [hide('steps')])];
    const visible = (functions: object, built: number) => {
      const script = { pieces: ['steps'], functions: functions as Record<string, []> };
      return (
        indicesIn(render(subjectOf(steps([0]), { script, traits: { activateWhenBuilt: true } }), { built })).length > 0
      );
    };
    const at30 = { Create: hideIf(calc(get(PORT.buildPercentLeft), '==', 30)) };
    expect([visible(at30, 70), visible(at30, 30)]).toEqual([false, true]);
    expect([visible({ Activate: hideIf(1) }, 100), visible({ Activate: hideIf(1) }, 99.5)]).toEqual([false, true]);
  });
});

describe('a product on a pad', () => {
  const product = subjectOf(plates('p', [{ at: SQUARE, color: 200 }]));
  const factoryOf = (
    floor: Plate[],
    pad: [number, number, number],
    parts = {},
    create: ReturnType<typeof hide>[] = [],
  ) =>
    subjectOf(plates('floor', floor, { children: [{ name: 'pad', offset: pad }] }), {
      script: {
        pieces: ['floor', 'pad'],
        functions: { Create: create, QueryBuildInfo: (piece) => [assign(piece, 1)] },
      },
      product,
      ...parts,
    });
  const look = { product: 'p' };

  test('stands on the pad, and the picture grows to hold it', () => {
    const picture = render(factoryOf([{ at: SQUARE, color: 10 }], [10, 7, -9]), look);
    expect(picture).toMatchObject({ width: 18, height: 14 });
    expect(rowAt(picture, 6, 9, 15)).toEqual([1, 200, 200, 200, 200, 1]);
    expect([5, 6].map((y) => indexAt(picture, 10, y))).toEqual([1, 200]);
  });

  test('shows where its key, lifted by the pad, is at least that of the factory', () => {
    const roofs = [6, 7].map((height, i): Plate => ({ at: [2 * i, 0, 2 * i + 2, 4], height, color: 10 }));
    expect(rowAt(render(factoryOf(roofs, [0, 6, -3]), look), 1, 0, 4)).toEqual([200, 200, 10, 10]);
  });

  test('its lifted key is compared whole, and only the low byte is kept', () => {
    // The sum is 260, which passes the roof's 60 and leaves 4, under the waterline.
    const factory = factoryOf([{ at: SQUARE, height: 10, color: 10 }], [0, 210, -105]);
    expect(indexAt(render(factory, look), 1, 1)).toBe(200);
    expect(indexAt(render(factory, { ...look, submerged: 1 }), 1, 1)).toBe(TEST_COLORS.water[200]);
  });

  test('has its live pieces in its image', () => {
    const script = { pieces: ['p'], functions: { Create: [dontCache('p')] } };
    const live = subjectOf(plates('p', [{ at: SQUARE, color: 200 }]), { script });
    expect(indicesIn(render(factoryOf([], [0, 0, 0], { product: live }), look))).toEqual([200]);
  });

  test("when the picture grows, the factory's keys of 1 become 0", () => {
    const pit: Plate[] = [{ at: [-4, -4, 8, 8], height: -49, color: 10 }];
    // The product's keys come to 0, so they pass only where the pit's have been lost.
    expect(indicesIn(render(factoryOf(pit, [0, -50, 25]), look))).toEqual([10]);
    expect(indexAt(render(factoryOf(pit, [6, -50, 25]), look), 7, 1)).toBe(200);
  });

  test('follows the pad as the script moves and turns it', () => {
    const picture = render(
      factoryOf([], [0, 0, 0], {}, [moveNow('pad', 'x', pixels(-20)), turnNow('pad', 'y', 0x8000)]),
      look,
    );
    expect(rowAt(picture, -1, 15, 21)).toEqual([1, 200, 200, 200, 200, 1]);
  });

  test('takes the construction look, while the factory does not', () => {
    const picture = render(factoryOf([{ at: SQUARE, color: 10 }], [10, 0, 0]), { ...look, built: 40, tick: 0 });
    expect([indexAt(picture, 1, 1), indexAt(picture, 11, 1)]).toEqual([10, 0xa5]);
  });

  test('is drawn directly by a factory without keys, so its position is added before the floor', () => {
    const offCenter = subjectOf(plates('p', [{ at: [0.5, 0, 4.5, 4], color: 200 }]));
    const start = (keyPlane: boolean) =>
      rowAt(render(factoryOf([], [10.5, 0, 0], { product: offCenter, traits: { keyPlane } }), look), 1, 0, 20).indexOf(
        200,
      );
    expect([start(true), start(false)]).toEqual([10, 11]);
  });

  test('is refused for a unit that has no pad', () => {
    expect(() => render(subjectOf(steps([0]), { product }), look)).toThrow(/`product`.*QueryBuildInfo/);
  });
});

describe('projectiles', () => {
  const sprite = { width: 3, height: 1, originX: 1, originY: 0, pixels: Uint8Array.of(30, 1, 0) };
  const underside = (name: string, at: Plate['at'], color: number, rest = {}) => ({
    ...plates(name, [{ at }], rest),
    faces: [{ corners: [3, 2, 1, 0], color }],
  });
  const weapon = (model: ReturnType<typeof plates>, renderType: number, propeller = false, textures = {}) =>
    subjectOf(model, { kind: 'weapon', textures, projectile: { renderType, propeller, shadow: sprite } });
  const missile = underside('body', [0, 0, 4, 8], 10, {
    offset: [50, 0, 0],
    children: [underside('flame', [0, 6, 4, 10], 20, { offset: [70, 0, 0] }), underside('extra', SQUARE, 30)],
  });

  test('a missile is rolled over, and draws its first child after it, without offsets', () => {
    const picture = render(weapon(missile, 1));
    expect(picture).toMatchObject({ width: 8, height: 14 });
    expect([0, 5, 6, 9].map((y) => indexAt(picture, -1, y))).toEqual([10, 10, 20, 20]);
  });

  test('a propeller rolls once in 64 ticks', () => {
    const at = (tick: number) => indicesIn(render(weapon(missile, 1, true), { tick }));
    expect([at(0), at(32), at(64)]).toEqual([[10, 20], [10], [10, 20]]);
  });

  test('a propeller rolls the way of a positive bank', () => {
    const blade = plates('hub', [], { children: [underside('blade', [0, 0, 8, 4], 20)] });
    expect(render(weapon(blade, 1, true), { tick: 8 })).toEqual(render(weapon(blade, 1), { bank: 45 }));
  });

  test('a bomb is its root alone, as turned; rendertype 3 is never turned', () => {
    const bomb = plates('a', [{ at: SQUARE, color: 10 }], { children: [plates('b', [{ at: SQUARE, color: 20 }])] });
    expect(indexAt(render(weapon(bomb, 6)), 1, 1)).toBe(10);
    expect(indexAt(render(weapon(bomb, 3), { heading: 77 }), -1, -1)).toBe(10);
    expect(render(weapon(bomb, 4)).warnings).toMatchObject([{ rule: 'undrawn-projectile' }]);
  });

  test('textures run, and team textures show their first frame', () => {
    const textures = { run: framesOf('animated', [30, 40]), logo: framesOf('team', [50, 60]) };
    const model = plates('a', [
      { at: SQUARE, texture: 'run' },
      { at: [4, 0, 8, 4], texture: 'logo' },
    ]);
    expect(indicesIn(render(weapon(model, 6, false, textures), { tick: 10, team: 1 }))).toEqual([40, 50]);
  });

  test('the shadow is a sprite, straight beneath', () => {
    const picture = render(weapon(missile, 1), { shadow: true, altitude: 40, background: GROUND });
    expect(rowAt(picture, 20, -2, 2)).toEqual([GROUND, blend(30, GROUND), GROUND, DARK]);
  });

  test("a unit's looks are refused", () => {
    for (const look of [
      { built: 50 },
      { cloaked: true },
      { submerged: 3 },
      { structure: true },
      { action: 'aim' as const },
    ]) {
      expect(() => render(weapon(missile, 1), look)).toThrow(/weapon/);
    }
  });
});
