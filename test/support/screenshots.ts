import type { IndexedPicture, Picture, Point } from '../../src/formats/picture.js';
import { TRANSPARENT } from '../../src/model/colors.js';

/** Repeatable whole numbers below a bound. */
export function seeded(seed: number) {
  let state = seed;
  return (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** An exact picture with its hotspot at a point, on a ground that is speckled with the picture's own colours. */
export function screenshotOf(picture: Picture, at: Point, side = 200): IndexedPicture {
  const { width, pixels: own, palette, hotspot } = picture as IndexedPicture & { hotspot: Point };
  const random = seeded(side);
  const paint = own.filter((index) => index !== TRANSPARENT);
  const pixels = new Uint8Array(side * side).map(() => (random(2) ? paint[random(paint.length)] : 10 + random(230)));
  own.forEach((index, i) => {
    const [x, y] = [at.x - hotspot.x + (i % width), at.y - hotspot.y + Math.floor(i / width)];
    if (index !== TRANSPARENT && x >= 0 && x < side && y >= 0 && y < side) pixels[y * side + x] = index;
  });
  return { format: 'indexed', width: side, height: side, pixels, palette, warnings: [] };
}
