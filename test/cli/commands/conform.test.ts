import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { rgbaOf } from '../../../src/formats/picture.js';
import { decodePng, encodePng } from '../../../src/formats/png.js';
import { useCli } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';

const cli = useCli();

let suite: string;
beforeAll(async () => {
  suite = mkdtempSync(join(tmpdir(), 'ta-raster-'));
  expect((await cli(['conform', '--export', suite], { cwd: suite })).status).toBe(0);
}, 60_000);
afterAll(() => rmSync(suite, { recursive: true, force: true }));

/** A renderer that starts out right. */
function renderer(files = {}) {
  const cwd = tempFolder(files);
  const expected = (name) => join(suite, 'expected', `${name}.png`);
  const theirs = (name) => join(cwd, 'theirs', `${name}.png`);
  cpSync(join(suite, 'expected'), join(cwd, 'theirs'), { recursive: true });
  const run = (...args) => cli(['conform', '--actual', 'theirs', ...args], { cwd });
  return {
    cwd,
    theirs,
    run,
    read: (path) => readFileSync(join(cwd, path), 'utf8'),
    draw: (name, as = name) => cpSync(expected(as), theirs(name)),
    /** The rules that fail the run. */
    async failing(...args) {
      const { status, stdout } = await run('--json', ...args);
      const open = JSON.parse(stdout).rules.filter((rule) => rule.status !== 'pass' && !rule.excuse);
      expect(status).toBe(open.length > 0 ? 1 : 0);
      return open.map(({ rule, status }) => `${rule} ${status}`);
    },
  };
}

describe('a score', { timeout: 60_000 }, () => {
  test('of the expected pictures passes', async () => {
    expect(await renderer().failing('--strict')).toEqual([]);
  });

  test('fails on wrong, blocked and absent rules, unless each is expected', async () => {
    const { theirs, draw, run, read, failing } = renderer();
    for (const name of ['projection', 'height-key']) draw(name, 'terrain');
    rmSync(theirs('health-bar'));
    const { status, stdout, stderr } = await run('--json', '--junit', 'results.xml', '--report', 'report');
    const { first, rules } = JSON.parse(stdout);
    const { statement, evidence } = rules.find(({ rule }) => rule === 'projection');
    expect([status, first]).toEqual([1, 'projection']);
    expect(stderr).toContain(statement);
    expect(read('results.xml')).toContain('failures="3" errors="0" skipped="0"');
    expect(read('report/index.html')).toContain('id="entry-height-key" data-status="blocked"');
    expect(read('report/index.html')).toContain(`<dd>${evidence}</dd>`);

    const expecting = (...names) => names.flatMap((name) => ['--expect-fail', name]);
    expect(await failing(...expecting('projection'))).toEqual(['height-key blocked', 'health-bar absent']);
    expect(await failing(...expecting('projection', 'height-key', 'health-bar', 'cloak'))).toEqual([]);
  });

  test('of one right picture fails', async () => {
    const { cwd, run } = renderer();
    for (const file of readdirSync(join(cwd, 'theirs')))
      if (file !== 'edge-inclusion.png') rmSync(join(cwd, 'theirs', file));
    const { status, stdout } = await run('--json');
    expect([status, JSON.parse(stdout).first]).toEqual([1, 'half-turn']);
  });

  test('passes over a disputed rule, unless it is strict', async () => {
    const { draw, theirs, failing } = renderer();
    draw('digger-shadow', 'terrain');
    rmSync(theirs('unturned-projectile'));
    expect(await failing()).toEqual([]);
    expect(await failing('--strict')).toEqual(['digger-shadow fail', 'unturned-projectile absent']);
  });
});

describe('a baseline', { timeout: 60_000 }, () => {
  const BASELINE = ['--baseline', 'conform.json'];

  test('lets a case be right, or as wrong as it was', async () => {
    const { theirs, draw, failing } = renderer();
    for (const name of ['projection', 'height-key', 'cloak']) draw(name, 'terrain');
    for (const name of ['health-bar', 'selection-box']) rmSync(theirs(name));
    expect(await failing(...BASELINE, '--update')).toEqual([]);

    const picture = decodePng(readFileSync(theirs('projection')));
    writeFileSync(theirs('projection'), encodePng({ ...picture, format: 'rgba', pixels: rgbaOf(picture) }));
    draw('health-bar');
    expect(await failing(...BASELINE)).toEqual([]);

    draw('height-key', 'half-turn');
    draw('selection-box', 'terrain');
    rmSync(theirs('propeller'));
    const rules = (await failing(...BASELINE)).map((line) => line.split(' ')[0]);
    expect(rules).toEqual(['height-key', 'propeller', 'selection-box']);
  });

  test('is replaced only while it is as we wrote it', async () => {
    const { cwd, run, read, draw } = renderer();
    await run(...BASELINE, '--update', '--dry-run');
    expect(existsSync(join(cwd, 'conform.json'))).toBe(false);
    await run(...BASELINE, '--update');
    const edited = read('conform.json').replace('"cloak": "right"', '"cloak": "absent"');
    writeFileSync(join(cwd, 'conform.json'), edited);
    draw('propeller', 'terrain');
    expect((await run(...BASELINE, '--update')).status).toBe(1);
    expect(read('conform.json')).toBe(edited);
    expect((await run(...BASELINE, '--update', '--force')).status).toBe(0);
    expect(JSON.parse(read('conform.json')).outcomes.propeller).toMatch(/^wrong/);
  });

  test("never takes the place of another file of ours, nor comes from the config file, where it is lint's", async () => {
    const { run, read } = renderer({ 'ta-raster.json': '{ "baseline": "lint.json", "update": true }' });
    expect((await run('--junit', 'results.xml')).status).toBe(0);
    expect((await run('--baseline', 'results.xml', '--update')).status).toBe(1);
    expect(read('results.xml')).toContain('<testsuite');
  });
});

test("an export replaces nothing of the user's", async () => {
  const cwd = tempFolder({ 'taken/cases.json': 'mine', 'suite/notes.txt': 'mine' });
  const taken = await cli(['conform', '--export', 'taken'], { cwd });
  expect(taken).toMatchObject({ status: 1, stderr: expect.stringContaining('cases.json') });
  expect(readFileSync(join(cwd, 'taken/cases.json'), 'utf8')).toBe('mine');

  await cli(['conform', '--export', 'suite'], { cwd });
  rmSync(join(cwd, 'suite/expected/cloak.png'));
  const again = await cli(['conform', '--export', 'suite', '--json'], { cwd });
  expect(JSON.parse(again.stdout).written).toEqual(['expected/cloak.png']);
  writeFileSync(join(cwd, 'suite/expected/cloak.png'), 'edited');
  expect((await cli(['conform', '--export', 'suite'], { cwd })).status).toBe(1);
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
  ['--actual theirs --junit theirs/cloak.png', 'cannot be overwritten'],
  ['--actual theirs --baseline theirs/cloak.png --update --force', 'cannot be overwritten'],
  ['--actual theirs --update', '--baseline'],
  ['--actual theirs --baseline none.json', 'none.json'],
  ['--actual theirs --baseline lint.json', 'outcomes'],
  ['--actual theirs --report theirs/report', 'lies inside'],
])('conform %s is refused', async (line, reason) => {
  const cwd = tempFolder({ 'theirs/cloak.png': 'mine', 'lint.json': '{ "formatVersion": 1, "baseline": [] }' });
  mkdirSync(join(cwd, 'empty'));
  const result = await cli(['conform', ...line.split(' ').filter(Boolean)], { cwd });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});
