import type { Unit } from '../../game/unit/draw-call.js';
import { castsSlanted, placedSprite, SLANTED_PASS } from '../../game/unit/shadow.js';
import { drawCachedPieces, livePass } from '../../game/unit/unit.js';
import { cachedPieces } from '../../model/pose.js';
import { drawFaces, type Projection, project } from '../../raster/draw.js';
import {
  createImage,
  cutBelow,
  DEEP_KEYS,
  eraseUnder,
  type Image,
  NO_KEYS,
  plot,
  type SavedImage,
  silhouette,
} from '../../raster/image.js';
import type { ScreenImage } from '../../raster/screen.js';
import type { Placement } from './fit.js';
import type { Points, ProjectedUnit } from './project.js';

/** Keeps the corners of faces that lie far outside the picture within what the scan converter can hold. */
const FARTHEST = 16_000;
/** A Digger loses all that is less than one pixel above the ground. */
const DIGGER_CUT = 0.99;

/** Draws a unit at any scale, inside a `scope`: the game's passes, but with keys that are finer and do not wrap. */
export function drawScaled(projected: ProjectedUnit, placement: Placement, traced: boolean): ScreenImage[] {
  const body = drawBody(projected, placement, traced);
  const shadow = drawShadow(projected, placement, body.image);
  return shadow ? [{ image: shadow, kind: 'shadow' }, body] : [body];
}

function drawBody(projected: ProjectedUnit, placement: Placement, traced: boolean): ScreenImage {
  const { call } = projected;
  const { unit } = call;
  const keyed = unit.keyPlane || unit.structure;
  const image = createImage(placement.box, keyed ? DEEP_KEYS : NO_KEYS, traced);
  const projection = place(projected.body, projected, placement);
  // Corners snap to samples, so faces in one plane differ in depth by a sample or two. Their order should decide.
  const tolerance = Math.floor(Math.min(2 / placement.scale, 0.9) * keysPerPixel(projected));

  if (!call.projectile) drawCachedPieces(call, image, projection, { tolerance });
  // What the game draws straight to the screen goes over all else, in plain order: every key then ties.
  const live = { ...livePass(call), tolerance: unit.keyPlane ? tolerance : DEEP_KEYS };
  drawFaces({ ...image, keyMask: DEEP_KEYS }, projection, live);
  cutUnderground(image, projected);
  return { image, kind: call.cloaked ? 'cloak' : 'solid' };
}

function drawShadow(projected: ProjectedUnit, placement: Placement, body: Image): Image | undefined {
  const { call, shadow } = projected;
  if (call.projectile?.shadow) return enlarged(placedSprite(call, call.projectile.shadow), placement);
  if (!shadow) return undefined;

  const projection = place(shadow, projected, placement);
  const mask = createImage(placement.box, DEEP_KEYS);
  if (castsSlanted(call.unit)) {
    drawFaces(mask, projection, SLANTED_PASS);
    eraseUnder(mask, body);
    return mask;
  }
  drawFaces(mask, projection, { pieces: cachedPieces, tick: 0 });
  cutUnderground(mask, projected);
  return silhouette(mask);
}

const snapped = (value: number): number => Math.round(Math.max(-FARTHEST, Math.min(FARTHEST, value)));

function place(points: Points, projected: ProjectedUnit, { scale, x, y }: Placement): Projection<Unit> {
  const corners = new Int32Array((points.length / 3) * 4);
  for (let from = 0, to = 0; from < points.length; from += 3, to += 4) {
    corners[to] = snapped(points[from] * scale + x);
    corners[to + 1] = snapped(points[from + 1] * scale + y);
    corners[to + 2] = Math.max(0, keyOf(points[from + 2], projected));
  }
  return project(projected.call.unit, { kind: 'given', corners });
}

const keysPerPixel = ({ depths }: ProjectedUnit): number => (DEEP_KEYS - 1) / Math.max(1, depths.most - depths.least);

function keyOf(depth: number, projected: ProjectedUnit): number {
  return Math.min(DEEP_KEYS, Math.floor((depth - projected.depths.least) * keysPerPixel(projected)));
}

function cutUnderground(image: Image, projected: ProjectedUnit): void {
  const { digger, keyPlane } = projected.call.unit;
  if (digger && keyPlane) cutBelow(image, keyOf(DIGGER_CUT, projected));
}

function enlarged(sprite: SavedImage, { scale, x, y, box }: Placement): Image {
  const image = createImage(box, NO_KEYS);
  for (let row = 0; row < box.height; row++) {
    const v = Math.floor((box.top + row + 0.5 - y) / scale) - sprite.top;
    if (v < 0 || v >= sprite.height) continue;
    for (let column = 0; column < box.width; column++) {
      const u = Math.floor((box.left + column + 0.5 - x) / scale) - sprite.left;
      if (u >= 0 && u < sprite.width)
        plot(image, box.left + column, box.top + row, sprite.colors[v * sprite.width + u]);
    }
  }
  return image;
}
