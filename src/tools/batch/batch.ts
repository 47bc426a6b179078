import type { MapFacts } from '../../analysis/inspect/battlefield.js';
import { NO_LABELS } from '../../assets/catalog.js';
import { hasModel, type Kind } from '../../assets/kinds.js';
import { applyRules, type Finding, findingOf } from '../../diagnostics/finding.js';
import { someOf } from '../../diagnostics/words.js';
import type { Point } from '../../formats/picture.js';
import { type Job, type JobResult, type OpenSource, rowOf } from '../../host/jobs.js';
import { pathIn } from '../../host/places.js';
import { isKept } from '../../host/save.js';
import type { RunControl } from '../../host/workers.js';
import { groupBy } from '../../model/group-by.js';
import type { Output } from '../../output/output.js';
import { keptText } from '../file-changes.js';
import { acceptedLack, type Skipped, skippedFor, skippedJobs } from '../skipped.js';
import { damageText } from '../stand-ins.js';
import { saveDrawnButtons } from './buttons.js';
import { type FolderUpdate, findObsolete, type Obsolete, type Reprieve, removePicture, saveJobs } from './folder.js';
import { type Plan, spellingIn } from './plan.js';
import type { Saved } from './save.js';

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
  setting?: Output['setting'];
  land?: Output['land'];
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

type BatchOptions = Omit<FolderUpdate, 'jobs' | 'obsolete'> & { prune?: boolean };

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
  { prune, ...options }: BatchOptions,
  control: RunControl,
): Promise<BatchReport> {
  const { kind } = plan;
  const { store } = source;
  const { folder, inputs, acceptance, saving } = options;
  // A mod's TANK.PCX must be replaced, and not joined by a tank.pcx that the game may or may not prefer.
  const spelt = spellingIn(folder, plan);
  const planned = plan.jobs.map((job) => ({ ...job, file: spelt(job) }));
  const skipped = skippedJobs(planned, (job) => acceptedLack(store, job, acceptance));
  const jobs = planned.filter((job) => !skipped.has(job));
  const obsolete = prune ? findObsolete(folder, plan, { store, inputs, trustsMark: !!saving.force }) : [];
  const { results, warnings } = await saveJobs(source, plan, { ...options, jobs, obsolete }, control);
  const notes = saveDrawnButtons(store, jobs, results, folder, saving);
  const unread = plan.unread.map((finding) => skippedFor(store, finding, acceptance));
  return {
    kind,
    results: [
      ...results.map((result, at) => resultOf(jobs[at], result, options)),
      ...[...skipped].map(([job, reason]) => skippedRow(job, reason)),
      ...unread.map((reason) => skippedRow({ name: reason.name, kind, lookName: undefined, file: '' }, reason)),
      ...obsolete
        .filter(({ reprieve }) => !reprieve)
        .map((picture): BatchResult => {
          const { removed, failure } = removePicture(folder, picture.file, saving);
          return rowOf(picture, { status: failure ? 'error' : 'removed', ...UNDRAWN, removed, ...failure });
        }),
    ],
    warnings: applyRules([...warnings, ...notes, ...notPruned(folder, obsolete)], acceptance.rules),
    unusedModels: hasModel(kind)
      ? store.unusedModels(results.flatMap((result) => (result.failure ? [] : result.modelFile)))
      : [],
    scales: largestScales(jobs, results),
  };
}

function resultOf(job: Job, { facts, outcome, failure }: JobResult<Saved>, options: BatchOptions): BatchResult {
  const { changes = [], damage, buttons, shows, warnings = [] } = outcome ?? {};
  const kept = changes.find(isKept);
  const files = buttons && changes.map(({ file }) => pathIn(options.folder, file));
  const isSame = changes.every(({ status }) => status === 'same');
  return rowOf(job, {
    file: files?.[0] ?? job.file,
    files,
    status: failure ? 'error' : kept ? 'kept' : isSame ? 'same' : 'written',
    damaged: damage && true,
    ...(facts ?? NO_LABELS),
    ...shows,
    warnings: applyRules(warnings, options.acceptance.rules),
    replacedUnmarked: (!kept && changes.some(({ obstacle }) => obstacle)) || undefined,
    message: damage ? damageText(damage) : kept && keptText(kept),
    ...failure,
  } as const);
}

const UNDRAWN = { ...NO_LABELS, warnings: [] };

const skippedRow = (picture: Parameters<typeof rowOf>[0], reason: Skipped): BatchResult =>
  rowOf(picture, { status: 'skipped' as const, ...UNDRAWN, ...reason });

const NOT_PRUNED: Partial<Record<Reprieve, string>> = {
  unread: 'A definition file or archive that is empty or could not be read may hold their subjects. Fix that file.',
  changed: 'Somebody has changed them since ta-raster wrote them, so remove them yourself.',
  unsealed: 'They have no seal to rule out a retouch. Add --force to remove them.',
};

function notPruned(folder: string, obsolete: Obsolete[]): Finding[] {
  return [...groupBy(obsolete, ({ reprieve }) => reprieve && NOT_PRUNED[reprieve])].map(([reason, pictures]) =>
    findingOf('not-pruned', folder, `--prune left ${someOf(pictures.map(({ file }) => file))}. ${reason}`),
  );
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
