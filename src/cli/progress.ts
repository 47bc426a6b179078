import type { SingleBar } from 'cli-progress';
import type { RunControl } from '../batch/runner.js';
import type { Invocation } from './command.js';
import { interruptible } from './interrupt.js';

/** Runs many jobs under `--jobs`, with a progress bar on a terminal, until they end or Ctrl-C stops them. */
export async function withProgress<T>(
  { options, terminal }: Pick<Invocation, 'options' | 'terminal'>,
  work: (control: RunControl) => Promise<T>,
): Promise<T> {
  const bar = terminal.showsProgress ? await newBar() : undefined;
  const start = performance.now();
  let started = false;
  const onProgress = (done: number, total: number): void => {
    if (done === 0) return;
    const left = timeLeft(((performance.now() - start) / done) * (total - done));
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

function timeLeft(ms: number): string {
  return ms < 100_000 ? `${Math.ceil(ms / 1000)} s` : `${Math.ceil(ms / 60_000)} min`;
}
