import { expect, test } from 'vitest';
import { comparePictures } from '../../../src/analysis/compare/compare.js';
import { diffPicture } from '../../../src/analysis/compare/diff-picture.js';
import { rgbaOf } from '../../../src/formats/picture.js';
import { entryOf, sketch } from '../../support/pictures.js';

test('shows pictures of two sizes on one canvas, dim but for what differs', () => {
  const expected = sketch(['.23a4'], { hotspot: { x: 0, y: 0 } });
  const actual = sketch(['5.29b'], { hotspot: { x: 1, y: 0 } });
  const picture = diffPicture(comparePictures(expected, actual, { mode: 'golden' }));
  expect(picture).toMatchObject({ width: 6, height: 1, hotspot: { x: 1, y: 0 } });
  expect([0, 1, 2, 3, 4, 5].map((x) => entryOf(rgbaOf(picture), x))).toEqual([
    [0, 255, 0, 255],
    [20, 20, 20, 255],
    [57, 57, 57, 255],
    [255, 0, 255, 255],
    [0, 255, 255, 255],
    [255, 0, 0, 255],
  ]);
});
