import { type Axis, type Block, degrees, turn, turnNow } from '../../writers/cob.js';
import { keepPaintedLight } from '../behaviors.js';
import type { UnitDesign } from '../design.js';
import { around, bothSides, place, type Solid, yaw } from '../geometry.js';
import * as m from '../materials.js';
import type { Part } from '../parts.js';
import { box, chamfered, hull, lathe, stack } from '../shapes.js';

const HINGE = 21;
const [OPEN, SHUT] = [10, 112];

const slab = (halfWidth: number) =>
  [
    [-halfWidth, -1],
    [halfWidth, -1],
    [halfWidth, 1],
    [-halfWidth, 1],
  ] as const;

const PETAL: Solid = [
  ...hull(
    [-33, slab(8), { all: m.TEAM_TRIM, top: m.TEAM }],
    [-28, slab(13), { all: m.STEEL_TRIM, top: m.CELLS, bottom: m.STEEL }],
    [-14, slab(18)],
    [-2, slab(18)],
  ),
  ...bothSides(box(m.IRON_TRIM, [7, 12], [-2, 2], [-4, 2])),
];

/** Where each petal's hinge is, and the axis and sign of the turn that lifts it. */
const PETALS: { name: string; x: number; z: number; axis: Axis; sign: number }[] = [
  { name: 'front', x: 0, z: -HINGE, axis: 'x', sign: -1 },
  { name: 'left', x: HINGE, z: 0, axis: 'z', sign: -1 },
  { name: 'back', x: 0, z: HINGE, axis: 'x', sign: 1 },
  { name: 'right', x: -HINGE, z: 0, axis: 'z', sign: 1 },
];

const core: Part = {
  name: 'core',
  solids: [
    box(m.STEEL, [-21, 21], [3, 11], [-21, 21], 3),
    lathe(8, [11, 14, m.VENT], [16, 10, m.TEAM_TRIM], [21, 8, m.CHROME], [23, 6, m.PLASMA], [28, 3]),
    around(4, place([21, 3, 21], lathe(6, [0, 5, m.HAZARD], [7, 5, m.CHROME], [9, 3, m.IRON_TRIM]))),
  ],
};

const model: Part = {
  name: 'base',
  shading: 'faceted',
  solids: [stack([0, chamfered(32, [-32, 32], 6), m.CONCRETE], [3, chamfered(29, [-29, 29], 5)])],
  children: [core, ...PETALS.map(({ name, x, z }, i): Part => ({ name, at: [x, 9, z], solids: [yaw(90 * i, PETAL)] }))],
};

const foldTo = (angle: number): Block =>
  PETALS.map(({ name, axis, sign }) => turn(name, axis, degrees(sign * angle), degrees(60)));

export const solar: UnitDesign = {
  name: 'solar',
  footprint: [4, 4],
  fields: {
    Name: 'Lotus',
    Description: 'Solar Collector',
    Side: 'AURORA',
    TEDClass: 'ENERGY',
    BMcode: 0,
    ActivateWhenBuilt: 1,
    OnOffable: 1,
    EnergyUse: -40,
    MaxDamage: 600,
    BuildCostMetal: 180,
  },
  model,
  script: {
    functions: {
      Create: [
        keepPaintedLight(model),
        PETALS.map(({ name, axis, sign }) => turnNow(name, axis, degrees(sign * SHUT))),
      ],
      Activate: foldTo(OPEN),
      Deactivate: foldTo(SHUT),
    },
  },
};
