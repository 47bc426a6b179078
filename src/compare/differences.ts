import { type Canvas, pixelAt } from './alignment.js';
import { hasFullPalette, type Marks, pixelColor } from './marks.js';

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
  /** One `DIFFERENCE`, or 0, for each pixel of the canvas. */
  mask: Uint8Array;
  pixels: number;
  counts: Record<DifferenceKind, number>;
}

export function noDifferences({ width, height }: Canvas): Differences {
  const counts = { extra: 0, missing: 0, color: 0, index: 0, palette: 0 };
  return { mask: new Uint8Array(width * height), pixels: 0, counts };
}

export function findDifferences(canvas: Canvas, expected: Marks, actual: Marks): Differences {
  const found = noDifferences(canvas);
  const [before, after] = [canvas.expected.picture, canvas.actual.picture];
  const hasIndices = hasFullPalette(before) && hasFullPalette(after);

  function kindOfRepaint(a: number, b: number): DifferenceKind {
    if (hasIndices && before.pixels[a] === after.pixels[b]) return 'palette';
    return pixelColor(before, a) === pixelColor(after, b) ? 'index' : 'color';
  }

  for (let y = 0; y < canvas.height; y++) {
    for (let x = 0; x < canvas.width; x++) {
      const a = pixelAt(canvas.expected, x, y);
      const b = pixelAt(canvas.actual, x, y);
      const wanted = a < 0 ? 0 : expected.values[a];
      const got = b < 0 ? 0 : actual.values[b];
      if (wanted === got) continue;
      const kind = wanted === 0 ? 'extra' : got === 0 ? 'missing' : kindOfRepaint(a, b);
      found.mask[y * canvas.width + x] = DIFFERENCE[kind];
      found.counts[kind]++;
      found.pixels++;
    }
  }
  return found;
}
