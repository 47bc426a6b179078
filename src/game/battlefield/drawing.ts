// The things that a frame is made of: sprites, models and lines, each at its place on the map.

import type { SpriteFrame, SpritePart } from '../../formats/gaf.js';
import type { Point } from '../../formats/picture.js';
import type { PosedMesh } from '../../model/pose.js';
import { visiblePieces, ZERO } from '../../model/pose.js';
import { byAxis, type Vector } from '../../model/vector.js';
import type { Box } from '../../raster/box.js';
import { boxBetween, intersection, unionOf } from '../../raster/box.js';
import type { Drawable } from '../../raster/draw.js';
import { posedVertices } from '../../raster/draw.js';
import type { Image, Thing } from '../../raster/image.js';
import { COVERAGE_KEYS, createImage, plot, shifted } from '../../raster/image.js';
import type { ScreenImage } from '../../raster/screen.js';
import { spriteImage } from '../../raster/sprites.js';
import type { Placement } from '../unit/draw-call.js';
import { SHADOW_SHIFT } from '../unit/shadow.js';
import { drawDirect } from '../unit/unit.js';
import type { Ground, Stance } from './ground.js';

/** One thing to draw. All boxes here are in map pixels. */
export interface Drawing {
  /** It paints nothing outside this. */
  box: Box;
  thing(): Thing;
  /** Inside a `scope`. They need to be right only in `area`. There is a `screen` only when they are painted. */
  images(area: Box, traced: boolean, screen?: Image): (ScreenImage & { isShadow?: boolean })[];
  /** Whether its colours come from other pixels of the screen, within its box. */
  readsScreen?: boolean;
}

/** A position in 16.16 is a `Vector`. These are plain numbers, since a large map does not fit 32 bits. */
export const ONE = 0x10000;
export const whole = (fixed: number): number => Math.floor(fixed / ONE);
export const fromPixels = (point: Vector): Vector => byAxis((axis) => Math.round(point[axis] * ONE));
export const positionOf = ({ x, y, z }: Place3): Vector => fromPixels([x, y, z]);
export const inPixels = ([x, y, z]: Vector): Place3 => ({ x: x / ONE, y: y / ONE, z: z / ONE });

type Place3 = Pick<Stance, 'x' | 'y' | 'z'>;

export const hotspotOf = ({ x, y, z }: Place3): Point => ({
  x: Math.floor(x),
  y: Math.floor(z) - (Math.floor(y) >> 1),
});

/** The map pixel at which a position shows. */
export const penAt = ([x, y, z]: Vector): Point => ({ x: whole(x), y: whole(z) - (whole(y) >> 1) });

export function siteOf(place: Place3, id: number, ground: Ground, view: Box): Placement {
  const { x, y, z } = place;
  const hotspot = hotspotOf(place);
  const lift = Math.floor(y) >> 1;
  return {
    id,
    remainder: [(x - hotspot.x) * ONE, (y - 2 * lift) * ONE, (Math.floor(z) - z) * ONE],
    clip: { left: view.left - hotspot.x, top: view.top - hotspot.y, width: view.width, height: view.height },
    shadowDrop: lift - (ground.at(x, z) >> 1),
  };
}

/** The box that holds a model and its shadow, if no vertex is further than `radius` from its hotspot. */
export function boxAroundModel({ x, y }: Point, radius: number, shadowDrop = 0): Box {
  // Height adds to a point's distance on the screen, but by less than an eighth.
  const reach = Math.ceil(radius * 1.125) + SHADOW_SHIFT + 4;
  return boxBetween(x - reach, y - reach + Math.min(shadowDrop, 0), x + reach, y + reach + Math.max(shadowDrop, 0));
}

/** A projectile's model or a piece of debris, which the game draws straight to the screen. */
export function looseModelDrawing(
  model: Drawable,
  position: Vector,
  { ground, view, tick }: { ground: Ground; view: Box; tick: number },
  thing: () => Thing,
): Drawing {
  const pen = penAt(position);
  return {
    box: boxAroundModel(pen, radiusOf(model)),
    thing,
    images(_, traced) {
      const site = siteOf(inPixels(position), 0, ground, view);
      const { image } = drawDirect({ site, traced }, model, { pieces: visiblePieces, tick }, ZERO);
      return [{ image: shifted(image, pen.x, pen.y), kind: 'solid' }];
    },
  };
}

const radii = new WeakMap<PosedMesh['steps'], number>();

/** No vertex lies further from the model's position than this, however it is turned. */
export function radiusOf(posed: PosedMesh): number {
  let radius = radii.get(posed.steps);
  if (radius === undefined) {
    const vertices = posedVertices(posed);
    let most = 0;
    for (let at = 0; at < vertices.length; at += 3) {
      most = Math.max(most, vertices[at] ** 2 + vertices[at + 1] ** 2 + vertices[at + 2] ** 2);
    }
    // The root's own move does not turn with the rest.
    radius = (Math.sqrt(most) + 2 * Math.hypot(...(posed.steps.at(-1)?.move ?? []))) / ONE;
    radii.set(posed.steps, radius);
  }
  return radius;
}

/** The frames of a GAF entry. */
export interface Sequence {
  /** At least one. */
  frames: readonly SpriteFrame[];
  loops: boolean;
  blended: boolean;
}

/** One blit of a sprite, with its box measured from the pen. */
export interface SpriteLayer {
  part: SpritePart;
  box: Box;
  kind: ScreenImage['kind'];
  table?: Uint8Array;
  isShadow: boolean;
}

/** Each sub-frame mixes with the screen on its own, so they cannot be flattened first. */
export function layersOf(frame: SpriteFrame | undefined, blended: boolean, isShadow = false): SpriteLayer[] {
  return (frame?.parts ?? []).map((part) => {
    const mixes = blended || part.blended;
    return { part, box: boxOfPart(part), isShadow, kind: mixes ? (isShadow ? 'shadow' : 'cloak') : 'solid' };
  });
}

export const filterLayer = (part: SpritePart, table: Uint8Array): SpriteLayer => ({
  part,
  box: boxOfPart(part),
  kind: 'filter',
  table,
  isShadow: false,
});

function boxOfPart({ originX, originY, width, height }: SpritePart): Box {
  return { left: 0 - originX, top: 0 - originY, width, height };
}

/** A rectangle of one index, with its origin at its top left. */
export function solidPart(color: number, width: number, height = width): SpritePart {
  const [pixels, coverage] = [color, 1].map((value) => new Uint8Array(width * height).fill(value));
  return { width, height, originX: 0, originY: 0, pixels, coverage, blended: false };
}

/** Inside a `scope`. */
export function layerImage(
  { part, kind, table, isShadow }: SpriteLayer,
  x: number,
  y: number,
): ScreenImage & { isShadow: boolean } {
  return { image: spriteImage(part, x, y), kind, table, isShadow };
}

export function spriteDrawing(layers: readonly SpriteLayer[], { x, y }: Point, thing: () => Thing): Drawing {
  const { left = 0, top = 0, width = 0, height = 0 } = unionOf(layers.map(({ box }) => box)) ?? {};
  return {
    box: { left: left + x, top: top + y, width, height },
    thing,
    images: () => layers.map((layer) => layerImage(layer, x, y)),
  };
}

export function lineDrawing(from: Point, to: Point, color: number, thing: () => Thing): Drawing {
  const box = boxBetween(
    Math.min(from.x, to.x),
    Math.min(from.y, to.y),
    Math.max(from.x, to.x) + 1,
    Math.max(from.y, to.y) + 1,
  );
  return {
    box,
    thing,
    images(area) {
      const image = createImage(intersection(box, area), COVERAGE_KEYS);
      visitLine(from, to, (x, y) => plot(image, x, y, color));
      return [{ image, kind: 'solid' }];
    },
  };
}

/** Both ends are drawn. Halves round away from the left end, so the direction matters. */
export function visitLine(a: Point, b: Point, visit: (x: number, y: number) => void): void {
  const [from, to] = a.x <= b.x ? [a, b] : [b, a];
  const [across, down, sign] = [to.x - from.x, Math.abs(to.y - from.y), Math.sign(to.y - from.y)];
  const steps = Math.max(across, down);
  const along = (length: number, step: number): number =>
    steps && Math.floor((2 * step * length + steps) / (2 * steps));
  for (let step = 0; step <= steps; step++) visit(from.x + along(across, step), from.y + sign * along(down, step));
}
