import { checkLimit } from '../diagnostics/limits.js';
import type { Picture } from '../formats/picture.js';
import type { DrawCall } from '../game/draw-call.js';
import { type Box, unionOf } from '../raster/box.js';
import { paintedBox } from '../raster/image.js';
import { scope } from '../raster/memory.js';
import { saveScreenImage } from '../raster/screen.js';
import { drawScaled } from '../thumbnail/draw.js';
import { type Grid, largestScale, type Placement, placeCentered, tighterBounds } from '../thumbnail/fit.js';
import { type ProjectedUnit, projectUnits } from '../thumbnail/project.js';
import type { BackgroundTile } from './background.js';
import { type Canvas, compose, type RenderResult } from './compose.js';
import type { ThumbnailSettings } from './settings.js';

/** A subject that was a speck in the first drawing is measured well only in the second. */
const MOST_REFITS = 2;
const AROUND_NOTHING: Box = { left: -8, top: -8, width: 16, height: 16 };

/** One drawing of all the calls. `bounds` are in game pixels, and `painted` is in samples. */
interface Attempt {
  bounds: Box;
  placement: Placement;
  canvas: Canvas;
  pictures: Picture[];
  painted: Box | undefined;
}

/** The calls drawn anew at one shared scale, which is fitted by the pixels that they paint. */
export function renderThumbnails(
  calls: readonly DrawCall[],
  settings: ThumbnailSettings,
  tile: BackgroundTile | undefined,
): RenderResult {
  checkLimit('picturePixels', settings.width * settings.height * calls.length);
  const units = projectUnits(calls, settings.view === 'portrait');

  function drawWithin(bounds: Box, scale?: number): Attempt {
    const placement = placeCentered(bounds, settings, scale ?? largestScale(bounds, settings));
    const canvas = canvasFor(units[0], placement, settings, tile);
    let painted: Box | undefined;
    const pictures = units.map((unit) =>
      scope(() => {
        const images = drawScaled(unit, placement, false);
        painted = unionOf([painted, ...images.map(({ image }) => paintedBox(image))]);
        return compose(images, canvas);
      }),
    );
    return { bounds, placement, canvas, pictures, painted };
  }

  // The faces' corners nearly always give the fit. Holes and cuts show only in a drawing, which is then done again.
  let best = drawWithin(unionOf(units.map(({ bounds }) => bounds)) ?? AROUND_NOTHING);
  for (let refits = 0; best.painted && refits < MOST_REFITS; refits++) {
    const tighter = tighterBounds(best.bounds, best.painted, best.placement, settings.samples);
    if (!tighter) break;
    best = drawWithin(tighter);
  }

  const fitScale = best.painted && largestScale(best.bounds, settings);
  const { pictures, canvas, placement } =
    fitScale && settings.scale && settings.scale < fitScale ? drawWithin(best.bounds, settings.scale) : best;
  return {
    pictures,
    canvas,
    painted: fitScale !== undefined,
    fitScale,
    trace: (picture) => scope(() => drawScaled(units[picture], placement, true).map(saveScreenImage)),
  };
}

function canvasFor(
  { call, camera }: ProjectedUnit,
  placement: Placement,
  { width, height, samples }: Grid,
  tile: BackgroundTile | undefined,
): Canvas {
  const origin = camera.view(new Int32Array(3));
  const toPixel = (point: number, offset: number): number =>
    Math.round((point * placement.scale + offset) / samples) | 0;
  const needsAlpha = !tile && (call.cloaked || call.shadow);
  return {
    box: { left: 0, top: 0, width, height },
    hotspot: { x: toPixel(origin[0], placement.x), y: toPixel(origin[1], placement.y) },
    format: samples > 1 || needsAlpha ? 'rgba' : 'indexed',
    samples,
    colors: call.colors,
    tile,
  };
}
