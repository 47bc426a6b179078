// What of a posed model is its body: the faces that the showcase view draws, and fits its picture to.

import type { DrawCall } from '../../game/unit/draw-call.js';
import { livePass } from '../../game/unit/unit.js';
import { TRANSPARENT } from '../../model/colors.js';
import { FILL_RULES } from '../../model/engines.js';
import { type Face, outwardNormal } from '../../model/mesh.js';
import { frameNumber, type TextureFrame } from '../../model/texture.js';
import { dot, type Vector } from '../../model/vector.js';
import { posedVertices } from '../../raster/draw.js';

/** A box in model space, in pixels. */
export interface Bounds {
  least: [number, number, number];
  most: [number, number, number];
}

export interface BodyFace {
  face: Face;
  /** An index into `Mesh.pieces`. */
  piece: number;
  /** The texture's frame that it shows, if it has one. */
  frame: number | undefined;
  picture: TextureFrame | undefined;
  /** Of unit length, and pointing out. */
  normal: Vector;
  /** It is the face seen from behind, which only some engines draw. */
  isBack: boolean;
  area: number;
  /** All of the transparent index, so it only hides what is behind it. */
  isMask: boolean;
  bounds: Bounds;
}

export interface Body {
  call: DrawCall;
  /** x, y and z of each vertex of the mesh, in pixels. */
  vertices: Float64Array;
  /** In the game's order, in which the later of two faces in one plane wins. */
  faces: BodyFace[];
  /** The vertices that the picture is fitted to, and the box around them. */
  outline: number[];
  bounds: Bounds;
}

/** A piece further than this from the rest, as a share of their size and in pixels, is parked there. */
const GAP_SHARE = 0.35;
const GAP_PIXELS = 6;
/** A level piece this many times as wide as all else marks a range. */
const MARKER_WIDTHS = 2.5;

export function bodyOf(call: DrawCall): Body {
  const fixed = posedVertices(call.unit);
  const vertices = Float64Array.from(fixed);
  for (let at = 0; at < vertices.length; at++) vertices[at] /= 65536;
  const all = facesOf(call, fixed, vertices);
  // No camera sees an underside, and many models have a wide plate there.
  const shown = withoutStrays(withoutMarkers(all.filter(({ isMask, normal }) => !isMask && normal[1] > -0.9)));
  const bounds = boundsOf(shown);
  const kept = new Set(shown);
  const matters = (each: BodyFace): boolean =>
    each.isMask ? gapBetween(each.bounds, bounds) === 0 : each.face.corners.every((corner) => outline.has(corner));
  const outline = new Set<number>();
  for (const { face } of shown) for (const corner of face.corners) outline.add(corner);
  const faces = all.filter((each) => kept.has(each) || matters(each));
  return { call, vertices, faces, outline: [...outline], bounds };
}

function facesOf(call: DrawCall, fixed: Int32Array, vertices: Float64Array): BodyFace[] {
  const { mesh, pose, team } = call.unit;
  const live = livePass(call);
  const visible = pose.filter((state) => state.visible).reverse();
  const faces: BodyFace[] = [];
  for (const state of [...visible.filter((each) => !live.pieces(each)), ...visible.filter(live.pieces)]) {
    for (const face of mesh.pieces[state.piece].faces) {
      const { texture, corners } = face;
      const frame = texture && frameNumber(texture, team, live.pieces(state) ? live.tick : 0);
      if (face.fill === 'none' || corners.length < 3 || (texture && frame === undefined)) continue;
      const [x, y, z] = outwardNormal(fixed, corners);
      const length = Math.sqrt(x * x + y * y + z * z);
      if (length === 0) continue;
      const picture = frame === undefined ? undefined : texture?.frames[frame];
      faces.push({
        face,
        piece: state.piece,
        frame,
        picture,
        normal: [x / length, y / length, z / length],
        isBack: false,
        area: length / 2 ** 33,
        isMask: picture ? gapsIn(picture, mesh.transparentTexel) === 'all' : face.color === TRANSPARENT,
        bounds: boundsAround(vertices, corners),
      });
    }
  }
  return FILL_RULES[mesh.engine].twoSided ? [...faces.map(fromBehind), ...faces] : faces;
}

export function fromBehind(face: BodyFace): BodyFace {
  const [x, y, z] = face.normal;
  return { ...face, normal: [-x, -y, -z], isBack: !face.isBack };
}

const gaps = new WeakMap<TextureFrame, 'none' | 'some' | 'all'>();

/** How much of a texture is the transparent index, or its engine's `hole`. */
export function gapsIn(picture: TextureFrame, hole: number | undefined): 'none' | 'some' | 'all' {
  let found = gaps.get(picture);
  if (!found) {
    const { pixels } = picture;
    const hasGaps = pixels.includes(TRANSPARENT) || (hole !== undefined && pixels.includes(hole));
    found = !hasGaps ? 'none' : pixels.every((texel) => texel === TRANSPARENT || texel === hole) ? 'all' : 'some';
    gaps.set(picture, found);
  }
  return found;
}

const noBounds = (): Bounds => ({ least: [Infinity, Infinity, Infinity], most: [-Infinity, -Infinity, -Infinity] });

function boundsAround(vertices: Float64Array, corners: readonly number[]): Bounds {
  const { least, most } = noBounds();
  for (const corner of corners) {
    for (let axis = 0; axis < 3; axis++) {
      least[axis] = Math.min(least[axis], vertices[corner * 3 + axis]);
      most[axis] = Math.max(most[axis], vertices[corner * 3 + axis]);
    }
  }
  return { least, most };
}

export function boundsOf(items: readonly { bounds: Bounds }[]): Bounds {
  const all = noBounds();
  for (const { bounds } of items) extend(all, bounds);
  return all;
}

function extend({ least, most }: Bounds, by: Bounds): void {
  for (let axis = 0; axis < 3; axis++) {
    least[axis] = Math.min(least[axis], by.least[axis]);
    most[axis] = Math.max(most[axis], by.most[axis]);
  }
}

const extentOf = ({ least, most }: Bounds): Vector => [most[0] - least[0], most[1] - least[1], most[2] - least[2]];

/** The length of a box's diagonal. */
export const diagonalOf = (bounds: Bounds): number => Math.sqrt(dot(extentOf(bounds), extentOf(bounds)));

export function gapBetween(a: Bounds, b: Bounds): number {
  let gap = 0;
  for (let axis = 0; axis < 3; axis++) gap = Math.max(gap, a.least[axis] - b.most[axis], b.least[axis] - a.most[axis]);
  return gap;
}

/** Leaves out a ring or disc that shows a range: a piece that is flat, and far wider than all the pieces that are not. */
function withoutMarkers(faces: BodyFace[]): BodyFace[] {
  const byPiece: Bounds[] = [];
  for (const { piece, bounds } of faces) {
    byPiece[piece] ??= noBounds();
    extend(byPiece[piece], bounds);
  }
  const extents = byPiece.map(extentOf);
  const isFlat = ([x, y, z]: Vector): boolean => y < Math.min(x, z) / 20;
  const solid = faces.filter(({ piece }) => !isFlat(extents[piece]));
  if (solid.length === 0 || solid.length === faces.length) return faces;
  const widest = MARKER_WIDTHS * diagonalOf(boundsOf(solid));
  return faces.filter(({ piece }) => !isFlat(extents[piece]) || Math.max(...extents[piece]) < widest);
}

/** Grows the body outward from the middle of its faces, and leaves out all that it never comes near. */
function withoutStrays(faces: BodyFace[]): BodyFace[] {
  if (faces.length === 0) return faces;
  const centers = new Float64Array(faces.length);
  function median(axis: number): number {
    for (const [at, { bounds }] of faces.entries()) centers[at] = (bounds.least[axis] + bounds.most[axis]) / 2;
    return centers.sort()[faces.length >> 1];
  }
  const middle: Bounds['least'] = [median(0), median(1), median(2)];
  const byDistance = faces
    .map((face) => ({ face, distance: gapBetween(face.bounds, { least: middle, most: middle }) }))
    .sort((a, b) => a.distance - b.distance);
  const body = noBounds();
  let reach = Infinity;
  for (const [at, { face, distance }] of byDistance.entries()) {
    // The nearer half is body for certain, which keeps both halves of a thing that is built in two.
    if (at > faces.length / 2 && gapBetween(face.bounds, body) > GAP_SHARE * diagonalOf(body) + GAP_PIXELS) {
      reach = distance;
      break;
    }
    extend(body, face.bounds);
  }
  const strays = new Set(byDistance.filter(({ distance }) => distance >= reach).map(({ face }) => face));
  return strays.size === 0 ? faces : faces.filter((face) => !strays.has(face));
}
