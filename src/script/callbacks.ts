import type { Traits } from '../model/traits.js';
import type { Machine } from './machine.js';

const WEAPONS = ['Primary', 'Secondary', 'Tertiary'];

// The game takes these from the unit's weapons and from the map. A picture has neither.
const RELOAD_MILLISECONDS = 1500;
const METAL_UNDERFOOT = 1000;
const ON_LAND = 4;
const WIND = { heading: 0, speed: 16000 };

/** `AimPrimary` and the like for weapon 0, 1 or 2; in a script that lacks it, Spring's `AimWeapon1`. */
export function weaponCallback(machine: Machine, verb: 'Aim' | 'AimFrom' | 'Fire' | 'Query', weapon: number): string {
  const name = verb + WEAPONS[weapon];
  return machine.has(name) ? name : `${verb}Weapon${weapon + 1}`;
}

/** What the engine calls as a unit comes into being, short of activating it. The queries can change statics. */
export function create(machine: Machine, traits: Traits): void {
  machine.runNow('Create');
  for (let weapon = 0; weapon < WEAPONS.length; weapon++) {
    const queryMuzzle = weaponCallback(machine, 'Query', weapon);
    machine.query(queryMuzzle, 0);
    if (machine.query(weaponCallback(machine, 'AimFrom', weapon), -1) === -1) machine.query(queryMuzzle, 0);
  }
  machine.queue('SetMaxReloadTime', RELOAD_MILLISECONDS);
  if (traits.extractsMetal) machine.queue('SetSpeed', METAL_UNDERFOOT);
}

/** What the engine calls after the first tick. */
export function describeSurroundings(machine: Machine, traits: Traits): void {
  if (!traits.structure) machine.runNow('setSFXoccupy', ON_LAND);
  if (!traits.windGenerator) return;
  machine.queue('SetDirection', WIND.heading);
  machine.queue('SetSpeed', WIND.speed);
}
