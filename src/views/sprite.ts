// The picture of a sprite on its own, with its pen as the hotspot.

import type { SpriteSubject } from '../assets/subject.js';
import type { Finding } from '../diagnostics/finding.js';
import { checkLimit, checkPictureSize } from '../diagnostics/limits.js';
import { option } from '../diagnostics/option-names.js';
import type { Picture, Point } from '../formats/picture.js';
import type { SpriteLayer } from '../game/battlefield/drawing.js';
import { layerImage } from '../game/battlefield/drawing.js';
import { type FeatureSprite, spriteLayers } from '../game/battlefield/features.js';
import { type BaseRequest, baseRequest, type Size, sizeOf, timelineOf } from '../look/request.js';
import { TRANSPARENT } from '../model/colors.js';
import { ticksOf } from '../model/texture.js';
import { type Box, contains, unionOf } from '../raster/box.js';
import { scope } from '../raster/memory.js';
import { lcm } from '../script/cycles.js';
import { type Canvas, compose, pictureOn } from './canvas.js';
import { checkPreviewSize, fitInto, fromPreview, layOver, resample } from './preview.js';
import type { Rendering, View } from './view.js';

const ONE_PIXEL: Box = { left: 0, top: 0, width: 1, height: 1 };

export interface SpriteRequest extends BaseRequest<SpriteSubject> {
  view: 'sprite';
  shadow: boolean;
  size: Size | undefined;
}

export const spriteView: View<SpriteRequest> = {
  title: 'a sprite',
  kinds: ['sprite'],
  takes: ['shadow', 'zoom', 'size', 'scale'],
  ignores: ['team', 'samples', 'script', 'shading', 'antialias'],
  checkLimits: checkPreviewSize,
  request(subject, options) {
    const { shadow = false } = options;
    const loops = options.frames === 'loop';
    const timeline = timelineOf(options, loops ? 0 : undefined);
    if (loops) timeline.frames = Math.ceil(cycleTicks(subject.sprite, shadow) / timeline.step);
    return { ...baseRequest(subject, options, timeline), view: 'sprite', shadow, size: sizeOf(options) };
  },
  draw: drawSprite,
};

/** Whole cycles of the body and of its shadow, which keep their own time. */
function cycleTicks({ body, shadow, animating }: FeatureSprite, withShadow: boolean): number {
  const sequences = animating ? [body, withShadow ? shadow : undefined] : [];
  return sequences.map((sequence) => (sequence ? ticksOf(sequence.frames) : 1)).reduce(lcm, 1);
}

function drawSprite({ subject, timeline, shadow, size, zoom, background: tile }: SpriteRequest): Rendering {
  const { colors, file, sprite } = subject;
  const { tick, step, frames } = timeline;
  const shown = shadow ? sprite : { ...sprite, shadow: undefined };
  const stacks = Array.from({ length: frames }, (_, frame) =>
    spriteLayers(shown, tick + frame * step).filter(({ part }) => part.pixels.length > 0),
  );
  const layers = stacks.flat();
  const box = unionOf(layers.map((layer) => layer.box)) ?? ONE_PIXEL;
  checkPictureSize(box.width * zoom, box.height * zoom, file);
  checkLimit('picturePixels', box.width * box.height * zoom * zoom * frames, file);
  const painted = layers.some(({ part }) => part.coverage.includes(1));
  const warnings = painted ? [...subject.warnings] : [...subject.warnings, emptySpriteNote(subject)];
  const fit = size && fitInto(box, size, colors, tile);
  const trace: Rendering['trace'] = (frame) => (x, y) => {
    const point = fit ? fromPreview(fit, x, y) : { x: box.left + x, y: box.top + y };
    const layer = point && stacks[frame].findLast((each) => covers(each, point));
    return layer && [{ type: 'sprite', name: subject.name }, layer.isShadow ? 'shadow' : undefined];
  };

  if (fit) {
    const { canvas, fitScale } = fit;
    checkLimit('picturePixels', canvas.box.width * canvas.box.height * frames);
    const draw = (stack: SpriteLayer[]): Picture =>
      pictureOn(canvas, resample(fit, [inTrueColor(stack, box, colors.palette)]));
    return { pictures: stacks.map(draw), canvas, warnings, trace, fitScale };
  }

  // Over nothing there is no index to mix with, and index 1 stands for a hole.
  const needsAlpha = ({ kind, part }: SpriteLayer): boolean =>
    kind !== 'solid' || part.pixels.some((index, at) => index === TRANSPARENT && part.coverage[at] === 1);
  const format = !tile && layers.some(needsAlpha) ? 'rgba' : 'indexed';
  const canvas: Canvas = { box, hotspot: { x: 0 - box.left, y: 0 - box.top }, format, samples: 1, colors, tile };
  const draw = (stack: SpriteLayer[]): Picture =>
    format === 'rgba'
      ? pictureOn(canvas, inTrueColor(stack, box, colors.palette))
      : scope(() =>
          compose(
            stack.map((layer) => layerImage(layer, 0, 0)),
            canvas,
          ),
        );
  return { pictures: stacks.map(draw), canvas, warnings, trace };
}

function covers({ box, part }: SpriteLayer, { x, y }: Point): boolean {
  return contains(box, x, y) && part.coverage[(y - box.top) * box.width + x - box.left] === 1;
}

function emptySpriteNote({ name, file, definition, sprite: { body, animating } }: SpriteSubject): Finding {
  const entry = `"${definition.get('seqname') ?? ''}"`;
  const cause = !body
    ? `${file} has no entry ${entry} with a frame. Correct its seqname.`
    : animating && !body.loops
      ? `the entry ${entry} of ${file} does not loop, and shows nothing at this tick. Try ${option('tick', 0)}.`
      : `the entry ${entry} of ${file} has only transparent pixels.`;
  const message = `The picture of ${name} is empty: ${cause}`;
  return { rule: 'empty-picture', severity: 'note', message, file };
}

/** What the game would mix with the screen gets half alpha. */
function inTrueColor(stack: readonly SpriteLayer[], canvas: Box, palette: Uint8Array): Uint8Array {
  const pixels = new Uint8Array(canvas.width * canvas.height * 4);
  for (const { part, box, kind } of stack) {
    const corner = (box.top - canvas.top) * canvas.width + box.left - canvas.left;
    part.pixels.forEach((index, at) => {
      if (!part.coverage[at]) return;
      const to = corner + Math.floor(at / box.width) * canvas.width + (at % box.width);
      const entry = index * 4;
      layOver(pixels, to * 4, palette[entry], palette[entry + 1], palette[entry + 2], kind === 'solid' ? 1 : 0.5);
    });
  }
  return pixels;
}
