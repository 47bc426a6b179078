// Makes a picture of what the kernel drew: scenery, shadow, reflection, the unit, and the user's own pictures.

import { type Picture, rgbaOf } from '../../formats/picture.js';
import { type Address, floats } from '../../raster/memory.js';
import { PIXEL_WORDS } from './draw.js';
import { type Climate, clamp, wavesAt } from './scenery.js';

/** What lies around the unit, in every picture of a call. */
export interface Surround {
  width: number;
  height: number;
  climate: Climate;
  /** Red, green and blue, from 0 to 255, and alpha, from 0 to 1; premultiplied. */
  behind: Float32Array;
  above: Float32Array | undefined;
  /** The row at which the floor ends, as a share of the height, if it does. */
  horizon: number | undefined;
  hasShadow: boolean;
  /** How solid the unit is. */
  opacity: number;
}

/** How much of the floor's light a hidden sky takes, and how much of the water a reflection covers. */
const SHELTER = 0.62;
const REFLECTION = 0.42;
/** Averaging samples blurs a texture a little, and this much of the difference from its neighbours is put back. */
const SHARPNESS = 0.55;

/** `pixels` and `mirror` are the kernel's drawings of the unit and of its reflection. */
export function finish(pixels: Address, mirror: Address | undefined, surround: Surround): Uint8Array {
  const { width, height, climate, behind, above, horizon, opacity } = surround;
  const rgba = new Uint8Array(width * height * 4);
  const drawn = floats.subarray(pixels >> 2);
  const reflection = mirror === undefined ? undefined : floats.subarray(mirror >> 2);
  const ripples = reflection && ripplesOf(width, height, horizon ?? 0);
  const color = new Float64Array(4);
  const stride = width * PIXEL_WORDS;
  for (let y = 0, pixel = 0; y < height; y++) {
    const onFloor = surround.hasShadow ? clamp(((y + 0.5) / height - (horizon ?? -1)) / 0.08) * opacity : 0;
    for (let x = 0; x < width; x++, pixel++) {
      const at = pixel * PIXEL_WORDS;
      const cover = drawn[at + 3];
      const open = 1 - cover * opacity;
      const perFloor = cover < 1 ? onFloor / (1 - cover) : 0;
      const shadow = drawn[at + 4] * perFloor;
      const sheltered = 1 - SHELTER * drawn[at + 5] * perFloor;
      const mirrored = ripples ? ripples[pixel] * PIXEL_WORDS : 0;
      const gloss = REFLECTION * onFloor;
      const isInside = cover === 1 && x > 0 && y > 0 && x < width - 1 && y < height - 1;
      // Where nothing is behind the unit, its shadow is black of the same strength.
      const dimness = 1 - (1 - shadow * (1 - climate.shadow[1])) * sheltered;
      color[3] = cover * opacity + open * (behind[pixel * 4 + 3] + (1 - behind[pixel * 4 + 3]) * dimness);
      for (let channel = 0; channel < 3; channel++) {
        let floor = behind[pixel * 4 + channel] * (1 - shadow * (1 - climate.shadow[channel])) * sheltered;
        if (reflection) floor += gloss * (200 * reflection[mirrored + channel] - floor * reflection[mirrored + 3]);
        let own = drawn[at + channel];
        if (isInside) {
          const sides = towards(drawn, at, -PIXEL_WORDS, channel) + towards(drawn, at, PIXEL_WORDS, channel);
          own = clamp(
            own -
              (SHARPNESS / 4) * (sides + towards(drawn, at, -stride, channel) + towards(drawn, at, stride, channel)),
          );
        }
        color[channel] =
          floor * open + opacity * (255 * own + climate.haziness * (climate.haze[channel] * cover - 255 * own));
      }
      if (above) for (let i = 0; i < 4; i++) color[i] = above[pixel * 4 + i] + color[i] * (1 - above[pixel * 4 + 3]);
      const alpha = Math.min(255, Math.round(color[3] * 255));
      if (alpha === 0) continue;
      for (let channel = 0; channel < 3; channel++)
        rgba[pixel * 4 + channel] = Math.min(255, color[channel] / color[3] + 0.5);
      rgba[pixel * 4 + 3] = alpha;
    }
  }
  return rgba;
}

/** How much brighter than a pixel the unit is in its neighbour. */
function towards(drawn: Float32Array, at: number, step: number, channel: number): number {
  return drawn[at + step + channel] - drawn[at + channel] * drawn[at + step + 3];
}

let lastRipples: { key: string; sources: Int32Array } | undefined;

/** For each pixel, the one whose reflection the waves throw there. */
function ripplesOf(width: number, height: number, horizon: number): Int32Array {
  const key = [width, height, horizon].join();
  if (lastRipples?.key !== key) {
    const sources = new Int32Array(width * height).map((_, pixel) => {
      const [x, y] = [pixel % width, Math.floor(pixel / width)];
      const push = wavesAt((x + 0.5 - width / 2) / height, (y + 0.5) / height - horizon) * height;
      const within = (value: number, size: number): number => Math.max(0, Math.min(size - 1, Math.round(value)));
      return within(y + push * 0.07, height) * width + within(x + push * 0.06, width);
    });
    lastRipples = { key, sources };
  }
  return lastRipples.sources;
}

/**
 * A picture at another size, premultiplied as `Surround` has it. With `crop` it keeps its shape, and loses what hangs
 * over. Each pixel is the mean of what it covers, and so an enlarged picture keeps its hard edges.
 */
export function resized(picture: Picture, width: number, height: number, crop: boolean): Float32Array {
  const rgba = rgbaOf(picture);
  const shrink = Math.min(picture.width / width, picture.height / height);
  const columns = coverage(picture.width, width, crop ? shrink : picture.width / width);
  const rows = coverage(picture.height, height, crop ? shrink : picture.height / height);
  const result = new Float32Array(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (const [row, rowShare] of rows[Math.floor(pixel / width)]) {
      for (const [column, columnShare] of columns[pixel % width]) {
        const from = (row * picture.width + column) * 4;
        const weight = (rowShare * columnShare * rgba[from + 3]) / 255;
        for (let channel = 0; channel < 3; channel++) result[pixel * 4 + channel] += weight * rgba[from + channel];
        result[pixel * 4 + 3] += weight;
      }
    }
  }
  return result;
}

/** For each of `size` pixels, `step` wide and centred on the source, the source's pixels under it and their shares. */
function coverage(sourceSize: number, size: number, step: number): [number, number][][] {
  return Array.from({ length: size }, (_, at) => {
    const start = Math.max(0, sourceSize / 2 + (at - size / 2) * step);
    const end = Math.min(sourceSize, start + step);
    const shares: [number, number][] = [];
    for (let source = Math.floor(start); source < end; source++) {
      shares.push([source, (Math.min(end, source + 1) - Math.max(start, source)) / (end - start)]);
    }
    return shares;
  });
}
