import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { storeOf } from '../../src/assets/store.js';
import { inPixels, ONE, penAt, positionOf, visitLine } from '../../src/game/battlefield/drawing.js';
import { Effects, impactOf, sfxEmitter } from '../../src/game/battlefield/effects.js';
import { flashSets, isShard } from '../../src/game/battlefield/explosions.js';
import { Ground } from '../../src/game/battlefield/ground.js';
import { Emitters, pointAt } from '../../src/game/battlefield/particles.js';
import { cutToView, lensSource } from '../../src/game/battlefield/projectiles.js';
import { Sight } from '../../src/game/battlefield/sight.js';
import { Chance } from '../../src/game/battlefield/stage.js';
import { decodePng, openAssets, render } from '../../src/index.js';
import { computeLightTable } from '../../src/model/colors.js';
import { restPose } from '../../src/model/pose.js';
import { Explode, fling } from '../../src/script/events.js';
import { FieldFrames } from '../../src/views/battlefield/frames.js';
import { unitVolume } from '../../src/views/battlefield/roles.js';
import { requestFor } from '../../src/views/render.js';
import { readerOf, tntOf } from '../support/battlefield.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { projectPath } from '../support/files.js';

const at = (x, y, z) => positionOf({ x, y, z });
const hex = (bytes) => crc32(bytes).toString(16).padStart(8, '0');
const stock = () => openAssets(corpusPath('effects'), { game: [corpusPath('maps'), corpusPath('game')] });
const artOf = (scene) => storeOf(scene).effectsOf(scene);
const PLAIN = { ground: { color: 88 }, rect: [0, 0, 256, 256] };

/** Runs one emitter from tick 0, and gives its particles after each tick. */
function run(setup, ticks, { seed = 1, frames = 12, sea = 0 } = {}) {
  const weather = { ground: new Ground({ height: 0, sea }), gravity: 8155, wind: [0, 0], frames: () => Array(frames) };
  const emitters = new Emitters(weather, new Chance(seed));
  emitters.start(setup, 0);
  return Array.from({ length: ticks }, (_, tick) => {
    emitters.advance(tick);
    return emitters.particles();
  });
}

const pixelsOf = (picture, color) =>
  [...picture.pixels].flatMap((index, i) =>
    index === color ? `${i % picture.width},${Math.floor(i / picture.width)}` : [],
  );

test('chance', () => {
  const chance = new Chance(1);
  expect([1, 2, 3, 4].map(() => chance.below(32768))).toEqual([41, 18467, 6334, 26500]);
});

describe('lines', () => {
  const view = { left: 0, top: 0, width: 50, height: 50 };
  const rows = (a, b) => {
    const found = [];
    visitLine(a, b, (x, y) => x >= 0 && found.push(y));
    return found;
  };

  test('a cut to the view shifts a line', () => {
    const ends = [
      { x: -5, y: 0 },
      { x: 6, y: 4 },
    ];
    expect(rows(...cutToView(...ends, view))).toEqual([1, 2, 2, 3, 3, 4, 4]);
    expect(rows(...ends)).toEqual([2, 2, 3, 3, 3, 4, 4]);
  });

  test('a line that leads away from the view, or runs beside it, is given up', () => {
    expect(cutToView({ x: -5, y: 0 }, { x: -9, y: 4 }, view)).toBeUndefined();
    expect(cutToView({ x: -5, y: 0 }, { x: -5, y: 9 }, view)).toBeUndefined();
    expect(cutToView({ x: -9, y: 0 }, { x: -5, y: 4 }, view)).toBeUndefined();
  });
});

test('the lens', () => {
  expect([lensSource(1, 0), lensSource(2, 1), lensSource(3, 0), lensSource(4, 3)]).toEqual([
    { x: 0, y: 0 },
    { x: 1, y: 0 },
    { x: 3, y: 0 },
    undefined,
  ]);
});

test('the three sets of flashes', () => {
  const bytesOf = (set) =>
    Uint8Array.from(set.flatMap(({ pixels, coverage }) => [...pixels].map((row, i) => (coverage[i] ? row : 255))));
  expect(flashSets().map((set) => hex(bytesOf(set)))).toEqual(['49138d3a', '9836c3ee', '7ff77431']);
  expect([...flashSets()[0][0].pixels.subarray(32 * 64 + 32, 32 * 64 + 40)]).toEqual([26, 22, 29, 27, 24, 20, 19, 24]);
});

test("debris takes its spins and velocity from the scripts' generator", () => {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 16807) % 0x7fffffff;
    return seed % limit;
  };
  expect(fling(below)).toEqual({ spin: [1249, 1073, 1807], velocity: [32768, 0, -196608] });
});

describe('particles', () => {
  const nozzle = pointAt(at(763.75, 128.5, 417.75));
  const spray = {
    kind: 'spray',
    from: nozzle,
    to: unitVolume(at(749, 85, 391), { footprintX: 2, footprintZ: 2, exactTop: 1097727 }),
  };

  test('spray', () => {
    const ticks = run(spray, 13);
    const [first, second, last] = [ticks[0][0], ticks[1][0], ticks[11][0]];
    expect(second.position.map((value, axis) => value - first.position[axis])).toEqual([-71826, -206955, -160419]);
    expect([first, last].map(({ position, look }) => [penAt(position), look])).toEqual([
      [{ x: 762, y: 353 }, 0xa2],
      [{ x: 750, y: 343 }, 0xa6],
    ]);
    // Of the first five dots, the third and fourth have a step more than the rest.
    expect(ticks[12].slice(0, 2).map(({ look }) => look)).toEqual([0xa1 + ((2 + 13) % 7), 0xa1 + ((3 + 13) % 7)]);
  });

  corpusTest("a steady spray gives the six pixels at the nozzle in the game's screenshot", () => {
    const screenshot = decodePng(readFileSync(corpusPath('screenshots', 'teeth.png')));
    const weather = { ground: new Ground({ height: 85, sea: 0 }), gravity: 0, wind: [0, 0], frames: () => [] };
    const emitters = new Emitters(weather, new Chance(1));
    for (let tick = 0; tick < 50; tick++) {
      emitters.start(spray, tick);
      emitters.advance(tick);
    }
    const particles = emitters
      .particles()
      .map(({ kind, position, look }) => ({ kind, ...inPixels(position), color: look }));
    const picture = render(stock().loadScene({ ground: {}, rect: [762, 353, 3, 2], particles }));
    expect([...picture.pixels]).toEqual([0xa6, 0xa6, 0xa5, 0xa6, 0xa6, 0xa5]);
    const colorAt = ({ format, pixels, palette }, i) => [
      ...(format === 'rgba' ? pixels.subarray(i * 4) : palette.subarray(pixels[i] * 4)).subarray(0, 3),
    ];
    for (let i = 0; i < 6; i++) {
      expect(colorAt(picture, i)).toEqual(
        colorAt(screenshot, (353 + Math.floor(i / 3)) * screenshot.width + 762 + (i % 3)),
      );
    }
  });

  corpusTest('a grey puff', () => {
    const frames = artOf(stock().loadScene(PLAIN)).sprites.get('fx/smoke 1').frames.length;
    const looks = run({ kind: 'grey-puff', from: nozzle }, 27, { seed: 5000, frames }).map(([puff]) => puff?.look);
    expect([1, 2, 3, 4, 5, undefined].map((look) => looks.indexOf(look) + 1)).toEqual([7, 10, 14, 19, 22, 26]);
  });

  test('a wake, which lasts only over water', () => {
    const wake = { kind: 'wake', from: pointAt(at(100, 0, 100)), to: pointAt(at(103, 0, 104)) };
    const ticks = run(wake, 99, { sea: 5 });
    expect(ticks[0][0].position).toEqual([97 * ONE + 19659, 0, 98 * ONE + 26212]);
    expect([0, 15, 96, 98].map((tick) => ticks[tick][0]?.look)).toEqual([0x61, 0x62, 0x67, undefined]);
    expect(run(wake, 1)).toEqual([[]]);
  });

  test('thrust, whose flames all die together', () => {
    const ticks = run({ kind: 'thrust', from: pointAt([0, 0, 0]), to: pointAt(at(0, -12, 3)) }, 8);
    expect(ticks[0][0].position).toEqual([0, -131064, 32766]);
    expect(ticks.map(({ length }) => length)).toEqual([1, 2, 3, 4, 5, 6, 7, 0]);
  });

  test('a layer keeps its newest 401 emitters', () => {
    const weather = { ground: new Ground({ height: 0, sea: 0 }), gravity: 0, wind: [0, 0], frames: () => Array(12) };
    const emitters = new Emitters(weather, new Chance(1));
    for (let x = 0; x < 410; x++) emitters.start({ kind: 'grey-puff', from: pointAt([x, 0, 0]) }, 0);
    expect(emitters.particles().map(({ position }) => position[0])).toEqual(
      Array.from({ length: 401 }, (_, x) => x + 9),
    );
  });
});

describe('what a script starts', () => {
  const tank = openAssets(projectPath('sample')).load('tank');
  const turret = tank.mesh.pieces.findIndex(({ name }) => name === 'turret');
  /** Its one piece lies at (1, 2, 3) in the model, and has its first vertices at (0, 0, 0) and (0, 0, 4). */
  const mesh = {
    ...tank.mesh,
    pieces: [{ ...tank.mesh.pieces[turret], parent: -1, offset: at(1, 2, 3), firstVertex: 0 }],
    vertices: Int32Array.from([0, 0, 0, ...at(0, 0, 4), ...tank.mesh.vertices]),
  };
  const doerAt = (y) => ({
    model: { name: 'tank', file: '', mesh },
    stance: { x: 100, y, z: 200, heading: 0, pitch: 0, bank: 0 },
    team: 0,
    chain: restPose(mesh),
  });
  const worldOf = (ground) => ({ ground: new Ground(ground), gravity: ONE, wind: [0, 0], seed: 1, frames: () => [] });

  /** Gives the state after each tick. */
  function exploded(ground, y, deeds, ticks) {
    const effects = new Effects(worldOf(ground), '');
    for (const deed of deeds) effects.explode(doerAt(y), { spin: [1, 2, 3], velocity: [0, 0, 0], ...deed });
    return Array.from({ length: ticks }, (_, tick) => {
      effects.tick = tick;
      effects.advance(() => {});
      return effects.state();
    });
  }

  test('each code of emit-sfx', () => {
    const [origin, second] = [at(101, 12, 197), at(101, 12, 193)].map(pointAt);
    expect([0, 1, 2, 3, 4, 5, 6, 256, 257, 258, 259].map((code) => sfxEmitter(code, doerAt(10), 30))).toEqual([
      { kind: 'thrust', pace: 6, from: origin, to: second },
      { kind: 'thrust', pace: 7, from: origin, to: second },
      { kind: 'wake', pace: 16, from: origin, to: second },
      { kind: 'wake', pace: 8, from: origin, to: second },
      { kind: 'wake', pace: 16, from: second, to: origin },
      { kind: 'wake', pace: 8, from: second, to: origin },
      undefined,
      undefined,
      { kind: 'grey-puff', from: origin },
      { kind: 'black-puff', from: origin },
      { kind: 'bubbles', from: origin, to: pointAt(at(101, 30, 197)) },
    ]);
  });

  test('debris starts on the wrong side of its unit, bounces at half its speed, and explodes where it lands', () => {
    const deed = { flags: Explode.Fall | Explode.OnHit, velocity: at(2, -4, -2) };
    const ticks = exploded({ height: 10, sea: 0 }, 18, [deed], 10);
    const path = ticks.flatMap(({ debris }) => debris.map(({ position }) => Object.values(inPixels(position))));
    expect(path).toEqual([
      [103, 16, 201],
      [105, 11, 199],
      [106, 14, 198],
      [107, 16, 197],
      [108, 17, 196],
      [109, 17, 195],
      [110, 16, 194],
      [111, 14, 193],
      [112, 11, 192],
      [112.5, 13, 191.5],
    ]);
    expect(ticks[1].debris[0].turn).toEqual([2, 4, 6]);
    const landed = exploded({ height: 10, sea: 0 }, 18, [deed], 15).find(({ debris }) => debris.length === 0);
    expect(landed.blasts).toEqual([{ position: at(114.5, 11, 189.5), art: 'fx/explosion', flash: 0, age: 1 }]);
  });

  test("debris splashes at the sea's level, even where a map has that at 0", () => {
    const artOn = (ground, y) => exploded(ground, y, [{ flags: Explode.OnHit }], 1)[0].blasts.map(({ art }) => art);
    expect(artOn({ height: 0, sea: 30 }, 28)).toEqual(['fx/h2oboom2']);
    expect(artOn({ height: 0, sea: 30 }, 29)).toEqual([]);
    expect(artOn(tntOf({ sea: 0 }), -2)).toEqual(['fx/h2oboom2']);
    expect(artOn({ height: 0, sea: 0 }, -2)).toEqual([]);
  });

  test('shards and explosions of one tick keep the order in which they began', () => {
    const deeds = [{ flags: Explode.Shatter | 256 }, { flags: Explode.Shatter | 512 }];
    const [{ blasts }] = exploded({ height: 0, sea: 0 }, 100, deeds, 1);
    const names = blasts.map((blast) => (isShard(blast) ? 'shard' : blast.art));
    expect(names.filter((name, i) => name !== names[i - 1])).toEqual(['shard', 'fx/explosion', 'shard', 'fx/explode2']);
  });

  test("a weapon's explosion on, and above, water and lava", () => {
    const weapon = { art: { land: 'land', water: 'water', lava: 'lava' } };
    const sea = worldOf({ height: 0, sea: 30 });
    expect([
      impactOf(weapon, at(0, 30, 0), sea),
      impactOf(weapon, at(0, 30, 0), { ...sea, isLava: true }),
      impactOf(weapon, at(0, 40, 0), sea),
      impactOf(weapon, at(0, 40, 0), worldOf({ height: 30, sea: 30 })),
    ]).toEqual([
      { art: 'water', flash: 0 },
      { art: 'lava', flash: 0 },
      { art: 'land', flash: 0 },
      { art: 'land', flash: 0, smoke: 'blast' },
    ]);
  });
});

describe("with the game's own files", () => {
  corpusTest('the tables', () => {
    const scene = stock().loadScene(PLAIN);
    const { gui, light } = artOf(scene);
    expect([hex(gui), hex(scene.colors.grey)]).toEqual(['af2a8cc1', '0fb2dd76']);
    expect([96, 98, 144, 208, 209, 211, 217, 232, 234].map((color) => gui[color])).toEqual([
      250, 250, 252, 179, 179, 21, 182, 212, 180,
    ]);
    expect([scene.colors.grey[163], scene.colors.grey[211], light[26 * 256 + 88]]).toEqual([88, 89, 81]);
    expect(computeLightTable(scene.colors.palette)).toEqual(light);
    expect(artOf(openAssets(corpusPath('game')).loadScene(PLAIN)).gui).toEqual(gui);
  });

  corpusTest('a laser', () => {
    const scene = stock().loadScene({
      ...PLAIN,
      projectiles: [{ weapon: 'arm_lightlaser', x: 7, y: 0, z: 6, tail: [5, 0, 1] }],
    });
    const { gui, weapons } = artOf(scene);
    const { color, color2 } = weapons.get('arm_lightlaser');
    const picture = render(scene);
    expect(pixelsOf(picture, gui[color])).toEqual(['5,1', '5,2', '6,3', '6,4', '7,5', '7,6']);
    // The rest of 4, 5, 6, 6, 7, 8 lies under the first colour.
    expect(pixelsOf(picture, gui[color2])).toEqual(['4,1', '8,6']);
  });

  corpusTest('a flame', () => {
    const assets = stock();
    const draw = (more) => hex(render(assets.loadScene({ ...PLAIN, ...more })).pixels);
    const place = { x: 100, y: 0, z: 100 };
    const flames = [30, 29, 10, 2, 1].map((left) =>
      draw({ projectiles: [{ weapon: 'flamethrower', ...place, left }] }),
    );
    const frames = [0, 1, 14, 19].map((frame) => draw({ particles: [{ kind: 'thrust', ...place, frame }] }));
    expect(flames).toEqual([...frames, draw({})]);
    expect(new Set(flames).size).toBe(5);
  });

  corpusTest('lightning', () => {
    const scene = stock().loadScene({
      ...PLAIN,
      projectiles: [{ weapon: 'lightning', x: 116, y: 20, z: 100, tail: [100, 20, 100] }],
    });
    const expected = new Set();
    for (const strand of [
      [100, 90, 100, 87, 113, 90, 113, 92],
      [100, 90, 108, 96, 112, 88, 110, 91],
    ]) {
      for (let i = 0; i < 6; i += 2) {
        visitLine({ x: strand[i], y: strand[i + 1] }, { x: strand[i + 2], y: strand[i + 3] }, (x, y) =>
          expected.add(`${x},${y}`),
        );
      }
    }
    const { gui, weapons } = artOf(scene);
    expect(new Set(pixelsOf(render(scene), gui[weapons.get('lightning').color]))).toEqual(expected);
  });

  corpusTest('a flash', () => {
    const scene = stock().loadScene({ ...PLAIN, explosions: [{ x: 100, y: 0, z: 100, flash: 0, age: 1 }] });
    expect(readerOf(render(scene))(100, 100)).toBe(81);
  });

  corpusTest('fog', () => {
    const scene = stock().loadScene({ ...PLAIN, ground: { color: 163 }, fog: { lit: Array(8).fill('###.....') } });
    const [part] = artOf(scene).sprites.get('fog/gray4').frames[9].parts;
    expect([80 - part.originX, 112 - part.originY, part.width, part.height]).toEqual([92, 112, 20, 32]);
    expect(pixelsOf(render(scene, { rect: [92, 112, 20, 32] }), 88).length).toBe(569);
  });

  corpusTest('circular sight', () => {
    const { frames } = artOf(stock().loadScene({ ...PLAIN, fog: {} })).sprites.get('vismasks/vismask');
    const unit = { team: 0, stance: { x: 1000, y: 85, z: 700 }, footing: { sight: 290 } };
    const sight = new Sight(
      { viewer: 0 },
      new Ground({ height: 85, sea: 0 }),
      [unit],
      () => [],
      () => frames,
    );
    const lit = Array.from({ length: 3600 }, (_, i) => [i % 60, Math.floor(i / 60)]).filter((square) =>
      sight.isLit(...square),
    );
    expect(lit.length).toBe(277);
    expect([0, 1].map((axis) => lit.reduce((sum, square) => sum + square[axis], 0) / lit.length)).toEqual([31, 20]);
  });

  corpusTest('the minimap', () => {
    const scene = stock().loadScene({
      map: 'arm_1',
      mission: false,
      units: [{ name: 'armcv', x: 2148, y: 85, z: 660 }],
    });
    const { view, drawings } = new FieldFrames(requestFor(scene, { minimap: true })).frame(0);
    const [logo] = artOf(scene).sprites.get('fx/radlogo').frames[0].parts;
    expect([view.width, view.height]).toEqual([39, 126]);
    expect([drawings[1].box.left + logo.originX, drawings[1].box.top + logo.originY]).toEqual([33, 9]);
  });
});
