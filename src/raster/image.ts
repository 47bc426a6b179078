import { checkLimit } from '../diagnostics/limits.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Face, Mesh } from '../model/mesh.js';
import { type Box, boxBetween, contains } from './box.js';
import { type Address, allocate, bytes, copyIn, copyOut, kernel, record, residentTable, words } from './memory.js';

/** Masks for a pixel's key. With none kept, every key is 0 and so every test passes: that is drawing in plain order. */
export const NO_KEYS = 0;
/** For what is drawn straight to the screen, whose keys only mark the pixels that were written. */
export const COVERAGE_KEYS = 1;
/** The game keeps a byte, so heights wrap and never clamp. */
export const BYTE_KEYS = 0xff;
export const DEEP_KEYS = 0x7fff;

/** A framebuffer of palette indices in the kernel's memory. It lasts as long as the `scope` that made it. */
export interface Image extends Box {
  colors: Address;
  /** How high the face at each pixel is. A face is drawn only where it is at least as high. */
  keys: Address;
  keyMask: number;
  /** Only when a picture is being explained: the kernel's notes of its last step, and all that is known so far. */
  traces: Address;
  origins: Origins | undefined;
}

/** What a face wrote to one pixel. */
export interface Sample {
  /** What was being drawn. */
  owner: { name: string; mesh: Mesh };
  /** An index into `Mesh.pieces`. */
  piece: number;
  face: Face;
  /** The texture's frame, if the face has one, and the position in it, row by row. */
  frame: number | undefined;
  texel: number;
  /** The palette index before shading. */
  color: number;
  shadeRow: number | undefined;
  key: number | undefined;
}

/** A step that changed a pixel, or made it, after the faces were drawn. */
export type Effect = 'filtered' | 'construction' | 'outline' | 'water' | 'cut' | 'shadow' | 'cloak';

/** One of the things on a battlefield or a menu. A `box` marks a selected unit, a `bar` shows its health, and a `view` is the outline on a minimap. */
export type Thing =
  // The tile is null where there is none, and the pixel is then index 0.
  | { type: 'tile'; tile: number | null; column: number; row: number }
  | { type: 'ground' }
  | { type: 'sprite'; name: string }
  | { type: 'panel'; page: number }
  | { type: 'button'; name: string; page: number; gadget: number; gaf: string | null }
  | { type: 'feature'; name: string; cell: [number, number] }
  | { type: 'unit' | 'box' | 'bar'; name: string; id: number; team: number; x: number; y: number; z: number }
  | {
      type: 'projectile' | 'explosion' | 'flash' | 'debris' | 'particle';
      name: string;
      x: number;
      y: number;
      z: number;
    }
  | { type: 'fog' }
  | { type: 'minimap' }
  | { type: 'view' };

/** All that went into a pixel. Steps wrap what was there in a list, which a reader flattens. */
export type Origin = Sample | Thing | Effect | undefined | readonly Origin[];

/** Few pixels are ever asked about, so each step keeps the kernel's notes, and an origin is made only on demand. */
export interface Origins {
  at: (pixel: number) => Origin;
}

export const TRACE_WORDS = 4;

export function createImage({ left, top, width, height }: Box, keyMask: number, traced = false): Image {
  const area = width * height;
  if (traced) checkLimit('tracedPixels', area);
  const image = {
    left,
    top,
    width,
    height,
    colors: allocate(area),
    keys: allocate(area * 2),
    keyMask,
    traces: traced ? allocate(area * TRACE_WORDS * 4) : 0,
    origins: traced ? { at: (): Origin => undefined } : undefined,
  };
  kernel.clear(imageRecord(image));
  return image;
}

/** An image over colours that are in the kernel's memory already. It has no keys, so no face may be drawn on it. */
export function imageOver({ left, top, width, height }: Box, colors: Address): Image {
  return { left, top, width, height, colors, keys: 0, keyMask: NO_KEYS, traces: 0, origins: undefined };
}

export function imageRecord({ left, top, width, height, colors, keys, keyMask, traces }: Image): Address {
  return record(left, top, width, height, colors, keys, keyMask, traces);
}

/** The same pixels, placed elsewhere. */
export function shifted(image: Image, right: number, down: number): Image {
  // Spelt out, since a battlefield shifts thousands and a spread takes ten times as long.
  const { left, top, width, height, colors, keys, keyMask, traces, origins } = image;
  return { left: left + right, top: top + down, width, height, colors, keys, keyMask, traces, origins };
}

/** Paints one pixel, if it lies in the image. With `COVERAGE_KEYS`, it is then no hole, whatever its colour. */
export function plot(image: Image, x: number, y: number, color: number): void {
  if (!contains(image, x, y)) return;
  const { left, top, width, colors, keys, keyMask } = image;
  const pixel = (y - top) * width + x - left;
  bytes[colors + pixel] = color;
  bytes[keys + pixel * 2] = keyMask & 1;
}

export function colorAt({ left, top, width, colors }: Image, x: number, y: number): number {
  return bytes[colors + (y - top) * width + x - left];
}

/** Copies the colours of a part of an image, row by row. */
export function readArea(image: Image, area: Box, pixels: Uint8Array): void {
  let from = image.colors + (area.top - image.top) * image.width + area.left - image.left;
  for (let y = 0; y < area.height; y++, from += image.width) {
    pixels.set(bytes.subarray(from, from + area.width), y * area.width);
  }
}

/** An image outside the kernel's memory. Only keys that mark what was written are still of use there. */
export interface SavedImage extends Box {
  colors: Uint8Array;
  /** The plane of `COVERAGE_KEYS`, two bytes a pixel. */
  coverage?: Uint8Array;
  origins?: Origins;
}

export function saveImage({ left, top, width, height, colors, keys, keyMask, origins }: Image): SavedImage {
  const coverage = keyMask === COVERAGE_KEYS ? copyOut(keys, width * height * 2) : undefined;
  return { left, top, width, height, colors: copyOut(colors, width * height), coverage, origins };
}

export function loadImage(saved: SavedImage): Image {
  const image = imageOver(saved, copyIn(saved.colors));
  return saved.coverage ? { ...image, keys: copyIn(saved.coverage), keyMask: COVERAGE_KEYS } : image;
}

/** Gives a new origin to each pixel that the kernel's last step wrote. `traces` has a `Trace` record for every pixel. */
export function retrace(
  image: Image,
  originOf: (traces: Int32Array, pixel: number, before: Origins['at']) => Origin,
): void {
  const { origins, width, height } = image;
  if (!origins) return;
  const [start, end] = [image.traces >> 2, (image.traces >> 2) + width * height * TRACE_WORDS];
  const traces = words.slice(start, end);
  words.fill(0, start, end);
  const before = origins.at;
  origins.at = (pixel) => (traces[pixel * TRACE_WORDS] ? originOf(traces, pixel, before) : before(pixel));
}

function noteEffect(image: Image, effect: Effect): void {
  retrace(image, (_, pixel, before) => [before(pixel), effect]);
}

function retraceFrom(source: Image, target: Image): void {
  const originAt = source.origins?.at;
  retrace(target, (_, pixel) => {
    const x = target.left + (pixel % target.width) - source.left;
    const y = target.top + Math.floor(pixel / target.width) - source.top;
    return originAt?.(y * source.width + x);
  });
}

/** Mixes each 2×2 block of `doubled` into one pixel of `image`, as the game's anti-aliasing does. */
export function filterDown(doubled: Image, image: Image, blend: Uint8Array): void {
  kernel.filterDown(imageRecord(doubled), imageRecord(image), residentTable(blend));
  const { width, origins } = image;
  const sampleAt = doubled.origins?.at;
  if (!origins || !sampleAt) return;
  origins.at = (pixel) => {
    const upper = pixel * 4 - (pixel % width) * 2;
    const lower = upper + width * 2;
    const block = [sampleAt(upper), sampleAt(upper + 1), sampleAt(lower), sampleAt(lower + 1)];
    return block.some((origin) => origin !== undefined) ? [block, 'filtered'] : undefined;
  };
}

/** Gives one colour to the painted pixels whose keys are from `lowest` to `highest`. */
export function recolor(image: Image, lowest: number, highest: number, color: number, effect: Effect): void {
  kernel.recolor(imageRecord(image), lowest, highest, color);
  noteEffect(image, effect);
}

/** Erases every pixel whose key is at most `level`. */
export function cutBelow(image: Image, level: number): void {
  recolor(image, 0, level, TRANSPARENT, 'cut');
}

/** Passes every painted pixel whose key is at most `level` through the table of colours under water. */
export function tintBelow(image: Image, level: number, water: Uint8Array): void {
  kernel.tint(imageRecord(image), level, residentTable(water));
  noteEffect(image, 'water');
}

/** Index 0 wherever the image is painted, with the same keys. */
export function silhouette(image: Image): Image {
  const area = image.width * image.height;
  const mask = { ...image, colors: allocate(area), keys: allocate(area * 2), traces: 0, origins: undefined };
  kernel.silhouette(imageRecord(image), imageRecord(mask));
  return mask;
}

export function eraseUnder(mask: Image, body: Image): void {
  kernel.eraseUnder(imageRecord(mask), imageRecord(body));
}

export function grown(small: Image, box: Box): Image {
  const image = createImage(box, small.keyMask, small.origins !== undefined);
  kernel.copyInto(imageRecord(small), imageRecord(image));
  retraceFrom(small, image);
  return image;
}

/** Merges one image into another by their keys, with its own raised by `lift`. */
export function merge(source: Image, target: Image, lift: number): void {
  kernel.merge(imageRecord(source), imageRecord(target), lift);
  retraceFrom(source, target);
}

/** The box around the pixels that are not transparent. It works inward, so a well-filled image costs little. */
export function paintedBox(image: Image): Box | undefined {
  const { left, top, width, height } = image;
  const at = imageRecord(image);
  let [x0, y0, x1, y1] = [0, 0, width, height];
  while (y0 < y1 && kernel.isClear(at, y0 * width, 1, width)) y0++;
  if (y0 === y1) return undefined;
  while (kernel.isClear(at, (y1 - 1) * width, 1, width)) y1--;
  while (kernel.isClear(at, y0 * width + x0, width, y1 - y0)) x0++;
  while (kernel.isClear(at, y0 * width + x1 - 1, width, y1 - y0)) x1--;
  return boxBetween(left + x0, top + y0, left + x1, top + y1);
}
