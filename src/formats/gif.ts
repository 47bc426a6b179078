import { platform } from '#platform';
import { fileError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { checkSize } from './bitmap.js';
import { concatBytes, sameBytes } from './bytes.js';
import { checkAnimation, type Picture, TICKS_PER_SECOND } from './picture.js';
import { cuttingQuantizer, type Dither, type Quantizer, quantize } from './quantize.js';

/** The game's own choice. No colour is ever quantised to it. */
const TRANSPARENT_INDEX = 1;

/** Clears a frame before the next is drawn, which would otherwise show it through its transparent pixels. */
const RESTORE_BACKGROUND = 2;
const RESTORE_PREVIOUS = 3;
const TRAILER = 0x3b;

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

export const MOST_COMMENT_BYTES = 255;

/** Adds it before the byte that ends the file. */
export function withGifComment(gif: Uint8Array, comment: Uint8Array): Uint8Array {
  return concatBytes([gif.subarray(0, -1), Uint8Array.of(0x21, 0xfe, comment.length), comment, Uint8Array.of(0, 0x3b)]);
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

/** Each frame as it shows, up to `most` of them: whole, in RGBA, and all 0 where it is transparent. */
export function decodeGif(bytes: Uint8Array, file: string, most = Number.POSITIVE_INFINITY): Picture[] {
  const { parseGIF, decompressFrame } = platform.gifDecoder();
  const damaged = fileError('malformed', file, 'this is no GIF, or it is damaged or truncated. Save it again.');
  const orDamaged = <T>(work: () => T): T => {
    try {
      return work();
    } catch {
      throw damaged;
    }
  };
  const gif = orDamaged(() => parseGIF(new Uint8Array(bytes).buffer));
  const stored = gif.frames.filter((frame) => 'image' in frame).slice(0, most);
  // The library fills in what a truncated file lacks.
  const isWhole = bytes.findLast((byte) => byte !== 0) === TRAILER;
  if (gif.header.signature !== 'GIF' || stored.length === 0 || !isWhole) throw damaged;
  const { width, height } = gif.lsd;
  checkSize(width, height, file);
  checkLimit('picturePixels', width * height * stored.length, file);

  const screen = new Uint32Array(width * height);
  return stored.map((frame) => {
    const { left, top, width: across, height: down } = frame.image.descriptor;
    if (!(left + across <= width && top + down <= height && frame.image.data.minCodeSize <= 8)) throw damaged;
    const { pixels, colorTable, transparentIndex, disposalType } = orDamaged(() =>
      decompressFrame(frame, gif.gct, false),
    );
    if (!colorTable) throw damaged;
    const colors = new Uint32Array(Uint8Array.from(colorTable.flatMap((rgb) => [rgb[0], rgb[1], rgb[2], 255])).buffer);
    const shown = screen.slice();
    for (let y = 0, from = 0; y < down; y++) {
      const start = (top + y) * width + left;
      for (let x = 0; x < across; x++, from++) {
        if (pixels[from] !== transparentIndex) shown[start + x] = colors[pixels[from]];
      }
      if (disposalType === RESTORE_BACKGROUND) screen.fill(0, start, start + across);
    }
    if (disposalType !== RESTORE_PREVIOUS && disposalType !== RESTORE_BACKGROUND) screen.set(shown);
    return { format: 'rgba', width, height, pixels: new Uint8Array(shown.buffer), warnings: [] };
  });
}
