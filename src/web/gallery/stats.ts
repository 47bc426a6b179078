// What a subject's page says of its cost, strength and weapons.

import type { Kind } from '../../assets/kinds.js';
import { findSection, type TdfSection } from '../../formats/tdf.js';

export type Stat = [label: string, value: string];
type Keys = Record<string, string>;

/** Finds a weapon's section by its name, in any letter case. */
export type WeaponFinder = (name: string) => TdfSection | undefined;

const FIGURES: Partial<Record<Kind, Keys>> = {
  unit: {
    buildcostmetal: 'Metal cost',
    buildcostenergy: 'Energy cost',
    buildcost: 'Cost',
    buildtime: 'Build time',
    maxdamage: 'Health',
    maxvelocity: 'Speed',
  },
  feature: { metal: 'Metal', energy: 'Energy', damage: 'Health' },
  sprite: { metal: 'Metal', energy: 'Energy', damage: 'Health' },
  map: {
    size: 'Stated size',
    numplayers: 'Players',
    planet: 'Planet',
    gravity: 'Gravity',
    tidalstrength: 'Tidal strength',
    minwindspeed: 'Least wind',
    maxwindspeed: 'Most wind',
  },
  weapon: { range: 'Range', reloadtime: 'Reload time', weaponvelocity: 'Speed', areaofeffect: 'Area of effect' },
};

/** Only what the definition sets. A structure often has a speed of 0, which says nothing. */
export function statsOf(kind: Kind, definition: Keys, findWeapon: WeaponFinder): Stat[] {
  const figures = Object.entries(FIGURES[kind] ?? {})
    .filter(([key]) => definition[key] && (key !== 'maxvelocity' || figure(definition[key]) !== '0'))
    .map(([key, label]): Stat => [label, figure(definition[key])]);
  const weapons = Object.keys(definition)
    .filter((key) => kind === 'unit' && /^weapon\d+$/.test(key) && definition[key] !== '')
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .map((key): Stat => [`Weapon ${key.slice('weapon'.length)}`, weaponText(definition[key], findWeapon)]);
  return [...figures, ...weapons];
}

function weaponText(name: string, findWeapon: WeaponFinder): string {
  const weapon = findWeapon(name);
  if (!weapon) return name;
  const [title, range, reload] = ['name', 'range', 'reloadtime'].map((key) => weapon.fields.get(key));
  const damage = findSection(weapon, 'damage')?.fields.get('default');
  const facts = [
    damage && `damage ${figure(damage)}`,
    range && `range ${figure(range)}`,
    reload && `reload ${figure(reload)} s`,
  ].filter(Boolean);
  return (title ? `${title} (${name})` : name) + (facts.length > 0 ? `: ${facts.join(', ')}` : '');
}

/** The game holds a speed in steps of 1/65,536, so more would show what it never sees. */
const DECIMALS = 4;

/** A number is tidied, as in 1,200 and 0.5. Anything else stays as it was written. */
function figure(written: string): string {
  // A value that lacks its ";" runs on into the next field, and the game reads the number at its start.
  const text = /^[\d.]+(?=\s[^=]*=)/.exec(written)?.[0] ?? written;
  if (!/^(\d+\.?|\d*\.\d+)(e-\d+)?$/i.test(text)) return text;
  return Number(text).toLocaleString('en', { maximumFractionDigits: DECIMALS });
}
