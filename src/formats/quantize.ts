// From true colours to palette indices: the nearest entry, or an ordered dither of several.

import type { Picture } from './picture.js';

export type ColorFinder = (red: number, green: number, blue: number) => number;

/** Indices 1..9 and 246..254 belong to Windows, and the game's own unit pictures never use them. */
export function isPictureColor(index: number): boolean {
  return index === 0 || index === 255 || (index > 9 && index < 246);
}

/** The side of the cubes into which the search cuts colour space. */
const CUBE = 8;

/** Finds the allowed entry of a 256 × RGBA palette at the least squared distance; the lowest index wins ties. */
export function nearestColorFinder(palette: Uint8Array, allowed: (index: number) => boolean): ColorFinder {
  const all = Uint8Array.from({ length: 256 }, (_, index) => index).filter(allowed);
  const large = new Array<Uint8Array | undefined>(512);
  /** For each small cube, where its contenders lie in `lists`: their count, and then the bytes of each as R, G, B and index. */
  const starts = new Int32Array(32_768);
  let lists = new Int32Array(4096);
  let end = 1;

  function listContenders(red: number, green: number, blue: number): number {
    const at = ((red >> 5) << 6) | ((green >> 5) << 3) | (blue >> 5);
    large[at] ??= contendersIn(palette, all, [red, green, blue], 4 * CUBE);
    const contenders = contendersIn(palette, large[at], [red, green, blue], CUBE);
    if (end + contenders.length >= lists.length) {
      const longer = new Int32Array(lists.length * 2);
      longer.set(lists);
      lists = longer;
    }
    const start = end;
    lists[end++] = contenders.length;
    for (const index of contenders)
      lists[end++] =
        (palette[index * 4] << 24) | (palette[index * 4 + 1] << 16) | (palette[index * 4 + 2] << 8) | index;
    return start;
  }

  return (red, green, blue) => {
    const at = ((red >> 3) << 10) | ((green >> 3) << 5) | (blue >> 3);
    starts[at] ||= listContenders(red, green, blue);
    const start = starts[at];
    // With the index under the distance, the least number wins, and there is no branch to mispredict.
    let least = 1 << 30;
    for (let i = start + lists[start]; i > start; i--) {
      const entry = lists[i];
      const r = (entry >>> 24) - red;
      const g = ((entry >> 16) & 255) - green;
      const b = ((entry >> 8) & 255) - blue;
      const excess = (((r * r + g * g + b * b) << 8) | (entry & 255)) - least;
      least += excess & (excess >> 31);
    }
    return least & 255;
  };
}

function distanceTo(palette: Uint8Array, index: number, red: number, green: number, blue: number): number {
  const r = palette[index * 4] - red;
  const g = palette[index * 4 + 1] - green;
  const b = palette[index * 4 + 2] - blue;
  return r * r + g * g + b * b;
}

/** The entries that may be nearest somewhere in the cube that holds `color`: no other one is nearer at its farthest. */
function contendersIn(palette: Uint8Array, entries: Uint8Array, color: number[], side: number): Uint8Array {
  const closest = new Int32Array(entries.length);
  let bound = 1 << 20;
  for (let i = 0; i < entries.length; i++) {
    let farthest = 0;
    for (let channel = 0; channel < 3; channel++) {
      const below = (color[channel] & -side) - palette[entries[i] * 4 + channel];
      const above = 1 - side - below;
      closest[i] += Math.max(below, above, 0) ** 2;
      farthest += Math.min(below, above) ** 2;
    }
    bound = Math.min(bound, farthest);
  }
  return entries.filter((_, i) => closest[i] <= bound);
}

/** Bayer's matrix: which of a mix's 16 entries, from dark to light, each pixel of a 4×4 tile takes. */
const RANKS = Uint8Array.of(0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);

/** How much of the error so far a mix makes up for. More of that in hue would pull in loud colours from far away. */
const LIGHT_SHARE = 0.6;
const HUE_SHARE = 0.03;

/** A colour within this squared distance of an entry is that entry, with no speckle. */
const CLOSE_ENOUGH = 12;

/** A palette's picture colours. What it works out is kept for all pictures in that palette. */
class PictureColors {
  private static readonly known = new WeakMap<Uint8Array, PictureColors>();
  readonly nearest: ColorFinder;
  /** 16 entries for each colour of 6 bits a channel, filled when first needed. */
  private mixes: { entries: Uint8Array; isFilled: Uint8Array } | undefined;

  static of(palette: Uint8Array): PictureColors {
    const colors = PictureColors.known.get(palette) ?? new PictureColors(palette);
    PictureColors.known.set(palette, colors);
    return colors;
  }

  private constructor(private readonly palette: Uint8Array) {
    this.nearest = nearestColorFinder(palette, isPictureColor);
  }

  choose(red: number, green: number, blue: number, rank: number): number {
    const nearest = this.nearest(red, green, blue);
    if (rank === UNDITHERED || distanceTo(this.palette, nearest, red, green, blue) <= CLOSE_ENOUGH) return nearest;
    this.mixes ??= { entries: new Uint8Array(RANKS.length << 18), isFilled: new Uint8Array(1 << 18) };
    const { entries, isFilled } = this.mixes;
    const at = ((red >> 2) << 12) | ((green >> 2) << 6) | (blue >> 2);
    if (!isFilled[at]) this.mix((red & ~3) + 1.5, (green & ~3) + 1.5, (blue & ~3) + 1.5, entries, at * RANKS.length);
    isFilled[at] = 1;
    return entries[at * RANKS.length + rank];
  }

  /** Writes entries whose average is near the colour, from dark to light. Each makes up for the error of those before. */
  private mix(red: number, green: number, blue: number, entries: Uint8Array, start: number): void {
    const { palette } = this;
    let [r, g, b] = [0, 0, 0];
    for (let count = 0; count < RANKS.length; count++) {
      const light = luma(r, g, b) * (LIGHT_SHARE - HUE_SHARE);
      const index = this.nearest(
        toByte(red + light + r * HUE_SHARE),
        toByte(green + light + g * HUE_SHARE),
        toByte(blue + light + b * HUE_SHARE),
      );
      r += red - palette[index * 4];
      g += green - palette[index * 4 + 1];
      b += blue - palette[index * 4 + 2];
      let at = start + count;
      for (; at > start && this.lightOf(entries[at - 1]) > this.lightOf(index); at--) entries[at] = entries[at - 1];
      entries[at] = index;
    }
  }

  private lightOf(index: number): number {
    return luma(this.palette[index * 4], this.palette[index * 4 + 1], this.palette[index * 4 + 2]);
  }
}

/** How light a colour looks, from 0 to 255. */
export const luma = (red: number, green: number, blue: number): number => (77 * red + 150 * green + 29 * blue) / 256;

const toByte = (value: number): number => Math.max(0, Math.min(255, Math.round(value)));

const UNDITHERED = -1;

/** Chooses the palette index for a colour. `rank` is the pixel's place in the dither pattern. */
export type Quantizer = (red: number, green: number, blue: number, alpha: number, rank: number) => number;

/** Takes alpha under half as nothing, which gets the index `transparent`, and the rest as opaque. */
export function cuttingQuantizer(palette: Uint8Array, transparent: number): Quantizer {
  const colors = PictureColors.of(palette);
  return (red, green, blue, alpha, rank) => (alpha < 128 ? transparent : colors.choose(red, green, blue, rank));
}

/** Lays each colour over that of index 0. */
export function blendingQuantizer(palette: Uint8Array): Quantizer {
  const colors = PictureColors.of(palette);
  const over = (value: number, channel: number, alpha: number): number =>
    Math.round((value * alpha + palette[channel] * (255 - alpha)) / 255);
  return (red, green, blue, alpha, rank) => {
    if (alpha === 255) return colors.choose(red, green, blue, rank);
    return alpha === 0 ? 0 : colors.choose(over(red, 0, alpha), over(green, 1, alpha), over(blue, 2, alpha), rank);
  };
}

/**
 * Asks for dithering, and gives the size of one frame, at whose corner the pattern starts. A pixel's index then depends
 * only on its colour and its place in its frame, so what stands still in an animation or a sheet does not shimmer.
 */
export interface Dither {
  width: number;
  height: number;
}

/** A picture as indices. An indexed one is never dithered, and the indices that `keeps` accepts stay as they are. */
export function quantize(
  picture: Picture,
  quantizer: Quantizer,
  keeps: (index: number) => boolean,
  dither?: Dither,
): Uint8Array {
  const { width, height, pixels } = picture;
  const indices = new Uint8Array(width * height);
  if (picture.format === 'indexed') {
    const table = Uint8Array.from({ length: 256 }, (_, index) =>
      keeps(index) ? index : quantizeAt(picture.palette, index * 4, quantizer, UNDITHERED),
    );
    for (let i = 0; i < indices.length; i++) indices[i] = table[pixels[i]];
    return indices;
  }
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const rank = dither ? RANKS[(((y % dither.height) & 3) << 2) | ((x % dither.width) & 3)] : UNDITHERED;
      indices[i] = quantizeAt(pixels, i * 4, quantizer, rank);
    }
  }
  return indices;
}

function quantizeAt(colors: Uint8Array, at: number, quantizer: Quantizer, rank: number): number {
  return quantizer(colors[at], colors[at + 1], colors[at + 2], colors[at + 3], rank);
}
