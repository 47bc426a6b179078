import { MODEL_KINDS } from '../../assets/kinds.js';
import { checkLimit } from '../../diagnostics/limits.js';
import { option } from '../../diagnostics/option-names.js';
import { tracked } from '../../diagnostics/progress.js';
import type { Picture } from '../../formats/picture.js';
import type { DrawCall } from '../../game/unit/draw-call.js';
import type { BackgroundTile } from '../../look/background.js';
import type { LookOptions } from '../../look/options.js';
import type { Size } from '../../look/request.js';
import { sizeOf } from '../../look/request.js';
import { type Box, unionOf } from '../../raster/box.js';
import { paintedBox } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import { saveScreenImage } from '../../raster/screen.js';
import { type Canvas, compose, tracerOver } from '../canvas.js';
import { drawModel, type ModelDrawing } from '../model/draw.js';
import { MODEL_OPTIONS, type ModelRequest, modelRequest } from '../model/request.js';
import type { View } from '../view.js';
import { drawScaled } from './draw.js';
import { type Grid, largestScale, type Placement, placeCentered, tighterBounds } from './fit.js';
import { type ProjectedUnit, projectUnit } from './project.js';

export type Thumbnail = Grid & Size;

export const thumbnailView: View<ModelRequest & { view: 'thumbnail'; thumbnail: Thumbnail }> = {
  title: 'a thumbnail',
  kinds: MODEL_KINDS,
  chosenBy: { holds: ({ size }) => size, advice: () => `Add ${option('size')}.` },
  takes: [...MODEL_OPTIONS, 'size', 'samples', 'scale', 'view'],
  checkLimits(options) {
    const { width, height, samples } = thumbnailOf(options);
    checkLimit('sampleSide', Math.max(width, height) * samples, undefined, ['size', 'samples']);
  },
  request: (subject, options) => ({
    ...modelRequest(subject, options),
    view: 'thumbnail',
    thumbnail: thumbnailOf(options),
  }),
  draw: (request) => drawModel(request, (calls) => drawThumbnails(calls, request.thumbnail, request.background)),
};

function thumbnailOf(options: LookOptions): Thumbnail {
  const { antialias = true, samples = antialias ? 4 : 1 } = options;
  return { ...(sizeOf(options) as Size), samples };
}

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
function drawThumbnails(
  calls: readonly DrawCall[],
  thumbnail: Thumbnail,
  tile: BackgroundTile | undefined,
): ModelDrawing {
  checkLimit('picturePixels', thumbnail.width * thumbnail.height * calls.length);
  const units = calls.map(projectUnit);

  function drawWithin(bounds: Box, scale?: number): Attempt {
    const placement = placeCentered(bounds, thumbnail, scale ?? largestScale(bounds, thumbnail));
    const canvas = canvasFor(units[0], placement, thumbnail, tile);
    let painted: Box | undefined;
    const pictures = Array.from(tracked('frames', units), (unit) =>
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
    const tighter = tighterBounds(best.bounds, best.painted, best.placement, thumbnail.samples);
    if (!tighter) break;
    best = drawWithin(tighter);
  }

  const fitScale = best.painted && largestScale(best.bounds, thumbnail);
  const { pictures, canvas, placement } =
    fitScale && thumbnail.scale && thumbnail.scale < fitScale ? drawWithin(best.bounds, thumbnail.scale) : best;
  return {
    pictures,
    canvas,
    painted: fitScale !== undefined,
    fitScale,
    trace: (picture) =>
      tracerOver(
        scope(() => drawScaled(units[picture], placement, true).map(saveScreenImage)),
        canvas,
      ),
  };
}

function canvasFor(
  { call }: ProjectedUnit,
  placement: Placement,
  { width, height, samples }: Grid,
  tile: BackgroundTile | undefined,
): Canvas {
  const toPixel = (offset: number): number => Math.round(offset / samples) | 0;
  const needsAlpha = !tile && (call.cloaked || call.shadow);
  return {
    box: { left: 0, top: 0, width, height },
    hotspot: { x: toPixel(placement.x), y: toPixel(placement.y) },
    format: samples > 1 || needsAlpha ? 'rgba' : 'indexed',
    samples,
    colors: call.colors,
    tile,
  };
}
