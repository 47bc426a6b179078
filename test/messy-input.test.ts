import { cpSync, mkdirSync, readFileSync, renameSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { writeGaf } from '../scripts/writers/gaf.js';
import { writeHpi } from '../scripts/writers/hpi.js';
import { decodePng, openAssets } from '../src/index.js';
import { render } from '../src/library.js';
import { type Files, fbi, frame, gaf, model, openPath, PALETTE, rootOf, rulesOf, script } from './assets/fixtures.js';
import { useCli } from './support/cli.js';
import { projectPath, tempFolder, writeFiles } from './support/files.js';
import { foreignPng } from './support/pictures.js';

const cli = useCli();
const sampleFile = (path: string) => readFileSync(projectPath('sample', path));
const windows = (text: string) => Buffer.from(text, 'latin1');

/** A working folder with the sample in `mod`, and these files over it. */
function sampleWith(files: Files = {}, mod = 'mod') {
  const cwd = tempFolder();
  cpSync(projectPath('sample'), join(cwd, mod), { recursive: true });
  writeFiles(join(cwd, mod), files);
  return cwd;
}

/** Draws the tank, expects the picture of the untouched sample, and gives what was said. */
async function expectCleanTank(cwd: string, args = ['mod'], look = {}) {
  const { status, stderr, bytes } = await cli(['render', ...args, 'tank', '-o', '-'], { cwd });
  expect(status, stderr).toBe(0);
  const clean = render(openAssets(projectPath('sample')).load('tank'), look);
  expect(decodePng(bytes)).toEqual({ ...clean, warnings: [] });
  return stderr;
}

async function lintRules(cwd: string, source = 'mod') {
  const { stdout } = await cli(['lint', source, '--json'], { cwd });
  return rulesOf({ warnings: JSON.parse(stdout).findings });
}

const SAVED_AS: [string, (text: string) => Buffer, string[]][] = [
  [
    'CR line ends and odd spacing',
    (text) => windows(`\r\r ${text.replace(/\r?\n/g, ' \t\r').replace(/[=:]/g, ' $&\t')}`),
    [],
  ],
  ['a BOM', (text) => Buffer.from(`\ufeff${text}`), ['text-encoding']],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le'), ['text-encoding']],
  ['a final Ctrl-Z', (text) => windows(`${text}\r\n\x1a`), ['text-encoding']],
];

describe.each(SAVED_AS)('with %s', (_, save, rules) => {
  test('a unit file gives the same picture, and lint says if the game would refuse it', async () => {
    const cwd = sampleWith({ 'units/tank.fbi': save(sampleFile('units/tank.fbi').toString().toUpperCase()) });
    await expectCleanTank(cwd);
    expect(await lintRules(cwd)).toEqual(rules);
  });

  test('a config file gives the same picture', async () => {
    const cwd = sampleWith();
    writeFiles(cwd, { 'ta-raster.json': save('{\n"source": "mod",\n"heading": 90\n}\n') });
    expect(await expectCleanTank(cwd, [], { heading: 90 })).toBe('');
  });
});

test('UTF-16 without a BOM is named as the cause', async () => {
  const cwd = sampleWith({ 'units/tank.fbi': Buffer.from(sampleFile('units/tank.fbi').toString(), 'utf16le') });
  for (const args of [
    ['render', 'mod', 'tank'],
    ['lint', 'mod'],
  ]) {
    const { status, stdout, stderr } = await cli(args, { cwd });
    expect([status > 0, stdout + stderr]).toEqual([true, expect.stringContaining('UTF-16 without a byte order mark')]);
  }
});

test('a unit file in UTF-8 gives the same picture, with a note', async () => {
  const cwd = sampleWith({
    'units/tank.fbi': sampleFile('units/tank.fbi')
      .toString()
      .replace(/\bName=/, '$&é'),
  });
  expect(await expectCleanTank(cwd)).toMatch(/note: .*is UTF-8.*Ã©/s);
  expect(await lintRules(cwd)).toEqual(['text-encoding']);
});

test('a config key in another letter case is named, with the right one', async () => {
  const cwd = tempFolder({ 'ta-raster.json': '{ "HEADING": 90 }' });
  const { status, stderr } = await cli(['render', projectPath('sample'), 'tank'], { cwd });
  expect(status).toBe(2);
  expect(stderr).toMatch(/"HEADING".*Did you mean heading/s);
});

describe('a palette that the game would misread gives the same picture, and lint says so', () => {
  const native = sampleFile('palettes/PALETTE.PAL');
  const rgb = native.filter((_, at) => at % 4 !== 3);
  const lines = Array.from({ length: 256 }, (_, at) => rgb.subarray(at * 3, at * 3 + 3).join(' '));

  test.each([
    ['JASC', ['JASC-PAL', '0100', '256', ...lines].join('\r\n')],
    ['RIFF', Buffer.concat([windows('RIFF....PAL data....\0\x03\0\x01'), native])],
    ['PCX', Buffer.concat([windows('\x0a\x05\x01\x08'), Buffer.alloc(200), rgb])],
    ['RGB', rgb],
    ['ACT', Buffer.concat([rgb, Buffer.alloc(4)])],
  ])('%s', async (_, palette) => {
    const cwd = sampleWith({ 'palettes/PALETTE.PAL': palette });
    await expectCleanTank(cwd);
    expect(await lintRules(cwd)).toEqual(['palette-form']);
  });
});

test('a littered mod, one folder down a path with spaces, an accent and a final slash, gives the same picture', async () => {
  const litter = { 'units/._tank.fbi': 'x', 'textures/._a.gaf': 'x', 'Thumbs.db': 'x', '../__MACOSX/units/a.fbi': 'x' };
  const cwd = sampleWith(litter, 'Mes téléchargements/My Mod 1.0');
  await expectCleanTank(cwd, [`Mes téléchargements${sep}`]);
  expect(await lintRules(cwd, 'Mes téléchargements')).toEqual(['nested-source']);
});

test.skipIf(process.platform === 'win32')('linked folders and loops of links give the same picture', async () => {
  const cwd = sampleWith();
  renameSync(join(cwd, 'mod/objects3d'), join(cwd, 'models'));
  const links = { 'mod/objects3d': '../models', 'models/again': '../mod', 'mod/units/up': '..', 'mod/self': 'self' };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(cwd, link));
  expect(await expectCleanTank(cwd)).toBe('');
});

describe('a name with accents', () => {
  const unitText = fbi({ UnitName: 'Bête', ObjectName: 'CAFÉ', Script: 'bête.cob' });
  const files = (unit: Uint8Array | string) => ({
    'units/a.fbi': unit,
    'objects3d/café.3do': model('found'),
    'scripts/bête.cob': script(),
    ...PALETTE,
  });

  test('in a UTF-8 unit file is misread as in the game, and every command gives the cause', async () => {
    const cwd = tempFolder(files(unitText));
    for (const args of [
      ['render', '.', 'bête'],
      ['batch', '.', '-o', 'out'],
      ['lint', '.'],
    ]) {
      const { stdout, stderr } = await cli(args, { cwd });
      expect(stdout + stderr, args[0]).toMatch(/is UTF-8.*BÃªte/s);
    }
  });

  test.each([
    ['ta', windows(unitText)],
    ['spring', Buffer.from(unitText)],
  ] as const)('in a unit file for %s finds its files on disk and in archives', (engine, unit) => {
    const archives = { 'a.ufo': writeHpi(files(unit)), 'a.sdz': zipSync(files(unit) as Record<string, Uint8Array>) };
    for (const store of [
      openPath(files(unit), '.', { engine }),
      openPath(archives, 'a.ufo', { engine }),
      openPath(archives, 'a.sdz', { engine }),
    ]) {
      expect([rootOf(store, 'BÊTE'), rulesOf(store.load('bête'))]).toEqual(['found', []]);
    }
  });

  test('in a zip without the UTF-8 flag is in the DOS code page, with a note', () => {
    const zip = Buffer.from(zipSync({ 'objects3d/caf#.3do': model('found') })).toString('latin1');
    const store = openPath({ 'a.zip': windows(zip.replaceAll('caf#', 'caf\x82')) }, 'a.zip');
    expect(store.list()).toEqual(['café']);
    expect(store.warnings).toContainEqual(expect.objectContaining({ rule: 'text-encoding', severity: 'note' }));
  });

  test.runIf(process.platform === 'linux')('is read from a disk that has it in Windows-1252', async () => {
    const cwd = tempFolder();
    const onDisk = (path: string) => Buffer.concat([Buffer.from(cwd), windows(`/Démo/${path}`)]);
    for (const [path, contents] of Object.entries({ ...files(windows(unitText)), 'é.ufo': writeHpi({}) })) {
      mkdirSync(onDisk(join(path, '..')), { recursive: true });
      writeFileSync(onDisk(path), contents);
    }
    symlinkSync('..', onDisk('objects3d/où'));
    const { status, stdout } = await cli(['batch', '.', '-o', 'out', '--json'], { cwd });
    expect([status, JSON.parse(stdout).results]).toMatchObject([0, [{ name: 'bête' }]]);
    expect(await lintRules(cwd, '.')).not.toContain('unreadable-file');
  });

  test('in a model finds a texture in a GAF and in a picture file', () => {
    const name = '\x9cill\xe9';
    const png = foreignPng({ width: 1, height: 1, colorType: 0, samples: [7] });
    for (const textures of [{ 'textures/a.gaf': gaf({ [name]: 7 }) }, { 'textures/ŒILLÉ.png': png }]) {
      const mod = { 'objects3d/a.3do': model('a', name), ...textures, ...PALETTE };
      expect(rulesOf(openPath(mod, '.', { engine: 'kingdoms' }).load('a'))).toEqual([]);
    }
  });
});

test('in an archive, a damaged script costs a pose and a damaged model its unit, each with a word', async () => {
  const archive = Buffer.from(
    writeHpi(
      {
        ...Object.fromEntries(['ant', 'bee', 'cat'].map((name) => [`units/${name}.fbi`, fbi({ UnitName: name })])),
        ...{ 'objects3d/ant.3do': model('ant'), 'objects3d/bee.3do': model('bee'), 'objects3d/cat.3do': model('cat') },
        ...{ 'scripts/ant.cob': script(), 'scripts/bee.cob': script(), 'scripts/cat.cob': script(), ...PALETTE },
      },
      { method: 'stored', methods: { 'objects3d/bee.3do': 'zlib', 'scripts/cat.cob': 'lz77' } },
    ),
  );
  for (const at of [archive.indexOf('SQSH'), archive.lastIndexOf('SQSH')]) archive[at + 25] ^= 1;
  const { status, stdout } = await cli(['batch', 'a.ufo', '-o', 'out', '--json'], {
    cwd: tempFolder({ 'a.ufo': archive }),
  });
  const [ant, bee, cat] = JSON.parse(stdout).results;
  expect([status, cat.status, bee.status]).toEqual([1, ant.status, 'error']);
  expect(JSON.stringify(bee)).toMatch(/bee\.3do: a chunk fails its checksum/);
  expect(rulesOf(cat)).toContain('damaged-script');
});

test.each([
  ['units/tank.fbi', 'tank'],
  ['features/features.tdf', 'wreck'],
])('an empty %s is named when the bare model is drawn in its place', async (path, name) => {
  const { stderr } = await cli(['render', 'mod', name], { cwd: sampleWith({ [path]: '' }) });
  expect(stderr).toContain(`${join('mod', path)}: the file is empty`);
});

describe('past a limit, which is named,', () => {
  const padded = (path: string, mebibytes: number) => {
    const cwd = sampleWith();
    truncateSync(join(cwd, 'mod', path), mebibytes * 2 ** 20 + 1);
    return cwd;
  };

  test.each([
    ['objects3d/tank.3do', 16, 2, 'bytes in a model'],
    ['units/tank.fbi', 32, 2, 'bytes in a text file'],
    ['scripts/tank.cob', 16, 1, 'bytes in a script'],
    ['textures/surfaces.gaf', 64, 2, 'bytes in a texture file'],
  ])('%s of over %i MiB is refused, and render ends with status %i', async (path, mebibytes, expected, limit) => {
    const { status, stderr } = await cli(['render', 'mod', 'tank'], { cwd: padded(path, mebibytes) });
    expect([status, stderr]).toEqual([expected, expect.stringContaining(limit)]);
  });

  test.each([
    ['--size 20000', /16,?384|8,?192/],
    ['--frames 100 --directions 100 --sheet', /4,096 frames/],
    ['--size 1000 --frames 100', /pixels in a picture, or in all frames/],
  ])('%s is refused', async (flags, limit) => {
    const { status, stderr } = await cli(['render', projectPath('sample'), 'tank', ...flags.split(' ')]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(limit)]);
  });
});

test("a stray origin in the projectiles' shadow costs only the shadow", async () => {
  const effects = writeGaf([{ name: 'shadow', frames: [{ ...frame(0), originX: 30_000 }] }]);
  const cwd = sampleWith({ 'anims/fx.gaf': effects });
  const { status, stderr } = await cli(['render', 'mod', 'missile', '--shadow'], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/fx\.gaf: .*limit/)]);
});
