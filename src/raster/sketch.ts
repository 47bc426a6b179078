import { checkLimit } from '../problems/limits.js';
import { type Box, boxBetween, unionOf } from './box.js';
import { type Camera, type Points, SLANTED_CAMERA } from './camera.js';
import { forEachFace } from './faces.js';
import { cachedPieces, type Figure, type PieceFilter, visiblePieces } from './figure.js';
import type { Scene } from './scene.js';
import { castsSlanted, placedSprite, SHADOW_SHIFT } from './shadow.js';

/** A scene as a camera sees it, before a scale is chosen. */
export interface Sketch {
  scene: Scene;
  camera: Camera;
  body: Points;
  /** Undefined for no shadow, and for a projectile's, which is a sprite. */
  shadow: Points | undefined;
  /** Around the faces that can paint, shadow included. Holes and cuts can make the painted area smaller. */
  bounds: Box | undefined;
  depths: { least: number; most: number };
}

export function sketchScene(scene: Scene, camera: Camera): Sketch {
  const { unit, projectile } = scene;
  const body = camera.view(unit.vertices);
  const { box, least, most } = measureFronts(unit, body, visiblePieces, false);
  if (box) checkLimit('extent', Math.ceil(Math.max(box.width, box.height)), unit.file);

  const shadow = scene.shadow && !projectile ? shadowPoints(scene, body) : undefined;
  const shadowBox = shadow && measureFronts(unit, shadow, cachedPieces, castsSlanted(unit)).box;
  const spriteBox = projectile?.shadow && placedSprite(scene, projectile.shadow);
  return { scene, camera, body, shadow, bounds: unionOf([box, shadowBox, spriteBox]), depths: { least, most } };
}

function shadowPoints({ unit, altitude }: Scene, body: Points): Points {
  const shift = [SHADOW_SHIFT, altitude / 2, 0];
  return (castsSlanted(unit) ? SLANTED_CAMERA.view(unit.vertices) : body).map((value, at) => value + shift[at % 3]);
}

function measureFronts(
  figure: Figure,
  points: Points,
  pieces: PieceFilter,
  unfilledToo: boolean,
): { box: Box | undefined; least: number; most: number } {
  const least = Float64Array.of(Infinity, Infinity, Infinity);
  const most = Float64Array.of(-Infinity, -Infinity, -Infinity);
  forEachFace(figure, pieces, ({ fill, corners }) => {
    if ((fill === 'none' && !unfilledToo) || !turnsClockwise(points, corners)) return;
    for (const vertex of corners) {
      for (let axis = 0; axis < 3; axis++) {
        const value = points[vertex * 3 + axis];
        if (value < least[axis]) least[axis] = value;
        if (value > most[axis]) most[axis] = value;
      }
    }
  });
  if (least[0] === Infinity) return { box: undefined, least: 0, most: 0 };
  return { box: boxBetween(least[0], least[1], most[0], most[1]), least: least[2], most: most[2] };
}

/** Any clockwise turn will do, since a crossed face paints the part of it that runs that way. */
function turnsClockwise(points: Points, corners: readonly number[]): boolean {
  for (let i = 0, count = corners.length; i < count; i++) {
    const a = corners[i] * 3;
    const b = corners[(i + 1) % count] * 3;
    const c = corners[(i + 2) % count] * 3;
    const turn =
      (points[b] - points[a]) * (points[c + 1] - points[b + 1]) -
      (points[b + 1] - points[a + 1]) * (points[c] - points[b]);
    if (turn > 1e-6) return true;
  }
  return false;
}
