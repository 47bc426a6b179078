import type { Vector } from '../model/mesh.js';
import { addCargo } from './cargo.js';
import { applyConstruction } from './construction.js';
import { cutBelow, tintBelow } from './cuts.js';
import { drawFaces } from './faces.js';
import { cachedPieces, type Figure, livePieces, type PieceFilter, visiblePieces } from './figure.js';
import { filterDown } from './filter.js';
import { BYTE_KEYS, COVERAGE_KEYS, createImage, type Image, NO_KEYS } from './image.js';
import { groundKey, imageBox, project, projectDirect, projectDoubled } from './project.js';
import type { Corners } from './records.js';
import { keptLayer, type Layer, type Scene, type Unit } from './scene.js';
import { beginScene } from './scratch.js';
import { assignShadeRows } from './shade.js';
import { spriteShadow, unitShadow } from './shadow.js';

const ORIGIN: Vector = [0, 0, 0];

/** Draws a scene as the game does. The layers come in the order in which the game puts them on the screen. */
export function drawScene(scene: Scene): Layer[] {
  beginScene(scene.unit.file);
  return (scene.projectile ? drawProjectile(scene) : drawUnit(scene)).map(keptLayer);
}

function drawProjectile(scene: Scene): Layer[] {
  const body = drawDirect(scene, scene.unit, visiblePieces, ORIGIN, scene.tick);
  const sprite = scene.projectile?.shadow;
  return sprite ? [{ image: spriteShadow(scene, sprite), kind: 'shadow' }, body] : [body];
}

function drawUnit(scene: Scene): Layer[] {
  const { unit, cargo } = scene;
  const corners = project(unit.vertices, groundKey(unit.digger));
  let image = drawCachedImage(scene, unit, corners, false);
  const layers: Layer[] = scene.shadow ? [{ image: unitShadow(scene, image), kind: 'shadow' }] : [];
  const kind = scene.cloaked ? 'cloak' : 'solid';

  if (image.keyMask === NO_KEYS) {
    layers.push({ image, kind }, drawDirect(scene, unit, livePieces, ORIGIN, unit.busy ? scene.tick : 0));
    if (cargo)
      layers.push(drawDirect(scene, cargo.unit, visiblePieces, cargo.position, cargo.unit.busy ? scene.tick : 0));
    return layers;
  }

  // An unfinished unit has all its pieces in the cached image already, as on a factory's pad.
  if (unit.fractionLeft > 0) applyConstruction(image, unit, corners, scene.tick);
  else drawFaces(image, unit, corners, { pieces: livePieces, tick: scene.tick });
  if (cargo) image = addCargo(image, drawCargoImage(scene, cargo.unit), cargo.position, unit.file);
  if (scene.depth > 0) tintBelow(image, (scene.depth + groundKey(unit.digger)) & 255, scene.colors.water);
  if (unit.digger) cutBelow(image, groundKey(true));
  layers.push({ image, kind });
  return layers;
}

/** The image that the game keeps between frames. Only here is a structure shaded and anti-aliased. */
function drawCachedImage(scene: Scene, unit: Unit, corners: Corners, carried: boolean): Image {
  const whole = carried || unit.fractionLeft > 0;
  const pieces = whole ? visiblePieces : cachedPieces;
  const box = imageBox(unit, corners, visiblePieces);
  const image = createImage(box, whole || unit.keyPlane ? BYTE_KEYS : NO_KEYS, scene.traced);
  if (!(unit.structure && scene.antialias)) {
    drawCachedPieces(scene, image, unit, corners, pieces);
    return image;
  }

  // The doubled image has keys even when the unit's own has none.
  const doubledBox = { left: box.left * 2, top: box.top * 2, width: box.width * 2, height: box.height * 2 };
  const doubled = createImage(doubledBox, BYTE_KEYS, scene.traced);
  drawCachedPieces(scene, doubled, unit, projectDoubled(unit.vertices, groundKey(unit.digger)), pieces);
  filterDown(doubled, image, scene.colors.blend);
  return image;
}

export function drawCachedPieces(scene: Scene, image: Image, unit: Unit, corners: Corners, pieces: PieceFilter): void {
  const shaded = unit.structure && scene.shading;
  if (shaded) assignShadeRows(unit, corners, pieces);
  drawFaces(image, unit, corners, { pieces, tick: 0, shade: shaded ? scene.colors.shade : undefined });
}

function drawCargoImage(scene: Scene, unit: Unit): Image {
  const corners = project(unit.vertices, groundKey(unit.digger));
  const image = drawCachedImage(scene, unit, corners, true);
  if (unit.fractionLeft > 0) applyConstruction(image, unit, corners, scene.tick);
  return image;
}

/** What the game draws straight to the screen: in plain order, unshaded and never cloaked. */
function drawDirect(scene: Scene, figure: Figure, pieces: PieceFilter, position: Vector, tick: number): Layer {
  const corners = projectDirect(figure.vertices, position);
  const image = createImage(imageBox(figure, corners, pieces), COVERAGE_KEYS, scene.traced);
  drawFaces(image, figure, corners, { pieces, tick });
  return { image, kind: 'direct' };
}
