import { expect, test } from 'vitest';
import { rgbaOf } from '../../src/formats/picture.js';
import { decodePng, encodeApng } from '../../src/formats/png.js';
import { asRgba, chunksIn, pngFromChunks, refusal, sketch } from '../support/pictures.js';

const frames = ['2..', '.3.', '..4'].map((row) => sketch([row], { hotspot: { x: 1, y: 0 }, subject: 'unit/a' }));

/** Each frame as a still PNG of its own. */
function stillsOf(png: Uint8Array) {
  const chunks = chunksIn(png);
  const leading = chunks.filter(([type]) => ['IHDR', 'PLTE', 'tRNS'].includes(type));
  return chunks
    .filter(([type]) => type === 'IDAT' || type === 'fdAT')
    .map(([type, data]) =>
      decodePng(pngFromChunks([...leading, ['IDAT', data.subarray(type === 'fdAT' ? 4 : 0)], ['IEND', []]])),
    );
}

test('the first frame is the default image, and reading it warns of the rest', () => {
  expect(decodePng(encodeApng(frames, 1))).toEqual({
    ...frames[0],
    warnings: [expect.objectContaining({ rule: 'animated-png' })],
  });
});

test('frames replace each other for ever, in thirtieths of a second', () => {
  const png = encodeApng(frames, 7);
  const chunks = chunksIn(png).slice(6, -1);
  expect(chunks.map(([type]) => type)).toEqual(['acTL', 'fcTL', 'IDAT', 'fcTL', 'fdAT', 'fcTL', 'fdAT']);
  expect([...chunks[0][1]]).toEqual([0, 0, 0, 3, 0, 0, 0, 0]);
  expect(chunks.filter(([type]) => type[0] === 'f').map(([, data]) => data.readUInt32BE(0))).toEqual([0, 1, 2, 3, 4]);
  for (const [, data] of chunks.filter(([type]) => type === 'fcTL')) {
    expect([...data.subarray(4)]).toEqual([0, 0, 0, 3, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 30, 0, 0]);
  }
  expect(stillsOf(png).map(({ pixels }) => pixels)).toEqual(frames.map(({ pixels }) => pixels));
});

test('frames that share no palette become RGBA', () => {
  const mixed = [frames[0], asRgba(frames[1]), { ...frames[2], palette: new Uint8Array(1024).fill(9) }];
  expect(stillsOf(encodeApng(mixed, 1)).map(({ pixels }) => pixels)).toEqual(mixed.map(rgbaOf));
});

test('refuses what cannot be an animation', () => {
  expect(() => encodeApng([], 1)).toThrow(refusal('usage', /at least one frame/));
  expect(() => encodeApng([frames[0], sketch(['2'])], 1)).toThrow(refusal('usage', /3×1/));
  expect(() => encodeApng(frames, 70_000)).toThrow(refusal('usage', /1 to 65535 ticks/));
});
