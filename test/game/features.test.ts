import { describe, expect, test } from 'vitest';
import { VOID_CELL } from '../../src/formats/tnt.js';
import { render, renderFrames } from '../../src/index.js';
import {
  block,
  GRASS,
  listOf,
  type MapSpec,
  meadow,
  mixed,
  modelFeature,
  otaOf,
  readerOf,
  slab,
  sprite,
} from '../support/battlefield.js';

const TYPES = [
  sprite('bush', '', [block(50)]),
  sprite('grove', 'footprintx=2; footprintz=2;', [block(51)]),
  sprite('rock', 'indestructible=1;', [block(52)]),
  sprite('speck', 'footprintx=0; footprintz=0;', [block(53)]),
  modelFeature('hulk', 'footprintx=3; footprintz=3;', slab(80)),
];

function standing(features: MapSpec['features'], scene = {}) {
  const { features: left } = meadow({ features }, ...TYPES).describe(scene);
  return left.map(({ name, count }) => `${count} ${name}`).join();
}

describe('placing', () => {
  test('a later feature removes an earlier one whole', () => {
    expect(
      standing([
        ['grove', 4, 4],
        ['bush', 5, 5],
      ]),
    ).toBe('1 bush');
    expect(
      standing([
        ['grove', 4, 4],
        ['bush', 6, 5],
      ]),
    ).toBe('1 bush,1 grove');
  });

  test('the edge, a void cell anywhere in the file, and an indestructible feature refuse it', () => {
    expect(
      standing([
        ['grove', 31, 4],
        ['grove', 30, 30],
      ]),
    ).toBe('1 grove');
    expect(
      standing([
        ['grove', 4, 4],
        [VOID_CELL, 5, 5],
      ]),
    ).toBe('');
    expect(standing([['rock', 5, 5]], { features: [{ name: 'grove', cell: [4, 4] }] })).toBe('1 rock');
  });

  test('what it removed on the way stays removed', () => {
    const grove = { features: [{ name: 'grove', cell: [4, 4] }] };
    expect(
      standing(
        [
          ['bush', 5, 4],
          ['rock', 4, 5],
          ['bush', 5, 5],
        ],
        grove,
      ),
    ).toBe('1 bush,1 rock');
  });

  test('with no footprint it takes its anchor alone, even a void one', () => {
    expect(
      standing([
        ['grove', 4, 4],
        ['speck', 5, 5],
      ]),
    ).toBe('1 grove,1 speck');
    expect(standing([[VOID_CELL, 5, 5]], { features: [{ name: 'speck', cell: [5, 5] }] })).toBe('1 speck');
  });

  test('2,048 models may stand, and a removed one makes room', () => {
    const hulks = Array.from({ length: 2050 }, (_, at): [string, number, number] => [
      'hulk',
      (at % 50) * 3,
      Math.floor(at / 50) * 3,
    ]);
    const field = meadow({ width: 160, height: 160, features: hulks }, ...TYPES);
    const features = [
      { name: 'hulk', cell: [150, 150] },
      { name: 'hulk', cell: [0, 0] },
    ];
    const { features: left, warnings } = field.describe({ rect: [0, 0, 1, 1], features });
    expect(left).toMatchObject([{ count: 2048 }]);
    expect(warnings).toMatchObject([
      { rule: 'bad-placement', message: expect.stringContaining('features[0]: hulk is left out') },
    ]);
  });

  test("a schema gives a sprite's anchor and a model's middle, and counts only for version 0x2000", () => {
    const entries = [
      'Featurename=bush; XPos=3; ZPos=4;',
      'Featurename=hulk; XPos=10; ZPos=10;',
      'Featurename=bush; XPos=9;',
    ];
    const ota = { 'maps/meadow.ota': otaOf('', listOf('features', ...entries)) };
    const field = meadow({}, ...TYPES, ota);
    const at = field.draw({ schema: 1, mission: false });
    expect([at(56, 72), at(160, 168), at(159, 168)]).toEqual([50, 80, GRASS]);
    expect(field.describe().features).toEqual([]);
    expect(meadow({ version: 0x1020 }, ...TYPES, ota).describe({ schema: 1 }).features).toEqual([]);
    expect(() => field.draw({}, { schema: 2 })).toThrow('has only 0 (Network 1), 1 (Network 2).');
  });

  test('what is missing costs only itself, with one warning a name, and a lost GAF keeps its cells', () => {
    const lost = {
      'features/lost.tdf': '[lost]{ filename=gone; seqname=a; footprintx=1; footprintz=1; indestructible=1; }',
    };
    const features: MapSpec['features'] = [
      ['nothing', 1, 1],
      ['nothing', 2, 1],
      [77, 3, 1],
      ['lost', 4, 4],
      ['lost', 9, 9],
      ['bush', 6, 6],
    ];
    const scene = { features: [{ name: 'bush', cell: [4, 4] }] };
    const field = meadow({ features }, ...TYPES, lost);
    const { warnings } = field.describe(scene);
    expect(warnings.map(({ rule }) => rule)).toEqual([
      'missing-feature',
      'missing-feature',
      'missing-sprite',
      'bad-placement',
    ]);
    expect([field.draw(scene)(72, 72), field.draw(scene)(104, 104)]).toEqual([GRASS, 50]);
  });
});

describe('a sprite on a map', () => {
  const drawn = (...type: Parameters<typeof sprite>) => meadow({ features: [[type[0], 4, 4]] }, sprite(...type));

  test('has its pen in the middle of its footprint, raised by the corners of its anchor', () => {
    const spire = sprite(
      'spire',
      'footprintx=5; footprintz=6;',
      [block(50, 2, 2, { originX: 89, originY: 83 })],
      [block(10, 2, 2, { originX: -13, originY: 77 })],
    );
    const field = meadow({ height: 176, heightAt: () => 85, features: [['spire', 17, 150]] }, spire);
    const at = field.draw({ rect: [0, 2300, 400, 200] });
    expect([at(223, 2323), at(222, 2323), at(223, 2322)]).toEqual([50, GRASS, GRASS]);
    expect([at(325, 2329), at(324, 2329), at(325, 2328)]).toEqual([10, GRASS, GRASS]);
    // It is drawn only once its anchor is among the cells that the game looks at.
    expect([255, 256].map((width) => field.draw({ rect: [0, 2300, width, 200] })(223, 2323))).toEqual([GRASS, 50]);
  });

  test('draws index 1, and leaves out the key of a raw frame and the skips of a packed one', () => {
    for (const packed of [false, true]) {
      const at = drawn('s', '', [block(0, 3, 1, { pixels: Uint8Array.of(1, 9, 0), packed })]).draw();
      expect([at(72, 72), at(73, 72), at(74, 72)]).toEqual([1, GRASS, 0]);
    }
  });

  test('blends its shadow and its body each by its own key', () => {
    const at = (keys: string) => drawn('s', keys, [block(50, 1, 1)], [block(10, 2, 1)]).draw();
    expect([at('')(72, 72), at('')(73, 72)]).toEqual([50, 10]);
    expect([at('shadtrans=1;')(72, 72), at('shadtrans=1;')(73, 72)]).toEqual([50, mixed(10, GRASS)]);
    expect(at('animtrans=1;')(72, 72)).toBe(mixed(50, 10));
  });

  test('blits each sub-frame by its own origin, unclipped, and blends it with the screen', () => {
    const subFrames = [block(50, 3, 1, { originX: 1 }), block(60, 4, 1, { blended: true })];
    const row = (keys: string) => {
      const at = drawn('s', keys, [block(0, 1, 1, { originX: 30, subFrames })]).draw();
      return [71, 72, 75].map((x) => at(x, 72));
    };
    expect(row('')).toEqual([50, mixed(60, 50), mixed(60, GRASS)]);
    expect(row('animtrans=1;')[1]).toBe(mixed(60, mixed(50, GRASS)));
  });

  test('animates from tick 0, with its body and its shadow each in their own time', () => {
    const frames = [
      [block(50, 1, 1, { ticks: 2 }), block(51, 1, 1)],
      [block(10, 2, 1), block(11, 2, 1)],
    ] as const;
    const film = (keys: string, loops = true) => {
      const field = drawn('s', keys, [...frames[0]], [...frames[1]], loops);
      return renderFrames(field.load({ tick: 0 }), { frames: 4 }).map((picture) =>
        [72, 73].map((x) => readerOf(picture)(x, 72)).join(),
      );
    };
    expect(film('animating=1;')).toEqual(['50,10', '50,11', '51,10', '50,11']);
    expect(new Set(film(''))).toEqual(new Set(['50,10']));
    expect(film('animating=1;', false)).toEqual(['50,10', '50,11', '51,40', '40,40']);
  });
});

describe('a sprite on its own', () => {
  const body = [block(50, 4, 2, { originX: 1, originY: 2, ticks: 2 }), block(1, 4, 2, { originX: 1, originY: 2 })];
  const tree = () => meadow({}, sprite('tree', 'animating=1; shadtrans=1;', body, [block(10, 8, 2)])).assets;

  test('is listed apart from features, and has its pen as its hotspot', () => {
    expect([tree().list({ kind: 'sprite' }), tree().list({ kind: 'feature' })]).toEqual([['tree'], []]);
    const picture = render(tree().load('TREE'));
    expect(picture).toMatchObject({
      format: 'indexed',
      width: 4,
      height: 2,
      hotspot: { x: 1, y: 2 },
      subject: 'sprite/tree',
    });
    expect(new Set(picture.pixels)).toEqual(new Set([50]));
  });

  test('has a shadow if asked: half alpha, or blended with a background', () => {
    expect([...render(tree().load('tree'), { shadow: true }).pixels.slice(-4)]).toEqual([10, 10, 10, 128]);
    expect(render(tree().load('tree'), { shadow: true, background: GRASS }).pixels.at(-1)).toBe(mixed(10, GRASS));
  });

  test('keeps index 1 opaque, loops, and fits a thumbnail', () => {
    expect([...render(tree().load('tree'), { tick: 2 }).pixels.slice(0, 4)]).toEqual([1, 1, 1, 255]);
    expect(renderFrames(tree().load('tree'), { frames: 'loop' })).toHaveLength(3);
    const alphas = render(tree().load('tree'), { size: 8 }).pixels.filter((_, at) => at % 32 === 3);
    expect([...alphas]).toEqual([0, 0, 255, 255, 255, 255, 0, 0]);
  });

  test('refuses what only a model can do, and says why it is empty', () => {
    expect(() => render(tree().load('tree'), { heading: 90 })).toThrow('`heading`');
    expect(() => render(tree().load('tree'), { rect: '0,0,9,9' })).toThrow('`rect`');
    const { assets } = meadow({}, sprite('stump', 'seqname=typo;', body));
    expect(render(assets.load('stump')).warnings[0].message).toContain('has no entry "typo"');
  });
});
