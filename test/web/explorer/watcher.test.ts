import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { writeHpi } from '../../../scripts/writers/hpi.js';
import { relevanceOf } from '../../../src/web/explorer/watcher.js';
import { eventually } from '../../support/browser.js';
import { useCli } from '../../support/cli.js';
import { sampleCopy, spawnExplorer } from '../../support/explorer.js';
import { projectPath, writeFiles } from '../../support/files.js';
import { plate, smallMod, unitFile } from '../../support/small-mod.js';

const cli = useCli();

/** `width(name)` is that of the model's painted pixels, or else the error. */
async function watching(cwd: string, args?: string[]) {
  const explorer = await spawnExplorer(cli, cwd, args);
  async function width(name: string) {
    const { status, text } = await explorer.ask(`/view.json?name=${name}&kind=model`);
    return status === 200 ? JSON.parse(text).painted.width : text;
  }
  return { ...explorer, width };
}

test.each([
  ['objects3d/sub/a.3do', true],
  ['UnitsM/a.FBI', true],
  ['extra/a.fbi', true],
  ['inner mod/textures/a.png', true],
  ['totala1.hpi', true],
  ['palette.pcx', true],
  ['tank.png', false],
  ['golden/tank.png', false],
  ['maps/a.tdf', false],
  ['maps/a.TNT', true],
  ['scenes/a.json', true],
  ['objects3d/.a.3do', false],
  ['objects3d/a.3do.tmp', false],
])('a change to %s counts: %s', (path, counts) => {
  expect(relevanceOf(resolve('mod'), resolve('mod', path)).asFile).toBe(counts);
});

test('folders that hold nothing for us are not watched', () => {
  const paths = ['sounds', '.git', 'node_modules', 'docs/images', 'inner/music', 'features/corpses', 'inner/units'];
  const watched = paths.filter((path) => relevanceOf(resolve('mod'), resolve('mod', path)).asFolder);
  expect(watched).toEqual(['features/corpses', 'inner/units']);
});

test('follows a file that is rewritten, saved by rename, added and removed', async () => {
  const cwd = smallMod();
  const { width, json } = await watching(cwd);
  for (const half of [20, 21]) {
    writeFiles(cwd, { 'mod/objects3d/ant.3do': plate(half) });
    await eventually(() => width('ant')).toBe(2 * half);
    writeFiles(cwd, { 'mod/objects3d/ant.tmp': plate(half + 10) });
    renameSync(join(cwd, 'mod/objects3d/ant.tmp'), join(cwd, 'mod/objects3d/ant.3do'));
    await eventually(() => width('ant')).toBe(2 * half + 20);
  }
  const titles = async () => (await json('/subjects.json')).subjects.map(({ title }: { title: string }) => title);
  expect(await titles()).not.toContain('The dog');
  writeFiles(cwd, { 'mod/unitsE/dog.fbi': unitFile('dog', 'ant') });
  await eventually(titles).toContain('The dog');
  rmSync(join(cwd, 'mod/unitsE/dog.fbi'));
  await eventually(titles).not.toContain('The dog');
});

test.each(['mod', 'mod/objects3d'])('goes on watching when %s is taken away and made anew', async (folder) => {
  const cwd = smallMod();
  const { width } = await watching(cwd);
  cpSync(join(cwd, folder), join(cwd, 'spare'), { recursive: true });
  const restore = () => cpSync(join(cwd, 'spare'), join(cwd, folder), { recursive: true });
  const before = await width('ant');
  rmSync(join(cwd, folder), { recursive: true });
  await eventually(() => width('ant')).toMatch(/no such file or folder|no model is named/);
  restore();
  await eventually(() => width('ant')).toBe(before);

  rmSync(join(cwd, folder), { recursive: true });
  restore();
  for (const half of [20, 21, 22, 23]) {
    writeFiles(cwd, { 'mod/objects3d/ant.3do': plate(half) });
    await eventually(() => width('ant')).toBe(2 * half);
  }
});

test('goes on watching a source that is moved away and back at once', async () => {
  const cwd = smallMod();
  const { width } = await watching(cwd);
  for (const half of [20, 21]) {
    renameSync(join(cwd, 'mod'), join(cwd, 'away'));
    renameSync(join(cwd, 'away'), join(cwd, 'mod'));
    writeFiles(cwd, { 'mod/objects3d/ant.3do': plate(half) });
    await eventually(() => width('ant')).toBe(2 * half);
  }
});

test('names an empty texture file, and a deleted file that the game beneath replaces', async () => {
  const cwd = sampleCopy({ 'top/objects3d/tank.3do': readFileSync(projectPath('sample/objects3d/boat.3do')) });
  const { json, url } = await watching(cwd, ['top', '--game', 'mod']);
  const notices = async () => (await json('/view.json?name=tank&kind=unit')).notices?.join(' ');
  expect(await notices()).toBe('');
  expect((await json('/subjects.json')).products).toContainEqual({ name: 'tank', title: 'Mastiff' });
  rmSync(join(cwd, 'top/objects3d/tank.3do'));
  await eventually(notices).toMatch(/^top.objects3d.tank.3do is gone, and is now taken from mod/);
  writeFiles(cwd, { 'mod/textures/surfaces.gaf': '' });
  await eventually(notices).toMatch(/surfaces.gaf is empty/);

  const refusal = async (name: string) => (await fetch(`${url}view.json?name=${name}&kind=unit`)).text();
  writeFiles(cwd, { 'top/units/tank.fbi': '', 'top/units/boat.fbi': 'half' });
  await eventually(() => refusal('tank')).toMatch(/^top.units.tank.fbi: the file is empty/);
  await eventually(() => refusal('boat')).toMatch(/^top.units.boat.fbi: no \[UNITINFO\] section/);
  expect(await refusal('rock')).toBe('top: no unit is named "rock", but a feature is.');
});

test('follows an archive that is the source, through a half-written state, and leaks no descriptor', async () => {
  const archive = (half: number) => writeHpi({ 'objects3d/disc.3do': plate(half) });
  const cwd = smallMod(['ant'], { 'pack.ufo': archive(5), 'mod/more.hpi': archive(3) });
  const { width, child } = await watching(cwd, ['pack.ufo', '--game', 'mod']);
  // Only Linux can tell.
  const list = `/proc/${child.pid}/fd`;
  const descriptors = () => (existsSync(list) ? readdirSync(list).length : 0);
  expect(await width('disc')).toBe(10);
  const before = descriptors();
  for (const half of [6, 7, 8]) {
    writeFiles(cwd, { 'pack.ufo': archive(half).subarray(0, 12) });
    await eventually(() => width('disc')).toMatch(/pack\.ufo/);
    writeFiles(cwd, { 'pack.ufo': archive(half), [`mod/features/f${half}/a.tdf`]: '' });
    await eventually(() => width('disc')).toBe(2 * half);
  }
  await eventually(descriptors).toBeLessThanOrEqual(before);
});

test('sees textures appear beside a lone model', async () => {
  const cwd = smallMod([], { 'lone/tank.3do': readFileSync(projectPath('sample/objects3d/tank.3do')) });
  const { json } = await watching(cwd, ['lone/tank.3do']);
  const found = async () => (await json('/subject.json?name=tank&kind=model')).textures.some(({ file }) => file);
  expect(await found()).toBe(false);
  cpSync(projectPath('sample/textures/surfaces.gaf'), join(cwd, 'lone/surfaces.gaf'));
  await eventually(found).toBe(true);
});

test.runIf(process.platform !== 'win32')('follows links to a file and to a folder', async () => {
  const cwd = smallMod(['ant'], { 'exports/one.3do': plate(5), 'models/two.3do': plate(5) });
  rmSync(join(cwd, 'mod/objects3d'), { recursive: true });
  symlinkSync(join(cwd, 'models'), join(cwd, 'mod/objects3d'));
  symlinkSync(join(cwd, 'exports/one.3do'), join(cwd, 'models/one.3do'));
  symlinkSync(join(cwd, 'mod'), join(cwd, 'link'));
  const { width } = await watching(cwd, ['link']);
  for (const [name, file] of Object.entries({ one: 'exports/one.3do', two: 'models/two.3do' })) {
    expect(await width(name)).toBe(10);
    writeFiles(cwd, { [file]: plate(8) });
    await eventually(() => width(name)).toBe(16);
  }
});
