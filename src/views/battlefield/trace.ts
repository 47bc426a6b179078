// What drew each pixel of a battlefield.

import type { Drawing } from '../../game/battlefield/drawing.js';
import { type BattlefieldFrame, tileAt } from '../../game/battlefield/frame.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { Box } from '../../raster/box.js';
import { overlaps } from '../../raster/box.js';
import { type Origin, type SavedImage, saveImage, type Thing } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import type { ScreenImage } from '../../raster/screen.js';

/** Pixels are explained a square of this side at a time. */
const SQUARE = 128;

interface Traced {
  thing: Thing;
  image: SavedImage;
  kind: ScreenImage['kind'];
  isShadow: boolean;
}

/** Gives the function that says what drew a map pixel. It keeps one row of squares, since callers go row by row. */
export function tracerOf(frame: BattlefieldFrame): (x: number, y: number) => Origin {
  let strip: { top: number; drawings: Drawing[]; squares: Map<number, Traced[]> } | undefined;
  const tiles = new Map<number, Thing>();

  function terrainAt(x: number, y: number): Thing {
    const [column, row] = [x >> 5, y >> 5];
    const { terrain } = frame;
    const key = 'color' in terrain ? 0 : row * 0x10000 + column;
    const thing: Thing =
      tiles.get(key) ??
      ('color' in terrain
        ? { type: 'ground' }
        : { type: 'tile', tile: tileAt(terrain, column, row) ?? null, column, row });
    tiles.set(key, thing);
    return thing;
  }

  return (x, y) => {
    const [left, top] = [x & -SQUARE, y & -SQUARE];
    if (strip?.top !== top) {
      const rows = { ...frame.view, top, height: SQUARE };
      strip = { top, drawings: frame.drawings.filter(({ box }) => overlaps(box, rows)), squares: new Map() };
      tiles.clear();
    }
    const layers = strip.squares.get(left) ?? traceSquare(strip.drawings, { left, top, width: SQUARE, height: SQUARE });
    strip.squares.set(left, layers);

    let origin: Origin = terrainAt(x, y);
    for (const { thing, image, kind, isShadow } of layers) {
      const [column, row] = [x - image.left, y - image.top];
      if (column < 0 || row < 0 || column >= image.width || row >= image.height) continue;
      const at = row * image.width + column;
      if (image.coverage ? image.coverage[at * 2] === 0 : image.colors[at] === TRANSPARENT) continue;
      const effect = isShadow ? 'shadow' : kind === 'cloak' && thing.type === 'unit' ? 'cloak' : undefined;
      origin = [thing, image.origins?.at(at), effect, kind === 'solid' ? undefined : origin];
    }
    return origin;
  };
}

function traceSquare(drawings: readonly Drawing[], square: Box): Traced[] {
  return drawings
    .filter(({ box }) => overlaps(box, square))
    .flatMap((drawing) => {
      const thing = drawing.thing();
      return scope(() =>
        drawing
          .images(square, true)
          .map(({ image, kind, isShadow = kind === 'shadow' }) => ({ thing, image: saveImage(image), kind, isShadow })),
      );
    });
}
