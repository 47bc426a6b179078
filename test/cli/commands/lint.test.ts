import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write3do } from '../../../scripts/writers/3do.js';
import { writeHpi } from '../../../scripts/writers/hpi.js';
import { useCli } from '../../support/cli.js';
import { deck, fbi, game, gameFiles, model, unit } from '../../support/faulty-game.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { smallMod } from '../../support/small-mod.js';

const cli = useCli();
const AMBER = model(deck({ texture: 'gone' }));
const configured = (rules: object) => game({ ...AMBER, 'ta-raster.json': JSON.stringify({ source: '.', rules }) });

test('a clean mod passes --strict', async () => {
  const result = await cli(['lint', game(), '--strict']);
  expect(result).toMatchObject({ status: 0, stdout: '', stderr: 'Checked 1 unit: nothing is wrong.\n' });
});

test('an error fails; a warning fails only --strict, and only then passes --quiet', async () => {
  const cwd = game(AMBER);
  const line = expect.stringMatching(/^warning: .*texture gone .* \[missing-texture\]\n$/);
  expect(await cli(['lint', '.'], { cwd })).toMatchObject({ status: 0, stdout: line });
  expect(await cli(['lint', '.', '-q'], { cwd })).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(await cli(['lint', '.', '-q', '--strict'], { cwd })).toMatchObject({ status: 1, stdout: line });
  expect(await cli(['lint', game(unit('ObjectName=gone;'))])).toMatchObject({ status: 1 });
});

test('an unknown name cannot run', async () => {
  expect(await cli(['lint', game(), 'anx'])).toMatchObject({ status: 2, stderr: expect.stringContaining('mean ant?') });
});

test('--json has the findings, and nothing else even under GitHub Actions', async () => {
  const result = await cli(['lint', '.', '--json'], { cwd: game(AMBER), env: { GITHUB_ACTIONS: 'true' } });
  const place = { file: join('objects3d', 'ant.3do'), piece: 'deck', face: 0, texture: 'gone' };
  const findings = [{ rule: 'missing-texture', severity: 'warning', message: expect.any(String), ...place }];
  expect(JSON.parse(result.stdout)).toEqual({ formatVersion: 1, findings, skipped: [] });
  expect(result.stderr).toMatch(/^::warning file=objects3d\/ant.3do,title=missing-texture::/);
});

test('the config file turns a rule off, or sets its severity', async () => {
  const run = (setting: string) => cli(['lint', '--strict'], { cwd: configured({ 'missing-texture': setting }) });
  expect(await run('off')).toMatchObject({ status: 0, stdout: '' });
  expect(await run('note')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^note: /) });
  expect(await run('error')).toMatchObject({ status: 1, stdout: expect.stringMatching(/^error: /) });
});

test('an unknown rule is refused, with a near name', async () => {
  const result = await cli(['lint'], { cwd: configured({ 'missing-textures': 'off' }) });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean missing-texture') });
});

test('annotations are escaped, and placed from the workspace', async () => {
  const workspace = realpathSync(tempFolder());
  const cwd = join(workspace, 'a,b');
  const files = gameFiles({ ...unit('Side=ARM;;\nName=x;'), ...model(deck({ texture: '5%\n::error::x' })) });
  writeFiles(cwd, { ...files, 'old/a.ufo': writeHpi(files) });
  const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: workspace };
  expect((await cli(['lint', '.'], { cwd, env })).stdout.split('\n')).toEqual([
    expect.stringMatching(/^::warning file=a%2Cb\/objects3d\/ant.3do,title=missing-texture::.* 5%25%0A::error::x /),
    expect.stringMatching(/^::warning file=a%2Cb\/units\/ant.fbi,line=7,title=lost-key::/),
    '',
  ]);
  expect((await cli(['lint', 'old/a.ufo'], { cwd, env })).stdout).toContain('file=a%2Cb/old/a.ufo,title=lost-key::');
  expect((await cli(['lint', game(AMBER)], { cwd, env })).stdout).toMatch(/^::warning title=missing-texture::/);
});

test("a mod's control characters are not printed", async () => {
  const { stdout } = await cli(['lint', game(model(deck({ texture: 'a\x1b[2J\nb' })))]);
  expect(stdout).toContain('texture a\\x1b[2J\\x0ab is not found');
});

test('an annotation keeps its line when the config file changes its severity', async () => {
  const cwd = smallMod(['ant'], {
    'mod/units/ant.fbi': '[UNITINFO]{\nUnitName=ant;\nObjectName=ant;\nBMcode=1\nMaxDamage=5;}',
    'ta-raster.json': '{ "rules": { "lost-key": "error" } }',
  });
  const { stdout } = await cli(['lint', 'mod'], { cwd, env: { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: cwd } });
  expect(stdout).toContain('::error file=mod/units/ant.fbi,line=5,title=lost-key::');
});

test('a missing texture is printed once with its models, and the run ends with a count by rule', async () => {
  const cwd = game({
    ...AMBER,
    'objects3d/bee.3do': write3do(deck({ texture: 'GONE' })),
    'objects3d/cat.3do': write3do(deck({ texture: 'lost' })),
    'objects3d/dog.3do': write3do(deck({})),
  });
  const { stdout, stderr } = await cli(['lint', '.'], { cwd });
  expect(stdout.match(/texture gone.*/gi)).toEqual([expect.stringContaining('2 models use it: ant.3do, bee.3do.')]);
  expect(stderr).toMatch(/^ +2 missing-texture.*\n.*2 warnings\.\n$/);
  expect(JSON.parse((await cli(['lint', '.', '--json'], { cwd })).stdout).findings).toHaveLength(3);
});

test('bare faces are reported only if the config file asks', async () => {
  const rulesWith = async (rules: object) => {
    const cwd = game({ ...model(deck({})), 'ta-raster.json': JSON.stringify({ source: '.', rules }) });
    return JSON.parse((await cli(['lint', '--json'], { cwd })).stdout).findings.map(({ rule }) => rule);
  };
  expect([await rulesWith({}), await rulesWith({ 'undrawn-face': true })]).toEqual([[], ['undrawn-face']]);
});

test('the subjects that a missing base game leaves unseen are said once', async () => {
  const units = Object.fromEntries([...'abcd'].map((name) => [`units/${name}.fbi`, fbi('', name)]));
  const { status, stderr } = await cli(['lint', tempFolder(units)]);
  expect([status, stderr.match(/Skipped/g)?.length]).toEqual([1, 1]);
});

test('a series of one fault is printed once with all its names, but an error or a likely typo stands alone', async () => {
  const names = ['bee', 'cat', 'dog', 'elk'];
  const units = Object.fromEntries(
    names.map((name) => [`units/${name}.fbi`, fbi(`ObjectName=ant; Corpse=${name}_dead;`, name)]),
  );
  const cwd = game({
    ...units,
    ...model(deck(undefined, { children: names.map((name) => ({ ...deck(undefined, { selection: 0 }), name })) })),
    'features/f.tdf': [...names, 'anx'].map((name) => `[${name}1]{ object=${name}; }`).join(''),
  });
  const lines = async (...args: string[]) => (await cli(['lint', '.', ...args], { cwd })).stdout.trim().split('\n');
  expect(await lines()).toEqual([
    ...Array(8).fill(expect.stringMatching(/^error: .*\[missing-(script|corpse)\]$/)),
    expect.stringContaining('Did you mean ant?'),
    expect.stringMatching(/bee\.3do is not found.* The same goes for 3 more models: cat, dog, elk\./),
    expect.stringMatching(/piece bee: .* 3 more pieces: cat \(face 0\), dog \(face 0\), elk \(face 0\)\./),
    expect.stringMatching(/bee\.pcx .* 3 more units: cat, dog, elk\./),
  ]);
  expect(await lines('--engine', 'spring')).toContainEqual(
    expect.stringMatching(/bee\.cob.* 3 more units: cat, dog, elk\./),
  );
  expect(JSON.parse((await lines('--json')).join('')).findings).toHaveLength(21);
});

test('a config file that is not UTF-8 is named as the cause', async () => {
  const run = (encoding: BufferEncoding) =>
    cli(['lint'], { cwd: game({ 'ta-raster.json': Buffer.from('{ "source": "café" }', encoding) }) });
  expect((await run('latin1')).stderr).toMatch(/^warning: ta-raster.json: this is not UTF-8/);
  expect(await run('utf16le')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('UTF-16 without a byte order mark'),
  });
});
