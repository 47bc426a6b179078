import { Bench as Timer } from 'tinybench';
import type { Subject } from '../../src/assets/subject.js';
import type { Look } from '../../src/render/look.js';
import { type Bench, median, printRow, verdict } from './bench.js';
import { loadAll, yardstick } from './yardstick.js';

interface Case {
  label: string;
  subjects: Subject[];
  look: Look;
  encode: boolean;
  /** The target is Y divided by this. */
  target?: number;
}

const ROUNDS = 7;

/** Times one thread, warm. Each draw has a new heading, so that only the loaded subject is reused. */
export function benchDrawing(bench: Bench): void {
  const { render, encodePng } = bench.store;
  const models = loadAll(bench, 'model');
  const units = loadAll(bench, 'unit');
  const cases: Case[] = [
    { label: 'draw', subjects: models, look: {}, encode: false, target: 20 },
    { label: 'draw and encode', subjects: models, look: {}, encode: true, target: 12 },
    {
      label: '--size 256 --samples 1, draw and encode',
      subjects: models,
      look: { size: 256, samples: 1 },
      encode: true,
      target: 2,
    },
    { label: '--structure, draw', subjects: models, look: { structure: true }, encode: false },
    { label: 'scripted units at tick 150, draw', subjects: units, look: {}, encode: false },
    { label: '--size 96, draw and encode', subjects: models, look: { size: 96 }, encode: true },
    {
      label: '--size 96 --view portrait, draw and encode',
      subjects: models,
      look: { size: 96, view: 'portrait' },
      encode: true,
    },
    { label: '--size 256, draw and encode', subjects: models, look: { size: 256 }, encode: true },
  ];

  const timer = new Timer({ time: 500, iterations: 1, warmupTime: 100, warmupIterations: 1, throws: true });
  const y = yardstick(bench);
  timer.add('Y', y.encodeAll);
  let heading = 0;
  for (const { label, subjects, look, encode } of cases) {
    timer.add(label, () => {
      for (const subject of subjects) {
        heading = (heading + 137.508) % 360;
        const picture = render(subject, { ...look, heading });
        if (encode) encodePng(picture);
      }
    });
  }
  // A shared machine's speed drifts, so the cases take turns with Y.
  const rounds = Array.from({ length: ROUNDS }, () => {
    timer.reset();
    return timer.runSync().map(({ result }) => ('latency' in result ? result.latency.mean : Number.NaN));
  });
  const [yTime, ...times] = timer.tasks.map((_, task) => median(rounds.map((means) => means[task])));

  const unit = yTime / y.count;
  console.log(`\nFor each of ${models.length} models or ${units.length} units, with Y = ${Math.round(unit * 1000)} µs`);
  cases.forEach(({ label, subjects, target }, i) => {
    const time = times[i] / subjects.length;
    const inY = time < unit ? `Y/${(unit / time).toFixed(1)}` : `${(time / unit).toFixed(1)} Y`;
    printRow(
      label,
      `${Math.round(time * 1000)} µs`,
      inY,
      ...(target ? [verdict(`Y/${target}`, time <= unit / target)] : []),
    );
  });
}
