// Where Spring's rules are not TA's. Its textures, faces and folders are also in engines.test.ts.

import { describe, expect, test } from 'vitest';
import { write3do } from '../../scripts/writers/3do.js';
import { calc, get, hide, moveNow, PORT, writeCob } from '../../scripts/writers/cob.js';
import { writeGaf } from '../../scripts/writers/gaf.js';
import { describeSubject } from '../../src/analysis/inspect/subject.js';
import { lintSource } from '../../src/analysis/lint/lint.js';
import { render } from '../../src/library.js';
import { ScriptRunner } from '../../src/script/runner.js';
import { indicesIn, plates } from '../support/subjects.js';
import {
  bmp,
  errorOf,
  type Files,
  fbi,
  frame,
  gaf,
  model,
  openFiles,
  palette,
  rootOf,
  rulesOf,
  script,
  tdf,
  texelOf,
  under,
  unit,
} from './fixtures.js';

const tatex = (files: Files) => under('unittextures/tatex', files);
const openMod = (files: Files, ...beneath: Files[]) =>
  openFiles({ ...tatex({ 'palette.pal': palette() }), ...files }, ...beneath);
const linted = (files: Files, ...beneath: Files[]) => lintSource(openMod(files, ...beneath), []).findings;

describe('units', () => {
  const twins = { ...unit('a', { UnitName: 'Twin' }), ...unit('b', { UnitName: 'Twin' }) };

  test('are named after their files, with the scripts and models of those names', () => {
    const store = openMod(twins);
    expect([store.list(), rootOf(store, 'b'), store.load('b').scriptFile]).toEqual([
      ['a', 'b'],
      'b',
      expect.stringMatching(/b\.cob$/),
    ]);
    expect(linted(twins)).toEqual([]);
  });

  test('answer to their UnitName too, unless a file has that name', () => {
    expect(openMod(twins).load('TWIN')).toMatchObject({ name: 'twin', kind: 'unit', model: { root: { name: 'a' } } });
    expect(rootOf(openMod(twins, unit('twin')), 'twin')).toBe('twin');
    expect(errorOf(() => openMod({ ...twins, 'units/twin.fbi': 'junk' }).load('twin')).code).toBe('malformed');
  });

  test('are drawn with a script of their UnitName, with a warning', () => {
    const subject = openMod({
      'units/a.fbi': fbi({ UnitName: 'old' }),
      'objects3d/old.3do': model('old'),
      'scripts/old.cob': script(),
    }).load('a');
    expect(subject.script).toBeDefined();
    expect(subject.warnings).toMatchObject([
      { rule: 'missing-script', message: expect.stringContaining('only for scripts/a.cob') },
    ]);
  });

  test('clash by the names of their files', () => {
    expect(linted({ ...unit('a'), 'units/air/a.fbi': fbi({ UnitName: 'other' }) })).toMatchObject([
      { rule: 'duplicate-unit', message: expect.stringContaining('the file name a') },
    ]);
  });
});

describe('weapons', () => {
  test.each([1, 3])('are not turned by rendertype=%i', (rendertype) => {
    const pixelsOf = (fields: Record<string, number>) => {
      const store = openMod({
        'objects3d/dart.3do': write3do(
          plates('dart', [
            { at: [-3, -20, 3, 0], color: 5 },
            { at: [-8, 0, 8, 6], color: 6 },
          ]),
        ),
        'weapons/w.tdf': tdf('dart', { model: 'dart', ...fields }),
      });
      return render(store.load('dart', { kind: 'weapon' }), { heading: 45, pitch: 20 });
    };
    expect(indicesIn(pixelsOf({}))).toContain(5);
    expect(pixelsOf({ rendertype })).toEqual(pixelsOf({}));
  });

  const models = { 'objects3d/dart.3do': model('dart'), 'objects3d/bolt.3do': model('bolt') };
  const dart = tdf('shot', { model: 'dart' });
  const bolt = tdf('shot', { model: 'bolt' });

  test('lie in subfolders, may share an ID and need no rendertype', () => {
    const files = {
      ...models,
      'weapons/air/w.tdf': ['first', 'second'].map((name) => tdf(name, { ID: 7, model: 'dart' })).join(''),
    };
    const store = openMod(files);
    expect([
      store.list({ kind: 'weapon' }),
      render(store.load('first')).warnings.filter(({ severity }) => severity !== 'note'),
    ]).toEqual([['first', 'second'], []]);
    expect(linted(files)).toEqual([]);
    expect(openFiles(files).list({ kind: 'weapon' })).toEqual([]);
  });

  test('of one name go to the later, but never to a lower layer', () => {
    const winner = (files: Files, ...beneath: Files[]) => rootOf(openMod({ ...models, ...files }, ...beneath), 'shot');
    expect(winner({ 'weapons/w.tdf': dart + bolt })).toBe('bolt');
    expect(winner({ 'weapons/b.tdf': bolt, 'weapons/a.tdf': dart })).toBe('bolt');
    expect(winner({ 'weapons/a.tdf': bolt }, { 'weapons/z.tdf': dart })).toBe('bolt');
    expect(linted({ ...models, 'weapons/w.tdf': dart + bolt })).toMatchObject([
      { rule: 'duplicate-definition', message: expect.stringContaining('same name in') },
    ]);
  });
});

describe('textures', () => {
  const grey = (level: number) => bmp(level, level, 0);

  test('plate00 and plate0000 are two textures, and neither can go', () => {
    const files = {
      ...tatex({ 'plate00.bmp': grey(10), 'plate0000.bmp': grey(10) }),
      'objects3d/a.3do': model('a', 'plate', 'plate00'),
    };
    expect(linted(files)).toEqual([]);
  });

  test.each([
    ['', 'plate.bmp', 'only for plate00, as plate is not in teamtex.txt'],
    ['plate', 'plate00.bmp', 'only for plate, as teamtex.txt lists'],
  ])('with the list "%s", %s is drawn with a warning', (list, file, words) => {
    const store = openMod({
      ...tatex({ 'teamtex.txt': list, [file]: grey(10) }),
      'objects3d/a.3do': model('a', 'plate'),
    });
    expect(texelOf(store, 'plate')).toBe(10);
    expect(store.load('a').warnings).toMatchObject([
      { rule: 'misnamed-texture', severity: 'warning', message: expect.stringContaining(words) },
    ]);
  });

  test("a lower layer's file that Spring finds wins over one that it does not", () => {
    expect(texelOf(openMod(tatex({ 'plate.bmp': grey(10) }), tatex({ 'plate00.bmp': grey(20) })), 'plate')).toBe(20);
  });

  test('a GAF, which Spring never reads, is not said to be packed', () => {
    const packed = writeGaf([{ name: 'plate', frames: [{ ...frame(20), storage: 'rle' }] }]);
    expect(linted({ 'objects3d/a.3do': model('a', 'plate') }, { 'textures/a.gaf': packed })).toEqual([]);
  });

  test('a GAF, which Spring never reads, is not said to be hidden', () => {
    expect(
      linted(tatex({ 'plate00.bmp': grey(10) }), {
        'textures/a.gaf': gaf({ plate: 20 }),
        'palettes/palette.pal': palette(),
      }),
    ).toEqual([]);
  });
});

describe('models and scripts', () => {
  const base = plates('base', [{ at: [-8, -8, 8, 8], color: 100 }], {
    children: [plates('turret', [{ at: [-2, -2, 2, 2], color: 200, height: 5 }])],
  });

  test('a selection index out of range hides nothing', () => {
    const subject = openMod({ 'objects3d/a.3do': write3do({ ...base, selection: 7 }) }).load('a');
    expect([[...indicesIn(render(subject))].includes(100), rulesOf(subject)]).toEqual([true, []]);
  });

  test('a piece that the model lacks drives nothing', () => {
    // The port counts from the map's zero, and a name without a piece lies at the unit's own origin.
    const heightOverBase = calc(get(PORT.pieceY, 1), '-', get(PORT.pieceY, 0));
    const Create = [hide('flare'), moveNow('turret', 'y', 3), moveNow('base', 'x', heightOverBase)];
    const store = openMod({
      ...unit('a'),
      'objects3d/a.3do': write3do(base),
      'scripts/a.cob': writeCob({ pieces: ['base', 'flare', 'turret'], functions: { Create } }),
    });
    const subject = store.load('a');
    expect(describeSubject(store, subject, {}).slots.map(({ scriptName }) => scriptName)).toEqual(['base', 'turret']);
    if (!subject.script) throw new Error('There is no script.');
    const runner = new ScriptRunner({ ...subject, script: subject.script });
    expect(runner.pose()).toMatchObject([
      { piece: 0, move: [0, 0, 0] },
      { piece: 1, visible: true, move: [0, 3, 0] },
    ]);
    expect(runner.warnings).toMatchObject([
      { rule: 'script-piece-missing', message: expect.stringContaining('drives nothing') },
    ]);
  });
});

test('what may be in Lua is not said to be missing', () => {
  const files = { 'units/a.fbi': fbi({ Corpse: 'a_dead' }), 'objects3d/a.3do': model('a') };
  const rulesIn = (more: Files) => rulesOf({ warnings: linted({ ...files, ...more }) }).sort();
  expect(rulesIn({})).toEqual(['missing-corpse', 'missing-script']);
  expect(rulesIn({ 'scripts/a.lua': 'x', 'features/dead/a.lua': 'x' })).toEqual(['unsupported-file']);
});
