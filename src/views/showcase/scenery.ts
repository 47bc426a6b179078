// The settings' scenery, painted by formula. It depends on the look alone, so every unit of a set stands in one place.
// Nothing here uses pow or exp, whose last bits differ from one JavaScript engine to the next.

import type { Setting } from '../../model/traits.js';
import { radians } from '../../model/vector.js';
import type { Daylight, Rgb } from './draw.js';

/** An opaque picture's colours, to repeat over the ground. */
export interface GroundTexture {
  width: number;
  height: number;
  rgba: Uint8Array;
}

export interface Landscape {
  setting: Setting;
  width: number;
  height: number;
  /** The camera's, in degrees. */
  elevation: number;
  /** From −1, with the sun on the left, to 1. */
  sunSide: number;
  ground: GroundTexture | undefined;
}

/** How each setting lights a unit, and what it does to a shadow and to the unit's colours. */
export interface Climate {
  daylight: Daylight;
  /** What is left of the floor's colour in full shadow. */
  shadow: Rgb;
  /** A colour, and how much of it lies between the unit and the camera. */
  haze: Rgb;
  haziness: number;
}

const OPEN_AIR: Climate = {
  daylight: { sun: [1.12, 1.06, 0.94], sky: [0.5, 0.53, 0.6], bounce: [0.38, 0.37, 0.33], fill: [0.42, 0.42, 0.45] },
  shadow: [0.4, 0.43, 0.46],
  haze: [0, 0, 0],
  haziness: 0,
};

export const CLIMATES: Record<Setting, Climate> = {
  land: OPEN_AIR,
  sea: { ...OPEN_AIR, daylight: { ...OPEN_AIR.daylight, bounce: [0.36, 0.44, 0.54] }, shadow: [0.55, 0.62, 0.7] },
  underwater: {
    daylight: { sun: [0.95, 1.08, 1.1], sky: [0.54, 0.7, 0.84], bounce: [0.36, 0.5, 0.62], fill: [0.44, 0.48, 0.52] },
    shadow: [0.46, 0.54, 0.62],
    haze: [60, 130, 185],
    haziness: 0.05,
  },
  sky: {
    ...OPEN_AIR,
    daylight: { ...OPEN_AIR.daylight, sun: [0.86, 0.8, 0.7], sky: [0.42, 0.44, 0.5], bounce: [0.34, 0.37, 0.46] },
  },
};

/** The horizon's place, from 0 at the top of the picture to 1. It is drawn nearer than it is, as on a small planet. */
export function horizonAt(elevation: number): number {
  return 0.5 - 0.56 * Math.tan(radians(Math.min(elevation, 80)));
}

/** A place in the picture, in heights of it: from its middle, and down from the horizon. */
type Painter = (x: number, y: number, landscape: Landscape) => Rgb;

/** Red, green and blue of each pixel, from 0 to 255, and an alpha of 1. */
export function paintScenery(landscape: Landscape): Float32Array {
  const { width, height, setting } = landscape;
  const paint = PAINTERS[setting];
  const horizon = horizonAt(landscape.elevation);
  // A small picture has detail finer than its pixels.
  const samples = height <= 160 ? 2 : 1;
  const colors = new Float32Array(width * height * 4);
  for (let row = 0; row < height * samples; row++) {
    for (let column = 0; column < width * samples; column++) {
      const x = ((column + 0.5) / samples - width / 2) / height;
      const color = paint(x, (row + 0.5) / samples / height - horizon, landscape);
      const at = (Math.floor(row / samples) * width + Math.floor(column / samples)) * 4;
      colors[at + 3] = 1;
      for (let channel = 0; channel < 3; channel++) colors[at + channel] += color[channel] / (samples * samples);
    }
  }
  return colors;
}

const HORIZON: Rgb = [208, 224, 246];
const ZENITH: Rgb = [104, 140, 250];
const CLOUD: Rgb = [252, 252, 255];

function paintSky(x: number, y: number): Rgb {
  const clear = mix(HORIZON, ZENITH, Math.sqrt(clamp(-y / 0.36)));
  const distance = 1 / (0.12 - y);
  const cloud = ramp(0.52, 0.78, fractal(x * distance * 0.9 + 7.3, distance * 1.5 + 2.6, 4));
  return mix(clear, CLOUD, cloud * 0.85);
}

/** A range of hills that stands on the horizon. */
interface Hills {
  seed: number;
  height: number;
  /** How many peaks there are across the picture. */
  peaks: number;
  /** How much of it the plain or the sea covers. */
  sunk: number;
  lit: Rgb;
  shaded: Rgb;
}

function paintHills(behind: Rgb, x: number, y: number, sunSide: number, hills: Hills): Rgb {
  const { seed, height, peaks, sunk } = hills;
  const top = (ridges(x * peaks + seed, seed) - sunk) * height;
  if (-y > top) return behind;
  // Spurs run down from the peaks, and fan out on their way.
  const across = x * peaks + seed + (noise(x * 30 + seed, y * 45) - 0.5) * (top + y) * 3.5;
  const slope = (ridges(across - 0.02, seed) - ridges(across + 0.02, seed)) * 14 * sunSide;
  return mix(mix(hills.shaded, hills.lit, clamp(0.5 + slope)), HORIZON, 0.3 * clamp(1 + y / 0.05));
}

const FAR_HILLS: Hills = {
  seed: 3.4,
  height: 0.24,
  peaks: 3.2,
  sunk: 0.25,
  lit: [190, 208, 226],
  shaded: [98, 128, 156],
};
const NEAR_HILLS: Hills = {
  seed: 11.8,
  height: 0.16,
  peaks: 3.8,
  sunk: 0.4,
  lit: [186, 166, 116],
  shaded: [96, 88, 76],
};
const ISLANDS: Hills = {
  ...NEAR_HILLS,
  seed: 21.5,
  height: 0.26,
  sunk: 0.5,
  lit: [160, 182, 164],
  shaded: [70, 98, 110],
};

/** Where a place under the horizon lies on the floor: across, and away. */
function onFloor(x: number, y: number): [number, number] {
  const distance = (1 + y) / (y + 0.1);
  return [x * distance, distance * 1.25 - y];
}

function paintLand(x: number, y: number, { sunSide, ground }: Landscape): Rgb {
  if (y < 0) return paintHills(paintHills(paintSky(x, y), x, y, sunSide, FAR_HILLS), x, y, sunSide, NEAR_HILLS);
  const [u, v] = onFloor(x, y);
  const relief = fractal(u * 1.1 + 4, v * 1.1, 3);
  const soil = ground
    ? scaled(textureAt(ground, u * 0.55, -v * 0.55), 0.92 + 0.16 * relief)
    : paintDesert(u, v, y, relief);
  return mix(soil, [214, 214, 190], 0.55 * squared(clamp(1 - y / 0.16)));
}

function paintDesert(u: number, v: number, y: number, relief: number): Rgb {
  const near = clamp(y * 5);
  const grain = (fractal(u * 22, v * 26, 3) - 0.5) * near;
  const dunes = Math.abs(2 * noise(u * 1.6 + relief * 3, v * 4 + u * 1.5) - 1);
  // A stone is bright where it faces the sky, and has its shadow under it.
  const stoneAt = (away: number): number => ramp(0.8, 0.92, noise(u * 19 + 3, away * 30));
  const stones = (stoneAt(v - 0.014) - stoneAt(v)) * near;
  return mix([146, 116, 60], [238, 208, 146], clamp(0.16 + relief * 0.56 + dunes * 0.22 + grain * 0.85 + stones * 0.3));
}

function textureAt({ width, height, rgba }: GroundTexture, u: number, v: number): Rgb {
  const across = (share: number, size: number): number => Math.floor((share - Math.floor(share)) * size) % size;
  const at = (across((v * width) / height, height) * width + across(u, width)) * 4;
  return [rgba[at], rgba[at + 1], rgba[at + 2]];
}

/** How high the waves are at a place under the horizon, about 0. */
export function wavesAt(x: number, y: number): number {
  const [u, v] = onFloor(x, Math.max(0, y));
  return (fractal(u * 5 + v * 1.2, v * 15, 3) - 0.5) * clamp(0.25 + y * 6);
}

function paintSea(x: number, y: number, { sunSide }: Landscape): Rgb {
  if (y < 0) return paintHills(paintSky(x, y), x, y, sunSide, ISLANDS);
  const waves = wavesAt(x, y);
  const deep = mix([112, 176, 220], [26, 98, 152], Math.sqrt(clamp(y / 0.8 - waves * 0.9)));
  return mix(deep, [200, 228, 244], 0.6 * squared(clamp(1 - y / 0.13)) + 0.45 * ramp(0.15, 0.34, waves));
}

function paintSeaBed(x: number, y: number, { sunSide }: Landscape): Rgb {
  const depth = y - 0.12;
  const water = mix([132, 196, 236], [28, 92, 146], Math.sqrt(clamp((y + 0.24) / 0.5)));
  // Shafts of sunlight lean away from the sun.
  const shafts = ramp(0.45, 0.85, noise((x + (y + 0.3) * 0.35 * sunSide) * (13 / (1 + Math.max(-0.5, y))), 0.5));
  const lit = mix(water, [190, 228, 246], 0.3 * shafts * clamp(0.9 - y * 1.8));
  if (depth < 0) return -depth < (ridges(x * 3 + 5, 8) - 0.4) * 0.24 ? mix(lit, [18, 70, 118], 0.55) : lit;
  const [u, v] = onFloor(x, depth);
  const caustics = squared(squared(1 - Math.abs(2 * fractal(u * 5.5, v * 5.5, 2) - 1)));
  const sand = scaled([62, 130, 178], 0.82 + 0.3 * fractal(u * 2, v * 2, 4) + 0.26 * squared(caustics));
  return mix(mix(lit, [18, 70, 118], 0.4), sand, Math.sqrt(clamp(depth / 0.5)));
}

function paintClouds(x: number, y: number, { sunSide }: Landscape): Rgb {
  const under = y - 0.3;
  const clear = mix([70, 104, 246], [164, 196, 252], clamp((y + 0.26) / 0.62));
  const wisps = 0.35 * ramp(0.55, 0.8, fractal(x * 2.2 + y * 2 + 9, y * 11, 4));
  const top = under + 0.2 * (fractal(x * 3.2 + 2, y * 4.5, 5) - 0.5) + 0.1 * x;
  const bulk = (dx: number, dy: number): number => fractal((x + dx) * 3.6 + 1.3, (y + dy) * 7 + 5, 5);
  const lit = clamp(0.62 + (bulk(0, 0) - bulk(0.02 * sunSide, -0.02)) * 4 - under * 0.25);
  const cover = ramp(-0.01, 0.07, top) * ramp(0.3, 0.5, bulk(0, 0) + 0.12 * clamp(1 - under * 4));
  return mix(
    mix(mix(clear, CLOUD, wisps * clamp(-under * 5)), [120, 152, 252], clamp(under * 2.5)),
    mix([176, 198, 246], CLOUD, lit),
    cover,
  );
}

const PAINTERS: Record<Setting, Painter> = {
  land: paintLand,
  sea: paintSea,
  underwater: paintSeaBed,
  sky: paintClouds,
};

export const clamp = (share: number): number => Math.max(0, Math.min(1, share));
const squared = (value: number): number => value * value;
const scaled = ([red, green, blue]: Rgb, by: number): Rgb => [red * by, green * by, blue * by];

function mix(a: Rgb, b: Rgb, share: number): Rgb {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share];
}

/** Eases from 0 at `from` to 1 at `to`. */
function ramp(from: number, to: number, value: number): number {
  const share = clamp((value - from) / (to - from));
  return share * share * (3 - 2 * share);
}

/** A number from 0 to 1 for each point of a grid. */
function scatter(x: number, y: number): number {
  let bits = Math.imul(x, 0x2c1b3c6d) ^ Math.imul(y, 0x297a2d39);
  bits = Math.imul(bits ^ (bits >>> 15), 0x5bd1e995);
  return ((bits ^ (bits >>> 13)) & 0xffff) / 0xffff;
}

function noise(x: number, y: number): number {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const [across, down] = [ramp(0, 1, x - column), ramp(0, 1, y - row)];
  const above = scatter(column, row) * (1 - across) + scatter(column + 1, row) * across;
  const below = scatter(column, row + 1) * (1 - across) + scatter(column + 1, row + 1) * across;
  return above + (below - above) * down;
}

/** Noise with finer noise on it. Each octave is turned, so that their grids do not line up. */
function fractal(x: number, y: number, octaves: number): number {
  let sum = 0;
  let total = 0;
  for (let weight = 1, left = octaves; left > 0; left--, weight /= 2) {
    sum += weight * noise(x, y);
    total += weight;
    [x, y] = [1.6 * x + 1.2 * y + 17, 1.6 * y - 1.2 * x + 5];
  }
  return sum / total;
}

/** A skyline with sharp peaks, from 0 to 1. */
function ridges(x: number, seed: number): number {
  let sum = 0;
  for (let octave = 0, weight = 0.52, at = x; octave < 4; octave++, weight *= 0.48, at = at * 2.3 + 1.7) {
    const column = Math.floor(at);
    const [left, right] = [column, column + 1].map((each) => scatter(each, Math.floor(seed) + octave));
    sum += weight * (left + (right - left) * (at - column));
  }
  return sum;
}
