import type { SingleBar } from 'cli-progress';
import type { RunControl } from '../host/workers.js';
import type { Invocation } from './command.js';

const STATUSES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

export class Interrupted extends Error {
  constructor(readonly status: number) {
    super('Stopped. Every file that was written is whole.');
  }
}

/** While `work` runs, Ctrl-C and the like abort its signal instead of ending the process in the middle of a file. */
export async function interruptible<T>(work: (signal: AbortSignal) => T | Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stop = (name: keyof typeof STATUSES): void => controller.abort(new Interrupted(STATUSES[name]));
  for (const name of Object.keys(STATUSES)) process.on(name, stop);
  try {
    const result = await work(controller.signal);
    // Signals are heard when the event loop polls, and it may not have polled before the first of these turns.
    for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
    controller.signal.throwIfAborted();
    return result;
  } finally {
    for (const name of Object.keys(STATUSES)) process.off(name, stop);
  }
}

/** Runs many jobs under `--jobs`, with a progress bar on a terminal, until they end or Ctrl-C stops them. */
export async function withProgress<T>(
  { options, terminal }: Pick<Invocation, 'options' | 'terminal'>,
  work: (control: RunControl) => Promise<T>,
): Promise<T> {
  const bar = terminal.showsProgress ? await newBar() : undefined;
  const start = process.uptime();
  let started = false;
  const onProgress = (done: number, total: number): void => {
    if (done === 0) return;
    const left = timeLeft(((process.uptime() - start) / done) * (total - done));
    if (started) bar?.update(done, { left });
    else bar?.start(total, done, { left });
    started = true;
  };
  let loss: string | undefined;
  const onWorkerLost = (reason: string): void => {
    loss ??= reason;
  };
  try {
    return await interruptible((signal) => work({ threads: options.jobs, signal, onProgress, onWorkerLost }));
  } finally {
    bar?.stop();
    if (loss) terminal.note(`A worker thread was lost (${loss}), so the run went on with fewer threads.`);
  }
}

async function newBar(): Promise<SingleBar> {
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const format = '{bar} {value}/{total}, {left} left';
  return new SingleBar({ format, barsize: 30, clearOnComplete: true, linewrap: true }, Presets.shades_classic);
}

function timeLeft(seconds: number): string {
  return seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.ceil(seconds / 60)} min`;
}
