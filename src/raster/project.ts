import type { Vector } from '../model/mesh.js';
import { checkLimit } from '../problems/limits.js';
import { type Box, boxBetween } from './box.js';
import type { Figure, PieceFilter } from './figure.js';
import { CORNER, type Corners } from './records.js';

/** The key of ground level. A Digger gets more room beneath it. */
export const groundKey = (digger: boolean): number => (digger ? 125 : 50);

// Coordinates are floored to whole pixels first, Z after it is negated. Nothing after that is finer than a pixel.

/** The game's view: straight down, with each two pixels of height moving a point one pixel up the screen. */
export function project(vertices: Int32Array, ground: number): Corners {
  const corners = cornersFor(vertices);
  for (let from = 0, to = 0; from < vertices.length; from += 3, to += CORNER) {
    const height = vertices[from + 1] >> 16;
    corners[to] = vertices[from] >> 16;
    corners[to + 1] = (-vertices[from + 2] >> 16) - (height >> 1);
    corners[to + 2] = height + ground;
  }
  return corners;
}

/** The same view at twice the size. Only height gains detail, since it is no longer halved. */
export function projectDoubled(vertices: Int32Array, ground: number): Corners {
  const corners = cornersFor(vertices);
  for (let from = 0, to = 0; from < vertices.length; from += 3, to += CORNER) {
    const height = vertices[from + 1] >> 16;
    corners[to] = 2 * (vertices[from] >> 16);
    corners[to + 1] = 2 * (-vertices[from + 2] >> 16) - height;
    corners[to + 2] = height + ground;
  }
  return corners;
}

/** A structure's shadow, which leans to the right. */
export function projectSlanted(vertices: Int32Array): Corners {
  const corners = cornersFor(vertices);
  for (let from = 0, to = 0; from < vertices.length; from += 3, to += CORNER) {
    const lean = vertices[from + 1] >> 18;
    corners[to] = (vertices[from] >> 16) + lean;
    corners[to + 1] = (-vertices[from + 2] >> 16) - lean;
  }
  return corners;
}

/**
 * For drawing straight to the screen, where the position (in model space) is added before the floor.
 * Every key is 1: all tests pass, and the key plane shows which pixels were written, even with index 1.
 */
export function projectDirect(vertices: Int32Array, position: Vector): Corners {
  const corners = project(
    vertices.map((value, at) => value + position[at % 3]),
    0,
  );
  for (let at = 2; at < corners.length; at += CORNER) corners[at] = 1;
  return corners;
}

export function cornersFor(vertices: ArrayLike<number>): Corners {
  return new Int32Array((vertices.length / 3) * CORNER);
}

/** The game's image: around the hotspot and every vertex of these pieces, used or not, with two pixels to spare. */
export function imageBox(figure: Figure, corners: Corners, pieces: PieceFilter): Box {
  let left = 0;
  let top = 0;
  let right = 0;
  let bottom = 0;
  let lowest = 0;
  let highest = 0;
  for (const state of figure.pose) {
    if (!pieces(state)) continue;
    const { firstVertex, vertexCount } = figure.mesh.pieces[state.piece];
    for (let vertex = firstVertex; vertex < firstVertex + vertexCount; vertex++) {
      const height = figure.vertices[vertex * 3 + 1] >> 16;
      left = Math.min(left, corners[vertex * CORNER]);
      right = Math.max(right, corners[vertex * CORNER]);
      top = Math.min(top, corners[vertex * CORNER + 1]);
      bottom = Math.max(bottom, corners[vertex * CORNER + 1]);
      lowest = Math.min(lowest, height);
      highest = Math.max(highest, height);
    }
  }
  checkLimit('extent', Math.max(right - left, bottom - top, highest - lowest), figure.file);
  return boxBetween(left - 2, top - 2, right + 2, bottom + 2);
}
