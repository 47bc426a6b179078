// Makes a picture of a lit drawing: scenery, shadow, reflection, the unit, what glows, and what lies over it all.

import { item } from './records';
import { plusTimes, saturated, times, w } from './vectors';
import { Pixel } from './world';

/** All colours are premultiplied. A picture has four bytes a pixel, and the canvas four f32 from 0 to 1. */
@unmanaged
class Finish {
  /** How much of each channel a full shadow takes, and the colour of the haze before the unit, times its strength. */
  shadowTint: v128;
  haze: v128;
  width: i32;
  height: i32;
  canvas: usize;
  /** `Pixel` records of the unit, and of its reflection or 0. For each pixel, the one whose reflection shows there. */
  pixels: usize;
  mirror: usize;
  ripples: usize;
  /** Pictures, or 0. */
  behind: usize;
  above: usize;
  /** The grid of `shelterFloor`, or 0 for no shadows; its columns; and its points to a pixel. */
  shelter: usize;
  shelterColumns: i32;
  shelterScale: f32;
  /** The floor fades out just before this row. */
  horizon: f32;
  haziness: f32;
  opacity: f32;
  /** How much of a pixel's difference from its neighbours is added to it, and how far tones spread from mid grey. */
  sharpness: f32;
  contrast: f32;
  /** How much darker the scenery is right beside the unit, which lifts the unit off it. */
  rim: f32;
}

/** How much of the floor's light a hidden sky takes, and how much of the water a reflection covers. */
const SHELTER: f32 = 0.66;
const REFLECTION: f32 = 0.45;

function colorIn(picture: usize, pixel: i32): v128 {
  if (!picture) return f32x4.splat(0);
  const bytes = i16x8.extend_low_i8x16_u(v128.load32_zero(picture + pixel * 4));
  return times(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(bytes)), <f32>1 / 255);
}

function shelterOf(finish: Finish, column: i32, row: i32): f32 {
  const across = (<f32>column + 0.5) * finish.shelterScale;
  const down = (<f32>row + 0.5) * finish.shelterScale;
  const upper = finish.shelter + (<i32>down * finish.shelterColumns + <i32>across) * 4;
  const lower = upper + finish.shelterColumns * 4;
  const right = across - floor(across);
  const above = load<f32>(upper) + (load<f32>(upper, 4) - load<f32>(upper)) * right;
  const below = load<f32>(lower) + (load<f32>(lower, 4) - load<f32>(lower)) * right;
  return above + (below - above) * (down - floor(down));
}

/** Fills the canvas with the scenery and the unit. Returns whether the unit has any pixel. */
export function layUnit(finish: Finish): bool {
  let painted = false;
  for (let row = 0, at = 0; row < finish.height; row++) {
    const fading = (<f32>row + 0.5 - finish.horizon) / (<f32>finish.height * 0.08);
    const floorShare = max<f32>(0, min<f32>(1, fading)) * finish.opacity;
    for (let column = 0; column < finish.width; column++, at++) {
      const pixel = item<Pixel>(finish.pixels, at);
      let color = colorIn(finish.behind, at);
      if (finish.shelter && w(pixel.color) * finish.opacity < 1) {
        const sunlit = plusTimes(f32x4.splat(1), finish.shadowTint, -floorShare * pixel.shadow);
        const kept = times(sunlit, 1 - SHELTER * floorShare * shelterOf(finish, column, row));
        // Where nothing is behind the unit, its shadow is black of the same strength.
        color = f32x4.replace_lane(f32x4.mul(color, kept), 3, 1 - (1 - w(color)) * w(kept));
      }
      if (finish.mirror) {
        const mirrored = item<Pixel>(finish.mirror, load<i32>(finish.ripples + at * 4)).color;
        const change = f32x4.replace_lane(plusTimes(times(mirrored, 0.82), color, -w(mirrored)), 3, 0);
        color = plusTimes(color, change, REFLECTION * floorShare * w(color));
      }
      painted = painted || w(pixel.color) > 0;
      v128.store(finish.canvas + at * 16, withUnit(finish, color, column, row));
    }
  }
  return painted;
}

function withUnit(finish: Finish, behind: v128, column: i32, row: i32): v128 {
  // At the picture's edge a pixel stands in for the neighbour that it lacks.
  const at = row * finish.width + column;
  const own = item<Pixel>(finish.pixels, at).color;
  const left = item<Pixel>(finish.pixels, at - <i32>(column > 0)).color;
  const right = item<Pixel>(finish.pixels, at + <i32>(column < finish.width - 1)).color;
  const up = item<Pixel>(finish.pixels, row > 0 ? at - finish.width : at).color;
  const down = item<Pixel>(finish.pixels, row < finish.height - 1 ? at + finish.width : at).color;
  const beside = w(f32x4.pmax(own, f32x4.pmax(f32x4.pmax(left, right), f32x4.pmax(up, down))));
  if (beside === 0) return behind;

  const cover = w(own);
  const open: f32 = 1 - cover * finish.opacity;
  let color = times(behind, open * (1 - finish.rim * finish.opacity * beside * beside));
  if (cover > 0) {
    const around = f32x4.add(f32x4.add(left, right), f32x4.add(up, down));
    const sharpened = plusTimes(own, f32x4.sub(times(own, w(around)), around), finish.sharpness / 4);
    const tone = saturated(cover < 0.99 ? times(own, <f32>1 / cover) : sharpened);
    const bend = f32x4.mul(f32x4.mul(tone, f32x4.sub(f32x4.splat(1), tone)), plusTimes(f32x4.splat(-0.8), tone, 2));
    const hazy = plusTimes(finish.haze, plusTimes(tone, bend, finish.contrast), 1 - finish.haziness);
    color = plusTimes(color, hazy, cover * finish.opacity);
  }
  return f32x4.replace_lane(color, 3, 1 - open * (1 - w(behind)));
}

/** A soft oval spot, in pixels, which what is nearer hides. */
@unmanaged
class Glow {
  /** What it adds at its middle, and how much of what is behind it it hides there. */
  color: v128;
  x: f32;
  y: f32;
  radiusX: f32;
  radiusY: f32;
  depth: f32;
  unused: i32;
  unusedToo: i64;
}

export function layGlows(finish: Finish, glows: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    const glow = item<Glow>(glows, i);
    const right = min(finish.width, <i32>ceil(glow.x + glow.radiusX));
    const bottom = min(finish.height, <i32>ceil(glow.y + glow.radiusY));
    for (let row = max(0, <i32>(glow.y - glow.radiusY)); row < bottom; row++) {
      const down = (<f32>row + 0.5 - glow.y) / glow.radiusY;
      for (let column = max(0, <i32>(glow.x - glow.radiusX)); column < right; column++) {
        const across = (<f32>column + 0.5 - glow.x) / glow.radiusX;
        const inside = max<f32>(0, 1 - across * across - down * down);
        const pixel = item<Pixel>(finish.pixels, row * finish.width + column);
        const share: f32 = inside * inside * (pixel.depth > glow.depth ? 1 - w(pixel.color) : 1);
        const at = finish.canvas + (row * finish.width + column) * 16;
        v128.store(at, plusTimes(times(v128.load(at), 1 - share * w(glow.color)), glow.color, share));
      }
    }
  }
}

/** Lays the upper picture over the canvas, and writes plain RGBA. */
export function readCanvas(finish: Finish, to: usize): void {
  for (let at = 0, end = finish.width * finish.height; at < end; at++) {
    const above = colorIn(finish.above, at);
    const color = plusTimes(above, v128.load(finish.canvas + at * 16), 1 - w(above));
    const alpha = w(color);
    const plain = alpha * 255 < 0.5 ? f32x4.splat(0) : f32x4.replace_lane(times(color, <f32>1 / alpha), 3, alpha);
    // Adding 2²³ rounds, and leaves a whole number in the low bits.
    const whole = plusTimes(f32x4.splat(8388608), saturated(plain), 255);
    v128.store32_lane(to + at * 4, i8x16.shuffle(whole, whole, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), 0);
  }
}
