import { checkLimit } from '../diagnostics/limits.js';
import type { Picture, Point } from '../formats/picture.js';
import type { Marks } from './marks.js';

/** A picture, and where its top left pixel lies on the canvas. */
export interface Placed extends Point {
  picture: Picture;
}

/** The least canvas that holds two aligned pictures. */
export interface Canvas {
  width: number;
  height: number;
  expected: Placed;
  actual: Placed;
}

/** `shift` is where the actual picture's top left pixel lies in the expected one. */
export function canvasFor(expected: Picture, actual: Picture, shift: Point): Canvas {
  // Pictures that do not overlap differ in the same pixels however far apart they lie, so the gap is closed.
  const x = Math.max(-actual.width, Math.min(expected.width, shift.x));
  const y = Math.max(-actual.height, Math.min(expected.height, shift.y));
  const width = Math.max(expected.width, x + actual.width) - Math.min(0, x);
  const height = Math.max(expected.height, y + actual.height) - Math.min(0, y);
  checkLimit('picturePixels', width * height);
  return {
    width,
    height,
    expected: { picture: expected, x: Math.max(0, -x), y: Math.max(0, -y) },
    actual: { picture: actual, x: Math.max(0, x), y: Math.max(0, y) },
  };
}

/** The number, in reading order, of the picture's pixel at a point of the canvas; -1 outside the picture. */
export function pixelAt({ picture, x: left, y: top }: Placed, x: number, y: number): number {
  const inside = x >= left && x < left + picture.width && y >= top && y < top + picture.height;
  return inside ? (y - top) * picture.width + (x - left) : -1;
}

/**
 * The shift that lays the painted pixels of two pictures over each other. A stray pixel moves an edge of the painted
 * area, so each edge and the middle are tried, and the best agreement wins.
 */
export function shiftByPaint(expected: Marks, actual: Marks): Point {
  const a = paintedBounds(expected);
  const b = paintedBounds(actual);
  const unmoved = { x: 0, y: 0 };
  if (a === undefined || b === undefined) return unmoved;
  const across = candidates(a.left - b.left, a.right - b.right);
  const down = candidates(a.top - b.top, a.bottom - b.bottom);
  const shifts = [...down.flatMap((y) => across.map((x) => ({ x, y }))), unmoved];
  const scores = shifts.map((shift) => agreement(expected, actual, shift));
  return shifts[scores.indexOf(Math.max(...scores))];
}

function candidates(byNearEdge: number, byFarEdge: number): number[] {
  return [...new Set([byNearEdge, byFarEdge, (byNearEdge + byFarEdge) >> 1])];
}

type Bounds = Record<'left' | 'top' | 'right' | 'bottom', number>;

function paintedBounds({ width, height, values }: Marks): Bounds | undefined {
  const bounds = { left: width, top: height, right: -1, bottom: -1 };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (values[y * width + x] === 0) continue;
      bounds.left = Math.min(bounds.left, x);
      bounds.right = Math.max(bounds.right, x);
      bounds.top = Math.min(bounds.top, y);
      bounds.bottom = y;
    }
  }
  return bounds.right < 0 ? undefined : bounds;
}

/** How many fewer pixels differ at this shift than if the pictures lay apart. */
function agreement(expected: Marks, actual: Marks, shift: Point): number {
  const right = Math.min(expected.width, shift.x + actual.width);
  const bottom = Math.min(expected.height, shift.y + actual.height);
  let saved = 0;
  for (let y = Math.max(0, shift.y); y < bottom; y++) {
    for (let x = Math.max(0, shift.x); x < right; x++) {
      const a = expected.values[y * expected.width + x];
      const b = actual.values[(y - shift.y) * actual.width + (x - shift.x)];
      if (a !== 0 && b !== 0) saved += a === b ? 2 : 1;
    }
  }
  return saved;
}
