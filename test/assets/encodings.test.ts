// Names and lists that are saved in an encoding other than the engine's.
import { expect, test } from 'vitest';
import { writeHpi } from '../../scripts/writers/hpi.js';
import { readPalette } from '../../src/formats/palette.js';
import { encodePng } from '../../src/formats/png.js';
import {
  bmp,
  errorOf,
  fbi,
  model,
  openFiles,
  openPath,
  PALETTE,
  palette,
  rulesOf,
  textureOf,
  under,
} from './fixtures.js';

/** The writers store a character as one byte. */
const inUtf8 = (text: string) => Buffer.from(text).toString('latin1');
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([1, 2] as const)(
  'a UTF-8 name in an HPI of version %i is given as the cause of what is not found',
  (version) => {
    const unit = Buffer.from(fbi({ ObjectName: 'café' }), 'latin1');
    const archive = (name: string) => ({
      'a.ufo': writeHpi({ ...PALETTE, 'units/a.fbi': unit, [`objects3d/${name}.3do`]: model('a') }, { version }),
    });
    const store = openPath(archive(inUtf8('café')), 'a.ufo');
    for (const name of ['a', 'café'])
      expect(errorOf(() => store.load(name)).message).toMatch(/a name in it is UTF-8.*cafÃ©/);
    expect(openPath(archive('café'), 'a.ufo').warnings).toEqual([]);
  },
);

test.each([
  ['Windows-1252', Buffer.from('blasé\r\n', 'latin1'), ['text-encoding']],
  ['UTF-16 without a mark', utf16('blasé\r\n'), ['text-encoding']],
  ['UTF-16', utf16('\ufeffblasé\r\n'), []],
  ['UTF-8', Buffer.from('blasé\r\n'), []],
])('a teamtex.txt in %s is read, or gets a warning', (_, list, rules) => {
  const store = openFiles(
    under('unittextures/tatex', { 'palette.pal': palette(), 'teamtex.txt': list, 'blasé.bmp': bmp(9, 0, 9) }),
  );
  expect([textureOf(store, inUtf8('blasé'))?.kind, rulesOf(store)]).toEqual([
    rules.length > 0 ? 'static' : 'team',
    rules,
  ]);
});

test('a JASC palette in UTF-16 is read with its mark, and refused without', () => {
  const text = `JASC-PAL\r\n0100\r\n256\r\n${'1 2 3\r\n'.repeat(256)}`;
  expect([...readPalette(utf16(`\ufeff${text}`), 'a.pal').rgb.subarray(0, 3)]).toEqual([1, 2, 3]);
  for (const bytes of [utf16(text), utf16(text).swap16()])
    expect(errorOf(() => readPalette(bytes, 'a.pal')).message).toContain('UTF-16 without a byte order mark');
});

const PNG = encodePng({ format: 'rgba', width: 1, height: 1, pixels: Uint8Array.of(9, 9, 0, 255), warnings: [] });

test.each([
  ['kingdoms', { 'textures/blasé.png': PNG }],
  ['spring', { 'unittextures/tatex/blasé00.bmp': bmp(9, 9, 0) }],
] as const)('a texture name with an accent finds its picture file in %s', (engine, picture) => {
  const store = openPath({ ...PALETTE, ...picture, 'objects3d/a.3do': model('a', inUtf8('Blasé'), 'blasé') }, '.', {
    engine,
  });
  expect(store.load('a').warnings).toEqual([]);
});

test('a picture file with a UTF-8 name in an HPI is found, or the cause is given', () => {
  const files = {
    ...PALETTE,
    [inUtf8('textures/blasé.png')]: PNG,
    'objects3d/a.3do': model('a', inUtf8('blasé'), 'blasé'),
  };
  expect(openPath({ 'a.hpi': writeHpi(files, { version: 2 }) }, 'a.hpi').load('a').warnings).toMatchObject([
    { rule: 'missing-texture', face: 1, message: expect.stringContaining('a name in it is UTF-8') },
  ]);
});
