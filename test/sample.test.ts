import { readdirSync, readFileSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { expect, test } from 'vitest';
import { sampleFiles } from '../scripts/sample/files.js';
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

test('the README names every model', () => {
  const readme = committed('README.md').toString();
  const models = Object.keys(made).flatMap((path) => /([^/]+)\.3do$/.exec(path)?.[1] ?? []);
  expect(models.length).toBeGreaterThan(30);
  expect(models.filter((name) => !readme.includes(`\`${name}\``))).toEqual([]);
});
