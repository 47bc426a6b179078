import { usageError } from '../diagnostics/error.js';
import { sameBytes } from '../formats/bytes.js';
import type { Picture, Point } from '../formats/picture.js';
import { checkPicture } from '../formats/picture.js';
import { paletteSize } from '../formats/png.js';
import { TRANSPARENT } from '../model/colors.js';
import { type Canvas, canvasFor, shiftByPaint } from './alignment.js';
import { describeComparison, describeFraming } from './comparison-message.js';
import { type Differences, findDifferences, noDifferences } from './differences.js';
import { type ComparedBy, changedEntries, hasFullPalette, marksOf } from './marks.js';

export interface CompareOptions {
  /** How many pixels may differ; 0 by default. It never excuses a change of size or hotspot. */
  maxPixels?: number;
}

export interface Verdict {
  same: boolean;
  /** How many pixels differ. */
  pixels: number;
  /** What differs, how the pictures were compared, and any tolerance. */
  message: string;
}

/**
 * Against a `golden`, size and hotspot count. A `foreign` picture comes from a program that may know neither our
 * margins, nor hotspots, nor PNG transparency.
 */
export type CompareMode = 'golden' | 'foreign';

/** @internal */
export interface Comparison extends Verdict, Differences {
  comparedBy: ComparedBy;
  alignedBy: 'hotspot' | 'paint' | 'corner';
  /** Both pictures have 256 entries, and these differ. `counts.palette` says how many pixels that explains. */
  paletteChanged: boolean;
  /** Holds the pictures as they were compared, with any transparency that `foreign` implies. */
  canvas: Canvas;
}

/**
 * Compares a picture with its golden, exactly. The size counts, and so does the hotspot if `expected` has one.
 * Indices are compared when both have the same 256-entry palette, and colours otherwise.
 */
export function compare(expected: Picture, actual: Picture, options?: CompareOptions): Verdict {
  const { same, pixels, message } = comparePictures(expected, actual, { ...options, mode: 'golden' });
  return { same, pixels, message };
}

/** @internal */
export function comparePictures(
  expected: Picture,
  actual: Picture,
  { mode, maxPixels = 0 }: CompareOptions & { mode: CompareMode },
): Comparison {
  checkPicture(expected);
  checkPicture(actual);
  checkMaxPixels(maxPixels);
  const [a, b] = mode === 'foreign' ? [expected, actual].map(withImpliedTransparency) : [expected, actual];
  const bothFull = hasFullPalette(a) && hasFullPalette(b);
  const paletteChanged = bothFull && changedEntries(a.palette, b.palette).length > 0;
  const comparedBy: ComparedBy = bothFull && !paletteChanged ? 'index' : 'color';
  const alignedBy = alignmentOf(a, b, mode);
  const facts = { ...measure(a, b, comparedBy, alignedBy), comparedBy, alignedBy, paletteChanged };
  const framing = mode === 'golden' ? describeFraming(a, b) : [];
  return {
    ...facts,
    same: framing.length === 0 && facts.pixels <= maxPixels,
    message: describeComparison(facts, framing, maxPixels),
  };
}

export function checkMaxPixels(maxPixels: number): void {
  if (Number.isInteger(maxPixels) && maxPixels >= 0) return;
  throw usageError(`maxPixels must be a whole number from 0, not ${String(maxPixels)}.`);
}

/** The game's images have no alpha, only an index that means nothing. Ours, which have a subject, say what they mean. */
function withImpliedTransparency(picture: Picture): Picture {
  if (picture.format !== 'indexed' || picture.subject !== undefined) return picture;
  const entries = picture.palette.subarray(0, paletteSize(picture.palette) * 4);
  if (entries.some((byte, at) => at % 4 === 3 && byte !== 255)) return picture;
  const palette = Uint8Array.from(picture.palette);
  palette[TRANSPARENT * 4 + 3] = 0;
  return { ...picture, palette };
}

function alignmentOf(expected: Picture, actual: Picture, mode: CompareMode): Comparison['alignedBy'] {
  if (expected.hotspot && actual.hotspot) return 'hotspot';
  return mode === 'golden' && haveOneSize(expected, actual) ? 'corner' : 'paint';
}

function measure(
  expected: Picture,
  actual: Picture,
  comparedBy: ComparedBy,
  alignedBy: Comparison['alignedBy'],
): Differences & { canvas: Canvas } {
  const shift = shiftByHotspot(expected, actual);
  if (shift.x === 0 && shift.y === 0 && areIdentical(expected, actual)) {
    const canvas = canvasFor(expected, actual, shift);
    return { canvas, ...noDifferences(canvas) };
  }
  const [a, b] = [marksOf(expected, comparedBy), marksOf(actual, comparedBy)];
  const canvas = canvasFor(expected, actual, alignedBy === 'paint' ? shiftByPaint(a, b) : shift);
  return { canvas, ...findDifferences(canvas, a, b) };
}

function shiftByHotspot({ hotspot: a }: Picture, { hotspot: b }: Picture): Point {
  return a && b ? { x: a.x - b.x, y: a.y - b.y } : { x: 0, y: 0 };
}

function areIdentical(a: Picture, b: Picture): boolean {
  const bytesMeanTheSame =
    a.format === 'indexed' && b.format === 'indexed' ? sameBytes(a.palette, b.palette) : a.format === b.format;
  return bytesMeanTheSame && haveOneSize(a, b) && sameBytes(a.pixels, b.pixels);
}

function haveOneSize(a: Picture, b: Picture): boolean {
  return a.width === b.width && a.height === b.height;
}
