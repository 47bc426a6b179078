import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync } from 'node:fs';
import { extname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/browser.js';
import { useCli } from '../../support/cli.js';
import { sampleCopy, spawnExplorer, startExplorer } from '../../support/explorer.js';
import { writeFiles } from '../../support/files.js';
import { plate, unitFile } from '../../support/small-mod.js';

const cli = useCli();
const posix = process.platform !== 'win32';

test.runIf(posix)('prints its address alone, and stops on Ctrl-C while a page listens', async () => {
  const { url, child, finished } = await spawnExplorer(cli, sampleCopy());
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const changes = await fetch(`${url}changes`);
  const ended = changes.text().catch(() => '');
  child.kill('SIGINT');
  expect(await finished).toMatchObject({ status: 0, stdout: `${url}\n` });
  await ended;
});

test('says what to do when the port is taken', async () => {
  const cwd = sampleCopy();
  const { port } = new URL((await startExplorer(cli, cwd)).url);
  const { status, stdout, stderr } = await cli(['serve', 'mod', '--port', port], { cwd });
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(new RegExp(`port ${port}: it is in use.*--port 0`));
});

test.each([
  [['mdo'], /no such file or folder/],
  [['mod', '--altitude', '9'], /Add --shadow/],
  [['mod', '--size', '2000'], /past the limit/],
  [['mod', '--background', 'grass.png'], /grass\.png/],
  [['mod', '--frames', '3'], /unknown option/],
])('does not start with %j', async (args, message) => {
  const { status, stderr } = await cli(['serve', '--port', '0', ...args], { cwd: sampleCopy() });
  expect(status).toBe(2);
  expect(stderr).toMatch(message);
});

test("starts from the flags over the config file's look, and applies its rules", async () => {
  const config = {
    source: 'mod',
    team: 2,
    heading: 90,
    overrides: [{ match: 'sol*', action: 'deactivate', frames: 9 }],
    rules: { 'missing-texture': 'error', 'missing-script': 'off' },
  };
  const cwd = sampleCopy({
    'ta-raster.json': JSON.stringify(config),
    'mod/units/bare.fbi': unitFile('bare'),
    'mod/objects3d/bare.3do': plate(8, { texture: 'nowhere' }),
  });
  const { json } = await startExplorer(cli, cwd, ['--heading', '0x4100']);
  const { subjects } = await json('/subjects.json');
  const lookOf = (name: string) => subjects.find((entry: { name: string }) => entry.name === name).look;
  expect(lookOf('tank')).toEqual({ team: '2', heading: '0x4100' });
  expect(lookOf('solar')).toEqual({ team: '2', heading: '0x4100', action: 'deactivate', tick: '0' });
  const { findings } = await json('/subject.json?name=bare&kind=unit');
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'missing-texture', severity: 'error' }));
  expect(findings).not.toContainEqual(expect.objectContaining({ rule: 'missing-script' }));
});

describe.runIf(posix)("the page's command writes the bytes of its download", () => {
  async function check(cwd: string, args: string[], query: string) {
    const { ask, json } = await startExplorer(cli, cwd, args);
    const { command, file, look } = await json(`/view.json?${query}`);
    execFileSync('sh', ['-c', command], { cwd, stdio: 'pipe' });
    const given = new URLSearchParams(query);
    const download = new URLSearchParams({ name: given.get('name'), kind: given.get('kind'), ...look });
    expect(readFileSync(join(cwd, file))).toEqual((await ask(`/picture${extname(file)}?${download}`)).bytes);
    return command;
  }

  test('with layers, odd paths and an odd name', async () => {
    const cwd = sampleCopy({ "Kim's $mod/objects3d/-a b;'c.3do": plate(9) });
    renameSync(join(cwd, 'mod'), join(cwd, 'base game'));
    const query = `name=${encodeURIComponent("-a b;'c")}&kind=model&pitch=-20&zoom=3&background=%23203040`;
    expect(await check(cwd, ["Kim's $mod", '--game', 'base game'], query)).toContain("--game 'base game'");
  });

  test('leaving out what does not apply', async () => {
    const command = await check(sampleCopy(), ['mod'], 'name=missile&kind=weapon&action=fire&cloaked=true&bank=30');
    expect(command).toMatch(/cli.cjs'? render mod missile --kind weapon --bank 30 -o missile.png$/);
  });

  test.each([{}, { dither: true }])('in the palette, with its files, when the config file sets %j', async (config) => {
    const cwd = sampleCopy();
    await cli(['render', 'mod', 'rock', '-o', 'badge.png'], { cwd });
    writeFiles(cwd, { 'ta-raster.json': JSON.stringify(config) });
    const query = `name=tank&kind=unit&view=showcase&overlay=given&format=pcx&dither=${!('dither' in config)}`;
    expect(await check(cwd, ['mod', '--view', 'showcase', '--overlay', 'badge.png'], query)).toContain(
      '--overlay badge.png',
    );
  });

  test('of a scene file that serve was given, as it is saved', async () => {
    const scene = (name: string) => JSON.stringify({ ground: { color: 88 }, units: [{ name, x: 0, z: 0 }] });
    const cwd = sampleCopy({ 'mine/Duel.json': scene('tank') });
    expect(await check(cwd, ['mod', 'mine/Duel.json'], 'name=duel&kind=scene')).toContain('mod mine/Duel.json');
    const { ask } = await startExplorer(cli, cwd, ['mod', 'mine/Duel.json']);
    const pointed = async () => (await ask('/pixel.json?name=duel&kind=scene&x=128&y=124')).text;
    expect(await pointed()).toContain('unit tank');
    writeFiles(cwd, { 'mine/Duel.json': scene('boat') });
    await eventually(pointed).toContain('unit boat');
  });

  test('with the tile that serve was given', async () => {
    const cwd = sampleCopy();
    await cli(['render', 'mod', 'rock', '-o', 'a tile.png'], { cwd });
    const command = await check(cwd, ['mod', '--background', 'a tile.png'], 'name=tank&kind=unit&background=tile');
    expect(command).toContain("--background 'a tile.png'");
  });

  test.each([
    { team: 4, shadow: true, overrides: [{ match: 'tank', heading: 20 }] },
    { size: 64, action: 'aim', frames: 4 },
  ])('when the config file sets %j and the page does not', async (config) => {
    const cwd = sampleCopy();
    writeFiles(cwd, { 'ta-raster.json': JSON.stringify(config) });
    await check(cwd, ['mod'], 'name=tank&kind=unit&pitch=10');
  });
});
