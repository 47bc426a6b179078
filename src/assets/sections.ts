import { TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { type TdfSection, tdfFlag, tdfInteger } from '../formats/tdf.js';
import { BARE_MODEL_TRAITS, FEATURE_TRAITS } from '../model/traits.js';
import {
  type Blueprint,
  type Catalog,
  type CatalogContext,
  type DefinitionCatalog,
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
import { nameKey, withoutExtension } from './names.js';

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

interface Entry {
  name: string;
  file: GameFile;
  fields: ReadonlyMap<string, string>;
  id: number | undefined;
  blueprint: Blueprint | undefined;
  /** Only without a model. */
  sprite: Blueprint | undefined;
  lostTo?: GameFile;
  /** A fault of its file that costs some section the key that names its model. */
  lostModel: Finding | undefined;
}

/** Features or weapons. */
export class Sections implements DefinitionCatalog {
  private indexed: { byFile: Map<GameFile, Entry[]>; winners: Map<string, Entry> } | undefined;
  private spriteIndex: Map<string, Blueprint> | undefined;

  constructor(
    private readonly kind: SectionKind,
    private readonly context: CatalogContext,
  ) {}

  names(layers: readonly Layer[]): string[] {
    const winners = [...this.index.winners.values()];
    return winners.filter(({ file, blueprint }) => blueprint && layers.includes(file.layer)).map(({ name }) => name);
  }

  resolve(name: string): string | undefined {
    return this.index.winners.get(name)?.blueprint && name;
  }

  blueprint(name: string): Blueprint {
    return this.index.winners.get(name)?.blueprint as Blueprint;
  }

  /** The features that have no model, by name. */
  get sprites(): ReadonlyMap<string, Blueprint> {
    this.spriteIndex ??= new Map(
      [...this.index.winners].flatMap(([name, { sprite }]) => (sprite ? [[name, sprite] as const] : [])),
    );
    return this.spriteIndex;
  }

  /** The definition that the game uses, whether or not it has a model. */
  definitionOf(name: string): Pick<Entry, 'file' | 'fields' | 'blueprint'> | undefined {
    return this.index.winners.get(name);
  }

  definedNames(): string[] {
    return [...this.index.winners.keys()];
  }

  withoutModel(name: string): { file: GameFile; cause?: Finding } | undefined {
    const entry = this.index.winners.get(name);
    return !entry || entry.blueprint ? undefined : { file: entry.file, cause: entry.lostModel };
  }

  *definitionFiles(layers: readonly Layer[]): Iterable<DefinitionFile> {
    for (const [file, entries] of this.index.byFile) {
      if (!layers.includes(file.layer)) continue;
      const parsed = parseDefinitions(file, this.context.rules);
      if (parsed instanceof TaRasterError) {
        yield { file, findings: [unreadableDefinition(parsed)], definitions: [] };
        continue;
      }
      const definitions = parsed.top.sections.map((section, at) => ({
        name: nameKey(section.name),
        section,
        lostTo: entries[at]?.lostTo,
      }));
      yield { file, findings: parsed.findings, definitions };
    }
  }

  private get index(): NonNullable<Sections['indexed']> {
    if (this.indexed) return this.indexed;
    const { folder, subfolders, laterWins } = this.kind;
    const files = this.context.files
      .list(folder, 'tdf', { subfolders })
      .filter((file) => !isEmptyDefinition(file, this.context));
    const byFile = new Map(files.map((file) => [file, this.readEntries(file)]));
    const entries = [...byFile.values()].flat();
    this.indexed = {
      byFile,
      winners: chooseWinners(laterWins ? lastFirst(entries, this.context.files.layers) : entries),
    };
    return this.indexed;
  }

  private readEntries(file: GameFile): Entry[] {
    const { log } = this.context;
    const parsed = parseDefinitions(file, this.context.rules);
    if (parsed instanceof TaRasterError) {
      log.reportUnread(unreadableDefinition(parsed));
      return [];
    }
    // What follows a fatal fault was not read, which bears on the list of subjects more than on any one of them.
    for (const finding of parsed.findings) if (finding.rule === 'text-syntax') log.reportUnread(finding);
    const warnings = parsed.findings.filter(({ rule }) => rule === 'text-encoding');
    for (const section of parsed.top.sections) reportMisreadNames(section.name + this.modelOf(section), warnings, log);
    const lostModel = parsed.findings.find(({ keys }) => keys?.includes(this.kind.modelKey));
    return parsed.top.sections.map((section) => {
      const own = [...warnings, ...parsed.findings.filter((finding) => spoilsValue(finding, section))];
      return {
        name: nameKey(section.name),
        file,
        fields: section.fields,
        lostModel,
        id: this.kind.idOf(section),
        blueprint: this.blueprintOf(section, file, own),
        sprite: this.kind === FEATURES && !this.modelOf(section) ? spriteBlueprint(section, file, own) : undefined,
      };
    });
  }

  private blueprintOf(section: TdfSection, definition: GameFile, warnings: Finding[]): Blueprint | undefined {
    const model = this.modelOf(section);
    if (model === undefined) return undefined;
    const { fields } = section;
    return { definition, fields, description: '', side: '', model, warnings, ...this.kind.describe(section) };
  }

  private modelOf(section: TdfSection): string | undefined {
    const name = section.fields.get(this.kind.modelKey);
    return name ? modelPath(name, this.context.rules) : undefined;
  }
}

/** Its `model` is the GAF, and is empty if it names none. */
function spriteBlueprint(section: TdfSection, definition: GameFile, warnings: Finding[]): Blueprint {
  const { fields } = section;
  const gaf = fields.get('filename');
  const model = gaf ? `anims/${withoutExtension(nameKey(gaf))}.gaf` : '';
  return { definition, fields, description: '', side: '', model, warnings, ...FEATURES.describe(section) };
}

/** The features that are drawn from a GAF. */
export class Sprites implements Catalog {
  constructor(private readonly features: Sections) {}

  names(layers: readonly Layer[]): string[] {
    const isIn = ({ definition, model }: Blueprint): boolean =>
      model !== '' && layers.some((layer) => layer === definition?.layer);
    return [...this.features.sprites].flatMap(([name, blueprint]) => (isIn(blueprint) ? name : []));
  }

  resolve(name: string): string | undefined {
    return this.features.sprites.get(name)?.model ? name : undefined;
  }

  blueprint(name: string): Blueprint {
    return this.features.sprites.get(name) as Blueprint;
  }
}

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
