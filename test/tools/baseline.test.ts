import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsed } from '../support/checks.js';
import { useCli } from '../support/cli.js';
import { unitPicture } from '../support/faulty-game.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { PALETTE, plate, smallMod, unitFile } from '../support/small-mod.js';

const cli = useCli();

const withCorpse = (name: string, corpse: string) =>
  unitFile(name).replace('}', `Corpse=${corpse};\nstray\nTEDClass=x; }`);
const FAULTS = {
  'mod/unitpics/ant.pcx': unitPicture(96, PALETTE),
  'mod/unitpics/bee.pcx': unitPicture(96, PALETTE),
  'mod/objects3d/bee.3do': plate(6, { texture: 'gone' }),
  'mod/units/ant.fbi': withCorpse('ant', 'ant_dead'),
};
const LINT = ['lint', 'mod', '--baseline', 'known.json', '--strict'];

async function recorded(more = {}) {
  const cwd = smallMod(['ant', 'bee'], { ...FAULTS, ...more });
  expect(await cli([...LINT, '--update'], { cwd })).toMatchObject({ status: 0, stdout: '' });
  return cwd;
}

async function newRules(cwd: string, args = LINT) {
  const { status, stdout } = await cli([...args, '--json'], { cwd });
  return [status, ...JSON.parse(stdout).findings.map(({ rule }) => rule)];
}

test('old findings stay known in another checkout, on other lines and under other words', async () => {
  const first = await recorded();
  const text = readFileSync(join(first, 'known.json'), 'utf8');
  expect(JSON.parse(text).baseline).toEqual([
    { rule: 'lost-key', file: 'units/ant.fbi', name: 'stray', severity: 'warning' },
    { rule: 'lost-key', file: 'units/ant.fbi', name: 'tedclass', severity: 'warning' },
    { rule: 'missing-corpse', file: 'units/ant.fbi', name: 'ant_dead', severity: 'error' },
    { rule: 'missing-texture', file: 'objects3d/bee.3do', name: 'gone', severity: 'warning' },
  ]);
  const cwd = tempFolder({ 'known.json': `\ufeff${text.replaceAll('\n', '\r\n')}` });
  cpSync(join(first, 'mod'), join(cwd, 'deep/other'), { recursive: true });
  rmSync(join(cwd, 'deep/other/units/ant.fbi'));
  writeFiles(cwd, {
    'deep/other/units/ANT.FBI': `// Moved down.\r\n\r\n${FAULTS['mod/units/ant.fbi']}`,
    'deep/other/objects3d/bee.3do': plate(8, { texture: 'GONE' }),
  });
  expect(await newRules(cwd, LINT.with(1, join(cwd, 'deep/other')))).toEqual([0]);
});

test('a new finding fails, also in the place of one that was fixed', async () => {
  const cwd = await recorded();
  writeFiles(cwd, { 'mod/units/ant.fbi': withCorpse('ant', 'ant_heap') });
  expect(await newRules(cwd)).toEqual([1, 'missing-corpse']);
  const { stderr } = await cli(LINT, { cwd, env: { GITHUB_STEP_SUMMARY: 'summary.md' } });
  expect(stderr).toMatch(/2 findings.* 1 .*gone/);
  expect(readFileSync(join(cwd, 'summary.md'), 'utf8')).toMatch(/lint failed.*`missing-corpse` .*ant\\_heap/s);
});

test('an update says what it found, and only a later run that nothing is new', async () => {
  const cwd = smallMod(['ant', 'bee'], FAULTS);
  expect((await cli([...LINT, '--update'], { cwd })).stderr).toMatch(/1 error, 2 warnings.*known\.json/);
  expect((await cli(LINT, { cwd })).stderr).not.toContain('warnings');
});

test('a finding whose line was deleted is new again, even the last, and the file is still ours', async () => {
  const cwd = await recorded();
  const text = readFileSync(join(cwd, 'known.json'), 'utf8');
  writeFiles(cwd, { 'known.json': text.replace(/.*missing-texture.*\n/, '') });
  expect(await newRules(cwd)).toEqual([1, 'missing-texture']);
  expect((await cli([...LINT, '--update'], { cwd })).status).toBe(0);
  writeFiles(cwd, { 'known.json': text.replace('[\n', '[\n<<<<<<< HEAD\n') });
  expect(await cli(LINT, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('line 4') });
});

test('an update for some names keeps the findings of the others', async () => {
  const cwd = await recorded();
  writeFiles(cwd, { 'mod/units/ant.fbi': withCorpse('ant', 'ant_heap') });
  await cli([...LINT, 'ant', '--update'], { cwd });
  expect(await newRules(cwd)).toEqual([0]);
});

test('the config key applies to --strict while drawing, also with no base game', async () => {
  const config = { source: 'mod', baseline: 'known.json', strict: true, allowMissing: true, golden: 'golden' };
  const cwd = smallMod(['ant', 'bee'], { ...FAULTS, 'ta-raster.json': JSON.stringify(config) });
  rmSync(join(cwd, 'mod/palettes'), { recursive: true });
  const commands = [['lint'], ['check'], ['batch', '-o', 'out', '--jobs', '2'], ['render', 'bee']];
  const statuses = () => Promise.all(commands.map(async (args) => (await cli(args, { cwd })).status));
  expect(await statuses()).toEqual([2, 2, 2, 2]);
  for (const command of ['lint', 'check']) await cli([command, '--update'], { cwd });
  expect(await statuses()).toEqual([0, 0, 0, 0]);
  writeFiles(cwd, { 'mod/objects3d/bee.3do': plate(6, { texture: 'mistyped' }) });
  expect(await statuses()).toEqual([1, 1, 1, 1]);
});

test('check leaves out a unit whose model is recorded as missing, and no other', async () => {
  const config = JSON.stringify({ source: 'mod', baseline: 'known.json', golden: 'golden' });
  const cwd = await recorded({ 'ta-raster.json': config, 'mod/units/cow.fbi': unitFile('cow') });
  expect((await cli(['check', '--update'], { cwd })).status).toBe(0);
  writeFiles(cwd, { 'mod/units/dog.fbi': unitFile('dog') });
  const { status, statuses } = parsed(await cli(['check', '--json'], { cwd }));
  expect([status, statuses]).toEqual([1, { ant: 'same', bee: 'same', cow: 'skipped', dog: 'error' }]);
});

test('--update needs a file, and replaces nothing but a baseline', async () => {
  const cwd = smallMod(['ant'], { 'known.json': '{ "mine": 1 }' });
  expect(await cli(['lint', 'mod', '--update'], { cwd })).toMatchObject({ status: 2 });
  expect((await cli([...LINT, '--update'], { cwd })).status).toBe(1);
  expect(readFileSync(join(cwd, 'known.json'), 'utf8')).toBe('{ "mine": 1 }');
});
