import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Piscina } from 'piscina';
import type { Finding } from '../problems/finding.js';
import type { Job, JobResult, Source } from './job.js';
import { failureOf, type Order, type OutcomeOf, performer, type TaskName } from './tasks.js';
import type { Reply, Request } from './worker.js';
import { removeTemporaries } from './write-whole.js';

export interface RunControl {
  /** How many threads draw, this one included. By default, workers start only if the time left repays them. */
  threads?: number;
  /** Stops the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface Finished<Outcome> {
  /** In the order of the jobs. */
  results: JobResult<Outcome>[];
  /** About the source as a whole, whichever thread found them. */
  warnings: Finding[];
}

/** How long this thread draws before it attends to signals and to its workers. */
const SLICE_MS = 20;
/** The first jobs also pay for unpacking textures and for compiling, so they say little about the rest. */
const WARM_UP_MS = 250;
const CHUNK_MS = 60;
const MOST_JOBS_IN_CHUNK = 64;
/** A worker has its next chunk at hand while this thread is busy drawing. */
const CHUNKS_IN_FLIGHT = 2;
/** Each thread holds its own textures, so a machine with many cores is not filled unasked. */
const MOST_THREADS_UNASKED = 8;

/** Does a task to each job. `folders` are where the task writes: a stopped worker may leave a part of a file there. */
export async function runJobs<Name extends TaskName>(
  source: Source,
  work: Order<Name> & { jobs: Job[]; folders: string[] },
  control: RunControl = {},
): Promise<Finished<OutcomeOf<Name>>> {
  const run = new Run(source, { task: work.task, options: work.options }, work.jobs, control);
  try {
    return await run.finish();
  } finally {
    if (await run.stopWorkers()) work.folders.forEach(removeTemporaries);
  }
}

/** This thread and the workers take jobs from the front of one queue. */
class Run<Name extends TaskName> {
  private readonly results: JobResult<OutcomeOf<Name>>[];
  private readonly workerWarnings: Finding[] = [];
  /** A worker must repeat what this process has done so far: start, mount the source and read its definitions. */
  private readonly workerStartMs = performance.now();
  private pool: Piscina | undefined;
  private taken = 0;
  private done = 0;
  private msPerJob = Number.POSITIVE_INFINITY;
  private onDone = (): void => {};

  constructor(
    private readonly source: Source,
    private readonly order: Order<Name>,
    private readonly jobs: Job[],
    private readonly control: RunControl,
  ) {
    this.results = new Array(jobs.length);
  }

  async finish(): Promise<Finished<OutcomeOf<Name>>> {
    const { signal } = this.control;
    const perform = performer(this.source.library, this.order);
    while (this.left > 0) {
      const workers = this.pool ? 0 : this.workersWanted();
      if (workers > 0) await this.startWorkers(workers);
      this.drawSlice(perform);
      await nextTurn();
      signal?.throwIfAborted();
    }
    await new Promise<void>((resolve) => {
      this.onDone = resolve;
      signal?.addEventListener('abort', () => resolve(), { once: true });
      this.advance(0);
    });
    signal?.throwIfAborted();
    const warnings = [...this.source.library.warnings, ...this.workerWarnings];
    return { results: this.results, warnings: [...new Map(warnings.map((one) => [one.message, one])).values()] };
  }

  /** Says whether there were any. */
  async stopWorkers(): Promise<boolean> {
    this.taken = this.jobs.length;
    await this.pool?.destroy();
    return this.pool !== undefined;
  }

  private get left(): number {
    return this.jobs.length - this.taken;
  }

  private drawSlice(perform: (job: Job) => JobResult<OutcomeOf<Name>>): void {
    const first = this.taken;
    const start = performance.now();
    while (this.left > 0 && performance.now() - start < SLICE_MS) {
      this.results[this.taken] = perform(this.jobs[this.taken]);
      this.taken++;
    }
    this.msPerJob = (performance.now() - start) / Math.max(1, this.taken - first);
    this.advance(this.taken - first);
  }

  private advance(count: number): void {
    this.done += count;
    this.control.onProgress?.(this.done, this.jobs.length);
    if (this.done === this.jobs.length) this.onDone();
  }

  private workersWanted(): number {
    const { threads } = this.control;
    if (threads !== undefined) return Math.min(threads, this.left) - 1;
    if (this.done === 0 || performance.now() - this.workerStartMs < WARM_UP_MS) return 0;
    const repaid = Math.floor((this.left * this.msPerJob) / (this.workerStartMs + WARM_UP_MS));
    return Math.min(repaid, this.left, availableParallelism(), MOST_THREADS_UNASKED) - 1;
  }

  private async startWorkers(count: number): Promise<void> {
    const { Piscina } = await import('piscina');
    const pool = new Piscina({
      filename: new URL('./worker.js', import.meta.url).href,
      minThreads: count,
      maxThreads: count,
      concurrentTasksPerWorker: CHUNKS_IN_FLIGHT,
    });
    // A worker that dies also fails the chunks that it held, and that is where it is reported.
    this.pool = pool.on('error', () => {});
    for (let lane = 0; lane < count * CHUNKS_IN_FLIGHT; lane++) void this.feed(pool, count + 1);
  }

  private async feed(pool: Piscina, threads: number): Promise<void> {
    // The last job is left to this thread, which would otherwise only wait for it.
    while (this.left > 1) {
      const fairShare = this.left / (threads * CHUNKS_IN_FLIGHT * 2);
      const size = Math.max(1, Math.floor(Math.min(CHUNK_MS / this.msPerJob, fairShare, MOST_JOBS_IN_CHUNK)));
      const first = this.taken;
      this.taken += size;
      const { results, warnings } = await this.send(pool, this.jobs.slice(first, this.taken));
      for (const [at, result] of results.entries()) this.results[first + at] = result;
      for (const warning of warnings) this.workerWarnings.push(warning);
      this.advance(size);
    }
  }

  private async send(pool: Piscina, jobs: Job[]): Promise<Reply<OutcomeOf<Name>>> {
    const { path, options } = this.source;
    try {
      return await pool.run({ source: { path, options }, order: this.order as Order, jobs } satisfies Request);
    } catch (error) {
      return { results: jobs.map(() => ({ failure: failureOf(error) })), warnings: [] };
    }
  }
}
