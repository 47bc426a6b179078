// What the page tells of findings, and of a picture that is not what was asked for.

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually, useBrowser } from '../../support/browser.js';
import { useCli } from '../../support/cli.js';
import { mapFiles, sampleCopy } from '../../support/explorer.js';
import { plate, unitFile } from '../../support/small-mod.js';
import { pageIn } from '../support.js';
import { explorerOpener, listed, parameter } from './support.js';

const cli = useCli();
const browserTest = useBrowser();
const explore = explorerOpener(cli);

const FAULTY = {
  'mod/units/odd.fbi': unitFile('odd'),
  'mod/objects3d/odd.3do': plate(9, { texture: 'nowhere' }),
  'mod/features/twice.tdf': '[twin]{object=rock;}[twin]{object=rock;}',
  'mod/weapons/cut.tdf': '[cut]{name=',
};

browserTest('Findings has all that lint says of the source, to search and to filter by rule', async (open) => {
  const { page, cwd } = await explore(open, '?name=odd&panel=findings', { cwd: sampleCopy(FAULTY) });
  const { findings } = JSON.parse((await cli(['lint', 'mod', '--json'], { cwd })).stdout);
  const rules = () => page.locator('.panel .findings code').allTextContents();
  const all = findings.map(({ rule }) => rule);
  expect(all).toContain('duplicate-definition');
  await eventually(async () => new Set(await rules())).toEqual(new Set(all));

  await page.getByRole('combobox', { name: 'Rule' }).selectOption('duplicate-definition');
  await eventually(rules).toEqual(['duplicate-definition']);
  await page.getByRole('combobox', { name: 'Rule' }).selectOption('');
  await page.getByRole('searchbox', { name: 'Search the findings' }).fill('NOWHERE');
  await eventually(rules).toEqual(['missing-texture']);
});

browserTest("the count of findings is the subject's own, without notes", async (open) => {
  const config = JSON.stringify({ rules: { 'missing-script': 'note', 'missing-texture': 'warning' } });
  const cwd = sampleCopy({ ...FAULTY, 'mod/extra.ufo': 'no archive', 'ta-raster.json': config });
  const { page } = await explore(open, '?name=odd&panel=findings', { cwd });
  const own = page.getByRole('region', { name: 'This subject' });
  await own.locator('li.note').first().waitFor();
  // The picture's own warnings come first, and lint's with the list of files.
  await page.getByRole('heading', { name: 'Its files' }).waitFor();
  await page.getByRole('option', { name: 'odd · unit' }).waitFor();
  await page
    .getByRole('radio', { name: `Findings ${await own.locator('li:not(.note)').count()}`, exact: true })
    .waitFor();
  await page.getByRole('option', { name: 'tank · unit' }).click();
  await page.getByRole('heading', { name: 'Mastiff' }).waitFor();
  await page.getByText('damaged-archive', { exact: true }).last().waitFor();
  await page.getByRole('radio', { name: 'Findings', exact: true }).waitFor();
});

browserTest('the list is searched and filtered by rule', async (open) => {
  const { page } = await explore(open, '?name=tank&list=unit', { cwd: sampleCopy(FAULTY) });
  await page.getByRole('searchbox').fill('missing-texture');
  await eventually(() => listed(page)).toEqual(['odd · unit']);
  await page.getByRole('searchbox').fill('');
  await page.getByRole('combobox', { name: 'With findings' }).selectOption('missing-texture');
  await eventually(() => listed(page)).toEqual(['odd · unit']);
});

browserTest('says that a unit of a scene is misspelt, and that a glob matches no piece', async (open) => {
  const scene = JSON.stringify({ ground: { color: 88 }, units: [{ name: 'tnak', x: 0, z: 0 }] });
  const { page, url } = await explore(open, '?name=typo&kind=scene', {
    cwd: sampleCopy({ 'mod/scenes/typo.json': scene }),
  });
  await eventually(() => page.getByRole('alert').allInnerTexts()).toEqual([expect.stringMatching(/tnak.*tank/)]);
  await page.goto(`${url}?name=tank&panel=pieces`);
  await page.getByRole('textbox', { name: 'Hide' }).fill('turet*');
  await eventually(() => page.getByRole('alert').allInnerTexts()).toEqual([expect.stringContaining('turet*')]);
  await page.getByRole('textbox', { name: 'Hide' }).fill('turret*');
  await page.getByRole('alert').waitFor({ state: 'detached' });
});

browserTest("says when the controls override a scene's file, and goes back to it", async (open) => {
  const scene = JSON.stringify({ map: 'wide', tick: 40, rect: [0, 0, 200, 100], units: [] });
  const cwd = sampleCopy({ ...mapFiles('wide', 32), 'mod/scenes/set.json': scene });
  const { page } = await explore(open, '?name=set&kind=scene', { cwd });
  const note = page.locator('.stage-note');
  await page.locator('.map-part').waitFor();
  expect(await note.count()).toBe(0);
  await page.getByRole('textbox', { name: 'Tick' }).fill('90');
  await page.getByRole('textbox', { name: 'Rect' }).fill('0,0,64,64');
  await eventually(() => note.innerText()).toMatch(/0,0,200,100.*Tick 40/);
  await note.getByRole('button').click();
  await note.waitFor({ state: 'detached' });
  await eventually(() => [parameter(page, 'tick'), parameter(page, 'rect')]).toEqual([null, null]);
});

browserTest('shows that a redraw is under way, and has nothing to copy until it is done', async (open) => {
  const { page, shows } = await explore(open, '?name=tank');
  await shows('tank');
  let release: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route(/view\.json/, (route) => held.then(() => route.continue()));
  await page.getByRole('textbox', { name: 'Heading' }).fill('77');
  await page.getByRole('progressbar').waitFor();
  const buttons = await page.locator('.exports button').all();
  expect(await Promise.all(buttons.map((button) => button.isDisabled()))).toEqual([true, true, true]);
  release();
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy command' }).click();
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toContain('--heading 77');
  expect(await page.getByRole('progressbar').count()).toBe(0);
});

browserTest('says why a whole map cannot be downloaded, and Fit undoes the Crop that lets it be', async (open) => {
  const { page } = await explore(open, '?name=wide&kind=map', { cwd: sampleCopy(mapFiles('wide', 300)) });
  const download = page.getByRole('button', { name: 'Download PNG' });
  await eventually(() => page.locator('.download-reason:visible').allInnerTexts()).toEqual([
    expect.stringContaining('4,096'),
  ]);
  expect(await download.isDisabled()).toBe(true);
  const size = async () => (await page.locator('.picture-size').innerText()).split(' · ')[0];
  const whole = await size();
  await page.getByRole('button', { name: 'Actual size' }).click();
  await page.getByRole('button', { name: 'Crop' }).click();
  await eventually(() => download.isEnabled()).toBe(true);
  expect([await size(), await page.locator('.download-reason').count()]).toEqual([expect.not.stringMatching(whole), 0]);
  await page.getByRole('button', { name: 'Fit the whole view' }).click();
  await eventually(size).toBe(whole);
  await eventually(() => parameter(page, 'rect')).toBe(null);
});

browserTest('a link to a file outside the mod shows its text in neither the explorer nor the gallery', async (open) => {
  const secret = 'ghp_0123456789abcdefSECRET';
  const cwd = sampleCopy({ token: `${secret}\n`, 'mod/.env': `[x]{KEY=${secret}` });
  const links = { 'units/b.fbi': 'token', 'units/c.fbi': 'mod/.env', 'weapons/w.tdf': 'token', 'maps/m.ota': 'token' };
  for (const [link, target] of Object.entries(links)) symlinkSync(join(cwd, target), join(cwd, 'mod', link));
  const { page, url } = await explore(open, '?name=b&kind=unit&panel=findings', { cwd });
  await page.getByText(/\d+ findings\./).waitFor();
  const shown = await page.locator('body').innerText();
  expect(shown).toContain('b.fbi');
  const routes = ['subjects.json', 'lint.json', 'marks.json?from=0', 'view.json?name=c&kind=unit'];
  const answers = await Promise.all(routes.map(async (route) => (await fetch(url + route)).text()));
  await cli(['batch', 'mod', '-o', 'out', '--gallery'], { cwd });
  await page.goto(pageIn(join(cwd, 'out')));
  const gallery = await page.content();
  expect(gallery).toContain('b.fbi');
  expect([shown, ...answers, gallery].filter((text) => /ghp_/i.test(text))).toEqual([]);
});

browserTest(
  'a double click on Download all leaves its dialog open, and a click beside that closes it',
  async (open) => {
    const { page, shows } = await explore(open, '?name=tank');
    await shows('tank');
    await page.getByRole('button', { name: 'Download all' }).dblclick({ delay: 50 });
    await page.getByRole('radio', { name: 'PCX' }).check();
    await page.mouse.click(4, 4);
    await eventually(() => page.getByRole('dialog').count()).toBe(0);
  },
);
