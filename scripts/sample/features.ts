import type { Triple } from '../writers/3do.js';
import type { GroundDesign } from './design.js';
import { cannon } from './fittings.js';
import { mirror, pitch, place, roll, type Solid, warp, yaw } from './geometry.js';
import * as m from './materials.js';
import { noise } from './patterns.js';
import { box, lathe } from './shapes.js';
import { HULL, TRACK, TRACK_GUARD, TURRET } from './units/tank.js';

/** Shifts each corner by up to `amount`, alike for the faces that meet there, and never into the ground. */
function dented(amount: number, ...solids: Solid[]): Solid {
  return warp(solids.flat(), (point): Triple => {
    const shifted = (axis: number): number => point[axis] + (noise(...point, axis) * 2 - 1) * amount;
    return [shifted(0), Math.max(0, shifted(1)), shifted(2)];
  });
}

const burnt = (...solids: Solid[]): Solid =>
  solids.flat().map(({ points, material }) => ({
    points,
    material: material === m.TREAD || material === m.WHEELS ? material : m.SCORCHED,
  }));

const wreck: GroundDesign = {
  name: 'wreck',
  footprint: [4, 4],
  fields: { description: 'Tank Wreckage', category: 'corpses', height: 24, metal: 310, damage: 1200 },
  model: {
    name: 'base',
    shading: 'smooth',
    solids: [
      dented(1.5, burnt(HULL, TRACK, TRACK_GUARD, place([-3, 0, 2], yaw(-9, mirror(TRACK))))),
      place([0, 16, -3], lathe(8, [0, 12, m.SCORCHED], [2, 10, m.SOOT])),
      dented(2, place([-30, 0, -30], yaw(35, box(m.SCORCHED, [-6, 6], [0, 4], [-8, 8], 2)))),
      dented(2, place([33, 0, -24], yaw(-20, box(m.SCORCHED, [-3, 3], [0, 4], [-5, 5], 1)))),
    ],
    children: [
      {
        name: 'turret',
        at: [-8, 17, 13],
        shading: 'smooth',
        solids: [
          yaw(
            40,
            roll(12, dented(1.5, burnt(TURRET, place([4, 5, -12], cannon(2, 28)), place([-4, 5, -12], cannon(2, 13))))),
          ),
        ],
      },
    ],
  },
};

const boulder = (radius: number, height: number): Solid =>
  dented(
    radius / 7,
    lathe(
      8,
      [0, radius, m.ROCK],
      [height * 0.45, radius * 0.95],
      [height * 0.85, radius * 0.65],
      [height, radius * 0.3],
    ),
  );

const rock: GroundDesign = {
  name: 'rock',
  footprint: [4, 3],
  fields: { description: 'Boulders', category: 'rocks', height: 30, metal: 90, damage: 2000 },
  model: {
    name: 'base',
    shading: 'smooth',
    solids: [
      place([-5, 0, 4], boulder(20, 30)),
      place([20, 0, -6], boulder(11, 16)),
      place([-18, 0, -18], boulder(7, 9)),
      place([6, 0, -21], boulder(4, 5)),
    ],
  },
};

const shard = (heading: number, lean: number, length: number): Solid => {
  const radius = 2 + length / 11;
  const upright = lathe(6, [0, radius * 0.7, m.CRYSTAL], [length * 0.75, radius], [length, 0]);
  return place([0, 3, 0], yaw(heading, place([0, 0, -lean / 6], pitch(-lean, upright))));
};

const crystal: GroundDesign = {
  name: 'crystal',
  footprint: [3, 3],
  fields: { description: 'Crystal Outcrop', category: 'crystals', height: 56, energy: 800, damage: 500 },
  model: {
    name: 'base',
    shading: 'smooth',
    solids: [boulder(19, 7)],
    children: [
      {
        name: 'shards',
        shading: 'smooth',
        solids: [shard(170, 12, 56), shard(95, 36, 40), shard(250, 38, 44), shard(25, 50, 26), shard(315, 55, 22)],
      },
    ],
  },
};

export const FEATURES = [wreck, rock, crystal];
