import { expect, test } from 'vitest';
import { jobSummary } from '../../src/check/job-summary.js';
import { junitXml } from '../../src/check/junit.js';
import { acceptCommand } from '../../src/cli/command-lines.js';
import { useBrowser } from '../support/browser.js';
import { resultWith } from '../support/checks.js';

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
  const results = Array(2000).fill(resultWith({ message: '&'.repeat(5000) }));
  const summary = jobSummary(outcomeOf(results), Array(2000).fill('w'.repeat(5000)));
  expect(summary.length).toBeLessThan(2 ** 20);
  expect(summary).toContain('1950 more are not shown');
});

test('the accepting command drops what only reports, and puts --update before the names after --', () => {
  const argv = ['check', '--json', '--report', 'r', '--junit=j', '--no-update', '--shard', '1/2', '--', '-a', '--json'];
  expect(acceptCommand(argv, { env: {}, platform: 'linux' })).toBe('ta-raster check --shard 1/2 --update -- -a --json');
});

test('the accepting command is quoted for Windows, and goes through npx if the run did', () => {
  const argv = ['check', 'C:\\mod', 'C:\\my mod\\', 'a"b', 'arm*'];
  expect(acceptCommand(argv, { env: { npm_command: 'exec' }, platform: 'win32' })).toBe(
    'npx ta-raster check C:\\mod "C:\\my mod\\\\" "a\\"b" "arm*" --update',
  );
});
