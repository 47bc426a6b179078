import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { useCli } from './support/cli.js';
import { projectPath, tempFolder, writeFiles } from './support/files.js';
import { changedSample, commit, git, lfsTest, withLfs } from './support/repository.js';
import { plate, smallMod } from './support/small-mod.js';

const cli = useCli();

const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8');
const action = parse(read(projectPath('action.yml')));

/** Runs the Action's shell steps as a runner would. Its checkout comes built, and other actions are passed over. */
function runAction(
  workspace: string,
  given: object,
  { event = {}, env = {}, strategy = {}, temp = tempFolder() } = {},
) {
  const checkout = tempFolder();
  cpSync(projectPath('.github'), join(checkout, '.github'), { recursive: true });
  symlinkSync(cli.folder(), join(checkout, 'dist'));
  writeFiles(temp, { summary: '', output: '' });
  const defaults = Object.entries<{ default: string }>(action.inputs).map(([name, input]) => [name, input.default]);
  const context = { inputs: { ...Object.fromEntries(defaults), ...given }, github: { event }, strategy };
  const lookUp = (path: string) => path.split('.').reduce((value, key) => value?.[key], context);
  const expand = (text = '') =>
    text.replace(/\$\{\{ (.+) }}/, (_, all) => all.split(' || ').map(lookUp).find(Boolean) ?? '');
  const runner = {
    GITHUB_ACTION_PATH: checkout,
    RUNNER_TEMP: temp,
    // The origins are folders, and git asks for this before it fetches a submodule from one.
    HOME: tempFolder({ '.gitconfig': '[protocol "file"]\nallow = always\n' }),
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

const urlOf = (origin: string) => pathToFileURL(origin).href;

/** What actions/checkout does: one commit, no branch, and Git LFS files only if they are asked for. */
function checkOut(origin: string, ref = 'HEAD', { lfs = false } = {}) {
  const workspace = tempFolder();
  git(workspace, 'init', '--quiet');
  git(workspace, 'remote', 'add', 'origin', urlOf(origin));
  if (lfs) git(workspace, 'lfs', 'install', '--local');
  git(workspace, 'fetch', '--quiet', '--no-tags', '--depth=1', 'origin', git(origin, 'rev-parse', ref));
  git(workspace, 'checkout', '--quiet', '--force', 'FETCH_HEAD');
  git(workspace, 'submodule', '--quiet', 'update', '--init', '--depth=1', '--recursive');
  return workspace;
}

/** A pull request whose commits change bee, while its base has gone on to change ant. */
function pullRequest(
  origin = smallMod(),
  change = (half: number) => writeFiles(origin, { 'mod/objects3d/bee.3do': plate(half) }),
) {
  git(commit(origin), 'switch', '--quiet', '--create', 'topic');
  for (const half of [1, 2, 3]) {
    change(half);
    commit(origin);
  }
  git(origin, 'switch', '--quiet', 'main');
  writeFiles(origin, { 'mod/objects3d/ant.3do': plate(9) });
  git(commit(origin), 'switch', '--quiet', '--create', 'merged');
  git(origin, 'merge', '--quiet', '--no-edit', 'topic');
  const [base, head] = ['main', 'topic'].map((name) => ({ sha: git(origin, 'rev-parse', name) }));
  return { origin, event: { pull_request: { base, head } } };
}

const REVIEW = { mode: 'review', source: 'mod' };

/** The status, and the rows of the summary's table. */
const verdictOf = ({ status, summary }) => [
  status,
  ...[...summary.matchAll(/^\| (\w+) \| ([a-z]+) \| [1-9]/gm)].map(([, name, state]) => `${state} ${name}`),
];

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

test('the vendored recipe runs only where it gets its secret', () => {
  const [, workflow] = /^```yaml\n(name: Pictures.*?)^```/ms.exec(read(projectPath('docs/ci.md'))) ?? [];
  const runs = new Function('github', `return ${parse(workflow).jobs.check.if}`);
  const pull = (from: string) => ({
    event_name: 'pull_request',
    event: { pull_request: { head: { repo: { full_name: from } } } },
  });
  const events = [{ event_name: 'push' }, pull('our/mod'), pull('a/fork')];
  const runsFor = (actor: string) => events.map((event) => runs({ ...event, actor, repository: 'our/mod' }));
  expect([runsFor('maker'), runsFor('dependabot[bot]')]).toEqual([
    [true, true, false],
    [false, false, false],
  ]);
});

describe.skipIf(process.platform === 'win32')('the Action', () => {
  test('reviews a push', () => {
    const origin = changedSample();
    const before = git(origin, 'rev-parse', 'HEAD~1');
    const push = runAction(checkOut(origin), REVIEW, { event: { before } });
    expect(push.status).toBe('0');
    expect(push.summary).toMatch(/objects3d\/wreck\.3do.*\| wreck \(feature\) \| changed/s);
    expect(['index.html', 'changes.png'].map((file) => existsSync(join(push.report, file)))).toEqual([true, true]);
    expect(runAction(origin, REVIEW)).toMatchObject({ status: '2', log: expect.stringContaining('"against"') });
  });

  test('reviews only what a branch has done, whichever commit is checked out', () => {
    const { origin, event } = pullRequest();
    const newBranch = { before: '0'.repeat(40), repository: { default_branch: 'main' } };
    const runs = [
      runAction(checkOut(origin, 'merged'), REVIEW, { event }),
      runAction(checkOut(origin, 'topic'), REVIEW, { event }),
      runAction(checkOut(origin, 'topic'), REVIEW, { event: newBranch }),
      runAction(checkOut(origin, 'topic'), { ...REVIEW, against: 'HEAD~2' }),
    ];
    expect(runs.map(verdictOf)).toEqual(Array(4).fill(['0', 'changed bee']));
    const direct = runAction(checkOut(origin, 'topic'), { ...REVIEW, against: 'main..' });
    expect(verdictOf(direct)).toEqual(['0', 'changed ant', 'changed bee']);
  });

  lfsTest.each([true, false])('reviews a changed Git LFS file, with lfs: %s', (lfs) => {
    const { origin, event } = pullRequest(withLfs(smallMod()));
    expect(verdictOf(runAction(checkOut(origin, 'merged', { lfs }), REVIEW, { event }))).toEqual(['0', 'changed bee']);
  });

  lfsTest('reviews a mod in a submodule, from outside it and from inside', () => {
    const mod = commit(withLfs(join(smallMod(), 'mod')));
    const origin = commit(tempFolder({ 'README.md': '' }));
    git(origin, 'submodule', 'add', '--quiet', urlOf(mod), 'mod');
    const before = git(commit(origin), 'rev-parse', 'HEAD');
    writeFiles(mod, { 'objects3d/bee.3do': plate(3) });
    commit(mod);
    git(origin, 'submodule', '--quiet', 'update', '--remote');
    commit(origin);
    for (const inputs of [REVIEW, { mode: 'review', 'working-directory': 'mod' }])
      expect(verdictOf(runAction(checkOut(origin), inputs, { event: { before } }))).toEqual(['0', 'changed bee']);
  });

  test('reviews in a container, where the checkout belongs to another user', () => {
    const { origin, event } = pullRequest();
    const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
    expect(verdictOf(runAction(checkOut(origin, 'merged'), REVIEW, { event, env }))).toEqual(['0', 'changed bee']);
  });

  test('under pull_request_target, refuses the base and reviews the head', () => {
    const { origin, event } = pullRequest();
    const env = { GITHUB_EVENT_NAME: 'pull_request_target', GITHUB_SHA: event.pull_request.base.sha };
    for (const mode of ['review', 'lint'])
      expect(runAction(checkOut(origin, 'main'), { ...REVIEW, mode }, { event, env }).status).toBe('2');
    for (const ref of ['topic', 'merged'])
      expect(verdictOf(runAction(checkOut(origin, ref), REVIEW, { event, env }))).toEqual(['0', 'changed bee']);
  });

  test('gives each use in a job, and each job of a matrix, an artifact of its own', () => {
    const { origin, event } = pullRequest();
    const [workspace, temp] = [checkOut(origin, 'merged'), tempFolder()];
    const strategy = { 'job-index': 1, 'job-total': 2 };
    const names = [{ temp }, { temp }, { strategy }].map(
      (job) => runAction(workspace, REVIEW, { event, ...job })['artifact-name'],
    );
    expect(names).toEqual(['ta-raster-review', 'ta-raster-review-2', 'ta-raster-review-job-2']);
  });

  test('checks and lints, and takes its inputs as text', async () => {
    const cwd = smallMod(['ant', 'bee']);
    const config = JSON.stringify({ rules: { 'missing-unit-picture': 'off' } });
    writeFiles(cwd, { 'a $game/units/none.txt': '', 'mod/ta-raster.json': config });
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
    expect(runAction(cwd, { ...inputs, mode: 'lint' }).summary).toContain('### ta-raster lint');
    expect(runAction(cwd, { mode: 'other' }).status).toBe('2');
    expect(existsSync(join(cwd, 'mod/ran'))).toBe(false);
  });
});
