import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useCli } from '../support/cli.js';
import { projectPath } from '../support/files.js';
import { filesIn, plate, preloading, smallMod } from '../support/small-mod.js';

const cli = useCli();
const onTerminal = { ...preloading('process.stderr.isTTY = process.stdout.isTTY = true'), TERM: 'xterm' };
/** Only one of its units lacks a texture, so it can be drawn. */
const modWithWarning = (texture = 'gone') => smallMod(undefined, { 'mod/objects3d/ant.3do': plate(4, { texture }) });

test('--version prints the version alone', async () => {
  const { version } = JSON.parse(readFileSync(projectPath('package.json'), 'utf8'));
  expect(await cli(['--version'])).toMatchObject({ status: 0, stdout: `${version}\n`, stderr: '' });
});

test('every command in the help has an example in its own', async () => {
  const { stdout, status } = await cli(['--help']);
  const names = [...stdout.split('Commands:')[1].matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  expect(status).toBe(0);
  expect(names).toEqual(expect.arrayContaining(['render', 'batch', 'demo']));
  for (const name of names.filter((each) => each !== 'help'))
    expect((await cli([name, '--help'])).stdout).toMatch(new RegExp(`Examples:\n {2}ta-raster ${name}`));
});

test.each([
  [[], 'Usage: ta-raster'],
  [['rendr'], 'Did you mean render?'],
  [['render', 'mod', 'ant', '--headng', '4'], 'Did you mean --heading?'],
  [['render', 'mod', 'ant', '--heading'], 'argument missing'],
  [['render', 'mod', 'ant', 'bee'], 'error: Only one name'],
  [['render', 'mod', 'ant', '--heading', '32768'], '"0x8000"'],
  [['render', 'mod', 'ant', '--kind', 'units'], 'Did you mean unit?'],
  [['render', 'mod', 'ant', '--structure', '--no-structure'], 'contradicts'],
  [['render'], 'No source was given'],
  [['render', 'nowhere'], 'nowhere'],
  [['batch', 'mod', '-o', '--json'], 'needs a value'],
  [['batch', 'mod', '-o', 'out', '--jobs', '0'], '--jobs must be a whole number from 1'],
  [['batch', 'mod', '-o', 'out', '--shard', '4/3'], '--shard must be i/n'],
])('%j cannot run, and says why without a stack', async (args, message) => {
  const { status, stdout, stderr } = await cli(args, { cwd: smallMod() });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
});

test('a warning fails only --strict, and --quiet hides it only when it does not fail', async () => {
  const cwd = modWithWarning();
  for (const command of [
    ['render', 'mod', 'ant'],
    ['batch', 'mod', '-o', 'out'],
  ]) {
    const run = (...flags: string[]) => cli([...command, ...flags], { cwd });
    expect(await run()).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining('warning: ') });
    expect(await run('--quiet')).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(await run('--quiet', '--strict')).toMatchObject({ status: 1, stderr: expect.stringContaining('gone') });
  }
});

test('colours show on a terminal only', async () => {
  const cwd = modWithWarning();
  const stderr = async (env: Record<string, string>, ...flags: string[]) =>
    (await cli(['batch', 'mod', '-o', 'out', ...flags], { cwd, env })).stderr;
  expect(await stderr({})).not.toMatch(/\p{Cc}\[/u);
  expect(await stderr(onTerminal)).toContain('[33mwarning:');
  expect(await stderr({ ...onTerminal, NO_COLOR: '1' })).not.toContain('[33m');
});

test('a picture is not printed on a terminal', async () => {
  const result = await cli(['render', 'mod', 'ant', '-o', '-'], { cwd: smallMod(), env: onTerminal });
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('terminal') });
});

test("a mod's text cannot drive the terminal", async () => {
  const cwd = modWithWarning('a\x1b[2Jb');
  const { stderr } = await cli(['render', 'mod', 'ant'], { cwd });
  expect(stderr).toContain('warning: ');
  expect(stderr).not.toContain('\x1b');
});

test('long output arrives whole, and a reader that leaves early is no error', async () => {
  const cwd = smallMod(Array.from({ length: 500 }, (_, at) => `u${at}`));
  const args = ['batch', 'mod', '-o', 'out', '--json', '--quiet'];
  const { child, finished } = cli.start(args, { cwd });
  child.stdout.destroy();
  expect(await finished).toMatchObject({ status: 0, stderr: '' });
  expect(filesIn(cwd, 'out')).toHaveLength(500);
  expect(JSON.parse((await cli(args, { cwd })).stdout).results).toHaveLength(500);
});
