import { attempt, TaRasterError } from '../diagnostics/error.js';
import type { Picture } from '../formats/picture.js';
import { type CompareMode, type Comparison, comparePictures } from './compare.js';

export type Status = 'same' | 'changed' | 'new' | 'obsolete' | 'error';

/** A verdict, with the pictures that could be had. */
export interface Judgement {
  status: Status;
  message: string;
  expected?: Picture;
  actual?: Picture;
  comparison?: Comparison;
}

/** A picture, or why it cannot be read. */
export type Side = Picture | TaRasterError;

export const pictureOf = (side: Side): Picture | undefined => (side instanceof TaRasterError ? undefined : side);

export function judge(expected: Side, actual: Side, options: { mode: CompareMode; maxPixels: number }): Judgement {
  const pictures = { expected: pictureOf(expected), actual: pictureOf(actual) };
  const comparison =
    expected instanceof TaRasterError
      ? expected
      : actual instanceof TaRasterError
        ? actual
        : attempt(() => comparePictures(expected, actual, options));
  if (comparison instanceof TaRasterError) return { ...pictures, status: 'error', message: comparison.message };
  return { ...pictures, status: comparison.same ? 'same' : 'changed', message: comparison.message, comparison };
}
