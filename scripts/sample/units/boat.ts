import { degrees, hide, spin, start } from '../../writers/cob.js';
import { gunnery, SFX, trailing } from '../behaviors.js';
import type { UnitDesign } from '../design.js';
import { cannon, muzzleFlash } from '../fittings.js';
import { bothSides, pitch, place } from '../geometry.js';
import * as m from '../materials.js';
import type { Part } from '../parts.js';
import { box, chamfered, lathe, stack, symmetric } from '../shapes.js';

const deck = (beam: number, bow: number, stern: number) =>
  symmetric([1, -bow], [beam * 0.62, -bow * 0.68], [beam, -16], [beam, 30], [beam * 0.75, stern]);

const HULL = stack(
  [0, deck(15, 52, 52), m.RED],
  [3, deck(17, 56, 54), m.STEEL],
  [11, deck(21, 64, 57), m.TEAM_TRIM],
  [12, deck(18, 59, 54), m.IRON],
);

const BRIDGE = stack([12, chamfered(13, [-15, 26], 4), m.STEEL], [21, chamfered(11, [-11, 24], 3)]);

const WHEELHOUSE = stack(
  [21, chamfered(9, [-10, 6], 3), m.GLASS],
  [27, chamfered(8, [-6, 6], 3), m.STEEL_TRIM],
  [29, chamfered(7, [-5, 5], 2), m.STEEL],
);

const LAUNCHER = pitch(20, box({ all: m.STEEL, top: m.EMBLEM, front: m.ROCKETS }, [2, 12], [0, 8], [-9, 8]));

const barrel: Part = {
  name: 'barrel',
  solids: [bothSides(place([3, 0, 0], cannon(1, 20)))],
  children: [{ name: 'flare', at: [0, 0, -20], solids: [muzzleFlash(4)] }],
};

const turret: Part = {
  name: 'turret',
  at: [0, 12, -29],
  solids: [stack([0, chamfered(9, [-9, 9], 3), { all: m.STEEL, top: m.TEAM }], [8, chamfered(7, [-4, 8], 2)])],
  children: [{ name: 'gun', at: [0, 5, -4], children: [barrel] }],
};

const wakes = [-14, 0, 14].map((x, at): Part => ({ name: `wake${at + 1}`, at: [x, 3, 52], pointsTo: [x / 3, 0, 8] }));

const model: Part = {
  name: 'base',
  solids: [
    HULL,
    BRIDGE,
    WHEELHOUSE,
    place([0, 21, 16], lathe(6, [0, 6, m.STEEL_TRIM], [7, 5, m.TEAM_TRIM], [11, 5, m.CHROME], [12, 4, m.SOOT])),
    place([0, 29, 2], lathe(4, [0, 2, m.IRON_TRIM], [12, 1])),
    bothSides(place([0, 14, 42], LAUNCHER)),
  ],
  children: [turret, { name: 'scanner', at: [0, 41, 2], solids: [box(m.HAZARD, [-8, 8], [0, 3], [-1, 1])] }, ...wakes],
};

export const boat: UnitDesign = {
  name: 'boat',
  footprint: [3, 7],
  fields: {
    Name: 'Marlin',
    Description: 'Missile Corvette',
    Side: 'AURORA',
    TEDClass: 'SHIP',
    BMcode: 1,
    CanMove: 1,
    Floater: 1,
    WaterLine: 3,
    MinWaterDepth: 12,
    MaxVelocity: 2.8,
    TurnRate: 260,
    MaxDamage: 2900,
    BuildCostMetal: 880,
    Weapon1: 'missile',
  },
  model,
  script: {
    functions: {
      Create: [hide('flare'), spin('scanner', 'y', degrees(150))],
      ...gunnery(model, 3),
      ...trailing(wakes, SFX.wake, 60),
      StopMoving: [start('EndTrail')],
    },
  },
};
