import { checkLimit } from '../../diagnostics/limits.js';
import type { DrawCall } from '../../game/unit/draw-call.js';
import { castsSlanted, placedSprite, SHADOW_SHIFT } from '../../game/unit/shadow.js';
import { FILL_RULES } from '../../model/engines.js';
import { cachedPieces, type PieceFilter, type PosedMesh, visiblePieces } from '../../model/pose.js';
import { normalized } from '../../model/vector.js';
import { type Box, boxBetween, unionOf } from '../../raster/box.js';
import { forEachFace, posedVertices } from '../../raster/draw.js';
import { axesAt, type Camera, enclose, type Points, parallelCamera, perspectiveCamera } from './camera.js';
import { faceLights, type Lighting } from './lighting.js';

const GAME_CAMERA = parallelCamera(0, -1 / 2);
/** Sees a structure's shadow. */
const SLANTED_CAMERA = parallelCamera(1 / 4, -1 / 4);

/** Like most of the game's build pictures: from a little above, with the nose to the lower left. */
const PORTRAIT_AXES = axesAt(35, 27);
/** From the subject's centre, in its radii. Nearer is more dramatic, but bends textures, which are mapped flat. */
const PORTRAIT_DISTANCE = 4;
/** A sun over the viewer's left shoulder tells top, front and side apart. A lamp by the camera keeps shade readable. */
const PORTRAIT_LIGHTING: Lighting = {
  toSun: normalized([-0.4, 0.8, -0.45]),
  toLamp: PORTRAIT_AXES.toViewer,
  sun: 1.25,
  lamp: 0.35,
  ambient: 0.58,
  gloss: 0.2,
  creaseReach: 0.05,
  creaseDimness: 0.5,
};

/** A draw call as a camera sees it, before a scale is chosen. */
export interface ProjectedUnit {
  call: DrawCall;
  camera: Camera;
  /** A portrait has true depth for every subject, and its own light in place of the game's shading. */
  portrait: boolean;
  light: { lighting: Lighting; faces: Uint8Array } | undefined;
  body: Points;
  /** Undefined for no shadow, and for a projectile's, which is a sprite. */
  shadow: Points | undefined;
  /** Around the faces that can paint, shadow included. Holes and cuts can make the painted area smaller. */
  bounds: Box | undefined;
  depths: { least: number; most: number };
}

/** All the calls through one camera: the game's, or one aimed so that it holds every one of them. */
export function projectUnits(calls: readonly DrawCall[], portrait: boolean): ProjectedUnit[] {
  const units = calls.map(({ unit }) => unit);
  const posed = units.map(posedVertices);
  const camera = portrait ? perspectiveCamera(PORTRAIT_AXES, enclose(units, posed), PORTRAIT_DISTANCE) : GAME_CAMERA;
  return calls.map((call, at) => {
    const { unit, projectile } = call;
    const body = camera.view(posed[at]);
    const { box, ...depths } = measureFronts(unit, body, visiblePieces, false);
    if (box) checkLimit('extent', Math.ceil(Math.max(box.width, box.height)), unit.file);

    const shadow = call.shadow && !projectile ? shadowPoints(call, posed[at], body) : undefined;
    const shadowBox = shadow && measureFronts(unit, shadow, cachedPieces, castsSlanted(unit)).box;
    const bounds = unionOf([box, shadowBox, projectile?.shadow && placedSprite(call, projectile.shadow)]);
    const lighting = portrait && call.shading ? PORTRAIT_LIGHTING : undefined;
    const light = lighting && { lighting, faces: faceLights(unit.mesh, posed[at], lighting) };
    return { call, camera, portrait, light, body, shadow, bounds, depths };
  });
}

function shadowPoints({ unit, altitude }: DrawCall, vertices: Int32Array, body: Points): Points {
  const shift = [SHADOW_SHIFT, altitude / 2, 0];
  return (castsSlanted(unit) ? SLANTED_CAMERA.view(vertices) : body).map((value, at) => value + shift[at % 3]);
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
