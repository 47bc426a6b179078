import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compare } from '../../analysis/compare/compare.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { type ErrorCode, TaRasterError } from '../../diagnostics/error.js';
import { applyRules, type Finding } from '../../diagnostics/finding.js';
import { counted } from '../../diagnostics/words.js';
import { readPngText } from '../../formats/png.js';
import { diskKey } from '../../host/file-names.js';
import type { Inputs } from '../../host/inputs.js';
import { namesIn } from '../../host/io.js';
import { type Failure, type Job, loadDrawn, type OpenSource, rowOf, type Task } from '../../host/jobs.js';
import { pathIn, placeKey } from '../../host/places.js';
import { goldenBytes } from '../../host/read-picture.js';
import { isKept, type Saving } from '../../host/save.js';
import { type RunControl, runJobs } from '../../host/workers.js';
import type { Acceptance } from '../baseline.js';
import { findObsolete, type Obsolete, type Reprieve, removePicture, saveJobs } from '../batch/folder.js';
import { foldersUnder, type Plan, spellingIn } from '../batch/plan.js';
import { isOfOtherKind, outputsOf } from '../batch/save.js';
import { keptText } from '../file-changes.js';
import { acceptedLack, skippedFor, skippedJobs } from '../skipped.js';
import { damageIn, refuseStandIns } from '../stand-ins.js';
import { explainedResult } from './causes.js';
import { type Change, changesSince, inputsOf, readRecord } from './inputs.js';
import { type Drawing, draw, judge, picturesOf, readSide, type Side } from './judge.js';
import { byImportance } from './outcome.js';
import { smallPngsOf } from './report.js';
import {
  type CheckResult,
  type Evidence,
  failedResult,
  type PictureResult,
  pictureResult,
  secondsSince,
  skippedResult,
  unreadResult,
  withDamage,
} from './result.js';

interface CheckOptions {
  /** At least one of the folders is given. Our own drawing stands in for the other. */
  golden?: string;
  actual?: string;
  maxPixels: number;
  acceptance: Acceptance;
  /** Whether a failure is likely to end in a report. */
  mayReport: boolean;
  /** Whether the causes of every result are wanted, and not only of those that people will read. */
  tracesAll: boolean;
}

/** With the paths of its pictures in the two folders. */
type CheckJob = Job & Pick<CheckOptions, 'golden' | 'actual'>;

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
  readonly planned: CheckJob[];
  private obsolete: Obsolete[] = [];
  private readonly jobs = new Map<CheckResult, CheckJob>();

  constructor(
    private readonly source: OpenSource,
    private readonly plan: Plan,
    private readonly options: CheckOptions,
  ) {
    // With both folders, our own drawing is not judged.
    if (!options.golden || !options.actual) refuseStandIns(source.store, plan.jobs, options.acceptance);
    const [goldens, actuals] = [options.golden, options.actual].map((root) =>
      root === undefined ? [] : plan.jobs.map(spellingIn(root, plan)).map((file) => join(root, file)),
    );
    this.planned = plan.jobs.map((job, at) => ({ golden: goldens.at(at), actual: actuals.at(at), ...job }));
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

  async compare(control: RunControl, inputs: Inputs): Promise<void> {
    const { store } = this.source;
    const { acceptance, maxPixels, tracesAll } = this.options;
    // One that has a golden has lost its model, which must fail.
    const skipped = skippedJobs(this.planned, (job: CheckJob) =>
      job.golden && existsSync(job.golden) ? undefined : acceptedLack(store, job, acceptance),
    );
    const jobs = this.planned.filter((job) => !skipped.has(job));
    const options = { ...this.options, mayReport: this.options.mayReport && jobs.length <= MOST_RESULTS_WITH_PNGS };
    const done = await runJobs(this.source, { task: CHECK, options, jobs, folders: [] }, control);
    for (const [at, { outcome, failure }] of done.results.entries()) {
      const verdict = outcome ?? failedResult(failure);
      this.jobs.set(
        rowOf(jobs[at], { ...verdict, warnings: applyRules(verdict.warnings, acceptance.rules) }),
        jobs[at],
      );
    }
    this.results = [
      ...this.jobs.keys(),
      ...[...skipped].map(([job, reason]) => rowOf(job, skippedResult(reason))),
      ...this.plan.unread.map((finding) => unreadResult(skippedFor(store, finding, acceptance))),
      ...this.obsoleteResults(inputs),
    ];
    this.warnings = applyRules(done.warnings, acceptance.rules);
    for (const result of tracesAll ? [] : byImportance(this.results).slice(0, TRACED)) {
      const job = this.jobs.get(result);
      if (!job || result.pixels === 0 || result.causes.length > 0) continue;
      const subject = loadDrawn(store, job);
      result.causes = explainedResult(examine(draw(subject, job.look), job, maxPixels), subject).causes;
    }
  }

  /** The pictures behind a result, as long as `update` has not run. */
  evidenceOf(result: CheckResult): Evidence {
    const { golden, actual, maxPixels } = this.options;
    const job = this.jobs.get(result);
    if (job) return examine(draw(loadDrawn(this.source.store, job), job.look), job, maxPixels);
    const [a, b] = [golden, actual].map((root) => (root === undefined ? undefined : readSide(join(root, result.file))));
    return { ...picturesOf(a, b), status: result.status, message: result.message };
  }

  /** Rewrites or removes the goldens that failed, and marks their results. */
  async update(control: RunControl, inputs: Inputs, saving: Saving): Promise<void> {
    const { golden: folder, acceptance } = this.options;
    if (folder === undefined) return;
    // A sheet that is exactly the same is left as it is, but its atlas may be missing or out of date.
    const wanted = [...this.jobs].filter(
      ([{ acceptable, status, pixels }, { look }]) => acceptable || (look.sheet && status === 'same' && pixels === 0),
    );
    const jobs = wanted.map(([, job]) => ({ ...job, file: pathIn(folder, job.golden as string) }));
    const update = { folder, jobs, obsolete: this.obsolete, inputs, acceptance, saving, areGoldens: true };
    const { results } = await saveJobs(this.source, this.plan, update, control);
    for (const [at, [result]] of wanted.entries()) {
      const { outcome, failure } = results[at];
      const kept = outcome?.changes.find(isKept);
      if (kept) Object.assign(result, { status: 'kept', message: keptText(kept), acceptable: false });
      else if (failure || result.acceptable) settle(result, failure);
      if (!kept && outcome?.changes.some(({ obstacle }) => obstacle)) result.replacedUnmarked = true;
    }
    for (const result of this.results.filter(({ status, acceptable }) => status === 'obsolete' && acceptable)) {
      const { removed, failure } = removePicture(folder, result.file, saving);
      result.removed = removed;
      settle(result, failure);
    }
  }

  private obsoleteResults(inputs: Inputs): CheckResult[] {
    const { golden, actual } = this.options;
    const found = new Map<string, CheckResult>();
    for (const folder of [actual, golden]) {
      if (folder === undefined) continue;
      this.obsolete = findObsolete(folder, this.plan, { store: this.source.store, inputs, trustsMark: true });
      for (const picture of this.obsolete) found.set(diskKey(picture.file), this.obsoleteResult(folder, picture));
    }
    return [...found.values()];
  }

  private obsoleteResult(folder: string, picture: Obsolete): CheckResult {
    const { kind, file, reprieve } = picture;
    const isForeign = this.options.actual !== undefined && reprieve !== 'unread';
    const obstacle = isForeign
      ? 'Rename or remove it, or name the subjects to check.'
      : reprieve && REPRIEVES[reprieve];
    const message = `${join(folder, file)} matches no ${kind} of the source.${obstacle ? ` ${obstacle}` : ''}`;
    return rowOf(picture, { ...pictureResult({ status: 'obsolete', message }), acceptable: !obstacle });
  }
}

function settle(result: CheckResult, failure: Failure | undefined): void {
  Object.assign(result, failure ? { status: 'error', ...failure, acceptable: false, symptoms: {} } : { updated: true });
}

export const CHECK: Task<CheckOptions, PictureResult> = { name: 'check', run: checkJob };

/** Draws a job and compares it. Nothing is written. */
function checkJob(subject: Subject, job: CheckJob, options: CheckOptions, store: AssetStore): PictureResult {
  const start = performance.now();
  const ours = draw(subject, job.look);
  const { acceptable = false, ...evidence } = examine(ours, job, options.maxPixels);
  const result = {
    ...explainedResult(evidence, subject, options.tracesAll),
    changes: evidence.status === 'changed' ? changesSinceGolden(subject, job) : undefined,
    pngs: options.mayReport && evidence.status !== 'same' ? smallPngsOf(evidence) : undefined,
    acceptable,
    warnings: ours.warnings,
    seconds: secondsSince(start),
  };
  return withDamage(result, damageIn(store, ours.warnings, options.acceptance).at(0));
}

/** `--update` leaves a record of the inputs in each golden that it writes. */
function changesSinceGolden(subject: Subject, { golden, actual, look }: CheckJob): Change[] | undefined {
  const record = golden && !actual && readRecord(readPngText(goldenBytes(golden)).inputs);
  if (!record) return undefined;
  const { sure, possible } = changesSince(record, inputsOf(subject, [look]));
  return sure.length > 0 ? sure : possible;
}

function examine(
  ours: Drawing,
  { golden, actual, kind }: CheckJob,
  maxPixels: number,
): Evidence & { acceptable?: boolean } {
  const expected = golden === undefined ? ours : readSide(golden);
  const found = actual === undefined ? ours : readSide(actual);
  if (hasCode(expected, 'not-found'))
    return {
      ...picturesOf(undefined, found),
      status: 'new',
      message: `There is no golden ${golden}.`,
      acceptable: !actual,
    };
  const evidence = judge(expected, found, { mode: actual ? 'foreign' : 'golden', maxPixels });
  if (actual) {
    const absent = hasCode(found, 'not-found') && !(expected instanceof TaRasterError);
    const message = `${actual}: there is no such picture. Draw it, or name only the subjects that you have.`;
    return absent ? { ...evidence, message, absent } : tracedByOurs(evidence, ours);
  }
  const shown = evidence.expected?.subject;
  if (isOfOtherKind(shown, kind)) {
    const message = `${golden} is the picture of ${shown}, and not a ${kind}'s. Give each kind a folder of its own.`;
    return { ...picturesOf(undefined, ours), status: 'error', message };
  }
  // A damaged golden can be written anew, but not one that the system withholds.
  return { ...evidence, acceptable: evidence.status !== 'same' && !hasCode(expected, 'io') };
}

/** Another renderer's picture can be traced through a golden only if that is still what we draw. */
function tracedByOurs(evidence: Evidence, { explanation }: Drawing): Evidence {
  if (evidence.drawing || !explanation) return evidence;
  if (evidence.expected && compare(evidence.expected, explanation.picture).same)
    return { ...evidence, drawing: { standsFor: 'expected', explanation } };
  const unexplained = 'A fresh drawing differs from the golden, so the pixels cannot be traced to faces.';
  return evidence.comparison?.pixels ? { ...evidence, message: `${evidence.message} ${unexplained}` } : evidence;
}

const hasCode = (side: Side, code: ErrorCode): boolean => side instanceof TaRasterError && side.code === code;
