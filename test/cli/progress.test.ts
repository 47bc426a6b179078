import { expect, test } from 'vitest';
import { tracked, watchProgress } from '../../src/diagnostics/progress.js';
import { useCli } from '../support/cli.js';
import { projectPath } from '../support/files.js';
import { preloading } from '../support/small-mod.js';

const cli = useCli();
const sample = projectPath('sample');

/** A minute passes at each look at the clock, so all work is long. */
const SLOW = 'let now = 0; process.uptime = () => (now += 60);';
const inLog = preloading(SLOW);
const onTerminal = { ...preloading(`${SLOW} process.stderr.isTTY = true`), TERM: 'xterm' };

test('stages nest, and end however their loops end', () => {
  const seen: string[] = [];
  const stop = watchProgress((stages) => seen.push(stages.map(({ what, done }) => what + done).join(' ')));
  for (const _ of tracked('a', [1, 2])) for (const inner of tracked('b', [1, 2, 3])) if (inner === 2) break;
  for (const _ of tracked('c', [1]));
  stop();
  for (const _ of tracked('d', [1]));
  expect(seen).toEqual(['a0', 'a0 b0', 'a0 b1', 'a1', 'a1 b0', 'a1 b1', 'c0']);
});

test.each([
  [['batch', sample, '-o', 'out', '--jobs', '1'], /\d\/\d+ pictures/],
  [['render', sample, 'walker', '--size', '32', '--frames', '5'], /\d\/5 frames/],
  [['export', sample, 'tank', 'boat', '-o', 'out'], /1\/2 subjects/],
  [['render', sample, 'tank', '--view', 'showcase', '--size', '512'], /\d\/512 rows/],
  [['render', sample, 'landing', '--frames', '3'], /2\/3 frames/],
  [['export', sample, 'tank'], /1\/\d actions/],
  [['lint', sample], /\d\/\d+ subjects/],
])('long work shows progress: %j', async (args, counts) => {
  expect((await cli(args, { env: inLog })).stderr).toMatch(counts);
});

test.skipIf(process.platform === 'win32')('one Ctrl-C stops a batch in the middle of a picture', async () => {
  // Each step is held up, so that the picture would take minutes.
  const env = preloading(`${SLOW} const { uptime } = process;
    process.uptime = () => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100), uptime());`);
  const args = ['batch', sample, 'walker', '-o', 'out', '--size', '16', '--frames', '2000'];
  const { child, finished } = cli.start(args, { env });
  await new Promise((resolve) => child.stderr.on('data', (text) => /[2-9]\d\/2000/.test(text) && resolve(text)));
  child.kill('SIGINT');
  expect((await finished).status).toBe(130);
});

test('it is a bar only on a terminal, and --quiet hides it', async () => {
  const batch = ['batch', sample, '-o', 'out', '--jobs', '1'];
  expect((await cli(batch, { env: onTerminal })).stderr).toMatch(/░ 0\/\d+ pictures/);
  expect((await cli(batch, { env: inLog })).stderr).not.toMatch(/░|\p{Cc}\[/u);
  expect((await cli([...batch, '--quiet'], { env: onTerminal })).stderr).toBe('');
});
