// What the formats that animate have in common: they take frames one at a time, and store only what changed.

import { usageError } from '../diagnostics/error.js';
import { option } from '../diagnostics/option-names.js';
import { plainBytes, sameBytes, viewOf } from './bytes.js';
import { checkPicture, type Picture } from './picture.js';

/** A frame as a file shows it. */
export type ShownFrame = Picture & {
  /** How long it stays. A still has none. */
  milliseconds?: number;
};

/** Palette indices, or whole RGBA colours, one number a pixel. */
export type Pixels = Uint8Array | Uint32Array;

/** The right and bottom edges are exclusive. */
export interface Region {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** No format has a frame without pixels, so one in which nothing changed stores this. */
export const ONE_PIXEL: Region = { left: 0, top: 0, right: 1, bottom: 1 };

export const wholeOf = ({ width, height }: Picture): Region => ({ left: 0, top: 0, right: width, bottom: height });

/** `mostTicks` is the longest frame time that the file format can state. */
export function* checkedFrames(
  frames: Iterable<Picture>,
  ticksPerFrame: number,
  mostTicks: number,
): Generator<Picture> {
  let first: Picture | undefined;
  for (const frame of frames) {
    checkPicture(frame);
    if (first && !(Number.isInteger(ticksPerFrame) && ticksPerFrame >= 1 && ticksPerFrame <= mostTicks)) {
      const problem = `This format holds a frame for 1 to ${mostTicks} ticks, not ${ticksPerFrame}.`;
      throw usageError(`${problem} Change ${option('step')}.`);
    }
    first ??= frame;
    if (frame.width !== first.width || frame.height !== first.height)
      throw usageError(`Every frame of an animation must have the size of the first, ${first.width}×${first.height}.`);
    yield frame;
  }
  if (!first) throw usageError('An animation needs at least one frame.');
}

/** The smallest region that holds every pixel that differs, if any does. */
export function changedRegion(before: Pixels, after: Pixels, width: number): Region | undefined {
  if (sameBytes(plainBytes(before), plainBytes(after))) return undefined;
  // Most of a frame is as it was, so frames are compared four bytes at a time.
  const [a, b] = [before, after].map(viewOf);
  const { length, BYTES_PER_ELEMENT: size } = after;
  const step = 4 / size;
  let start = 0;
  while (start + step <= length && a.getInt32(start * size, true) === b.getInt32(start * size, true)) start += step;
  while (before[start] === after[start]) start++;
  let end = length;
  while (end - step > start && a.getInt32(end * size - 4, true) === b.getInt32(end * size - 4, true)) end -= step;
  while (before[end - 1] === after[end - 1]) end--;

  const top = Math.floor(start / width);
  const bottom = Math.ceil(end / width);
  let left = start % width;
  let right = left + 1;
  for (let row = top * width; row < bottom * width; row += width) {
    for (let x = 0; x < left; x++) if (before[row + x] !== after[row + x]) left = x;
    for (let x = width - 1; x >= right; x--) if (before[row + x] !== after[row + x]) right = x + 1;
  }
  return { left, top, right, bottom };
}

/** A copy of a region's pixels. With `unchanged`, those that are as they were get its `value`, which packs far better. */
export function cutOut<Of extends Pixels>(
  pixels: Of,
  width: number,
  { left, top, right, bottom }: Region,
  unchanged?: { before: Pixels; value: number },
): Of {
  const length = (right - left) * (bottom - top);
  const part = pixels instanceof Uint32Array ? new Uint32Array(length) : new Uint8Array(length);
  const across = right - left;
  if (!unchanged) {
    for (let y = top; y < bottom; y++)
      part.set(pixels.subarray(y * width + left, y * width + right), (y - top) * across);
    return part as Of;
  }
  const { before, value } = unchanged;
  const [a, b] = [before, pixels].map(viewOf);
  const size = pixels.BYTES_PER_ELEMENT;
  const step = 4 / size;
  part.fill(value);
  for (let y = top; y < bottom; y++) {
    const shift = (y - top) * across - y * width - left;
    for (let at = y * width + left, end = at + across; at < end; at++) {
      while (at + step < end && a.getInt32(at * size, true) === b.getInt32(at * size, true)) at += step;
      if (before[at] !== pixels[at]) part[at + shift] = pixels[at];
    }
  }
  return part as Of;
}

/** Windows keeps the indices from 246 to 254, so the game's art is least likely to need those. */
const FIRST_SPARE = 246;

/** A palette index that no pixel has, if there is one. */
export function unusedIndex(indices: Uint8Array): number | undefined {
  for (let index = FIRST_SPARE; index < FIRST_SPARE + 256; index++)
    if (!indices.includes(index & 255)) return index & 255;
  return undefined;
}

/** The lowest index whose alpha is at most this, if there is one. */
export function transparentIndex(palette: Uint8Array, mostAlpha: number): number | undefined {
  for (let index = 0; index < 256; index++) if (palette[index * 4 + 3] <= mostAlpha) return index;
  return undefined;
}
