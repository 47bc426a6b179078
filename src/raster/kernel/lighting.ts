// Lights what the showcase view's rasterizer has drawn, through depth maps seen from the sun and from the sky.

import { item, TRANSPARENT } from './records';
import { colorOf, NOTHING, nearnessAt, pointAt, seenBy, texelAt } from './triangles';
import { plusTimes, times, w, wholeWithin, x, y, z } from './vectors';
import { Pixel, Sum, Surface, Triangle, View, World } from './world';

/** Eight places around a point in the sun's map, in its texels, which soften a shadow's edge: across, and then down. */
const SUN_TAPS = memory.data<f32>(
  [0.35, -0.9, 0.1, 1.2, -0.45, 0.75, -1.35, 0.3, 0.2, 0.7, -1.15, -0.55, -0.3, 0.95, -0.4, 1.4],
  16,
);
const EIGHTH: f32 = 0.125;

/** Which of four places in depth maps of this side have something nearer than `depths`. A map's clear border stands for all beyond it. */
function hiddenLanes(columns: v128, rows: v128, depths: v128, maps: v128, side: i32): v128 {
  const last = i32x4.splat(side - 1);
  const texels = i32x4.add(i32x4.mul(wholeWithin(rows, last), i32x4.splat(side)), wholeWithin(columns, last));
  const at = i32x4.add(maps, i32x4.shl(texels, 2));
  let stored = v128.load32_zero(i32x4.extract_lane(at, 0));
  stored = v128.load32_lane(i32x4.extract_lane(at, 1), stored, 1);
  stored = v128.load32_lane(i32x4.extract_lane(at, 2), stored, 2);
  stored = v128.load32_lane(i32x4.extract_lane(at, 3), stored, 3);
  return f32x4.gt(stored, depths);
}

function countOf(lanes: v128): i32 {
  return popcnt(i32x4.bitmask(lanes));
}

/** How much of the sun is hidden from a point. Most points are wholly lit or wholly in shade, which four places tell. */
function shadowAt(sun: View, point: v128): f32 {
  const seen = seenBy(sun, point);
  let count = 0;
  for (let taps = SUN_TAPS; taps < SUN_TAPS + 32; taps += 16) {
    const columns = f32x4.add(f32x4.splat(x(seen)), v128.load(taps));
    const rows = f32x4.add(f32x4.splat(y(seen)), v128.load(taps, 32));
    count += countOf(hiddenLanes(columns, rows, f32x4.splat(z(seen)), i32x4.splat(<i32>sun.depths), sun.width));
    if (taps === SUN_TAPS && (count & 3) === 0) return <f32>(count >> 2);
  }
  return <f32>count * EIGHTH;
}

function along(sum: Sum, vector: v128): v128 {
  return plusTimes(plusTimes(times(sum.perX, x(vector)), sum.perY, y(vector)), sum.perZ, z(vector));
}

/** How much of the sky is hidden from a point. The part that a face looks away from is allowed for in its ambient light. */
function shelterAt(world: World, point: v128, normal: v128): f32 {
  const first = item<View>(world.lights, 1);
  const lifted = plusTimes(point, normal, first.lift);
  const mapBytes = first.width * first.width * 4;
  let count = 0;
  for (let four = 0; four < 2; four++) {
    const column = item<Sum>(world.skySums, four * 3);
    const row = item<Sum>(world.skySums, four * 3 + 1);
    const depth = item<Sum>(world.skySums, four * 3 + 2);
    const maps = i32x4.add(
      i32x4.splat(<i32>first.depths + four * 4 * mapBytes),
      i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(mapBytes)),
    );
    const hidden = hiddenLanes(
      f32x4.add(along(column, lifted), column.origin),
      f32x4.add(along(row, lifted), row.origin),
      f32x4.add(along(depth, lifted), depth.origin),
      maps,
      first.width,
    );
    count += countOf(v128.and(hidden, f32x4.gt(along(depth, normal), f32x4.splat(0.15))));
  }
  return <f32>count * EIGHTH;
}

/**
 * Averages the samples that `rasterize` has drawn into rows of `Pixel`. Each sample has its own texel, but those of a
 * pixel that lie on one face are lit together. Two faces are kept in hand, since an edge divides every row of samples.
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
  const perSample = <f32>1 / <f32>(samples * samples);
  const hasShadows = world.lights !== 0 && view.facing > 0;
  for (let top = firstRow; top < firstRow + rows; top += samples) {
    const rowOwners = owners + (top - firstRow) * view.width * 4;
    for (let left = 0; left < view.width; left += samples, to += offsetof<Pixel>()) {
      const pixel = changetype<Pixel>(to);
      pixel.color = f32x4.splat(0);
      pixel.shadow = 0;
      pixel.triangle = 0;
      pixel.depth = NOTHING;
      if (isSurelyEmpty(rowOwners + left * 4, view.width, samples)) continue;

      let sum = f32x4.splat(0);
      // The colours of the samples on the present face, each times its cover, and a point of that face.
      let colors = sum;
      let point = sum;
      let surface = changetype<Surface>(0);
      // The same for the face before it.
      let otherColors = sum;
      let otherPoint = sum;
      let other = surface;
      let cover: f32 = 0;
      for (let row = top; row < top + samples; row++) {
        for (let column = left; column < left + samples; column++) {
          const at = ((row - firstRow) * view.width + column) * 4;
          const owner = load<usize>(owners + at);
          if (!owner) continue;
          const triangle = changetype<Triangle>(owner);
          const depth = load<f32>(view.depths + at);
          const farness = <f32>1 / nearnessAt(view, depth);
          if (triangle.surface !== surface) {
            let nextColors = otherColors;
            let nextPoint = otherPoint;
            if (triangle.surface !== other) {
              if (w(otherColors) > 0) sum = f32x4.add(sum, lit(world, other, otherColors, otherPoint, hasShadows));
              nextColors = f32x4.splat(0);
              nextPoint = pointAt(view, <f32>column + 0.5, <f32>row + 0.5, depth, farness);
            }
            other = surface;
            otherColors = colors;
            otherPoint = point;
            surface = triangle.surface;
            colors = nextColors;
            point = nextPoint;
          }
          const under =
            world.floor -
            y(view.center) -
            (y(view.down) * (<f32>row + 0.5 - view.centerY) + y(view.toward) * depth) * farness;
          cover = under > 0 ? world.clarity - under * world.murkiness : 1;
          if (cover <= 0) continue;
          const texel = texelAt(triangle, column, row, farness);
          const color = colorOf(surface, texel);
          if (color === <i32>TRANSPARENT) continue;
          colors = plusTimes(colors, v128.load(surface.palette + color * 16), cover);
          pixel.triangle = owner;
          pixel.texel = texel;
          pixel.depth = depth;
        }
      }
      if (w(colors) > 0) sum = f32x4.add(sum, lit(world, surface, colors, point, hasShadows));
      if (w(otherColors) > 0) sum = f32x4.add(sum, lit(world, other, otherColors, otherPoint, hasShadows));
      pixel.color = times(sum, perSample);
    }
  }
}

/** Most of a picture is. It looks at four samples of each row, which may be more than the pixel has. */
function isSurelyEmpty(owners: usize, width: i32, samples: i32): bool {
  if (samples > 4) return false;
  let any = i32x4.splat(0);
  for (let row = 0; row < samples; row++) any = v128.or(any, v128.load(owners + row * width * 4));
  return !v128.any_true(any);
}

/** `colors` and the result are red, green and blue from 0 to about 1, each times the cover, and then that cover. */
function lit(world: World, surface: Surface, colors: v128, point: v128, hasShadows: bool): v128 {
  const sun = changetype<View>(world.lights);
  const facesSun = hasShadows && x(surface.sunlight) > 0;
  const sunlit: f32 = facesSun ? 1 - shadowAt(sun, plusTimes(point, surface.normal, sun.lift)) : 1;
  const skylit: f32 = hasShadows ? 1 - world.occlusion * shelterAt(world, point, surface.normal) : 1;
  const light = times(
    plusTimes(times(surface.ambient, skylit), surface.sunlight, sunlit),
    world.lowLight + y(point) * world.lightPerHeight,
  );
  let raw = f32x4.add(f32x4.mul(times(colors, <f32>1 / w(colors)), light), f32x4.splat(surface.gloss * sunlit));
  if (y(point) > surface.builtLevel) raw = unbuilt(raw, (y(point) - surface.builtLevel) / world.band);
  const bent = f32x4.div(raw, plusTimes(f32x4.splat(1), raw, world.shoulder));
  return times(f32x4.replace_lane(f32x4.pmin(bent, f32x4.splat(1)), 3, 1), w(colors));
}

/** What is not built yet glows in the nanolathe's green, and most just above what is. */
function unbuilt(color: v128, bands: f32): v128 {
  const glow: f32 = 0.38 + 0.42 * (x(color) + y(color) + z(color)) + max<f32>(0, 1 - bands) * 1.6;
  return times(f32x4(0.2, 1, 0.16, 0), glow);
}

/** The depth at which a row's rays meet the floor. Above the horizon that is behind the camera. */
function floorDepthAt(world: World, view: View, down: f32): f32 {
  const height = world.floor - y(view.center);
  return (height - y(view.down) * (down - view.centerY)) / (y(view.toward) - height * view.perspective);
}

/** Adds the sun's shadow on the floor to a whole picture of `Pixel`, where the subject does not hide it. */
export function shadeFloor(world: World, view: View, samples: i32, to: usize): void {
  const columns = view.width / samples;
  const step = <f32>samples;
  for (let row = 0; row < view.height / samples; row++) {
    const depth = floorDepthAt(world, view, (<f32>row + 0.5) * step);
    const farness = <f32>1 / nearnessAt(view, depth);
    if (!(farness > 0)) continue;
    let point = pointAt(view, step / 2, (<f32>row + 0.5) * step, depth, farness);
    for (let column = 0; column < columns; column++, point = plusTimes(point, view.right, step * farness)) {
      const pixel = item<Pixel>(to, row * columns + column);
      if (w(pixel.color) < 1) pixel.shadow = shadowAt(changetype<View>(world.lights), point);
    }
  }
}

/** Writes how much of the sky is hidden from the floor, as an f32 for each point of a grid, `step` samples apart. */
export function shelterFloor(world: World, view: View, columns: i32, rows: i32, step: f32, to: usize): void {
  for (let row = 0; row < rows; row++) {
    const depth = floorDepthAt(world, view, <f32>row * step);
    const farness = <f32>1 / nearnessAt(view, depth);
    for (let column = 0; column < columns; column++, to += 4) {
      const point = pointAt(view, <f32>column * step, <f32>row * step, depth, farness);
      store<f32>(to, farness > 0 ? shelterAt(world, point, f32x4(0, 1, 0, 0)) : 0);
    }
  }
}
