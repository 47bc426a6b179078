import { expect, test } from 'vitest';
import { causeOf, describePixel } from '../../../src/analysis/inspect/pixel.js';
import type { FaceSample } from '../../../src/views/explain.js';

const flat: FaceSample = { subject: 'tank', piece: 'turret', pieceIndex: 2, face: 12, fill: 'color', color: 7 };
const textured: FaceSample = { ...flat, fill: 'texture', texture: 'steel', frame: 2, texel: { u: 3, v: 4 } };

test('a cause names the piece, the face and the fill', () => {
  const missing: FaceSample = { ...flat, fill: 'missing-texture', texture: 'armbadge', color: 0xd1 };
  expect([missing, textured, { ...flat, piece: '' }].map(causeOf)).toEqual([
    'turret, face 12, texture armbadge not found (0xd1)',
    'turret, face 12, texture steel',
    'piece 2, face 12, colour 0x07',
  ]);
});

test('a pixel has a line for each distinct sample, and one for its effects', () => {
  const samples = [{ ...textured, shadeRow: 0, key: 51 }, flat, flat];
  expect(describePixel({ samples, effects: ['filtered', 'water'] })).toEqual([
    'turret, face 12, texture steel, frame 2, texel 3,4 (0x07), shade row 0, key 51',
    'turret, face 12, colour 0x07 (2 samples)',
    'effects: anti-aliasing, water tint',
  ]);
  expect(describePixel({ samples: [], effects: [] })).toEqual(['nothing is drawn here']);
});

test('a factory and its product are told apart', () => {
  const lines = describePixel({ samples: [flat, { ...flat, subject: 'factory' }], effects: [] });
  expect(lines.map((line) => line.split(':')[0])).toEqual(['tank', 'factory']);
});
