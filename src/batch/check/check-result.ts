import type { Kind } from '../../assets/subject.js';
import type { Cause } from '../../compare/causes.js';
import type { Judgement, Status } from '../../compare/judgement.js';
import { type Symptoms, symptomsOf } from '../../compare/symptoms.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { Explanation } from '../../render/explain.js';

/** One line of `check --json` and `diff --json`, but for `symptoms`. Fields may be added, never renamed. */
export interface CheckResult extends Verdict {
  name: string;
  /** Absent for `diff`, which knows only files. */
  kind?: Kind;
  look: string | null;
  /** Relative to the folders that are compared, with forward slashes. */
  file: string;
  /** Whether `--update` wrote or removed the golden. The status stays what it was before. */
  updated?: boolean;
  /** True if `--update` replaced a file that did not carry our mark. */
  replacedUnmarked?: boolean;
  /** The files that `--update` removed, given like `file`. A sheet's atlas is among them. */
  removed?: string[];
  /** Where it went wrong, when the error is a bug of ours. */
  stack?: string;
}

export interface Verdict {
  status: Status;
  /** How many pixels differ. */
  pixels: number;
  message: string;
  causes: Cause[];
  warnings: Finding[];
  /** Whether `--update` would end this failure. */
  acceptable: boolean;
  symptoms: Symptoms;
}

/** All that is known of one comparison. It is large, so it is made again for a report instead of being kept. */
export interface Evidence extends Judgement {
  /** Our own drawing, if one of the two pictures is that or equals it. */
  drawing?: { side: 'expected' | 'actual'; explanation: Explanation };
}

export function verdictOf(judgement: Judgement): Verdict {
  const { status, message, comparison } = judgement;
  const pixels = comparison?.pixels ?? 0;
  return { status, pixels, message, causes: [], warnings: [], acceptable: false, symptoms: symptomsOf(judgement) };
}

export function fails({ status, updated }: CheckResult): boolean {
  return status !== 'same' && !updated;
}

/** It passed only by `--max-pixels`. */
export function isTolerated({ status, pixels }: CheckResult): boolean {
  return status === 'same' && pixels > 0;
}

/** As in `tank`, or `icon/tank`. */
export function labelOf({ name, look }: CheckResult): string {
  return look === null ? name : `${look}/${name}`;
}
