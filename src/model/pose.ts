import type { Mesh, Vector } from './mesh.js';

/** The state of one piece, as a script leaves it. */
export interface PiecePose {
  /** An index into `Mesh.pieces`. */
  piece: number;
  /** Added to the piece's offset: 16.16, in model space. */
  move: Vector;
  /** About X, Y and Z: 0..65535 to a turn. */
  turn: Vector;
  visible: boolean;
  /** False for a live piece, which is drawn anew each frame and is never shaded or filtered. */
  cached: boolean;
  shaded: boolean;
}

/** Every piece of a mesh once, in slot order. Slots are drawn last to first, so the lower slot wins ties in height. */
export type Pose = readonly PiecePose[];

/** How the whole subject is turned: 0..65535 to a turn. */
export interface Orientation {
  heading: number;
  pitch: number;
  bank: number;
}

const ZERO: Vector = [0, 0, 0];

export function restPose(mesh: Mesh): Pose {
  return mesh.pieces.map(({ vertexCount }, piece) => ({
    piece,
    move: ZERO,
    turn: ZERO,
    visible: vertexCount >= 3,
    cached: true,
    shaded: true,
  }));
}
