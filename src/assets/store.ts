import { resolve } from 'node:path';
import { usageError } from '../diagnostics/error.js';
import { type Finding, FindingLog } from '../diagnostics/finding.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import type { Colors } from '../model/colors.js';
import { ENGINES, type Engine } from '../model/engines.js';
import { Disk } from '../node/disk.js';
import { type Blueprint, type DefinitionFile, modelName } from './catalog.js';
import { ASSET_RULES, detectEngine } from './engines.js';
import { type GameFile, GameFiles } from './game-files.js';
import { type Layer, openLayers } from './layers.js';
import { Loader, type LoaderContext } from './loader.js';
import { type Palette, Palettes, readPaletteOption } from './palettes.js';
import {
  type Catalogs,
  openCatalogs,
  type Selection,
  type SelectOptions,
  Selector,
  type SubjectName,
} from './select.js';
import { KINDS, type Kind, type LoadedSubject, type Subject } from './subject.js';
import { Textures } from './textures.js';

/** A source with the layers beneath it. */
export interface Assets {
  /** Sorted, in lower case. By default the source's own units, or its models if it has no units. */
  list(options?: { kind?: Kind; allLayers?: boolean }): string[];
  /** Takes a name from any layer, in any letter case. By default it is tried as a unit, feature, weapon and model. */
  load(name: string, options?: { kind?: Kind }): Subject;
  /** Closes the archives. Load all that you need first. */
  close(): void;
}

/** Opens a game or mod folder, an archive, a plain folder of `.3do` files, or one `.3do`. */
export function openAssets(source: string, options?: AssetOptions): Assets {
  return openStore(source, options);
}

/**
 * Reads the archives' directories and the palette. All else is read when it is asked for.
 * @internal
 */
export function openStore(source: string, options: AssetOptions = {}, disk = new Disk(new FindingLog())): AssetStore {
  checkText(source, 'The path of the source');
  checkAssetOptions(options);
  const { log } = disk;
  try {
    const layers = openLayers(disk, source, options.game ?? []);
    const engine = options.engine ?? detectEngine(layers);
    const rules = ASSET_RULES[engine];
    const files = new GameFiles(layers, rules);
    const given = options.palette === undefined ? undefined : readPaletteOption(disk, options.palette);
    const palettes = new Palettes(files, rules, given, log.report);
    const textures = new Textures(() => rules.textureSources(files, log.report));
    return new AssetStore({ engine, rules, files, palettes, textures, log }, disk);
  } catch (error) {
    disk.close();
    throw error;
  }
}

/** What `openAssets` really returns: the public `Assets`, and all that the commands need besides. */
export class AssetStore implements Assets {
  readonly engine: Engine;
  /** Lookup and listing by game path. */
  readonly files: GameFiles;
  readonly textures: Textures;
  /** Finds a definition's model and script apart from each other, with the messages that drawing gives. */
  readonly loader: Loader;
  private readonly context: LoaderContext;
  private readonly disk: Disk;
  private readonly catalogs: Catalogs;
  private readonly selector: Selector;

  constructor(context: LoaderContext, disk: Disk) {
    this.context = context;
    this.disk = disk;
    this.engine = context.engine;
    this.files = context.files;
    this.textures = context.textures;
    this.loader = new Loader(context);
    this.catalogs = openCatalogs(context);
    this.selector = new Selector(this.catalogs, this.layers, context.log);
  }

  /** From the top down. The first is the source. */
  get layers(): readonly Layer[] {
    return this.files.layers;
  }

  /** In Kingdoms a subject may have its side's instead. */
  get palette(): Palette {
    return this.context.palettes.main;
  }

  get colors(): Colors {
    return this.palette.colors;
  }

  /** Whether some layer has a palette. */
  get hasBaseGame(): boolean {
    return this.context.palettes.inLayers;
  }

  /** About the source as a whole, so far. A subject's warnings repeat only the palette's. */
  get warnings(): Finding[] {
    return [...this.palette.warnings, ...this.context.log.findings];
  }

  /** Whether every archive was mounted, and every definition of the kinds asked about so far was read. */
  get allDefinitionsReadable(): boolean {
    return this.context.log.unreadFiles.length === 0;
  }

  /** The absolute paths under which a change can alter a picture. */
  get diskPaths(): string[] {
    const palette = this.palette.origin === 'option' ? this.palette.file : undefined;
    return [...this.layers.flatMap(({ diskPaths }) => diskPaths), ...(palette ? [resolve(palette.shown)] : [])];
  }

  list(options: SelectOptions = {}): string[] {
    this.disk.checkOpen();
    checkKind(options.kind);
    return this.selector.list(options);
  }

  select(names: readonly string[], options: SelectOptions = {}): Selection {
    this.disk.checkOpen();
    return this.selector.select(names, options);
  }

  load(name: string, options: { kind?: Kind } = {}): LoadedSubject {
    this.disk.checkOpen();
    checkText(name, 'The name');
    checkKind(options.kind);
    const subject = this.selector.one(name, options.kind);
    const loaded = this.loader.load(this.blueprint(subject));
    return { ...subject, ...loaded, loadUnit: (unit) => this.load(unit, { kind: 'unit' }) };
  }

  /** What a subject that `select` gave is made of. Only its definition is read. */
  blueprint({ name, kind }: SubjectName): Blueprint {
    return this.catalogs[kind].blueprint(name);
  }

  /** The names of the source's models that are not among these, given as in `LoadedSubject.files.model`. */
  unusedModels(drawnModelFiles: Iterable<string>): string[] {
    const drawn = new Set(drawnModelFiles);
    const models = this.catalogs.model.files(this.layers.slice(0, 1));
    return models.flatMap(({ shown, path }) => (drawn.has(shown) ? [] : modelName(path))).sort();
  }

  /** Every definition file with its sections, losers of a name included. Each is parsed as it is reached. */
  definitionFiles(kind: Exclude<Kind, 'model'>, { allLayers = false } = {}): Iterable<DefinitionFile> {
    this.disk.checkOpen();
    return this.catalogs[kind].definitionFiles(allLayers ? this.layers : this.layers.slice(0, 1));
  }

  /** Each file, of any layer, that these subjects are drawn from. Texture files come last, in search order. */
  filesNeeded(subjects: Iterable<LoadedSubject>): GameFile[] {
    const needed = new Set(this.context.rules.settingsFiles.flatMap((path) => this.files.find(path) ?? []));
    for (const { sources } of subjects) for (const file of sources) needed.add(file);
    const textures = this.textures.files().filter((file) => needed.delete(file));
    return [...needed, ...textures];
  }

  close(): void {
    this.disk.close();
  }
}

export interface AssetOptions {
  /** Sources to lay beneath this one, such as the base game. An earlier one wins. */
  game?: string[];
  /** A palette file to use instead of the layers' own. */
  palette?: string;
  /** Whose fill and texture rules apply. By default it is detected from the source. */
  engine?: Engine;
}

// Callers in plain JavaScript have no types to stop them, so each check below tells them what a compiler would.

export function checkAssetOptions(options: AssetOptions): void {
  if (typeof options !== 'object' || options === null) throw usageError('The options must be an object.');
  for (const key of Object.keys(options)) checkChoice(key, 'option', ['game', 'palette', 'engine']);
  const { game = [], palette, engine } = options;
  if (!Array.isArray(game)) throw usageError("The option game must be a list of paths, as in { game: ['totala'] }.");
  for (const path of game) checkText(path, 'Each path of game');
  if (palette !== undefined) checkText(palette, 'The path of the palette');
  if (engine !== undefined) checkChoice(engine, 'engine', ENGINES);
}

export function checkKind(kind: unknown): void {
  if (kind !== undefined) checkChoice(kind, 'kind', KINDS);
}

export function checkText(value: unknown, what: string): void {
  if (typeof value !== 'string' || value === '') throw usageError(`${what} must be a string that is not empty.`);
}

function checkChoice(value: unknown, what: string, choices: readonly string[]): void {
  if (choices.some((choice) => choice === value)) return;
  const near = didYouMean(String(value), choices);
  throw usageError(`There is no ${what} "${String(value)}". The choices are ${choices.join(', ')}.${near}`);
}
