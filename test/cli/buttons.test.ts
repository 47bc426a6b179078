import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeGaf } from '../../scripts/writers/gaf.js';
import { readGaf } from '../../src/formats/gaf.js';
import { isPictureColor } from '../../src/formats/quantize.js';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder, writeFiles } from '../support/files.js';
import { contentsOf, filesIn, smallMod } from '../support/small-mod.js';

const cli = useCli();
const SAMPLE = projectPath('sample');
const entriesOf = (bytes: Uint8Array) => readGaf(bytes, 'a.gaf', (finding) => expect.fail(finding.message));
const foreignGaf = (...names: string[]) =>
  writeGaf(names.map((name) => ({ name, frames: [{ width: 2, height: 1, pixels: Uint8Array.of(20, 30) }] })));

test.each([[[]], [['--dither']]])('a button has the layout that the game uses, with %j', async (more) => {
  const cwd = tempFolder();
  expect((await cli(['render', SAMPLE, 'Boat', '--format', 'gaf', ...more], { cwd })).status).toBe(0);
  const [entry, ...others] = entriesOf(readFileSync(join(cwd, 'boat_gadget.gaf')));
  expect([entry.name, entry.loops, others]).toEqual(['BOAT', true, []]);
  const layout = { width: 64, height: 64, originX: 32, originY: 32, key: 9, packed: false, ticks: 10 };
  expect(entry.frames()).toMatchObject([layout, layout, layout]);
  expect(entry.frames().every(({ pixels }) => pixels.every(isPictureColor))).toBe(true);

  const palette = readFileSync(join(SAMPLE, 'palettes/PALETTE.PAL'));
  const [normal, pressed, grey] = entry
    .frames()
    .map(({ pixels }) => [...pixels].map((index) => [...palette.subarray(index * 4, index * 4 + 3)]));
  const light = (colors: number[][]) => colors.flat().reduce((sum, value) => sum + value) / colors.length / 3;
  const tint = (colors: number[][]) => Math.max(...colors.map((color) => Math.max(...color) - Math.min(...color)));
  expect(light(pressed)).toBeGreaterThan(light(normal) + 25);
  expect(light(grey)).toBeLessThan(light(normal) - 25);
  expect([tint(normal) > 100, tint(grey) < 12]).toEqual([true, true]);
  const [top, right, left, bottom] = [32, 32 * 64 + 63, 32 * 64, 63 * 64 + 32].map((at) => light([normal[at]]));
  expect([top > right, right > left, left > bottom]).toEqual([true, true, true]);
});

test('a button is in the showcase view unless told otherwise, and is never animated', async () => {
  const draw = (...more: string[]) => cli(['render', SAMPLE, 'tank', '--format', 'gaf', '-o', '-', ...more]);
  const usual = (await draw()).bytes;
  expect((await draw('--view', 'showcase', '--setting', 'land')).bytes).toEqual(usual);
  const [frame] = entriesOf((await draw('--view', 'game', '--size', '40x30')).bytes)[0].frames();
  expect([frame.width, frame.height, frame.originX, frame.originY, frame.pixels[41]]).toEqual([40, 30, 20, 15, 0]);
  expect(await draw('--directions', '4')).toMatchObject({ status: 2, stderr: expect.stringContaining('animation') });
});

test("a batch remakes the buttons in a mod's own anims folder, and prunes only its own", async () => {
  const cwd = smallMod(['ant', 'bee', 'cat'], {
    'mod/anims/ANT_GADGET.GAF': foreignGaf('ANT'),
    'mod/anims/old_gadget.gaf': foreignGaf('OLD'),
    'mod/anims/fx.gaf': foreignGaf('shadow'),
  });
  const batch = (...more: string[]) =>
    cli(['batch', 'mod', '-o', 'mod/anims', '--format', 'gaf', '--prune', '--json', ...more], { cwd });
  expect(await batch()).toMatchObject({ status: 1, stderr: expect.stringContaining('ANT_GADGET.GAF') });
  expect((await batch('--force')).status).toBe(0);
  cpSync(join(cwd, 'mod/anims/cat_gadget.gaf'), join(cwd, 'mod/anims/kitten_gadget.gaf'));
  rmSync(join(cwd, 'mod/units/cat.fbi'));
  const { results } = JSON.parse((await batch()).stdout);
  expect(results.map(({ name, status, setting }) => [name, status, setting])).toEqual([
    ['ant', 'same', 'land'],
    ['bee', 'same', 'land'],
    ['cat', 'removed', undefined],
  ]);
  const left = ['ANT_GADGET.GAF', 'bee_gadget.gaf', 'fx.gaf', 'kitten_gadget.gaf', 'old_gadget.gaf'];
  expect(filesIn(cwd, 'mod/anims')).toEqual(left);
});

test("a button replaces neither a game's GAF, nor one with more entries, nor another kind's button", async () => {
  const cwd = smallMod(['ant'], { 'mod/anims/fx.gaf': foreignGaf('shadow') });
  const overGame = await cli(['render', 'mod', 'ant', '-o', 'mod/anims/fx.gaf'], { cwd });
  expect([overGame.status, overGame.stderr]).toEqual([2, expect.stringContaining('an input of this run')]);

  writeFiles(cwd, { 'out/ant_gadget.gaf': foreignGaf('ANT', 'PAGE') });
  for (const args of [
    ['batch', 'mod', '-o', 'out'],
    ['render', 'mod', '-o', 'out/ant_gadget.gaf'],
  ])
    expect((await cli([...args, '--format', 'gaf'], { cwd })).status).toBe(1);
  expect(entriesOf(readFileSync(join(cwd, 'out/ant_gadget.gaf')))).toHaveLength(2);

  await cli(['batch', 'mod', '-o', 'new', '--format', 'gaf'], { cwd });
  const before = contentsOf(cwd, 'new');
  const ofModel = await cli('batch mod -o new --format gaf --kind model --size 32'.split(' '), { cwd });
  expect([ofModel.status, contentsOf(cwd, 'new')]).toEqual([1, before]);
});

test('--dither changes a PCX and a GIF, and is refused for a PNG', async () => {
  const draw = (...more: string[]) => cli(['render', SAMPLE, 'aircraft', '--view', 'showcase', '-o', '-', ...more]);
  for (const format of ['pcx', 'gif']) {
    const [plain, dithered] = [await draw('--format', format), await draw('--format', format, '--dither')];
    expect([plain.status, dithered.status, plain.bytes.equals(dithered.bytes)]).toEqual([0, 0, false]);
  }
  expect(await draw('--dither')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is for PCX, GIF and GAF'),
  });
});
