import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { writeHpi } from '../../scripts/writers/hpi.js';
import * as browser from '../../src/browser.js';
import { encodePcx } from '../../src/formats/pcx.js';
import { openStore } from '../../src/host/store.js';
import { encodePng, openAssets, type Picture, render } from '../../src/index.js';
import { tempFolder } from '../support/files.js';
import { colorRow, testPalette } from '../support/pictures.js';
import {
  errorOf,
  type Files,
  gaf,
  model,
  open,
  openFiles,
  PALETTE,
  palette,
  rootOf,
  rulesOf,
  texelOf,
  under,
  unit,
} from './fixtures.js';

const mapOf = (files: Files) => new Map(Object.entries(files).map(([path, contents]) => [path, Buffer.from(contents)]));
const GAME = { ...unit('tank'), ...PALETTE };
const BYTE = Uint8Array.of(0);

describe('a Map', () => {
  test.each<[string, Files]>([
    ['loose files', GAME],
    ['a mod one folder down', under('My Mod', GAME)],
    ['plain models', { 'tank.3do': model('tank', 'steel'), 'a.gaf': gaf({ steel: 7 }), 'palette.pal': palette() }],
    ['textures in no order', { ...GAME, 'textures/b.gaf': gaf({ steel: 8 }), 'textures/A.GAF': gaf({ steel: 7 }) }],
    ['litter', { ...GAME, '__MACOSX/units/a.fbi': 'x', 'units/._tank.fbi': 'x' }],
    [
      'archives',
      {
        'a.hpi': writeHpi({ ...GAME, 'textures/a.gaf': gaf({ steel: 8 }) }, { key: 0x7d }),
        'z.ufo': writeHpi({ ...unit('ant'), 'textures/a.gaf': gaf({ steel: 9 }) }),
        'b.ufo': writeHpi({ 'textures/a.gaf': gaf({ steel: 7 }) }),
        'damaged.ufo': 'HAPI',
        'other.sdz': zipSync({}),
      },
    ],
  ])('of %s is mounted as a folder is, and is left unchanged', (_, files) => {
    const map = mapOf(files);
    const [inMemory, onDisk] = [openStore(map), openFiles(files)].map((store) => ({
      names: store.list(),
      pixels: render(store.load('tank')).pixels,
      texel: texelOf(store, 'steel'),
      rules: rulesOf(store),
    }));
    expect(inMemory).toEqual(onDisk);
    expect(map).toEqual(mapOf(files));
  });

  test('lies over and under folders, and is named by its place', () => {
    const store = openStore(mapOf(unit('ant')), { game: [tempFolder(unit('bee')), mapOf(GAME)] });
    expect(store.list({ allLayers: true })).toEqual(['ant', 'bee', 'tank']);
    expect(['ant', 'tank'].map((name) => store.load(name).file)).toEqual([
      'source/objects3d/ant.3do',
      'game[1]/objects3d/tank.3do',
    ]);
    expect(store.diskPaths).toHaveLength(1);
  });

  test('of one archive is that archive', () => {
    const store = openStore(mapOf({ 'a.sdz': zipSync(Object.fromEntries(mapOf(GAME))) }));
    expect([store.list(), store.engine]).toEqual([['tank'], 'spring']);
    expect(errorOf(() => openAssets(mapOf({ 'a.ufo': 'HAPI' })))).toMatchObject({
      code: 'malformed',
      file: 'source/a.ufo',
    });
  });

  test.each(['./objects3d/a.3do', '/objects3d//a.3do', 'OBJECTS3D\\A.3DO'])('takes the path %s', (path) => {
    expect(rootOf(openStore(mapOf({ 'objects3d/': '', [path]: model('found') })), 'a')).toBe('found');
  });

  test('may come from another realm, or be empty', () => {
    const foreign = runInNewContext('new Map([["a.3do", new Uint8Array(bytes)]])', { bytes: model('found') });
    expect([rootOf(openStore(foreign), 'a'), openAssets(new Map()).list()]).toEqual(['found', []]);
  });

  test.each<[unknown, RegExp]>([
    [{ 'a.3do': BYTE }, /source must be a path, or a Map/],
    [BYTE, /source must be a path, or a Map/],
    [new Map([[1, BYTE]]), /each key must be a path/],
    [new Map([['a.fbi', 'text']]), /"a.fbi" must hold a Uint8Array/],
    [new Map([['a.ufo', BYTE.buffer]]), /"a.ufo" must hold a Uint8Array/],
    [new Map([['a.ufo', undefined]]), /"a.ufo" must hold a Uint8Array/],
    [mapOf({ '': 'x' }), /"" is no path of a file/],
    [mapOf({ '../a.3do': 'x' }), /is no path of a file/],
    [mapOf({ 'units/': 'x' }), /is no path of a file/],
    [mapOf({ ['a/'.repeat(300)]: 'x' }), /more than 512 characters/],
    [mapOf({ 'a/b': 'x', 'a\\b': 'x' }), /same path as an earlier key/],
    [mapOf({ a: 'x', 'a/b': 'x' }), /"a" is both a file and a folder/],
  ])('that is wrong is refused: %#', (source, message) => {
    expect(errorOf(() => openAssets(source as string))).toMatchObject({
      code: 'usage',
      message: expect.stringMatching(message),
    });
  });
});

test('a palette may be bytes', () => {
  expect([...openStore(mapOf(GAME), { palette: palette(9) }).colors.palette.subarray(20, 23)]).toEqual([5, 5, 9]);
  expect(errorOf(() => openAssets(mapOf(GAME), { palette: BYTE })).file).toBe('palette');
  expect(errorOf(() => openAssets(mapOf(GAME), { palette: [1] as never })).code).toBe('usage');
});

describe("a look's picture", () => {
  const grey = (level: number) => colorRow([level, level, 0, 255]);

  test('may be a Picture, which may change between calls', () => {
    const tank = openAssets(mapOf(GAME)).load('tank');
    const background = grey(70);
    expect(render(tank, { background }).pixels).toEqual(render(tank, { background: 70 }).pixels);
    background.pixels.set(grey(90).pixels);
    expect(render(tank, { background }).pixels).toEqual(render(tank, { background: 90 }).pixels);
    const wrong: Picture = { ...background, width: 2 };
    expect(errorOf(() => render(tank, { background: wrong })).message).toMatch(/not a valid picture/);
  });

  test('is read from a PNG or PCX once while the file is unchanged, even after close()', () => {
    const folder = tempFolder({ 'a.png': encodePng(grey(70)), 'b.PCX': encodePcx(grey(70), testPalette()) });
    const store = open(tempFolder(GAME));
    store.close();
    const readBoth = () => ['a.png', 'b.PCX'].map((name) => store.pictures.read(join(folder, name), 'the ground'));
    const [png, pcx] = readBoth();
    expect([png.format, pcx.format]).toEqual(['rgba', 'indexed']);
    expect(readBoth()[0]).toBe(png);
    writeFileSync(join(folder, 'a.png'), encodePng(colorRow([1, 2, 3, 4], [5, 6, 7, 8])));
    expect(readBoth()[0].width).toBe(2);
    expect(readBoth()[1]).toBe(pcx);
  });
});

test('ta-raster/browser refuses every path', () => {
  const game = mapOf(GAME);
  for (const work of [
    () => browser.openAssets('mod' as never),
    () => browser.openAssets(game, { game: ['totala' as never] }),
    () => browser.openAssets(game, { palette: 'a.pal' as never }),
    () => browser.render(browser.openAssets(game).load('tank'), { background: 'a.png' }),
  ]) {
    expect(errorOf(work)).toMatchObject({ code: 'usage', message: expect.stringContaining('takes no paths') });
  }
});
