import { checkLimit, LIMITS } from '../problems/limits.js';
import { POINT } from './records.js';
import { Side } from './side.js';

/** Enough for a thumbnail of 700 pixels a side at 4 samples. The system lends the memory only as it is touched. */
const PIXELS = 8 * 1024 * 1024;

/**
 * What the hot loops work on. Drawing is synchronous, so one set serves every picture.
 *
 * V8 builds an array's address and length into a loop only if it can prove the array constant, and a bundler turns
 * every top-level constant into a variable. So the hot functions are made once, in a closure over this object, and take
 * what they need from it in their first line.
 */
export const SCRATCH = {
  colors: new Uint8Array(PIXELS),
  keys: new Uint16Array(PIXELS),
  /** The polygon that is being scanned, and the edges that its two sides have reached. */
  points: new Int32Array(LIMITS.faceCorners.most * POINT),
  left: new Side(),
  right: new Side(),
} as const;

export type Scratch = typeof SCRATCH;

const scene = { file: '', reserved: 0, painted: 0 };

/** Takes the planes back for a new scene, of the model in `file`. Images that were not `kept` are lost. */
export function beginScene(file: string): void {
  scene.file = file;
  scene.reserved = 0;
  scene.painted = 0;
}

/** Gives the position of that many pixels in the planes, or −1 if there is no room. */
export function reserve(pixels: number): number {
  if (scene.reserved + pixels > PIXELS) return -1;
  scene.reserved += pixels;
  return scene.reserved - pixels;
}

/** A small file can stack so many large faces that drawing them would not end. */
export function countPainted(pixels: number): void {
  scene.painted += pixels;
  if (scene.painted > LIMITS.overdraw.most) checkLimit('overdraw', scene.painted, scene.file);
}
