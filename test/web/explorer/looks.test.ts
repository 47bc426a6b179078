// The page's controls, and what it hands out for a look.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { LOOK_KEYS } from '../../../src/look/options.js';
import { labelOf } from '../../../src/web/explorer/protocol.js';
import { eventually, useBrowser } from '../../support/browser.js';
import { useCli } from '../../support/cli.js';
import { sampleCopy } from '../../support/explorer.js';
import { writeFiles } from '../../support/files.js';
import { plate, unitFile } from '../../support/small-mod.js';
import { choose, contentsOfFolder, contentsOfZip, downloadAll, explorerOpener, listed, parameter } from './support.js';

const cli = useCli();
const browserTest = useBrowser();
const explore = explorerOpener(cli);

browserTest('a range in Built follows the timeline, and leaves the box open', async (open) => {
  const { page, shows } = await explore(open, '?name=tower');
  const built = page.getByRole('textbox', { name: 'Built, %' });
  await built.fill('0..100');
  await shows('tower', { built: 25 });
  await page.getByRole('textbox', { name: 'Tick' }).fill('300');
  await shows('tower', { built: 50, tick: 300 });
  await built.fill('70');
  await shows('tower', { built: 70, tick: 300 });
});

browserTest("Play shows a product being built, and its Built is not the next unit's", async (open) => {
  const { page, shows } = await explore(open, '?name=factory');
  await shows('factory');
  await page.getByRole('combobox', { name: 'Product' }).selectOption('tank');
  await page.getByRole('textbox', { name: 'Built, %' }).fill('40');
  await page.getByRole('textbox', { name: 'Tick' }).fill('0');
  const making = { product: 'tank', action: 'build' } as const;
  await shows('factory', { ...making, built: 40, tick: 0 });
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.getByRole('button', { name: 'Play' }).click();
  await page.clock.fastForward(10_010);
  await page.getByRole('button', { name: 'Pause' }).click();
  await shows('factory', { ...making, built: 70, tick: 300 });
  await page.getByRole('option', { name: 'tower · unit' }).click();
  await shows('tower', { action: 'build', tick: 300 });
  expect([parameter(page, 'built'), parameter(page, 'product')]).toEqual([null, null]);
});

browserTest("finds the game's maps and units beneath a mod", async (open) => {
  const cwd = sampleCopy({ 'top/units/added.fbi': unitFile('added', 'rock') });
  const { page } = await explore(open, '', { cwd, args: ['top', '--game', 'mod'] });
  await eventually(() => listed(page)).toEqual(['added · unit']);
  await page.getByRole('searchbox').fill('cove');
  await page.getByRole('option', { name: 'cove · map · game' }).click();
  await page.locator('.map-part').waitFor();
  await page.getByRole('searchbox').fill('');
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('map');
  await eventually(() => listed(page)).toEqual(['cove · map · game']);
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('unit');
  await page.getByRole('checkbox', { name: '9 more in the game' }).check();
  await eventually(() => listed(page)).toHaveLength(10);
});

browserTest('every option but those of animations has a control', async (open) => {
  const { page, url } = await explore(open, '');
  const views = ['factory&view=showcase', 'factory', 'factory&panel=pieces', 'cove&kind=map', 'factory&kind=menu'];
  let labels = '';
  for (const view of views) {
    await page.goto(`${url}?name=${view}`);
    await page.locator('.exports:enabled').waitFor();
    await page.locator('.panel fieldset').first().waitFor();
    labels += await page.locator('#explorer').ariaSnapshot();
  }
  const without = LOOK_KEYS.filter((key) => !labels.includes(labelOf(key)));
  expect(without).toEqual(['frames', 'step', 'directions', 'sheet']);
});

browserTest("draws effects, a death, a minimap and a menu's page", async (open) => {
  const { page, url, cwd, shows } = await explore(open, '?name=tank&action=fire&tick=40');
  await page.getByRole('checkbox', { name: 'Effects' }).check();
  await shows('tank', { action: 'fire', tick: 40, effects: true });
  await page.getByRole('combobox', { name: 'Action' }).selectOption('die');
  await page.getByRole('textbox', { name: 'Tick' }).fill('9');
  await shows('tank', { action: 'die', tick: 9, effects: true });
  await choose(page, 'Pieces');
  await page.getByRole('treeitem', { name: 'turret' }).click();
  await page.getByAltText('The chosen piece').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);

  await page.goto(`${url}?name=cove&kind=map`);
  await page.getByRole('checkbox', { name: 'Minimap' }).check();
  await eventually(() => page.getByRole('textbox', { name: 'Command' }).inputValue()).toContain('--minimap');
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download PNG').click()]);
  await cli(['render', 'mod', 'cove', '--minimap'], { cwd });
  expect(readFileSync(await download.path())).toEqual(readFileSync(join(cwd, 'cove.png')));

  await page.goto(`${url}?name=factory&kind=menu`);
  await page.getByRole('combobox', { name: 'Page' }).selectOption('2');
  await eventually(() => page.getByRole('textbox', { name: 'Command' }).inputValue()).toContain('--page 2');
});

browserTest('can say what the showcase view would choose otherwise', async (open) => {
  const { page, shows } = await explore(open, '?name=factory&view=showcase');
  await shows('factory', { view: 'showcase' });
  expect(await page.getByRole('checkbox', { name: 'Effects' }).isChecked()).toBe(true);
  await page.getByRole('combobox', { name: 'Land' }).selectOption('snow');
  await page.getByRole('textbox', { name: 'Built, %' }).fill('100');
  await choose(page, '0');
  await shows('factory', { view: 'showcase', land: 'snow', built: 100, team: 0 });
  await page.getByRole('textbox', { name: 'Built, %' }).fill('');
  await choose(page, 'by side');
  await page.getByRole('checkbox', { name: 'Effects' }).uncheck();
  await shows('factory', { view: 'showcase', land: 'snow', effects: false });
});

browserTest('a copied override makes the config file give the picture', async (open) => {
  const config = { team: 2, shadow: true, overrides: [{ match: 'tank', pitch: 10 }] };
  const cwd = sampleCopy({ 'ta-raster.json': JSON.stringify(config) });
  const { page, shows } = await explore(open, '?name=tank', { cwd });
  await page.getByRole('textbox', { name: 'Heading' }).fill('135');
  await page.getByRole('checkbox', { name: 'Shadow' }).uncheck();
  await shows('tank', { team: 2, pitch: 10, heading: 135 });
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy override' }).click();
  const override = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  expect(override).toEqual({ match: 'tank', heading: 135, shadow: false });
  writeFiles(cwd, { 'ta-raster.json': JSON.stringify({ ...config, overrides: [...config.overrides, override] }) });
  await cli(['render', 'mod', 'tank'], { cwd });
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download PNG').click()]);
  expect(readFileSync(await download.path())).toEqual(readFileSync(join(cwd, 'tank.png')));
});

browserTest("downloads the listed units as batch writes them, each with the config file's overrides", async (open) => {
  const cwd = sampleCopy({ 'ta-raster.json': JSON.stringify({ overrides: [{ match: 'boat', heading: 45 }] }) });
  const { page, shows } = await explore(open, '?name=tank&list=unit', { cwd });
  await choose(page, '3');
  await shows('tank', { team: 3 });
  for (const [label, format] of Object.entries({ PNG: 'png', PCX: 'pcx', Buttons: 'gaf' })) {
    await cli(['batch', 'mod', '-o', format, '--format', format, '--team', '3'], { cwd });
    expect(contentsOfZip(await downloadAll(page, label))).toEqual(contentsOfFolder(join(cwd, format)));
  }
});

browserTest('makes buttons only for the units of a list of all kinds', async (open) => {
  const cwd = sampleCopy();
  const { page } = await explore(open, '?name=tank', { cwd });
  await eventually(() => listed(page)).toContain('model');
  await cli(['batch', 'mod', '-o', 'anims', '--format', 'gaf'], { cwd });
  expect(contentsOfZip(await downloadAll(page, 'Buttons'))).toEqual(contentsOfFolder(join(cwd, 'anims')));
});

browserTest('a zip of several kinds has a folder for each, and the page names what is left out', async (open) => {
  const cwd = sampleCopy();
  writeFiles(cwd, { 'mod/scripts/tank.cob': 'damaged', 'mod/objects3d/tank2.3do': 'short' });
  const { page } = await explore(open, '?name=boat&search=tank', { cwd });
  await eventually(() => listed(page)).toContain('tank · unit');
  const names = async () => Object.keys(contentsOfZip(await downloadAll(page, 'PNG')));
  const sound = await names();
  expect(sound).toContain('models/tank.png');
  expect(sound).not.toContain('units/tank.png');
  expect(await page.getByRole('dialog').getByRole('alert').innerText()).toMatch(/tank\.cob.*tank2\.3do/s);
  await page.getByRole('checkbox', { name: 'Include pictures' }).check();
  expect(await names()).toContain('units/tank.png');
});

browserTest('a download shows its progress, and can be cancelled', async (open) => {
  const { page, requests } = await explore(open, '?name=tank&list=unit');
  let passed = 0;
  await page.route(/files\.json/, (route) => (passed++ < 2 ? route.continue() : undefined));
  page.on('download', () => expect.unreachable());
  await page.getByRole('button', { name: 'Download all' }).click();
  await page.getByRole('button', { name: 'Download the zip' }).click();
  const progress = page.getByRole('progressbar', { name: 'Progress' });
  await eventually(() => progress.evaluate(({ value, max }) => [value, max])).toEqual([2, 9]);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Download the zip' }).waitFor();
  expect(requests.filter((request) => request.includes('files.json')).length).toBeLessThan(9);
});

browserTest('pictures from stand-ins are downloaded only on request', async (open) => {
  const cwd = sampleCopy({ 'top/objects3d/disc.3do': plate(5) });
  const { page } = await explore(open, '', { cwd, args: ['top'] });
  await page.locator('.stage-note', { hasText: '--game' }).waitFor();
  await page.getByRole('button', { name: 'Download all' }).click();
  expect(await page.getByRole('button', { name: 'Download the zip' }).isDisabled()).toBe(true);
  await page.getByRole('checkbox', { name: 'Include pictures' }).check();
  expect(Object.keys(contentsOfZip(await downloadAll(page, 'PNG')))).toEqual(['disc.png']);
});
