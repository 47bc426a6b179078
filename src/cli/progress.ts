import { createRequire } from 'node:module';
import type { SingleBar } from 'cli-progress';
import { type Stage, watchProgress } from '../diagnostics/progress.js';

/** Work that is over sooner shows nothing. */
const BAR_SECONDS = { first: 0.25, next: 0.1 };
const LOG_SECONDS = { first: 30, next: 30 };

let bar: SingleBar | undefined;

/** Call before writing to the terminal. The bar comes back with the next step. */
export function hideBar(): void {
  bar?.stop();
}

/** While `work` runs, shows how far it has come: as a bar, or else now and then as a line of the log. */
export async function showingProgress<T>(work: () => Promise<T>): Promise<T> {
  const asBar = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const { first, next } = asBar ? BAR_SECONDS : LOG_SECONDS;
  let outermost: Stage | undefined;
  let started = 0;
  let due = process.uptime() + first;
  const stopWatching = watchProgress((stages) => {
    const now = process.uptime();
    if (stages[0] !== outermost) [outermost, started] = [stages[0], now];
    // Of one picture, only the steps within say anything.
    const shown = stages.filter(({ total }) => total > 1);
    if (now < due || shown.length === 0) return;
    due = now + next;
    const share = stages.reduceRight((within, { done, total }) => (done + within) / total, 0);
    const counts = shown.map(({ what, done, total }) => `${done}/${total} ${what}`).join(', ');
    const text = counts + timeLeft(now - started, share);
    if (asBar) drawBar(share, text);
    else process.stderr.write(`Still working: ${text}.\n`);
  });
  try {
    return await work();
  } finally {
    stopWatching();
    hideBar();
  }
}

function timeLeft(spent: number, share: number): string {
  if (spent < 1 || share === 0) return '';
  const seconds = (spent * (1 - share)) / share;
  return seconds < 100 ? `, ${Math.ceil(seconds)} s left` : `, ${Math.ceil(seconds / 60)} min left`;
}

function drawBar(share: number, text: string): void {
  if (!bar) {
    // The work is not waiting for us, so an import would come too late.
    const { SingleBar, Presets }: typeof import('cli-progress') = createRequire(import.meta.url)('cli-progress');
    const options = { format: '{bar} {text}', barsize: 24, fps: 100, clearOnComplete: true, linewrap: true };
    bar = new SingleBar(options, Presets.shades_classic);
  }
  if (bar.isActive) bar.update(share, { text });
  else bar.start(1, share, { text });
}
