// Compares a source with what it was at a git revision, by drawing both.

import { existsSync } from 'node:fs';
import { groupBy, nameKey } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import {
  type AssetOptions,
  hasModel,
  KINDS,
  type Kind,
  type LoadedSubject,
  MODEL_KINDS,
} from '../../assets/subject.js';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import { applyRules, type Finding, type Rules } from '../../diagnostics/finding.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { type Job, loadDrawn, type Source, type Task } from '../../host/jobs.js';
import { Revision, type RevisionName } from '../../host/revision.js';
import { type RunControl, runJobs } from '../../host/workers.js';
import { explain } from '../../render/explain.js';
import type { FullLook } from '../../render/look.js';
import { type NamedLook, planJobs, type Shard } from '../batch/plan.js';
import type { Baseline } from './baseline.js';
import { borrowsModel, lacksBaseGame, missingModelOf } from './borrowed.js';
import { explainedResult } from './causes.js';
import { changesBetween, fileKey, newAmong } from './changes.js';
import {
  type CheckResult,
  type Evidence,
  judge,
  labelOf,
  type PictureResult,
  pictureResult,
  secondsSince,
} from './result.js';

const FOR_UNITS = ['action', 'product'];
/** A look is written for units, and the other kinds take what they can of it. */
const UNFIT_OPTIONS: Partial<Record<Kind, string[]>> = {
  feature: FOR_UNITS,
  model: FOR_UNITS,
  weapon: [...FOR_UNITS, 'structure', 'built', 'submerged', 'cloaked'],
};

/** The paths of a source and its layers. */
export interface Layout extends Omit<AssetOptions, 'game' | 'palette'> {
  source: string;
  game?: string[];
  palette?: string;
}

interface AgainstRequest {
  names: string[];
  kind?: Kind;
  allLayers?: boolean;
  looks: NamedLook[];
  shard?: Shard;
  maxPixels: number;
  rules?: Rules;
  baseline?: Baseline;
  checkLook(look: FullLook): void;
}

/** Plain data, from which each thread opens the old side. */
interface TaskOptions {
  revision: RevisionName;
  layout: Layout;
  maxPixels: number;
}

/** The source as it was. */
class OldSide {
  /** Undefined if the source did not exist yet. */
  readonly store: AssetStore | undefined;

  constructor(
    readonly revision: Revision,
    { source, game = [], ...rest }: Layout,
  ) {
    const existed = (path: string): boolean => revision.stateOf(path) !== 'added';
    const open = (): AssetStore => revision.openStore(source, { ...rest, game: game.filter(existed) });
    const store = existed(source) ? attempt(open) : undefined;
    if (revision.failure) throw revision.failure;
    if (store instanceof TaRasterError) throw new TaRasterError(store.code, `At ${revision.id.name}: ${store.message}`);
    this.store = store;
  }

  /** Undefined if there was no such subject. */
  load(job: Job): LoadedSubject | TaRasterError | undefined {
    const { store } = this;
    return store && has(store, job) ? attempt(() => loadDrawn(store, job)) : undefined;
  }
}

const oldSides = new WeakMap<TaskOptions, OldSide>();

function oldSideOf(options: TaskOptions): OldSide {
  const side = oldSides.get(options) ?? new OldSide(new Revision(options.revision), options.layout);
  oldSides.set(options, side);
  return side;
}

const namesByStore = new WeakMap<AssetStore, Partial<Record<Kind, Set<string>>>>();

/** In any layer: a mod that drops its own version of a unit leaves the base game's. */
function has(store: AssetStore, { name, kind, path }: SubjectName): boolean {
  if (path !== undefined) return !(attempt(() => store.one(path, kind)) instanceof TaRasterError);
  const names = namesByStore.get(store) ?? {};
  names[kind] ??= new Set(store.list({ kind, allLayers: true }));
  namesByStore.set(store, names);
  return names[kind].has(name);
}

export class CheckAgainst {
  readonly jobs: Job[];
  results: CheckResult[] = [];
  /** About the source as a whole, and new since the revision. */
  warnings: Finding[] = [];
  readonly notes: string[] = [];
  private readonly options: TaskOptions;
  private readonly old: OldSide;
  private readonly jobsByResult = new Map<CheckResult, Job>();

  /** `layout` is where the source and its layers were. Call `close` last. */
  constructor(
    private readonly source: Source,
    revision: Revision,
    layout: Layout,
    private readonly request: AgainstRequest,
  ) {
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
    this.options = { revision: revision.id, layout, maxPixels: request.maxPixels };
    this.old = new OldSide(revision, layout);
    oldSides.set(this.options, this.old);
    if (!this.old.store) this.notes.push(`${layout.source} did not exist at ${revision.id.name}, so all of it is new.`);
    this.jobs = this.plan();
  }

  /** As in "120 units, 31 features against main (934f6d6)". */
  get title(): string {
    const { name, commit } = this.options.revision;
    const counts = KINDS.flatMap((kind) => {
      const { size } = new Set(this.jobs.filter((job) => job.kind === kind).map((job) => job.name));
      return size > 0 ? counted(size, kind) : [];
    });
    const { length } = this.request.looks;
    const short = commit.slice(0, 7);
    const revision = name === short ? short : `${name} (${short})`;
    return `${counts.join(', ') || 'No subject'}${length > 1 ? ` in ${length} looks` : ''} against ${revision}`;
  }

  async compare(control: RunControl): Promise<void> {
    const { rules } = this.request;
    const jobs = this.jobs.filter((job) => has(this.source.store, job));
    const done = await runJobs(this.source, { task: CHECK_AGAINST, options: this.options, jobs, folders: [] }, control);
    const drawn = new Map(jobs.map((job, at) => [job, done.results[at]]));
    const undrawable: CheckResult[] = [];
    const oldWarnings: Finding[] = [];
    for (const job of this.jobs) {
      const { outcome, failure } = drawn.get(job) ?? {};
      if (outcome?.unreadable) throw new TaRasterError('io', outcome.unreadable);
      oldWarnings.push(...(outcome?.oldWarnings ?? []));
      const verdict = outcome?.result ?? {
        ...pictureResult(failure ? { status: 'error', ...failure } : this.removal(job)),
        ...failure,
      };
      const { name, kind, file, lookName: look = null } = job;
      const label = kind === 'unit' ? undefined : `${labelOf({ name, look })} (${kind})`;
      const result = { name, kind, look, file, label, ...verdict, warnings: applyRules(verdict.warnings, rules) };
      this.jobsByResult.set(result, job);
      if (!failure || failure.stack) continue;
      if (this.isNewBorrower(job))
        Object.assign(result, { status: 'new', message: `${addition(job, this.options)} ${failure.message}` });
      else if (this.failedAlike(job)) undrawable.push(result);
    }
    if (this.old.revision.failure) throw this.old.revision.failure;
    this.results = [...this.jobsByResult.keys()];
    this.warnings = applyRules(newAmong(done.warnings, [...oldWarnings, ...(this.old.store?.warnings ?? [])]), rules);
    this.excuse(undrawable);
  }

  evidenceOf(result: CheckResult): Evidence {
    const job = this.jobsByResult.get(result) as Job;
    const { store } = this.source;
    const before = this.old.load(job);
    const now = result.status === 'error' || !has(store, job) ? undefined : loadDrawn(store, job);
    if (now) return examine(now, before, job, this.options);
    const explanation = before && !(before instanceof TaRasterError) ? explain(before, job.look) : undefined;
    const drawing = explanation && ({ standsFor: 'expected', explanation } as const);
    return { status: result.status, message: result.message, expected: explanation?.picture, drawing };
  }

  close(): void {
    this.old.store?.close();
  }

  /** A file that has been cut short loses its subjects too, and that is no change to allow. */
  private removal({ kind }: Job): Evidence {
    const { name } = this.options.revision;
    const unreadThen = new Set(this.old.store?.unreadFiles.map(fileKey));
    const damaged = this.source.store.unreadFiles.filter((file) => !unreadThen.has(fileKey(file)));
    if (damaged.length === 0) return { status: 'obsolete', message: `This ${kind} has been removed since ${name}.` };
    const cause = `may be in ${someOf(damaged)}, which is empty or cannot be read. Fix or remove that.`;
    return { status: 'error', message: `This ${kind} has been lost since ${name}. It ${cause}` };
  }

  /** Without the base game, a model that is not found may well be the game's. */
  private isNewBorrower(job: Job): boolean {
    const { store } = this.source;
    if (this.old.store && has(this.old.store, job)) return false;
    return lacksBaseGame(store) ? missingModelOf(store, job) !== undefined : borrowsModel(store, job, this.request);
  }

  /** Whether it could not be drawn then either, and for the same sort of reason. */
  private failedAlike(job: Job): boolean {
    const [before, now] = [this.old.store, this.source.store].map((store) =>
      attempt(() => store && has(store, job) && explain(loadDrawn(store, job), job.look)),
    );
    return before instanceof TaRasterError && now instanceof TaRasterError && before.code === now.code;
  }

  /** What was already broken, or borrows its model from a game that is not here, is no change. Unless all is. */
  private excuse(undrawable: CheckResult[]): void {
    if (undrawable.length === 0 || undrawable.length === this.results.length) return;
    const [first] = undrawable;
    const names = someOf([...new Set(undrawable.map(labelOf))], 3);
    this.notes.push(
      `${counted(undrawable.length, 'picture')} can be drawn on neither side: ${names}. ${first.message}`,
    );
    for (const result of undrawable)
      Object.assign(result, { status: 'same', message: `It can be drawn on neither side. ${result.message}` });
  }

  /** Today's looks apply to both sides, so that what differs is the source's doing. */
  private plan(): Job[] {
    const { shard = { index: 1, count: 1 }, checkLook } = this.request;
    const { store } = this.source;
    const subjects = this.subjects();
    const batches = groupBy(subjects, (subject) => `${subject.kind} ${has(store, subject)}`);
    const jobs = [...batches.values()].flatMap((batch) => {
      const side = has(store, batch[0]) ? store : (this.old.store as AssetStore);
      const names = batch.map(({ name, path = name }) => path);
      return planJobs(side, { names, looks: this.looksFor(batch[0].kind), checkLook }).jobs;
    });
    const bySubject = groupBy(jobs, keyOf);
    return subjects
      .filter((_, at) => at % shard.count === shard.index - 1)
      .flatMap((subject) => bySubject.get(keyOf(subject)) ?? [])
      .map((job) => ({ ...job, file: `${job.kind}/${job.file}` }));
  }

  /** A kind with no look of its own takes those that name no kind, or failing that the first. */
  private looksFor(kind: Kind): NamedLook[] {
    const { looks } = this.request;
    const own = looks.filter((look) => (look.kind ?? 'unit') === kind);
    const general = looks.filter((look) => look.kind === undefined);
    const lent = general.length > 0 ? general : looks.slice(0, 1);
    const suiting = own.length > 0 ? own : lent.map((look) => without(look, UNFIT_OPTIONS[kind] ?? []));
    return suiting.map((look) => ({ ...look, kind }));
  }

  /** Those of either side. A model that one of them uses is shown as a part of it, and not again. */
  private subjects(): SubjectName[] {
    const { names, kind: only, allLayers, looks } = this.request;
    const kinds = new Set([...(only ? [] : MODEL_KINDS), ...looks.flatMap(({ kind }) => kind ?? [])]);
    const sides = [this.source.store, this.old.store].filter((store) => store !== undefined);
    const found = (names.length > 0 ? names.map((name) => [name]) : [[]]).flatMap((pattern) => {
      const matched = sides.flatMap((store) => {
        const all = [...kinds].flatMap((kind) => {
          const selection = attempt(() => store.select(pattern, { kind, allLayers }));
          return selection instanceof TaRasterError ? [] : selection.subjects;
        });
        return withoutUsedModels(store, all);
      });
      if (this.old.revision.failure) throw this.old.revision.failure;
      // Selecting throws the reason why there is none.
      return matched.length > 0 ? matched : this.source.store.select(pattern, { kind: only, allLayers }).subjects;
    });
    const byKey = new Map(found.map((one) => [keyOf(one), one]));
    return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, subject]) => subject);
  }
}

const keyOf = ({ kind, name }: SubjectName): string => `${KINDS.indexOf(kind)} ${name}`;

function withoutUsedModels(store: AssetStore, subjects: SubjectName[]): SubjectName[] {
  if (!subjects.some(({ kind }) => kind === 'model')) return subjects;
  const modelOf = (subject: SubjectName): string | undefined => {
    const model = hasModel(subject.kind) ? store.soundBlueprint(subject)?.model : undefined;
    return model && nameKey(model).replaceAll('\\', '/');
  };
  const used = new Set(subjects.filter(({ kind }) => kind !== 'model').map(modelOf));
  return subjects.filter((subject) => subject.kind !== 'model' || !used.has(modelOf(subject) ?? ''));
}

function without(named: NamedLook, options: string[]): NamedLook {
  const made = new Map<FullLook, FullLook>();
  const lookFor: NamedLook['lookFor'] = (...subject) => {
    const look = named.lookFor(...subject);
    const kept = made.get(look) ?? Object.fromEntries(Object.entries(look).filter(([key]) => !options.includes(key)));
    made.set(look, kept);
    return kept;
  };
  return { ...named, lookFor };
}

/**
 * Where the layers were, if the config file then named others. One that is now nowhere to be had gives way to today's,
 * and so does one that git does not track, which cannot have changed.
 */
export function layoutThen(revision: Revision, today: Layout, then: Partial<Layout>): Layout {
  const isTracked = (path: string): boolean => revision.stateOf(path) === 'tracked';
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

interface AgainstResult {
  result: PictureResult;
  /** What this job found about the old source as a whole. */
  oldWarnings: Finding[];
  /** Why git could not supply something, which spoils the whole run. */
  unreadable?: string;
}

export const CHECK_AGAINST: Task<TaskOptions, AgainstResult> = { name: 'against', run: compareJob };

function compareJob(now: LoadedSubject, job: Job, options: TaskOptions): AgainstResult {
  const start = performance.now();
  const old = oldSideOf(options);
  const warned = old.store?.warnings.length;
  const before = old.load(job);
  const evidence = examine(now, before, job, options);
  const isChanged = evidence.status === 'changed' && before && !(before instanceof TaRasterError);
  const result = {
    ...explainedResult(evidence, now.name),
    warnings: newAmong(
      evidence.actual?.warnings ?? [],
      evidence.expected?.warnings ?? old.store?.palette.warnings ?? [],
    ),
    changes: isChanged ? changesBetween(before, now) : undefined,
    seconds: secondsSince(start),
  };
  return { result, oldWarnings: old.store?.warnings.slice(warned) ?? [], unreadable: old.revision.failure?.message };
}

function examine(now: LoadedSubject, before: ReturnType<OldSide['load']>, job: Job, options: TaskOptions): Evidence {
  const explanation = explain(now, job.look);
  const ours = { actual: explanation.picture, drawing: { standsFor: 'actual', explanation } } as const;
  const { name } = options.revision;
  if (!before) return { ...ours, status: 'new', message: addition(job, options) };
  const expected = before instanceof TaRasterError ? before : attempt(() => explain(before, job.look).picture);
  if (expected instanceof TaRasterError)
    return { ...ours, status: 'changed', message: `It can now be drawn. At ${name}: ${expected.message}` };
  return { ...ours, ...judge(expected, explanation.picture, { mode: 'golden', maxPixels: options.maxPixels }) };
}

const addition = ({ kind }: Job, { revision }: TaskOptions): string =>
  `This ${kind} has been added since ${revision.name}.`;
