import { spawnSync } from 'node:child_process';
import { type Bench, median, printRow, verdict } from './bench.js';
import { runCli } from './child.js';
import { yardstick } from './yardstick.js';

const ROUNDS = 9;

/** Times `batch` from the start of Node to its exit, into an empty folder. Y is measured between the rounds. */
export function benchWholeProcess(bench: Bench): void {
  const y = yardstick(bench);
  y.encodeAll();
  const rounds = Array.from({ length: ROUNDS }, (_, round) => {
    const start = performance.now();
    y.encodeAll();
    const unit = (performance.now() - start) / y.count;
    spawnSync(process.execPath, ['--eval', '0']);
    const idle = performance.now() - start - unit * y.count;
    return { unit, idle, ...runCli(bench, 'batch', bench.game, '--kind', 'model', '-o', `models-${round}`) };
  });
  const unit = median(rounds.map((round) => round.unit));
  const time = median(rounds.map((round) => round.milliseconds));
  console.log(`\nThe whole process, median of ${ROUNDS}, with Y = ${Math.round(unit * 1000)} µs`);
  printRow(
    `batch of ${y.count} models`,
    `${Math.round(time)} ms`,
    `${Math.round(time / unit)} Y`,
    verdict('200 Y', time <= 200 * unit),
  );
  const idle = median(rounds.map((round) => round.idle));
  printRow('of which Node itself, running nothing', `${Math.round(idle)} ms`, `${Math.round(idle / unit)} Y`);
}
