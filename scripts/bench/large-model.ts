import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type PieceSpec, type Triple, write3do } from '../writers/3do.js';
import { type Bench, bestWarmTimes, headingAt, printHeading, printRatio } from './bench.js';
import { printRuns, runBoth } from './child.js';

/** The most faces in any model of a released mod. */
const LARGEST = 2259;
const FACES_A_PIECE = 251;
const ROUNDS = 7;

/** Shows how time and memory grow with a model's faces. */
export function benchLargeModel(bench: Bench): void {
  const textured = bench.builds[1].library.openAssets(bench.game);
  const [texture] = textured.load(textured.list()[0]).model.textures;
  textured.close();

  printHeading('One large structure');
  for (const faces of [LARGEST, LARGEST * 10]) {
    const file = join(bench.scratch, 'large.3do');
    writeFileSync(file, write3do(scaledSphere(faces, texture)));
    const stores = bench.builds.map(({ library }) => library.openAssets(file, { game: [bench.game] }));
    const works = bench.builds.map(({ library: { render, encodePng } }, i) => {
      let step = 0;
      return () => encodePng(render(stores[i].load('large'), { structure: true, heading: headingAt(step++) }));
    });
    printRatio(`${faces} faces: load, draw and encode, warm`, bestWarmTimes(ROUNDS, works), 1);
    for (const store of stores) store.close();
    const runs = runBoth(bench, ROUNDS, ['render', file, '--game', bench.game, '--structure', '-o', 'large.png']);
    printRuns(`${faces} faces: render, the whole process`, runs, 1);
  }
}

/** A ball covered in square scales of one size, so that ten times the faces also paint ten times the pixels. */
function scaledSphere(count: number, texture: string): PieceSpec {
  const scaleAt = (i: number): Triple[] => {
    const [longitude, latitude] = [i * 2.399963, Math.asin((2 * i + 1) / count - 1)];
    return [
      [-1, -1],
      [-1, 1],
      [1, 1],
      [1, -1],
    ].map(([east, north]) => {
      const [a, b] = [longitude + east * 0.04, latitude + north * 0.04];
      return [100 * Math.cos(a) * Math.cos(b), 100 + 100 * Math.sin(b), 100 * Math.sin(a) * Math.cos(b)];
    });
  };
  const children = Array.from({ length: count / FACES_A_PIECE }, (_, piece): PieceSpec => {
    const scales = Array.from({ length: FACES_A_PIECE }, (_, i) => scaleAt(piece * FACES_A_PIECE + i));
    const faces = scales.map((_, i) => ({ corners: [4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3], texture }));
    return { name: `part${piece}`, vertices: scales.flat(), faces };
  });
  return { name: 'ball', children };
}
