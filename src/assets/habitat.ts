// Where a subject lives, by its definition and its movement class.

import type { Report } from '../diagnostics/finding.js';
import { readTdf, type TdfKeys, tdfFlag, tdfInteger } from '../formats/tdf.js';
import type { Traits } from '../model/traits.js';
import type { AssetRules } from './engines.js';
import type { GameFiles } from './game-files.js';

export const MOVEMENT_CLASSES = 'gamedata/moveinfo.tdf';

export interface Habitat {
  /** What floats in water may still lie wholly under its surface. */
  medium: 'land' | 'air' | 'water' | 'sea-bed';
  /** How far under the surface the model's origin floats. */
  waterLine: number;
}

/** The keys of each class, by its name in lower case. */
export function readMovementClasses(files: GameFiles, rules: AssetRules, report: Report): Map<string, TdfKeys> {
  // A fault in its text costs at most some classes, and their units' own keys then stand in.
  const top = files.readOptional(MOVEMENT_CLASSES, report, (bytes, file) =>
    readTdf(bytes, file, rules.encoding, () => {}),
  );
  const classes = top?.sections.filter(({ name }) => rules.movementClassName.test(name));
  return new Map(classes?.map((each) => [each.fields.get('name')?.toLowerCase() ?? '', each]));
}

export function habitatOf(unit: TdfKeys, traits: Traits, classes: () => Map<string, TdfKeys>): Habitat {
  const waterLine = Math.max(0, tdfInteger(unit, 'waterline'));
  if (traits.canFly) return { medium: 'air', waterLine };
  if (traits.structure) {
    // A yard with no land cell floats; any other stands on the ground, however deep that lies.
    const yard = unit.fields.get('yardmap') ?? '';
    const floats = !/[oOcfyG]/.test(yard) && /[wCY]/.test(yard);
    const needsWater = tdfInteger(unit, 'minwaterdepth') > 0;
    if (needsWater) return { medium: floats || waterLine > 0 || traits.floats ? 'water' : 'sea-bed', waterLine };
    return { medium: floats && yard.includes('w') ? 'water' : 'land', waterLine };
  }

  const className = unit.fields.get('movementclass')?.toLowerCase() ?? '';
  const movement = className === '' ? undefined : classes().get(className);
  // Without the game's classes, as when a mod is drawn alone, their customary names are the best evidence.
  const isNaval =
    tdfInteger(movement ?? unit, 'minwaterdepth') > 0 ||
    (!movement && (/boat|ship|sub/.test(className) || unit.fields.get('tedclass')?.toLowerCase() === 'ship'));
  const [floater, upright, hovers] = ['floater', 'upright', 'canhover'].map((key) => tdfFlag(unit, key));
  // The game keeps an upright unit on the ground, whatever else it says of itself.
  if (!isNaval) return { medium: floater && !upright && !hovers ? 'water' : 'land', waterLine };
  return { medium: upright && !floater && !hovers && waterLine === 0 ? 'sea-bed' : 'water', waterLine };
}
