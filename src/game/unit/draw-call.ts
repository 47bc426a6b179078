import type { Colors } from '../../model/colors.js';
import type { Sprite } from '../../model/traits.js';
import type { Vector } from '../../model/vector.js';
import type { Box } from '../../raster/box.js';
import type { Drawable } from '../../raster/draw.js';

/** All that the game knows of a unit when it draws one. Features are drawn as units too. */
export interface Unit extends Drawable {
  structure: boolean;
  keyPlane: boolean;
  digger: boolean;
  /** From 1, just begun, to 0, finished; in single precision. */
  fractionLeft: number;
  /** Activated, or moving: only then do textures run on what is drawn directly. */
  busy: boolean;
}

/** One subject at one tick, and how it is to be drawn. */
export interface DrawCall {
  unit: Unit;
  /** A projectile is drawn directly, whole, and its shadow is a sprite. */
  projectile: { shadow: Sprite | undefined } | undefined;
  /** A unit on a factory's pad, whose position is in the factory's model space. */
  cargo: { unit: Unit; position: Vector } | undefined;
  colors: Colors;
  tick: number;
  shading: boolean;
  antialias: boolean;
  /** Whether a shadow was asked for and this subject casts one. */
  shadow: boolean;
  altitude: number;
  /** Pixels under water. */
  depth: number;
  cloaked: boolean;
  /** Whether images record the origin of each pixel. */
  traced: boolean;
  /** Only on a battlefield. */
  site?: Placement;
}

/** What a unit's place on a battlefield adds to its picture. */
export interface Placement {
  /** It sets the phase of the construction look. A unit on its own has 0. */
  id: number;
  /** What rounding its position to the hotspot left over: 16.16, in model space. Only direct drawing sees it. */
  remainder: Vector;
  /** The view, measured from the hotspot. */
  clip: Box;
  /** How many rows its shadow lies below it, in place of half its altitude. */
  shadowDrop: number;
}

/** The key of ground level. A Digger gets more room beneath it. */
export const groundKey = (digger: boolean): number => (digger ? 125 : 50);
