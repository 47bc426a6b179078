import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { type Picture, rgbaOf } from '../../src/formats/picture.js';
import { decodePng, type Kind, openAssets, render } from '../../src/index.js';
import { corpusPath, corpusTest } from '../support/corpus.js';

const openMaps = (game: string) => openAssets(corpusPath('maps'), { game: [corpusPath(game)] });

corpusTest('views of maps and scenes equal the expected pictures', () => {
  const lines = readFileSync(corpusPath('expected-frames.tsv'), 'utf8').trim().split('\n').slice(1);
  const assets = openMaps('game');
  const subjects = new Map();
  const wrong = lines.filter((line) => {
    const [, name, options, expected] = line.split('\t');
    const flag = (key: string) => new RegExp(`--${key} (\\S+)`).exec(options)?.[1];
    if (!subjects.has(name)) subjects.set(name, assets.load(name, { kind: flag('kind') as Kind }));
    const look = flag('rect') ? { rect: flag('rect'), tick: Number(flag('tick')), mission: false } : {};
    const { width, height, pixels } = render(subjects.get(name), look);
    return `${width}x${height}:${createHash('sha256').update(pixels).digest('hex').slice(0, 16)}` !== expected;
  });
  expect(lines).toHaveLength(66);
  expect(wrong).toEqual([]);
});

function colorsIn(picture: Picture, left: number, top: number, { width, height }: Picture) {
  const rgba = Buffer.from(rgbaOf(picture));
  return Array.from({ length: width * height }, (_, at) =>
    rgba.readUInt32BE(((top + Math.floor(at / width)) * picture.width + left + (at % width)) * 4),
  );
}

corpusTest('three scenes equal screenshots of the real game in every pixel', () => {
  const assets = openMaps('screenshots/game');
  const shots = [
    ['shot-vehicle', 'vehicle.png', 0, 0],
    ['shot-teeth', 'teeth.png', 690, 230],
    ['shot-spire', 'teeth.png', 844, 328],
  ] as const;
  const equal = shots.map(([name, file, left, top]) => {
    const picture = render(assets.load(name));
    const theirs = colorsIn(decodePng(readFileSync(corpusPath('screenshots', file))), left, top, picture);
    return colorsIn(picture, 0, 0, picture).filter((color, at) => color === theirs[at]).length;
  });
  expect(equal).toEqual([5624, 11_700, 7396]);
});

corpusTest('a wide sprite shows only once the view reaches its window of cells', () => {
  const assets = openMaps('game');
  const map = assets.load('arm_1');
  const spire = assets.load('crystalspire03');
  expect(render(spire).hotspot).toEqual({ x: 89, y: 83 });
  const corner = (width: number) => {
    const picture = render(map, { mission: false, rect: [0, 2300, width, 200] });
    return colorsIn(picture, 223, 23, { ...picture, width: 32, height: 177 });
  };
  expect(corner(255)).not.toEqual(corner(256));
  expect(corner(256)).toEqual(corner(400));
});
