import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { write3do } from '../../../scripts/writers/3do.js';
import { calc, forever, instruction, raw, returns, sleep } from '../../../scripts/writers/cob.js';
import { writeHpi } from '../../../scripts/writers/hpi.js';
import { RULES, type RuleName } from '../../../src/diagnostics/rules.js';
import { bmp } from '../../assets/fixtures.js';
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
  running,
  script,
  unit,
} from '../../support/faulty-game.js';
import { projectPath, tempFolder } from '../../support/files.js';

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

const NOT_OF_LINT = [
  'guessed-palette',
  'stand-in-palette',
  'missing-shadow',
  'unsettled-pose',
  'script-timeout',
  'animated-png',
  'lossy-screenshot',
  'scaled-screenshot',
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
  'key-wrap': [model(deck(undefined, {}, 206)), 'height 206', model(deck(undefined, {}, 205))],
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
    { 'palettes/palette.pal': new Uint8Array(768) },
    'plain RGB',
    { 'palettes/palette.pal': new Uint8Array(1100) },
  ],
  'damaged-palette': [{ 'palettes/palette.pal': 'junk' }, 'too few', { 'palettes/other.pal': 'junk' }],
  'damaged-table': [{ 'palettes/palette.shd': 'junk' }, 'computed', { 'palettes/palette.shd': new Uint8Array(8192) }],
};

describe.each(Object.entries(CASES))('%s', (rule, [faulty, words, faultless]) => {
  const { severity, only } = { only: undefined, ...RULES[rule as RuleName] };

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

test('the table has each rule that the code raises', () => {
  const sources = readdirSync(projectPath('src'), { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.ts'),
  );
  const raising = /(?:rule: |\b(?:fault|skip|tell|warn|without)\(\s*)'([a-z]+(?:-[a-z]+)+)'/g;
  const raised = sources.flatMap((path) =>
    [...readFileSync(projectPath('src', path), 'utf8').matchAll(raising)].map(([, rule]) => rule),
  );
  expect(raised).toContain('lost-key');
  expect(raised.filter((rule) => !(rule in RULES))).toEqual([]);
});
