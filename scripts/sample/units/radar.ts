import { degrees, dontCache, spin, stopSpin } from '../../writers/cob.js';
import { keepPaintedLight } from '../behaviors.js';
import type { UnitDesign } from '../design.js';
import { around, pitch, place, yaw } from '../geometry.js';
import * as m from '../materials.js';
import type { Part } from '../parts.js';
import { box, chamfered, lathe, profile, stack } from '../shapes.js';

const BOWL = lathe(
  12,
  [-3, 5, m.IRON_TRIM],
  [7, 25, m.TEAM_TRIM],
  [8, 22, m.SAND],
  [2, 12, m.SAND_TRIM],
  [0, 4, m.IRON_TRIM],
);

const FEED = lathe(4, [0, 1.5, m.IRON_TRIM], [16, 1, m.EMBER], [18, 2.5], [22, 0]);

const dish: Part = {
  name: 'dish',
  at: [0, 46, 0],
  solids: [box(m.IRON, [-5, 5], [0, 10], [-4, 10], 1), place([0, 12, -3], pitch(-42, BOWL, FEED))],
};

const STRUT = profile({ all: m.HAZARD, sides: m.IRON_TRIM }, [-2, 2], [-29, 3], [-6, 38], [-5, 32], [-24, 3]);

const mast: Part = {
  name: 'mast',
  solids: [
    stack(
      [3, chamfered(20, [-20, 20], 7), m.SAND],
      [11, chamfered(18, [-18, 18], 6), m.WINDOWS],
      [17, chamfered(17, [-17, 17], 6), m.TEAM_TRIM],
      [20, chamfered(13, [-13, 13], 5), m.SAND],
    ),
    lathe(6, [20, 6, m.RIBBED], [40, 5, m.SAND_TRIM], [43, 8], [46, 7, m.IRON_TRIM]),
    yaw(45, around(4, STRUT)),
  ],
};

const model: Part = {
  name: 'base',
  shading: 'faceted',
  solids: [stack([0, chamfered(27, [-27, 27], 4), m.CONCRETE], [3, chamfered(24, [-24, 24], 3)])],
  children: [mast, dish],
};

export const radar: UnitDesign = {
  name: 'radar',
  footprint: [3, 3],
  fields: {
    Name: 'Lookout',
    Description: 'Long-Range Radar',
    Side: 'CINDER',
    TEDClass: 'SPECIAL',
    BMcode: 0,
    ActivateWhenBuilt: 1,
    OnOffable: 1,
    RadarDistance: 2400,
    MaxDamage: 350,
    BuildCostMetal: 130,
  },
  model,
  script: {
    functions: {
      Create: [keepPaintedLight(model), dontCache('dish')],
      Activate: [spin('dish', 'y', degrees(75))],
      Deactivate: [stopSpin('dish', 'y', degrees(2))],
    },
  },
};
