import { expect, test } from 'vitest';
import type { BatchResult } from '../../src/tools/batch/batch.js';
import { stageFor } from '../../src/web/gallery/html.js';

const stageOf = (...sides: (number | undefined)[]) =>
  stageFor(sides.map((side) => ({ width: side, height: side }) as BatchResult));

test('the stage holds the largest picture, and leaves room for the text under small ones', () => {
  expect(stageOf(40, 200, undefined)).toEqual({ width: 200, height: 200 });
  expect(stageOf(8, 16)).toEqual({ width: 152, height: 136 });
  expect(stageOf(undefined)).toEqual({ width: 152, height: 136 });
});

test('giants set the size only when they are most of the pictures', () => {
  expect(stageOf(160, 170, 3000).width).toBe(170);
  expect(stageOf(160, 512, 512).width).toBe(256);
});
