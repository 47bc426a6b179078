// Compares a source with what it was at a git revision.

import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { ASSET_RULES } from '../../assets/engines.js';
import { hasModel, KINDS, type Kind } from '../../assets/kinds.js';
import { nameKey } from '../../assets/names.js';
import { inNameOrder, type SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, orNothing, TaRasterError, usageError } from '../../diagnostics/error.js';
import { applyRules, type Finding } from '../../diagnostics/finding.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { entryAt, readIfPresent } from '../../host/io.js';
import { type Failure, loadDrawn, type OpenSource, rowOf } from '../../host/jobs.js';
import { Revision } from '../../host/revision.js';
import type { ReadySource } from '../../host/store.js';
import { type RunControl, runJobs } from '../../host/workers.js';
import type { FullLook } from '../../look/look.js';
import { groupBy } from '../../model/group-by.js';
import { applicable } from '../../views/render.js';
import type { Acceptance } from '../baseline.js';
import { type PlanRequest, planJobs, shardOf } from '../batch/plan.js';
import { adapted, type NamedLook } from '../batch/subjects.js';
import { withTexts } from '../published-paths.js';
import { acceptedLack, skippedFor, unreadIn } from '../skipped.js';
import {
  addition,
  CHECK_AGAINST,
  examine,
  has,
  type Layout,
  OldSide,
  OVERVIEW,
  type ReviewJob,
  type ReviewOptions,
  UNSEEN_ADVICE,
} from './against-job.js';
import { changedOwnFiles, fileKey, haveSameFiles, newAmong } from './faults.js';
import { differingInputs, inputsOf } from './inputs.js';
import { draw, picturesOf } from './judge.js';
import {
  type CheckResult,
  type Evidence,
  failedResult,
  labelOf,
  type PictureResult,
  pictureResult,
  skippedResult,
  unreadResult,
} from './result.js';

export interface AgainstRequest extends PlanRequest {
  /** The revision, as it was typed. */
  against: string;
  kind?: Kind;
  maxPixels: number;
  acceptance: Acceptance;
  /** The config file, with what finds the layers in an earlier text of it. That gives none if it means the same. */
  config?: { file: string; layoutIn(bytes: Uint8Array): Partial<Layout> | undefined };
}

const ON_NEITHER_SIDE = 'It can be drawn on neither side';

/** The files from which subjects are drawn, and the archives that hold such. */
const DRAWN_FROM = /\.(3do|cob|gaf|fbi|tdf|gui|tnt|ota|pal|shd|alp|bmp|tga|hpi|ufo|ccx|gp3|sdz)$/i;

const MAP_FILE = /\.(tnt|ota)$/i;

export class CheckAgainst {
  /** One for each subject and look. */
  readonly planned: ReviewJob[];
  results: CheckResult[] = [];
  /** About the source as a whole, and new since the revision. */
  warnings: Finding[] = [];
  readonly notes: string[];
  /** The changed files of the layers that are to blame for no result. */
  unseenFiles: string[] = [];
  private readonly options: ReviewOptions;
  private readonly old: OldSide;
  private readonly jobsByResult = new Map<CheckResult, ReviewJob>();

  /** Call `close` last. */
  static async open(source: OpenSource, request: AgainstRequest): Promise<CheckAgainst> {
    const today = { source: source.path, ...source.options } as Layout;
    const revision = new Revision(request.against, [today.source, ...(today.game ?? [])]);
    try {
      const layout = layoutThen(revision, today, request.config);
      return new CheckAgainst(source, revision, layout, await revision.readySource(layout.source), request);
    } catch (error) {
      revision.close();
      throw error;
    }
  }

  /** `layout` is where the source and its layers were, and `ready` that source as `revision` gives it. */
  private constructor(
    private readonly source: OpenSource,
    private readonly revision: Revision,
    layout: Layout,
    ready: ReadySource | undefined,
    private readonly request: AgainstRequest,
  ) {
    this.notes = revision.notes;
    const paths = [layout.source, ...(layout.game ?? [])];
    const untracked = paths.filter((path) => revision.stateOf(path) === 'untracked');
    if (untracked.length === paths.length) {
      const advice = 'Commit it, or name a source that git tracks.';
      throw usageError(`git does not track ${layout.source}, so it has no other revision to compare with. ${advice}`);
    }
    if (untracked.length > 0)
      this.notes.push(`git does not track ${someOf(untracked)}, so both sides use it as it is.`);
    if (lacksBaseGame(source.store))
      this.notes.push(
        'No layer has a palette, so the base game seems to be missing, and its textures do not show. Give it with --game.',
      );
    const { maxPixels, acceptance } = request;
    const [against, shownAs] = [revision.name, revision.shownAs(paths)];
    const onlyEdited = editedInPlace(source, revision, layout);
    this.options = { against, layout: layoutIn(revision, layout, ready), shownAs, onlyEdited, maxPixels, acceptance };
    this.old = OldSide.of(this.options);
    if (!this.old.store) this.notes.push(`${layout.source} did not exist at ${against}, so all of it is new.`);
    this.planned = this.plan();
  }

  /** As in "120 units, 31 features against main (934f6d6)". */
  get title(): string {
    const counts = KINDS.flatMap((kind) => {
      const { size } = new Set(this.planned.filter((job) => job.kind === kind).map((job) => job.name));
      return size > 0 ? counted(size, kind) : [];
    });
    const { length } = this.request.looks;
    return `${counts.join(', ') || 'No subject'}${length > 1 ? ` in ${length} looks` : ''} against ${this.revision.title}`;
  }

  async compare(control: RunControl): Promise<void> {
    const { store } = this.source;
    const { acceptance, shard, names, kind } = this.request;
    const { against } = this.options;
    const unread = (shard?.index ?? 1) === 1 ? unreadIn(store, this.request) : [];
    const subjects = [...groupBy(this.planned, keyOf).values()];
    const jobs = subjects.flatMap(([job]) => (has(store, job) ? job : []));
    const done = await runJobs(this.source, { task: CHECK_AGAINST, options: this.options, jobs, folders: [] }, control);
    const drawn = new Map(jobs.map((job, at) => [job, done.results[at]]));
    for (const looks of subjects) {
      const { outcome, failure } = drawn.get(looks[0]) ?? {};
      const alike = (verdict: PictureResult): PictureResult[] => looks.map(() => verdict);
      const verdicts = outcome?.results ?? alike(failure ? this.undrawn(looks[0], failure) : this.removal(looks[0]));
      for (const [at, verdict] of verdicts.entries()) this.add(verdict, looks[at] ?? withoutLook(looks[0]));
    }
    const ofFiles = unread.map((finding) => {
      const isAsBefore = !!this.old.store && haveSameFiles(this.old.store, store, [finding]);
      return { ...unreadResult(skippedFor(store, finding, isAsBefore ? { allowMissing: true } : acceptance)), against };
    });
    this.results = [...this.jobsByResult.keys(), ...ofFiles];
    const oldWarnings = [
      ...done.results.flatMap(({ outcome }) => outcome?.oldWarnings ?? []),
      ...(this.old.store?.warnings ?? []),
    ];
    const { onlyEdited } = this.options;
    const mayBeNew = done.warnings.filter(({ file = '' }) => onlyEdited?.includes(fileKey(file)) ?? true);
    this.warnings = applyRules(newAmong(mayBeNew, withTexts(oldWarnings, this.old.asToday)), acceptance.rules);
    // A review that saw nothing must not pass.
    if (this.results.every(({ status }) => status === 'skipped'))
      for (const result of this.results) result.accepted = false;
    if (names.length === 0 && !kind && (shard?.count ?? 1) === 1) this.unseenFiles = this.unblamedFiles();
  }

  evidenceOf(result: CheckResult): Evidence {
    const job = this.jobsByResult.get(result);
    if (!job) return result;
    const { status, message, sight = { name: '', look: job.look } } = result;
    const { store } = this.source;
    const [before, now] = [this.old.load(job), has(store, job) ? attempt(() => loadDrawn(store, job)) : undefined].map(
      (subject) => (subject instanceof TaRasterError ? undefined : subject),
    );
    if (before && now) return examine([before, now], sight, this.options.maxPixels);
    const [expected, actual] = [before, now].map(
      (only) => only && draw(only, only.kind === 'map' ? OVERVIEW : job.look),
    );
    return { ...picturesOf(expected, actual), status, message };
  }

  close(): void {
    this.old.store?.close();
    this.revision.close();
  }

  private add(verdict: PictureResult, job: ReviewJob): void {
    const label = job.kind === 'unit' ? undefined : `${labelOf(rowOf(job, {}))} (${job.kind})`;
    const warnings = applyRules(verdict.warnings, this.request.acceptance.rules);
    this.jobsByResult.set(rowOf(job, { label, against: this.options.against, ...verdict, warnings }), job);
  }

  /** A file that has been cut short loses its subjects too, and that is no change to allow. */
  private removal({ kind }: ReviewJob): PictureResult {
    const { against } = this.options;
    const unreadThen = new Set(this.old.store?.unreadFiles.map(fileKey));
    const damaged = this.source.store.unreadFiles.filter((file) => !unreadThen.has(fileKey(file)));
    if (damaged.length === 0)
      return pictureResult({ status: 'obsolete', message: `This ${kind} has been removed since ${against}.` });
    const cause = `may be in ${someOf(damaged)}, which is empty or cannot be read. Fix or remove that.`;
    return pictureResult({ status: 'error', message: `This ${kind} has been lost since ${against}. It ${cause}` });
  }

  /** A review needs no game, so what could not be drawn before either fails it only if its files have changed. */
  private undrawn(job: ReviewJob, failure: Failure): PictureResult {
    const { store } = this.source;
    const { acceptance } = this.request;
    const { model, script } = store.soundBlueprint(job.draw ?? job) ?? {};
    const isUntouched = !failure.stack && this.old.isUntouched(job, [model, script]);
    if (isUntouched) return skippedResult({ message: `${ON_NEITHER_SIDE}. ${failure.message}`, accepted: true });
    const before = this.old.load(job);
    const wasDrawn =
      before && !(before instanceof TaRasterError) && orNothing(() => job.looks.map((look) => draw(before, look)));
    const changed = before && this.old.store ? changedOwnFiles(this.old.store, store, job.draw ?? job) : [];
    const changes = changed.length > 0 ? changed.map((file) => ({ file })) : undefined;
    const isAccepted = acceptedLack(store, job, acceptance) !== undefined;
    // Without the game, a model that is not found may well be the game's.
    const mayBorrow = isAccepted || (lacksBaseGame(store) && acceptedLack(store, job, { allowMissing: true }));
    if (failure.stack || wasDrawn || !(before || mayBorrow)) return { ...failedResult(failure), changes };

    const state = before
      ? `${ON_NEITHER_SIDE}${changes ? ', and its files have changed' : ''}.`
      : addition(job, this.options);
    const accepted = (!!before && !changes) || isAccepted || !!acceptance.allowMissing;
    const message = `${state} ${failure.message}${accepted ? '' : UNSEEN_ADVICE}`;
    return { ...skippedResult({ message, accepted }), changes };
  }

  /** Such as a unit's new cost, or a texture that no subject uses. Each is given from the working folder. */
  private unblamedFiles(): string[] {
    const sides = [this.source.store, this.old.store].filter((store) => store !== undefined);
    const blamed = [...this.jobsByResult].flatMap(([{ status, changes = [] }, job]) =>
      sides.flatMap((store) => {
        const own = (status !== 'same' && changes.length === 0 && store.soundBlueprint(job)) || undefined;
        const paths = [...changes.map(({ file }) => file), own?.definition?.path, own?.model, own?.script];
        return paths.flatMap((path = '') => store.files.holder(path)?.shown ?? []);
      }),
    );
    const places = [...new Set(blamed)].map((shown) => resolve(this.old.asToday(shown)) + sep);
    const roots = this.source.store.diskPaths.map((root) => root + sep);
    return this.revision.changed
      .filter((file) => DRAWN_FROM.test(file) && roots.some((root) => (file + sep).startsWith(root)))
      .filter((file) => !places.some((place) => place.startsWith(file + sep)))
      .map((file) => relative('.', file))
      .sort();
  }

  /** Today's looks apply to both sides, so that what differs is the source's doing. */
  private plan(): ReviewJob[] {
    const { shard, checkLook } = this.request;
    const { store } = this.source;
    const subjects = this.subjects();
    const batches = groupBy(subjects, (subject) => `${subject.kind} ${has(store, subject)}`);
    const jobs = [...batches.values()].flatMap((batch) => {
      const side = has(store, batch[0]) ? store : (this.old.store as AssetStore);
      const names = batch.map(({ name, path = name }) => path);
      return planJobs(side, { names, looks: this.looksFor(batch[0].kind), checkLook }).jobs;
    });
    const bySubject = groupBy(jobs, keyOf);
    return shardOf(subjects, shard).flatMap((subject) => {
      const own = bySubject.get(keyOf(subject)) ?? [];
      const looks = own.map(({ look }) => look);
      const oldPath = subject.path && pathThen(this.revision, subject.path);
      return own.map((job) => ({ ...job, file: `${job.kind}/${job.file}`, looks, oldPath }));
    });
  }

  /** A kind with no look of its own takes those that name no kind, or failing that the first. */
  private looksFor(kind: Kind): NamedLook[] {
    const { looks } = this.request;
    const own = looks.filter((look) => (look.kind ?? 'unit') === kind);
    const general = looks.filter((look) => look.kind === undefined);
    const lent = general.length > 0 ? general : looks.slice(0, 1);
    const suiting = own.length > 0 ? own : lent.map((named) => adapted(named, (look) => lookOfKind(kind, look)));
    return suiting.map((look) => ({ ...look, kind }));
  }

  /** Those of either side. A model that one of them uses is shown as a part of it, and not again. */
  private subjects(): SubjectName[] {
    const { names, kind: only, allLayers, looks } = this.request;
    const kinds = new Set([...(only ? [] : KINDS), ...looks.flatMap(({ kind }) => kind ?? [])]);
    const sides =
      this.old.store && !this.options.onlyEdited ? [this.source.store, this.old.store] : [this.source.store];
    const matching = (pattern: string[], allLayers: boolean | undefined): SubjectName[] =>
      sides.flatMap((store) => {
        const all = [...kinds].flatMap(
          (kind) => orNothing(() => store.select(pattern, { kind, allLayers }))?.subjects ?? [],
        );
        return withoutUsedModels(store, all);
      });
    const found = (names.length > 0 ? names.map((name) => [name]) : [[]]).flatMap((pattern) => {
      let matched = matching(pattern, allLayers);
      if (names.length === 0 && !allLayers && this.source.options.game?.length) {
        const own = new Set(matched.map(keyOf));
        const ofGame = new Map(matching([], true).map((one) => [keyOf(one), one]));
        matched = matched.concat([...ofGame.values()].filter((one) => !own.has(keyOf(one)) && this.isTouched(one)));
      }
      // Selecting throws the reason why there is none.
      return matched.length > 0 ? matched : this.source.store.select(pattern, { kind: only, allLayers }).subjects;
    });
    return inNameOrder(new Map(found.map((one) => [keyOf(one), one])));
  }

  /** Whether the change reaches a subject of the layers beneath the source. */
  private isTouched(subject: SubjectName): boolean {
    const { name, kind } = subject;
    const { store } = this.source;
    // Maps are slow to load, and what stands on them is reviewed by itself.
    if ((kind === 'map' || kind === 'scene') && !this.revision.changed.some((file) => MAP_FILE.test(file)))
      return false;
    if (this.options.onlyEdited && kind !== 'map' && kind !== 'scene') {
      const { model, script } = (hasModel(kind) && store.soundBlueprint(subject)) || {};
      if (!hasModel(kind) || this.old.isUntouched(subject, [model, script])) return false;
    }
    const old = this.old.store ?? store;
    const [before, now] = [old, store].map((side) => orNothing(() => inputsOf(side.load(name, { kind }), [], true)));
    if (before && now) return differingInputs(before, now, this.old.asToday).length > 0;
    return before !== now || changedOwnFiles(old, store, subject).length > 0;
  }
}

/** A Spring mod needs no other game. */
const lacksBaseGame = (store: AssetStore): boolean => !store.hasBaseGame && ASSET_RULES[store.engine].buildsOnBaseGame;

const keyOf = ({ kind, name }: SubjectName): string => `${KINDS.indexOf(kind)} ${name}`;

const withoutLook = (job: ReviewJob): ReviewJob => ({
  ...job,
  look: {},
  lookName: undefined,
  file: `${job.kind}/${job.file.split('/').at(-1)}`,
});

const pathThen = (revision: Revision, path: string): string | undefined =>
  revision.stateOf(path) === 'added' ? undefined : revision.pathOf(path);

/** These are found by their names alone, where a texture or a definition may hide another. */
const FOUND_BY_NAME = /\.(3do|cob|tnt|ota)$/i;
const NEVER_READ = /\.(md|bos|h|wav|yml|html)$|[\\/]\.git\w+$/i;
const MOST_EDITED = 100;

/** Most changes only edit models and scripts. Then the old side of all other subjects need not be loaded. */
function editedInPlace({ path, options }: OpenSource, revision: Revision, then: Layout): string[] | undefined {
  const layersOf = ({ source, game = [], palette, engine }: Layout): string =>
    JSON.stringify([source, game, palette, engine]);
  if (!revision.listsAllChanges || layersOf(then) !== layersOf({ source: path, ...options } as Layout))
    return undefined;
  const changed = revision.changed.filter((file) => !NEVER_READ.test(file));
  const hasBytes = (file: string): boolean => !!entryAt(file)?.size;
  const isEdited = (file: string): boolean =>
    FOUND_BY_NAME.test(file) &&
    hasBytes(file) &&
    revision.stateOf(file) === 'tracked' &&
    hasBytes(revision.pathOf(file));
  return changed.length <= MOST_EDITED && changed.every(isEdited) ? changed.map(fileKey) : undefined;
}

function layoutIn(
  revision: Revision,
  { game = [], palette, engine }: Layout,
  ready: ReadySource | undefined,
): ReviewOptions['layout'] {
  if (ready === undefined) return undefined;
  const layers = game.flatMap((layer) => pathThen(revision, layer) ?? []);
  return { source: ready, game: layers, palette: palette && (pathThen(revision, palette) ?? palette), engine };
}

function withoutUsedModels(store: AssetStore, subjects: SubjectName[]): SubjectName[] {
  if (!subjects.some(({ kind }) => kind === 'model')) return subjects;
  const modelOf = (subject: SubjectName): string | undefined => {
    const model = hasModel(subject.kind) ? store.soundBlueprint(subject)?.model : undefined;
    return model && nameKey(model).replaceAll('\\', '/');
  };
  const used = new Set(subjects.filter(({ kind }) => kind !== 'model').map(modelOf));
  return subjects.filter((subject) => subject.kind !== 'model' || !used.has(modelOf(subject) ?? ''));
}

/** A look is written for units, and the other kinds take what they can of it. What has no model is one still. */
function lookOfKind(kind: Kind, look: FullLook): FullLook {
  if (kind === 'unit') return look;
  const { frames, step, sheet, zoom, ...still } = look;
  return applicable(kind, hasModel(kind) ? look : still).look;
}

/**
 * Where the layers were, if the config file then named others. One that is now nowhere to be had gives way to today's,
 * and so does one that git does not track, which cannot have changed.
 */
function layoutThen(revision: Revision, today: Layout, config: AgainstRequest['config']): Layout {
  const isTracked = (path: string): boolean => revision.stateOf(path) === 'tracked';
  if (!config || !isTracked(config.file)) return today;
  const then = orNothing(() => config.layoutIn(readIfPresent(revision.pathOf(config.file)) ?? new Uint8Array()));
  if (!then) return today;
  revision.notes.push(
    `${config.file} has changed since ${revision.name}. Each side has its own layers, and both have today's looks.`,
  );
  const isUntracked = (path: string): boolean => revision.stateOf(path) === 'untracked';
  const untracked = (today.game ?? []).filter(isUntracked);
  const game = (then.game ?? []).filter((path) => isTracked(path) || untracked.includes(path));
  const palette = then.palette !== undefined && (isTracked(then.palette) || existsSync(then.palette));
  return {
    source: then.source !== undefined && isTracked(then.source) ? then.source : today.source,
    game: [...new Set([...game, ...untracked])],
    palette: palette ? then.palette : today.palette,
    engine: then.engine,
  };
}
