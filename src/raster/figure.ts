import type { Mesh } from '../model/mesh.js';
import type { PiecePose, Pose } from '../model/pose.js';

/** A posed model, ready to draw. */
export interface Figure {
  name: string;
  /** The model's file, for messages. */
  file: string;
  mesh: Mesh;
  pose: Pose;
  /** The mesh's vertices in their posed places, in 16.16. */
  vertices: Int32Array;
  team: number;
}

/** Chooses the pieces of one pass. */
export type PieceFilter = (state: PiecePose) => boolean;

export const visiblePieces: PieceFilter = (state) => state.visible;
export const cachedPieces: PieceFilter = (state) => state.visible && state.cached;
export const livePieces: PieceFilter = (state) => state.visible && !state.cached;
