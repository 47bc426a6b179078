import { existsSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { compare } from '../../analysis/compare/compare.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { attempt, fileError, TaRasterError } from '../../diagnostics/error.js';
import { applyRules, type Finding } from '../../diagnostics/finding.js';
import { counted } from '../../diagnostics/words.js';
import type { BandedPicture } from '../../formats/picture.js';
import { readPngText } from '../../formats/png.js';
import { diskKey } from '../../host/file-names.js';
import { goldenBytes, readGolden } from '../../host/goldens.js';
import type { Inputs } from '../../host/inputs.js';
import { type Failure, type Job, loadDrawn, type OpenSource, type Task } from '../../host/jobs.js';
import { placeKey } from '../../host/places.js';
import { namesIn } from '../../host/read.js';
import { isKept, type Saving } from '../../host/save.js';
import { type RunControl, runJobs } from '../../host/workers.js';
import { removeTemporaries } from '../../host/write.js';
import { bandedOutput } from '../../output/output.js';
import { type Explanation, explain } from '../../views/explain.js';
import type { Acceptance } from '../acceptance.js';
import { findObsolete, type Obsolete, type Reprieve, refuseEmptying, removePicture } from '../batch/obsolete.js';
import { foldersUnder, type Plan, spellingsIn } from '../batch/plan.js';
import { isOfOtherKind, outputsOf, SAVE } from '../batch/save.js';
import { keptText } from '../file-changes.js';
import { acceptedLack, type Skipped, skippedJobs } from '../skipped.js';
import { damageIn } from '../stand-ins.js';
import { explainedResult } from './causes.js';
import { byImportance } from './groups.js';
import { type Change, changesSince, inputsOf, readRecord } from './inputs.js';
import { judgeLarge, readLarge } from './large.js';
import { smallPngsOf } from './report.js';
import {
  type CheckResult,
  type Evidence,
  judge,
  type PictureOrError,
  type PictureResult,
  pictureOf,
  pictureResult,
  secondsSince,
  skippedResult,
  unreadResults,
  withDamage,
} from './result.js';

interface CheckOptions {
  golden?: string;
  actual?: string;
  maxPixels: number;
  inputs: Inputs;
  acceptance: Acceptance;
  /** Whether a failure is likely to end in a report. */
  mayReport: boolean;
  /** Whether the causes of every result are wanted, and not only of those that people will read. */
  tracesAll: boolean;
}

/** Each holds some kilobytes until the run ends. */
const MOST_RESULTS_WITH_PNGS = 2000;
/** Of the pictures that differ wholesale, this many are traced to their faces in any case. */
const TRACED = 30;

const BY_HAND = 'so --update leaves it. Move or remove it yourself.';
const REPRIEVES: Record<Reprieve, string> = {
  changed: `Somebody has changed it since ta-raster wrote it, ${BY_HAND}`,
  unsealed: `It has no seal, ${BY_HAND}`,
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
  readonly notes: string[] = [];
  private readonly skipped: Map<Job, Skipped>;
  private obsolete: Obsolete[] = [];
  private readonly taskOptions: TaskOptions;
  private readonly jobs = new Map<CheckResult, Job>();

  constructor(
    private readonly source: OpenSource,
    private readonly plan: Plan,
    private readonly options: CheckOptions,
  ) {
    const [golden, actual] = [options.golden, options.actual].map((path) =>
      path === undefined ? undefined : { path, spellings: spellingsIn(path, plan) },
    );
    const { maxPixels, acceptance } = options;
    const keepsPngs = options.mayReport && plan.jobs.length <= MOST_RESULTS_WITH_PNGS;
    this.taskOptions = { golden, actual, maxPixels, acceptance, keepsPngs, tracesAll: options.tracesAll };
    // One that has a golden has lost its model, which must fail.
    const hasGolden = (job: Job): boolean => !!golden && existsSync(join(golden.path, fileIn(golden, job)));
    this.skipped = skippedJobs(plan.jobs, (job) =>
      hasGolden(job) ? undefined : acceptedLack(source.store, job, acceptance),
    );
  }

  get planned(): Job[] {
    return this.plan.jobs;
  }

  /** As in "120 units in 2 looks against golden". */
  get title(): string {
    const { folders, kind, jobs } = this.plan;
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
    const jobs = this.plan.jobs.filter((job) => !this.skipped.has(job));
    const { acceptance } = this.options;
    const { rules } = acceptance;
    const done = await runJobs(this.source, { task: CHECK, options: this.taskOptions, jobs, folders: [] }, control);
    for (const [at, { outcome, failure }] of done.results.entries()) {
      const { name, kind, lookName, file } = jobs[at];
      const verdict = outcome ?? { ...pictureResult({ status: 'error', message: failure.message }), ...failure };
      const warnings = applyRules(verdict.warnings, rules);
      this.jobs.set({ name, kind, look: lookName ?? null, file, ...verdict, warnings }, jobs[at]);
    }
    const skipped = [...this.skipped].map(([{ name, kind, lookName: look = null, file }, reason]) => ({
      ...{ name, kind, look, file },
      ...skippedResult(reason),
    }));
    const unread = unreadResults(this.source.store, this.plan.unread, acceptance);
    this.results = [...this.jobs.keys(), ...skipped, ...unread, ...this.obsoleteResults()];
    this.warnings = applyRules(done.warnings, rules);
    for (const result of byImportance(this.results).slice(0, TRACED)) {
      const job = this.jobs.get(result);
      if (!job || result.pixels === 0 || result.causes.length > 0 || this.options.tracesAll) continue;
      const subject = loadDrawn(this.source.store, job);
      result.causes = explainedResult(examine(subject, job, this.taskOptions), subject).causes;
    }
  }

  /** The pictures behind a result, as long as `update` has not run. */
  evidenceOf(result: CheckResult): Evidence {
    const job = this.jobs.get(result);
    if (job) return examine(loadDrawn(this.source.store, job), job, this.taskOptions);
    const [expected, actual] = [this.options.golden, this.options.actual].map((folder) =>
      folder === undefined ? undefined : pictureOf(attempt(() => readGolden(join(folder, result.file)))),
    );
    return { status: result.status, message: result.message, expected, actual };
  }

  /** Rewrites or removes the goldens that failed, and marks their results. */
  async update({ changes, ...saveOptions }: Saving, control: RunControl): Promise<void> {
    const { golden, acceptance } = this.taskOptions;
    if (!golden) return;
    // A sheet that is exactly the same is left as it is, but its atlas may be missing or out of date.
    const wanted = [...this.jobs].filter(
      ([{ acceptable, status, pixels }, { look }]) => acceptable || (look.sheet && status === 'same' && pixels === 0),
    );
    const jobs = wanted.map(([, job]) => ({ ...job, file: fileIn(golden, job) }));
    const options = { ...saveOptions, folder: golden.path, acceptance, areGoldens: true };
    const folders = options.dryRun ? [] : foldersUnder(golden.path, this.plan);
    this.options.inputs.refuse(outputsOf(golden.path, jobs));
    refuseEmptying(golden.path, this.plan, this.obsolete, options);
    folders.forEach(removeTemporaries);
    const { results } = await runJobs(this.source, { task: SAVE, options, jobs, folders }, control);
    for (const [at, [result]] of wanted.entries()) {
      const { outcome, failure } = results[at];
      const saved = outcome?.changes ?? [];
      const kept = saved.find(isKept);
      changes.push(...saved);
      if (kept) Object.assign(result, { status: 'kept', message: keptText(kept), acceptable: false });
      else if (failure || result.acceptable) settle(result, failure);
      if (!kept && saved.some(({ obstacle }) => obstacle)) result.replacedUnmarked = true;
    }
    for (const result of this.results.filter(({ status, acceptable }) => status === 'obsolete' && acceptable)) {
      const removed = attempt(() => removePicture(golden.path, result.file, options));
      const gone = removed instanceof TaRasterError ? [] : removed;
      changes.push(...gone);
      result.removed = gone.map(({ file }) => relative(golden.path, file).replaceAll(sep, '/'));
      settle(result, removed instanceof TaRasterError ? { message: removed.message } : undefined);
    }
  }

  private obsoleteResults(): CheckResult[] {
    const { golden, actual, inputs } = this.options;
    const found = new Map<string, CheckResult>();
    for (const folder of [actual, golden]) {
      if (folder === undefined) continue;
      this.obsolete = findObsolete(folder, this.plan, { store: this.source.store, inputs, trustsMark: true });
      for (const picture of this.obsolete) found.set(diskKey(picture.file), this.obsoleteResult(folder, picture));
    }
    return [...found.values()];
  }

  private obsoleteResult(folder: string, { name, kind, lookName, file, reprieve }: Obsolete): CheckResult {
    const isForeign = this.options.actual !== undefined && reprieve !== 'unread';
    const obstacle = isForeign
      ? 'Rename or remove it, or name the subjects to check.'
      : reprieve && REPRIEVES[reprieve];
    const message = `${join(folder, file)} matches no ${kind} of the source.${obstacle ? ` ${obstacle}` : ''}`;
    const verdict = pictureResult({ status: 'obsolete', message });
    return { name, kind, look: lookName ?? null, file, ...verdict, acceptable: obstacle === undefined };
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
  acceptance: Acceptance;
  keepsPngs: boolean;
  tracesAll: boolean;
}

type Examined = Evidence & { acceptable?: boolean };

const fileIn = ({ spellings }: PictureFolder, job: Job): string => spellings.get(job.file) ?? job.file;

export const CHECK: Task<TaskOptions, PictureResult> = { name: 'check', run: checkJob };

/** Draws a job and compares it. Nothing is written. */
function checkJob(subject: Subject, job: Job, options: TaskOptions, store: AssetStore): PictureResult {
  const start = performance.now();
  const { acceptable = false, warnings, ...evidence } = examine(subject, job, options);
  const pngs = options.keepsPngs && evidence.status !== 'same' ? smallPngsOf(evidence) : undefined;
  const changes = evidence.status === 'changed' ? changesSinceGolden(subject, job, options) : undefined;
  const result = {
    ...explainedResult(evidence, subject, options.tracesAll),
    changes,
    pngs,
    acceptable,
    warnings,
    seconds: secondsSince(start),
  };
  return withDamage(result, damageIn(store, warnings, options.acceptance).at(0));
}

/** `--update` leaves a record of the inputs in each golden that it writes. */
function changesSinceGolden(subject: Subject, job: Job, { golden, actual }: TaskOptions): Change[] | undefined {
  const record =
    golden && !actual && readRecord(readPngText(goldenBytes(join(golden.path, fileIn(golden, job)))).inputs);
  if (!record) return undefined;
  const { sure, possible } = changesSince(record, inputsOf(subject, [job.look]));
  return sure.length > 0 ? sure : possible;
}

function examine(subject: Subject, job: Job, options: TaskOptions): Examined & { warnings: Finding[] } {
  const { maxPixels } = options;
  const [golden, actual] = [options.golden, options.actual].map(
    (folder) => folder && join(folder.path, fileIn(folder, job)),
  );
  const large = bandedOutput(subject, job.look, 'png');
  if (large)
    return { ...examineLarge(large, subject, job, { golden, actual, maxPixels }), warnings: large.head.warnings };
  const explanation = explain(subject, job.look);
  const { warnings } = explanation.picture;
  if (actual) return { ...examineForeign(explanation, golden, actual, maxPixels), warnings };
  const drawing = { standsFor: 'actual', explanation } as const;
  return { ...examineOurs(explanation, golden as string, job, maxPixels), drawing, warnings };
}

function examineOurs({ picture }: Explanation, path: string, job: Job, maxPixels: number): Examined {
  const golden = attempt(() => readGolden(path));
  if (isMissing(golden)) return { status: 'new', message: noGolden(path), actual: picture, acceptable: true };
  const { subject } = pictureOf(golden) ?? {};
  if (isOfOtherKind(subject, job.kind)) {
    const message = `${path} is the picture of ${subject}, and not a ${job.kind}'s. Give each kind a folder of its own.`;
    return { status: 'error', message, actual: picture };
  }
  return acceptableUnless(golden, judge(golden, picture, { mode: 'golden', maxPixels }));
}

/** A damaged golden can be written anew, but not one that the system withholds. */
function acceptableUnless(golden: object, evidence: Evidence): Examined {
  const isWithheld = golden instanceof TaRasterError && golden.code === 'io';
  return { ...evidence, acceptable: evidence.status !== 'same' && !isWithheld };
}

function examineLarge(
  ours: BandedPicture,
  subject: Subject,
  { look }: Job,
  { golden, actual, maxPixels }: { golden?: string; actual?: string; maxPixels: number },
): Examined {
  const expected = golden === undefined ? ours : readLarge(golden);
  if (golden !== undefined && isMissing(expected))
    return { status: 'new', message: noGolden(golden), acceptable: !actual };
  if (actual === undefined) {
    const drawn = { standsFor: 'actual', subject, look } as const;
    return acceptableUnless(expected, judgeLarge(expected, ours, { mode: 'golden', maxPixels, drawn }));
  }
  const drawn = golden === undefined ? ({ standsFor: 'expected', subject, look } as const) : undefined;
  return judgeLarge(expected, readLarge(actual), { mode: 'foreign', maxPixels, drawn });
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

const isMissing = (read: object): boolean => read instanceof TaRasterError && read.code === 'not-found';
const noGolden = (path: string): string => `There is no golden ${path}.`;
