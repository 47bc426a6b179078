import type { Box } from './box.js';
import type { Points } from './camera.js';
import { cutBelow } from './cuts.js';
import { drawFaces } from './faces.js';
import { cachedPieces, livePieces, visiblePieces } from './figure.js';
import { createImage, DEEP_KEYS, type Image, NO_KEYS } from './image.js';
import { dimCreases } from './light.js';
import { cornersFor } from './project.js';
import { CORNER, type Corners } from './records.js';
import type { Layer } from './scene.js';
import { beginScene } from './scratch.js';
import { castsSlanted, eraseUnder, fillMask, placedSprite, silhouette } from './shadow.js';
import type { Sketch } from './sketch.js';
import { drawCachedPieces } from './unit.js';

/** Where a sketch goes on a grid of samples: a point lands at `point * scale + offset`, and `box` is drawn. */
export interface Placement {
  scale: number;
  x: number;
  y: number;
  box: Box;
}

/** Keeps the corners of faces that lie far outside the picture within what the scan converter can hold. */
const FARTHEST = 16_000;
/** A Digger loses all that is less than one pixel above the ground. */
const DIGGER_CUT = 0.99;
/** How far a crease's dimness spreads, as a share of the subject's size. */
const CREASE_REACH = 0.05;

/**
 * Draws a sketch at any scale, by the game's rules for faces, but with keys that are finer and do not wrap.
 * The layers last until the next scene is drawn.
 */
export function drawScaled(sketch: Sketch, placement: Placement, traced: boolean): Layer[] {
  beginScene(sketch.scene.unit.file);
  const body = drawBody(sketch, placement, traced);
  const layer: Layer = { image: body, kind: sketch.scene.cloaked ? 'cloak' : 'solid' };
  const shadow = drawShadow(sketch, placement, body);
  return shadow ? [{ image: shadow, kind: 'shadow' }, layer] : [layer];
}

function drawBody(sketch: Sketch, placement: Placement, traced: boolean): Image {
  const { scene, camera } = sketch;
  const keyed = camera.portrait || scene.unit.keyPlane || scene.unit.structure;
  const image = createImage(placement.box, keyed ? DEEP_KEYS : NO_KEYS, traced);
  // Corners snap to samples, so faces in one plane differ in depth by a sample or two. Their order should decide.
  if (keyed) image.keySlack = Math.floor(Math.min(2 / placement.scale, 0.9) * keysPerPixel(sketch));
  if (camera.light) image.lights = new Uint8Array(image.colors.length);

  drawPieces(image, sketch, place(sketch.body, sketch, placement));
  cutUnderground(image, sketch, placement);
  if (image.lights) {
    const reach = CREASE_REACH * Math.max(image.width, image.height);
    dimCreases(image, image.lights, reach, (reach / placement.scale) * keysPerPixel(sketch));
  }
  return image;
}

function drawPieces(image: Image, { scene, camera }: Sketch, corners: Corners): void {
  const { unit, projectile } = scene;
  const light = camera.light?.bind(camera, unit);
  if (!projectile) {
    if (camera.portrait) drawFaces(image, unit, corners, { pieces: cachedPieces, tick: 0, light });
    else drawCachedPieces(scene, image, unit, corners, cachedPieces);
  }
  // What the game draws straight to the screen goes over all else, in plain order: every key then ties.
  if (!unit.keyPlane && !camera.portrait) {
    image.keySlack = DEEP_KEYS;
    image.keyMask = DEEP_KEYS;
  }
  const tick = projectile || unit.keyPlane || unit.busy ? scene.tick : 0;
  drawFaces(image, unit, corners, { pieces: projectile ? visiblePieces : livePieces, tick, light });
}

function drawShadow(sketch: Sketch, placement: Placement, body: Image): Image | undefined {
  const { scene, shadow } = sketch;
  const { unit, projectile } = scene;
  if (projectile?.shadow) return enlarged(placedSprite(scene, projectile.shadow), placement);
  if (!shadow) return undefined;

  const corners = place(shadow, sketch, placement);
  const mask = createImage(placement.box, DEEP_KEYS, false);
  if (castsSlanted(unit)) {
    fillMask(mask, unit, corners);
    eraseUnder(mask, body);
    return mask;
  }
  drawFaces(mask, unit, corners, { pieces: cachedPieces, tick: 0 });
  cutUnderground(mask, sketch, placement);
  return silhouette(mask);
}

function place(points: Points, sketch: Sketch, { scale, x, y }: Placement): Corners {
  const corners = cornersFor(points);
  const snap = (value: number): number => Math.round(Math.max(-FARTHEST, Math.min(FARTHEST, value)));
  for (let from = 0, to = 0; from < points.length; from += 3, to += CORNER) {
    corners[to] = snap(points[from] * scale + x);
    corners[to + 1] = snap(points[from + 1] * scale + y);
    corners[to + 2] = Math.max(0, keyOf(points[from + 2], sketch));
  }
  return corners;
}

const keysPerPixel = ({ depths }: Sketch): number => (DEEP_KEYS - 1) / Math.max(1, depths.most - depths.least);

function keyOf(depth: number, sketch: Sketch): number {
  return Math.min(DEEP_KEYS, Math.floor((depth - sketch.depths.least) * keysPerPixel(sketch)));
}

function cutUnderground(image: Image, sketch: Sketch, { scale, y }: Placement): void {
  const { unit } = sketch.scene;
  if (!(unit.digger && unit.keyPlane)) return;
  for (let row = 0; row < image.height; row++) {
    const ground = sketch.camera.planeDepth(DIGGER_CUT, (image.top + row - y) / scale);
    cutBelow(image, keyOf(ground, sketch), row * image.width, (row + 1) * image.width);
  }
}

function enlarged(sprite: Box & Pick<Image, 'colors'>, { scale, x, y, box }: Placement): Image {
  const image = createImage(box, NO_KEYS, false);
  for (let row = 0; row < box.height; row++) {
    const v = Math.floor((box.top + row + 0.5 - y) / scale) - sprite.top;
    if (v < 0 || v >= sprite.height) continue;
    for (let column = 0; column < box.width; column++) {
      const u = Math.floor((box.left + column + 0.5 - x) / scale) - sprite.left;
      if (u >= 0 && u < sprite.width) image.colors[row * box.width + column] = sprite.colors[v * sprite.width + u];
    }
  }
  return image;
}
