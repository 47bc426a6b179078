import { join } from 'node:path';
import { readGolden } from '../../compare/golden-file.js';
import { pictureOf } from '../../compare/judgement.js';
import { attempt } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { applyRules, type Rules } from '../../diagnostics/finding.js';
import { explain } from '../../render/explain.js';
import { diskKey } from '../file-names.js';
import type { Inputs } from '../inputs.js';
import type { Failure, Job, Source } from '../job.js';
import { findObsolete, type Obsolete, type Obstacle, removePicture } from '../obsolete.js';
import { placeKey } from '../places.js';
import { foldersUnder, type Plan } from '../plan.js';
import { type RunControl, runJobs } from '../runner.js';
import { outputsOf } from '../save.js';
import { spellingsIn } from '../spellings.js';
import { namesIn, removeTemporaries } from '../write-whole.js';
import { type CheckResult, type Evidence, verdictOf } from './check-result.js';
import { type CheckOrder, examine, fileIn } from './check-task.js';

export interface CheckOptions {
  golden?: string;
  actual?: string;
  maxPixels: number;
  inputs: Inputs;
  rules?: Rules;
}

const BY_HAND = 'so --update leaves it. Move or remove it yourself.';
const OBSTACLES: Record<Obstacle, string> = {
  foreign: `ta-raster did not write it, ${BY_HAND}`,
  renamed: `ta-raster did not give it this name, ${BY_HAND}`,
  exists: `Its subject still exists, though this run does not draw it, ${BY_HAND}`,
  input: `This run reads it, ${BY_HAND}`,
  unread:
    'Its subject may be in a definition file or archive that is empty or could not be read, so it is kept. Fix that file.',
};

/** Compares a plan's pictures with goldens or with another renderer's. Only `update` writes. */
export class Check {
  /** One for each job, in the plan's order, and then the obsolete files. */
  results: CheckResult[] = [];
  /** About the source as a whole. */
  warnings: Finding[] = [];
  private readonly order: CheckOrder;
  private readonly jobs = new Map<CheckResult, Job>();

  constructor(
    private readonly source: Source,
    private readonly plan: Plan,
    private readonly options: CheckOptions,
  ) {
    const [golden, actual] = [options.golden, options.actual].map((path) =>
      path === undefined ? undefined : { path, spellings: spellingsIn(path, plan) },
    );
    this.order = { golden, actual, maxPixels: options.maxPixels };
  }

  /** Whether a path leads to a picture or atlas of the folders that are compared, present or yet to be written. */
  covers(path: string): boolean {
    const key = placeKey(path);
    return [this.options.golden, this.options.actual].some((root) => {
      if (root === undefined) return false;
      const present = foldersUnder(root, this.plan).flatMap((folder) =>
        namesIn(folder).map((name) => join(folder, name)),
      );
      const files = [...outputsOf(root, this.plan.jobs), ...present.filter((file) => /\.png$/i.test(file))];
      return files.some((file) => placeKey(file) === key);
    });
  }

  async compare(control: RunControl): Promise<void> {
    const { jobs } = this.plan;
    const { rules } = this.options;
    const done = await runJobs(this.source, { task: 'check', options: this.order, jobs, folders: [] }, control);
    for (const [at, { outcome, failure }] of done.results.entries()) {
      const { name, kind, lookName, file } = jobs[at];
      const verdict = outcome ?? { ...verdictOf({ status: 'error', message: failure.message }), ...failure };
      const warnings = applyRules(verdict.warnings, rules);
      this.jobs.set({ name, kind, look: lookName ?? null, file, ...verdict, warnings }, jobs[at]);
    }
    this.results = [...this.jobs.keys(), ...this.obsoleteResults()];
    this.warnings = applyRules(done.warnings, rules);
  }

  /** The pictures behind a result, as long as `update` has not run. */
  evidenceOf(result: CheckResult): Evidence {
    const job = this.jobs.get(result);
    if (job) {
      const subject = this.source.store.load(job.name, { kind: job.kind });
      return examine(explain(subject, job.look), job, this.order);
    }
    const [expected, actual] = [this.options.golden, this.options.actual].map((folder) =>
      folder === undefined ? undefined : pictureOf(attempt(() => readGolden(join(folder, result.file)))),
    );
    return { status: result.status, message: result.message, expected, actual };
  }

  /** Rewrites or removes the goldens that failed, and marks their results. */
  async update(control: RunControl): Promise<void> {
    const { golden } = this.order;
    if (!golden) return;
    // A sheet that is exactly the same is left as it is, but its atlas may be missing or out of date.
    const wanted = [...this.jobs].filter(
      ([{ acceptable, status, pixels }, { look }]) => acceptable || (look.sheet && status === 'same' && pixels === 0),
    );
    const jobs = wanted.map(([, job]) => ({ ...job, file: fileIn(golden, job) }));
    const options = { folder: golden.path, format: 'png', areGoldens: true } as const;
    const folders = foldersUnder(golden.path, this.plan);
    this.options.inputs.refuse(outputsOf(golden.path, jobs));
    folders.forEach(removeTemporaries);
    const { results } = await runJobs(this.source, { task: 'save', options, jobs, folders }, control);
    for (const [at, [result]] of wanted.entries()) {
      const { outcome, failure } = results[at];
      const kept = outcome?.warnings.find(({ rule }) => rule === 'not-replaced');
      if (failure || result.acceptable) settle(result, failure ?? (kept && { message: kept.message }));
      if (outcome?.replacedUnmarked) result.replacedUnmarked = true;
    }
    for (const result of this.results.filter(({ status, acceptable }) => status === 'obsolete' && acceptable)) {
      const removed: string[] = [];
      const error = attempt(() => removePicture(golden.path, result.file, removed));
      result.removed = removed;
      settle(result, error ? { message: error.message } : undefined);
    }
  }

  private obsoleteResults(): CheckResult[] {
    const { golden, actual } = this.options;
    const found = new Map<string, CheckResult>();
    for (const folder of [actual, golden]) {
      if (folder === undefined) continue;
      for (const picture of findObsolete(folder, this.plan, this.source.store, this.options.inputs))
        found.set(diskKey(picture.file), this.obsoleteResult(folder, picture));
    }
    return [...found.values()];
  }

  private obsoleteResult(folder: string, picture: Obsolete): CheckResult {
    const { name, lookName, file } = picture;
    const { kind } = this.plan;
    const obstacle = this.obstacleToRemoving(picture);
    const message = `${join(folder, file)} is the picture of no ${kind} of the source.${obstacle ? ` ${obstacle}` : ''}`;
    const verdict = verdictOf({ status: 'obsolete', message });
    return { name, kind, look: lookName ?? null, file, ...verdict, acceptable: obstacle === undefined };
  }

  private obstacleToRemoving({ obstacle }: Obsolete): string | undefined {
    if (this.options.actual !== undefined && obstacle !== 'unread')
      return 'Rename or remove it, or name the subjects to check.';
    return obstacle && OBSTACLES[obstacle];
  }
}

function settle(result: CheckResult, failure: Failure | undefined): void {
  Object.assign(result, failure ? { status: 'error', ...failure, acceptable: false, symptoms: {} } : { updated: true });
}
