import { readdirSync, readFileSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { expect, test } from 'vitest';
import { sampleFiles } from '../scripts/sample/files.js';
import { indexOf } from '../scripts/sample/palette.js';
import { readTnt } from '../src/formats/tnt.js';
import { openAssets } from '../src/index.js';
import { projectPath } from './support/files.js';

const made = sampleFiles();
const committed = (path: string) => readFileSync(projectPath('sample', path));

test('sample/ holds the files that its script makes, and no others', () => {
  const paths = readdirSync(projectPath('sample'), { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(projectPath('sample', path)).isFile())
    .map((path) => path.replaceAll(sep, '/'));
  expect(paths.sort()).toEqual([...Object.keys(made), 'README.md'].sort());
});

test('each file is as the script makes it', () => {
  const stale = Object.keys(made).filter((path) => !committed(path).equals(Buffer.from(made[path])));
  expect(stale, 'Run `npm run sample`').toEqual([]);
});

test("the palette has the colours that the game's rules assume", () => {
  const color = (index: number) => [...committed('palettes/PALETTE.PAL').subarray(index * 4, index * 4 + 3)];
  expect([color(0), color(1), color(0xd1)]).toEqual([
    [0, 0, 0],
    [128, 0, 0],
    [255, 191, 0],
  ]);
  for (let index = 0xa0; index <= 0xaf; index++) {
    const [red, green, blue] = color(index);
    expect(green).toBeGreaterThan(Math.max(red, blue));
  }
  expect(new Set(Array.from({ length: 256 }, (_, index) => String(color(index)))).size).toBe(255);
});

test('the config file in scenes/ is no scene', () => {
  const assets = openAssets(projectPath('sample'));
  expect(assets.list({ kind: 'scene' })).toEqual(['battle', 'landing']);
  expect(() => assets.load('ta-raster')).toThrow(expect.objectContaining({ code: 'not-found' }));
  assets.close();
});

test('the map is painted as water just where its heights are under the sea', () => {
  const { width, height, heights, sea, tiles, tileMap } = readTnt(committed('maps/cove.tnt'), 'cove.tnt');
  const waterInks = (['cyan', 'steel'] as const).map((ramp) => indexOf([ramp, 0]) >> 4);
  const corners = [...heights].flatMap((ground, at) => {
    const [x, y] = [(at % width) * 16, Math.floor(at / width) * 16 - (Math.max(ground, sea) >> 1)];
    if (ground === sea || y < 0 || x >= width * 16 - 32 || y >= height * 16 - 128) return [];
    const index = tiles[tileMap[(y >> 5) * (width >> 1) + (x >> 5)] * 1024 + (y & 31) * 32 + (x & 31)];
    return { x, y, isUnderSea: ground < sea, isWater: waterInks.includes(index >> 4) };
  });
  expect(corners.filter(({ isWater }) => isWater).length).toBeGreaterThan(100);
  expect(corners.filter(({ isUnderSea, isWater }) => isUnderSea !== isWater)).toEqual([]);
});

test('the README names every model', () => {
  const readme = committed('README.md').toString();
  const models = Object.keys(made).flatMap((path) => /([^/]+)\.3do$/.exec(path)?.[1] ?? []);
  expect(models.length).toBeGreaterThan(30);
  expect(models.filter((name) => !readme.includes(`\`${name}\``))).toEqual([]);
});
