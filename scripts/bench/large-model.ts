import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type PieceSpec, type Triple, write3do } from '../writers/3do.js';
import { type Bench, median, printRow, verdict } from './bench.js';
import { runCli } from './child.js';

/** The most faces in any model of a released mod. */
const LARGEST = 2259;
const FACES_A_PIECE = 251;
const ROUNDS = 9;

/** Shows whether time and memory grow in proportion to a model's faces. */
export function benchLargeModel(bench: Bench): void {
  const { openAssets, render, encodePng } = bench.store;
  const textured = openAssets(bench.game);
  const [texture] = textured.load(textured.list()[0]).model.textures;
  textured.close();

  console.log('\nOne large structure: load, draw and encode, warm; and peak memory of the whole process');
  const [small, large] = [1, 10].map((times) => {
    const file = join(bench.scratch, `large${times}.3do`);
    writeFileSync(file, write3do(scaledSphere(LARGEST * times, texture)));
    const assets = openAssets(file, { game: [bench.game] });
    const rounds = Array.from({ length: ROUNDS }, (_, round) => {
      const start = performance.now();
      encodePng(render(assets.load(`large${times}`), { structure: true, heading: round * 10 }));
      return performance.now() - start;
    });
    assets.close();
    const milliseconds = median(rounds);
    const { megabytes } = runCli(bench, 'render', file, '--game', bench.game, '--structure', '-o', 'large.png');
    printRow(`${LARGEST * times} faces`, `${milliseconds.toFixed(1)} ms`, `${Math.round(megabytes)} MB`);
    return { milliseconds, megabytes };
  });
  const ratios = [large.milliseconds / small.milliseconds, large.megabytes / small.megabytes];
  printRow('ratio', ...ratios.map((ratio) => ratio.toFixed(1)), verdict('about 10', Math.max(...ratios) < 12));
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
