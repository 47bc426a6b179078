// The catalog of units: reading one unit file, then the files of a layer, then all layers.

import { fileError, TaRasterError } from '../diagnostics/error.js';
import { type Finding, findingOf } from '../diagnostics/finding.js';
import { findSection, type TdfSection, tdfFlag, tdfReal } from '../formats/tdf.js';
import { groupBy } from '../model/group-by.js';
import type { Traits } from '../model/traits.js';
import {
  type Blueprint,
  type Catalog,
  type CatalogContext,
  type DefinitionFile,
  isEmptyDefinition,
  modelPath,
  parseDefinitions,
  reportMisreadNames,
  spoilsValue,
  unreadableDefinition,
} from './catalog.js';
import type { AssetRules } from './engines.js';
import type { GameFile } from './game-files.js';
import type { Layer } from './layers.js';
import { inDiskOrder, nameKey, stemOf } from './names.js';
import { unsupportedError, unsupportedFiles } from './unsupported.js';

/** A key that bears on a picture, or on what a gallery says of the unit. */
const SHOWN_KEY = new RegExp(
  '^(unitname|objectname|bmcode|zbuffer|digger|noshadow|floater|canhover|canfly|activatewhenbuilt|extractsmetal|' +
    'windgenerator|name|description|side|corpse|buildcost(metal|energy)?|buildtime|maxdamage|maxvelocity|weapon\\d+)$',
);

interface UnitFile {
  file: GameFile;
  name: string;
  /** Differs from `name` only where units are named after their files. */
  unitName: string;
  section: TdfSection;
  /** Game paths. */
  model: string;
  script: string;
  findings: Finding[];
}

function readUnitFile(file: GameFile, { files, rules }: CatalogContext): UnitFile | TaRasterError {
  const { top, findings, error } = parseDefinitions(file, rules);
  if (error) return error;
  const section = findSection(top, 'unitinfo');
  if (!section) {
    const fault = findings.at(-1)?.problem;
    const ending = fault ? `: ${fault}` : '. Fix or remove the file.';
    return fileError('malformed', file.shown, `no [UNITINFO] section was found, so it defines no unit${ending}`);
  }
  const unitName = unitKey(section.fields.get('unitname') || stemOf(file.path), rules);
  const name = rules.namesUnitsByFile ? unitKey(stemOf(file.path), rules) : unitName;
  const ownOrElse = (pathOf: (name: string) => string): string =>
    name === unitName || files.holder(pathOf(name)) || !files.find(pathOf(unitName)) ? pathOf(name) : pathOf(unitName);
  const objectName = section.fields.get('objectname')?.slice(0, rules.nameLength);
  const model = ownOrElse((each) => modelPath(objectName || each, rules));
  const scriptOf = (each: string): string => `scripts/${nameKey(rules.scriptOf(each, section))}`;
  const script = ownOrElse(scriptOf);
  if (script !== scriptOf(name)) {
    const problem = `it is drawn with ${script}, but Spring names a unit after its file, and looks only for ${scriptOf(name)}. Rename the script, or name it in a Script key.`;
    findings.push(findingOf('missing-script', file.shown, problem, { severity: rules.withoutScript.severity }));
  }
  return { file, name, unitName, section, model, script, findings };
}

/** The name under which a unit goes. */
function unitKey(unitName: string, rules: AssetRules): string {
  return nameKey(unitName).slice(0, rules.nameLength);
}

function unitBlueprint({ file, section, model, script, findings }: UnitFile, rules: AssetRules): Blueprint {
  const [title, description, side] = ['name', 'description', 'side'].map((key) => section.fields.get(key) ?? '');
  // The stock units lose keys too, but none that would show.
  const warnings = findings.filter(
    (each) => each.rule !== 'lost-key' || spoilsValue(each, section) || each.keys?.some((key) => SHOWN_KEY.test(key)),
  );
  const traits = traitsOf(section, rules);
  return { definition: file, fields: section.fields, title, description, side, model, script, traits, warnings };
}

function traitsOf(unit: TdfSection, rules: AssetRules): Traits {
  return {
    digger: tdfFlag(unit, 'digger'),
    noShadow: tdfFlag(unit, 'noshadow'),
    floats: tdfFlag(unit, 'floater') || tdfFlag(unit, 'canhover'),
    canFly: tdfFlag(unit, 'canfly'),
    activateWhenBuilt: tdfFlag(unit, 'activatewhenbuilt'),
    extractsMetal: tdfReal(unit, 'extractsmetal') > 0,
    windGenerator: tdfReal(unit, 'windgenerator') > 0,
    ...rules.bodyOf(unit),
  };
}

/**
 * In a layer with more unit files, a unit whose file is sure to win is loaded without reading the others. Its rivals
 * then come to light only when the layer is listed.
 */
const MOST_SEARCHED = 128;

/** Listing a layer parses its unit files. If files are fixed, each that is within its even share of this stays parsed. */
const MOST_KEPT_BYTES = 2 * 1024 * 1024;

/** The files that claim each name, the winner first. */
type Claims = Map<string, GameFile[]>;

/** The unit files of one layer. Of a large one, only their names are kept. */
class LayerUnits {
  /** In name order. */
  readonly files: readonly GameFile[];
  readonly isReplaced: boolean;
  /** Why a unit file gave no unit, by the file's stem. Ask for the unit's claimants first. */
  readonly failures = new Map<string, TaRasterError>();
  /** The UnitNames that are not their units' names. */
  private readonly aliases = new Map<GameFile, string>();
  private readonly kept = new Map<GameFile, UnitFile>();
  private all: Claims | undefined;
  private byStem: Map<string, GameFile[]> | undefined;
  private latest: { name: string; files: GameFile[] } | undefined;

  constructor(
    layer: Layer,
    private readonly context: CatalogContext,
  ) {
    const { files, rules, log } = context;
    const folders = layer.form === 'models' ? [] : files.unitFolders(layer);
    const ownIn = (folder: string, extension: string): GameFile[] =>
      files.list(folder, extension, { subfolders: rules.listsSubfolders }).filter((file) => file.layer === layer);
    const found = folders.flatMap((folder) => ownIn(folder, 'fbi'));
    this.files = inDiskOrder(found, ({ path }) => path);
    this.isReplaced = files.isReplaced('units', layer);

    const lua = ownIn('units', 'lua');
    for (const { path, shown } of lua) this.failures.set(stemOf(path), unsupportedError(shown));
    if (lua.length > 0) log.report(unsupportedFiles(lua.map(({ shown }) => shown)));
  }

  /** The files that define a unit of this name; the first one wins. */
  claimants(name: string): readonly GameFile[] {
    const namesakes = this.files.length > MOST_SEARCHED ? this.namesakes(name) : [];
    return namesakes.length > 0 ? namesakes : (this.allClaims().get(name) ?? []);
  }

  /** The file of a unit that has this UnitName, and another name. */
  aliased(unitName: string): GameFile | undefined {
    this.allClaims();
    const files = this.files.filter((file) => this.aliases.get(file) === unitName);
    return files.sort((a, b) => rankOf(a, unitName) - rankOf(b, unitName))[0];
  }

  /** What the file holds now. */
  read(file: GameFile): UnitFile | TaRasterError {
    return this.kept.get(file) ?? readUnitFile(file, this.context);
  }

  /** The claimants that no other file can beat. */
  private namesakes(name: string): readonly GameFile[] {
    if (this.all) return (this.all.get(name) ?? []).filter((file) => rankOf(file, name) === 0);
    if (this.latest?.name !== name) {
      this.byStem ??= groupBy(this.files, ({ path }) => stemOf(path));
      const files = this.byStem.get(name) ?? [];
      this.latest = { name, files: files.filter((file) => rankOf(file, name) === 0 && this.nameIn(file) === name) };
    }
    return this.latest.files;
  }

  allClaims(): Claims {
    if (this.all) return this.all;
    this.all = groupBy(this.files, (file) => this.nameIn(file));
    for (const [name, files] of this.all) {
      files.sort((a, b) => rankOf(a, name) - rankOf(b, name));
      // The rivals that `claimants` leaves out are missing from the unit's own warnings.
      for (const loser of files.slice(this.claimants(name).length)) {
        this.context.log.report(duplicateUnit(name, files[0], loser, this.context.rules));
      }
    }
    return this.all;
  }

  private nameIn(file: GameFile): string | undefined {
    const { files, rules, log } = this.context;
    if (isEmptyDefinition(file, this.context)) return undefined;
    const unit = readUnitFile(file, this.context);
    if (unit instanceof TaRasterError) {
      this.failures.set(unitKey(stemOf(file.path), rules), unit);
      log.reportUnread(unreadableDefinition(unit));
      return undefined;
    }
    if (files.areFixed && file.size * this.files.length <= MOST_KEPT_BYTES) this.kept.set(file, unit);
    reportMisreadNames(unit.name + unit.model, unit.findings, log);
    const isCutShort = unit.findings.some(({ rule }) => rule === 'text-syntax');
    if (isCutShort && !unit.section.fields.has('unitname')) log.markUnread(file.shown);
    // A name cut from the text would keep all of the text in memory; a copy does not.
    if (unit.unitName !== unit.name) this.aliases.set(file, structuredClone(unit.unitName));
    return structuredClone(unit.name);
  }
}

function duplicateUnit(name: string, winner: GameFile, loser: GameFile, { namesUnitsByFile }: AssetRules): Finding {
  const what = namesUnitsByFile ? 'file name' : 'UnitName';
  const problem = `the ${what} ${name} is also that of ${winner.shown}, which is used instead`;
  return findingOf('duplicate-unit', loser.shown, `${problem}. Give one of them another ${what}, or remove it.`);
}

/** A `units*` folder wins, then the file named after the unit. */
function rankOf({ path }: GameFile, name: string): number {
  return (path.startsWith('units') ? 0 : 2) + (stemOf(path) === name ? 0 : 1);
}

/**
 * Units go by UnitName, or by their file's name. One that is asked for by its other name keeps that, and so its
 * pictures keep theirs. A layer's unit files are read only when no higher layer has the name asked for.
 */
export class Units implements Catalog {
  private readonly byLayer = new Map<Layer, LayerUnits>();

  constructor(private readonly context: CatalogContext) {}

  names(layers: readonly Layer[]): string[] {
    return [...new Set(layers.flatMap((layer) => [...this.unitsOf(layer).allClaims().keys()]))];
  }

  /** A unit whose file cannot be read still answers to its name, so that no bare model is drawn in its place. */
  resolve(name: string): string | undefined {
    const key = unitKey(name, this.context.rules);
    return this.claimants(key).length > 0 || this.failure(key) ? key : undefined;
  }

  /** The file from which the game takes a unit. It has none for one in a folder that a mod has replaced. */
  fileOf(name: string): GameFile | undefined {
    const [winner] = this.claimants(unitKey(name, this.context.rules));
    return winner && !this.unitsOf(winner.layer).isReplaced ? winner : undefined;
  }

  blueprint(name: string): Blueprint {
    const { rules } = this.context;
    const [winner, ...losers] = this.claimants(name);
    if (!winner) throw this.failure(name);
    const unit = this.unitsOf(winner.layer).read(winner);
    if (unit instanceof TaRasterError) throw unit;
    const blueprint = unitBlueprint(unit, rules);
    const duplicates = losers.map((loser) => duplicateUnit(name, winner, loser, rules));
    return { ...blueprint, warnings: [...duplicates, ...blueprint.warnings] };
  }

  *definitionFiles(layers: readonly Layer[]): Iterable<DefinitionFile> {
    for (const file of layers.flatMap((layer) => this.unitsOf(layer).files)) {
      if (file.isEmpty) continue;
      const unit = this.unitsOf(file.layer).read(file);
      if (unit instanceof TaRasterError) {
        yield { file, findings: [unreadableDefinition(unit)], definitions: [] };
        continue;
      }
      const { name, section } = unit;
      const [winner = file] = this.claimants(name);
      const lostTo = winner === file ? undefined : winner;
      const rivalry = lostTo?.layer === file.layer ? [duplicateUnit(name, winner, file, this.context.rules)] : [];
      yield { file, findings: [...unit.findings, ...rivalry], definitions: [{ name, section, lostTo }] };
    }
  }

  private claimants(name: string): readonly GameFile[] {
    for (const layer of this.context.files.layers) {
      const claimants = this.unitsOf(layer).claimants(name);
      if (claimants.length > 0) return claimants;
    }
    if (!this.context.rules.namesUnitsByFile || this.failure(name)) return [];
    return this.context.files.layers.flatMap((layer) => this.unitsOf(layer).aliased(name) ?? []).slice(0, 1);
  }

  private failure(name: string): TaRasterError | undefined {
    return this.context.files.layers.map((layer) => this.unitsOf(layer).failures.get(name)).find(Boolean);
  }

  private unitsOf(layer: Layer): LayerUnits {
    const units = this.byLayer.get(layer) ?? new LayerUnits(layer, this.context);
    this.byLayer.set(layer, units);
    return units;
  }
}
