import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodePng, encodePng } from '../../../src/formats/png.js';
import { LFS_POINTER, parsed, pictureAt } from '../../support/checks.js';
import { useCli } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';
import { entryOf, foreignPng, sketch, testPalette } from '../../support/pictures.js';
import { filesIn, stampsOf } from '../../support/small-mod.js';

const cli = useCli();

const diff = async (cwd: string, ...args: string[]) => parsed(await cli(['diff', '--json', ...args], { cwd }));
const png = (rows: string[], x?: number) => encodePng(sketch(rows, x === undefined ? {} : { hotspot: { x, y: 0 } }));

test('pictures of different sizes are aligned by hotspot, and get a diff picture', async () => {
  const cwd = tempFolder({ 'a.png': png(['45'], 0), 'b.png': png(['345', '.6.'], 1) });
  const { status, results } = await diff(cwd, 'a.png', 'b.png', '-o', 'out/diff.png');
  expect(status).toBe(1);
  expect(results).toMatchObject([{ name: 'a', look: null, status: 'changed', pixels: 2, causes: [] }]);
  const picture = pictureAt(cwd, 'out/diff.png');
  expect(picture).toMatchObject({ width: 3, height: 2 });
  expect(entryOf(picture.pixels, 0)).toEqual([0, 255, 0, 255]);
  expect(decodePng((await cli(['diff', 'a.png', 'b.png', '-o', '-'], { cwd })).bytes)).toEqual(picture);
});

test('a foreign picture is aligned by its paint, and its index 1 is transparent', async () => {
  const colors = [...testPalette()].filter((_, at) => at % 4 !== 3);
  const opaque = foreignPng({ width: 4, height: 1, colorType: 3, samples: [1, 1, 4, 5], chunks: [['PLTE', colors]] });
  const cwd = tempFolder({ 'a.png': png(['45', '..'], 0), 'b.png': opaque });
  expect(await diff(cwd, 'a.png', 'b.png')).toMatchObject({ status: 0, statuses: { a: 'same' } });
});

test('transparent differs from black, unless a tolerance lets it pass and says so', async () => {
  const cwd = tempFolder({ 'a.png': png(['4.4']), 'b.png': png(['404']) });
  expect((await diff(cwd, 'a.png', 'b.png')).status).toBe(1);
  const { status, stdout } = await cli(['diff', 'a.png', 'b.png', '--max-pixels', '1', '-q'], { cwd });
  expect([status, stdout]).toEqual([0, expect.stringContaining('tolerance of 1 pixel')]);
});

const FOLDERS = {
  ...{ 'a/same.png': png(['4']), 'a/deep/tank.png': png(['45']), 'a/gone.png': png(['4']), 'a/bad.png': png(['4']) },
  ...{ 'b/SAME.PNG': png(['4']), 'b/Deep/Tank.png': png(['46']), 'b/more.png': png(['4']), 'b/bad.png': LFS_POINTER },
  ...{ 'b/._same.png': '', 'b/notes.txt': '' },
};

test('folders are compared throughout, in any letter case, into a report', async () => {
  const cwd = tempFolder(FOLDERS);
  const { status, statuses } = await diff(cwd, 'a', 'b', '-o', 'report');
  expect(status).toBe(1);
  expect(statuses).toEqual({ bad: 'error', 'deep/tank': 'changed', gone: 'obsolete', more: 'new', same: 'same' });
  expect(filesIn(cwd, 'report')).toEqual(['deep.tank.diff.png', 'index.html']);
  await diff(cwd, 'a', 'b', '-o', 'pages/one.html');
  expect(filesIn(cwd, 'pages')).toEqual(['one.html']);
  expect(readFileSync(join(cwd, 'pages/one.html'))).toEqual(readFileSync(join(cwd, 'report/index.html')));
  expect((await diff(cwd, 'a', 'a', '-o', 'report')).status).toBe(0);
  expect(filesIn(cwd, 'report')).toEqual(['index.html']);
});

test.skipIf(process.platform === 'win32')('a link leads neither in circles nor to overwriting a picture', async () => {
  const cwd = tempFolder({ 'a/one.png': png(['4']), 'b/one.png': png(['5']) });
  symlinkSync('.', join(cwd, 'a/again'));
  symlinkSync('a/one.png', join(cwd, 'link.png'));
  expect((await diff(cwd, 'a', 'b')).statuses).toEqual({ one: 'changed' });
  expect((await diff(cwd, 'a/one.png', 'b/one.png', '-o', 'link.png')).status).toBe(2);
});

test.each([
  [['a', 'absent'], /Cannot read absent/],
  [['a', 'b/more.png'], /two files or two folders/],
  [['a/bad.png', 'b/bad.png'], /Git LFS pointer/],
  [['empty', 'empty'], /nothing was compared/],
  [['a/same.png', 'b/more.png', '-o', 'b/../b/more.png'], /would overwrite b.more\.png/],
  [['a/same.png', 'b/more.png', '-o', 'a'], /holds a.same\.png/],
  [['a/same.png', 'b/more.png', '-o', 'diff.gif'], /names no format/],
  [['a/same.png', 'b/more.png', '-o', '-'], /--json/],
  [['a', 'b', '-o', 'diff.png'], /two folders make a report/],
  [['a', 'b', '-o', 'b/report'], /is or lies inside b/],
])('%j cannot run', async (args, message) => {
  const cwd = tempFolder({ ...FOLDERS, 'empty/notes.txt': '' });
  const before = stampsOf(cwd);
  expect(await diff(cwd, ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(stampsOf(cwd)).toEqual(before);
});
