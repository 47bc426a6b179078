// The game's scan converter. Nothing is split into triangles, and facing is not tested: a face that
// runs anticlockwise has its sides the wrong way round, so its rows are empty. Top and left are inclusive, bottom and
// right exclusive, and an image's last row and column are never written.

import { advance, brush, fillSpans, KEY, record, Span } from './fill';
import { Corner, Face, Frame, faceAfter, Image, item, keyAt, partAt, pixelAt, setKey, vertexOf } from './records';

/** A corner of the polygon: its u, v, key and shade row in 16.16, and then the fields of its `Corner`. */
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
  /** 1 to draw the faces that run anticlockwise, in place of the others. TA never does. */
  backs: i32;
}

/** The polygon's rows, and its topmost corner. `scan` then clips the rows to the image. */
let firstRow = 0;
let endRow = 0;
let topCorner = 0;
/** The pass's `backs`. */
let drawsBacks = false;
/** The end of its list of spans. */
let spansEnd: usize = 0;

/** Draws the faces of some parts in order. Returns how many pixels they cover, and stops once that passes `most`. */
export function drawFaces(image: Image, pass: Pass, most: f64): f64 {
  drawsBacks = pass.backs !== 0;
  brush.colors = image.colors;
  brush.keys = image.keys;
  brush.keyMask = i16x8.splat(<i16>image.keyMask);
  brush.tolerance = i16x8.splat(<i16>pass.tolerance);
  brush.hole = i16x8.splat(<i16>pass.hole);
  brush.isExtended = pass.hole >= 0 || pass.tolerance > 0;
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
  const covered = listSpans(image);
  fillSpans(image, SPANS, spansEnd);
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
  walkSide(drawsBacks ? RIGHT_SIDE : LEFT_SIDE, count - 1, count);
  walkSide(drawsBacks ? LEFT_SIDE : RIGHT_SIDE, 1, count);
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
  if (!drawsBacks && endRow - firstRow < 256 && turnsOnlyAnticlockwise(v128.shuffle<i64>(ab, cd, 0, 2), ys))
    return false;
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

/** Plots both ends of every span of every face, filled or not. The right one lies just past what a fill covers. */
export function outlineFaces(image: Image, pass: Pass): void {
  drawsBacks = pass.backs !== 0;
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
