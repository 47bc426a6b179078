// The order of a frame. There is no test of depth between its things: each paints over all before it.

import type { Drawing } from './drawing.js';
import type { Blast, Debris } from './explosions.js';
import { blastDrawings, debrisDrawing, flashDrawings } from './explosions.js';
import { fogDrawings } from './fog.js';
import type { Particle } from './particles.js';
import { Layer, particleLayers } from './particles.js';
import type { Projectile } from './projectiles.js';
import { projectileDrawings } from './projectiles.js';
import type { Stage } from './stage.js';

/** The units and features that are in view, each list in its order. */
export interface Bodies {
  low: Drawing[];
  /** Grounded units and tall features, row by row. */
  standing: Drawing[];
  flying: Drawing[];
  bars: Drawing[];
}

/** All else that one frame shows. Each list has the oldest first. */
export interface EffectState {
  projectiles: readonly Projectile[];
  debris: readonly Debris[];
  blasts: readonly Blast[];
  particles: readonly Particle[];
}

export const NO_EFFECTS: EffectState = { projectiles: [], debris: [], blasts: [], particles: [] };

/** After the terrain. */
export function drawingsInOrder(stage: Stage, bodies: Bodies, effects: EffectState): Drawing[] {
  const particles = particleLayers(stage, effects.particles);
  const passes = {
    wakes: particles[Layer.Wakes],
    lowFeatures: bodies.low,
    steam: particles[Layer.Steam],
    rows: bodies.standing,
    smokeOfFires: particles[Layer.Fires],
    spray: particles[Layer.Spray],
    projectiles: projectileDrawings(stage, effects.projectiles),
    debris: effects.debris.flatMap((piece) => debrisDrawing(stage, piece)),
    flashes: flashDrawings(stage, effects.blasts),
    shardsAndExplosions: blastDrawings(stage, effects.blasts),
    thrust: particles[Layer.Thrust],
    aircraft: bodies.flying,
    healthBars: bodies.bars,
    smoke: particles[Layer.Smoke],
    fog: fogDrawings(stage),
  };
  return Object.values(passes).flat();
}
