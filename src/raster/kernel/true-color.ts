// From palette indices to RGBA: averaging samples into pixels. The game has none of this.

import { colorAt, Image, pixelAt, TRANSPARENT } from './records';

/** An image, with another beneath it, on their way to a canvas. Both have `samples` × `samples` for each of its pixels. */
@unmanaged
class Stack {
  samples: i32;
  /** For each index, 16 bits each of red, green, blue and 1; all 0 for the transparent one. Their sums cannot overflow. */
  palette: usize;
  /** Whether the upper image is half transparent. The lower one always is. */
  translucent: i32;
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
  const isSixteen = samples === 4;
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

/** One solid image at 4 × 4 samples. Half of it is empty, and is passed over four pixels at a time. */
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
      sum += entryOf(stack.palette, colorAt(image, at));
    }
  }
  return sum;
}

/** `sumBlock` for the usual 4 × 4 samples. */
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
