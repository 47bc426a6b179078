import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { useCli } from './support/cli.js';
import { projectPath, tempFolder, writeFiles } from './support/files.js';
import { changedSample, git } from './support/repository.js';
import { smallMod } from './support/small-mod.js';

const cli = useCli();

const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8');
const action = parse(read(projectPath('action.yml')));

/** Runs the Action's shell steps as a runner would. Its checkout comes built, and other actions are passed over. */
function runAction(workspace: string, given: object, { event = {}, env = {} } = {}) {
  const checkout = tempFolder();
  cpSync(projectPath('.github'), join(checkout, '.github'), { recursive: true });
  symlinkSync(cli.folder(), join(checkout, 'dist'));
  const temp = tempFolder({ summary: '', output: '' });
  const defaults = Object.entries<{ default: string }>(action.inputs).map(([name, input]) => [name, input.default]);
  const context = { inputs: { ...Object.fromEntries(defaults), ...given }, github: { event } };
  const lookUp = (path: string) => path.split('.').reduce((value, key) => value?.[key], context);
  const expand = (text = '') =>
    text.replace(/\$\{\{ (.+) }}/, (_, all) => all.split(' || ').map(lookUp).find(Boolean) ?? '');
  const runner = {
    GITHUB_ACTION_PATH: checkout,
    RUNNER_TEMP: temp,
    GITHUB_OUTPUT: join(temp, 'output'),
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
  };

  const runs = action.runs.steps
    .filter((step) => step.run && !step.if)
    .map((step) => {
      const own = Object.fromEntries(
        Object.entries<string>(step.env ?? {}).map(([name, text]) => [name, expand(text)]),
      );
      const cwd = join(workspace, expand(step['working-directory']));
      return spawnSync('bash', ['-e', '-c', step.run], {
        cwd,
        env: { PATH: process.env.PATH, ...runner, ...env, ...own },
        encoding: 'utf8',
      });
    });
  const outputs = Object.fromEntries(
    read(temp, 'output')
      .split('\n')
      .map((line) => line.split('=')),
  );
  expect(
    runs.map(({ status }) => String(status)),
    runs.at(-1).stderr,
  ).toEqual(['0', outputs.status]);
  return { ...outputs, summary: read(temp, 'summary'), log: runs.at(-1).stdout + runs.at(-1).stderr };
}

function shallowClone(origin: string) {
  const clone = tempFolder();
  git(clone, 'clone', '--quiet', '--depth=1', pathToFileURL(origin).href, '.');
  return clone;
}

test('no script of the Action holds an expression', () => {
  expect(action.runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
});

test("the docs' workflows give the Action only inputs that it has, and name each", () => {
  const page = read(projectPath('docs/ci.md'));
  const steps = [...page.matchAll(/^```yaml\n(name:.*?)^```/gms)].flatMap(([, text]) =>
    Object.values<{ steps: { uses?: string; with?: object }[] }>(parse(text).jobs).flatMap((job) => job.steps),
  );
  const used = steps
    .filter(({ uses }) => uses?.includes('/ta-raster@'))
    .flatMap((step) => Object.keys(step.with ?? {}));
  expect(used).toContain('mode');
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(used));
  expect(Object.keys(action.inputs).filter((name) => !page.includes(`| \`${name}\` |`))).toEqual([]);
});

describe.skipIf(process.platform === 'win32')('the Action', () => {
  test('reviews a push or a pull request from a shallow checkout', () => {
    const origin = changedSample();
    const [head, before] = ['HEAD', 'HEAD~1'].map((name) => git(origin, 'rev-parse', name));
    const inputs = { mode: 'review', source: 'mod' };
    const push = runAction(shallowClone(origin), inputs, { event: { before } });
    expect(push.status).toBe('0');
    expect(push.summary).toMatch(/found changes.*4 changed, 1 new, 1 obsolete.*\| wreck \(feature\) \| changed/s);
    expect(['index.html', 'changes.png'].map((file) => existsSync(join(push.report, file)))).toEqual([true, true]);

    const pull = {
      event: { pull_request: { base: { sha: head } } },
      env: { GITHUB_REF: 'refs/pull/1/merge', GITHUB_SHA: head },
    };
    expect(runAction(shallowClone(origin), { ...inputs, args: 'radar' }, pull).summary).toContain('1 changed');
    expect(runAction(shallowClone(origin), { ...inputs, args: 'radar', against: 'HEAD~1' }).summary).toContain(
      '1 changed',
    );
    const newBranch = { event: { before: '0'.repeat(40), repository: { default_branch: 'main' } } };
    expect(runAction(shallowClone(origin), { ...inputs, args: 'radar' }, newBranch).summary).toContain('1 same');
    expect(runAction(origin, inputs)).toMatchObject({ status: '2', log: expect.stringContaining('"against"') });
  });

  test('checks and lints, and takes its inputs as text', async () => {
    const cwd = smallMod(['ant', 'bee']);
    writeFiles(cwd, { 'a $game/units/none.txt': '', 'mod/ta-raster.json': '{}' });
    const inputs = {
      'working-directory': 'mod',
      golden: '$(touch ran) x',
      game: '../a $game\n',
      args: `'a*'\n--strict`,
    };
    const failed = runAction(cwd, inputs);
    expect([failed.status, existsSync(join(failed.report, 'index.html'))]).toEqual(['1', true]);
    expect(failed.summary).toContain(
      `\nta-raster check . '--golden=$(touch ran) x' '--game=../a $game' 'a*' --update\n`,
    );
    await cli(['check', '.', '--golden', inputs.golden, '--update'], { cwd: join(cwd, 'mod') });
    expect(runAction(cwd, inputs).status).toBe('0');
    expect(runAction(cwd, { ...inputs, mode: 'lint' }).summary).toContain('lint passed');
    expect(runAction(cwd, { mode: 'other' }).status).toBe('2');
    expect(existsSync(join(cwd, 'mod/ran'))).toBe(false);
  });
});
