// The verdict on a picture that is too large to hold. Its evidence is the part that has changed.

import { compareInBands, cutFrom } from '../../analysis/compare/bands.js';
import { type CompareMode, comparePictures } from '../../analysis/compare/compare.js';
import type { Subject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { BandedPicture } from '../../formats/picture.js';
import { readPngBands } from '../../formats/png-parts.js';
import { goldenBytes } from '../../host/goldens.js';
import type { FullLook } from '../../look/look.js';
import { explain } from '../../views/explain.js';
import type { Evidence } from './result.js';

type Side = BandedPicture | TaRasterError;

export const readLarge = (file: string): Side => attempt(() => readPngBands(goldenBytes(file), file));

interface LargeOptions {
  mode: CompareMode;
  maxPixels: number;
  /** What we drew one of the sides from. */
  drawn?: { standsFor: 'expected' | 'actual'; subject: Subject; look: FullLook };
}

export function judgeLarge(expected: Side, actual: Side, { mode, maxPixels, drawn }: LargeOptions): Evidence {
  const placed = (side: Side): BandedPicture => {
    if (side instanceof TaRasterError) throw side;
    return mode === 'golden' ? side : { ...side, head: { ...side.head, hotspot: undefined } };
  };
  const verdict = attempt(() => compareInBands(placed(expected), placed(actual), { maxPixels }));
  if (verdict instanceof TaRasterError) return { status: 'error', message: verdict.message, reason: verdict.reason };
  const { same, pixels, message, window: box } = verdict;
  const judgement = { status: same ? 'same' : 'changed', message, pixels } as const;
  if (!box) return judgement;

  const parts = { expected: cutFrom(placed(expected), box), actual: cutFrom(placed(actual), box) };
  const evidence = {
    ...judgement,
    ...parts,
    comparison: comparePictures(parts.expected, parts.actual, { mode: 'golden' }),
  };
  if (!drawn) return evidence;
  const { standsFor, subject, look } = drawn;
  // A view's hotspot is the map's corner.
  const { x = 0, y = 0 } = ({ expected, actual }[standsFor] as BandedPicture).head.hotspot ?? {};
  const rect = [box.left - x, box.top - y, box.width, box.height];
  return { ...evidence, rect, drawing: { standsFor, explanation: explain(subject, { ...look, rect }) } };
}
