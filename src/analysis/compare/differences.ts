import { checkLimit } from '../../diagnostics/limits.js';
import { sameBytes, viewOf } from '../../formats/bytes.js';
import type { IndexedPicture, Picture, Point } from '../../formats/picture.js';
import { paletteSize } from '../../formats/png.js';

export type ComparedBy = 'index' | 'color';

/** One number a pixel. Equal numbers are equal pixels, and every fully transparent pixel is 0. */
export interface Marks {
  width: number;
  height: number;
  values: Uint32Array;
}

export function marksOf(picture: Picture, by: ComparedBy): Marks {
  const { width, height, pixels } = picture;
  if (picture.format === 'rgba') return { width, height, values: colorMarks(pixels) };
  const marks = colorMarks(picture.palette);
  if (by === 'index') for (let index = 0; index < 256; index++) marks[index] &&= index + 1;
  const values = new Uint32Array(pixels.length);
  for (let i = 0; i < values.length; i++) values[i] = marks[pixels[i]];
  return { width, height, values };
}

function colorMarks(colors: Uint8Array): Uint32Array {
  const marks = new Uint32Array(colors.length >> 2);
  const view = viewOf(colors);
  for (let i = 0; i < marks.length; i++) if (colors[i * 4 + 3] !== 0) marks[i] = view.getUint32(i * 4);
  return marks;
}

/** Entry `index` of an RGBA array, as 0xRRGGBBAA. */
export function colorAt(colors: Uint8Array, index: number): number {
  const at = index * 4;
  return ((colors[at] << 24) | (colors[at + 1] << 16) | (colors[at + 2] << 8) | colors[at + 3]) >>> 0;
}

/** The colour of a picture's pixel, as 0xRRGGBBAA. */
export function pixelColor(picture: Picture, pixel: number): number {
  if (picture.format === 'rgba') return colorAt(picture.pixels, pixel);
  return colorAt(picture.palette, picture.pixels[pixel]);
}

/** A shorter palette is an optimiser's, whose indices mean nothing in the game. */
export function hasFullPalette(picture: Picture): picture is IndexedPicture {
  return picture.format === 'indexed' && paletteSize(picture.palette) === 256;
}

/** The entries in which two full palettes differ. Which index is transparent is no part of the palette. */
export function changedEntries(a: Uint8Array, b: Uint8Array): number[] {
  if (sameBytes(a, b)) return [];
  return [...Array(256).keys()].filter((index) => {
    const [before, after] = [colorAt(a, index), colorAt(b, index)];
    const eitherIsClear = (before & 255) === 0 || (after & 255) === 0;
    return eitherIsClear ? before >>> 8 !== after >>> 8 : before !== after;
  });
}

/** A picture, and where its top left pixel lies in an `Alignment`. */
export interface Placed extends Point {
  picture: Picture;
}

/** The least area that holds two aligned pictures. */
export interface Alignment {
  width: number;
  height: number;
  expected: Placed;
  actual: Placed;
}

/** `shift` is where the actual picture's top left pixel lies in the expected one. */
export function align(expected: Picture, actual: Picture, shift: Point): Alignment {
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

/** The number, in reading order, of the picture's pixel at a point of the alignment; -1 outside the picture. */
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

export function paintedBounds({ width, height, values }: Marks): Bounds | undefined {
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

/** How a pixel of the actual picture differs from the expected one. A mask holds these, and 0 where they agree. */
export const DIFFERENCE = {
  /** Painted where nothing was expected. */
  extra: 1,
  /** Transparent where paint was expected. */
  missing: 2,
  color: 3,
  /** Another index of the same colour. */
  index: 4,
  /** The same index, whose colour has changed. */
  palette: 5,
} as const;

export type DifferenceKind = keyof typeof DIFFERENCE;

export interface Differences {
  /** One `DIFFERENCE`, or 0, for each pixel of the alignment. */
  mask: Uint8Array;
  pixels: number;
  counts: Record<DifferenceKind, number>;
}

export function noDifferences({ width, height }: Alignment): Differences {
  const counts = { extra: 0, missing: 0, color: 0, index: 0, palette: 0 };
  return { mask: new Uint8Array(width * height), pixels: 0, counts };
}

export function findDifferences(alignment: Alignment, expected: Marks, actual: Marks): Differences {
  const [before, after] = [alignment.expected.picture, alignment.actual.picture];
  const [wanted, got] = [spread(expected, alignment.expected, alignment), spread(actual, alignment.actual, alignment)];
  const mask = new Uint8Array(wanted.length);
  const tally = markDifferences(wanted, got, mask);
  const counts = { extra: tally[DIFFERENCE.extra], missing: tally[DIFFERENCE.missing], color: 0, index: 0, palette: 0 };
  const pixels = mask.length - tally[0];
  if (hasFullPalette(before) && hasFullPalette(after))
    Object.assign(counts, markRepaints(alignment, before, after, mask));
  counts.color = tally[DIFFERENCE.color] - counts.index - counts.palette;
  return { mask, pixels, counts };
}

/** A picture's marks over the whole of an alignment. */
function spread({ width, height, values }: Marks, { x, y }: Point, area: Alignment): Uint32Array {
  if (width === area.width && height === area.height) return values;
  const all = new Uint32Array(area.width * area.height);
  for (let row = 0; row < height; row++)
    all.set(values.subarray(row * width, (row + 1) * width), (y + row) * area.width + x);
  return all;
}

/** Gives how many pixels got each value. */
function markDifferences(wanted: Uint32Array, got: Uint32Array, mask: Uint8Array): Uint32Array {
  const { extra, missing, color } = DIFFERENCE;
  const tally = new Uint32Array(color + 1);
  for (let at = 0; at < mask.length; at++) {
    if (wanted[at] !== got[at]) mask[at] = wanted[at] === 0 ? extra : got[at] === 0 ? missing : color;
    tally[mask[at]]++;
  }
  return tally;
}

/** Among the pixels of another colour, tells apart those that kept their index or their colour. */
function markRepaints(
  { width, expected, actual }: Alignment,
  before: IndexedPicture,
  after: IndexedPicture,
  mask: Uint8Array,
): { index: number; palette: number } {
  const [oldColors, colors] = [colorMarks(before.palette), colorMarks(after.palette)];
  const counts = { index: 0, palette: 0 };
  for (let at = 0; at < mask.length; at++) {
    if (mask[at] !== DIFFERENCE.color) continue;
    const x = at % width;
    const y = (at - x) / width;
    const a = before.pixels[pixelAt(expected, x, y)];
    const b = after.pixels[pixelAt(actual, x, y)];
    if (a !== b && oldColors[a] !== colors[b]) continue;
    const kind = a === b ? 'palette' : 'index';
    mask[at] = DIFFERENCE[kind];
    counts[kind]++;
  }
  return counts;
}
