import { TRANSPARENT } from '../model/colors.js';
import type { Sprite } from '../model/traits.js';
import type { Box } from './box.js';
import { cutBelow } from './cuts.js';
import { drawFaces } from './faces.js';
import { cachedPieces, type Figure, visiblePieces } from './figure.js';
import { createImage, forSharedRows, type Image, NO_KEYS, shifted } from './image.js';
import { groundKey, imageBox, projectSlanted } from './project.js';
import type { Corners } from './records.js';
import type { Scene, Unit } from './scene.js';

/** A unit's shadow lies this far to its right. */
export const SHADOW_SHIFT = 5;
const BLACK = 0;

/** Structures get a shadow drawn from their faces; all else gets its own outline. */
export const castsSlanted = (unit: Unit): boolean => unit.structure && !unit.digger;

/** The shadow of a unit, placed on the ground. `cached` is its cached image, as yet untouched. */
export function unitShadow(scene: Scene, cached: Image): Image {
  const mask = castsSlanted(scene.unit) ? slantedMask(scene.unit, cached) : silhouetteMask(scene, cached);
  return shifted(mask, SHADOW_SHIFT, scene.altitude >> 1);
}

function slantedMask(unit: Unit, cached: Image): Image {
  const corners = projectSlanted(unit.vertices);
  const mask = createImage(imageBox(unit, corners, visiblePieces), NO_KEYS, false);
  fillMask(mask, unit, corners);
  eraseUnder(shifted(mask, SHADOW_SHIFT, 0), cached);
  return mask;
}

/** Every face darkens the ground, even one that draws nothing itself. */
export function fillMask(mask: Image, figure: Figure, corners: Corners): void {
  drawFaces(mask, figure, corners, { pieces: cachedPieces, tick: 0, color: BLACK });
}

export function eraseUnder(mask: Image, body: Image): void {
  forSharedRows(mask, body, (at, inBody, length) => {
    for (let i = 0; i < length; i++) if (body.colors[inBody + i] !== TRANSPARENT) mask.colors[at + i] = TRANSPARENT;
  });
}

function silhouetteMask({ unit, depth }: Scene, cached: Image): Image {
  const mask = silhouette(cached);
  if (cached.keyMask === NO_KEYS) return mask;
  if (unit.digger) cutBelow(mask, groundKey(true));
  else if (depth > 0) cutBelow(mask, (depth + groundKey(false)) & 255);
  return mask;
}

export function silhouette(image: Image): Image {
  const mask = createImage(image, image.keyMask, false);
  const { colors } = image;
  for (let at = 0; at < colors.length; at++) if (colors[at] !== TRANSPARENT) mask.colors[at] = BLACK;
  mask.keys.set(image.keys);
  return mask;
}

/** A projectile's shadow, which lies straight beneath it and keeps its own colours. */
export function placedSprite({ altitude }: Scene, sprite: Sprite): Box & Pick<Image, 'colors'> {
  const { width, height, originX, originY, pixels } = sprite;
  return { left: -originX, top: (altitude >> 1) - originY, width, height, colors: pixels };
}

export function spriteShadow(scene: Scene, sprite: Sprite): Image {
  const image = createImage(placedSprite(scene, sprite), NO_KEYS, false);
  image.colors.set(sprite.pixels);
  return image;
}
