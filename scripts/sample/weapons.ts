import type { Design } from './design.js';
import { around, pitch, place, type Solid, yaw } from './geometry.js';
import * as m from './materials.js';
import { indexOf } from './palette.js';
import { lathe, profile } from './shapes.js';
import type { Fields } from './tdf.js';
import { tdfSection } from './tdf.js';

/** Weapons are built nose up, around the Y axis, then laid down. */
const laidDown = (...solids: Solid[]): Solid => pitch(-90, ...solids);

const fins = (material: m.Material, root: number, span: number): Solid =>
  yaw(45, around(4, profile(material, [-0.5, 0.5], [root, 10], [span, 3], [span, -2], [root, 0])));

const explodesAs = (explosionart: string): Fields => ({
  explosiongaf: 'fx',
  explosionart,
  waterexplosiongaf: 'fx',
  waterexplosionart: 'h2oboom2',
});

const missile: Design = {
  name: 'missile',
  fields: {
    ID: 240,
    name: 'Lance Missile',
    rendertype: 1,
    lineofsight: 1,
    selfprop: 1,
    turret: 1,
    range: 600,
    reloadtime: 1.5,
    weaponvelocity: 330,
    startvelocity: 90,
    weaponacceleration: 300,
    smoketrail: 1,
    smokedelay: 0.07,
    startsmoke: 1,
    ...explodesAs('explode2'),
  },
  model: {
    name: 'base',
    litFromBelow: true,
    solids: [
      laidDown(
        lathe(8, [-18, 2, m.IRON_TRIM], [-16, 3, m.STEEL], [6, 3, m.HAZARD], [10, 3, m.RED], [16, 2], [21, 0]),
        place([0, -16, 0], fins(m.RED, 3, 10)),
      ),
    ],
    // The game draws this child at the weapon's own position, whatever its offset.
    children: [{ name: 'flame', solids: [laidDown(lathe(6, [-38, 0.5, m.FIRE], [-24, 3, m.FLASH], [-18, 1.5]))] }],
  },
};

const bomb: Design = {
  name: 'bomb',
  fields: {
    ID: 241,
    name: 'Anvil Bomb',
    rendertype: 6,
    dropped: 1,
    range: 1280,
    reloadtime: 0.2,
    ...explodesAs('explode3'),
  },
  model: {
    name: 'base',
    solids: [
      laidDown(
        lathe(8, [-16, 2, m.OLIVE], [-4, 7], [5, 7, m.HAZARD], [9, 7, m.OLIVE], [15, 4, m.CHROME], [18, 1]),
        place([0, -18, 0], fins(m.IRON_TRIM, 3, 11)),
      ),
    ],
  },
};

export const WEAPONS = [missile, bomb];

const beam = { lineofsight: 1, turret: 1, beamweapon: 1, range: 400, weaponvelocity: 900, ...explodesAs('explode5') };
const shell = { rendertype: 4, turret: 1, range: 420 };

/** The weapons that have no model. */
const OTHERS: Record<string, Fields> = {
  laser: {
    name: 'Warden Laser',
    rendertype: 0,
    ...beam,
    reloadtime: 0.6,
    duration: 0.1,
    color: indexOf(['gray', 15]),
    color2: indexOf(['red', 10]),
  },
  arc: { name: 'Arc Caster', rendertype: 7, ...beam, reloadtime: 1, duration: 10, color: indexOf(['cyan', 14]) },
  cannon: {
    name: 'Twin Cannon',
    ...shell,
    ballistic: 1,
    reloadtime: 1.1,
    weaponvelocity: 240,
    startsmoke: 1,
    ...explodesAs('explosion'),
  },
  plasma: {
    ...{ name: 'Plasma Repeater', ...shell, color: 2, lineofsight: 1, reloadtime: 0.8, weaponvelocity: 330 },
    ...{ burst: 3, burstrate: 0.1, sprayangle: 1400, ...explodesAs('explode4') },
  },
  flamer: {
    ...{
      name: 'Flamer',
      rendertype: 5,
      lineofsight: 1,
      range: 140,
      reloadtime: 0.7,
      weapontimer: 0.8,
      weaponvelocity: 170,
    },
    ...{ burst: 14, burstrate: 0.04, sprayangle: 1200, endsmoke: 1 },
  },
  blast: { name: 'Reactor Blast', rendertype: 4, ...explodesAs('nuke1') },
};

export function weaponsFile(): string {
  const modelled = WEAPONS.map(({ name, fields }) => tdfSection(name, { model: name, ...fields }));
  const others = Object.entries(OTHERS).map(([name, fields], at) => tdfSection(name, { ID: 242 + at, ...fields }));
  return [...modelled, ...others].join('\r\n');
}
