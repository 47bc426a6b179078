// The six lands. Lengths are in heights of the camera above the ground: x runs right and z away. A unit stands near z = 2.
// Each keeps to one or two hues that the game's palette has many shades of, so that it does not break up in a PCX.

import type { LandName } from '../../model/traits.js';
import { mix, scaled, type Vector } from '../../model/vector.js';
import { CLOUDY, clamp, RIDGED, ramp, scatter, strewn } from './noise.js';

/** Red, green and blue, from 0 to 255. */
export type Rgb = Vector;

export interface Land {
  zenith: Rgb;
  horizon: Rgb;
  /** What far land fades to. */
  haze: Rgb;
  /** The colour of its clouds, and how much of the sky they cover. */
  cloud: Rgb;
  cloudiness: number;
  /** The light that its ground throws up at a unit. */
  bounce: Vector;
  /** A unit is lit by this share less, so that it stays darker than a very bright ground. */
  glare?: number;
  /** The height of its mountains, from 0 to about 1. */
  mountains(x: number, z: number): number;
  /** The height of what lies on the ground. `detail` falls from 1 to 0 as that gets too small to see. */
  relief(x: number, z: number, detail: number): number;
  soil(x: number, z: number, detail: number): Rgb;
  /** `height` is as `mountains` gives it. `steepness` is 0 where it is level, and 1 on a wall. */
  slope(x: number, z: number, height: number, steepness: number): Rgb;
}

const cloudy = (x: number, z: number, frequency: number): number =>
  CLOUDY.at((0.8 * x + 0.6 * z) * frequency, (0.8 * z - 0.6 * x) * frequency);

/** From −0.5 to 0.5. */
const grain = (x: number, z: number, frequency: number): number => CLOUDY.at(x * frequency, z * frequency) - 0.5;

function peaks(x: number, z: number): number {
  const ridges = RIDGED.at(x * 0.062 + 0.35, z * 0.062 + 1.9);
  return ridges * ridges * 1.05 + 0.075 * RIDGED.at(x * 0.4 + z * 0.1, z * 0.4) * ridges;
}

/** Flat tops in two steps, with scree at their feet. */
function mesas(x: number, z: number): number {
  const rise = cloudy(x + 31, z + 8, 0.085) + 0.06 * RIDGED.at(x * 0.5, z * 0.5) + z * 0.0016;
  return (
    0.2 * ramp(0.44, 0.6, rise) +
    0.26 * ramp(0.585, 0.61, rise) +
    0.1 * ramp(0.61, 0.72, rise) +
    0.22 * ramp(0.71, 0.735, rise)
  );
}

/** The height of stones of about this size, in this share of the places that could have one. */
function stones(x: number, z: number, size: number, share: number): number {
  const inside = strewn(x / size, z / size, share);
  if (inside === 0) return 0;
  const lumpy = inside + 0.22 * grain(x, z, 2.2 / size) - 0.03;
  return lumpy > 0 ? size * 0.42 * Math.sqrt(lumpy) * Math.min(1, inside * 25) : 0;
}

/** Woods stand well behind the unit. */
function trees(x: number, z: number): number {
  if (z < 7.5) return 0;
  const density = ramp(0.46, 0.6, cloudy(x + 3, z, 0.16));
  return density && Math.max(strewn(x * 3.1, z * 3.1, density), strewn(x * 2.3 + 0.4, z * 2.3 + 0.6, density)) * 1.5;
}

const rubble = (x: number, z: number, detail: number, share: number): number =>
  Math.max(stones(x, z, 0.42, share * 0.4), stones(x + 7, z, 0.13, share) * detail);

/** Level bands of rock. */
const strata = (x: number, z: number, height: number): number => CLOUDY.at(height * 7 + 0.03 * x, 0.02 * z);

const EARTHLY_SKY = {
  zenith: [120, 152, 255],
  horizon: [186, 214, 255],
  haze: [150, 188, 220],
  cloud: [255, 255, 255],
  cloudiness: 0.5,
} as const;

const desert: Land = {
  ...EARTHLY_SKY,
  haze: [214, 196, 150],
  cloudiness: 0.3,
  bounce: [0.44, 0.38, 0.29],
  mountains: mesas,
  relief(x, z, detail) {
    const drift = cloudy(x, z, 0.5);
    const phase = (x * 0.6 + z) * 10 + drift * 22 + 1.6 * cloudy(x, z, 3);
    const ripple = Math.abs(phase - Math.floor(phase) - 0.5);
    return (
      0.1 * (drift - 0.5) + 0.013 * ripple * detail * ramp(0.3, 0.6, cloudy(z, x, 0.4)) + rubble(x, z, detail, 0.07)
    );
  },
  soil(x, z, detail) {
    if (rubble(x, z, detail, 0.07) > 0) return scaled([160, 128, 70], 1 + grain(x, z, 9));
    return scaled(mix([196, 162, 84], [226, 194, 116], cloudy(x, z, 0.35)), 1 + 0.16 * grain(x, z, 17) * detail);
  },
  slope: (x, z, height, steepness) =>
    mix([214, 180, 108], mix([150, 112, 44], [216, 172, 92], strata(x, z, height)), ramp(0.08, 0.35, steepness)),
};

const bareEarth = (x: number, z: number): number => ramp(0.66, 0.78, cloudy(x + 5, z, 0.45) + 0.2 * grain(x, z, 5));

const grass: Land = {
  ...EARTHLY_SKY,
  bounce: [0.33, 0.39, 0.28],
  mountains: (x, z) => peaks(x + 40, z) * (0.45 + z * 0.011),
  relief(x, z, detail) {
    const blades = 0.012 * detail * (CLOUDY.at(x * 24, z * 16) + cloudy(x, z, 4)) * (1 - bareEarth(x, z));
    return 0.07 * (cloudy(x, z, 0.4) - 0.5) + blades + trees(x, z) + stones(x, z, 0.3, 0.025);
  },
  soil(x, z, detail) {
    if (trees(x, z) > 0) return mix([44, 96, 44], [72, 124, 56], cloudy(x, z, 2));
    if (stones(x, z, 0.3, 0.025) > 0) return scaled([150, 150, 138], 1 + grain(x, z, 9));
    const green = mix([74, 138, 48], [116, 176, 72], clamp(cloudy(x, z, 0.55) + 0.5 * grain(x, z, 7) * detail));
    return mix(green, [170, 146, 76], 0.8 * bareEarth(x, z));
  },
  slope(x, z, height, steepness) {
    const meadow = mix([30, 88, 22], [84, 150, 50], ramp(0.4, 0.6, cloudy(x, z, 0.5)));
    return mix(meadow, scaled([146, 142, 134], 1 + 0.6 * grain(x, z, 1.5)), ramp(0.6, 0.85, height + steepness * 0.8));
  },
};

/** 1 in the cracks between slabs. */
const cracks = (x: number, z: number): number => ramp(0.03, 0, Math.abs(cloudy(x + 2, z, 0.9) - 0.5));

/** Dark, since most units are a light grey. */
const rock: Land = {
  ...EARTHLY_SKY,
  cloudiness: 0.7,
  bounce: [0.4, 0.37, 0.34],
  mountains: (x, z) => peaks(x - 23, z + 9) * 1.05,
  relief: (x, z, detail) =>
    0.028 * ramp(0.48, 0.52, cloudy(x + 2, z, 0.9)) +
    0.03 * RIDGED.at(x * 0.8, z * 0.8) +
    0.008 * grain(x, z, 7) * detail +
    rubble(x, z, detail, 0.3) -
    0.04,
  soil(x, z, detail) {
    if (rubble(x, z, detail, 0.3) > 0) return scaled([122, 118, 90], 1 + 0.8 * grain(x, z, 8));
    const slab = mix([112, 108, 70], [146, 142, 98], cloudy(x, z, 0.5));
    return scaled(slab, 1 + 0.4 * grain(x, z, 13) * detail - 0.3 * cracks(x, z));
  },
  slope: (x, z, height, steepness) =>
    scaled(mix([140, 134, 108], [104, 112, 116], clamp(height + steepness)), 1 + 0.5 * grain(x, z, 1.3)),
};

const red: Land = {
  ...EARTHLY_SKY,
  haze: [214, 160, 164],
  cloudiness: 0.4,
  bounce: [0.44, 0.34, 0.32],
  mountains: (x, z) => 0.55 * mesas(z * 0.9 + 17, x + 40) + 0.6 * peaks(x + 11, z + 30),
  relief: (x, z, detail) =>
    0.11 * (cloudy(x, z, 0.45) - 0.5) + 0.007 * grain(x, z, 6) * detail + rubble(x + 3, z, detail, 0.22),
  soil(x, z, detail) {
    if (rubble(x + 3, z, detail, 0.22) > 0) return scaled([146, 88, 80], 1 + grain(x, z, 8));
    return scaled(mix([182, 112, 98], [208, 140, 120], cloudy(x + 9, z, 0.5)), 1 + 0.28 * grain(x, z, 15) * detail);
  },
  slope: (x, z, height, steepness) =>
    mix([176, 106, 92], mix([130, 68, 68], [176, 104, 96], strata(x, z, height)), ramp(0.05, 0.3, steepness)),
};

const SNOW: Rgb = [222, 236, 255];

const snow: Land = {
  ...EARTHLY_SKY,
  haze: [120, 152, 250],
  cloudiness: 0.3,
  bounce: [0.38, 0.41, 0.48],
  glare: 0.14,
  mountains: (x, z) => peaks(x + 64, z + 21) * 1.1,
  relief: (x, z, detail) =>
    0.14 * (cloudy(x, z, 0.45) - 0.5) +
    0.022 * RIDGED.at(x * 0.7 + z * 0.5, z * 2.2) * detail +
    stones(x, z, 0.36, 0.03),
  soil(x, z, detail) {
    if (stones(x, z, 0.36, 0.03) > 0) return mix([84, 88, 100], SNOW, ramp(0.45, 0.6, cloudy(x, z, 7)));
    return scaled(mix([190, 218, 255], SNOW, ramp(0.3, 0.7, cloudy(x, z, 0.3))), 1 + 0.05 * grain(x, z, 21) * detail);
  },
  slope: (x, z, _, steepness) => mix(SNOW, [112, 140, 214], ramp(0.3, 0.5, steepness + 0.3 * grain(x, z, 1.1))),
};

const PLATE = 0.55;

/** A point's place on the deck, whose plates lie askew: the plate's own number from 0 to 1, and how far its edge is. */
function plateAt(x: number, z: number): { chance: number; edge: number; along: number } {
  const [u, v] = [(0.79 * x + 0.61 * z) / PLATE, (0.79 * z - 0.61 * x) / PLATE];
  const [column, row] = [Math.floor(u), Math.floor(v)];
  const edge = 0.5 - Math.max(Math.abs(u - column - 0.5), Math.abs(v - row - 0.5));
  return { chance: scatter(column, row), edge, along: u - column };
}

const isGrating = ({ chance, edge }: ReturnType<typeof plateAt>): boolean => chance > 0.84 && edge > 0.14;

const metal: Land = {
  ...EARTHLY_SKY,
  bounce: [0.33, 0.37, 0.46],
  /** Towers and halls, each with a narrower top. */
  mountains(x, z) {
    const { chance, edge } = plateAt(x * 0.11 + 5, z * 0.11);
    const height = chance * chance * (0.25 + z * 0.014);
    return height * (0.7 * ramp(0.14, 0.17, edge) + 0.3 * ramp(0.27, 0.3, edge));
  },
  relief(x, z, detail) {
    const plate = plateAt(x, z);
    const bars = isGrating(plate) ? Math.abs(((plate.along * 11) % 1) - 0.5) * 0.02 : 0;
    return (0.014 * ramp(0.01, 0.045, plate.edge) - bars) * Math.min(1, detail * 2);
  },
  soil(x, z, detail) {
    const plate = plateAt(x, z);
    const seam = ramp(0.025, 0.008, plate.edge) * Math.min(1, detail * 3);
    const steel = scaled(
      mix([96, 154, 190], [132, 184, 210], plate.chance),
      1 + 0.35 * grain(x, z, 0.9) + 0.12 * grain(x, z, 12),
    );
    return isGrating(plate)
      ? scaled(steel, 0.8)
      : mix(steel, plate.chance < 0.16 ? [110, 240, 300] : [44, 92, 136], seam);
  },
  slope(x, z, height, steepness) {
    const isWindow =
      steepness > 0.5 && (height * 16) % 1 < 0.35 && scatter(Math.floor(x * 1.6), Math.floor(height * 16)) > 0.6;
    return isWindow ? [260, 250, 200] : scaled([84, 124, 160], 0.8 + 0.5 * plateAt(x * 0.11 + 5, z * 0.11).chance);
  },
};

export const LAND_DESIGNS: Record<LandName, Land> = { desert, grass, rock, red, snow, metal };
