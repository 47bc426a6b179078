import { checkPictureSize } from '../../diagnostics/limits.js';
import { cachedPieces, livePieces, plus, visiblePieces, ZERO } from '../../model/pose.js';
import type { Vector } from '../../model/vector.js';
import { intersection, union } from '../../raster/box.js';
import type { Drawable } from '../../raster/draw.js';
import { assignShadeRows, drawFaces, imageBox, type Pass, type Projection, project } from '../../raster/draw.js';
import {
  BYTE_KEYS,
  COVERAGE_KEYS,
  createImage,
  cutBelow,
  filterDown,
  grown,
  type Image,
  merge,
  NO_KEYS,
  shifted,
  tintBelow,
} from '../../raster/image.js';
import type { ScreenImage } from '../../raster/screen.js';
import { applyConstruction } from './construction.js';
import { type DrawCall, groundKey, type Unit } from './draw-call.js';
import { spriteShadow, unitShadow } from './shadow.js';

/** Draws a subject as the game does, inside a `scope`. The images come in the order in which they go on the screen. */
export function drawSubject(call: DrawCall): ScreenImage[] {
  return call.projectile ? drawProjectile(call) : drawUnit(call);
}

function drawProjectile(call: DrawCall): ScreenImage[] {
  const body = drawDirect(call, call.unit, livePass(call), ZERO);
  const sprite = call.projectile?.shadow;
  return sprite ? [{ image: spriteShadow(call, sprite), kind: 'shadow' }, body] : [body];
}

function drawUnit(call: DrawCall): ScreenImage[] {
  const { unit, cargo } = call;
  const projection = projectUnit(unit);
  let image = drawCachedImage(call, projection, false);
  const images: ScreenImage[] = call.shadow ? [{ image: unitShadow(call, image), kind: 'shadow' }] : [];
  const kind = call.cloaked ? 'cloak' : 'solid';

  if (image.keyMask === NO_KEYS) {
    images.push({ image, kind }, drawDirect(call, unit, livePass(call), ZERO));
    if (!cargo) return images;
    const pass = { pieces: visiblePieces, tick: cargo.unit.busy ? call.tick : 0 };
    return [...images, drawDirect(call, cargo.unit, pass, cargo.position)];
  }

  if (unit.fractionLeft > 0) {
    applyConstruction(image, unit, projection, call);
    // The game then draws all of a mobile unit again. One on its own is shown as on a factory's pad, which escapes that.
    if (call.site && !unit.structure) drawFaces(image, projection, { pieces: visiblePieces, tick: call.tick });
  } else drawFaces(image, projection, livePass(call));
  if (cargo) image = addCargo(image, drawCargoImage(call, cargo.unit), cargo.position, unit.file);
  if (call.depth > 0) tintBelow(image, (call.depth + groundKey(unit.digger)) & 255, call.colors.water);
  if (unit.digger) cutBelow(image, groundKey(true));
  images.push({ image, kind });
  return images;
}

/** The pass that makes the image which the game keeps between frames. Only a structure's is shaded. */
export function drawCachedPieces(
  call: DrawCall,
  image: Image,
  projection: Projection<Unit>,
  pass: Partial<Pass>,
): void {
  const { pieces = cachedPieces } = pass;
  const shade = projection.drawable.structure && call.shading ? call.colors.shade : undefined;
  if (shade) assignShadeRows(projection, pieces);
  drawFaces(image, projection, { pieces, tick: 0, shade, tolerance: pass.tolerance });
}

/** The pass over what is drawn anew each frame. It is never shaded. */
export function livePass({ unit, projectile, tick }: DrawCall): Pass {
  return { pieces: projectile ? visiblePieces : livePieces, tick: projectile || unit.keyPlane || unit.busy ? tick : 0 };
}

const projectUnit = (unit: Unit): Projection<Unit> =>
  project(unit, { kind: 'plain', groundKey: groundKey(unit.digger) });

/** Only here is a structure anti-aliased. */
function drawCachedImage(call: DrawCall, projection: Projection<Unit>, carried: boolean): Image {
  const unit = projection.drawable;
  const whole = carried || unit.fractionLeft > 0;
  const pass = { pieces: whole ? visiblePieces : cachedPieces };
  const box = imageBox(projection, visiblePieces);
  const image = createImage(box, whole || unit.keyPlane ? BYTE_KEYS : NO_KEYS, call.traced);
  if (!(unit.structure && call.antialias)) {
    drawCachedPieces(call, image, projection, pass);
    return image;
  }

  // The doubled image has keys even when the unit's own has none.
  const doubledBox = { left: box.left * 2, top: box.top * 2, width: box.width * 2, height: box.height * 2 };
  const doubled = createImage(doubledBox, BYTE_KEYS, call.traced);
  const view = { kind: 'doubled', groundKey: groundKey(unit.digger) } as const;
  drawCachedPieces(call, doubled, project(unit, view, projection.vertices), pass);
  filterDown(doubled, image, call.colors.blend);
  return image;
}

function drawCargoImage(call: DrawCall, unit: Unit): Image {
  const projection = projectUnit(unit);
  const image = drawCachedImage(call, projection, true);
  if (unit.fractionLeft > 0) applyConstruction(image, unit, projection, call);
  return image;
}

/** Merges a carried unit's image into its carrier's by their keys. Returns the carrier's, grown if need be. */
function addCargo(carrier: Image, cargoAtOrigin: Image, [x, y, z]: Vector, file: string): Image {
  const lift = y >> 16;
  const cargo = shifted(cargoAtOrigin, x >> 16, (-z >> 16) - (lift >> 1));
  const box = union(carrier, cargo);
  checkPictureSize(box.width, box.height, file);
  const image = box.width === carrier.width && box.height === carrier.height ? carrier : grown(carrier, box);
  merge(cargo, image, lift);
  return image;
}

/** What the game draws straight to the screen: in plain order, unshaded and never cloaked. */
export function drawDirect(
  call: Pick<DrawCall, 'site' | 'traced'>,
  unit: Drawable,
  pass: Pass,
  position: Vector,
): ScreenImage {
  const { site } = call;
  const projection = project(unit, { kind: 'direct', position: plus(position, site?.remainder ?? ZERO) });
  const box = imageBox(projection, pass.pieces);
  // No face reaches the last row or column of an image, and so none reaches those of the view.
  const image = createImage(site ? intersection(box, site.clip) : box, COVERAGE_KEYS, call.traced);
  if (image.width > 0 && image.height > 0) drawFaces(image, projection, pass);
  return { image, kind: 'solid' };
}
