// What is wrong with the keys of a unit's file, and with the explosions of a weapon.

import type { Blueprint } from '../../assets/catalog.js';
import type { GameFile } from '../../assets/game-files.js';
import { MOVEMENT_CLASSES } from '../../assets/habitat.js';
import { animPath, nameKey, stemOf } from '../../assets/names.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { didYouMean, suggester } from '../../diagnostics/suggestions.js';
import { counted } from '../../diagnostics/words.js';
import { type TdfKeys, tdfInteger } from '../../formats/tdf.js';
import type { Absences } from './absences.js';
import { lintFinding } from './rules.js';

const UNARMED = 'so that slot is unarmed';
const WEAPON_KEYS = {
  Weapon1: UNARMED,
  Weapon2: UNARMED,
  Weapon3: UNARMED,
  ExplodeAs: 'so it dies without a blast',
  SelfDestructAs: 'so it self-destructs without a blast',
};

/** The prefix of each pair of keys, and when the game loads it. */
const EXPLOSIONS = { '': '', water: ' on any map without lava', lava: ' on a lava map' };

export class UnitChecks {
  private readonly suggestWeapon = suggester(() =>
    this.store.catalogs.weapon.definedNames().filter((name) => this.hasWeapon(name)),
  );
  private readonly hasWeaponFiles: boolean;

  constructor(
    private readonly store: AssetStore,
    private readonly absences: Absences,
  ) {
    this.hasWeaponFiles = store.files.list('weapons', 'tdf').length > 0;
  }

  unit(name: string, unit: Blueprint, file: GameFile): Finding[] {
    const className = unit.fields.get('movementclass');
    const movement = className ? this.store.loader.movementClasses().get(className.toLowerCase()) : undefined;
    return [
      ...misnamedFile(name, file),
      ...this.missingWeapons(name, unit, file),
      ...(className && !movement ? this.missingClass(name, className, file) : []),
      ...(unit.traits.structure ? yardFindings(unit, movement ?? unit, file) : []),
    ];
  }

  /** The game loads them for every weapon, whether or not a unit has it. */
  explosions(weapon: string, { fields }: TdfKeys, { shown }: GameFile): Finding[] {
    const { files, anims } = this.store;
    return Object.entries(EXPLOSIONS).flatMap(([prefix, when]) => {
      const [gaf, art] = [fields.get(`${prefix}explosiongaf`), fields.get(`${prefix}explosionart`)];
      if (gaf === undefined || art === undefined) return [];
      const path = animPath(gaf);
      const file = files.find(path);
      const entry = file && attempt(() => anims.entry(file, art));
      if (entry && !(entry instanceof TaRasterError)) return [];
      if ((!file || file.layer.isVendored) && this.absences.takes('explosion', path)) return [];
      const fault = !file
        ? `${path} is not found, so the game stops with an error${when}. Add it, or correct ${prefix}explosiongaf.`
        : entry
          ? `the game crashes${when}. ${entry.message}`
          : `${file.shown} has no entry "${art}", so the game crashes${when}. Add it, or correct ${prefix}explosionart.`;
      const problem = `for the ${prefix && `${prefix} `}explosion of ${weapon}, ${fault}`;
      return lintFinding('missing-explosion', shown, problem, { names: [`${weapon} ${prefix}`.trim()] });
    });
  }

  private missingWeapons(unit: string, { fields }: TdfKeys, { shown }: GameFile): Finding[] {
    const home = { rule: 'missing-weapon', files: 'a file in weapons/', exists: this.hasWeaponFiles } as const;
    return Object.entries(WEAPON_KEYS).flatMap(([key, outcome]) => {
      const weapon = fields.get(key.toLowerCase());
      // A value that has taken in the next field is a fault of the text, and is reported as one.
      if (!weapon || weapon.includes('=') || this.hasWeapon(nameKey(weapon))) return [];
      if (this.absences.takes('weapon', nameKey(weapon), home)) return [];
      const near = this.suggestWeapon(nameKey(weapon));
      const problem = `${key}=${weapon} names no weapon that the game loads, ${outcome}.${near} Define it, or correct the name.`;
      const series = near ? undefined : { key, noun: 'unit', item: `${unit} (${weapon})` };
      return lintFinding('missing-weapon', shown, problem, { names: [key], series });
    });
  }

  private hasWeapon(name: string): boolean {
    const weapon = this.store.catalogs.weapon.definitionOf(name);
    return weapon !== undefined && !this.store.files.isReplaced('weapons', weapon.file.layer);
  }

  private missingClass(unit: string, className: string, { shown }: GameFile): Finding[] {
    const file = this.store.files.find(MOVEMENT_CLASSES);
    const home = { rule: 'missing-movement-class', files: MOVEMENT_CLASSES, exists: file !== undefined } as const;
    if (!file && this.absences.takes('movement class', nameKey(className), home)) return [];
    const near = didYouMean(className, this.store.loader.movementClasses().keys());
    const problem =
      `MovementClass=${className} is not among [CLASS0] to [CLASS31] of ${file?.shown}, so the game goes by the ` +
      `unit's own footprint, slope and depth.${near} Define it, or correct the name.`;
    const series = near ? undefined : { key: 'unit', noun: 'unit', item: `${unit} (${className})` };
    return [lintFinding('missing-movement-class', shown, problem, { series })];
  }
}

/** The game reads most keys on a second visit, when it looks for the file by the unit's name. */
function misnamedFile(name: string, { path, shown }: GameFile): Finding[] {
  if (stemOf(path) === name) return [];
  const problem = `its UnitName is ${name}, so the game looks for most of its keys in ${name}.fbi. Rename the file, or the unit.`;
  return [lintFinding('misnamed-unit-file', shown, problem)];
}

const YARD_LETTERS = /[.focOwCyYG]/g;

function yardFindings({ fields }: TdfKeys, footprint: TdfKeys, { shown }: GameFile): Finding[] {
  const [across, down] = ['footprintx', 'footprintz'].map((key) => Math.max(tdfInteger(footprint, key), 0));
  const cells = across * down;
  const yard = fields.get('yardmap') ?? '';
  const letters: string[] = yard.match(YARD_LETTERS) ?? [];
  const isShort = letters.length < cells;
  const tell = (outcome: string, severity: Finding['severity']): Finding[] => {
    const count = yard === '' ? 'it has no YardMap' : `its YardMap has ${counted(letters.length, 'letter')}`;
    const problem = `${count} for a footprint of ${across}×${down}, ${outcome}. Give each cell one of .focOwCyYG.`;
    return [lintFinding('bad-yard-map', shown, problem, { severity })];
  };
  if (isShort && letters.at(-1) !== yard.slice(-1))
    return tell(`${yard && 'and does not end in one, '}so the game reads stray memory`, 'error');
  // One letter for all cells is a custom, and does what its author means.
  if (letters.length === cells || new Set(letters).size === 1) return [];
  return tell(isShort ? 'so the game repeats the last' : 'so the game ignores the rest', 'warning');
}
