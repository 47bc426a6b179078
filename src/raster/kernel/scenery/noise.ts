// The noise and the colours that scenery is made of.

import { plusTimes, times } from '../vectors';

export function clamp(share: f64): f64 {
  return share < 0 ? 0 : share > 1 ? 1 : share;
}

/** Eases from 0 at `from` to 1 at `to`. */
export function ramp(from: f64, to: f64, value: f64): f64 {
  const share = clamp((value - from) / (to - from));
  return share * share * (3 - 2 * share);
}

/** Each from 0 to 255. */
export function rgb(red: f32, green: f32, blue: f32): v128 {
  return f32x4(red, green, blue, 0);
}

export function mix(from: v128, to: v128, share: f64): v128 {
  return plusTimes(from, f32x4.sub(to, from), <f32>share);
}

export function scaled(color: v128, factor: f64): v128 {
  return times(color, <f32>factor);
}

/** A number from 0 to 1 for each point of a grid. */
export function scatter(x: i32, y: i32): f64 {
  let bits = (x * 0x2c1b3c6d) ^ (y * 0x297a2d39);
  bits = (bits ^ (bits >>> 15)) * 0x5bd1e995;
  return <f64>((bits ^ (bits >>> 13)) & 0xffff) * (1.0 / 0xffff);
}

// Two squares of noise that repeat. Looking a value up is many times as fast as summing its octaves.
const SIDE = 256;
const SOFT_TILE = memory.data(SIDE * SIDE * 4, 16);
const RIDGED_TILE = memory.data(SIDE * SIDE * 4, 16);
let areFilled = false;

/** Soft and even, like clouds: from 0 to 1, with features about 1 wide. */
export function soft(x: f64, y: f64): f64 {
  return tileAt(SOFT_TILE, x, y);
}

/** Sharp crests with smooth valleys between them. */
export function ridged(x: f64, y: f64): f64 {
  return tileAt(RIDGED_TILE, x, y);
}

function tileAt(tile: usize, x: f64, y: f64): f64 {
  const u = x * 48 + 65536;
  const v = y * 48 + 65536;
  const column = <i32>u;
  const row = <i32>v;
  const left = (column & (SIDE - 1)) * 4;
  const right = ((column + 1) & (SIDE - 1)) * 4;
  const upper = tile + (row & (SIDE - 1)) * SIDE * 4;
  const lower = tile + ((row + 1) & (SIDE - 1)) * SIDE * 4;
  const across = <f32>(u - column);
  const above = load<f32>(upper + left) + (load<f32>(upper + right) - load<f32>(upper + left)) * across;
  const below = load<f32>(lower + left) + (load<f32>(lower + right) - load<f32>(lower + left)) * across;
  return above + (below - above) * <f32>(v - row);
}

export function fillNoise(): void {
  if (areFilled) return;
  fillTile(SOFT_TILE, 1);
  fillTile(RIDGED_TILE, 2);
  areFilled = true;
}

function fillTile(tile: usize, seed: i32): void {
  let least: f32 = Infinity;
  let most: f32 = -Infinity;
  for (let at = 0; at < SIDE * SIDE; at++) {
    const sum = octavesAt(at % SIDE, at / SIDE, seed, tile === RIDGED_TILE);
    store<f32>(tile + at * 4, sum);
    least = min(least, sum);
    most = max(most, sum);
  }
  for (let at = tile; at < tile + SIDE * SIDE * 4; at += 4) store<f32>(at, (load<f32>(at) - least) / (most - least));
}

/** Perlin's gradient noise. In ridges, each octave is weaker where those before it are low. */
function octavesAt(column: i32, row: i32, seed: i32, isRidged: bool): f32 {
  let sum = 0.0;
  for (let cells = 5, weight = 1.0; cells < SIDE / 2; cells = cells * 2 + 1, weight *= 0.5) {
    const i = (column * cells) / SIDE;
    const j = (row * cells) / SIDE;
    const x = <f64>(column * cells) / SIDE - i;
    const y = <f64>(row * cells) / SIDE - j;
    const left = seed * 1000 + i;
    const right = seed * 1000 + (i + 1 === cells ? 0 : i + 1);
    const upper = cells * 999 + j * 2;
    const lower = cells * 999 + (j + 1 === cells ? 0 : j + 1) * 2;
    const easedX = ramp(0, 1, x);
    const above = slopeAt(left, upper, x, y) * (1 - easedX) + slopeAt(right, upper, x - 1, y) * easedX;
    const below = slopeAt(left, lower, x, y - 1) * (1 - easedX) + slopeAt(right, lower, x - 1, y - 1) * easedX;
    const value = 2 * (above + (below - above) * ramp(0, 1, y));
    const crest = 1 - abs(value);
    sum += weight * (isRidged ? crest * crest * clamp(0.45 + sum * 0.6) : value);
  }
  return <f32>sum;
}

function slopeAt(column: i32, row: i32, x: f64, y: f64): f64 {
  return (2 * scatter(column, row) - 1) * x + (2 * scatter(column, row + 1) - 1) * y;
}

/**
 * Round things strewn over a grid of unit cells, one in this share of them. Gives how far inside one a point is, as a
 * share of a cell, or 0.
 */
export function strewn(x: f64, y: f64, share: f64): f64 {
  const column = <i32>floor(x);
  const row = <i32>floor(y);
  const chance = scatter(column, row);
  if (chance >= share) return 0;
  const size = chance / share;
  const radius = 0.14 + 0.3 * size * size;
  const across = x - column - 0.5 - (scatter(column + 91, row) - 0.5) * (1 - 2 * radius);
  const down = y - row - 0.5 - (scatter(column, row + 57) - 0.5) * (1 - 2 * radius);
  return max(0, radius - sqrt(across * across + down * down));
}
