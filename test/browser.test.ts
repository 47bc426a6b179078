import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect } from 'vitest';
import { writeHpi } from '../scripts/writers/hpi.js';
import { decodePng, type Look, openAssets, type Picture, render } from '../src/index.js';
import { eventually, useBrowser } from './support/browser.js';
import { copyOfBundle } from './support/build.js';
import { projectPath } from './support/files.js';
import { colorRow } from './support/pictures.js';

const browserTest = useBrowser();

const LIBRARY = '/node_modules/ta-raster/dist/browser.js';
const EXAMPLE = /```html\n(.*?)```/s.exec(readFileSync(projectPath('docs/library.md'), 'utf8'))?.[1];
const SAMPLE = Object.fromEntries(
  ['anims', 'objects3d', 'palettes', 'scripts', 'textures', 'units'].flatMap((folder) =>
    readdirSync(projectPath('sample', folder)).map((name) => [
      `${folder}/${name}`,
      readFileSync(projectPath('sample', folder, name)),
    ]),
  ),
);
const onNode = openAssets(projectPath('sample'));

let bundled: Buffer;
const server = createServer(({ url }, response) => {
  const [type, body] = url === LIBRARY ? ['text/javascript', bundled] : ['text/html', EXAMPLE];
  response.setHeader('content-type', type).end(body);
});
const address = () => `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

beforeAll(async () => {
  bundled = readFileSync(join(await copyOfBundle(), 'browser.js'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
});
afterAll(() => {
  server.close();
  onNode.close();
});

const base64 = (bytes: Uint8Array) => Buffer.from(bytes).toString('base64');
const summary = (picture: Picture) => ({
  ...picture,
  pixels: base64(picture.pixels),
  palette: picture.format === 'indexed' && base64(picture.palette),
});

const LOOKS: Look[] = [
  {},
  { heading: 135, pitch: 10, team: 3, shadow: true, background: 88 },
  { built: 50, background: colorRow([200, 30, 30, 255], [30, 30, 200, 255]) },
  { size: 64 },
  { size: 96, view: 'portrait', heading: 200 },
];

// As text, since vitest would rewrite an import() in a function.
const DRAW = `async (file, archive, looks) => {
  const { encodePng, openAssets, render } = await import('${LIBRARY}');
  for (const { background } of looks) if (background?.pixels) background.pixels = Uint8Array.from(Object.values(background.pixels));
  const text = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const assets = openAssets(new Map([[file, Uint8Array.from(atob(archive), (byte) => byte.charCodeAt(0))]]), { engine: 'ta' });
  return assets.list().flatMap((name) => looks.map((look) => {
    const picture = render(assets.load(name), look);
    const summary = { ...picture, pixels: text(picture.pixels), palette: picture.format === 'indexed' && text(picture.palette) };
    return { summary, png: text(encodePng(picture)) };
  }));
}`;

browserTest('the bundle draws the sample from an archive in memory, with the pixels that Node gives', async (open) => {
  const { page, requests } = await open(address());
  const expected = onNode.list().flatMap((name) => LOOKS.map((look) => summary(render(onNode.load(name), look))));
  expect(expected).toHaveLength(45);
  for (const [file, archive] of Object.entries({ 'sample.ufo': writeHpi(SAMPLE), 'sample.zip': zipSync(SAMPLE) })) {
    const drawn = await page.evaluate<{ summary: unknown; png: string }[]>(
      `(${DRAW})(...${JSON.stringify([file, base64(archive), LOOKS])})`,
    );
    expect(drawn.map(({ summary }) => summary)).toEqual(expected);
    expect(drawn.map(({ png }) => summary(decodePng(Buffer.from(png, 'base64'))))).toEqual(expected);
  }
  expect(requests.filter((url) => !url.endsWith('favicon.ico'))).toEqual([address(), new URL(LIBRARY, address()).href]);
});

async function drop(page: Page, files: Record<string, Uint8Array>) {
  const dataTransfer = await page.evaluateHandle(
    (entries) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of entries) transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, bytes]) => [name, [...bytes]] as const),
  );
  await page.dispatchEvent('body', 'drop', { dataTransfer });
}

browserTest("the docs' page shows the unit of a .ufo that is dropped on it", async (open) => {
  const { page } = await open(address());
  await drop(page, { 'notes.ufo': Buffer.from('No archive, but a line of text.') });
  await eventually(() => page.innerText('p')).toMatch(/^source\/notes\.ufo: /);

  const tank = Object.fromEntries(Object.entries(SAMPLE).filter(([path]) => path.includes('/tank.')));
  await drop(page, { 'tank.ufo': writeHpi(tank), 'totala1.hpi': writeHpi(SAMPLE) });
  await eventually(() => page.innerText('p')).toBe('tank');
  const shown = await page.$eval('img', async (image) => {
    await image.decode();
    return [...new Uint8Array(await (await fetch(image.src)).arrayBuffer())];
  });
  const expected = render(onNode.load('tank'), { size: 256, view: 'portrait' });
  expect(summary(decodePng(Uint8Array.from(shown)))).toEqual(summary(expected));
});
