import type { Face } from '../model/faces.js';
import type { MeshPiece } from '../model/mesh.js';
import type { Figure, PieceFilter } from './figure.js';
import { CORNER, type Corners } from './records.js';

/** The light's direction is not of unit length, and its X is held in single precision. */
const LIGHT_X = Math.fround(-0.8);
const LIGHT_Y = 1;
const LIGHT_Z = 0.25;
const UNSHADED_ROW = 15;

/** Writes each corner's row of the shade table. The light is fixed to the screen, so turning a piece changes them. */
export function assignShadeRows(figure: Figure, corners: Corners, pieces: PieceFilter): void {
  // For each vertex, the sum of its faces' normals and their count. The array rounds each sum as the game does.
  const sums = new Float32Array(corners.length);
  for (const state of figure.pose) {
    if (!pieces(state)) continue;
    const piece = figure.mesh.pieces[state.piece];
    if (state.shaded) for (const face of piece.faces) addNormal(sums, face, figure.vertices);
    writeRows(corners, sums, piece, state.shaded);
  }
}

/**
 * The normal comes from the first three corners, and points into the model. If one repeats it is (0, 1, 0). Collinear
 * corners give NaN, which spreads to every face around them.
 */
function addNormal(sums: Float32Array, { corners, overrun }: Face, vertices: Int32Array): void {
  let x = 0;
  let y = 1;
  let z = 0;
  const three = overrun ? corners.concat(overrun) : corners;
  if (three.length >= 3 && three[0] !== three[1] && three[1] !== three[2] && three[0] !== three[2]) {
    const first = three[0] * 3;
    const middle = three[1] * 3;
    const last = three[2] * 3;
    const ax = Math.fround((vertices[first] - vertices[middle]) | 0);
    const ay = Math.fround((vertices[first + 1] - vertices[middle + 1]) | 0);
    const az = Math.fround((vertices[first + 2] - vertices[middle + 2]) | 0);
    const bx = Math.fround((vertices[last] - vertices[middle]) | 0);
    const by = Math.fround((vertices[last + 1] - vertices[middle + 1]) | 0);
    const bz = Math.fround((vertices[last + 2] - vertices[middle + 2]) | 0);
    const cx = Math.fround(ay * bz - az * by);
    const cy = Math.fround(az * bx - ax * bz);
    const cz = Math.fround(ax * by - ay * bx);
    const length = Math.sqrt(cx * cx + cy * cy + cz * cz);
    x = Math.fround(cx / length);
    y = Math.fround(cy / length);
    z = Math.fround(cz / length);
  }
  for (const vertex of corners) {
    sums[vertex * CORNER] += x;
    sums[vertex * CORNER + 1] += y;
    sums[vertex * CORNER + 2] += z;
    sums[vertex * CORNER + 3] += 1;
  }
}

function writeRows(
  corners: Corners,
  sums: Float32Array,
  { firstVertex, vertexCount }: MeshPiece,
  shaded: boolean,
): void {
  for (let at = firstVertex * CORNER; at < (firstVertex + vertexCount) * CORNER; at += CORNER) {
    // The mean normal is not brought back to unit length.
    const count = sums[at + 3];
    const x = Math.fround(sums[at] / count);
    const y = Math.fround(sums[at + 1] / count);
    const z = Math.fround(sums[at + 2] / count);
    // The mask truncates, makes NaN row 0, and wraps lit faces, whose product is negative, to the bright rows 26..31.
    corners[at + 3] = shaded ? (5 * (x * LIGHT_X + y * LIGHT_Y + z * LIGHT_Z)) & 31 : UNSHADED_ROW;
  }
}
