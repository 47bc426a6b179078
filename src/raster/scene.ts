import type { Colors } from '../model/colors.js';
import type { Vector } from '../model/mesh.js';
import type { Sprite } from '../model/traits.js';
import type { Figure } from './figure.js';
import { type Image, kept } from './image.js';

/** A figure with all that the game knows of a unit when it draws one. Features are drawn as units too. */
export interface Unit extends Figure {
  structure: boolean;
  keyPlane: boolean;
  digger: boolean;
  /** From 1, just begun, to 0, finished; in single precision. */
  fractionLeft: number;
  /** Activated, or moving: only then do textures run on what is drawn directly. */
  busy: boolean;
}

/** One moment of one subject, and how it is to be drawn. */
export interface Scene {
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
}

/**
 * One image on its way to the screen. A shadow or cloak is mixed with what lies beneath it. A direct image was drawn
 * with `projectDirect`, and index 1 is a colour like any other there.
 */
export interface Layer {
  image: Image;
  kind: 'solid' | 'direct' | 'shadow' | 'cloak';
}

export const isTranslucent = ({ kind }: Layer): boolean => kind === 'shadow' || kind === 'cloak';

export const keptLayer = ({ image, kind }: Layer): Layer => ({ image: kept(image), kind });
