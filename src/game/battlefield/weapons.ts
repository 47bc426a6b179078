// A weapon's definition, and the flight of its shots. Flight is our own simple rule: see docs/fidelity.md.

import type { TdfKeys } from '../../formats/tdf.js';
import { tdfFlag, tdfInteger, tdfReal } from '../../formats/tdf.js';
import { foldCase } from '../../formats/text.js';
import type { Mesh } from '../../model/mesh.js';
import type { ProjectileTraits } from '../../model/traits.js';
import type { Vector } from '../../model/vector.js';
import { byAxis, difference, lengthOf } from '../../model/vector.js';
import type { Aim } from '../../script/actions.js';
import { ONE } from './drawing.js';
import { UNITS_PER_RADIAN } from './ground.js';

export interface Weapon extends ProjectileTraits {
  name: string;
  color: number;
  color2: number;
  model: { name: string; file: string; mesh: Mesh } | undefined;
  /** The sprite of its explosion on each surface, as in `fx/explode2`. */
  art: Record<'land' | 'water' | 'lava', string | undefined>;
  /** All times are in ticks, and all speeds in pixels a tick. */
  life: number;
  reload: number;
  range: number;
  speed: number;
  startSpeed: number;
  acceleration: number;
  course: 'straight' | 'arc' | 'drop' | 'launch';
  /** How far a beam's tail is behind its head. */
  duration: number;
  burst: number;
  burstGap: number;
  /** The most by which a shot of a burst strays, in game units. */
  spread: number;
  /** The time between the puffs of its trail, if it has one. */
  trailGap: number | undefined;
  startSmoke: boolean;
  endSmoke: boolean;
  /** The player has to order each shot. */
  needsOrder: boolean;
  onMinimap: 'dot' | 'logo' | 'none';
}

const MOST_BURST = 255;
/** For a weapon that names no speed. */
const USUAL_SPEED = 10;

export function weaponOf(name: string, keys: TdfKeys, model: Weapon['model']): Weapon {
  const byte = (key: string): number => tdfInteger(keys, key) & 255;
  const flag = (key: string): boolean => tdfFlag(keys, key);
  const ticks = (key: string): number => Math.max(0, Math.trunc(tdfReal(keys, key) * 30));
  const perTick = (key: string): number => Math.max(0, tdfReal(keys, key) / 30);
  function art(prefix: string): string | undefined {
    const [gaf, entry] = ['gaf', 'art'].map((key) => keys.fields.get(`${prefix}explosion${key}`));
    return gaf && entry ? spriteName(gaf, entry) : undefined;
  }
  const speed = perTick('weaponvelocity') || USUAL_SPEED;
  const acceleration = perTick('weaponacceleration') / 30;
  return {
    name,
    renderType: byte('rendertype'),
    color: byte('color'),
    color2: byte('color2'),
    propeller: flag('propeller'),
    model,
    art: { land: art(''), water: art('water'), lava: art('lava') },
    life: ticks('weapontimer'),
    reload: Math.max(1, ticks('reloadtime')),
    range: tdfInteger(keys, 'range'),
    speed,
    startSpeed: acceleration > 0 ? Math.min(speed, perTick('startvelocity')) : speed,
    acceleration,
    course: flag('dropped') ? 'drop' : flag('vlaunch') ? 'launch' : flag('ballistic') ? 'arc' : 'straight',
    duration: Math.max(2, ticks('duration')),
    burst: Math.min(MOST_BURST, Math.max(1, tdfInteger(keys, 'burst'))),
    burstGap: Math.max(1, ticks('burstrate')),
    spread: tdfInteger(keys, 'sprayangle') & 0x3fff,
    trailGap: flag('smoketrail') ? Math.max(1, ticks('smokedelay')) : undefined,
    startSmoke: flag('startsmoke'),
    endSmoke: flag('endsmoke'),
    needsOrder: flag('commandfire'),
    onMinimap: flag('targetable') || flag('interceptor') ? 'logo' : flag('noradar') ? 'none' : 'dot',
  };
}

export const spriteName = (gaf: string, entry: string): string => foldCase(`${gaf.replace(/\.gaf$/i, '')}/${entry}`);

/** A shot's whole way, which is known when it is fired. */
export interface Flight {
  /** The age at which it lands. */
  ticks: number;
  at(age: number): Vector;
}

const MOST_FLIGHT_TICKS = 3600;
const FLAME = 5;

/** `gravity` is in 16.16. A bomb is aimed at the point where it will fall. */
export function flightOf(weapon: Weapon, from: Vector, to: Vector, gravity: number): Flight {
  const { course, speed, startSpeed, acceleration } = weapon;
  const way = difference(to, from);
  const distance = lengthOf(way);
  // A rocket that is launched straight up climbs this far before it has turned over.
  const climb = course === 'launch' ? Math.min(distance, 400 * ONE) : 0;
  const speeding = acceleration > 0 ? (speed - startSpeed) / acceleration : 0;
  function flown(age: number): number {
    const early = Math.min(age, speeding);
    return (startSpeed * early + (acceleration * early * early) / 2 + speed * (age - early)) * ONE;
  }
  let ticks = course === 'drop' ? Math.min(MOST_FLIGHT_TICKS, fallTicks(-way[1], gravity)) : 1;
  while (course !== 'drop' && ticks < MOST_FLIGHT_TICKS && flown(ticks) < distance + climb / 2) ticks++;

  function at(age: number): Vector {
    const share = course === 'drop' ? age / ticks : flown(age) / flown(ticks);
    const onward = course === 'launch' ? share * share : share;
    const falls = course === 'arc' || course === 'drop';
    const lift = falls ? (gravity * age * (ticks - age)) / 2 : 2 * climb * share * (1 - share);
    return byAxis((axis) => Math.round(from[axis] + way[axis] * onward + (axis === 1 ? lift : 0)));
  }
  // A flame burns out.
  return { ticks: weapon.renderType === FLAME && weapon.life > 0 ? Math.min(ticks, weapon.life) : ticks, at };
}

export const fallTicks = (height: number, gravity: number): number =>
  Math.max(1, Math.round(Math.sqrt((2 * Math.max(0, height)) / Math.max(1, gravity))));

/** The heading of a direction in the world, and how steeply it climbs, in game units. */
export function anglesOf([x, y, z]: Vector): Aim {
  const angle = (across: number, along: number): number =>
    Math.round(Math.atan2(across, along) * UNITS_PER_RADIAN) & 0xffff;
  return { heading: angle(0 - x, 0 - z), pitch: angle(y, Math.hypot(x, z)) };
}

/** The level direction of a heading, of unit length. */
export function directionOf(heading: number): Vector {
  return [-Math.sin(heading / UNITS_PER_RADIAN), 0, -Math.cos(heading / UNITS_PER_RADIAN)];
}
