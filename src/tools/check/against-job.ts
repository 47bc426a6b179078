// The verdict on one subject of a review. It starts from the inputs, and draws only what they leave in doubt.

import { hasModel, type Kind } from '../../assets/kinds.js';
import { nameKey } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetOptions } from '../../assets/source.js';
import { type AssetStore, storeOf } from '../../assets/store.js';
import { isBattlefield, partsOf, type Subject } from '../../assets/subject.js';
import { attempt, orNothing, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { option } from '../../diagnostics/option-names.js';
import { type Job, loadDrawn, type Task } from '../../host/jobs.js';
import { openStore, type ReadySource } from '../../host/store.js';
import type { FullLook } from '../../look/look.js';
import { explain } from '../../views/explain.js';
import { borrowedBy } from '../../views/render.js';
import { type Acceptance, isAccepted } from '../baseline.js';
import { withTexts } from '../published-paths.js';
import { damageIn } from '../stand-ins.js';
import { sideBySide } from './animation.js';
import { explainedResult } from './causes.js';
import { changedOwnFiles, haveSameFiles, hiddenChange, lossSince, newAmong } from './faults.js';
import {
  type Change,
  changesSince,
  differingInputs,
  haveSameBytes,
  inputsOf,
  recordOf,
  type SubjectInputs,
} from './inputs.js';
import { draw, judge, picturesOf } from './judge.js';
import { type Evidence, type PictureResult, pictureResult, secondsSince, skippedResult, withDamage } from './result.js';
import { findChange, findChangedFaces, type Pair, type Sight } from './search.js';

/** The paths of a source and its layers. */
export interface Layout extends Omit<AssetOptions, 'game' | 'palette'> {
  source: string;
  game?: string[];
  palette?: string;
}

/** Plain data, from which each thread opens the old side. */
export interface ReviewOptions {
  against: string;
  /** In the revision's folder. Undefined if the source did not exist yet. */
  layout: (AssetOptions & { source: ReadySource }) | undefined;
  /** How paths of that folder start, and how each is shown. */
  shownAs: [string, string][];
  /** The names of the files that have changed, if only the subjects that name one of them can have. */
  onlyEdited: string[] | undefined;
  maxPixels: number;
  acceptance: Acceptance;
}

export interface ReviewJob extends Job {
  /** All its looks. */
  looks: FullLook[];
  /** For a scene that was named by its file: where that was, if anywhere. */
  oldPath?: string;
}

/** The source as it was. */
export class OldSide {
  private static readonly opened = new WeakMap<ReviewOptions, OldSide>();
  readonly store: AssetStore | undefined;

  static of(options: ReviewOptions): OldSide {
    const side = OldSide.opened.get(options) ?? new OldSide(options);
    OldSide.opened.set(options, side);
    return side;
  }

  private constructor(private readonly options: ReviewOptions) {
    if (!options.layout) return;
    const { source, ...layers } = options.layout;
    const store = attempt(() => openStore(source, layers));
    if (store instanceof TaRasterError)
      throw new TaRasterError(store.code, `At ${options.against}: ${this.asToday(store.message)}`);
    store.files.areFixed = true;
    this.store = store;
  }

  /** Its messages must not name the temporary folder. */
  readonly asToday = (text: string): string =>
    this.options.shownAs.reduce((each, [then, now]) => each.replaceAll(then, () => now), text);

  has(job: ReviewJob): boolean {
    return !!this.store && (job.path === undefined ? has(this.store, job) : job.oldPath !== undefined);
  }

  /** Whether git has shown, with no need to load it, that a subject which reads only these game paths was as it is. */
  isUntouched(job: Pick<ReviewJob, 'kind' | 'draw'>, paths: (string | undefined)[]): boolean {
    const { onlyEdited } = this.options;
    if (!onlyEdited || !hasModel((job.draw ?? job).kind)) return false;
    return !paths.some((path = '') => onlyEdited.some((name) => path.endsWith(`/${name}`)));
  }

  /** Undefined if there was no such subject. */
  load(job: ReviewJob): Subject | TaRasterError | undefined {
    const { store } = this;
    return store && this.has(job) ? attempt(() => loadDrawn(store, { ...job, path: job.oldPath })) : undefined;
  }
}

const namesByStore = new WeakMap<AssetStore, Partial<Record<Kind, Set<string>>>>();

/** In any layer: a mod that drops its own version of a unit leaves the base game's. */
export function has(store: AssetStore, { name, kind, path }: SubjectName): boolean {
  if (path !== undefined) return true;
  const names = namesByStore.get(store) ?? {};
  names[kind] ??= new Set(store.list({ kind, allLayers: true }));
  namesByStore.set(store, names);
  return names[kind].has(name);
}

interface Reviewed {
  /** One for each look, and perhaps one more for a change that none of them shows. */
  results: PictureResult[];
  /** What this job found about the old source as a whole. */
  oldWarnings: Finding[];
}

export const CHECK_AGAINST: Task<ReviewOptions, Reviewed> = { name: 'against', run: reviewJob };

function reviewJob(now: Subject, job: ReviewJob, options: ReviewOptions): Reviewed {
  const start = performance.now();
  const old = OldSide.of(options);
  const warned = old.store?.warnings.length;
  const paths = now.sources.map(({ path }) => path);
  const borrows = job.looks.some((look) => borrowedBy(now, look).length > 0);
  const before = !borrows && old.isUntouched(job, paths) ? now : old.load(job);
  const results =
    before && !(before instanceof TaRasterError)
      ? compared([before, now], job, options)
      : job.looks.map((look) => unmatched(now, before, look, job, options));
  const seconds = secondsSince(start) / results.length;
  return {
    results: results.map((result) => ({ ...result, seconds })),
    oldWarnings: old.store?.warnings.slice(warned) ?? [],
  };
}

/** For a subject that the old side lacks, or cannot load. */
function unmatched(
  now: Subject,
  error: TaRasterError | undefined,
  look: FullLook,
  job: ReviewJob,
  options: ReviewOptions,
): PictureResult {
  const old = OldSide.of(options);
  const store = storeOf(now);
  const { warnings } = draw(now, look);
  const result: PictureResult = {
    ...pictureResult(
      error
        ? { status: 'changed', message: `It can now be drawn. At ${options.against}: ${old.asToday(error.message)}` }
        : { status: 'new', message: addition(job, options) },
    ),
    warnings: newAmong(warnings, old.store?.palette.warnings ?? []),
    changes: error && old.store && changedOwnFiles(old.store, store, job.draw ?? job).map((file) => ({ file })),
  };
  return withDamage(result, damageIn(store, warnings, options.acceptance).at(0));
}

export const addition = ({ kind }: Job, { against }: ReviewOptions): string =>
  `This ${kind} has been added since ${against}.`;

function compared(pair: Pair, job: ReviewJob, options: ReviewOptions): PictureResult[] {
  const [before, now] = pair.map((subject) => pair[0] !== pair[1] && inputsOf(subject, job.looks, true));
  const fields = before && now ? differingInputs(before, now, OldSide.of(options).asToday) : [];
  const vetted = (result: PictureResult, warnings?: Warnings): PictureResult =>
    withFaults(result, warnings ?? pair.map(loadWarningsOf), pair, job, options);
  if (!before || !now || fields.length === 0) {
    const same = vetted(pictureResult({ status: 'same', message: 'Its inputs are the same.' }));
    return job.looks.map(() => same);
  }

  const { sure, possible } = changesOf(before, now, fields);
  const resultFor = (sight: Sight): PictureResult => {
    const { warnings, ...evidence } = examine(pair, sight, options.maxPixels);
    const result = explainedResult(evidence, pair[1]);
    const shows = result.status !== 'same' || result.pixels > 0;
    const shown = evidence.rect ? areaOf(sight, evidence.rect) : sight;
    const message = shown.name && shows ? `${howToSee(shown)} ${result.message}` : result.message;
    const changes = !shows ? undefined : sure.length > 0 ? sure : possible;
    return vetted({ ...result, message, changes, sight: shown.name && shows ? shown : undefined }, warnings);
  };
  const results = job.looks.map((look) => resultFor({ name: '', look }));
  const shows = results.some(({ status }) => status !== 'same');
  const plain = job.looks.findIndex((look) => Object.keys(look).length === 0);
  const needsSearch = plain >= 0 || !shows || fields.includes('script');
  const isSound = results.every(({ status }) => status === 'same' || status === 'changed');
  const sight = needsSearch && isSound ? searched(pair, fields, shows, options.maxPixels) : undefined;

  if (sight && (plain >= 0 || !shows || sight.animation)) {
    const found = resultFor(sight);
    // A look that was given keeps its own verdict. With no name, there is no room for two.
    const place = plain >= 0 ? plain : job.lookName === undefined && !shows ? 0 : results.length;
    results[place] = found;
  }
  if (results.some(({ status, pixels }) => status !== 'same' || pixels > 0)) {
    return results.map((result) => (result.status === 'error' ? { ...result, changes: sure } : result));
  }
  const glimpse = fields.includes('mesh') && options.maxPixels === 0 ? findChangedFaces(pair) : undefined;
  const hidden = hiddenChange(...pair) ?? (glimpse && `${howToSee(glimpse)} ${BARELY_SEEN}`);
  if (hidden) results[0] = { ...results[0], status: 'changed', message: hidden, changes: sure, sight: glimpse };
  else if (sure.length > 0) results[0] = { ...results[0], message: NOWHERE, changes: sure };
  return results;
}

const BARELY_SEEN =
  'No pixel differs there, but a face that has changed is in sight, so it may show from other angles.';
const NOWHERE = 'Its inputs have changed, but that shows in no view.';

function changesOf(
  before: SubjectInputs,
  now: SubjectInputs,
  fields: string[],
): { sure: Change[]; possible: Change[] } {
  const { files } = storeOf(before.subjects[0]);
  const { sure, possible } = changesSince(recordOf(before), now, (path) => !!files.find(path));
  if (fields.includes('effectAssets')) sure.push(...possible.filter(({ file }) => file.startsWith('weapons/')));
  if (sure.length + possible.length > 0) return { sure, possible };
  const edited = now.subjects[0].sources.filter((file) => !haveSameBytes(files.find(file.path), file));
  return { sure, possible: edited.map(({ path }) => ({ file: path })) };
}

const AS_A_WRECK = 'as a wreck';

function searched(pair: Pair, fields: string[], shows: boolean, maxPixels: number): Sight | undefined {
  // A map or scene that shows the change as it stands has no better view.
  if (shows && isBattlefield(pair[1])) return undefined;
  // The keys that loading does not read bear only on the user's own looks, on a map, and on the choice of a wreck.
  const mayShow = fields.some((field) => field !== 'definition' && field !== 'others');
  const found = schemaThatDiffers(pair) ?? (mayShow ? findChange(pair, fields, maxPixels) : undefined);
  if (found || shows) return found;
  const wrecks = wrecksOf(pair);
  const sight = wrecks && findChange(wrecks, ['mesh'], maxPixels);
  return sight && { ...sight, name: `${AS_A_WRECK}, ${sight.name}` };
}

/** A map's other schemas have units and features of their own. */
function schemaThatDiffers(pair: Pair): Sight | undefined {
  const [before, now] = pair.map((subject) => (subject.kind === 'map' && subject.map?.ota.schemas) || []);
  const isChanged = (schema: number): boolean =>
    schema > 0 && schema < before.length && JSON.stringify(before[schema]) !== JSON.stringify(now[schema]);
  const sights = [...now.keys()].filter(isChanged).map((schema) => ({ name: `in schema ${schema}`, look: { schema } }));
  return sights.find((sight) => examine(pair, sight, 0).status === 'changed');
}

/** Only if the unit now leaves another wreck. A wreck that has itself changed is a subject of its own. */
function wrecksOf(pair: Pair): Pair | undefined {
  const names = pair.map(({ definition }) => nameKey(definition.get('corpse') ?? ''));
  if (pair[1].kind !== 'unit' || names[0] === names[1]) return undefined;
  const wreckOf = (at: number): Subject => storeOf(pair[at]).load(names[at], { kind: 'feature' });
  return orNothing((): Pair => [wreckOf(0), wreckOf(1)]);
}

const areaOf = ({ name, look }: Sight, rect: number[]): Sight => ({
  name: `${name && `${name}, `}around ${rect[0] + (rect[2] >> 1)},${rect[1] + (rect[3] >> 1)}`,
  look: { ...look, rect: rect.join() },
});

function howToSee({ name, look }: Sight): string {
  const options = Object.entries(look).map(([key, value]) => option(key, value));
  return `Shown ${name} (${options.join(' ')}).`;
}

/** The old side's, and today's. */
type Warnings = readonly (readonly Finding[])[];

const loadWarningsOf = (subject: Subject): Finding[] =>
  [subject, ...partsOf(subject)].flatMap(({ warnings }) => warnings);

export const UNSEEN_ADVICE = ' To accept a change that cannot be seen, add --allow-missing.';

/** Only what is new counts against a change, but what is damaged on both sides has not been seen. */
function withFaults(
  verdict: PictureResult,
  both: Warnings,
  pair: Pair,
  job: Job,
  options: ReviewOptions,
): PictureResult {
  if (both[1].length === 0) return verdict;
  const { acceptance, against } = options;
  const [old, store] = pair.map(storeOf);
  const oldWarnings = withTexts(both[0], OldSide.of(options).asToday);
  const result = { ...verdict, warnings: newAmong(both[1], oldWarnings) };
  const damage = damageIn(store, both[1], acceptance);
  const [newDamage] = newAmong(damage, damageIn(old, both[0], acceptance));
  if (newDamage) return withDamage(result, newDamage);
  const unaccepted = result.warnings.filter((finding) => !isAccepted(acceptance, store, finding));
  const loss = lossSince(pair[0], unaccepted);
  if (loss) return { ...result, status: 'error', message: `Since ${against}, it has lost ${loss}` };
  if (damage.length === 0) return result;
  const accepted =
    result.status === 'same' &&
    haveSameFiles(old, store, damage) &&
    changedOwnFiles(old, store, job.draw ?? job).length === 0;
  const message = `${damage[0].file} is damaged on both sides, so it cannot be seen.${accepted ? '' : UNSEEN_ADVICE}`;
  return skippedResult({ message, accepted });
}

export function examine(
  subjects: Pair,
  { name, look, animation }: Sight,
  maxPixels: number,
): Evidence & { warnings: Warnings } {
  const pair = (name.startsWith(AS_A_WRECK) && wrecksOf(subjects)) || subjects;
  const [before, now] = pair;
  const actual = draw(now, look);
  const expected = orNothing(() => draw(before, look));
  const warnings = [(expected ?? before).warnings, actual.warnings];
  if (!expected) {
    const message = 'It can now be drawn in this look, which it could not before.';
    return { ...picturesOf(undefined, actual), status: 'changed', message, warnings };
  }

  const inBands = now.kind === 'map' && Object.keys(look).every((key) => key === 'schema');
  const evidence = { ...judge(expected, actual, { mode: 'golden', maxPixels, inBands }), warnings };
  if (evidence.comparison || evidence.status !== 'changed')
    return { ...evidence, animate: animation && (() => sideBySide(pair, animation)) };
  // A map of another size has no one changed area.
  const [a, b] = pair.map((subject) => explain(subject, OVERVIEW).picture);
  return { ...evidence, expected: a, actual: b };
}

/** How a whole map is shown. */
export const OVERVIEW: FullLook = { size: 512 };
