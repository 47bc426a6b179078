import type { Kind } from '../assets/subject.js';
import type { Point } from '../formats/picture.js';
import type { Finding } from '../problems/finding.js';

/** One row of `batch --json`. Users' programs read these fields, so none may be renamed. */
export interface BatchResult {
  name: string;
  kind: Kind;
  /** Null when the config file has no looks. */
  look: string | null;
  /** Relative to the output folder, with forward slashes. Not escaped for a URL, and may hold `%` or `#`. */
  file: string;
  status: 'written' | 'same' | 'error' | 'removed';
  title: string;
  description: string;
  side: string;
  /** The size and hotspot are absent when the status is `error` or `removed`. */
  width?: number;
  height?: number;
  hotspot?: Point;
  warnings: Finding[];
  /** What went wrong, when the status is `error`. */
  message?: string;
  /** Where it went wrong, when the error is a bug of ours. */
  stack?: string;
}
