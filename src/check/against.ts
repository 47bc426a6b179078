// Compares a source with what it was at a git revision, by drawing both.

import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { GameFile } from '../assets/game-files.js';
import { groupBy, nameKey } from '../assets/names.js';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { type AssetOptions, hasModel, KINDS, type Kind, type LoadedSubject, MODEL_KINDS } from '../assets/subject.js';
import { type NamedLook, planJobs, type Shard } from '../batch/plan.js';
import { attempt, TaRasterError, usageError } from '../diagnostics/error.js';
import { applyRules, type Finding, type Rules } from '../diagnostics/finding.js';
import { counted, someOf } from '../diagnostics/words.js';
import { sameBytes } from '../formats/bytes.js';
import { foldCase } from '../formats/text.js';
import type { Job, Source, Task } from '../node/jobs.js';
import { Revision, type RevisionName } from '../node/revision.js';
import { type RunControl, runJobs } from '../node/workers.js';
import { explain } from '../render/explain.js';
import type { FullLook } from '../render/look.js';
import type { Baseline } from './baseline.js';
import { borrowsModel, missingModelOf } from './borrowed.js';
import { explainedResult } from './causes.js';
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
interface AgainstOrder {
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
    return store && has(store, job) ? attempt(() => loadFor(store, job)) : undefined;
  }
}

function loadFor(store: AssetStore, job: Job): LoadedSubject {
  const { name, kind, path = name } = job.draw ?? job;
  return store.load(path, { kind });
}

const oldSides = new WeakMap<AgainstOrder, OldSide>();

function oldSideOf(order: AgainstOrder): OldSide {
  const side = oldSides.get(order) ?? new OldSide(new Revision(order.revision), order.layout);
  oldSides.set(order, side);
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
  private readonly order: AgainstOrder;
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
    if (!source.store.hasBaseGame)
      this.notes.push(
        'No layer has a palette, so the base game seems to be missing, and its textures do not show. Give it with --game.',
      );
    this.order = { revision: revision.id, layout, maxPixels: request.maxPixels };
    this.old = new OldSide(revision, layout);
    oldSides.set(this.order, this.old);
    this.jobs = this.plan();
  }

  /** As in "120 units, 31 features against main (934f6d6)". */
  get title(): string {
    const { name, commit } = this.order.revision;
    const counts = KINDS.flatMap((kind) => {
      const { size } = new Set(this.jobs.filter((job) => job.kind === kind).map((job) => job.name));
      return size > 0 ? counted(size, kind) : [];
    });
    const { length } = this.request.looks;
    const short = commit.slice(0, 7);
    const revision = commit.startsWith(name) ? short : `${name} (${short})`;
    return `${counts.join(', ') || 'No subject'}${length > 1 ? ` in ${length} looks` : ''} against ${revision}`;
  }

  async compare(control: RunControl): Promise<void> {
    const { rules } = this.request;
    const jobs = this.jobs.filter((job) => has(this.source.store, job));
    const done = await runJobs(this.source, { task: CHECK_AGAINST, options: this.order, jobs, folders: [] }, control);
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
        Object.assign(result, { status: 'new', message: `${addition(job, this.order)} ${failure.message}` });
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
    const now = result.status === 'error' || !has(store, job) ? undefined : loadFor(store, job);
    if (now) return examine(now, before, job, this.order);
    const explanation = before && !(before instanceof TaRasterError) ? explain(before, job.look) : undefined;
    const drawing = explanation && ({ standsFor: 'expected', explanation } as const);
    return { status: result.status, message: result.message, expected: explanation?.picture, drawing };
  }

  close(): void {
    this.old.store?.close();
  }

  /** A file that has been cut short loses its subjects too, and that is no change to allow. */
  private removal({ kind }: Job): Evidence {
    const { name } = this.order.revision;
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
    return store.hasBaseGame ? borrowsModel(store, job, this.request) : missingModelOf(store, job) !== undefined;
  }

  /** Whether it could not be drawn then either, and for the same sort of reason. */
  private failedAlike(job: Job): boolean {
    const [before, now] = [this.old.store, this.source.store].map((store) =>
      attempt(() => store && has(store, job) && explain(loadFor(store, job), job.look)),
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

interface Compared {
  result: PictureResult;
  /** What this job found about the old source as a whole. */
  oldWarnings: Finding[];
  /** Why git could not supply something, which spoils the whole run. */
  unreadable?: string;
}

export const CHECK_AGAINST: Task<AgainstOrder, Compared> = { name: 'against', run: compareJob };

function compareJob(now: LoadedSubject, job: Job, order: AgainstOrder): Compared {
  const start = performance.now();
  const old = oldSideOf(order);
  const warned = old.store?.warnings.length;
  const before = old.load(job);
  const evidence = examine(now, before, job, order);
  const isChanged = evidence.status === 'changed' && before && !(before instanceof TaRasterError);
  const result = {
    ...explainedResult(evidence, now.name),
    warnings: newAmong(evidence.actual?.warnings ?? [], evidence.expected?.warnings ?? []),
    changes: isChanged ? changesBetween(before, now) : undefined,
    seconds: secondsSince(start),
  };
  return { result, oldWarnings: old.store?.warnings.slice(warned) ?? [], unreadable: old.revision.failure?.message };
}

function examine(now: LoadedSubject, before: ReturnType<OldSide['load']>, job: Job, order: AgainstOrder): Evidence {
  const explanation = explain(now, job.look);
  const ours = { actual: explanation.picture, drawing: { standsFor: 'actual', explanation } } as const;
  const { name } = order.revision;
  if (!before) return { ...ours, status: 'new', message: addition(job, order) };
  const expected = before instanceof TaRasterError ? before : attempt(() => explain(before, job.look).picture);
  if (expected instanceof TaRasterError)
    return { ...ours, status: 'changed', message: `It can now be drawn. At ${name}: ${expected.message}` };
  return { ...ours, ...judge(expected, explanation.picture, { mode: 'golden', maxPixels: order.maxPixels }) };
}

const addition = ({ kind }: Job, { revision }: AgainstOrder): string =>
  `This ${kind} has been added since ${revision.name}.`;

/** A file's folder may have changed. */
const fileKey = (file: string): string => nameKey(file.replace(/.*[\\/]/s, ''));

/** A warning is old if there were as many of its rule about a file of its name. Its words and folder may have changed. */
function newAmong(warnings: readonly Finding[], earlier: readonly Finding[]): Finding[] {
  const placeOf = ({ rule, file = '', texture, names }: Finding): string =>
    [rule, fileKey(file), texture, names].join('\0');
  const said = new Set(earlier.map(({ message }) => message));
  const saidNow = new Set(warnings.map(({ message }) => message));
  const reworded = earlier.filter(({ message }) => !saidNow.has(message)).map(placeOf);
  return warnings.filter((warning) => {
    if (said.has(warning.message)) return false;
    const at = reworded.indexOf(placeOf(warning));
    return at < 0 || reworded.splice(at, 1).length === 0;
  });
}

/** What differs among the things that a subject is drawn from. A texture is named, since its file holds many. */
function changesBetween(before: LoadedSubject, now: LoadedSubject): string[] {
  const [oldTextures, textures] = [before, now].map(texturesOf);
  const repainted = [...textures].flatMap(([name, frames]) =>
    oldTextures.has(name) && !isDeepStrictEqual(oldTextures.get(name), frames) ? `texture ${name}` : [],
  );
  const [oldFiles, files] = [before, now].map(ownFilesOf);
  const paths = [...new Set([...files.keys(), ...oldFiles.keys()])];
  const edited = paths.filter((path) => !haveSameBytes(oldFiles.get(path), files.get(path)));
  const definition = now.sources.find(({ shown }) => shown === now.files.definition)?.path;
  // Most edits of a definition, such as a new cost, do not show. Naming another model is the definition's doing.
  const isRedefined = !isDeepStrictEqual(
    [before.traits, before.projectile?.renderType],
    [now.traits, now.projectile?.renderType],
  );
  const isRenamed = edited.some((path) => !files.has(path)) && edited.some((path) => !oldFiles.has(path));
  const changes = [...(isRenamed ? edited.filter((path) => files.has(path)) : edited), ...repainted.sort()];
  return definition && (isRedefined || isRenamed || changes.length === 0) ? [definition, ...changes] : changes;
}

function texturesOf({ mesh }: LoadedSubject): Map<string, unknown> {
  const faces = mesh.pieces.flatMap((piece) => piece.faces);
  return new Map(
    faces.flatMap(({ textureName, texture }) => (textureName ? [[foldCase(textureName), texture?.frames]] : [])),
  );
}

/** By game path, without the definition and the textures. */
function ownFilesOf({ sources, files }: LoadedSubject): Map<string, GameFile> {
  const own = sources.filter(({ path, shown }) => shown !== files.definition && !/^(unit)?textures\//.test(path));
  return new Map(own.map((file) => [file.path, file]));
}

const haveSameBytes = (a: GameFile | undefined, b: GameFile | undefined): boolean =>
  attempt(() => a !== undefined && b !== undefined && a.size === b.size && sameBytes(a.read(), b.read())) === true;
