import { expect, test } from 'vitest';
import { jsonDocument, printable } from '../../src/diagnostics/printer.js';
import { useCli } from '../support/cli.js';
import { plate, smallMod, unitFile } from '../support/small-mod.js';

const cli = useCli();
const OBEYED = /^\s*::|##\w*\[|[^\P{Cc}\n\t]/mu;

const CASES = [
  ['::error::x', '\\x3a:error::x'],
  ['a\n \t\u00a0::error::x', 'a\n \t\u00a0\\x3a:error::x'],
  ['\u200b:\u00ad:error::x', '\u200b\\x3a\u00ad:error::x'],
  ['a\r::b\x85::c\u2028::d', 'a\\x0d::b\\x85::c\\u2028::d'],
  ['a ###[error]x ##vso[task.complete]', 'a ###\\x5berror]x ##vso\\x5btask.complete]'],
  ['\\##[\x1b[2J\x9b\u202e', '\\##\\x5b\\x1b[2J\\x9b\\u202e'],
  ['a::b #[1] ## [é]\n\t: c', 'a::b #[1] ## [é]\n\t: c'],
];

test.each(CASES)('%j is printed as %j', (text, printed) => {
  expect(printable(text)).toBe(printed);
});

test.each(CASES)('%j keeps its meaning in JSON', (text) => {
  const fields = { [text]: [text, '##', []] };
  expect(jsonDocument(fields)).not.toMatch(OBEYED);
  expect(JSON.parse(jsonDocument(fields))).toEqual({ formatVersion: 1, ...fields });
});

const mod = () =>
  smallMod(undefined, {
    'mod/units/bad.fbi': unitFile('bad', 'a\n::error::x ##[error]y'),
    'mod/units/odd.fbi': unitFile('odd##[error]', 'ant'),
    'mod/objects3d/ant.3do': plate(4, { texture: '##[error]z' }),
  });

test.each([
  ['render', 'mod', 'bad'],
  ['render', 'mod', 'odd##[erro]'],
  ['render', 'mod', 'ant', '-o', '##[error].png'],
  ['render', 'mod', '--x\n::error::x'],
  ['batch', 'mod', '-o', 'out'],
  ['batch', 'mod', '-o', 'out', '--json'],
  ['check', 'mod', '--golden', 'golden'],
  ['inspect', 'mod', 'ant'],
  ['lint', 'mod'],
])('%s %s %j %s prints nothing that a runner obeys', async (...args) => {
  const { stdout, stderr } = await cli(args, { cwd: mod() });
  expect(stdout + stderr).toMatch(/error\]|:error::/);
  expect(`${stdout}\n${stderr}`).not.toMatch(OBEYED);
});

test("a mod's line break does not split a message", async () => {
  const { stderr } = await cli(['render', 'mod', 'bad'], { cwd: mod() });
  expect(stderr).toMatch(/^error: .*a\\x0a::error::x.*\n$/);
});

test('our own annotations are commands, and hold no other', async () => {
  const { stdout } = await cli(['lint', 'mod'], { cwd: mod(), env: { GITHUB_ACTIONS: 'true' } });
  for (const line of stdout.trimEnd().split('\n')) {
    expect(line).toMatch(/^::(error|warning|notice) .*title=[\w-]+::/);
    expect(line.slice(2)).not.toMatch(OBEYED);
  }
});
