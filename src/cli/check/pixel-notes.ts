import type { Evidence } from '../../batch/check/check-result.js';
import { describePixel } from '../../inspect/pixel-words.js';
import type { ReportEntry } from '../../web/report.js';

type Notes = NonNullable<ReportEntry['provenance']>;

/**
 * What drew each pixel, for the report to show under the pointer. It stops at about `mostCharacters`, and so takes the
 * pixels that differ first.
 */
export function pixelNotes({ drawing, comparison }: Evidence, mostCharacters: number): Notes | undefined {
  if (!drawing) return undefined;
  const { picture, at: provenanceAt } = drawing.explanation;
  const { width, height } = picture;
  const { x: left, y: top } = comparison?.canvas[drawing.side] ?? { x: 0, y: 0 };
  const differs = (x: number, y: number): boolean =>
    comparison !== undefined && comparison.mask[(y + top) * comparison.canvas.width + x + left] !== 0;
  const numbers = new Map<string, number>();
  const notes: string[][] = [[]];
  const index = new Uint32Array(width * height);
  let characters = 0;
  for (const wanted of [true, false]) {
    for (let at = 0; at < index.length && characters < mostCharacters; at++) {
      const [x, y] = [at % width, Math.floor(at / width)];
      if (differs(x, y) !== wanted) continue;
      const lines = describePixel(provenanceAt(x, y));
      const key = lines.join('\n');
      if (!numbers.has(key)) {
        numbers.set(key, notes.push(lines) - 1);
        characters += key.length;
      }
      index[at] = numbers.get(key) ?? 0;
    }
  }
  return { x: left, y: top, width, height, notes, index };
}
