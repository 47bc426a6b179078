import { describe, expect, test } from 'vitest';
import { type PieceSpec, type Triple, write3do } from '../../scripts/writers/3do.js';
import * as cob from '../../scripts/writers/cob.js';
import { describeSubject } from '../../src/analysis/inspect/subject.js';
import type { ModelSubject } from '../../src/assets/subject.js';
import type { Picture } from '../../src/formats/picture.js';
import { openStore } from '../../src/host/store.js';
import { render, renderFrames } from '../../src/library.js';
import type { FullLook } from '../../src/look/look.js';
import { explain } from '../../src/views/explain.js';
import { renderLook, requestFor } from '../../src/views/render.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { projectPath } from '../support/files.js';
import { framesOf, plates, subjectOf, textureOf } from '../support/subjects.js';

const VIEW = { view: 'showcase' } as const;
const BARE = { ...VIEW, setting: 'none' } as const;
/** Straight down and unlit, with the model's axes along the picture's. */
const PLAN = { ...BARE, elevation: 90, fov: 0, heading: 218, shading: false, margin: 0, size: 64, samples: 1 };

function box(name: string, [x, y, z]: Triple, rest: Partial<PieceSpec> = {}, color = 120): PieceSpec {
  const corners = '-0- -11 -1- -01 10- 111 11- 101'.split(' ');
  const faces = '1203 2640 6215 5137 0473 6574'.split(' ');
  return {
    name,
    vertices: corners.map(([a, b, c]) => [(a === '1' ? x : -x) / 2, Number(b) * y, (c === '1' ? z : -z) / 2] as const),
    faces: faces.map((face) => ({ corners: [...face].map(Number), color })),
    ...rest,
  };
}

const pixelAt = ({ pixels, width }: Picture, x: number, y: number) => [
  ...pixels.subarray((y * width + x) * 4, (y * width + x) * 4 + 4),
];

function painted({ pixels, width }: Picture) {
  const places = [...pixels.keys()].filter((at) => at % 4 === 3 && pixels[at] > 127).map((at) => at >> 2);
  const span = (values: number[]) => Math.max(...values) - Math.min(...values) + 1;
  const side = Math.max(span(places.map((at) => at % width)), span(places.map((at) => Math.floor(at / width))));
  return { count: places.length, side };
}

const brightness = ({ pixels }: Picture) => pixels.reduce((sum, value, at) => (at % 4 === 3 ? sum : sum + value), 0);
const choiceOf = (subject: ModelSubject, look: FullLook = {}) => requestFor(subject, { ...VIEW, ...look }).choice;

describe('what a face shows', () => {
  const stripes = { stripes: textureOf(3, 3, (u) => (u === 0 ? 40 : 200)) };

  test('a texture has no kink across a tapered quad', () => {
    const vertices: Triple[] = [
      [-4, 0, 16],
      [4, 0, 16],
      [16, 0, -16],
      [-16, 0, -16],
    ];
    const tapered = { name: 'a', vertices, faces: [{ corners: [0, 1, 2, 3], texture: 'stripes' }] };
    const picture = render(subjectOf(tapered, { textures: stripes }), PLAN);
    for (let y = 2; y < 62; y++) expect([pixelAt(picture, 30, y)[0], pixelAt(picture, 33, y)[0]]).toEqual([40, 200]);
  });

  test('in perspective the middle of a texture lies on the middle of its face', () => {
    const textures = { halves: textureOf(3, 3, (_, v) => (v === 0 ? 40 : 200)) };
    const whole = subjectOf(plates('a', [{ at: [-16, -16, 16, 16], texture: 'halves' }]), { textures });
    const halves = subjectOf(
      plates('a', [
        { at: [-16, -16, 16, 0], color: 40 },
        { at: [-16, 0, 16, 16], color: 200 },
      ]),
    );
    const [a, b] = [whole, halves].map((subject) => render(subject, { ...PLAN, elevation: 30, fov: 90, heading: 190 }));
    expect(a.pixels.filter((value, at) => value !== b.pixels[at]).length).toBeLessThan(8);
    expect(painted(a).count).toBeGreaterThan(500);
  });

  test('faces that share an edge leave no crack, and a concave one keeps its notch', () => {
    const outline = [
      [0, 0],
      [32, 0],
      [32, 32],
      [16, 32],
      [16, 16],
      [0, 16],
    ];
    const vertices = outline.map(([x, y]) => [x, 0, -y] as const);
    const picture = render(
      subjectOf({ name: 'a', vertices, faces: [{ corners: [3, 4, 5, 0, 1, 2], color: 90 }] }),
      PLAN,
    );
    expect(painted(picture).count).toBe(3 * 32 * 32);
    expect(pixelAt(picture, 16, 48)[3]).toBe(0);
  });

  test('the later of two faces in one plane wins, and index 1 hides what is behind it', () => {
    const under = { at: [0, 0, 32, 32] as [number, number, number, number], color: 90 };
    const picture = render(
      subjectOf(plates('a', [under, { at: [0, 0, 8, 8], color: 1 }, { at: [24, 24, 32, 32], color: 50 }])),
      PLAN,
    );
    expect([pixelAt(picture, 8, 8), pixelAt(picture, 32, 32), pixelAt(picture, 56, 56)]).toEqual([
      [0, 0, 0, 0],
      [90, 90, 90, 255],
      [50, 50, 50, 255],
    ]);
  });

  test('a face that the game does not fill, or that looks away, draws nothing', () => {
    const [unfilled, away] = [{ corners: [0, 1, 2, 3] }, { corners: [3, 2, 1, 0], color: 90 }].map((face) =>
      render(subjectOf({ ...plates('a', [{ at: [0, 0, 8, 8] }]), faces: [face] }), PLAN),
    );
    for (const picture of [unfilled, away]) expect(picture.warnings.map(({ rule }) => rule)).toEqual(['empty-picture']);
  });

  test('--team none makes team textures grey, and only those', () => {
    const colors = openStore('sample').colors;
    const blue = [...Array(256).keys()].find(
      (at) => colors.palette[at * 4 + 2] > colors.palette[at * 4] + 120,
    ) as number;
    const textures = { team: framesOf('team', Array(10).fill(blue)) };
    const subject = subjectOf(
      plates('a', [
        { at: [0, 0, 8, 16], texture: 'team' },
        { at: [8, 0, 16, 16], color: blue },
      ]),
      { textures, colors },
    );
    const picture = render(subject, { ...PLAN, team: 'none' });
    expect(new Set(pixelAt(picture, 10, 32).slice(0, 3)).size).toBe(1);
    expect(pixelAt(picture, 50, 32)).toEqual([...colors.palette.subarray(blue * 4, blue * 4 + 4)]);
  });

  test('a pixel can be traced to its piece and face', () => {
    const subject = subjectOf(plates('deck', [{ at: [0, 0, 8, 8], texture: 'stripes' }]), { textures: stripes });
    expect(explain(subject, PLAN).at(50, 10).samples).toMatchObject([
      { piece: 'deck', face: 0, texel: { u: 1, v: 0 }, color: 200 },
    ]);
  });
});

describe('light', () => {
  const table = box('top', [40, 2, 40], { children: [box('post', [6, 20, 6])] });
  const lit = { ...PLAN, shading: true, samples: 3 };

  test('a part casts its shadow on the rest, away from the sun', () => {
    for (const [sun, dark, light] of [
      ['-90,45', 48, 16],
      ['90,45', 16, 48],
    ] as const) {
      const picture = render(subjectOf(table), { ...lit, sun });
      expect(pixelAt(picture, dark, 32)[0]).toBeLessThan(pixelAt(picture, light, 32)[0] * 0.7);
    }
  });

  test('with no setting the ground has a shadow only if one is asked for', () => {
    const look = { ...lit, sun: '-90,45', margin: 40 };
    const post = subjectOf(box('post', [6, 20, 6]));
    expect(pixelAt(render(post, look), 48, 32)[3]).toBe(0);
    const [red, , , alpha] = pixelAt(render(post, { ...look, shadow: true }), 48, 32);
    expect([red, alpha > 100 && alpha < 220]).toEqual([0, true]);
  });

  test('the sea reflects a ship, and hides its keel', () => {
    const look = { ...VIEW, setting: 'sea', elevation: 20, fov: 0, margin: 30, sun: '0,80' } as const;
    const [white, black] = [250, 10].map((color) => render(subjectOf(box('hull', [20, 20, 20], {}, color)), look));
    expect(pixelAt(white, 48, 80)[0]).toBeGreaterThan(pixelAt(black, 48, 80)[0] + 30);
    expect(pixelAt(white, 4, 90)).toEqual(pixelAt(black, 4, 90));
  });
});

describe('framing', () => {
  const sideOf = (piece: PieceSpec, look: FullLook = {}) =>
    painted(render(subjectOf(piece), { ...BARE, ...look })).side;

  test('a scout is smaller than a battleship, unless a margin is given', () => {
    const [scout, ship] = [12, 120].map((size) => box('a', [size / 2, size / 2, size]));
    expect(sideOf(scout)).toBeLessThan(sideOf(ship) * 0.9);
    expect(Math.abs(sideOf(scout, { margin: 10 }) - sideOf(ship, { margin: 10 }))).toBeLessThan(2);
    expect(sideOf(scout, { margin: -20 })).toBe(96);
  });

  test('a bulky unit gets more room than a slender one, and a button less than a picture', () => {
    const [bulky, slender] = [box('a', [120, 120, 120]), box('a', [20, 160, 20])];
    expect(sideOf(bulky)).toBeLessThan(sideOf(slender) - 6);
    expect(sideOf(bulky, { size: 64 }) / 64).toBeGreaterThan(sideOf(bulky) / 96 + 0.05);
  });

  test('a piece parked far away, and a range ring, are no part of the body', () => {
    const body = box('body', [20, 20, 20], { children: [box('head', [8, 30, 8])] });
    const alone = render(subjectOf(body), VIEW);
    for (const extra of [
      box('parked', [4, 4, 4], { offset: [0, 900, 0] }),
      plates('ring', [{ at: [-300, -300, 300, 300], color: 9 }]),
    ]) {
      expect(render(subjectOf({ ...body, children: [...(body.children ?? []), extra] }), VIEW).pixels).toEqual(
        alone.pixels,
      );
    }
  });

  test('a base plate that looks down neither shrinks the unit nor darkens the ground', () => {
    const body = box('body', [20, 20, 20]);
    const plate = { ...plates('plate', [{ at: [-25, -25, 25, 25] }]), faces: [{ corners: [3, 2, 1, 0], color: 9 }] };
    expect(render(subjectOf({ ...body, children: [plate] }), VIEW).pixels).toEqual(
      render(subjectOf(body), VIEW).pixels,
    );
  });

  test('both halves of a yard are kept', () => {
    const halves = {
      name: 'yard',
      children: [-40, 40].map((x) => box(`half${x}`, [10, 10, 60], { offset: [x, 0, 0] })),
    };
    const picture = render(subjectOf(halves), PLAN);
    expect([2, 32, 61].map((x) => pixelAt(picture, x, 32)[3])).toEqual([255, 0, 255]);
  });

  test('frames share one camera', () => {
    const frames = renderFrames(subjectOf(box('a', [40, 10, 10])), { ...VIEW, directions: 4 });
    expect(new Set(frames.map(({ hotspot }) => JSON.stringify(hotspot))).size).toBe(1);
    expect(frames[1].pixels).not.toEqual(frames[0].pixels);
  });
});

describe('the pose', () => {
  const silo = box('base', [30, 10, 30], {
    children: [box('missile', [8, 9, 8]), box('flare', [9, 9, 9], { offset: [0, 10, 0] })],
  });
  const raise = [cob.move('missile', 'y', cob.pixels(30), cob.pixels(10)), cob.waitForMove('missile', 'y')];
  const scripted = (functions: Record<string, cob.Block>, traits = {}) =>
    subjectOf(silo, {
      traits,
      script: { pieces: ['base', 'missile', 'flare'], functions: { Create: [cob.hide('flare')], ...functions } },
    });

  test('what opens when it aims is shown fully open', () => {
    const subject = scripted({ AimPrimary: [raise, cob.returns(1)] }, { structure: true });
    const { chosenPose, slots } = describeSubject(openStore(new Map()), subject, VIEW);
    expect(chosenPose).toMatchObject({ pose: 'aim', reason: expect.stringMatching(/more of it shows when aiming/) });
    expect(slots[1].move[1]).toBe(cob.pixels(30));
  });

  describe('a piece that shows for a while', () => {
    const withRing = (Create: cob.Block, more = {}) => {
      const subject = scripted({ Create, ...more }, { structure: true });
      const { chosenPose, slots } = describeSubject(openStore(new Map()), subject, VIEW);
      return [chosenPose?.pose, slots[2].visible];
    };
    const fades = [cob.sleep(50_000), cob.hide('flare')];

    test('is waited out if it goes for good, also before an action', () => {
      expect(withRing(fades)).toEqual(['rest', false]);
      expect(withRing(fades, { AimPrimary: [raise, cob.returns(1)] })).toEqual(['aim', false]);
    });

    test('stays if it comes back, or if another takes its place', () => {
      expect(withRing([fades, cob.sleep(50_000), cob.show('flare')])).toEqual(['rest', true]);
      expect(withRing([cob.hide('missile'), fades, cob.show('missile')])).toEqual(['rest', true]);
    });
  });

  test.each<[string, Triple, number, boolean, boolean]>([
    ['a flickering speck beside the unit is left out', [1, 1, 1], 12, true, false],
    ['a steady one stays', [1, 1, 1], 12, false, true],
    ['a lamp that blinks on the body stays', [1, 1, 1], 10, true, true],
    ['a large piece that flickers stays', [20, 1, 20], 12, true, true],
  ])('%s', (_, size, height, flickers, isShown) => {
    const model = box('base', [30, 10, 30], { children: [box('flame', size, { offset: [0, height, 0] })] });
    const flicker = cob.forever([cob.show('flame'), cob.sleep(400), cob.hide('flame'), cob.sleep(0)]);
    const script = { pieces: ['base', 'flame'], functions: { Create: flickers ? [flicker] : [] } };
    expect(describeSubject(openStore(new Map()), subjectOf(model, { script }), VIEW).slots[1].visible).toBe(isShown);
  });

  corpusTest('real units show no off-map sign, spawn ring or loose flame', () => {
    const store = openStore(corpusPath('miscast'), { game: [corpusPath('escalation'), corpusPath('game')] });
    const strays = { armbrawl: /naughty/, corvamp: /naughty/, corcom: /^ring/, corpyro: /^flame/ };
    for (const [name, stray] of Object.entries(strays)) {
      const slots = describeSubject(store, store.load(name), VIEW).slots.filter(({ piece }) => stray.test(piece));
      expect(new Set(slots.map(({ visible }) => visible)), name).toEqual(new Set([false]));
    }
    store.close();
  });

  test('a tank turns its gun to the left of the picture, and a tower does not', () => {
    const turnOf = (name: string) => {
      const sample = openStore(projectPath('sample'));
      const { slots } = describeSubject(sample, sample.load(name), VIEW);
      return slots.find(({ piece }) => piece === 'turret').turn[1];
    };
    expect([turnOf('tank'), turnOf('tower')]).toEqual([0xec00, 0]);
  });

  test('a pause between two stages is not the end', () => {
    const stages = [cob.moveNow('missile', 'y', cob.pixels(20)), cob.sleep(900), raise];
    const subject = scripted({ Activate: stages }, { structure: true });
    expect(describeSubject(openStore(new Map()), subject, VIEW).slots[1].move[1]).toBe(cob.pixels(30));
  });

  test('a stride is never chosen, but an aircraft always flies', () => {
    const stride = cob.forever([raise, cob.moveNow('missile', 'y', cob.pixels(20))]);
    expect(choiceOf(scripted({ StartMoving: [stride] }))?.pose).toBe('rest');
    expect(choiceOf(scripted({}, { canFly: true }))?.pose).toBe('move');
  });

  test('a unit that is hidden at rest is shown in whatever pose shows it', () => {
    const Create = ['base', 'missile', 'flare'].map(cob.hide);
    expect(choiceOf(scripted({ Create, StartMoving: [cob.show('base')] }))?.pose).toBe('move');
    const stub = scripted({ Create });
    expect(choiceOf(stub)?.pose).toBe('stored');
    expect(render(stub, VIEW).pixels).toEqual(render(scripted({}), { ...VIEW, tick: 150 }).pixels);
  });

  test.each([{ action: 'aim' }, { tick: 5 }, { script: false }, { pose: { slots: [] } }] as const)(
    '%o leaves it no choice',
    (look) => {
      expect(choiceOf(scripted({}), look as FullLook)).toBeUndefined();
    },
  );
});

describe('the setting', () => {
  const text = (content: string) => new TextEncoder().encode(content);
  test.each([
    ['BMcode=1;', 'land'],
    ['BMcode=1; CanFly=1;', 'sky'],
    ['BMcode=1; CanHover=1; MaxWaterDepth=255;', 'sea'],
    ['BMcode=1; Floater=1;', 'sea'],
    ['BMcode=1; Floater=1; Upright=1;', 'land'],
    ['BMcode=1; MovementClass=DEEP3;', 'sea'],
    ['BMcode=1; MovementClass=BOATLIKE; MinWaterDepth=9;', 'land'],
    ['BMcode=1; MovementClass=BOATS4;', 'sea'],
    ['BMcode=1; MovementClass=DEEP3; WaterLine=20;', 'underwater'],
    ['BMcode=1; MinWaterDepth=9; Upright=1;', 'underwater'],
    ['BMcode=0; Floater=1; YardMap=oo;', 'land'],
    ['BMcode=0; MinWaterDepth=9; YardMap=wCCw; WaterLine=1;', 'sea'],
    ['BMcode=0; MinWaterDepth=9; YardMap=oooo; WaterLine=0.3;', 'underwater'],
    ['BMcode=1; Floater=2;', 'land'],
    ['BMcode=0; MinWaterDepth=9; YardMap=oooo;', 'underwater'],
  ])('%s gives %s', (keys, setting) => {
    const store = openStore(
      new Map([
        ['units/a.fbi', text(`[UNITINFO] { UnitName=a; ${keys} }`)],
        ['objects3d/a.3do', write3do(box('a', [20, 12, 20]))],
        ['gamedata/MOVEINFO.TDF', text('[CLASS0] { Name=deep3; MinWaterDepth=15; } [CLASS1] { Name=BOATLIKE; }')],
      ]),
    );
    const subject = store.load('a');
    expect(renderLook(subject, { ...VIEW, size: 16 }).setting).toBe(setting);
    expect(subject.sources.some(({ path }) => path === 'gamedata/moveinfo.tdf')).toBe(keys.includes('MovementClass'));
  });

  const cube = subjectOf(box('a', [20, 20, 20]));
  const tiles = (...colors: number[][]): Picture => ({
    format: 'rgba',
    width: colors.length,
    height: 1,
    pixels: Uint8Array.from(colors.flat()),
    warnings: [],
  });

  test('a backdrop is cropped to the picture, and an overlay stretched over it', () => {
    const backdrop = tiles([255, 0, 0, 255], [0, 200, 0, 255], [0, 0, 255, 255]);
    const picture = render(cube, { ...VIEW, backdrop, overlay: tiles([0, 0, 0, 0], [9, 8, 7, 255]) });
    expect([pixelAt(picture, 0, 0), pixelAt(picture, 50, 50)]).toEqual([
      [0, 200, 0, 255],
      [9, 8, 7, 255],
    ]);
  });

  test('the ground takes a colour or a texture', () => {
    const [plain, textured] = ['#c00000', tiles([192, 0, 0, 255], [192, 0, 0, 255])].map((ground) =>
      render(cube, { ...VIEW, ground }),
    );
    expect(textured.pixels).toEqual(plain.pixels);
    // The corner is shaded, but keeps the hue.
    expect(pixelAt(plain, 2, 94)).toEqual([expect.toSatisfy((red) => red > 120), 0, 0, 255]);
    expect(brightness(render(cube, { ...VIEW, ground: '#101010' }))).toBeLessThan(brightness(plain));
  });

  test.each([
    [{ fov: 0 }, /`fov`.*view: 'showcase'/],
    [{ team: 'none' }, /`team`.*view: 'showcase'/],
    [{ ...VIEW, background: 3 }, /setting: 'none'/],
    [{ ...VIEW, action: 'die' }, /`action`/],
    [{ ...VIEW, sun: '10,0' }, /`sun`/],
    [{ ...VIEW, size: 2049 }, /limit of 2,048/],
  ] as const)('%o is refused', (look, message) => {
    expect(() => render(cube, look)).toThrow(message);
  });

  test.each([1, '2x40', '40x1'])('size %s gives a picture', (size) => {
    for (const setting of ['land', 'sea'] as const)
      expect(pixelAt(render(cube, { ...VIEW, size, setting, fov: 120, elevation: 0 }), 0, 0)[3]).toBe(255);
  });
});

corpusTest('no unit of the corpus is blank or a speck, aircraft fly, and ships float', () => {
  for (const [source, ...game] of [['game'], ['escalation', 'game'], ['hard', 'escalation', 'game']]) {
    const store = openStore(corpusPath(source), { game: game.map((layer) => corpusPath(layer)) });
    for (const name of store.list()) {
      const subject = store.load(name);
      const { count, side } = painted(render(subject, BARE));
      expect([name, count > 450, side >= 66]).toEqual([name, true, true]);
      const { setting } = renderLook(subject, { ...VIEW, size: 16 });
      if (subject.traits.canFly)
        expect([name, setting, choiceOf(subject, { effects: false })?.pose]).toEqual([name, 'sky', 'move']);
      if (subject.definition.get('tedclass') === 'SHIP' && !subject.definition.has('waterline'))
        expect([name, setting]).toEqual([name, 'sea']);
    }
    store.close();
  }
});
