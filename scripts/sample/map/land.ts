// The shape of the cove, in world pixels. The heights of the cells and the paint of the tiles both come from it.

import { noise } from '../patterns.js';

/** The part that the game shows. */
export const [WIDTH, HEIGHT] = [832, 480];
export const SEA = 40;
const PLAIN = 52;
const PLATEAU = 120;

export const mix = (a: number, b: number, share: number): number => a + (b - a) * share;

/** Eases from 0 at `from` to 1 at `to`, which may be the lesser. */
export function ease(from: number, to: number, value: number): number {
  const share = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return share * share * (3 - 2 * share);
}

/** Unlike `Math.hypot`, it rounds alike on every machine. */
export const length = (x: number, y: number, z = 0): number => Math.sqrt(x * x + y * y + z * z);

const GRID_SIDE = 128;
const GRID = Float64Array.from(
  { length: GRID_SIDE * GRID_SIDE },
  (_, at) => noise(at % GRID_SIDE, Math.floor(at / GRID_SIDE), 1) * 2 - 1,
);
const gridAt = (i: number, j: number): number => GRID[(j & (GRID_SIDE - 1)) * GRID_SIDE + (i & (GRID_SIDE - 1))];

/** Smooth noise from −1 to 1, with bumps about 1 apart. */
export function swell(x: number, z: number, seed: number): number {
  const i = Math.floor(x) + seed * 37;
  const j = Math.floor(z) + seed * 59;
  const across = ease(0, 1, x - Math.floor(x));
  const upper = mix(gridAt(i, j), gridAt(i + 1, j), across);
  return mix(upper, mix(gridAt(i, j + 1), gridAt(i + 1, j + 1), across), ease(0, 1, z - Math.floor(z)));
}

/** Three sizes of bump, the largest `size` pixels wide. Each lies askew, which hides the grid. */
export function rough(x: number, z: number, size: number, seed: number): number {
  const u = (x * 0.8 + z * 0.6) / size;
  const v = (z * 0.8 - x * 0.6) / size;
  return 0.6 * swell(u, v, seed) + 0.3 * swell(u * 2 + v, v * 2 - u, seed + 1) + 0.15 * swell(u * 5, v * 5, seed + 2);
}

type Oval = Record<'x' | 'z' | 'radiusX' | 'radiusZ', number>;

const BAY: Oval = { x: 10, z: 450, radiusX: 305, radiusZ: 245 };
const ISLET: Oval = { x: 56, z: 462, radiusX: 120, radiusZ: 84 };
const NORTH_HILL: Oval = { x: 290, z: 125, radiusX: 150, radiusZ: 115 };
const SOUTH_HILL: Oval = { x: 620, z: 480, radiusX: 160, radiusZ: 100 };
const TABLELAND: Oval = { x: 760, z: 150, radiusX: 285, radiusZ: 205 };
const BLUFF: Oval = { x: 10, z: 80, radiusX: 135, radiusZ: 118 };

/** About how many pixels a point lies inside an oval. */
const inside = (x: number, z: number, oval: Oval): number =>
  (1 - length((x - oval.x) / oval.radiusX, (z - oval.z) / oval.radiusZ)) * Math.min(oval.radiusX, oval.radiusZ);

const mound = (x: number, z: number, oval: Oval): number =>
  ease(0, Math.min(oval.radiusX, oval.radiusZ), inside(x, z, oval));

/** From the factory's door, down the ramp, to the beach. */
const TRACK = [
  { x: 716, z: 190 },
  { x: 706, z: 248 },
  { x: 660, z: 268 },
  { x: 590, z: 262 },
  { x: 520, z: 280 },
  { x: 450, z: 322 },
  { x: 380, z: 346 },
  { x: 290, z: 372 },
];

export function fromTrack(x: number, z: number): number {
  let least = Number.POSITIVE_INFINITY;
  for (let at = 1; at < TRACK.length; at++) {
    const from = TRACK[at - 1];
    const alongX = TRACK[at].x - from.x;
    const alongZ = TRACK[at].z - from.z;
    const share = ((x - from.x) * alongX + (z - from.z) * alongZ) / (alongX * alongX + alongZ * alongZ);
    const nearest = Math.min(1, Math.max(0, share));
    least = Math.min(least, length(x - from.x - alongX * nearest, z - from.z - alongZ * nearest));
  }
  return least;
}

export function heightAt(x: number, z: number): number {
  const offshore = inside(x, z, BAY) + 30 * rough(x, z, 90, 1);
  const coast = mix(SEA - 2, PLAIN, ease(40, -110, offshore)) - 30 * ease(-5, 150, offshore);
  const islet = 40 * mound(x, z, ISLET);
  const hills = 58 * mound(x, z, NORTH_HILL) + 44 * mound(x, z, SOUTH_HILL);
  const lowland = coast + islet + hills + 5 * rough(x, z, 70, 4) * ease(-10, -90, offshore);

  // A plateau's edge is a cliff, but for the ramp that the track climbs.
  const ramp = ease(80, 35, fromTrack(x, z));
  const ragged = 22 * rough(x, z, 50, 7);
  const brink = inside(x, z, TABLELAND);
  const plateau = mix(ease(-14, 14, brink + ragged), ease(425, 610, x), ramp);
  const bluff = ease(-13, 13, inside(x, z, BLUFF) + ragged);
  return mix(lowland, PLATEAU, plateau) + 50 * bluff;
}
