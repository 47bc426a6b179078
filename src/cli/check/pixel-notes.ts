import type { Evidence } from '../../batch/check/check-result.js';
import { describePixel } from '../../inspect/pixel.js';
import type { ReportEntry } from '../../web/report/html.js';

type Notes = NonNullable<ReportEntry['provenance']> & { cost: number };

/**
 * What drew each pixel, for the report to show under the pointer. Each pixel, sample and stored character costs 1.
 * It stops at about `budget`, and so takes the pixels that differ first.
 */
export function pixelNotes({ drawing, comparison }: Evidence, budget: number): Notes | undefined {
  if (!drawing) return undefined;
  const { picture, at: provenanceAt } = drawing.explanation;
  const { width, height } = picture;
  const { x: left, y: top } = comparison?.canvas[drawing.side] ?? { x: 0, y: 0 };
  const differs = (x: number, y: number): boolean =>
    comparison !== undefined && comparison.mask[(y + top) * comparison.canvas.width + x + left] !== 0;
  const numbers = new Map<string, number>();
  const notes: string[][] = [[]];
  const index = new Uint32Array(width * height);
  let cost = 0;
  for (const wanted of [true, false]) {
    for (let at = 0; at < index.length && cost < budget; at++) {
      const [x, y] = [at % width, Math.floor(at / width)];
      if (differs(x, y) !== wanted) continue;
      const provenance = provenanceAt(x, y);
      cost += 1 + provenance.samples.length;
      const lines = describePixel(provenance);
      const key = lines.join('\n');
      if (!numbers.has(key)) {
        numbers.set(key, notes.push(lines) - 1);
        cost += key.length;
      }
      index[at] = numbers.get(key) ?? 0;
    }
  }
  return { x: left, y: top, width, height, notes, index, cost };
}
