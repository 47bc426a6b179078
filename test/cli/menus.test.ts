import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeGaf } from '../../scripts/writers/gaf.js';
import type { Menu } from '../../src/assets/subject.js';
import { readGaf } from '../../src/formats/gaf.js';
import { open } from '../assets/fixtures.js';
import { useCli } from '../support/cli.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { projectPath, tempFolder, writeFiles } from '../support/files.js';
import { buttonArt, download, flatFrame, gui, SIDE_DATA } from '../support/menus.js';
import { contentsOf, filesIn, smallMod } from '../support/small-mod.js';

const cli = useCli();
const SAMPLE = projectPath('sample');

/** Each entry's name, with all that the game draws of it. */
const entriesIn = (...path: string[]) =>
  readGaf(readFileSync(join(...path)), 'a.gaf', () => {}).map((entry) => ({
    name: entry.name,
    frames: entry.frames(),
    sprites: entry.spriteFrames(),
  }));
const entryIn = (name: string, ...path: string[]) => entriesIn(...path).find((entry) => entry.name === name);
const sizeOf = (name: string, ...path: string[]) =>
  entryIn(name, ...path)?.frames.map(({ width, height }) => `${width}x${height}`);

const runs = { ...flatFrame(9, 4), pixels: Uint8Array.from({ length: 16 }, (_, at) => at), storage: 'rle' } as const;
const COMMON = writeGaf([
  { name: 'PANEL', frames: [runs, { ...flatFrame(0, 6), subFrames: [runs, flatFrame(70, 2)] }] },
  { name: 'Bee', frames: [flatFrame(50, 16, 12)] },
  { name: 'ARMMOVE', frames: [flatFrame(60)] },
]);
const MENUS = {
  ...SIDE_DATA,
  'guis/lab1.gui': gui('ANT', 'BEE', 'CAT', { name: 'ARMMOVE' }),
  'guis/armdl.gui': gui('IGPATCH'),
  'download/ant.tdf': download(['lab', 2, 0, 'ant']),
  'anims/LAB1.GAF': buttonArt({ ANT: 40, CAT: 44, GONE: 48 }),
  'anims/commongui.gaf': COMMON,
};
const under = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${folder}/${path}`, bytes]));
const modWith = (more = {}) => smallMod(['ant', 'bee', 'cat', 'lab'], { ...under('mod', MENUS), ...more });
const buttons = (cwd: string, ...more: string[]) =>
  cli(['batch', 'mod', '--format', 'gaf', '--view', 'game', '--json', ...more], { cwd });
const statusesOf = ({ stdout }: { stdout: string }) =>
  Object.fromEntries(JSON.parse(stdout).results.map(({ name, status }) => [name, status]));

describe('--format gaf', () => {
  test('writes each file from which the game takes a button, at its size, and leaves the other entries', async () => {
    const cwd = modWith();
    const run = await buttons(cwd, '-o', 'out');
    expect(run.status, run.stderr).toBe(0);
    expect(JSON.parse(run.stdout).results.map(({ files }) => files)).toEqual([
      ['LAB1.GAF', 'ant_gadget.gaf'],
      ['commongui.gaf'],
      ['LAB1.GAF'],
      ['lab_gadget.gaf'],
    ]);
    expect(sizeOf('Bee', cwd, 'out/commongui.gaf')).toEqual(Array(3).fill('16x12'));
    expect([sizeOf('ANT', cwd, 'out/ant_gadget.gaf')?.[0], sizeOf('LAB', cwd, 'out/lab_gadget.gaf')?.[0]]).toEqual([
      '8x8',
      '64x64',
    ]);
    for (const [file, changed] of [
      ['LAB1.GAF', ['ANT', 'CAT']],
      ['commongui.gaf', ['Bee']],
    ] as const) {
      const [old, fresh] = [entriesIn(cwd, 'mod/anims', file), entriesIn(cwd, 'out', file)];
      expect(fresh.map(({ name }) => name)).toEqual(old.map(({ name }) => name));
      expect(
        fresh.filter((entry, at) => JSON.stringify(entry) !== JSON.stringify(old[at])).map(({ name }) => name),
      ).toEqual(changed);
    }
    const before = contentsOf(cwd, 'out');
    expect(Object.values(statusesOf(await buttons(cwd, '-o', 'out')))).toEqual(Array(4).fill('same'));
    expect(contentsOf(cwd, 'out')).toEqual(before);
  });

  test("replaces somebody's art only by force, entry by entry", async () => {
    const cwd = modWith();
    const before = contentsOf(cwd, 'mod/anims');
    const inPlace = (...more: string[]) => buttons(cwd, '-o', 'mod/anims', ...more);
    expect([(await inPlace('bee', 'cat')).status, (await inPlace('--force', '--dry-run')).status]).toEqual([1, 0]);
    expect(contentsOf(cwd, 'mod/anims')).toEqual(before);
    expect((await inPlace('cat', '--force')).status).toBe(0);
    expect(statusesOf(await inPlace('cat', '--heading', '45'))).toEqual({ cat: 'written' });
    expect(statusesOf(await inPlace('ant'))).toEqual({ ant: 'kept' });
    expect(entryIn('ANT', cwd, 'mod/anims/LAB1.GAF')?.frames[0].pixels[9]).toBe(40);
  });

  test('a copy elsewhere gathers the buttons of several runs, and follows the mod', async () => {
    const cwd = modWith();
    await buttons(cwd, 'ant', '-o', 'out');
    const ant = entryIn('ANT', cwd, 'out/LAB1.GAF');
    writeFiles(cwd, { 'mod/anims/LAB1.GAF': buttonArt({ ANT: 40, CAT: 44, NEW: 52 }) });
    expect((await buttons(cwd, 'cat', '-o', 'out')).status).toBe(0);
    expect(entriesIn(cwd, 'out/LAB1.GAF').map(({ name }) => name)).toEqual(['ANT', 'CAT', 'NEW']);
    expect(entryIn('ANT', cwd, 'out/LAB1.GAF')).toEqual(ant);
  });

  test('says when it copies a file of the base game, which needs no force', async () => {
    const cwd = smallMod(['ant', 'bee', 'cat', 'lab'], under('base', MENUS));
    const over = (name: string) => buttons(cwd, name, '--game', 'base', '-o', 'mod/anims');
    const first = await over('cat');
    expect([first.status, JSON.parse(first.stdout).warnings]).toMatchObject([0, [{ rule: 'copied-art' }]]);
    expect((await over('ant')).status).toBe(0);
    expect(entryIn('GONE', cwd, 'mod/anims/LAB1.GAF')).toEqual(entryIn('GONE', cwd, 'base/anims/LAB1.GAF'));
  });

  test("gives art to a button that has none, and never takes a control's", async () => {
    const cwd = smallMod(
      ['lab', 'dog', 'armmove'],
      under('mod', { ...MENUS, 'download/ant.tdf': '', 'guis/lab2.gui': gui('DOG', 'ARMMOVE') }),
    );
    expect((await buttons(cwd, 'dog', 'armmove', '-o', 'out')).status).toBe(0);
    expect(filesIn(cwd, 'out')).toEqual(['lab2.gaf']);
    expect([sizeOf('DOG', cwd, 'out/lab2.gaf')?.[0], sizeOf('ARMMOVE', cwd, 'out/lab2.gaf')?.[0]]).toEqual([
      '8x8',
      '8x8',
    ]);
  });

  test('a damaged GAF fails its own units, and a damaged unit keeps its art', async () => {
    const cwd = modWith({ 'mod/anims/commongui.gaf': COMMON.subarray(0, 90), 'mod/scripts/cat.cob': 'junk' });
    const run = await buttons(cwd, '-o', 'out', '--force');
    expect([run.status, statusesOf(run)]).toEqual([1, { ant: 'written', bee: 'error', cat: 'kept', lab: 'written' }]);
    expect(entryIn('CAT', cwd, 'out/LAB1.GAF')).toEqual(entryIn('CAT', cwd, 'mod/anims/LAB1.GAF'));
  });

  test('is refused in shards, and for a menu', async () => {
    const cwd = modWith();
    for (const more of [
      ['--shard', '1/2'],
      ['--kind', 'menu'],
    ])
      expect((await cli(['batch', 'mod', '--format', 'gaf', '-o', 'out', ...more], { cwd })).status).toBe(2);
  });

  test('render writes the same files, or warns of one that the game will not read', async () => {
    const cwd = modWith();
    const render = (...more: string[]) =>
      cli(['render', 'mod', 'ant', '--format', 'gaf', '--view', 'game', '--strict', ...more], { cwd });
    expect((await render()).status).toBe(0);
    expect(filesIn(cwd).filter((path) => !path.includes('/'))).toEqual(['LAB1.GAF', 'ant_gadget.gaf']);
    expect([
      (await render('-o', 'mod/anims/LAB1.GAF')).status,
      (await render('-o', 'mod/anims/LAB1.GAF', '--force')).status,
    ]).toEqual([1, 0]);
    expect(entriesIn(cwd, 'mod/anims/LAB1.GAF')).toEqual(entriesIn(cwd, 'LAB1.GAF'));
    expect(await render('-o', 'mine.gaf')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('unused-button'),
    });
  });

  corpusTest(
    'remade real menus show new art in the slot of every unit, and keep all else',
    async () => {
      const cwd = tempFolder();
      cpSync(corpusPath('menus'), join(cwd, 'mod'), { recursive: true });
      const menusOf = (source: string) => {
        const store = open(source, { game: [corpusPath('game')] });
        return store.list({ kind: 'menu' }).map((name): Menu => store.load(name, { kind: 'menu' }));
      };
      const buttonsOf = (source: string) =>
        menusOf(source).flatMap(({ pages }) => pages.flatMap((page) => page.buttons));
      const old = buttonsOf(corpusPath('menus'));
      const units = [...new Set(old.filter(({ kind }) => kind === 'unit').map(({ name }) => name.toLowerCase()))];
      const run = await buttons(cwd, ...units, '--game', corpusPath('game'), '-o', 'mod/anims', '--force');
      expect(run.status, run.stderr).toBe(0);

      const fresh = buttonsOf(join(cwd, 'mod'));
      const pixelsOf = ({ art }: (typeof old)[number]) =>
        art?.frame.parts.map(({ pixels }) => Buffer.from(pixels).toString('base64')).join();
      expect(fresh.map((button, at) => pixelsOf(button) !== pixelsOf(old[at]))).toEqual(
        old.map(({ kind }) => kind === 'unit'),
      );
      expect(fresh.find(({ name }) => name === 'ARMMF')).toMatchObject({ width: 128, height: 128 });
      const others = (...path: string[]) =>
        JSON.stringify(
          entriesIn(...path)
            .filter(({ name }) => !units.includes(name.toLowerCase()))
            .map(({ name, frames }) => [
              name,
              frames.map(({ pixels, ...rest }) => [rest, Buffer.from(pixels).toString('base64')]),
            ]),
        );
      for (const file of filesIn(corpusPath('menus/anims')))
        expect(others(cwd, 'mod/anims', file) === others(corpusPath('menus/anims', file)), file).toBe(true);
    },
    60_000,
  );
});

test('inspect and the manifest tell how units relate', async () => {
  const cwd = tempFolder();
  const tank = { builds: [], builtBy: ['factory'], upgrades: null, wrecks: ['wreck'] };
  expect(JSON.parse((await cli(['inspect', SAMPLE, 'tank', '--json'])).stdout)).toMatchObject(tank);
  await cli(['batch', SAMPLE, 'tank', 'factory', '-o', 'out', '--gallery'], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, 'out/manifest.json'), 'utf8')).results).toMatchObject([
    { builds: ['tank', 'scout', 'walker', 'aircraft', 'boat'], builtBy: ['walker'] },
    tank,
  ]);
});

test('a menu has goldens, which a lost unit or new art fails', async () => {
  const cwd = modWith();
  const check = async (...more: string[]) =>
    (await cli(['check', 'mod', '--kind', 'menu', '--golden', 'golden', ...more], { cwd })).status;
  expect([await check('--update'), await check()]).toEqual([0, 0]);
  writeFileSync(join(cwd, 'mod/anims/LAB1.GAF'), buttonArt({ ANT: 41, CAT: 44 }));
  expect([await check(), await check('--update')]).toEqual([1, 0]);
  rmSync(join(cwd, 'mod/units/cat.fbi'));
  expect(await check()).toBe(1);
});

test('vendor copies all that a menu takes from the game', async () => {
  const cwd = tempFolder({ 'mod/download/radar.tdf': download(['factory', 2, 5, 'RADAR']) });
  const draw = async (game: string) =>
    (await cli(['render', 'mod', 'factory', '--kind', 'menu', '--game', game, '-o', '-'], { cwd })).bytes;
  const vendored = await cli(['vendor', 'mod', '--game', SAMPLE, '-o', 'base'], { cwd });
  expect(vendored.status, vendored.stderr).toBe(0);
  const whole = await draw(SAMPLE);
  expect([whole.length > 1000, (await draw('base')).equals(whole)]).toEqual([true, true]);
});
