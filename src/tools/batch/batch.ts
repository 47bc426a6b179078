import { relative, sep } from 'node:path';
import type { MapFacts } from '../../analysis/inspect/battlefield.js';
import { NO_LABELS } from '../../assets/catalog.js';
import { hasModel, type Kind } from '../../assets/kinds.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { applyRules, type Finding } from '../../diagnostics/finding.js';
import { someOf } from '../../diagnostics/words.js';
import type { Point } from '../../formats/picture.js';
import type { Inputs } from '../../host/inputs.js';
import type { Job, JobResult, OpenSource } from '../../host/jobs.js';
import { type FileChange, isKept } from '../../host/save.js';
import { type RunControl, runJobs } from '../../host/workers.js';
import { makeFolder, removeTemporaries } from '../../host/write.js';
import { groupBy } from '../../model/group-by.js';
import { keptText } from '../file-changes.js';
import { acceptedLack, type Skipped, skippedFor, skippedJobs } from '../skipped.js';
import { damageText } from '../stand-ins.js';
import { saveDrawnButtons, withPlaces } from './button-jobs.js';
import { findObsolete, type Obsolete, type Reprieve, refuseEmptying, removePicture } from './obsolete.js';
import { foldersUnder, type Plan, spellingsIn } from './plan.js';
import { type FolderOptions, outputsOf, SAVE, type Saved } from './save.js';

/** One row of `batch --json`. Users' programs read these fields, so none may be renamed. */
export interface BatchResult {
  name: string;
  kind: Kind;
  /** Null when the config file has no looks. */
  look: string | null;
  /** Relative to the output folder, with forward slashes. Not escaped for a URL, and may hold `%` or `#`. */
  file: string;
  /** For a unit's button: every file that holds it, given like `file`, which is the first. */
  files?: string[];
  status: 'written' | 'same' | 'kept' | 'skipped' | 'error' | 'removed';
  /** For `skipped`: whether the user has accepted that, so that it does not fail the run. */
  accepted?: boolean;
  /** True if an input is damaged, which fails the run. */
  damaged?: boolean;
  title: string;
  description: string;
  side: string;
  /** For a map that was drawn: its own size, and its players. */
  map?: MapFacts;
  /** The size and hotspot are absent when the status is `error`, `skipped` or `removed`. */
  width?: number;
  height?: number;
  hotspot?: Point;
  /** In the showcase view: the setting and the land that were drawn, which are never `auto`. */
  setting?: Saved['setting'];
  land?: Saved['land'];
  warnings: Finding[];
  /** True if `--force` replaced a file that was not ours, or had been changed. */
  replacedUnmarked?: boolean;
  /** For an obsolete picture, the files that were removed, given like `file`. A sheet's atlas is among them. */
  removed?: string[];
  /** What went wrong, or why it is kept or skipped. */
  message?: string;
  /** Where it went wrong, when the error is a bug of ours. */
  stack?: string;
}

interface BatchOptions extends FolderOptions {
  inputs: Inputs;
  prune?: boolean;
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
  source: OpenSource,
  plan: Plan,
  { inputs, prune, ...options }: BatchOptions,
  control: RunControl,
): Promise<{ report: BatchReport; changes: FileChange[] }> {
  const { kind } = plan;
  const { store } = source;
  const { folder, acceptance, force = false, dryRun } = options;
  // A mod's TANK.PCX must be replaced, and not joined by a tank.pcx that the game may or may not prefer.
  const spellings = spellingsIn(folder, plan);
  const planned = plan.jobs.map((job) => ({ ...job, file: spellings.get(job.file) ?? job.file }));
  const skipped = skippedJobs(planned, (job) => acceptedLack(store, job, acceptance));
  const { jobs, failed } = withPlaces(
    store,
    planned.filter((job) => !skipped.has(job)),
  );
  inputs.refuse(outputsOf(folder, jobs));
  const obsolete = prune ? findObsolete(folder, plan, { store, inputs, trustsMark: force }) : [];
  refuseEmptying(folder, plan, obsolete, options);

  const folders = dryRun ? [] : foldersUnder(folder, plan);
  folders.forEach(makeFolder);
  folders.forEach(removeTemporaries);
  const { results, warnings } = await runJobs(source, { task: SAVE, options, jobs, folders }, control);
  const saved = results.flatMap(({ outcome }) => outcome?.changes ?? []);
  const buttons = saveDrawnButtons(store, jobs, results, options);
  const pruned = obsolete.flatMap((picture) => pruneOne(picture, options) ?? []);
  const report = {
    kind,
    results: [
      ...results.map((result, at) => resultOf(jobs[at], result, options)),
      ...[...failed].map(([job, failure]) => resultOf(job, { failure }, options)),
      ...[...skipped].map(([job, reason]) => skippedResult(job, reason)),
      ...plan.unread.map((finding) => skippedResult({ kind, file: '' }, skippedFor(store, finding, acceptance))),
      ...pruned.map(({ result }) => result),
    ],
    warnings: applyRules([...warnings, ...buttons.notes, ...notPruned(folder, obsolete)], acceptance.rules),
    unusedModels: hasModel(kind)
      ? store.unusedModels(results.flatMap((result) => (result.failure ? [] : result.modelFile)))
      : [],
    scales: largestScales(jobs, results),
  };
  return { report, changes: [...saved, ...buttons.changes, ...pruned.flatMap(({ changes }) => changes)] };
}

function resultOf(job: Job, { facts, outcome, failure }: JobResult<Saved>, options: FolderOptions): BatchResult {
  const { title, description, side } = facts ?? NO_LABELS;
  const { changes = [], damage } = outcome ?? {};
  const kept = changes.find(isKept);
  const files = job.places && outcome && changes.map(({ file }) => pathIn(options.folder, file));
  const isSame = changes.every(({ status }) => status === 'same');
  return {
    name: job.name,
    kind: job.kind,
    look: job.lookName ?? null,
    file: files?.[0] ?? job.file,
    files,
    status: failure ? 'error' : kept ? 'kept' : isSame ? 'same' : 'written',
    damaged: damage && true,
    title,
    description,
    side,
    map: facts?.map,
    width: outcome?.width,
    height: outcome?.height,
    hotspot: outcome?.hotspot,
    setting: outcome?.setting,
    land: outcome?.land,
    warnings: applyRules(outcome?.warnings ?? [], options.acceptance.rules),
    replacedUnmarked: (!kept && changes.some(({ obstacle }) => obstacle)) || undefined,
    message: damage ? damageText(damage) : kept && keptText(kept),
    ...failure,
  };
}

const pathIn = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, '/');

function skippedResult(
  { kind, file, lookName }: Pick<Job, 'kind' | 'file'> & Partial<Job>,
  skipped: Skipped,
): BatchResult {
  const { name, accepted, message } = skipped;
  return { name, kind, look: lookName ?? null, file, status: 'skipped', accepted, ...NO_LABELS, warnings: [], message };
}

function pruneOne(
  picture: Obsolete,
  options: FolderOptions,
): { result: BatchResult; changes: FileChange[] } | undefined {
  const { name, kind, lookName, file, reprieve } = picture;
  if (reprieve) return undefined;
  const row = { name, kind, look: lookName ?? null, file, ...NO_LABELS, warnings: [] };
  const changes = attempt(() => removePicture(options.folder, file, options));
  if (changes instanceof TaRasterError)
    return { result: { ...row, status: 'error', removed: [], message: changes.message }, changes: [] };
  const removed = changes.map((change) => pathIn(options.folder, change.file));
  return { result: { ...row, status: 'removed', removed }, changes };
}

const NOT_PRUNED: Partial<Record<Reprieve, string>> = {
  unread: 'A definition file or archive that is empty or could not be read may hold their subjects. Fix that file.',
  changed: 'Somebody has changed them since ta-raster wrote them, so remove them yourself.',
  unsealed: 'They have no seal to rule out a retouch. Add --force to remove them.',
};

function notPruned(folder: string, obsolete: Obsolete[]): Finding[] {
  return [...groupBy(obsolete, ({ reprieve }) => reprieve && NOT_PRUNED[reprieve])].map(([reason, pictures]) => {
    const message = `${folder}: --prune left ${someOf(pictures.map(({ file }) => file))}. ${reason}`;
    return { rule: 'not-pruned', severity: 'warning', message, file: folder };
  });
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
