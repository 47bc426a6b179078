// A unit's part in a battle: where it is, what it points at, and the orders that its script gets from that.

import { weaponNames } from '../../assets/effects.js';
import type { EffectAssets, ModelSubject } from '../../assets/subject.js';
import type { Report } from '../../diagnostics/finding.js';
import { findingOf } from '../../diagnostics/finding.js';
import { ONE, positionOf } from '../../game/battlefield/drawing.js';
import type { World } from '../../game/battlefield/effects.js';
import type { Footing, Ground, Stance } from '../../game/battlefield/ground.js';
import type { Volume } from '../../game/battlefield/particles.js';
import { pointAt } from '../../game/battlefield/particles.js';
import type { Track } from '../../game/battlefield/path.js';
import type { Weapon } from '../../game/battlefield/weapons.js';
import { anglesOf, directionOf, flightOf } from '../../game/battlefield/weapons.js';
import type { Vector } from '../../model/vector.js';
import { byAxis, difference, sum } from '../../model/vector.js';
import type { Action, Aim, Condition, Orders } from '../../script/actions.js';
import { occupancyAt, TARGET, USUAL_WEAPONS } from '../../script/actions.js';

export interface Role {
  subject: ModelSubject;
  team: number;
  footing: Footing;
  /** Where it starts. */
  stance: Stance;
  track?: Track;
  action?: Action;
  /** The tick at which the action begins. */
  start: number;
  target?: Role | Vector;
  /** The one weapon that it fires, from 0. */
  weapon?: number;
  productFooting?: Footing;
}

/** A unit is still whole in the picture of the tick at which it starts to die. */
export const deathOf = ({ action, start }: Role): number => (action === 'die' ? start + 1 : Infinity);

export const stanceAt = (role: Role, tick: number): Stance =>
  role.track?.stanceAt(Math.min(tick, deathOf(role))) ?? role.stance;

export function unitVolume([x, y, z]: Vector, { footprintX, footprintZ, exactTop }: Size3): Volume {
  const [across, along] = [8 * footprintX * ONE, 8 * footprintZ * ONE];
  return { least: [x - across, y, z - along], most: [x + across, y + exactTop, z + along] };
}

type Size3 = Pick<Footing, 'footprintX' | 'footprintZ' | 'exactTop'>;

/** What is built where nothing is named. */
export const SMALL_UNIT: Size3 = { footprintX: 2, footprintZ: 2, exactTop: 16 * ONE };

export const volumeAt = (role: Role, tick: number): Volume =>
  unitVolume(positionOf(stanceAt(role, tick)), role.footing);

export const middleOfVolume = ({ least, most }: Volume): Vector =>
  byAxis((axis) => Math.floor((least[axis] + most[axis]) / 2));

/** How far past its own footprint a unit that has no target builds, and at most how far it fires. */
const BUILDING_DISTANCE = 40;
const FIRING_DISTANCE = 128;

/** Without a target, a unit works on the ground a little to its left, where a lone unit aims. */
export function targetAt(role: Role, tick: number, ground: Ground, weapon?: Weapon): Volume {
  const { target, footing, action } = role;
  if (target) return 'subject' in target ? volumeAt(target, tick) : pointAt(target);
  const stance = stanceAt(role, tick);
  const reach = action === 'build' ? BUILDING_DISTANCE : Math.min(FIRING_DISTANCE, weapon?.range || FIRING_DISTANCE);
  const distance = 8 * Math.max(footing.footprintX, footing.footprintZ) + reach;
  const [dx, , dz] = directionOf(stance.heading + TARGET.heading);
  const [x, z] = [stance.x + dx * distance, stance.z + dz * distance];
  const spot = positionOf({ x, y: Math.max(ground.at(x, z), ground.sea), z });
  return action === 'build' ? unitVolume(spot, SMALL_UNIT) : pointAt(spot);
}

/** A unit's weapons by number, or the one that it explodes as. */
export function armsOf(
  { subject, action }: Role,
  assets: EffectAssets | undefined,
  report: Report,
): (Weapon | undefined)[] {
  return weaponNames(subject, action).map((name) => {
    const weapon = assets?.weapons.get(name);
    if (typeof weapon !== 'string') return weapon;
    const file = subject.definitionFile ?? subject.file;
    report(findingOf('missing-weapon', file, `the weapon "${name}" is left out. ${weapon}`));
    return undefined;
  });
}

/** `lastTick` is the last that is drawn. */
export function ordersFor(role: Role, arms: readonly (Weapon | undefined)[], world: World, lastTick: number): Orders {
  const { target, footing, track } = role;
  const known = arms.flatMap((weapon, number) => (weapon ? { number, reloadTicks: weapon.reload, weapon } : []));
  const chosen = known.filter(({ number, weapon }, at) =>
    role.weapon === undefined ? at === 0 || !weapon.needsOrder : number === role.weapon,
  );
  function aimAt(tick: number, number: number): Aim | undefined {
    if (target && 'subject' in target && tick >= deathOf(target)) return undefined;
    const stance = stanceAt(role, tick);
    const weapon = arms[number];
    const from = sum(positionOf(stance), [0, Math.round(footing.exactTop * 0.7), 0]);
    const to = middleOfVolume(targetAt(role, tick, world.ground, weapon));
    const firstStep = weapon?.course === 'arc' ? flightOf(weapon, from, to, world.gravity).at(1) : to;
    const { heading, pitch } = anglesOf(difference(firstStep, from));
    return { heading: (heading - stance.heading) & 0xffff, pitch };
  }
  return {
    start: role.start,
    arrival: track?.arrivalBy(lastTick),
    weapons: chosen.length > 0 ? chosen.map(({ number, reloadTicks }) => ({ number, reloadTicks })) : USUAL_WEAPONS,
    aimAt,
  };
}

/** A sea at level 0 is none. */
export function conditionOf({ stance, footing }: Role, { sea }: Ground, health = 100): Condition {
  const depth = sea > 0 ? sea - Math.floor(stance.y) : -1;
  return { health: Math.round(health), occupancy: occupancyAt(depth, footing.waterLine, footing.top) };
}
