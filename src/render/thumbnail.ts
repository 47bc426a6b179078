import type { Picture } from '../formats/picture.js';
import { checkLimit } from '../problems/limits.js';
import { type Box, unionOf } from '../raster/box.js';
import { GAME_CAMERA } from '../raster/camera.js';
import { paintedBox } from '../raster/image.js';
import { portraitCamera } from '../raster/portrait.js';
import { drawScaled, type Placement } from '../raster/scaled.js';
import { keptLayer, type Scene } from '../raster/scene.js';
import { type Sketch, sketchScene } from '../raster/sketch.js';
import type { Backdrop } from './background.js';
import { type Canvas, compose } from './compose.js';
import type { Film } from './film.js';
import { largestScale, placeCentered, tighterBounds } from './fit.js';
import type { ThumbnailSettings } from './settings.js';

/** A subject that was a speck in the first drawing is measured well only in the second. */
const MOST_REFITS = 2;
const AROUND_NOTHING: Box = { left: -8, top: -8, width: 16, height: 16 };

/** One drawing of all the scenes. `bounds` are in game pixels, and `painted` is in samples. */
interface Take {
  bounds: Box;
  placement: Placement;
  canvas: Canvas;
  pictures: Picture[];
  painted: Box | undefined;
}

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

  function shootWithin(bounds: Box, scale?: number): Take {
    const placement = placeCentered(bounds, settings, scale ?? largestScale(bounds, settings));
    const canvas = canvasFor(sketches[0], placement, settings, backdrop);
    return { bounds, placement, canvas, ...drawAll(sketches, placement, canvas) };
  }

  // The faces' corners nearly always give the fit. Holes and cuts show only in a drawing, which is then done again.
  let take = shootWithin(unionOf(sketches.map(({ bounds }) => bounds)) ?? AROUND_NOTHING);
  for (let refits = 0; take.painted && refits < MOST_REFITS; refits++) {
    const tighter = tighterBounds(take.bounds, take.painted, take.placement, settings.samples);
    if (!tighter) break;
    take = shootWithin(tighter);
  }
  const fitScale = take.painted && largestScale(take.bounds, settings);
  const { pictures, canvas, placement } =
    fitScale && settings.scale && settings.scale < fitScale ? shootWithin(take.bounds, settings.scale) : take;
  return {
    pictures,
    canvas,
    painted: fitScale !== undefined,
    fitScale,
    trace: (picture) => drawScaled(sketches[picture], placement, true).map(keptLayer),
  };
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
): Pick<Take, 'pictures' | 'painted'> {
  let painted: Box | undefined;
  const pictures = sketches.map((sketch) => {
    const layers = drawScaled(sketch, placement, false);
    painted = unionOf([painted, ...layers.map(({ image }) => paintedBox(image))]);
    return compose(layers, canvas);
  });
  return { pictures, painted };
}
