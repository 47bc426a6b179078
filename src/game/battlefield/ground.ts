// The height of the ground, and how a unit stands on it. Positions are in world pixels, and exact to 1/65536.

import type { Model } from '../../formats/3do.js';
import { type TdfKeys, tdfFlag, tdfInteger, tdfReal } from '../../formats/tdf.js';
import type { Tnt } from '../../formats/tnt.js';
import { type Orientation, turnPoint } from '../../model/pose.js';
import type { Vector } from '../../model/vector.js';

/** A map's heights, or a plain's, whose cells go on for ever in every direction. */
export class Ground {
  /** Cells are numbered from `first` up to, but not including, `width` and `height`. */
  readonly first: number;
  readonly width: number;
  readonly height: number;
  readonly sea: number;
  /** The game takes even a sea at level 0 for water. On a plain, that level stands for none. */
  readonly hasSea: boolean;

  constructor(private readonly source: Tnt | { height: number; sea: number }) {
    const isMap = 'heights' in source;
    this.first = isMap ? 0 : -Infinity;
    this.width = isMap ? source.width : Infinity;
    this.height = isMap ? source.height : Infinity;
    this.sea = source.sea;
    this.hasSea = isMap || source.sea > 0;
  }

  /** Whether a block of cells lies on the map. */
  holds(i: number, j: number, across = 1, down = 1): boolean {
    return i >= this.first && j >= this.first && i + across <= this.width && j + down <= this.height;
  }

  /** The height at a cell's top left corner; 0 off the map. */
  corner(i: number, j: number): number {
    const { source } = this;
    if (!('heights' in source)) return source.height;
    return this.holds(i, j) ? source.heights[j * source.width + i] : 0;
  }

  /** The least and greatest height of the corners of the cell under a point. */
  rangeAt(x: number, z: number): [lowest: number, highest: number] {
    const [i, j] = [Math.floor(x) >> 4, Math.floor(z) >> 4];
    const corners = [this.corner(i, j), this.corner(i + 1, j), this.corner(i, j + 1), this.corner(i + 1, j + 1)];
    return [Math.min(...corners), Math.max(...corners)];
  }

  /** What the game takes for the ground under a projectile or debris, whatever its place in the cell. */
  roughlyAt(x: number, z: number): number {
    const [lowest, highest] = this.rangeAt(x, z);
    return (lowest + highest) >> 1;
  }

  /** The height under a point, or −1 in the last row or column of cells and beyond. Each mix rounds toward zero. */
  at(x: number, z: number): number {
    const [column, row] = [Math.floor(x), Math.floor(z)];
    const [i, j] = [column >> 4, row >> 4];
    if (!this.holds(i, j, 2, 2)) return -1;
    const mix = (a: number, b: number, t: number): number => a + Math.trunc(((b - a) * (t & 15)) / 16);
    const along = (line: number): number => mix(this.corner(i, line), this.corner(i + 1, line), column);
    return mix(along(j), along(j + 1), row);
  }
}

/** What a unit's file and model say about how it meets the ground. */
export interface Footing {
  structure: boolean;
  footprintX: number;
  footprintZ: number;
  /** A letter for each cell of the footprint, the last of which repeats. */
  yard: string;
  waterLine: number;
  upright: boolean;
  hovers: boolean;
  floater: boolean;
  cruiseAltitude: number;
  /** The heading that a mobile unit is born with. */
  buildAngle: number;
  maxDamage: number;
  /** The corners of its selection face, in model space. */
  plate: Vector[] | undefined;
  /** The height of its highest vertex at rest. */
  top: number;
  /** The same in 16.16. */
  exactTop: number;
  /** In pixels a tick, and in game units a tick. */
  speed: number;
  turnRate: number;
  /** How far it sees, and how far its radar and its sonar reach. */
  sight: number;
  radar: number;
  sonar: number;
}

const MOST_FOOTPRINT = 255;

export function footingOf(unit: TdfKeys, model: Model, structure: boolean): Footing {
  const footprint = (key: string): number => Math.min(Math.max(tdfInteger(unit, key), 0), MOST_FOOTPRINT);
  const exactTop = topOf([model.root, ...model.rootSiblings], 0);
  return {
    structure,
    footprintX: footprint('footprintx'),
    footprintZ: footprint('footprintz'),
    yard: unit.fields.get('yardmap')?.replace(/[^oOcfyGwCY.]/g, '') || 'o',
    waterLine: tdfInteger(unit, 'waterline') & 255,
    upright: tdfFlag(unit, 'upright'),
    hovers: tdfFlag(unit, 'canhover'),
    floater: tdfFlag(unit, 'floater'),
    cruiseAltitude: tdfInteger(unit, 'cruisealt'),
    buildAngle: tdfInteger(unit, 'buildangle') & 0xffff,
    maxDamage: tdfInteger(unit, 'maxdamage'),
    plate: plateOf(model),
    top: exactTop >> 16,
    exactTop,
    speed: tdfReal(unit, 'maxvelocity'),
    turnRate: tdfInteger(unit, 'turnrate'),
    sight: tdfInteger(unit, 'sightdistance'),
    radar: tdfInteger(unit, 'radardistance'),
    sonar: tdfInteger(unit, 'sonardistance'),
  };
}

function plateOf({ root: { primitives, selection, vertices } }: Model): Vector[] | undefined {
  const corners = primitives[selection]?.corners.slice(0, 4) ?? [];
  if (corners.length < 4 || corners.some((corner) => corner * 3 >= vertices.length)) return undefined;
  return corners.map((corner) => [-vertices[corner * 3] | 0, 0, -vertices[corner * 3 + 2] | 0]);
}

function topOf(pieces: Model['pieces'], base: number): number {
  let top = 0;
  for (const { offset, vertices, children } of pieces) {
    const origin = (base + offset.y) | 0;
    for (let at = 1; at < vertices.length; at += 3) top = Math.max(top, (origin + vertices[at]) | 0);
    top = Math.max(top, topOf(children, origin));
  }
  return top;
}

/** Where something is, and how it is turned. */
export interface Stance extends Orientation {
  x: number;
  y: number;
  z: number;
}

type Footprint = Pick<Footing, 'footprintX' | 'footprintZ'>;

/** The top left cell of a footprint whose middle is as near to a point as the grid allows. */
export function cellOf({ footprintX, footprintZ }: Footprint, x: number, z: number): [number, number] {
  return [(Math.floor(x) - 8 * footprintX + 8) >> 4, (Math.floor(z) - 8 * footprintZ + 8) >> 4];
}

export function middleOf({ footprintX, footprintZ }: Footprint, i: number, j: number): [x: number, z: number] {
  return [16 * i + 8 * footprintX, 16 * j + 8 * footprintZ];
}

/** Puts a unit on the ground. It keeps its `y` only where the ground has nothing to say. */
export function stand(
  ground: Ground,
  footing: Footing,
  given: Pick<Stance, 'x' | 'z' | 'heading'>,
  y?: number,
): Stance {
  const { x, z, heading } = given;
  const level = { x, z, heading, pitch: 0, bank: 0 };
  if (footing.structure) {
    const cell = cellOf(footing, x, z);
    const [snappedX, snappedZ] = middleOf(footing, ...cell);
    return { ...level, x: snappedX, z: snappedZ, y: foundationHeight(ground, footing, ...cell) };
  }
  const afloat = ground.sea - footing.waterLine;
  const under = ground.at(x, z);
  if (footing.upright) return { ...level, y: footing.hovers ? Math.max(under, afloat) : under };
  // A ship keeps to the sea's level even on land.
  if (footing.floater) return { ...level, y: afloat };
  return { ...level, y: y ?? Math.max(under, 0), ...restOnPlate(ground, footing, given) };
}

const LAND_LETTERS = 'oOcfyG';

function foundationHeight(ground: Ground, footing: Footing, i: number, j: number): number {
  const { footprintX, footprintZ, yard } = footing;
  if (!ground.holds(i - 1, j - 1, footprintX + 2, footprintZ + 2)) return 0;
  let lowest = Infinity;
  for (let cell = 0; cell < footprintX * footprintZ; cell++) {
    if (!LAND_LETTERS.includes(yard[Math.min(cell, yard.length - 1)])) continue;
    const [left, top] = [i + (cell % footprintX), j + Math.floor(cell / footprintX)];
    for (let corner = 0; corner < 4; corner++) {
      lowest = Math.min(lowest, ground.corner(left + (corner & 1), top + (corner >> 1)));
    }
  }
  return lowest < Infinity ? lowest : (ground.sea - footing.waterLine) & 255;
}

export const UNITS_PER_RADIAN = 10430.37835047;

/** The game takes the first corner for the front right one. A plate that starts elsewhere leans the wrong way. */
function restOnPlate(
  ground: Ground,
  { plate, hovers }: Footing,
  { x, z, heading }: Pick<Stance, 'x' | 'z' | 'heading'>,
): Partial<Stance> {
  if (!plate) return {};
  const heights = plate.map((corner) => {
    const [right, , forward] = turnPoint(corner, [0, heading, 0]);
    return ground.at(x + right / 0x10000, z - forward / 0x10000);
  });
  if (heights.includes(-1)) return {};
  const [g0, g1, g2, g3] = hovers ? heights.map((height) => Math.max(height, ground.sea)) : heights;
  const [front, back] = [(g0 + g1) >> 1, (g2 + g3) >> 1];
  const slope = (rise: number, run: number): number =>
    Math.round(Math.atan2(rise, Math.abs(run | 0) >> 16) * UNITS_PER_RADIAN) & 0xffff;
  return {
    y: (front + back) >> 1,
    pitch: slope(back - front, plate[0][2] - plate[3][2]),
    bank: slope(g0 - g1, plate[0][0] - plate[1][0]),
  };
}

const CEILING = 511;

/** An aircraft keeps its distance from the highest point of its square of 8×8 cells and the eight around it. */
export function cruisingHeight(ground: Ground, { cruiseAltitude }: Footing, x: number, z: number): number {
  const [left, top] = [(Math.floor(x) >> 7) * 8 - 8, (Math.floor(z) >> 7) * 8 - 8];
  let highest = ground.sea;
  for (let j = top; j <= top + 24; j++) {
    for (let i = left; i <= left + 24; i++) highest = Math.max(highest, ground.corner(i, j));
  }
  return Math.min(CEILING, cruiseAltitude + highest);
}
