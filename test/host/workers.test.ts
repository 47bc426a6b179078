import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { decodePng } from '../../src/formats/png.js';
import { useCli } from '../support/cli.js';
import { contentsOf, filesIn, plate, preloading, smallMod } from '../support/small-mod.js';

const cli = useCli();
const numbered = (count: number) => Array.from({ length: count }, (_, at) => `u${String(at).padStart(3, '0')}`);
const posixTest = test.skipIf(process.platform === 'win32');

/**
 * Runs `code` on every thread just before a written file gets its name, `to`. The machine has four cores and a clock
 * that only `code` moves, as `now`, so that the runner's choices do not depend on how busy the real one is.
 */
const beforeRename = (code: string) =>
  preloading(`
    import fs from 'node:fs';
    import os from 'node:os';
    import { syncBuiltinESMExports } from 'node:module';
    import { isMainThread } from 'node:worker_threads';
    let now = 0;
    process.uptime = () => now / 1000;
    os.availableParallelism = () => 4;
    const rename = fs.renameSync;
    fs.renameSync = (from, to) => { ${code}; rename(from, to); };
    syncBuiltinESMExports();`);

test.each([[[]], [['--size', '32']]])('one job, two jobs and three shards give the same files: %j', async (look) => {
  const cwd = smallMod(numbered(40), { 'mod/objects3d/u001.3do': plate(4, { texture: 'gone' }) });
  const run = (...args: string[]) => cli(['batch', 'mod', '--json', ...look, ...args], { cwd });
  const one = await run('-o', 'one', '--jobs', '1');
  const two = await run('-o', 'two', '--jobs', '2');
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
  const env = beforeRename("now += 100; if (!isMainThread) fs.writeFileSync('worked', '')");
  const usesWorker = async (names: string[], ...args: string[]) => {
    const cwd = smallMod(names);
    await cli(['batch', 'mod', '-o', 'out', ...args], { cwd, env });
    return existsSync(join(cwd, 'worked'));
  };
  expect(await usesWorker(numbered(6))).toBe(false);
  expect(await usesWorker(numbered(20))).toBe(true);
  expect(await usesWorker(numbered(20), '--jobs', '1')).toBe(false);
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

test('a worker that dies fails only the picture that it was drawing', async () => {
  const cwd = smallMod(numbered(20));
  const env = beforeRename("if (to.endsWith('u000.png')) process.exit(7)");
  const { status, stdout } = await cli(['batch', 'mod', '-o', 'out', '--jobs', '2', '--json'], { cwd, env });
  const { results } = JSON.parse(stdout);
  expect([status, ...results.map((result) => result.status)]).toEqual([1, 'error', ...Array(19).fill('written')]);
  expect(results[0].message).toContain('it exited with status 7');
  expect(filesIn(cwd, 'out').filter((file) => !file.endsWith('.png'))).toEqual([]);
});

posixTest.each(['1', '2'])('Ctrl-C leaves only whole files, with --jobs %s', async (jobs) => {
  const cwd = smallMod(numbered(300));
  // Each thread spends most of its time with a file half made.
  const env = beforeRename('now += 200; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200)');
  const { child, finished } = cli.start(['batch', 'mod', '-o', 'out', '--jobs', jobs], { cwd, env });
  await vi.waitUntil(() => existsSync(join(cwd, 'out/u000.png')), { timeout: 60_000 });
  child.kill('SIGINT');
  expect((await finished).status).toBe(130);
  const files = filesIn(cwd, 'out');
  expect(files.length).toBeLessThan(300);
  for (const file of files)
    expect(`${decodePng(readFileSync(join(cwd, 'out', file))).subject}.png`).toBe(`unit/${file}`);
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
