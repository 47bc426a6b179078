import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type MatchLook, matchScreenshot } from '../../../src/analysis/match/match.js';
import { type IndexedPicture, rgbaOf } from '../../../src/formats/picture.js';
import { readScreenshot } from '../../../src/host/read-picture.js';
import { openStore } from '../../../src/host/store.js';
import { render } from '../../../src/library.js';
import { zoomed } from '../../../src/views/sheet.js';
import { corpusPath, corpusTest } from '../../support/corpus.js';
import { projectPath } from '../../support/files.js';
import { ourError } from '../../support/our-error.js';
import { asRgba } from '../../support/pictures.js';
import { screenshotOf, seeded } from '../../support/screenshots.js';

const sample = openStore(projectPath('sample'));
const tank = sample.load('tank');
const hex = (heading: number) => `0x${heading.toString(16)}`;
const painted = ({ pixels }: { pixels: Uint8Array }) => pixels.filter((index) => index !== 1).length;
const MIDDLE = { x: 100, y: 100 };
const HEADING = '0x5a37';
const tankPicture = render(tank, { heading: HEADING });
const tankShot = (at = MIDDLE) => screenshotOf(tankPicture, at);
const matchTank = (request: Partial<Parameters<typeof matchScreenshot>[2]>, look: MatchLook = {}) =>
  matchScreenshot(tank, look, { screenshot: tankShot(), file: 'shot.png', near: MIDDLE, ...request });

function paintOver({ pixels, width }: IndexedPicture, left: number, top: number, right: number, bottom: number) {
  for (let y = top; y < bottom; y++) pixels.fill(250, y * width + left, y * width + right);
  return { left, top, right, bottom };
}

describe('the search', () => {
  test.each<[string, MatchLook]>([
    ['tank', { team: 3 }],
    ['walker', { action: 'move', tick: 11 }],
    ['aircraft', { pitch: 10, bank: -20 }],
    ['boat', { submerged: 3 }],
    ['tower', {}],
    ['solar', { shading: false }],
    ['factory', { product: 'scout', built: 60 }],
    ['crystal', {}],
    ['missile', {}],
  ])('finds %s at a random heading, from 8 pixels off', (name, look) => {
    const random = seeded(name.charCodeAt(0) * 7919 + name.length);
    const subject = sample.load(name);
    const picture = render(subject, { ...look, heading: hex(random(0x10000)) });
    const near = { x: 92 + 16 * random(2), y: 92 + random(17) };
    const match = matchScreenshot(subject, look, { screenshot: screenshotOf(picture, MIDDLE), file: 'a.png', near });
    expect(match).toMatchObject({ hotspot: MIDDLE, equal: match.drawn, hidden: 0, faults: [] });
    expect(match.drawn).toBeGreaterThanOrEqual(painted(picture));
  });

  test('finds a picture that only one heading gives', () => {
    const factory = sample.load('factory');
    const at = (heading: number) => render(factory, { heading: hex(heading) });
    const differ = (a: number, b: number) => Buffer.compare(at(a).pixels, at(b).pixels) !== 0;
    let heading = 0x2345;
    while (!(differ(heading, heading - 1) && differ(heading, heading + 1))) heading += 2;
    const match = matchScreenshot(
      factory,
      {},
      { screenshot: screenshotOf(at(heading), MIDDLE), file: 'a', near: MIDDLE },
    );
    expect(match).toMatchObject({ heading, equal: match.drawn });
  });

  test('goes round from the last heading to the first', () => {
    const match = matchTank({ screenshot: screenshotOf(render(tank, { heading: '0xffc0' }), MIDDLE) });
    expect(match.equal).toBe(match.drawn);
    expect(match.heading).toBeGreaterThan(0xfe00);
  });

  test('keeps to the radius, however wide', () => {
    const near = { x: 160, y: 45 };
    expect(matchTank({ near, radius: 60 }, { heading: HEADING })).toMatchObject({
      hotspot: MIDDLE,
      equal: painted(tankPicture),
    });
    expect(matchTank({ near, radius: 0 }, { heading: HEADING }).hotspot).toEqual(near);
    expect(matchTank({ near, radius: 59 }, { heading: HEADING }).hotspot.x).toBeGreaterThan(100);
  });

  test('keeps to a heading that is given', () => {
    const match = matchTank({ near: { x: 95, y: 103 } }, { heading: '0x5a97' });
    expect(match).toMatchObject({ heading: 0x5a97, hotspot: MIDDLE });
    expect(match.equal).toBeLessThan(match.drawn);
  });

  test('compares colours, not indices', () => {
    const screenshot = asRgba(tankShot());
    expect(matchTank({ screenshot }, { heading: HEADING }).equal).toBe(painted(tankPicture));
  });
});

describe('what is covered or cut off', () => {
  test('counts as unequal, unless it is ignored', () => {
    const screenshot = tankShot();
    const ignore = paintOver(screenshot, 95, 98, 105, 101);
    const drawn = painted(tankPicture);
    expect(matchTank({ screenshot })).toMatchObject({ hotspot: MIDDLE, drawn, equal: drawn - 30, faults: [] });
    expect(matchTank({ screenshot, ignore })).toMatchObject({ drawn: drawn - 30, equal: drawn - 30, hidden: 30 });
  });

  test('may be most of the subject', () => {
    const at = { x: -3, y: 100 };
    const match = matchTank({ screenshot: tankShot(at), near: { x: 4, y: 96 } });
    expect(match).toMatchObject({ hotspot: at, equal: match.drawn });
    expect(match.hidden).toBeGreaterThan(match.drawn);
  });

  test.each([
    ['outside the screenshot', { x: 25, y: 100 }, undefined],
    ['ignored', MIDDLE, { left: 0, top: 0, right: 200, bottom: 80 }],
  ])('does not let a place win by being %s', (_, at, ignore) => {
    const screenshot = tankShot(at);
    paintOver(screenshot, at.x - 8, 94, at.x + 8, 106);
    const match = matchTank({ screenshot, near: at, radius: 50, ignore });
    expect(match).toMatchObject({ hotspot: at, equal: match.drawn - 16 * 12 });
  });

  test('must not be all of it', () => {
    expect(() => matchTank({ near: { x: 900, y: -40 } })).toThrow(ourError('usage', /200×200.*`near`/));
    const ignore = { left: 0, top: 0, right: 200, bottom: 200 };
    expect(() => matchTank({ ignore })).toThrow(ourError('usage', /`ignore`/));
  });
});

describe('a screenshot that cannot be equalled', () => {
  const faultsOf = (screenshot: ReturnType<typeof asRgba>, near = MIDDLE) =>
    matchTank({ screenshot, near }, { heading: HEADING }).faults.map(({ rule, message }) => `${rule} ${message}`);

  test('is lossy if its colours are off the palette', () => {
    const screenshot = asRgba(tankShot());
    screenshot.pixels = screenshot.pixels.map((value, at) => (at % 8 === 0 ? value ^ 1 : value));
    expect(faultsOf(screenshot)).toEqual([
      expect.stringMatching(/^lossy-screenshot shot.png: \d\d% .* scaled or lossy/),
    ]);
  });

  test.each([2, 3])('is enlarged if its pixels are squares of %i', (zoom) => {
    const faults = faultsOf(zoomed(tankShot(), zoom), { x: 100 * zoom + 1, y: 100 * zoom });
    expect(faults).toEqual([expect.stringMatching(`^scaled-screenshot .* enlarged ${zoom} times`)]);
  });

  test('is enlarged if some of its rows and columns repeat evenly', () => {
    const shot = tankShot();
    const from = (at: number) => Math.floor(at / 1.5);
    const pixels = shot.pixels.map((_, at) => shot.pixels[from(Math.floor(at / 200)) * 200 + from(at % 200)]);
    expect(faultsOf({ ...shot, pixels }, { x: 150, y: 150 })).toEqual([expect.stringContaining('enlarged 1.5 times')]);
  });

  test('is neither if it is merely blank', () => {
    const screenshot = { ...tankShot(), pixels: new Uint8Array(200 * 200).fill(250) };
    expect(matchTank({ screenshot })).toMatchObject({ hotspot: MIDDLE, equal: 0, faults: [] });
  });
});

test('the overlay has the screenshot, our picture and the unequal pixels side by side', () => {
  const screenshot = tankShot();
  paintOver(screenshot, 100, 100, 101, 101);
  const overlay = matchTank({ screenshot }, { heading: HEADING }).overlay();
  const { width, height, hotspot = MIDDLE } = tankPicture;
  const zoom = overlay.height / (height + 12);
  const colorAt = (colors: Uint8Array, at: number) => [...colors.subarray(at * 4, at * 4 + 4)];
  const inPanel = (panel: number, dx: number) =>
    colorAt(overlay.pixels, ((hotspot.y + 6) * overlay.width + panel * (width + 13) + hotspot.x + 6 + dx) * zoom);
  expect(inPanel(0, 0)).toEqual(colorAt(screenshot.palette, 250));
  expect(inPanel(1, 0)).toEqual(colorAt(rgbaOf(tankPicture), hotspot.y * width + hotspot.x));
  expect(inPanel(2, 0)).toEqual([255, 0, 255, 255]);
  expect(new Set(inPanel(2, 1).slice(0, 3)).size).toBe(1);
});

corpusTest('every screenshot of the real game is found from 8 pixels off, without its heading', () => {
  const store = openStore(corpusPath('screenshots', 'game'));
  const cases = JSON.parse(readFileSync(corpusPath('screenshots', 'cases.json'), 'utf8'));
  const shots = new Map(
    ['vehicle.png', 'teeth.png'].map((file) => [file, readScreenshot(corpusPath('screenshots', file))]),
  );
  const offsets = [-8, 8, 3, -5, 0].flatMap((x) => [8, -8, -2, 6, 0].map((y) => ({ x, y })));
  expect(cases).toHaveLength(22);
  for (const [at, { image, name, options, hotspot, ignore, drawn, equal }] of cases.entries()) {
    const subject = store.load(name, { kind: options.includes('--kind unit') ? 'unit' : 'model' });
    const look = { team: Number(/--team (\d)/.exec(options)?.[1] ?? 0), structure: options.includes('--structure') };
    const match = matchScreenshot(subject, look, {
      screenshot: shots.get(image) as IndexedPicture,
      file: image,
      near: { x: hotspot[0] + offsets[at].x, y: hotspot[1] + offsets[at].y },
      ignore: ignore && { left: ignore[0], top: ignore[1], right: ignore[2], bottom: ignore[3] },
    });
    expect([match.hotspot.x, match.hotspot.y], options).toEqual(hotspot);
    expect(match.drawn - match.equal, options).toBeLessThanOrEqual(drawn - equal);
    expect(match.faults).toEqual([]);
  }
});
