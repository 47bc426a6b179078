import { degrees, dontCache, spin, stopSpin } from '../../writers/cob.js';
import type { UnitDesign } from '../design.js';
import { bothSides, roll } from '../geometry.js';
import * as m from '../materials.js';
import type { Part } from '../parts.js';
import { box, hull, lathe, symmetric } from '../shapes.js';

const TYRE = roll(
  90,
  lathe(
    8,
    [-5, 3, m.SAND_TRIM],
    [-4, 4, m.IRON_TRIM],
    [-3, 7, m.TREAD],
    [3, 7, m.IRON_TRIM],
    [4, 4, m.SAND_TRIM],
    [5, 3],
  ),
);

const wheels: Part[] = [
  { name: 'leftfront', at: [15, 7, -14], solids: [TYRE] },
  { name: 'rightfront', at: [-15, 7, -14], solids: [TYRE] },
  { name: 'leftback', at: [15, 7, 14], solids: [TYRE] },
  { name: 'rightback', at: [-15, 7, 14], solids: [TYRE] },
];

const section = (halfWidth: number, top: number) =>
  symmetric([halfWidth, 6], [halfWidth, top - 3], [halfWidth - 3, top]);

const body: Part = {
  name: 'body',
  solids: [
    hull(
      [-25, section(6, 10), { all: m.SAND, top: m.EMBLEM, front: m.FLASH }],
      [-10, section(10, 14), { all: m.SAND, top: m.GOLD_GLASS }],
      [-2, section(10, 18), m.SAND],
      [8, section(10, 18), { all: m.SAND, top: m.VENT }],
      [21, section(8, 14), m.IRON_TRIM],
    ),
  ],
};

const spoiler: Part = {
  name: 'spoiler',
  solids: [bothSides(box(m.IRON_TRIM, [5, 7], [15, 21], [18, 22])), box(m.TEAM, [-14, 14], [21, 23], [18, 25])],
};

const model: Part = {
  name: 'base',
  solids: [box(m.SOOT, [-12, 12], [6, 8], [-16, -12]), box(m.SOOT, [-12, 12], [6, 8], [12, 16])],
  children: [
    spoiler,
    { name: 'beacon', at: [0, 18, 3], solids: [box({ all: m.IRON_TRIM, top: m.LAMPS }, [-6, 6], [0, 2], [-1, 2])] },
    body,
    ...wheels,
  ],
};

const wheelNames = wheels.map(({ name }) => name);

export const scout: UnitDesign = {
  name: 'scout',
  footprint: [2, 3],
  fields: {
    Name: 'Jackal',
    Description: 'Fast Scout Car',
    Side: 'CINDER',
    TEDClass: 'TANK',
    BMcode: 1,
    CanMove: 1,
    ZBuffer: 0,
    MaxVelocity: 3.6,
    TurnRate: 1100,
    MaxDamage: 180,
    BuildCostMetal: 45,
  },
  model,
  script: {
    // With no depth test, a piece covers those that the script lists after it.
    pieces: ['spoiler', 'beacon', 'body', ...wheelNames, 'base'],
    functions: {
      Create: [dontCache('beacon')],
      StartMoving: wheelNames.map((name) => spin(name, 'x', degrees(450))),
      StopMoving: wheelNames.map((name) => stopSpin(name, 'x')),
    },
  },
};
