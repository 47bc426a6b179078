// ta-raster.html, opened from disk.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { zipSync } from 'fflate';
import jpeg from 'jpeg-js';
import type { Page } from 'playwright-core';
import type { LaunchOptions } from 'puppeteer-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeHpi } from '../../../scripts/writers/hpi.js';
import { ARGS, eventually, findBrowser, type Open, onPath, useBrowser } from '../../support/browser.js';
import { sharedBundle } from '../../support/build.js';
import { useCli } from '../../support/cli.js';
import { sampleCopy } from '../../support/explorer.js';
import { projectPath, tempFolder, writeFiles } from '../../support/files.js';
import { unitFile } from '../../support/small-mod.js';
import { choose, contentsOfFolder, contentsOfZip, downloadAll, listed } from './support.js';

const cli = useCli();
const browserTest = useBrowser();

const pageFile = async () => join(await sharedBundle(), 'ta-raster.html');
const pageUrl = async () => pathToFileURL(await pageFile()).href;
const isRequest = (url: string, own: string) => !/^(data|blob):/.test(url) && url.split('?')[0] !== own;

function sampleFiles(folders: RegExp) {
  const paths = readdirSync(projectPath('sample'), { recursive: true, encoding: 'utf8' });
  const wanted = paths.filter((path) => folders.test(path) && statSync(projectPath('sample', path)).isFile());
  return Object.fromEntries(
    wanted.map((path) => [path.replaceAll('\\', '/'), readFileSync(projectPath('sample', path))]),
  );
}

/** The sample as a mod's archive, over a game of two archives. */
const archives = () =>
  tempFolder({
    'mod.ufo': writeHpi(sampleFiles(/^(units|objects3d|scripts|guis|download)/)),
    'game/totala1.hpi': writeHpi(sampleFiles(/^(textures|palettes)/)),
    'game/totala2.hpi': writeHpi(sampleFiles(/^(anims|gamedata|weapons|features|maps)/)),
  });

/** Each is kept from looking up any name, so that its own services stay off the network too. */
const BROWSERS: Record<string, (downloads: string) => LaunchOptions> = {
  Chromium: (downloads) => ({
    executablePath: findBrowser(),
    args: [...ARGS, '--no-sandbox', '--host-resolver-rules=MAP * ~NOTFOUND'],
    downloadBehavior: { policy: 'allow', downloadPath: downloads },
  }),
  Firefox: (downloads) => ({
    browser: 'firefox',
    executablePath: process.env.TA_RASTER_FIREFOX ?? onPath('firefox-esr') ?? onPath('firefox'),
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'browser.download.folderList': 2,
      'browser.download.dir': downloads,
      'browser.download.alwaysOpenPanel': false,
    },
  }),
};

describe.each(Object.keys(BROWSERS))('in %s', (name) => {
  test("takes dropped archives, and downloads the command line's pictures with no request", {
    timeout: 300_000,
  }, async ({ skip }) => {
    const cwd = archives();
    const downloads = join(cwd, 'downloads');
    mkdirSync(downloads);
    const options = BROWSERS[name](downloads);
    skip(!options.executablePath, `${name} is not on PATH`);
    const { launch } = await import('puppeteer-core');
    const browser = await launch({ ...options, timeout: 120_000, defaultViewport: { width: 1280, height: 800 } });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const url = await pageUrl();
    const faults: string[] = [];
    page.on('request', (request) => isRequest(request.url(), url) && faults.push(request.url()));
    page.on('pageerror', (error) => faults.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    // A request that the page's policy stops never shows as one.
    await page.evaluateOnNewDocument(() =>
      addEventListener('securitypolicyviolation', ({ blockedURI }) => console.error(`blocked ${blockedURI}`)),
    );
    await page.goto(url, { timeout: 90_000 });

    // WebDriver cannot drag from the desktop, so the files come by way of an input.
    async function drop(target: string, ...files: string[]) {
      const input = await page.evaluateHandle(() =>
        document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file', multiple: true })),
      );
      await input.uploadFile(...files.map((file) => join(cwd, file)));
      await input.evaluate((element, selector) => {
        const dataTransfer = new DataTransfer();
        for (const file of element.files) dataTransfer.items.add(file);
        const event = Object.assign(new Event('drop', { bubbles: true, cancelable: true }), { dataTransfer });
        document.querySelector(selector).dispatchEvent(event);
        element.remove();
      }, target);
    }
    // Puppeteer's own ways to wait use eval, which the page's policy forbids.
    const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 90_000 });
    const shows = (text: string) =>
      soon(() => page.evaluate(() => document.querySelector('#explorer').textContent)).toContain(text);
    function middleOf(text: string) {
      const controls = (document.querySelector('dialog') ?? document).querySelectorAll<HTMLElement>('button, label');
      const box = [...controls]
        .find((each) => (each.textContent.trim() || each.title) === text)
        ?.getBoundingClientRect();
      return box && [box.x + box.width / 2, box.y + box.height / 2];
    }
    async function click(text: string) {
      await soon(() => page.evaluate(middleOf, text)).toBeTruthy();
      const [x, y] = await page.evaluate(middleOf, text);
      await page.mouse.click(x, y);
    }

    await drop('[data-box=mod]', 'mod.ufo');
    await click('Add the game');
    await shows('Mod and game');
    await drop('[data-box=game]', 'game/totala1.hpi', 'game/totala2.hpi');
    await shows('more in the game');
    await page.evaluate(() => {
      const kinds = document.querySelector<HTMLSelectElement>('[aria-label=Kind]');
      kinds.value = 'unit';
      kinds.dispatchEvent(new Event('change'));
    });

    const zips: [view: string, format: string, zip: string, flags: string[]][] = [
      ['Exact', 'PNG', 'pictures.zip', []],
      ['Showcase', 'PCX', 'pictures.zip', ['--view', 'showcase', '--format', 'pcx']],
      ['Showcase', 'Buttons', 'buttons.zip', ['--format', 'gaf']],
    ];
    for (const [view, format, zip, flags] of zips) {
      await click(view);
      for (const text of ['Download all', format, 'Download the zip']) await click(text);
      await shows(zip);
      const file = join(downloads, zip);
      await eventually(() => readdirSync(downloads).length === 1 && existsSync(file) && statSync(file).size > 0).toBe(
        true,
      );
      await cli(['batch', 'mod.ufo', '--game', 'game', '-o', format, ...flags], { cwd });
      const expected = contentsOfFolder(join(cwd, format));
      expect(Object.keys(expected).length).toBeGreaterThan(3);
      expect(contentsOfZip(file)).toEqual(expected);
      rmSync(file);
      await click('Close');
    }
    expect(faults).toEqual([]);
  });
});

/** Opens the page in Chromium. `drop` is the browser's own, as from the desktop. */
async function standalone(open: Open, url?: string) {
  const address = url ?? (await pageUrl());
  const { page, requests } = await open(address);
  onTestFinished(() => expect(requests.filter((request) => isRequest(request, address.split('?')[0]))).toEqual([]));
  const input = await page.context().newCDPSession(page);
  async function drop(...files: string[]) {
    const data = { items: [], files, dragOperationsMask: 1 };
    const send = (type: 'dragEnter' | 'dragOver' | 'drop') =>
      input.send('Input.dispatchDragEvent', { type, x: 5, y: 5, data });
    await send('dragEnter');
    await send('dragOver');
    await page.locator('[data-box=mod]').waitFor();
    for (const type of ['dragOver', 'dragOver', 'drop'] as const) await send(type);
    await page.locator('[data-box=mod]').waitFor({ state: 'detached' });
  }
  return { page, drop };
}

const titled = (page: Page, name: string) => page.getByRole('heading', { name, exact: true }).waitFor();

browserTest('offers the sample, whose textures, findings and map all show', async (open) => {
  const { page } = await standalone(open, `${await pageUrl()}?name=gone&kind=unit`);
  await page.getByRole('button', { name: 'Try the sample mod' }).click();
  await titled(page, 'Kestrel');
  await choose(page, 'Textures');
  await eventually(() =>
    page
      .locator('.textures img')
      .first()
      .evaluate((image) => image.naturalWidth),
  ).toBeGreaterThan(0);
  await choose(page, 'Findings');
  await page.getByText(/\d+ findings?\./).waitFor();
  await page.getByRole('searchbox', { name: 'Search', exact: true }).fill('cove');
  await page.getByRole('option', { name: 'cove · map' }).click();
  await page.locator('.map-part').waitFor();
  await page.goBack();
  await titled(page, 'Kestrel');
});

async function hosted() {
  const html = readFileSync(await pageFile());
  const server = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(html));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/deep/path/tool.html`;
}

for (const [place, urlOf] of Object.entries({ disk: pageUrl, 'a static host': hosted })) {
  browserTest(`from ${place}, follows a dropped folder as its files are saved`, async (open) => {
    const cwd = sampleCopy();
    const { page, drop } = await standalone(open, `${await urlOf()}?name=tank&kind=unit`);
    await drop(join(cwd, 'mod'));
    await titled(page, 'Mastiff');
    writeFiles(cwd, { 'mod/units/tank.fbi': unitFile('tank'), 'mod/units/added.fbi': unitFile('added', 'rock') });
    await titled(page, 'The tank');
    await eventually(() => listed(page)).toContain('added · unit');
  });
}

browserTest('knows the game by its archives, and a new mod takes the place of the last', async (open) => {
  const cwd = archives();
  const other = { 'units/other.fbi': Buffer.from(unitFile('other', 'rock')), ...sampleFiles(/^objects3d.rock/) };
  writeFiles(cwd, { 'other.zip': zipSync(other), 'notes.rar': 'Rar!' });
  const { page, drop } = await standalone(open);
  await drop(join(cwd, 'mod.ufo'), join(cwd, 'game'));
  await titled(page, 'Kestrel');
  expect(await page.getByRole('textbox', { name: 'Command' }).inputValue()).toContain(
    'render mod.ufo aircraft --game game',
  );
  await drop(join(cwd, 'other.zip'));
  await titled(page, 'The other');
  expect(await listed(page)).not.toContain('tank · unit');
  await drop(join(cwd, 'notes.rar'));
  await page
    .getByText(/notes\.rar: /)
    .first()
    .waitFor();
});

browserTest('takes a picked folder, a scene with its pose, a true-colour overlay and a JPEG backdrop', async (open) => {
  const scene = { ground: { color: 88 }, units: [{ name: 'tank', x: 0, z: 0, pose: 'poses/left.json' }] };
  const pose = JSON.stringify({ slots: [{ piece: 'turret', turn: [0, 9000, 0] }] });
  const cwd = sampleCopy({ 'duel.json': JSON.stringify(scene), 'poses/left.json': pose });
  await cli(['render', 'mod', 'rock', '--size', '40', '-o', 'badge.png'], { cwd });
  const { page, drop } = await standalone(open);
  await page.getByLabel("Pick the mod's folder").setInputFiles(join(cwd, 'mod'));
  await page.getByRole('searchbox').fill('mastiff');
  await choose(page, 'Showcase');
  await page.getByLabel('Choose the overlay file').setInputFiles(join(cwd, 'badge.png'));
  await eventually(() => page.getByRole('textbox', { name: 'Command' }).inputValue()).toContain('--overlay badge.png');
  await cli(['batch', 'mod', 'tank', '--view', 'showcase', '--overlay', 'badge.png', '-o', 'badged'], { cwd });
  expect(contentsOfZip(await downloadAll(page, 'PNG'))).toEqual(contentsOfFolder(join(cwd, 'badged')));
  await page.keyboard.press('Escape');

  const photo = { width: 16, height: 16, data: new Uint8Array(1024).map((_, at) => at >> 2) };
  writeFiles(cwd, { 'sky.jpg': jpeg.encode(photo).data });
  await page.getByLabel('Choose the backdrop file').setInputFiles(join(cwd, 'sky.jpg'));
  await eventually(() => page.getByRole('textbox', { name: 'Command' }).inputValue()).toContain('--backdrop sky.jpg');
  const flags = ['--view', 'showcase', '--overlay', 'badge.png', '--backdrop', 'sky.jpg'];
  await cli(['batch', 'mod', 'tank', ...flags, '-o', 'backed'], { cwd });
  expect(contentsOfZip(await downloadAll(page, 'PNG'))).toEqual(contentsOfFolder(join(cwd, 'backed')));
  await page.keyboard.press('Escape');

  await drop(join(cwd, 'poses/left.json'), join(cwd, 'duel.json'));
  await titled(page, 'duel');
  await cli(['batch', 'mod', 'duel.json', '-o', 'scene'], { cwd });
  expect(contentsOfZip(await downloadAll(page, 'PNG'))).toEqual(contentsOfFolder(join(cwd, 'scene')));
});

browserTest('draws a glTF model as the command line does', async (open) => {
  const cwd = archives();
  await cli(['export', 'mod.ufo', 'tank', '--game', 'game', '-o', 'Edited.glb'], { cwd });
  await cli(['batch', 'Edited.glb', '--game', 'game', '-o', 'out'], { cwd });
  const { page, drop } = await standalone(open);
  await drop(join(cwd, 'Edited.glb'), join(cwd, 'game'));
  await titled(page, 'edited');
  expect(contentsOfZip(await downloadAll(page, 'PNG'))).toEqual(contentsOfFolder(join(cwd, 'out')));
});

browserTest('follows the config file of a dropped project, with its source, overrides and files', async (open) => {
  const config = {
    source: 'mod',
    game: ['../absent'],
    view: 'showcase',
    overrides: [{ match: 'boat', overlay: 'art/badge.png' }],
  };
  const cwd = sampleCopy({ 'art/.keep': '' });
  await cli(['render', 'mod', 'rock', '--size', '40', '-o', 'art/badge.png'], { cwd });
  const out = tempFolder();
  writeFiles(cwd, { 'ta-raster.json': JSON.stringify({ ...config, game: undefined }) });
  await cli(['batch', '-o', join(out, 'all')], { cwd });
  writeFiles(cwd, { 'ta-raster.json': JSON.stringify(config) });
  const { page, drop } = await standalone(open, `${await pageUrl()}?list=unit`);
  await drop(cwd);
  await titled(page, 'Kestrel');
  expect(contentsOfZip(await downloadAll(page, 'PNG'))).toEqual(contentsOfFolder(join(out, 'all')));
  await page.keyboard.press('Escape');
  writeFiles(cwd, { 'ta-raster.json': '{ "heeding": 1 }' });
  await page
    .getByRole('alert')
    .getByText(/ta-raster\.json.*heeding/)
    .waitFor();
});

browserTest(
  "starts from a config file's named look as serve --look does, and shows each subject itself",
  async (open) => {
    const config = {
      source: 'mod',
      looks: { side: { heading: 90, size: 48 } },
      overrides: [{ match: 'boat', team: 2 }],
    };
    const cwd = sampleCopy({ 'ta-raster.json': JSON.stringify(config) });
    const out = tempFolder();
    await cli(['batch', '--look', 'side', '-o', out], { cwd });
    const overrides = [...config.overrides, { match: 'tank', draw: 'rock' }];
    writeFiles(cwd, { 'ta-raster.json': JSON.stringify({ ...config, overrides }) });
    const { page, drop } = await standalone(open, `${await pageUrl()}?list=unit`);
    await drop(cwd);
    await titled(page, 'Kestrel');
    const command = () => page.getByRole('textbox', { name: 'Command' }).inputValue();
    await page.getByLabel('Named look').selectOption('side');
    await eventually(command).toContain('--heading 90');
    expect(contentsOfZip(await downloadAll(page, 'PNG'))).toEqual(contentsOfFolder(join(out, 'side')));
    await page.keyboard.press('Escape');
    await page.getByLabel('Named look').selectOption('');
    await eventually(command).not.toContain('--heading');
  },
);

browserTest('reads only the parts of a huge archive that it needs', async (open) => {
  const cwd = archives();
  // Past what a browser can hold in one piece. On disk it takes no room.
  truncateSync(join(cwd, 'game/totala1.hpi'), 2 ** 32 - 2 ** 20);
  const { page, drop } = await standalone(open, `${await pageUrl()}?list=unit`);
  await drop(join(cwd, 'mod.ufo'), join(cwd, 'game'));
  await titled(page, 'Kestrel');
  await cli(['batch', 'mod.ufo', '--game', 'game', '-o', 'out'], { cwd });
  expect(contentsOfZip(await downloadAll(page, 'PNG'))).toEqual(contentsOfFolder(join(cwd, 'out')));
});
