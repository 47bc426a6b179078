import type { Face } from '../../src/model/mesh.js';
import { restPose, visiblePieces, ZERO } from '../../src/model/pose.js';
import type { Texture } from '../../src/model/texture.js';
import { drawFaces, type Projection, project } from '../../src/raster/draw.js';
import type { Image } from '../../src/raster/image.js';
import { copyOut, words } from '../../src/raster/memory.js';
import { subjectOf } from './subjects.js';

export type Point = { x: number; y: number; key?: number; row?: number };

interface Paint {
  color?: number;
  texture?: Texture;
  shade?: Uint8Array;
  times?: number;
  tolerance?: number;
  hole?: number;
}

/** Draws one polygon whose corners are given in the image's own pixels, inside a `scope`. */
export function paintPolygon(image: Image, points: Point[], paint: Paint) {
  const { color, texture, shade, times = 1, tolerance, hole } = paint;
  const bare = subjectOf({ name: 'one', vertices: points.map(() => [0, 0, 0]) }).mesh;
  const face = { index: 0, corners: points.map((_, i) => i), fill: texture ? 'texture' : 'color', color, texture };
  const mesh = {
    ...bare,
    transparentTexel: hole,
    pieces: [{ ...bare.pieces[0], faces: Array<Face>(times).fill(face as unknown as Face) }],
  };
  const pose = restPose(mesh).map((state) => ({ ...state, visible: true }));
  const corners = Int32Array.from(
    points.flatMap(({ x, y, key = 0, row = 0 }) => [x + image.left, y + image.top, key, row]),
  );
  const projection = project(
    { name: '', file: 'one.3do', mesh, pose, steps: [], turn: ZERO, team: 0 },
    { kind: 'given', corners },
  );
  drawFaces(image, projection, { pieces: visiblePieces, tick: 0, shade, tolerance });
}

export const colorsOf = ({ colors, width, height }: Image) => copyOut(colors, width * height);

export const keysOf = ({ keys, width, height }: Image) => new Uint16Array(copyOut(keys, width * height * 2).buffer);

/** x, y, key and shade row of each vertex. */
export const cornersOf = ({ drawable, corners }: Projection) =>
  Array.from(drawable.mesh.vertices.subarray(0, drawable.mesh.vertices.length / 3), (_, vertex) => [
    ...words.subarray((corners >> 2) + vertex * 4, (corners >> 2) + vertex * 4 + 4),
  ]);
