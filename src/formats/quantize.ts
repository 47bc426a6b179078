import type { Picture } from './picture.js';

export type ColorFinder = (red: number, green: number, blue: number) => number;

/** Indices 1..9 and 246..254 belong to Windows, and the game's own unit pictures never use them. */
export function isPictureColor(index: number): boolean {
  return index === 0 || index === 255 || (index > 9 && index < 246);
}

/** Finds the allowed entry of a 256 × RGBA palette at the least squared distance; the lowest index wins ties. */
export function nearestColorFinder(palette: Uint8Array, allowed: (index: number) => boolean): ColorFinder {
  const candidates = Array.from({ length: 256 }, (_, index) => index).filter(allowed);
  const known = new Map<number, number>();

  function search(red: number, green: number, blue: number): number {
    let nearest = 0;
    let least = Infinity;
    for (const index of candidates) {
      const r = palette[index * 4] - red;
      const g = palette[index * 4 + 1] - green;
      const b = palette[index * 4 + 2] - blue;
      const distance = r * r + g * g + b * b;
      if (distance < least) {
        least = distance;
        nearest = index;
      }
    }
    return nearest;
  }

  return (red, green, blue) => {
    const color = (red << 16) | (green << 8) | blue;
    let index = known.get(color);
    if (index === undefined) {
      index = search(red, green, blue);
      known.set(color, index);
    }
    return index;
  };
}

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
