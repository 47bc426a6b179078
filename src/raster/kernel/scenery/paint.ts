// Paints the scenery of a setting, a column at a time. A place in the picture is measured in heights of it: x from its
// middle, and y down from the horizon.

import { wholeWithin } from '../vectors';
import { chooseLand, mountains, relief, slope, soil } from './lands';
import { clamp, fillNoise, mix, ramp, rgb, ridged, scaled, soft } from './noise';

@unmanaged
class Landscape {
  /** What far land fades to. */
  haze: v128;
  /** The sky overhead and at the horizon. */
  zenith: v128;
  skyline: v128;
  sunX: f32;
  sunY: f32;
  sunZ: f32;
  /** How much of the sky has clouds. */
  cloudiness: f32;
  /** Places in `SETTINGS` and `LANDS` of model/traits.ts. */
  setting: i32;
  land: i32;
  width: i32;
  height: i32;
  /** The rows of a column to each row of the picture. */
  samples: i32;
  /** The row of the horizon, as a share of the height. */
  horizon: f32;
  /** From 0 in a small picture, whose unit would be lost among crags and stones, to 1 in a large one. */
  clarity: f32;
  /** In place of the land's own soil: an RGBA picture to repeat, or 0. */
  ground: usize;
  groundWidth: i32;
  groundHeight: i32;
  /** Room for one column's colours, and the RGBA picture. */
  column: usize;
  picture: usize;
}

// The column that is being painted.
let scene = changetype<Landscape>(0);
let x: f64 = 0;
let rows = 0;
let step: f64 = 0;
let horizon: f64 = 0;

/** An aircraft is seen against the sky, with the horizon this much lower. */
const AIRCRAFT_DROP = 0.5;

export function paintColumn(landscape: Landscape, column: i32): void {
  const samples = landscape.samples;
  const setting = landscape.setting;
  scene = landscape;
  x = (<f64>column + 0.5 - <f64>scene.width / 2) / scene.height;
  rows = scene.height * samples;
  step = 1.0 / rows;
  horizon = <f64>scene.horizon + (setting === 3 ? AIRCRAFT_DROP : 0);
  fillNoise();
  chooseLand(scene.land);
  for (let row = 0; row < rows; row++) put(row, f32x4.splat(UNPAINTED));

  if (setting === 0) paintSky(paintTerrain(1, 11, 58, -Infinity, scene.haze), 0.3);
  else if (setting === 1) paintSea();
  else if (setting === 2) paintSeaBed();
  else paintHeights();

  for (let row = 0; row < scene.height; row++) {
    let sum = f32x4.splat(0);
    for (let sample = 0; sample < samples; sample++) sum = f32x4.add(sum, colorOf(row * samples + sample));
    const whole = wholeWithin(
      f32x4.add(scaled(sum, vignetteAt(column, row) / samples), f32x4(0.5, 0.5, 0.5, 999)),
      i32x4.splat(255),
    );
    const bytes = i8x16.shuffle(whole, whole, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    v128.store32_lane(scene.picture + (row * scene.width + column) * 4, bytes, 0);
  }
}

/** The ground darkens toward the lower corners, which leads the eye to the unit. */
function vignetteAt(column: i32, row: i32): f64 {
  if (scene.setting === 3) return 1;
  const across = (<f64>column + 0.5) / scene.width - 0.5;
  const down = (<f64>row + 0.5) / scene.height;
  return 1 - 0.16 * ramp(0.08, 0.5, across * across + (down - 0.45) * (down - 0.45)) * ramp(0.3, 0.6, down);
}

const UNPAINTED: f32 = -1;

function yOf(row: i32): f64 {
  return (<f64>row + 0.5) * step - horizon;
}

function colorOf(row: i32): v128 {
  return v128.load(scene.column + row * 16);
}

function put(row: i32, color: v128): void {
  v128.store(scene.column + row * 16, color);
}

function isPainted(row: i32): bool {
  return load<f32>(scene.column + row * 16) !== UNPAINTED;
}

/** The camera's focal length. */
const FOCUS = 0.95;
const FARTHEST = 62.0;
const MOUNTAIN_HEIGHT = 5.6;

// From how high the land is seen, where its mountains begin, and whether there is ground before them.
let eye: f64 = 0;
let foot: f64 = 0;
let hasGround = false;

/**
 * Walks away from the camera, and paints each row where the land first rises to it, if it is no lower than `lowest`.
 * At the distance `visibility`, half is lost in haze. Gives the highest row that it painted, or would have.
 */
function paintTerrain(eyeHeight: f64, footOfMountains: f64, visibility: f64, lowest: f64, haze: v128): i32 {
  eye = eyeHeight;
  foot = footOfMountains;
  hasGround = lowest === -Infinity;
  let row = rows;
  let z = hasGround ? (0.8 * eye * FOCUS) / max(0.05, yOf(row)) : foot;
  let lastZ = z;
  let lastY = Infinity;
  for (; z < FARTHEST && row > 0; z += min((z * z * step) / eye, z * (0.005 + step * 2))) {
    const y = yAt(z);
    const isWall = z > foot && lastY - y > 0.02;
    for (; row > 0 && yOf(row - 1) >= y; row--) {
      const wanted = yOf(row - 1);
      const distance = isWall ? wallAt(lastZ, z, wanted) : z - (z - lastZ) * clamp((wanted - y) / (lastY - y));
      const height = heightAt((x * distance) / FOCUS, distance, detailAt(distance));
      if (height < lowest) continue;
      const air = max(0, distance - 5);
      put(row - 1, mix(litLand(distance, height), haze, air / (air + visibility * (0.3 + 0.5 * scene.clarity))));
    }
    lastZ = z;
    lastY = y;
  }
  return row;
}

function mountainsAt(across: f64, z: f64): f64 {
  return z > foot ? mountains(across, z) * ramp(foot, foot + 17, z) : 0;
}

function heightAt(across: f64, z: f64, detail: f64): f64 {
  const base = hasGround ? (z < foot + 9 ? relief(across, z, detail) : 0.0) : -0.3;
  return base + MOUNTAIN_HEIGHT * mountainsAt(across, z);
}

function detailAt(z: f64): f64 {
  return clamp(1.25 - z * z * step * 5 - z * 0.04) * (0.5 + 0.5 * scene.clarity);
}

function yAt(z: f64): f64 {
  return ((eye - heightAt((x * z) / FOCUS, z, detailAt(z))) * FOCUS) / z;
}

/** Where a wall that rises between two distances reaches a row. */
function wallAt(nearest: f64, farthest: f64, y: f64): f64 {
  let middle = (nearest + farthest) / 2;
  for (let halvings = 0, reach = (farthest - nearest) / 4; halvings < 4; halvings++, reach /= 2)
    middle += yAt(middle) > y ? reach : -reach;
  return middle;
}

function litLand(z: f64, height: f64): v128 {
  const across = (x * z) / FOCUS;
  const detail = detailAt(z);
  const apart = z * step * 1.2;
  const normalX = height - heightAt(across + apart, z, detail);
  const normalZ = height - heightAt(across, z + apart, detail);
  const length = sqrt(normalX * normalX + apart * apart + normalZ * normalZ);
  const onMountain = mountainsAt(across, z);
  const share = clamp(onMountain / 0.06);
  let albedo = share < 1 ? soilAt(across, z, detail) : f32x4.splat(0);
  if (share > 0) albedo = mix(albedo, slope(across, z, onMountain, 1 - apart / length), share);

  // One look toward the sun, about as far as the shadow of a stone or of a crag reaches.
  const reach = 0.016 * z;
  const over =
    heightAt(across + reach * scene.sunX, z + reach * scene.sunZ, detail) - height - reach * 0.6 * scene.sunY;
  const facing = (normalX * scene.sunX + apart * scene.sunY + normalZ * scene.sunZ) / length;
  const sunlit = (max(0.0, facing) / (0.1 + scene.sunY)) * ramp(reach * 0.12, -reach * 0.05, over);
  const light = f32x4.add(rgb(0.45, 0.47, 0.54), scaled(rgb(0.64, 0.62, 0.52), sunlit));
  return mix(albedo, f32x4.mul(albedo, light), 0.45 + 0.55 * scene.clarity);
}

function soilAt(across: f64, z: f64, detail: f64): v128 {
  if (!scene.ground) return soil(across, z, detail);
  const width = scene.groundWidth;
  const height = scene.groundHeight;
  const at = scene.ground + (wrapped((-z * 0.6 * width) / height, height) * width + wrapped(across * 0.6, width)) * 4;
  return rgb(load<u8>(at), load<u8>(at, 1), load<u8>(at, 2));
}

function wrapped(share: f64, size: i32): i32 {
  return <i32>((share - floor(share)) * size) % size;
}

function cloudWhite(): v128 {
  return mix(scene.skyline, rgb(255, 255, 255), 0.8);
}

function cloudAt(u: f64, v: f64): f64 {
  return soft(u + 2.1, v + 0.7) + 0.13 * (soft(u * 5, v * 5) - 0.5);
}

/** Paints the rows above `end`. The sky has its full blue at `depth` above the horizon. */
function paintSky(end: i32, depth: f64): void {
  const threshold = 0.72 - 0.3 * scene.cloudiness;
  for (let row = 0; row < end; row++) {
    const up = max(0.0, -yOf(row));
    const clear = mix(scene.skyline, scene.zenith, clamp(up / depth) * (2 - clamp(up / depth)));
    const distance = 0.8 / (up + 0.16);
    const u = x * distance * 0.8;
    const v = distance * 1.5;
    const cloud = cloudAt(u, v);
    const shade = clamp(0.25 + (cloudAt(u + 0.05 * scene.sunX, v - 0.08) - cloud) * 4 + (cloud - threshold));
    const color = mix(cloudWhite(), mix(scene.skyline, scene.zenith, 0.3), shade * 0.8);
    const cover = ramp(threshold, threshold + 0.17, cloud) * clamp(0.3 + up * 7);
    put(row, mix(clear, color, cover * (0.55 + 0.45 * scene.clarity)));
  }
}

/** How far the water leans at a place under the horizon, about 0. */
function wavesAt(right: f64, y: f64): f64 {
  const z = FOCUS / max(0.01, y);
  const across = (right * z) / FOCUS;
  const swell = ridged(across * 0.9 + z * 0.25, z * 2.1) - 0.55;
  return (0.55 * swell + 0.5 * (soft(across * 4.5 - z, z * 10) - 0.5)) * clamp(y * 5);
}

function within(value: f64, size: i32): i32 {
  return max(0, min(size - 1, <i32>floor(value + 0.5)));
}

/** Writes for each pixel the one whose reflection the waves throw there. */
export function findRipples(width: i32, height: i32, horizonShare: f64, to: usize): void {
  fillNoise();
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const right = (<f64>column + 0.5 - <f64>width / 2) / height;
      const push = wavesAt(right, (<f64>row + 0.5) / height - horizonShare) * height;
      const source = within(push * 0.08 + row, height) * width + within(push * 0.05 + column, width);
      store<i32>(to + (row * width + column) * 4, source);
    }
  }
}

function paintSea(): void {
  const skyline = paintTerrain(1, 17, 70, 0, scene.haze);
  let shore = rows - 1;
  while (shore >= 0 && !isPainted(shore)) shore--;
  const sky = min(skyline, max(0, <i32>ceil(-yOf(0) / step)));
  paintSky(sky, 0.3);
  const edge = max(shore, sky - 1);
  for (let row = sky; row < rows; row++) {
    if (isPainted(row)) continue;
    const y = yOf(row);
    const waves = wavesAt(x, y);
    const source = within((waves * 0.3) / step + (2 * edge - row), row);
    const mirrored = isPainted(source) ? colorOf(source) : scene.skyline;
    const glancing = clamp(1 - y / 0.2);
    const water = mix(
      rgb(150, 204, 228),
      rgb(62, 134, 184),
      clamp(0.25 + y * 0.8 - waves * (1.1 + 0.8 * scene.clarity)),
    );
    put(row, mix(mix(water, mirrored, 0.55 * glancing * glancing), rgb(226, 240, 255), 0.6 * ramp(0.26, 0.4, waves)));
  }
}

function paintSeaBed(): void {
  const nearReef = 0.2 * ridged(x * 1.3 + 2, 0.4) - 0.14;
  const farReef = 0.24 * ridged(x * 0.9 + 0.6, 3.1) - 0.25;
  const abyss = rgb(20, 68, 112);
  for (let row = 0; row < rows; row++) {
    const y = yOf(row);
    const water = mix(rgb(140, 200, 226), rgb(48, 114, 162), sqrt(clamp((y + 0.24) / 0.45)));
    // Shafts of sunlight lean away from the sun.
    const shafts = ramp(0.45, 0.8, soft(((x + (y + 0.3) * 0.4 * scene.sunX) * 3.4) / (1 + max(-0.5, y)), 0.5));
    let color = mix(water, rgb(196, 230, 244), 0.36 * shafts * clamp(0.8 - y * 1.8));
    const rock = 0.3 * (0.6 + 0.8 * soft(x * 9, y * 9));
    color = mix(mix(color, abyss, rock * ramp(0, 0.012, y + nearReef)), abyss, rock * ramp(0, 0.012, y + farReef));
    const depth = y - 0.06;
    if (depth > 0) {
      const z = FOCUS / (depth + 0.08);
      const across = (x * z) / FOCUS;
      const caustics = ramp(0.62, 0.95, ridged(across * 2.3, z * 2.3));
      const dunes = soft(across * 0.9, z * 1.3) - soft(across * 0.9 + 0.06 * scene.sunX, z * 1.3 - 0.04);
      const light = 0.92 + 2 * dunes + 0.2 * (soft(across * 11, z * 11) - 0.5) + 0.36 * caustics;
      color = mix(color, scaled(rgb(104, 168, 200), light), ramp(0, 0.42, depth));
    }
    put(row, color);
  }
}

function bankAt(right: f64, y: f64): f64 {
  return soft(right * 2.6 + 1.3, y * 6 + 5);
}

function paintHeights(): void {
  paintSky(paintTerrain(8, 4, 16, -1, scene.skyline), 0.8);
  // A bank of cloud hides where the land ends.
  for (let row = 0; row < rows; row++) {
    const y = yOf(row);
    if (y < -0.12) continue;
    const bulk = bankAt(x, y);
    const lit = clamp(0.7 + (bulk - bankAt(x + 0.015 * scene.sunX, y - 0.015)) * 5);
    const cover = ramp(0.52, 0.68, bulk + 0.3 * ramp(0.14, 0, abs(y - 0.06)) - 0.3 * ramp(0.04, -0.12, y) - 0.08);
    const cloud = mix(mix(scene.skyline, scene.zenith, 0.25), cloudWhite(), lit);
    put(row, mix(colorOf(row), cloud, cover * ramp(-0.12, -0.05, y) * 0.92));
  }
}
