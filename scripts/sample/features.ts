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

/** Paint burns away, and steel rusts. */
const burnt = (...solids: Solid[]): Solid =>
  solids.flat().map(({ points, material }) => {
    if (material === m.SAND || material.team) return { points, material: m.SCORCHED };
    return { points, material: material === m.CHROME ? m.RUST : material };
  });

const TURRET_RING = lathe(8, [15, 13, m.IRON_TRIM], [18, 12, m.RUST], [18, 9, m.SOOT], [17, 8]);

const fallenTurret = [...TURRET, ...place([4, 5, -12], cannon(2, 32)), ...place([-5, 5, -12], cannon(2, 12))];

const wreck: GroundDesign = {
  name: 'wreck',
  footprint: [4, 4],
  fields: { description: 'Tank Wreckage', category: 'corpses', height: 24, metal: 310, damage: 1200 },
  model: {
    name: 'base',
    shading: 'faceted',
    solids: [
      dented(1, burnt(HULL, TRACK, TRACK_GUARD, place([-2, 0, 2], yaw(7, mirror(TRACK))))),
      place([0, 0, -4], TURRET_RING),
      dented(1, box({ all: m.IRON_TRIM, top: m.VENT }, [1, 13], [16, 18], [17, 28])),
      dented(1, place([36, 0, -24], yaw(-25, box(m.SCORCHED, [-4, 4], [0, 3], [-7, 7], 1)))),
      place([35, 0, 12], lathe(6, [0, 4, m.IRON_TRIM], [2, 3, m.RUST])),
    ],
    children: [
      {
        name: 'turret',
        at: [-17, 18, 15],
        shading: 'faceted',
        solids: [yaw(-25, roll(16, pitch(-10, dented(1, burnt(fallenTurret)))))],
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
