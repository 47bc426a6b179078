import { TRANSPARENT } from '../model/colors.js';
import { checkLimit } from '../problems/limits.js';
import { type Box, boxBetween } from './box.js';
import { reserve, SCRATCH } from './scratch.js';
import type { Effect, Origin } from './trace.js';

/** Masks for a pixel's key. With none kept, every key is 0 and so every test passes: that is drawing in plain order. */
export const NO_KEYS = 0;
/** For what is drawn straight to the screen, whose keys only mark the pixels that were written. */
export const COVERAGE_KEYS = 1;
/** The game keeps a byte, so heights wrap and never clamp. */
export const BYTE_KEYS = 0xff;
export const DEEP_KEYS = 0x7fff;

/** A framebuffer of palette indices, placed relative to the subject's hotspot. */
export interface Image extends Box {
  /** Where its planes lie in the scratch planes, or −1 if they are its own. */
  scratchAt: number;
  colors: Uint8Array;
  /** How high the face at each pixel is. A face is drawn only where it is at least as high. */
  keys: Uint16Array;
  keyMask: number;
  /** Keys this close count as a tie. It is 0 in the game; a thumbnail's finer keys need it where faces share a plane. */
  keySlack: number;
  /** Portraits only: how brightly each pixel is lit. */
  lights: Uint8Array | undefined;
  /** Only when a picture is being explained. */
  origins: Origin[] | undefined;
}

/** A blank image. If there is room it lies in the scratch planes, and then lasts only until the next scene. */
export function createImage({ left, top, width, height }: Box, keyMask: number, traced: boolean): Image {
  const area = width * height;
  if (traced) checkLimit('tracedPixels', area);
  const at = reserve(area);
  return {
    left: left | 0,
    top: top | 0,
    width: width | 0,
    height: height | 0,
    scratchAt: at,
    colors: (at < 0 ? new Uint8Array(area) : SCRATCH.colors.subarray(at, at + area)).fill(TRANSPARENT),
    keys: at < 0 ? new Uint16Array(area) : SCRATCH.keys.subarray(at, at + area).fill(0),
    keyMask,
    keySlack: 0,
    lights: undefined,
    origins: traced ? new Array(area) : undefined,
  };
}

const NO_PLANE = new Uint16Array();

/** An image that outlasts its scene. Only keys that mark what was written are still of use then. */
export function kept(image: Image): Image {
  if (image.scratchAt < 0) return image;
  const keys = image.keyMask === COVERAGE_KEYS ? image.keys.slice() : NO_PLANE;
  return { ...image, scratchAt: -1, colors: image.colors.slice(), keys };
}

/** The same pixels, placed elsewhere. */
export function shifted(image: Image, right: number, down: number): Image {
  return { ...image, left: image.left + right, top: image.top + down };
}

export function noteEffect({ origins }: Image, at: number, effect: Effect): void {
  if (origins) origins[at] = [origins[at], effect];
}

/** Visits each row that two boxes share, with its start in the pixels of each and its length. */
export function forSharedRows(a: Box, b: Box, visit: (inA: number, inB: number, length: number) => void): void {
  const left = Math.max(a.left, b.left);
  const length = Math.min(a.left + a.width, b.left + b.width) - left;
  const bottom = Math.min(a.top + a.height, b.top + b.height);
  for (let y = Math.max(a.top, b.top); y < bottom && length > 0; y++) {
    visit((y - a.top) * a.width + left - a.left, (y - b.top) * b.width + left - b.left, length);
  }
}

/** The middle row is nearly always painted, so the search starts there. */
export function isBlank({ colors }: Image): boolean {
  const middle = colors.length >> 1;
  for (let at = middle; at < colors.length; at++) if (colors[at] !== TRANSPARENT) return false;
  for (let at = 0; at < middle; at++) if (colors[at] !== TRANSPARENT) return false;
  return true;
}

/** The box around the pixels that are not transparent. It works inward, so a well-filled image costs little. */
export function paintedBox({ left, top, width, height, colors }: Box & Pick<Image, 'colors'>): Box | undefined {
  function isClear(start: number, stride: number, count: number): boolean {
    for (let at = start; at < start + stride * count; at += stride) if (colors[at] !== TRANSPARENT) return false;
    return true;
  }
  let [x0, y0, x1, y1] = [0, 0, width, height];
  while (y0 < y1 && isClear(y0 * width, 1, width)) y0++;
  if (y0 === y1) return undefined;
  while (isClear((y1 - 1) * width, 1, width)) y1--;
  while (isClear(y0 * width + x0, width, y1 - y0)) x0++;
  while (isClear(y0 * width + x1 - 1, width, y1 - y0)) x1--;
  return boxBetween(left + x0, top + y0, left + x1, top + y1);
}
