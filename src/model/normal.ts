import type { Vector } from './mesh.js';

/** Points out of the model, and is not of unit length. Newell's sum suits faces that are bent or repeat a corner. */
export function outwardNormal(vertices: Int32Array, corners: readonly number[]): Vector {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let i = 0; i < corners.length; i++) {
    const p = corners[i] * 3;
    const q = corners[(i + 1) % corners.length] * 3;
    x += (vertices[p + 1] - vertices[q + 1]) * (vertices[p + 2] + vertices[q + 2]);
    y += (vertices[p + 2] - vertices[q + 2]) * (vertices[p] + vertices[q]);
    z += (vertices[p] - vertices[q]) * (vertices[p + 1] + vertices[q + 1]);
  }
  return [x, y, z];
}
