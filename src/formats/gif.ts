import { platform } from '#platform';
import { fileError } from '../diagnostics/error.js';
import {
  changedRegion,
  checkedFrames,
  cutOut,
  ONE_PIXEL,
  type Region,
  type ShownFrame,
  transparentIndex,
  unusedIndex,
  wholeOf,
} from './animation.js';
import { checkSize } from './bitmap.js';
import { concatBytes, sameBytes } from './bytes.js';
import { type Picture, TICKS_PER_SECOND } from './picture.js';
import { cuttingQuantizer, type Dither, type Quantizer, quantize } from './quantize.js';

/** The game's own choice. No colour is ever quantised to it. */
const TRANSPARENT_INDEX = 1;

/** What becomes of a frame's rectangle before the next frame is drawn. */
const LEAVE = 1;
const RESTORE_BACKGROUND = 2;
const RESTORE_PREVIOUS = 3;
const TRAILER = 0x3b;

/** A delay is 16 bits of centiseconds. */
const MOST_TICKS = 19_660;

/** gifenc's. */
export interface GifEncoder {
  writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
  finish(): void;
  bytesView(): Uint8Array;
}

interface FrameOptions {
  palette: number[][] | undefined;
  transparent: boolean;
  transparentIndex: number | undefined;
  dispose: number;
  /** In milliseconds. */
  delay: number;
  /** 0 loops for ever, and -1 not at all. */
  repeat: number;
}

/** gifenc puts every frame at 0,0. That position comes this many bytes into a frame that is not the first. */
const POSITION_OFFSET = 9;

interface GifFrame {
  whole: Region;
  indices: Uint8Array;
  palette: Uint8Array;
  transparent: number | undefined;
}

/**
 * A GIF that loops for ever, or a still for one frame. RGBA frames are quantised to `palette`, 256 × RGBA.
 * It holds on to three frames, whose pixels must not be reused.
 */
export function encodeGif(
  pictures: Iterable<Picture>,
  ticksPerFrame: number,
  palette: Uint8Array,
  dither?: Dither,
): Uint8Array {
  const quantizer = cuttingQuantizer(palette, TRANSPARENT_INDEX);
  const checked = checkedFrames(pictures, ticksPerFrame, MOST_TICKS);
  const first = gifFrame(checked.next().value as Picture, palette, quantizer, dither);
  const writer = new FrameWriter(first.palette, ticksPerFrame);
  let frame = first;
  for (const picture of checked) {
    const next = gifFrame(picture, palette, quantizer, dither);
    writer.write(frame, next);
    frame = next;
  }
  writer.write(frame, frame === first ? undefined : first);
  return writer.finish();
}

/** Writes of each frame only what differs from the screen. */
class FrameWriter {
  private readonly gif = platform.gifEncoder();
  private count = 0;
  /** Undefined while it is empty. */
  private screen: Uint8Array | undefined;
  /** Where the frame that is written next differs from the screen. */
  private changed: Region | undefined;

  constructor(
    private readonly sharedPalette: Uint8Array,
    private readonly ticksPerFrame: number,
  ) {}

  /** Only a still has no `next`. */
  write(frame: GifFrame, next: GifFrame | undefined): void {
    const { whole, indices, palette, transparent } = frame;
    const changed = this.screen ? this.changed : whole;
    if (!next) {
      this.put(frame, whole, LEAVE, true);
    } else if (transparent !== next.transparent || !sameBytes(palette, next.palette)) {
      this.put(frame, whole, RESTORE_BACKGROUND);
      this.screen = undefined;
    } else {
      // No frame can make a pixel transparent, so this one must cover those that the next lacks, and be cleared away.
      const coming = changedRegion(indices, next.indices, whole.right);
      const vanishing = coming && vanishingRegion(frame, next, coming);
      const region = around(changed, vanishing) ?? ONE_PIXEL;
      this.put(frame, region, vanishing ? RESTORE_BACKGROUND : LEAVE);
      this.screen = vanishing ? withHole(frame, region) : indices;
      this.changed = vanishing ? changedRegion(this.screen, next.indices, whole.right) : coming;
    }
  }

  private put(frame: GifFrame, region: Region, dispose: number, isStill = false): void {
    const { gif, screen: before, count, ticksPerFrame } = this;
    const { whole, indices, palette } = frame;
    const { left, top, right, bottom } = region;
    const masked = (value: number | undefined): Uint8Array =>
      cutOut(indices, whole.right, region, before && value !== undefined ? { before, value } : undefined);
    // An opaque frame can still leave pixels as they are, by way of an index that its changes do not need.
    const transparent = frame.transparent ?? (before && unusedIndex(masked(0)));
    const start = gif.bytesView().length;
    gif.writeFrame(masked(transparent), right - left, bottom - top, {
      palette: count > 0 && sameBytes(palette, this.sharedPalette) ? undefined : colorsOf(palette),
      transparent: transparent !== undefined,
      transparentIndex: transparent,
      dispose,
      // Rounding the moments, not the delays, keeps the error from adding up.
      delay: isStill ? 0 : 10 * (centiseconds((count + 1) * ticksPerFrame) - centiseconds(count * ticksPerFrame)),
      repeat: isStill ? -1 : 0,
    });
    if (count > 0) gif.bytesView().set([left, left >> 8, top, top >> 8], start + POSITION_OFFSET);
    this.count++;
  }

  finish(): Uint8Array {
    this.gif.finish();
    return this.gif.bytesView();
  }
}

/** Holds the pixels that show in one frame, and are transparent in the next. */
function vanishingRegion({ whole, indices }: GifFrame, next: GifFrame, changed: Region): Region | undefined {
  const { transparent, indices: later } = next;
  if (transparent === undefined) return undefined;
  let region: Region | undefined;
  for (let y = changed.top; y < changed.bottom; y++) {
    for (let x = changed.left, at = y * whole.right + x; x < changed.right; x++, at++) {
      if (later[at] !== transparent || indices[at] === transparent) continue;
      region ??= { left: x, top: y, right: x, bottom: y };
      region.left = Math.min(region.left, x);
      region.right = Math.max(region.right, x + 1);
      region.bottom = y + 1;
    }
  }
  return region;
}

function around(a: Region | undefined, b: Region | undefined): Region | undefined {
  if (!a || !b) return a ?? b;
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  return { left, top, right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom) };
}

function withHole({ whole, indices, transparent = 0 }: GifFrame, { left, top, right, bottom }: Region): Uint8Array {
  const screen = new Uint8Array(indices);
  for (let y = top; y < bottom; y++) screen.fill(transparent, y * whole.right + left, y * whole.right + right);
  return screen;
}

export const MOST_COMMENT_BYTES = 255;

/** Adds it before the byte that ends the file. */
export function withGifComment(gif: Uint8Array, comment: Uint8Array): Uint8Array {
  return concatBytes([gif.subarray(0, -1), Uint8Array.of(0x21, 0xfe, comment.length), comment, Uint8Array.of(0, 0x3b)]);
}

function gifFrame(picture: Picture, palette: Uint8Array, quantizer: Quantizer, dither?: Dither): GifFrame {
  const whole = wholeOf(picture);
  if (picture.format === 'rgba') {
    const indices = quantize(picture, quantizer, () => false, dither);
    return { whole, indices, palette, transparent: TRANSPARENT_INDEX };
  }
  const isOpaque = (index: number): boolean => picture.palette[index * 4 + 3] >= 128;
  const transparent = transparentIndex(picture.palette, 127);
  // A GIF has one transparent index, so any others become that.
  let hasOthers = false;
  for (let index = (transparent ?? 255) + 1; index < 256; index++) hasOthers ||= !isOpaque(index);
  const indices = hasOthers ? quantize(picture, () => transparent as number, isOpaque) : picture.pixels;
  return { whole, indices, palette: picture.palette, transparent };
}

function colorsOf(palette: Uint8Array): number[][] {
  return Array.from({ length: 256 }, (_, i) => [palette[i * 4], palette[i * 4 + 1], palette[i * 4 + 2]]);
}

function centiseconds(ticks: number): number {
  return Math.round((ticks * 100) / TICKS_PER_SECOND);
}

/** Each frame as it shows: whole, in RGBA, and all 0 where it is transparent. */
export function* decodeGif(bytes: Uint8Array, file: string): Generator<ShownFrame> {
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
  const stored = gif.frames.filter((frame) => 'image' in frame);
  // The library fills in what a truncated file lacks.
  const isWhole = bytes.findLast((byte) => byte !== 0) === TRAILER;
  if (gif.header.signature !== 'GIF' || stored.length === 0 || !isWhole) throw damaged;
  const { width, height } = gif.lsd;
  checkSize(width, height, file);

  const screen = new Uint32Array(width * height);
  for (const frame of stored) {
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
    const milliseconds = stored.length > 1 ? 10 * (frame.gce?.delay ?? 0) : undefined;
    yield { format: 'rgba', width, height, pixels: new Uint8Array(shown.buffer), milliseconds, warnings: [] };
  }
}
