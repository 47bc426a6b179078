import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder } from '../support/files.js';
import { contentsOf, preloading } from '../support/small-mod.js';

const cli = useCli();
const sample = projectPath('sample');
const limitedTo = (gigabytes: number) => ['sh', '-c', `ulimit -v ${(gigabytes * 1e9) / 1024} && exec "$@"`, 'sh'];

test("the command line turns on Node's compile cache, where there is one", async () => {
  const env = preloading("import module from 'node:module'; module.enableCompileCache = () => console.log('cached')");
  expect((await cli(['--version'], { env })).stdout).toMatch(/^cached\n\d/);
});

describe.runIf(process.platform === 'linux')('under ulimit -v', () => {
  test.each([2, 4, 8, 16])('of %i GB, a batch on two threads gives the same pictures', async (gigabytes) => {
    const cwd = tempFolder();
    const batch = ['batch', sample, '--size', '64', '--jobs', '2', '--quiet'];
    await cli([...batch, '-o', 'free'], { cwd });
    const run = await cli([...batch, '-o', 'limited'], { cwd, under: limitedTo(gigabytes) });
    expect(run).toMatchObject({ status: 0, stderr: '' });
    expect(contentsOf(cwd, 'limited')).toEqual(contentsOf(cwd, 'free'));
  });

  test('the status and the signals pass through', async () => {
    const [cwd, under] = [tempFolder(), limitedTo(4)];
    expect((await cli(['render', 'nowhere'], { under })).status).toBe(2);
    const slow = ['batch', sample, '-o', 'out', '--view', 'showcase', '--size', '1024', '--jobs', '1'];
    const { child, finished } = cli.start(slow, { cwd, under });
    await vi.waitUntil(() => existsSync(join(cwd, 'out/aircraft.png')), { timeout: 100_000 });
    child.kill('SIGTERM');
    expect((await finished).status).toBe(143);
  });

  test('the library names the cure, and the cure works', () => {
    const program = `
      const { openAssets, render } = await import('${pathToFileURL(join(cli.folder(), 'index.js'))}');
      try {
        console.log(render(openAssets(${JSON.stringify(sample)}).load('tank')).width > 0);
      } catch ({ code, message }) {
        console.log(code, message);
      }`;
    const [shell, ...limit] = limitedTo(4);
    const run = (...flags: string[]) =>
      String(spawnSync(shell, [...limit, process.execPath, ...flags, '--input-type=module', '-e', program]).stdout);
    const [, cure] = /^limit .*ulimit -v.* (--[\w-]+)/.exec(run()) ?? [];
    expect(run(cure)).toBe('true\n');
  });
});
