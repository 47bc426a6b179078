// Where the floor lies under a body, and where the camera stands.

import type { Setting } from '../../model/traits.js';
import { dot, radians, type Vector } from '../../model/vector.js';
import { type Box, boxBetween } from '../../raster/box.js';
import { axesAt, type Sphere } from '../thumbnail/camera.js';
import { type Body, boundsOf, diagonalOf } from './body.js';
import type { Lens } from './draw.js';

/** The camera stands to the unit's left, so at the default heading its nose points to the lower left. */
export const CAMERA_AZIMUTH = 38;

/** For what is as tall as it is wide, and the most that is added for what is flat. */
export const DEFAULT_ELEVATION = 26;
const FLAT_ELEVATION = 10;

/** What the framing takes from the look. Angles are in degrees. */
export interface Shot {
  width: number;
  height: number;
  /** By default the camera looks down more on what is flat. */
  elevation: number | undefined;
  fov: number;
  /** As a percentage of the shorter side. By default a small unit has more than a large one. */
  margin: number | undefined;
  scale: number | undefined;
}

export interface Floor {
  /** Undefined in the sky. */
  height: number | undefined;
  /** How deep one can see into it. */
  visibleDepth: number;
}

/** A structure's foundation may lie this far under the ground, and still be meant to show. */
const FOUNDATION = 2;
/** The most of a subject's surface that the ground, or the sea, may hide. */
const MOST_BURIED = 0.6;
const MOST_SUNK = 0.45;
/** The least of its height that a ship has under water. */
const LEAST_DRAUGHT = 0.05;

/** `waterLine` is the depth at which the unit floats. `swims` is true for what keeps clear of the sea bed. */
export function floorUnder(bodies: readonly Body[], setting: Setting, waterLine: number, swims: boolean): Floor {
  const bounds = boundsOf(bodies);
  const [lowest, highest] = [bounds.least[1], bounds.most[1]];
  const [{ call }] = bodies;
  if (setting === 'sky' || lowest > highest) return { height: undefined, visibleDepth: 0 };
  if (setting === 'sea') {
    const afloat = Math.max(
      lowest + LEAST_DRAUGHT * (highest - lowest),
      Math.min(waterLine, heightOfShare(bodies[0], MOST_SUNK)),
    );
    return { height: afloat - call.altitude, visibleDepth: 0.14 * diagonalOf(bounds) };
  }
  // The game's terrain hides nothing, so only what is built into the ground is cut by it.
  const isRooted = (call.unit.structure || call.unit.digger) && heightOfShare(bodies[0], MOST_BURIED) > 0;
  const ground = isRooted ? Math.max(lowest, call.unit.digger || lowest < -FOUNDATION ? -0.25 : lowest) : lowest;
  const clearance = setting === 'underwater' && swims ? 0.13 * diagonalOf(bounds) : 0;
  return { height: ground - 0.01 - clearance - call.altitude, visibleDepth: 0 };
}

/** Whether what floats at this depth is a submarine, or the like: at most a mast of it would show. */
export function isSubmerged(body: Body, waterLine: number): boolean {
  const top = body.call.unit.structure ? body.bounds.most[1] : heightOfShare(body, 0.8);
  return waterLine > 0 && waterLine >= top;
}

/** The height under which this share of the surface lies. Undersides, which never show, do not count. */
function heightOfShare({ faces }: Body, share: number): number {
  const levels = faces
    .filter(({ isMask, normal }) => !isMask && normal[1] > -0.5)
    .map(({ bounds, area }) => ({ height: (bounds.least[1] + bounds.most[1]) / 2, area }))
    .sort((a, b) => a.height - b.height);
  let left = share * levels.reduce((sum, { area }) => sum + area, 0);
  for (const { height, area } of levels) {
    left -= area;
    if (left <= 0) return height - 0.5;
  }
  return 0;
}

export interface Framing {
  lens: Lens;
  /** Around every vertex that is drawn. */
  sphere: Sphere;
  /** The largest scale at which the subject fits. */
  fitScale: number;
}

/** The margins of a subject that is this many game pixels across or less, and this many or more. */
const SMALL = { size: 22, margin: 0.135 };
const LARGE = { size: 110, margin: 0.015 };

/** One camera for all the bodies, fitted to what shows of them above the floor. */
export function fitCamera(bodies: readonly Body[], floor: Floor, shot: Shot): Framing {
  const { width, height } = shot;
  const sphere = sphereAround(bodies);
  const axes = axesAt(CAMERA_AZIMUTH, shot.elevation ?? elevationFor(bodies));
  const perspective = Math.sin(radians(shot.fov) / 2) / sphere.radius;
  const unplaced = { axes, center: sphere.center, perspective, scale: 1, x: 0, y: 0 };
  const lowestShown = (floor.height ?? -Infinity) - floor.visibleDepth / 3;
  const box = boxAround(bodies, unplaced, lowestShown);

  const largeness = (Math.max(box.width, box.height) - SMALL.size) / (LARGE.size - SMALL.size);
  const bySize = SMALL.margin + (LARGE.margin - SMALL.margin) * Math.sqrt(Math.max(0, Math.min(1, largeness)));
  const asked = shot.margin === undefined ? undefined : shot.margin / 100;
  function scaleFor(margin: number): number {
    const border = 2 * margin * Math.min(width, height);
    return Math.min((width - border) / box.width, (height - border) / box.height);
  }
  const fitScale = scaleFor(asked ?? LARGE.margin);
  const scale = shot.scale ? Math.min(shot.scale, fitScale) : scaleFor(asked ?? bySize);
  // What stands on something sits a little low, clear of the horizon.
  const room = height - box.height * scale;
  const top =
    room / 2 + (floor.height === undefined ? 0 : Math.max(0, Math.min(0.05 * height, room / 2 - 0.06 * height)));
  const x = (width - box.width * scale) / 2 - box.left * scale;
  return { lens: { ...unplaced, scale, x, y: top - box.top * scale }, sphere, fitScale };
}

function elevationFor(bodies: readonly Body[]): number {
  const { least, most } = boundsOf(bodies);
  const tallness = (most[1] - least[1]) / Math.max(most[0] - least[0], most[2] - least[2]);
  return DEFAULT_ELEVATION + FLAT_ELEVATION * (tallness < 0.75 ? Math.min(1, (0.75 - tallness) / 0.45) : 0);
}

function sphereAround(bodies: readonly Body[]): Sphere {
  const { least, most } = boundsOf(bodies);
  if (least[0] > most[0]) return { center: [0, 0, 0], radius: 8 };
  const center: Vector = [(least[0] + most[0]) / 2, (least[1] + most[1]) / 2, (least[2] + most[2]) / 2];
  let squared = 1;
  for (const { vertices, outline } of bodies) {
    for (const vertex of outline) {
      const offset = offsetOf(vertices, vertex, center);
      squared = Math.max(squared, dot(offset, offset));
    }
  }
  return { center, radius: Math.sqrt(squared) };
}

function offsetOf(vertices: Float64Array, vertex: number, center: Vector, lowest = -Infinity): Vector {
  const at = vertex * 3;
  return [vertices[at] - center[0], Math.max(lowest, vertices[at + 1]) - center[1], vertices[at + 2] - center[2]];
}

/** Where a point lands in the picture, given its offset from the lens's centre. */
export function projectPoint({ axes, perspective, scale, x, y }: Lens, offset: Vector): [x: number, y: number] {
  const nearness = scale / Math.max(0.05, 1 - dot(offset, axes.toViewer) * perspective);
  return [x + dot(offset, axes.right) * nearness, y - dot(offset, axes.up) * nearness];
}

function boxAround(bodies: readonly Body[], lens: Lens, lowest: number): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { vertices, outline } of bodies) {
    for (const vertex of outline) {
      const [x, y] = projectPoint(lens, offsetOf(vertices, vertex, lens.center, lowest));
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
  }
  return left > right ? boxBetween(-8, -8, 8, 8) : boxBetween(left - 0.05, top - 0.05, right + 0.05, bottom + 0.05);
}
