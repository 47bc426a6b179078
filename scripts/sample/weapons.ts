import type { Design } from './design.js';
import { around, pitch, place, type Solid, yaw } from './geometry.js';
import * as m from './materials.js';
import { lathe, profile } from './shapes.js';

/** Weapons are built nose up, around the Y axis, then laid down. */
const laidDown = (...solids: Solid[]): Solid => pitch(-90, ...solids);

const fins = (material: m.Material, root: number, span: number): Solid =>
  yaw(45, around(4, profile(material, [-0.5, 0.5], [root, 10], [span, 3], [span, -2], [root, 0])));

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
    weaponvelocity: 450,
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
  fields: { ID: 241, name: 'Anvil Bomb', rendertype: 6, dropped: 1, range: 1280, reloadtime: 0.4 },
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
