import type { Face } from '../model/faces.js';
import type { Figure } from './figure.js';

/** One face being drawn. */
export interface Stroke {
  figure: Figure;
  /** An index into `Mesh.pieces`. */
  piece: number;
  face: Face;
  /** The texture's frame, if the face has one. */
  frame: number | undefined;
}

/** What a face wrote to one pixel. */
export interface Sample {
  stroke: Stroke;
  /** The position in the texture's frame, row by row. */
  texel: number;
  /** The palette index before shading. */
  color: number;
  shadeRow: number | undefined;
  key: number | undefined;
}

/** A step that changed a pixel, or made it, after the faces were drawn. */
export type Effect = 'filtered' | 'construction' | 'outline' | 'water' | 'cut' | 'shadow' | 'cloak';

/** All that went into a pixel. Steps wrap what was there in a list, which a reader flattens. */
export type Origin = Sample | Effect | undefined | readonly Origin[];
