// The units and features of a frame: which of them are in view, and in which row each is drawn.

import type { Point } from '../../formats/picture.js';
import type { Box } from '../../raster/box.js';
import type { SavedImage, Thing } from '../../raster/image.js';
import { eraseUnder, loadImage, shifted } from '../../raster/image.js';
import { type ScreenImage, saveScreenImage } from '../../raster/screen.js';
import type { DrawCall, Placement } from '../unit/draw-call.js';
import { drawSubject } from '../unit/unit.js';
import type { Drawing, SpriteLayer } from './drawing.js';
import { boxAroundModel, hotspotOf, lineDrawing, ONE, radiusOf, siteOf, spriteDrawing } from './drawing.js';
import type { PlacedFeature } from './features.js';
import type { Footing, Ground, Stance } from './ground.js';
import type { MarkColors } from './marks.js';
import { barBox, drawBar, markColors, selectionCorners } from './marks.js';
import type { Bodies } from './passes.js';
import type { Stage } from './stage.js';

/** A unit on the battlefield. */
export interface FieldUnit {
  name: string;
  id: number;
  team: number;
  footing: Footing;
  stance: Stance;
  flying: boolean;
  cloaked: boolean;
  selected: boolean;
  /** A percentage. Without one it has no bar. */
  health: number | undefined;
}

/** No vertex of it, or of its cargo, is further than `radius` from its position. */
export interface PosedModel {
  call: DrawCall;
  radius: number;
  /** What stands still from frame to frame is drawn once, and has its images here. */
  kept?: { images?: ScreenImage<SavedImage>[] };
}

export function posedModel(call: DrawCall): PosedModel {
  const { unit, cargo } = call;
  const carried = cargo ? radiusOf(cargo.unit) + Math.hypot(...cargo.position) / ONE : 0;
  return { call, radius: Math.max(radiusOf(unit), carried) };
}

/** How things look in this frame. It is asked only about what is in view, and may have nothing to show. */
export interface Visuals<Unit, Feature> {
  ofUnit(unit: Unit): PosedModel | undefined;
  ofFeature(feature: Feature): { layers: SpriteLayer[]; pen: Point } | (PosedModel & { stance: Stance }) | undefined;
}

type NamedFeature = PlacedFeature & { type: { name: string } };

const inCells = (pixels: number): number => Math.trunc(pixels / 16);

/** `features` come row by row, and `units` by id. */
export function bodiesOf<Unit extends FieldUnit, Feature extends NamedFeature>(
  { ground, colors, view, sight }: Stage,
  field: { features: readonly Feature[]; units: readonly Unit[] },
  visuals: Visuals<Unit, Feature>,
): Bodies {
  const marks = markColors(colors);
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
    const model = (!sight || sight.showsUnit(unit)) && visuals.ofUnit(unit);
    if (!model) continue;
    const list = unit.flying ? flying : standing;
    // The box comes before the shadow, which darkens it.
    if (unit.selected) for (const drawing of selectionLines(unit, model, marks.green)) list.push({ row, drawing });
    const site = siteOf(unit.stance, unit.id, ground, view);
    list.push({ row, drawing: modelDrawing(model, site, unit.stance, () => thingOf('unit', unit)) });
    const bar = barDrawing(unit, marks);
    if (bar) bars.push(bar);
  }

  for (const feature of field.features) {
    const { i, j, type } = feature;
    if (j < top || j >= bottom || i < left || i >= right || !ground.holds(i, j, 2, 2)) continue;
    const visual = (!sight || sight.showsFeature(feature)) && visuals.ofFeature(feature);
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
  return { low, standing: byRow(standing), flying: byRow(flying), bars };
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

export function thingOf(type: 'unit' | 'box' | 'bar', { name, id, team, stance: { x, y, z } }: FieldUnit): Thing {
  return { type, name, id, team, x, y, z };
}

function modelDrawing(
  { call, radius, kept }: PosedModel,
  site: Placement,
  stance: Stance,
  thing: () => Thing,
): Drawing {
  const { x, y } = hotspotOf(stance);
  return {
    box: boxAroundModel({ x, y }, radius, site.shadowDrop),
    thing,
    images(_, traced) {
      if (kept?.images && !traced) return kept.images.map(({ image, kind }) => ({ image: loadImage(image), kind }));
      const drawn = drawSubject({ ...call, site, traced });
      const [shadow, body] = drawn;
      // Most of a shadow is painted over at once, and mixing it is the costly part.
      if (shadow.kind === 'shadow' && body.kind === 'solid') eraseUnder(shadow.image, body.image);
      const images = drawn.map(({ image, kind }) => ({ image: shifted(image, x, y), kind }));
      if (kept && !traced) kept.images = images.map(saveScreenImage);
      return images;
    },
  };
}

function selectionLines(unit: FieldUnit, { call }: PosedModel, green: number): Drawing[] {
  const corners = selectionCorners(call.unit.mesh, unit.stance);
  return corners.map((corner, at) => lineDrawing(corner, corners[(at + 1) % 4], green, () => thingOf('box', unit)));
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
