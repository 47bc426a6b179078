import type { Mesh, Vector } from './mesh.js';
import type { Orientation, PiecePose, Pose } from './pose.js';
import { turnPoints } from './rotate.js';

const UNTURNED: Orientation = { heading: 0, pitch: 0, bank: 0 };

/** Every vertex of the mesh in its posed place, in 16.16. */
export function poseVertices(mesh: Mesh, pose: Pose, orientation: Orientation): Int32Array {
  const points = mesh.vertices.slice();
  const states = statesByPiece(pose);
  // A piece's descendants follow it in the list. Going backwards, each step takes the whole finished subtree along.
  for (let piece = mesh.pieces.length - 1; piece >= 0; piece--) {
    const { attached, firstVertex, subtreeEnd } = mesh.pieces[piece];
    if (attached) step(points, firstVertex * 3, subtreeEnd * 3, mesh, states[piece], orientation);
  }
  return points;
}

/** Where the origin of a piece (an index into `Mesh.pieces`) lies once posed, in 16.16. */
export function pieceOrigin(mesh: Mesh, pose: Pose, piece: number, orientation = UNTURNED): Vector {
  const point = new Int32Array(3);
  if (mesh.pieces[piece].attached) {
    const states = statesByPiece(pose);
    for (let at = piece; at >= 0; at = mesh.pieces[at].parent) step(point, 0, 3, mesh, states[at], orientation);
  }
  return [point[0], point[1], point[2]];
}

function statesByPiece(pose: Pose): PiecePose[] {
  const states = pose.slice();
  for (const state of pose) states[state.piece] = state;
  return states;
}

/** The game rounds after every rotation, so the steps of a chain cannot be folded into one matrix. */
function step(points: Int32Array, start: number, end: number, mesh: Mesh, state: PiecePose, unit: Orientation): void {
  const { piece, move, turn } = state;
  const { heading, pitch, bank } = piece === 0 ? unit : UNTURNED;
  turnPoints(points, start, end, turn[0] + pitch, turn[1] + heading, turn[2] + bank);

  // The root's offset comes after its turn as well, so it does not follow the heading.
  const { offset } = mesh.pieces[piece];
  const x = (offset[0] + move[0]) | 0;
  const y = (offset[1] + move[1]) | 0;
  const z = (offset[2] + move[2]) | 0;
  if ((x | y | z) === 0) return;
  for (let at = start; at < end; at += 3) {
    points[at] += x;
    points[at + 1] += y;
    points[at + 2] += z;
  }
}
