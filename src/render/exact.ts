import { checkLimit, checkPictureSize } from '../problems/limits.js';
import { type Box, union } from '../raster/box.js';
import { isBlank } from '../raster/image.js';
import { isTranslucent, type Layer, type Scene } from '../raster/scene.js';
import { drawScene } from '../raster/unit.js';
import type { Backdrop } from './background.js';
import { type Canvas, compose } from './compose.js';
import type { Film } from './film.js';

/** The game's own pixels. All pictures share one canvas, aligned by hotspot. */
export function shootExact(scenes: readonly Scene[], zoom: number, backdrop: Backdrop | undefined): Film {
  const { colors, unit } = scenes[0];
  const stacks: Layer[][] = [];
  let box: Box = { left: 0, top: 0, width: 0, height: 0 };
  for (const scene of scenes) {
    const layers = drawScene(scene);
    for (const { image } of layers) box = union(box, image);
    checkPictureSize(box.width * zoom, box.height * zoom, unit.file);
    checkLimit('picturePixels', box.width * box.height * zoom * zoom * scenes.length, unit.file);
    stacks.push(layers);
  }

  // With nothing beneath a shadow or cloak there is no index to mix it with, so it becomes half alpha.
  const needsAlpha = !backdrop && stacks.some((layers) => layers.some(isTranslucent));
  const hotspot = { x: 0 - box.left, y: 0 - box.top };
  const canvas: Canvas = { box, hotspot, format: needsAlpha ? 'rgba' : 'indexed', samples: 1, colors, backdrop };
  return {
    painted: stacks.some((layers) => layers.some(({ image }) => !isBlank(image))),
    pictures: stacks.map((layers) => compose(layers, canvas)),
    canvas,
    trace: (picture) => drawScene({ ...scenes[picture], traced: true }),
  };
}
