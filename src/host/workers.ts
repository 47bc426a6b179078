// Jobs on several threads. This thread draws too, and cannot hand out work while it does. So all threads take their
// next job from one counter that they share.

import { availableParallelism } from 'node:os';
import { type MessagePort, parentPort, Worker, workerData } from 'node:worker_threads';
import { TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { beginStage, watchProgress } from '../diagnostics/progress.js';
import { addressSpaceLimit, THREAD_LIMITS } from './address-space.js';
import { ranOutOfFiles } from './disk.js';
import { type Job, type JobResult, jobRunner, type OpenSource, type Task } from './jobs.js';
import { openStore } from './store.js';
import { removeTemporaries } from './write.js';

export interface RunControl {
  /** How many threads draw, this one included. By default, workers start only when they are worth it. */
  threads?: number;
  /** Stops the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** A worker failed to start, died or hung. The run goes on without it. */
  onWorkerLost?(reason: string): void;
}

interface Work<Options, Outcome> {
  task: Task<Options, Outcome>;
  options: Options;
  jobs: Job[];
  /** Where the task writes: a stopped worker may leave a part of a file there. */
  folders: string[];
}

interface Finished<Outcome> {
  /** In the order of the jobs. */
  results: JobResult<Outcome>[];
  /** About the source as a whole, whichever thread found them. */
  warnings: Finding[];
}

/** What a worker is started with. */
interface Setup {
  source: Pick<OpenSource, 'ready' | 'options'>;
  taskName: string;
  options: unknown;
  jobs: Job[];
  /** How many jobs have been taken, by all threads. */
  taken: Int32Array;
  /** The position of this worker's latest job, or −1. */
  held: Int32Array;
  /** For how many seconds it has taken no step. This thread counts up, and the worker resets. */
  silence: Int32Array;
}

interface Reply<Outcome> {
  at: number;
  /** Undefined if the worker gives the job back. */
  result?: JobResult<Outcome>;
  /** About the source as a whole, and new since the last reply. */
  warnings: Finding[];
}

/** How long this thread draws before it attends to signals and to its workers. */
const SLICE_MS = 20;
/** The pace is taken over this long. It quickens at first, as textures are unpacked and V8 optimises our code. */
const LAP_MS = 250;
/** V8 optimises anew for each thread, which keeps a second core busy for seconds. Only a long run outlasts that. */
const LONG_RUN = { spentMs: 1000, leftMs: 5000 };
/** Each thread holds its own textures, so a machine with many cores is not filled unasked. */
const MOST_THREADS_UNASKED = 8;
const ADDRESS_SPACE_A_THREAD = 4e9;
/** A worker has hung if it takes no step for this long, plus ten times the slowest job of this thread. */
const PATIENCE_SECONDS = 30;

const OUT_OF_FILES =
  'Too many files are open, so the source could not be read in full. Lower --jobs, or raise "ulimit -n".';

const now = (): number => process.uptime() * 1000;
const sharedNumber = (value: number): Int32Array => new Int32Array(new SharedArrayBuffer(4)).fill(value);

/** Does a task to each job. */
export async function runJobs<Options, Outcome>(
  source: OpenSource,
  work: Work<Options, Outcome>,
  control: RunControl = {},
): Promise<Finished<Outcome>> {
  const run = new Run(source, work, control);
  const stage = beginStage('pictures', work.jobs.length);
  // Even the first job may prove long enough.
  const stopWatching = watchProgress(() => run.startWorkers());
  try {
    for (control.signal?.throwIfAborted(); run.done < work.jobs.length; control.signal?.throwIfAborted()) {
      stage.reach(run.done);
      await run.drawOrWait();
    }
    const warnings = [...source.store.warnings, ...run.workerWarnings];
    return { results: run.results, warnings: [...new Map(warnings.map((one) => [one.message, one])).values()] };
  } finally {
    stage.end();
    stopWatching();
    if (await run.stopWorkers()) work.folders.forEach(removeTemporaries);
  }
}

class Run<Options, Outcome> {
  readonly results: JobResult<Outcome>[];
  readonly workerWarnings: Finding[] = [];
  done = 0;
  private readonly runJob: (job: Job) => JobResult<Outcome>;
  /** A worker must repeat what this process has done so far: start, mount the source and read its definitions. */
  private readonly startedAt = now();
  private readonly taken = sharedNumber(0);
  /** The positions of the jobs that workers gave back. */
  private readonly returned: number[] = [];
  private readonly workers = new Set<Worker>();
  /** This one, and every worker that was ever started. */
  private threads = 1;
  private lap = { time: now(), done: 0 };
  private slowestMs = 0;
  private wake = (): void => {};

  constructor(
    private readonly source: OpenSource,
    private readonly work: Work<Options, Outcome>,
    private readonly control: RunControl,
  ) {
    this.results = new Array(work.jobs.length);
    this.runJob = jobRunner(source.store, work.task, work.options);
    control.signal?.addEventListener('abort', () => this.wake(), { once: true });
  }

  async drawOrWait(): Promise<void> {
    const start = now();
    let at = this.nextJob();
    // A worker holds each job that is left, and will reply or be lost.
    if (at === undefined) return new Promise((resolve) => (this.wake = resolve));
    for (; at !== undefined; at = now() - start < SLICE_MS ? this.nextJob() : undefined) {
      const result = this.runJob(this.work.jobs[at]);
      if (ranOutOfFiles()) throw new TaRasterError('io', OUT_OF_FILES);
      this.settle(at, result);
    }
    this.slowestMs = Math.max(this.slowestMs, now() - start);
    await new Promise(setImmediate);
  }

  private nextJob(): number | undefined {
    const at = this.returned.pop() ?? Atomics.add(this.taken, 0, 1);
    return at < this.work.jobs.length ? at : undefined;
  }

  private settle(at: number, result: JobResult<Outcome>): void {
    this.results[at] = result;
    this.done++;
  }

  startWorkers(): void {
    try {
      for (const wanted = this.threadsWanted(); this.threads < wanted; this.threads++)
        this.workers.add(this.startWorker());
    } catch (error) {
      this.threads = Number.POSITIVE_INFINITY;
      this.control.onWorkerLost?.(String(error));
    }
  }

  private threadsWanted(): number {
    const left = this.work.jobs.length - this.done;
    if (this.control.threads !== undefined) return Math.min(this.control.threads, left);
    const { time, done } = this.lap;
    if (now() - time < LAP_MS) return 1;
    if (this.done > done) this.lap = { time: now(), done: this.done };
    const msLeft = (left * (now() - time)) / Math.max(1, this.done - done);
    const worthwhile = Math.floor(msLeft / (this.startedAt + LAP_MS));
    const isLong = now() - this.startedAt > LONG_RUN.spentMs && msLeft > LONG_RUN.leftMs;
    const cores = Math.floor(availableParallelism() / (isLong ? 1 : 2));
    const room = Math.floor(addressSpaceLimit() / ADDRESS_SPACE_A_THREAD);
    return Math.min(worthwhile, left, cores, room, MOST_THREADS_UNASKED);
  }

  private startWorker(): Worker {
    const { ready, options } = this.source;
    const [held, silence] = [sharedNumber(-1), sharedNumber(0)];
    const setup: Setup = {
      source: { ready, options },
      taskName: this.work.task.name,
      options: this.work.options,
      jobs: this.work.jobs,
      taken: this.taken,
      held,
      silence,
    };
    const worker = new Worker(new URL('./worker.js', import.meta.url), {
      workerData: setup,
      resourceLimits: THREAD_LIMITS,
    });
    let reason: string | undefined;
    // Counted in ticks, since the clock also runs while the process is suspended.
    const watch = setInterval(() => {
      const seconds = Atomics.add(silence, 0, 1);
      if (seconds < PATIENCE_SECONDS + this.slowestMs / 100) return;
      reason = `it hung for ${seconds} seconds`;
      // Inside a call to the system, a thread cannot even be stopped. So nothing waits for that.
      void worker.removeAllListeners('message').terminate();
      retire(true);
    }, 1000);
    const retire = (hasHung: boolean): void => {
      clearInterval(watch);
      if (!this.workers.delete(worker)) return;
      const at = Atomics.load(held, 0);
      if (at >= 0 && !this.results[at]) {
        reason ??= 'it exited early';
        const message = `The thread that was drawing it stopped (${reason}). Run again, or try --jobs 1.`;
        // A hung one may only have been slow. A dead one may have used up the memory, as its job would here too.
        if (hasHung) this.returned.push(at);
        else this.settle(at, { failure: { message } });
      }
      if (reason) this.control.onWorkerLost?.(reason);
      this.wake();
    };
    worker.on('message', ({ at, result, warnings }: Reply<Outcome>) => {
      for (const warning of warnings) this.workerWarnings.push(warning);
      if (result) this.settle(at, result);
      else this.returned.push(at);
      this.wake();
    });
    worker.on('error', (error) => {
      reason ??= String(error);
    });
    // Node delivers all of a worker's replies before this.
    return worker.on('exit', () => retire(false));
  }

  /** Says whether there were any. */
  async stopWorkers(): Promise<boolean> {
    const workers = [...this.workers];
    this.workers.clear();
    await Promise.all(workers.map((worker) => worker.terminate()));
    return this.threads > 1;
  }
}

/** A worker thread's whole life. */
export function serveJobs(tasks: Task<unknown, unknown>[]): void {
  const { source, taskName, options, jobs, taken, held, silence }: Setup = workerData;
  const send = (reply: Reply<unknown>): void => (parentPort as MessagePort).postMessage(reply);
  const [task] = tasks.filter(({ name }) => name === taskName);
  const store = openStore(source.ready, source.options);
  const runJob = jobRunner(store, task, options);
  watchProgress(() => Atomics.store(silence, 0, 0));
  let warningsSent = 0;
  for (let at = Atomics.add(taken, 0, 1); at < jobs.length; at = Atomics.add(taken, 0, 1)) {
    Atomics.store(held, 0, at);
    Atomics.store(silence, 0, 0);
    // It may have skipped files that other threads can read, so its pictures cannot be trusted.
    const result = ranOutOfFiles() ? undefined : runJob(jobs[at]);
    if (ranOutOfFiles()) {
      Atomics.store(held, 0, -1);
      send({ at, warnings: [] });
      throw new Error('too many files are open');
    }
    send({ at, result, warnings: store.warnings.slice(warningsSent) });
    warningsSent = store.warnings.length;
  }
}
