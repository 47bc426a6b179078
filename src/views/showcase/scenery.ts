// Paints the scenery of a setting. It depends on the look and the land alone, so a batch paints each only once.

import type { LandName, Setting } from '../../model/traits.js';
import { dot, mix, normalized, radians, scaled, type Vector } from '../../model/vector.js';
import { LAND_DESIGNS, type Land, type Rgb } from './lands.js';
import { CLOUDY, clamp, RIDGED, ramp } from './noise.js';

export interface Landscape {
  setting: Setting;
  land: LandName;
  width: number;
  height: number;
  /** The row of the horizon, as a share of the height. */
  horizon: number;
  /** In degrees to the camera's right, and up. */
  sun: readonly [azimuth: number, elevation: number];
  /** In place of the land's own soil: an opaque picture to repeat. */
  ground: { width: number; height: number; rgba: Uint8Array } | undefined;
}

/** The horizon is drawn nearer than it is, as on a small planet, so that it shows even from above. */
export const horizonAt = (elevation: number): number => 0.5 - 0.56 * Math.tan(radians(Math.min(elevation, 80)));

/** A place in the picture is measured in heights of it: x from its middle, and y down from the horizon. */
interface Column {
  x: number;
  /** The y of each row, and how far apart they are. */
  yOf(row: number): number;
  step: number;
  /** The colour of each row, from the top. */
  colors: Rgb[];
}

interface Vista extends Pick<Landscape, 'ground'> {
  land: Land;
  toSun: Vector;
  /** From 0 in a small picture, whose unit would be lost among crags and stones, to 1 in a large one. */
  clarity: number;
}

const PAINTERS: Record<Setting, (column: Column, vista: Vista) => void> = {
  land: paintLand,
  sea: paintSea,
  underwater: paintSeaBed,
  sky: paintHeights,
};

/** Opaque RGBA. */
export function paintScenery({ setting, land, width, height, horizon, sun, ground }: Landscape): Uint8Array {
  const [around, up] = [radians(sun[0]), radians(sun[1] * 0.8)];
  const toSun: Vector = [Math.sin(around) * Math.cos(up), Math.sin(up), -Math.cos(around) * Math.cos(up)];
  const vista = { land: LAND_DESIGNS[land], toSun, ground, clarity: ramp(64, 400, height) };
  // The ground of a small picture has detail finer than its rows.
  const samples = height <= 200 ? 2 : 1;
  const step = 1 / (height * samples);
  const yOf = (row: number): number => (row + 0.5) * step - horizon - (setting === 'sky' ? AIRCRAFT_DROP : 0);
  const sums = new Float32Array(width * height * 4);
  for (let column = 0; column < width; column++) {
    const colors = new Array<Rgb>(height * samples);
    PAINTERS[setting]({ x: (column + 0.5 - width / 2) / height, yOf, step, colors }, vista);
    for (let row = 0; row < colors.length; row++) {
      const at = (Math.floor(row / samples) * width + column) * 4;
      for (let channel = 0; channel < 3; channel++) sums[at + channel] += colors[row][channel] / samples;
      sums[at + 3] = 255;
    }
  }
  return new Uint8Array(new Uint8ClampedArray(sums).buffer);
}

/** The camera's focal length. */
const FOCUS = 0.95;
const FARTHEST = 62;
const MOUNTAIN_HEIGHT = 5.6;

/** Where the mountains begin, and from how high they are seen. */
interface Outlook {
  eye: number;
  foot: number;
  /** The distance at which half is lost in haze. */
  visibility: number;
  /** Only what is above this height is painted. */
  lowest: number;
}

function paintLand(column: Column, vista: Vista): void {
  paintSky(column, vista, paintTerrain(column, vista, { eye: 1, foot: 11, visibility: 58, lowest: -Infinity }));
}

/**
 * Walks away from the camera, and paints each row where the land first rises to it. Gives the highest row that it
 * painted, or would have.
 */
function paintTerrain({ x, yOf, step, colors }: Column, vista: Vista, outlook: Outlook): number {
  const { land, clarity } = vista;
  const { eye, foot, lowest } = outlook;
  const mountainsAt = (across: number, z: number): number =>
    z > foot ? land.mountains(across, z) * ramp(foot, foot + 17, z) : 0;
  const isLand = lowest === -Infinity;
  function heightAt(across: number, z: number, detail: number): number {
    const base = isLand ? (z < foot + 9 ? land.relief(across, z, detail) : 0) : -0.3;
    return base + MOUNTAIN_HEIGHT * mountainsAt(across, z);
  }
  const detailAt = (z: number): number => clamp(1.25 - z * z * step * 5 - z * 0.04);

  function colorAt(z: number): Rgb | undefined {
    const across = (x * z) / FOCUS;
    const detail = detailAt(z);
    const height = heightAt(across, z, detail);
    if (height < lowest) return undefined;
    const apart = z * step * 1.2;
    const normal = normalized([
      height - heightAt(across + apart, z, detail),
      apart,
      height - heightAt(across, z + apart, detail),
    ]);
    const rise = mountainsAt(across, z);
    const soil = rise > 0.06 ? undefined : soilAt(across, z, detail, vista);
    const slope = rise > 0 ? land.slope(across, z, rise, 1 - normal[1]) : undefined;
    const albedo = soil && slope ? mix(soil, slope, rise / 0.06) : ((soil ?? slope) as Rgb);
    // One look toward the sun, about as far as the shadow of a stone or of a crag reaches.
    const { toSun } = vista;
    const reach = 0.016 * z;
    const over = heightAt(across + toSun[0] * reach, z + toSun[2] * reach, detail) - height - toSun[1] * reach * 0.6;
    const sunlit = (Math.max(0, dot(normal, toSun)) / (toSun[1] + 0.1)) * ramp(reach * 0.12, -reach * 0.05, over);
    const lit: Rgb = [
      albedo[0] * (0.45 + 0.64 * sunlit),
      albedo[1] * (0.47 + 0.62 * sunlit),
      albedo[2] * (0.54 + 0.52 * sunlit),
    ];
    const air = Math.max(0, z - 5);
    const haze = air / (air + outlook.visibility * (0.36 + 0.44 * clarity));
    return mix(mix(albedo, lit, 0.6 + 0.4 * clarity), land.haze, haze);
  }

  const yAt = (z: number): number => ((eye - heightAt((x * z) / FOCUS, z, detailAt(z))) * FOCUS) / z;
  /** Where a wall that rises between two distances reaches a row. */
  function wallAt(near: number, far: number, y: number, halvings = 4): number {
    const middle = (near + far) / 2;
    if (halvings === 0) return middle;
    return yAt(middle) > y ? wallAt(middle, far, y, halvings - 1) : wallAt(near, middle, y, halvings - 1);
  }

  let row = colors.length;
  let z = isLand ? (0.8 * eye * FOCUS) / Math.max(0.05, yOf(row)) : foot;
  for (
    let [lastZ, lastY] = [z, Infinity];
    z < FARTHEST && row > 0;
    z += Math.min((z * z * step) / eye, z * (0.005 + step * 2))
  ) {
    const y = yAt(z);
    const isWall = z > foot && lastY - y > 0.02;
    for (; row > 0 && yOf(row - 1) >= y; row--) {
      const color = colorAt(
        isWall ? wallAt(lastZ, z, yOf(row - 1)) : z - (z - lastZ) * clamp((yOf(row - 1) - y) / (lastY - y)),
      );
      if (color) colors[row - 1] = color;
    }
    [lastZ, lastY] = [z, y];
  }
  return row;
}

function soilAt(x: number, z: number, detail: number, { land, ground }: Vista): Rgb {
  if (!ground) return land.soil(x, z, detail);
  const { width, height, rgba } = ground;
  const across = (share: number, size: number): number => Math.floor((share - Math.floor(share)) * size) % size;
  const at = (across((-z * 0.6 * width) / height, height) * width + across(x * 0.6, width)) * 4;
  return [rgba[at], rgba[at + 1], rgba[at + 2]];
}

/** Paints the rows above this one. */
function paintSky({ x, yOf, colors }: Column, { land, toSun, clarity }: Vista, end: number, depth = 0.3): void {
  const threshold = 0.72 - 0.3 * land.cloudiness;
  const thickness = (u: number, v: number): number =>
    CLOUDY.at(u + 2.1, v + 0.7) + 0.13 * (CLOUDY.at(u * 5, v * 5) - 0.5);
  for (let row = 0; row < end; row++) {
    const up = Math.max(0, -yOf(row));
    const clear = mix(land.horizon, land.zenith, clamp(up / depth) * (2 - clamp(up / depth)));
    const distance = 0.8 / (up + 0.16);
    const [u, v] = [x * distance * 0.8, distance * 1.5];
    const cloud = thickness(u, v);
    const shade = clamp(0.25 + (thickness(u + toSun[0] * 0.05, v - 0.08) - cloud) * 4 + (cloud - threshold));
    const color = mix(land.cloud, mix(land.horizon, land.zenith, 0.3), shade * 0.8);
    colors[row] = mix(
      clear,
      color,
      ramp(threshold, threshold + 0.17, cloud) * clamp(0.3 + up * 7) * (0.55 + 0.45 * clarity),
    );
  }
}

/** How far the water leans at a place under the horizon, about 0. */
export function wavesAt(x: number, y: number): number {
  const z = FOCUS / Math.max(0.01, y);
  const across = (x * z) / FOCUS;
  const swell = RIDGED.at(across * 0.9 + z * 0.25, z * 2.1) - 0.55;
  return (0.55 * swell + 0.5 * (CLOUDY.at(across * 4.5 - z, z * 10) - 0.5)) * clamp(y * 5);
}

const DEEP_SEA: Rgb = [44, 116, 168];

function paintSea(column: Column, vista: Vista): void {
  const { x, yOf, step, colors } = column;
  const { land } = vista;
  const skyline = paintTerrain(column, vista, { eye: 1, foot: 17, visibility: 70, lowest: 0 });
  const shore = colors.findLastIndex(Boolean);
  const sky = Math.min(skyline, Math.max(0, Math.ceil(-yOf(0) / step)));
  paintSky(column, vista, sky);
  const edge = Math.max(shore, sky - 1);
  for (let row = sky; row < colors.length; row++) {
    if (colors[row]) continue;
    const y = yOf(row);
    const waves = wavesAt(x, y);
    const mirrored =
      colors[Math.max(0, Math.min(row - 1, Math.round(2 * edge - row + (waves * 0.3) / step)))] ?? land.horizon;
    const glancing = clamp(1 - y / 0.2);
    const water = mix([134, 192, 220], DEEP_SEA, clamp(0.3 + y * 0.8 - waves * 1.9));
    colors[row] = mix(mix(water, mirrored, 0.55 * glancing * glancing), [226, 240, 255], 0.6 * ramp(0.26, 0.4, waves));
  }
}

const ABYSS: Rgb = [20, 68, 112];

function paintSeaBed({ x, yOf, colors }: Column, { toSun }: Vista): void {
  const reefs = [0.2 * RIDGED.at(x * 1.3 + 2, 0.4) - 0.14, 0.24 * RIDGED.at(x * 0.9 + 0.6, 3.1) - 0.25];
  for (let row = 0; row < colors.length; row++) {
    const y = yOf(row);
    const water = mix([128, 190, 222], [34, 96, 146], Math.sqrt(clamp((y + 0.24) / 0.45)));
    // Shafts of sunlight lean away from the sun.
    const shafts = ramp(0.45, 0.8, CLOUDY.at(((x + (y + 0.3) * 0.4 * toSun[0]) * 3.4) / (1 + Math.max(-0.5, y)), 0.5));
    let color = mix(water, [196, 230, 244], 0.36 * shafts * clamp(0.8 - y * 1.8));
    for (const reef of reefs)
      color = mix(color, ABYSS, 0.3 * ramp(0, 0.012, y + reef) * (0.6 + 0.8 * CLOUDY.at(x * 9, y * 9)));
    const depth = y - 0.06;
    if (depth > 0) {
      const z = FOCUS / (depth + 0.08);
      const across = (x * z) / FOCUS;
      const caustics = ramp(0.62, 0.95, RIDGED.at(across * 2.3, z * 2.3));
      const dunes = CLOUDY.at(across * 0.9, z * 1.3) - CLOUDY.at(across * 0.9 + toSun[0] * 0.06, z * 1.3 - 0.04);
      const sand = scaled(
        [76, 140, 182],
        0.92 + 2 * dunes + 0.2 * (CLOUDY.at(across * 11, z * 11) - 0.5) + 0.3 * caustics,
      );
      color = mix(color, sand, ramp(0, 0.42, depth));
    }
    colors[row] = color;
  }
}

/** An aircraft is seen against the sky, with the horizon this much lower. */
const AIRCRAFT_DROP = 0.5;

function paintHeights(column: Column, vista: Vista): void {
  const { x, yOf, colors } = column;
  const { land, toSun } = vista;
  const below = { ...vista, land: { ...land, haze: land.horizon } };
  const skyline = paintTerrain(column, below, { eye: 8, foot: 4, visibility: 16, lowest: -1 });
  paintSky(column, vista, skyline, 0.55);
  // A bank of cloud hides where the land ends.
  for (let row = 0; row < colors.length; row++) {
    const y = yOf(row);
    if (y < -0.12) continue;
    const bulk = (right: number, down: number): number => CLOUDY.at((x + right) * 2.6 + 1.3, (y + down) * 6 + 5);
    const lit = clamp(0.7 + (bulk(0, 0) - bulk(0.015 * toSun[0], -0.015)) * 5);
    const cover = ramp(
      0.52,
      0.68,
      bulk(0, 0) + 0.3 * ramp(0.14, 0, Math.abs(y - 0.06)) - 0.3 * ramp(0.04, -0.12, y) - 0.08,
    );
    colors[row] = mix(
      colors[row],
      mix(mix(land.horizon, land.zenith, 0.25), land.cloud, lit),
      cover * ramp(-0.12, -0.05, y) * 0.92,
    );
  }
}
