// Previews of what has no model to draw anew at another size: each pixel is the mean of the area that it covers.

import { checkLimit } from '../diagnostics/limits.js';
import type { Point } from '../formats/picture.js';
import type { BackgroundTile } from '../look/background.js';
import type { LookOptions } from '../look/options.js';
import type { Size } from '../look/request.js';
import type { Colors } from '../model/colors.js';
import type { Box } from '../raster/box.js';
import type { Canvas } from './canvas.js';

/** Where a picture of `source`, scaled and centred, lies on a preview. */
export interface Fit {
  source: Box;
  target: Box;
  canvas: Canvas;
  /** The largest scale at which it fits. */
  fitScale: number;
}

export function checkPreviewSize({ size = [0, 0] }: LookOptions): void {
  checkLimit('sampleSide', Math.max(...size), undefined, ['size']);
}

export function fitInto(source: Box, size: Size, colors: Colors, tile: BackgroundTile | undefined): Fit {
  const fitScale = Math.min(size.width / source.width, size.height / source.height);
  const scale = Math.min(fitScale, size.scale ?? fitScale);
  const [width, height] = [source.width, source.height].map((side) => Math.max(1, Math.round(side * scale)));
  const target = { left: (size.width - width) >> 1, top: (size.height - height) >> 1, width, height };
  const origin = toPreview({ source, target }, { x: 0, y: 0 });
  const hotspot = { x: Math.round(origin.x) | 0, y: Math.round(origin.y) | 0 };
  const box = { left: 0, top: 0, width: size.width, height: size.height };
  return { source, target, fitScale, canvas: { box, hotspot, format: 'rgba', samples: 1, colors, tile } };
}

export function toPreview({ source, target }: Pick<Fit, 'source' | 'target'>, { x, y }: Point): Point {
  return {
    x: target.left + ((x - source.left) * target.width) / source.width,
    y: target.top + ((y - source.top) * target.height) / source.height,
  };
}

/** The pixel of the source at the middle of one of the preview's, unless that is in the surround. */
export function fromPreview({ source, target }: Fit, x: number, y: number): Point | undefined {
  const [across, down] = [(x + 0.5 - target.left) / target.width, (y + 0.5 - target.top) / target.height];
  if (across < 0 || across >= 1 || down < 0 || down >= 1) return undefined;
  return { x: source.left + Math.floor(across * source.width), y: source.top + Math.floor(down * source.height) };
}

/** Red, green, blue and alpha, with the first three multiplied by the last. */
const CHANNELS = 4;

/**
 * Takes the source's rows from the top, in bands of any height, and gives the preview's RGBA pixels. The rows hold
 * indices into `palette`, all opaque, or RGBA if there is none.
 */
export function resample(
  fit: Pick<Fit, 'source' | 'target'> & { canvas: Pick<Canvas, 'box' | 'tile'> },
  bands: Iterable<Uint8Array>,
  palette?: Uint8Array,
): Uint8Array {
  const { source, target, canvas } = fit;
  const { width, height } = canvas.box;
  const pixels = canvas.tile?.rgba(width, height) ?? new Uint8Array(width * height * 4);
  const rowBytes = source.width * (palette ? 1 : 4);
  const narrow = palette
    ? indexNarrower(source.width, target.width, palette)
    : rgbaNarrower(source.width, target.width);
  const sums = new Float64Array(target.width * CHANNELS);
  // Measured so that a source row is `target.height` long and a preview row `source.height`, all lengths are whole.
  let [row, missing] = [target.top, source.height];
  for (const band of bands) {
    for (let at = 0; at < band.length; at += rowBytes) {
      const line = narrow(band.subarray(at, at + rowBytes));
      for (let left = target.height; left > 0; ) {
        const share = Math.min(left, missing);
        addTimes(sums, line, share);
        left -= share;
        missing -= share;
        if (missing > 0) continue;
        layRow(sums, source.width * source.height, pixels, (row++ * width + target.left) * 4);
        sums.fill(0);
        missing = source.height;
      }
    }
  }
  return pixels;
}

/** Gives the function that sums a row of RGBA into `to` pixels, each with a weight of `from` in all. */
function rgbaNarrower(from: number, to: number): (row: Uint8Array) => Float64Array {
  const line = new Float64Array(to * CHANNELS);
  return (row) => {
    line.fill(0);
    // A source pixel is `to` long, and a preview's `from`.
    for (let at = 0; at < from * to; ) {
      const [x, out] = [Math.floor(at / to), Math.floor(at / from)];
      const end = Math.min((x + 1) * to, (out + 1) * from);
      const weight = (end - at) * row[x * 4 + 3];
      for (let channel = 0; channel < 3; channel++) line[out * CHANNELS + channel] += row[x * 4 + channel] * weight;
      line[out * CHANNELS + 3] += weight;
      at = end;
    }
    return line;
  };
}

/** Red and blue are summed in one word and green in another, which is safe for this many pixels. */
const PACKED_RUN = 128;

/** The same for a row of opaque indices. A whole map goes through here, so each pixel costs two additions. */
function indexNarrower(from: number, to: number, palette: Uint8Array): (row: Uint8Array) => Float64Array {
  const line = new Float64Array(to * CHANNELS);
  const redBlues = Int32Array.from({ length: 256 }, (_, index) => (palette[index * 4] << 15) | palette[index * 4 + 2]);
  const greens = Int32Array.from({ length: 256 }, (_, index) => palette[index * 4 + 1]);
  // Each preview pixel ends in a source pixel, of which it takes a part.
  const ends = Int32Array.from({ length: to }, (_, out) => Math.floor(((out + 1) * from) / to));
  const parts = Int32Array.from({ length: to }, (_, out) => ((out + 1) * from) % to);
  return (row) => {
    let x = 0;
    // What the pixel before has taken of the source pixel at `x`.
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let out = 0; out < to; out++) {
      red = -red;
      green = -green;
      blue = -blue;
      for (const end = ends[out]; x < end; ) {
        let redBlueSum = 0;
        let greenSum = 0;
        for (const stop = Math.min(end, x + PACKED_RUN); x < stop; x++) {
          redBlueSum = (redBlueSum + redBlues[row[x]]) | 0;
          greenSum = (greenSum + greens[row[x]]) | 0;
        }
        red += (redBlueSum >> 15) * to;
        green += greenSum * to;
        blue += (redBlueSum & 0x7fff) * to;
      }
      const entry = x < from ? row[x] * 4 : 0;
      const part = parts[out];
      line[out * CHANNELS] = (red + palette[entry] * part) * 255;
      line[out * CHANNELS + 1] = (green + palette[entry + 1] * part) * 255;
      line[out * CHANNELS + 2] = (blue + palette[entry + 2] * part) * 255;
      line[out * CHANNELS + 3] = from * 255;
      red = palette[entry] * part;
      green = palette[entry + 1] * part;
      blue = palette[entry + 2] * part;
    }
    return line;
  };
}

function addTimes(sums: Float64Array, line: Float64Array, share: number): void {
  for (let i = 0; i < sums.length; i++) sums[i] += line[i] * share;
}

function layRow(sums: Float64Array, area: number, pixels: Uint8Array, start: number): void {
  for (let i = 0; i < sums.length; i += CHANNELS) {
    const weight = sums[i + 3];
    if (weight > 0)
      layOver(pixels, start + i, sums[i] / weight, sums[i + 1] / weight, sums[i + 2] / weight, weight / area / 255);
  }
}

/** Lays a colour over one RGBA pixel, with an opacity above 0 and up to 1. */
export function layOver(
  pixels: Uint8Array,
  at: number,
  red: number,
  green: number,
  blue: number,
  opacity: number,
): void {
  const beneath = (pixels[at + 3] / 255) * (1 - opacity);
  const total = opacity + beneath;
  pixels[at] = Math.round((red * opacity + pixels[at] * beneath) / total);
  pixels[at + 1] = Math.round((green * opacity + pixels[at + 1] * beneath) / total);
  pixels[at + 2] = Math.round((blue * opacity + pixels[at + 2] * beneath) / total);
  pixels[at + 3] = Math.round(total * 255);
}
