// From palette indices to RGBA: averaging samples into pixels, and the light of portraits. The game has none of this.

import { colorAt, Image, pixelAt, TRANSPARENT } from './records';

/** An image, with another beneath it, on their way to a canvas. Both have `samples` × `samples` for each of its pixels. */
@unmanaged
class Stack {
  samples: i32;
  /** For each index, 16 bits each of red, green, blue and 1; all 0 for the transparent one. Their sums cannot overflow. */
  palette: usize;
  /** Whether the upper image is half transparent. The lower one always is. */
  translucent: i32;
  /** A brightness for each sample of the upper image, or 0; and the lit channel for each brightness and channel. */
  lights: usize;
  lightTable: usize;
}

const HALF: f64 = 128.0 / 255;

/**
 * Lays a stack on a canvas whose `colors` are RGBA. Its images share one box, whose corner lies on a pixel of the canvas.
 * They are stacked before they are averaged, and transparent samples add no colour, so an edge has no halo or seam.
 */
export function downsample(canvas: Image, upper: Image, lower: Image | null, stack: Stack): void {
  const samples = stack.samples;
  const width = upper.width;
  const columns = min(width, (canvas.left + canvas.width) * samples - upper.left) / samples;
  const rows = min(upper.height, (canvas.top + canvas.height) * samples - upper.top) / samples;
  const isSixteen = samples === 4 && !stack.lights;
  const isUsual = isSixteen && !stack.translucent && !lower;
  // A sample counts double in the open, once under a cloak, and not at all under a solid body.
  const upperWeight = (stack.translucent ? HALF : 1) / (2 * samples * samples);
  const lowerWeight = HALF / (2 * samples * samples);
  for (let y = 0; y < rows; y++) {
    let to = canvas.colors + pixelAt(canvas, upper.left / samples, upper.top / samples + y) * 4;
    let corner = y * samples * width;
    const end = to + columns * 4;
    if (isUsual) {
      downsampleUsualRow(to, end, upper.colors + corner, width, stack.palette);
      continue;
    }
    for (; to < end; to += 4, corner += samples) {
      const sum = isSixteen ? sumSixteen(upper.colors + corner, width, stack.palette) : sumBlock(upper, corner, stack);
      if (sum >> 48 === 16 && samples === 4 && !stack.translucent) store<u32>(to, meanOfSixteen(sum));
      else if (lower) {
        lay(to, sumBeneath(lower, upper, corner, stack), lowerWeight, i32x4.shl(widened(sum), 1), upperWeight);
      } else if (sum) lay(to, i32x4.splat(0), 0, i32x4.shl(widened(sum), 1), upperWeight);
    }
  }
}

/** One solid, unlit image at 4 × 4 samples. Half of it is empty, and is passed over four pixels at a time. */
function downsampleUsualRow(to: usize, end: usize, colors: usize, width: i32, palette: usize): void {
  const clear = i8x16.splat(TRANSPARENT);
  while (to < end) {
    const above = v128.or(v128.xor(v128.load(colors), clear), v128.xor(v128.load(colors + width), clear));
    const below = v128.or(
      v128.xor(v128.load(colors + width * 2), clear),
      v128.xor(v128.load(colors + width * 3), clear),
    );
    const next = min(to + 16, end);
    if (v128.any_true(v128.or(above, below))) {
      for (let from = colors; to < next; to += 4, from += 4) {
        const sum = sumSixteen(from, width, palette);
        if (sum >> 48 === 16) store<u32>(to, meanOfSixteen(sum));
        else if (sum) lay(to, i32x4.splat(0), 0, widened(sum), 1.0 / 16);
      }
    }
    to = next;
    colors += 16;
  }
}

/** The opaque pixel for sixteen solid samples. */
function meanOfSixteen(sum: u64): u32 {
  const mean = i16x8.shr_u(i16x8.add(i64x2.splat(sum), i16x8.splat(8)), 4);
  return i32x4.extract_lane(i8x16.narrow_i16x8_u(mean, mean), 0) | 0xff000000;
}

function entryOf(palette: usize, color: u32): u64 {
  return load<u64>(palette + color * 8);
}

function widened(sum: u64): v128 {
  return i32x4.extend_low_i16x8_u(i64x2.splat(sum));
}

function sumBlock(image: Image, corner: i32, stack: Stack): u64 {
  let sum: u64 = 0;
  for (let row = 0; row < stack.samples; row++, corner += image.width) {
    for (let at = corner; at < corner + stack.samples; at++) {
      const entry = entryOf(stack.palette, colorAt(image, at));
      sum += stack.lights && entry ? lit(entry, stack.lightTable + ((<u32>load<u8>(stack.lights + at)) << 8)) : entry;
    }
  }
  return sum;
}

function lit(entry: u64, response: usize): u64 {
  const red: u64 = load<u8>(response + <u8>entry);
  const green: u64 = load<u8>(response + <u8>(entry >> 16));
  const blue: u64 = load<u8>(response + <u8>(entry >> 32));
  return red | (green << 16) | (blue << 32) | (1 << 48);
}

/** `sumBlock` for the usual 4 × 4 samples without light. */
function sumSixteen(colors: usize, width: i32, palette: usize): u64 {
  const upper = sumFour(load<u32>(colors), palette) + sumFour(load<u32>(colors + width), palette);
  return upper + sumFour(load<u32>(colors + width * 2), palette) + sumFour(load<u32>(colors + width * 3), palette);
}

function sumFour(colors: u32, palette: usize): u64 {
  const low = entryOf(palette, colors & 255) + entryOf(palette, (colors >> 8) & 255);
  return low + entryOf(palette, (colors >> 16) & 255) + entryOf(palette, colors >> 24);
}

function sumBeneath(lower: Image, upper: Image, corner: i32, stack: Stack): v128 {
  let open: u64 = 0;
  let all: u64 = 0;
  for (let row = 0; row < stack.samples; row++, corner += lower.width) {
    for (let at = corner; at < corner + stack.samples; at++) {
      const entry = entryOf(stack.palette, colorAt(lower, at));
      open += select<u64>(entry, 0, colorAt(upper, at) === TRANSPARENT);
      all += entry;
    }
  }
  return i32x4.add(widened(open), widened(stack.translucent ? all : open));
}

/** Lays two weighted sums of red, green, blue and coverage over a pixel of the canvas. */
function lay(to: usize, a: v128, aWeight: f64, b: v128, bWeight: f64): void {
  const cover = i32x4.extract_lane(a, 3) * aWeight + i32x4.extract_lane(b, 3) * bWeight;
  if (cover === 0) return;
  const red = i32x4.extract_lane(a, 0) * aWeight + i32x4.extract_lane(b, 0) * bWeight;
  const green = i32x4.extract_lane(a, 1) * aWeight + i32x4.extract_lane(b, 1) * bWeight;
  const blue = i32x4.extract_lane(a, 2) * aWeight + i32x4.extract_lane(b, 2) * bWeight;
  const beneath = (<f64>load<u8>(to, 3) / 255) * (1 - cover);
  const alpha = cover + beneath;
  store<u8>(to, <i32>((red + load<u8>(to) * beneath) / alpha + 0.5));
  store<u8>(to, <i32>((green + load<u8>(to, 1) * beneath) / alpha + 0.5), 1);
  store<u8>(to, <i32>((blue + load<u8>(to, 2) * beneath) / alpha + 0.5), 2);
  store<u8>(to, <i32>(alpha * 255 + 0.5), 3);
}

/** A place to look, to either side of a pixel. */
@unmanaged
class Probe {
  across: i32;
  down: i32;
}

/**
 * Dims creases, and what lies just behind a nearer part. On a plane, however steep, the keys to either side of a pixel
 * average to its own. Each probe counts up to `depth` keys, and all of them together take `strength` of the light.
 */
export function dimCreases(image: Image, lights: usize, probes: usize, count: i32, depth: f64, strength: f64): void {
  const width = image.width;
  const deepest = f64x2.splat(depth);
  for (let y = 0; y < image.height; y++) {
    const roomDown = min(y, image.height - 1 - y);
    for (let x = 0, pixel = y * width; x < width; x += 4, pixel += 4) {
      const columns = i32x4.add(i32x4.splat(x), i32x4(0, 1, 2, 3));
      const roomAcross = i32x4.min_s(columns, i32x4.sub(i32x4.splat(width - 1), columns));
      const painted = v128.andnot(i32x4.ge_s(roomAcross, i32x4.splat(0)), clearFour(image, pixel));
      if (!v128.any_true(painted)) continue;
      const twice = i32x4.shl(keyFour(image, pixel), 1);
      let low = f64x2.splat(0);
      let high = low;
      for (let i = 0; i < count; i++) {
        const probe = changetype<Probe>(probes + i * offsetof<Probe>());
        if (abs(probe.down) > roomDown) continue;
        const offset = probe.down * width + probe.across;
        const outside = i32x4.gt_s(i32x4.splat(abs(probe.across)), roomAcross);
        const blind = v128.or(outside, v128.or(clearFour(image, pixel + offset), clearFour(image, pixel - offset)));
        const sides = i32x4.add(keyFour(image, pixel + offset), keyFour(image, pixel - offset));
        const rise = v128.andnot(i32x4.max_s(i32x4.sub(sides, twice), i32x4.splat(0)), blind);
        low = f64x2.add(low, f64x2.pmin(f64x2.convert_low_i32x4_s(rise), deepest));
        high = f64x2.add(high, f64x2.pmin(f64x2.convert_low_i32x4_s(upperHalf(rise)), deepest));
      }
      const before = byteFour(lights + pixel);
      const lower = dimmed(before, low, strength, count * depth);
      const upper = dimmed(upperHalf(before), high, strength, count * depth);
      const after = v128.bitselect(v128.shuffle<i32>(lower, upper, 0, 1, 4, 5), before, painted);
      const words = i16x8.narrow_i32x4_u(after, after);
      v128.store32_lane(lights + pixel, i8x16.narrow_i16x8_u(words, words), 0);
    }
  }
}

function dimmed(lights: v128, sunk: v128, strength: f64, most: f64): v128 {
  const share = f64x2.sub(f64x2.splat(1), f64x2.div(f64x2.mul(f64x2.splat(strength), sunk), f64x2.splat(most)));
  return i32x4.trunc_sat_f64x2_s_zero(f64x2.mul(f64x2.convert_low_i32x4_s(lights), share));
}

function upperHalf(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 2, 3, 2, 3);
}

function byteFour(at: usize): v128 {
  return i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
}

function clearFour(image: Image, pixel: i32): v128 {
  return i32x4.eq(byteFour(image.colors + pixel), i32x4.splat(TRANSPARENT));
}

function keyFour(image: Image, pixel: i32): v128 {
  return v128.load16x4_u(image.keys + pixel * 2);
}
