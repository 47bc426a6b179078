import type { MessagePort, Worker } from 'node:worker_threads';
import { TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { ranOutOfFiles } from './disk.js';
import { type Job, type JobResult, jobRunner, type OpenSource, type Task } from './jobs.js';
import { openStore } from './store.js';
import { removeTemporaries } from './write.js';

export interface RunControl {
  /** How many threads draw, this one included. By default, workers start only when they are worth it. */
  threads?: number;
  /** Stops the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
  /** A worker failed to start or died. The run goes on without it. */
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

/** What a worker is started with. After that, it is sent lists of jobs. */
interface Setup {
  source: Pick<OpenSource, 'ready' | 'options'>;
  taskName: string;
  options: unknown;
}

type Reply<Outcome> =
  | { type: 'ready' }
  /** It may have skipped files that other threads can read, so its pictures cannot be trusted. */
  | { type: 'out-of-files' }
  /** One for each job, in order. `warnings` are about the source as a whole, and new since the last reply. */
  | { type: 'result'; result: JobResult<Outcome>; warnings: Finding[] };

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

// A short run loads neither threads nor `performance`, each of which takes as long as ten pictures.
const threadsModule = (): typeof import('node:worker_threads') => process.getBuiltinModule('node:worker_threads');
const now = (): number => process.uptime() * 1000;

/** Does a task to each job. */
export async function runJobs<Options, Outcome>(
  source: OpenSource,
  work: Work<Options, Outcome>,
  control: RunControl = {},
): Promise<Finished<Outcome>> {
  const run = new Run(source, work, control);
  try {
    return await run.finish();
  } finally {
    if (await run.stopWorkers()) work.folders.forEach(removeTemporaries);
  }
}

/** This thread and the workers take jobs from the front of one queue. What a lost worker held falls to this thread. */
class Run<Options, Outcome> {
  private readonly results: JobResult<Outcome>[];
  private readonly workerWarnings: Finding[] = [];
  /** A worker must repeat what this process has done so far: start, mount the source and read its definitions. */
  private readonly workerStartMs = now();
  private workers: Worker[] | undefined;
  /** The positions of the jobs that lost workers held. */
  private readonly returned: number[] = [];
  private taken = 0;
  private done = 0;
  private stopped = false;
  private msPerJob = Number.POSITIVE_INFINITY;
  private wake = (): void => {};

  constructor(
    private readonly source: OpenSource,
    private readonly work: Work<Options, Outcome>,
    private readonly control: RunControl,
  ) {
    this.results = new Array(work.jobs.length);
  }

  async finish(): Promise<Finished<Outcome>> {
    const { signal } = this.control;
    const runJob = jobRunner(this.source.store, this.work.task, this.work.options);
    signal?.addEventListener('abort', () => this.wake(), { once: true });
    while (this.done < this.work.jobs.length && !signal?.aborted) {
      if (this.hasWork) {
        if (!this.workers) this.startWorkers(this.workersWanted());
        this.drawSlice(runJob);
        await new Promise(setImmediate);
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
    return this.work.jobs.length - this.taken;
  }

  private get hasWork(): boolean {
    return this.left > 0 || this.returned.length > 0;
  }

  private drawSlice(runJob: (job: Job) => JobResult<Outcome>): void {
    const doneBefore = this.done;
    const start = now();
    do {
      const at = this.returned.shift() ?? this.taken++;
      const result = runJob(this.work.jobs[at]);
      if (ranOutOfFiles()) throw new TaRasterError('io', OUT_OF_FILES);
      this.settle(at, result);
    } while (this.hasWork && now() - start < SLICE_MS);
    this.msPerJob = (now() - start) / (this.done - doneBefore);
  }

  private settle(at: number, result: JobResult<Outcome>): void {
    this.results[at] = result;
    this.done++;
    this.control.onProgress?.(this.done, this.work.jobs.length);
    this.wake();
  }

  private workersWanted(): number {
    const { threads } = this.control;
    if (threads !== undefined) return Math.min(threads, this.left) - 1;
    if (this.done === 0 || now() - this.workerStartMs < WARM_UP_MS) return 0;
    const worthwhile = Math.floor((this.left * this.msPerJob) / (this.workerStartMs + WARM_UP_MS));
    const cores = process.getBuiltinModule('node:os').availableParallelism();
    return Math.min(worthwhile, this.left, cores, MOST_THREADS_UNASKED) - 1;
  }

  private startWorkers(count: number): void {
    if (count <= 0) return;
    const { ready, options } = this.source;
    const workerData: Setup = { source: { ready, options }, taskName: this.work.task.name, options: this.work.options };
    const { Worker } = threadsModule();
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
        worker.postMessage(chunk.map((at) => this.work.jobs[at]));
      }
    };
    worker.on('message', (reply: Reply<Outcome>) => {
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

/** A worker thread's whole life. */
export function serveJobs(tasks: Task<unknown, unknown>[]): void {
  const { parentPort, workerData } = threadsModule();
  const port = parentPort as MessagePort;
  const { source, taskName, options }: Setup = workerData;
  const [task] = tasks.filter(({ name }) => name === taskName);
  const store = openStore(source.ready, source.options);
  const runJob = jobRunner(store, task, options);
  let warningsSent = 0;

  function send(reply: Reply<unknown>): void {
    if (ranOutOfFiles()) {
      port.postMessage({ type: 'out-of-files' } satisfies Reply<unknown>);
      throw new Error('too many files are open');
    }
    port.postMessage(reply);
  }

  send({ type: 'ready' });
  port.on('message', (jobs: Job[]) => {
    for (const job of jobs) {
      const result = runJob(job);
      const warnings = store.warnings.slice(warningsSent);
      warningsSent += warnings.length;
      send({ type: 'result', result, warnings });
    }
  });
}
