import { type TdfSection, tdfFlag, tdfReal } from '../../formats/tdf.js';
import type { AssetRules } from './rules.js';
import { TA } from './ta.js';

/** The later engines always have a depth buffer, and their units need no BMcode: a structure is what cannot move. */
export function laterEngineBody(unit: TdfSection): ReturnType<AssetRules['bodyOf']> {
  const moves = tdfReal(unit, 'maxvelocity') > 0 || tdfFlag(unit, 'canfly');
  return { structure: unit.fields.has('bmcode') ? TA.bodyOf(unit).structure : !moves, keyPlane: true };
}
