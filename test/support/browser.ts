import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome'];
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync'];
// Chromium renders its address bar as web pages, in two more processes for each profile. It heeds only the last
// --disable-features, so the later rows repeat those of Playwright's that keep it off the network and steady.
const UNUSED_FEATURES = [
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess',
  'AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,Translate',
  'AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,PaintHolding',
];
// Each profile has a window, which is drawn in software though no one sees it.
const CHEAP = ['--disable-gpu', '--disable-software-rasterizer', '--kiosk', '--animation-duration-scale=0'];
const FEWER_PROCESSES = ['--in-process-gpu', '--enable-features=NetworkServiceInProcess2'];
export const ARGS = [...QUIET, ...CHEAP, ...FEWER_PROCESSES, `--disable-features=${UNUSED_FEATURES.join(',')}`];
const NO_BROWSER = `no browser: none of ${PROGRAMS.join(', ')} is on PATH, and TA_RASTER_BROWSER is not set`;

export function onPath(program: string) {
  const file = process.platform === 'win32' ? `${program}.exe` : program;
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, file))
    .find((path) => existsSync(path));
}

/** A browser that is named but missing fails the tests, rather than skip them. */
export function findBrowser() {
  const named = process.env.TA_RASTER_BROWSER;
  return named ? (onPath(named) ?? named) : PROGRAMS.map(onPath).find(Boolean);
}

/** Opens an address in a profile of its own. `requests` fills with each address asked for, but for `data:` ones. */
export type Open = (url: string, options?: BrowserContextOptions) => Promise<{ page: Page; requests: string[] }>;

/**
 * Call once, at the top of a test file: `const browserTest = useBrowser()`. Then `browserTest(name, async (open) => …)`
 * is a test in Chromium, which fails if a page throws, and shows as skipped with the reason if there is no browser.
 */
export function useBrowser() {
  const executablePath = findBrowser();
  let launched: Promise<Browser> | undefined;
  afterAll(async () => (await launched)?.close());

  return function browserTest(name: string, body: (open: Open) => Promise<unknown>) {
    test(name, async ({ skip, onTestFinished }) => {
      skip(!executablePath, NO_BROWSER);
      launched ??= import('playwright-core').then(({ chromium }) => chromium.launch({ executablePath, args: ARGS }));
      const browser = await launched;
      const thrown: Error[] = [];
      await body(async (url, options) => {
        const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
        onTestFinished(() => context.close());
        const page = await context.newPage();
        const requests: string[] = [];
        page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
        page.on('pageerror', (error) => thrown.push(error));
        await page.goto(url);
        return { page, requests };
      });
      expect(thrown).toEqual([]);
    });
  };
}

/** `await eventually(() => page.title()).toBe(…)` waits for a page to catch up, with patience for a busy machine. */
export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 20_000 });
