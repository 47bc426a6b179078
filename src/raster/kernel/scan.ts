// The game's scan converter, and its fills. Nothing is split into triangles, and facing is not tested: a face that
// runs anticlockwise has its sides the wrong way round, so its rows are empty. Top and left are inclusive, bottom and
// right exclusive, and an image's last row and column are never written.
//
// A point's four attributes, u, v, key and shade row, travel together in one vector, each in 16.16.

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

const U: u8 = 0;
const V: u8 = 1;
const KEY: u8 = 2;
const SHADE_ROW: u8 = 3;

/** A corner of the polygon, with the fields of its `Corner` after its attributes. */
@unmanaged
class Point {
  attributes: v128;
  x: i32;
  y: i32;
  unused: i64;
}

/** Where a side of the polygon crosses a row. Its x is in 16.16 too. */
@unmanaged
class Crossing {
  attributes: v128;
  x: i32;
  unused: i32;
  alsoUnused: i64;
}

/** The pixels that the polygon covers in one row, and the attributes at the first of them. */
@unmanaged
class Span {
  attributes: v128;
  steps: v128;
  pixel: i32;
  length: i32;
  unused: i64;
}

// Neither is passed: see `faceCorners` and `pictureSide` in diagnostics/limits.ts.
const MOST_CORNERS = 1024;
const MOST_ROWS = 16384;

// A face goes through these lists in turn. One loop for all of it would keep the processor waiting for each division.
const POLYGON = memory.data(MOST_CORNERS * offsetof<Point>(), 16);
const LEFT_SIDE = memory.data((MOST_ROWS + 3) * offsetof<Crossing>(), 16);
const RIGHT_SIDE = memory.data((MOST_ROWS + 3) * offsetof<Crossing>(), 16);
const SPANS = memory.data(MOST_ROWS * offsetof<Span>(), 16);

/** A quad's corners go clockwise round the texture from its top left. These mask its last u and v for each. */
const QUAD_CORNERS = memory.data<i32>([0, 0, -1, 0, -1, -1, 0, -1]);
// Vectors are quicker to load than to build.
const LANE_NUMBERS = memory.data<i32>([0, 1, 2, 3]);
const FIRST_LANES = memory.data<i16>([-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0]);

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
  tag: v128;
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
  tagPlane: usize;
  face: i32;
  fill: Fill;
}

const brush = changetype<Brush>(memory.data(offsetof<Brush>(), 16));

/** The polygon's rows, and its topmost corner. `scan` then clips the rows to the image. */
let firstRow = 0;
let endRow = 0;
let topCorner = 0;
/** The end of its list of spans. */
let spansEnd: usize = 0;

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
    brush.lastTexel = i32x4.splat(frame.width * frame.height - 1);
    brush.shade = slips ? 0 : pass.shade;
  }
  brush.face = number;
  brush.fill = chooseFill(image, pass);
  if (pass.tags) brush.tag = v128.load8_splat(pass.tags + number);
  const covered = listSpans(image);
  fillSpans(image);
  return covered;
}

/**
 * Lists where the two sides of a face cross each row of the image, and tells whether there are any such rows.
 * `lastU` and `lastV` are the texture's last column and row.
 */
function scan(image: Image, corners: usize, face: Face, lastU: i32, lastV: i32): bool {
  const count = face.cornerCount;
  if (count !== 4) listPolygon(face, corners, i32x4(lastU, lastV, 0, 0));
  else if (!listQuad(face, corners, i32x4(lastU, lastV, 0, 0))) return false;
  firstRow = max(firstRow, image.top);
  endRow = min(endRow, image.top + image.height - 1);
  if (endRow <= firstRow) return false;
  walkSide(LEFT_SIDE, count - 1, count);
  walkSide(RIGHT_SIDE, 1, count);
  return true;
}

function listPolygon(face: Face, corners: usize, lastUv: v128): void {
  const count = face.cornerCount;
  firstRow = i32.MAX_VALUE;
  endRow = i32.MIN_VALUE;
  for (let i = 0; i < count; i++) {
    // Only Kingdoms and Spring texture these, and share a quad's corners out: a triangle takes the first three.
    const y = setPoint(i, cornerOf(face, i, corners), lastUv, count < 4 ? i : (i * 4) / count).y;
    // Of several topmost corners, the first counts.
    if (y < firstRow) topCorner = i;
    firstRow = min(firstRow, y);
    endRow = max(endRow, y);
  }
}

/** The same for the usual face, four corners at once. False if it is sure to paint nothing. */
function listQuad(face: Face, corners: usize, lastUv: v128): bool {
  const a = cornerOf(face, 0, corners);
  const b = cornerOf(face, 1, corners);
  const c = cornerOf(face, 2, corners);
  const d = cornerOf(face, 3, corners);
  const ab = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
  const cd = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
  const ys = v128.shuffle<i64>(ab, cd, 1, 3);
  const least = i32x4.min_s(ys, nextLanes(ys));
  const most = i32x4.max_s(ys, nextLanes(ys));
  const top = i32x4.min_s(least, oppositeLanes(least));
  firstRow = i32x4.extract_lane(top, 0);
  endRow = i32x4.extract_lane(i32x4.max_s(most, oppositeLanes(most)), 0);
  // Only a short cut. A test of area would be wrong, since truncated steps let slivers paint. But under 256 rows those
  // steps put x at most on the next whole number, so the sides of a quad that turns only anticlockwise never cross.
  if (endRow - firstRow < 256 && turnsOnlyAnticlockwise(v128.shuffle<i64>(ab, cd, 0, 2), ys)) return false;
  topCorner = ctz(i32x4.bitmask(i32x4.eq(ys, top)));
  setPoint(0, a, lastUv, 0);
  setPoint(1, b, lastUv, 1);
  setPoint(2, c, lastUv, 2);
  setPoint(3, d, lastUv, 3);
  return true;
}

function turnsOnlyAnticlockwise(xs: v128, ys: v128): bool {
  const across = i32x4.sub(nextLanes(xs), xs);
  const down = i32x4.sub(nextLanes(ys), ys);
  const turns = i32x4.sub(i32x4.mul(across, nextLanes(down)), i32x4.mul(down, nextLanes(across)));
  return i32x4.bitmask(i32x4.neg(turns)) === 0 && i32x4.bitmask(turns) !== 0;
}

function setPoint(index: i32, corner: v128, lastUv: v128, quadCorner: i32): Point {
  const point = item<Point>(POLYGON, index);
  const uv = v128.and(lastUv, v128.load64_zero(QUAD_CORNERS + quadCorner * 8));
  point.attributes = i32x4.shl(v128.shuffle<i64>(uv, corner, 0, 3), 16);
  v128.store(changetype<usize>(point), corner, offsetof<Point>('x'));
  return point;
}

/** A `Corner`, whole. */
function cornerOf(face: Face, corner: i32, corners: usize): v128 {
  return v128.load(corners + vertexOf(face, corner) * offsetof<Corner>());
}

function nextLanes(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 1, 2, 3, 0);
}

function oppositeLanes(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1);
}

/**
 * Lists one side, going round from the top corner by `turn` corners at a time. The game appends each edge's rows to
 * those of the last, so where a side goes down, up and down again, the later edge is drawn too low.
 */
function walkSide(side: usize, turn: i32, cornerCount: i32): void {
  const sideEnd = side + (endRow - firstRow) * offsetof<Crossing>();
  for (let corner = topCorner; side < sideEnd; ) {
    const from = item<Point>(POLYGON, corner);
    corner += turn;
    corner -= select(cornerCount, 0, corner >= cornerCount);
    const to = item<Point>(POLYGON, corner);
    let rows = to.y - from.y;
    // An edge that is level, or rises, adds nothing.
    if (rows <= 0) continue;

    const xStep = ((to.x - from.x) << 16) / rows;
    const steps = stepsBetween(from.attributes, to.attributes, rows);
    // Adding just under one makes the floor of x a ceiling.
    let x = (from.x << 16) + 0xffff;
    let attributes = from.attributes;
    if (from.y < firstRow || to.y > endRow) {
      const skipped = max(firstRow - from.y, 0);
      x += skipped * xStep;
      attributes = advance(attributes, steps, skipped);
      rows = min(to.y, endRow) - from.y - skipped;
      if (rows <= 0) continue;
    }
    const edgeEnd = min(side + rows * offsetof<Crossing>(), sideEnd);
    // Four rows at a time. The next edge writes over those that are too many.
    do {
      const third = i32x4.add(attributes, i32x4.shl(steps, 1));
      setCrossing(side, 0, x, attributes);
      setCrossing(side, 1, x + xStep, i32x4.add(attributes, steps));
      setCrossing(side, 2, x + xStep * 2, third);
      setCrossing(side, 3, x + xStep * 3, i32x4.add(third, steps));
      x += xStep * 4;
      attributes = i32x4.add(attributes, i32x4.shl(steps, 2));
      side += 4 * offsetof<Crossing>();
    } while (side < edgeEnd);
    side = edgeEnd;
  }
}

function setCrossing(side: usize, row: i32, x: i32, attributes: v128): void {
  const crossing = item<Crossing>(side, row);
  crossing.x = x;
  crossing.attributes = attributes;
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
  return i32x4.add(attributes, i32x4.mul(steps, i32x4.splat(count)));
}

/** Lists the span between the sides in each row that has one. Returns how many pixels they cover. */
function listSpans(image: Image): i32 {
  const width = image.width;
  const firstColumn = image.left;
  const endColumn = firstColumn + width - 1;
  let covered = 0;
  let end = SPANS;
  let origin = pixelAt(image, 0, firstRow);
  const sideSize: usize = (endRow - firstRow) * offsetof<Crossing>();
  for (let at: usize = 0; at < sideSize; at += offsetof<Crossing>(), origin += width) {
    const left = changetype<Crossing>(LEFT_SIDE + at);
    const right = changetype<Crossing>(RIGHT_SIDE + at);
    let x = left.x >> 16;
    let endX = right.x >> 16;
    if (endX <= x) continue;
    let attributes = left.attributes;
    // Steps come from the span's whole width, even where the image clips it.
    const steps = stepsBetween(attributes, right.attributes, endX - x);
    if (x < firstColumn || endX > endColumn) {
      attributes = advance(attributes, steps, max(firstColumn - x, 0));
      x = max(x, firstColumn);
      endX = min(endX, endColumn);
      if (endX <= x) continue;
    }
    const span = changetype<Span>(end);
    span.attributes = attributes;
    span.steps = steps;
    span.pixel = origin + x;
    span.length = endX - x;
    end += offsetof<Span>();
    covered += endX - x;
  }
  spansEnd = end;
  return covered;
}

function fillSpans(image: Image): void {
  const end = spansEnd;
  for (let at = SPANS; at < end; at += offsetof<Span>()) {
    const span = changetype<Span>(at);
    const fill = brush.fill;
    if (fill === Fill.Textured) fillTextured(span);
    else if (fill === Fill.TexturedShaded) fillTexturedShaded(span);
    else if (fill === Fill.Extended) fillExtended(span);
    else if (fill === Fill.Flat) fillFlat(span);
    else if (fill === Fill.FlatShaded) fillFlatShaded(span);
    else fillTraced(image, span);
  }
}

function chooseFill(image: Image, pass: Pass): Fill {
  if (image.traces) return Fill.Traced;
  if (pass.hole >= 0 || pass.tolerance || pass.tags) return Fill.Extended;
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

/** Any of the game's fills, with what thumbnails and other engines add: a tolerance, holes and tags. */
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
      if (brush.tagPlane) writeBytes(brush.tagPlane + pixel, shown, brush.tag);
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

function record(image: Image, pixel: i32, face: i32, texel: i32, color: i32, shadeRow: i32): void {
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

/** Plots both ends of every span of every face, filled or not. The right one lies just past what a fill covers. */
export function outlineFaces(image: Image, pass: Pass): void {
  for (let i = 0; i < pass.partCount; i++) {
    const part = partAt(pass.parts, i);
    let face = changetype<Face>(part.faces);
    for (let n = part.firstFace, end = n + part.faceCount; n < end; n++, face = faceAfter(face)) {
      if (!scan(image, pass.corners, face, 0, 0)) continue;
      for (let y = firstRow; y < endRow; y++) {
        const left = item<Crossing>(LEFT_SIDE, y - firstRow);
        const right = item<Crossing>(RIGHT_SIDE, y - firstRow);
        if (right.x >> 16 <= left.x >> 16) continue;
        plot(image, left, y, pass.color, n);
        plot(image, right, y, pass.color, n);
      }
    }
  }
}

function plot(image: Image, crossing: Crossing, y: i32, color: i32, face: i32): void {
  const x = crossing.x >> 16;
  const pixel = pixelAt(image, x, y);
  const key = (i32x4.extract_lane(crossing.attributes, KEY) >> 16) & image.keyMask;
  if (<u32>(x - image.left) >= <u32>image.width || keyAt(image, pixel) > key) return;
  store<u8>(image.colors + pixel, color);
  setKey(image, pixel, key);
  if (image.traces) record(image, pixel, face, 0, color, -1);
}
