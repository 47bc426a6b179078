import type { Face } from '../model/faces.js';
import type { Figure } from './figure.js';

/** For each vertex x and y on the screen, in game pixels but not rounded, and a depth that grows toward the viewer. */
export type Points = Float64Array;

/** How a thumbnail sees its subject. */
export interface Camera {
  view(vertices: Int32Array): Points;
  /** The depth at which the level plane at `height` crosses the screen's row `y`. */
  planeDepth(height: number, y: number): number;
  /** A portrait has true depth for every subject, and its own light in place of the game's shading. */
  portrait: boolean;
  light?(figure: Figure, face: Face): number;
}

/** A camera for a parallel view, in which each pixel of height moves a point this far right and down. */
function parallelCamera(right: number, down: number): Camera {
  return {
    view(vertices) {
      const points = new Float64Array(vertices.length);
      for (let at = 0; at < vertices.length; at += 3) {
        const height = vertices[at + 1] / 65536;
        points[at] = vertices[at] / 65536 + height * right;
        points[at + 1] = height * down - vertices[at + 2] / 65536;
        points[at + 2] = height;
      }
      return points;
    },
    planeDepth: (height) => height,
    portrait: false,
  };
}

export const GAME_CAMERA = parallelCamera(0, -1 / 2);
/** Sees a structure's shadow. */
export const SLANTED_CAMERA = parallelCamera(1 / 4, -1 / 4);
