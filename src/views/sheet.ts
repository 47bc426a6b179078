// What is done to finished pictures: zooming them, and laying them out in a sheet.

import { checkPictureSize, LIMITS } from '../diagnostics/limits.js';
import type { Picture } from '../formats/picture.js';
import { TRANSPARENT } from '../model/colors.js';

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
