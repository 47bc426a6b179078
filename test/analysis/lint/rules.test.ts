import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { write3do } from '../../../scripts/writers/3do.js';
import { calc, forever, instruction, raw, returns, sleep } from '../../../scripts/writers/cob.js';
import { writeHpi } from '../../../scripts/writers/hpi.js';
import { ALL_RULES } from '../../../src/analysis/lint/rules.js';
import { VENDOR_LIST } from '../../../src/assets/layers.js';
import type { RuleName } from '../../../src/diagnostics/rules.js';
import { writeTnt } from '../../../src/formats/tnt.js';
import { bmp } from '../../assets/fixtures.js';
import { tntOf } from '../../support/battlefield.js';
import {
  COPYRIGHT,
  deck,
  type Files,
  fbi,
  gaf,
  game,
  gameFiles,
  lint,
  model,
  overGround,
  running,
  script,
  unit,
  unitPicture,
} from '../../support/faulty-game.js';
import { tempFolder } from '../../support/files.js';
import { buttonArt, download, gui, SIDE_DATA } from '../../support/menus.js';

/** Changes to a faultless game, or a maker of a whole source. */
type Source = Files | (() => string);
const open = (source: Source) => (typeof source === 'function' ? source() : game(source));

const polygon = (count: number) =>
  model({
    name: 'deck',
    vertices: Array.from({ length: count }, (_, i) => [9 * Math.cos(i / 5), 5, -9 * Math.sin(i / 5)] as const),
    faces: [{ corners: [...Array(count).keys()], color: 90 }],
  });
const springTexture = (stem: string) => ({ [`unittextures/tatex/${stem}.bmp`]: bmp(9, 9, 9) });
const twoPieces = model(deck(undefined, { children: [{ name: 'gun' }] }));
const weapon = (fields: string) => ({ 'weapons/w.tdf': `[dart]{ model=ant; ${fields} }` });
const packed = (fields = COPYRIGHT, folder = '') =>
  writeHpi(Object.fromEntries(Object.entries(gameFiles(unit(fields))).map(([path, bytes]) => [folder + path, bytes])));
const archive = (bytes: Uint8Array) => () => join(tempFolder({ 'a.ufo': bytes }), 'a.ufo');
const install = (more: Files) => () => tempFolder({ 'a.ufo': packed(), ...more } as Record<string, string>);
const linked = (target: string) => () => {
  const folder = game();
  symlinkSync(join(folder, target), join(folder, 'textures/more.gaf'));
  return folder;
};

function withBadEntry() {
  const bytes = Buffer.from(writeHpi({ 'readme.txt': 'x' }, { key: 0 }));
  bytes.writeUInt32LE(0x7fff0000, bytes.readUInt32LE(24));
  return bytes;
}

const withByte = (bytes: Uint8Array, at: number, value: number) => bytes.map((old, i) => (i === at ? value : old));
const picture = (bytes: Uint8Array | string | undefined) => ({ 'unitpics/ant.pcx': bytes });
const tinted = (index: number, by: number) =>
  picture(
    unitPicture(
      96,
      new Uint8Array(1024).map((_, at) => (at % 4 === 3 ? 255 : (at >> 2) + (at === index * 4 ? by : 0))),
    ),
  );
const yard = (letters: string) => unit(`BMcode=0; FootprintX=2; FootprintZ=2; YardMap=${letters};`);
const explosion = (fields: string) => ({ 'weapons/w.tdf': `[dart]{ ${fields} }`, 'anims/fx.gaf': gaf('Boom', 90) });
const classIn = (section: string) => ({
  ...unit('MovementClass=tank2;'),
  'gamedata/moveinfo.tdf': `[${section}]{ Name=TANK2; }`,
});
const starts = (players: string, ...numbers: number[]) => {
  const specials = numbers.map((number, at) => `[s]{ specialwhat=StartPos${number}; XPos=${at}; }`).join('');
  const ota = `[GlobalHeader]{ numplayers=${players}; [Schema 0]{ Type=Network 1; [specials]{ ${specials} } } }`;
  return { 'maps/a.ota': ota, 'maps/a.tnt': writeTnt(tntOf()) };
};

const menu = (downloads: Parameters<typeof download> = [], ...buttons: string[]) => ({
  ...SIDE_DATA,
  'guis/ant1.gui': gui(...(buttons.length > 0 ? buttons : ['ANT'])),
  'guis/armdl.gui': gui('IGPATCH'),
  'download/a.tdf': downloads.length > 0 ? download(...downloads) : undefined,
  'anims/commongui.gaf': buttonArt({ PANEL: 30 }),
  'anims/ant1.gaf': buttonArt({ ANT: 40 }),
  'anims/ant_gadget.gaf': buttonArt({ ANT: 40 }),
});

const NOT_OF_LINT = [
  'guessed-palette',
  'stand-in-palette',
  'missing-shadow',
  'missing-building',
  'unsettled-pose',
  'script-timeout',
  'animated-png',
  'lossy-screenshot',
  'scaled-screenshot',
  'unmatched-override',
  'unseen-subjects',
  'not-pruned',
  'not-replaced',
  'empty-picture',
  'not-vendored',
  'engine-not-vendored',
  'not-removed',
  // These have their cases in test/cli/maps.test.ts.
  ...(['damaged-map', 'damaged-scene', 'missing-feature', 'missing-unit', 'missing-sprite', 'bad-placement'] as const),
] as const;

/** A source with just that fault, the words that tell of it, and one much like it that is faultless. */
const CASES: Record<Exclude<RuleName, (typeof NOT_OF_LINT)[number]>, [Source, string, Source]> = {
  'missing-model': [unit('ObjectName=anx;'), 'Did you mean ant?', unit('ObjectName=ANT.3do;')],
  'damaged-model': [{ 'objects3d/ant.3do': write3do(deck()).subarray(0, 60) }, 'cannot load', {}],
  'buffer-overrun': [polygon(26), '26 corners', polygon(25)],
  'cornerless-face': [model(deck({ corners: [] })), 'divides', model(deck({ corners: [0] }))],
  'bad-vertex-index': [
    model(deck({ corners: [0, 1, 4], color: 9 })),
    'stray bytes',
    model(deck({ corners: [0, 1, 3], color: 9 })),
  ],
  'undrawn-face': [model(deck({ color: 9, flags: 2 })), 'never draws', model(deck({ corners: [0, 1] }))],
  'textured-non-quad': [
    model(deck({ corners: [0, 1, 2], texture: 'steel' })),
    '3 corners',
    model(deck({ corners: [0, 1, 2, 2], texture: 'steel' })),
  ],
  'selection-hides-face': [
    model(deck(undefined, { selection: 0 })),
    'face 0',
    model(deck(undefined, { selection: 0 }, 0)),
  ],
  'selection-out-of-range': [
    model(deck(undefined, { selection: 1 })),
    'outside 0..0',
    model({ name: 'empty', selection: 0 }),
  ],
  'key-wrap': [model(overGround(206)), 'height 206', model(overGround(205))],
  'transparent-color': [
    model(deck({}, { faces: [257, 9].map((color) => ({ corners: [0, 1, 2], color })) })),
    'colour 1',
    model(deck({ color: 0 })),
  ],
  'root-sibling': [model(deck(), { name: 'gun' }), 'piece gun', twoPieces],
  'ignored-texture': [
    model(deck({ texture: 'steel', color: 9, flags: 1 })),
    'colour 9',
    model(deck({ texture: 'steel', flags: 2 })),
  ],

  'missing-texture': [
    model(deck({ texture: 'stel' })),
    'Did you mean steel?',
    model(deck({ texture: 'stel', corners: [0, 1] })),
  ],
  'misnamed-texture': [springTexture('steel'), 'only for steel00', springTexture('steel00')],
  'hidden-texture': [{ 'textures/zz.gaf': gaf('STEEL', 91) }, 'main.gaf', { 'textures/zz.gaf': gaf('iron', 91) }],
  'damaged-texture': [{ 'textures/zz.gaf': 'junk' }, 'zz.gaf', { 'textures/zz.gaf': '' }],
  'packed-texture': [
    { 'textures/main.gaf': gaf('steel', 90, { storage: 'rle' }) },
    'garbage',
    { 'textures/zz.gaf': gaf('unused', 90, { storage: 'rle' }) },
  ],
  'transparent-texel': [{ 'textures/main.gaf': gaf('steel', 1) }, '16 texels', { 'textures/zz.gaf': gaf('unused', 1) }],
  'misread-texture': [
    { ...unit('ZBuffer=0;'), 'textures/main.gaf': gaf('steel', 90, { width: 128 }) },
    'as 64',
    { 'textures/main.gaf': gaf('steel', 90, { width: 128 }) },
  ],

  'missing-script': [
    { 'scripts/ant.cob': undefined },
    'crashes',
    { 'scripts/ant.cob': undefined, 'units/ant.fbi': undefined },
  ],
  'damaged-script': [{ 'scripts/ant.cob': 'junk' }, 'crashes', { 'scripts/unused.cob': 'junk' }],
  'script-fault': [
    running('FirePrimary', [sleep(20_000), raw(0x10077000)]),
    'FirePrimary()',
    running('AimPrimary', [forever([sleep(100)])]),
  ],
  'script-dialect': [
    running('Killed', [instruction(0x72, [1], [0])]),
    'Killed() uses play-sound',
    running('Killed', [returns(calc(0x10072000, '+', 1)), raw(0x10072000)]),
  ],
  'script-piece-missing': [
    script({ pieces: ['dek'], functions: {} }),
    'drives the piece "deck"',
    script({ pieces: ['DECK'], functions: {} }),
  ],
  'script-piece-mismatch': [
    { ...twoPieces, ...script({ pieces: ['deck', 'deck'], functions: {} }) },
    'drives the piece "gun"',
    { ...twoPieces, ...script({ pieces: ['gun', 'deck'], functions: {} }) },
  ],

  'unreadable-definition': [{ 'units/bee.fbi': '[OTHER]{}' }, '[UNITINFO]', { 'units/bee.txt': '[OTHER]{}' }],
  'text-syntax': [{ 'features/f.tdf': '[tree]{ a=1;' }, 'never closed', { 'features/f.tdf': '[tree]{ a=1; }' }],
  'text-encoding': [
    { 'units/ant.fbi': `\ufeff${fbi()}` },
    'byte order mark',
    { 'units/ant.fbi': fbi().replaceAll('\n', '\r\n') },
  ],
  'unit-version': [unit('Version=3.2;'), 'drops the unit', unit('Version=3.1;')],
  'unit-copyright': [archive(packed('')), 'Humongous', archive(packed())],
  'loose-unit': [install({ 'units/ant.fbi': fbi() }), 'Pack it', install({ 'objects3d/ant.3do': write3do(deck()) })],
  'lost-key': [unit('Side=ARM;;\nMaxDamage=5;'), '"MaxDamage" is lost', unit('Side=ARM;\nMaxDamage=5;')],
  'missing-corpse': [
    { ...unit('Corpse=ant_ded;'), 'features/f.tdf': '[ant_dead]{}' },
    'ant_ded',
    { ...unit('Corpse=ANT_dead;'), 'features/f.tdf': '[ant_dead]{}' },
  ],
  'duplicate-unit': [{ 'units/old.fbi': fbi() }, 'old.fbi', { 'units/old.txt': fbi() }],
  'duplicate-definition': [
    { 'weapons/w.tdf': '[a]{ID=1;} [b]{ID=1;}' },
    '[a]',
    { 'weapons/w.tdf': '[a]{ID=1;} [b]{ID=2;}' },
  ],
  'undrawn-projectile': [weapon('rendertype=4;'), 'rendertype is 4', weapon('rendertype=1;')],

  'misnamed-unit-file': [
    { 'units/ant.fbi': undefined, 'units/emmet.fbi': fbi() },
    'ant.fbi',
    { 'units/ant.fbi': undefined, 'units/ANT.FBI': fbi() },
  ],
  'missing-weapon': [
    { ...weapon('rendertype=1;'), ...unit('Weapon2=darts;') },
    'Did you mean dart?',
    { ...weapon('rendertype=1;'), ...unit('Weapon1=DART; Weapon2=;') },
  ],
  'missing-movement-class': [classIn('CLASS32'), 'tank2', classIn('class31')],
  'missing-explosion': [
    explosion('explosiongaf=fx; explosionart=bang;'),
    '"bang"',
    explosion('explosiongaf=FX; explosionart=BOOM; waterexplosiongaf=gone;'),
  ],
  'bad-yard-map': [yard('oc o'), '3 letters', yard('oc\tco')],

  'missing-unit-picture': [
    picture(undefined),
    'unitpics/ant.pcx',
    { ...picture(undefined), 'unitpicE/ANT.PCX': unitPicture() },
  ],
  'unit-picture-size': [picture(unitPicture(95)), '95×96', {}],
  'unit-picture-depth': [picture(withByte(unitPicture(), 65, 3)), '24 bits', {}],
  'unit-picture-palette': [tinted(90, 33), '1 colour', tinted(91, 99)],

  'damaged-menu': [{ ...menu(), 'anims/ant1.gaf': 'junk' }, 'ant1.gaf', { ...menu(), 'anims/ant2.gaf': 'junk' }],
  'missing-page': [
    { ...menu([['ant', 2, 0, 'ant']]), 'guis/armdl.gui': undefined },
    'armdl.gui',
    menu([['ant', 2, 0, 'ant']]),
  ],
  'missing-button': [{ ...menu(), 'anims/ant1.gaf': undefined }, 'only for a button that a download places', menu()],
  'missing-product': [menu([], 'ANT', 'ANTS'), 'Did you mean ant?', menu([['gone', 1, 0, 'none']], 'ANT', 'IGPATCH2')],
  'contested-slot': [
    menu([['ant', 1, 0, 'ant']], 'BEE'),
    'from BEE',
    menu(
      [
        ['ant', 1, 0, 'ant'],
        ['ant', 1, 1, 'ant'],
      ],
      'ANT',
      'IGPATCH',
    ),
  ],
  'missing-slot': [menu([['ant', 1, 1, 'ant']]), 'gadget 5', menu([['ant', 1, 0, 'ant']])],
  'long-download': [
    menu(Array(6).fill(['gone', 1, 0, 'ant'])),
    '6 sections',
    menu(Array(5).fill(['gone', 1, 0, 'ant'])),
  ],
  'unreachable-page': [
    { ...menu(), 'guis/ant3.gui': gui() },
    'page 2',
    { ...menu([['ant', 3, 0, 'ant']]), 'guis/ant3.gui': gui('IGPATCH') },
  ],
  'unknown-canbuild': [
    { 'gamedata/sidedata.tdf': '[CANBUILD]{ [ANT]{ canbuild1=ANT; canbuild2=BEE; } }' },
    'bee',
    { 'gamedata/sidedata.tdf': '[CANBUILD]{ [ANT]{ canbuild1=ANT; canbuild3=BEE; } }' },
  ],
  'bad-starts': [starts('2, 3', 1, 2), '3 players', starts('2, 3', 2, 3, 1)],

  'archive-trailer': [archive(packed().subarray(0, -5)), 'skips', archive(packed())],
  'nested-source': [archive(packed(COPYRIGHT, 'mod/')), 'one folder down', archive(packed())],
  'no-base-game': [
    { 'palettes/palette.pal': undefined, 'textures/main.gaf': undefined },
    '1 texture (steel)',
    { 'palettes/palette.pal': undefined },
  ],
  'damaged-archive': [install({ 'b.ufo': 'junk' }), 'b.ufo', install({ 'b.txt': 'junk' })],
  'bad-archive-entry': [
    install({ 'b.ufo': withBadEntry() }),
    'b.ufo',
    install({ 'b.ufo': writeHpi({ 'readme.txt': 'x' }) }),
  ],
  'unmounted-archive': [install({ 'mod.gp3': writeHpi({}) }), 'not mounted', install({ 'rev31.gp3': writeHpi({}) })],
  'unreadable-file': [linked('gone'), 'more.gaf', linked('textures')],
  'unsupported-file': [{ 'objects3d/bee.s3o': 'x' }, '.s3o', { 'objects3d/bee.txt': 'x' }],
  'palette-form': [
    { 'palettes/palette.pal': new Uint8Array(768).fill(90) },
    'plain RGB',
    { 'palettes/palette.pal': new Uint8Array(1100).fill(90) },
  ],
  'damaged-palette': [{ 'palettes/palette.pal': 'junk' }, 'too few', { 'palettes/other.pal': 'junk' }],
  'damaged-table': [{ 'palettes/palette.shd': 'junk' }, 'computed', { 'palettes/palette.shd': new Uint8Array(8192) }],
};

describe.each(Object.entries(CASES))('%s', (rule, [faulty, words, faultless]) => {
  const { severity, only } = { only: undefined, ...ALL_RULES[rule as RuleName] };

  test('fires', () => {
    expect(lint(open(faulty))).toMatchObject([
      { rule, severity, message: expect.stringContaining(words), file: expect.any(String) },
    ]);
  });

  test('stays quiet', () => {
    expect(lint(open(faultless))).toEqual([]);
  });

  test.each(only ? (['kingdoms', 'spring'] as const) : [])('stays quiet for %s', (engine) => {
    expect(lint(open(faulty), { engine }).filter((finding) => finding.rule === rule)).toEqual([]);
  });
});

test.each<[string, Files, string[]]>([
  ['a picture that is no PCX', picture('\x89PNG'.padEnd(200)), ['warning missing-unit-picture']],
  ['a PCX of an old version', picture(withByte(unitPicture(), 1, 3)), ['warning missing-unit-picture']],
  ['a PCX that is cut short', picture(unitPicture().subarray(0, 900)), ['warning missing-unit-picture']],
  ['a colour 32 off', tinted(90, 32), []],
  ...['Weapon1', 'Weapon3', 'ExplodeAs', 'SelfDestructAs'].map((key): [string, Files, string[]] => [
    `an unknown ${key}`,
    { ...weapon('rendertype=1;'), ...unit(`${key}=gone;`) },
    ['warning missing-weapon'],
  ]),
  [
    'a weapon that lost its ID',
    { 'weapons/w.tdf': '[a]{ID=1;} [b]{ID=1;}', ...unit('Weapon1=a;') },
    ['warning missing-weapon', 'warning duplicate-definition'],
  ],
  ['no weapons at all', unit('Weapon1=a; Weapon2=b; ExplodeAs=c;'), ['warning missing-weapon']],
  ['an explosion without its GAF', explosion('explosiongaf=gone; explosionart=boom;'), ['error missing-explosion']],
  ['a water explosion', explosion('waterexplosiongaf=fx; waterexplosionart=gone;'), ['error missing-explosion']],
  ['a lava explosion', explosion('lavaexplosiongaf=fx; lavaexplosionart=gone;'), ['error missing-explosion']],
  ['a long yard', yard('oc co o'), ['warning bad-yard-map']],
  ['a short yard of one letter', yard('o'), []],
  ['a long yard of one letter', yard('oooooo'), []],
  ['a short yard that ends in no letter', yard('oox'), ['error bad-yard-map']],
  ['no yard', unit('BMcode=0; FootprintX=2; FootprintZ=2;'), ['error bad-yard-map']],
  ['no yard for what moves', unit('FootprintX=2; FootprintZ=2;'), []],
  ['a download of no unit', menu([['ant', 2, 0, 'gone']]), ['warning missing-product']],
  [
    'a download without art',
    { ...menu([['ant', 2, 0, 'ant']]), 'anims/ant_gadget.gaf': undefined },
    ['warning missing-button'],
  ],
  [
    'two downloads for one slot',
    menu([
      ['ant', 2, 0, 'gone'],
      ['ant', 2, 0, 'ant'],
    ]),
    ['warning missing-product', 'warning contested-slot'],
  ],
  ['a download past the last gadget', menu([['ant', 1, 40, 'ant']]), ['error missing-slot']],
  ['a download for no page', menu([['ant', -1, 0, 'ant']]), ['error missing-slot']],
  ['a second page without a first', { 'guis/ant2.gui': gui() }, ['warning unreachable-page']],
  ['a page that is cut short', { ...menu(), 'guis/ant1.gui': gui('ANT').slice(0, -4) }, ['error text-syntax']],
  ['an empty page', { ...menu(), 'guis/ant2.gui': '' }, ['note unreadable-file']],
  ['no start', starts('2'), ['warning bad-starts']],
  ['a start twice', starts('3', 1, 1, 3), ['warning bad-starts']],
  ['a gap among the starts', starts('2', 1, 3), ['warning bad-starts']],
])('%s', (_, files, expected) => {
  expect(lint(game(files)).map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(expected);
});

test("a mod's renamed folders hide the base game's weapons and pictures", () => {
  const own = { 'weaponE/x.tdf': '[bolt]{}', 'unitpicE/bee.pcx': unitPicture(), ...unit('Weapon1=dart;') };
  const findings = lint(tempFolder(own), { game: [game(weapon('rendertype=1;'))] });
  expect(findings.map(({ rule }) => rule)).toEqual(['missing-weapon', 'missing-unit-picture']);
});

describe('what the base game may hold is one finding', () => {
  const mod = {
    ...unit('Weapon1=dart; MovementClass=tank; Corpse=dead;'),
    'units/masked.fbi': '',
    'weapons/w.tdf': '[bolt]{ explosiongaf=fx; explosionart=boom; }',
    'guis/ant1.gui': gui('ANT', 'BEE'),
    'download/a.tdf': download(['ant', 2, 0, 'cat']),
    'gamedata/sidedata.tdf': '[CANBUILD]{ [ANT]{ canbuild1=DOG; } }',
    ...model(deck({ color: 9 })),
    ...running('Create', []),
  };

  test('without it', () => {
    expect(lint(tempFolder(mod))).toMatchObject([{ rule: 'no-base-game', severity: 'warning' }]);
  });

  test('with a vendored part of it', () => {
    const base = tempFolder({
      [VENDOR_LIST]: '',
      'palettes/palette.pal': new Uint8Array(1024),
      'anims/fx.gaf': gaf('shadow', 0),
    });
    expect(lint(tempFolder(mod), { game: [base] })).toMatchObject([{ rule: 'no-base-game', severity: 'note' }]);
  });
});
