// The six lands. Lengths are in heights of the camera above the ground: x runs right and z away. A unit stands near z = 2.
// Each keeps to one or two hues that the game's palette has many shades of, so that it does not break up in a PCX.

import { clamp, mix, ramp, rgb, ridged, scaled, scatter, soft, strewn } from './noise';

// The land that is being painted.

/** The height of its mountains, from 0 to about 1. */
export let mountains: (x: f64, z: f64) => f64 = mesas;
/** The height of what lies on the ground. `detail` falls from 1 to 0 as that gets too small to see. */
export let relief: (x: f64, z: f64, detail: f64) => f64 = desertRelief;
export let soil: (x: f64, z: f64, detail: f64) => v128 = desertSoil;
/** `height` is as `mountains` gives it. `steepness` is 0 where it is level, and 1 on a wall. */
export let slope: (x: f64, z: f64, height: f64, steepness: f64) => v128 = desertSlope;

/** By its place in `LANDS` of model/traits.ts. */
export function chooseLand(land: i32): void {
  if (land === 0) setLand(mesas, desertRelief, desertSoil, desertSlope);
  else if (land === 1) setLand(grassMountains, grassRelief, grassSoil, grassSlope);
  else if (land === 2) setLand(rockMountains, rockRelief, rockSoil, rockSlope);
  else if (land === 3) setLand(redMountains, redRelief, redSoil, redSlope);
  else if (land === 4) setLand(snowMountains, snowRelief, snowSoil, snowSlope);
  else setLand(towers, metalRelief, metalSoil, towerWalls);
}

function setLand(
  itsMountains: (x: f64, z: f64) => f64,
  itsRelief: (x: f64, z: f64, detail: f64) => f64,
  itsSoil: (x: f64, z: f64, detail: f64) => v128,
  itsSlope: (x: f64, z: f64, height: f64, steepness: f64) => v128,
): void {
  mountains = itsMountains;
  relief = itsRelief;
  soil = itsSoil;
  slope = itsSlope;
}

function cloudy(x: f64, z: f64, frequency: f64): f64 {
  return soft((0.8 * x + 0.6 * z) * frequency, (0.8 * z - 0.6 * x) * frequency);
}

/** From −0.5 to 0.5. */
function grain(x: f64, z: f64, frequency: f64): f64 {
  return soft(x * frequency, z * frequency) - 0.5;
}

function peaks(x: f64, z: f64): f64 {
  const ridges = ridged(x * 0.062 + 0.35, z * 0.062 + 1.9);
  return ridges * ridges * 1.05 + 0.075 * ridged(x * 0.4 + z * 0.1, z * 0.4) * ridges;
}

/** Flat tops in two steps, with scree at their feet. */
function mesas(x: f64, z: f64): f64 {
  const rise = cloudy(x + 31, z + 8, 0.085) + 0.06 * ridged(x * 0.5, z * 0.5) + z * 0.0016;
  return (
    0.2 * ramp(0.44, 0.6, rise) +
    0.26 * ramp(0.585, 0.61, rise) +
    0.1 * ramp(0.61, 0.72, rise) +
    0.22 * ramp(0.71, 0.735, rise)
  );
}

/** The height of stones of about this size, in this share of the places that could have one. */
function stones(x: f64, z: f64, size: f64, share: f64): f64 {
  const inside = strewn(x / size, z / size, share);
  if (inside === 0) return 0;
  const lumpy = inside + 0.22 * grain(x, z, 2.2 / size) - 0.03;
  return lumpy > 0 ? size * 0.42 * sqrt(lumpy) * min(1, inside * 25) : 0;
}

/** Woods stand well behind the unit. */
function trees(x: f64, z: f64): f64 {
  if (z < 7.5) return 0;
  const density = ramp(0.46, 0.6, cloudy(x + 3, z, 0.16));
  return density === 0
    ? 0
    : max(strewn(x * 3.1, z * 3.1, density), strewn(x * 2.3 + 0.4, z * 2.3 + 0.6, density)) * 1.5;
}

function rubble(x: f64, z: f64, detail: f64, share: f64): f64 {
  return max(stones(x, z, 0.42, share * 0.4), stones(x + 7, z, 0.13, share) * detail);
}

/** Level bands of rock. */
function strata(x: f64, z: f64, height: f64): f64 {
  return soft(height * 7 + 0.03 * x, 0.02 * z);
}

function desertRelief(x: f64, z: f64, detail: f64): f64 {
  const drift = cloudy(x, z, 0.5);
  const phase = (x * 0.6 + z) * 10 + drift * 22 + 1.6 * cloudy(x, z, 3);
  const ripple = abs(phase - floor(phase) - 0.5);
  return 0.1 * (drift - 0.5) + 0.013 * ripple * detail * ramp(0.3, 0.6, cloudy(z, x, 0.4)) + rubble(x, z, detail, 0.07);
}

function desertSoil(x: f64, z: f64, detail: f64): v128 {
  if (rubble(x, z, detail, 0.07) > 0) return scaled(rgb(160, 128, 70), 1 + grain(x, z, 9));
  return scaled(mix(rgb(214, 182, 100), rgb(240, 210, 132), cloudy(x, z, 0.35)), 1 + 0.16 * grain(x, z, 17) * detail);
}

function desertSlope(x: f64, z: f64, height: f64, steepness: f64): v128 {
  return mix(
    rgb(170, 136, 60),
    mix(rgb(110, 82, 30), rgb(160, 120, 48), strata(x, z, height)),
    ramp(0.08, 0.35, steepness),
  );
}

function bareEarth(x: f64, z: f64): f64 {
  return ramp(0.66, 0.78, cloudy(x + 5, z, 0.45) + 0.2 * grain(x, z, 5));
}

function grassMountains(x: f64, z: f64): f64 {
  return peaks(x + 40, z) * (0.45 + z * 0.011);
}

function grassRelief(x: f64, z: f64, detail: f64): f64 {
  const blades = 0.012 * detail * (soft(x * 24, z * 16) + cloudy(x, z, 4)) * (1 - bareEarth(x, z));
  return 0.07 * (cloudy(x, z, 0.4) - 0.5) + blades + trees(x, z) + stones(x, z, 0.3, 0.025);
}

function grassSoil(x: f64, z: f64, detail: f64): v128 {
  if (trees(x, z) > 0) return mix(rgb(44, 96, 44), rgb(72, 124, 56), cloudy(x, z, 2));
  if (stones(x, z, 0.3, 0.025) > 0) return scaled(rgb(150, 150, 138), 1 + grain(x, z, 9));
  const green = mix(rgb(72, 138, 46), rgb(106, 172, 66), clamp(cloudy(x, z, 0.55) + 0.5 * grain(x, z, 7) * detail));
  return mix(green, rgb(170, 146, 76), 0.8 * bareEarth(x, z));
}

function grassSlope(x: f64, z: f64, height: f64, steepness: f64): v128 {
  const meadow = mix(rgb(30, 88, 22), rgb(84, 150, 50), ramp(0.4, 0.6, cloudy(x, z, 0.5)));
  return mix(meadow, scaled(rgb(146, 142, 134), 1 + 0.6 * grain(x, z, 1.5)), ramp(0.6, 0.85, height + steepness * 0.8));
}

/** 1 in the cracks between slabs. */
function cracks(x: f64, z: f64): f64 {
  return ramp(0.03, 0, abs(cloudy(x + 2, z, 0.9) - 0.5));
}

function rockMountains(x: f64, z: f64): f64 {
  return peaks(x - 23, z + 9) * 1.05;
}

function rockRelief(x: f64, z: f64, detail: f64): f64 {
  return (
    0.028 * ramp(0.48, 0.52, cloudy(x + 2, z, 0.9)) +
    0.03 * ridged(x * 0.8, z * 0.8) +
    0.008 * grain(x, z, 7) * detail +
    rubble(x, z, detail, 0.3) -
    0.04
  );
}

function rockSoil(x: f64, z: f64, detail: f64): v128 {
  if (rubble(x, z, detail, 0.3) > 0) return scaled(rgb(206, 198, 152), 1 + 0.8 * grain(x, z, 8) * detail);
  const slab = mix(rgb(218, 210, 160), rgb(240, 234, 188), cloudy(x, z, 0.5));
  return scaled(slab, 1 + 0.4 * grain(x, z, 13) * detail - 0.3 * cracks(x, z) * detail);
}

function rockSlope(x: f64, z: f64, height: f64, steepness: f64): v128 {
  return scaled(mix(rgb(140, 134, 108), rgb(104, 112, 116), clamp(height + steepness)), 1 + 0.5 * grain(x, z, 1.3));
}

function redMountains(x: f64, z: f64): f64 {
  return 0.55 * mesas(z * 0.9 + 17, x + 40) + 0.6 * peaks(x + 11, z + 30);
}

function redRelief(x: f64, z: f64, detail: f64): f64 {
  return 0.11 * (cloudy(x, z, 0.45) - 0.5) + 0.007 * grain(x, z, 6) * detail + rubble(x + 3, z, detail, 0.22);
}

function redSoil(x: f64, z: f64, detail: f64): v128 {
  if (rubble(x + 3, z, detail, 0.22) > 0) return scaled(rgb(110, 56, 50), 1 + grain(x, z, 8));
  return scaled(mix(rgb(124, 58, 50), rgb(150, 78, 64), cloudy(x + 9, z, 0.5)), 1 + 0.28 * grain(x, z, 15) * detail);
}

function redSlope(x: f64, z: f64, height: f64, steepness: f64): v128 {
  return mix(
    rgb(112, 52, 46),
    mix(rgb(70, 28, 32), rgb(116, 56, 50), strata(x, z, height)),
    ramp(0.05, 0.3, steepness),
  );
}

function snowWhite(): v128 {
  return rgb(222, 236, 255);
}

function snowMountains(x: f64, z: f64): f64 {
  return peaks(x + 64, z + 21) * 1.1;
}

function snowRelief(x: f64, z: f64, detail: f64): f64 {
  return (
    0.14 * (cloudy(x, z, 0.45) - 0.5) + 0.022 * ridged(x * 0.7 + z * 0.5, z * 2.2) * detail + stones(x, z, 0.36, 0.03)
  );
}

function snowSoil(x: f64, z: f64, detail: f64): v128 {
  if (stones(x, z, 0.36, 0.03) > 0) return mix(rgb(84, 88, 100), snowWhite(), ramp(0.45, 0.6, cloudy(x, z, 7)));
  return scaled(
    mix(rgb(176, 210, 246), rgb(208, 232, 255), ramp(0.3, 0.7, cloudy(x, z, 0.3))),
    1 + 0.05 * grain(x, z, 21) * detail,
  );
}

function snowSlope(x: f64, z: f64, _height: f64, steepness: f64): v128 {
  return mix(snowWhite(), rgb(96, 136, 190), ramp(0.3, 0.5, steepness + 0.3 * grain(x, z, 1.1)));
}

// The plates of the metal deck lie askew, and are this wide.
const PLATE = 0.55;

function alongPlates(x: f64, z: f64): f64 {
  return (0.79 * x + 0.61 * z) / PLATE;
}

function acrossPlates(x: f64, z: f64): f64 {
  return (0.79 * z - 0.61 * x) / PLATE;
}

function fraction(value: f64): f64 {
  return value - floor(value);
}

/** A plate's own number, from 0 to 1. */
function plateAt(x: f64, z: f64): f64 {
  return scatter(<i32>floor(alongPlates(x, z)), <i32>floor(acrossPlates(x, z)));
}

/** How far a plate's edge is. */
function edgeAt(x: f64, z: f64): f64 {
  return 0.5 - max(abs(fraction(alongPlates(x, z)) - 0.5), abs(fraction(acrossPlates(x, z)) - 0.5));
}

function isGrating(x: f64, z: f64): bool {
  return plateAt(x, z) > 0.84 && edgeAt(x, z) > 0.14;
}

/** Towers and halls, each with a narrower top. */
function towers(x: f64, z: f64): f64 {
  const chance = plateAt(x * 0.11 + 5, z * 0.11);
  const edge = edgeAt(x * 0.11 + 5, z * 0.11);
  return chance * chance * (0.25 + z * 0.014) * (0.7 * ramp(0.14, 0.17, edge) + 0.3 * ramp(0.27, 0.3, edge));
}

function metalRelief(x: f64, z: f64, detail: f64): f64 {
  const bars = isGrating(x, z) ? abs(fraction(fraction(alongPlates(x, z)) * 11) - 0.5) * 0.02 : 0.0;
  return (0.014 * ramp(0.01, 0.045, edgeAt(x, z)) - bars) * clamp(detail * 2);
}

function metalSoil(x: f64, z: f64, detail: f64): v128 {
  const chance = plateAt(x, z);
  const seam = ramp(0.04, 0.014, edgeAt(x, z)) * clamp(detail * 3);
  const wear = 1 + 0.2 * grain(x, z, 0.9) + 0.12 * grain(x, z, 12);
  const steel = scaled(mix(rgb(88, 120, 138), rgb(116, 146, 162), chance), wear);
  if (isGrating(x, z)) return scaled(steel, 0.8);
  return mix(steel, chance < 0.16 ? rgb(255, 214, 110) : rgb(40, 64, 88), seam);
}

function towerWalls(x: f64, z: f64, height: f64, steepness: f64): v128 {
  const isLit = scatter(<i32>floor(x * 1.6), <i32>floor(height * 16)) > 0.6;
  if (steepness > 0.5 && fraction(height * 16) < 0.35 && isLit) return rgb(260, 250, 200);
  return scaled(rgb(70, 100, 124), 0.8 + 0.5 * plateAt(x * 0.11 + 5, z * 0.11));
}
