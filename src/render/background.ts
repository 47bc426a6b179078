import { readFileSync, statSync } from 'node:fs';
import { type Picture, rgbaOf } from '../formats/picture.js';
import { readPng } from '../formats/png.js';
import { nearestColorFinder } from '../formats/quantize.js';
import { withFile } from '../node/io.js';
import type { Background } from './option-types.js';

/** A background, ready to repeat from a picture's top left corner. It is opaque: a tile's own alpha is ignored. */
export class Backdrop {
  private readonly tile: Picture;
  private readonly palette: Uint8Array;
  private indices: Uint8Array | undefined;

  constructor(tile: Picture, palette: Uint8Array) {
    this.tile = tile;
    this.palette = palette;
  }

  /** In palette indices, so that shadow and cloak can go through the game's table. */
  indexed(width: number, height: number): Uint8Array {
    this.indices ??= this.toIndices();
    return repeat(this.indices, this.tile.width, width, height);
  }

  rgba(width: number, height: number): Uint8Array {
    const pixels = repeat(rgbaOf(this.tile), this.tile.width * 4, width * 4, height);
    for (let at = 3; at < pixels.length; at += 4) pixels[at] = 255;
    return pixels;
  }

  private toIndices(): Uint8Array {
    const { tile, palette } = this;
    const hasOurColors =
      tile.format === 'indexed' && palette.every((value, at) => at % 4 === 3 || value === tile.palette[at]);
    if (hasOurColors) return tile.pixels;
    const nearest = nearestColorFinder(palette, () => true);
    const rgba = rgbaOf(tile);
    return new Uint8Array(rgba.length / 4).map((_, at) => nearest(rgba[at * 4], rgba[at * 4 + 1], rgba[at * 4 + 2]));
  }
}

function repeat(tile: Uint8Array, tileRowBytes: number, rowBytes: number, rows: number): Uint8Array {
  const pixels = new Uint8Array(rowBytes * rows);
  for (let y = 0; y < rows; y++) {
    const from = (y * tileRowBytes) % tile.length;
    for (let x = 0; x < rowBytes; x++) pixels[y * rowBytes + x] = tile[from + (x % tileRowBytes)];
  }
  return pixels;
}

export function loadBackdrop(background: Background, palette: Uint8Array): Backdrop {
  if ('file' in background) return backdropFromFile(background.file, palette);
  const dot = { width: 1, height: 1, warnings: [] };
  const tile: Picture =
    'index' in background
      ? { ...dot, format: 'indexed', pixels: Uint8Array.of(background.index), palette }
      : { ...dot, format: 'rgba', pixels: Uint8Array.of(...background.rgb, 255) };
  return new Backdrop(tile, palette);
}

/** A batch tiles one file under every subject, so the last one read is kept for as long as it does not change. */
const lastRead = new WeakMap<Uint8Array, { stamp: string; backdrop: Backdrop }>();

function backdropFromFile(file: string, palette: Uint8Array): Backdrop {
  return withFile('read the background', file, () => {
    const { ino, size, mtimeMs } = statSync(file);
    const stamp = `${file} ${ino} ${size} ${mtimeMs}`;
    const known = lastRead.get(palette);
    if (known?.stamp === stamp) return known.backdrop;
    const backdrop = new Backdrop(readPng(readFileSync(file), file), palette);
    lastRead.set(palette, { stamp, backdrop });
    return backdrop;
  });
}
