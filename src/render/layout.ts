import type { Picture } from '../formats/picture.js';
import { checkPictureSize } from '../problems/limits.js';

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

/** Pictures of one size in a grid, row by row. The sheet has the hotspot of the first. */
export function sheetOf(cells: readonly Picture[], columns: number, file: string): Picture {
  const [first] = cells;
  const width = first.width * columns;
  const height = first.height * (cells.length / columns);
  checkPictureSize(width, height, file);
  const rowBytes = first.width * bytesPerPixel(first);
  const pixels = new Uint8Array(first.pixels.length * cells.length);
  cells.forEach((cell, i) => {
    const start = (Math.floor(i / columns) * first.height * columns + (i % columns)) * rowBytes;
    for (let y = 0; y < first.height; y++) {
      pixels.set(cell.pixels.subarray(y * rowBytes, (y + 1) * rowBytes), start + y * columns * rowBytes);
    }
  });
  return { ...first, width, height, pixels };
}
