// The showcase view's rasterizer, which owes nothing to the game's: triangles in true perspective go to a depth buffer,
// and each sample is then lit once, through depth maps seen from the sun and from the sky.

import { Frame, item, TRANSPARENT } from './records';

/** A camera or a light, and the depths that it sees. Vectors have x, y and z in their first three lanes. */
@unmanaged
class View {
  /** A point in the world gives `x * perX + y * perY + z * perZ + origin`: samples right and down, and a depth. */
  perX: v128;
  perY: v128;
  perZ: v128;
  origin: v128;
  /** The way back: the world's point at the centre, and its steps for a sample right, a sample down and a unit of depth. */
  center: v128;
  right: v128;
  down: v128;
  toward: v128;
  centerX: f32;
  centerY: f32;
  /** One over the distance to the centre, or 0 for a parallel view. */
  perspective: f32;
  /** 1 to draw what runs clockwise, −1 in a mirror, and 0 for both sides. */
  facing: f32;
  width: i32;
  height: i32;
  /** An f32 a sample. Depth grows toward the viewer, and is linear across the screen. */
  depths: usize;
  /** For a light: how far a point is lifted off its surface before it is looked up. */
  lift: f32;
}

/** One face of the model. */
@unmanaged
class Surface {
  normal: v128;
  /** Red, green and blue of the light that always reaches it, and of what the sun adds. */
  ambient: v128;
  sunlight: v128;
  /** A texel's column and row are `firstTexel + s * perS + t * perT`, for s and t from 0 to 1 across the quad. */
  firstTexel: v128;
  perS: v128;
  perT: v128;
  /** How far the quad's far corner lies from where a parallelogram would have it, along each of its first two sides. */
  skewA: f32;
  skewB: f32;
  /** A `Frame`, or 0 for a flat `color`. */
  frame: usize;
  color: i32;
  /** Red, green and blue as four f32 for each index. */
  palette: usize;
  /** The texel that is no part of it, or −1. */
  hole: i32;
  /** Whether some texel is that one, or the transparent index. */
  hasGaps: i32;
  /** The sun's reflection in it, which is white. */
  gloss: f32;
}

@unmanaged
class Triangle {
  /** Its corners' places along the first two sides of their quad. */
  alongA: v128;
  alongB: v128;
  /** Set by `rasterize`: those two over depth, as a constant and steps per sample right and down. */
  planeA: v128;
  planeB: v128;
  first: i32;
  second: i32;
  third: i32;
  surface: Surface;
}

/** All that is drawn. */
@unmanaged
class World {
  /** Four f32 a vertex, and room for as many projected. */
  vertices: usize;
  points: usize;
  vertexCount: i32;
  triangles: usize;
  triangleCount: i32;
  /** `LIGHTS` views of the sun, each a little shifted, and then as many of the sky, each from another direction. */
  lights: usize;
  /** Faces whose depths are this close count as one plane, in which the later wins. */
  tolerance: f32;
  /** The height of the ground or the water. */
  floor: f32;
  /** How much shows just under the floor, and how much less for each unit deeper. */
  clarity: f32;
  murkiness: f32;
  /** How much of the ambient light a hidden sky takes. */
  occlusion: f32;
  /** Light is scaled by `lowLight + y * lightPerHeight`, so that a plain wall is not of one colour. */
  lowLight: f32;
  lightPerHeight: f32;
  /** How strongly bright colours bend toward white. */
  shoulder: f32;
}

/** What one pixel of the picture holds. */
@unmanaged
class Pixel {
  /** The subject's red, green and blue, each times its coverage, and that coverage. */
  color: v128;
  /** How much of the floor there is hidden from the sun, and from the sky. */
  shadow: f32;
  shelter: f32;
  /** One sample's triangle, or 0, and its texel. */
  triangle: usize;
  texel: i32;
}

const LIGHTS = 9;
/** For each pixel. The floor's share of the sky is blurred afterwards, so three pixels in a row share its lights out. */
const FLOOR_SAMPLES = 3;
const NOTHING: f32 = -1e30;
/** How many times larger than at the centre a thing may look. */
const NEAREST: f32 = 64;
/** Sides that turn less than this, in square samples, enclose nothing. */
const LEAST_AREA: f32 = 1e-4;

function x(vector: v128): f32 {
  return f32x4.extract_lane(vector, 0);
}

function y(vector: v128): f32 {
  return f32x4.extract_lane(vector, 1);
}

function z(vector: v128): f32 {
  return f32x4.extract_lane(vector, 2);
}

function w(vector: v128): f32 {
  return f32x4.extract_lane(vector, 3);
}

function plusTimes(sum: v128, vector: v128, factor: f32): v128 {
  return f32x4.add(sum, f32x4.mul(vector, f32x4.splat(factor)));
}

function seenBy(view: View, point: v128): v128 {
  const xs = f32x4.mul(view.perX, v128.shuffle<f32>(point, point, 0, 0, 0, 0));
  const ys = f32x4.mul(view.perY, v128.shuffle<f32>(point, point, 1, 1, 1, 1));
  const zs = f32x4.mul(view.perZ, v128.shuffle<f32>(point, point, 2, 2, 2, 2));
  return f32x4.add(f32x4.add(xs, ys), f32x4.add(zs, view.origin));
}

/** How much larger than at the centre a thing at this depth looks. */
function nearnessAt(view: View, depth: f32): f32 {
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

function pointAt(view: View, across: f32, down: f32, depth: f32, farness: f32): v128 {
  const sideways = f32x4.mul(view.right, f32x4.splat(across - view.centerX));
  return plusTimes(
    view.center,
    plusTimes(plusTimes(sideways, view.down, down - view.centerY), view.toward, depth),
    farness,
  );
}

/** The floor of each lane, kept from 0 to `last`. Adding 2²³ leaves a whole number in the low bits. */
function wholeWithin(lanes: v128, last: v128): v128 {
  const inside = f32x4.pmin(f32x4.convert_i32x4_s(last), f32x4.pmax(f32x4.splat(0), f32x4.floor(lanes)));
  return v128.and(f32x4.add(inside, f32x4.splat(8388608)), i32x4.splat(0xffff));
}

/**
 * The texture is spread over the whole quad, and not over its two triangles, so it has no kink at the diagonal.
 * A point at (s, t) lies at a = s + st × skewA and b = t + st × skewB, which makes st the root of a quadratic.
 */
function texelAt(triangle: Triangle, column: i32, row: i32, farness: f32): i32 {
  const surface = triangle.surface;
  if (!surface.frame) return 0;
  const a = valueAt(triangle.planeA, column, row) * farness;
  const b = valueAt(triangle.planeB, column, row) * farness;
  const middle: f32 = 1 + surface.skewA * b + surface.skewB * a;
  const root = sqrt(abs(middle * middle - <f32>4 * surface.skewA * surface.skewB * a * b));
  const st: f32 = (2 * a * b) / (middle + root + 1e-12);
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

function colorOf(surface: Surface, texel: i32): i32 {
  return surface.frame ? load<u8>(surface.frame + texel, offsetof<Frame>()) : surface.color;
}

function sunAt(world: World, index: u32): View {
  return item<View>(world.lights, index % LIGHTS);
}

function skyAt(world: World, index: u32): View {
  return item<View>(world.lights, LIGHTS + (index % LIGHTS));
}

/** 1 if something lies between a point and a light. A light's view has a clear border, which stands for all beyond it. */
function isHidden(light: View, point: v128): i32 {
  const seen = seenBy(light, point);
  const inside = wholeWithin(seen, i32x4.splat(light.width - 1));
  const at = i32x4.extract_lane(inside, 1) * light.width + i32x4.extract_lane(inside, 0);
  return <i32>(load<f32>(light.depths + at * 4) > z(seen));
}

/**
 * Lights the samples that `rasterize` has drawn, and averages them into rows of `Pixel`. The samples of a pixel share the
 * lights out between them, so shadows come out soft at the cost of one look-up each.
 */
export function shade(
  world: World,
  view: View,
  owners: usize,
  firstRow: i32,
  rows: i32,
  samples: i32,
  to: usize,
): void {
  const lightsEach = view.facing < 0 ? 1 : (LIGHTS + samples * samples - 1) / (samples * samples);
  const perLight = <f32>1 / <f32>lightsEach;
  const perSample = f32x4.splat(<f32>1 / <f32>(samples * samples));
  for (let top = firstRow; top < firstRow + rows; top += samples) {
    for (let left = 0; left < view.width; left += samples, to += offsetof<Pixel>()) {
      const pixel = changetype<Pixel>(to);
      let sum = f32x4.splat(0);
      pixel.triangle = 0;
      for (let row = top, light = 0; row < top + samples; row++) {
        for (let column = left; column < left + samples; column++, light += lightsEach) {
          const at = ((row - firstRow) * view.width + column) * 4;
          const owner = load<usize>(owners + at);
          if (!owner) continue;
          const triangle = changetype<Triangle>(owner);
          const depth = load<f32>(view.depths + at);
          const farness = <f32>1 / nearnessAt(view, depth);
          const point = pointAt(view, <f32>column + 0.5, <f32>row + 0.5, depth, farness);
          const texel = texelAt(triangle, column, row, farness);
          const color = colorOf(triangle.surface, texel);
          const under = world.floor - y(point);
          const cover = under > 0 ? world.clarity - under * world.murkiness : 1;
          if (cover <= 0 || color === <i32>TRANSPARENT) continue;
          sum = plusTimes(sum, lit(world, triangle.surface, color, point, light, lightsEach, perLight), cover);
          pixel.triangle = owner;
          pixel.texel = texel;
        }
      }
      pixel.color = f32x4.mul(sum, perSample);
      pixel.shadow = 0;
      pixel.shelter = 0;
    }
  }
}

/** Adds the floor's shadows to a whole picture of `Pixel`, also where the subject is in front of it. */
export function shadeFloor(world: World, view: View, samples: i32, to: usize): void {
  const height = world.floor - y(view.center);
  const step = <f32>samples / <f32>FLOOR_SAMPLES;
  const columns = view.width / samples;
  for (let row = 0; row < (view.height / samples) * FLOOR_SAMPLES; row++) {
    const down = (<f32>row + 0.5) * step;
    // Where this row's rays meet the floor. Above the horizon that is behind the camera.
    const depth = (height - y(view.down) * (down - view.centerY)) / (y(view.toward) - height * view.perspective);
    const farness = <f32>1 / nearnessAt(view, depth);
    if (!(farness > 0)) continue;
    // No two of a pixel's samples share a row or a column.
    const sample = row % FLOOR_SAMPLES;
    let point = pointAt(view, (<f32>((sample + 1) % FLOOR_SAMPLES) + 0.5) * step, down, depth, farness);
    const sun = sunAt(world, sample * FLOOR_SAMPLES);
    for (let column = 0; column < columns; column++, point = plusTimes(point, view.right, <f32>samples * farness)) {
      const pixel = item<Pixel>(to, (row / FLOOR_SAMPLES) * columns + column);
      const sky = skyAt(world, sample + (column + row / FLOOR_SAMPLES) * FLOOR_SAMPLES);
      pixel.shadow += <f32>isHidden(sun, point) / <f32>FLOOR_SAMPLES;
      pixel.shelter += <f32>isHidden(sky, point) / <f32>FLOOR_SAMPLES;
    }
  }
}

/** Red, green and blue from 0 to about 1, and then 1. */
function lit(world: World, surface: Surface, color: i32, point: v128, firstLight: i32, count: i32, each: f32): v128 {
  let shadows = 0;
  let shelters = 0;
  for (let i = firstLight; i < firstLight + count; i++) {
    const sun = sunAt(world, i);
    const sky = skyAt(world, i);
    shadows += isHidden(sun, plusTimes(point, surface.normal, sun.lift));
    // The part of the sky that a face looks away from is allowed for in its ambient light.
    const facing = f32x4.mul(surface.normal, sky.toward);
    const faces = <i32>(x(facing) + y(facing) + z(facing) > 0.15);
    shelters += faces & isHidden(sky, plusTimes(point, surface.normal, sky.lift));
  }
  const sunlit: f32 = 1 - <f32>shadows * each;
  const ambient = f32x4.mul(surface.ambient, f32x4.splat(1 - world.occlusion * <f32>shelters * each));
  const light = f32x4.mul(
    plusTimes(ambient, surface.sunlight, sunlit),
    f32x4.splat(world.lowLight + y(point) * world.lightPerHeight),
  );
  const raw = f32x4.add(f32x4.mul(v128.load(surface.palette + color * 16), light), f32x4.splat(surface.gloss * sunlit));
  const bent = f32x4.div(raw, plusTimes(f32x4.splat(1), raw, world.shoulder));
  return f32x4.replace_lane(f32x4.pmin(bent, f32x4.splat(1)), 3, 1);
}
