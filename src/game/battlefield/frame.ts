// Paints a frame of the battlefield, or any part of it.

import { counting } from '../../diagnostics/progress.js';
import type { Tnt } from '../../formats/tnt.js';
import { TILE_BYTES, TILE_SIDE } from '../../formats/tnt.js';
import type { Colors } from '../../model/colors.js';
import type { Box } from '../../raster/box.js';
import { intersection, overlaps, union } from '../../raster/box.js';
import { readArea } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import { blit } from '../../raster/screen.js';
import { plainScreen, tiledScreen } from '../../raster/sprites.js';
import type { Drawing } from './drawing.js';

/** A map's tiles, or the one colour of a plain. */
export type Terrain = Tnt | { color: number };

export interface BattlefieldFrame {
  terrain: Terrain;
  colors: Colors;
  view: Box;
  /** In the game's order. Each paints over all before it: there is no test of depth between them. */
  drawings: Drawing[];
}

/** A band has about this many pixels, but enough rows that few things are drawn for two bands. */
const BAND_PIXELS = 4 * 1024 * 1024;
const LEAST_BAND_ROWS = 256;

/** The view's palette indices, some rows at a time. A band is good only until the next is asked for. */
export function* paintBands(frame: BattlefieldFrame): Generator<Uint8Array> {
  const { view } = frame;
  const rows = Math.min(view.height, Math.max(LEAST_BAND_ROWS, Math.floor(BAND_PIXELS / view.width)));
  const pixels = new Uint8Array(view.width * rows);
  for (const top of counting('rows', view.height, rows)) {
    const area = { ...view, top: view.top + top, height: Math.min(rows, view.height - top) };
    paint(frame, area, pixels);
    yield pixels.subarray(0, area.width * area.height);
  }
}

/** Paints a part of the view, row by row. What shows there is still decided by the whole view. */
export function paint({ terrain, colors, view, drawings }: BattlefieldFrame, wanted: Box, pixels: Uint8Array): void {
  const area = drawings.reduceRight(
    (box, each) => (each.readsScreen && overlaps(each.box, box) ? union(box, intersection(each.box, view)) : box),
    wanted,
  );
  scope(() => {
    // Height, light and water are painted into the tiles.
    const screen =
      'color' in terrain
        ? plainScreen(area, terrain.color)
        : tiledScreen(area, terrain.tiles, (column, row) => tileAt(terrain, column, row));
    for (const drawing of drawings) {
      if (!overlaps(drawing.box, area)) continue;
      scope(() => {
        for (const image of drawing.images(area, false, screen)) blit(screen, image, colors);
      });
    }
    readArea(screen, wanted, pixels);
  });
}

/** None off the map, or where the number is past the last tile. */
export function tileAt({ width, height, tileMap, tiles }: Tnt, column: number, row: number): number | undefined {
  if (column < 0 || row < 0 || column >= width >> 1 || row >= height >> 1) return undefined;
  const tile = tileMap[row * (width >> 1) + column];
  return tile * TILE_BYTES < tiles.length ? tile : undefined;
}

export function terrainAt(terrain: Terrain, x: number, y: number): number {
  if ('color' in terrain) return terrain.color;
  const tile = tileAt(terrain, x >> 5, y >> 5);
  return tile === undefined ? 0 : terrain.tiles[tile * TILE_BYTES + (y & 31) * TILE_SIDE + (x & 31)];
}
