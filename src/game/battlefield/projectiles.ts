// How each type of projectile is drawn.

import { checkLimit } from '../../diagnostics/limits.js';
import type { Point } from '../../formats/picture.js';
import type { Orientation } from '../../model/pose.js';
import { poseProjectile, restPose } from '../../model/pose.js';
import type { Vector } from '../../model/vector.js';
import { byAxis, difference, lengthOf, sum } from '../../model/vector.js';
import type { Box } from '../../raster/box.js';
import { boxBetween, contains, intersection } from '../../raster/box.js';
import type { Thing } from '../../raster/image.js';
import { COVERAGE_KEYS, colorAt, createImage, plot } from '../../raster/image.js';
import type { Drawing } from './drawing.js';
import { layersOf, lineDrawing, looseModelDrawing, ONE, penAt, spriteDrawing, whole } from './drawing.js';
import type { Stage } from './stage.js';
import { Chance, effectThing, isInView } from './stage.js';
import type { Weapon } from './weapons.js';

export interface Projectile extends Orientation {
  weapon: Weapon;
  head: Vector;
  tail: Vector;
  /** Ticks since it was fired, and until it expires. */
  age: number;
  left: number;
  team: number;
}

interface Context extends Stage {
  thing(): Thing;
  /** For lightning. It starts anew in each picture. */
  chance: Chance;
  /** The segments of lightning so far. Those outside the view take time too. */
  work: { segments: number };
}

interface RenderType {
  castsShadow?(weapon: Weapon): boolean;
  /** Undefined ends the pass. */
  draw(projectile: Projectile, context: Context): Drawing[] | undefined;
}

const always = (): boolean => true;
const UNSEEN_SHELL = 255;

/** By a weapon's `rendertype`. Any other draws nothing. */
const RENDER_TYPES: readonly RenderType[] = [
  { draw: laser },
  { draw: model, castsShadow: always },
  { draw: lens },
  { draw: model, castsShadow: always },
  { draw: shell, castsShadow: ({ color }) => color !== UNSEEN_SHELL },
  { draw: flame },
  { draw: model, castsShadow: always },
  { draw: lightning },
];

export function projectileDrawings(stage: Stage, projectiles: readonly Projectile[]): Drawing[] {
  const chance = new Chance(stage.seed);
  const work = { segments: 0 };
  const drawings: Drawing[] = [];
  for (const projectile of projectiles) {
    const { weapon, head } = projectile;
    const type = RENDER_TYPES[weapon.renderType];
    if (!type || stage.sight?.sees(head) === false) continue;
    const context = { ...stage, chance, work, thing: effectThing('projectile', weapon.name, head) };
    const body = type.draw(projectile, context);
    if (!body) break;
    if (type.castsShadow?.(weapon)) drawings.push(shadow(projectile, context));
    for (const drawing of body) checkLimit('sceneLines', drawings.push(drawing));
  }
  return drawings;
}

function shadow({ head: [x, , z] }: Projectile, { ground, frames, thing }: Context): Drawing {
  const pen = penAt([x, ground.roughlyAt(whole(x), whole(z)) * ONE, z]);
  return spriteDrawing(layersOf(frames('fx/shadow')[0], true, true), pen, thing);
}

function model(projectile: Projectile, context: Context): Drawing[] {
  const { weapon, head, age, left } = projectile;
  if (!weapon.model) return [];
  const { mesh } = weapon.model;
  // Its flame goes out when it expires.
  const shown = restPose(mesh).map((state) => ({ ...state, visible: state.piece === 0 || left > 0 }));
  const posed = poseProjectile(mesh, weapon, projectile, age, shown);
  return [looseModelDrawing({ ...weapon.model, ...posed, team: 0 }, head, context, context.thing)];
}

/** By a weapon's `color`. */
const SHELLS = ['cannonshell', 'plasmasm', 'plasmamd', 'ultrashell', 'plasmasm'];

/** A shell shows a new frame in each tick, whatever the GAF says. */
function shell({ weapon, head, age }: Projectile, context: Context): Drawing[] {
  if (weapon.color >= SHELLS.length) return [];
  const frames = context.frames(`fx/${SHELLS[weapon.color]}`);
  return [spriteDrawing(layersOf(frames[age % frames.length], false), penAt(head), context.thing)];
}

function flame({ weapon: { life }, head, left }: Projectile, context: Context): Drawing[] {
  const frames = context.frames('fx/flamestream');
  const frame = frames[frames.length - Math.trunc((left * frames.length) / life)];
  return [spriteDrawing(layersOf(frame, true), penAt(head), context.thing)];
}

function laser({ weapon, head, tail }: Projectile, context: Context): Drawing[] {
  let [a, b] = [penAt(head), penAt(tail)];
  if (weapon.color2 === 0) return line(a, b, weapon.color, context);
  const isLevel = Math.abs(b.x - a.x) > Math.abs(b.y - a.y);
  if (isLevel ? a.x > b.x : a.y > b.y) [a, b] = [b, a];
  // The second line of a steep beam crosses the first, where that of a level one lies above it.
  const second = isLevel
    ? line({ ...a, y: a.y - 1 }, { ...b, y: b.y - 1 }, weapon.color2, context)
    : line({ ...a, x: a.x - 1 }, { ...b, x: b.x + 1 }, weapon.color2, context);
  return [...second, ...line(a, b, weapon.color, context)];
}

const SEGMENT_PIXELS = 5;
const STRANDS = 2;

function lightning({ weapon, head, tail }: Projectile, context: Context): Drawing[] {
  const way = difference(head, tail);
  const segments = Math.trunc(Math.floor(lengthOf(way)) / SEGMENT_PIXELS);
  context.work.segments += STRANDS * whole(segments);
  checkLimit('sceneLines', context.work.segments);
  const step = byAxis((axis) => Math.trunc((way[axis] * ONE) / segments));
  const lines: Drawing[] = [];
  for (let strand = 0; strand < STRANDS; strand++) {
    let [point, pen] = [tail, penAt(tail)];
    for (let segment = 0; segment < whole(segments); segment++) {
      point = sum(point, step);
      const next = penAt(context.chance.scatter(point, 5));
      lines.push(...line(pen, next, weapon.color, context));
      pen = next;
    }
  }
  return lines;
}

/** A weapon's colours are those of the interface, and not palette indices. */
function line(a: Point, b: Point, color: number, { view, art, thing }: Context): Drawing[] {
  const ends = cutToView(a, b, view);
  return ends ? [lineDrawing(ends[0], ends[1], art.gui[color], thing)] : [];
}

/** The game moves each end onto the view's edge before it draws, which can shift the whole line. */
export function cutToView(a: Point, b: Point, { left, top, width, height }: Box): [Point, Point] | undefined {
  const change = { x: b.x - a.x, y: b.y - a.y };
  const edges = [
    ['x', 'y', left, -1],
    ['y', 'x', top, -1],
    ['x', 'y', left + width - 1, 1],
    ['y', 'x', top + height - 1, 1],
  ] as const;
  const ends: [Point, Point] = [{ ...a }, { ...b }];
  for (const [at, end] of ends.entries()) {
    for (const [axis, other, edge, outward] of edges) {
      if ((end[axis] - edge) * outward <= 0) continue;
      if (Math.sign(change[axis]) !== (at === 0 ? -outward : outward)) return undefined;
      end[other] += Math.trunc(((edge - end[axis]) * change[other]) / change[axis]);
      end[axis] = edge;
    }
  }
  return ends;
}

const LENS_RADIUS = 5;
/** It reads a little further than it writes. */
const LENS_REACH = 6;

/** The offset from the pen of the pixel whose colour a pixel of the lens takes. */
export function lensSource(i: number, j: number): Point | undefined {
  const distance = Math.sqrt(i * i + j * j);
  const zoom = (11 - distance) / 8;
  return distance < LENS_RADIUS ? { x: Math.trunc(i / zoom) + 0, y: Math.trunc(j / zoom) + 0 } : undefined;
}

/** At a lens outside the view, the game gives up all the later projectiles too. */
function lens({ head }: Projectile, context: Context): Drawing[] | undefined {
  if (!isInView(context, head)) return undefined;
  const { x, y } = penAt(head);
  const box = boxBetween(x - LENS_REACH, y - LENS_REACH, x + LENS_REACH + 1, y + LENS_REACH + 1);
  const images: Drawing['images'] = (area, _, screen) => {
    const image = createImage(box, COVERAGE_KEYS);
    const readable = screen ? intersection(area, context.view) : context.view;
    for (let j = -LENS_RADIUS; j <= LENS_RADIUS; j++) {
      for (let i = -LENS_RADIUS; i <= LENS_RADIUS; i++) {
        const from = lensSource(i, j);
        if (!from || !contains(readable, x + from.x, y + from.y)) continue;
        plot(image, x + i, y + j, screen ? colorAt(screen, x + from.x, y + from.y) : 0);
      }
    }
    return [{ image, kind: 'solid' }];
  };
  return [{ box, thing: context.thing, images, readsScreen: true }];
}
