import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { describePixel } from '../../../src/analysis/inspect/pixel.js';
import { decodePng } from '../../../src/formats/png.js';
import { render } from '../../../src/library.js';
import { explain } from '../../../src/views/explain.js';
import { eventually, useBrowser } from '../../support/browser.js';
import { useCli } from '../../support/cli.js';
import { mapFiles, sampleCopy, spawnExplorer, startExplorer } from '../../support/explorer.js';
import { writeFiles } from '../../support/files.js';
import { plate, unitFile } from '../../support/small-mod.js';
import { explorerOpener, listed, parameter } from './support.js';

const cli = useCli();
const browserTest = useBrowser();
const explore = explorerOpener(cli);

browserTest('searches and filters the list, and asks no one but its server', async (open) => {
  const { url, page, requests, shows } = await explore(open, '');
  await shows('aircraft');
  await page.getByRole('searchbox').fill('twin MASTIFF');
  await eventually(() => listed(page)).toEqual(['tank · unit']);
  await eventually(() => page.locator('.thumbnail img').evaluate((image) => image.naturalWidth)).toBe(96);
  await page.locator('.subject-row').click();
  await shows('tank');
  await page.getByRole('searchbox').fill('zzz');
  await page.getByRole('button', { name: 'Show everything' }).click();
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('weapon');
  await eventually(() => listed(page)).toEqual(['bomb · weapon', 'missile · weapon']);
  expect(requests.filter((request) => !request.replace('blob:', '').startsWith(url))).toEqual([]);
});

browserTest('draws only the thumbnails in sight, of 2,000', async (open) => {
  const model = plate(6);
  const cwd = sampleCopy(
    Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`mod/objects3d/z${at}.3do`, model])),
  );
  const { page, requests, shows } = await explore(open, '?name=tank', { cwd });
  await page.locator('.thumbnail img').first().waitFor();
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('model');
  await page.getByRole('listbox').press('End');
  await shows('z999');
  await page.locator('[aria-selected=true] img').waitFor();
  expect(await page.locator('.subject-row').count()).toBeLessThan(30);
  expect(requests.filter((request) => request.includes('picture.png')).length).toBeLessThan(60);
});

browserTest('turns by dragging, around a hotspot that stands still', async (open) => {
  const { page, shows, onScreen } = await explore(open, '?name=tank');
  await shows('tank');
  const before = await onScreen('tank', {});
  expect(Number.isInteger(before.scale)).toBe(true);
  await page.mouse.move(500, 300);
  await page.mouse.down();
  await page.mouse.move(570, 300, { steps: 7 });
  await page.mouse.up();
  await shows('tank', { heading: 250 });
  expect(await onScreen('tank', { heading: 250 })).toEqual(before);
  await eventually(() => parameter(page, 'heading')).toBe('250');
});

browserTest('centres a picture that is larger than its frame', async (open) => {
  const { page, shows } = await explore(open, '?name=factory&zoom=16');
  await shows('factory');
  const [frame, area] = await Promise.all(['.viewer', '.viewer-area'].map((part) => page.locator(part).boundingBox()));
  expect(area.width).toBeGreaterThan(frame.width + 100);
  expect(Math.abs(area.x + area.width / 2 - frame.x - frame.width / 2)).toBeLessThan(16);
});

browserTest('carries on when serve is stopped and started again', async (open) => {
  const cwd = sampleCopy();
  const { url, child, finished } = await spawnExplorer(cli, cwd);
  const { page } = await open(`${url}?name=tank`);
  await page.getByRole('heading', { name: 'Mastiff' }).waitFor();
  child.kill();
  await finished;
  await page.getByRole('alert').waitFor();
  writeFiles(cwd, { 'mod/units/tank.fbi': unitFile('tank') });
  await startExplorer(cli, cwd, ['mod', '--port', new URL(url).port]);
  await page.getByRole('heading', { name: 'The tank' }).waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

browserTest('tells of the pixel under the pointer, and lights a piece', async (open) => {
  const { page, load, shows, onScreen } = await explore(open, '?name=tank&heading=135');
  const look = { heading: 135 };
  await shows('tank', look);
  const { picture, at } = explain(load('tank'), look);
  const pixel = { x: picture.width >> 1, y: picture.height >> 1 };
  const { x, y, scale } = await onScreen('tank', look, pixel);
  await page.mouse.move(x + scale / 2, y + scale / 2);
  const readout = () => page.locator('.readout').innerText();
  await eventually(readout).toContain(describePixel(at(pixel.x, pixel.y))[0]);
  expect(await readout()).toContain(`index ${picture.pixels[pixel.y * picture.width + pixel.x]} `);

  await page.getByRole('radio', { name: 'Pieces' }).check();
  await page.getByRole('treeitem', { name: 'turret' }).click();
  await page.getByAltText('The chosen piece').waitFor();
  await page.getByText(/turret draws \d+ pixels/).waitFor();
  await page.getByRole('radio', { name: 'Textures' }).check();
  await eventually(() =>
    page
      .locator('.textures img')
      .first()
      .evaluate((image) => image.naturalWidth),
  ).toBeGreaterThan(0);
  expect(await page.locator('.textures').innerText()).toContain(join('mod', 'textures', 'surfaces.gaf'));
});

browserTest('plays an action by the clock, and pauses on the picture of its tick', async (open) => {
  const { page, shows } = await explore(open, '?name=walker');
  await shows('walker');
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.getByRole('combobox', { name: 'Action' }).selectOption('move');
  await shows('walker', { action: 'move', tick: 0 });
  await page.clock.runFor(1025);
  await shows('walker', { action: 'move', tick: 30 });
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.clock.runFor(500);
  expect([parameter(page, 'tick'), parameter(page, 'play')]).toEqual(['30', null]);
  await page.getByRole('textbox', { name: 'Tick' }).fill('41');
  await shows('walker', { action: 'move', tick: 41 });
});

browserTest(
  'has a control for each look, disables those that do not apply, and downloads the picture',
  async (open) => {
    const { page, cwd, shows } = await explore(open, '?name=factory', { args: ['mod', '--team', '3'] });
    await shows('factory', { team: 3 });
    const boxes = { Heading: '0x7123', Pitch: '5', Bank: '-5', 'Built, %': '60', Submerged: '3', Background: '90' };
    for (const [name, text] of Object.entries(boxes)) await page.getByRole('textbox', { name, exact: true }).fill(text);
    await page.getByRole('combobox', { name: 'Product' }).selectOption('tank');
    for (const name of ['Shadow', 'Shading', 'Cloaked']) await page.getByRole('checkbox', { name }).click();
    await page.getByRole('textbox', { name: 'Altitude' }).fill('12');
    const common = { team: 3, heading: '0x7123', pitch: 5, bank: -5, background: 90, shading: false, cloaked: true };
    const exact = { ...common, built: 60, submerged: 3, product: 'tank', action: 'build', shadow: true, altitude: 12 };
    await shows('factory', exact);

    await page.getByRole('radio', { name: 'Thumbnail' }).check();
    await eventually(() => page.getByRole('textbox', { name: 'Command' }).inputValue()).toContain('--size 192');
    expect(await page.getByRole('radio', { name: '2×' }).isDisabled()).toBe(true);
    await page.getByRole('radio', { name: 'Exact' }).check();
    await page.getByRole('radio', { name: '2×' }).check();
    await eventually(() => page.getByRole('textbox', { name: 'Command' }).inputValue()).toContain('--zoom 2');

    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download PNG').click()]);
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.getByRole('button', { name: 'Copy command' }).click();
    const command = await page.evaluate(() => navigator.clipboard.readText());
    await cli(command.slice(command.indexOf(' render ') + 1).split(' '), { cwd });
    expect(readFileSync(await download.path())).toEqual(readFileSync(join(cwd, download.suggestedFilename())));

    await page.getByRole('button', { name: 'Reset the look' }).click();
    await shows('factory', { team: 3 });
  },
);

browserTest('follows files as they are saved, and shows a half-written one until it is whole', async (open) => {
  const { page, cwd, shows } = await explore(open, '?name=tank');
  await shows('tank');
  const boat = readFileSync(join(cwd, 'mod/objects3d/boat.3do'));
  const files = { 'objects3d/tank.3do': boat, 'scripts/tank.cob': undefined, 'textures/surfaces.gaf': undefined };
  for (const [file, bytes = readFileSync(join(cwd, 'mod', file))] of Object.entries(files)) {
    writeFiles(cwd, { [`mod/${file}`]: bytes.subarray(0, 60) });
    await page.getByRole('alert').getByText(join('mod', file)).waitFor();
    writeFiles(cwd, { [`mod/${file}`]: bytes });
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await shows('tank');
  }
  writeFiles(cwd, { 'mod/units/added.fbi': unitFile('added', 'rock') });
  await eventually(() => listed(page)).toContain('added · unit');
});

browserTest("shows a mod's text as text", async (open) => {
  const markup = '<img src=x id=injected>';
  const cwd = sampleCopy({
    'mod/units/odd.fbi': unitFile('odd').replace('The odd', markup),
    'mod/objects3d/odd.3do': plate(9, { texture: markup }),
  });
  const { page } = await explore(open, '?name=odd&panel=findings', { cwd });
  await page.getByRole('heading', { name: markup }).waitFor();
  await page.locator('.findings').getByText(markup).first().waitFor();
  expect(await page.locator('#injected').count()).toBe(0);
});

browserTest('works by keyboard', async (open) => {
  const { page, shows } = await explore(open, '');
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await shows('aircraft');
  await press('/', 't', 'a', 'n', 'k', 'Enter');
  await shows('tank');
  await press('Tab', 'Tab', 'Tab', 'ArrowRight', 'Shift+ArrowRight', 'ArrowDown');
  await shows('tank', { heading: 230, pitch: 5 });
  await press('Enter');
  const place = async () => (await page.locator('.readout b').innerText()).split(',').map(Number);
  const [x, y] = await place();
  await press('ArrowLeft');
  await eventually(place).toEqual([x - 1, y]);
  await page
    .locator('.readout')
    .getByText(/, face \d+, /)
    .waitFor();
  await press('Escape', 'ArrowUp');
  await shows('tank', { heading: 230 });
  await press(' ');
  await page.getByRole('button', { name: 'Pause' }).waitFor();
});

browserTest('keeps the whole view in the address, through reload, back and forward', async (open) => {
  const cwd = sampleCopy({ 'ta-raster.json': '{ "overrides": [{ "match": "boat", "heading": 45 }] }' });
  const { page, shows } = await explore(open, '?name=tank', { cwd });
  await shows('tank');
  await page.getByRole('radio', { name: '5', exact: true }).check();
  await page.getByRole('option', { name: 'boat · unit' }).click();
  await shows('boat', { team: 5, heading: 45 });
  await page.goBack();
  await shows('tank', { team: 5 });
  await page.goBack();
  await shows('tank');
  await page.goForward();
  await page.getByRole('searchbox').fill('ta');
  await page.getByRole('radio', { name: '4×' }).check();
  await page.getByRole('radio', { name: 'Pieces' }).check();
  await page.getByRole('tree').press('End');
  await page.getByAltText('The chosen piece').waitFor();

  const state = () => page.locator('#explorer').ariaSnapshot();
  const before = await state();
  await page.reload();
  await shows('tank', { team: 5 });
  await eventually(state).toBe(before);
});

browserTest('Enter takes the best match, and not the first row', async (open) => {
  const cwd = sampleCopy({
    'mod/units/amex.fbi': unitFile('amex', 'rock').replace('Flat', 'Built by the Commander'),
    'mod/units/zcom.fbi': unitFile('zcom', 'boat').replace('The zcom', 'Commander'),
  });
  const { page, shows } = await explore(open, '?name=TANK&kind=Unit', { cwd });
  await shows('tank');
  await page.locator('.subject-row[aria-selected=true]', { hasText: 'Mastiff' }).waitFor();
  await page.getByRole('slider', { name: 'Heading' }).press('/');
  await page.keyboard.type('Commander');
  await eventually(() => listed(page)).toEqual(['zcom · unit', 'amex · unit']);
  await page.keyboard.press('Enter');
  await shows('zcom');
  await page.getByRole('radio', { name: 'Pieces' }).check();
  await page.getByRole('textbox', { name: 'Hide' }).fill('*');
  await eventually(() => page.getByRole('alert').allInnerTexts()).toEqual([expect.stringMatching(/^Nothing shows/)]);
});

browserTest('marks the units with findings, and shows only its own for one that cannot be drawn', async (open) => {
  const cwd = sampleCopy({
    'mod/units/odd.fbi': unitFile('odd'),
    'mod/objects3d/odd.3do': plate(9, { texture: 'nowhere' }),
    'mod/units/cut.fbi': unitFile('cut'),
    'mod/objects3d/cut.3do': 'short',
  });
  const { page } = await explore(open, '?name=odd&panel=findings&list=unit', { cwd });
  const findings = () => page.getByRole('region', { name: 'This subject' }).innerText();
  await eventually(findings).toContain('nowhere');
  await page.getByRole('combobox', { name: 'With findings' }).selectOption('findings');
  await eventually(() => listed(page)).toEqual(['cut · unit', 'odd · unit']);
  await page.locator('.subject-row:has(.mark.error)').first().click();
  await eventually(findings).toContain('damaged-model');
  expect(await findings()).not.toContain('nowhere');
});

browserTest('says when the source is moved away, and goes on watching when it is back', async (open) => {
  const { page, cwd, shows } = await explore(open, '?name=tank');
  await shows('tank');
  renameSync(join(cwd, 'mod'), join(cwd, 'away'));
  await page
    .getByRole('alert')
    .getByText(/no such file or folder/)
    .waitFor();
  renameSync(join(cwd, 'away'), join(cwd, 'mod'));
  await page.getByRole('alert').waitFor({ state: 'detached' });
  writeFiles(cwd, { 'mod/objects3d/tank.3do': readFileSync(join(cwd, 'mod/objects3d/boat.3do')) });
  await shows('tank');
});

browserTest('hides pieces, lays a pose over them, steps and loops', async (open) => {
  const pose = { slots: [{ piece: 'turret', turn: [0, 9000, 0] }] };
  const cwd = sampleCopy({ 'pose.json': JSON.stringify(pose) });
  const { page, shows } = await explore(open, '?name=tank&panel=pieces', { cwd, args: ['mod', '--pose', 'pose.json'] });
  await shows('tank', { pose });
  await page.getByRole('checkbox', { name: 'Show turret' }).uncheck();
  await shows('tank', { pose, hide: 'turret' });
  await page.getByRole('checkbox', { name: 'Show turret' }).check();
  await eventually(() => [parameter(page, 'hide'), parameter(page, 'show')]).toEqual([null, null]);
  await page.getByRole('radio', { name: 'Look' }).check();
  await page.getByRole('checkbox', { name: 'Pose file' }).uncheck();
  await page.getByRole('option', { name: 'radar · unit' }).click();
  await page.getByRole('button', { name: 'One tick on' }).click();
  await shows('radar', { tick: 151 });
  await page.getByRole('checkbox', { name: 'Loop' }).check();
  await page.getByText(/One cycle is \d+ ticks/).waitFor();
});

browserTest('has the showcase view, and keeps its picture in sight on a phone', async (open) => {
  const { page, shows } = await explore(open, '?name=aircraft');
  await page.setViewportSize({ width: 375, height: 700 });
  await page.getByRole('radio', { name: 'Showcase' }).check();
  const look = { view: 'showcase' } as const;
  await shows('aircraft', look);
  await page.locator('.caption', { hasText: /sky.*move/ }).waitFor();
  await page.getByRole('combobox', { name: 'Setting' }).selectOption('land');
  const boxes = { Ground: '#806040', Elevation: '50', FOV: '0', Margin: '-5', Sun: '30,60' };
  for (const [name, text] of Object.entries(boxes)) await page.getByRole('textbox', { name, exact: true }).fill(text);
  await page.getByRole('radio', { name: 'none' }).check();
  const chosen = { ground: '#806040', elevation: 50, fov: 0, margin: -5, sun: '30,60' };
  await shows('aircraft', { ...look, ...chosen, setting: 'land', team: 'none' });
  await page.getByRole('button', { name: 'Reset the look' }).scrollIntoViewIfNeeded();
  expect((await page.locator('.picture').boundingBox()).y).toBe(0);
  await page.getByRole('textbox', { name: 'Size' }).fill('1100');
  await page.getByRole('alert').getByText('Size 1100 is too large').waitFor();
});

browserTest('pans and zooms over a scene, names what is pointed at, and follows its file', async (open) => {
  const scene = (name: string) => JSON.stringify({ map: 'wide', units: [{ name, x: 1000, z: 900 }] });
  const cwd = sampleCopy({ ...mapFiles('wide', 128), 'mod/scenes/duel.json': scene('tank') });
  const { page, load } = await explore(open, '?name=duel&kind=scene&at=1000,900,1', { cwd });
  const map = page.getByRole('application', { name: 'Map' });
  const readout = () => page.locator('.readout').innerText();
  const part = decodePng(Buffer.from((await page.locator('.map-part').getAttribute('src')).split(',')[1], 'base64'));
  const rect = [
    Math.floor(1000 - (await map.boundingBox()).width / 2),
    Math.floor(900 - (await map.boundingBox()).height / 2),
  ];
  expect(part.width).toBeLessThan(1000);
  expect(new Set(part.pixels)).toEqual(
    new Set(render(load('duel'), { rect: [...rect, part.width, part.height] }).pixels),
  );

  await map.hover();
  await eventually(readout).toContain('unit tank at 1000,900');
  writeFiles(cwd, { 'mod/scenes/duel.json': scene('factory') });
  await eventually(readout).toContain('unit factory at ');
  await map.press('ArrowRight');
  await map.press('+');
  await eventually(() => parameter(page, 'at')).toBe('1064,900,2');
  await map.hover({ position: { x: 300, y: 40 } });
  await eventually(readout).toMatch(/tile \d+, at column/);

  // Two fingers spread to twice their distance, and move down by 80 pixels together.
  const touch = await page.context().newCDPSession(page);
  const { x, y, width, height } = await map.boundingBox();
  const fingers = (gap: number, down: number) =>
    [-1, 1].map((side) => ({ x: x + width / 2 + side * gap, y: y + height / 2 + down }));
  await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(40, 0) });
  await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(80, 80) });
  await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await eventually(() => parameter(page, 'at').split(',').map(Math.round)).toEqual([1064, 880, 4]);
});
