import { cpSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeHpi } from '../../scripts/writers/hpi.js';
import { openAssets } from '../../src/index.js';
import { parsed } from '../support/checks.js';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder, writeFiles } from '../support/files.js';
import { contentsOf, filesIn, plate, preloading, smallMod, unitFile } from '../support/small-mod.js';

const cli = useCli();
const posixTest = test.skipIf(process.platform === 'win32');
const numbered = (count: number) => Array.from({ length: count }, (_, at) => `u${String(at).padStart(4, '0')}`);

const patching = (code: string) =>
  preloading(`
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    import threads, { isMainThread } from 'node:worker_threads';
    function refuseModels() {
      const read = fs.readFileSync;
      fs.readFileSync = (file, ...rest) => {
        if (String(file).endsWith('.3do')) throw Object.assign(new Error('too many open files'), { code: 'EMFILE' });
        return read(file, ...rest);
      };
    }
    ${code};
    syncBuiltinESMExports();`);

describe('a worker that cannot work leaves its jobs to the main thread', () => {
  async function expectWholeRuns(options) {
    const cwd = smallMod(numbered(12));
    await cli(['batch', 'mod', '-o', 'one', '--jobs', '1'], { cwd });
    const batch = await cli(['batch', 'mod', '-o', 'out', '--jobs', '3'], { cwd, ...options });
    // The main thread may finish before a worker has failed, so there need be no note of that.
    expect(batch.status, batch.stderr).toBe(0);
    expect(contentsOf(cwd, 'out')).toEqual(contentsOf(cwd, 'one'));
    const wrong = ['check', 'mod', '--golden', 'one', '--heading', '30', '--jobs', '2', '--json'];
    const { status, statuses } = parsed(await cli(wrong, { cwd, ...options }));
    expect([status, ...Object.values(statuses)]).toEqual([1, ...Array(12).fill('changed')]);
  }

  test.each([
    ['exits at once', 'if (!isMainThread) process.exit(0)'],
    ['throws at once', 'if (!isMainThread) throw new Error()'],
    ['cannot be made', 'threads.Worker = function () { throw new Error() }'],
    ['has no file descriptors', 'if (!isMainThread) refuseModels()'],
  ])('when it %s', (_, code) => expectWholeRuns({ env: patching(code) }));

  posixTest('when its file is missing', async () => {
    const copy = tempFolder();
    cpSync(cli.folder(), join(copy, 'dist'), { recursive: true });
    cpSync(projectPath('package.json'), join(copy, 'package.json'));
    symlinkSync(projectPath('node_modules'), join(copy, 'node_modules'));
    rmSync(join(copy, 'dist/worker.js'));
    await expectWholeRuns({
      under: ['sh', '-c', 'node=$1; shift 2; exec "$node" "$0" "$@"', join(copy, 'dist/cli.cjs')],
    });
  });
});

test('a run whose main thread has no file descriptors says so, and gives no verdict', async () => {
  const run = await cli(['check', 'mod', '--golden', 'golden'], { cwd: smallMod(), env: patching('refuseModels()') });
  expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('raise "ulimit -n"') });
});

test.each([
  ['waits for what never comes', 'globalThis.setImmediate = () => {}'],
  ['is ended by other code', 'globalThis.setImmediate = () => process.exit(0)'],
  ['throws outside a promise', 'globalThis.setImmediate = () => process.nextTick(() => { throw new Error() })'],
])('a command that %s has status 2', async (_, code) => {
  for (const command of [
    ['render', 'mod', 'ant'],
    ['batch', 'mod', '-o', 'out'],
    ['check', 'mod', '--golden', 'golden'],
  ]) {
    const run = await cli(command, { cwd: smallMod(), env: preloading(code) });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('ended before it was finished') });
  }
});

const archiveOf = (name: string, size = 4) =>
  writeHpi({ [`units/${name}.fbi`]: unitFile(name), [`objects3d/${name}.3do`]: plate(size) });
const install = (count: number) =>
  smallMod([], Object.fromEntries(numbered(count).map((name) => [`mod/${name}.ufo`, archiveOf(name)])));

posixTest('an install of 2,000 archives is drawn with 1,024 open files', async () => {
  const cwd = install(2000);
  const under = ['sh', '-c', 'ulimit -n 1024 && exec "$@"', 'sh'];
  const { status, stderr } = await cli(['batch', 'mod', 'u*00', 'u*99', '-o', 'out', '--jobs', '4'], { cwd, under });
  expect(stderr).not.toMatch(/EMFILE|thread was lost/);
  expect(status).toBe(0);
  expect(filesIn(cwd, 'out')).toHaveLength(40);
});

test('an archive that was replaced while it was closed is not read by its old offsets', () => {
  const cwd = install(60);
  const assets = openAssets(join(cwd, 'mod'));
  try {
    assets.load('u0000');
    writeFiles(cwd, { next: writeHpi({ 'objects3d/u0020.3do': plate(9) }) });
    renameSync(join(cwd, 'next'), join(cwd, 'mod/u0020.ufo'));
    expect(() => assets.load('u0020')).toThrow(/changed while it was in use/);
    expect(assets.load('u0021').name).toBe('u0021');
  } finally {
    assets.close();
  }
});
