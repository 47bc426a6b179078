import { chmodSync, symlinkSync } from 'node:fs';
import { join, sep } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { writeHpi } from '../../scripts/writers/hpi.js';
import { openAssets } from '../../src/index.js';
import { tempFolder } from '../support/files.js';
import {
  errorOf,
  type Files,
  fbi,
  gaf,
  model,
  open,
  openFiles,
  openPath,
  PALETTE,
  palette,
  rootOf,
  rulesOf,
  script,
  texelOf,
  under,
  unit,
} from './fixtures.js';

const GAME = {
  ...PALETTE,
  ...unit('tank'),
  'objects3d/rock.3do': model('rock', 'moss'),
  'textures/a.gaf': gaf({ moss: 7 }),
};
const zip = (files: Files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, contents]) => [path, Buffer.from(contents)])));

describe('kinds of source', () => {
  test('a game folder in any letter case', () => {
    const store = openFiles({
      'Palettes/Palette.pal': palette(),
      'UNITS/Tank.FBI': fbi({ UnitName: 'TANK', ObjectName: 'Hull' }),
      'Objects3D/HULL.3DO': model('hull'),
      'Scripts/tANK.Cob': script(),
    });
    expect(store.list()).toEqual(['tank']);
    expect(store.load('Tank')).toMatchObject({ name: 'tank', kind: 'unit', warnings: [] });
  });

  test.each([
    ['a.hpi', writeHpi(GAME)],
    ['a.UFO', writeHpi(GAME, { method: 'lz77', key: 0x7d })],
    ['a.ccx', writeHpi(GAME)],
    ['mod.gp3', writeHpi(GAME)],
    ['a.sdz', zip(GAME)],
  ])('the archive %s', (name, bytes) => {
    const folder = tempFolder({ [name]: bytes });
    const store = open(join(folder, name));
    expect(store.load('tank').file).toBe(`${join(folder, name)}/objects3d/tank.3do`);
    expect(store.warnings).toEqual([]);
  });

  test('a plain folder of models, with textures and a palette beside them', () => {
    const store = openFiles({
      'Rock.3do': model('rock', 'moss'),
      'x.gaf': gaf({ moss: 7 }),
      'PALETTE.PAL': palette(),
    });
    expect(store.list()).toEqual(['rock']);
    expect(store.load('rock').warnings).toEqual([]);
  });

  test('a stray model beside objects3d is not seen', () => {
    expect(openFiles({ ...GAME, 'stray.3do': model('stray') }).list({ kind: 'model' })).toEqual(['rock', 'tank']);
  });

  test('one model takes the textures beside it, and no other model or archive', () => {
    const files = {
      'a.3do': model('a', 'moss'),
      'b.3do': model('b'),
      'x.gaf': gaf({ moss: 7 }),
      'game.hpi': writeHpi(GAME),
    };
    const store = openPath(files, 'a.3do');
    expect(store.list({ allLayers: true })).toEqual(['a']);
    expect(texelOf(store, 'moss')).toBe(7);
  });

  test('one model in objects3d brings its game, and is the only subject', () => {
    const store = openPath(GAME, 'objects3d/tank.3do');
    expect(store.select([]).subjects).toEqual([{ name: 'tank', kind: 'model' }]);
    expect(store.load('tank').kind).toBe('model');
    expect(store.load('tank', { kind: 'unit' }).kind).toBe('unit');
    expect([store.hasBaseGame, texelOf(store, 'moss')]).toEqual([true, 7]);
  });

  test('objects3d brings its game', () => {
    const store = openPath(GAME, `objects3d${sep}`);
    expect(store.select([])).toMatchObject({ kind: 'model', subjects: [{ name: 'rock' }, { name: 'tank' }] });
    expect(store.load('rock').warnings).toEqual([]);
  });

  test('a mod one folder down, on disk or in a zip', () => {
    const nested = { ...under('Units pack é', GAME), 'readme.txt': 'Hello', 'scripts/release.sh': '' };
    for (const store of [openFiles(nested), openPath({ 'a.sdz': zip(nested) }, 'a.sdz')]) {
      expect(store.list()).toEqual(['tank']);
      expect(store.layers[0].mounts[0].nestedIn).toMatch(/Units pack é$/);
    }
  });

  test('several mods one folder down are named', () => {
    expect(() => openFiles({ ...under('one', GAME), ...under('two', GAME) })).toThrow(/one, two\. Name one/);
  });

  test('a mod of unit files alone is not mistaken for the game in its subfolder', () => {
    const store = openFiles({ 'unitsE/own.fbi': fbi({ UnitName: 'own' }), ...under('base', GAME) });
    expect(store.list()).toEqual(['own']);
  });
});

describe('folders as people keep them', () => {
  test('litter is not seen', () => {
    const litter = {
      'units/._tank.fbi': 'x',
      'objects3d/._a.3do': 'x',
      '._a.hpi': 'x',
      '__MACOSX/b.fbi': 'x',
      'Thumbs.db': 'x',
    };
    for (const store of [
      openFiles({ ...GAME, ...litter }),
      openPath({ 'a.sdz': zip({ ...GAME, ...litter }) }, 'a.sdz'),
    ]) {
      expect([store.list(), store.list({ kind: 'model' })]).toEqual([['tank'], ['rock', 'tank']]);
      expect(store.warnings).toEqual([]);
    }
  });

  test('an accent matches however it is stored', () => {
    const files = {
      'units/a.fbi': Buffer.from(fbi({ UnitName: 'Épée' }), 'latin1'),
      'objects3d/e\u0301pe\u0301e.3do': model('sword'),
    };
    expect(rootOf(openFiles(files), 'ÉPÉE')).toBe('sword');
  });

  test.skipIf(process.platform === 'win32')('links are followed, but not round loops or to nowhere', () => {
    const outside = tempFolder({ 'far.3do': model('far'), 'wrecks/a.tdf': '[heap]{object=far;}' });
    const folder = tempFolder({ ...GAME, 'features/x/none.txt': '', 'weapons/w.tdf': '[gun]{object=far;}' });
    symlinkSync(join(outside, 'far.3do'), join(folder, 'objects3d/far.3do'));
    symlinkSync(join(outside, 'wrecks'), join(folder, 'features/wrecks'));
    symlinkSync(join(folder, 'features'), join(outside, 'wrecks/back'));
    symlinkSync(folder, join(folder, 'features/x/up'));
    symlinkSync('self', join(folder, 'self'));
    symlinkSync('nowhere', join(folder, 'objects3d/gone.3do'));
    const store = open(folder);
    expect(store.list({ kind: 'model' })).toEqual(['far', 'rock', 'tank']);
    expect(store.list({ kind: 'feature' })).toEqual(['heap']);
    expect(store.warnings).toMatchObject([{ rule: 'unreadable-file', file: join(folder, 'objects3d/gone.3do') }]);
  });

  test.skipIf(!process.getuid?.())('an unreadable unit file costs only its unit', () => {
    const folder = tempFolder({ ...GAME, ...unit('scout') });
    chmodSync(join(folder, 'units/scout.fbi'), 0);
    const store = open(folder);
    expect(store.list()).toEqual(['tank']);
    expect(errorOf(() => store.load('scout')).code).toBe('io');
  });

  test('a damaged archive costs only itself, unless it is the source', () => {
    const files = { ...GAME, 'bad.ufo': 'HAPI' };
    const store = openFiles(files);
    expect([store.list(), rulesOf(store), store.unreadFiles.length === 0]).toEqual([
      ['tank'],
      ['damaged-archive'],
      false,
    ]);
    expect(() => store.load('scout')).toThrow(/bad\.ufo could not be read/);
    expect(errorOf(() => openPath(files, 'bad.ufo')).code).toBe('malformed');
  });

  test('a .gp3 that is not mounted gets the command that uses it', () => {
    const folder = tempFolder(under('my game', { ...GAME, 'mod.gp3': writeHpi(unit('scout')) }));
    const [game, mod] = [join(folder, 'my game'), join(folder, 'my game', 'mod.gp3')];
    expect(open(game).list()).toEqual(['tank']);
    expect(open(game).warnings).toMatchObject([
      { rule: 'unmounted-archive', message: expect.stringContaining(`game: '${game}'`) },
    ]);
    const named = open(mod, { game: [game] });
    expect([named.list(), named.warnings]).toEqual([['scout'], []]);
  });
});

describe('refusals', () => {
  test.each([
    ['a.sd7', /Unpack it/],
    ['a.s3o', /Export the model as \.3do/],
    ['a.lua', /kind model/],
    ['a.txt', /Name a game or mod folder/],
  ])('%s says what to do instead', (name, advice) => {
    expect(errorOf(() => openPath({ [name]: 'x' }, name))).toMatchObject({
      code: 'unsupported',
      message: expect.stringMatching(advice),
    });
  });

  test('a mistyped path gets a near one', () => {
    expect(errorOf(() => openPath(under('totala', GAME), 'totla'))).toMatchObject({
      code: 'not-found',
      message: expect.stringContaining('Did you mean totala?'),
    });
  });

  test.each([{ game: 'base' }, { game: [''] }, { engine: 'sprung' }, { games: [] }, { palette: 3 }])(
    'the options %j',
    (options) => {
      expect(errorOf(() => openAssets(tempFolder(GAME), options as object)).code).toBe('usage');
    },
  );

  test('use after close', () => {
    const assets = openAssets(tempFolder({ 'a.hpi': writeHpi(GAME) }));
    assets.close();
    assets.close();
    expect([errorOf(() => assets.load('tank')).code, errorOf(() => assets.list()).code]).toEqual(['usage', 'usage']);
  });
});
