import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compare } from '../../analysis/compare/compare.js';
import type { LoadedSubject } from '../../assets/subject.js';
import { attempt, fileError, TaRasterError } from '../../diagnostics/error.js';
import { applyRules, type Finding, type Rules } from '../../diagnostics/finding.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { diskKey } from '../../host/file-names.js';
import type { Inputs } from '../../host/inputs.js';
import { type Failure, type Job, loadDrawn, type Source, type Task } from '../../host/jobs.js';
import { placeKey } from '../../host/places.js';
import { namesIn, readIfPresent } from '../../host/read.js';
import { readGolden } from '../../host/read-picture.js';
import { type RunControl, runJobs } from '../../host/workers.js';
import { removeTemporaries } from '../../host/write.js';
import { type Explanation, explain } from '../../render/explain.js';
import { findObsolete, type Obsolete, type Obstacle, removePicture } from '../batch/obsolete.js';
import { foldersUnder, type Plan, spellingsIn } from '../batch/plan.js';
import { outputsOf, refuseOtherKind, SAVE } from '../batch/save.js';
import type { Baseline } from './baseline.js';
import { borrowsModel } from './borrowed.js';
import { explainedResult } from './causes.js';
import {
  type CheckResult,
  type Evidence,
  judge,
  type PictureOrError,
  type PictureResult,
  pictureOf,
  pictureResult,
  secondsSince,
} from './result.js';

interface CheckOptions {
  golden?: string;
  actual?: string;
  maxPixels: number;
  inputs: Inputs;
  rules?: Rules;
  baseline?: Baseline;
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
  /** Those that are left out, since their models are known to be missing. */
  private readonly borrowers = new Set<Job>();
  private readonly taskOptions: TaskOptions;
  private readonly jobs = new Map<CheckResult, Job>();

  constructor(
    private readonly source: Source,
    private readonly plan: Plan,
    private readonly options: CheckOptions,
  ) {
    const [golden, actual] = [options.golden, options.actual].map((path) =>
      path === undefined ? undefined : { path, spellings: spellingsIn(path, plan) },
    );
    this.taskOptions = { golden, actual, maxPixels: options.maxPixels };
    const borrowers = plan.jobs.filter((job) => this.isLeftOut(job));
    // A run that compares nothing must not pass.
    if (borrowers.length < plan.jobs.length) this.borrowers = new Set(borrowers);
  }

  private get planned(): Job[] {
    return this.plan.jobs.filter((job) => !this.borrowers.has(job));
  }

  /** About the run as a whole. */
  get notes(): string[] {
    const names = [...new Set([...this.borrowers].map(({ name }) => name))];
    return names.length > 0 ? [`Left out, since their models are known to be missing: ${someOf(names)}.`] : [];
  }

  /** As in "120 units in 2 looks against golden". */
  get title(): string {
    const { folders, kind } = this.plan;
    const jobs = this.planned;
    const { golden = 'a fresh drawing', actual } = this.options;
    const [first = kind, other] = new Set(jobs.map((job) => job.kind));
    const subjects = counted(new Set(jobs.map(({ name }) => name)).size, other ? 'subject' : first);
    const looks = folders.length > 1 ? ` in ${folders.length} looks` : '';
    return `${subjects}${looks}${actual === undefined ? '' : ` from ${actual}`} against ${golden}`;
  }

  /** Whether a path leads to a picture or atlas of the folders that are compared, present or yet to be written. */
  covers(path: string): boolean {
    const key = placeKey(path);
    return [this.options.golden, this.options.actual].some((root) => {
      if (root === undefined) return false;
      // Any PNG in these folders would be taken for a picture by the next run.
      const pngs = foldersUnder(root, this.plan).flatMap((folder) =>
        [...namesIn(folder), basename(path)].filter((name) => /\.png$/i.test(name)).map((name) => join(folder, name)),
      );
      const files = [...outputsOf(root, this.plan.jobs), ...pngs];
      return files.some((file) => placeKey(file) === key);
    });
  }

  async compare(control: RunControl): Promise<void> {
    const jobs = this.planned;
    const { rules } = this.options;
    const done = await runJobs(this.source, { task: CHECK, options: this.taskOptions, jobs, folders: [] }, control);
    for (const [at, { outcome, failure }] of done.results.entries()) {
      const { name, kind, lookName, file } = jobs[at];
      const verdict = outcome ?? { ...pictureResult({ status: 'error', message: failure.message }), ...failure };
      const warnings = applyRules(verdict.warnings, rules);
      this.jobs.set({ name, kind, look: lookName ?? null, file, ...verdict, warnings }, jobs[at]);
    }
    this.results = [...this.jobs.keys(), ...this.obsoleteResults()];
    this.warnings = applyRules(done.warnings, rules);
  }

  /** The pictures behind a result, as long as `update` has not run. */
  evidenceOf(result: CheckResult): Evidence {
    const job = this.jobs.get(result);
    if (job) return examine(explain(loadDrawn(this.source.store, job), job.look), job, this.taskOptions);
    const [expected, actual] = [this.options.golden, this.options.actual].map((folder) =>
      folder === undefined ? undefined : pictureOf(attempt(() => readGolden(join(folder, result.file)))),
    );
    return { status: result.status, message: result.message, expected, actual };
  }

  /** Rewrites or removes the goldens that failed, and marks their results. */
  async update(control: RunControl): Promise<void> {
    const { golden } = this.taskOptions;
    if (!golden) return;
    // A sheet that is exactly the same is left as it is, but its atlas may be missing or out of date.
    const wanted = [...this.jobs].filter(
      ([{ acceptable, status, pixels }, { look }]) => acceptable || (look.sheet && status === 'same' && pixels === 0),
    );
    const jobs = wanted.map(([, job]) => ({ ...job, file: fileIn(golden, job) }));
    const options = { folder: golden.path, areGoldens: true };
    const folders = foldersUnder(golden.path, this.plan);
    this.options.inputs.refuse(outputsOf(golden.path, jobs));
    folders.forEach(removeTemporaries);
    const { results } = await runJobs(this.source, { task: SAVE, options, jobs, folders }, control);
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

  /** One that has a golden has lost its model, which must fail. */
  private isLeftOut(job: Job): boolean {
    const { golden } = this.taskOptions;
    return (
      borrowsModel(this.source.store, job, this.options) &&
      !(golden && existsSync(join(golden.path, fileIn(golden, job))))
    );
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
    const { name, kind, lookName, file } = picture;
    const obstacle = this.obstacleToRemoving(picture);
    const message = `${join(folder, file)} matches no ${kind} of the source.${obstacle ? ` ${obstacle}` : ''}`;
    const verdict = pictureResult({ status: 'obsolete', message });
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

interface PictureFolder {
  path: string;
  /** The jobs' files that this folder holds in another letter case. */
  spellings: Map<string, string>;
}

/** At least one of the folders is given. Our own drawing stands in for the other. */
interface TaskOptions {
  golden?: PictureFolder;
  actual?: PictureFolder;
  maxPixels: number;
}

type Examined = Evidence & { acceptable?: boolean };

const fileIn = ({ spellings }: PictureFolder, job: Job): string => spellings.get(job.file) ?? job.file;

export const CHECK: Task<TaskOptions, PictureResult> = { name: 'check', run: checkJob };

/** Draws a job and compares it. Nothing is written. */
function checkJob(subject: LoadedSubject, job: Job, options: TaskOptions): PictureResult {
  const start = performance.now();
  const explanation = explain(subject, job.look);
  const examined = examine(explanation, job, options);
  const { acceptable = false } = examined;
  const { warnings } = explanation.picture;
  return { ...explainedResult(examined, subject.name), acceptable, warnings, seconds: secondsSince(start) };
}

function examine(explanation: Explanation, job: Job, options: TaskOptions): Examined {
  const [golden, actual] = [options.golden, options.actual].map(
    (folder) => folder && join(folder.path, fileIn(folder, job)),
  );
  if (actual) return examineForeign(explanation, golden, actual, options.maxPixels);
  const drawing = { standsFor: 'actual', explanation } as const;
  return { ...examineOurs(explanation, golden as string, job, options.maxPixels), drawing };
}

function examineOurs({ picture }: Explanation, path: string, job: Job, maxPixels: number): Examined {
  const refusal = attempt(() => {
    const bytes = readIfPresent(path);
    if (bytes) refuseOtherKind(bytes, path, job.kind);
  });
  const golden = refusal ?? attempt(() => readGolden(path));
  if (isMissing(golden)) return { status: 'new', message: noGolden(path), actual: picture, acceptable: true };
  const judgement = judge(golden, picture, { mode: 'golden', maxPixels });
  // A damaged golden can be written anew, but not one that the system or the rule of kinds withholds.
  const withheld = golden instanceof TaRasterError && golden.code === 'io';
  return { ...judgement, acceptable: judgement.status !== 'same' && !withheld };
}

function examineForeign(
  explanation: Explanation,
  golden: string | undefined,
  path: string,
  maxPixels: number,
): Examined {
  const expected = golden === undefined ? explanation.picture : attempt(() => readGolden(golden));
  const actual = readActual(path);
  if (golden !== undefined && isMissing(expected))
    return { status: 'new', message: noGolden(golden), actual: pictureOf(actual) };
  const absent = isMissing(actual) && !(expected instanceof TaRasterError);
  const judgement = { ...judge(expected, actual, { mode: 'foreign', maxPixels }), absent };
  if (judgement.expected && compare(judgement.expected, explanation.picture).same)
    return { ...judgement, drawing: { standsFor: 'expected', explanation } };
  if (!judgement.comparison?.pixels) return judgement;
  const unexplained = 'A fresh drawing differs from the golden, so the pixels cannot be traced to faces.';
  return { ...judgement, message: `${judgement.message} ${unexplained}` };
}

function readActual(path: string): PictureOrError {
  const picture = attempt(() => readGolden(path));
  if (!isMissing(picture)) return picture;
  return fileError('not-found', path, 'there is no such picture. Draw it, or name only the subjects that you have.');
}

const isMissing = (read: PictureOrError): boolean => read instanceof TaRasterError && read.code === 'not-found';
const noGolden = (path: string): string => `There is no golden ${path}.`;
