import type { Picture } from '../formats/picture.js';
import { checkLimit } from '../problems/limits.js';
import { type Box, unionOf } from '../raster/box.js';
import { GAME_CAMERA } from '../raster/camera.js';
import { paintedBox } from '../raster/image.js';
import { portraitCamera } from '../raster/portrait.js';
import { drawScaled, type Placement } from '../raster/scaled.js';
import type { Scene } from '../raster/scene.js';
import { type Sketch, sketchScene } from '../raster/sketch.js';
import type { Backdrop } from './background.js';
import { type Canvas, compose } from './compose.js';
import type { Film } from './film.js';
import { largestScale, placeCentered, tighterBounds } from './fit.js';
import type { ThumbnailSettings } from './settings.js';

/** A subject that was a speck in the first drawing is measured well only in the second. */
const MOST_REFITS = 2;
const AROUND_NOTHING: Box = { left: -8, top: -8, width: 16, height: 16 };

/** The scenes drawn anew at one shared scale, which is fitted by the pixels that they paint. */
export function shootThumbnails(
  scenes: readonly Scene[],
  settings: ThumbnailSettings,
  backdrop: Backdrop | undefined,
): Film {
  checkLimit('picturePixels', settings.width * settings.height * scenes.length);
  const units = scenes.map(({ unit }) => unit);
  const camera = settings.view === 'portrait' ? portraitCamera(units, scenes[0].shading) : GAME_CAMERA;
  const sketches = scenes.map((scene) => sketchScene(scene, camera));

  // The faces' corners nearly always give the fit. Holes and cuts show only in a drawing, which is then done again.
  let bounds = unionOf(sketches.map((sketch) => sketch.bounds)) ?? AROUND_NOTHING;
  for (let refits = 0; ; refits++) {
    const placement = placeCentered(bounds, settings);
    const canvas = canvasFor(sketches[0], placement, settings, backdrop);
    const { pictures, painted } = drawAll(sketches, placement, canvas);
    const tighter = painted && refits < MOST_REFITS && tighterBounds(bounds, painted, placement, settings.samples);
    if (!tighter) {
      const fitScale = painted && largestScale(bounds, settings);
      return {
        pictures,
        canvas,
        painted: painted !== undefined,
        fitScale,
        trace: (picture) => drawScaled(sketches[picture], placement, true),
      };
    }
    bounds = tighter;
  }
}

function canvasFor(
  { scene, camera }: Sketch,
  placement: Placement,
  settings: ThumbnailSettings,
  backdrop: Backdrop | undefined,
): Canvas {
  const { width, height, samples } = settings;
  const origin = camera.view(new Int32Array(3));
  const toPixel = (point: number, offset: number): number =>
    Math.round((point * placement.scale + offset) / samples) | 0;
  const needsAlpha = !backdrop && (scene.cloaked || scene.shadow);
  return {
    box: { left: 0, top: 0, width, height },
    hotspot: { x: toPixel(origin[0], placement.x), y: toPixel(origin[1], placement.y) },
    format: samples > 1 || needsAlpha ? 'rgba' : 'indexed',
    samples,
    colors: scene.colors,
    backdrop,
  };
}

function drawAll(
  sketches: readonly Sketch[],
  placement: Placement,
  canvas: Canvas,
): { pictures: Picture[]; painted: Box | undefined } {
  let painted: Box | undefined;
  const pictures = sketches.map((sketch) => {
    const layers = drawScaled(sketch, placement, false);
    painted = unionOf([painted, ...layers.map(({ image }) => paintedBox(image))]);
    return compose(layers, canvas);
  });
  return { pictures, painted };
}
