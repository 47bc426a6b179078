import { type PosedMesh, visiblePieces } from '../../model/pose.js';
import { dot, radians, type Vector } from '../../model/vector.js';
import { forEachFace } from '../../raster/draw.js';

/** For each vertex x and y on the screen, in game pixels but not rounded, and a depth that grows toward the viewer. */
export type Points = Float64Array;

/** How a thumbnail sees its subject. */
export interface Camera {
  view(vertices: Int32Array): Points;
  /** The depth at which the level plane at `height` crosses the screen's row `y`. */
  planeDepth(height: number, y: number): number;
}

/** A parallel view, in which each pixel of height moves a point this far right and down. */
export function parallelCamera(right: number, down: number): Camera {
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
  };
}

/** The directions of a camera, in model space. */
export interface Axes {
  right: Vector;
  up: Vector;
  toViewer: Vector;
}

/** In degrees. At azimuth 0 the viewer is where the game's is, and a greater one walks round to the right. */
export function axesAt(azimuth: number, elevation: number): Axes {
  const [sinAround, cosAround] = [Math.sin(radians(azimuth)), Math.cos(radians(azimuth))];
  const [sinUp, cosUp] = [Math.sin(radians(elevation)), Math.cos(radians(elevation))];
  return {
    right: [cosAround, 0, sinAround],
    up: [-sinAround * sinUp, cosUp, cosAround * sinUp],
    toViewer: [sinAround * cosUp, sinUp, -cosAround * cosUp],
  };
}

export interface Sphere {
  center: Vector;
  radius: number;
}

/** A view in perspective of a sphere's centre, from this many of its radii away. */
export function perspectiveCamera({ right, up, toViewer }: Axes, { center, radius }: Sphere, radii: number): Camera {
  const distance = radii * radius;
  // The inverse of distance is what stays linear across a face on the screen. This form of it is in about pixels.
  const depthOf = (nearness: number): number => distance * (nearness - 1);
  return {
    view(vertices) {
      const points = new Float64Array(vertices.length);
      for (let at = 0; at < vertices.length; at += 3) {
        const point: Vector = [
          vertices[at] / 65536 - center[0],
          vertices[at + 1] / 65536 - center[1],
          vertices[at + 2] / 65536 - center[2],
        ];
        // Only a vertex that no face shows can come nearer than this.
        const nearness = distance / Math.max(distance - dot(point, toViewer), radius);
        points[at] = dot(point, right) * nearness;
        points[at + 1] = -dot(point, up) * nearness;
        points[at + 2] = depthOf(nearness);
      }
      return points;
    },
    planeDepth(height, y) {
      const cameraHeight = center[1] + distance * toViewer[1] - height;
      return cameraHeight <= 0 ? Infinity : depthOf((distance * toViewer[1] + y * up[1]) / cameraHeight);
    },
  };
}

/** A sphere around the faces that draw something. `vertices` has the posed ones of each mesh. */
export function enclose(meshes: readonly PosedMesh[], vertices: readonly Int32Array[]): Sphere {
  const least = [Infinity, Infinity, Infinity];
  const most = [-Infinity, -Infinity, -Infinity];
  meshes.forEach((posed, at) => {
    forEachFace(posed, visiblePieces, ({ fill, corners }) => {
      if (fill === 'none' || corners.length < 3) return;
      for (const vertex of corners) {
        for (let axis = 0; axis < 3; axis++) {
          least[axis] = Math.min(least[axis], vertices[at][vertex * 3 + axis] / 65536);
          most[axis] = Math.max(most[axis], vertices[at][vertex * 3 + axis] / 65536);
        }
      }
    });
  });
  if (least[0] === Infinity) return { center: [0, 0, 0], radius: 1 };
  const half: Vector = [(most[0] - least[0]) / 2, (most[1] - least[1]) / 2, (most[2] - least[2]) / 2];
  return {
    center: [least[0] + half[0], least[1] + half[1], least[2] + half[2]],
    radius: Math.max(1, Math.sqrt(dot(half, half))),
  };
}
