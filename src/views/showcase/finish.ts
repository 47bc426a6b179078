// Makes a picture of what the kernel drew: scenery, shadow, reflection, the unit, and the user's own pictures.

import { type Picture, rgbaOf } from '../../formats/picture.js';
import { type Address, floats } from '../../raster/memory.js';
import { COVER, PIXEL_WORDS, SHADOW, SHELTERED } from './draw.js';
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
  isLit: boolean;
  /** How solid the unit is. */
  opacity: number;
}

/** How much of the floor's light a hidden sky takes, and how much of the water a reflection covers. */
const SHELTER = 0.62;
const REFLECTION = 0.5;
const REFLECTED_WHITE = 210;
/** Averaging samples blurs a texture a little, and this much of the difference from its neighbours is put back. */
const SHARPNESS = 0.8;
/** How far the unit's tones are spread away from mid grey. */
const CONTRAST = 0.55;
/** How much darker the scenery is right beside the unit, which lifts the unit off it. */
const RIM = 0.34;

/** `pixels` and `mirror` are the kernel's drawings of the unit and of its reflection. */
export function finish(pixels: Address, mirror: Address | undefined, surround: Surround): Uint8Array {
  const drawn = floats.subarray(pixels >> 2);
  const canvas = surround.behind.slice();
  if (surround.hasShadow) layShadow(canvas, drawn, surround);
  if (mirror !== undefined) layReflection(canvas, floats.subarray(mirror >> 2), surround);
  layUnit(canvas, drawn, surround);
  const { above } = surround;
  for (let at = 0; above && at < canvas.length; at++) canvas[at] = above[at] + canvas[at] * (1 - above[at | 3]);
  return unpremultiplied(canvas);
}

/** How much of a row is floor. It fades out just before the horizon. */
const floorShare = ({ height, horizon = -1, opacity }: Surround, y: number): number =>
  clamp(((y + 0.5) / height - horizon) / 0.08) * opacity;

function layShadow(canvas: Float32Array, drawn: Float32Array, surround: Surround): void {
  const { width, height, climate } = surround;
  const red = 1 - climate.shadow[0];
  const green = 1 - climate.shadow[1];
  const blue = 1 - climate.shadow[2];
  const shelter = softShelter(drawn, width, height);
  for (let y = 0; y < height; y++) {
    const share = floorShare(surround, y);
    for (let pixel = y * width; pixel < (y + 1) * width; pixel++) {
      const shadow = share * drawn[pixel * PIXEL_WORDS + SHADOW];
      const skylit = 1 - SHELTER * share * shelter[pixel];
      const at = pixel * 4;
      canvas[at] *= (1 - shadow * red) * skylit;
      canvas[at + 1] *= (1 - shadow * green) * skylit;
      canvas[at + 2] *= (1 - shadow * blue) * skylit;
      // Where nothing is behind the unit, its shadow is black of the same strength.
      canvas[at + 3] = 1 - (1 - canvas[at + 3]) * (1 - shadow * green) * skylit;
    }
  }
}

/** The sky is only a few lights, each with an edge to its shadow. A blur hides those. */
function softShelter(drawn: Float32Array, width: number, height: number): Float32Array {
  // A multiple of the kernel's `FLOOR_SAMPLES`, so that each light counts the same.
  const span = 3 * Math.ceil(Math.min(width, height) / 48);
  const plane = new Float32Array(width * height);
  for (let pixel = 0; pixel < plane.length; pixel++) plane[pixel] = drawn[pixel * PIXEL_WORDS + SHELTERED];
  return blurredAndTransposed(blurredAndTransposed(plane, width, height, span), height, width, span);
}

/** The mean of `span` neighbours along each row, with rows turned into columns. Near an end the span stays inside. */
function blurredAndTransposed(plane: Float32Array, width: number, height: number, span: number): Float32Array {
  const means = new Float32Array(plane.length);
  const count = Math.min(span, width);
  for (let y = 0, row = 0; y < height; y++, row += width) {
    let sum = 0;
    for (let x = 0; x < count; x++) sum += plane[row + x];
    for (let x = 0, first = -(count >> 1); x < width; x++, first++) {
      if (first > 0 && first + count <= width) sum += plane[row + first + count - 1] - plane[row + first - 1];
      means[x * height + y] = sum / count;
    }
  }
  return means;
}

function layReflection(canvas: Float32Array, mirrored: Float32Array, surround: Surround): void {
  const { width, height, horizon = 0 } = surround;
  const ripples = ripplesOf(width, height, horizon);
  for (let pixel = 0; pixel < ripples.length; pixel++) {
    const from = ripples[pixel] * PIXEL_WORDS;
    if (mirrored[from + COVER] === 0) continue;
    const share = REFLECTION * floorShare(surround, Math.floor(pixel / width)) * canvas[pixel * 4 + 3];
    for (let channel = 0, at = pixel * 4; channel < 3; channel++, at++) {
      canvas[at] += share * (REFLECTED_WHITE * mirrored[from + channel] - canvas[at] * mirrored[from + COVER]);
    }
  }
}

function layUnit(
  canvas: Float32Array,
  drawn: Float32Array,
  { width, height, climate, opacity, isLit }: Surround,
): void {
  const { haze, haziness } = climate;
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      // At the picture's edge a pixel stands in for the neighbour that it lacks.
      const at = pixel * PIXEL_WORDS;
      const left = x > 0 ? at - PIXEL_WORDS : at;
      const right = x < width - 1 ? at + PIXEL_WORDS : at;
      const up = y > 0 ? at - width * PIXEL_WORDS : at;
      const down = y < height - 1 ? at + width * PIXEL_WORDS : at;
      const cover = drawn[at + COVER];
      const covers = drawn[left + COVER] + drawn[right + COVER] + drawn[up + COVER] + drawn[down + COVER];
      if (cover + covers === 0) continue;
      const beside = Math.max(cover, drawn[left + COVER], drawn[right + COVER], drawn[up + COVER], drawn[down + COVER]);
      const open = 1 - cover * opacity;
      const kept = open * (isLit ? 1 - RIM * opacity * beside * beside : 1);
      for (let channel = 0; channel < 3; channel++) {
        let own = drawn[at + channel];
        if (isLit && cover > 0) {
          const around = drawn[left + channel] + drawn[right + channel] + drawn[up + channel] + drawn[down + channel];
          const tone = clamp(cover < 1 ? own / cover : own + (SHARPNESS / 4) * (own * covers - around));
          own = cover * (tone + CONTRAST * tone * (1 - tone) * (2 * tone - 0.8));
        }
        own = 255 * own * (1 - haziness) + haze[channel] * haziness * cover;
        canvas[pixel * 4 + channel] = canvas[pixel * 4 + channel] * kept + own * opacity;
      }
      canvas[pixel * 4 + 3] = 1 - open * (1 - canvas[pixel * 4 + 3]);
    }
  }
}

function unpremultiplied(canvas: Float32Array): Uint8Array {
  const rgba = new Uint8ClampedArray(canvas.length);
  for (let at = 0; at < canvas.length; at += 4) {
    const alpha = canvas[at + 3];
    if (alpha * 255 < 0.5) continue;
    const per = 1 / alpha;
    rgba[at] = canvas[at] * per;
    rgba[at + 1] = canvas[at + 1] * per;
    rgba[at + 2] = canvas[at + 2] * per;
    rgba[at + 3] = alpha * 255;
  }
  return new Uint8Array(rgba.buffer);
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
