import { describe, expect, test } from 'vitest';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { download, gui, SIDE_DATA } from '../support/menus.js';
import { type Files, fbi, open, openFiles, tdf, unit } from './fixtures.js';

const units = (...names: string[]): Files => Object.assign({}, ...names.map((name) => unit(name, { BMcode: 1 })));

test('a unit builds what its pages and downloads show, in their order', () => {
  const { relations } = openFiles({
    ...units('lab', 'ant', 'bee', 'cat', 'dog', 'elk', 'corbuild'),
    ...SIDE_DATA,
    'guis/LAB1.GUI': gui('CAT', 'GONE', { name: 'ant' }, { name: 'DOG', active: 0 }, 'CORBUILD', 'ELK'),
    'guis/lab4.gui': gui('DOG'),
    'guis/armdl.gui': gui('IGPATCH'),
    'download/bee.tdf': download(
      ['LAB', 2, 0, 'BEE'],
      ['LAB', 1, 5, 'CAT'],
      ['ant', 1, 0, 'bee'],
      ['none', 1, 0, 'bee'],
    ),
  });
  expect(relations.builds('lab')).toEqual(['cat', 'ant', 'bee']);
  expect(['bee', 'dog', 'elk'].map((name) => relations.builtBy(name))).toEqual([['ant', 'lab'], [], []]);
});

test('a source without menus has no relations, and nor has a name that is no unit', () => {
  const { relations } = openFiles(units('ant'));
  for (const name of ['ant', 'none'])
    expect(relations.of(name)).toEqual({ builds: [], builtBy: [], upgrades: null, wrecks: [] });
  expect([relations.sides, relations.unitOfWreck('tree')]).toEqual([[], undefined]);
});

test.each<[string, Files, string | null]>([
  ['the only product of a building', {}, 'mex'],
  ['a builder', unit('up', { BMcode: 1, Builder: 1 }), null],
  ['a structure', unit('up'), null],
  ['the product of a mobile unit', units('mex'), null],
  ['one of two products', { ...units('ant'), 'guis/mex1.gui': gui('UP', 'ANT') }, null],
  ['what another builds too', { ...units('ant'), 'guis/ant1.gui': gui('UP') }, null],
])('%s upgrades %s', (_, files, building) => {
  const { relations } = openFiles({ ...unit('mex'), ...units('up'), 'guis/mex1.gui': gui('UP'), ...files });
  expect(relations.upgrades('up')).toBe(building);
});

test("a builder is an upgrade if it has its building's name", () => {
  const files = { ...unit('mex'), ...unit('mex_up', { BMcode: 1, Builder: 1 }), 'guis/mex1.gui': gui('MEX_UP') };
  expect(openFiles(files).relations.upgrades('mex_up')).toBe('mex');
});

test('wrecks follow their chain to a repeat, and lead back to a unit', () => {
  const { relations } = openFiles({
    ...unit('ant', { Corpse: 'Bee_Dead' }),
    ...unit('bee', { Corpse: 'bee_dead' }),
    ...unit('cat', { Corpse: 'none' }),
    'features/a.tdf': tdf('bee_dead', { featuredead: 'Heap' }) + tdf('heap', { featuredead: 'bee_dead' }),
  });
  expect([relations.wrecks('ant'), relations.wrecks('cat')]).toEqual([['bee_dead', 'heap'], []]);
  expect(['bee_dead', 'heap', 'cat_heap'].map((name) => relations.unitOfWreck(name))).toEqual(['bee', 'ant', 'cat']);
});

test('sides come from the side data, or else from the units', () => {
  const files = { ...unit('a', { Side: 'Core' }), ...unit('b', { Side: 'ALL' }) };
  expect(openFiles(files).relations.sides).toEqual(['arm', 'core', 'all']);
  const sides = '[SIDE1]{ name=Red; } [SIDE0]{ name=Sun; }';
  expect(openFiles({ ...files, 'gamedatE/sidedata.tdf': sides }).relations.sides).toEqual(['sun', 'red']);
});

describe('renamed folders', () => {
  const base = {
    ...units('lab', 'ant', 'bee', 'cat'),
    'guis/lab1.gui': gui('ANT'),
    'guis/lab2.gui': gui('BEE'),
    'download/cat.tdf': download(['lab', 1, 0, 'cat']),
  };
  const buildsWith = (mod: Files) => openFiles(mod, base).relations.builds('lab');

  test('stock folders lie over each other', () => {
    expect(buildsWith({ 'guis/lab1.gui': gui('BEE', 'ANT') })).toEqual(['cat', 'ant', 'bee']);
  });

  test("a renamed menu folder replaces the base game's pages and downloads", () => {
    expect(buildsWith({ 'guiM/lab1.gui': gui('ANT') })).toEqual(['ant']);
  });

  test("a renamed download folder replaces the base game's", () => {
    expect(buildsWith({ 'downloadsE/x.tdf': download(['lab', 2, 0, 'lab']) })).toEqual(['ant', 'lab']);
  });

  test("a renamed units folder takes the base game's units off the menus", () => {
    expect(buildsWith({ 'unitsE/lab.fbi': fbi({}), 'unitsE/bee.fbi': fbi({}) })).toEqual(['bee']);
  });

  test('a copy beside the stock folder is not read', () => {
    expect(openFiles({ ...base, 'backup/lab3.gui': gui('LAB') }).relations.builds('lab')).toEqual(['cat', 'bee']);
  });

  test.each(['download', 'downloadsE'])('a stray FBI in %s is no unit', (folder) => {
    const strays = { [`${folder}/zig.fbi`]: fbi({}), [`${folder}/zag.fbi`]: fbi({}) };
    const store = openFiles({
      'unitsE/ant.fbi': fbi({}),
      [`${folder}/ant.tdf`]: download(['a', 1, 0, 'b']),
      ...strays,
    });
    expect(store.list({ kind: 'unit' })).toEqual(['ant']);
  });

  test('nor is one among the files of some other folder', () => {
    const store = openFiles({ ...unit('ant'), 'docs/a.txt': 'a', 'docs/b.txt': 'b', 'docs/example.fbi': fbi({}) });
    expect(store.list()).toEqual(['ant']);
  });
});

corpusTest('real upgrades are found', () => {
  const game = corpusPath('game');
  const { relations } = open(corpusPath('menus'), { game: [game] });
  expect(relations.of('cormexup')).toMatchObject({ builtBy: ['cormex'], upgrades: 'cormex' });
  expect(relations.builds('armcom')).toEqual(['armsolar', 'armestor', 'armmakr', 'armvp']);
  const miscast = open(corpusPath('miscast'), { game: [corpusPath('escalation'), game] });
  expect(miscast.relations.upgrades('armhlt_upgrade')).toBe('armhlt');
});
