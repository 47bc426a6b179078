// Draws the fog of war, in tiles that lie half a square off the grid of sight.

import type { SpriteFrame, SpritePart } from '../../formats/gaf.js';
import type { Thing } from '../../raster/image.js';
import type { ScreenImage } from '../../raster/screen.js';
import type { Drawing, SpriteLayer } from './drawing.js';
import { filterLayer, layerImage, layersOf, solidPart } from './drawing.js';
import type { Stage } from './stage.js';

const TILE = 32;
const ALL_CORNERS = 15;
const VARIANTS = [1, 2, 3, 4];

/** The sprites of anims/fog.gaf. */
export const FOG_ENTRIES = VARIANTS.flatMap((variant) => [`black${variant}`, `gray${variant}`]);

const thing = (): Thing => ({ type: 'fog' });
const SOLID_TILES = Array.from({ length: 256 }, (): SpriteFrame | undefined => undefined);

/** One drawing for each row of tiles that touches the view. Only the tiles of an area that is painted are looked at. */
export function fogDrawings(stage: Stage): Drawing[] {
  const { sight, view } = stage;
  if (!sight) return [];
  const art = tileArt(stage, sight.isDithered);
  const tileOf = (pixel: number): number => Math.floor((pixel - TILE / 2) / TILE);
  const cornersWithout = (has: (column: number, row: number) => boolean, i: number, j: number): number =>
    (has(i, j) ? 0 : 1) + (has(i + 1, j) ? 0 : 2) + (has(i, j + 1) ? 0 : 4) + (has(i + 1, j + 1) ? 0 : 8);
  const [isExplored, isLit] = [sight.isExplored.bind(sight), sight.isLit.bind(sight)];

  function rowOfTiles(j: number): Drawing {
    const top = j * TILE + TILE / 2;
    const images: Drawing['images'] = (area) => {
      const all: ScreenImage[] = [];
      const last = tileOf(Math.min(area.left + area.width + art.overhang, view.left + view.width) - 1);
      for (let i = tileOf(Math.max(area.left - art.overhang, view.left)); i <= last; i++) {
        const layers = art.layersFor((i + j + 2) & 3, cornersWithout(isExplored, i, j), cornersWithout(isLit, i, j));
        for (const layer of layers) all.push(layerImage(layer, i * TILE + TILE / 2, top));
      }
      return all;
    };
    return { box: { ...view, top: top - art.overhang, height: TILE + 2 * art.overhang }, thing, images };
  }
  const first = tileOf(view.top);
  return Array.from({ length: tileOf(view.top + view.height - 1) - first + 1 }, (_, at) => rowOfTiles(first + at));
}

interface TileArt {
  /** How far any frame reaches past its tile. */
  overhang: number;
  /** `black` has a bit for each corner that is not explored, and `grey` for each that is not lit. */
  layersFor(variant: number, black: number, grey: number): SpriteLayer[];
}

function tileArt({ frames, art, colors }: Stage, isDithered: boolean): TileArt {
  const [blacks, greys] = ['black', 'gray'].map((name) => VARIANTS.map((variant) => frames(`fog/${name}${variant}`)));
  const solid = (color: number): SpriteFrame => {
    SOLID_TILES[color] ??= { ticks: 1, parts: [solidPart(color, TILE)] };
    return SOLID_TILES[color];
  };
  const dimmed = (frame: SpriteFrame | undefined): SpriteLayer[] =>
    isDithered
      ? layersOf(frame && { ...frame, parts: frame.parts.map((part) => masksOf(part).dithered) }, false)
      : (frame?.parts ?? []).map((part) => filterLayer(masksOf(part).whole, colors.grey));
  function layersOfTile(variant: number, black: number, grey: number): SpriteLayer[] {
    if (black === ALL_CORNERS) return layersOf(solid(art.gui[0]), false);
    return [
      ...dimmed(grey === ALL_CORNERS ? solid(0) : greys[variant][grey - 1]),
      ...layersOf(blacks[variant][black - 1], false),
    ];
  }
  const known: SpriteLayer[][] = [];
  const parts = [...blacks, ...greys].flat().flatMap((frame) => frame.parts);
  const overhangOf = ({ originX, originY, width, height }: SpritePart): number =>
    Math.max(originX, originY, width - originX - TILE, height - originY - TILE);
  return {
    overhang: parts.reduce((most, part) => Math.max(most, overhangOf(part)), 0),
    layersFor(variant, black, grey) {
      const key = (variant << 8) | (black << 4) | grey;
      known[key] ??= layersOfTile(variant, black, grey);
      return known[key];
    },
  };
}

const masks = new WeakMap<SpritePart, { whole: SpritePart; dithered: SpritePart }>();

/** A frame's shape in index 0: all of it, and only where the map pixel's x + y is even. A tile's corner is such a pixel. */
function masksOf(part: SpritePart): { whole: SpritePart; dithered: SpritePart } {
  let found = masks.get(part);
  if (!found) {
    const { width, originX, originY } = part;
    const blank = { ...part, pixels: new Uint8Array(part.pixels.length), blended: false };
    const isOdd = (at: number): number => ((at % width) - originX + Math.floor(at / width) - originY) & 1;
    found = { whole: blank, dithered: { ...blank, coverage: part.coverage.map((on, at) => (isOdd(at) ? 0 : on)) } };
    masks.set(part, found);
  }
  return found;
}
