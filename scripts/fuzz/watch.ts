import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

export const CASE_SECONDS = 10;
/** Of the whole process, so that buffers count as well as the heap. */
export const MEMORY_MEGABYTES = 1024;
const WATCH_MILLISECONDS = 50;

export interface Run {
  /** The bundled worker. */
  program: string;
  format: string;
  runSeed: number;
  cases: number;
  scratch: string;
}

/** What a worker is given. It goes on from `counters.done`, which can be read even while it hangs. */
export interface Stint extends Run {
  counters: Record<'done' | 'results' | 'ownErrors' | 'slowestMicroseconds', Int32Array>;
}

export interface Failure {
  kind: 'crash' | 'hang' | 'memory';
  number: number;
  cause: string;
}

export interface Tally {
  results: number;
  ownErrors: number;
  failures: Failure[];
  slowestMilliseconds: number;
  peakMegabytes: number;
}

/** Runs the cases in a worker. One that passes a cap is ended, and a new one goes on from the next case. */
export async function runWatched(run: Run): Promise<Tally> {
  const counter = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));
  const counters = { done: counter(), results: counter(), ownErrors: counter(), slowestMicroseconds: counter() };
  const seen = { failures: [] as Failure[], peakMegabytes: 0 };
  while (counters.done[0] < run.cases) await watchStint({ ...run, counters }, seen);
  const slowestMilliseconds = counters.slowestMicroseconds[0] / 1000;
  return { ...seen, results: counters.results[0], ownErrors: counters.ownErrors[0], slowestMilliseconds };
}

/** Not the clock's, so that a machine that sleeps or is busy shows no hang. */
const cpuSeconds = (): number => process.cpuUsage().user / 1e6;

async function watchStint(stint: Stint, seen: Pick<Tally, 'failures' | 'peakMegabytes'>): Promise<void> {
  const worker = new Worker(stint.program, { workerData: stint, execArgv: [] });
  worker.on('message', (failure: Failure) => seen.failures.push(failure));
  let current = { number: -1, start: 0 };

  function stop(kind: Failure['kind'], cause: string): void {
    clearInterval(watch);
    seen.failures.push({ kind, number: current.number, cause });
    void worker.terminate();
  }

  const watch = setInterval(() => {
    const number = Atomics.load(stint.counters.done, 0);
    if (number !== current.number) current = { number, start: cpuSeconds() };
    const megabytes = process.memoryUsage.rss() / 2 ** 20;
    seen.peakMegabytes = Math.max(seen.peakMegabytes, megabytes);
    if (megabytes > MEMORY_MEGABYTES) stop('memory', `It took more than ${MEMORY_MEGABYTES} MiB.`);
    else if (cpuSeconds() - current.start > CASE_SECONDS) stop('hang', `It ran for more than ${CASE_SECONDS} s.`);
  }, WATCH_MILLISECONDS);

  await once(worker, 'exit').finally(() => clearInterval(watch));
  stint.counters.done[0] = Math.max(stint.counters.done[0], current.number + 1);
}
