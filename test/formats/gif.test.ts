import { GifReader } from 'omggif';
import { expect, test } from 'vitest';
import { encodeGif } from '../../src/formats/gif.js';
import { type Picture, rgbaOf } from '../../src/formats/picture.js';
import { colorRow, entryOf, sketch, testPalette } from '../support/pictures.js';

const palette = testPalette();
const NOTHING = [0, 0, 0, 0];

function play(frames: Picture[], ticks = 1) {
  const reader = new GifReader(encodeGif(frames, ticks, palette));
  const shown = Array.from({ length: reader.numFrames() }, (_, i) => {
    const colors = new Uint8Array(reader.width * reader.height * 4);
    reader.decodeAndBlitFrameRGBA(i, colors);
    return { ...reader.frameInfo(i), colors: [...colors] };
  });
  return { loops: reader.loopCount(), shown };
}

test('an animation loops, keeps the reserved indices, and clears each frame', () => {
  const { loops, shown } = play([sketch(['2.']), sketch(['.3'])]);
  expect(loops).toBe(0);
  expect(shown).toMatchObject([
    { disposal: 2, transparent_index: 1, has_local_palette: false, colors: [...entryOf(palette, 2), ...NOTHING] },
    { disposal: 2, transparent_index: 1, has_local_palette: false, colors: [...NOTHING, ...entryOf(palette, 3)] },
  ]);
});

test('thirty ticks last one second', () => {
  const delays = play(Array(30).fill(sketch(['2']))).shown.map(({ delay }) => delay);
  expect(delays.slice(0, 3)).toEqual([3, 4, 3]);
  expect(delays.reduce((a, b) => a + b)).toBe(100);
});

test('a still does not loop', () => {
  expect(play([sketch(['2'])]).loops).toBeNull();
});

test('colours go to the nearest entry that is not reserved, and alpha is cut at half', () => {
  const picture = colorRow([41, 24, 9, 255], [40, 24, 8, 128], [40, 24, 8, 127], entryOf(palette, 9));
  const [near, half, under, reserved] = [0, 4, 8, 12].map((at) => play([picture]).shown[0].colors.slice(at, at + 4));
  expect([near, half, under]).toEqual([entryOf(palette, 40), entryOf(palette, 40), NOTHING]);
  expect(reserved).toEqual(entryOf(palette, 10));
});

test('a frame of noise with an opaque palette of its own survives', () => {
  let seed = 1;
  const pixels = Uint8Array.from({ length: 120 * 120 }, () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed >> 8;
  });
  const first = sketch(['2'], { width: 120, height: 120, pixels });
  const second = { ...first, palette: palette.map((byte, i) => (i % 4 === 3 ? 255 : 255 - byte)) };
  const { shown } = play([first, second]);
  expect(shown[1].transparent_index).toBeNull();
  expect(Buffer.compare(Buffer.from(shown[1].colors), rgbaOf(second))).toBe(0);
});
