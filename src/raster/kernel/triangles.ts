// The showcase view's rasterizer, which owes nothing to the game's: triangles in true perspective go to a depth buffer.

import { Frame, item, TRANSPARENT } from './records';
import { plusTimes, w, wholeWithin, x, y, z } from './vectors';
import { Surface, Triangle, View, World } from './world';

export const NOTHING: f32 = -1e30;
/** How many times larger than at the centre a thing may look. */
const NEAREST: f32 = 64;
/** Sides that turn less than this, in square samples, enclose nothing. */
const LEAST_AREA: f32 = 1e-4;

export function seenBy(view: View, point: v128): v128 {
  const xs = f32x4.mul(view.perX, v128.shuffle<f32>(point, point, 0, 0, 0, 0));
  const ys = f32x4.mul(view.perY, v128.shuffle<f32>(point, point, 1, 1, 1, 1));
  const zs = f32x4.mul(view.perZ, v128.shuffle<f32>(point, point, 2, 2, 2, 2));
  return f32x4.add(f32x4.add(xs, ys), f32x4.add(zs, view.origin));
}

/** How much larger than at the centre a thing at this depth looks. */
export function nearnessAt(view: View, depth: f32): f32 {
  return 1 + depth * view.perspective;
}

/**
 * Draws the world's depths in some rows of a view, and the address of each sample's triangle in `owners` unless that is
 * 0. Both planes start at `firstRow`. Returns how many samples it visits, and stops once that passes `most`.
 */
export function rasterize(world: World, view: View, owners: usize, firstRow: i32, rows: i32, most: f64): f64 {
  for (let i = 0; i < world.vertexCount; i++) {
    const seen = seenBy(view, v128.load(world.vertices + i * 16));
    const nearness = <f32>1 / (1 - z(seen) * view.perspective);
    const point = plusTimes(f32x4(view.centerX, view.centerY, 0, 0), seen, nearness);
    v128.store(world.points + i * 16, f32x4.replace_lane(point, 3, nearness));
  }
  for (let at = 0; at < view.width * rows; at += 4) v128.store(view.depths + at * 4, f32x4.splat(NOTHING));
  if (owners) memory.fill(owners, 0, view.width * rows * 4);

  let visited: f64 = 0;
  for (let i = 0; i < world.triangleCount && visited <= most; i++) {
    visited += drawTriangle(world, view, item<Triangle>(world.triangles, i), owners, firstRow, rows);
  }
  return visited;
}

function drawTriangle(world: World, view: View, triangle: Triangle, owners: usize, firstRow: i32, rows: i32): i32 {
  const p = v128.load(world.points + triangle.first * 16);
  const q = v128.load(world.points + triangle.second * 16);
  const r = v128.load(world.points + triangle.third * 16);
  // Only a mask can reach as far as the camera, and the picture does without it.
  if (min(w(p), min(w(q), w(r))) <= 0 || max(w(p), max(w(q), w(r))) > NEAREST) return 0;
  // A sample's centre is half a sample in from its corner.
  const top = max(firstRow, <i32>ceil(min(y(p), min(y(q), y(r))) - 0.5));
  const bottom = min(firstRow + rows, <i32>ceil(max(y(p), max(y(q), y(r))) - 0.5));
  const area = (x(q) - x(p)) * (y(r) - y(p)) - (y(q) - y(p)) * (x(r) - x(p));
  if (bottom <= top || abs(area) < LEAST_AREA || area * view.facing < 0) return 0;

  const surface = triangle.surface;
  const depth = planeThrough(p, q, r, f32x4(z(p), z(q), z(r), 0), area);
  if (owners || surface.hasGaps) {
    const nearness = f32x4(w(p), w(q), w(r), 0);
    triangle.planeA = planeThrough(p, q, r, f32x4.mul(triangle.alongA, nearness), area);
    triangle.planeB = planeThrough(p, q, r, f32x4.mul(triangle.alongB, nearness), area);
  }
  const isMirrored = view.facing < 0;
  // To the camera the transparent index hides what is behind it, as in the game. But it casts no shadow.
  const isPicky = isMirrored || (surface.hasGaps !== 0 && (!owners || surface.hole >= 0));
  const tolerance = f32x4.splat(owners ? world.tolerance : 0);
  const owner = i32x4.splat(changetype<i32>(triangle));

  // Each edge is taken from its upper end, so that two triangles that share it agree to the bit, and leave no crack.
  const xs = f32x4(x(p), x(q), x(r), 0);
  const ys = f32x4(y(p), y(q), y(r), 0);
  const nextXs = v128.shuffle<f32>(xs, xs, 1, 2, 0, 3);
  const nextYs = v128.shuffle<f32>(ys, ys, 1, 2, 0, 3);
  const descends = f32x4.lt(ys, nextYs);
  const upperXs = v128.bitselect(xs, nextXs, descends);
  const upperYs = f32x4.pmin(ys, nextYs);
  const lowerYs = f32x4.pmax(ys, nextYs);
  const slopes = f32x4.div(f32x4.sub(nextXs, xs), f32x4.sub(nextYs, ys));
  let visited = 0;
  for (let row = top; row < bottom; row++) {
    const middle = f32x4.splat(<f32>row + 0.5);
    const crosses = v128.and(f32x4.le(upperYs, middle), f32x4.lt(middle, lowerYs));
    const crossings = f32x4.add(upperXs, f32x4.mul(slopes, f32x4.sub(middle, upperYs)));
    const lefts = v128.bitselect(crossings, f32x4.splat(-NOTHING), crosses);
    const rights = v128.bitselect(crossings, f32x4.splat(NOTHING), crosses);
    const left = max(0, <i32>ceil(x(leastLane(lefts)) - 0.5));
    const right = min(view.width, <i32>ceil(-x(leastLane(f32x4.neg(rights))) - 0.5));
    const start = (row - firstRow) * view.width;
    visited += max(1, right - left);
    for (let column = left; column < right; column += 4) {
      const at = (start + column) * 4;
      const depths = plusTimes(f32x4.splat(valueAt(depth, column, row)), f32x4(0, 1, 2, 3), y(depth));
      const stored = v128.load(view.depths + at);
      const inSpan = i32x4.gt_s(i32x4.splat(right - column), i32x4(0, 1, 2, 3));
      let shown = v128.and(inSpan, f32x4.ge(f32x4.add(depths, tolerance), stored));
      if (isPicky) shown = v128.and(shown, solidLanes(world, view, triangle, depth, column, row, owners === 0));
      v128.store(view.depths + at, v128.bitselect(depths, stored, shown));
      if (owners) v128.store(owners + at, v128.bitselect(owner, v128.load(owners + at), shown));
    }
  }
  return visited;
}

/** The least of the lanes, in the first. */
function leastLane(lanes: v128): v128 {
  const pairs = f32x4.pmin(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.pmin(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

/** The plane that has these three values at three points: its value at sample (0, 0), and its steps right and down. */
function planeThrough(p: v128, q: v128, r: v128, values: v128, area: f32): v128 {
  const toQ = y(values) - x(values);
  const toR = z(values) - x(values);
  const right = (toQ * (y(r) - y(p)) - toR * (y(q) - y(p))) / area;
  const down = (toR * (x(q) - x(p)) - toQ * (x(r) - x(p))) / area;
  return f32x4(x(values) + right * (0.5 - x(p)) + down * (0.5 - y(p)), right, down, 0);
}

function valueAt(plane: v128, column: i32, row: i32): f32 {
  return x(plane) + y(plane) * <f32>column + z(plane) * <f32>row;
}

/** Which of four samples are no gap in their texture, and in a mirror are above the water. */
function solidLanes(
  world: World,
  view: View,
  triangle: Triangle,
  depth: v128,
  first: i32,
  row: i32,
  isLight: bool,
): v128 {
  const surface = triangle.surface;
  let bits = 0;
  for (let column = first; column < first + 4; column++) {
    const here = valueAt(depth, column, row);
    const farness = <f32>1 / nearnessAt(view, here);
    if (view.facing < 0 && y(pointAt(view, <f32>column + 0.5, <f32>row + 0.5, here, farness)) < world.floor) continue;
    const color = surface.hasGaps ? colorOf(surface, texelAt(triangle, column, row, farness)) : 0;
    if (color !== surface.hole && !(isLight && color === <i32>TRANSPARENT)) bits |= 1 << (column - first);
  }
  return i32x4.ne(v128.and(i32x4.splat(bits), i32x4(1, 2, 4, 8)), i32x4.splat(0));
}

export function pointAt(view: View, across: f32, down: f32, depth: f32, farness: f32): v128 {
  const sideways = f32x4.mul(view.right, f32x4.splat(across - view.centerX));
  return plusTimes(
    view.center,
    plusTimes(plusTimes(sideways, view.down, down - view.centerY), view.toward, depth),
    farness,
  );
}

/**
 * The texture is spread over the whole quad, and not over its two triangles, so it has no kink at the diagonal.
 * A point at (s, t) lies at a = s + st × skewA and b = t + st × skewB, which makes st the root of a quadratic.
 */
export function texelAt(triangle: Triangle, column: i32, row: i32, farness: f32): i32 {
  const surface = triangle.surface;
  if (!surface.frame) return 0;
  const a = valueAt(triangle.planeA, column, row) * farness;
  const b = valueAt(triangle.planeB, column, row) * farness;
  // Most quads are parallelograms, in which it counts for nothing.
  let st: f32 = 0;
  if (surface.skewA !== 0 || surface.skewB !== 0) {
    const middle: f32 = 1 + surface.skewA * b + surface.skewB * a;
    const root = sqrt(abs(middle * middle - <f32>4 * surface.skewA * surface.skewB * a * b));
    st = (2 * a * b) / (middle + root + 1e-12);
  }
  const texel = plusTimes(
    plusTimes(surface.firstTexel, surface.perS, a - st * surface.skewA),
    surface.perT,
    b - st * surface.skewB,
  );
  const frame = changetype<Frame>(surface.frame);
  // As in the game, the last column and row are where the texture ends, and do not show.
  const last = i32x4.max_s(i32x4.sub(v128.load64_zero(surface.frame), i32x4.splat(2)), i32x4.splat(0));
  const whole = wholeWithin(texel, last);
  return i32x4.extract_lane(whole, 1) * frame.width + i32x4.extract_lane(whole, 0);
}

export function colorOf(surface: Surface, texel: i32): i32 {
  return surface.frame ? load<u8>(surface.frame + texel, offsetof<Frame>()) : surface.color;
}
