import { type CheckResult, fails, isTolerated } from '../../batch/check/check-result.js';
import type { Cause } from '../../compare/causes.js';
import type { Status } from '../../compare/judgement.js';
import { counted } from '../../diagnostics/words.js';
import type { CommonCause } from './common-causes.js';

/** What `check` or `diff` found. The terminal, the JSON, the report, JUnit and the job summary each tell it. */
export interface Outcome {
  /** What was compared with what. */
  title: string;
  results: CheckResult[];
  commonCauses: CommonCause[];
  maxPixels: number;
  /** The command that accepts the failures that can be accepted. */
  accept?: string;
}

const FAILURES: Status[] = ['changed', 'error', 'new', 'obsolete'];

/** All that is worth a look: failures first, then what was updated, then what only the tolerance let pass. */
export function notable(results: CheckResult[]): CheckResult[] {
  const failed = FAILURES.flatMap((wanted) => results.filter(({ status }) => status === wanted));
  return [...failed.filter(fails), ...failed.filter(({ updated }) => updated), ...results.filter(isTolerated)];
}

/** As in "changed", or after `--update`, "rewritten". */
export function stateOf({ status, updated }: CheckResult): string {
  if (!updated) return status;
  return status === 'obsolete' ? 'removed' : status === 'new' ? 'added' : 'rewritten';
}

/** As in "31 pixels: turret, face 12, texture armbadge". */
export function causeLines(causes: Cause[], most: number): string[] {
  const lines = causes.slice(0, most).map(({ pixels, text }) => `${counted(pixels, 'pixel')}: ${text}`);
  const rest = causes.slice(most).reduce((sum, { pixels }) => sum + pixels, 0);
  return rest > 0 ? [...lines, `${counted(rest, 'pixel')}: other causes`] : lines;
}

/** As in "7 same, 2 changed". */
export function totalsOf({ results }: Outcome): string {
  const states = results.map(stateOf);
  const totals = ['same', ...FAILURES, 'rewritten', 'added', 'removed'].flatMap((wanted) => {
    const count = states.filter((state) => state === wanted).length;
    return count === 0 ? [] : wanted === 'error' ? counted(count, 'error') : `${count} ${wanted}`;
  });
  return totals.join(', ') || 'this shard is empty';
}

export function toleranceOf({ results, maxPixels }: Outcome): string[] {
  if (maxPixels === 0) return [];
  const passed = counted(results.filter(isTolerated).length, 'picture');
  return [
    `A tolerance of ${counted(maxPixels, 'pixel')} a picture applies (--max-pixels); ${passed} passed only by it.`,
  ];
}

export function jsonOf({ results, commonCauses, maxPixels, accept }: Outcome): object {
  return {
    results: results.map(({ symptoms: _, acceptable: __, ...result }) => result),
    commonCauses: commonCauses.map(({ text }) => text),
    maxPixels,
    accept,
  };
}
