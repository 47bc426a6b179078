import type { ScriptSpec } from '../writers/cob.js';
import type { Part } from './parts.js';
import type { Fields } from './tdf.js';

/** A unit, feature or weapon. */
export interface Design {
  name: string;
  model: Part;
  /** Keys of its definition, beyond those that follow from the rest. */
  fields: Fields;
}

export interface GroundDesign extends Design {
  /** In cells of 16 pixels, along X and Z. */
  footprint: readonly [number, number];
}

export interface UnitDesign extends GroundDesign {
  /** Its pieces are the model's, in the model's order unless it lists them. */
  script: ScriptSpec;
}
