// The verdict on two pictures. Each is drawn or read, and held whole or gone through in bands.

import { compareInBands, cutFrom } from '../../analysis/compare/bands.js';
import { type CompareMode, comparePictures } from '../../analysis/compare/compare.js';
import type { Subject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { type BandedPicture, inOneBand, type Picture } from '../../formats/picture.js';
import { readPngBands } from '../../formats/png-parts.js';
import { goldenBytes, readGolden } from '../../host/read-picture.js';
import type { FullLook } from '../../look/look.js';
import { bandedOutput } from '../../output/output.js';
import { type Explanation, explain } from '../../views/explain.js';
import type { Evidence } from './result.js';

/** A picture of our own, whose pixels can be traced to what drew them. */
export interface Drawing {
  subject: Subject;
  look: FullLook;
  picture: Picture | BandedPicture;
  /** Unless it is too large to hold. */
  explanation?: Explanation;
  warnings: Finding[];
}

/** An error says why a picture cannot be had. */
export type Side = Drawing | Picture | BandedPicture | TaRasterError;

export function draw(subject: Subject, look: FullLook): Drawing {
  const banded = bandedOutput(subject, look, 'png');
  if (banded) return { subject, look, picture: banded, warnings: banded.head.warnings };
  const explanation = explain(subject, look);
  return { subject, look, picture: explanation.picture, explanation, warnings: explanation.picture.warnings };
}

export function readSide(file: string, bytes?: Uint8Array): Side {
  const picture = attempt(() => readGolden(file, bytes));
  const isTooLarge = picture instanceof TaRasterError && picture.code === 'limit';
  return isTooLarge ? attempt(() => readPngBands(bytes ?? goldenBytes(file), file)) : picture;
}

const isDrawing = (side: Side | undefined): side is Drawing => side !== undefined && 'look' in side;

function wholeOf(side: Side | undefined): Picture | undefined {
  const picture = isDrawing(side) ? side.picture : side;
  return picture && 'pixels' in picture ? picture : undefined;
}

/** What a report can show of two sides that are not compared. */
export function picturesOf(expected: Side | undefined, actual: Side | undefined): Omit<Evidence, 'status' | 'message'> {
  const explanation = [actual, expected].find(isDrawing)?.explanation;
  const drawing = explanation && ({ standsFor: isDrawing(actual) ? 'actual' : 'expected', explanation } as const);
  return { expected: wholeOf(expected), actual: wholeOf(actual), drawing };
}

interface JudgeOptions {
  mode: CompareMode;
  maxPixels: number;
  /** Treats pictures that can be held like those that cannot. */
  inBands?: boolean;
}

export function judge(expected: Side, actual: Side, options: JudgeOptions): Evidence {
  const pictures = picturesOf(expected, actual);
  const evidence = attempt((): Evidence => {
    if (options.inBands || !pictures.expected || !pictures.actual) return judgeInBands(expected, actual, options);
    const comparison = comparePictures(pictures.expected, pictures.actual, options);
    return { ...pictures, status: comparison.same ? 'same' : 'changed', message: comparison.message, comparison };
  });
  if (!(evidence instanceof TaRasterError)) return evidence;
  return { ...pictures, status: 'error', message: evidence.message, reason: evidence.reason };
}

/** The evidence is only the part that has changed. */
function judgeInBands(expected: Side, actual: Side, { mode, maxPixels }: JudgeOptions): Evidence {
  const placed = (side: Side): BandedPicture => {
    const banded = bandsOf(side);
    return mode === 'golden' ? banded : { ...banded, head: { ...banded.head, hotspot: undefined } };
  };
  const { same, pixels, message, window: box } = compareInBands(placed(expected), placed(actual), { maxPixels });
  const verdict = { status: same ? 'same' : 'changed', message, pixels } as const;
  if (!box) return verdict;

  const [a, b] = [expected, actual].map((side) => cutFrom(placed(side), box));
  const evidence = { ...verdict, expected: a, actual: b, comparison: comparePictures(a, b, { mode: 'golden' }) };
  const ours = [actual, expected].find(isDrawing);
  if (!ours) return evidence;
  // A view's hotspot is the map's corner.
  const { x = 0, y = 0 } = bandsOf(ours).head.hotspot ?? {};
  const rect = [box.left - x, box.top - y, box.width, box.height];
  const explanation = explain(ours.subject, { ...ours.look, rect });
  return { ...evidence, rect, drawing: { standsFor: ours === actual ? 'actual' : 'expected', explanation } };
}

function bandsOf(side: Side): BandedPicture {
  if (side instanceof TaRasterError) throw side;
  const picture = isDrawing(side) ? side.picture : side;
  return 'head' in picture ? picture : inOneBand(picture);
}
