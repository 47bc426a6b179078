// What the game does to whole images of palette indices: its filter, its recolouring by height, and its blits.

import { colorAt, Image, item, keyAt, lookUp, pixelAt, setKey, TRANSPARENT, Trace } from './records';

export function clear(image: Image): void {
  const area = image.width * image.height;
  memory.fill(image.colors, TRANSPARENT, area);
  if (image.keys) memory.fill(image.keys, 0, area * 2);
  if (image.traces) memory.fill(image.traces, 0, area * offsetof<Trace>());
}

function paint(image: Image, pixel: i32, color: i32): void {
  store<u8>(image.colors + pixel, color);
  if (image.traces) item<Trace>(image.traces, pixel).face = -1;
}

/**
 * The game's anti-aliasing: each 2×2 block of `doubled` is mixed into one pixel of `image`. Transparent samples are
 * mixed like any other, and their index is dark red. That is the fringe around every building in the game.
 */
export function filterDown(doubled: Image, image: Image, blend: usize): void {
  const width = image.width;
  const keyMask = i16x8.splat(<i16>image.keyMask);
  const colors = image.colors;
  const samples = doubled.colors;
  const mixedOnce = lookUp(blend, TRANSPARENT, TRANSPARENT);
  const background = i8x16.splat(lookUp(blend, mixedOnce, mixedOnce));
  for (let y = 0; y < image.height; y++) {
    // Eight pixels at a time. Those past the row's end are written again with the next row.
    for (let x = 0, pixel = y * width, upper = pixel * 4; x < width; x += 8, pixel += 8, upper += 16) {
      const keys = doubled.keys + upper * 2;
      const topLeft = v128.shuffle<i16>(v128.load(keys), v128.load(keys, 16), 0, 2, 4, 6, 8, 10, 12, 14);
      v128.store(image.keys + pixel * 2, v128.and(topLeft, keyMask));
      const above = samples + upper;
      const below = above + width * 2;
      if (isBackground(above) && isBackground(below)) v128.store64_lane(colors + pixel, background, 0);
      else {
        mixFour(colors + pixel, above, below, blend);
        mixFour(colors + pixel + 4, above + 8, below + 8, blend);
      }
    }
  }
}

function isBackground(samples: usize): bool {
  return i8x16.all_true(i8x16.eq(v128.load(samples), i8x16.splat(TRANSPARENT)));
}

function mixFour(to: usize, above: usize, below: usize, blend: usize): void {
  store<u8>(to, mixBlock(above, below, blend));
  store<u8>(to, mixBlock(above + 2, below + 2, blend), 1);
  store<u8>(to, mixBlock(above + 4, below + 4, blend), 2);
  store<u8>(to, mixBlock(above + 6, below + 6, blend), 3);
}

function mixBlock(above: usize, below: usize, blend: usize): u8 {
  const upper = lookUp(blend, load<u8>(above), load<u8>(above, 1));
  return lookUp(blend, upper, lookUp(blend, load<u8>(below), load<u8>(below, 1)));
}

/** Gives one colour to the painted pixels whose keys are from `lowest` to `highest`. */
export function recolor(image: Image, lowest: i32, highest: i32, color: i32): void {
  const least = i16x8.splat(<i16>max(-1, min(lowest, i16.MAX_VALUE)));
  const most = i16x8.splat(<i16>max(-1, min(highest, i16.MAX_VALUE)));
  for (let pixel = 0, end = image.width * image.height; pixel < end; pixel += 8) {
    const keys = v128.load(image.keys + pixel * 2);
    const clear = i16x8.eq(v128.load8x8_u(image.colors + pixel), i16x8.splat(TRANSPARENT));
    const chosen = v128.andnot(v128.and(i16x8.ge_s(keys, least), i16x8.le_s(keys, most)), clear);
    for (let lanes = i16x8.bitmask(chosen); lanes; lanes &= lanes - 1) {
      if (pixel + ctz(lanes) < end) paint(image, pixel + ctz(lanes), color);
    }
  }
}

/** Passes every painted pixel whose key is at most `highest` through a table of 256 colours. */
export function tint(image: Image, highest: i32, table: usize): void {
  for (let pixel = 0, end = image.width * image.height; pixel < end; pixel++) {
    const color = colorAt(image, pixel);
    if (keyAt(image, pixel) <= highest && color !== TRANSPARENT) paint(image, pixel, lookUp(table, 0, color));
  }
}

/** Makes `mask`, which has the size of `image`, index 0 wherever that is painted, and gives it the same keys. */
export function silhouette(image: Image, mask: Image): void {
  const area = image.width * image.height;
  const transparent = i8x16.splat(TRANSPARENT);
  // This may run 15 bytes past the plane, into the room that the caller leaves after each.
  for (let pixel = 0; pixel < area; pixel += 16) {
    v128.store(mask.colors + pixel, v128.and(i8x16.eq(v128.load(image.colors + pixel), transparent), transparent));
  }
  memory.copy(mask.keys, image.keys, area * 2);
}

/** The rectangle that two images share, as `overlap` last found it. */
let left = 0;
let top = 0;
let width = 0;
let bottom = 0;

function overlap(a: Image, b: Image): void {
  left = max(a.left, b.left);
  top = max(a.top, b.top);
  width = min(a.left + a.width, b.left + b.width) - left;
  bottom = min(a.top + a.height, b.top + b.height);
}

export function eraseUnder(mask: Image, body: Image): void {
  overlap(mask, body);
  const transparent = i8x16.splat(TRANSPARENT);
  for (let y = top; y < bottom; y++) {
    let from = body.colors + pixelAt(body, left, y);
    let to = mask.colors + pixelAt(mask, left, y);
    for (let remaining = width; remaining > 0; remaining -= 16, from += 16, to += 16) {
      const covered = v128.andnot(firstLanes(remaining), i8x16.eq(v128.load(from), transparent));
      v128.store(to, v128.bitselect(transparent, v128.load(to), covered));
    }
  }
}

function firstLanes(count: i32): v128 {
  return i8x16.gt_s(i8x16.splat(<i8>min(count, 16)), i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

/** Copies both planes into a larger image. */
export function copyInto(small: Image, large: Image): void {
  overlap(small, large);
  for (let y = top; y < bottom; y++) {
    for (let from = pixelAt(small, left, y), to = pixelAt(large, left, y), end = to + width; to < end; from++, to++) {
      paint(large, to, colorAt(small, from));
      // The game copies keys with its blit for colours, which skips the transparent index.
      if (keyAt(small, from) !== <i32>TRANSPARENT) setKey(large, to, keyAt(small, from));
    }
  }
}

/** Merges one image into another by their keys, with its own raised by `lift`. */
export function merge(source: Image, target: Image, lift: i32): void {
  overlap(source, target);
  for (let y = top; y < bottom; y++) {
    for (let from = pixelAt(source, left, y), to = pixelAt(target, left, y), end = to + width; to < end; from++, to++) {
      // The sum is compared whole, though only its low byte is kept.
      const key = keyAt(source, from) + lift;
      if (colorAt(source, from) === TRANSPARENT || keyAt(target, to) > key) continue;
      paint(target, to, colorAt(source, from));
      setKey(target, to, key & target.keyMask);
    }
  }
}

/**
 * Puts an image on the screen, mixed with it if there is a `blend` table. Its holes are where it has the transparent
 * index or, with `byKeys`, where its key is 0.
 */
export function blit(image: Image, screen: Image, byKeys: bool, blend: usize): void {
  overlap(image, screen);
  const source = image.colors;
  for (let y = top; y < bottom; y++) {
    let from = pixelAt(image, left, y);
    let to = screen.colors + pixelAt(screen, left, y);
    for (let remaining = width; remaining > 0; remaining -= 16, from += 16, to += 16) {
      const colors = v128.load(source + from);
      const inRow = firstLanes(remaining);
      const shown = v128.andnot(inRow, byKeys ? unkeyed(image, from) : i8x16.eq(colors, i8x16.splat(TRANSPARENT)));
      if (!v128.any_true(shown)) continue;
      if (!blend) v128.store(to, v128.bitselect(colors, v128.load(to), shown));
      for (let lanes = blend ? i8x16.bitmask(shown) : 0; lanes; lanes &= lanes - 1) {
        const lane = ctz(lanes);
        store<u8>(to + lane, lookUp(blend, load<u8>(source + from + lane), load<u8>(to + lane)));
      }
    }
  }
}

/** Which of 16 pixels have key 0. */
function unkeyed(image: Image, pixel: i32): v128 {
  const keys = image.keys + pixel * 2;
  return i8x16.eq(i8x16.narrow_i16x8_u(v128.load(keys), v128.load(keys, 16)), i8x16.splat(0));
}

/** Whether `count` pixels, `stride` apart, are all transparent. */
export function isClear(image: Image, first: i32, stride: i32, count: i32): bool {
  for (let i = 0; i < count; i++) if (colorAt(image, first + i * stride) !== TRANSPARENT) return false;
  return true;
}
