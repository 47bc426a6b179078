import { type IndexedPicture, type Picture, rgbaOf } from '../formats/picture.js';
import { paletteSize } from '../formats/png.js';

export type ComparedBy = 'index' | 'color';

/** One number a pixel. Equal numbers are equal pixels, and every fully transparent pixel is 0. */
export interface Marks {
  width: number;
  height: number;
  values: Uint32Array;
}

export function marksOf(picture: Picture, by: ComparedBy): Marks {
  const { width, height } = picture;
  const colors = rgbaOf(picture);
  const values = new Uint32Array(width * height);
  for (let i = 0; i < values.length; i++) {
    if (colors[i * 4 + 3] !== 0) values[i] = by === 'index' ? picture.pixels[i] + 1 : colorAt(colors, i);
  }
  return { width, height, values };
}

/** Entry `index` of an RGBA array, as 0xRRGGBBAA. */
export function colorAt(colors: Uint8Array, index: number): number {
  const at = index * 4;
  return ((colors[at] << 24) | (colors[at + 1] << 16) | (colors[at + 2] << 8) | colors[at + 3]) >>> 0;
}

/** The colour of a picture's pixel, as 0xRRGGBBAA. */
export function pixelColor(picture: Picture, pixel: number): number {
  if (picture.format === 'rgba') return colorAt(picture.pixels, pixel);
  return colorAt(picture.palette, picture.pixels[pixel]);
}

/** A shorter palette is an optimiser's, whose indices mean nothing in the game. */
export function hasFullPalette(picture: Picture): picture is IndexedPicture {
  return picture.format === 'indexed' && paletteSize(picture.palette) === 256;
}

/** The entries in which two full palettes differ. Which index is transparent is no part of the palette. */
export function changedEntries(a: Uint8Array, b: Uint8Array): number[] {
  return [...Array(256).keys()].filter((index) => {
    const [before, after] = [colorAt(a, index), colorAt(b, index)];
    const eitherIsClear = (before & 255) === 0 || (after & 255) === 0;
    return eitherIsClear ? before >>> 8 !== after >>> 8 : before !== after;
  });
}
