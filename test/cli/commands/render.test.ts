import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodePng } from '../../../src/formats/png.js';
import { useCli } from '../../support/cli.js';
import { filesIn, plate, smallMod, unitFile } from '../../support/small-mod.js';

const cli = useCli();
const outputs = (cwd: string) => filesIn(cwd).filter((path) => !path.startsWith('mod/'));

test('the default file is the name in lower case, and -o - gives the same bytes', async () => {
  const cwd = smallMod();
  expect(await cli(['render', 'mod', 'BEE'], { cwd })).toMatchObject({ status: 0, stdout: '' });
  const { bytes } = await cli(['render', 'mod', 'bee', '-o', '-'], { cwd });
  expect(outputs(cwd)).toEqual(['bee.png']);
  expect(bytes).toEqual(readFileSync(join(cwd, 'bee.png')));
  expect(decodePng(bytes)).toMatchObject({ format: 'indexed', subject: 'unit/bee' });
});

test("no name means the source's only subject, whose name cannot leave the folder", async () => {
  const cwd = smallMod([], { 'mod/units/a.fbi': unitFile('../up', 'a'), 'mod/objects3d/a.3do': plate(4) });
  await cli(['render', 'mod'], { cwd });
  await cli(['render', 'mod/objects3d/a.3do'], { cwd });
  expect(outputs(cwd)).toEqual(['%2e.%2fup.png', 'a.png']);
});

test('a negative angle is a value, not a flag', async () => {
  const cwd = smallMod();
  const at = async (heading: string) =>
    (await cli(['render', 'mod', 'cat', '--heading', heading, '-o', '-'], { cwd })).bytes;
  expect(await at('-45')).toEqual(await at('0xe000'));
  expect(await at('-45')).not.toEqual(await at('0'));
});

test.each([
  [['-o', 'new/folders/a.PCX'], 'new/folders/a.PCX', '\n\x05'],
  [['-o', 'a.gif'], 'a.gif', 'GIF8'],
  [['--format', 'gif'], 'ant.gif', 'GIF8'],
  [['-o', 'bare', '--format', 'png'], 'bare', '\x89PNG'],
])('%j writes %s', async (flags, file, start) => {
  const cwd = smallMod();
  await cli(['render', 'mod', 'ant', ...flags], { cwd });
  expect(readFileSync(join(cwd, file), 'latin1').slice(0, start.length)).toBe(start);
});

test.each([
  [[], 'mod has 3 units (ant, bee, cat)'],
  [['*t'], '"*t" matches 2 units'],
  [['annt'], 'Did you mean ant'],
  [['ant', '-o', 'a.jpg'], 'names no format'],
  [['ant', '-o', 'a.jpg', '--format', 'png'], 'names no format'],
  [['ant', '-o', 'a.png', '--format', 'gif'], 'contradicts'],
  [['ant', '-o', 'mod'], 'is a folder'],
  [['ant', '-o', 'mod/units/ant.fbi/a.png'], 'a part of the path is a file'],
  [['ant', '-o', '-', '--directions', '2', '--sheet'], 'atlas'],
  [['ant', '--size', '64', '--zoom', '2'], '--zoom'],
  [['ant', '--look', 'icon'], 'there is no ta-raster.json'],
])('%j is refused', async (args, message) => {
  const cwd = smallMod();
  const result = await cli(['render', 'mod', ...args], { cwd });
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(outputs(cwd)).toEqual([]);
});

test("a sheet's atlas lies beside it, and replaces no other JSON", async () => {
  const cwd = smallMod(['ant'], { 'package.json': '{"name":"mine"}' });
  const sheet = (file: string) => cli(['render', 'mod', '--directions', '4', '--sheet', '-o', file], { cwd });
  await sheet('out/turn.png');
  expect(JSON.parse(readFileSync(join(cwd, 'out/turn.json'), 'utf8')).meta.image).toBe('turn.png');
  expect(await sheet('package.png')).toMatchObject({ status: 1, stderr: expect.stringContaining('package.json') });
  expect(outputs(cwd)).not.toContain('package.png');
  expect(readFileSync(join(cwd, 'package.json'), 'utf8')).toBe('{"name":"mine"}');
});

test.skipIf(process.platform === 'win32')('a link is written through', async () => {
  const cwd = smallMod(['ant'], { 'real.png': '' });
  symlinkSync('real.png', join(cwd, 'link.png'));
  await cli(['render', 'mod', '-o', 'link.png'], { cwd });
  expect(lstatSync(join(cwd, 'link.png')).isSymbolicLink()).toBe(true);
  expect(decodePng(readFileSync(join(cwd, 'real.png'))).subject).toBe('unit/ant');
});
