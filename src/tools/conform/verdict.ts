// One case: whether another renderer's picture is right, and if not, which of the usual mistakes it looks like.

import { type Comparison, comparePictures } from '../../analysis/compare/compare.js';
import { colorAt, type Marks, marksOf, paintedBounds } from '../../analysis/compare/differences.js';
import { type IndexedPicture, type Picture, rgbaOf } from '../../formats/picture.js';
import { sha256 } from '../../host/io.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { Case, Suite } from './suite.js';

export interface CaseVerdict {
  same: boolean;
  comparison: Comparison;
  message: string;
  /** A sentence that names the likely cause. */
  mistake?: string;
  /** Tells a wrong picture from other wrong ones, however it is compressed. */
  checksum?: string;
}

/** A picture counts as a known mistake's if it is this much nearer to that than to the expected one. */
const NEARER = 4;

export function judgeCase(suite: Suite, each: Case, actual: Picture): CaseVerdict {
  const expected = suite.expected(each);
  const comparison = compareAs(each, expected, actual);
  if (!comparison.same) {
    const mistake = recognize(suite, each, expected, actual, comparison);
    return { same: false, comparison, message: comparison.message, mistake, checksum: checksumOf(actual) };
  }
  // Only here does position count: an error in it would otherwise fail every rule at once.
  const isFramed = each.design.framed && expected.width === actual.width && expected.height === actual.height;
  const [wanted, found] = [expected, actual].map(({ hotspot }) => hotspot && `${hotspot.x},${hotspot.y}`);
  if (isFramed && found && found !== wanted)
    return { same: false, comparison, message: `Its hotspot is ${found}, and should be ${wanted}.`, checksum: found };
  return { same: true, comparison, message: comparison.message };
}

function checksumOf(picture: Picture): string {
  const rgba = rgbaOf(picture);
  const visible = rgba.map((value, at) => (rgba[at | 3] === 0 ? 0 : value));
  return `${picture.width}x${picture.height} ${sha256(visible).slice(0, 12)}`;
}

/** Aligned by their paint, once all that is not paint is transparent in both. */
function compareAs({ kind, look, design }: Case, expected: IndexedPicture, actual: Picture): Comparison {
  const [wanted, seen] = [expected, actual].map((picture) => marksOf(picture, 'color').values);
  const darkRed = opaqueColor(expected.palette, TRANSPARENT);
  const background = look.background as number | undefined;
  const isOpaque = kind === 'scene' || background !== undefined;
  const hasTransparency = seen.includes(0);
  const blanks = [
    background !== undefined && !design.framed && colorAt(expected.palette, background),
    // Over a ground index 1 is a colour, but a renderer may mark it transparent in every PNG that it writes.
    isOpaque && hasTransparency && wanted.includes(darkRed) && darkRed,
    // Without transparency, the colour of the corners is the margin, unless it is expected as paint.
    !isOpaque && !hasTransparency && seen[0] === seen.at(-1) && !wanted.includes(seen[0]) && seen[0],
  ].filter((color) => color !== false);
  const [a, b] = [expected, actual].map((picture) => ({
    ...without(blanks, picture),
    hotspot: undefined,
    // A picture with a subject has no transparency implied.
    subject: isOpaque ? 'opaque' : undefined,
  }));
  return comparePictures(a, b, { mode: 'foreign' });
}

const opaqueColor = (palette: Uint8Array, index: number): number => (colorAt(palette, index) | 255) >>> 0;

function without(colors: number[], picture: Picture): Picture {
  if (colors.length === 0) return picture;
  const rgba = new Uint8Array(picture.format === 'indexed' ? picture.palette : picture.pixels);
  for (let at = 0; at < rgba.length / 4; at++) if (colors.includes(colorAt(rgba, at))) rgba[at * 4 + 3] = 0;
  return picture.format === 'indexed' ? { ...picture, palette: rgba } : { ...picture, pixels: rgba };
}

function recognize(
  suite: Suite,
  each: Case,
  expected: IndexedPicture,
  actual: Picture,
  { alignment, pixels }: Comparison,
): string | undefined {
  const [wanted, seen] = [alignment.expected, alignment.actual].map(({ picture }) => marksOf(picture, 'color'));
  if (seen.values.every((color) => color === 0)) return 'Nothing is drawn.';
  const nearest = nearestMistake(suite, each, alignment.actual.picture);
  if (nearest?.pixels === 0) return `This is what ${nearest.cause} gives.`;
  const transform = describeTransform(wanted, seen);
  if (transform) return transform;
  if (nearest && nearest.pixels * NEARER <= pixels) return `This is close to what ${nearest.cause} gives.`;

  const known = new Set<number>().add(0);
  for (let index = 0; index < 256; index++) known.add(opaqueColor(expected.palette, index));
  if (!seen.values.every((color) => known.has(color)))
    return 'It has colours that are not in game/palettes/PALETTE.PAL, or are partly transparent. Check the palette, and turn off any smoothing, lighting and gamma.';
  const isReframed = each.kind === 'scene' && (actual.width !== expected.width || actual.height !== expected.height);
  return isReframed ? "A scene's picture must be the size of its rect, or of its minimap." : undefined;
}

/** The case's known mistake from whose picture the fewest pixels differ. */
function nearestMistake(
  suite: Suite,
  { design, look }: Case,
  seen: Picture,
): { cause: string; pixels: number } | undefined {
  const distances = Object.entries(design.mistakes ?? {}).flatMap(([cause, mistakes]) =>
    [mistakes].flat().map((mistake) => {
      const picture = suite.pictureOf(mistake);
      const blanks = typeof look.background === 'number' ? [colorAt(picture.palette, look.background)] : [];
      const paint = { ...without(blanks, picture), hotspot: undefined };
      return { cause, pixels: comparePictures(paint, seen, { mode: 'foreign' }).pixels };
    }),
  );
  return distances.sort((a, b) => a.pixels - b.pixels)[0];
}

/** Says so if one picture's paint is the other's, mirrored, turned or zoomed. */
function describeTransform(wanted: Marks, seen: Marks): string | undefined {
  const [from, to] = [wanted, seen].map(paintedBounds);
  if (!from || !to) return undefined;
  const [width, height] = [to.right - to.left + 1, to.bottom - to.top + 1];
  const zoom = width / (from.right - from.left + 1);
  if (!Number.isInteger(zoom) || height !== zoom * (from.bottom - from.top + 1)) return undefined;

  const matches = (flipsX: boolean, flipsY: boolean): boolean => {
    for (let y = 0; y < height; y++) {
      const row = flipsY ? from.bottom - y : from.top + Math.floor(y / zoom);
      for (let x = 0; x < width; x++) {
        const column = flipsX ? from.right - x : from.left + Math.floor(x / zoom);
        if (seen.values[(to.top + y) * seen.width + to.left + x] !== wanted.values[row * wanted.width + column])
          return false;
      }
    }
    return true;
  };
  // The right colours under other indices would otherwise make a symmetric picture its own mirror image.
  if (matches(false, false))
    return zoom > 1 ? `This is ${zoom} times too large. Draw one pixel for each of the game's.` : undefined;
  if (zoom > 1) return undefined;
  if (matches(true, false)) return 'This is the mirror image, left for right.';
  if (matches(false, true)) return 'This is the mirror image, top for bottom.';
  return matches(true, true) ? 'This is the expected picture, turned half round.' : undefined;
}
