// `check` loses no golden, and passes nothing that it did not see.

import { cpSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeGaf } from '../../../scripts/writers/gaf.js';
import { NO_FEATURE, type Tnt, writeTnt } from '../../../src/formats/tnt.js';
import { LFS_POINTER, parsed } from '../../support/checks.js';
import { useCli } from '../../support/cli.js';
import { projectPath, tempFolder, writeFiles } from '../../support/files.js';
import { commit, repainted } from '../../support/repository.js';
import { contentsOf, filesIn, plate, preloading, smallMod, unitFile } from '../../support/small-mod.js';

const cli = useCli();

const check = async (cwd: string, ...args: string[]) => parsed(await cli(['check', '--json', ...args], { cwd }));
const GOLDENS = ['mod', '--golden', 'golden'];
const REVIEW = ['mod', '--against', 'HEAD'];

const GAF = writeGaf([{ name: 'paint', frames: [{ width: 8, height: 8, pixels: new Uint8Array(64).fill(40) }] }]);
const painted = (more = {}) =>
  smallMod(undefined, { 'mod/objects3d/ant.3do': plate(4, { texture: 'paint' }), 'mod/textures/a.gaf': GAF, ...more });

async function withGoldens(cwd: string, ...args: string[]) {
  expect((await check(cwd, ...GOLDENS, '--update', ...args)).status).toBe(0);
  return cwd;
}

test('--update on the wrong source empties the folder only with --force', async () => {
  const cwd = await withGoldens(smallMod());
  const before = contentsOf(cwd, 'golden');
  const args = [join(smallMod(['cow']), 'mod'), '--golden', 'golden', '--update'];
  expect(await check(cwd, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(contentsOf(cwd, 'golden')).toEqual(before);
  await check(cwd, ...args, '--force');
  expect(filesIn(cwd, 'golden')).toEqual(['cow.png']);
});

test('without the game, it neither offers nor writes amber goldens', async () => {
  const cwd = await withGoldens(painted());
  const before = contentsOf(cwd, 'golden');
  for (const folder of ['palettes', 'textures']) rmSync(join(cwd, 'mod', folder), { recursive: true });
  for (const args of [[], ['--update']])
    expect(await check(cwd, ...GOLDENS, ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--game'),
    });
  expect(contentsOf(cwd, 'golden')).toEqual(before);
});

test('with a Git LFS pointer for textures, --update writes no amber golden', async () => {
  const cwd = painted({ 'mod/textures/a.gaf': LFS_POINTER });
  const { status, of } = await check(cwd, ...GOLDENS, '--update');
  expect([status, of.ant.status, filesIn(cwd, 'golden')]).toEqual([1, 'error', ['bee.png', 'cat.png']]);
});

test('with such a pointer, a review skips its subjects, and fails if one has changed', async () => {
  const cwd = commit(painted({ 'mod/textures/a.gaf': LFS_POINTER }));
  expect(await check(cwd, ...REVIEW)).toMatchObject({ status: 0, statuses: { ant: 'skipped', bee: 'same' } });
  writeFiles(cwd, { 'mod/objects3d/ant.3do': plate(4, { texture: 'other' }) });
  expect(await check(cwd, ...REVIEW, '--allow-changes')).toMatchObject({ status: 1, statuses: { ant: 'skipped' } });
});

test('what can be drawn on neither side is counted as skipped, and fails once its files change', async () => {
  const cwd = commit(smallMod(['ant'], { 'mod/units/cow.fbi': unitFile('cow', 'lent') }));
  const { status, stderr } = await check(cwd, ...REVIEW, '--junit', 'junit.xml');
  expect([status, stderr]).toEqual([0, expect.stringContaining('1 same, 1 skipped')]);
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain('skipped="1"');
  writeFiles(cwd, { 'mod/units/cow.fbi': unitFile('cow', 'other') });
  expect((await check(cwd, ...REVIEW, '--allow-changes')).status).toBe(1);
  expect((await check(cwd, ...REVIEW, '--allow-missing')).status).toBe(0);
});

test.each([
  ['a deleted script', 'scripts/ant.cob', undefined],
  ['a cut GAF', 'textures/a.gaf', GAF.subarray(0, 60)],
  ['a deleted GAF', 'textures/a.gaf', undefined],
  ['a deleted palette', 'palettes/palette.pal', undefined],
])('--allow-changes does not pass %s', async (_, file, contents) => {
  const cwd = commit(painted());
  if (contents) writeFiles(cwd, { [`mod/${file}`]: contents });
  else rmSync(join(cwd, 'mod', file));
  const { status, of, json } = await check(cwd, ...REVIEW, '--allow-changes');
  expect([status, of.ant.status, json.changedFiles.map((each) => each.file)]).toEqual([1, 'error', [file]]);
});

test('"update" in a config file approves nothing, and "against" there does not skip the goldens', async () => {
  const cwd = await withGoldens(smallMod(['ant']));
  const config = { source: 'mod', golden: 'golden', update: true, against: 'HEAD' };
  writeFiles(cwd, { 'mod/objects3d/ant.3do': plate(9), 'ta-raster.json': JSON.stringify(config) });
  const before = contentsOf(commit(cwd), 'golden');
  const { status, results } = await check(cwd);
  expect([status, ...results.map((each) => `${each.against ?? 'golden'} ${each.status}`)]).toEqual([
    1,
    'golden changed',
    'HEAD same',
  ]);
  expect(contentsOf(cwd, 'golden')).toEqual(before);
});

/** A flat map, with one tile near its bottom that can be another. */
function hugeMap(oddTile: number) {
  const [width, height] = [530, 530];
  const tileMap = new Uint16Array((width * height) / 4);
  tileMap[(width / 2) * 250] = oddTile;
  const tiles = Uint8Array.from({ length: 2048 }, (_, at) => 10 + (at >> 10));
  const cells = { heights: new Uint8Array(width * height), codes: new Uint16Array(width * height).fill(NO_FEATURE) };
  const tnt: Tnt = { version: 0x2000, width, height, sea: 0, tileMap, tiles, featureNames: [], ...cells };
  return { 'mod/maps/huge.tnt': writeTnt(tnt) };
}

test('a map of over 67 million pixels has a golden, and is reviewed', async () => {
  const cwd = await withGoldens(commit(smallMod(['ant'], hugeMap(0))), '--kind', 'map');
  writeFiles(cwd, hugeMap(1));
  for (const args of [[...GOLDENS, '--kind', 'map'], REVIEW])
    expect((await check(cwd, ...args)).of.huge).toMatchObject({
      status: 'changed',
      pixels: 1024,
      changes: ['maps/huge.tnt'],
    });
}, 120_000);

test('a review covers sprites, and the maps and scenes that they stand on', async () => {
  const cwd = tempFolder();
  cpSync(projectPath('sample'), join(cwd, 'mod'), { recursive: true });
  const gaf = readFileSync(join(commit(cwd), 'mod/anims/cove.gaf'));
  writeFiles(cwd, { 'mod/anims/cove.gaf': repainted(gaf) });
  const { results, json } = await check(cwd, ...REVIEW);
  const kinds = results.flatMap(({ status, kind }) => (status === 'changed' ? kind : []));
  expect([...new Set(kinds)]).toEqual(['sprite', 'map', 'scene']);
  expect(json.changedFiles.map(({ file }) => file)).toEqual(['anims/cove.gaf']);
});

test('two checks at once each keep their report', async () => {
  const cwd = smallMod();
  // Each waits for the other before it starts, so that neither is an earlier run to the other.
  const meeting = tempFolder();
  const env = preloading(`
    import fs from 'node:fs';
    fs.writeFileSync(${JSON.stringify(meeting)} + '/' + process.pid, '');
    while (fs.readdirSync(${JSON.stringify(meeting)}).length < 2);`);
  const runs = await Promise.all(['ant', 'bee'].map((name) => cli(['check', ...GOLDENS, name], { cwd, env })));
  const pages = runs.map(({ stdout }) =>
    readFileSync(join(cwd, /The report is ([^,]+)/.exec(stdout)?.[1] ?? ''), 'utf8'),
  );
  expect(pages.map((page) => /id="entry-(\w+)"/.exec(page)?.[1])).toEqual(['ant', 'bee']);
});

test('no report, JUnit file or job summary holds an absolute path', async () => {
  const cwd = commit(
    await withGoldens(
      painted({ 'mod/objects3d/bee.3do': plate(4, { texture: 'gone' }), 'mod/units/cow.fbi': unitFile('cow', 'cat') }),
    ),
  );
  writeFiles(cwd, { 'mod/objects3d/cat.3do': 'cut', 'mod/objects3d/bee.3do': plate(5, { texture: 'typo' }) });
  for (const args of [
    ['--golden', join(cwd, 'golden')],
    ['--against', 'HEAD'],
  ]) {
    const out = tempFolder();
    const outputs = ['--report', out, '--junit', join(out, 'junit.xml'), '--strict', '--allow-missing'];
    const run = await cli(['check', join(cwd, 'mod'), ...args, ...outputs], {
      cwd: out,
      env: { GITHUB_STEP_SUMMARY: 'summary.md' },
    });
    expect(run.status, run.stderr).toBe(1);
    const texts = ['index.html', 'junit.xml', 'summary.md'].map((file) => readFileSync(join(out, file), 'utf8'));
    expect(texts.map((text) => [text.includes('cat.3do'), text.includes(tmpdir())])).toEqual(
      Array(3).fill([true, false]),
    );
  }
});
