import type { PictureReader } from '../assets/pictures.js';
import { type Picture, rgbaOf } from '../formats/picture.js';
import { nearestColorFinder } from '../formats/quantize.js';
import type { Colors } from '../model/colors.js';
import type { Background, PictureSource } from './option-types.js';

/** A background, ready to repeat from a picture's top left corner. It is opaque: a tile's own alpha is ignored. */
export class BackgroundTile {
  private indices: Uint8Array | undefined;

  constructor(
    private readonly tile: Picture,
    readonly palette: Uint8Array,
  ) {}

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

/** A batch tiles one picture under every subject, and its nearest colours are found once. */
const tiles = new WeakMap<Picture, BackgroundTile>();

export function loadBackground(background: Background, { palette }: Colors, pictures: PictureReader): BackgroundTile {
  const tile: Picture =
    'index' in background
      ? { format: 'indexed', width: 1, height: 1, pixels: Uint8Array.of(background.index), palette, warnings: [] }
      : pictureFrom(background, pictures, 'the background');
  const known = tiles.get(tile);
  const made = known?.palette === palette ? known : new BackgroundTile(tile, palette);
  tiles.set(tile, made);
  return made;
}

/** A colour is a picture of one pixel. `role` names a file in errors. */
export function pictureFrom(source: PictureSource, pictures: PictureReader, role: string): Picture {
  if ('rgb' in source)
    return { format: 'rgba', width: 1, height: 1, pixels: Uint8Array.of(...source.rgb, 255), warnings: [] };
  return pictures.read('file' in source ? source.file : source.picture, role);
}
