// What of a posed model is its body: the faces that the showcase view draws, and fits its picture to.

import type { DrawCall, Unit } from '../../game/unit/draw-call.js';
import { livePass } from '../../game/unit/unit.js';
import { TRANSPARENT } from '../../model/colors.js';
import { FILL_RULES } from '../../model/engines.js';
import { type Face, outwardNormal } from '../../model/mesh.js';
import { frameNumber, type TextureFrame } from '../../model/texture.js';
import { byAxis, dot, lengthOf, scaled, sum, type Vector } from '../../model/vector.js';
import { posedVertices } from '../../raster/draw.js';
import type { Facet, Solid } from '../../raster/world.js';

/** A box in model space, in pixels. */
export interface Bounds {
  least: [number, number, number];
  most: [number, number, number];
}

export interface BodyFace extends Facet {
  owner: Unit;
  face: Face;
  /** An index into `Mesh.pieces`. */
  piece: number;
  /** The texture's frame that it shows, if it has one. */
  frame: number | undefined;
  area: number;
  bounds: Bounds;
}

export interface Body extends Solid<BodyFace> {
  call: DrawCall;
  /** The vertices that the picture is fitted to, and the box around them. */
  outline: number[];
  bounds: Bounds;
}

/** A piece further than this from the rest, as a share of their size and in pixels, is parked there. */
const GAP_SHARE = 0.35;
const GAP_PIXELS = 6;
/** A level piece this many times as wide as all else marks a range. */
const MARKER_WIDTHS = 2.5;

/** With `isGrey`, its team's colour is left out. */
export function bodyOf(call: DrawCall, isGrey = false): Body {
  const fixed = posedVertices(call.unit);
  const vertices = new Float64Array(fixed.length);
  for (let at = 0; at < vertices.length; at++) vertices[at] = fixed[at] / 65536;
  const all = facesOf(call, fixed, vertices, isGrey);
  // No camera sees an underside, and many models have a wide plate there.
  const shown = withoutStrays(withoutMarkers(all.filter(({ isMask, normal }) => !isMask && normal[1] > -0.9)));
  const bounds = boundsOf(shown);
  const isShown = new Uint8Array(fixed.length / 3);
  const outline: number[] = [];
  for (const { corners } of shown) {
    for (const corner of corners) {
      if (!isShown[corner]) outline.push(corner);
      isShown[corner] = 1;
    }
  }
  const faces = all.filter((each) =>
    each.isMask ? gapBetween(each.bounds, bounds) === 0 : each.corners.every((corner) => isShown[corner]),
  );
  const { fractionLeft, file, mesh } = call.unit;
  if (fractionLeft > 0) {
    const level = heightOfShare(faces, 1 - fractionLeft);
    for (const face of faces) face.builtLevel = level;
  }
  return { call, vertices, faces, outline, bounds, file, hole: mesh.transparentTexel };
}

/** In the game's order. */
function facesOf(call: DrawCall, fixed: Int32Array, vertices: Float64Array, isGrey: boolean): BodyFace[] {
  const { mesh, pose, team } = call.unit;
  const live = livePass(call);
  const visible = pose.filter((state) => state.visible).reverse();
  const faces: BodyFace[] = [];
  for (const state of [...visible.filter((each) => !live.pieces(each)), ...visible.filter(live.pieces)]) {
    for (const face of mesh.pieces[state.piece].faces) {
      const { texture, corners, color } = face;
      const frame = texture && frameNumber(texture, team, live.pieces(state) ? live.tick : 0);
      if (face.fill === 'none' || corners.length < 3 || (texture && frame === undefined)) continue;
      const outward = outwardNormal(fixed, corners);
      const length = lengthOf(outward);
      if (length === 0) continue;
      const picture = frame === undefined ? undefined : texture?.frames[frame];
      const gaps = picture ? gapsIn(picture, mesh.transparentTexel) : color === TRANSPARENT ? 'all' : 'none';
      faces.push({
        owner: call.unit,
        face,
        piece: state.piece,
        frame,
        corners,
        picture,
        color,
        palette: call.colors.palette,
        normal: scaled(outward, 1 / length),
        isBack: false,
        area: length / 2 ** 33,
        hasGaps: gaps !== 'none',
        isMask: gaps === 'all',
        hasTeamColor: texture?.kind === 'team',
        isGrey: isGrey && texture?.kind === 'team',
        builtLevel: Infinity,
        bounds: boundsAround(vertices, corners),
      });
    }
  }
  const fromBehind = (face: BodyFace): BodyFace => ({ ...face, normal: scaled(face.normal, -1), isBack: true });
  return FILL_RULES[mesh.engine].twoSided ? [...faces.map(fromBehind), ...faces] : faces;
}

/** The height under which this share of the surface lies. Undersides, which never show, do not count. */
export function heightOfShare(faces: readonly BodyFace[], share: number): number {
  const levels = faces
    .filter(({ isMask, normal }) => !isMask && normal[1] > -0.5)
    .map(({ bounds, area }) => ({ height: (bounds.least[1] + bounds.most[1]) / 2, area }))
    .sort((a, b) => a.height - b.height);
  let left = share * levels.reduce((total, { area }) => total + area, 0);
  for (const { height, area } of levels) {
    left -= area;
    if (left <= 0) return height - 0.5;
  }
  return 0;
}

/** The texels of each face that `lightnessOf` looks at. */
const PROBES = 8;

/** The mean of its colours, from 0 to 1. */
export function lightnessOf({ faces }: Body): number {
  let [total, weight] = [0, 0];
  for (const { picture, color, palette, area, normal, isMask } of faces) {
    for (let probe = 0; probe < PROBES && !isMask && normal[1] > -0.5; probe++) {
      const entry =
        4 * (picture ? picture.pixels[Math.floor(((probe * 0.618 + 0.3) % 1) * picture.pixels.length)] : color);
      total += area * (Math.max(palette[entry], palette[entry + 1], palette[entry + 2]) / 255);
      weight += area;
    }
  }
  return weight > 0 ? total / weight : 1;
}

/** A body to which others can be joined. */
export function nothingOf(body: Body): Body {
  return { ...body, vertices: new Float64Array(), faces: [], outline: [], bounds: noBounds() };
}

/** One body with another added, which is moved by `offset`. */
export function joined(first: Body, second: Body, offset: Vector): Body {
  const vertices = new Float64Array(first.vertices.length + second.vertices.length);
  vertices.set(first.vertices);
  vertices.set(
    second.vertices.map((value, at) => value + offset[at % 3]),
    first.vertices.length,
  );
  const renumbered = (some: readonly number[]): number[] => some.map((vertex) => vertex + first.vertices.length / 3);
  const moved = ({ least, most }: Bounds): Bounds => ({ least: [...sum(least, offset)], most: [...sum(most, offset)] });
  const added = second.faces.map((face) => ({
    ...face,
    corners: renumbered(face.corners),
    bounds: moved(face.bounds),
    builtLevel: face.builtLevel + offset[1],
  }));
  return {
    ...first,
    vertices,
    faces: [...first.faces, ...added],
    outline: [...first.outline, ...renumbered(second.outline)],
    bounds: boundsOf([first, { bounds: moved(second.bounds) }]),
  };
}

export const pointOf = ({ vertices }: Body, vertex: number): Vector => [
  vertices[vertex * 3],
  vertices[vertex * 3 + 1],
  vertices[vertex * 3 + 2],
];

const gaps = new WeakMap<TextureFrame, 'none' | 'some' | 'all'>();

/** How much of a texture is the transparent index, or its engine's `hole`. */
function gapsIn(picture: TextureFrame, hole: number | undefined): 'none' | 'some' | 'all' {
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
  const bounds = noBounds();
  const { least, most } = bounds;
  for (const corner of corners) {
    for (let axis = 0; axis < 3; axis++) {
      least[axis] = Math.min(least[axis], vertices[corner * 3 + axis]);
      most[axis] = Math.max(most[axis], vertices[corner * 3 + axis]);
    }
  }
  return bounds;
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

const MOST_POLLED = 41;

/** Grows the body outward from the middle of its faces, and leaves out all that it never comes near. */
function withoutStrays(faces: BodyFace[]): BodyFace[] {
  if (faces.length === 0) return faces;
  // Some of the faces tell the middle as well as all do.
  const stride = Math.ceil(faces.length / MOST_POLLED);
  const polled = faces.filter((_, at) => at % stride === 0);
  const median = (value: (bounds: Bounds) => number): number =>
    polled.map(({ bounds }) => value(bounds)).sort((a, b) => a - b)[polled.length >> 1];
  const point: Bounds['least'] = [...byAxis((axis) => median(({ least, most }) => (least[axis] + most[axis]) / 2))];
  const middle = { least: point, most: point };
  const distances = faces.map(({ bounds }) => gapBetween(bounds, middle));

  // The nearer half is body for certain, which keeps both halves of a thing that is built in two.
  const certain = median((bounds) => gapBetween(bounds, middle));
  const body = boundsOf(faces.filter((_, at) => distances[at] <= certain));
  const isNear = ({ bounds }: BodyFace): boolean =>
    gapBetween(bounds, body) <= GAP_SHARE * diagonalOf(body) + GAP_PIXELS;
  if (faces.every(isNear)) return faces;
  const outward = Array.from(faces.keys()).sort((a, b) => distances[a] - distances[b]);
  for (const next of outward) {
    if (!isNear(faces[next])) return faces.filter((_, at) => distances[at] < distances[next]);
    extend(body, faces[next].bounds);
  }
  return faces;
}
