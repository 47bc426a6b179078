// What every pass of a frame works with: the view, the ground, and the art of effects.

import type { SpriteFrame } from '../../formats/gaf.js';
import type { Colors } from '../../model/colors.js';
import type { Vector } from '../../model/vector.js';
import type { Box } from '../../raster/box.js';
import { contains } from '../../raster/box.js';
import type { Thing } from '../../raster/image.js';
import type { Sequence } from './drawing.js';
import { inPixels, ONE, penAt } from './drawing.js';
import type { Ground } from './ground.js';
import type { Sight } from './sight.js';

/** The entries of anims/fx.gaf that the game draws by name. */
export const FX_ENTRIES = [
  ...['shadow', 'cannonshell', 'plasmasm', 'plasmamd', 'ultrashell', 'flamestream', 'smoke 1', 'smoke 2'],
  ...['explosion', 'explode2', 'explode3', 'explode4', 'explode5', 'nuke1', 'h2oboom2', 'lavasplash'],
  ...['radlogo', 'nuclogo'],
];

/** The sprites and tables of effects. */
export interface EffectArt {
  /** By GAF and entry in lower case, as in `fx/smoke 1`. */
  sprites: ReadonlyMap<string, Sequence>;
  /** The palette index for each colour of the interface. */
  gui: Uint8Array;
  /** LHT: `light[row * 256 + color]`. */
  light: Uint8Array;
}

export interface Stage {
  view: Box;
  tick: number;
  colors: Colors;
  ground: Ground;
  seed: number;
  /** Undefined if there is no fog, and all is in sight. */
  sight: Sight | undefined;
  art: Pick<EffectArt, 'gui' | 'light'>;
  /** The frames of a sprite. One that is missing has none, and is reported. */
  frames(sprite: string): readonly SpriteFrame[];
}

/** The random numbers of effects, which are not those of scripts. */
export class Chance {
  constructor(private state: number) {}

  /** From 0 up to, but not including, `limit`. */
  below(limit: number): number {
    this.state = (Math.imul(this.state, 214013) + 2531011) | 0;
    return Math.trunc((((this.state >> 16) & 0x7fff) * limit) / 0x8000);
  }

  /** Moves a position by up to `reach` whole pixels on each axis. */
  scatter([x, y, z]: Vector, reach: number): Vector {
    const offset = (): number => (this.below(2 * reach + 1) - reach) * ONE;
    return [x + offset(), y + offset(), z + offset()];
  }
}

type EffectType = Extract<Thing, { type: 'projectile' | 'explosion' | 'flash' | 'debris' | 'particle' }>['type'];

export const effectThing =
  (type: EffectType, name: string, position: Vector): (() => Thing) =>
  () => ({ type, name, ...inPixels(position) });

export function isInView({ view }: Stage, position: Vector): boolean {
  const { x, y } = penAt(position);
  return contains(view, x, y);
}
