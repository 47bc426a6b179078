import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { hide, writeCob } from '../../scripts/writers/cob.js';
import { writeGaf } from '../../scripts/writers/gaf.js';
import { rgbaOf } from '../../src/formats/picture.js';
import { decodePng, encodePng } from '../../src/formats/png.js';
import type { ComparisonReport, ReportEntry } from '../../src/tools/check/report.js';
import { DIFF_COLORS } from '../../src/web/report/protocol.js';
import { eventually, useBrowser } from '../support/browser.js';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder, writeFiles } from '../support/files.js';
import { colorRow, sketch } from '../support/pictures.js';
import { commit, repainted } from '../support/repository.js';
import { plate, smallMod } from '../support/small-mod.js';
import { AWKWARD, bundled, overflowsSideways, pageIn, zoomOf } from './support.js';

const cli = useCli();
const browserTest = useBrowser();

const readoutOn = (page: Page) => page.locator('.readout').first().textContent();
const namesOn = (page: Page) => page.locator('.entry:visible h3, .passes li:visible').allTextContents();

async function pointAt(area: Locator, x: number, y: number) {
  const scale = await zoomOf(area.locator('img').first());
  await area.hover({ position: { x: (x + 0.5) * scale, y: (y + 0.5) * scale } });
}

async function madeReport(rows: Partial<ReportEntry>[], fields: Partial<ComparisonReport> = {}) {
  const { reportHtml } = await bundled<typeof import('../../src/web/report/html.js')>('report');
  const entries = rows.map(
    (row, at): ReportEntry => ({ name: `u${at}`, status: 'changed', pixels: 0, message: '', causes: [], ...row }),
  );
  const labels = { expected: 'Golden', actual: 'Actual' };
  return pageIn(
    tempFolder({ 'index.html': reportHtml({ title: 'Made up', headline: [], labels, entries, ...fields }) }),
  );
}

/** An indexed golden of three pixels, and an RGBA picture of two that lies one pixel to the right. */
const SHIFTED = {
  expected: { picture: sketch(['.45']), x: 0, y: 0 },
  actual: { picture: colorRow([4, 28, 52, 255], [200, 100, 50, 3]), x: 1, y: 0 },
  diff: colorRow([20, 20, 20, 255], [60, 60, 60, 255], [255, 0, 255, 255]),
  provenance: { x: 1, y: 0, width: 2, height: 1, notes: [[], ['hull'], [AWKWARD]], index: Uint32Array.of(2, 1) },
};

browserTest("check's report shows what failed first, and explains a changed pixel", async (open) => {
  const cwd = tempFolder();
  const args = ['check', projectPath('sample'), '--golden', 'golden'];
  await cli([...args, '--update'], { cwd });
  const golden = decodePng(readFileSync(join(cwd, 'golden', 'tank.png')));
  const [x, y] = [golden.width >> 1, golden.height >> 1];
  const drawn = golden.pixels[y * golden.width + x];
  golden.pixels[y * golden.width + x] = 208;
  writeFileSync(join(cwd, 'golden', 'tank.png'), encodePng(golden));
  rmSync(join(cwd, 'golden', 'boat.png'));
  expect(await cli([...args, '--report', 'report'], { cwd })).toMatchObject({ status: 1 });

  const { page, requests } = await open(pageIn(join(cwd, 'report')));
  expect((await namesOn(page)).slice(0, 4)).toEqual(['tank', 'boat', 'aircraft', 'factory']);
  expect(await page.locator('.outcome').textContent()).toBe('2 of 9 pictures failed');
  expect(await page.locator('.accept code').textContent()).toMatch(/ check .* --update/);
  const tank = page.locator('.entry').first();
  await eventually(() => tank.locator('.pane b').allTextContents()).toEqual(['Golden', 'Actual', 'Diff']);
  await pointAt(tank.locator('.viewer-area').nth(1), x, y);
  await eventually(() => readoutOn(page)).toMatch(new RegExp(`^${x},${y} Golden index 208 .* Actual index ${drawn} `));
  expect(await readoutOn(page)).toContain(await tank.locator('.causes span').textContent());
  expect(requests).toEqual([pageIn(join(cwd, 'report'))]);
});

browserTest('the arrow keys read exact values from pictures that lie apart', async (open) => {
  const { page } = await open(await madeReport([SHIFTED]));
  await page.getByRole('button', { name: 'Next difference' }).click();
  await eventually(() => readoutOn(page)).toBe(
    '2,0 Golden index 5 (0x05) #052341 Actual at 1,0 #c8643203 another colourhull',
  );
  const viewer = page.getByRole('application', { name: 'Golden' });
  await viewer.press('ArrowLeft');
  await eventually(() => readoutOn(page)).toBe(`1,0 Golden index 4 (0x04) #041c34 Actual at 0,0 #041c34 ${AWKWARD}`);
  await viewer.press('Shift+ArrowLeft');
  await eventually(() => readoutOn(page)).toBe('0,0 Golden index 1 (0x01) transparent Actual outside the picture ');
  expect(await page.locator('.viewer-cursor').count()).toBe(3);
});

browserTest('the panes zoom and scroll together, and blink until paused', async (open) => {
  const placed = { picture: sketch(Array(80).fill('45'.repeat(60))), x: 0, y: 0 };
  const { page } = await open(await madeReport([{ expected: placed, actual: placed }]));
  await page.getByRole('radio', { name: '16×' }).check();
  await eventually(() => zoomOf(page.locator('.viewer-image').last())).toBe(16);
  await page.$eval('.viewer', (viewer) => viewer.scrollTo(70, 90));
  const scrolls = () => page.$$eval('.viewer', (viewers) => viewers.map((one) => `${one.scrollLeft},${one.scrollTop}`));
  await eventually(scrolls).toEqual(['70,90', '70,90']);

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.getByRole('radio', { name: 'Blink' }).check();
  const shownAfter = async (ms: number) => {
    await page.clock.runFor(ms);
    return page.locator('.viewer-image:visible').getAttribute('alt');
  };
  expect([await shownAfter(250), await shownAfter(500), await shownAfter(500)]).toEqual(['Golden', 'Actual', 'Golden']);
  await page.getByRole('radio', { name: 'Actual' }).check();
  expect([await shownAfter(200), await shownAfter(500)]).toEqual(['Actual', 'Actual']);
});

browserTest('all text stays text, the command can be copied, and a phone needs no sideways scrolling', async (open) => {
  const entry = { ...SHIFTED, name: AWKWARD, message: AWKWARD, causes: [{ pixels: 1, text: AWKWARD }] };
  const others = (['same', 'new', 'obsolete', 'error'] as const).map((status) => ({ status, name: AWKWARD }));
  const url = await madeReport([entry, ...others], { title: AWKWARD, headline: [AWKWARD], accept: AWKWARD });
  const { page } = await open(url, { viewport: { width: 320, height: 700 }, permissions: ['clipboard-read'] });
  const texts = await page
    .locator('h1, .notice, .accept code, .changed + h3, .causes span, .passes li')
    .allTextContents();
  expect(texts).toEqual(Array(6).fill(AWKWARD));
  await page.getByRole('button', { name: 'Copy' }).click();
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe(AWKWARD);
  expect(await page.evaluate(overflowsSideways)).toBe(false);
});

browserTest('hundreds of failures get their viewers only when near, and can be searched', async (open) => {
  const rows = Array.from({ length: 400 }, (_, at) => ({ ...SHIFTED, causes: [{ pixels: 1, text: `piece${at}.` }] }));
  const { page } = await open(await madeReport([...rows, { status: 'same', name: 'fine' }]));
  await page.locator('.viewer').first().waitFor();
  expect(await page.locator('.readout').count()).toBeLessThan(10);
  await page.getByRole('searchbox').fill('piece321.');
  await eventually(() => namesOn(page)).toEqual(['u321']);
  await eventually(() => page.locator('.viewer:visible').count()).toBe(3);
  await page.getByLabel('Status').selectOption('same');
  await page.getByRole('button', { name: 'Show everything' }).click();
  await page.getByLabel('Status').selectOption('same');
  await eventually(() => namesOn(page)).toEqual(['fine']);
});

browserTest('without script the pictures still show, and a tolerance is reported', async (open) => {
  const url = await madeReport([{ ...SHIFTED, status: 'same', pixels: 1 }], { accept: 'not needed' });
  const { page } = await open(url, { javaScriptEnabled: false });
  expect(await page.locator('.entry img:visible').count()).toBe(3);
  expect(await page.locator('.outcome, h2, .accept').allTextContents()).toEqual([
    '1 picture passed',
    'Within the tolerance',
  ]);
});

const paint = (color: number) =>
  writeGaf([{ name: 'paint', frames: [{ width: 8, height: 8, pixels: new Uint8Array(64).fill(color) }] }]);

browserTest('300 failures are ranked, grouped by cause and shown with their warnings', async (open) => {
  const names = Array.from({ length: 298 }, (_, at) => `u${at}`);
  const models = names.map((name, at) => [
    `mod/objects3d/${name}.3do`,
    plate(at === 250 ? 50 : 5 + (at % 30), { texture: 'paint' }),
  ]);
  const more = { ...Object.fromEntries(models), 'mod/textures/a.gaf': paint(40), 'mod/objects3d/lone.3do': plate(2) };
  const cwd = smallMod([...names, 'lone', 'cut'], more);
  const hides = writeCob({ pieces: ['deck'], functions: { Create: [hide('deck')] } });
  writeFiles(cwd, { 'mod/scripts/cut.cob': hides, 'mod/objects3d/cut.3do': plate(20) });
  await cli(['check', 'mod', '--golden', 'golden', '--update'], { cwd });
  writeFiles(cwd, {
    'mod/textures/a.gaf': paint(41),
    'mod/objects3d/lone.3do': plate(3),
    'mod/scripts/cut.cob': hides.subarray(0, 20),
  });
  const { stdout } = await cli(['check', 'mod', '--golden', 'golden'], { cwd });
  expect(stdout).toContain('299 changed, 1 error');
  expect(stdout).not.toContain('--update');

  const url = pageIn(join(cwd, 'ta-raster-report'));
  const { page } = await open(url);
  const column = (at: number) => page.locator(`tbody tr:visible > :nth-child(${at})`).allTextContents();
  const pixels = (await column(3)).slice(1).map((text) => Number(text.replace(',', '')));
  expect(pixels).toEqual(pixels.toSorted((a, b) => b - a));
  const ranked = await column(1);
  expect([ranked.length, ranked[0], ranked[1], ranked.at(-1)]).toEqual([300, 'cut', 'u250', 'lone']);
  for (const name of [...ranked.slice(0, 15), 'lone', 'cut'])
    expect(await page.locator(`#entry-${name}[open] .comparison`).count(), name).toBe(1);
  expect(await page.evaluate(() => document.body.scrollHeight / innerHeight)).toBeLessThan(50);

  expect(await page.locator('h2').allTextContents()).toEqual([
    'scripts/cut.cob',
    'objects3d/lone.3do',
    'textures/a.gaf',
  ]);
  expect(await page.locator('#cause-3 .entry').count()).toBe(298);
  expect(await page.locator('#entry-cut .findings').textContent()).toMatch(/^damaged-script .*cut.cob/);
  expect(await page.locator('.accept').count()).toBe(0);

  await page.getByRole('button', { name: 'Warnings' }).click();
  await eventually(async () => (await column(1))[0]).toBe('cut');
  await page.getByRole('button', { name: 'Picture' }).click();
  await eventually(async () => (await column(1)).slice(0, 5)).toEqual(['cut', 'lone', 'u0', 'u1', 'u2']);
  await page.getByRole('searchbox').fill('u24');
  await page.getByRole('link', { name: 'u240', exact: true }).click();
  await eventually(() => page.url()).toBe(`${url}?sort=picture&q=u24#entry-u240`);

  const { page: again } = await open(page.url());
  expect(await again.locator('.entry:visible').count()).toBe(11);
  const linked = () =>
    again.$$eval('#entry-u240[open] .files img', (all: HTMLImageElement[]) => all.map((one) => one.naturalWidth > 0));
  await eventually(linked).toEqual([true, true, true]);
});

browserTest('on a phone, long captions differ, and the keys keep the readout in view', async (open) => {
  const labels = { expected: `/${'long/'.repeat(20)}before/pictures`, actual: `/${'long/'.repeat(20)}after/pictures` };
  const { page } = await open(await madeReport([SHIFTED], { labels }), { viewport: { width: 320, height: 480 } });
  await eventually(() => page.locator('.pane b').allTextContents()).toEqual([
    '…/before/pictures',
    '…/after/pictures',
    'Diff',
  ]);
  expect(await page.$$eval('.pane b', (all) => all.some((one) => one.scrollWidth > one.clientWidth))).toBe(false);
  await page.getByRole('application').first().press('ArrowLeft');
  const bottom = () => page.$eval('.readout', (readout) => readout.getBoundingClientRect().bottom);
  await eventually(bottom).toBeLessThanOrEqual(480);
});

const LOOKS = { exact: {}, showcase: { view: 'showcase', size: 96 } };

/** The sample with every texture of one GAF repainted, and the tank's turret moved. */
function changeGafAndModel(cwd: string) {
  const read = (path: string) => readFileSync(join(cwd, 'mod', path));
  const model = read('objects3d/tank.3do');
  const turret = model.readInt32LE(48);
  model.writeInt32LE(model.readInt32LE(turret + 24) + 0x40000, turret + 24);
  writeFiles(join(cwd, 'mod'), {
    'objects3d/tank.3do': model,
    'textures/surfaces.gaf': repainted(read('textures/surfaces.gaf')),
  });
}

for (const [what, config] of Object.entries({
  'a review': { against: 'HEAD' },
  'goldens in two looks': { golden: 'golden', looks: LOOKS },
})) {
  browserTest(
    `with a GAF and a model changed, the first screen has exactly those causes, for ${what}`,
    async (open) => {
      const cwd = tempFolder({ 'ta-raster.json': JSON.stringify({ source: 'mod', ...config }) });
      cpSync(projectPath('sample'), join(cwd, 'mod'), { recursive: true });
      if ('golden' in config) await cli(['check', '--update'], { cwd });
      changeGafAndModel(commit(cwd));
      await cli(['check'], { cwd });
      for (const viewport of [
        { width: 1280, height: 720 },
        { width: 375, height: 667 },
      ]) {
        const { page } = await open(pageIn(join(cwd, 'ta-raster-report')), { viewport });
        expect(await page.locator('.cause').allTextContents()).toEqual(['textures/surfaces.gaf', 'objects3d/tank.3do']);
        const last = page.locator('.groups li').last();
        expect(await last.evaluate((item) => item.getBoundingClientRect().bottom)).toBeLessThan(viewport.height);
        const named = await last.locator('.subject').allTextContents();
        const units = named.filter((name) => !name.endsWith('(scene)'));
        expect(units.sort()).toEqual('golden' in config ? ['exact/tank', 'showcase/tank'] : ['tank']);
        expect(await page.locator('.notice, .unseen').count()).toBe(0);
      }
    },
  );
}

browserTest('the files that changed and show in no view can be read', async (open) => {
  const { page } = await open(await madeReport([{ status: 'same' }], { unseen: ['textures/spare.gaf'] }));
  await page.getByText('textures/spare.gaf').click({ timeout: 5000 });
  expect((await page.locator('.unseen').boundingBox()).width).toBeGreaterThan(200);
});

const MANY = Array.from({ length: 60 }, (_, at) => ({ pixels: 60 - at, group: { cause: `objects3d/u${at}.3do` } }));

browserTest('a row opens its entry again after that has been folded', async (open) => {
  const { page } = await open(await madeReport(MANY));
  const row = page.locator('tbody').getByRole('link', { name: 'u3', exact: true });
  await row.click();
  await page.locator('#entry-u3[open] > summary').click();
  await row.click();
  await eventually(() => page.locator('#entry-u3[open]').count()).toBe(1);
});

browserTest('Back restores the search', async (open) => {
  const { page } = await open(await madeReport(MANY));
  await page.getByRole('searchbox').fill('u4');
  await page.locator('tbody').getByRole('link', { name: 'u41' }).click();
  await page.getByRole('searchbox').fill('u59');
  await page.goBack();
  await eventually(() => page.getByRole('searchbox').inputValue()).toBe('u4');
  expect(await namesOn(page)).toHaveLength(11);
});

browserTest('no sticky header hides the row that has the keys, and a phone shows its cause', async (open) => {
  for (const viewport of [
    { width: 1280, height: 500 },
    { width: 360, height: 640 },
  ]) {
    const { page } = await open(await madeReport(MANY), { viewport });
    await page.locator('tbody a').nth(40).focus();
    for (let row = 0; row < 25; row++) {
      await page.keyboard.press('Shift+Tab');
      const isOnTop = await page.evaluate(() => {
        const { left, top } = (document.activeElement as Element).getBoundingClientRect();
        return document.elementFromPoint(left + 2, top + 2) === document.activeElement;
      });
      expect(isOnTop, `row ${row}`).toBe(true);
    }
    expect(await page.getByRole('cell', { name: 'objects3d/u15.3do' }).isVisible()).toBe(true);
    expect(await page.evaluate(overflowsSideways)).toBe(false);
  }
});

test('the legend has the colours that a diff picture uses', async () => {
  const recolored = sketch(['4.6b7']);
  recolored.palette[7 * 4] = 99;
  const colors: string[] = [];
  for (const actual of [recolored, sketch(['4.6b7'])]) {
    const spot = { hotspot: { x: 0, y: 0 } };
    const cwd = tempFolder({ 'a.png': encodePng(sketch(['.45a7'], spot)), 'b.png': encodePng({ ...actual, ...spot }) });
    await cli(['diff', 'a.png', 'b.png', '-o', 'diff.png'], { cwd });
    const hex = Buffer.from(rgbaOf(decodePng(readFileSync(join(cwd, 'diff.png'))))).toString('hex');
    colors.push(...[0, 1, 2, 3, 4].map((at) => DIFF_COLORS[`#${hex.slice(at * 8, at * 8 + 6)}`]));
  }
  expect(new Set(colors.filter(Boolean))).toEqual(new Set(Object.values(DIFF_COLORS)));
});
