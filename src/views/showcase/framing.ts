// Where the floor lies under a body, and where the camera stands.

import type { Face } from '../../model/mesh.js';
import type { Setting } from '../../model/traits.js';
import type { Sphere } from '../../model/vector.js';
import { axesAt, clamp, difference, dot, radians, type Vector } from '../../model/vector.js';
import { type Box, boxBetween } from '../../raster/box.js';
import { seenThrough } from '../../raster/finish.js';
import type { Floor, Lens } from '../../raster/world.js';
import { faceAreas } from '../../raster/world.js';
import { type Body, boundsOf, diagonalOf, heightOfShare, pointOf } from './body.js';

/** The camera stands to the unit's left, so at the default heading its nose points to the lower left. */
export const CAMERA_AZIMUTH = 38;

/** For what is nearly as tall as it is wide; the most that is added for what is flat, and taken off for what is tall. */
export const DEFAULT_ELEVATION = 24;
const FLAT_ELEVATION = 10;
const TALL_ELEVATION = 7;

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
      Math.min(waterLine, heightOfShare(bodies[0].faces, MOST_SUNK)),
    );
    return { height: afloat - call.altitude, visibleDepth: 0.14 * diagonalOf(bounds) };
  }
  // The game's terrain hides nothing, so only what is built into the ground is cut by it.
  const isRooted = (call.unit.structure || call.unit.digger) && heightOfShare(bodies[0].faces, MOST_BURIED) > 0;
  const ground = isRooted ? Math.max(lowest, call.unit.digger || lowest < -FOUNDATION ? -0.25 : lowest) : lowest;
  const clearance = setting === 'underwater' && swims ? 0.13 * diagonalOf(bounds) : 0;
  return { height: ground - 0.01 - clearance - call.altitude, visibleDepth: 0 };
}

/** Whether what floats at this depth is a submarine, or the like: at most a mast of it would show. */
export function isSubmerged(body: Body, waterLine: number): boolean {
  const top = body.call.unit.structure ? body.bounds.most[1] : heightOfShare(body.faces, 0.8);
  return waterLine > 0 && waterLine >= top;
}

export interface Framing {
  lens: Lens;
  /** Around every vertex that is drawn. */
  sphere: Sphere;
  /** The largest scale at which the subject fits. */
  fitScale: number;
}

/** The margins of a subject that is this many game pixels across or less, and this many or more. */
const SMALL = { size: 22, margin: 0.125 };
const LARGE = { size: 110, margin: 0.015 };
/** A body that covers more of its box than this is bulky, and gets this much more margin for all of the rest. */
const BULKY = { share: 0.42, margin: 0.2 };
/** An aircraft is known by its outline, which needs sky all around. */
const FLYING_MARGIN = 0.055;
/** A picture this small, such as a button, has only a share of the usual margin. */
const BUTTON = { side: 64, share: 0.4 };

/** One camera for all the bodies, fitted to what shows of them above the floor. */
export function fitCamera(bodies: readonly Body[], floor: Floor, shot: Shot): Framing {
  const { width, height } = shot;
  const side = Math.min(width, height);
  const sphere = sphereAround(bodies);
  const axes = axesAt(CAMERA_AZIMUTH, shot.elevation ?? elevationFor(bodies, floor));
  const perspective = Math.sin(radians(shot.fov) / 2) / sphere.radius;
  const unplaced = { axes, center: sphere.center, perspective, scale: 1, x: 0, y: 0 };
  const lowestShown = (floor.height ?? -Infinity) - floor.visibleDepth / 3;
  const box = boxAround(bodies, unplaced, lowestShown);

  function usualMargin(): number {
    const largeness = (Math.max(box.width, box.height) - SMALL.size) / (LARGE.size - SMALL.size);
    const bySize = SMALL.margin + (LARGE.margin - SMALL.margin) * Math.sqrt(clamp(largeness));
    const byBulk = LARGE.margin + BULKY.margin * (coverOf(bodies[0], unplaced, box, floor) - BULKY.share);
    const inAir = floor.height === undefined ? FLYING_MARGIN : 0;
    return Math.max(bySize, byBulk, inAir) * (side <= BUTTON.side ? BUTTON.share : 1);
  }
  const asked = shot.margin === undefined ? undefined : shot.margin / 100;
  const scaleFor = (margin: number): number =>
    Math.min((width - 2 * margin * side) / box.width, (height - 2 * margin * side) / box.height);
  const fitScale = scaleFor(asked ?? LARGE.margin * (side <= BUTTON.side ? BUTTON.share : 1));
  const scale = shot.scale ? Math.min(shot.scale, fitScale) : scaleFor(asked ?? usualMargin());
  // What stands on something sits a little low, clear of the horizon.
  const room = height - box.height * scale;
  const top =
    room / 2 + (floor.height === undefined ? 0 : Math.max(0, Math.min(0.07 * height, room / 2 - 0.06 * height)));
  const x = (width - box.width * scale) / 2 - box.left * scale;
  return { lens: { ...unplaced, scale, x, y: top - box.top * scale }, sphere, fitScale };
}

const COVER_SIDE = 24;

/** How much of the square around its box a body covers. */
function coverOf(body: Body, lens: Lens, box: Box, floor: Floor): number {
  const scale = COVER_SIDE / Math.max(box.width, box.height);
  const areas = faceAreas(
    body,
    { ...lens, scale, x: -box.left * scale, y: -box.top * scale },
    COVER_SIDE,
    floor.height,
  );
  return [...areas.values()].reduce((total, area) => total + area, 0) / COVER_SIDE ** 2;
}

function elevationFor(bodies: readonly Body[], { height, visibleDepth }: Floor): number {
  if (height === undefined) return DEFAULT_ELEVATION + FLAT_ELEVATION / 2;
  // A ship is flat, but is known by its side.
  if (visibleDepth > 0 && !bodies[0].call.unit.structure) return DEFAULT_ELEVATION;
  const { least, most } = boundsOf(bodies);
  const tallness = (most[1] - least[1]) / Math.max(most[0] - least[0], most[2] - least[2]);
  const flatness = (0.75 - tallness) / 0.45;
  return DEFAULT_ELEVATION + FLAT_ELEVATION * clamp(flatness) - TALL_ELEVATION * clamp(-flatness);
}

function sphereAround(bodies: readonly Body[]): Sphere {
  const { least, most } = boundsOf(bodies);
  if (least[0] > most[0]) return { center: [0, 0, 0], radius: 8 };
  const center: Vector = [(least[0] + most[0]) / 2, (least[1] + most[1]) / 2, (least[2] + most[2]) / 2];
  let squared = 1;
  for (const body of bodies) {
    for (const vertex of body.outline) {
      const offset = difference(pointOf(body, vertex), center);
      squared = Math.max(squared, dot(offset, offset));
    }
  }
  return { center, radius: Math.sqrt(squared) };
}

function boxAround(bodies: readonly Body[], lens: Lens, lowest: number): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { vertices, outline } of bodies) {
    for (const vertex of outline) {
      const at = vertex * 3;
      const { x, y } = seenThrough(lens, [vertices[at], Math.max(lowest, vertices[at + 1]), vertices[at + 2]]);
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
  }
  return left > right ? boxBetween(-8, -8, 8, 8) : boxBetween(left - 0.05, top - 0.05, right + 0.05, bottom + 0.05);
}

const MEASURING_SIDE = 56;

/** How much of a body the default camera sees. */
export interface Exposure {
  /** The faces that show, with the area that each takes, in square game pixels; and their sum. */
  areas: Map<Face, number>;
  area: number;
  /** How much of a picture that is fitted to it it fills. */
  share: number;
}

export function exposureOf(body: Body): Exposure {
  const side = MEASURING_SIDE;
  const shot = { width: side, height: side, elevation: DEFAULT_ELEVATION, fov: 0, margin: 0, scale: undefined };
  const { lens } = fitCamera([body], { height: undefined, visibleDepth: 0 }, shot);
  // What a structure keeps under the ground is no part of its looks.
  const floor = body.call.unit.structure ? Math.min(-1, body.bounds.most[1] - 1) : undefined;
  const areas = new Map<Face, number>();
  let pixels = 0;
  for (const [{ face }, count] of faceAreas(body, lens, side, floor)) {
    areas.set(face, count / lens.scale ** 2);
    pixels += count;
  }
  return { areas, area: pixels / lens.scale ** 2, share: pixels / side ** 2 };
}
