// The picture of a sprite on its own, with its pen as the hotspot.

import type { LoadedSubject } from '../assets/subject.js';
import type { Finding } from '../diagnostics/finding.js';
import { checkLimit, checkPictureSize } from '../diagnostics/limits.js';
import type { Picture, Point } from '../formats/picture.js';
import { type FeatureSprite, type SpriteLayer, spriteImage, spriteLayers } from '../game/features.js';
import { TRANSPARENT } from '../model/colors.js';
import { type Box, unionOf } from '../raster/box.js';
import { scope } from '../raster/memory.js';
import type { BackgroundTile } from './background.js';
import { type Canvas, compose, pictureOn, type Renderer, type RenderResult } from './compose.js';
import { fitInto, fromPreview, layOver, resample } from './resample.js';
import type { Settings } from './settings.js';

const ONE_PIXEL: Box = { left: 0, top: 0, width: 1, height: 1 };

export function spriteRenderer(
  subject: LoadedSubject,
  { tick, step, frames, shadow, zoom, thumbnail }: Settings,
  tile: BackgroundTile | undefined,
): Renderer {
  const { colors, files } = subject;
  const sprite = subject.sprite as FeatureSprite;
  const about = { warnings: [...subject.warnings], whyEmpty: () => emptySpriteNote(subject, sprite) };
  const shown = shadow ? sprite : { ...sprite, shadow: undefined };
  const stacks = Array.from({ length: frames }, (_, frame) =>
    spriteLayers(shown, tick + frame * step).filter(({ part }) => part.pixels.length > 0),
  );
  const layers = stacks.flat();
  const box = unionOf(layers.map((layer) => layer.box)) ?? ONE_PIXEL;
  checkPictureSize(box.width * zoom, box.height * zoom, files.model);
  checkLimit('picturePixels', box.width * box.height * zoom * zoom * frames, files.model);
  const painted = layers.some(({ part }) => part.coverage.includes(1));
  const fit = thumbnail && fitInto(box, thumbnail, colors, tile);
  const originAt: RenderResult['originAt'] = (frame, x, y) => {
    const point = fit ? fromPreview(fit, x, y) : { x: box.left + x, y: box.top + y };
    const layer = point && stacks[frame].findLast((each) => covers(each, point));
    return layer && [{ type: 'sprite', name: subject.name }, layer.isShadow ? 'shadow' : undefined];
  };
  const result = { painted, trace: () => [], originAt };

  if (fit) {
    const { canvas, fitScale } = fit;
    checkLimit('picturePixels', canvas.box.width * canvas.box.height * frames);
    const draw = (stack: SpriteLayer[]): Picture =>
      pictureOn(canvas, resample(fit, [inTrueColor(stack, box, colors.palette)]));
    return { ...about, draw: () => ({ ...result, canvas, fitScale, pictures: stacks.map(draw) }) };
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
            stack.map((layer) => spriteImage(layer, 0, 0)),
            canvas,
          ),
        );
  return { ...about, draw: () => ({ ...result, canvas, pictures: stacks.map(draw) }) };
}

function covers({ box: { left, top, width, height }, part }: SpriteLayer, { x, y }: Point): boolean {
  const isInside = x >= left && y >= top && x < left + width && y < top + height;
  return isInside && part.coverage[(y - top) * width + x - left] === 1;
}

function emptySpriteNote({ name, files, definition }: LoadedSubject, { body, animating }: FeatureSprite): Finding {
  const entry = `"${definition.get('seqname') ?? ''}"`;
  const cause = !body
    ? `${files.model} has no entry ${entry} with a frame. Correct its seqname.`
    : animating && !body.loops
      ? `the entry ${entry} of ${files.model} does not loop, and shows nothing at this tick. Try --tick 0.`
      : `the entry ${entry} of ${files.model} has only transparent pixels.`;
  const message = `The picture of ${name} is empty: ${cause}`;
  return { rule: 'empty-picture', severity: 'note', message, file: files.model };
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
