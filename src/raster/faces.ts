import type { Face } from '../model/mesh.js';
import { frameNumber, type TextureFrame } from '../model/texture.js';
import type { Figure, PieceFilter } from './figure.js';
import { fillGeneral, type Paint } from './general-span.js';
import { type Image, NO_KEYS } from './image.js';
import type { Corners } from './records.js';
import { scan } from './scan.js';
import { fillFlat, fillFlatShaded, fillTextured, fillTexturedShaded } from './spans.js';

/** One pass over a figure's pieces. */
export interface Pass {
  pieces: PieceFilter;
  /** The tick that running textures show. A cached image keeps that of tick 0. */
  tick: number;
  /** The shade table, if the corners' shade rows are to be used. */
  shade?: Uint8Array;
  /** Fills every face with this colour, whatever it would draw. */
  color?: number;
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
  const { team, mesh } = figure;
  const { tick, shade, color: maskColor } = pass;
  const isPlain = image.scratchAt >= 0 && !image.origins && !image.lights && mesh.transparentTexel === undefined;
  // Two slips in the game's loops for images without keys: textures go unshaded, and 128 wide is read as 64.
  const slips = image.keyMask === NO_KEYS;
  const textureShade = slips ? undefined : shade;

  function drawFlat(face: Face, piece: number, color: number): void {
    const spansEnd = scan(image, corners, face.corners, 0, 0);
    if (spansEnd === 0) return;
    if (!isPlain)
      drawGeneral(face, piece, spansEnd, { texels: Uint8Array.of(color), stride: 1, transparent: -1, shade });
    else if (shade) fillFlatShaded(image, spansEnd, color, shade);
    else fillFlat(image, spansEnd, color);
  }

  function drawTextured(face: Face, piece: number, { width, height, pixels }: TextureFrame): void {
    const spansEnd = scan(image, corners, face.corners, width - 1, height - 1);
    if (spansEnd === 0) return;
    const stride = slips && width === 128 ? 64 : width;
    if (!isPlain) {
      const transparent = mesh.transparentTexel ?? -1;
      drawGeneral(face, piece, spansEnd, { texels: pixels, stride, transparent, shade: textureShade });
    } else if (textureShade) fillTexturedShaded(image, spansEnd, pixels, stride, textureShade);
    else fillTextured(image, spansEnd, pixels, stride);
  }

  function drawGeneral(face: Face, piece: number, spansEnd: number, paint: Paint): void {
    const frame = face.texture && frameNumber(face.texture, team, tick);
    fillGeneral(image, spansEnd, paint, pass.light?.(face) ?? 0, { figure, piece, face, frame });
  }

  forEachFace(figure, pass.pieces, (face, piece) => {
    const { texture } = face;
    if (maskColor !== undefined) drawFlat(face, piece, maskColor);
    else if (texture !== undefined) {
      const frame = frameNumber(texture, team, tick);
      if (frame !== undefined) drawTextured(face, piece, texture.frames[frame]);
    } else if (face.fill !== 'none') drawFlat(face, piece, face.color);
  });
}
