import { hide } from '../../writers/cob.js';
import { gunnery } from '../behaviors.js';
import type { UnitDesign } from '../design.js';
import { cannon, muzzleFlash } from '../fittings.js';
import { bothSides, place } from '../geometry.js';
import * as m from '../materials.js';
import type { Part } from '../parts.js';
import { box, lathe, profile, stack, symmetric } from '../shapes.js';

export const TRACK = profile(
  { all: m.TREAD, sides: m.WHEELS },
  [15, 27],
  [-30, 12],
  [-34, 8],
  [-27, 0],
  [27, 0],
  [34, 8],
  [31, 12],
);

export const HULL = profile(
  { all: m.SAND, sides: m.IRON_TRIM, bottom: m.SOOT },
  [-15, 15],
  [-18, 16],
  [-32, 8],
  [-27, 3],
  [28, 3],
  [32, 10],
  [30, 16],
);

export const TRACK_GUARD = [
  ...box(m.SAND, [14, 28], [9, 15], [-8, 22], [2, 0, 3]),
  ...box(m.TEAM, [14, 28], [9, 15], [-22, -8], [2, 4, 0]),
];

const turretOutline = (inset: number) =>
  symmetric([8 - inset / 2, -15 + inset], [16 - inset, -6 + inset / 2], [16 - inset, 9], [11 - inset, 16 - inset / 2]);

export const TURRET = stack(
  [0, turretOutline(3), m.SOOT],
  [3, turretOutline(0), { all: m.SAND, sides: m.TEAM_TRIM }],
  [10, turretOutline(4), m.SAND],
);

const barrel: Part = {
  name: 'barrel',
  solids: [bothSides(place([4.5, 0, -4], cannon(2, 36)))],
  children: [{ name: 'flare', at: [0, 0, -40], solids: [bothSides(place([4.5, 0, 0], muzzleFlash(3)))] }],
};

const turret: Part = {
  name: 'turret',
  at: [0, 16, 0],
  solids: [
    TURRET,
    place([5, 10, 4], lathe(8, [0, 5, m.IRON_TRIM], [2, 4, m.CHROME])),
    box({ all: m.IRON_TRIM, front: m.GOLD_GLASS }, [-9, -3], [10, 13], [-6, 2], [0, 2, 0]),
    box({ all: m.IRON_TRIM, top: m.VENT }, [-9, -3], [10, 11], [4, 12]),
  ],
  children: [
    { name: 'gun', at: [0, 5, -11], solids: [box(m.IRON, [-9, 9], [-3, 4], [-8, 0], [1, 2, 0])], children: [barrel] },
  ],
};

const model: Part = {
  name: 'base',
  solids: [
    HULL,
    lathe(8, [13, 20, m.IRON_TRIM], [16, 19, m.SOOT]),
    bothSides(
      TRACK,
      TRACK_GUARD,
      box({ all: m.IRON_TRIM, top: m.VENT }, [2, 13], [16, 18], [21, 30]),
      box({ all: m.IRON_TRIM, front: m.FLASH }, [9, 14], [9, 13], [-31, -24], [0, 1, 0]),
    ),
  ],
  children: [turret],
};

export const tank: UnitDesign = {
  name: 'tank',
  footprint: [3, 4],
  fields: {
    Name: 'Mastiff',
    Description: 'Twin-Gun Battle Tank',
    Side: 'CINDER',
    TEDClass: 'TANK',
    BMcode: 1,
    CanMove: 1,
    MaxVelocity: 1.2,
    MaxDamage: 2400,
    BuildCostMetal: 420,
    TurnRate: 500,
    Weapon1: 'cannon',
    Corpse: 'wreck',
  },
  model,
  script: { functions: { Create: [hide('flare')], ...gunnery(model, 6) } },
};
