import { expect, test } from 'vitest';
import { writeCob } from '../../scripts/writers/cob.js';
import { gaf } from '../assets/fixtures.js';
import { useCli } from '../support/cli.js';
import { writeFiles } from '../support/files.js';
import { commit } from '../support/repository.js';
import { plate, smallMod, unitFile } from '../support/small-mod.js';

const cli = useCli();

test.each([
  ['edits', { 'patch/objects3d/ant.3do': plate(10) }],
  ['adds', {}],
])("a review takes the game's unit whose model the mod %s, and no other", async (_, before) => {
  const cwd = commit(smallMod(['ant', 'bee'], { 'patch/objects3d/rock.3do': plate(6), ...before }));
  writeFiles(cwd, { 'patch/objects3d/ant.3do': plate(20) });
  const run = await cli(['check', 'patch', '--game', 'mod', '--against', 'main', '--json'], { cwd });
  const units = JSON.parse(run.stdout).results.filter(({ kind }) => kind === 'unit');
  expect(units).toMatchObject([{ name: 'ant', status: 'changed' }]);
  expect(run.status).toBe(1);
});

test.each([
  ['warning', 0],
  ['error', 1],
])('a rule that is set to %s gives status %i', async (level, status) => {
  const cwd = smallMod(['ant'], {
    'mod/units/bee.fbi': unitFile('bee'),
    'mod/objects3d/bee.3do': plate(6),
    'ta-raster.json': JSON.stringify({ rules: { 'missing-script': level } }),
  });
  for (const line of ['batch mod -o out', 'check mod --golden out', 'render mod bee']) {
    const run = await cli(line.split(' '), { cwd });
    expect(run.status, run.stderr).toBe(status);
  }
});

const warningsOf = async (line: string, cwd: string) => {
  const run = await cli([...line.split(' '), '--json'], { cwd });
  const { warnings, findings = warnings } = JSON.parse(run.stdout);
  return { status: run.status, of: (rule: string) => findings.filter((finding) => finding.rule === rule) };
};

test('a pattern of an override that picks no subject is named, and one that this run does not draw is not', async () => {
  const overrides = [
    { match: ['ant', 'bea*'], heading: 90 },
    { match: ['cat', 'ROCK'], heading: 45 },
  ];
  const cwd = smallMod(undefined, {
    'mod/objects3d/rock.3do': plate(6),
    'ta-raster.json': JSON.stringify({ overrides }),
  });
  for (const line of ['batch mod -o out', 'batch mod ant -o out', 'check mod --golden out']) {
    const { status, of } = await warningsOf(`${line} --strict`, cwd);
    expect(of('unmatched-override')).toMatchObject([{ message: expect.stringContaining('"bea*"') }]);
    expect(status).toBe(1);
  }
});

const paint = (color: number) => gaf({ paint: color });

test.each([
  ['model', { 'patch/objects3d/ant.3do': plate(9) }],
  ['script', { 'patch/scripts/ant.cob': writeCob({ functions: { Create: [] } }) }],
  ['texture', { 'patch/textures/other.gaf': paint(60) }],
])("a mod that replaces a %s of the game's unit is told that the unit was not looked at", async (_, files) => {
  const cwd = smallMod(['ant', 'bee'], {
    'mod/objects3d/ant.3do': plate(4, { texture: 'paint' }),
    'mod/textures/stock.gaf': paint(50),
    'patch/objects3d/rock.3do': plate(6),
    ...files,
  });
  const lines = ['batch patch -o out', 'check patch --golden out', 'lint patch'].map((line) => `${line} --game mod`);
  const message = expect.stringContaining('(ant)');
  for (const line of lines)
    expect((await warningsOf(line, cwd)).of('unseen-subjects')).toMatchObject([{ severity: 'warning', message }]);
  expect((await warningsOf(`${lines[1]} --strict`, cwd)).status).toBe(1);
  expect((await warningsOf(`${lines[2]} --all-layers`, cwd)).of('unseen-subjects')).toEqual([]);

  writeFiles(cwd, { 'patch/units/own.fbi': unitFile('own', 'rock') });
  expect((await warningsOf(lines[2], cwd)).of('unseen-subjects')).toMatchObject([{ severity: 'note', message }]);
});
