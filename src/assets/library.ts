import { resolve } from 'node:path';
import type { Colors } from '../model/colors.js';
import type { Engine } from '../model/engines.js';
import type { Finding } from '../problems/finding.js';
import type { Assets } from './assets.js';
import type { Blueprint, DefinitionFile } from './catalog/catalog.js';
import { type Catalogs, openCatalogs } from './catalog/catalogs.js';
import { modelName } from './catalog/models.js';
import type { Disk } from './files/disk.js';
import type { GameFile } from './files/game-file.js';
import type { GameFiles } from './files/game-files.js';
import type { Layer } from './files/layer.js';
import { Loader, type LoaderContext } from './loader.js';
import { checkKind, checkText } from './options.js';
import type { Palette } from './palette/palettes.js';
import { type Selection, type SelectOptions, Selector, type SubjectName } from './select.js';
import type { Kind, LoadedSubject } from './subject.js';
import type { Textures } from './textures/textures.js';

/** What `openAssets` really returns: the public `Assets`, and all that the commands need besides. */
export class Library implements Assets {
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
    this.selector = new Selector(this.catalogs, this.layers, context.journal);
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
    return [...this.palette.warnings, ...this.context.journal.findings];
  }

  /** Whether every archive was mounted, and every definition of the kinds asked about so far was read. */
  get allDefinitionsReadable(): boolean {
    return this.context.journal.unreadFiles.length === 0;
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
