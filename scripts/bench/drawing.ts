import type { Look } from '../../src/index.js';
import { type Bench, type Build, bestWarmTimes, headingAt, printHeading, printRatio } from './bench.js';

interface Case {
  label: string;
  look: Look;
  /** What the release draws, if it has no such look. */
  releaseLook?: Look;
  kind?: 'unit';
  encode?: boolean;
  rounds: number;
  target?: number;
}

const CASES: Case[] = [
  { label: 'a model', look: {}, rounds: 60, target: 2.5 },
  { label: 'a model as a structure', look: { structure: true }, rounds: 30, target: 2.5 },
  { label: '--size 256', look: { size: 256 }, rounds: 5, target: 3 },
  {
    label: "--size 96 --view showcase, to the release's portrait",
    look: { size: 96, view: 'showcase' },
    releaseLook: { size: 96, view: 'portrait' },
    rounds: 4,
    target: 1,
  },
  { label: '--size 96 --view portrait', look: { size: 96, view: 'portrait' }, rounds: 3 },
  { label: 'a unit, with its script run to tick 150', look: {}, kind: 'unit', rounds: 20 },
  { label: 'a model, drawn and encoded as PNG', look: {}, encode: true, rounds: 20 },
];

/** Times one thread, warm. Each draw has a new heading, so that only the loaded subject is reused. */
export function benchDrawing({ builds, game }: Bench): void {
  const [release, current] = builds;
  printHeading('Drawing, warm, for each subject');
  for (const { label, look, releaseLook = look, kind = 'model', encode, rounds, target } of CASES) {
    let count = 0;
    const drawAll = ({ library }: Build, own: Look): (() => void) => {
      const assets = library.openAssets(game);
      const subjects = assets.list({ kind }).map((name) => assets.load(name, { kind }));
      assets.close();
      count = subjects.length;
      let step = 0;
      return () => {
        for (const subject of subjects) {
          const picture = library.render(subject, { heading: headingAt(step++), ...own });
          if (encode) library.encodePng(picture);
        }
      };
    };
    const times = bestWarmTimes(rounds, [drawAll(release, releaseLook), drawAll(current, look)]);
    const each = times.map((time) => time / count);
    printRatio(label, each, target);
  }
}
