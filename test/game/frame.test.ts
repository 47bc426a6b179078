import { describe, expect, test } from 'vitest';
import { dontCache, hide, move, moveNow, pixels, turnNow } from '../../scripts/writers/cob.js';
import type { Scene } from '../../src/formats/scene.js';
import { visitLine } from '../../src/game/battlefield/drawing.js';
import { selectionCorners } from '../../src/game/battlefield/marks.js';
import { render, renderFrames } from '../../src/index.js';
import {
  BLACK,
  block,
  factory,
  GRASS,
  GREEN,
  meadow,
  mixed,
  modelFeature,
  RED,
  readerOf,
  slab,
  sprite,
  unit,
  YELLOW,
} from '../support/battlefield.js';

const SHADED = mixed(0, GRASS);
const TYPES = [
  unit('a', 'CruiseAlt=40;', slab(70)),
  unit('b', 'CruiseAlt=40;', slab(71)),
  sprite('low', 'height=260;', [block(50, 40, 40, { originX: 20, originY: 20 })]),
  sprite('tall', 'height=10;', [block(51, 40, 40, { originX: 20, originY: 20 })]),
];
const field = meadow({}, ...TYPES);
const a = (x: number, z: number, more = {}) => ({ name: 'a', x, z, ...more });
const b = (x: number, z: number, more = {}) => ({ name: 'b', x, z, ...more });

describe('terrain', () => {
  const tiles = new Uint8Array(2048).map((_, at) => (at < 1024 ? at % 251 : 1));
  const tileMap = new Uint16Array(16 * 16).map((_, at) => [0, 1, 2][at % 3]);

  test.each([0x2000, 0x1020] as const)('of version %i is its tiles, and index 0 where there is none', (version) => {
    const { assets } = meadow({ version, tiles, tileMap, features: [['low', 20, 20]] }, ...TYPES);
    const whole = render(assets.load('meadow'));
    expect(whole).toMatchObject({ width: 480, height: 384, format: 'indexed', subject: 'map/meadow' });
    expect(whole.format === 'indexed' && whole.palette[1 * 4 + 3]).toBe(255);
    expect(readerOf(whole)(328, 328)).toBe(50);
    const at = readerOf(render(assets.load('meadow'), { rect: '-7,-9,600,600' }));
    expect([at(5, 3), at(40, 3), at(70, 3), at(-1, 3), at(5, -1), at(512, 3)]).toEqual([101, 1, 0, 0, 0, 0]);
  });

  test('a plain has no edge, and its view is around what stands on it', () => {
    const scene = {
      ground: { color: 7, height: 20 },
      units: [a(-500, -900)],
      features: [{ name: 'low', cell: [-40, -50] }],
    };
    const at = field.draw(scene);
    expect([at(-500, -910), at(-632, -802), at(-400, -850)]).toEqual([70, 50, 7]);
  });
});

describe('the order of a frame', () => {
  const top = (scene: Scene, x = 104, y = 164) => field.draw({ rect: [0, 0, 300, 300], ...scene })(x, y);

  test('units come by row, then by player, then as listed', () => {
    expect(top({ units: [a(104, 161), b(104, 159)] }, 104, 160)).toBe(70);
    expect(top({ units: [a(104, 168), b(104, 161)] })).toBe(71);
    expect(top({ units: [a(104, 161, { team: 1 }), b(104, 168)] })).toBe(70);
  });

  test('a row is counted from the camera', () => {
    const units = [a(104, 160), b(104, 159)];
    expect([0, 8].map((y) => top({ units, rect: [0, y, 300, 300] }, 104, 160))).toEqual([70, 71]);
  });

  test('low features lie under all units, and tall ones over those of their own row', () => {
    const over = (name: string, row: number) => top({ units: [a(104, 165)], features: [{ name, cell: [6, row] }] });
    expect([over('low', 10), over('tall', 10), over('tall', 9)]).toEqual([70, 51, 70]);
  });

  test('a shadow falls on what was drawn before it', () => {
    expect(top({ units: [b(118, 161), a(104, 162)] }, 114, 160)).toBe(mixed(0, 71));
  });

  test('aircraft and their shadows come over all on the ground, and bars over those', () => {
    const scene = {
      units: [a(104, 164, { flying: true }), b(104, 168), b(104, 134, { health: 100 })],
      features: [{ name: 'tall', cell: [6, 11] }],
    };
    expect([top(scene, 104, 138), top(scene, 104, 168), top(scene, 104, 144)]).toEqual([70, mixed(0, 51), GREEN]);
  });

  test('a unit is left out unless its footprint touches the view', () => {
    const { draw } = meadow({}, unit('wide', '', slab(70, 30)));
    expect(
      [115, 116].map((x) => draw({ units: [{ name: 'wide', x, z: 50 }], rect: [0, 0, 100, 100] })(95, 50)),
    ).toEqual([70, GRASS]);
  });

  test('a grounded unit in the last row of cells is left out, and a flying one is not', () => {
    const at = (more: object) =>
      field.draw({ units: [a(104, 500, { y: 0, ...more })], rect: [0, 400, 200, 200] })(104, 498);
    expect([at({}), at({ flying: true })]).toEqual([GRASS, 70]);
  });
});

describe('a unit', () => {
  test('has its shadow on the sea bed, and is tinted under water', () => {
    const { draw, assets } = meadow({ sea: 60, heightAt: () => 20 }, ...TYPES);
    const flying = draw({ units: [a(100, 200, { flying: true })] });
    expect([flying(100, 149), flying(110, 189), flying(110, 199)]).toEqual([70, SHADED, GRASS]);
    const sunk = draw({ units: [a(100, 200)] });
    expect([sunk(100, 189), sunk(110, 189)]).toEqual([
      readerOf(render(assets.load('a'), { submerged: 40 }))(0, 0),
      GRASS,
    ]);
    expect(sunk(100, 189)).not.toBe(70);
  });

  test('a model feature has no shadow under water', () => {
    const shadow = (sea: number) =>
      meadow({ sea, features: [['hulk', 5, 5]] }, modelFeature('hulk', '', slab(80))).draw()(107, 96);
    expect([shadow(0), shadow(1)]).toEqual([SHADED, GRASS]);
  });

  test('drawn directly, sees the fraction of its position, and misses the last row and column of the view', () => {
    const script = { pieces: ['base'], functions: { Create: [dontCache('base')] } };
    const { draw } = meadow({}, unit('d', 'ZBuffer=0;', slab(70, 8.5), script));
    const left = (x: number) => [91, 92].map((column) => draw({ units: [{ name: 'd', x, z: 100 }] })(column, 100));
    expect([left(100), left(100.5)]).toEqual([
      [70, 70],
      [GRASS, 70],
    ]);
    const at = draw({ units: [{ name: 'd', x: 100, z: 100 }], rect: [0, 0, 100, 100] });
    expect([at(98, 98), at(99, 98), at(98, 99)]).toEqual([70, GRASS, GRASS]);
  });

  test('looks as it does on its own, when cloaked, unfinished or posed', () => {
    const turret = { ...slab(72, 3, 9), name: 'turret', offset: [6, 0, 0] as const, selection: -1 };
    const { draw, assets } = meadow({}, unit('t', 'BMcode=0;', slab(70, 8, 2, { children: [turret] })));
    const pose = { slots: [{ piece: 'turret', move: [0, 0, 5 << 16] }], orientation: { heading: 0x2000 } };
    for (const look of [{ cloaked: true }, { built: 40 }, { hide: 'tur*' }, { pose }]) {
      const alone = render(assets.load('t'), { ...look, shadow: true, background: GRASS });
      const { x, y } = alone.hotspot ?? { x: 0, y: 0 };
      const rect = [96 - x, 96 - y, alone.width, alone.height];
      expect(render(meadowScene(assets, { rect, units: [{ name: 't', x: 96, z: 96, ...look }] })).pixels).toEqual(
        alone.pixels,
      );
    }
    // The pulse of construction goes by the id.
    const at = draw({ units: [96, 192].map((x) => ({ name: 't', x, z: 96, built: 40 })) });
    expect(at(94, 96)).not.toBe(at(190, 96));
  });

  test.each(['ZBuffer=1;', 'ZBuffer=0;'])('unfinished and mobile, with %s is drawn whole except on a pad', (keys) => {
    const { draw } = meadow({}, unit('m', keys, slab(70)), factory('yard', ''));
    const units = [
      { name: 'm', x: 96, z: 96, built: 40 },
      { name: 'yard', x: 192, z: 96, product: 'm', built: 40 },
    ];
    const at = draw({ units });
    // The outline's right end lies one pixel past the face, so it stays.
    expect([at(88, 96), at(96, 96), at(104, 96) & 0xf0, at(192, 96) & 0xf0]).toEqual([70, 70, 0xa0, 0xa0]);
  });

  test('is activated in flight, and its script runs through the frames', () => {
    const script = {
      pieces: ['base'],
      functions: { Create: [], Activate: [move('base', 'x', pixels(90), pixels(30))] },
    };
    const { load } = meadow({}, unit('p', '', slab(70), script));
    const edges = (flying: boolean) =>
      renderFrames(load({ tick: 10, units: [{ name: 'p', x: 100, z: 100, flying }] }), { frames: 3, step: 5 }).map(
        (picture) => picture.pixels.indexOf(70) % picture.width,
      );
    const [first, ...later] = edges(true);
    expect(later).toEqual([first + 5, first + 10]);
    expect(edges(false)).toEqual([92, 92, 92]);
  });

  test('whose script throws a piece too far is drawn at rest', () => {
    const script = { pieces: ['base'], functions: { Create: [moveNow('base', 'x', pixels(9000))] } };
    const picture = render(
      meadow({}, unit('far', '', slab(70), script)).load({ units: [{ name: 'far', x: 100, z: 100 }] }),
    );
    expect([readerOf(picture)(100, 100), picture.warnings.map(({ rule }) => rule)]).toEqual([70, ['script-fault']]);
  });
});

const meadowScene = (assets: typeof field.assets, scene: Scene) => assets.loadScene({ map: 'meadow', ...scene });

describe("a factory's product", () => {
  test("takes the pad's own turns about all three axes", () => {
    const turns = [hide('base'), turnNow('pad', 'x', 0x1000), turnNow('pad', 'y', 0x0800), turnNow('pad', 'z', 0x2000)];
    const { assets } = meadow({}, factory('yard', '', turns), ...TYPES);
    const onPad = readerOf(render(assets.load('yard'), { product: 'a' }));
    const alone = render(assets.load('a'), { pitch: '0x1000', heading: '0x8800', bank: '0x2000' });
    const { x, y } = alone.hotspot ?? { x: 0, y: 0 };
    expect(alone.pixels.map((_, at) => onPad((at % alone.width) - x, Math.floor(at / alone.width) - y))).toEqual(
      alone.pixels,
    );
  });

  test('rides at its waterline if it floats', () => {
    const { draw } = meadow({ sea: 40 }, factory('yard', ''), unit('ship', 'Floater=1;', slab(70)));
    expect(draw({ units: [{ name: 'yard', x: 96, z: 96, product: 'ship' }] })(96, 96 - 21)).toBe(70);
  });

  test('is left out with a warning if it is missing, or there is no pad', () => {
    const units = [a(50, 50, { product: 'b', built: 5 }), b(90, 50, { product: 'none', built: 5 })];
    const picture = render(field.load({ units }));
    expect(picture.warnings.map(({ rule }) => rule).sort()).toEqual(['bad-placement', 'missing-unit']);
    expect([50, 90].map((x) => readerOf(picture)(x, 50))).toEqual([70, 71]);
  });
});

describe('marks', () => {
  test('a line has both ends, and starts from the left one', () => {
    const points: string[] = [];
    visitLine({ x: 4, y: -2 }, { x: 0, y: 0 }, (x, y) => points.push(`${x},${y}`));
    expect(points).toEqual(['0,0', '1,-1', '2,-1', '3,-2', '4,-2']);
  });

  test('the box lies around the root and the origin, and its own shadow darkens it', () => {
    const { assets } = meadow({}, unit('off', '', slab(70, 4, 2, { offset: [-10, 0, 0] })));
    const { mesh } = assets.load('off') as unknown as { mesh: Parameters<typeof selectionCorners>[0] };
    const corners = selectionCorners(mesh, { x: 100.5, y: 21, z: 100, heading: 0, pitch: 0, bank: 0 });
    expect(corners.map(({ x, y }) => `${x},${y}`)).toEqual(['100,94', '114,94', '114,86', '100,86']);
    const at = field.draw({ units: [a(100, 100, { selected: true })] });
    expect([at(92, 108), at(108, 108), at(108, 100)]).toEqual([GREEN, GREEN, mixed(0, GREEN)]);
  });

  test.each([
    [100, GREEN, 33],
    [67, GREEN, 22],
    [66, YELLOW, 22],
    [33, RED, 11],
    [1, RED, 1],
  ])('at %i percent the bar is index %i, and %i long', (health, color, length) => {
    const at = field.draw({ units: [a(100, 100, { health })] });
    const row = Array.from({ length: 37 }, (_, x) => at(82 + x, 110));
    expect(row).toEqual([GRASS, BLACK, ...Array(length).fill(color), ...Array(34 - length).fill(BLACK), GRASS]);
    expect([108, 109, 111, 112, 113].map((y) => at(84, y))).toEqual([BLACK, color, color, BLACK, GRASS]);
  });

  test('there is no bar without health', () => {
    expect(field.draw({ units: [a(100, 100, { health: 0 })] })(84, 110)).toBe(GRASS);
  });
});

test('a view of several bands has no seams', () => {
  const units = Array.from({ length: 90 }, (_, at) =>
    a(30 + at * 40, 980 + at, { selected: true, health: 50, flying: at % 2 === 0 }),
  );
  const scene = field.load({ ground: {}, units, features: [{ name: 'tall', cell: [9, 63] }] });
  const strip = render(scene, { rect: [0, 896, 4096, 256] }).pixels;
  const whole = render(scene, { rect: [0, 0, 4096, 1300] }).pixels;
  expect(new Set(strip).size).toBeGreaterThan(5);
  expect(Buffer.compare(whole.subarray(896 * 4096, 1152 * 4096), strip)).toBe(0);
});
