// A unit at its work, as spots of light and foam in true colour. They need none of the game's sprites.

import { ONE } from '../../game/battlefield/drawing.js';
import type { PiecePose } from '../../model/pose.js';
import { chainOf, posedPoint, turnPoint, vertexOf } from '../../model/pose.js';
import type { Setting } from '../../model/traits.js';
import type { Vector } from '../../model/vector.js';
import { axesAt, byAxis, difference, dot, lengthOf, mix, normalized, scaled, sum } from '../../model/vector.js';
import type { Glow } from '../../raster/finish.js';
import type { Floor } from '../../raster/world.js';
import type { ScriptEvent } from '../../script/events.js';
import type { Body, Bounds } from './body.js';
import { boundsOf, diagonalOf, gapBetween, pointOf } from './body.js';
import { CAMERA_AZIMUTH, DEFAULT_ELEVATION } from './framing.js';

/** One frame of one unit. Places are in model space, in game pixels. */
export interface Worksite {
  body: Body;
  /** What a factory is making, where it stands. */
  product: Bounds | undefined;
  events: readonly ScriptEvent[];
  /** A piece at which a gun fires, whatever the events say. */
  muzzle: number | undefined;
  setting: Setting;
  floor: Floor;
  isMobile: boolean;
}

export function glowsOf(site: Worksite): Glow[] {
  if (site.body.outline.length === 0) return [];
  const trails = { land: () => [], sea: foam, underwater: bubbles, sky: thrust };
  return [...trails[site.setting](site), ...spray(site), ...muzzleFlashes(site)];
}

const turned = ({ call }: Body, direction: Vector): Vector =>
  normalized(turnPoint(scaled(direction, ONE), call.unit.turn));
const forwardOf = (body: Body): Vector => turned(body, [0, 0, 1]);

/** From 0 to 1. */
function scatter(item: number, salt: number): number {
  const bits = Math.imul(item, 0x2c1b3c6d) ^ Math.imul(salt, 0x297a2d39);
  const mixed = Math.imul(bits ^ (bits >>> 15), 0x5bd1e995);
  return ((mixed ^ (mixed >>> 13)) & 0xffff) / 0xffff;
}

/** From −1 to 1, and the same for the same numbers. */
const jitter = (item: number, axis: number): number => 2 * scatter(item, axis) - 1;
const cloudAround = (item: number): Vector => byAxis((axis) => jitter(item, axis));

/** How far along its way one of many moving spots is, from 0 to 1. */
const progressOf = (item: number, tick: number, ticks: number): number => (scatter(item, 7) + tick / ticks) % 1;

function placeOf({ call }: Body, chain: readonly PiecePose[], point?: Vector): Vector {
  const [pitch, heading, bank] = call.unit.turn;
  return scaled(posedPoint(call.unit.mesh, chain, { pitch, heading, bank }, point), 1 / ONE);
}

function chainAt({ call }: Body, piece: number): PiecePose[] {
  const { mesh, pose } = call.unit;
  return chainOf(mesh, (at) => pose.find((state) => state.piece === at) as PiecePose, piece);
}

/** The latest event of a type at each piece, within so many ticks. */
function recent<Type extends ScriptEvent['type']>(
  { events, body }: Worksite,
  type: Type,
  ticks: number,
): (ScriptEvent & { type: Type })[] {
  const { tick } = body.call;
  const latest = new Map<number, ScriptEvent & { type: Type }>();
  for (const event of events) {
    if (event.type === type && event.tick <= tick && event.tick > tick - ticks && event.chain.length > 0) {
      latest.set(event.chain[0].piece, event as ScriptEvent & { type: Type });
    }
  }
  return [...latest.values()];
}

const NANO_GREEN: Vector = [0.3, 1, 0.22];
const NANO_WHITE: Vector = [0.8, 1, 0.7];
const SPARKS_PER_UNIT = 48;

function spray(site: Worksite): Glow[] {
  const { body, product } = site;
  const sprays = recent(site, 'spray', 12);
  if (sprays.length === 0) return [];
  const size = diagonalOf(body.bounds);
  const pad = sprays[0].pad.length > 0 ? placeOf(body, sprays[0].pad) : undefined;
  const frame = pad && !product ? nanoframe(site, pad) : undefined;
  const made = product ?? frame?.bounds;

  const streams = sprays.flatMap(({ chain }, stream): Glow[] => {
    const nozzle = placeOf(body, chain);
    const goal = made ? mix(made.least, made.most, 0.55) : pointAhead(site, nozzle);
    const spread = made ? diagonalOf(made) * 0.12 : size * 0.07;
    // The more nozzles it has, the thinner is the beam of each.
    const width = (size * 0.017) / Math.sqrt(sprays.length);
    const beam = line(nozzle, goal, width * 0.6, (position, way) => ({
      position,
      radius: width * (1.2 + 2.6 * way),
      color: scaled(NANO_GREEN, 0.34 - 0.24 * way),
      cover: 0.32 - 0.23 * way,
    }));
    const core = line(nozzle, goal, width * 0.4, (position, way) => ({
      position,
      radius: width * 0.62,
      color: scaled(NANO_WHITE, 0.7 - 0.5 * way),
      cover: 0.7 - 0.5 * way,
    }));
    const sparks = Array.from({ length: Math.ceil(SPARKS_PER_UNIT / sprays.length) }, (_, spark): Glow => {
      const item = spark + stream * 1000;
      const way = progressOf(item, body.call.tick, 16);
      const position = mix(nozzle, sum(goal, scaled(cloudAround(item), spread)), way);
      return { position, radius: size * 0.0045, color: mix(NANO_WHITE, NANO_GREEN, scatter(item, 4)), cover: 0.85 };
    });
    const ends = [nozzle, ...(made ? [] : [goal])].flatMap((position): Glow[] => [
      { position, radius: width * 4.5, color: scaled(NANO_GREEN, 0.6), cover: 0.45 },
      { position, radius: width * 2, color: NANO_WHITE, cover: 0.9 },
    ]);
    return [...beam, ...core, ...sparks, ...ends];
  });
  return [...(frame?.glows ?? []), ...streams];
}

/** A builder sprays at a point just ahead of it and above the ground, which is clear of its legs and still in the picture. */
function pointAhead({ body, floor }: Worksite, nozzle: Vector): Vector {
  const forward = forwardOf(body);
  const size = diagonalOf(body.bounds);
  const nose = dot(furthest(body, forward), forward);
  const [x, y, z] = sum(nozzle, scaled(forward, Math.max(0.26 * size, nose - dot(nozzle, forward) + 0.1 * size)));
  return [x, Math.max(y - 0.22 * size, Math.min(y, (floor.height ?? -Infinity) + 0.1 * size)), z];
}

/** The outline of a hull, from above, as shares of its length. */
const HULL = [
  [0, 0.5],
  [0.2, 0.24],
  [0.23, -0.15],
  [0.17, -0.5],
  [-0.17, -0.5],
  [-0.23, -0.15],
  [-0.2, 0.24],
];

/** With no product to show, a factory has the bare green frame that every unit starts as. */
function nanoframe({ body, floor }: Worksite, [x, y, z]: Vector): { glows: Glow[]; bounds: Bounds } {
  const { least, most } = body.bounds;
  const length = 0.5 * Math.min(most[0] - least[0], most[2] - least[2]);
  const base: Vector = [x, Math.max(y, floor.height ?? y), z];
  const ring = (height: number, share: number): Vector[] =>
    HULL.map(([across, along]) => {
      const corner: Vector = [across * share, height, along * share];
      return sum(base, scaled(turned(body, corner), lengthOf(corner) * length));
    });
  const rings = [ring(0.02, 0.9), ring(0.15, 1), ring(0.28, 0.45)];
  const edges = rings.flatMap((corners, level) =>
    corners.flatMap((corner, at) => [
      [corner, corners[(at + 1) % HULL.length]],
      ...(level > 0 ? [[corner, rings[level - 1][at]]] : []),
    ]),
  );
  const radius = length * 0.018;
  const glows = edges.flatMap(([from, to]) =>
    line(from, to, radius, (position) => ({ position, radius, color: scaled(NANO_GREEN, 0.8), cover: 0.7 })),
  );
  // A dark filling lets the lines show against any ground.
  const filling = rings.flat().map((corner): Glow => {
    const position = mix(corner, sum(base, [0, 0.12 * length, 0]), 0.4);
    return { position, radius: length * 0.2, color: scaled(NANO_GREEN, 0.12), cover: 0.5 };
  });
  const reach = length * 0.3;
  return {
    glows: [...filling, ...glows],
    bounds: { least: [x - reach, base[1], z - reach], most: [x + reach, base[1] + reach, z + reach] },
  };
}

const MOST_SPOTS = 200;

function line(from: Vector, to: Vector, gap: number, spot: (position: Vector, way: number) => Glow): Glow[] {
  const count = Math.min(MOST_SPOTS, Math.ceil(lengthOf(difference(to, from)) / gap));
  return Array.from({ length: count }, (_, at) => spot(mix(from, to, at / count), at / count));
}

const FOAM: Vector = [0.92, 0.97, 1];
const FOAM_SPOTS = { around: 200, behind: 560 };

/** Foam lies around all that floats, and a ship leaves it behind. */
function foam({ body, floor, isMobile }: Worksite): Glow[] {
  const level = (floor.height ?? 0) + 0.3;
  const shore = waterline(body, level);
  if (shore.length === 0) return [];
  const size = diagonalOf(body.bounds);
  const forward = forwardOf(body);
  const right: Vector = [forward[2], 0, -forward[0]];
  const spot = (position: Vector, radius: number, strength: number): Glow => ({
    position: [position[0], level, position[2]],
    ...{ radius, color: scaled(FOAM, strength), cover: strength, isFlat: true },
  });
  const onShore = (item: number): Vector => {
    const [from, to] = shore[Math.floor(scatter(item, 5) * 0.9999 * shore.length)];
    return mix(from, to, scatter(item, 6));
  };
  const around = Array.from({ length: FOAM_SPOTS.around }, (_, item) =>
    spot(sum(onShore(item), scaled(cloudAround(item), size * 0.008)), size * 0.022, 0.55),
  );
  if (!isMobile) return around;
  const behind = Array.from({ length: FOAM_SPOTS.behind }, (_, item) => {
    const start = onShore(item);
    const age = progressOf(item, body.call.tick, 60);
    // Half of it is the bow wave, which runs outward. The rest churns behind the stern.
    const outward =
      item % 2 === 0 ? Math.sign(dot(start, right)) * (0.3 + 0.07 * jitter(item, 2)) : 0.07 * jitter(item, 2);
    const position = sum(start, scaled(sum(scaled(forward, -0.75), scaled(right, outward)), age * size));
    return spot(position, size * (0.014 + 0.03 * age * scatter(item, 3)), 0.7 * (1 - age));
  });
  return [...behind, ...around];
}

/** Where each face that reaches through a level crosses it. */
function waterline(body: Body, level: number): Vector[][] {
  return body.faces.flatMap(({ corners, bounds }) => {
    if (bounds.least[1] > level || bounds.most[1] < level) return [];
    const crossings = corners.flatMap((corner, at) => {
      const [from, to] = [pointOf(body, corner), pointOf(body, corners[(at + 1) % corners.length])];
      return from[1] > level === to[1] > level ? [] : [mix(from, to, (level - from[1]) / (to[1] - from[1]))];
    });
    return crossings.length > 1 ? [crossings] : [];
  });
}

/** The vertex that lies furthest in a direction. */
function furthest(body: Body, direction: Vector): Vector {
  return body.outline
    .map((vertex) => pointOf(body, vertex))
    .reduce((a, b) => (dot(b, direction) > dot(a, direction) ? b : a));
}

function bubbles({ body, isMobile }: Worksite): Glow[] {
  const size = diagonalOf(body.bounds);
  const back = scaled(forwardOf(body), -1);
  const stern = furthest(body, back);
  return Array.from({ length: isMobile ? 70 : 0 }, (_, item) => {
    const age = progressOf(item, body.call.tick, 60);
    const drift = sum(sum(scaled(back, 0.3), [0, 0.3 * age, 0]), scaled(cloudAround(item), 0.1));
    const strength = 0.8 - 0.5 * age;
    return {
      position: sum(stern, scaled(drift, age * size)),
      radius: size * 0.009 * (0.6 + scatter(item, 3)),
      color: scaled(FOAM, strength),
      cover: strength,
    };
  });
}

/** The names that modellers give to the point where thrust leaves. */
const EXHAUST = /thrust|exhaust|jet/i;
const WHITE_HEAT: Vector = [1, 0.98, 0.85];
const YELLOW_HEAT: Vector = [1, 0.82, 0.2];
const RED_HEAT: Vector = [1, 0.36, 0.06];

/** From where the script emits it. Most scripts do so only at take-off, and then the pieces' names tell. */
function thrust(site: Worksite): Glow[] {
  const { body } = site;
  const { mesh } = body.call.unit;
  if (!site.isMobile) return [];
  const size = diagonalOf(body.bounds);
  const emitted = recent(site, 'sfx', 30).filter(
    ({ code, chain }) => code >>> 1 === 0 && mesh.pieces[chain[0].piece].vertexCount > 1,
  );
  const jets = emitted.map(({ chain }) =>
    placeOf(body, chain, vertexOf(mesh, mesh.pieces[chain[0].piece].firstVertex)),
  );
  for (const [piece, { name, vertexCount }] of emitted.length > 0 ? [] : mesh.pieces.entries()) {
    if (vertexCount <= 2 && EXHAUST.test(name)) jets.push(placeOf(body, chainAt(body, piece)));
  }
  const length = size * 0.2 * (1 + 0.12 * jitter(body.call.tick, 0));
  // In level flight it streams back, even from a jet that points down for take-off.
  return jets.flatMap((from) =>
    line(sum(from, scaled(forwardOf(body), -length)), from, length / 14, (position, way) => ({
      position,
      radius: size * (0.014 + 0.032 * way),
      color: scaled(mix(RED_HEAT, WHITE_HEAT, way * way), 0.25 + 0.5 * way),
      cover: 0.2 + 0.35 * way,
    })),
  );
}

function muzzleFlashes(site: Worksite): Glow[] {
  const { body, muzzle, setting } = site;
  const size = diagonalOf(body.bounds);
  const barrelOf = (chain: readonly PiecePose[]): Barrel => {
    const mouth = placeOf(body, chain);
    return { mouth, along: normalized(difference(placeOf(body, chain, [0, 0, ONE]), mouth)), chain };
  };
  // On an aircraft it would be taken for thrust.
  const mayFire = muzzle !== undefined && (setting === 'land' || setting === 'sea');
  const posed = mayFire ? [barrelOf(chainAt(body, muzzle))] : [];
  const firing = [
    ...recent(site, 'shot', 4).map(({ chain }) => barrelOf(chain)),
    ...posed.filter((barrel) => isClear(body, barrel)),
  ];
  return firing.flatMap(({ mouth, along }) => {
    const at = (way: number): Vector => sum(mouth, scaled(along, way * FLASH_LENGTH * size));
    const flame = (color: Vector, length: number, width: number, cover: number): Glow[] =>
      line(mouth, at(length), size * 0.008, (position, way) => ({
        position,
        // Widest just before the mouth, and pointed at the end.
        radius: size * width * (0.15 + Math.min(0.45 + 2.5 * way, 1.2 - 1.2 * way)),
        color: scaled(color, cover),
        cover,
      }));
    return [
      { position: at(0.3), radius: size * 0.1, color: scaled(RED_HEAT, 0.3), cover: 0.12 },
      ...flame(RED_HEAT, 1, 0.036, 0.6),
      ...flame(YELLOW_HEAT, 0.8, 0.026, 0.7),
      ...flame(WHITE_HEAT, 0.55, 0.017, 0.9),
    ];
  });
}

interface Barrel {
  mouth: Vector;
  along: Vector;
  chain: readonly PiecePose[];
}

/** As a share of the unit's size. */
const FLASH_LENGTH = 0.17;

/** Whether a flash would look right: at the end of a barrel that points ahead, and hiding nothing of the body. */
function isClear(body: Body, { mouth, along, chain }: Barrel): boolean {
  const size = diagonalOf(body.bounds);
  const touches = (place: Vector, reach: number): boolean => {
    const point: Bounds = { least: [...place], most: [...place] };
    return body.faces.some(({ bounds }) => gapBetween(bounds, point) <= reach * size);
  };
  if (dot(along, forwardOf(body)) < 0.7 || !touches(mouth, 0.04)) return false;

  // The missiles of a silo stand upright, though their pieces point ahead as all others do.
  const holder = chain.find(({ piece }) => body.faces.some((face) => face.piece === piece));
  const { least, most } = boundsOf(body.faces.filter(({ piece }) => piece === holder?.piece));
  if (most[1] - least[1] > 1.5 * Math.max(most[0] - least[0], most[2] - least[2])) return false;

  const tip = sum(mouth, scaled(along, FLASH_LENGTH * size));
  const { toViewer } = axesAt(CAMERA_AZIMUTH, DEFAULT_ELEVATION);
  for (let behind = 0; behind < 0.6; behind += 0.03) {
    if (touches(sum(tip, scaled(toViewer, -behind * size)), 0)) return false;
  }
  return true;
}
