import { isPictureColor, nearestColorFinder } from './nearest-color.js';
import type { Picture } from './picture.js';

/** Chooses the palette index for a colour. */
export type Quantizer = (red: number, green: number, blue: number, alpha: number) => number;

/** Takes alpha under half as nothing, which gets the index `transparent`, and the rest as opaque. */
export function cuttingQuantizer(palette: Uint8Array, transparent: number): Quantizer {
  const nearest = nearestColorFinder(palette, isPictureColor);
  return (red, green, blue, alpha) => (alpha < 128 ? transparent : nearest(red, green, blue));
}

/** Lays each colour over that of index 0. */
export function blendingQuantizer(palette: Uint8Array): Quantizer {
  const nearest = nearestColorFinder(palette, isPictureColor);
  const mix = (value: number, channel: number, alpha: number): number =>
    Math.round((value * alpha + palette[channel] * (255 - alpha)) / 255);
  return (red, green, blue, alpha) =>
    alpha === 0 ? 0 : nearest(mix(red, 0, alpha), mix(green, 1, alpha), mix(blue, 2, alpha));
}

/** A picture as indices, undithered. In an indexed picture, the indices that `keeps` accepts stay as they are. */
export function quantize(picture: Picture, quantizer: Quantizer, keeps: (index: number) => boolean): Uint8Array {
  if (picture.format === 'rgba') return quantizeColors(picture.pixels, quantizer);
  const { palette, pixels } = picture;
  const table = Uint8Array.from({ length: 256 }, (_, index) =>
    keeps(index) ? index : quantizeAt(palette, index * 4, quantizer),
  );
  const indices = new Uint8Array(pixels.length);
  for (let i = 0; i < indices.length; i++) indices[i] = table[pixels[i]];
  return indices;
}

function quantizeColors(colors: Uint8Array, quantizer: Quantizer): Uint8Array {
  const indices = new Uint8Array(colors.length / 4);
  for (let i = 0; i < indices.length; i++) indices[i] = quantizeAt(colors, i * 4, quantizer);
  return indices;
}

function quantizeAt(colors: Uint8Array, at: number, quantizer: Quantizer): number {
  return quantizer(colors[at], colors[at + 1], colors[at + 2], colors[at + 3]);
}
