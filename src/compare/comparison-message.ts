import { counted, grouped, indexText } from '../diagnostics/words.js';
import type { Picture, Point } from '../formats/picture.js';
import { paletteSize } from '../formats/png.js';
import { type Canvas, pixelAt } from './alignment.js';
import type { Comparison } from './compare.js';
import type { DifferenceKind } from './differences.js';
import { changedEntries, colorAt, pixelColor } from './marks.js';

type Facts = Omit<Comparison, 'same' | 'message'>;

const KIND_PHRASES: Record<DifferenceKind, string> = {
  extra: 'painted where transparent was expected',
  missing: 'transparent where paint was expected',
  color: 'of another colour',
  index: 'of the same colour under another palette index',
  palette: 'recoloured by the palette alone',
};

/** A sentence for each change of size or hotspot, which no tolerance excuses. */
export function describeFraming(expected: Picture, actual: Picture): string[] {
  const changes: string[] = [];
  const [size, newSize] = [sizeText(expected), sizeText(actual)];
  if (size !== newSize) changes.push(`The size changed from ${size} to ${newSize}.`);
  const [spot, newSpot] = [pointText(expected.hotspot), pointText(actual.hotspot)];
  if (expected.hotspot && spot !== newSpot) changes.push(`The hotspot changed from ${spot} to ${newSpot}.`);
  return changes;
}

/** The causes come first, then how the pictures were compared. */
export function describeComparison(facts: Facts, framing: string[], maxPixels: number): string {
  const agreed = framing.length > 0 ? 'No painted pixel differs.' : 'The pictures are the same.';
  return [
    ...framing,
    ...(facts.pixels === 0 ? [agreed] : [describeCounts(facts), describeFirst(facts)]),
    ...describeTolerance(facts.pixels, framing.length > 0, maxPixels),
    ...describeAlignment(facts, framing.length > 0),
    ...(facts.comparedBy === 'color' ? [`Compared by colour, because ${whyByColor(facts.canvas)}.`] : []),
  ].join(' ');
}

function describeCounts({ pixels, counts }: Facts): string {
  const kinds = (Object.keys(KIND_PHRASES) as DifferenceKind[]).filter((kind) => counts[kind] > 0);
  const parts = kinds.map((kind) => `${grouped(counts[kind])} ${KIND_PHRASES[kind]}`);
  return `${counted(pixels, 'pixel')} ${pixels === 1 ? 'differs' : 'differ'}: ${parts.join(', ')}.`;
}

function describeFirst({ canvas, mask, pixels }: Facts): string {
  const first = mask.findIndex((kind) => kind !== 0);
  const [x, y] = [first % canvas.width, Math.floor(first / canvas.width)];
  const { expected, actual } = canvas;
  const [a, b] = [pixelAt(expected, x, y), pixelAt(actual, x, y)];
  const side = b < 0 ? 'expected' : 'actual';
  const point = pointText({ x: x - canvas[side].x, y: y - canvas[side].y });
  const where = pointText(expected) === pointText(actual) ? point : `${point} of the ${side} picture`;
  const change = `expected ${pixelText(expected.picture, a)}, found ${pixelText(actual.picture, b)}`;
  return `${pixels === 1 ? 'It' : 'The first'} is at ${where}: ${change}.`;
}

function describeTolerance(pixels: number, reframed: boolean, maxPixels: number): string[] {
  if (maxPixels === 0) return [];
  const tolerance = `tolerance of ${counted(maxPixels, 'pixel')}`;
  if (reframed) return [`The ${tolerance} does not cover size or hotspot.`];
  return [`That is ${pixels > maxPixels ? 'past' : 'within'} the ${tolerance}.`];
}

function describeAlignment({ canvas: { expected, actual }, alignedBy }: Facts, reframed: boolean): string[] {
  const [size, newSize] = [sizeText(expected.picture), sizeText(actual.picture)];
  if (size === newSize && pointText(expected) === pointText(actual)) return [];
  const aligned = `Aligned by ${alignedBy === 'hotspot' ? 'hotspot' : 'painted pixels'}`;
  return [reframed || size === newSize ? `${aligned}.` : `${aligned}; the sizes are ${size} and ${newSize}.`];
}

export function whyByColor(canvas: Canvas): string {
  const [a, b] = [canvas.expected.picture, canvas.actual.picture];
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

function sizeText({ width, height }: Picture): string {
  return `${width}×${height}`;
}

function pointText(point: Point | undefined): string {
  return point ? `${point.x},${point.y}` : 'none';
}
