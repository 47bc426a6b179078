import type { Kind } from '../assets/subject.js';
import type { Finding } from '../diagnostics/finding.js';
import type { Point } from '../formats/picture.js';

/** One row of `batch --json`. Users' programs read these fields, so none may be renamed. */
export interface BatchResult {
  name: string;
  kind: Kind;
  /** Null when the config file has no looks. */
  look: string | null;
  /** Relative to the output folder, with forward slashes. Not escaped for a URL, and may hold `%` or `#`. */
  file: string;
  /** `kept`: the drawing is blank, and the file that was there stays. */
  status: 'written' | 'same' | 'kept' | 'error' | 'removed';
  title: string;
  description: string;
  side: string;
  /** The size and hotspot are absent when the status is `error` or `removed`. */
  width?: number;
  height?: number;
  hotspot?: Point;
  warnings: Finding[];
  /** True if it replaced a file that did not carry our mark. */
  replacedUnmarked?: boolean;
  /** For an obsolete picture, the files that were removed, given like `file`. A sheet's atlas is among them. */
  removed?: string[];
  /** What went wrong, when the status is `error`. */
  message?: string;
  /** Where it went wrong, when the error is a bug of ours. */
  stack?: string;
}
