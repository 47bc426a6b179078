import { describe, expect, test } from 'vitest';
import { writeHpi } from '../../scripts/writers/hpi.js';
import { encodePng } from '../../src/formats/png.js';
import {
  bmp,
  errorOf,
  type Files,
  fbi,
  gaf,
  model,
  openFiles,
  openPath,
  PALETTE,
  palette,
  rootOf,
  rulesOf,
  script,
  tdf,
  texelOf,
  textureOf,
  under,
  unit,
} from './fixtures.js';

/** One row of RGBA pixels. */
const png = (...pixels: number[][]) =>
  encodePng({ format: 'rgba', width: pixels.length, height: 1, pixels: Uint8Array.from(pixels.flat()), warnings: [] });
const tga = (...pixels: number[][]) =>
  Uint8Array.of(
    0,
    0,
    2,
    ...Array(9).fill(0),
    pixels.length,
    0,
    1,
    0,
    32,
    8,
    ...pixels.flatMap(([r, g, b, a = 255]) => [b, g, r, a]),
  );

test.each<[string, Files, Files]>([
  ['ta', { 'a.3do': model('a') }, {}],
  ['ta', { ...PALETTE }, { 'unittextures/tatex/a00.bmp': '' }],
  ['kingdoms', { 'a.hpi': writeHpi(unit('a'), { version: 2 }) }, {}],
  ['kingdoms', { 'a.3do': model('a') }, { 'palettes/ara_textures.pal': palette() }],
  ['spring', { 'unittextures/tatex/a00.bmp': '' }, PALETTE],
  ['spring', under('mod.sdd', unit('a')), {}],
])('%s is detected from the highest layer that shows an engine (%#)', (engine, source, beneath) => {
  expect(openFiles(source, beneath).engine).toBe(engine);
});

describe('Kingdoms', () => {
  const SIDES = {
    'palettes/ara_textures.pal': palette(1),
    'palettes/zon_textures.pal': palette(2),
    'palettes/zon_textures.shd': new Uint8Array(8192).fill(42),
    'palettes/own.pal': palette(3),
    'gamedata/sidedata.tdf': tdf('SIDE0', { name: 'Taros', nameprefix: 'TAR', palette: 'OWN.pal' }),
  };

  test('the newest file wins, and on a tie the first mounted', () => {
    const archive = (name: string, a: number) =>
      writeHpi(
        { 'objects3d/a.3do': model(name), 'objects3d/b.3do': model(name), 'objects3d/c.3do': model(name) },
        { version: 2, dates: { 'objects3d/a.3do': a, 'objects3d/c.3do': a } },
      );
    const store = openFiles({
      'a.ufo': archive('ufo', 200),
      'z.hpi': archive('hpi', 100),
      'objects3d/c.3do': model('loose'),
    });
    expect(['a', 'b', 'c'].map((name) => rootOf(store, name))).toEqual(['ufo', 'hpi', 'loose']);
  });

  test("the palette goes by the unit's side, or else by the prefix of the model or its GAF", () => {
    const store = openFiles({
      ...SIDES,
      ...unit('zonone', { Side: 'TAR' }),
      ...unit('two', { Side: 'taros' }),
      'objects3d/zonbeast.3do': model('a'),
      'objects3d/hut.3do': model('a', 'straw'),
      'textures/zonhuts.gaf': gaf({ straw: 1 }),
      'objects3d/rock.3do': model('a'),
    });
    expect(['zonone', 'two', 'zonbeast', 'hut', 'rock'].map((name) => store.load(name).colors.palette[2])).toEqual([
      3, 3, 2, 2, 1,
    ]);
    expect(store.load('hut').colors).toBe(store.load('zonbeast').colors);
    expect([store.load('hut').colors.shade[0], store.hasBaseGame, store.warnings]).toEqual([42, true, []]);
  });

  test('any GAF with logo in its name holds team textures', () => {
    const store = openFiles({ ...SIDES, 'textures/aralogo1.gaf': gaf({ flag: Array(10).fill(2) }) });
    expect(textureOf(store, 'flag')?.kind).toBe('team');
  });

  test('a PNG takes the nearest colours, but index 5 only for a hole and never index 1', () => {
    const files = {
      ...PALETTE,
      'textures/Wing.png': png([40, 40, 0, 128], [40, 40, 0, 127], [5, 5, 0, 255], [1, 1, 0, 255]),
      'a.3do': model('a', 'wing'),
    };
    expect(textureOf(openPath(files, '.', { engine: 'kingdoms' }), 'WING')?.frames[0].pixels).toEqual(
      Uint8Array.of(40, 5, 4, 0),
    );
    expect(openFiles(files).load('a').warnings[0].message).toContain("engine: 'kingdoms'");
  });
});

describe('Spring', () => {
  const tatex = (files: Files) => under('unittextures/tatex', files);
  const openMod = (files: Files) => openPath(under('a.sdd', files), 'a.sdd');

  test('a texture is its first frame as TGA, then as BMP, and alpha makes no hole', () => {
    const files = {
      'A00.BMP': bmp(10, 10, 0),
      'a00.tga': tga([20, 20, 0, 0]),
      'b00.bmp': bmp(30, 30, 0),
      'b.bmp': bmp(40, 40, 0),
      'c.bmp': bmp(50, 50, 0),
      'palette.pal': palette(),
    };
    const store = openFiles(tatex(files), { 'textures/a.gaf': gaf({ a: 60, d: 70 }) });
    expect(['a', 'b', 'c', 'd'].map((name) => texelOf(store, name))).toEqual([20, 30, 50, 70]);
  });

  test('magenta in a team texture becomes each team colour', () => {
    const store = openFiles(tatex({ 'teamtex.txt': 'Badge\r\n', 'badge.tga': tga([200, 0, 200], [90, 90, 90]) }));
    const { kind, frames = [] } = textureOf(store, 'badge') ?? {};
    const strongest = (team: number) => {
      const color = [...store.colors.palette.subarray(frames[team].pixels[0] * 4).subarray(0, 3)];
      return color.indexOf(Math.max(...color));
    };
    expect([kind, strongest(0), strongest(1), strongest(3)]).toEqual(['team', 2, 0, 1]);
    expect([0, 1].map((texel) => new Set(frames.map(({ pixels }) => pixels[texel])).size)).toEqual([10, 1]);
  });

  test('units lie in subfolders, keep long names and may name their script', () => {
    const name = 'a_name_of_well_over_thirty_one_characters';
    const store = openMod({
      [`units/air/${name}.fbi`]: fbi({ ObjectName: `air\\${name}.3do`, Script: 'Shared.cob' }),
      [`objects3d/air/${name}.3do`]: model('a'),
      'scripts/shared.cob': script(),
    });
    expect([store.list(), store.list({ kind: 'model' })]).toEqual([[name], [`air/${name}`]]);
    expect(store.select(['*characters'], { kind: 'model' }).subjects).toHaveLength(1);
    expect(store.load(name).script).toBeDefined();
  });

  test.each([
    [{}, true],
    [{ MaxVelocity: 0.5 }, false],
    [{ CanFly: 1 }, false],
    [{ BMcode: 1 }, false],
  ])('%j has a key plane, and is a structure: %s', (fields, structure) => {
    expect(openMod(unit('a', fields)).load('a').traits).toMatchObject({ structure, keyPlane: true });
  });

  test('Lua and S3O files say what is not read', () => {
    const store = openMod({
      ...PALETTE,
      ...unit('tank', { ObjectName: 'tank.s3o' }),
      ...unit('scout', { Script: 'scout.lua' }),
      'units/bot.lua': 'return {}',
      'objects3d/ship.s3o': 'x',
    });
    for (const name of ['tank', 'bot', 'ship']) expect(errorOf(() => store.load(name)).code).toBe('unsupported');
    expect(rulesOf(store.load('scout'))).toEqual(['unsupported-file']);
    expect(store.list({ kind: 'model' })).toEqual(['scout', 'tank']);
    expect(store.warnings.map(({ message }) => /Lua units|s3o models/.exec(message)?.[0])).toEqual([
      'Lua units',
      's3o models',
    ]);
  });
});
