import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodePcx } from '../../../src/formats/pcx.js';
import { decodePng, encodePng } from '../../../src/formats/png.js';
import { openStore } from '../../../src/node/disk.js';
import { zoomed } from '../../../src/render/compose.js';
import { render } from '../../../src/render/render.js';
import { useCli } from '../../support/cli.js';
import { projectPath, tempFolder } from '../../support/files.js';
import { screenshotOf } from '../../support/screenshots.js';

const cli = useCli();
const SAMPLE = projectPath('sample');
const picture = render(openStore(SAMPLE).load('tank'), { heading: '0x0a37', team: 2 });
const shot = screenshotOf(picture, { x: 90, y: 110 });
const drawn = picture.pixels.filter((index) => index !== 1).length;
const MATCH = ['match', SAMPLE, 'tank', '--screenshot', 'shot.png', '--near', '95,104'];
const withShot = (more = {}) => tempFolder({ 'shot.png': encodePng(shot), ...more });

test('an exact match gives status 0, and a command that draws the picture', async () => {
  const cwd = withShot({ 'ta-raster.json': JSON.stringify({ heading: 90, team: 2, zoom: 3 }) });
  const { status, stdout } = await cli([...MATCH, '--json'], { cwd });
  const result = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(result).toMatchObject({ formatVersion: 1, hotspot: { x: 90, y: 110 }, drawn, equal: drawn });
  expect(result.heading).toMatch(/^0x0a[0-9a-f]{2}$/);

  await cli(['render', SAMPLE, ...result.render.slice(result.render.indexOf(' tank ') + 1).split(' ')], { cwd });
  expect(decodePng(readFileSync(join(cwd, 'tank.png'))).pixels).toEqual(picture.pixels);
});

test('any other gives status 1, what to try, and the overlay', async () => {
  const cwd = withShot();
  const { status, stdout, stderr } = await cli([...MATCH, '--heading', '0xa37', '-o', 'out/overlay.png'], { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^unit tank: heading 0x0a37 \(14.4°\), hotspot 90,110\nNot exact, by \d+ pixels/);
  expect(stdout).toMatch(/cli.cjs\S? render/);
  expect(stderr).toContain('--team');
  expect(decodePng(readFileSync(join(cwd, 'out', 'overlay.png'))).width).toBeGreaterThan(picture.width * 3);
});

test('reads a PCX, as the game writes', async () => {
  const cwd = tempFolder({ 'SHOT0001.PCX': encodePcx(shot, shot.palette) });
  const { status } = await cli([...MATCH.with(4, 'SHOT0001.PCX'), '--team', '2'], { cwd });
  expect(status).toBe(0);
});

test('says that a screenshot is scaled', async () => {
  const cwd = tempFolder({ 'shot.png': encodePng(zoomed(shot, 2)) });
  const { status, stderr } = await cli(MATCH.with(6, '180,220'), { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/warning: shot.png: .*enlarged 2 times/)]);
});

test.each([
  [MATCH.slice(0, 3), '--screenshot FILE'],
  [MATCH.slice(0, 5), '--near X,Y'],
  [MATCH.with(4, 'gone.png'), 'Cannot read gone.png'],
  [MATCH.with(4, 'photo.png'), 'photo.png: this is a JPEG, which is lossy'],
  [[...MATCH, '-o', 'shot.png'], 'would overwrite the screenshot'],
  [[...MATCH, '-o', 'overlay.gif'], 'End it in .png'],
  [[...MATCH, '--shadow'], '--shadow'],
  [[...MATCH, '--size', '64'], '--size'],
])('refusal %#', async (args, message) => {
  const { status, stderr } = await cli(args, { cwd: withShot({ 'photo.png': Uint8Array.of(255, 216, 255, 224) }) });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
