// Compares a source with what it was at a git revision, by drawing both.

import { existsSync } from 'node:fs';
import { ASSET_RULES } from '../../assets/engines.js';
import { hasModel, KINDS, type Kind } from '../../assets/kinds.js';
import { groupBy, nameKey } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetOptions } from '../../assets/source.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import { applyRules, type Finding } from '../../diagnostics/finding.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { type BandedPicture, inOneBand } from '../../formats/picture.js';
import { type Failure, type Job, loadDrawn, type OpenSource, type Task } from '../../host/jobs.js';
import { Revision, type RevisionName } from '../../host/revision.js';
import type { ReadySource } from '../../host/store.js';
import { type RunControl, runJobs } from '../../host/workers.js';
import type { FullLook } from '../../look/look.js';
import { bandedOutput } from '../../output/output.js';
import { type Explanation, explain } from '../../views/explain.js';
import { applicable } from '../../views/render.js';
import { type Acceptance, isAccepted } from '../acceptance.js';
import { type NamedLook, planJobs, type Shard } from '../batch/plan.js';
import { acceptedLack, unreadIn } from '../skipped.js';
import { damageIn } from '../stand-ins.js';
import { explainedResult } from './causes.js';
import { changesBetween, fileKey, newAmong } from './changes.js';
import { judgeLarge } from './large.js';
import {
  type CheckResult,
  type Evidence,
  judge,
  labelOf,
  type PictureResult,
  pictureResult,
  secondsSince,
  skippedResult,
  unreadResults,
  withDamage,
} from './result.js';
import { haveSameFiles, haveSameInputs, haveSameOwnFiles, hiddenChange, lossBetween } from './unseen.js';

/** The paths of a source and its layers. */
export interface Layout extends Omit<AssetOptions, 'game' | 'palette'> {
  /** The source as `Revision.readySource` gave it. */
  ready?: ReadySource;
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
  acceptance: Acceptance;
  checkLook(look: FullLook): void;
}

/** Plain data, from which each thread opens the old side. */
interface TaskOptions {
  revision: RevisionName;
  layout: Layout;
  maxPixels: number;
  acceptance: Acceptance;
}

/** The source as it was. */
class OldSide {
  /** Undefined if the source did not exist yet. */
  readonly store: AssetStore | undefined;

  constructor(
    readonly revision: Revision,
    { source, ready = source, game = [], ...rest }: Layout,
  ) {
    const existed = (path: string): boolean => revision.stateOf(path) !== 'added';
    const open = (): AssetStore => revision.openStore(ready, { ...rest, game: game.filter(existed) });
    const store = existed(source) ? attempt(open) : undefined;
    if (revision.failure) throw revision.failure;
    if (store instanceof TaRasterError) throw new TaRasterError(store.code, `At ${revision.id.name}: ${store.message}`);
    this.store = store;
  }

  /** Undefined if there was no such subject. */
  load(job: Job): Subject | TaRasterError | undefined {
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
  readonly planned: Job[];
  results: CheckResult[] = [];
  /** About the source as a whole, and new since the revision. */
  warnings: Finding[] = [];
  readonly notes: string[] = [];
  private readonly options: TaskOptions;
  private readonly old: OldSide;
  private readonly jobsByResult = new Map<CheckResult, Job>();

  /** `layout` is where the source and its layers were. Call `close` last. */
  constructor(
    private readonly source: OpenSource,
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
    this.options = { revision: revision.id, layout, maxPixels: request.maxPixels, acceptance: request.acceptance };
    this.old = new OldSide(revision, layout);
    oldSides.set(this.options, this.old);
    if (!this.old.store) this.notes.push(`${layout.source} did not exist at ${revision.id.name}, so all of it is new.`);
    this.planned = this.plan();
  }

  /** As in "120 units, 31 features against main (934f6d6)". */
  get title(): string {
    const { name, commit } = this.options.revision;
    const counts = KINDS.flatMap((kind) => {
      const { size } = new Set(this.planned.filter((job) => job.kind === kind).map((job) => job.name));
      return size > 0 ? counted(size, kind) : [];
    });
    const { length } = this.request.looks;
    const short = commit.slice(0, 7);
    const revision = name === short ? short : `${name} (${short})`;
    return `${counts.join(', ') || 'No subject'}${length > 1 ? ` in ${length} looks` : ''} against ${revision}`;
  }

  async compare(control: RunControl): Promise<void> {
    const { store } = this.source;
    const { acceptance, shard } = this.request;
    const { rules } = acceptance;
    const against = this.options.revision.name;
    const unread = (shard?.index ?? 1) === 1 ? unreadIn(store, this.request) : [];
    const jobs = this.planned.filter((job) => has(store, job));
    const done = await runJobs(this.source, { task: CHECK_AGAINST, options: this.options, jobs, folders: [] }, control);
    const drawn = new Map(jobs.map((job, at) => [job, done.results[at]]));
    const oldWarnings: Finding[] = [];
    for (const job of this.planned) {
      const { outcome, failure } = drawn.get(job) ?? {};
      if (outcome?.unreadable) throw new TaRasterError('io', outcome.unreadable);
      oldWarnings.push(...(outcome?.oldWarnings ?? []));
      const verdict = outcome?.result ?? (failure ? this.undrawn(job, failure) : pictureResult(this.removal(job)));
      const { name, kind, file, lookName: look = null } = job;
      const label = kind === 'unit' ? undefined : `${labelOf({ name, look })} (${kind})`;
      const warnings = applyRules(verdict.warnings, rules);
      this.jobsByResult.set({ name, kind, look, file, label, against, ...verdict, warnings }, job);
    }
    const ofFiles = unread.flatMap((finding) => {
      const isAsBefore = !!this.old.store && haveSameFiles(this.old.store, store, [finding]);
      return unreadResults(store, [finding], isAsBefore ? { allowMissing: true } : acceptance);
    });
    if (this.old.revision.failure) throw this.old.revision.failure;
    this.results = [...this.jobsByResult.keys(), ...ofFiles.map((result) => ({ ...result, against }))];
    this.warnings = applyRules(newAmong(done.warnings, [...oldWarnings, ...(this.old.store?.warnings ?? [])]), rules);
    // A review that saw nothing must not pass.
    if (this.results.every(({ status }) => status === 'skipped'))
      for (const result of this.results) result.accepted = false;
  }

  evidenceOf(result: CheckResult): Evidence {
    const job = this.jobsByResult.get(result);
    if (!job || result.status === 'skipped') return result;
    const { store } = this.source;
    const before = this.old.load(job);
    const now = result.status === 'error' || !has(store, job) ? undefined : loadDrawn(store, job);
    if (now) return examine(now, before, job, this.options);
    const drawn = before && !(before instanceof TaRasterError) ? draw(before, job.look) : undefined;
    const explanation = drawn && 'picture' in drawn ? drawn : undefined;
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

  /** A review needs no game, so what could not be drawn before either fails it only if its files have changed. */
  private undrawn(job: Job, failure: Failure): PictureResult {
    const { store } = this.source;
    const old = this.old.store && has(this.old.store, job) ? this.old.store : undefined;
    const wasDrawn = old && !(attempt(() => draw(loadDrawn(old, job), job.look)) instanceof TaRasterError);
    const isAccepted = acceptedLack(store, job, this.request.acceptance) !== undefined;
    // Without the game, a model that is not found may well be the game's.
    const mayBorrow = isAccepted || (lacksBaseGame(store) && acceptedLack(store, job, { allowMissing: true }));
    if (failure.stack || wasDrawn || !(old || mayBorrow))
      return { ...pictureResult({ status: 'error', message: failure.message }), ...failure };

    const isUnchanged = !!old && haveSameOwnFiles(old, store, job.draw ?? job);
    const state = !old
      ? addition(job, this.options)
      : `It can be drawn on neither side${isUnchanged ? '' : ', and its files have changed'}.`;
    const accepted = isUnchanged || isAccepted || !!this.request.acceptance.allowMissing;
    return skippedResult({ message: `${state} ${failure.message}${accepted ? '' : UNSEEN_ADVICE}`, accepted });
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
    const suiting = own.length > 0 ? own : lent.map((look) => fitted(look, kind));
    return suiting.map((look) => ({ ...look, kind }));
  }

  /** Those of either side. A model that one of them uses is shown as a part of it, and not again. */
  private subjects(): SubjectName[] {
    const { names, kind: only, allLayers, looks } = this.request;
    const kinds = new Set([...(only ? [] : KINDS), ...looks.flatMap(({ kind }) => kind ?? [])]);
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

const UNSEEN_ADVICE = ' To accept a change that cannot be seen, add --allow-missing.';

/** A Spring mod needs no other game. */
const lacksBaseGame = (store: AssetStore): boolean => !store.hasBaseGame && ASSET_RULES[store.engine].buildsOnBaseGame;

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

function fitted(named: NamedLook, kind: Kind): NamedLook {
  const made = new Map<FullLook, FullLook>();
  const lookFor: NamedLook['lookFor'] = (...subject) => {
    const look = named.lookFor(...subject);
    const kept = made.get(look) ?? lookOfKind(kind, look);
    made.set(look, kept);
    return kept;
  };
  return { ...named, lookFor };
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

function compareJob(now: Subject, job: Job, options: TaskOptions, store: AssetStore): AgainstResult {
  const start = performance.now();
  const old = oldSideOf(options);
  const warned = old.store?.warnings.length;
  const loaded = old.load(job);
  const before = loaded instanceof TaRasterError ? undefined : loaded;
  // A whole map takes long to draw.
  const isUnchangedMap = before && now.kind === 'map' && haveSameInputs(before, now);
  const {
    warnings,
    oldWarnings = old.store?.palette.warnings ?? [],
    ...evidence
  }: Examined = isUnchangedMap
    ? {
        status: 'same',
        message: 'Its files are the same.',
        warnings: [...now.warnings],
        oldWarnings: [...before.warnings],
      }
    : examine(now, loaded, job, options);
  let result: PictureResult = {
    ...explainedResult(evidence, now.name),
    warnings: newAmong(warnings, oldWarnings),
    changes: before && evidence.status === 'changed' ? changesBetween(before, now) : undefined,
  };

  const damage = damageIn(store, warnings, options.acceptance);
  const oldDamage = before && old.store ? damageIn(old.store, oldWarnings, options.acceptance) : [];
  const [newDamage] = newAmong(damage, oldDamage);
  const loss =
    before && lossBetween(before, now, result.warnings, (finding) => isAccepted(options.acceptance, store, finding));
  if (newDamage) result = withDamage(result, newDamage);
  else if (loss)
    result = { ...result, status: 'error', message: `Since ${options.revision.name}, it has lost ${loss}` };
  else if (before && old.store && damage.length > 0) {
    const oldStore = old.store;
    const accepted =
      evidence.status === 'same' &&
      haveSameFiles(oldStore, store, damage) &&
      haveSameOwnFiles(oldStore, store, job.draw ?? job);
    const message = `${damage[0].file} is damaged on both sides, so it cannot be seen.${accepted ? '' : UNSEEN_ADVICE}`;
    result = skippedResult({ message, accepted });
  }
  return {
    result: { ...result, seconds: secondsSince(start) },
    oldWarnings: old.store?.warnings.slice(warned) ?? [],
    unreadable: old.revision.failure?.message,
  };
}

type Examined = Evidence & { warnings: Finding[]; oldWarnings?: readonly Finding[] };

const draw = (subject: Subject, look: FullLook): BandedPicture | Explanation =>
  bandedOutput(subject, look, 'png') ?? explain(subject, look);

const inBands = (drawn: BandedPicture | Explanation): BandedPicture =>
  'head' in drawn ? drawn : inOneBand(drawn.picture);

function examine(now: Subject, before: ReturnType<OldSide['load']>, job: Job, options: TaskOptions): Examined {
  const { look } = job;
  const actual = draw(now, look);
  const { warnings } = inBands(actual).head;
  const ours =
    'head' in actual
      ? { warnings }
      : ({ warnings, actual: actual.picture, drawing: { standsFor: 'actual', explanation: actual } } as const);
  if (!before) return { ...ours, status: 'new', message: addition(job, options) };
  const expected = before instanceof TaRasterError ? before : attempt(() => draw(before, look));
  if (expected instanceof TaRasterError || before instanceof TaRasterError) {
    const message = `It can now be drawn. At ${options.revision.name}: ${(expected as TaRasterError).message}`;
    return { ...ours, status: 'changed', message };
  }

  const comparing = { mode: 'golden', maxPixels: options.maxPixels } as const;
  const judgement =
    'head' in expected || 'head' in actual
      ? judgeLarge(inBands(expected), inBands(actual), {
          ...comparing,
          drawn: { standsFor: 'actual', subject: now, look },
        })
      : judge(expected.picture, actual.picture, comparing);
  const hidden = judgement.status === 'same' && hiddenChange(before, now);
  const oldWarnings = inBands(expected).head.warnings;
  return { ...ours, ...judgement, ...(hidden && { status: 'changed', message: hidden }), oldWarnings };
}

const addition = ({ kind }: Job, { revision }: TaskOptions): string =>
  `This ${kind} has been added since ${revision.name}.`;
