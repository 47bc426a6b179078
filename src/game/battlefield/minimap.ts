// The minimap: the map's own small picture, its fog, and a mark for each unit and projectile.

import type { SpritePart } from '../../formats/gaf.js';
import type { Point } from '../../formats/picture.js';
import type { Tnt } from '../../formats/tnt.js';
import type { Box } from '../../raster/box.js';
import { boxBetween } from '../../raster/box.js';
import type { FieldUnit } from './bodies.js';
import { thingOf } from './bodies.js';
import type { SpriteLayer } from './drawing.js';
import { hotspotOf, layersOf, lineDrawing, penAt, solidPart, spriteDrawing } from './drawing.js';
import type { BattlefieldFrame } from './frame.js';
import { terrainAt } from './frame.js';
import type { Projectile } from './projectiles.js';
import type { Stage } from './stage.js';
import { effectThing } from './stage.js';

const LONGER_SIDE = 126;
/** The interface's yellow. */
const MARK_COLOR = 14;

/** The part of a map that the game can show, in map pixels, and the minimap's size. */
export function minimapSize({ width, height }: Tnt): { map: Box; box: Box } {
  const map = boxBetween(0, 0, Math.max(1, 16 * width - 32), Math.max(1, 16 * height - 128));
  const side = (pixels: number): number =>
    Math.max(1, Math.trunc((LONGER_SIDE * pixels) / Math.max(map.width, map.height)));
  return { map, box: boxBetween(0, 0, side(map.width), side(map.height)) };
}

/** A frame whose view is the minimap. `camera` is the view that it outlines, if any. */
export function minimapFrame(
  stage: Stage,
  tnt: Tnt,
  units: readonly FieldUnit[],
  projectiles: readonly Projectile[],
  camera: Box | undefined,
): BattlefieldFrame {
  const { sight, colors, art } = stage;
  const { map, box } = minimapSize(tnt);
  const scaled = ({ x, y }: Point): Point => ({
    x: Math.trunc((x * box.width) / map.width),
    y: Math.trunc((y * box.height) / map.height),
  });
  const logo = (sprite: string, team: number): SpriteLayer[] => layersOf(stage.frames(sprite)[team], false);

  const picture = pictureOf(stage, tnt);
  const drawings = [
    spriteDrawing(layersOf({ ticks: 1, parts: [picture] }, false), { x: 0, y: 0 }, () => ({ type: 'minimap' })),
  ];
  for (const unit of units) {
    if (sight && !sight.showsUnit(unit) && (unit.cloaked || !sight.detects(unit))) continue;
    drawings.push(
      spriteDrawing(logo('fx/radlogo', unit.team), scaled(hotspotOf(unit.stance)), () => thingOf('unit', unit)),
    );
  }
  for (const projectile of projectiles) {
    const { weapon, head, team } = projectile;
    if (weapon.onMinimap === 'none' || (sight && !sight.isOwn(projectile) && !sight.sees(head))) continue;
    const [pen, thing] = [scaled(penAt(head)), effectThing('projectile', weapon.name, head)];
    drawings.push(
      weapon.onMinimap === 'logo'
        ? spriteDrawing(logo('fx/nuclogo', team), pen, thing)
        : lineDrawing(pen, pen, art.gui[MARK_COLOR], thing),
    );
  }
  if (camera) {
    const { x, y } = scaled({ x: camera.left, y: camera.top });
    const size = scaled({ x: camera.width & ~15, y: camera.height & ~15 });
    const [right, bottom] = [x + Math.max(0, size.x - 1), y + Math.max(0, size.y - 1)];
    const corners = [
      { x, y },
      { x: right, y },
      { x: right, y: bottom },
      { x, y: bottom },
    ];
    for (const [at, corner] of corners.entries()) {
      drawings.push(lineDrawing(corner, corners[(at + 1) % 4], art.gui[MARK_COLOR], () => ({ type: 'view' })));
    }
  }
  return { terrain: { color: 0 }, colors, view: box, drawings };
}

function pictureOf({ colors, sight, art }: Stage, tnt: Tnt): SpritePart {
  const { map, box } = minimapSize(tnt);
  const { width, height } = box;
  const stored =
    tnt.minimap && tnt.minimap.width >= 2 * width && tnt.minimap.height >= 2 * height ? tnt.minimap : undefined;
  const doubled = (x: number, y: number): number =>
    stored
      ? stored.pixels[y * stored.width + x]
      : terrainAt(tnt, Math.trunc((map.width * x) / (2 * width)), Math.trunc((map.height * y) / (2 * height)));
  const mix = (a: number, b: number): number => colors.blend[a * 256 + b];
  const pair = (x: number, y: number): number => mix(doubled(2 * x, y), doubled(2 * x + 1, y));

  const pixels = Uint8Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    const color = mix(pair(x, 2 * y), pair(x, 2 * y + 1));
    const [column, row] = [Math.trunc((x * (tnt.width >> 1)) / width), Math.trunc((y * (tnt.height >> 1)) / height)];
    if (sight && !sight.isExplored(column, row)) return art.gui[0];
    return sight && !sight.isLit(column, row) ? colors.grey[color] : color;
  });
  return { ...solidPart(0, width, height), pixels };
}
