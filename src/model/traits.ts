/** What a subject's definition says about how the game draws it and which callbacks its script gets. */
export interface Traits {
  /** `BMcode=0`, and every feature: shaded and anti-aliased. */
  structure: boolean;
  /** `ZBuffer`: the image has a key plane. */
  keyPlane: boolean;
  digger: boolean;
  noShadow: boolean;
  /** `Floater` or `CanHover`: a mobile unit of this kind casts no shadow. */
  floats: boolean;
  canFly: boolean;
  activateWhenBuilt: boolean;
  /** `ExtractsMetal` is above 0. */
  extractsMetal: boolean;
  /** `WindGenerator` is above 0. */
  windGenerator: boolean;
}

/** A bare model is drawn as a mobile unit with a key plane. */
export const BARE_MODEL_TRAITS: Traits = {
  structure: false,
  keyPlane: true,
  digger: false,
  noShadow: false,
  floats: false,
  canFly: false,
  activateWhenBuilt: false,
  extractsMetal: false,
  windGenerator: false,
};

export const FEATURE_TRAITS: Traits = { ...BARE_MODEL_TRAITS, structure: true };

/** What a weapon's definition says about how its projectile is drawn. */
export interface ProjectileTraits {
  renderType: number;
  propeller: boolean;
}

/** A picture from a GAF, with `TRANSPARENT` where it has no pixel. The origin is the pixel that gets placed. */
export interface Sprite {
  width: number;
  height: number;
  originX: number;
  originY: number;
  pixels: Uint8Array;
}

/** The scenery in which the showcase view can put a subject. */
export const SETTINGS = ['land', 'sea', 'underwater', 'sky'] as const;
export type Setting = (typeof SETTINGS)[number];

/** The lands of that scenery. */
export const LANDS = ['desert', 'grass', 'rock', 'red', 'snow', 'metal'] as const;
export type LandName = (typeof LANDS)[number];
