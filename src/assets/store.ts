import { usageError } from '../diagnostics/error.js';
import { type Finding, FindingLog } from '../diagnostics/finding.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { isBytes } from '../formats/bytes.js';
import { type PoseFile, readPoseFile } from '../formats/pose-file.js';
import type { Scene } from '../formats/scene.js';
import type { Colors } from '../model/colors.js';
import { ENGINES, type Engine } from '../model/engines.js';
import type { Action } from '../script/actions.js';
import { Anims } from './anims.js';
import { BattlefieldLoader, needsOf } from './battlefield.js';
import { type Blueprint, type DefinitionFile, modelName } from './catalog.js';
import { ASSET_RULES, detectEngine } from './engines.js';
import { closedError, type FileSystem, type FolderEntry, openMap } from './folder.js';
import { type GameFile, GameFiles } from './game-files.js';
import { KINDS, type Kind, type ModelKind } from './kinds.js';
import { type Layer, openLayers } from './layers.js';
import { Loader, type LoaderContext } from './loader.js';
import { loadMenu } from './menu-loader.js';
import { type Palette, Palettes, readPaletteOption } from './palettes.js';
import { PictureReader } from './pictures.js';
import { Relations } from './relations.js';
import {
  type Catalogs,
  openCatalogs,
  type Selection,
  type SelectOptions,
  Selector,
  type SubjectName,
} from './select.js';
import type { AssetOptions, Source } from './source.js';
import {
  type Battlefield,
  type EffectAssets,
  isBattlefield,
  type ModelSubject,
  type Subject,
  type SubjectOf,
} from './subject.js';
import { Textures } from './textures.js';

const stores = new WeakMap<Subject, AssetStore>();

/** A look names files and units by where its subject came from. */
export function storeOf(subject: Subject): AssetStore {
  const store = stores.get(subject);
  if (!store) throw usageError('The subject must come from openAssets(source).load(name), and not be a copy.');
  return store;
}

/** A source with the layers beneath it: finds and loads subjects. */
export class AssetStore {
  readonly engine: Engine;
  /** Lookup and listing by game path. */
  readonly files: GameFiles;
  readonly textures: Textures;
  readonly anims: Anims;
  /** Finds a definition's model and script apart from each other, with the messages that drawing gives. */
  readonly loader: Loader;
  readonly pictures: PictureReader;
  readonly relations: Relations;
  readonly catalogs: Catalogs;
  private readonly selector: Selector;
  private readonly battlefields: BattlefieldLoader;
  private isClosed = false;

  /** Reads the archives' directories and the palette. All else is read when it is asked for. */
  static open(source: Source, options: AssetOptions, connect: (log: FindingLog) => FileSystem): AssetStore {
    checkSource(source, 'The source');
    checkAssetOptions(options);
    const log = new FindingLog();
    const fileSystem = connect(log);
    const open = (each: Source, at: number): FolderEntry =>
      typeof each === 'string' ? fileSystem.open(each) : openMap(each, at === 0 ? 'source' : `game[${at - 1}]`);
    try {
      const layers = openLayers([source, ...(options.game ?? [])].map(open), log);
      const engine = options.engine ?? detectEngine(layers);
      const rules = ASSET_RULES[engine];
      const files = new GameFiles(layers, rules);
      const given = options.palette === undefined ? undefined : readPaletteOption(options.palette, fileSystem);
      const palettes = new Palettes(files, rules, given, log.report);
      const textures = new Textures(() => rules.textureSources(files, log.report));
      return new AssetStore(
        { engine, rules, files, palettes, textures, anims: new Anims(files), log },
        fileSystem,
        given?.diskPath,
      );
    } catch (error) {
      fileSystem.close();
      throw error;
    }
  }

  private constructor(
    private readonly context: LoaderContext,
    private readonly fileSystem: FileSystem,
    private readonly palettePath: string | undefined,
  ) {
    this.engine = context.engine;
    this.files = context.files;
    this.textures = context.textures;
    this.anims = context.anims;
    this.loader = new Loader(context);
    this.pictures = new PictureReader(fileSystem);
    this.catalogs = openCatalogs(context);
    this.battlefields = new BattlefieldLoader(context, this.catalogs, fileSystem, (name, kind) =>
      this.load(name, { kind }),
    );
    this.relations = new Relations(this.catalogs, this.layers);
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

  /** The archives that were not mounted, and the definitions of the kinds asked about so far that were not read. */
  get unreadFiles(): string[] {
    return this.context.log.unreadFiles;
  }

  /** Why those files could not be read. An empty one is not among them. */
  get unread(): readonly Finding[] {
    return this.context.log.unread;
  }

  /** The absolute paths under which a change can alter a picture. */
  get diskPaths(): string[] {
    return this.layers.flatMap(({ diskPaths }) => diskPaths).concat(this.palettePath ?? []);
  }

  list(options: SelectOptions = {}): string[] {
    this.checkOpen();
    checkKind(options.kind);
    return this.selector.list(options);
  }

  select(names: readonly string[], options: SelectOptions = {}): Selection {
    this.checkOpen();
    return this.selector.select(names, options);
  }

  /** The subject that a plain name stands for, in any layer. */
  one(name: string, kind?: Kind): SubjectName {
    this.checkOpen();
    return this.selector.one(name, kind);
  }

  load<K extends Kind = Kind>(name: string, options: { kind?: K } = {}): SubjectOf<K> {
    this.checkOpen();
    checkText(name, 'The name');
    checkKind(options.kind);
    return this.own(this.read(this.selector.one(name, options.kind))) as SubjectOf<K>;
  }

  loadScene(scene: Scene): Battlefield {
    this.checkOpen();
    return this.own(this.battlefields.sceneInMemory(scene));
  }

  /** What a subject's effects are drawn from, where its look asks for them. */
  effectsOf(subject: ModelSubject | Battlefield, action?: Action): EffectAssets {
    if (isBattlefield(subject) && subject.effects) return subject.effects;
    this.checkOpen();
    return this.battlefields.effects.load(
      isBattlefield(subject) ? needsOf(subject) : { actors: [{ unit: subject, action }] },
    );
  }

  /** The pose that a look gives, or names the file of. */
  readPose(source: string | PoseFile): PoseFile {
    return typeof source === 'string' ? readPoseFile(this.fileSystem.peek(source, 'the pose').read(), source) : source;
  }

  /** Makes this the store in which the subject's looks find their files. */
  own<Of extends Subject>(subject: Of): Of {
    stores.set(subject, this);
    return subject;
  }

  private read({ name, kind, path }: SubjectName): Subject {
    const { battlefields } = this;
    if (path !== undefined) return battlefields.sceneOnDisk(name, path);
    if (kind === 'scene') return battlefields.sceneInLayer(name);
    if (kind === 'map') return battlefields.map(name);
    if (kind === 'menu') return loadMenu(name, this.context, this.catalogs);
    const blueprint = this.blueprint({ name, kind });
    return kind === 'sprite' ? battlefields.sprite(name, blueprint) : this.loader.load(name, kind, blueprint);
  }

  /** What a subject that `select` gave is made of. Only its definition is read. */
  blueprint({ name, kind }: SubjectName): Blueprint {
    return this.catalogs[kind].blueprint(name);
  }

  /** Undefined if the subject is gone or its definition cannot be used, which loading it reports. */
  soundBlueprint(subject: SubjectName): Blueprint | undefined {
    try {
      return this.blueprint(subject);
    } catch {
      return undefined;
    }
  }

  /** The names of the source's models that are not among these, given as shown to users. */
  unusedModels(drawnModelFiles: Iterable<string>): string[] {
    const drawn = new Set(drawnModelFiles);
    const models = this.catalogs.model.files(this.layers.slice(0, 1));
    return models.flatMap(({ shown, path }) => (drawn.has(shown) ? [] : modelName(path))).sort();
  }

  /** Every definition file with its sections, losers of a name included. */
  definitionFiles(kind: Exclude<ModelKind, 'model'>, { allLayers = false } = {}): Iterable<DefinitionFile> {
    this.checkOpen();
    return this.catalogs[kind].definitionFiles(allLayers ? this.layers : this.layers.slice(0, 1));
  }

  /** Each file, of any layer, that these subjects are drawn from. Texture files come last, in search order. */
  filesNeeded(subjects: Iterable<Subject>): GameFile[] {
    const needed = new Set(this.context.rules.settingsFiles.flatMap((path) => this.files.find(path) ?? []));
    for (const { sources } of subjects) for (const file of sources) needed.add(file);
    const textures = this.textures.files().filter((file) => needed.delete(file));
    return [...needed, ...textures];
  }

  close(): void {
    this.isClosed = true;
    this.fileSystem.close();
  }

  private checkOpen(): void {
    if (this.isClosed) throw closedError();
  }
}

// Callers in plain JavaScript have no types to stop them, so each check below tells them what a compiler would.

function checkAssetOptions(options: AssetOptions): void {
  if (typeof options !== 'object' || options === null) throw usageError('The options must be an object.');
  for (const key of Object.keys(options)) checkChoice(key, 'option', ['game', 'palette', 'engine']);
  const { game = [], palette, engine } = options;
  if (!Array.isArray(game)) throw usageError("The option game must be a list of sources, as in { game: ['totala'] }.");
  for (const source of game) checkSource(source, 'Each source in game');
  if (palette !== undefined && !(typeof palette === 'string' ? palette : isBytes(palette))) {
    throw usageError("The palette must be a path, or a file's bytes as a Uint8Array.");
  }
  if (engine !== undefined) checkChoice(engine, 'engine', ENGINES);
}

function checkSource(source: Source, what: string): void {
  // Unlike `instanceof`, this also takes the Map of another frame, or of a test runner's sandbox.
  if (typeof source === 'string' ? source : Object.prototype.toString.call(source) === '[object Map]') return;
  throw usageError(`${what} must be a path, or a Map of paths to bytes, as in new Map([['mod.ufo', bytes]]).`);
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
