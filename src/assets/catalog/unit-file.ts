import { findSection, type TdfSection, tdfFlag, tdfReal } from '../../formats/tdf.js';
import type { Traits } from '../../model/traits.js';
import { fileError, TaRasterError } from '../../problems/error.js';
import type { Finding } from '../../problems/finding.js';
import type { AssetRules } from '../engines/rules.js';
import type { GameFile } from '../files/game-file.js';
import { nameKey, stemOf } from '../files/names.js';
import { type Blueprint, modelPath, parseDefinitions } from './catalog.js';

/** A key that bears on the picture, as the reader's messages quote it. */
const DRAWING_KEY =
  /"(unitname|objectname|bmcode|zbuffer|digger|noshadow|floater|canhover|canfly|activatewhenbuilt|extractsmetal|windgenerator)"/i;

export interface UnitFile {
  file: GameFile;
  name: string;
  section: TdfSection;
  /** Game paths. */
  model: string;
  script: string;
  findings: Finding[];
}

export function readUnitFile(file: GameFile, rules: AssetRules): UnitFile | TaRasterError {
  const parsed = parseDefinitions(file);
  if (parsed instanceof TaRasterError) return parsed;
  const { top, findings } = parsed;
  const section = findSection(top, 'unitinfo');
  if (!section) {
    const fault = findings.at(-1)?.message.slice(file.shown.length + 2);
    const ending = fault ? `: ${fault}` : '. Mend or remove the file.';
    return fileError('malformed', file.shown, `no [UNITINFO] section was found, so it defines no unit${ending}`);
  }
  const name = unitKey(section.fields.get('unitname') || stemOf(file.path), rules);
  const objectName = section.fields.get('objectname')?.slice(0, rules.nameLength) || name;
  const script = `scripts/${nameKey(rules.scriptOf(name, section))}`;
  return { file, name, section, model: modelPath(objectName, rules), script, findings };
}

/** The name under which a unit goes. */
export function unitKey(unitName: string, rules: AssetRules): string {
  return nameKey(unitName).slice(0, rules.nameLength);
}

export function unitBlueprint({ file, section, model, script, findings }: UnitFile, rules: AssetRules): Blueprint {
  const [title, description, side] = ['name', 'description', 'side'].map((key) => section.fields.get(key) ?? '');
  // The stock units lose keys too, but none that a picture would show.
  const warnings = findings.filter(({ rule, message }) => rule !== 'lost-key' || DRAWING_KEY.test(message));
  return { definition: file, title, description, side, model, script, traits: traitsOf(section, rules), warnings };
}

function traitsOf(unit: TdfSection, rules: AssetRules): Traits {
  return {
    ...rules.bodyOf(unit),
    digger: tdfFlag(unit, 'digger'),
    noShadow: tdfFlag(unit, 'noshadow'),
    floats: tdfFlag(unit, 'floater') || tdfFlag(unit, 'canhover'),
    canFly: tdfFlag(unit, 'canfly'),
    activateWhenBuilt: tdfFlag(unit, 'activatewhenbuilt'),
    extractsMetal: tdfReal(unit, 'extractsmetal') > 0,
    windGenerator: tdfReal(unit, 'windgenerator') > 0,
  };
}
