import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acceptCommand } from '../../../src/cli/command-lines.js';
import { jobSummary, lintSummary } from '../../../src/tools/check/job-summary.js';
import { junitXml } from '../../../src/tools/check/junit.js';
import { groupByCause } from '../../../src/tools/check/outcome.js';
import { OutcomeText } from '../../../src/tools/check/summary.js';
import { useBrowser } from '../../support/browser.js';
import { resultWith } from '../../support/checks.js';
import { tempFolder } from '../../support/files.js';

const browserTest = useBrowser();

const outcomeOf = (results: ReturnType<typeof resultWith>[], accept?: string) => ({
  ...{ title: 'Units against golden', commonCauses: [], maxPixels: 0 },
  ...{ results, accept },
});

browserTest('JUnit XML is well formed whatever the names hold', async (open) => {
  const odd = '<a b="c">&]]>\n\t😀\0\x1b\ud800\uffff';
  const results = (['same', 'changed', 'error'] as const).map((status) =>
    resultWith({ name: odd, message: odd, status }),
  );
  const { page } = await open('about:blank');
  const found = await page.evaluate(
    (xml) => {
      const parsed = new DOMParser().parseFromString(xml, 'text/xml');
      const names = [...parsed.querySelectorAll('testcase')].map((one) => one.getAttribute('name'));
      return { names, counts: ['parsererror', 'failure', 'error'].map((tag) => parsed.querySelectorAll(tag).length) };
    },
    junitXml(outcomeOf(results), []),
  );
  expect(found).toEqual({ names: Array(3).fill('<a b="c">&]]>\n\t😀\\u0000\\u001b\\ud800\\uffff'), counts: [0, 1, 1] });
});

test("the job summary keeps a mod's text from becoming Markdown", () => {
  const results = [resultWith({ name: 'a|b\n*c*', message: '<img> ![x](http://y) `z`' })];
  const summary = jobSummary(outcomeOf(results, "ta-raster check '```'"), []);
  expect(summary).toContain('| a\\|b \\*c\\* | changed | 0 | &lt;img&gt; \\!\\[x\\](http\\://y) \\`z\\` |');
  expect(summary).toContain("````sh\nta-raster check '```'\n````");
});

test("the job summary stays within GitHub's limit", () => {
  const results = Array.from({ length: 2000 }, () => resultWith({ message: '&'.repeat(5000) }));
  const summary = jobSummary(outcomeOf(results), Array(2000).fill('w'.repeat(5000)));
  expect(summary.length).toBeLessThan(2 ** 20);
  expect(summary).toContain('1950 more are not shown');
});

test("so does lint's, which otherwise lists every finding", () => {
  const finding = { rule: 'lost-key', severity: 'warning', message: 'é|'.repeat(200) } as const;
  expect(lintSummary('', Array(300).fill(finding), false).match(/^\| warning \| `lost-key`/gm)).toHaveLength(300);
  const long = lintSummary('', Array(3000).fill(finding), true);
  expect(Buffer.byteLength(long)).toBeLessThan(2 ** 20);
  expect(long).toMatch(/lint failed.*more do not fit/s);
});

const named = { env: { TA_RASTER_COMMAND: 'ta-raster' }, argv: [] };

test('the accepting command drops what only reports, and puts --update before the names after --', () => {
  const argv = ['check', '--json', '--report', 'r', '--junit=j', '--no-update', '--shard', '1/2', '--', '-a', '--json'];
  expect(acceptCommand(argv, { ...named, platform: 'linux' })).toBe(
    'ta-raster check --shard 1/2 --update -- -a --json',
  );
});

test('the accepting command is quoted for Windows', () => {
  const argv = ['check', 'C:\\mod', 'C:\\my mod\\', 'a"b', 'arm*'];
  expect(acceptCommand(argv, { ...named, platform: 'win32' })).toBe(
    'ta-raster check C:\\mod "C:\\my mod\\\\" "a\\"b" "arm*" --update',
  );
});

test.skipIf(process.platform === 'win32')('the accepting command names the program as the shell can find it', () => {
  const top = tempFolder({ 'my tool/cli.cjs': '', 'other/ta-raster': '', 'usr/node': '' });
  const script = join(top, 'my tool/cli.cjs');
  for (const folder of ['bin', '_npx/node_modules/.bin']) {
    mkdirSync(join(top, folder), { recursive: true });
    symlinkSync(script, join(top, folder, 'ta-raster'));
  }
  const program = (folders: string[], env = {}) => {
    const PATH = folders.map((folder) => join(top, folder)).join(':');
    return acceptCommand([], { env: { ...env, PATH }, platform: 'linux', argv: ['/opt/node', script] });
  };
  expect(program(['bin'])).toBe('ta-raster --update');
  expect(program(['other', 'bin', 'usr'])).toMatch(/^node '.*my tool.cli.cjs' --update$/);
  expect(program(['_npx/node_modules/.bin', 'usr'], { npm_command: 'exec' })).toMatch(/^node '/);
  expect(program([])).toMatch(/^.opt.node '/);
});

const changedBy = (name: string, files: string[], pixels = 9) =>
  resultWith({ name, file: name, pixels, changes: files.map((file) => ({ file })) });

test('a result is under each of its changed files, and the widest cause comes first', () => {
  const results = [changedBy('both', ['a.3do', 'all.gaf']), changedBy('a', ['all.gaf']), changedBy('b', ['all.gaf'])];
  const groups = groupByCause(outcomeOf(results)).map(({ cause, results }) => [cause, results.map(({ name }) => name)]);
  expect(groups).toEqual([
    ['all.gaf', ['both', 'a', 'b']],
    ['a.3do', ['both']],
  ]);
});

test('the terminal and the job summary show a small change with a cause of its own among many larger ones', () => {
  const sharers = Array.from({ length: 150 }, (_, at) => changedBy(`u${at}`, ['all.gaf']));
  const outcome = outcomeOf([...sharers, changedBy('own', ['own.3do'], 1)]);
  const lines: string[] = [];
  new OutcomeText({ result: (line: string) => lines.push(line) } as never, outcome, {}).results();
  const entries = lines.filter((line) => line.startsWith('changed'));
  expect([entries.length, entries.at(-1)]).toEqual([100, 'changed own: ']);
  expect(jobSummary(outcome, [])).toContain('| own | changed | 1 |');
});
