import { platform } from '#platform';
import { sameBytes } from './bytes.js';
import { checkAnimation, type Picture, TICKS_PER_SECOND } from './picture.js';
import { cuttingQuantizer, type Dither, type Quantizer, quantize } from './quantize.js';

/** The game's own choice. No colour is ever quantised to it. */
const TRANSPARENT_INDEX = 1;

/** Clears a frame before the next is drawn, which would otherwise show it through its transparent pixels. */
const RESTORE_BACKGROUND = 2;

/** A delay is 16 bits of centiseconds. */
const MOST_TICKS = 19_660;

interface GifFrame {
  indices: Uint8Array;
  palette: Uint8Array;
  transparent: number | undefined;
}

/** A GIF that loops for ever, or a still for one frame. RGBA frames are quantised to `palette`, 256 × RGBA. */
export function encodeGif(frames: Picture[], ticksPerFrame: number, palette: Uint8Array, dither?: Dither): Uint8Array {
  checkAnimation(frames, ticksPerFrame, MOST_TICKS);
  const [first] = frames;
  const { width, height } = first;
  const animated = frames.length > 1;
  const shared = first.format === 'indexed' ? first.palette : palette;
  const quantizer = cuttingQuantizer(palette, TRANSPARENT_INDEX);
  // At worst a pixel takes a 12-bit code, and each frame has a palette of its own.
  const bytes = new Uint8Array(1024 + frames.length * (1024 + Math.ceil(width * height * 1.6)));
  const writer = platform.gifWriter(bytes, width, height, {
    palette: colorsOf(shared),
    loop: animated ? 0 : undefined,
  });
  frames.forEach((picture, i) => {
    const frame = gifFrame(picture, palette, quantizer, dither);
    // omggif's types ask for a plain array, though it only indexes it.
    writer.addFrame(0, 0, width, height, frame.indices as unknown as number[], {
      palette: sameBytes(frame.palette, shared) ? undefined : colorsOf(frame.palette),
      transparent: frame.transparent,
      disposal: animated ? RESTORE_BACKGROUND : 0,
      // Rounding the moments, not the delays, keeps the error from adding up.
      delay: animated ? centiseconds((i + 1) * ticksPerFrame) - centiseconds(i * ticksPerFrame) : 0,
    });
  });
  return bytes.slice(0, writer.end());
}

function gifFrame(picture: Picture, palette: Uint8Array, quantizer: Quantizer, dither?: Dither): GifFrame {
  if (picture.format === 'rgba') {
    return { indices: quantize(picture, quantizer, () => false, dither), palette, transparent: TRANSPARENT_INDEX };
  }
  const isOpaque = (index: number): boolean => picture.palette[index * 4 + 3] >= 128;
  const transparent = [...Array(256).keys()].find((index) => !isOpaque(index));
  const indices = transparent === undefined ? picture.pixels : quantize(picture, () => transparent, isOpaque);
  return { indices, palette: picture.palette, transparent };
}

function colorsOf(palette: Uint8Array): number[] {
  return Array.from({ length: 256 }, (_, i) => (palette[i * 4] << 16) | (palette[i * 4 + 1] << 8) | palette[i * 4 + 2]);
}

function centiseconds(ticks: number): number {
  return Math.round((ticks * 100) / TICKS_PER_SECOND);
}
