import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type PieceSpec, write3do } from '../../../scripts/writers/3do.js';
import {
  calc,
  forever,
  get,
  hide,
  moveNow,
  PORT,
  pixels,
  returns,
  sleep,
  type Value,
  when,
  writeCob,
} from '../../../scripts/writers/cob.js';
import { lintSource, lintSubject } from '../../../src/analysis/lint/lint.js';
import { KINDS } from '../../../src/assets/kinds.js';
import type { AssetOptions } from '../../../src/assets/source.js';
import { openStore } from '../../../src/host/store.js';
import { corpusPath, corpusTest } from '../../support/corpus.js';
import {
  deck,
  type Files,
  fbi,
  gaf,
  game,
  lint,
  model,
  overGround,
  running,
  script,
  unit,
  unitPicture,
} from '../../support/faulty-game.js';
import { projectPath, tempFolder } from '../../support/files.js';
import { plates } from '../../support/subjects.js';

const summed = (source: string, options?: AssetOptions, names?: string[]) =>
  lint(source, options, names).map(({ severity, rule }) => `${severity} ${rule}`);
const rulesOf = (changes: Files, options?: AssetOptions) => summed(game(changes), options);

function opened(source: string, options?: AssetOptions) {
  const store = openStore(source, options);
  onTestFinished(() => store.close());
  return store;
}

test('the sample mod is clean', () => {
  const { findings, subjects } = lintSource(opened(projectPath('sample')), []);
  expect(findings).toEqual([]);
  expect(new Set(subjects.map(({ kind }) => kind))).toEqual(new Set(KINDS.filter((kind) => kind !== 'model')));
});

describe('faces', () => {
  test('many with one fault in a piece make one finding, at the first', () => {
    const faces = [
      [0, 1, 2, 3],
      [0, 1, 2],
      [0, 2, 3],
    ].map((corners) => ({ corners, texture: 'steel' }));
    const source = game(model(deck({}, { faces })));
    expect(lint(source)).toMatchObject([
      { file: join(source, 'objects3d/ant.3do'), piece: 'deck', face: 1, message: expect.stringContaining('2 faces') },
    ]);
  });

  test.each([
    ['undrawn-face', {}, '2 faces in pieces deck, lid'],
    ['transparent-color', { color: 1 }, 'all of pieces deck, lid'],
  ])('%s of whole pieces is one note for a model', (rule, face, words) => {
    const source = game(model(deck(face, { children: [{ ...deck(face), name: 'lid' }] })));
    expect(lint(source)).toMatchObject([{ rule, severity: 'note', message: expect.stringContaining(words) }]);
  });

  test('a textured triangle that could not show anyway is only a note', () => {
    const triangle = (...corners: number[]) => rulesOf(model(deck({ corners, texture: 'steel' })));
    expect([triangle(0, 1, 2), triangle(2, 1, 0), triangle(0, 1, 1)].flat()).toEqual(
      ['warning', 'note', 'note'].map((severity) => `${severity} textured-non-quad`),
    );
  });

  test("follow the engine's fill rules", () => {
    const triangle = model(deck({ corners: [0, 1, 2], texture: 'steel' }));
    expect([rulesOf(triangle, { engine: 'kingdoms' }), rulesOf(triangle, { engine: 'spring' })]).toEqual([[], []]);
    expect(rulesOf(model(deck({ flags: 0 })), { engine: 'spring' })).toEqual([]);
  });

  test('a child has no ground plate, but a face that looks down never shows', () => {
    const withChild = (corners: number[]) =>
      model({ name: 'base', children: [deck({ corners, color: 9 }, { selection: 0 }, 0)] });
    expect(rulesOf(withChild([0, 1, 2, 3]))).toEqual(['warning selection-hides-face']);
    expect(rulesOf(withChild([3, 2, 1, 0]))).toEqual([]);
    expect(rulesOf(withChild([0, 1, 2, 3]), { engine: 'spring' })).toEqual([]);
  });

  test('a plate that is all of the root may float', () => {
    expect(rulesOf(model(deck(undefined, { selection: 0, children: [deck()] })))).toEqual([]);
  });

  test('index 1 is no hole in a projectile', () => {
    const dart = {
      'objects3d/dart.3do': write3do(deck({ color: 1 })),
      'weapons/w.tdf': '[dart]{model=dart;rendertype=1;}',
    };
    expect(rulesOf(dart)).toEqual([]);
  });
});

describe('size', () => {
  test.each([
    ['', -50, 0],
    ['', -51, 1],
    ['Digger=1;', -125, 0],
    ['Digger=1;', 130, 0],
    ['Digger=1;', 131, 1],
    ['ZBuffer=0;', 220, 0],
    ['ZBuffer=0; BMcode=0;', 220, 1],
  ])('with "%s", height %i wraps the key %i times', (fields, height, count) => {
    expect(rulesOf({ ...unit(fields), ...model(overGround(height)) })).toEqual(Array(count).fill('warning key-wrap'));
  });

  test('a wrap that changes no pixel is no fault', () => {
    expect([206, -60].flatMap((height) => rulesOf(model(deck(undefined, {}, height))))).toEqual([]);
    const underside = { ...deck({ corners: [3, 2, 1, 0], color: 9 }, {}, -60), name: 'underside' };
    expect(rulesOf(model({ ...overGround(6), children: [underside] }))).toEqual([]);
  });

  test("the key follows the script's pose, and the finding names the piece that shows it", () => {
    const children = [deck({ color: 33 }), { ...deck({ corners: [3, 2, 1, 0], color: 9 }, {}, 240), name: 'unseen' }];
    const lift = moveNow('deck', 'y', pixels(210));
    const posed = (...Create: (typeof lift)[]) =>
      lint(
        game({
          ...model({ ...overGround(0), name: 'base', children }),
          ...script({ pieces: ['base', 'deck'], functions: { Create } }),
        }),
      );
    expect([posed(lift), posed(lift, hide('deck'))]).toMatchObject([[{ rule: 'key-wrap', piece: 'deck' }], []]);
  });

  test.each([
    ['BMcode=0;', 148, 148, []],
    ['BMcode=0;', 149, 149, ['error buffer-overrun']],
    ['BMcode=1;', 149, 149, []],
    ['BMcode=1;', 250, 250, ['error buffer-overrun']],
    ['BMcode=0;', 200, 10, ['warning buffer-overrun']],
    ['BMcode=1;', 3000, 10, ['error buffer-overrun']],
  ])('with "%s", a plate of ±%i by ±%i gives %j', (fields, x, y, expected) => {
    expect(rulesOf({ ...unit(fields), ...model(plates('deck', [{ at: [-x, -y, x, y], color: 9 }])) })).toEqual(
      expected,
    );
  });

  describe('an image that is too large', () => {
    const ring = model(deck(undefined, { children: [plates('ring', [{ at: [-250, -250, 250, 250], color: 9 }])] }));
    const reading = (value: Value) => ({ 'scripts/other.cob': writeCob({ functions: { Detect: [returns(value)] } }) });

    test('names the piece, and the setting of the patched game', () => {
      expect(lint(game(ring))).toMatchObject([
        { severity: 'error', piece: 'ring', message: expect.stringContaining('patched game has a setting') },
      ]);
    });

    test.each([
      ['error', pixels(300), /script moves it to 308 pixels.*keep it closer[^:]*buffer\.$/],
      ['warning', calc(pixels(300), '+', get(16)), /stand-in world, since the script reads port 16/],
    ])(
      'is an %s if the script moves the piece there, by where it has the distance from',
      (severity, distance, words) => {
        const Create = [moveNow('deck', 'x', distance), moveNow('deck', 'z', distance)];
        expect(
          lint(game({ ...unit('BMcode=0;'), ...script({ pieces: ['deck'], functions: { Create } }) })),
        ).toMatchObject([{ severity, message: expect.stringMatching(words) }]);
      },
    );

    test.each([
      ['warning', get(71)],
      ['warning', get(74, calc(1, '+', get(4)))],
      ['error', get(9, 71)],
      ['error', calc(70, '+', get(4))],
    ])('is a %s by the ports that any script of the mod reads (%#)', (severity, value) => {
      expect(summed(game({ ...ring, ...reading(value) }), {}, ['ant'])).toEqual([`${severity} buffer-overrun`]);
    });
  });

  test('a piece may have 2,000 vertices', () => {
    const crowd = (count: number): PieceSpec => ({ name: 'deck', vertices: Array(count).fill([0, 0, 0]) });
    expect([rulesOf(model(crowd(2000))), rulesOf(model(crowd(2001)))]).toEqual([[], ['error buffer-overrun']]);
  });
});

describe('scripts', () => {
  const divide = returns(calc(1, '/', 0));

  test.each(['Create', 'Activate', 'Deactivate', 'StartMoving', 'AimPrimary', 'FirePrimary', 'StartBuilding'])(
    'a crash in %s is one error',
    (name) => expect(rulesOf(running(name, [divide]))).toEqual(['error script-fault']),
  );

  test('so is one in a thread that only watches a port', () => {
    const watching = (port: Value) => running('Create', [forever([when(get(port), [divide]), sleep(100)])]);
    for (const port of [PORT.activation, calc(0, '+', PORT.activation)])
      expect(rulesOf(watching(port))).toEqual(['error script-fault']);
  });

  test('so is one during construction, and a loop without a pause', () => {
    expect(rulesOf(running('Create', [when(get(PORT.buildPercentLeft), [divide])]))).toEqual(['error script-fault']);
    expect(rulesOf(running('Create', [forever([])]))).toEqual(['error script-fault']);
  });
});

describe('a run', () => {
  test('reports a shared model or texture once', () => {
    const others = Object.fromEntries(
      [
        ['bee', 'ant'],
        ['cat', 'cat'],
      ].flatMap(([name, object]) => [
        [`units/${name}.fbi`, fbi(`ObjectName=${object};`, name)],
        [`scripts/${name}.cob`, writeCob({ functions: {} })],
        [`unitpics/${name}.pcx`, unitPicture()],
      ]),
    );
    const shared = { ...model(deck(), { name: 'stray' }), 'objects3d/cat.3do': write3do(deck({ texture: 'STEEL' })) };
    expect(rulesOf({ ...others, ...shared, 'textures/main.gaf': gaf('steel', 1) })).toEqual([
      'warning root-sibling',
      'warning transparent-texel',
    ]);
    const packed = lint(game({ ...others, ...shared, 'textures/main.gaf': gaf('steel', 90, { storage: 'rle' }) }));
    expect(packed.filter(({ rule }) => rule === 'packed-texture')).toMatchObject([{ texture: 'steel' }]);
  });

  test('with names keeps to them, and without takes unused models too', () => {
    const source = game({ 'objects3d/spare.3do': '', 'units/bad.fbi': 'junk', 'features/f.tdf': '[x]{' });
    expect(summed(source, {}, ['ANT'])).toEqual([]);
    expect(summed(source, {}, ['bad'])).toEqual(['error unreadable-definition']);
    expect(summed(source)).toEqual(['error text-syntax', 'error damaged-model', 'error unreadable-definition']);
  });

  test('checks the script and corpse of a unit that has no model', () => {
    const source = game({ ...unit('ObjectName=gone; Corpse=gone;'), 'scripts/ant.cob': undefined });
    const rules = lintSubject(opened(source), { name: 'ant', kind: 'unit' }).map(({ rule }) => rule);
    expect(rules.sort()).toEqual(['missing-corpse', 'missing-model', 'missing-script']);
  });

  test('takes a wreck without its model for a warning, once', () => {
    const source = game({ ...unit('Corpse=dead;'), 'features/f.tdf': '[dead]{object=gone;}' });
    expect([summed(source), summed(source, {}, ['ant'])]).toEqual(Array(2).fill(['warning missing-model']));
  });

  test("offers a wreck's name only if it is likely", () => {
    const offers = (corpse: string, features: string) =>
      lint(
        game({ ...unit(`Corpse=${corpse};`), 'features/f.tdf': features, 'objects3d/art_dead.3do': write3do(deck()) }),
      ).map(({ message }) => /Did you mean (.*)\?/.exec(message)?.[1]);
    expect(offers('ant_dead', '[art_dead]{} [ant_heap]{}')).toEqual([undefined]);
    expect(offers('cow_dead', '[cat_dead]{}')).toEqual([undefined]);
    expect(offers('ant_ded', '[ant_dead]{} [art_dead]{}')).toEqual(['ant_dead']);
    expect(offers('atn_dead', '[ant_dead]{} [art_dead]{}')).toEqual(['ant_dead']);
    expect(offers('ant_dead', '[ant_dead]{object=ant_dead;}')).toEqual([undefined]);
    expect(offers('art_dead', '[art_dead]{object=artt_dead;}')).toEqual(['art_dead']);
  });

  test('without the base game, makes one finding of what it might hold', () => {
    const mod = tempFolder({
      'units/bee.fbi': fbi('ObjectName=ant; Corpse=dead;', 'bee'),
      'objects3d/own.3do': write3do(deck()),
    });
    const listed = '1 texture (steel); 1 model (ant); 1 script (bee); 1 corpse (dead)';
    expect(lint(mod)).toMatchObject([{ rule: 'no-base-game', message: expect.stringContaining(listed) }]);
    expect(summed(mod, { game: [game()] })).toEqual([
      'error missing-corpse',
      'error missing-script',
      'warning missing-unit-picture',
    ]);
  });

  test("leaves the base game's own faults alone, unless asked", () => {
    const base = game({ ...unit('Version=9;'), 'textures/zz.gaf': gaf('steel', 91) });
    const store = opened(tempFolder({ 'objects3d/own.3do': write3do(deck()) }), { game: [base] });
    expect(lintSource(store, []).findings).toEqual([]);
    expect(lintSource(store, [], { allLayers: true }).findings).toMatchObject([{ rule: 'unit-version' }]);
  });

  test('only notes a copy of a texture, or one that a mod replaces', () => {
    expect(rulesOf({ 'textures/zz.gaf': gaf('steel', 90) })).toEqual(['note hidden-texture']);
    const skin = (texel: number) =>
      summed(tempFolder({ 'textures/skin.gaf': gaf('steel', texel) }), { game: [game()] });
    expect([skin(91), skin(90)]).toEqual([['note hidden-texture'], []]);
  });

  test('names an empty file as the cause of a missing texture, also without the base game', () => {
    const messages = (changes: Files) => lint(game(changes)).map(({ message }) => message);
    const emptied = { 'textures/main.gaf': '' };
    const named = [expect.stringMatching(/steel.* The cause may be that \S+main\.gaf is empty/)];
    expect([messages(emptied), messages({ ...emptied, 'palettes/palette.pal': undefined })]).toEqual([named, named]);
    const pictures = { 'unittextures/tatex/steel00.bmp': '', 'unittextures/tatex/other00.bmp': '' };
    expect(messages({ ...pictures, 'textures/main.gaf': undefined })).toEqual([
      expect.stringMatching(/cause may be that \S+steel00\.bmp is empty/),
    ]);
  });

  test('over nothing is refused', () => {
    expect(() => lint(tempFolder({ 'readme.txt': 'x' }))).toThrow('no units or models');
  });
});

describe('the corpus', () => {
  /** It has only some of its units' wrecks. */
  const PARTIAL = 'error missing-corpse';

  corpusTest("Cavedog's units raise no error", () => {
    const rows = readFileSync(corpusPath('SOURCES.tsv'), 'utf8')
      .split('\n')
      .map((line) => line.split('\t'));
    const own = rows.filter(([path, , , from]) => /^game\/units\//.test(path) && from.startsWith('ota/'));
    const names = own.map(([path]) => basename(path).slice(0, -'.fbi'.length));
    expect(names).toHaveLength(30);
    expect(
      summed(corpusPath('game'), {}, names).filter((found) => found.startsWith('error') && found !== PARTIAL),
    ).toEqual([]);
  });

  corpusTest('released units that are hard on a stand-in world raise no error', () => {
    const findings = lint(corpusPath('hard'), { game: [corpusPath('escalation'), corpusPath('game')] });
    expect(findings.filter(({ severity, rule }) => severity === 'error' && `error ${rule}` !== PARTIAL)).toEqual([]);
    expect(findings.flatMap(({ rule, piece }) => (rule === 'buffer-overrun' ? piece : []))).toEqual([
      'bits1',
      'circle',
    ]);
  });

  corpusTest('the known faults are found', () => {
    const filesOf = (source: string, wanted: string, options?: AssetOptions) =>
      lint(corpusPath(source), options).flatMap(({ rule, file = '' }) => (rule === wanted ? basename(file) : []));
    expect(filesOf('oddities', 'bad-vertex-index')).toEqual(['bladew.3do']);
    expect(filesOf('oddities', 'selection-out-of-range')).toEqual(['armaak_dead.3do']);
    expect(filesOf('spring', 'damaged-model')).toEqual(['weapon_medsl.3do']);
    expect(filesOf('escalation', 'hidden-texture')).toHaveLength(6);
    expect(new Set(filesOf('escalation', 'missing-texture', { game: [corpusPath('game')] })).size).toBe(5);
    expect(lint(corpusPath('kingdoms'), { engine: 'kingdoms' })).toEqual([]);
  });
});

test('a plain run takes in maps, sprites and menus', () => {
  const files = { 'maps/cut.tnt': 'junk', 'features/f.tdf': '[oak]{ filename=gone; }', 'guis/ant1.gui': '[a]{}' };
  expect(rulesOf(files).sort()).toEqual(['error damaged-map', 'error damaged-menu', 'warning missing-sprite']);
});
