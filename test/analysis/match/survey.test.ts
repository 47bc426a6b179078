import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Find, surveyScreenshot } from '../../../src/analysis/match/survey.js';
import type { IndexedPicture, Point } from '../../../src/formats/picture.js';
import { readScreenshot } from '../../../src/host/read-picture.js';
import { openStore } from '../../../src/host/store.js';
import type { Look } from '../../../src/index.js';
import { render } from '../../../src/library.js';
import { corpusPath, corpusTest } from '../../support/corpus.js';
import { projectPath } from '../../support/files.js';
import { screenshotOf } from '../../support/screenshots.js';

const sample = openStore(projectPath('sample'));
const SIDE = 300;

/** Speckled with the tank's own colours, so that patches of it agree with every unit by chance. */
const ground = (side = SIDE) => screenshotOf(render(sample.load('tank')), { x: -99, y: -99 }, side);

function paint(screenshot: IndexedPicture, name: string, at: Point, look: Look) {
  const { width, pixels, hotspot = at } = render(sample.load(name), look);
  const side = screenshot.width;
  pixels.forEach((index, i) => {
    const [x, y] = [at.x - hotspot.x + (i % width), at.y - hotspot.y + Math.floor(i / width)];
    if (index !== 1 && x >= 0 && x < side && y >= 0 && y < side) screenshot.pixels[y * side + x] = index;
  });
}

const degrees = (angle: number) => (((angle << 16) >> 16) * 360) / 0x10000;

describe('a crowded screenshot', () => {
  const aimed = { slots: [{ piece: 'turret', turn: [0, 21000, 0] }] };
  const PLACED = {
    slope: ['tank', { x: 50, y: 50 }, { team: 3, heading: 131, pitch: 9, bank: -14 }],
    turret: ['tank', { x: 150, y: 50 }, { team: 7, heading: -52, pose: aimed }],
    stride: ['walker', { x: 250, y: 60 }, { team: 1, heading: 77, action: 'move', tick: 31 }],
    beneath: ['factory', { x: 70, y: 170 }, { team: 4, heading: 176 }],
    banking: ['aircraft', { x: 100, y: 150 }, { team: 5, heading: 38, bank: 33, pitch: -5, action: 'move' }],
    covered: ['tank', { x: 220, y: 160 }, { team: 2, heading: -141 }],
    edge: ['solar', { x: 295, y: 250 }, { team: 6, heading: 183 }],
    wreck: ['wreck', { x: 160, y: 255 }, { heading: 21, pitch: -6 }],
  } satisfies Record<string, [string, Point, Look]>;
  let found: Find[];
  const find = (key: keyof typeof PLACED) =>
    found.find(({ hotspot: { x, y } }) => x === PLACED[key][1].x && y === PLACED[key][1].y) as Find;

  beforeAll(() => {
    const screenshot = ground();
    for (const [name, at, look] of Object.values(PLACED)) paint(screenshot, name, at, look);
    for (let y = 130; y < 154; y++) screenshot.pixels.fill(250, y * SIDE + 190, y * SIDE + 250);
    ({ found } = surveyScreenshot(sample, { screenshot }));
  });

  test.each(Object.keys(PLACED) as (keyof typeof PLACED)[])('%s is found with its team and angles', (key) => {
    const [name, , look] = PLACED[key] as [string, Point, Record<string, number>];
    expect(find(key)).toMatchObject({ subject: { name }, team: look.team ?? 0 });
    for (const axis of ['heading', 'pitch', 'bank'] as const)
      expect(Math.abs(degrees(find(key)[axis] - ((look[axis] ?? 0) * 0x10000) / 360)), axis).toBeLessThan(2);
  });

  test('nothing else is', () => {
    expect(found).toHaveLength(Object.keys(PLACED).length);
  });

  test('the look of each find draws the picture that was compared', () => {
    for (const { subject, look, template } of found) expect(render(subject, look).pixels).toEqual(template.pixels);
  });

  test('what lies under another find is told apart from what differs', () => {
    const { drawn, equal, covered } = find('beneath');
    expect(covered).toBeGreaterThan(100);
    expect(equal + covered).toBeGreaterThan(drawn * 0.97);
  });
});

corpusTest('structures that are turned away from the viewer are found', () => {
  const game = corpusPath('game');
  const store = openStore(corpusPath('maps'), { game: [game] });
  const units = [
    { name: 'armamd', x: 101, z: 263, heading: 106, team: 9 },
    { name: 'armvp', x: 274, z: 390, heading: 359, team: 5 },
    { name: 'corxvp', x: 428, z: 549, heading: 23, team: 6 },
  ];
  const screenshot = render(store.loadScene({ map: 'foo', mission: false, rect: [0, 0, 640, 640], units }));
  const names = units.map(({ name }) => name).sort();
  const { found } = surveyScreenshot(openStore(game), { screenshot, names });
  expect(found.map(({ subject }) => subject.name).sort()).toEqual(names);
});

test('bare ground has nothing, and nor has a flat colour', () => {
  const names = ['tank', 'scout', 'rock'];
  expect(surveyScreenshot(sample, { screenshot: ground(), names }).found).toEqual([]);
  const flat = { ...ground(), pixels: new Uint8Array(SIDE * SIDE).fill(0) };
  expect(surveyScreenshot(sample, { screenshot: flat, names }).found).toEqual([]);
});

test('a wall of equal pictures is found whole, though none of its patches is rare', () => {
  const screenshot = ground(560);
  for (let at = 0; at < 140; at++)
    paint(screenshot, 'scout', { x: 22 + (at % 14) * 39, y: 34 + Math.floor(at / 14) * 55 }, {});
  const look = { heading: 180, pitch: 0, bank: 0, team: 0, tick: 150 };
  expect(surveyScreenshot(sample, { screenshot, names: ['scout'], look }).found).toHaveLength(140);
});

test('a subject that is not searched for is not taken for another, and an ignored one is not found', () => {
  const screenshot = ground();
  paint(screenshot, 'tank', { x: 80, y: 80 }, { heading: 50 });
  paint(screenshot, 'scout', { x: 200, y: 200 }, { heading: 50 });
  const ignore = [{ left: 150, top: 150, right: 250, bottom: 250 }];
  expect(surveyScreenshot(sample, { screenshot, ignore, names: ['scout', 'wreck', 'boat'] }).found).toEqual([]);
});

corpusTest(
  "real screenshots: the vehicles, their teams and the dragon's teeth, among a whole game",
  () => {
    const store = openStore(corpusPath('screenshots', 'game'), { game: [corpusPath('game')] });
    const survey = (file: string) =>
      surveyScreenshot(store, { screenshot: readScreenshot(corpusPath('screenshots', file)) }).found.map(
        ({ subject, hotspot, team }) => `${subject.name} ${hotspot.x},${hotspot.y} ${team}`,
      );
    const cases: { name: string; hotspot: number[] }[] = JSON.parse(
      readFileSync(corpusPath('screenshots', 'cases.json'), 'utf8'),
    );
    const teeth = cases.filter(({ name }) => name === 'armdrag').map(({ hotspot }) => `armdrag ${hotspot} 0`);
    expect(survey('vehicle.png')).toEqual(['armcv 36,37 1']);
    expect(survey('teeth.png').sort()).toEqual([...teeth, 'armcv 774,396 6'].sort());
  },
  300_000,
);

corpusTest('a unit is found while it fires, though that hardly resembles its usual pose', () => {
  const game = openStore(corpusPath('game'));
  for (const [name, heading] of Object.entries({ armhdpw: '0xd1c7', corscorp: '0x4220' })) {
    const screenshot = screenshotOf(render(game.load(name), { action: 'fire', heading }), { x: 80, y: 80 }, 160);
    const { found } = surveyScreenshot(game, { screenshot, names: [name] });
    expect(found.map(({ drawn, equal }) => drawn - equal)).toEqual([0]);
  }
});
