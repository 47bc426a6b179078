import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { storeOf } from '../../src/assets/store.js';
import { inPixels, ONE, penAt, positionOf, visitLine } from '../../src/game/battlefield/drawing.js';
import { flashSets } from '../../src/game/battlefield/explosions.js';
import { Ground } from '../../src/game/battlefield/ground.js';
import { Emitters, pointAt } from '../../src/game/battlefield/particles.js';
import { cutToView, lensSource } from '../../src/game/battlefield/projectiles.js';
import { Sight } from '../../src/game/battlefield/sight.js';
import { Chance } from '../../src/game/battlefield/stage.js';
import { decodePng, openAssets, render } from '../../src/index.js';
import { computeLightTable } from '../../src/model/colors.js';
import { fling } from '../../src/script/events.js';
import { FieldFrames } from '../../src/views/battlefield/frames.js';
import { unitVolume } from '../../src/views/battlefield/roles.js';
import { requestFor } from '../../src/views/render.js';
import { readerOf } from '../support/battlefield.js';
import { corpusPath, corpusTest } from '../support/corpus.js';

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
