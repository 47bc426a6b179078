import { expect, test } from 'vitest';
import { pixelNotes } from '../../../src/cli/check/pixel-notes.js';
import { judge } from '../../../src/compare/judgement.js';
import type { Explanation } from '../../../src/render/explain.js';
import { sketch } from '../../support/pictures.js';

const picture = sketch(['456'], { hotspot: { x: 0, y: 0 } });
const sample = { subject: 'ant', piece: 'deck', pieceIndex: 0, fill: 'color', color: 4 } as const;
const explanation: Explanation = { picture, at: (x) => ({ samples: [{ ...sample, face: x }], effects: [] }) };
const golden = sketch(['.457'], { hotspot: { x: 1, y: 0 } });
const judgement = judge(golden, picture, { mode: 'golden', maxPixels: 0 });

function facesWithin(characters: number) {
  const found = pixelNotes({ ...judgement, drawing: { side: 'actual', explanation } }, characters);
  expect(found).toMatchObject({ x: 1, y: 0, width: 3, height: 1 });
  return Array.from(found?.index ?? [], (number) => found?.notes[number][0]?.split(', ')[1]);
}

test('notes lie over our drawing on the canvas', () => {
  expect(facesWithin(1000)).toEqual(['face 0', 'face 1', 'face 2']);
});

test('when room is short, the pixels that differ come first', () => {
  expect(facesWithin(1)).toEqual([undefined, undefined, 'face 2']);
});
