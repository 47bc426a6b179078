import { checkLimit } from '../../diagnostics/limits.js';
import type { DrawCall } from '../../game/unit/draw-call.js';
import { castsSlanted, placedSprite, SHADOW_SHIFT } from '../../game/unit/shadow.js';
import { FILL_RULES } from '../../model/engines.js';
import { cachedPieces, type PieceFilter, type PosedMesh, visiblePieces } from '../../model/pose.js';
import { type Box, boxBetween, unionOf } from '../../raster/box.js';
import { forEachFace, posedVertices } from '../../raster/draw.js';

/** For each vertex x and y on the screen, in game pixels but not rounded, and its height. */
export type Points = Float64Array;

/** A parallel view, in which each pixel of height moves a point this far right and down. */
function seen(vertices: Int32Array, right: number, down: number): Points {
  const points = new Float64Array(vertices.length);
  for (let at = 0; at < vertices.length; at += 3) {
    const height = vertices[at + 1] / 65536;
    points[at] = vertices[at] / 65536 + height * right;
    points[at + 1] = height * down - vertices[at + 2] / 65536;
    points[at + 2] = height;
  }
  return points;
}

/** A draw call as the game's camera sees it, before a scale is chosen. */
export interface ProjectedUnit {
  call: DrawCall;
  body: Points;
  /** Undefined for no shadow, and for a projectile's, which is a sprite. */
  shadow: Points | undefined;
  /** Around the faces that can paint, shadow included. Holes and cuts can make the painted area smaller. */
  bounds: Box | undefined;
  depths: { least: number; most: number };
}

export function projectUnit(call: DrawCall): ProjectedUnit {
  const { unit, projectile } = call;
  const posed = posedVertices(unit);
  const body = seen(posed, 0, -1 / 2);
  const { box, ...depths } = measureFronts(unit, body, visiblePieces, false);
  if (box) checkLimit('extent', Math.ceil(Math.max(box.width, box.height)), unit.file);

  const shadow = call.shadow && !projectile ? shadowPoints(call, posed, body) : undefined;
  const shadowBox = shadow && measureFronts(unit, shadow, cachedPieces, castsSlanted(unit)).box;
  const bounds = unionOf([box, shadowBox, projectile?.shadow && placedSprite(call, projectile.shadow)]);
  return { call, body, shadow, bounds, depths };
}

function shadowPoints({ unit, altitude }: DrawCall, vertices: Int32Array, body: Points): Points {
  const shift = [SHADOW_SHIFT, altitude / 2, 0];
  return (castsSlanted(unit) ? seen(vertices, 1 / 4, -1 / 4) : body).map((value, at) => value + shift[at % 3]);
}

function measureFronts(
  posed: PosedMesh,
  points: Points,
  pieces: PieceFilter,
  unfilledToo: boolean,
): { box: Box | undefined; least: number; most: number } {
  const { twoSided } = FILL_RULES[posed.mesh.engine];
  const isFront = new Uint8Array(points.length / 3);
  forEachFace(posed, pieces, ({ fill, corners }) => {
    if ((fill === 'none' && !unfilledToo) || !paints(points, corners, twoSided)) return;
    for (let i = 0; i < corners.length; i++) isFront[corners[i]] = 1;
  });
  if (!isFront.includes(1)) return { box: undefined, least: 0, most: 0 };
  const [x, y, depth] = [0, 1, 2].map((axis) => rangeOf(points, axis, isFront));
  return { box: boxBetween(x.least, y.least, x.most, y.most), ...depth };
}

function rangeOf(points: Points, axis: number, chosen: Uint8Array): { least: number; most: number } {
  let least = Infinity;
  let most = -Infinity;
  for (let vertex = 0; vertex < chosen.length; vertex++) {
    if (!chosen[vertex]) continue;
    least = Math.min(least, points[vertex * 3 + axis]);
    most = Math.max(most, points[vertex * 3 + axis]);
  }
  return { least, most };
}

const paints = (points: Points, corners: readonly number[], twoSided: boolean): boolean =>
  turnsClockwise(points, corners) || (twoSided && turnsClockwise(points, corners.toReversed()));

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
