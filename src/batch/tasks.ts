import type { AssetStore } from '../assets/store.js';
import type { LoadedSubject } from '../assets/subject.js';
import { TaRasterError } from '../diagnostics/error.js';
import { checkJob } from './check/check-task.js';
import type { Failure, Job, JobResult, SubjectFacts, Task } from './job.js';
import { savePicture } from './save.js';

/** All that the runner can do to a job. A worker is told a task's name, since it cannot be sent a function. */
const TASKS = {
  save: savePicture,
  check: checkJob,
} satisfies Record<string, Task<never, unknown>>;

export type TaskName = keyof typeof TASKS;
export type OutcomeOf<Name extends TaskName> = ReturnType<(typeof TASKS)[Name]>;

export interface Order<Name extends TaskName = TaskName> {
  task: Name;
  options: Parameters<(typeof TASKS)[Name]>[2];
}

/** Gives the function that does one job, and never throws. A subject's looks, taken in a row, share one load. */
export function performer<Name extends TaskName>(
  store: AssetStore,
  order: Order<Name>,
): (job: Job) => JobResult<OutcomeOf<Name>> {
  const task = TASKS[order.task] as Task<unknown, unknown> as Task<unknown, OutcomeOf<Name>>;
  let subject: LoadedSubject | undefined;
  return (job) => {
    let facts: SubjectFacts | undefined;
    try {
      if (subject?.name !== job.name || subject.kind !== job.kind) subject = store.load(job.name, { kind: job.kind });
      const { title, description, side, files } = subject;
      facts = { title, description, side, modelFile: files.model };
      return { facts, outcome: task(subject, job, order.options) };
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
