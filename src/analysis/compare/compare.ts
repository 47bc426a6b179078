import { usageError } from '../../diagnostics/error.js';
import { counted, grouped, indexText } from '../../diagnostics/words.js';
import { sameBytes } from '../../formats/bytes.js';
import { checkPicture, type Picture, type Point } from '../../formats/picture.js';
import { paletteSize } from '../../formats/png.js';
import { TRANSPARENT } from '../../model/colors.js';
import {
  type Alignment,
  align,
  type ComparedBy,
  changedEntries,
  colorAt,
  type DifferenceKind,
  type Differences,
  findDifferences,
  hasFullPalette,
  marksOf,
  noDifferences,
  pixelAt,
  pixelColor,
  shiftByPaint,
} from './differences.js';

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
  alignment: Alignment;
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
  const alignedBy = howToAlign(a, b, mode);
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

function howToAlign(expected: Picture, actual: Picture, mode: CompareMode): Comparison['alignedBy'] {
  if (expected.hotspot && actual.hotspot) return 'hotspot';
  return mode === 'golden' && haveOneSize(expected, actual) ? 'corner' : 'paint';
}

function measure(
  expected: Picture,
  actual: Picture,
  comparedBy: ComparedBy,
  alignedBy: Comparison['alignedBy'],
): Differences & { alignment: Alignment } {
  const shift = shiftByHotspot(expected, actual);
  if (shift.x === 0 && shift.y === 0 && areIdentical(expected, actual)) {
    const alignment = align(expected, actual, shift);
    return { alignment, ...noDifferences(alignment) };
  }
  const [a, b] = [marksOf(expected, comparedBy), marksOf(actual, comparedBy)];
  const alignment = align(expected, actual, alignedBy === 'paint' ? shiftByPaint(a, b) : shift);
  return { alignment, ...findDifferences(alignment, a, b) };
}

function shiftByHotspot({ hotspot: a }: Picture, { hotspot: b }: Picture): Point {
  return a && b ? { x: a.x - b.x, y: a.y - b.y } : { x: 0, y: 0 };
}

function areIdentical(a: Picture, b: Picture): boolean {
  const bytesMeanTheSame =
    a.format === 'indexed' && b.format === 'indexed' ? sameBytes(a.palette, b.palette) : a.format === b.format;
  return bytesMeanTheSame && haveOneSize(a, b) && sameBytes(a.pixels, b.pixels);
}

const haveOneSize = (a: Picture, b: Picture): boolean => a.width === b.width && a.height === b.height;

// The message of a comparison.

type Facts = Omit<Comparison, 'same' | 'message'>;

const KIND_PHRASES: Record<DifferenceKind, string> = {
  extra: 'painted where transparent was expected',
  missing: 'transparent where paint was expected',
  color: 'of another colour',
  index: 'of the same colour under another palette index',
  palette: 'recoloured by the palette alone',
};

/**
 * A sentence for each change of size or hotspot, which no tolerance excuses.
 * @internal
 */
export function describeFraming(expected: Picture, actual: Picture): string[] {
  const changes: string[] = [];
  const [size, newSize] = [sizeText(expected), sizeText(actual)];
  if (size !== newSize) changes.push(`The size changed from ${size} to ${newSize}.`);
  const [spot, newSpot] = [pointText(expected.hotspot), pointText(actual.hotspot)];
  if (expected.hotspot && spot !== newSpot) changes.push(`The hotspot changed from ${spot} to ${newSpot}.`);
  return changes;
}

/** The causes come first, then how the pictures were compared. */
function describeComparison(facts: Facts, framing: string[], maxPixels: number): string {
  const agreed = framing.length > 0 ? 'No painted pixel differs.' : 'The pictures are the same.';
  return [
    ...framing,
    ...(facts.pixels === 0 ? [agreed] : [describeCounts(facts), describeFirst(facts)]),
    ...describeTolerance(facts.pixels, framing.length > 0, maxPixels),
    ...describeAlignment(facts, framing.length > 0),
    ...(facts.comparedBy === 'color' ? [`Compared by colour, because ${whyByColor(facts.alignment)}.`] : []),
  ].join(' ');
}

function describeCounts({ pixels, counts }: Facts): string {
  const kinds = (Object.keys(KIND_PHRASES) as DifferenceKind[]).filter((kind) => counts[kind] > 0);
  const parts = kinds.map((kind) => `${grouped(counts[kind])} ${KIND_PHRASES[kind]}`);
  return `${counted(pixels, 'pixel')} ${pixels === 1 ? 'differs' : 'differ'}: ${parts.join(', ')}.`;
}

function describeFirst({ alignment, mask, pixels }: Facts): string {
  const first = mask.findIndex((kind) => kind !== 0);
  const [x, y] = [first % alignment.width, Math.floor(first / alignment.width)];
  const { expected, actual } = alignment;
  const [a, b] = [pixelAt(expected, x, y), pixelAt(actual, x, y)];
  const which = b < 0 ? 'expected' : 'actual';
  const point = pointText({ x: x - alignment[which].x, y: y - alignment[which].y });
  const where = pointText(expected) === pointText(actual) ? point : `${point} of the ${which} picture`;
  const change = `expected ${pixelText(expected.picture, a)}, found ${pixelText(actual.picture, b)}`;
  return `${pixels === 1 ? 'It' : 'The first'} is at ${where}: ${change}.`;
}

function describeTolerance(pixels: number, reframed: boolean, maxPixels: number): string[] {
  if (maxPixels === 0) return [];
  const tolerance = `tolerance of ${counted(maxPixels, 'pixel')}`;
  if (reframed) return [`The ${tolerance} does not cover size or hotspot.`];
  return [`That is ${pixels > maxPixels ? 'past' : 'within'} the ${tolerance}.`];
}

function describeAlignment({ alignment: { expected, actual }, alignedBy }: Facts, reframed: boolean): string[] {
  const [size, newSize] = [sizeText(expected.picture), sizeText(actual.picture)];
  if (size === newSize && pointText(expected) === pointText(actual)) return [];
  const aligned = `Aligned by ${alignedBy === 'hotspot' ? 'hotspot' : 'painted pixels'}`;
  return [reframed || size === newSize ? `${aligned}.` : `${aligned}; the sizes are ${size} and ${newSize}.`];
}

/** @internal */
export function whyByColor(alignment: Alignment): string {
  const [a, b] = [alignment.expected.picture, alignment.actual.picture];
  if (a.format === 'rgba' && b.format === 'rgba') return 'neither picture is indexed';
  if (a.format === 'rgba') return 'the expected picture is not indexed';
  if (b.format === 'rgba') return 'the actual picture is not indexed';
  const size = Math.min(paletteSize(a.palette), paletteSize(b.palette));
  if (size < 256) return `a palette has only ${size} of the 256 entries`;
  const changed = changedEntries(a.palette, b.palette);
  const [first] = changed;
  const [before, after] = [a, b].map(({ palette }) => colorText(colorAt(palette, first)));
  const extent = changed.length === 1 ? '' : ` in ${changed.length} entries`;
  return `the palette changed${extent}: entry ${indexText(first)} from ${before} to ${after}`;
}

function pixelText(picture: Picture, pixel: number): string {
  const color = pixel < 0 ? 0 : pixelColor(picture, pixel);
  if ((color & 255) === 0) return 'transparent';
  return picture.format === 'rgba' ? colorText(color) : `${indexText(picture.pixels[pixel])} (${colorText(color)})`;
}

function colorText(color: number): string {
  const digits = color.toString(16).padStart(8, '0');
  return `#${digits.endsWith('ff') ? digits.slice(0, 6) : digits}`;
}

const sizeText = ({ width, height }: Picture): string => `${width}×${height}`;

const pointText = (point: Point | undefined): string => (point ? `${point.x},${point.y}` : 'none');
