import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { ranOutOfFiles } from '../node/disk.js';
import type { Job, JobResult, Source } from './job.js';
import { type Order, type OutcomeOf, performer, type TaskName } from './tasks.js';
import type { Reply, Setup } from './worker.js';
import { removeTemporaries } from './write-whole.js';

export interface RunControl {
  /** How many threads draw, this one included. By default, workers start only if the time left repays them. */
  threads?: number;
  /** Stops the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
  /** A worker failed to start or died. The run goes on without it. */
  onWorkerLost?(reason: string): void;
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

const OUT_OF_FILES =
  'Too many files are open, so the source could not be read in full. Lower --jobs, or raise "ulimit -n".';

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

/** This thread and the workers take jobs from the front of one queue. What a lost worker held falls to this thread. */
class Run<Name extends TaskName> {
  private readonly results: JobResult<OutcomeOf<Name>>[];
  private readonly workerWarnings: Finding[] = [];
  /** A worker must repeat what this process has done so far: start, mount the source and read its definitions. */
  private readonly workerStartMs = performance.now();
  private workers: Worker[] | undefined;
  /** The positions of the jobs that lost workers held. */
  private readonly returned: number[] = [];
  private taken = 0;
  private done = 0;
  private stopped = false;
  private msPerJob = Number.POSITIVE_INFINITY;
  private wake = (): void => {};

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
    const perform = performer(this.source.store, this.order);
    signal?.addEventListener('abort', () => this.wake(), { once: true });
    while (this.done < this.jobs.length && !signal?.aborted) {
      if (this.hasWork) {
        if (!this.workers) this.startWorkers(this.workersWanted());
        this.drawSlice(perform);
        await nextTurn();
      } else {
        // A running worker holds each job that is left, and will either reply or exit.
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
    }
    signal?.throwIfAborted();
    const warnings = [...this.source.store.warnings, ...this.workerWarnings];
    return { results: this.results, warnings: [...new Map(warnings.map((one) => [one.message, one])).values()] };
  }

  /** Says whether there were any. */
  async stopWorkers(): Promise<boolean> {
    this.stopped = true;
    await Promise.all((this.workers ?? []).map((worker) => worker.terminate()));
    return this.workers !== undefined;
  }

  private get left(): number {
    return this.jobs.length - this.taken;
  }

  private get hasWork(): boolean {
    return this.left > 0 || this.returned.length > 0;
  }

  private drawSlice(perform: (job: Job) => JobResult<OutcomeOf<Name>>): void {
    const doneBefore = this.done;
    const start = performance.now();
    do {
      const at = this.returned.shift() ?? this.taken++;
      const result = perform(this.jobs[at]);
      if (ranOutOfFiles()) throw new TaRasterError('io', OUT_OF_FILES);
      this.settle(at, result);
    } while (this.hasWork && performance.now() - start < SLICE_MS);
    this.msPerJob = (performance.now() - start) / (this.done - doneBefore);
  }

  private settle(at: number, result: JobResult<OutcomeOf<Name>>): void {
    this.results[at] = result;
    this.done++;
    this.control.onProgress?.(this.done, this.jobs.length);
    this.wake();
  }

  private workersWanted(): number {
    const { threads } = this.control;
    if (threads !== undefined) return Math.min(threads, this.left) - 1;
    if (this.done === 0 || performance.now() - this.workerStartMs < WARM_UP_MS) return 0;
    const repaid = Math.floor((this.left * this.msPerJob) / (this.workerStartMs + WARM_UP_MS));
    return Math.min(repaid, this.left, availableParallelism(), MOST_THREADS_UNASKED) - 1;
  }

  private startWorkers(count: number): void {
    if (count <= 0) return;
    const { path, options } = this.source;
    const workerData: Setup = { source: { path, options }, order: this.order as Order };
    this.workers = [];
    try {
      while (this.workers.length < count)
        this.workers.push(new Worker(new URL('./worker.js', import.meta.url), { workerData }));
    } catch (error) {
      this.control.onWorkerLost?.(String(error));
    }
    for (const worker of this.workers) this.supervise(worker, count + 1);
  }

  private supervise(worker: Worker, threads: number): void {
    /** The positions of the jobs that it has yet to answer, chunk by chunk. */
    const held: number[][] = [];
    let isDrawing = false;
    let reason: string | undefined;
    const feed = (): void => {
      // The last job is left to this thread, which would otherwise only wait for it.
      while (held.length < CHUNKS_IN_FLIGHT && this.left > 1) {
        const chunk = this.takeChunk(threads);
        held.push(chunk);
        worker.postMessage(chunk.map((at) => this.jobs[at]));
      }
    };
    worker.on('message', (reply: Reply<OutcomeOf<Name>>) => {
      if (this.stopped) return;
      isDrawing = reply.type !== 'out-of-files';
      if (reply.type !== 'result') return;
      for (const warning of reply.warnings) this.workerWarnings.push(warning);
      this.settle(held[0].shift() as number, reply.result);
      if (held[0].length === 0) held.shift();
      feed();
    });
    worker.on('error', (error) => {
      reason = String(error);
    });
    // Node delivers all of a worker's replies before this.
    worker.on('exit', (status) => {
      if (!this.stopped) this.takeBack(held.flat(), isDrawing, reason ?? `it exited with status ${status}`);
    });
    feed();
  }

  private takeChunk(threads: number): number[] {
    const fairShare = this.left / (threads * CHUNKS_IN_FLIGHT * 2);
    const length = Math.max(1, Math.floor(Math.min(CHUNK_MS / this.msPerJob, fairShare, MOST_JOBS_IN_CHUNK)));
    return Array.from({ length }, () => this.taken++);
  }

  /** The job that a worker died on fails: it may have used up the memory, and would then end this thread too. */
  private takeBack(held: number[], wasDrawing: boolean, reason: string): void {
    const fatal = wasDrawing ? held.shift() : undefined;
    const message = `The thread that was drawing it stopped (${reason}). Run again, or try --jobs 1.`;
    if (fatal !== undefined) this.settle(fatal, { failure: { message } });
    this.returned.push(...held);
    this.control.onWorkerLost?.(reason);
    this.wake();
  }
}
