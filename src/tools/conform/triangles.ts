import { TRANSPARENT } from '../../model/colors.js';
import type { Bitmap, Face } from './art.js';

interface Options {
  /** The corner that the fan starts from. */
  from?: number;
  /** Whether anticlockwise triangles are drawn too. */
  both?: boolean;
  /** Where in a pixel it is sampled. */
  sample?: readonly [number, number];
  texture?: Bitmap;
}

/** Keeps a sample off the edges, so that the left and top ones count as inside. */
const NUDGE = [1e-5, 1e-8];

/** What an ordinary rasterizer makes of faces on the ground, right of and below the origin. The game has no such thing. */
export function asTriangles(faces: readonly Face[], { from = 0, both, sample = [0, 0], texture }: Options): Bitmap {
  const extent = (axis: number): number => Math.max(...faces.flatMap(({ points }) => points.map((p) => p[axis]))) + 1;

  function paint(column: number, row: number): number {
    const [x, y] = [column, row].map((value, axis) => value + sample[axis] + NUDGE[axis]);
    for (const { points, color = 0 } of faces) {
      for (let next = 1; next + 1 < points.length; next++) {
        const corners = [0, next, next + 1].map((step) => (from + step) % points.length);
        const areas = corners.map((_, i) => {
          const [[ax, , ay], [bx, , by]] = [1, 2].map((step) => points[corners[(i + step) % 3]]);
          return (ax - x) * (by - y) - (ay - y) * (bx - x);
        });
        if (!areas.every((area) => area > 0) && !(both && areas.every((area) => area < 0))) continue;
        if (!texture) return color;
        const texel = (ends: number[], size: number): number =>
          Math.floor(
            (areas.reduce((sum, area, i) => sum + area * ends[corners[i]], 0) * (size - 1)) /
              (areas[0] + areas[1] + areas[2]),
          );
        return texture.paint(texel([0, 1, 1, 0], texture.width), texel([0, 0, 1, 1], texture.height));
      }
    }
    return TRANSPARENT;
  }
  return { width: extent(0), height: extent(2), paint };
}
