// From images in the kernel's memory to pictures: stacking them on a canvas, zooming, and laying out sheets.

import type { Finding } from '../diagnostics/finding.js';
import { checkPictureSize, LIMITS } from '../diagnostics/limits.js';
import type { Picture, Point } from '../formats/picture.js';
import { type Colors, TRANSPARENT } from '../model/colors.js';
import type { Orientation } from '../model/pose.js';
import type { Setting } from '../model/traits.js';
import type { Box } from '../raster/box.js';
import { createImage, imageOver, NO_KEYS, type Origin, type SavedImage } from '../raster/image.js';
import { allocateZeros, copyIn, copyOut } from '../raster/memory.js';
import { blit, downsample, type ScreenImage } from '../raster/screen.js';
import { bakeLight } from '../thumbnail/lighting.js';
import type { BackgroundTile } from './background.js';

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

/** The pictures of one call. */
export interface RenderResult {
  pictures: Picture[];
  canvas: Canvas;
  /** Whether any of them has a pixel painted. */
  painted: boolean;
  /** Draws one picture's images again, with the origin of every pixel. */
  trace(picture: number): ScreenImage<SavedImage>[];
  /** Maps, scenes and sprites, in place of `trace`: what drew a pixel, counted from the picture's corner. */
  originAt?(picture: number, x: number, y: number): Origin;
  /** With `sheet`, the grid of the one picture. */
  sheet?: SheetGrid;
  /** Thumbnails only: the largest scale at which the subject fits. */
  fitScale?: number;
  /** The showcase view's, as `auto` chose it. */
  setting?: Setting | 'none';
}

/** A subject whose scripts have run. A model can then be drawn in the look's own orientation, or in another. */
export interface Renderer {
  draw(orientation?: Orientation): RenderResult;
  warnings: Finding[];
  /** The note for a picture with nothing painted. */
  whyEmpty?(): Finding;
}

/** Stacks images into a picture, inside a `scope`. */
export function compose(images: readonly ScreenImage[], canvas: Canvas): Picture {
  const { box, colors, tile, samples } = canvas;
  const { width, height } = box;
  const area = width * height;
  if (canvas.format === 'rgba') {
    const screen = imageOver(box, tile ? copyIn(tile.rgba(width, height)) : allocateZeros(area * 4));
    // Images that are averaged share their box, and must be stacked sample by sample.
    const stacks = samples > 1 ? [images] : images.map((each) => [each]);
    for (const stack of stacks) downsample(screen, stack, colors, samples);
    return pictureOn(canvas, copyOut(screen.colors, area * 4));
  }

  const screen = tile ? imageOver(box, copyIn(tile.indexed(width, height))) : createImage(box, NO_KEYS);
  for (const each of images) {
    bakeLight(each, colors.palette);
    blit(screen, each, colors);
  }
  return pictureOn(canvas, copyOut(screen.colors, area));
}

export function pictureOn({ box, hotspot: { x, y }, format, colors, tile }: Canvas, pixels: Uint8Array): Picture {
  const { width, height } = box;
  if (format === 'rgba') return { format, width, height, hotspot: { x, y }, pixels, warnings: [] };
  const palette = new Uint8Array(colors.palette);
  // Over a background nothing is transparent, and index 1 is the dark red that the game's screen would show.
  if (tile) palette[TRANSPARENT * 4 + 3] = 255;
  return { format, width, height, hotspot: { x, y }, pixels, palette, warnings: [] };
}

const bytesPerPixel = (picture: Picture): number => (picture.format === 'rgba' ? 4 : 1);

/** Each pixel as a square of `zoom` pixels a side. */
export function zoomed(picture: Picture, zoom: number): Picture {
  if (zoom === 1) return picture;
  const { width, height, hotspot } = picture;
  const depth = bytesPerPixel(picture);
  const rowBytes = width * zoom * depth;
  const pixels = new Uint8Array(rowBytes * height * zoom);
  for (let y = 0; y < height; y++) {
    const start = y * zoom * rowBytes;
    for (let x = 0, to = start; x < width; x++) {
      const from = (y * width + x) * depth;
      for (let i = 0; i < zoom * depth; i++) pixels[to++] = picture.pixels[from + (i % depth)];
    }
    for (let copy = 1; copy < zoom; copy++) pixels.copyWithin(start + copy * rowBytes, start, start + rowBytes);
  }
  const zoomedHotspot = hotspot && { x: hotspot.x * zoom, y: hotspot.y * zoom };
  return { ...picture, width: width * zoom, height: height * zoom, hotspot: zoomedHotspot, pixels };
}

/** The cells of a sheet, row by row. The last row may be short. */
export interface SheetGrid {
  columns: number;
  count: number;
  cellWidth: number;
  cellHeight: number;
}

/** A row for each direction. With `wraps`, rows that would be too long for a picture go on in the next. */
export function gridOf(cells: readonly Picture[], frames: number, wraps: boolean): SheetGrid {
  const [{ width, height }] = cells;
  const columns = wraps ? Math.min(frames, Math.floor(LIMITS.pictureSide.most / width)) : frames;
  return { columns, count: cells.length, cellWidth: width, cellHeight: height };
}

/** Pictures of one size in a grid. The sheet has the hotspot of the first. */
export function sheetOf(cells: readonly Picture[], { columns }: SheetGrid, file: string): Picture {
  const [first] = cells;
  const rows = Math.ceil(cells.length / columns);
  const width = first.width * columns;
  const height = first.height * rows;
  checkPictureSize(width, height, file);
  const rowBytes = first.width * bytesPerPixel(first);
  const pixels = new Uint8Array(first.pixels.length * columns * rows).fill(first.format === 'rgba' ? 0 : TRANSPARENT);
  cells.forEach((cell, i) => {
    const start = (Math.floor(i / columns) * first.height * columns + (i % columns)) * rowBytes;
    for (let y = 0; y < first.height; y++) {
      pixels.set(cell.pixels.subarray(y * rowBytes, (y + 1) * rowBytes), start + y * columns * rowBytes);
    }
  });
  return { ...first, width, height, pixels };
}
