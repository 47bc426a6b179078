import { type MapFacts, mapFacts } from '../analysis/inspect/battlefield.js';
import type { SubjectName } from '../assets/select.js';
import type { AssetOptions } from '../assets/source.js';
import type { AssetStore } from '../assets/store.js';
import type { Subject } from '../assets/subject.js';
import { TaRasterError } from '../diagnostics/error.js';
import type { FullLook } from '../look/look.js';
import type { Format } from '../output/formats.js';
import type { ReadySource } from './store.js';

/** An open source, with what a worker needs to open it again. */
export interface OpenSource {
  path: string;
  ready: ReadySource;
  options: AssetOptions;
  store: AssetStore;
}

/** One picture: a subject in a look. Plain data, since it may go to a worker. */
export interface Job extends SubjectName {
  /** Undefined when the config file has no looks. */
  lookName: string | undefined;
  look: FullLook;
  format: Format;
  /** The subject that is drawn in its place. */
  draw?: SubjectName;
  /** Relative to the folder of pictures, with forward slashes. */
  file: string;
}

/** A row of results: the name of its picture, and then the rest. */
export function rowOf<Rest>(
  { name, kind, lookName, file }: Pick<Job, 'name' | 'kind' | 'lookName' | 'file'>,
  rest: Rest,
) {
  return { name, kind, look: lookName ?? null, file, ...rest };
}

/** Work on one picture, on whichever thread. Its options and its outcome must be plain data. */
export interface Task<Options, Outcome> {
  /** A worker cannot be sent a function, and finds the task by this. */
  name: string;
  run(subject: Subject, job: Job, options: Options, store: AssetStore): Outcome;
}

export interface Failure {
  message: string;
  /** Only for a bug of ours. */
  stack?: string;
}

/** What results keep of a subject, which is itself let go once it is drawn. */
interface SubjectFacts {
  title: string;
  description: string;
  side: string;
  /** Only a map's. */
  map?: MapFacts;
}

export type JobResult<Outcome> =
  | { facts: SubjectFacts; modelFile: string; outcome: Outcome; failure?: undefined }
  | { facts?: SubjectFacts; outcome?: undefined; failure: Failure };

export const loadSubject = (store: AssetStore, { name, kind, path = name }: SubjectName): Subject =>
  store.load(path, { kind });

/** The job's own subject, or the one that is drawn in its place. */
export const loadDrawn = (store: AssetStore, job: Job): Subject => loadSubject(store, job.draw ?? job);

/** Gives the function that does one job, and never throws. A subject's looks, taken in a row, share one load. */
export function jobRunner<Options, Outcome>(
  store: AssetStore,
  task: Task<Options, Outcome>,
  options: Options,
): (job: Job) => JobResult<Outcome> {
  let subject: Subject | undefined;
  return (job) => {
    try {
      const { name, kind } = job.draw ?? job;
      if (subject?.name !== name || subject.kind !== kind) subject = loadDrawn(store, job);
      const facts = factsOf((job.draw && store.soundBlueprint(job)) ?? subject);
      if (subject.kind === 'map') facts.map = mapFacts(subject);
      return { facts, modelFile: subject.file, outcome: task.run(subject, job, options, store) };
    } catch (error) {
      const blueprint = store.soundBlueprint(job);
      return { facts: blueprint && factsOf(blueprint), failure: failureOf(error) };
    }
  };
}

/** A string cut from a unit file would keep all of its text in memory; a copy does not. */
const factsOf = ({ title, description, side }: Omit<SubjectFacts, 'map'>): SubjectFacts =>
  JSON.parse(JSON.stringify({ title, description, side }));

export function failureOf(error: unknown): Failure {
  if (error instanceof TaRasterError) return { message: error.message };
  const stack = (error instanceof Error && error.stack) || String(error);
  return { message: `This is a bug in ta-raster; please report it. ${String(error)}`, stack };
}
