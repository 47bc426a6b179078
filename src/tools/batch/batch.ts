import type { MapFacts } from '../../analysis/inspect/battlefield.js';
import { NO_LABELS } from '../../assets/catalog.js';
import { groupBy } from '../../assets/names.js';
import { hasModel, type Kind } from '../../assets/subject.js';
import { attempt } from '../../diagnostics/error.js';
import { applyRules, type Finding, type Rules } from '../../diagnostics/finding.js';
import type { Point } from '../../formats/picture.js';
import type { Inputs } from '../../host/inputs.js';
import type { Job, JobResult, Source } from '../../host/jobs.js';
import { type RunControl, runJobs } from '../../host/workers.js';
import { makeFolder, removeTemporaries } from '../../host/write.js';
import { findObsolete, type Obsolete, removePicture } from './obsolete.js';
import { foldersUnder, type Plan, spellingsIn } from './plan.js';
import { outputsOf, SAVE, type Saved } from './save.js';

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
  /** For a map that was drawn: its own size, and its players. */
  map?: MapFacts;
  /** The size and hotspot are absent when the status is `error` or `removed`. */
  width?: number;
  height?: number;
  hotspot?: Point;
  /** In the showcase view: the setting that was drawn, which is never `auto`. */
  setting?: Saved['setting'];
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

interface BatchOptions {
  folder: string;
  inputs: Inputs;
  prune?: boolean;
  rules?: Rules;
}

export interface BatchReport {
  /** The kind that was chosen for globs, or for no names. */
  kind: Kind;
  results: BatchResult[];
  /** About the source or the run as a whole. */
  warnings: Finding[];
  /** The source's models that no drawn subject uses. */
  unusedModels: string[];
  /** For each look that makes thumbnails, the largest `--scale` at which all of them fit. */
  scales: SharedScale[];
}

interface SharedScale {
  look: string | null;
  scale: number;
  /** The few subjects that need the smallest scales, the smallest first, each with its own. */
  limitedBy: { name: string; scale: number }[];
  /** The largest scale that fits all others, if there are any. */
  withoutThem?: number;
}

const MOST_LIMITING = 5;

/** Draws a plan's pictures into a folder. One that fails is a result like any other. */
export async function drawBatch(
  source: Source,
  plan: Plan,
  { folder, inputs, prune, rules }: BatchOptions,
  control: RunControl,
): Promise<BatchReport> {
  const { kind } = plan;
  const { store } = source;
  const folders = foldersUnder(folder, plan);
  // A mod's TANK.PCX must be replaced, and not joined by a tank.pcx that the game may or may not prefer.
  const spellings = spellingsIn(folder, plan);
  const jobs = plan.jobs.map((job) => ({ ...job, file: spellings.get(job.file) ?? job.file }));
  inputs.refuse(outputsOf(folder, jobs));
  folders.forEach(makeFolder);
  folders.forEach(removeTemporaries);
  const work = { task: SAVE, options: { folder }, jobs, folders };
  const { results, warnings } = await runJobs(source, work, control);
  const obsolete = prune ? findObsolete(folder, plan, store, inputs) : [];
  const removed = obsolete.filter(({ obstacle }) => !obstacle).map((picture) => remove(folder, picture));
  const doubtful = obsolete.filter(({ obstacle }) => obstacle === 'unread').length;
  if (doubtful > 0) warnings.push(notPruned(folder, doubtful));
  return {
    kind,
    results: [...results.map((result, at) => resultOf(jobs[at], result, rules)), ...removed],
    warnings: applyRules(warnings, rules),
    unusedModels: hasModel(kind)
      ? store.unusedModels(results.flatMap((result) => (result.failure ? [] : result.modelFile)))
      : [],
    scales: largestScales(jobs, results),
  };
}

function resultOf(job: Job, { facts, outcome, failure }: JobResult<Saved>, rules: Rules | undefined): BatchResult {
  const { title, description, side } = facts ?? NO_LABELS;
  return {
    name: job.name,
    kind: job.kind,
    look: job.lookName ?? null,
    file: job.file,
    status: outcome?.status ?? 'error',
    title,
    description,
    side,
    map: facts?.map,
    width: outcome?.width,
    height: outcome?.height,
    hotspot: outcome?.hotspot,
    setting: outcome?.setting,
    warnings: applyRules(outcome?.warnings ?? [], rules),
    replacedUnmarked: outcome?.replacedUnmarked || undefined,
    ...failure,
  };
}

function remove(folder: string, { name, kind, lookName, file }: Obsolete): BatchResult {
  const removed: string[] = [];
  const error = attempt(() => removePicture(folder, file, removed));
  const result: BatchResult = {
    name,
    kind,
    look: lookName ?? null,
    file,
    status: 'removed',
    ...NO_LABELS,
    warnings: [],
    removed,
  };
  return error ? { ...result, status: 'error', message: error.message } : result;
}

function notPruned(folder: string, count: number): Finding {
  const message =
    `${folder}: --prune removed nothing, since a definition file or archive that is empty or could not be read ` +
    `may hold the subjects of the pictures that seem obsolete (${count}). Fix that file and run again.`;
  return { rule: 'not-pruned', severity: 'warning', message, file: folder };
}

function largestScales(jobs: Job[], results: JobResult<Saved>[]): SharedScale[] {
  const fits = results.flatMap(({ outcome }, at) => {
    const { name, lookName } = jobs[at];
    // Rounded down, so that the figure can be typed as it is shown.
    return outcome?.fitScale === undefined ? [] : { name, lookName, scale: Math.floor(outcome.fitScale * 1000) / 1000 };
  });
  return [...groupBy(fits, ({ lookName = '' }) => lookName).values()].map((own) => {
    const sorted = own.map(({ name, scale }) => ({ name, scale })).sort((a, b) => a.scale - b.scale);
    const limitedBy = sorted.slice(0, Math.min(MOST_LIMITING, Math.ceil(sorted.length / 3)));
    const withoutThem = sorted.at(limitedBy.length)?.scale;
    return { look: own[0].lookName ?? null, scale: sorted[0].scale, limitedBy, withoutThem };
  });
}
