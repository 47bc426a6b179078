import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import type { Page } from 'playwright-core';
import { decodePng, encodePng } from '../../../src/formats/png.js';
import { openAssets } from '../../../src/index.js';
import { render } from '../../../src/library.js';
import type { Look } from '../../../src/look/look.js';
import { markOf } from '../../../src/output/seal.js';
import { eventually, type Open } from '../../support/browser.js';
import type { useCli } from '../../support/cli.js';
import { sampleCopy, startExplorer } from '../../support/explorer.js';

export const pictureOn = (page: Page) => page.locator('.viewer-image').first();
export const parameter = (page: Page, key: string) => new URL(page.url()).searchParams.get(key);
export const listed = (page: Page) => page.locator('.subject-row > span:last-child').allTextContents();

/** `shows(name, look)` waits until the page's picture is, byte for byte, what `render` gives for the files as they are. */
export const explorerOpener =
  (cli: ReturnType<typeof useCli>) =>
  async (open: Open, query: string, { cwd = sampleCopy(), args = ['mod'] } = {}) => {
    const { url } = await startExplorer(cli, cwd, args);
    const { page, requests } = await open(url + query);
    const load = (name: string) => openAssets(join(cwd, 'mod')).load(name);
    async function shows(name: string, look: Look = {}) {
      const png = Buffer.from(encodePng(render(load(name), look))).toString('base64');
      await eventually(() => pictureOn(page).getAttribute('src')).toBe(`data:image/png;base64,${png}`);
    }
    /** Where a point of the picture is on the screen. */
    async function onScreen(name: string, look: Look, point?: { x: number; y: number }) {
      const { width, hotspot } = render(load(name), look);
      const box = await pictureOn(page).boundingBox();
      const [{ x, y }, scale] = [point ?? hotspot, box.width / width];
      return { x: box.x + x * scale, y: box.y + y * scale, scale };
    }
    return { url, cwd, page, requests, load, shows, onScreen };
  };

/** What can be compared of files. Node and a browser deflate differently, so a PNG counts by its pixels and its seal. */
function contentsOf(files: [name: string, bytes: Uint8Array][]) {
  const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
  function of(name: string, bytes: Uint8Array) {
    if (!name.endsWith('.png')) return hex(bytes);
    const picture = decodePng(bytes);
    return { ...picture, pixels: hex(picture.pixels), mark: markOf(bytes) };
  }
  return Object.fromEntries(files.map(([name, bytes]) => [name, of(name, bytes)]));
}

export const contentsOfZip = (file: string) => contentsOf(Object.entries(unzipSync(readFileSync(file))));

export const contentsOfFolder = (folder: string) =>
  contentsOf(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));

export const choose = (page: Page, name: string) => page.getByRole('radio', { name, exact: true }).check();

/** Gives the zip's path, and leaves the dialog open. */
export async function downloadAll(page: Page, format: string) {
  if ((await page.getByRole('dialog').count()) === 0) await page.getByRole('button', { name: 'Download all' }).click();
  await choose(page, format);
  const [download] = await Promise.all([
    page.waitForEvent('download', { timeout: 90_000 }),
    page.getByRole('button', { name: 'Download the zip' }).click(),
  ]);
  return download.path();
}
