import { type Box, boxBetween } from '../../raster/box.js';

/** A thumbnail's size, and the samples on each side of its pixels. */
export interface Grid {
  width: number;
  height: number;
  samples: number;
}

/** Where a projected unit goes on a grid of samples: a point lands at `point * scale + offset`, and `box` is drawn. */
export interface Placement {
  scale: number;
  x: number;
  y: number;
  box: Box;
}

/** The clear border of a thumbnail, as a share of its shorter side. */
const MARGIN = 0.03;

/** The scale, in picture pixels per game pixel, at which `bounds` fill the picture up to its margin. */
export function largestScale(bounds: Box, { width, height }: Grid): number {
  const side = Math.min(width, height);
  const margin = side < 8 ? 0 : Math.max(1, Math.round(side * MARGIN));
  return Math.min((width - 2 * margin) / bounds.width, (height - 2 * margin) / bounds.height);
}

/** Centres `bounds`, which are in game pixels, on the thumbnail's samples. */
export function placeCentered(bounds: Box, { width, height, samples }: Grid, pixelScale: number): Placement {
  const scale = pixelScale * samples;
  const left = (width * samples - bounds.width * scale) / 2;
  const top = (height * samples - bounds.height * scale) / 2;
  // Whole pixels around the bounds, and one more, since an image's last row and column are never drawn.
  const before = (edge: number): number => Math.max(0, Math.floor(edge / samples)) * samples;
  const after = (edge: number): number => (Math.ceil(edge / samples) + 1) * samples;
  return {
    scale,
    x: left - bounds.left * scale,
    y: top - bounds.top * scale,
    box: boxBetween(before(left), before(top), after(width * samples - left), after(height * samples - top)),
  };
}

/** The bounds to fit instead, if the samples that were painted fall clearly short of the `bounds` expected. */
export function tighterBounds(bounds: Box, painted: Box, { scale, x, y }: Placement, samples: number): Box | undefined {
  const seen = {
    left: (painted.left - x) / scale,
    top: (painted.top - y) / scale,
    width: painted.width / scale,
    height: painted.height / scale,
  };
  // Sharp tips paint a little less than they span, and that is not worth a second drawing.
  const tolerated = Math.max((1.5 * samples) / scale, 0.015 * Math.max(bounds.width, bounds.height));
  return bounds.width - seen.width > tolerated || bounds.height - seen.height > tolerated ? seen : undefined;
}
