import { type Blueprint, parseDefinitions, unreadableDefinition } from '../../assets/catalog.js';
import type { GameFile } from '../../assets/game-files.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { LoadedSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { holdsFor } from '../../diagnostics/rules.js';
import { findSection } from '../../formats/tdf.js';
import { foldCase } from '../../formats/text.js';
import { FILL_RULES } from '../../model/engines.js';
import { checkSubject } from '../../render/render.js';
import { resolveLook } from '../../render/settings.js';
import { admissionFindings } from './definitions.js';
import { dialectFindings } from './dialect.js';
import { faceFindings, siblingFindings } from './faces.js';
import { featuresOf } from './features.js';
import { FindingSet, inOrder } from './finding-set.js';
import { References } from './references.js';
import { rehearse } from './script.js';
import { selectionFindings } from './selection.js';
import { sizeFindings } from './size.js';
import { hiddenTextures, misdrawnTextures } from './textures.js';

/** One run of lint. It keeps findings and names, and nothing else of a subject. */
export class Linter {
  /** The model files that have been checked, as shown to users. */
  readonly models = new Set<string>();
  private readonly store: AssetStore;
  private readonly references: References;
  private readonly found = new FindingSet();
  private readonly definitionFiles = new Set<GameFile>();
  private readonly textureNames = new Set<string>();

  constructor(store: AssetStore) {
    this.store = store;
    this.references = new References(store);
  }

  add(findings: Iterable<Finding>): void {
    this.found.add(findings);
  }

  findings(): Finding[] {
    const { engine, layers } = this.store;
    const all = [...this.references.absences.findings(layers[0].name), ...this.found.all()];
    return inOrder(all.filter((finding) => holdsFor(engine, finding.rule)));
  }

  /** Each part is checked even if another cannot be loaded. */
  checkSubject(subject: SubjectName): void {
    const blueprint = attempt(() => this.store.blueprint(subject));
    if (blueprint instanceof TaRasterError) {
      const { code, message, file } = blueprint;
      const unsupported: Finding = { rule: 'unsupported-file', severity: 'warning', message, file };
      this.add([code === 'unsupported' ? unsupported : unreadableDefinition(blueprint)]);
      return;
    }
    const { definition, script } = blueprint;
    this.add(blueprint.warnings);
    if (definition) this.checkDefinition(subject, definition);
    if (definition && script) this.add(this.references.script(script, definition));
    const loaded = this.load(subject, blueprint);
    if (loaded) this.checkModel(loaded);
  }

  checkTextureName(name: string): void {
    if (this.textureNames.has(name)) return;
    this.textureNames.add(name);
    this.add(hiddenTextures(this.store, name));
  }

  private checkDefinition({ name, kind }: SubjectName, file: GameFile): void {
    const { references, store } = this;
    if (kind === 'feature') this.add(references.corpse(featuresOf(store).byName.get(name)?.remains, name, file));
    if (this.definitionFiles.has(file)) return;
    this.definitionFiles.add(file);
    const parsed = parseDefinitions(file);
    if (parsed instanceof TaRasterError) return void this.add([unreadableDefinition(parsed)]);
    this.add(parsed.findings);
    const unit = kind === 'unit' && findSection(parsed.top, 'unitinfo');
    if (unit) this.add([...admissionFindings(file, unit), ...references.corpse(unit.fields.get('corpse'), name, file)]);
  }

  private load({ name, kind }: SubjectName, { model, definition }: Blueprint): LoadedSubject | undefined {
    const file = this.references.model(kind, model, definition);
    if (Array.isArray(file)) return void this.add(file);
    this.models.add(file.shown);
    const loaded = attempt(() => this.store.load(name, { kind }));
    if (!(loaded instanceof TaRasterError)) return loaded;
    const message = `${loaded.message} The game cannot load it as it is.`;
    this.add([{ rule: 'damaged-model', severity: 'error', message, file: file.shown }]);
    return undefined;
  }

  private checkModel(subject: LoadedSubject): void {
    const rules = FILL_RULES[this.store.engine];
    const { pose, findings: ofScript } = rehearse(subject);
    this.add(this.references.ofModel(subject));
    this.add(faceFindings(subject, rules));
    this.add(selectionFindings(subject, rules));
    this.add(siblingFindings(subject));
    this.add(sizeFindings(subject, pose));
    this.add(misdrawnTextures(subject));
    this.add(checkSubject(subject, resolveLook({})));
    this.add(ofScript);
    if (subject.script) this.add(dialectFindings(subject.script));
    for (const name of subject.model.textures) this.checkTextureName(foldCase(name));
  }
}
