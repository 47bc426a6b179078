import { expect, test } from 'vitest';
import { attribute } from '../../../src/tools/check/causes.js';

/** Every pixel differs. A word's first letter is its fill (t is a texture), and the whole word its face. */
function attributed(...pixels: string[]) {
  const suspectOf = (text: string) => ({ text, fill: text[0], textureFile: text[0] === 't' ? 'a.gaf' : undefined });
  return attribute(pixels.map((words) => ({ suspects: words.split(' ').map(suspectOf), pixels: 1 })));
}

test('causes come largest first', () => {
  expect(attributed('a1', 'b1', 'b1')).toEqual({
    causes: [
      { pixels: 2, text: 'b1' },
      { pixels: 1, text: 'a1' },
    ],
  });
});

test('mixed pixels go to the fill that they have in common, even over several faces', () => {
  expect(attributed('a1 t1', 'a1 t2', 't2 t3 b1')).toEqual({
    causes: [
      { pixels: 2, text: 't2' },
      { pixels: 1, text: 't1' },
    ],
    textureFile: 'a.gaf',
  });
});

test('fills that cannot be told apart are all named', () => {
  expect(attributed('t1 a1').causes).toEqual([{ pixels: 1, text: 'a1; mixed with t1' }]);
});

test('a long tail is summed up', () => {
  const { causes } = attributed(...Array.from({ length: 150 }, (_, at) => `a${at}`));
  expect(causes).toHaveLength(100);
  expect(causes.at(-1)).toEqual({ pixels: 51, text: '51 smaller causes' });
});

test('a texture file is suspected only if it went into nearly every pixel', () => {
  expect(attributed('t1', 'a1', 't2').textureFile).toBeUndefined();
});
