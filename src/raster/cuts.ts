import { TRANSPARENT } from '../model/colors.js';
import { type Image, noteEffect } from './image.js';

/** Passes every painted pixel whose key is at most `level` through a table of colours. */
export function tintBelow(image: Image, level: number, water: Uint8Array): void {
  const { colors, keys } = image;
  for (let at = 0; at < colors.length; at++) {
    if (keys[at] > level || colors[at] === TRANSPARENT) continue;
    colors[at] = water[colors[at]];
    noteEffect(image, at, 'water');
  }
}

/** Erases every pixel whose key is at most `level`, in the whole image or in a run of its pixels. */
export function cutBelow(image: Image, level: number, start = 0, end = image.colors.length): void {
  const { colors, keys } = image;
  for (let at = start; at < end; at++) {
    if (keys[at] > level || colors[at] === TRANSPARENT) continue;
    colors[at] = TRANSPARENT;
    noteEffect(image, at, 'cut');
  }
}
