// Animated PNG. After the first, a frame holds only what changed.

import { checkLimit, checkPictureSize } from '../diagnostics/limits.js';
import {
  changedRegion,
  checkedFrames,
  cutOut,
  ONE_PIXEL,
  type Pixels,
  type Region,
  type ShownFrame,
  transparentIndex,
  unusedIndex,
  wholeOf,
} from './animation.js';
import { concatBytes, sameBytes, viewOf } from './bytes.js';
import { type Picture, rgbaOf, TICKS_PER_SECOND } from './picture.js';
import {
  type Chunk,
  chunksOf,
  damagedPng,
  encodePng,
  joinChunks,
  labelsOf,
  leadingChunks,
  packPixels,
  readChunks,
  readPng,
} from './png.js';

/** A frame's delay is a fraction of two 16-bit numbers. */
const MOST_TICKS = 0xffff;

/** Where the fields of a frame's control chunk lie. */
const CONTROL = { size: 4, left: 12, top: 16, delay: 20, dispose: 24, blend: 25, length: 26 };
/** The third way goes back to what showed before the frame. */
const DISPOSE = { none: 0, background: 1 };
const BLEND = { source: 0, over: 1 };

/**
 * An animated PNG that loops for ever, or a still for one frame. A program that knows only still PNGs shows the first.
 * It holds on to two frames, whose pixels must not be reused.
 */
export function encodeApng(frames: Iterable<Picture>, ticksPerFrame: number): Uint8Array {
  const checked = checkedFrames(frames, ticksPerFrame, MOST_TICKS);
  const first = checked.next().value as Picture;
  let animation: Animation | undefined;
  for (const frame of checked) {
    animation ??= new Animation(first, ticksPerFrame);
    if (!animation.takes(frame)) animation = animation.inTrueColor();
    animation.add(frame);
  }
  return animation?.bytes() ?? encodePng(first);
}

class Animation {
  private readonly chunks: Chunk[] = [];
  private count = 1;
  private shown: Pixels;
  /** The transparent pixel that stands for one that has not changed. */
  private readonly blank: number | undefined;
  /** The first frame, with the palette as it is stored. */
  private readonly head: Picture;

  constructor(
    private readonly first: Picture,
    private readonly ticksPerFrame: number,
  ) {
    this.head = first;
    this.blank = first.format === 'rgba' ? 0 : (transparentIndex(first.palette, 0) ?? unusedIndex(first.pixels));
    if (first.format === 'indexed' && this.blank !== undefined)
      this.head = { ...first, palette: Uint8Array.from(first.palette).fill(0, this.blank * 4 + 3, this.blank * 4 + 4) };
    this.shown = this.pixelsOf(first);
    this.chunks.push(this.control(0, wholeOf(first), BLEND.source), { type: 'IDAT', data: packPixels(first) });
  }

  /** A file has one palette, and an entry that was made transparent is lost to later frames. */
  takes(frame: Picture): boolean {
    const { first, blank } = this;
    if (first.format === 'rgba') return true;
    if (frame.format === 'rgba' || !sameBytes(first.palette, frame.palette)) return false;
    return blank === undefined || frame.palette[blank * 4 + 3] === 0 || !frame.pixels.includes(blank);
  }

  inTrueColor(): Animation {
    const [first, rest] = [this.first, readPngFrames(this.bytes(), '')];
    const animation = new Animation({ ...first, format: 'rgba', pixels: rgbaOf(first) }, this.ticksPerFrame);
    rest.next();
    for (const frame of rest) animation.add(frame);
    return animation;
  }

  add(frame: Picture): void {
    const { shown: before, blank, head } = this;
    const pixels = this.pixelsOf(frame);
    const region = changedRegion(before, pixels, head.width) ?? ONE_PIXEL;
    const liesOver = blank !== undefined && this.changesAreOpaque(pixels, region);
    const part = cutOut(pixels, head.width, region, liesOver ? { before, value: blank } : undefined);
    const size = { width: region.right - region.left, height: region.bottom - region.top };
    const data = concatBytes([
      new Uint8Array(4),
      packPixels({ ...head, ...size, pixels: new Uint8Array(part.buffer) }),
    ]);
    viewOf(data).setUint32(0, 2 * this.count);
    const control = this.control(2 * this.count - 1, region, liesOver ? BLEND.over : BLEND.source);
    this.chunks.push(control, { type: 'fdAT', data });
    this.shown = pixels;
    this.count++;
  }

  bytes(): Uint8Array {
    // The count of plays, which follows the count of frames, stays 0.
    const data = new Uint8Array(8);
    viewOf(data).setUint32(0, this.count);
    return joinChunks([...leadingChunks(this.head), { type: 'acTL', data }, ...this.chunks]);
  }

  private pixelsOf(frame: Picture): Pixels {
    return this.first.format === 'indexed' ? frame.pixels : new Uint32Array(new Uint8Array(rgbaOf(frame)).buffer);
  }

  /** Only then can a frame be laid over the last. */
  private changesAreOpaque(pixels: Pixels, { top, bottom }: Region): boolean {
    const { shown, head } = this;
    for (let at = top * head.width; at < bottom * head.width; at++) {
      if (pixels[at] === shown[at]) continue;
      if ((head.format === 'indexed' ? head.palette[pixels[at] * 4 + 3] : pixels[at] >>> 24) !== 255) return false;
    }
    return true;
  }

  private control(sequence: number, { left, top, right, bottom }: Region, blend: number): Chunk {
    const data = new Uint8Array(CONTROL.length);
    const words = [sequence, right - left, bottom - top, left, top, (this.ticksPerFrame << 16) | TICKS_PER_SECOND];
    for (const [at, word] of words.entries()) viewOf(data).setInt32(at * 4, word);
    data[CONTROL.blend] = blend;
    return { type: 'fcTL', data };
  }
}

export function isAnimatedPng(bytes: Uint8Array): boolean {
  for (const { type } of chunksOf(bytes)) if (type === 'fcTL') return true;
  return false;
}

/** Each frame as it shows, whole and in RGBA. A still is its one picture, as it is stored. */
export function* readPngFrames(bytes: Uint8Array, file: string): Generator<ShownFrame> {
  if (!isAnimatedPng(bytes)) return yield readPng(bytes, file);
  const { width, height } = readChunks(bytes, file).header;
  checkPictureSize(width, height, file);
  const labels = labelsOf(bytes);
  let screen: Uint8Array = new Uint8Array(width * height * 4);
  for (const { control, still } of storedFrames(bytes, file)) {
    const part = readPng(joinChunks(still), file);
    const [left, top] = [control.getUint32(CONTROL.left), control.getUint32(CONTROL.top)];
    if (left + part.width > width || top + part.height > height) throw damagedPng(file, 'a frame lies outside it');
    const [dispose, blend] = [control.getUint8(CONTROL.dispose), control.getUint8(CONTROL.blend)];
    const [colors, rowBytes] = [rgbaOf(part), part.width * 4];
    const pixels = screen.slice();
    if (dispose === DISPOSE.none) screen = pixels;
    for (let y = 0; y < part.height; y++) {
      const [row, start] = [colors.subarray(y * rowBytes, (y + 1) * rowBytes), ((top + y) * width + left) * 4];
      if (blend === BLEND.over) layOver(row, pixels.subarray(start));
      else pixels.set(row, start);
      if (dispose === DISPOSE.background) screen.fill(0, start, start + rowBytes);
    }
    const milliseconds = (1000 * control.getUint16(CONTROL.delay)) / (control.getUint16(CONTROL.delay + 2) || 100);
    yield { format: 'rgba', width, height, ...labels, pixels, milliseconds, warnings: [] };
  }
}

/** Each with the chunks that make a still PNG of it. */
function storedFrames(bytes: Uint8Array, file: string): { control: DataView; still: Chunk[] }[] {
  const chunks = [...chunksOf(bytes)];
  const pixelFormat = chunks[0].data.subarray(8);
  const colors = chunks.filter(({ type }) => type === 'PLTE' || type === 'tRNS');
  const frames: { control: DataView; still: Chunk[] }[] = [];
  for (const { type, data } of chunks) {
    if (type === 'fcTL') {
      if (data.length !== CONTROL.length) throw damagedPng(file, "a frame's header has the wrong length");
      const header = { type: 'IHDR', data: concatBytes([data.subarray(CONTROL.size, CONTROL.left), pixelFormat]) };
      frames.push({ control: viewOf(data), still: [header, ...colors] });
    }
    if (type === 'IDAT' || type === 'fdAT')
      frames.at(-1)?.still.push({ type: 'IDAT', data: type === 'fdAT' ? data.subarray(4) : data });
  }
  checkLimit('frames', frames.length, file);
  return frames;
}

function layOver(upper: Uint8Array, lower: Uint8Array): void {
  for (let at = 0; at < upper.length; at += 4) {
    const alpha = upper[at + 3];
    if (alpha === 0) continue;
    const through = (lower[at + 3] * (255 - alpha)) / 255;
    for (let channel = at; channel < at + 3; channel++)
      lower[channel] = Math.round((upper[channel] * alpha + lower[channel] * through) / (alpha + through));
    lower[at + 3] = Math.round(alpha + through);
  }
}
