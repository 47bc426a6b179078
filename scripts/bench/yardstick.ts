import { PNG } from 'pngjs';
import type { Subject } from '../../src/assets/subject.js';
import { rgbaOf } from '../../src/formats/picture.js';
import type { Bench } from './bench.js';

const SIDE = 128;

export function loadAll({ store, game }: Bench, kind: 'model' | 'unit'): Subject[] {
  const assets = store.openAssets(game);
  const subjects = assets.list({ kind }).map((name) => assets.load(name, { kind }));
  assets.close();
  return subjects;
}

/** Y is the time that pngjs takes to encode a model's exact picture, centred on a 128×128 RGBA canvas. */
export function yardstick(bench: Bench): { count: number; encodeAll(): void } {
  const canvases = loadAll(bench, 'model').map((model) => {
    const picture = bench.store.render(model);
    const canvas = new PNG({ width: SIDE, height: SIDE });
    const width = Math.min(SIDE, picture.width);
    const height = Math.min(SIDE, picture.height);
    const source = Object.assign(new PNG(picture), { data: Buffer.from(rgbaOf(picture)) });
    const [x, y] = [(picture.width - width) >> 1, (picture.height - height) >> 1];
    PNG.bitblt(source, canvas, x, y, width, height, (SIDE - width) >> 1, (SIDE - height) >> 1);
    return canvas;
  });
  return {
    count: canvases.length,
    encodeAll() {
      for (const canvas of canvases) PNG.sync.write(canvas);
    },
  };
}
