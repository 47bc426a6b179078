import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder } from '../support/files.js';

const cli = useCli();
const SAMPLE = projectPath('sample');
const TURNED = { slots: [{ piece: 'turret', turn: [0, 9000, 0] }] };

async function turretOf(flags: string[], cwd: string) {
  const { stdout } = await cli(['inspect', SAMPLE, 'tank', '--json', ...flags], { cwd });
  return JSON.parse(stdout).slots.find(({ piece }: { piece: string }) => piece === 'turret');
}

test("a pose file is found from the config file's folder, as PowerShell saves it", async () => {
  const cwd = tempFolder({
    'ci/config.json': '{ "pose": "poses\\\\aim.json" }',
    'ci/poses/aim.json': Buffer.from(`\ufeff${JSON.stringify(TURNED)}\r\n`, 'utf16le'),
  });
  const turret = await turretOf(
    ['--config', 'ci/config.json', '--hide', 'turret', '--hide', 'barrel', '--vertices'],
    cwd,
  );
  expect(turret).toMatchObject({ turn: [0, 9000, 0], visible: false });
  expect(turret.vertices[0]).toHaveLength(3);
});

test('a pose may be written out in the config file', async () => {
  const cwd = tempFolder({ 'ta-raster.json': JSON.stringify({ pose: TURNED }) });
  expect(await turretOf([], cwd)).toMatchObject({ turn: [0, 9000, 0] });
});

test("a sheet's atlas has the loop's frames, and never replaces the pose file", async () => {
  const cwd = tempFolder({ 'aim.json': JSON.stringify(TURNED) });
  const sheet = ['render', SAMPLE, 'tank', '--pose', 'aim.json', '--action', 'fire', '--frames', 'loop', '--sheet'];
  expect((await cli([...sheet, '-o', 'aim.png'], { cwd })).stderr).toContain('aim.json is an input of this run');
  await cli(sheet, { cwd });
  expect(JSON.parse(readFileSync(join(cwd, 'tank.json'), 'utf8')).animations.tank_0).toHaveLength(45);
});

test.each([
  [{ 'p.json': '{ "slots": [' }, ['--pose', 'p.json'], 'p.json, line 1, column 13: bad JSON'],
  [{ 'p.json': '{\n"slots": [],\n}' }, ['--pose', 'p.json'], 'line 3, column 1: bad JSON: a key in double quotes'],
  [{ 'p.json': '// mine\n{}' }, ['--pose', 'p.json'], 'JSON allows no comments'],
  [{ 'p.json': '' }, ['--pose', 'p.json'], 'p.json: the file is empty'],
  [{ 'p.json': '{ "slots": [{ "piece": 3 }] }' }, ['--pose', 'p.json'], 'line 1, column 24: slots[0].piece'],
  [{}, ['--pose', 'p.json'], 'p.json'],
  [{ 'ta-raster.json': '{ "pose": { "slots": 1 } }' }, [], 'line 1, column 22: pose.slots'],
  [{}, ['--frames', 'loop', '--built', '0..100'], '--built'],
])('%j with %j stops a batch before it starts', async (files, flags, message) => {
  const { status, stderr } = await cli(['batch', SAMPLE, '-o', 'out', ...flags], { cwd: tempFolder(files) });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
