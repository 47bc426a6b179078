import { dontCache, hide } from '../../writers/cob.js';
import { gunnery, keepPaintedLight } from '../behaviors.js';
import type { UnitDesign } from '../design.js';
import { muzzleFlash } from '../fittings.js';
import { around, bothSides, place, yaw } from '../geometry.js';
import * as m from '../materials.js';
import { type Part, partsOf } from '../parts.js';
import { box, chamfered, lathe, profile, stack, tube } from '../shapes.js';

const EMITTER = tube(6, [0, 2, m.RIBBED], [14, 2, m.PLASMA], [18, 2, m.CHROME], [27, 1.5, m.PLASMA]);

const gun: Part = {
  name: 'gun',
  at: [0, 8, 0],
  solids: [bothSides(box({ all: m.STEEL, top: m.TEAM }, [11, 21], [-5, 5], [-12, 12], [1, 4, 2]))],
  children: [
    {
      name: 'barrel',
      solids: [bothSides(place([16, 0, -9], EMITTER))],
      children: [{ name: 'flare', at: [0, 0, -36], solids: [bothSides(place([16, 0, 0], muzzleFlash(3, m.PLASMA)))] }],
    },
  ],
};

const turret: Part = {
  name: 'turret',
  at: [0, 58, 0],
  solids: [
    stack(
      [0, chamfered(8, [-9, 10], 3), m.IRON_TRIM],
      [5, chamfered(12, [-16, 15], 5), { all: m.STEEL, front: m.GLASS }],
      [14, chamfered(9, [-8, 12], 3), m.STEEL],
    ),
    box({ all: m.IRON_TRIM, top: m.VENT }, [-5, 5], [14, 16], [1, 10]),
  ],
  children: [gun],
};

const BUTTRESS = profile(
  { all: m.TEAM, sides: m.STEEL, top: m.STEEL },
  [-4, 4],
  [-30, 4],
  [-28, 11],
  [-9, 36],
  [-9, 4],
);

const column: Part = {
  name: 'column',
  solids: [
    lathe(
      8,
      [5, 20, m.IRON],
      [14, 14, m.STEEL],
      [40, 10, m.PLASMA],
      [44, 10, m.IRON_TRIM],
      [50, 14, m.HAZARD],
      [55, 14, m.IRON_TRIM],
      [58, 9],
    ),
    yaw(45, around(4, BUTTRESS)),
  ],
};

const model: Part = {
  name: 'base',
  shading: 'faceted',
  solids: [lathe(8, [0, 32, m.CONCRETE], [5, 28])],
  children: [column, turret],
};

export const tower: UnitDesign = {
  name: 'tower',
  footprint: [4, 4],
  fields: {
    Name: 'Warden',
    Description: 'Defence Tower',
    Side: 'AURORA',
    TEDClass: 'FORT',
    BMcode: 0,
    MaxDamage: 3100,
    BuildCostMetal: 640,
    Weapon1: 'laser',
  },
  model,
  script: {
    functions: {
      Create: [keepPaintedLight(model), partsOf(turret).map(({ name }) => dontCache(name)), hide('flare')],
      ...gunnery(model, 5),
    },
  },
};
