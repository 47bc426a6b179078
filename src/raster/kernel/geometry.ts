// From a mesh's vertices to the corners that the scan converter takes: posing, projection and shade rows.

import { cos, sin } from './math';
import { Corner, Face, faceAfter, item, partAt, Vertex, vertexOf } from './records';

/** The game's constant, which is not quite 2π / 65536. */
const RADIANS_PER_UNIT: f64 = 9.587379924285e-5;

/** Turns a run of vertices, and then moves it. */
@unmanaged
class Step {
  firstVertex: i32;
  endVertex: i32;
  turnX: i32;
  turnY: i32;
  turnZ: i32;
  moveX: i32;
  moveY: i32;
  moveZ: i32;
}

/** The last step turns further by the three angles. The game rounds after every rotation, so no matrix can stand for the steps. */
export function pose(vertices: usize, steps: usize, stepCount: i32, turnX: i32, turnY: i32, turnZ: i32): void {
  for (let i = 0; i < stepCount; i++) {
    const step = item<Step>(steps, i);
    const first = vertices + step.firstVertex * offsetof<Vertex>();
    const end = vertices + step.endVertex * offsetof<Vertex>();
    const isLast = i === stepCount - 1;
    rotate(first, end, offsetof<Vertex>('x'), offsetof<Vertex>('y'), <i16>(step.turnZ + (isLast ? turnZ : 0)));
    rotate(first, end, offsetof<Vertex>('y'), offsetof<Vertex>('z'), <i16>(step.turnX + (isLast ? turnX : 0)));
    rotate(first, end, offsetof<Vertex>('x'), offsetof<Vertex>('z'), <i16>(step.turnY + (isLast ? turnY : 0)));
    const move = i32x4(step.moveX, step.moveY, step.moveZ, 0);
    if (!v128.any_true(move)) continue;
    for (let at = first; at < end; at += offsetof<Vertex>()) v128.store(at, i32x4.add(v128.load(at), move));
  }
}

/** Rotates the pair of coordinates at two offsets in each vertex. */
function rotate(first: usize, end: usize, pOffset: usize, qOffset: usize, angle: i16): void {
  if (angle === 0) return;
  const c = f64x2.splat(cos(angle * RADIANS_PER_UNIT));
  const s = f64x2.mul(f64x2.splat(sin(angle * RADIANS_PER_UNIT)), f64x2(-1, 1));
  // The game rounds to nearest, ties to even, and wraps to 32 bits. So does adding this, in the low word of the sum.
  const rounder = f64x2.splat(6755399441055744);
  for (let at = first; at < end; at += offsetof<Vertex>()) {
    const pq = f64x2.convert_low_i32x4_s(v128.load32_lane(at + qOffset, v128.load32_zero(at + pOffset), 1));
    const turned = f64x2.add(f64x2.add(f64x2.mul(pq, c), f64x2.mul(v128.shuffle<f64>(pq, pq, 1, 0), s)), rounder);
    v128.store32_lane(at + pOffset, turned, 0);
    v128.store32_lane(at + qOffset, turned, 2);
  }
}

// Every projection floors to whole pixels first, and Z only after it is negated.

/** The game's view: straight down, with each two pixels of height moving a point one pixel up the screen. */
export function project(vertices: usize, corners: usize, count: i32, groundKey: i32): void {
  const end = vertices + count * offsetof<Vertex>();
  for (; vertices < end; vertices += offsetof<Vertex>(), corners += offsetof<Corner>()) {
    const vertex = changetype<Vertex>(vertices);
    const height = vertex.y >> 16;
    setCorner(corners, 0, vertex.x >> 16, (-vertex.z >> 16) - (height >> 1), height + groundKey);
  }
}

/** The same view at twice the size. Only height gains detail, since it is no longer halved. */
export function projectDoubled(vertices: usize, corners: usize, count: i32, groundKey: i32): void {
  for (let i = 0; i < count; i++) {
    const vertex = item<Vertex>(vertices, i);
    const height = vertex.y >> 16;
    setCorner(corners, i, 2 * (vertex.x >> 16), 2 * (-vertex.z >> 16) - height, height + groundKey);
  }
}

/** A structure's shadow, which leans to the right. */
export function projectSlanted(vertices: usize, corners: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    const vertex = item<Vertex>(vertices, i);
    const lean = vertex.y >> 18;
    setCorner(corners, i, (vertex.x >> 16) + lean, (-vertex.z >> 16) - lean, 0);
  }
}

/**
 * For drawing straight to the screen, where the position (in model space) is added before the floor.
 * Every key is 1: all tests pass, and the keys show which pixels were written, even with index 1.
 */
export function projectDirect(vertices: usize, corners: usize, count: i32, x: i32, y: i32, z: i32): void {
  for (let i = 0; i < count; i++) {
    const vertex = item<Vertex>(vertices, i);
    setCorner(corners, i, (vertex.x + x) >> 16, (-(vertex.z + z) >> 16) - ((vertex.y + y) >> 17), 1);
  }
}

function setCorner(corners: usize, index: i32, x: i32, y: i32, key: i32): void {
  const corner = item<Corner>(corners, index);
  corner.x = x;
  corner.y = y;
  corner.key = key;
  corner.shadeRow = 0;
}

/** Writes the least x, y and height of some parts' vertices, a spare word, and the greatest. Each starts at 0. */
export function measure(vertices: usize, corners: usize, parts: usize, partCount: i32, result: usize): void {
  let least = i32x4.splat(0);
  let greatest = least;
  for (let i = 0; i < partCount; i++) {
    const part = partAt(parts, i);
    for (let at = part.firstVertex, end = at + part.vertexCount; at < end; at++) {
      const corner = v128.load(changetype<usize>(item<Corner>(corners, at)));
      const point = i32x4.replace_lane(corner, 2, item<Vertex>(vertices, at).y >> 16);
      least = i32x4.min_s(least, point);
      greatest = i32x4.max_s(greatest, point);
    }
  }
  v128.store(result, least);
  v128.store(result, greatest, 16);
}

/** The light's direction is not of unit length, and its X is held in single precision. */
const LIGHT_X: f64 = <f32>-0.8;
const LIGHT_Y: f64 = 1;
const LIGHT_Z: f64 = 0.25;
const UNSHADED_ROW = 15;

/**
 * Gives each corner of a part its row of the shade table. The light is fixed to the screen, so turning a piece changes
 * them. `sums` has 16 zero bytes for each vertex of the mesh: the sum of its faces' normals, and their count.
 */
export function shadePart(vertices: usize, corners: usize, sums: usize, parts: usize, index: i32, lit: bool): void {
  const part = partAt(parts, index);
  let face = changetype<Face>(part.faces);
  for (let i = 0; lit && i < part.faceCount; i++, face = faceAfter(face)) {
    const normal = normalOf(face, vertices);
    for (let corner = 0; corner < face.cornerCount; corner++) {
      const sum = sums + vertexOf(face, corner) * 16;
      v128.store(sum, f32x4.add(v128.load(sum), normal));
    }
  }
  for (let at = part.firstVertex, end = at + part.vertexCount; at < end; at++) {
    item<Corner>(corners, at).shadeRow = lit ? shadeRowOf(v128.load(sums + at * 16)) : UNSHADED_ROW;
  }
}

/**
 * The normal, and a count of 1. It comes from the first three corners, and points into the model. If one repeats it is
 * (0, 1, 0). Collinear corners give NaN, which spreads to every face around them. The game works in double precision,
 * and keeps each result in single.
 */
function normalOf(face: Face, vertices: usize): v128 {
  const first = vertexOf(face, 0);
  const middle = vertexOf(face, 1);
  const last = vertexOf(face, 2);
  if (face.listed < 3 || first === middle || middle === last || first === last) return f32x4(0, 1, 0, 1);
  const p = item<Vertex>(vertices, first);
  const q = item<Vertex>(vertices, middle);
  const r = item<Vertex>(vertices, last);
  const ax = single(p.x - q.x);
  const ay = single(p.y - q.y);
  const az = single(p.z - q.z);
  const bx = single(r.x - q.x);
  const by = single(r.y - q.y);
  const bz = single(r.z - q.z);
  const x = single(ay * bz - az * by);
  const y = single(az * bx - ax * bz);
  const z = single(ax * by - ay * bx);
  const length = sqrt(x * x + y * y + z * z);
  return f32x4(<f32>(x / length), <f32>(y / length), <f32>(z / length), 1);
}

function single(value: f64): f64 {
  return <f32>value;
}

function shadeRowOf(sum: v128): i32 {
  // The mean normal is not brought back to unit length.
  const mean = f32x4.div(sum, f32x4.splat(f32x4.extract_lane(sum, 3)));
  const x: f64 = f32x4.extract_lane(mean, 0);
  const y: f64 = f32x4.extract_lane(mean, 1);
  const z: f64 = f32x4.extract_lane(mean, 2);
  // The cast truncates, and makes NaN 0. The mask wraps lit faces, whose product is negative, to the bright rows 26..31.
  return <i32>(5 * (x * LIGHT_X + y * LIGHT_Y + z * LIGHT_Z)) & 31;
}
