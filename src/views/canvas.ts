// From images in the kernel's memory to pictures: stacking them on a canvas, and tracing a pixel back through them.

import type { Picture, Point } from '../formats/picture.js';
import type { BackgroundTile } from '../look/background.js';
import { type Colors, TRANSPARENT } from '../model/colors.js';
import { type Box, contains } from '../raster/box.js';
import { loadImage, type Origin, type SavedImage } from '../raster/image.js';
import { scope } from '../raster/memory.js';
import { isTranslucent, type ScreenImage, stackInIndices, stackInTrueColor } from '../raster/screen.js';

/** What all pictures of one call share. */
export interface Canvas {
  box: Box;
  hotspot: Point;
  format: Picture['format'];
  /** Pixels of an image on each side of a pixel of the canvas. */
  samples: number;
  colors: Colors;
  tile: BackgroundTile | undefined;
}

/** Stacks images into a picture, inside a `scope`. */
export function compose(images: readonly ScreenImage[], canvas: Canvas): Picture {
  const { box, colors, tile, samples } = canvas;
  const { width, height } = box;
  if (canvas.format === 'indexed')
    return pictureOn(canvas, stackInIndices(images, box, colors, tile?.indexed(width, height)));
  return pictureOn(canvas, stackInTrueColor(images, box, colors, samples, tile?.rgba(width, height)));
}

export function composeSaved(images: readonly ScreenImage<SavedImage>[], canvas: Canvas): Picture {
  const load = (saved: ScreenImage<SavedImage>): ScreenImage => ({ ...saved, image: loadImage(saved.image) });
  return scope(() => compose(images.map(load), canvas));
}

export function pictureOn({ box, hotspot: { x, y }, format, colors, tile }: Canvas, pixels: Uint8Array): Picture {
  const { width, height } = box;
  if (format === 'rgba') return { format, width, height, hotspot: { x, y }, pixels, warnings: [] };
  const palette = new Uint8Array(colors.palette);
  // Over a background nothing is transparent, and index 1 is the dark red that the game's screen would show.
  if (tile) palette[TRANSPARENT * 4 + 3] = 255;
  return { format, width, height, hotspot: { x, y }, pixels, palette, warnings: [] };
}

/** For images that were drawn with their origins. */
export function tracerOver(
  images: readonly ScreenImage<SavedImage>[],
  { box, samples }: Canvas,
): (x: number, y: number, middleOnly?: boolean) => Origin {
  return (x, y, middleOnly) => {
    const [left, top] = [(box.left + x) * samples, (box.top + y) * samples];
    if (samples === 1) return originAt(images, left, top);
    const middle = middleOnly && originAt(images, left + (samples >> 1), top + (samples >> 1));
    if (middle) return middle;
    const origins: Origin[] = [];
    for (let row = top; row < top + samples; row++) {
      for (let column = left; column < left + samples; column++) origins.push(originAt(images, column, row));
    }
    return origins;
  };
}

function originAt(images: readonly ScreenImage<SavedImage>[], x: number, y: number): Origin {
  let stacked: Origin;
  for (const each of images) {
    const { left, top, width, colors, origins } = each.image;
    if (!contains(each.image, x, y)) continue;
    const at = (y - top) * width + x - left;
    const own = origins?.at(at);
    if (colors[at] === TRANSPARENT) stacked = own ? [own, stacked] : stacked;
    else if (!isTranslucent(each)) stacked = own;
    // Only a unit's own images have no coverage. Smoke is mixed with the screen too, but is no cloak.
    else stacked = [own, each.image.coverage ? undefined : each.kind === 'cloak' ? 'cloak' : 'shadow', stacked];
  }
  return stacked;
}
