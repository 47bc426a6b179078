import { Worker } from 'node:worker_threads';
import { watchProgress } from '../diagnostics/progress.js';
import { THREAD_LIMITS } from '../host/address-space.js';
import type { RunControl } from '../host/workers.js';
import type { Invocation } from './command.js';

const STATUSES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

export class Interrupted extends Error {
  constructor(readonly status: number) {
    super('Stopped. Every file that was written is whole.');
  }
}

/**
 * A busy thread hears no signal, so another one waits for Ctrl-C. When that has come, Node puts the system's own handling
 * back, and a second one ends the process wherever it is. npx repeats each Ctrl-C to us at once, and so the first has a
 * short wait for its echo. The outer guard keeps the system out between the two waits.
 */
const CTRL_C_LISTENER = `
  const { workerData: heard } = require('node:worker_threads');
  function untilCtrlC(work) {
    try {
      require('node:vm').runInNewContext('work()', { work }, { breakOnSigint: true });
    } catch {
      Atomics.store(heard, 0, 1);
    }
  }
  untilCtrlC(() => {
    untilCtrlC(() => Atomics.wait(heard, 0, 0));
    untilCtrlC(() => Atomics.wait(heard, 0, 1, 50));
  });`;

/** Without this thread, the main one still hears signals whenever it is idle. */
function listenForCtrlC(heard: Int32Array): Worker | undefined {
  try {
    const listener = new Worker(CTRL_C_LISTENER, { eval: true, workerData: heard, resourceLimits: THREAD_LIMITS });
    // It must not keep alive a run that waits for what never comes.
    listener.on('error', () => {}).unref();
    return listener;
  } catch {
    return undefined;
  }
}

/**
 * While `work` runs, Ctrl-C and the like abort its signal instead of ending the process in the middle of a file. Ctrl-C
 * also stops it at its next step of progress. Work that `isBrief` is spared the cost of that.
 */
export async function interruptible<T>(work: (signal: AbortSignal) => T | Promise<T>, isBrief = false): Promise<T> {
  const controller = new AbortController();
  const stop = (name: keyof typeof STATUSES): void => controller.abort(new Interrupted(STATUSES[name]));
  for (const name of Object.keys(STATUSES)) process.on(name, stop);
  const heard = new Int32Array(new SharedArrayBuffer(4));
  const hasHeard = (): boolean => Atomics.load(heard, 0) === 1;
  const throwIfStopped = (): void => {
    if (hasHeard()) stop('SIGINT');
    controller.signal.throwIfAborted();
  };
  const listener = isBrief ? undefined : listenForCtrlC(heard);
  const ended = listener && new Promise((resolve) => listener.on('exit', resolve));
  void ended?.then(() => hasHeard() && stop('SIGINT'));
  const stopWatching = watchProgress(throwIfStopped);
  try {
    const result = await work(controller.signal);
    // Signals are heard when the event loop polls, and it may not have polled before the first of these turns.
    for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
    throwIfStopped();
    return result;
  } finally {
    stopWatching();
    // Once it has heard Ctrl-C, it ends by itself after the echo.
    listener?.ref();
    if (!hasHeard()) void listener?.terminate();
    await ended;
    for (const name of Object.keys(STATUSES)) process.off(name, stop);
  }
}

/** Runs many jobs under `--jobs`, until they end or Ctrl-C stops them. */
export async function withProgress<T>(
  { options, terminal }: Pick<Invocation, 'options' | 'terminal'>,
  work: (control: RunControl) => Promise<T>,
): Promise<T> {
  let loss: string | undefined;
  const onWorkerLost = (reason: string): void => {
    loss ??= reason;
  };
  try {
    return await interruptible((signal) => work({ threads: options.jobs, signal, onWorkerLost }));
  } finally {
    if (loss) terminal.note(`A worker thread was lost (${loss}), so the run went on with fewer threads.`);
  }
}
