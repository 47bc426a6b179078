import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodePcx } from '../../../src/formats/pcx.js';
import { decodePng, encodePng } from '../../../src/formats/png.js';
import { openStore } from '../../../src/host/store.js';
import { render } from '../../../src/library.js';
import { zoomed } from '../../../src/views/sheet.js';
import { useCli } from '../../support/cli.js';
import { projectPath, tempFolder } from '../../support/files.js';
import { screenshotOf } from '../../support/screenshots.js';
import { preloading } from '../../support/small-mod.js';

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

test('lists the unequal pixels by piece and texture, with their colours', async () => {
  const args = [...MATCH, '--heading', '0xa37'];
  const { drawn, equal, unequal } = JSON.parse((await cli([...args, '--json'], { cwd: withShot() })).stdout);
  const textures = openStore(SAMPLE)
    .load('tank')
    .mesh.pieces.flatMap(({ faces }) => faces.map(({ texture }) => texture));
  const ofTeam = textures.filter((texture) => texture?.kind === 'team').map((texture) => texture?.name);
  expect(unequal.parts.reduce((sum: number, { pixels }: { pixels: number }) => sum + pixels, 0)).toBe(drawn - equal);
  for (const { texture } of unequal.parts) expect(ofTeam).toContain(texture);
  const [{ ours, theirs, pixels }] = unequal.changes;
  expect((await cli(args, { cwd: withShot() })).stdout).toContain(`changes: ${ours} → ${theirs} (${pixels})`);
});

test('takes several rectangles and a pose file', async () => {
  const pose = { slots: [{ piece: 'turret', turn: [0, 9000, 0] }] };
  const aimed = screenshotOf(render(openStore(SAMPLE).load('tank'), { heading: 40, pose }), { x: 90, y: 110 });
  for (const y of [108, 112]) aimed.pixels.fill(250, y * 200 + 88, y * 200 + 92);
  const cwd = tempFolder({ 'shot.png': encodePng(aimed), 'aim.json': JSON.stringify(pose) });
  const flags = ['--pose', 'aim.json', '--ignore', '88,108,92,109', '--ignore', '88,112,92,113', '--json'];
  const { status, stdout } = await cli([...MATCH, ...flags], { cwd });
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    { hidden: 8, render: expect.stringContaining('--pose aim.json') },
  ]);
});

test("without a point it searches everywhere, whatever the config file's look", async () => {
  const cwd = withShot({ 'ta-raster.json': JSON.stringify({ team: 5, heading: 90 }) });
  const { status, stdout } = await cli(['match', SAMPLE, '--screenshot', 'shot.png', '--json', '-o', 'all.png'], {
    cwd,
  });
  const level = { pitch: '0x0000', bank: '0x0000' };
  expect([status, JSON.parse(stdout).found]).toMatchObject([
    0,
    [{ name: 'tank', kind: 'unit', team: 2, ...level, hotspot: { x: 90, y: 110 }, drawn, equal: drawn }],
  ]);
  expect(decodePng(readFileSync(join(cwd, 'all.png')))).toMatchObject({ width: 200, height: 200 });
});

test('a long search shows its progress', async () => {
  const env = preloading('let now = 0; process.uptime = () => (now += 60)');
  const { stderr } = await cli(MATCH.slice(0, 5).with(2, 't*'), { cwd: withShot(), env });
  expect(stderr).toMatch(/1\/2 subjects.*\d leads/s);
});

test('finding nothing gives status 1, and the fault of the capture', async () => {
  const cwd = tempFolder({ 'shot.png': encodePng(zoomed(shot, 2)) });
  const { status, stdout, stderr } = await cli(MATCH.slice(0, 5), { cwd });
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringMatching(/enlarged 2 times.*Found nothing/s)]);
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
  [[...MATCH.slice(0, 5), '--radius', '9'], '--near X,Y'],
  [MATCH.with(4, 'gone.png'), 'Cannot read gone.png'],
  [MATCH.with(4, 'photo.png'), 'photo.png: this is a JPEG, which is lossy'],
  [[...MATCH, '-o', 'shot.png'], 'shot.png is an input'],
  [[...MATCH, '-o', 'overlay.gif'], 'End it in .png'],
  [[...MATCH, '--shadow'], '--shadow'],
  [[...MATCH, '--size', '64'], '--size'],
])('refusal %#', async (args, message) => {
  const { status, stderr } = await cli(args, { cwd: withShot({ 'photo.png': Uint8Array.of(255, 216, 255, 224) }) });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
