// What drew each pixel, for the report to show under the pointer.

import { causeOf, describePixel } from '../../analysis/inspect/pixel.js';
import type { Provenance } from '../../views/explain.js';
import { isWholesale } from './causes.js';
import type { Evidence } from './result.js';

/** For each pixel of a rectangle, `index` picks the lines of `notes` that explain it; 0 picks none. */
export interface PixelNotes {
  x: number;
  y: number;
  width: number;
  height: number;
  notes: string[][];
  index: Uint32Array;
}

/** Each pixel, sample and stored character costs 1. No other pixel can use up the share of those that differ. */
export type NoteBudget = Record<'changed' | 'unchanged', number>;

/** Past its budget, a pixel gets only its faces, which many pixels share. Past twice that, one that is equal gets nothing. */
export function pixelNotes(
  { drawing, comparison }: Evidence,
  budget: NoteBudget,
): { provenance: PixelNotes; cost: NoteBudget } | undefined {
  if (!drawing) return undefined;
  const { explanation, standsFor } = drawing;
  const { width, height } = comparison?.alignment ?? explanation.picture;
  const { x: left, y: top } = comparison?.alignment[standsFor] ?? { x: 0, y: 0 };
  const numbers = new Map<string, number>();
  const notes: string[][] = [[]];
  function noteOf(lines: string[]): { number: number; characters: number } {
    const key = lines.join('\n');
    const known = numbers.get(key);
    if (known) return { number: known, characters: 0 };
    numbers.set(key, notes.length);
    return { number: notes.push(lines) - 1, characters: key.length };
  }
  const briefNoteAt = explanation.byFaces((each) => noteOf(facesOf(each)), !comparison || isWholesale(comparison));

  const index = new Uint32Array(width * height);
  const cost = { changed: 0, unchanged: 0 };
  for (let at = 0; at < index.length; at++) {
    const x = (at % width) - left;
    const y = Math.floor(at / width) - top;
    const differs = comparison !== undefined && comparison.mask[at] !== 0;
    if (differs ? cost.changed < budget.changed : cost.unchanged < budget.unchanged) {
      const provenance = explanation.at(x, y);
      const { number, characters } = noteOf(describePixel(provenance));
      cost[differs ? 'changed' : 'unchanged'] += 1 + provenance.samples.length + characters;
      index[at] = number;
    } else if (differs || cost.unchanged < 2 * budget.unchanged) {
      index[at] = briefNoteAt(x, y).number;
      if (!differs) cost.unchanged++;
    }
  }
  return { provenance: { x: 0, y: 0, width, height, notes, index }, cost };
}

function facesOf(provenance: Provenance): string[] {
  const faces = [...new Set(provenance.samples.map(causeOf))].sort();
  return faces.length > 0 ? faces : describePixel(provenance);
}
