import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { AssetOptions } from '../assets/store.js';
import { openStore } from '../assets/store.js';
import type { Finding } from '../diagnostics/finding.js';
import { ranOutOfFiles } from '../node/disk.js';
import type { Job, JobResult } from './job.js';
import { type Order, performer } from './tasks.js';

/** What a worker is started with. After that, it is sent lists of jobs. */
export interface Setup {
  source: { path: string; options: AssetOptions };
  order: Order;
}

export type Reply<Outcome> =
  | { type: 'ready' }
  /** It may have skipped files that other threads can read, so its pictures cannot be trusted. */
  | { type: 'out-of-files' }
  /** One for each job, in order. `warnings` are about the source as a whole, and new since the last reply. */
  | { type: 'result'; result: JobResult<Outcome>; warnings: Finding[] };

const port = parentPort as MessagePort;
const { source, order }: Setup = workerData;
const store = openStore(source.path, source.options);
const perform = performer(store, order);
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
    const result = perform(job);
    const warnings = store.warnings.slice(warningsSent);
    warningsSent += warnings.length;
    send({ type: 'result', result, warnings });
  }
});
