import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useCli } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';

const cli = useCli();

test('it scores the suite that it exported', async () => {
  const cwd = tempFolder();
  expect((await cli(['conform', '--export', 'suite'], { cwd })).status).toBe(0);
  const all = await cli(['conform', '--actual', 'suite/expected'], { cwd });
  expect(all).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Score: (\d+) of \1 rules pass\./) });

  const theirs = (name: string) => join(cwd, 'theirs', `${name}.png`);
  cpSync(join(cwd, 'suite/expected'), join(cwd, 'theirs'), { recursive: true });
  for (const name of ['projection', 'height-key']) cpSync(theirs('terrain'), theirs(name));
  rmSync(theirs('health-bar'));
  const outputs = ['--json', '--junit', 'results.xml', '--report', 'report'];
  const broken = await cli(['conform', '--actual', 'theirs', ...outputs], { cwd });
  expect(broken.status).toBe(1);
  expect(broken.stderr).toMatch(/^Fix first: projection\n.*lands at.*\n {2}The real game confirms it/);
  const { first, rules } = JSON.parse(broken.stdout);
  expect(first).toBe('projection');
  expect(rules.filter(({ status }) => status !== 'pass').map(({ rule, status }) => `${rule} ${status}`)).toEqual([
    'projection fail',
    'height-key blocked',
    'health-bar absent',
  ]);
  expect(readFileSync(join(cwd, 'results.xml'), 'utf8')).toContain('failures="1" errors="0" skipped="2"');
  const page = readFileSync(join(cwd, 'report/index.html'), 'utf8');
  expect(page).toMatch(/ · 1 changed · 1 blocked.*projection fails.*Blocked by projection/s);
  expect(page).toContain('id="entry-height-key" data-status="blocked"');

  const known = ['conform', '--actual', 'theirs', '--expect-fail', 'projection', '--expect-fail', 'cloak'];
  expect(await cli(known, { cwd })).toMatchObject({ status: 0, stdout: expect.stringContaining('needed: cloak') });
  expect((await cli([...known, '--strict'], { cwd, ownProcess: true })).status).toBe(1);
}, 60_000);

test("an export replaces nothing of the user's", async () => {
  const cwd = tempFolder({ 'taken/cases.json': 'mine', 'suite/notes.txt': 'mine' });
  const taken = await cli(['conform', '--export', 'taken'], { cwd });
  expect(taken).toMatchObject({ status: 2, stderr: expect.stringContaining('conform did not write it') });
  expect(existsSync(join(cwd, 'taken/game'))).toBe(false);

  await cli(['conform', '--export', 'suite'], { cwd });
  rmSync(join(cwd, 'suite/expected/cloak.png'));
  const again = await cli(['conform', '--export', 'suite', '--json'], { cwd });
  expect(JSON.parse(again.stdout).written).toEqual(['expected/cloak.png']);
  writeFileSync(join(cwd, 'suite/expected/cloak.png'), 'edited');
  expect((await cli(['conform', '--export', 'suite'], { cwd })).stderr).toContain('changed since conform wrote it');
  const contents = ['notes.txt', 'expected/cloak.png'].map((path) => readFileSync(join(cwd, 'suite', path), 'utf8'));
  expect(contents).toEqual(['mine', 'edited']);
}, 60_000);

test.each([
  ['', 'Give either --export'],
  ['--export a --junit b.xml', 'goes with --actual'],
  ['--export theirs/cloak.png', 'is a file'],
  ['--actual nowhere', 'no such folder'],
  ['--actual empty', 'nothing was scored'],
  ['--actual theirs --expect-fail roundin', 'rounding'],
  ['--actual theirs --junit theirs/cloak.png', 'would overwrite'],
  ['--actual theirs --report theirs/report', 'lies inside'],
])('conform %s is refused', async (line, reason) => {
  const cwd = tempFolder({ 'theirs/cloak.png': 'mine' });
  mkdirSync(join(cwd, 'empty'));
  const result = await cli(['conform', ...line.split(' ').filter(Boolean)], { cwd });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});
