import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodePng } from '../../src/index.js';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder } from '../support/files.js';

const cli = useCli();
const SAMPLE = projectPath('sample');

const modOverSample = (more) =>
  tempFolder({
    ...Object.fromEntries(
      ['factory', 'tank'].map((name) => [`mod/units/${name}.fbi`, readFileSync(join(SAMPLE, `units/${name}.fbi`))]),
    ),
    ...more,
  });

test.each([
  ['build pictures', { view: 'showcase' }],
  ['shots', { effects: true, action: 'fire', tick: 40 }],
  ['deaths', { action: 'die' }],
])('a vendored base has all that %s need', async (_, look) => {
  const cwd = modOverSample({ 'ta-raster.json': JSON.stringify(look) });
  await cli(['vendor', 'mod', '--game', SAMPLE, '-o', 'base'], { cwd });
  await cli(['check', 'mod', '--game', SAMPLE, '--golden', 'golden', '--update'], { cwd });
  const { stdout } = await cli(['check', 'mod', '--game', 'base', '--golden', 'golden', '--json'], { cwd });
  expect(JSON.parse(stdout).results.map(({ status }) => status)).toEqual(['same', 'same']);
});

test('batch gives the land of each result', async () => {
  const run = ['batch', SAMPLE, 'tank', '--view', 'showcase', '--land', 'snow', '-o', 'out', '--json'];
  expect(JSON.parse((await cli(run, { cwd: tempFolder() })).stdout).results).toMatchObject([{ land: 'snow' }]);
});

test('several names make one picture, with room for each', async () => {
  const cwd = tempFolder();
  await cli(['render', SAMPLE, 'scout', 'tank', 'walker', '--view', 'showcase', '-o', 'sizes.png'], { cwd });
  expect(decodePng(readFileSync(join(cwd, 'sizes.png')))).toMatchObject({ width: 768, height: 256 });
});

test('render says when a unit does not fit at its scale', async () => {
  const at = async (scale) =>
    (await cli(['render', SAMPLE, 'factory', '--size', '64', '--scale', scale], { cwd: tempFolder() })).stderr;
  expect(await at('4')).toContain('--scale 4');
  expect(await at('0.2')).not.toContain('--scale');
});
