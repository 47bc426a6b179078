import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeApng, readPngFrames } from '../../src/formats/apng.js';
import { decodePng, encodePng } from '../../src/formats/png.js';
import { anyFrames, busyScene, visibleColors } from '../support/animations.js';
import { asRgba, chunksIn, colorRow, pngFromChunks, refusal, sketch } from '../support/pictures.js';

const frames = ['2...', '.3..', '.3.4'].map((row) => sketch([row], { hotspot: { x: 1, y: 0 }, subject: 'unit/a' }));
const played = (png: Uint8Array) => [...readPngFrames(png, 'a.png')].map(visibleColors);

test('the first frame is the default image, and reading it warns of the rest', () => {
  expect(decodePng(encodeApng(frames, 1))).toEqual({
    ...frames[0],
    warnings: [expect.objectContaining({ rule: 'animated-png' })],
  });
});

test('one frame is a still', () => {
  expect(encodeApng(frames.slice(0, 1), 1)).toEqual(encodePng(frames[0]));
});

test('frames loop for ever, in thirtieths of a second, and hold what changed', () => {
  const chunks = chunksIn(encodeApng(frames, 7)).slice(6, -1);
  expect(chunks.map(([type]) => type)).toEqual(['acTL', 'fcTL', 'IDAT', 'fcTL', 'fdAT', 'fcTL', 'fdAT']);
  expect([...chunks[0][1]]).toEqual([0, 0, 0, 3, 0, 0, 0, 0]);
  expect(chunks.filter(([type]) => type[0] === 'f').map(([, data]) => data.readUInt32BE(0))).toEqual([0, 1, 2, 3, 4]);
  const controls = chunks.filter(([type]) => type === 'fcTL').map(([, data]) => data);
  // The width, height, left and top; then the delay, the disposal and the blending.
  expect(controls.map((data) => [...[4, 8, 12, 16].map((at) => data.readUInt32BE(at)), ...data.subarray(20)])).toEqual([
    [4, 1, 0, 0, 0, 7, 0, 30, 0, 0],
    [2, 1, 0, 0, 0, 7, 0, 30, 0, 0],
    [1, 1, 3, 0, 0, 7, 0, 30, 0, 1],
  ]);
});

test('any frames show as they were given, in a palette or in true colour', () => {
  fc.assert(
    fc.property(anyFrames, fc.nat(8), (given, firstInTrueColor) => {
      const mixed = given.map((frame, at) => (at >= firstInTrueColor ? asRgba(frame) : frame));
      expect(played(encodeApng(mixed.values(), 1))).toEqual(given.map(visibleColors));
    }),
    { numRuns: 300 },
  );
});

test('a translucent pixel replaces the one beneath it', () => {
  const given = [colorRow([9, 9, 9, 255]), colorRow([200, 0, 0, 128])];
  expect(played(encodeApng(given, 1))).toEqual(given.map(visibleColors));
});

test('two small changes far apart on an opaque picture cost little', () => {
  const [still, moved] = busyScene();
  expect(encodeApng([still, moved], 1).length).toBeLessThan(encodePng(still).length * 1.05);
});

test.each([
  ['stays', 0, '.3.4'],
  ['is cleared', 1, '...4'],
  ['is undone', 2, '2..4'],
])("another program's frame that %s is read so", (_, disposal, last) => {
  const chunks = chunksIn(encodeApng(frames, 1));
  chunks.filter(([type]) => type === 'fcTL')[1][1][24] = disposal;
  expect(played(pngFromChunks(chunks)).at(-1)).toEqual(visibleColors(sketch([last])));
});

test('refuses what cannot be an animation', () => {
  expect(() => encodeApng([], 1)).toThrow(refusal('usage', /at least one frame/));
  expect(() => encodeApng([frames[0], sketch(['2'])], 1)).toThrow(refusal('usage', /4×1/));
  expect(() => encodeApng(frames, 70_000)).toThrow(refusal('usage', /1 to 65535 ticks/));
});
