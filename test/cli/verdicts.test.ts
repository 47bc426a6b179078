import { expect, test } from 'vitest';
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
