import type { AssetStore } from '../assets/store.js';
import type { AssetOptions, Kind, LoadedSubject } from '../assets/subject.js';
import { TaRasterError } from '../diagnostics/error.js';
import type { FullLook } from '../render/look.js';

/** An open source, with what a worker needs to open it again. */
export interface Source {
  path: string;
  options: AssetOptions;
  store: AssetStore;
}

/** One picture: a subject in a look. Plain data, since it may go to a worker. */
export interface Job {
  name: string;
  kind: Kind;
  /** For a scene that was named by its file. */
  path?: string;
  /** Undefined when the config file has no looks. */
  lookName: string | undefined;
  look: FullLook;
  /** Relative to the folder of pictures, with forward slashes. */
  file: string;
}

/** Work on one picture, on whichever thread. Its options and its outcome must be plain data. */
export interface Task<Options, Outcome> {
  /** A worker cannot be sent a function, and finds the task by this. */
  name: string;
  run(subject: LoadedSubject, job: Job, options: Options): Outcome;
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
  modelFile: string;
}

export type JobResult<Outcome> =
  | { facts: SubjectFacts; outcome: Outcome; failure?: undefined }
  | { facts?: SubjectFacts; outcome?: undefined; failure: Failure };

/** Gives the function that does one job, and never throws. A subject's looks, taken in a row, share one load. */
export function jobRunner<Options, Outcome>(
  store: AssetStore,
  task: Task<Options, Outcome>,
  options: Options,
): (job: Job) => JobResult<Outcome> {
  let subject: LoadedSubject | undefined;
  return (job) => {
    let facts: SubjectFacts | undefined;
    try {
      if (subject?.name !== job.name || subject.kind !== job.kind)
        subject = store.load(job.path ?? job.name, { kind: job.kind });
      const { title, description, side, files } = subject;
      facts = { title, description, side, modelFile: files.model };
      return { facts, outcome: task.run(subject, job, options) };
    } catch (error) {
      return { facts, failure: failureOf(error) };
    }
  };
}

export function failureOf(error: unknown): Failure {
  if (error instanceof TaRasterError) return { message: error.message };
  const stack = (error instanceof Error && error.stack) || String(error);
  return { message: `This is a bug in ta-raster; please report it. ${String(error)}`, stack };
}
