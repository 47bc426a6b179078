import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { Kind } from '../../src/assets/kinds.js';
import { type Picture, rgbaOf } from '../../src/formats/picture.js';
import { decodePng, openAssets } from '../../src/index.js';
import { type Assets, render } from '../../src/library.js';
import type { Look } from '../../src/look/look.js';
import { isOptionName, optionFromText } from '../../src/look/options.js';
import { ACTIONS } from '../../src/script/actions.js';
import { corpusPath, corpusTest } from '../support/corpus.js';

const opened = new Map<string, Assets>();

function open(source: string, game?: string) {
  const assets =
    opened.get(`${source} ${game}`) ?? openAssets(corpusPath(source), { game: game ? [corpusPath(game)] : [] });
  opened.set(`${source} ${game}`, assets);
  return assets;
}

/** Draws what `ta-raster render source name options` would. */
function draw(source: string, name: string, options: string, more: Look = {}) {
  const flags = Object.fromEntries(
    options
      .slice(2)
      .split(' --')
      .map((option) => [...option.split(' '), 'true']),
  );
  const look = Object.entries(flags).flatMap(([key, word]) =>
    isOptionName(key) ? [[key, optionFromText(key, word as string)]] : [],
  );
  return render(open(source, flags.game).load(name, { kind: flags.kind as Kind }), {
    ...Object.fromEntries(look),
    ...more,
  });
}

function checkRows(count: number, chosen: (source: string, options: string) => boolean) {
  const lines = readFileSync(corpusPath('expected.tsv'), 'utf8').trim().split('\n').slice(1);
  const rows = lines.map((line) => line.split('\t')).filter(([source, , options]) => chosen(source, options));
  const wrong = rows.filter(([source, name, options, expected]) => {
    const { width, height, pixels } = draw(source, name, options);
    return `${width}x${height}:${createHash('sha256').update(pixels).digest('hex').slice(0, 16)}` !== expected;
  });
  expect(rows).toHaveLength(count);
  expect(wrong).toEqual([]);
}

const isBareModel = (source: string, options: string) => source === 'game' && options.includes('--kind model');
const hasLook = (options: string) => /--built|--submerged/.test(options);

corpusTest('bare models equal the expected pictures', () => checkRows(304, isBareModel));
corpusTest('units, mods and archives equal the expected pictures', () =>
  checkRows(208, (source, options) => !isBareModel(source, options) && !hasLook(options)),
);
corpusTest('construction and water equal the expected pictures', () =>
  checkRows(144, (_, options) => hasLook(options)),
);

for (const [source, game, count] of [
  ['game', undefined, 120],
  ['escalation', 'game', 20],
] as const) {
  corpusTest(`every unit of ${source} draws under every action`, () => {
    const assets = open(source, game);
    expect(assets.list()).toHaveLength(count);
    for (const name of assets.list()) {
      const unit = assets.load(name);
      // A few units, which are upgrades, have nothing to draw in any pose.
      const paints = (look: Look) => render(unit, look).pixels.some((index) => index !== 1);
      expect([name, ACTIONS.filter((action) => paints({ action }) !== paints({}))]).toEqual([name, []]);
    }
  });
}

const screenshotCases = () => JSON.parse(readFileSync(corpusPath('screenshots/cases.json'), 'utf8'));

/** Gives each pixel's colour as one number. */
function colorsOf(picture: Picture) {
  const rgba = Buffer.from(rgbaOf(picture));
  return (x: number, y: number) => rgba.readUIntBE((y * picture.width + x) * 4, 3);
}

const screenshot = (image: string) => colorsOf(decodePng(readFileSync(corpusPath('screenshots', image))));

/** Each pixel of a picture, with its place in a screenshot where the hotspot lies at the given point. */
function placed({ width, pixels, hotspot = { x: 0, y: 0 } }: Picture, [atX, atY]: number[], stride = 1) {
  return Array.from({ length: pixels.length / stride }, (_, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    return { x, y, last: pixels[at * stride + stride - 1], shotX: x - hotspot.x + atX, shotY: y - hotspot.y + atY };
  });
}

corpusTest('pictures equal screenshots of the real game', () => {
  const cases = screenshotCases();
  expect(cases).toHaveLength(22);
  for (const { image, name, options, hotspot, ignore = [0, 0, 0, 0], drawn, equal } of cases) {
    const picture = draw('screenshots/game', name, options);
    const [ours, theirs] = [colorsOf(picture), screenshot(image)];
    const counted = placed(picture, hotspot).filter(
      ({ last, shotX, shotY }) =>
        last !== 1 && !(shotX >= ignore[0] && shotY >= ignore[1] && shotX < ignore[2] && shotY < ignore[3]),
    );
    const same = counted.filter(({ x, y, shotX, shotY }) => ours(x, y) === theirs(shotX, shotY));
    expect({ options, drawn: counted.length, equal: same.length }).toEqual({ options, drawn, equal });
  }
});

corpusTest("shadows equal the real game's", () => {
  const cases = screenshotCases().filter((found: object) => 'shadow' in found);
  expect(cases).toHaveLength(9);
  for (const { image, name, options, hotspot, shadow } of cases) {
    const theirs = screenshot(image);
    const shaded = placed(draw('screenshots/game', name, options, { shadow: true }), hotspot, 4).filter(
      ({ last }) => last === 128,
    );
    const darkened = shaded.filter(({ x, y, shotX, shotY }) => {
      // The ground's tiles repeat, so the bare ground under this pixel shows 512 pixels to the left.
      const background = `#${theirs(shotX - 512, shotY)
        .toString(16)
        .padStart(6, '0')}`;
      return (
        colorsOf(draw('screenshots/game', name, options, { shadow: true, background }))(x, y) === theirs(shotX, shotY)
      );
    });
    expect({ options, shaded: shaded.length, darkened: darkened.length }).toEqual({
      options,
      shaded: shadow,
      darkened: shadow,
    });
  }
});
