import { openLibrary } from '../assets/assets.js';
import type { Library } from '../assets/library.js';
import type { AssetOptions } from '../assets/options.js';
import type { Finding } from '../problems/finding.js';
import type { Job, JobResult } from './job.js';
import { type Order, performer } from './tasks.js';

export interface Request {
  source: { path: string; options: AssetOptions };
  order: Order;
  jobs: Job[];
}

export interface Reply<Outcome> {
  results: JobResult<Outcome>[];
  /** What this worker has found about the source as a whole since its last reply. */
  warnings: Finding[];
}

// A pool serves one run, so every request names the same source.
let library: Library | undefined;
let warningsSent = 0;

export default function work({ source, order, jobs }: Request): Reply<unknown> {
  library ??= openLibrary(source.path, source.options);
  const results = jobs.map(performer(library, order));
  const warnings = library.warnings.slice(warningsSent);
  warningsSent += warnings.length;
  return { results, warnings };
}
