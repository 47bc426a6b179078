// The game's scan converter, and its fills. Nothing is split into triangles, and facing is not tested: a face that
// runs anticlockwise has its sides the wrong way round, so its rows are empty. Top and left are inclusive, bottom and
// right exclusive, and an image's last row and column are never written.
//
// A point's four attributes, key, u, v and shade row, travel together in one vector, each in 16.16.

import {
  Corner,
  Face,
  Frame,
  faceAfter,
  Image,
  item,
  keyAt,
  lookUp,
  partAt,
  pixelAt,
  setKey,
  Trace,
  vertexOf,
} from './records';

const KEY: u8 = 0;
const U: u8 = 1;
const V: u8 = 2;
const SHADE_ROW: u8 = 3;

/** A corner of the polygon, or the place where one of its sides crosses a row. */
@unmanaged
class Point {
  attributes: v128;
  x: i32;
  y: i32;
  unused: i64;
}

// Neither is passed: see `faceCorners` and `pictureSide` in diagnostics/limits.ts.
const MOST_CORNERS = 1024;
const MOST_ROWS = 16384;
const POLYGON = memory.data(MOST_CORNERS * offsetof<Point>(), 16);
const LEFT_SIDE = memory.data(MOST_ROWS * offsetof<Point>(), 16);
const RIGHT_SIDE = memory.data(MOST_ROWS * offsetof<Point>(), 16);

/** How a list of faces is drawn. */
@unmanaged
class Pass {
  /** A `Corner` for each vertex. Their places, and their keys, must lie less than 32,768 apart. */
  corners: usize;
  parts: usize;
  partCount: i32;
  /** The shade table, or 0. */
  shade: usize;
  /** Fills every face with this colour, whatever it would draw; or −1. */
  color: i32;
  /** The texel that draws nothing, or −1. TA has none. */
  hole: i32;
  /** Keys this close count as a tie. It is 0 in the game. */
  tolerance: i32;
  /** A byte for each face, and a plane to which each pixel's face writes it; or 0 for both. */
  tags: usize;
  tagPlane: usize;
}

/** How one face is filled, and where. */
@unmanaged
class Brush {
  // These have the same value in all eight lanes.
  color: v128;
  tag: v128;
  hole: v128;
  keyMask: v128;
  tolerance: v128;
  /** 1, and the distance between the texture's rows, in each pair of lanes. */
  strides: v128;
  /** 0 for a flat fill. */
  texels: usize;
  shade: usize;
  colors: usize;
  keys: usize;
  tagPlane: usize;
  face: i32;
}

const brush = changetype<Brush>(memory.data(offsetof<Brush>(), 16));

/** The rows of the polygon that `scan` has listed. */
let firstRow = 0;
let rowCount = 0;

/** Draws the faces of some parts in order. Returns how many pixels they cover, and stops once that passes `most`. */
export function drawFaces(image: Image, pass: Pass, most: f64): f64 {
  brush.colors = image.colors;
  brush.keys = image.keys;
  brush.tagPlane = pass.tagPlane;
  brush.keyMask = i16x8.splat(<i16>image.keyMask);
  brush.tolerance = i16x8.splat(<i16>pass.tolerance);
  brush.hole = i16x8.splat(<i16>pass.hole);
  let covered: f64 = 0;
  for (let i = 0; i < pass.partCount; i++) {
    const part = partAt(pass.parts, i);
    let face = changetype<Face>(part.faces);
    for (let n = part.firstFace, end = n + part.faceCount; n < end && covered <= most; n++, face = faceAfter(face)) {
      covered += drawFace(image, pass, face, n);
    }
  }
  return covered;
}

function drawFace(image: Image, pass: Pass, face: Face, number: i32): i32 {
  const color = pass.color >= 0 ? pass.color : face.color;
  if (color >= 0) {
    if (!scan(image, pass.corners, face, 0, 0)) return 0;
    brush.texels = 0;
    brush.color = i16x8.splat(<i16>color);
    brush.shade = pass.shade;
  } else {
    const address = face.texture ? load<usize>(face.texture) : 0;
    const frame = changetype<Frame>(address);
    if (!address || !scan(image, pass.corners, face, frame.width - 1, frame.height - 1)) return 0;
    // Two slips in the game's loops for images without keys: textures go unshaded, and 128 wide is read as 64.
    const slips = image.keyMask === 0;
    const stride = slips && frame.width === 128 ? 64 : frame.width;
    brush.texels = address + offsetof<Frame>();
    brush.strides = i32x4.splat(1 | (stride << 16));
    brush.shade = slips ? 0 : pass.shade;
  }
  brush.face = number;
  if (pass.tags) brush.tag = v128.load8_splat(pass.tags + number);
  return fillRows(image);
}

/**
 * Lists where the two sides of a face cross each row of the image, and tells whether there are any such rows.
 * `lastU` and `lastV` are the texture's last column and row.
 */
function scan(image: Image, corners: usize, face: Face, lastU: i32, lastV: i32): bool {
  const count = face.cornerCount;
  if (count === 4 && surelyPaintsNothing(corners, face)) return false;
  let top = 0;
  let topY = i32.MAX_VALUE;
  let bottomY = i32.MIN_VALUE;
  for (let i = 0; i < count; i++) {
    const corner = item<Corner>(corners, vertexOf(face, i));
    // A quad's corners go clockwise round the texture from its top left. Other polygons, which only Kingdoms and
    // Spring texture, share those four out: a triangle takes the first three.
    const quadCorner = count <= 4 ? i : (i * 4) / count;
    const u = select(lastU, 0, (quadCorner + 1) & 2);
    const v = select(lastV, 0, quadCorner & 2);
    const point = item<Point>(POLYGON, i);
    point.attributes = i32x4.shl(i32x4(corner.key, u, v, corner.shadeRow), 16);
    point.x = corner.x;
    point.y = corner.y;
    // Of several topmost corners, the first counts.
    top = select(i, top, corner.y < topY);
    topY = min(topY, corner.y);
    bottomY = max(bottomY, corner.y);
  }
  firstRow = max(topY, image.top);
  rowCount = min(bottomY, image.top + image.height - 1) - firstRow;
  if (rowCount <= 0) return false;
  walkSide(LEFT_SIDE, top, count - 1, count);
  walkSide(RIGHT_SIDE, top, 1, count);
  return true;
}

/**
 * Only a short cut. A test of area would be wrong, since truncated steps let slivers paint. But under 256 rows those
 * steps put x at most on the next whole number, so the sides of a quad that turns anticlockwise at every corner never cross.
 */
function surelyPaintsNothing(corners: usize, face: Face): bool {
  const a = item<Corner>(corners, vertexOf(face, 0));
  const b = item<Corner>(corners, vertexOf(face, 1));
  const c = item<Corner>(corners, vertexOf(face, 2));
  const d = item<Corner>(corners, vertexOf(face, 3));
  const xs = i32x4(a.x, b.x, c.x, d.x);
  const ys = i32x4(a.y, b.y, c.y, d.y);
  const across = i32x4.sub(nextLanes(xs), xs);
  const down = i32x4.sub(nextLanes(ys), ys);
  const turns = i32x4.sub(i32x4.mul(across, nextLanes(down)), i32x4.mul(down, nextLanes(across)));
  const height = max(max(a.y, b.y), max(c.y, d.y)) - min(min(a.y, b.y), min(c.y, d.y));
  return (i32x4.bitmask(turns) | select(0, 16, height < 256)) === 15;
}

function nextLanes(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 1, 2, 3, 0);
}

/**
 * Lists one side, going round from the top corner by `turn` corners at a time. The game appends each edge's rows to
 * those of the last, so where a side goes down, up and down again, the later edge is drawn too low.
 */
function walkSide(side: usize, top: i32, turn: i32, cornerCount: i32): void {
  const endRow = firstRow + rowCount;
  let listed = 0;
  for (let corner = top; listed < rowCount; ) {
    const from = item<Point>(POLYGON, corner);
    corner += turn;
    corner -= select(cornerCount, 0, corner >= cornerCount);
    const to = item<Point>(POLYGON, corner);
    const start = max(from.y, firstRow);
    const rows = min(to.y, endRow) - start;
    // An edge that is level, or rises, adds nothing.
    if (rows <= 0) continue;

    const height = to.y - from.y;
    const skipped = start - from.y;
    const xStep = ((to.x - from.x) << 16) / height;
    const steps = stepsBetween(from.attributes, to.attributes, height);
    // Adding just under one makes the floor of x a ceiling.
    let x = (from.x << 16) + 0xffff + skipped * xStep;
    let attributes = advance(from.attributes, steps, skipped);
    for (const end = min(listed + rows, rowCount); listed < end; listed++) {
      const crossing = item<Point>(side, listed);
      crossing.x = x >> 16;
      crossing.attributes = attributes;
      x += xStep;
      attributes = i32x4.add(attributes, steps);
    }
  }
}

/**
 * The game truncates each step once, toward zero, and then adds it up; exact interpolation would give other pixels.
 * There is no vector division of integers, but that of doubles truncates to the same.
 */
function stepsBetween(from: v128, to: v128, count: i32): v128 {
  const spans = i32x4.sub(to, from);
  const divisor = f64x2.splat(count);
  const low = f64x2.div(f64x2.convert_low_i32x4_s(spans), divisor);
  const high = f64x2.div(f64x2.convert_low_i32x4_s(v128.shuffle<i32>(spans, spans, 2, 3, 2, 3)), divisor);
  // Adding this leaves a whole number in the low word of its double.
  const shift = f64x2.splat(6755399441055744);
  return v128.shuffle<i32>(f64x2.add(f64x2.trunc(low), shift), f64x2.add(f64x2.trunc(high), shift), 0, 2, 4, 6);
}

function advance(attributes: v128, steps: v128, count: i32): v128 {
  return count === 0 ? attributes : i32x4.add(attributes, i32x4.mul(steps, i32x4.splat(count)));
}

/** Fills the span between the sides in each row. Returns how many pixels that covers. */
function fillRows(image: Image): i32 {
  const firstColumn = image.left;
  const endColumn = image.left + image.width - 1;
  let covered = 0;
  for (let row = 0, origin = pixelAt(image, 0, firstRow); row < rowCount; row++, origin += image.width) {
    const left = item<Point>(LEFT_SIDE, row);
    const right = item<Point>(RIGHT_SIDE, row);
    const x = max(left.x, firstColumn);
    const length = min(right.x, endColumn) - x;
    if (length <= 0) continue;
    // Steps come from the span's whole width, even where the image clips it.
    const steps = stepsBetween(left.attributes, right.attributes, right.x - left.x);
    const first = advance(left.attributes, steps, x - left.x);
    if (image.traces) fillTraced(image, origin + x, length, first, steps);
    else if (!brush.texels) {
      if (brush.shade) fillFlatShaded(origin + x, length, first, steps);
      else fillFlat(origin + x, length, first, steps);
    } else if (brush.shade) fillTexturedShaded(origin + x, length, first, steps);
    else fillTextured(origin + x, length, first, steps);
    covered += length;
  }
  return covered;
}

// The fills take eight pixels at a time, in lanes of 16 bits. `left` is how many pixels of the span are still to do.

function fillFlat(pixel: i32, left: i32, attributes: v128, steps: v128): void {
  for (; left > 0; left -= 8, pixel += 8, attributes = eightOn(attributes, steps)) {
    const keys = v128.and(keysOf(attributes, steps), brush.keyMask);
    const shown = keyTest(pixel, left, keys);
    write(pixel, shown, keys, brush.color);
  }
}

function fillFlatShaded(pixel: i32, left: i32, attributes: v128, steps: v128): void {
  for (; left > 0; left -= 8, pixel += 8, attributes = eightOn(attributes, steps)) {
    const keys = v128.and(keysOf(attributes, steps), brush.keyMask);
    const shown = keyTest(pixel, left, keys);
    write(pixel, shown, keys, shaded(shown, shadeRowsOf(attributes, steps), brush.color));
  }
}

function fillTextured(pixel: i32, left: i32, attributes: v128, steps: v128): void {
  for (; left > 0; left -= 8, pixel += 8, attributes = eightOn(attributes, steps)) {
    const keys = v128.and(keysOf(attributes, steps), brush.keyMask);
    const shown = keyTest(pixel, left, keys);
    if (!v128.any_true(shown)) continue;
    const texels = texelsAt(shown, usOf(attributes, steps), vsOf(attributes, steps));
    write(pixel, withoutHoles(shown, texels), keys, texels);
  }
}

function fillTexturedShaded(pixel: i32, left: i32, attributes: v128, steps: v128): void {
  for (; left > 0; left -= 8, pixel += 8, attributes = eightOn(attributes, steps)) {
    const keys = v128.and(keysOf(attributes, steps), brush.keyMask);
    const shown = keyTest(pixel, left, keys);
    if (!v128.any_true(shown)) continue;
    const texels = texelsAt(shown, usOf(attributes, steps), vsOf(attributes, steps));
    write(pixel, withoutHoles(shown, texels), keys, shaded(shown, shadeRowsOf(attributes, steps), texels));
  }
}

/** Any of the fills above, a pixel at a time, with a record of where each came from. */
function fillTraced(image: Image, pixel: i32, length: i32, attributes: v128, steps: v128): void {
  for (const end = pixel + length; pixel < end; pixel++, attributes = i32x4.add(attributes, steps)) {
    const whole = i32x4.shr_s(attributes, 16);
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

function record(image: Image, pixel: i32, face: i32, texel: i32, color: i32, shadeRow: i32): void {
  const trace = item<Trace>(image.traces, pixel);
  trace.face = face + 1;
  trace.texel = texel;
  trace.color = <u16>color;
  trace.shadeRow = <u16>shadeRow;
  trace.key = keyAt(image, pixel);
}

// The floor of one attribute at eight pixels, from all four at the first. The compiler shares the work between these.

function keysOf(first: v128, steps: v128): v128 {
  return v128.shuffle<i64>(keysAndUs(first, steps), keysAndUs(fourOn(first, steps), steps), 0, 2);
}

function usOf(first: v128, steps: v128): v128 {
  return v128.shuffle<i64>(keysAndUs(first, steps), keysAndUs(fourOn(first, steps), steps), 1, 3);
}

function vsOf(first: v128, steps: v128): v128 {
  return v128.shuffle<i64>(vsAndRows(first, steps), vsAndRows(fourOn(first, steps), steps), 0, 2);
}

function shadeRowsOf(first: v128, steps: v128): v128 {
  return v128.shuffle<i64>(vsAndRows(first, steps), vsAndRows(fourOn(first, steps), steps), 1, 3);
}

/** At four pixels. */
function keysAndUs(first: v128, steps: v128): v128 {
  return v128.shuffle<i32>(floorsOfTwo(first, steps), floorsOfTwo(twoOn(first, steps), steps), 0, 4, 1, 5);
}

function vsAndRows(first: v128, steps: v128): v128 {
  return v128.shuffle<i32>(floorsOfTwo(first, steps), floorsOfTwo(twoOn(first, steps), steps), 2, 6, 3, 7);
}

/** The floor of a 16.16 number is its upper half. This gives that of each attribute at two pixels, side by side. */
function floorsOfTwo(first: v128, steps: v128): v128 {
  return v128.shuffle<i16>(i32x4.shr_u(first, 16), i32x4.add(first, steps), 0, 9, 2, 11, 4, 13, 6, 15);
}

function twoOn(attributes: v128, steps: v128): v128 {
  return i32x4.add(i32x4.add(attributes, steps), steps);
}

function fourOn(attributes: v128, steps: v128): v128 {
  return twoOn(twoOn(attributes, steps), steps);
}

function eightOn(attributes: v128, steps: v128): v128 {
  return i32x4.add(attributes, i32x4.shl(steps, 3));
}

function inSpan(left: i32): v128 {
  return i16x8.gt_s(i16x8.splat(<i16>left), i16x8(0, 1, 2, 3, 4, 5, 6, 7));
}

/** A face shows where its key is at least the stored one, so the later face wins a tie. */
function keyTest(pixel: i32, left: i32, keys: v128): v128 {
  return v128.and(inSpan(left), i16x8.le_u(v128.load(brush.keys + pixel * 2), i16x8.add(keys, brush.tolerance)));
}

function withoutHoles(shown: v128, texels: v128): v128 {
  return v128.andnot(shown, i16x8.eq(texels, brush.hole));
}

/** Inside a span u and v stay in the texture, so nothing is wrapped or clamped. Lanes past its end read texel 0. */
function texelsAt(wanted: v128, u: v128, v: v128): v128 {
  const us = v128.and(u, wanted);
  const vs = v128.and(v, wanted);
  const low = i32x4.dot_i16x8_s(v128.shuffle<i16>(us, vs, 0, 8, 1, 9, 2, 10, 3, 11), brush.strides);
  const high = i32x4.dot_i16x8_s(v128.shuffle<i16>(us, vs, 4, 12, 5, 13, 6, 14, 7, 15), brush.strides);
  return gather(brush.texels, low, high);
}

/** The row is interpolated like any number, so between corners in rows 30 and 0 it sweeps through them all. */
function shaded(wanted: v128, rows: v128, colors: v128): v128 {
  const entries = v128.and(v128.or(i16x8.shl(rows, 8), colors), wanted);
  return gather(brush.shade, i32x4.extend_low_i16x8_u(entries), i32x4.extend_high_i16x8_u(entries));
}

/** The bytes at eight offsets in a table. */
function gather(table: usize, low: v128, high: v128): v128 {
  const first = i32x4.add(low, i32x4.splat(<i32>table));
  const second = i32x4.add(high, i32x4.splat(<i32>table));
  let bytes = i16x8.splat(0);
  bytes = v128.load8_lane(i32x4.extract_lane(first, 0), bytes, 0);
  bytes = v128.load8_lane(i32x4.extract_lane(first, 1), bytes, 2);
  bytes = v128.load8_lane(i32x4.extract_lane(first, 2), bytes, 4);
  bytes = v128.load8_lane(i32x4.extract_lane(first, 3), bytes, 6);
  bytes = v128.load8_lane(i32x4.extract_lane(second, 0), bytes, 8);
  bytes = v128.load8_lane(i32x4.extract_lane(second, 1), bytes, 10);
  bytes = v128.load8_lane(i32x4.extract_lane(second, 2), bytes, 12);
  bytes = v128.load8_lane(i32x4.extract_lane(second, 3), bytes, 14);
  return bytes;
}

/** Lanes that do not show are written back as they were. */
function write(pixel: i32, shown: v128, keys: v128, colors: v128): void {
  const keysAt = brush.keys + pixel * 2;
  const shownBytes = i8x16.narrow_i16x8_s(shown, shown);
  v128.store(keysAt, v128.bitselect(keys, v128.load(keysAt), shown));
  writeBytes(brush.colors + pixel, shownBytes, i8x16.narrow_i16x8_u(colors, colors));
  if (brush.tagPlane) writeBytes(brush.tagPlane + pixel, shownBytes, brush.tag);
}

function writeBytes(at: usize, shown: v128, bytes: v128): void {
  v128.store64_lane(at, v128.bitselect(bytes, v128.load64_zero(at), shown), 0);
}

/** Plots both ends of every span of every face, filled or not. The right one lies just past what a fill covers. */
export function outlineFaces(image: Image, pass: Pass): void {
  for (let i = 0; i < pass.partCount; i++) {
    const part = partAt(pass.parts, i);
    let face = changetype<Face>(part.faces);
    for (let n = part.firstFace, end = n + part.faceCount; n < end; n++, face = faceAfter(face)) {
      if (!scan(image, pass.corners, face, 0, 0)) continue;
      for (let row = 0; row < rowCount; row++) {
        const left = item<Point>(LEFT_SIDE, row);
        const right = item<Point>(RIGHT_SIDE, row);
        if (right.x <= left.x) continue;
        plot(image, left, firstRow + row, pass.color, n);
        plot(image, right, firstRow + row, pass.color, n);
      }
    }
  }
}

function plot(image: Image, point: Point, y: i32, color: i32, face: i32): void {
  const pixel = pixelAt(image, point.x, y);
  const key = (i32x4.extract_lane(point.attributes, KEY) >> 16) & image.keyMask;
  if (<u32>(point.x - image.left) >= <u32>image.width || keyAt(image, pixel) > key) return;
  store<u8>(image.colors + pixel, color);
  setKey(image, pixel, key);
  if (image.traces) record(image, pixel, face, 0, color, -1);
}
