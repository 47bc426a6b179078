// Imports a small scene over the sample, and tells what the game then shows.

import { openStore } from '../../src/host/store.js';
import { render } from '../../src/library.js';
import { gltfOf, imageOf, type SceneSpec } from './scenes.js';
import { imported, SAMPLE } from './support.js';

export const sample = openStore(SAMPLE);

export const rgbOf = (index: number) => sample.colors.palette.subarray(index * 4, index * 4 + 3);

export async function made(spec: SceneSpec = {}, scale = 1) {
  const result = await imported(gltfOf(spec), sample, 'thing', scale);
  const store = openStore(result.files, { game: [SAMPLE] });
  const subject = store.load('thing');
  const faces = subject.mesh.pieces.flatMap((piece) => piece.faces);
  const said = (rule: string) =>
    result.findings
      .filter((each) => each.rule === rule)
      .map(({ message }) => message)
      .join('\n');
  /** The colours at these points of the ground, in pixels, with the nose toward the viewer. */
  const colorsAt = (...points: number[][]) => {
    const { pixels, width, hotspot = { x: 0, y: 0 } } = render(subject, {});
    return points.map(([x, y]) => [...rgbOf(pixels[(hotspot.y + y) * width + hotspot.x + x])]);
  };
  return { ...result, store, faces, said, colorsAt };
}

export const QUARTERS = [40, 90, 140, 200];
export const QUARTER_COLORS = QUARTERS.map((index) => [...rgbOf(index)]);
export const quartered = imageOf(16, 16, (x, y) => rgbOf(QUARTERS[(y >> 3) * 2 + (x >> 3)]));
export const MIDDLES = [
  [4, 4],
  [12, 4],
  [4, 12],
  [12, 12],
];
