// One case: whether another renderer's picture is right, and if not, which of the usual mistakes it looks like.

import { type Comparison, comparePictures } from '../compare/compare.js';
import { colorAt, marksOf } from '../compare/differences.js';
import { type Picture, rgbaOf } from '../formats/picture.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Case, Suite } from './suite.js';

export interface CaseVerdict {
  same: boolean;
  comparison: Comparison;
  message: string;
  /** A sentence that names the likely cause. */
  mistake?: string;
}

/** A picture counts as a known mistake's if it is this much nearer to that than to the expected one. */
const NEARER = 4;

export function judgeCase(suite: Suite, each: Case, actual: Picture): CaseVerdict {
  const expected = suite.expected(each);
  const comparison = compareAs(each, expected, actual);
  if (!comparison.same) {
    const mistake = recognize(suite, each, expected, actual, comparison);
    return { same: false, comparison, message: comparison.message, mistake };
  }
  const [wanted, found] = [expected, actual].map(({ hotspot }) => hotspot && `${hotspot.x},${hotspot.y}`);
  // Only here does position count: an error in it would otherwise fail every rule at once.
  if (
    each.design.framed &&
    found &&
    found !== wanted &&
    expected.width === actual.width &&
    expected.height === actual.height
  )
    return { same: false, comparison, message: `Its hotspot is ${found}, and should be ${wanted}.` };
  return { same: true, comparison, message: comparison.message };
}

/** Aligned by their paint, once all that is not paint is transparent in both. */
function compareAs({ kind, look, design }: Case, expected: Picture, actual: Picture): Comparison {
  const painted = colorsOf(expected);
  const palette = expected.format === 'indexed' ? expected.palette : new Uint8Array(1024);
  const darkRed = colorAt(palette, TRANSPARENT) | 255;
  const background = look.background as number | undefined;
  const isOpaque = kind === 'scene' || background !== undefined;
  const blanks = [
    background !== undefined && !design.framed && colorAt(palette, background),
    // Over a ground index 1 is a colour, but a renderer may mark it transparent in every PNG that it writes.
    isOpaque && painted.has(darkRed >>> 0) && darkRed >>> 0,
    !isOpaque && plainGround(actual, painted),
  ].filter((color) => color !== false);
  const [a, b] = [expected, actual].map((picture) => ({
    ...without(blanks, picture),
    hotspot: undefined,
    // A picture with a subject has no transparency implied.
    subject: isOpaque ? 'opaque' : undefined,
  }));
  return comparePictures(a, b, { mode: 'foreign' });
}

const colorsOf = (picture: Picture): Set<number> => new Set(marksOf(picture, 'color').values);

/** The colour of the corner of a picture that has no transparency, unless that colour is expected as paint. */
function plainGround(picture: Picture, painted: Set<number>): number | false {
  const { values } = marksOf(picture, 'color');
  return !values.includes(0) && values[0] === values.at(-1) && !painted.has(values[0]) && values[0];
}

function without(colors: number[], picture: Picture): Picture {
  const rgba = Uint8Array.from(picture.format === 'indexed' ? picture.palette : picture.pixels);
  for (let at = 0; at < rgba.length / 4; at++) if (colors.includes(colorAt(rgba, at))) rgba[at * 4 + 3] = 0;
  return picture.format === 'indexed' ? { ...picture, palette: rgba } : { ...picture, pixels: rgba };
}

function resampled(picture: Picture, scale: number, from: (x: number, y: number) => number[]): Picture {
  const [width, height] = [picture.width * scale, picture.height * scale];
  const source = rgbaOf(picture);
  const pixels = new Uint8Array(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    const [x, y] = from(Math.floor((at % width) / scale), Math.floor(at / width / scale));
    const start = (y * picture.width + x) * 4;
    pixels.set(source.subarray(start, start + 4), at * 4);
  }
  return { format: 'rgba', width, height, pixels, warnings: [] };
}

function recognize(
  suite: Suite,
  each: Case,
  expected: Picture,
  actual: Picture,
  found: Comparison,
): string | undefined {
  const { actual: seen, expected: wanted } = found.alignment;
  const colors = colorsOf(seen.picture);
  colors.delete(0);
  if (colors.size === 0) return 'Nothing is drawn.';

  const distance = (picture: Picture): number =>
    comparePictures({ ...picture, hotspot: undefined }, seen.picture, { mode: 'foreign' }).pixels;
  const ground = each.look.background;
  const [nearest] = Object.entries(each.design.mistakes ?? {})
    .flatMap(([cause, mistakes]) =>
      [mistakes].flat().map((mistake) => {
        const picture = suite.pictureOf(mistake);
        const blanks =
          typeof ground === 'number' && picture.format === 'indexed' ? [colorAt(picture.palette, ground)] : [];
        return { cause, pixels: distance(without(blanks, picture)) };
      }),
    )
    .sort((a, b) => a.pixels - b.pixels);
  if (nearest?.pixels === 0) return `This is what ${nearest.cause} gives.`;

  const [right, bottom] = [wanted.picture.width - 1, wanted.picture.height - 1];
  const views: [string, number, (x: number, y: number) => number[]][] = [
    ['This is the mirror image, left for right.', 1, (x, y) => [right - x, y]],
    ['This is the mirror image, top for bottom.', 1, (x, y) => [x, bottom - y]],
    ['This is the expected picture, turned half round.', 1, (x, y) => [right - x, bottom - y]],
  ];
  const zoom = Math.round(Math.sqrt(paintedCount(seen.picture) / paintedCount(wanted.picture)));
  if (zoom > 1 && zoom <= 16)
    views.push([`This is ${zoom} times too large. Draw one pixel for each of the game's.`, zoom, (x, y) => [x, y]]);
  const view = views.find(([, scale, from]) => distance(resampled(wanted.picture, scale, from)) === 0);
  if (view) return view[0];
  if (nearest && nearest.pixels * NEARER <= found.pixels) return `This is close to what ${nearest.cause} gives.`;

  const { palette } = expected as Picture & { format: 'indexed' };
  const known = new Set(Array.from({ length: 256 }, (_, index) => (colorAt(palette, index) | 255) >>> 0));
  if ([...colors].every((color) => known.has(color))) {
    const isReframed = each.kind === 'scene' && (actual.width !== expected.width || actual.height !== expected.height);
    return isReframed ? "A scene's picture must be the size of its rect." : undefined;
  }
  return 'It has colours that are not in game/palettes/PALETTE.PAL, or are partly transparent. Check the palette, and turn off any smoothing, lighting and gamma.';
}

const paintedCount = (picture: Picture): number => marksOf(picture, 'color').values.filter(Boolean).length;
