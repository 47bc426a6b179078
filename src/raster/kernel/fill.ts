// The game's fills: what a span of a face does to its pixels. scan.ts makes the spans.

import { Image, item, keyAt, lookUp, setKey, Trace } from './records';

// A point's four attributes travel together in one vector, each in 16.16.
const U: u8 = 0;
const V: u8 = 1;
export const KEY: u8 = 2;
const SHADE_ROW: u8 = 3;

/** The pixels that a face covers in one row, and the attributes at the first of them. */
@unmanaged
export class Span {
  attributes: v128;
  steps: v128;
  pixel: i32;
  length: i32;
  unused: i64;
}

/** The game has the first four. */
enum Fill {
  Flat = 0,
  FlatShaded = 1,
  Textured = 2,
  TexturedShaded = 3,
  Extended = 4,
  Traced = 5,
}

/** How one face is filled, and where. */
@unmanaged
class Brush {
  // These have the same value in all eight lanes.
  color: v128;
  hole: v128;
  keyMask: v128;
  tolerance: v128;
  /** 1, and the distance between the texture's rows, in each pair of lanes. */
  strides: v128;
  /** The offset of the texture's last texel, in all four lanes. */
  lastTexel: v128;
  /** 0 for a flat fill. */
  texels: usize;
  shade: usize;
  colors: usize;
  keys: usize;
  face: i32;
  /** Whether there is a tolerance or a hole. */
  isExtended: bool;
}

export const brush = changetype<Brush>(memory.data(offsetof<Brush>(), 16));

// Vectors are quicker to load than to build.
const LANE_NUMBERS = memory.data<i32>([0, 1, 2, 3]);
const FIRST_LANES = memory.data<i16>([-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0]);

/** The attributes some steps further on. */
export function advance(attributes: v128, steps: v128, count: i32): v128 {
  return i32x4.add(attributes, i32x4.mul(steps, i32x4.splat(count)));
}

/** Fills a list of spans with the brush. */
export function fillSpans(image: Image, first: usize, end: usize): void {
  const fill = chooseFill(image);
  for (let at = first; at < end; at += offsetof<Span>()) {
    const span = changetype<Span>(at);
    if (fill === Fill.Textured) fillTextured(span);
    else if (fill === Fill.TexturedShaded) fillTexturedShaded(span);
    else if (fill === Fill.Extended) fillExtended(span);
    else if (fill === Fill.Flat) fillFlat(span);
    else if (fill === Fill.FlatShaded) fillFlatShaded(span);
    else fillTraced(image, span);
  }
}

function chooseFill(image: Image): Fill {
  if (image.traces) return Fill.Traced;
  if (brush.isExtended) return Fill.Extended;
  if (brush.texels) return brush.shade ? Fill.TexturedShaded : Fill.Textured;
  return brush.shade ? Fill.FlatShaded : Fill.Flat;
}

// The fills take eight pixels at a time. Each attribute has a vector of its own, for the first four of them, and a step
// to the next four. `left` is how many pixels of the span are still to do.

function fillFlat(span: Span): void {
  const keyStep = fourSteps(span, KEY);
  let key = firstFour(span, KEY);
  for (let pixel = span.pixel, left = span.length; ; pixel += 8, left -= 8) {
    const keys = v128.and(floors(key, keyStep), brush.keyMask);
    write(pixel, keyTest(pixel, left, keys), keys, brush.color);
    if (left <= 8) return;
    key = eightOn(key, keyStep);
  }
}

function fillFlatShaded(span: Span): void {
  const keyStep = fourSteps(span, KEY);
  const rowStep = fourSteps(span, SHADE_ROW);
  let key = firstFour(span, KEY);
  let row = firstFour(span, SHADE_ROW);
  for (let pixel = span.pixel, left = span.length; ; pixel += 8, left -= 8) {
    const keys = v128.and(floors(key, keyStep), brush.keyMask);
    const shown = keyTest(pixel, left, keys);
    write(pixel, shown, keys, shaded(shown, floors(row, rowStep), brush.color));
    if (left <= 8) return;
    key = eightOn(key, keyStep);
    row = eightOn(row, rowStep);
  }
}

function fillTextured(span: Span): void {
  const uStep = fourSteps(span, U);
  const vStep = fourSteps(span, V);
  const keyStep = fourSteps(span, KEY);
  let u = firstFour(span, U);
  let v = firstFour(span, V);
  let key = firstFour(span, KEY);
  for (let pixel = span.pixel, left = span.length; ; pixel += 8, left -= 8) {
    const keys = v128.and(floors(key, keyStep), brush.keyMask);
    write(pixel, keyTest(pixel, left, keys), keys, texelsAt(u, uStep, v, vStep));
    if (left <= 8) return;
    u = eightOn(u, uStep);
    v = eightOn(v, vStep);
    key = eightOn(key, keyStep);
  }
}

function fillTexturedShaded(span: Span): void {
  const uStep = fourSteps(span, U);
  const vStep = fourSteps(span, V);
  const keyStep = fourSteps(span, KEY);
  const rowStep = fourSteps(span, SHADE_ROW);
  let u = firstFour(span, U);
  let v = firstFour(span, V);
  let key = firstFour(span, KEY);
  let row = firstFour(span, SHADE_ROW);
  for (let pixel = span.pixel, left = span.length; ; pixel += 8, left -= 8) {
    const keys = v128.and(floors(key, keyStep), brush.keyMask);
    const shown = keyTest(pixel, left, keys);
    if (v128.any_true(shown))
      write(pixel, shown, keys, shaded(shown, floors(row, rowStep), texelsAt(u, uStep, v, vStep)));
    if (left <= 8) return;
    u = eightOn(u, uStep);
    v = eightOn(v, vStep);
    key = eightOn(key, keyStep);
    row = eightOn(row, rowStep);
  }
}

/** Any of the game's fills, with what thumbnails and other engines add: a tolerance and holes. */
function fillExtended(span: Span): void {
  const uStep = fourSteps(span, U);
  const vStep = fourSteps(span, V);
  const keyStep = fourSteps(span, KEY);
  const rowStep = fourSteps(span, SHADE_ROW);
  let u = firstFour(span, U);
  let v = firstFour(span, V);
  let key = firstFour(span, KEY);
  let row = firstFour(span, SHADE_ROW);
  for (let pixel = span.pixel, left = span.length; ; pixel += 8, left -= 8) {
    const keys = v128.and(floors(key, keyStep), brush.keyMask);
    let shown = keyTest(pixel, left, i16x8.add(keys, brush.tolerance));
    if (v128.any_true(shown)) {
      let colors = brush.color;
      if (brush.texels) {
        colors = texelsAt(u, uStep, v, vStep);
        shown = v128.andnot(shown, i16x8.eq(colors, brush.hole));
      }
      write(pixel, shown, keys, brush.shade ? shaded(shown, floors(row, rowStep), colors) : colors);
    }
    if (left <= 8) return;
    u = eightOn(u, uStep);
    v = eightOn(v, vStep);
    key = eightOn(key, keyStep);
    row = eightOn(row, rowStep);
  }
}

/** Any of the fills above, a pixel at a time, with a record of where each came from. */
function fillTraced(image: Image, span: Span): void {
  for (let i = 0, pixel = span.pixel; i < span.length; i++, pixel++) {
    const whole = i32x4.shr_s(advance(span.attributes, span.steps, i), 16);
    const key = i32x4.extract_lane(whole, KEY) & image.keyMask;
    if (keyAt(image, pixel) > key + i16x8.extract_lane_u(brush.tolerance, 0)) continue;
    const texel = i32x4.extract_lane(whole, V) * i16x8.extract_lane_u(brush.strides, 1) + i32x4.extract_lane(whole, U);
    const color: i32 = brush.texels ? load<u8>(brush.texels + texel) : i16x8.extract_lane_u(brush.color, 0);
    if (brush.texels && color === i16x8.extract_lane_s(brush.hole, 0)) continue;
    const row = i32x4.extract_lane(whole, SHADE_ROW);
    store<u8>(image.colors + pixel, brush.shade ? lookUp(brush.shade, row, color) : color);
    setKey(image, pixel, key);
    record(image, pixel, brush.face, texel, color, brush.shade ? row : -1);
  }
}

export function record(image: Image, pixel: i32, face: i32, texel: i32, color: i32, shadeRow: i32): void {
  const trace = item<Trace>(image.traces, pixel);
  trace.face = face + 1;
  trace.texel = texel;
  trace.color = <u16>color;
  trace.shadeRow = <u16>shadeRow;
  trace.key = keyAt(image, pixel);
}

/** An attribute at the first four pixels of a span. */
function firstFour(span: Span, attribute: u8): v128 {
  const first = v128.load32_splat(changetype<usize>(span) + offsetof<Span>('attributes') + attribute * 4);
  return i32x4.add(first, i32x4.mul(stepOf(span, attribute), v128.load(LANE_NUMBERS)));
}

function fourSteps(span: Span, attribute: u8): v128 {
  return i32x4.shl(stepOf(span, attribute), 2);
}

function stepOf(span: Span, attribute: u8): v128 {
  return v128.load32_splat(changetype<usize>(span) + offsetof<Span>('steps') + attribute * 4);
}

function eightOn(four: v128, step: v128): v128 {
  return i32x4.add(i32x4.add(four, step), step);
}

/** The whole part of an attribute at eight pixels, in lanes of 16 bits. */
function floors(four: v128, step: v128): v128 {
  return i16x8.narrow_i32x4_u(i32x4.shr_u(four, 16), i32x4.shr_u(i32x4.add(four, step), 16));
}

function inSpan(left: i32): v128 {
  return v128.load(FIRST_LANES + 16 - min(left, 8) * 2);
}

/** A face shows where its key is at least the stored one, so the later face wins a tie. */
function keyTest(pixel: i32, left: i32, keys: v128): v128 {
  return v128.and(inSpan(left), i16x8.le_u(v128.load(brush.keys + pixel * 2), keys));
}

function texelsAt(u: v128, uStep: v128, v: v128, vStep: v128): v128 {
  return gather(brush.texels, texelOffsets(u, v), texelOffsets(i32x4.add(u, uStep), i32x4.add(v, vStep)));
}

/** Inside a span u and v stay in the texture, so nothing is wrapped. Only the lanes past its end are ever clamped. */
function texelOffsets(u: v128, v: v128): v128 {
  const wholeParts = v128.shuffle<i16>(i32x4.shr_u(u, 16), v, 0, 9, 2, 11, 4, 13, 6, 15);
  return i32x4.min_u(i32x4.dot_i16x8_s(wholeParts, brush.strides), brush.lastTexel);
}

/** The row is interpolated like any number, so between corners in rows 30 and 0 it sweeps through them all. */
function shaded(wanted: v128, rows: v128, colors: v128): v128 {
  const entries = v128.and(v128.or(i16x8.shl(rows, 8), colors), wanted);
  return gather(brush.shade, i32x4.extend_low_i16x8_u(entries), i32x4.extend_high_i16x8_u(entries));
}

/** The bytes at eight offsets in a table. */
function gather(table: usize, low: v128, high: v128): v128 {
  // Taking offsets out of a vector is slow, so they come in pairs.
  const first = i64x2.extract_lane(low, 0);
  const second = i64x2.extract_lane(low, 1);
  const third = i64x2.extract_lane(high, 0);
  const fourth = i64x2.extract_lane(high, 1);
  let bytes = i16x8.splat(0);
  bytes = v128.load8_lane(table + <u32>first, bytes, 0);
  bytes = v128.load8_lane(table + <u32>(first >>> 32), bytes, 2);
  bytes = v128.load8_lane(table + <u32>second, bytes, 4);
  bytes = v128.load8_lane(table + <u32>(second >>> 32), bytes, 6);
  bytes = v128.load8_lane(table + <u32>third, bytes, 8);
  bytes = v128.load8_lane(table + <u32>(third >>> 32), bytes, 10);
  bytes = v128.load8_lane(table + <u32>fourth, bytes, 12);
  bytes = v128.load8_lane(table + <u32>(fourth >>> 32), bytes, 14);
  return bytes;
}

/** Lanes that do not show are written back as they were. */
function write(pixel: i32, shown: v128, keys: v128, colors: v128): void {
  const keysAt = brush.keys + pixel * 2;
  v128.store(keysAt, v128.bitselect(keys, v128.load(keysAt), shown));
  writeBytes(brush.colors + pixel, shown, i8x16.narrow_i16x8_u(colors, colors));
}

function writeBytes(at: usize, shown: v128, bytes: v128): void {
  v128.store64_lane(at, v128.bitselect(bytes, v128.load64_zero(at), i8x16.narrow_i16x8_s(shown, shown)), 0);
}
