import { cachedPieces, visiblePieces } from '../../model/pose.js';
import type { Sprite, Traits } from '../../model/traits.js';
import { drawFaces, imageBox, type Pass, project } from '../../raster/draw.js';
import {
  createImage,
  cutBelow,
  eraseUnder,
  type Image,
  loadImage,
  NO_KEYS,
  type SavedImage,
  shifted,
  silhouette,
} from '../../raster/image.js';
import { type DrawCall, groundKey, type Unit } from './draw-call.js';

/** A unit's shadow lies this far to its right. */
export const SHADOW_SHIFT = 5;

/** In a slanted shadow every face darkens the ground, even one that draws nothing itself. */
export const SLANTED_PASS: Pass = { pieces: cachedPieces, tick: 0, color: 0 };

/** Structures get a shadow drawn from their faces; all else gets its own outline. */
export const castsSlanted = (unit: Unit): boolean => unit.structure && !unit.digger;

/** `depth` is how far it is under water. */
export function castsShadow(unit: Unit, traits: Traits, isFeature: boolean, depth: number): boolean {
  if (traits.noShadow) return false;
  if (unit.digger && (unit.keyPlane || unit.fractionLeft > 0)) return true;
  if (castsSlanted(unit)) return !isFeature || depth <= 0;
  return !traits.floats;
}

/** The shadow of a unit, placed on the ground. `cached` is its cached image, as yet untouched. */
export function unitShadow(call: DrawCall, cached: Image): Image {
  const mask = castsSlanted(call.unit) ? slantedMask(call.unit, cached) : silhouetteMask(call, cached);
  return shifted(mask, SHADOW_SHIFT, call.site?.shadowDrop ?? call.altitude >> 1);
}

function slantedMask(unit: Unit, cached: Image): Image {
  const projection = project(unit, { kind: 'slanted' });
  const mask = createImage(imageBox(projection, visiblePieces), NO_KEYS);
  drawFaces(mask, projection, SLANTED_PASS);
  eraseUnder(shifted(mask, SHADOW_SHIFT, 0), cached);
  return mask;
}

function silhouetteMask({ unit, depth }: DrawCall, cached: Image): Image {
  const mask = silhouette(cached);
  if (cached.keyMask === NO_KEYS) return mask;
  if (unit.digger) cutBelow(mask, groundKey(true));
  else if (depth > 0) cutBelow(mask, (depth + groundKey(false)) & 255);
  return mask;
}

/** A projectile's shadow, which lies straight beneath it and keeps its own colours. */
export function placedSprite({ altitude }: DrawCall, { width, height, originX, originY, pixels }: Sprite): SavedImage {
  return { left: -originX, top: (altitude >> 1) - originY, width, height, colors: pixels };
}

export const spriteShadow = (call: DrawCall, sprite: Sprite): Image => loadImage(placedSprite(call, sprite));
