// The game draws tiles flat, so the slopes, the light and the water are painted into them.

import { type Ink, indexOf, RAMP_LENGTH, type Ramp, type Rgb, rampColor } from '../palette.js';
import { noise } from '../patterns.js';
import { ease, fromTrack, HEIGHT, heightAt, length, mix, rough, SEA, swell, WIDTH } from './land.js';

/** High ground from this far below the picture still shows in it. */
const DEPTH = HEIGHT + 64;
/** The sun is on the left, as for the game's models. A shadow's top falls by this much a pixel. */
const SUN_SLOPE = 1.15;

const blend = (a: Rgb, b: Rgb, share: number): Rgb => [
  mix(a[0], b[0], share),
  mix(a[1], b[1], share),
  mix(a[2], b[2], share),
];
const lit = ([red, green, blue]: Rgb, light: number): Rgb => [red * light, green * light, blue * mix(1, light, 0.85)];

interface Spot {
  x: number;
  z: number;
  height: number;
  /** The rise of a pixel to the right, and of one down the screen. */
  slope: readonly [number, number];
  /** From 0 in the sun to 1. */
  shadow: number;
}

/** Gives the land at any `z` of a whole `x`. */
function survey(): (x: number, z: number) => Spot {
  const stride = WIDTH + 2;
  const place = (at: number): [number, number] => [(at % stride) - 1, Math.floor(at / stride) - 1];
  const heights = Float64Array.from({ length: stride * (DEPTH + 3) }, (_, at) => heightAt(...place(at)));
  const shadowTops = heights.slice();
  for (let at = 0; at < heights.length; at++) {
    if (at % stride > 0) shadowTops[at] = Math.max(heights[at], shadowTops[at - 1] - SUN_SLOPE);
  }
  return (x, z) => {
    const at = (Math.floor(z) + 1) * stride + x + 1;
    const of = (grid: Float64Array, step = 0): number => mix(grid[at + step], grid[at + step + stride], z % 1);
    const height = of(heights);
    const slope = [(of(heights, 1) - of(heights, -1)) / 2, (of(heights, stride) - of(heights, -stride)) / 2] as const;
    return { x, z, height, slope, shadow: ease(0, 8, of(shadowTops) - height) };
  };
}

/** How bright a slope is. Level ground gives 1. */
function sunOn(slopeX: number, slopeZ: number): number {
  const facing = (1 + 0.95 * slopeX + 0.3 * slopeZ) / length(slopeX, 1, slopeZ);
  return 0.42 + 0.58 * Math.max(0, facing);
}

/** Upright blocks of stone, with cracks between them and beds across them. */
function cliffColor({ x, z, height, slope }: Spot): Rgb {
  const [u, v] = [
    x / 15 + 0.7 * rough(x, z - height / 2, 22, 20),
    (z - height / 2) / 24 + 0.3 * swell(x / 8, z / 8, 23),
  ];
  const near = [-1, 0, 1].flatMap((right) =>
    [-1, 0, 1].map((down) => {
      const [i, j] = [Math.floor(u) + right, Math.floor(v) + down];
      const [du, dv] = [u - i - noise(i, j, 1), v - j - noise(i, j, 2)];
      return { i, j, du, dv, distance: length(du, dv) };
    }),
  );
  const [block, next] = near.sort((a, b) => a.distance - b.distance);
  const stone = blend([150, 143, 128], [152, 136, 108], noise(block.i, block.j, 3));
  const bulge = 1 - 0.45 * block.du - 0.3 * block.dv + 0.2 * (noise(block.i, block.j, 4) - 0.5);
  const crack = mix(0.55, 1, ease(0, 0.05 + 0.2 * noise(block.i, block.j, 5), next.distance - block.distance));
  const beds = 1 + 0.16 * swell(x / 12, height / 3.5, 21) + 0.08 * swell(x / 2, z / 2, 22);
  return lit(stone, bulge * crack * beds * (0.42 + 0.68 * sunOn(...slope)));
}

function grassColor({ x, z, height }: Spot): Rgb {
  const dry = ease(-0.5, 0.7, rough(x, z, 90, 10) + (height - 75) / 130);
  const lush = blend([80, 102, 54], [128, 138, 80], dry);
  return lit(lush, 1 + 0.1 * rough(x, z, 14, 13) + 0.09 * swell(x / 1.5, z / 2.5, 16));
}

function sandColor({ x, z, height }: Spot): Rgb {
  const ripple = 0.035 * swell(x / 9 + z / 14, (z - x * 0.7) / 2.5, 30);
  return lit(blend([160, 138, 94], [218, 200, 148], ease(SEA + 0.3, SEA + 2, height)), 1 + ripple);
}

function landColor(spot: Spot): Rgb {
  const { x, z, height, slope, shadow } = spot;
  const fray = rough(x, z, 12, 33);
  const track = fromTrack(x, z) + 4 * rough(x, z, 50, 36);
  const yard = length((x - 716) / 1.15, z - 170) - 66 + 22 * rough(x, z, 40, 37);
  const rut = ease(3.5, 0.5, Math.abs(track - 10)) * ease(-5, 15, yard);
  const earth = lit([160, 136, 92], 1 + 0.1 * rough(x, z, 7, 39) + 0.12 * rough(x, z, 35, 38) - 0.2 * rut);
  const worn = ease(27, 13, Math.min(track, yard) + 11 * fray);
  const beach = ease(SEA + 8, SEA + 6, height + 2.6 * fray);
  const soil = blend(blend(grassColor(spot), earth, worn), sandColor(spot), beach);
  // Gentle slopes are lit as if steeper, or the hills would not show from above.
  const sunlit = lit(soil, sunOn(slope[0] * 1.15, slope[1] * 1.5) + 0.22 * Math.min(0.6, Math.max(0, slope[0])));
  const bare = ease(0.95, 1.15, length(...slope) + 0.4 * fray);
  return lit(bare > 0 ? blend(sunlit, cliffColor(spot), bare) : sunlit, 1 - 0.35 * shadow);
}

function waterColor({ x, z, height }: Spot): Rgb {
  const depth = SEA - height;
  const shallows = blend([112, 200, 222], [44, 164, 200], ease(0, 5, depth));
  const body = blend(blend(shallows, [18, 104, 140], ease(3, 17, depth)), [12, 66, 104], ease(14, 36, depth));
  const [u, v] = [x + 9 * swell(x / 23, z / 17, 40), z + 5 * swell(x / 15, z / 19, 41)];
  const wave = 0.65 * swell(u / 15, v / 4, 42) + 0.35 * swell(u / 6, v / 2, 43);
  const rippled = lit(body, 1 + 0.1 * wave + 0.3 * ease(0.55, 0.8, wave));
  const surf = depth + 0.9 * rough(x, z, 18, 44);
  const breaker = (at: number, width: number, seed: number): number =>
    ease(width, 0, Math.abs(surf - at)) * ease(-0.4, 0.4, rough(x, z, 30, seed));
  const foam = Math.max(ease(0.9, 0.2, depth + 0.5 * swell(x / 4, z / 4, 47)), 0.8 * breaker(3, 0.7, 48));
  return blend(rippled, [232, 244, 246], Math.max(foam, 0.35 * breaker(7.5, 0.8, 51)));
}

interface Paint {
  index: number;
  color: Rgb;
}

const paintsOf = (...ramps: Ramp[]): Paint[] =>
  ramps
    .flatMap((ramp) => Array.from({ length: RAMP_LENGTH }, (_, level): Ink => [ramp, level]))
    .map((ink) => ({ index: indexOf(ink), color: rampColor(ink) }));

/** Bright greens would speckle the grass. */
const LAND_PAINTS = [...paintsOf('olive', 'sand', 'stone'), ...paintsOf('green').slice(0, 7)];
const WATER_PAINTS = paintsOf('cyan', 'steel');

function nearest(paints: Paint[], wanted: number[]): Paint {
  let best = paints[0];
  let least = Number.POSITIVE_INFINITY;
  for (const paint of paints) {
    const distance = length(paint.color[0] - wanted[0], paint.color[1] - wanted[1], paint.color[2] - wanted[2]);
    if (distance < least) best = paint;
    least = Math.min(least, distance);
  }
  return best;
}

/** The indices of the whole map, row by row. */
export function paintGround(): Uint8Array {
  const spotAt = survey();
  const pixels = new Uint8Array(WIDTH * HEIGHT);
  const rowOf = ({ z, height }: Spot): number => z - Math.max(height, SEA) / 2;
  // What each paint lacks is passed on to the pixels above it and to its right, which dithers.
  let owed = new Float64Array((HEIGHT + 2) * 3);
  for (let x = 0; x < WIDTH; x++) {
    const owedNext = new Float64Array(owed.length);
    // From the front to the back, so that a hill hides what is behind it.
    let spot = spotAt(x, DEPTH - 1);
    for (let y = HEIGHT - 1; y >= 0; y--) {
      while (rowOf(spot) > y) spot = spotAt(x, spot.z - 0.25);
      const isWater = spot.height < SEA;
      const at = (y + 1) * 3;
      const wanted = (isWater ? waterColor(spot) : landColor(spot)).map((part, c) => part + owed[at + c]);
      const { index, color } = nearest(isWater ? WATER_PAINTS : LAND_PAINTS, wanted);
      pixels[y * WIDTH + x] = index;
      const upward = 0.15 + 0.45 * noise(x, y);
      wanted.forEach((part, c) => {
        owed[at - 3 + c] += (part - color[c]) * upward;
        owedNext[at + c] += (part - color[c]) * (0.75 - upward);
      });
    }
    owed = owedNext;
  }
  return pixels;
}
