import fc from 'fast-check';
import { GifReader } from 'omggif';
import { expect, test } from 'vitest';
import { decodeGif, encodeGif } from '../../src/formats/gif.js';
import { type Picture, rgbaOf } from '../../src/formats/picture.js';
import { anyFrames, busyScene, visibleColors } from '../support/animations.js';
import { colorRow, entryOf, sketch, testPalette } from '../support/pictures.js';

const palette = testPalette();
const NOTHING = [0, 0, 0, 0];

/** As another library shows it, twice round, on a screen that only the frames themselves clear. */
function play(frames: Iterable<Picture>, ticks = 1) {
  const bytes = encodeGif(frames, ticks, palette);
  const reader = new GifReader(bytes);
  const count = reader.numFrames();
  const screen = new Uint8Array(reader.width * reader.height * 4);
  const shown = Array.from({ length: 2 * count }, (_, at) => {
    const info = reader.frameInfo(at % count);
    reader.decodeAndBlitFrameRGBA(at % count, screen);
    const colors = [...screen];
    for (let y = info.y; info.disposal === 2 && y < info.y + info.height; y++)
      screen.fill(0, (y * reader.width + info.x) * 4, (y * reader.width + info.x + info.width) * 4);
    return { ...info, colors };
  });
  expect(shown.slice(count)).toEqual(shown.slice(0, count));
  return { bytes, loops: reader.loopCount(), shown: shown.slice(0, count) };
}

test('an animation loops, keeps the reserved indices, and leaves nothing of one frame in the next', () => {
  const { loops, shown } = play([sketch(['2.']), sketch(['.3'])]);
  expect(loops).toBe(0);
  expect(shown).toMatchObject([
    { transparent_index: 1, has_local_palette: false, colors: [...entryOf(palette, 2), ...NOTHING] },
    { transparent_index: 1, has_local_palette: false, colors: [...NOTHING, ...entryOf(palette, 3)] },
  ]);
});

test('any frames show as they were given, to another library and to ours', () => {
  fc.assert(
    fc.property(anyFrames, (frames) => {
      const { bytes, shown } = play(frames.values());
      expect(shown.map(({ colors }) => colors)).toEqual(frames.map(visibleColors));
      expect([...decodeGif(bytes, 'a.gif')].map(visibleColors)).toEqual(frames.map(visibleColors));
    }),
    { numRuns: 300 },
  );
});

test('a frame stores only what changed', () => {
  const { shown } = play(
    [
      ['2222', '2222'],
      ['2222', '2332'],
      ['2222', '2332'],
    ].map((rows) => sketch(rows)),
  );
  expect(shown.slice(1)).toMatchObject([
    { x: 1, y: 1, width: 2, height: 1 },
    { width: 1, height: 1 },
  ]);
});

test('two small changes far apart on an opaque picture cost little', () => {
  const [still, moved] = busyScene();
  expect(play([still, moved]).bytes.length).toBeLessThan(play([still]).bytes.length * 1.05);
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
