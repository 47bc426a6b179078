// Random scenes, drawn by ta-raster and by the literal renderer: two readings of the same rules must agree.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openAssets, render } from '../../../src/index.js';
import { exportSuite } from '../../../src/tools/conform/export.js';
import { Suite } from '../../../src/tools/conform/suite.js';
import { openExport } from './exported.js';
import { PARTICLES } from './literal-effects.js';
import { drawLiterally } from './literal-renderer.js';

let folder: string;
let game: ReturnType<typeof openExport>;
let assets: ReturnType<typeof openAssets>;
beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'ta-raster-'));
  exportSuite(new Suite(), folder, { changes: [] });
  game = openExport(folder);
  assets = openAssets(join(folder, 'game'));
}, 60_000);
afterAll(() => {
  assets.close();
  rmSync(folder, { recursive: true, force: true });
});

function expectAgreement(parts, more = {}) {
  const look = { shading: false, antialias: false, ...more };
  const agree = (contents) => {
    const scene = { units: [], features: [], tick: 0, ...contents };
    const ours = render(assets.loadScene(scene), look);
    const literal = drawLiterally({ ...game, scene: () => scene }, { kind: 'scene', look });
    expect([ours.width, ours.height]).toEqual([literal.width, literal.height]);
    expect(ours.pixels.findIndex((index, at) => index !== literal.pixels[at])).toBe(-1);
  };
  fc.assert(fc.property(fc.record(parts), agree), { seed: 1, numRuns: 40 });
}

const whole = (min, max) => fc.noBias(fc.integer({ min, max }));
const quarters = (min, max) => whole(4 * min, 4 * max).map((value) => value / 4);
const some = (entry, maxLength = 6) => fc.array(fc.record(entry), { minLength: 1, maxLength });
const oneOf = (...values) => fc.constantFrom(...values);

const PLACE = { x: quarters(8, 200), y: quarters(0, 60), z: quarters(8, 170) };
const point = fc.tuple(PLACE.x, PLACE.y, PLACE.z);
const angle = whole(0, 0xffff).map((units) => `0x${units.toString(16)}`);
const ANGLES = { heading: angle, pitch: angle, bank: angle };
const rect = fc.tuple(whole(16, 50), whole(16, 50), whole(100, 140), whole(60, 90));
const squares = fc.array(fc.stringMatching(/^[#.]{8}$/), { minLength: 8, maxLength: 8 });
const cell = fc.tuple(whole(1, 12), whole(1, 12));
const team = whole(0, 2);

/** A map with hills and a sea. */
const FIELD = { map: fc.constant('terrain'), rect };

const projectiles = some({
  weapon: oneOf('beam', 'glowing-beam', 'pink-beam', 'mind-gun', 'flamer', 'bolt', 'shell-2', 'bomb', 'rocket', 'nuke'),
  ...{ ...PLACE, ...ANGLES, tail: point, age: whole(0, 40), left: whole(0, 40), team },
});
const units = some({
  name: oneOf('scout', 'lookout', 'tall-unit'),
  ...{ x: whole(20, 200), y: whole(60, 130), z: whole(60, 200), heading: oneOf('0x0000'), team },
});
const fog = fc.record(
  { viewer: team, lit: squares, explored: squares, dithered: fc.boolean(), permanent: fc.boolean() },
  { requiredKeys: ['viewer', 'lit'] },
);

test('projectiles', () => expectAgreement({ ...FIELD, projectiles, seed: whole(0, 9999) }));

test('endless lightning is refused, even where it misses the view', () => {
  const bolt = { weapon: 'bolt', x: -65_000, z: -900, tail: [65_000, 0, -900] };
  const scene = assets.loadScene({ ground: {}, rect: [0, 0, 8, 8], projectiles: Array(2000).fill(bolt) });
  expect(() => render(scene)).toThrow(expect.objectContaining({ code: 'limit' }));
});

test('explosions', () =>
  expectAgreement({
    ...FIELD,
    explosions: some({ ...PLACE, art: oneOf('explosion', 'smoke 2'), flash: whole(0, 2), age: whole(1, 35) }, 3),
  }));

test('debris and shards', () => {
  const common = { unit: oneOf('hulk'), ...PLACE, ...ANGLES, team };
  expectAgreement({ ...FIELD, debris: some({ ...common, piece: oneOf('arm', 'badge', 'hatch') }) });
  expectAgreement({ ...FIELD, debris: some({ ...common, piece: oneOf('badge', 'hatch'), face: oneOf(1) }) });
});

test('emitters', () =>
  expectAgreement({
    ...FIELD,
    tick: whole(10, 70),
    seed: whole(0, 9999),
    wind: fc.tuple(whole(-4000, 4000), whole(-4000, 4000)),
    emitters: some({
      kind: oneOf(...Object.keys(PARTICLES)),
      from: point,
      to: point,
      start: whole(0, 20),
      until: whole(20, 50),
    }),
  }));

test('spray between units and features', () =>
  expectAgreement({
    ...FIELD,
    units,
    features: some({ name: oneOf('tree'), cell }, 1),
    tick: whole(0, 40),
    emitters: some(
      {
        kind: oneOf('spray'),
        from: fc.oneof(point, oneOf(0, { feature: 0 })),
        to: oneOf(0),
        start: oneOf(0),
        until: whole(0, 40),
      },
      2,
    ),
  }));

test('fires, and their smoke', () =>
  expectAgreement({
    ...FIELD,
    effects: oneOf(true),
    tick: whole(0, 60),
    features: some({ name: oneOf('shrub', 'misty-shrub'), cell, burning: whole(0, 30) }, 1),
  }));

test('fog, and what it hides', () => {
  const particles = some({
    kind: oneOf(...Object.keys(PARTICLES)),
    ...PLACE,
    color: whole(0, 255),
    frame: whole(0, 4),
  });
  const features = some({
    name: oneOf('shy-grass', 'dragonsteeth', 'tree'),
    cell,
  });
  expectAgreement({ ...FIELD, fog, units, features, projectiles, particles });
});

test('circular sight', () => expectAgreement({ ...FIELD, units, fog: fc.record({ viewer: team }) }));

test('the minimap', () => expectAgreement({ ...FIELD, fog, units, projectiles }, { minimap: true }));
