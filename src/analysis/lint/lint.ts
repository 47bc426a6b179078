import {
  type Blueprint,
  type DefinitionFile,
  modelName,
  parseDefinitions,
  unreadableDefinition,
} from '../../assets/catalog.js';
import { ASSET_RULES } from '../../assets/engines.js';
import type { GameFile } from '../../assets/game-files.js';
import { hasModel, KINDS, type Kind, type ModelKind } from '../../assets/kinds.js';
import type { Layer } from '../../assets/layers.js';
import type { SelectOptions, SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { unsupportedFinding } from '../../assets/unsupported.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingFrom } from '../../diagnostics/finding.js';
import { tracked } from '../../diagnostics/progress.js';
import { type RuleName, SEVERITIES } from '../../diagnostics/rules.js';
import { foldCase } from '../../formats/text.js';
import { FILL_RULES } from '../../model/engines.js';
import { projectileFindings } from '../../views/model/request.js';
import { Absences } from './absences.js';
import { battlefieldFindings } from './battlefield.js';
import { admissionFindings, duplicateFindings, nestingFindings, paletteFindings } from './files.js';
import { MenuChecks } from './menus.js';
import { faceFindings, selectionFindings, siblingFindings } from './model.js';
import { References } from './references.js';
import { holdsFor } from './rules.js';
import { needsPatchedGame, scriptFindings } from './script.js';
import { sizeFindings } from './size.js';
import { hiddenTextures, misdrawnTextures } from './textures.js';
import { unitPictureFindings } from './unit-pictures.js';
import { UnitChecks } from './units.js';

export interface LintReport {
  /** The most severe first. */
  findings: Finding[];
  /** A model that another subject uses is checked as a part of it, and is not listed. */
  subjects: SubjectName[];
  /** The subjects whose models could not be looked at, each with the reason. */
  unseen: { name: string; reason: Finding }[];
}

/** These are about our pictures, or about definitions that may be none of those asked for. */
const NOT_OF_THE_SOURCE: RuleName[] = ['guessed-palette', 'stand-in-palette', 'unreadable-definition', 'text-syntax'];

const ABOUT_THE_PALETTE: RuleName[] = ['guessed-palette', 'stand-in-palette', 'damaged-palette'];

/** All that is wrong with one subject. What stops it from loading is a finding too. */
export function lintSubject(store: AssetStore, subject: SubjectName): Finding[] {
  const linter = new Linter(store);
  linter.checkSubject(subject);
  return linter.findings();
}

/** Checks the named subjects, or without names all that the source holds; and the layers that they are read from. */
export function lintSource(store: AssetStore, names: readonly string[], options: SelectOptions = {}): LintReport {
  const steps = lintSteps(store, names, options);
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** `lintSource`, with a pause after each subject of the source, for a caller that has other work on its thread. */
export function* lintSteps(
  store: AssetStore,
  names: readonly string[],
  options: SelectOptions,
): Generator<undefined, LintReport> {
  const linter = new Linter(store);
  const layers = options.allLayers ? store.layers : store.layers.slice(0, 1);
  const subjects = names.length > 0 ? store.select(names, options).subjects : [];
  for (const subject of tracked('subjects', subjects)) linter.checkSubject(subject);
  if (names.length === 0) {
    for (const kind of options.kind ? [options.kind] : KINDS) {
      for (const subject of yield* checkKind(linter, store, kind, options.allLayers)) subjects.push(subject);
      if (kind === 'menu') linter.add(linter.menus.files(layers));
    }
    const hasTextures = !options.kind && checkTextures(linter, store, layers);
    const unread = !options.kind && store.warnings.some(({ rule }) => !ABOUT_THE_PALETTE.includes(rule));
    // With nothing to check, selecting throws the reason. Passing would hide a wrong path in CI.
    if (subjects.length === 0 && !hasTextures && !unread && linter.findings().length === 0) store.select([], options);
  }
  linter.add(store.warnings.filter(({ rule }) => !NOT_OF_THE_SOURCE.includes(rule)));
  linter.add([...paletteFindings(store), ...layers.flatMap(nestingFindings)]);
  return { findings: linter.findings(), subjects, unseen: linter.unseen };
}

function* checkKind(
  linter: Linter,
  store: AssetStore,
  kind: Kind,
  allLayers: boolean | undefined,
): Generator<undefined, SubjectName[]> {
  const defined = kind === 'sprite' ? 'feature' : kind;
  if (hasModel(defined) && defined !== 'model') {
    for (const file of store.definitionFiles(defined, { allLayers })) {
      linter.checkFile(file);
      for (const { name, section, lostTo } of defined === 'weapon' && store.engine === 'ta' ? file.definitions : [])
        if (!lostTo) linter.add(linter.units.explosions(name, section, file.file));
      if (defined !== 'unit') linter.add(duplicateFindings(defined, file, ASSET_RULES[store.engine]));
    }
  }
  const isChecked = (subject: SubjectName): boolean =>
    kind === 'model' && linter.models.has(store.files.holder(store.blueprint(subject).model)?.shown ?? '');
  const all = store.list({ kind, allLayers }).map((name) => ({ name, kind }));
  const subjects = all.filter((subject) => !isChecked(subject));
  for (const subject of tracked('subjects', subjects)) {
    linter.checkSubject(subject);
    yield;
  }
  return subjects;
}

/** Covers the textures that no model uses as well. Gives whether these layers have any. */
function checkTextures(linter: Linter, store: AssetStore, layers: readonly Layer[]): boolean {
  const { textures } = store;
  const own = new Set(textures.files().flatMap(({ layer, shown }) => (layers.includes(layer) ? shown : [])));
  if (own.size === 0) return false;
  linter.add(textures.faults().filter(({ file = '' }) => own.has(file)));
  for (const name of textures.names().sort()) {
    if (textures.holders(name).some(({ shown }) => own.has(shown))) linter.checkTextureName(name);
  }
  return true;
}

/** One run of lint. It keeps findings and names, and nothing else of a subject. */
class Linter {
  /** The model files that have been checked, as shown to users. */
  readonly models = new Set<string>();
  readonly unseen: LintReport['unseen'] = [];
  readonly units: UnitChecks;
  readonly menus: MenuChecks;
  private readonly absences: Absences;
  private readonly references: References;
  /** By cause, so that each is kept once, however many subjects share its model, texture or script. */
  private readonly found = new Map<string, Finding>();
  private readonly definitionFiles = new Set<GameFile>();
  private readonly textureNames = new Set<string>();
  private isPatched: boolean | undefined;

  constructor(private readonly store: AssetStore) {
    this.absences = new Absences(store);
    this.references = new References(store, this.absences);
    this.units = new UnitChecks(store, this.absences);
    this.menus = new MenuChecks(store, this.absences);
  }

  add(findings: Iterable<Finding>): void {
    for (const finding of findings) {
      const { rule, message, texture } = finding;
      // A missing texture is a fault of each model that names it.
      const cause = texture === undefined || rule === 'missing-texture' ? message : `${rule} ${foldCase(texture)}`;
      if (!this.found.has(cause)) this.found.set(cause, finding);
    }
  }

  findings(): Finding[] {
    const { engine } = this.store;
    const all = [...this.absences.findings(), ...this.found.values()];
    return inOrder(all.filter((finding) => holdsFor(engine, finding.rule)));
  }

  checkSubject(subject: SubjectName): void {
    const { name, kind } = subject;
    if (hasModel(kind)) this.checkParts({ name, kind });
    else if (kind === 'menu') this.addAbout(subject, this.menus.menu(name));
    else this.addAbout(subject, battlefieldFindings(this.store, subject, this.absences));
  }

  /** Each part is checked even if another cannot be loaded. */
  private checkParts(subject: { name: string; kind: ModelKind }): void {
    const { name, kind } = subject;
    const blueprint = attempt(() => this.store.blueprint(subject));
    if (blueprint instanceof TaRasterError) {
      const describe = blueprint.code === 'unsupported' ? unsupportedFinding : unreadableDefinition;
      this.addAbout(subject, [describe(blueprint)]);
      return;
    }
    const { definition, script } = blueprint;
    this.add(blueprint.warnings);
    if (definition) this.checkDefinition(subject, blueprint, definition);
    const loaded = this.load(name, kind, blueprint);
    if (definition && script && !loaded?.script) this.add(this.references.script(script, name, definition));
    if (loaded) this.checkModel(loaded);
  }

  checkFile({ file, findings }: Pick<DefinitionFile, 'file' | 'findings'>): void {
    this.definitionFiles.add(file);
    this.add(findings);
  }

  checkTextureName(name: string): void {
    if (this.textureNames.has(name)) return;
    this.textureNames.add(name);
    this.add(hiddenTextures(this.store, name));
  }

  private addAbout({ name }: SubjectName, findings: Finding[]): void {
    this.add(findings);
    const reason = findings.find(({ rule }) => rule === 'unsupported-file');
    if (reason) this.unseen.push({ name, reason });
  }

  private checkDefinition(subject: SubjectName, blueprint: Blueprint, file: GameFile): void {
    const { name, kind } = subject;
    const { store, references, units } = this;
    if (!this.definitionFiles.has(file)) this.checkFile({ file, ...parseDefinitions(file, ASSET_RULES[store.engine]) });
    if (kind === 'weapon' && store.engine === 'ta') this.add(units.explosions(name, blueprint, file));
    if (kind === 'feature') this.add(references.corpse(blueprint.fields.get('featuredead'), subject, file));
    if (kind !== 'unit') return;
    this.add(admissionFindings(file, blueprint));
    this.add(references.corpse(blueprint.fields.get('corpse'), subject, file));
    // A unit that the mod has replaced with its folder is not held against the mod's weapons and pictures.
    if (store.engine === 'ta' && store.catalogs.unit.fileOf(name))
      this.add([...units.unit(name, blueprint, file), ...unitPictureFindings(store, this.absences, name, file)]);
  }

  private load(name: string, kind: ModelKind, { model, definition }: Blueprint): ModelSubject | undefined {
    const file = this.references.model(kind, model, definition);
    if (Array.isArray(file)) {
      if (file.length === 0) this.unseen.push({ name, reason: this.absences.modelFinding(modelName(model)) });
      return void this.addAbout({ name, kind }, file);
    }
    this.models.add(file.shown);
    const loaded = attempt(() => this.store.load(name, { kind }));
    if (!(loaded instanceof TaRasterError)) return loaded;
    this.add([
      { ...findingFrom(loaded, 'damaged-model', 'The game cannot load it as it is.', 'error'), file: file.shown },
    ]);
    return undefined;
  }

  private checkModel(subject: ModelSubject): void {
    const rules = FILL_RULES[this.store.engine];
    const { pose, findings: ofScript } = scriptFindings(subject);
    this.add(this.references.ofModel(subject));
    this.add(faceFindings(subject, rules));
    this.add(selectionFindings(subject, rules));
    this.add(siblingFindings(subject));
    this.add(sizeFindings(subject, pose, () => (this.isPatched ??= needsPatchedGame(this.store))));
    this.add(misdrawnTextures(subject));
    this.add(projectileFindings(subject, false));
    this.add(ofScript);
    for (const name of subject.model.textures) this.checkTextureName(foldCase(name));
  }
}

/** The most severe first, then file by file. */
export function inOrder(findings: readonly Finding[]): Finding[] {
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  const byFile = ({ file: a = '' }: Finding, { file: b = '' }: Finding): number => Number(a > b) - Number(a < b);
  return findings.toSorted((a, b) => rank(a) - rank(b) || byFile(a, b));
}
