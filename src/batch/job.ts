import type { AssetOptions, AssetStore } from '../assets/store.js';
import type { Kind, LoadedSubject } from '../assets/subject.js';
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
  /** Undefined when the config file has no looks. */
  lookName: string | undefined;
  look: FullLook;
  /** Relative to the folder of pictures, with forward slashes. */
  file: string;
}

/** Work on one picture, on whichever thread. Its options and its outcome must be plain data. */
export type Task<Options, Outcome> = (subject: LoadedSubject, job: Job, options: Options) => Outcome;

export interface Failure {
  message: string;
  /** Only for a bug of ours. */
  stack?: string;
}

/** What results keep of a subject, which is itself let go once it is drawn. */
export interface SubjectFacts {
  title: string;
  description: string;
  side: string;
  modelFile: string;
}

export type JobResult<Outcome> =
  | { facts: SubjectFacts; outcome: Outcome; failure?: undefined }
  | { facts?: SubjectFacts; outcome?: undefined; failure: Failure };
