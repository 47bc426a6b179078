import type { Face } from '../model/faces.js';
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

  // The face that is being drawn, and the picture on it if it has one.
  let face: Face;
  let piece: number;
  let picture: TextureFrame | undefined;

  function fillBand(y: number, rows: number, clipped: boolean): void {
    const color = maskColor ?? face.color;
    const stride = picture === undefined ? 1 : slips && picture.width === 128 ? 64 : picture.width;
    if (clipped || !isPlain) fillGeneral(image, y, rows, paintOf(color, stride));
    else if (picture === undefined) {
      if (shade === undefined) fillFlat(image, y, rows, color);
      else fillFlatShaded(image, y, rows, color, shade);
    } else if (textureShade === undefined) fillTextured(image, y, rows, picture.pixels, stride);
    else fillTexturedShaded(image, y, rows, picture.pixels, stride, textureShade);
  }

  function paintOf(color: number, stride: number): Paint {
    const light = pass.light?.(face) ?? 0;
    const stroke = { figure, piece, face, frame: face.texture && frameNumber(face.texture, team, tick) };
    if (!picture) return { texels: Uint8Array.of(color), stride, transparent: -1, shade, light, stroke };
    return {
      texels: picture.pixels,
      stride,
      transparent: mesh.transparentTexel ?? -1,
      shade: textureShade,
      light,
      stroke,
    };
  }

  forEachFace(figure, pass.pieces, (nextFace, itsPiece) => {
    face = nextFace;
    piece = itsPiece;
    picture = undefined;
    const { texture } = face;
    if (maskColor !== undefined || texture === undefined) {
      if (maskColor !== undefined || face.fill !== 'none') scan(image, corners, face.corners, 0, 0, fillBand);
      return;
    }
    const frame = frameNumber(texture, team, tick);
    if (frame === undefined) return;
    picture = texture.frames[frame];
    scan(image, corners, face.corners, picture.width - 1, picture.height - 1, fillBand);
  });
}
