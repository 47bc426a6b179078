import { execFileSync } from 'node:child_process';
import { closeSync, constants, existsSync, mkdirSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { decodePng } from '../../src/formats/png.js';
import { useCli } from '../support/cli.js';
import { contentsOf, filesIn, plate, preloading, smallMod } from '../support/small-mod.js';

const cli = useCli();
const numbered = (count: number) => Array.from({ length: count }, (_, at) => `u${String(at).padStart(3, '0')}`);
const posixTest = test.skipIf(process.platform === 'win32');

/** Runs `code` on each thread just before a written file gets its name, `to`. */
const beforeRename = (code: string, setUp = '') =>
  preloading(`
    import fs from 'node:fs';
    import os from 'node:os';
    import { syncBuiltinESMExports } from 'node:module';
    import { isMainThread } from 'node:worker_threads';
    const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    const mark = (file) => fs.writeFileSync(file, '');
    const waitFor = (file) => { while (!fs.existsSync(file)) sleep(10) };
    ${setUp};
    const rename = fs.renameSync;
    fs.renameSync = (from, to) => { ${code}; rename(from, to); };
    syncBuiltinESMExports();`);

/** The main thread leaves the second job to a worker, which runs `code` in the middle of it. */
const inWorker = (code: string, setUp?: string) =>
  beforeRename(`if (isMainThread) waitFor('worked'); else { mark('worked'); ${code} }`, setUp);

const appears = (cwd: string, file: string) => vi.waitUntil(() => existsSync(join(cwd, file)), { timeout: 100_000 });
const statusesIn = (json: string) => JSON.parse(json).results.map(({ status }) => status);

test.each([[[]], [['--size', '32']]])('one job, two jobs and three shards give the same files: %j', async (look) => {
  const cwd = smallMod(numbered(40), { 'mod/objects3d/u001.3do': plate(4, { texture: 'gone' }) });
  const run = (...args: string[]) => cli(['batch', 'mod', '--json', ...look, ...args], { cwd });
  const one = await run('-o', 'one', '--jobs', '1');
  const two = await cli(['batch', 'mod', '--json', ...look, '-o', 'two', '--jobs', '2'], { cwd, env: inWorker('') });
  for (const shard of ['1/3', '2/3', '3/3']) await run('-o', 'shards', '--shard', shard);
  expect(filesIn(cwd, 'one')).toHaveLength(40);
  expect(contentsOf(cwd, 'two')).toEqual(contentsOf(cwd, 'one'));
  expect(contentsOf(cwd, 'shards')).toEqual(contentsOf(cwd, 'one'));
  expect(two.stdout).toBe(one.stdout);
});

test('a shard takes every n-th name, and an empty one succeeds', async () => {
  const cwd = smallMod(numbered(5));
  await cli(['batch', 'mod', '-o', 'out', '--shard', '2/3'], { cwd });
  expect((await cli(['batch', 'mod', '-o', 'out', '--shard', '9/9', '--jobs', '2'], { cwd })).status).toBe(0);
  expect(filesIn(cwd, 'out')).toEqual(['u001.png', 'u004.png']);
});

test('only a long batch starts workers, unless --jobs says otherwise', async () => {
  // Only the pictures move the clock, so the choice does not depend on how busy the machine is.
  const clock = `
    let now = 0;
    let threads = 0; // The first listens for Ctrl-C.
    process.uptime = () => now / 1000;
    process.on('worker', (worker) => { if (++threads > 1) mark('worked') })`;
  let cores = 4;
  const usesWorker = async (names: string[], ...args: string[]) => {
    const cwd = smallMod(names);
    const env = beforeRename('now += 100', `${clock}; os.availableParallelism = () => ${cores}`);
    await cli(['batch', 'mod', '-o', 'out', ...args], { cwd, env });
    return existsSync(join(cwd, 'worked'));
  };
  expect(await usesWorker(numbered(4))).toBe(false);
  expect(await usesWorker(numbered(20))).toBe(true);
  cores = 2;
  expect(await usesWorker(numbered(20))).toBe(false);
  expect(await usesWorker(numbered(100))).toBe(true);
  expect(await usesWorker(numbered(100), '--jobs', '1')).toBe(false);
  expect(await usesWorker(['ant', 'bee'], '--jobs', '2')).toBe(true);
});

test.each(['1', '2'])('a bug in one subject is reported as one and stops no other, with --jobs %s', async (jobs) => {
  const cwd = smallMod();
  const env = beforeRename("if (to.endsWith('ant.png')) throw new TypeError('planted')");
  const { status, stderr } = await cli(['batch', 'mod', '-o', 'out', '--jobs', jobs], { cwd, env });
  expect(status).toBe(1);
  expect(stderr).toMatch(/ant: This is a bug in ta-raster.*planted.*\n\s+at /s);
  expect(filesIn(cwd, 'out')).toEqual(['bee.png', 'cat.png']);
});

const quickWatch = 'const every = setInterval; globalThis.setInterval = (work) => every(work, 100)';

test.each([
  ['exits fails only its picture', inWorker('process.exit(7)'), 1, 'error'],
  ['hangs leaves its picture to the main thread', inWorker('for (;;);', quickWatch), 0, 'written'],
])('a worker that %s', async (_, env, ...expected) => {
  const cwd = smallMod(numbered(20));
  const { status, stdout } = await cli(['batch', 'mod', '-o', 'out', '--jobs', '2', '--json'], { cwd, env });
  expect([status, ...statusesIn(stdout).sort()]).toEqual([...expected, ...Array(19).fill('written')]);
  expect(filesIn(cwd, 'out').filter((file) => !file.endsWith('.png'))).toEqual([]);
});

test('a worker goes on while the main thread is held up in one job', async () => {
  const cwd = smallMod(numbered(40));
  const env = beforeRename("if (isMainThread) waitFor('out/u039.png')");
  expect((await cli(['batch', 'mod', '-o', 'out', '--jobs', '2'], { cwd, env })).status).toBe(0);
});

posixTest.each(['1', '2'])('a pipe that nothing reads fails only its picture, with --jobs %s', async (jobs) => {
  const cwd = smallMod();
  mkdirSync(join(cwd, 'out'));
  execFileSync('mkfifo', [join(cwd, 'out/bee.png')]);
  const { status, stdout } = await cli(['batch', 'mod', '-o', 'out', '--jobs', jobs, '--json'], { cwd });
  expect([status, ...statusesIn(stdout)]).toEqual([1, 'written', 'error', 'written']);
});

posixTest('so does a pipe whose reader stops reading', async () => {
  const cwd = smallMod();
  const pipe = join(cwd, 'out/bee.png');
  mkdirSync(join(cwd, 'out'));
  execFileSync('mkfifo', [pipe]);
  const held = openSync(pipe, constants.O_RDWR | constants.O_NONBLOCK);
  onTestFinished(() => closeSync(held));
  expect(() => {
    for (;;) writeSync(held, 'x');
  }).toThrow(/EAGAIN/);
  const env = preloading(
    "import { isMainThread } from 'node:worker_threads'; if (isMainThread) Atomics.wait = () => {}",
  );
  const { status, stdout } = await cli(['batch', 'mod', '-o', 'out', '--jobs', '1', '--json'], { cwd, env });
  expect([status, ...statusesIn(stdout)]).toEqual([1, 'written', 'error', 'written']);
});

posixTest.each([
  ['SIGINT', '1', 130],
  ['SIGINT', '2', 130],
  ['SIGTERM', '2', 143],
])('%s leaves only whole files, with --jobs %s', async (signal, jobs, status) => {
  const cwd = smallMod(numbered(300));
  // Each thread spends most of its time with a file half made.
  const env = beforeRename('sleep(200)');
  const { child, finished } = cli.start(['batch', 'mod', '-o', 'out', '--jobs', jobs], { cwd, env });
  await appears(cwd, 'out/u003.png');
  child.kill(signal);
  expect((await finished).status).toBe(status);
  const files = filesIn(cwd, 'out');
  expect(files.length).toBeLessThan(300);
  for (const file of files)
    expect(`${decodePng(readFileSync(join(cwd, 'out', file))).subject}.png`).toBe(`unit/${file}`);
});

posixTest('Ctrl-C, pressed again, ends a job that never would, and the next run clears what it left', async () => {
  const cwd = smallMod();
  const batch = ['batch', 'mod', '-o', 'out', '--jobs', '1'];
  const { child, finished } = cli.start(batch, { cwd, env: beforeRename("mark('stuck'); for (;;);") });
  await appears(cwd, 'stuck');
  const presses = setInterval(() => child.kill('SIGINT'), 300);
  await finished.finally(() => clearInterval(presses));
  expect(child.signalCode).toBe('SIGINT');
  expect((await cli(batch, { cwd })).status).toBe(0);
  expect(filesIn(cwd, 'out')).toEqual(['ant.png', 'bee.png', 'cat.png']);
});

posixTest('a disk that takes no more keeps the old pictures, and no part of a new one', async () => {
  const cwd = smallMod();
  await cli(['batch', 'mod', '-o', 'out'], { cwd });
  const before = contentsOf(cwd, 'out');
  const under = ['sh', '-c', 'ulimit -f 1 && exec "$@"', 'sh'];
  const { status, stderr } = await cli(['batch', 'mod', '-o', 'out', '--zoom', '16', '--heading', '30'], {
    cwd,
    under,
  });
  expect(status).toBe(1);
  expect(stderr).toContain(`Cannot write ${join('out', 'cat.png')}`);
  expect(contentsOf(cwd, 'out')).toEqual(before);
});
