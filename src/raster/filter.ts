import { type Image, NO_KEYS } from './image.js';

/**
 * The game's anti-aliasing: each 2×2 block of `doubled` is mixed into one pixel of `image`. Transparent samples are
 * mixed like any other, and their index is dark red. That is the fringe around every building in the game.
 */
export function filterDown(doubled: Image, image: Image, blend: Uint8Array): void {
  const { width, height, colors, keys, origins } = image;
  const samples = doubled.colors;
  const keyed = image.keyMask !== NO_KEYS;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0, upper = y * width * 4; x < width; x++, at++, upper += 2) {
      const lower = upper + width * 2;
      const above = blend[(samples[upper] << 8) | samples[upper + 1]];
      const below = blend[(samples[lower] << 8) | samples[lower + 1]];
      colors[at] = blend[(above << 8) | below];
      if (keyed) keys[at] = doubled.keys[upper];
    }
  }
  if (origins) traceBlocks(doubled, image);
}

function traceBlocks({ origins: samples = [] }: Image, { width, height, origins = [] }: Image): void {
  for (let at = 0; at < width * height; at++) {
    const upper = at * 4 - (at % width) * 2;
    const block = [upper, upper + 1, upper + width * 2, upper + width * 2 + 1].map((sample) => samples[sample]);
    if (block.some((origin) => origin !== undefined)) origins[at] = [block, 'filtered'];
  }
}
