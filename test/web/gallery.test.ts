import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { encodePng } from '../../src/formats/png.js';
import type { BatchResult } from '../../src/tools/batch/batch.js';
import { eventually, useBrowser } from '../support/browser.js';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder, writeFiles } from '../support/files.js';
import { sketch } from '../support/pictures.js';
import { AWKWARD, bundled, overflowsSideways, pageIn, zoomOf } from './support.js';

const cli = useCli();
const browserTest = useBrowser();

const unit = (name: string, fields: string) => `\ufeff[UNITINFO]{UnitName=${name};ObjectName=tank;${fields}}`;
const namesOn = (page: Page) => page.locator('.card:not([hidden]) .card-names code').allTextContents();
const focusedName = (page: Page) => page.locator('.card:focus-within .card-names code').textContent();
const choose = (page: Page, name: string) => page.getByRole('radio', { name, exact: true }).last().check();

/** The gallery of the sample mod with more files in it, drawn by the command line. */
async function sampleGallery(files: Record<string, string> = {}, config = {}) {
  const cwd = tempFolder({ 'ta-raster.json': JSON.stringify(config) });
  cpSync(projectPath('sample'), join(cwd, 'mod'), { recursive: true });
  writeFiles(join(cwd, 'mod'), files);
  const { stderr } = await cli(['batch', 'mod', '-o', 'out', '--gallery'], { cwd });
  expect(stderr).toContain('The gallery is');
  return join(cwd, 'out');
}

/** The gallery of made-up results, each with a blank picture of its size. */
async function madeGallery(rows: Partial<BatchResult>[]) {
  const { galleryHtml } = await bundled<typeof import('../../src/web/gallery/html.js')>('gallery');
  const folder = tempFolder();
  const results = rows.map((row, at): BatchResult => {
    const { name = `u${at}`, width = 40, height = 30 } = row;
    const blank = { ...sketch(['4']), width, height, pixels: new Uint8Array(width * height) };
    writeFileSync(join(folder, `${at}.png`), encodePng(blank));
    const facts = { kind: 'unit', look: null, title: '', description: '', side: '' } as const;
    return { ...facts, name, file: `${at}.png`, status: 'same', width, height, warnings: [], ...row };
  });
  writeFiles(folder, { 'index.html': galleryHtml(results, 'Made up') });
  return pageIn(folder);
}

const warning = (message: string) => ({ rule: 'some-rule', severity: 'warning', message }) as const;

browserTest('shows names, titles, descriptions and sides, also without script', async (open) => {
  const { page } = await open(pageIn(await sampleGallery()), { javaScriptEnabled: false });
  expect(await page.locator('.card:visible img').count()).toBe(9);
  const text = await page.locator('.card').first().innerText();
  for (const words of ['aircraft', 'Kestrel', 'Tilt-Fan Bomber', 'AURORA']) expect(text).toContain(words);
});

browserTest("keeps a mod's text as text, and finds files with odd names from a host's sub-path", async (open) => {
  const name = 'a#b%20?é &+';
  const fields = `Name=${AWKWARD};Description=${AWKWARD};Side=${AWKWARD};`;
  const folder = await sampleGallery({ 'units/odd.fbi': unit(name, fields) });
  const server = createServer((request, response) => {
    const file = decodeURIComponent(request.url ?? '').replace('/deep/path/', '');
    response.end(readFileSync(join(folder, file || 'index.html')));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}/deep/path/`;

  const { page, requests } = await open(base);
  await page.getByRole('searchbox').fill('</script>');
  await eventually(() => namesOn(page)).toEqual([name]);
  const card = page.locator('.card:not([hidden])');
  expect(await card.locator('h3, .side, .description').allTextContents()).toEqual([AWKWARD, AWKWARD, AWKWARD]);
  await eventually(() => card.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(
    0,
  );
  await card.locator('.stage').click();
  await page.getByRole('dialog').waitFor();
  await page.reload();
  expect(await page.locator('dialog h2').textContent()).toBe(AWKWARD);
  expect(await page.title()).toBe('mod');
  expect(requests.filter((url) => !url.startsWith(base))).toEqual([]);
});

browserTest('searches and filters, keeps the view in the address, and has an empty state', async (open) => {
  const { page } = await open(
    await madeGallery([
      { name: 'armtank', title: 'Élite', description: 'Heavy tank', side: 'ARM' },
      { name: 'armscout', description: 'Light tank', side: 'Arm', warnings: [warning('no texture badge')] },
      { name: 'cortank', side: 'CORE', warnings: [{ ...warning('a remark'), severity: 'note' }] },
      { name: 'rock', kind: 'feature', status: 'error', message: 'rock.3do is cut short' },
      { name: 'gone', status: 'removed' },
    ]),
  );
  const search = page.getByRole('searchbox');
  const shows = (...names: string[]) => eventually(() => namesOn(page)).toEqual(names);
  await search.fill('TANK elite');
  await shows('armtank');
  await search.fill('badge');
  await shows();
  await search.press('Escape');
  await page.getByLabel('With warnings').check();
  await shows('armscout', 'rock');
  await page.getByLabel('Side').selectOption('ARM');
  await shows('armscout');
  await page.reload();
  await shows('armscout');
  expect(await page.locator('output').textContent()).toBe('1 of 4 pictures');
  await page.getByLabel('Kind').selectOption('feature');
  await page.getByRole('button', { name: 'Show everything' }).click();
  await shows('armtank', 'armscout', 'cortank', 'rock');
  expect(await page.locator('summary').allTextContents()).toEqual(['1 warning', '1 note']);
  expect(await page.locator('.failed').innerText()).toContain('rock.3do is cut short');
});

browserTest('says once what is wrong with every picture, and says so when there are none', async (open) => {
  const palette = warning('no palette');
  const { page } = await open(await madeGallery([{ warnings: [palette] }, { warnings: [palette, warning('own')] }]));
  expect(await page.getByText('no palette').count()).toBe(1);
  expect(await page.locator('.card .findings span').allTextContents()).toEqual(['own']);
  await page.goto(await madeGallery([]));
  expect(await page.locator('main').innerText()).toContain('No pictures');
});

browserTest('zooms by whole pixels of the screen, and keeps the grid tidy', async (open) => {
  const url = await madeGallery([{}, { width: 3, height: 5 }, { width: 100, height: 90 }, { width: 3000, height: 40 }]);
  const { page } = await open(url);
  const zooms = () => Promise.all([0, 1, 2].map((at) => zoomOf(page.locator('.card img').nth(at))));
  await eventually(zooms).toEqual([4, 4, 1]);
  const sizes = await page.$$eval('.card', (cards) => cards.map((card) => `${card.clientWidth}×${card.clientHeight}`));
  expect(new Set(sizes).size).toBe(1);
  await choose(page, '3×');
  await eventually(zooms).toEqual([3, 3, 3]);
  expect(await page.$eval('.card img', (image) => getComputedStyle(image).imageRendering)).toBe('pixelated');
  await page.setViewportSize({ width: 320, height: 600 });
  expect(await page.evaluate(overflowsSideways)).toBe(false);

  const scaled = await open(`${url}#zoom=3`, { deviceScaleFactor: 1.25 });
  await eventually(async () => 1.25 * (await zoomOf(scaled.page.locator('.card img').first()))).toBeCloseTo(4);
});

browserTest('works by keyboard, and shows all looks and warnings of a subject', async (open) => {
  const looks = { exact: {}, icon: { size: 64 } };
  const folder = await sampleGallery({ 'scripts/boat.cob': 'damaged' }, { looks });
  const { page, requests } = await open(pageIn(folder));
  await page.keyboard.press('/');
  await page.keyboard.type('aurora');
  await page.getByLabel('Look', { exact: true }).selectOption('icon');
  await eventually(() => namesOn(page)).toEqual(['aircraft', 'boat', 'solar', 'tower', 'walker']);
  await page.getByRole('radio', { name: 'Fit' }).focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  expect(await focusedName(page)).toBe('boat');
  expect(await page.$eval('.card:focus-within', (card) => getComputedStyle(card).outlineStyle)).toBe('solid');

  await page.keyboard.press('Enter');
  const dialog = page.getByRole('dialog', { name: 'Marlin' });
  await eventually(() => dialog.locator('figcaption b').allTextContents()).toEqual(['exact', 'icon']);
  expect(await dialog.getByText(/boat\.cob/).count()).toBeGreaterThan(0);
  await page.keyboard.press('ArrowRight');
  await page.getByRole('dialog', { name: 'Lotus' }).waitFor();
  await choose(page, '8×');
  await eventually(() => zoomOf(page.locator('dialog img').first())).toBe(8);
  await page.keyboard.press('Escape');
  await eventually(() => focusedName(page)).toBe('solar');
  expect(requests.filter((url) => !url.startsWith(new URL('.', pageIn(folder)).href))).toEqual([]);
});

browserTest("follows the system's theme, remembers the switch, and works without storage", async (open) => {
  const { page } = await open(await madeGallery([{}]), { colorScheme: 'dark' });
  const isDark = () => page.$eval('html', (root) => Number(getComputedStyle(root).backgroundColor.match(/\d+/)) < 128);
  expect(await isDark()).toBe(true);
  await page.getByRole('button', { name: 'Switch to the light theme' }).click();
  await page.reload();
  expect(await isDark()).toBe(false);
  await page.addInitScript(`Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })`);
  await page.reload();
  expect(await isDark()).toBe(true);
  await page.getByRole('button', { name: 'Switch to the light theme' }).click();
  expect(await isDark()).toBe(false);
});

browserTest('loads only what is near the screen of 2,000 pictures, and keeps its height', async (open) => {
  const rows = Array.from({ length: 2000 }, (_, at) => ({ description: `Unit number ${at}`, width: 20 + (at % 90) }));
  const { page, requests } = await open(await madeGallery(rows));
  const height = () => page.evaluate(() => document.documentElement.scrollHeight);
  const before = await height();
  await page.locator('.stage').first().focus();
  await page.keyboard.press('ArrowDown');
  expect(await focusedName(page)).toBe('u6');
  await page.keyboard.press('End');
  await eventually(() => requests.some((url) => url.endsWith('/1999.png'))).toBe(true);
  expect(requests.length).toBeLessThan(500);
  expect(await height()).toBe(before);
  await page.getByRole('searchbox').fill('number 1234');
  await eventually(() => namesOn(page)).toEqual(['u1234']);
});

browserTest("lists the source's warnings, and keeps the title and side of a unit that failed", async (open) => {
  const folder = await sampleGallery({
    'units/broken.fbi': 'nothing here',
    'units/empty.fbi': '',
    'units/ghost.fbi': '[UNITINFO]{UnitName=ghost;ObjectName=none;Name=Spectre;Side=Cinder;}',
    'scripts/boat.cob': 'damaged',
    'extra.ufo': 'no archive',
  });
  const { page } = await open(pageIn(folder));
  const notice = await page.locator('details.notice').innerText();
  for (const file of ['broken.fbi', 'empty.fbi', 'extra.ufo']) expect(notice).toContain(file);
  expect(notice).not.toContain('mod/');
  const counts = '10 units · 1 unit with warnings · 9 pictures · 1 picture not drawn';
  expect(await page.locator('.masthead p').textContent()).toBe(counts);
  await page.getByLabel('Side').selectOption('CINDER');
  await eventually(() => namesOn(page)).toEqual(['factory', 'ghost', 'radar', 'scout', 'tank']);
  expect(await page.locator('.card:has(.failed) h3').textContent()).toBe('Spectre');
});

browserTest("shows a unit's cost, health, speed and weapons, which the search does not see", async (open) => {
  const folder = await sampleGallery({
    'units/gun.fbi': unit('gun', `BuildCostEnergy=12000;MaxDamage=900;MaxVelocity=.50;Weapon1=ZAP;Weapon3=${AWKWARD};`),
    'weapons/zap.tdf': '[Zap]{name=Arc Laser;range=300;reloadtime=1.5;[DAMAGE]{default=60;}}',
  });
  const { page } = await open(`${pageIn(folder)}#subject=unit/gun`);
  await eventually(() => page.locator('.stats :is(dt, dd)').allTextContents()).toEqual([
    ...['Energy cost', '12,000', 'Health', '900', 'Speed', '0.5'],
    ...['Weapon 1', 'Arc Laser (ZAP): damage 60, range 300, reload 1.5 s', 'Weapon 3', AWKWARD],
  ]);
  await page.keyboard.press('Escape');
  await page.getByRole('searchbox').fill('laser');
  await eventually(() => namesOn(page)).toEqual([]);
});

browserTest('Back closes a subject, and closing it leaves no step behind', async (open) => {
  const url = await madeGallery([{}, {}, {}]);
  const { page } = await open('about:blank');
  await page.goto(url);
  const dialogs = () => page.getByRole('dialog').count();
  await page.locator('.stage').first().click();
  await page.getByRole('button', { name: 'Next' }).click();
  await page.getByRole('dialog', { name: 'u1' }).waitFor();
  await page.goBack();
  await eventually(dialogs).toBe(0);
  expect([page.url(), await focusedName(page)]).toEqual([url, 'u1']);
  await page.goForward();
  await page.getByRole('dialog', { name: 'u1' }).waitFor();
  await page.getByRole('button', { name: 'Close' }).click();
  await eventually(() => page.url()).toBe(url);
  await eventually(dialogs).toBe(0);
  await page.goBack();
  await eventually(() => page.url()).toBe('about:blank');
});

browserTest('takes an address in any letter case, and says when its subject is unknown', async (open) => {
  const url = await madeGallery([{ name: 'armcom', title: 'Commander', side: 'ARM' }, { side: 'CORE' }]);
  const { page } = await open(`${url}#Subject=UNIT/ArmCom&side=arm`);
  await page.getByRole('dialog', { name: 'Commander' }).waitFor();
  expect(await namesOn(page)).toEqual(['armcom']);
  await page.goto(`${url}#subject=unit/<b>gone`);
  await eventually(() => page.getByRole('alert').textContent()).toContain('has no unit/<b>gone');
  await page.goto(`${url}#subject=ARMCOM`);
  await page.getByRole('dialog', { name: 'Commander' }).waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

browserTest('puts the best match first, opens it on Enter, and then restores the order', async (open) => {
  const { page } = await open(
    await madeGallery([
      { name: 'a', title: 'Extractor', description: 'For the commander' },
      { name: 'b', title: 'Peewee' },
      { name: 'c', title: 'Commander II' },
      { name: 'd', title: 'Commander' },
    ]),
  );
  await page.getByRole('searchbox').fill('commander');
  await eventually(() => namesOn(page)).toEqual(['d', 'c', 'a']);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog', { name: 'Commander', exact: true }).waitFor();
  await page.keyboard.press('Escape');
  await eventually(() => page.url()).toMatch(/#search=commander$/);
  await page.getByRole('searchbox').fill('');
  await eventually(() => namesOn(page)).toEqual(['a', 'b', 'c', 'd']);
});

browserTest('a search from far down the page brings its best match into sight', async (open) => {
  const rows = Array.from({ length: 600 }, (_, at) => ({ title: at === 400 ? 'Tank' : `Light tank ${at}` }));
  const { page } = await open(await madeGallery(rows));
  await page.locator('.card').last().scrollIntoViewIfNeeded();
  await page.keyboard.press('/');
  await page.keyboard.type('tank');
  await eventually(async () => (await namesOn(page))[0]).toBe('u400');
  const [toolbar, best] = await Promise.all(
    ['.toolbar', '.card'].map((part) => page.locator(part).first().boundingBox()),
  );
  expect(best.y).toBeGreaterThanOrEqual(toolbar.y + toolbar.height);
  expect(best.y).toBeLessThan(300);
});

browserTest('the search finds rules, units that were not drawn, and unit files that were not read', async (open) => {
  const folder = await sampleGallery({
    'units/mangled.fbi': 'nothing here',
    'units/ghost.fbi': '[UNITINFO]{UnitName=ghost;ObjectName=none;}',
    'scripts/boat.cob': 'damaged',
    'extra.ufo': 'no archive',
  });
  const { page } = await open(pageIn(folder));
  const notices = () => page.locator('#cards > .notice li:visible').allInnerTexts();
  await page.getByRole('searchbox').fill('damaged-script');
  await eventually(() => namesOn(page)).toEqual(['boat']);
  expect(await notices()).toEqual([]);
  await page.getByRole('searchbox').fill('mangled');
  await eventually(notices).toEqual([expect.stringContaining('mangled.fbi')]);
  expect(await page.locator('#no-match').innerText()).toBe('');
  await page.getByRole('searchbox').fill('broken');
  await eventually(() => namesOn(page)).toEqual(['ghost']);
  expect(await notices()).toContainEqual(expect.stringContaining('mangled.fbi'));
});

browserTest('a double click leaves a unit open, wherever its card is', async (open) => {
  const { page } = await open(await madeGallery(Array.from({ length: 24 }, () => ({}))));
  for (const at of [0, 3, 17]) {
    await page
      .locator('.stage')
      .nth(at)
      .dblclick({ position: { x: 6, y: 60 }, delay: 50 });
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 100)));
    expect(await page.locator('dialog[open] h2').allTextContents()).toEqual([`u${at}`]);
    await page.mouse.click(4, 4);
    await eventually(() => page.getByRole('dialog').count()).toBe(0);
  }
});

browserTest('leaves out a speed that is next to nothing, and writes no figure with an exponent', async (open) => {
  const fields = 'MaxVelocity=0.00000000000000001;BuildTime=1e-17;MaxDamage=10000000000000000000000;';
  const { page } = await open(
    `${pageIn(await sampleGallery({ 'units/slow.fbi': unit('slow', fields) }))}#subject=slow`,
  );
  await eventually(() => page.locator('.stats :is(dt, dd)').allTextContents()).toEqual([
    ...['Build time', '0', 'Health', '10,000,000,000,000,000,000,000'],
  ]);
});

browserTest('walks the tech tree by links with pictures, and Back retraces the walk', async (open) => {
  const url = await madeGallery([
    { name: 'com', title: 'Commander', builds: ['lab', 'absent'] },
    { name: 'lab', title: 'Lab', builtBy: ['com'], builds: ['lab2'], wrecks: ['lab_dead'] },
    { name: 'lab2', title: 'Better lab', builtBy: ['lab'], upgrades: 'lab' },
    { name: 'lab_dead', title: 'Rubble', kind: 'feature' },
  ]);
  const { page } = await open(`${url}#subject=com`);
  const group = (name: string) => page.getByRole('navigation', { name, exact: true });
  const isAt = (name: string) => page.getByRole('dialog', { name, exact: true }).waitFor();
  expect(await group('Builds').locator('li').allTextContents()).toEqual(['Lab', 'absent']);
  await eventually(() =>
    group('Builds')
      .locator('a img')
      .evaluate((image) => image.naturalWidth),
  ).toBe(40);
  const walk = { Builds: 'Lab', 'Upgrades to': 'Better lab', 'Upgrade of': 'Lab', Wrecks: 'Rubble', 'Wreck of': 'Lab' };
  for (const [link, title] of Object.entries({ ...walk, 'Built by': 'Commander' })) {
    await group(link).getByRole('link').click();
    await isAt(title);
  }
  await page.goBack();
  await isAt('Lab');
  await page.getByRole('button', { name: 'Close' }).click();
  await eventually(() => page.url()).toBe(url);
});

browserTest("links the sample's factory to what it builds", async (open) => {
  const { page } = await open(`${pageIn(await sampleGallery())}#subject=factory`);
  await page.getByRole('navigation', { name: 'Builds' }).getByRole('link', { name: 'Mastiff' }).click();
  await page.getByRole('navigation', { name: 'Built by' }).getByRole('link', { name: 'Foundry' }).waitFor();
});
