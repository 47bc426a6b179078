import type { Face } from '../model/mesh.js';
import { frameNumber } from '../model/texture.js';
import { checkLimit } from '../problems/limits.js';
import type { Figure, PieceFilter } from './figure.js';
import { fillGeneral } from './general-span.js';
import { type Image, NO_KEYS } from './image.js';
import type { Corners } from './records.js';
import { scanner } from './scan.js';
import { fillFlat, fillFlatShaded, fillTextured, fillTexturedShaded } from './spans.js';

/** One pass over a figure's pieces. */
export interface Pass {
  pieces: PieceFilter;
  /** The tick that running textures show. A cached image keeps that of tick 0. */
  tick: number;
  /** The shade table, if the corners' shade rows are to be used. */
  shade?: Uint8Array;
  /** A face's brightness, for an image with a light plane. */
  light?: (face: Face) => number;
}

/** Visits faces in the game's order: pieces from the last slot to the first, and in each its sorted faces. */
export function forEachFace(figure: Figure, pieces: PieceFilter, visit: (face: Face, piece: number) => void): void {
  for (let slot = figure.pose.length - 1; slot >= 0; slot--) {
    const state = figure.pose[slot];
    if (pieces(state)) for (const face of figure.mesh.pieces[state.piece].faces) visit(face, state.piece);
  }
}

export function drawFaces(image: Image, figure: Figure, corners: Corners, pass: Pass): void {
  let painted = 0;
  forEachFace(figure, pass.pieces, (face, piece) => {
    if (face.fill === 'none' || !drawFace(image, figure, corners, pass, face, piece)) return;
    painted += scanner.area;
    checkLimit('overdraw', painted, figure.file);
  });
}

function drawFace(image: Image, figure: Figure, corners: Corners, pass: Pass, face: Face, piece: number): boolean {
  const { texture } = face;
  const frame = texture && frameNumber(texture, figure.team, pass.tick);
  const picture = frame === undefined ? undefined : texture?.frames[frame];
  if (texture && !picture) return false;
  const width = picture ? picture.width : 1;
  if (!scanner.scan(image, corners, face.corners, width - 1, picture ? picture.height - 1 : 0)) return false;

  // Two slips in the game's loops for images without keys: textures go unshaded, and 128 wide is read as 64.
  const slips = picture !== undefined && image.keyMask === NO_KEYS;
  const shade = slips ? undefined : pass.shade;
  const stride = slips && width === 128 ? 64 : width;
  const transparent = picture ? (figure.mesh.transparentTexel ?? -1) : -1;

  if (image.origins || image.lights || transparent >= 0) {
    const texels = picture ? picture.pixels : Uint8Array.of(face.color);
    const light = pass.light ? pass.light(face) : 0;
    fillGeneral(image, scanner, { texels, stride, transparent, shade, light, stroke: { figure, piece, face, frame } });
  } else if (picture) {
    if (shade) fillTexturedShaded(image, scanner, picture.pixels, stride, shade);
    else fillTextured(image, scanner, picture.pixels, stride);
  } else if (shade) fillFlatShaded(image, scanner, face.color, shade);
  else fillFlat(image, scanner, face.color);
  return true;
}
