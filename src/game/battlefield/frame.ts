// One frame of the battlefield: what is in view, the order in which it is drawn, and painting any part of it.

import type { Point } from '../../formats/picture.js';
import { TILE_BYTES, TILE_SIDE, type Tnt } from '../../formats/tnt.js';
import type { Colors } from '../../model/colors.js';
import { type Box, boxBetween, intersection, unionOf } from '../../raster/box.js';
import { eraseUnder, type Image, imageOver, shifted, type Thing } from '../../raster/image.js';
import { allocate, bytes, scope, words } from '../../raster/memory.js';
import { blit, type ScreenImage } from '../../raster/screen.js';
import type { DrawCall, Site } from '../unit/draw-call.js';
import { drawSubject } from '../unit/unit.js';
import { type PlacedFeature, type SpriteLayer, spriteImage } from './features.js';
import type { Footing, Ground, Stance } from './ground.js';
import { barBox, boxAround, drawBar, drawLoop, type MarkColors, markColors, selectionCorners } from './marks.js';

/** A map's tiles, or the one colour of a plain. */
export type Terrain = Tnt | { color: number };

/** One thing to draw. All boxes here are in map pixels. */
export interface Drawing {
  /** It paints nothing outside this. */
  box: Box;
  thing(): Thing;
  /** Inside a `scope`. They need to be right only in `area`. */
  images(area: Box, traced: boolean): (ScreenImage & { isShadow?: boolean })[];
}

export interface BattlefieldFrame {
  terrain: Terrain;
  colors: Colors;
  view: Box;
  /** In the game's order. Each paints over all before it: there is no test of depth between them. */
  drawings: Drawing[];
}

/** A unit on the battlefield. */
export interface FieldUnit {
  name: string;
  id: number;
  team: number;
  footing: Footing;
  stance: Stance;
  flying: boolean;
  selected: boolean;
  /** A percentage. Without one it has no bar. */
  health: number | undefined;
}

/** No pixel of it is further than `reach` from its hotspot. */
export interface PosedModel {
  call: DrawCall;
  reach: number;
}

/** How things look in this frame. It is asked only about what is in view, and may have nothing to show. */
export interface Visuals<Unit, Feature> {
  ofUnit(unit: Unit): PosedModel | undefined;
  ofFeature(
    feature: Feature,
  ): { layers: SpriteLayer[]; pen: [number, number] } | (PosedModel & { stance: Stance }) | undefined;
}

type NamedFeature = PlacedFeature & { type: { name: string } };

const inCells = (pixels: number): number => Math.trunc(pixels / 16);

export const hotspotOf = ({ x, y, z }: Stance): Point => ({
  x: Math.floor(x),
  y: Math.floor(z) - (Math.floor(y) >> 1),
});

/** `features` come row by row, and `units` by id. */
export function drawingsInOrder<Unit extends FieldUnit, Feature extends NamedFeature>(
  field: { ground: Ground; colors: Colors; features: readonly Feature[]; units: readonly Unit[] },
  view: Box,
  visuals: Visuals<Unit, Feature>,
): Drawing[] {
  const { ground } = field;
  const marks = markColors(field.colors);
  // The game looks at these cells only, so a wide sprite anchored just past the right edge is missing.
  const [left, right] = [inCells(view.left) - 10, inCells(view.left) + inCells(view.width) + 2];
  const [top, bottom] = [inCells(view.top) - 16, inCells(view.top) + inCells(view.height) + 16];

  const low: Drawing[] = [];
  const standing: { row: number; drawing: Drawing }[] = [];
  const flying: typeof standing = [];
  const bars: Drawing[] = [];

  for (const unit of field.units) {
    // Counted from the camera, so two units can change places as the view scrolls.
    const row = inCells(view.top) + inCells(Math.floor(unit.stance.z) - view.top);
    if (row < top || row >= bottom || !touchesView(unit, ground, view)) continue;
    if (!unit.flying && (row < ground.first || row > ground.height - 2)) continue;
    const model = visuals.ofUnit(unit);
    if (!model) continue;
    const list = unit.flying ? flying : standing;
    // The box comes before the shadow, which darkens it.
    if (unit.selected) list.push({ row, drawing: selectionDrawing(unit, model, marks.green) });
    const site = siteOf(unit.stance, unit.id, ground, view);
    list.push({ row, drawing: modelDrawing(model, site, unit.stance, () => thingOf('unit', unit)) });
    const bar = barDrawing(unit, marks);
    if (bar) bars.push(bar);
  }

  for (const feature of field.features) {
    const { i, j, type } = feature;
    if (j < top || j >= bottom || i < left || i >= right || !ground.holds(i, j, 2, 2)) continue;
    const visual = visuals.ofFeature(feature);
    if (!visual) continue;
    const thing = (): Thing => ({ type: 'feature', name: type.name, cell: [i, j] });
    const drawing =
      'layers' in visual
        ? spriteDrawing(visual.layers, visual.pen, thing)
        : modelDrawing(visual, siteOf(visual.stance, 0, ground, view), visual.stance, thing);
    if (type.tall) standing.push({ row: j, drawing });
    else low.push(drawing);
  }

  // The sort is stable, so in a row the units come by id, and then the tall features from the left.
  const byRow = (list: typeof standing): Drawing[] => list.sort((a, b) => a.row - b.row).map(({ drawing }) => drawing);
  return [...low, ...byRow(standing), ...byRow(flying), ...bars];
}

/** The game goes by the footprint, so a unit that overhangs it can vanish while a part of it would still show. */
function touchesView({ stance, footing, flying }: FieldUnit, ground: Ground, view: Box): boolean {
  const [x, y, z] = [Math.floor(stance.x), Math.floor(stance.y), Math.floor(stance.z)];
  const foot = flying ? Math.min(y, ground.corner(x >> 4, z >> 4)) : y;
  return (
    x + 8 * footing.footprintX >= view.left &&
    x - 8 * footing.footprintX < view.left + view.width &&
    z + 8 * footing.footprintZ - (foot >> 1) >= view.top &&
    z - 8 * footing.footprintZ - ((y + footing.top) >> 1) < view.top + view.height
  );
}

function siteOf(stance: Stance, id: number, ground: Ground, view: Box): Site {
  const { x, y, z } = stance;
  const hotspot = hotspotOf(stance);
  const lift = Math.floor(y) >> 1;
  return {
    id,
    remainder: [(x - hotspot.x) * 0x10000, (y - 2 * lift) * 0x10000, (Math.floor(z) - z) * 0x10000],
    clip: { left: view.left - hotspot.x, top: view.top - hotspot.y, width: view.width, height: view.height },
    shadowDrop: lift - (ground.at(x, z) >> 1),
  };
}

function thingOf(type: 'unit' | 'box' | 'bar', { name, id, team, stance: { x, y, z } }: FieldUnit): Thing {
  return { type, name, id, team, x, y, z };
}

function modelDrawing({ call, reach }: PosedModel, site: Site, stance: Stance, thing: () => Thing): Drawing {
  const { x, y } = hotspotOf(stance);
  const { shadowDrop } = site;
  return {
    box: boxBetween(x - reach, y - reach + Math.min(shadowDrop, 0), x + reach, y + reach + Math.max(shadowDrop, 0)),
    thing,
    images(_, traced) {
      const images = drawSubject({ ...call, site, traced });
      const [shadow, body] = images;
      // Most of a shadow is painted over at once, and mixing it is the costly part.
      if (shadow.kind === 'shadow' && body.kind === 'solid') eraseUnder(shadow.image, body.image);
      return images.map(({ image, kind }) => ({ image: shifted(image, x, y), kind }));
    },
  };
}

function spriteDrawing(layers: SpriteLayer[], [x, y]: [number, number], thing: () => Thing): Drawing {
  const { left = 0, top = 0, width = 0, height = 0 } = unionOf(layers.map(({ box }) => box)) ?? {};
  return {
    box: { left: left + x, top: top + y, width, height },
    thing,
    images: () => layers.map((layer) => spriteImage(layer, x, y)),
  };
}

function selectionDrawing(unit: FieldUnit, { call }: PosedModel, green: number): Drawing {
  const corners = selectionCorners(call.unit.mesh, unit.stance);
  const box = boxAround(corners);
  return {
    box,
    thing: () => thingOf('box', unit),
    images: (area) => [{ image: drawLoop(corners, intersection(box, area), green), kind: 'solid' }],
  };
}

function barDrawing(unit: FieldUnit, marks: MarkColors): Drawing | undefined {
  // The game would divide by zero for a unit file with no MaxDamage.
  const maxDamage = unit.footing.maxDamage > 0 ? unit.footing.maxDamage : 100;
  const health = Math.trunc((maxDamage * (unit.health ?? 0)) / 100);
  if (health <= 0) return undefined;
  const box = barBox(hotspotOf(unit.stance));
  return {
    box,
    thing: () => thingOf('bar', unit),
    images: () => [{ image: drawBar(box, health, maxDamage, marks), kind: 'solid' }],
  };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
}

/** A band has about this many pixels, but enough rows that few things are drawn for two bands. */
const BAND_PIXELS = 4 * 1024 * 1024;
const LEAST_BAND_ROWS = 256;

/** The view's palette indices, some rows at a time. A band is good only until the next is asked for. */
export function* paintBands(frame: BattlefieldFrame): Generator<Uint8Array> {
  const { view } = frame;
  const rows = Math.min(view.height, Math.max(LEAST_BAND_ROWS, Math.floor(BAND_PIXELS / view.width)));
  const bands = Array.from({ length: Math.ceil(view.height / rows) }, (): Drawing[] => []);
  for (const drawing of frame.drawings) {
    const { top, width, height } = intersection(drawing.box, view);
    if (width === 0 || height === 0) continue;
    for (let band = Math.floor((top - view.top) / rows); band * rows < top - view.top + height; band++) {
      bands[band].push(drawing);
    }
  }
  const pixels = new Uint8Array(view.width * rows);
  for (const [band, drawings] of bands.entries()) {
    const area = { ...view, top: view.top + band * rows, height: Math.min(rows, view.height - band * rows) };
    paint({ ...frame, drawings }, area, pixels);
    yield pixels.subarray(0, area.width * area.height);
  }
}

/** Paints a part of the view, row by row. What shows there is still decided by the whole view. */
export function paint({ terrain, colors, drawings }: BattlefieldFrame, area: Box, pixels: Uint8Array): void {
  scope(() => {
    const screen = drawTerrain(terrain, area);
    for (const drawing of drawings) {
      if (!overlaps(drawing.box, area)) continue;
      scope(() => {
        for (const image of drawing.images(area, false)) blit(screen, image, colors);
      });
    }
    let from = screen.colors + (area.top - screen.top) * screen.width + area.left - screen.left;
    for (let y = 0; y < area.height; y++, from += screen.width) {
      pixels.set(bytes.subarray(from, from + area.width), y * area.width);
    }
  });
}

const TILE_ROW_WORDS = TILE_SIDE >> 2;
const TILE_WORDS = TILE_BYTES >> 2;
const NO_TILE = new Int32Array(TILE_WORDS);

/** A screen of whole tiles around an area, so that each is copied word by word. Height, light and water are in them. */
function drawTerrain(terrain: Terrain, area: Box): Image {
  const [firstColumn, firstRow] = [area.left >> 5, area.top >> 5];
  const columns = ((area.left + area.width - 1) >> 5) - firstColumn + 1;
  const rows = ((area.top + area.height - 1) >> 5) - firstRow + 1;
  const box = {
    left: firstColumn * TILE_SIDE,
    top: firstRow * TILE_SIDE,
    width: columns * TILE_SIDE,
    height: rows * TILE_SIDE,
  };
  const screen = imageOver(box, allocate(box.width * box.height));
  if ('color' in terrain) {
    bytes.fill(terrain.color, screen.colors, screen.colors + box.width * box.height);
    return screen;
  }
  const tiles = new Int32Array(terrain.tiles.buffer, terrain.tiles.byteOffset, terrain.tiles.length / 4);
  const stride = box.width >> 2;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const tile = tileAt(terrain, firstColumn + column, firstRow + row);
      const to = (screen.colors >> 2) + row * TILE_SIDE * stride + column * TILE_ROW_WORDS;
      copyTile(tile === undefined ? NO_TILE : tiles, (tile ?? 0) * TILE_WORDS, words, to, stride);
    }
  }
  return screen;
}

function copyTile(tiles: Int32Array, first: number, screen: Int32Array, corner: number, stride: number): void {
  for (let from = first, to = corner; from < first + TILE_WORDS; from += TILE_ROW_WORDS, to += stride) {
    screen[to] = tiles[from];
    screen[to + 1] = tiles[from + 1];
    screen[to + 2] = tiles[from + 2];
    screen[to + 3] = tiles[from + 3];
    screen[to + 4] = tiles[from + 4];
    screen[to + 5] = tiles[from + 5];
    screen[to + 6] = tiles[from + 6];
    screen[to + 7] = tiles[from + 7];
  }
}

/** None off the map, or where the number is past the last tile. */
export function tileAt({ width, height, tileMap, tiles }: Tnt, column: number, row: number): number | undefined {
  if (column < 0 || row < 0 || column >= width >> 1 || row >= height >> 1) return undefined;
  const tile = tileMap[row * (width >> 1) + column];
  return tile * TILE_BYTES < tiles.length ? tile : undefined;
}
