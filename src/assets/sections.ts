import type { Finding } from '../diagnostics/finding.js';
import { type TdfSection, tdfFlag, tdfInteger } from '../formats/tdf.js';
import { BARE_MODEL_TRAITS, FEATURE_TRAITS } from '../model/traits.js';
import {
  type Blueprint,
  type Catalog,
  type CatalogContext,
  type DefinitionFile,
  isEmptyDefinition,
  modelPath,
  NO_LABELS,
  parseDefinitions,
  reportMisreadNames,
  spoilsValue,
} from './catalog.js';
import type { AssetRules } from './engines.js';
import type { GameFile } from './game-files.js';
import type { Layer } from './layers.js';
import { animPath, nameKey } from './names.js';

/** A kind of subject of which each top-level section of a TDF file defines one. */
interface SectionKind {
  folder: string;
  subfolders: boolean;
  /** Of two sections of one layer with one name, whether the later is kept. */
  laterWins: boolean;
  modelKey: string;
  /** Of two sections with one ID, only one is kept. */
  idOf(section: TdfSection): number | undefined;
  describe(section: TdfSection): Pick<Blueprint, 'title' | 'traits' | 'projectile'>;
}

export const FEATURES: SectionKind = {
  folder: 'features',
  subfolders: true,
  laterWins: false,
  modelKey: 'object',
  idOf: () => undefined,
  describe: ({ fields }) => ({ title: fields.get('description') ?? '', traits: FEATURE_TRAITS }),
};

export const weaponsOf = ({ listsSubfolders, weaponsGoByName }: AssetRules): SectionKind => ({
  folder: 'weapons',
  subfolders: listsSubfolders,
  laterWins: weaponsGoByName,
  modelKey: 'model',
  idOf: (section) => (!weaponsGoByName && section.fields.has('id') ? tdfInteger(section, 'id') : undefined),
  describe: (section) => ({
    title: section.fields.get('name') ?? '',
    traits: BARE_MODEL_TRAITS,
    projectile: { renderType: tdfInteger(section, 'rendertype'), propeller: tdfFlag(section, 'propeller') },
  }),
});

/** Its `model` is empty if it names none. For a feature without a model, that is its GAF. */
interface Entry extends Blueprint {
  name: string;
  section: TdfSection;
  file: GameFile;
  id: number | undefined;
  hasModel: boolean;
  lostTo?: GameFile;
  /** A fault of its file that costs some section the key that names its model. */
  lostModel: Finding | undefined;
}

/** Features or weapons. As a catalog, it has those that have a model. */
export class Sections implements Catalog {
  /** The features that are drawn from a GAF. */
  readonly sprites: Catalog = {
    names: (layers) => this.namesIn(layers, isSprite),
    resolve: (name) => (isSprite(this.definitionOf(name)) ? name : undefined),
    blueprint: (name) => this.blueprint(name),
  };
  private indexed: { files: DefinitionFile[]; winners: Map<string, Entry> } | undefined;

  constructor(
    private readonly kind: SectionKind,
    private readonly context: CatalogContext,
  ) {}

  names(layers: readonly Layer[]): string[] {
    return this.namesIn(layers, ({ hasModel }) => hasModel);
  }

  resolve(name: string): string | undefined {
    return this.definitionOf(name)?.hasModel ? name : undefined;
  }

  blueprint(name: string): Blueprint {
    return this.definitionOf(name) as Entry;
  }

  /** The definition that the game uses, whether or not it has a model. */
  definitionOf(name: string): Entry | undefined {
    return this.index.winners.get(name);
  }

  definedNames(): string[] {
    return [...this.index.winners.keys()];
  }

  withoutModel(name: string): { file: GameFile; cause?: Finding } | undefined {
    const entry = this.definitionOf(name);
    return !entry || entry.hasModel ? undefined : { file: entry.file, cause: entry.lostModel };
  }

  definitionFiles(layers: readonly Layer[]): Iterable<DefinitionFile> {
    return this.index.files.filter(({ file }) => layers.includes(file.layer));
  }

  private namesIn(layers: readonly Layer[], isWanted: (entry: Entry) => boolean): string[] {
    const winners = [...this.index.winners.values()];
    return winners.filter((entry) => isWanted(entry) && layers.includes(entry.file.layer)).map(({ name }) => name);
  }

  private get index(): NonNullable<Sections['indexed']> {
    if (this.indexed) return this.indexed;
    const { kind, context } = this;
    const listed = context.files.list(kind.folder, 'tdf', { subfolders: kind.subfolders });
    const files = listed.filter((file) => !isEmptyDefinition(file, context)).map((file) => this.read(file));
    const entries = files.flatMap(({ definitions }) => definitions);
    this.indexed = {
      files,
      winners: chooseWinners(kind.laterWins ? lastFirst(entries, context.files.layers) : entries),
    };
    return this.indexed;
  }

  private read(file: GameFile): { file: GameFile; findings: Finding[]; definitions: Entry[] } {
    const { kind } = this;
    const { log, rules } = this.context;
    const { top, findings, error } = parseDefinitions(file, rules);
    // What follows a fatal fault was not read, which bears on the list of subjects more than on any one of them.
    for (const finding of findings) if (error || finding.rule === 'text-syntax') log.reportUnread(finding);
    const ofEncoding = findings.filter(({ rule }) => rule === 'text-encoding');
    const lostModel = findings.find(({ keys }) => keys?.includes(kind.modelKey));
    const definitions = top.sections.map((section): Entry => {
      const { name, fields } = section;
      const [object, gaf] = [fields.get(kind.modelKey), kind === FEATURES && fields.get('filename')];
      const model = object ? modelPath(object, rules) : gaf ? animPath(gaf) : '';
      const warnings = [...ofEncoding, ...findings.filter((finding) => spoilsValue(finding, section))];
      reportMisreadNames(name + (object ?? ''), ofEncoding, log);
      const blueprint = { ...NO_LABELS, definition: file, fields, model, warnings, ...kind.describe(section) };
      return {
        ...blueprint,
        name: nameKey(name),
        section,
        file,
        id: kind.idOf(section),
        hasModel: !!object,
        lostModel,
      };
    });
    return { file, findings, definitions };
  }
}

const isSprite = (entry: Entry | undefined): boolean => !!entry && !entry.hasModel && entry.model !== '';

/** Layer by layer, from the last path to the first, so that a folder and its zip agree. */
function lastFirst(entries: readonly Entry[], layers: readonly Layer[]): Entry[] {
  const depth = ({ file }: Entry): number => layers.indexOf(file.layer);
  const byPath = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return entries.toReversed().sort((a, b) => depth(a) - depth(b) || byPath(b.file.path, a.file.path));
}

/**
 * Marks the losers. The first of a name wins. In one layer a later section replaces an earlier one with its ID; a lower
 * layer's never does.
 */
function chooseWinners(entries: readonly Entry[]): Map<string, Entry> {
  const byId = new Map<number | undefined, Entry>();
  for (const entry of entries) {
    const holder = byId.get(entry.id);
    if (entry.id !== undefined && (!holder || holder.file.layer === entry.file.layer)) byId.set(entry.id, entry);
  }
  const winners = new Map<string, Entry>();
  for (const entry of entries) {
    const holder = byId.get(entry.id) ?? entry;
    const winner = holder === entry ? (winners.get(entry.name) ?? entry) : holder;
    if (winner !== entry) entry.lostTo = winner.file;
    else if (entry.name !== '') winners.set(entry.name, entry);
  }
  return winners;
}
