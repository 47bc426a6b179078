// Checks that the models, scripts and textures that drawing needs exist, and the wrecks that a subject leaves.

import { findModel, modelName } from '../../assets/catalog.js';
import { ASSET_RULES } from '../../assets/engines.js';
import type { GameFile } from '../../assets/game-files.js';
import type { Kind } from '../../assets/kinds.js';
import { nameKey, stemOf } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { unsupportedFinding } from '../../assets/unsupported.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingFrom, withDetails } from '../../diagnostics/finding.js';
import type { RuleName } from '../../diagnostics/rules.js';
import { suggester } from '../../diagnostics/suggestions.js';
import { foldCase } from '../../formats/text.js';
import type { Absences } from './absences.js';
import { isPolygon } from './model.js';
import { lintFinding } from './rules.js';

const FOUND_BY_LOADING: RuleName[] = [
  'missing-texture',
  'misnamed-texture',
  'damaged-texture',
  'packed-texture',
  'bad-vertex-index',
  'selection-out-of-range',
];

export class References {
  private readonly suggestFeature = suggester(() => this.store.catalogs.feature.definedNames());

  constructor(
    private readonly store: AssetStore,
    private readonly absences: Absences,
  ) {}

  /** The model's file, or why there is none to read. A wreck's model is left to a vendored base as its wreck is. */
  model(kind: Kind, path: string, definition: GameFile | undefined): GameFile | Finding[] {
    const { loader, files, catalogs } = this.store;
    const name = modelName(path);
    const owner = kind === 'feature' && catalogs.feature.definitionOf(name) ? name : undefined;
    const found = attempt(() => loader.modelFile(path, definition, [], owner));
    if (!(found instanceof TaRasterError)) return found;
    if (found.code === 'unsupported') return [unsupportedFinding(found)];
    const isAbsent = !findModel(files, path);
    if (isAbsent && this.absences.takes(definition?.layer.isVendored ? 'corpse' : 'model', name)) return [];
    // Units and weapons are always loaded, but a feature only when something asks for it.
    const when = kind === 'feature' ? ' once a map or a corpse needs the feature' : '';
    const finding = findingFrom(
      found,
      'missing-model',
      `The game stops without it${when}.`,
      when ? 'warning' : 'error',
    );
    // One that says more than that the name is not found keeps a line of its own.
    const isPlain = isAbsent && loader.suggestModel(name, owner) === '';
    const series = isPlain ? { key: kind, noun: 'model', item: name } : undefined;
    return [withDetails(finding, { names: [name], series })];
  }

  script(path: string, unit: string, definition: GameFile): Finding[] {
    const { files, loader } = this.store;
    const { findings } = loader.script(path, definition);
    const isAbsent = findings.some(({ rule }) => rule === 'missing-script') && !files.holder(path);
    if (!isAbsent) return findings;
    if (this.absences.takes('script', stemOf(path))) return [];
    return findings.map((finding) => withDetails(finding, { series: { key: 'unit', noun: 'unit', item: unit } }));
  }

  /** `owner` is the unit or feature of this file that leaves the corpse. */
  corpse(name: string | undefined, { name: owner, kind }: SubjectName, { shown }: GameFile): Finding[] {
    if (!name) return [];
    const { catalogs, engine, files } = this.store;
    const feature = catalogs.feature.definitionOf(nameKey(name));
    if (feature) {
      const model = feature.hasModel ? this.model('feature', feature.model, feature.file) : [];
      return Array.isArray(model) ? model : [];
    }
    const mayBeInLua = ASSET_RULES[engine].readsLua && files.list('features', 'lua', { subfolders: true }).length > 0;
    if (mayBeInLua || this.absences.takes('corpse', nameKey(name))) return [];
    const near = this.suggestFeature(nameKey(name), owner);
    const isFatal = kind === 'unit' && engine === 'ta';
    const outcome = isFatal ? 'stops with an error' : 'has no wreck to leave';
    const problem = `the corpse ${name} of ${owner} is no feature, so the game ${outcome}.${near} Define it in features/, or correct the name.`;
    const series = near ? undefined : { key: kind, noun: kind, item: `${owner} (${name})` };
    return [
      lintFinding('missing-corpse', shown, problem, { severity: isFatal ? 'error' : 'warning', names: [name], series }),
    ];
  }

  /** Of what loading found, the findings about the model's indices and textures. */
  ofModel({ warnings, mesh, colors }: ModelSubject): Finding[] {
    const findings = warnings.filter(({ rule }) => FOUND_BY_LOADING.includes(rule));
    if (this.store.hasBaseGame) return findings;
    const absent = new Set<string>();
    for (const { name: piece, faces } of mesh.pieces) {
      for (const { index, fill, textureName: name } of faces.filter(isPolygon)) {
        if (fill !== 'missing-texture' || !name || this.store.textures.match(name, colors).file) continue;
        if (this.absences.takes('texture', foldCase(name))) absent.add(`${index} ${piece}`);
      }
    }
    return findings.filter(({ rule, piece, face }) => rule !== 'missing-texture' || !absent.has(`${face} ${piece}`));
  }
}
