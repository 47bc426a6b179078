import { parentPort, workerData } from 'node:worker_threads';
import { numberedCase, runCase } from './cases.js';
import type { Stint } from './watch.js';

const { format, runSeed, cases, scratch, counters } = workerData as Stint;

for (; counters.done[0] < cases; Atomics.add(counters.done, 0, 1)) {
  const number = counters.done[0];
  const each = numberedCase(format, runSeed, number);
  const before = process.cpuUsage();
  try {
    counters[await runCase(each, scratch)][0]++;
  } catch (error) {
    parentPort?.postMessage({ kind: 'crash', number, cause: (error as Error)?.stack ?? String(error) });
  }
  const { user, system } = process.cpuUsage(before);
  counters.slowestMicroseconds[0] = Math.max(counters.slowestMicroseconds[0], user + system);
}
