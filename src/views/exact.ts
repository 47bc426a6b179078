// The game's own pixels of a model.

import { MODEL_KINDS } from '../assets/kinds.js';
import { checkLimit, checkPictureSize } from '../diagnostics/limits.js';
import type { Picture } from '../formats/picture.js';
import type { DrawCall } from '../game/unit/draw-call.js';
import { drawSubject } from '../game/unit/unit.js';
import type { BackgroundTile } from '../look/background.js';
import { TRANSPARENT } from '../model/colors.js';
import { isSameVector, looksAsBefore } from '../model/pose.js';
import { type Box, union } from '../raster/box.js';
import type { SavedImage } from '../raster/image.js';
import { scope } from '../raster/memory.js';
import { isTranslucent, type ScreenImage, saveScreenImage } from '../raster/screen.js';
import { type Canvas, composeSaved, pictureOn, tracerOver } from './canvas.js';
import { drawModel, type ModelDrawing } from './model/draw.js';
import { buildDrawCall } from './model/draw-calls.js';
import { MODEL_OPTIONS, type ModelRequest, modelRequest } from './model/request.js';
import { simulate } from './model/simulate.js';
import type { View } from './view.js';

export const exactView: View<ModelRequest & { view: 'exact' }> = {
  title: 'the exact picture',
  kinds: MODEL_KINDS,
  takes: [...MODEL_OPTIONS, 'built', 'product', 'submerged', 'zoom', 'size', 'view'],
  request: (subject, options) => Object.assign(modelRequest(subject, options), { view: 'exact' as const }),
  draw: (request) => drawModel(request, (calls) => drawExact(calls, request.zoom, request.background)),
};

/** Runs the scripts once, and then draws the first frame at any heading (0..65535), unzoomed and over nothing. */
export function turntable(request: ModelRequest): (heading: number) => Picture {
  const { states, warnings } = simulate(request);
  return (heading) => {
    const call = buildDrawCall(states[0], { ...request.orientation, heading }, request.appearance);
    return Object.assign(drawExact([call]).pictures[0], { warnings: warnings.concat(request.warnings) });
  };
}

const draw = (call: DrawCall): ScreenImage<SavedImage>[] => scope(() => drawSubject(call).map(saveScreenImage));

/** All pictures share one canvas, aligned by hotspot. `zoom` is only for the limits. */
export function drawExact(calls: readonly DrawCall[], zoom = 1, tile?: BackgroundTile): ModelDrawing {
  const { colors, unit } = calls[0];
  let box: Box = { left: 0, top: 0, width: 0, height: 0 };
  let images: ScreenImage<SavedImage>[] = [];
  const stacks = calls.map((call, at) => {
    images = at > 0 && standsStill(calls[at - 1], call) ? images.map(copyOf) : draw(call);
    for (const { image } of images) box = union(box, image);
    checkPictureSize(box.width * zoom, box.height * zoom, unit.file);
    checkLimit('picturePixels', box.width * box.height * zoom * zoom * calls.length, unit.file);
    return images;
  });

  // With nothing beneath a shadow or cloak there is no index to mix it with, so it becomes half alpha.
  const needsAlpha = !tile && stacks.some((images) => images.some(isTranslucent));
  const hotspot = { x: 0 - box.left, y: 0 - box.top };
  const canvas: Canvas = { box, hotspot, format: needsAlpha ? 'rgba' : 'indexed', samples: 1, colors, tile };
  return {
    painted: stacks.some((images) => images.some(({ image }) => !isBlank(image))),
    pictures: stacks.map((images) => pictureOf(images, canvas)),
    canvas,
    trace: (picture) => tracerOver(draw({ ...calls[picture], traced: true }), canvas),
  };
}

/** For two frames of one animation. What is being built pulses, and a projectile is all live. */
function standsStill({ unit: before }: DrawCall, { unit, cargo, projectile }: DrawCall): boolean {
  if (cargo || projectile || unit.fractionLeft > 0 || before.fractionLeft > 0) return false;
  return isSameVector(unit.turn, before.turn) && looksAsBefore(unit.mesh, unit.pose, before.pose);
}

/** A picture may take its image's colours as they are, and no two may share them. */
const copyOf = ({ image, kind }: ScreenImage<SavedImage>): ScreenImage<SavedImage> => ({
  image: { ...image, colors: image.colors.slice() },
  kind,
});

function pictureOf(images: readonly ScreenImage<SavedImage>[], canvas: Canvas): Picture {
  const { colors } = images[0].image;
  const isAll = images.length === 1 && colors.length === canvas.box.width * canvas.box.height;
  if (isAll && canvas.format === 'indexed' && !canvas.tile) return pictureOn(canvas, colors);
  return composeSaved(images, canvas);
}

/** The middle row is nearly always painted, so the search starts there. */
function isBlank({ colors }: SavedImage): boolean {
  const middle = colors.length >> 1;
  for (let at = middle; at < colors.length; at++) if (colors[at] !== TRANSPARENT) return false;
  for (let at = 0; at < middle; at++) if (colors[at] !== TRANSPARENT) return false;
  return true;
}
