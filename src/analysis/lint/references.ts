import { type Definition, findModel, modelName } from '../../assets/catalog.js';
import { ASSET_RULES } from '../../assets/engines.js';
import type { GameFile } from '../../assets/game-files.js';
import type { Kind } from '../../assets/kinds.js';
import { emptyFileAdvice } from '../../assets/mesh-findings.js';
import { nameKey, stemOf } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { unsupportedFinding } from '../../assets/unsupported.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingOf, withDetails } from '../../diagnostics/finding.js';
import { option } from '../../diagnostics/option-names.js';
import type { RuleName } from '../../diagnostics/rules.js';
import { suggester } from '../../diagnostics/suggestions.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { foldCase } from '../../formats/text.js';
import { isPolygon } from './model.js';

const FOUND_BY_LOADING: RuleName[] = [
  'missing-texture',
  'misnamed-texture',
  'damaged-texture',
  'packed-texture',
  'bad-vertex-index',
  'selection-out-of-range',
];

/** Checks that what definitions and models name exists. */
export class References {
  /** What is not found while the base game, which may well have it, is missing. */
  private readonly absences = {
    texture: new Set<string>(),
    model: new Set<string>(),
    script: new Set<string>(),
    corpse: new Set<string>(),
  };

  constructor(private readonly store: AssetStore) {}

  /** One finding for everything that the missing base game may hold. */
  absent(source: string): Finding[] {
    const lists = Object.entries(this.absences)
      .filter(([, names]) => names.size > 0)
      .map(([sort, names]) => `${counted(names.size, sort)} (${someOf([...names].sort())})`);
    if (lists.length === 0) return [];
    const empty = new Set(
      [...this.absences.texture].flatMap((name) => this.store.textures.emptyFiles(name).map(({ shown }) => shown)),
    );
    const problem =
      `no layer has a palette, so the base game seems to be missing. It may hold what is not found: ${lists.join('; ')}. ` +
      `Give it with ${option('game')} to check them.${empty.size > 0 ? emptyFileAdvice([...empty]) : ''}`;
    const names = Object.entries(this.absences).flatMap(([sort, all]) => [...all].map((name) => `${sort} ${name}`));
    return [withDetails(findingOf('no-base-game', source, problem), { names })];
  }

  /** The part of that finding which is about one model. */
  leftToBase(path: string): Finding {
    const finding = findingOf(
      'no-base-game',
      this.store.layers[0].name,
      `it lacks ${path}, which may be the game's. Give that with ${option('game')}.`,
    );
    return withDetails(finding, { names: [`model ${modelName(path)}`] });
  }

  /** The model's file, or why there is none to read. */
  model(kind: Kind, path: string, definition: GameFile | undefined): GameFile | Finding[] {
    const { loader, files } = this.store;
    const name = modelName(path);
    const owner = kind === 'feature' && featuresOf(this.store).byName.has(name) ? name : undefined;
    const found = attempt(() => loader.modelFile(path, definition, [], owner));
    if (!(found instanceof TaRasterError)) return found;
    const { message, file, code } = found;
    if (code === 'unsupported') return [unsupportedFinding(found)];
    const isAbsent = !findModel(files, path);
    if (isAbsent && this.leavesToBase('model', name)) return [];
    // Units and weapons are always loaded, but a feature only when something asks for it.
    const [severity, when] =
      kind === 'feature'
        ? (['warning', ' once a map or a corpse needs the feature'] as const)
        : (['error', ''] as const);
    const finding: Finding = {
      rule: 'missing-model',
      severity,
      message: `${message} The game stops without it${when}.`,
      file,
    };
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
    if (this.leavesToBase('script', stemOf(path))) return [];
    return findings.map((finding) => withDetails(finding, { series: { key: 'unit', noun: 'unit', item: unit } }));
  }

  /** `owner` is the unit or feature of this file that leaves the corpse. */
  corpse(name: string | undefined, { name: owner, kind }: SubjectName, { shown }: GameFile): Finding[] {
    if (!name) return [];
    const { byName, suggest, mayHaveMore } = featuresOf(this.store);
    const feature = byName.get(nameKey(name));
    if (feature) {
      const model = feature.model === undefined ? [] : this.model('feature', feature.model, feature.file);
      return Array.isArray(model) ? model : [];
    }
    if (mayHaveMore || this.leavesToBase('corpse', nameKey(name))) return [];
    const near = suggest(nameKey(name), owner);
    const advice = `${near} Define it in features/, or correct the name.`;
    const problem = `the corpse ${name} of ${owner} is no feature, so the game has no wreck to leave.${advice}`;
    const series = near ? undefined : { key: kind, noun: kind, item: `${owner} (${name})` };
    return [withDetails(findingOf('missing-corpse', shown, problem), { names: [name], series })];
  }

  /** Of what loading found, the findings about the model's indices and textures. */
  ofModel({ warnings, mesh, colors }: ModelSubject): Finding[] {
    const findings = warnings.filter(({ rule }) => FOUND_BY_LOADING.includes(rule));
    if (this.store.hasBaseGame) return findings;
    const absent = new Set<string>();
    for (const { name: piece, faces } of mesh.pieces) {
      for (const { index, fill, textureName: name } of faces.filter(isPolygon)) {
        if (fill !== 'missing-texture' || !name || this.store.textures.match(name, colors).file) continue;
        this.absences.texture.add(foldCase(name));
        absent.add(`${index} ${piece}`);
      }
    }
    return findings.filter(({ rule, piece, face }) => rule !== 'missing-texture' || !absent.has(`${face} ${piece}`));
  }

  private leavesToBase(sort: 'model' | 'script' | 'corpse', name: string): boolean {
    const { hasBaseGame, engine } = this.store;
    if (hasBaseGame || !ASSET_RULES[engine].buildsOnBaseGame) return false;
    this.absences[sort].add(name);
    return true;
  }
}

interface Feature extends Pick<Definition, 'model'> {
  file: GameFile;
  /** The feature that it leaves when destroyed. */
  remains: string | undefined;
}

/** The features that the game uses, from every layer and sprites included, by their names in lower case. */
interface FeatureIndex {
  byName: ReadonlyMap<string, Feature>;
  suggest: ReturnType<typeof suggester>;
  /** Whether Lua files, which we do not read, define features too. */
  mayHaveMore: boolean;
}

const indexes = new WeakMap<AssetStore, FeatureIndex>();

export function featuresOf(store: AssetStore): FeatureIndex {
  let index = indexes.get(store);
  if (index === undefined) {
    const byName = new Map<string, Feature>();
    for (const { file, definitions } of store.definitionFiles('feature', { allLayers: true })) {
      for (const { name, model, section, lostTo } of definitions) {
        if (!lostTo) byName.set(name, { file, model, remains: section.fields.get('featuredead') });
      }
    }
    const mayHaveMore =
      ASSET_RULES[store.engine].readsLua && store.files.list('features', 'lua', { subfolders: true }).length > 0;
    index = { mayHaveMore, byName, suggest: suggester(() => byName.keys()) };
    indexes.set(store, index);
  }
  return index;
}
