// Previews of what has no model to draw anew at another size: each pixel is the mean of the area that it covers.

import type { Point } from '../formats/picture.js';
import type { Colors } from '../model/colors.js';
import type { Box } from '../raster/box.js';
import type { BackgroundTile } from './background.js';
import type { Canvas } from './compose.js';
import type { ThumbnailSettings } from './settings.js';

/** Where a picture of `source`, scaled and centred, lies on a preview. */
export interface Fit {
  source: Box;
  target: Box;
  canvas: Canvas;
  /** The largest scale at which it fits. */
  fitScale: number;
}

export function fitInto(
  source: Box,
  settings: ThumbnailSettings,
  colors: Colors,
  tile: BackgroundTile | undefined,
): Fit {
  const fitScale = Math.min(settings.width / source.width, settings.height / source.height);
  const scale = Math.min(fitScale, settings.scale ?? fitScale);
  const [width, height] = [source.width, source.height].map((side) => Math.max(1, Math.round(side * scale)));
  const target = { left: (settings.width - width) >> 1, top: (settings.height - height) >> 1, width, height };
  const origin = toPreview({ source, target }, { x: 0, y: 0 });
  const hotspot = { x: Math.round(origin.x) | 0, y: Math.round(origin.y) | 0 };
  const box = { left: 0, top: 0, width: settings.width, height: settings.height };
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
export function resample(fit: Fit, bands: Iterable<Uint8Array>, palette?: Uint8Array): Uint8Array {
  const { source, target, canvas } = fit;
  const { width, height } = canvas.box;
  const pixels = canvas.tile?.rgba(width, height) ?? new Uint8Array(width * height * 4);
  const rowBytes = source.width * (palette ? 1 : 4);
  const narrow = rowNarrower(source.width, target.width, palette);
  const sums = new Float64Array(target.width * CHANNELS);
  // Measured so that a source row is `target.height` long and a preview row `source.height`, all lengths are whole.
  let [row, missing] = [target.top, source.height];
  for (const band of bands) {
    for (let at = 0; at < band.length; at += rowBytes) {
      const line = narrow(band.subarray(at, at + rowBytes));
      for (let left = target.height; left > 0; ) {
        const share = Math.min(left, missing);
        for (let i = 0; i < sums.length; i++) sums[i] += line[i] * share;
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

/** Gives the function that sums one row into `to` pixels, each with a weight of `from` in all. */
function rowNarrower(from: number, to: number, palette: Uint8Array | undefined): (row: Uint8Array) => Float64Array {
  const line = new Float64Array(to * CHANNELS);
  return (row) => {
    const table = palette ?? row;
    // The source pixel at `x` still has `left` of its length to give.
    for (let out = 0, x = 0, left = to; out < line.length; out += CHANNELS) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let alpha = 0;
      for (let missing = from; missing > 0; ) {
        const share = Math.min(left, missing);
        const at = (palette ? row[x] : x) * 4;
        const weight = palette ? share * 255 : share * row[at + 3];
        red += table[at] * weight;
        green += table[at + 1] * weight;
        blue += table[at + 2] * weight;
        alpha += weight;
        missing -= share;
        left -= share;
        if (left > 0) continue;
        x++;
        left = to;
      }
      line[out] = red;
      line[out + 1] = green;
      line[out + 2] = blue;
      line[out + 3] = alpha;
    }
    return line;
  };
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
