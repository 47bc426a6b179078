import { attempt, TaRasterError } from '../diagnostics/error.js';
import { findingFrom, type Report } from '../diagnostics/finding.js';
import { checkLimit, type Limit } from '../diagnostics/limits.js';
import { sameBytes } from '../formats/bytes.js';
import { lfsPointerError } from '../formats/lfs.js';
import { type Folder, isFolder, type StoredFile } from './folder.js';
import { gameFolderName, isBulkFolder, type Layer, type Mount } from './layers.js';
import { extensionOf, nameKey } from './names.js';
import { foldersFor, isStock } from './roles.js';

const LIMIT_OF = new Map<string, Limit>([
  ['3do', 'modelBytes'],
  ['cob', 'scriptBytes'],
  ['fbi', 'textBytes'],
  ['gui', 'textBytes'],
  ['tdf', 'textBytes'],
  ['txt', 'textBytes'],
  ['ota', 'textBytes'],
  ['json', 'textBytes'],
  ['tnt', 'mapBytes'],
]);

const NONE: readonly GameFile[] = [];

/** A file at a game path, which knows where it came from. */
export class GameFile {
  /** The files at the same path that this one hides. */
  hides = NONE;
  private knownSize: number | undefined;

  constructor(
    /** In lower case, with the game's own folder names: `objects3d/armcom.3do`. */
    readonly path: string,
    /** The same as its folder or archive spells it: `guiE/ARMCOM1.GUI`. */
    readonly spelling: string,
    private readonly stored: StoredFile,
    readonly layer: Layer,
    /** The archive or folder that holds it. */
    readonly mount: Mount,
  ) {}

  /** As shown to users: `game/totala1.hpi/objects3d/ARMCOM.3DO`. */
  get shown(): string {
    return this.stored.shown;
  }

  get date(): number | undefined {
    return this.stored.date;
  }

  get size(): number {
    this.knownSize ??= this.stored.size();
    return this.knownSize;
  }

  /** A file whose size cannot be read is not empty: reading it will say what is wrong. */
  get isEmpty(): boolean {
    return (this.knownSize ?? attempt(() => this.size)) === 0;
  }

  /** Mods ship an empty file to take away one that lies beneath. */
  get isMask(): boolean {
    return this.hides.length > 0 && this.isEmpty && this.hides.some((hidden) => !hidden.isEmpty);
  }

  read(): Uint8Array {
    checkLimit(LIMIT_OF.get(extensionOf(this.path)) ?? 'textureFileBytes', this.size, this.shown);
    const bytes = this.stored.read();
    const pointer = lfsPointerError(bytes, this.shown);
    if (pointer) throw pointer;
    return bytes;
  }

  /** As they are stored, even if `read` would refuse them. */
  hasSameBytesAs(other: GameFile): boolean {
    return attempt(() => this.size === other.size && sameBytes(this.stored.read(), other.stored.read())) === true;
  }
}

/** How an engine lays the archives of one folder over each other. Loose files always come first. */
export interface MountRules {
  /** Extensions, in mount order. */
  archiveOrder: readonly string[];
  /** Whether a newer file in a later archive replaces the first one mounted. */
  newestWins: boolean;
}

/** The folders whose subfolders can hold something for us. No other is walked. */
const DEEP_FOLDER = /^(features|objects3d|scenes|unittextures|units|weapons)$/;

/** Of these the game reads one folder. Units and weapons in a folder that it does not read can still be drawn. */
const MENU_FOLDER = /^(guis|download|gamedata)$/;

/** The layers as one tree, in which each path has one holder. A top-level folder is indexed when first asked for. */
export class GameFiles {
  /** From the top down, each with its mounts in the engine's order. */
  readonly layers: readonly Layer[];
  /** A command that runs once takes the files as they were when it first read them, and so need not look again. */
  areFixed = false;
  private readonly indexes = new Map<string, Map<string, GameFile>>();

  constructor(
    layers: readonly Layer[],
    private readonly rules: MountRules,
  ) {
    const rank = ({ format, name }: Mount): number =>
      format === 'folder' ? -1 : rules.archiveOrder.indexOf(extensionOf(name));
    this.layers = layers.map((layer) => ({ ...layer, mounts: layer.mounts.toSorted((a, b) => rank(a) - rank(b)) }));
  }

  get hasVendoredLayer(): boolean {
    return this.layers.some(({ isVendored }) => isVendored);
  }

  /** The file at a game path, in any letter case. An empty file counts as absent, and nothing beneath it shows. */
  find(path: string): GameFile | undefined {
    const file = this.holder(path);
    return file?.isEmpty ? undefined : file;
  }

  /** The file at a game path, even if it is empty. */
  holder(path: string): GameFile | undefined {
    const key = nameKey(path).replaceAll('\\', '/');
    return this.index(key.slice(0, Math.max(key.indexOf('/'), 0))).get(key);
  }

  /** Reads a file that we can do without. If it is damaged, that is reported and it counts as absent. */
  readOptional<T>(path: string, report: Report, read: (bytes: Uint8Array, file: string) => T): T | undefined {
    const file = this.find(path);
    const result = file && attempt(() => read(file.read(), file.shown));
    if (!(result instanceof TaRasterError)) return result;
    report(findingFrom(result, 'unreadable-file', 'It is left out.'));
    return undefined;
  }

  /** The holders of the paths with one extension in a folder, in the game's listing order. Some may be empty. */
  list(folder: string, extension: string, { subfolders = false } = {}): GameFile[] {
    const [prefix, suffix] = [`${folder}/`, `.${extension}`];
    return [...this.index(folder.split('/', 1)[0]).values()].filter(
      ({ path }) =>
        path.endsWith(suffix) && path.startsWith(prefix) && (subfolders || !path.includes('/', prefix.length)),
    );
  }

  /** The game's names for the top-level folders of some layers, but for maps, sounds and the like. */
  folders(layers = this.layers): string[] {
    const folders = layers.flatMap(({ mounts }) => mounts.flatMap((mount) => mount.folders));
    return [...new Set(folders.map(({ name }) => gameFolderName(name)))].filter((name) => !isBulkFolder(name));
  }

  /** The names under which a layer's unit files are listed. */
  unitFolders({ mounts }: Layer): string[] {
    const folders = mounts.flatMap((mount) => foldersFor('units', mount.folders));
    return [...new Set(folders.map(({ name }) => nameKey(name)))];
  }

  /** Whether a layer above has renamed this folder, so that the game never reads the layer's own. */
  isReplaced(role: string, layer: Layer): boolean {
    const above = this.layers.slice(0, this.layers.indexOf(layer));
    // The base game's downloads would land on pages that were not made for them.
    const signs = role === 'download' ? [role, 'guis'] : [role];
    return signs.some((sign) => above.some((each) => renames(each, sign)) && !renames(layer, sign));
  }

  private index(top: string): Map<string, GameFile> {
    let index = this.indexes.get(top);
    if (index === undefined) {
      index = new Map();
      for (const layer of this.layers) {
        if (MENU_FOLDER.test(top) && this.isReplaced(top, layer)) continue;
        for (const mount of layer.mounts) {
          for (const file of filesUnder(top, layer, mount)) this.add(index, file);
        }
      }
      this.indexes.set(top, index);
    }
    return index;
  }

  private add(index: Map<string, GameFile>, file: GameFile): void {
    const first = index.get(file.path);
    if (first === undefined) {
      index.set(file.path, file);
    } else if (this.rules.newestWins && file.layer === first.layer && isNewer(file, first)) {
      file.hides = [first, ...first.hides];
      index.set(file.path, file);
    } else if (file.mount !== first.mount) {
      first.hides = [...first.hides, file];
    }
  }
}

function isNewer(file: GameFile, than: GameFile): boolean {
  return than.mount.format !== 'folder' && (file.date ?? 0) > (than.date ?? 0);
}

function renames({ mounts }: Layer, role: string): boolean {
  const folders = mounts.flatMap((mount) => foldersFor(role, mount.folders));
  return folders.length > 0 && !folders.some((folder) => isStock(folder, role));
}

function foldersAt(top: string, { folders }: Mount): Folder[] {
  const named = folders.filter(({ name }) => gameFolderName(name) === top);
  return named.length === 0 && MENU_FOLDER.test(top) ? foldersFor(top, folders) : named;
}

function filesUnder(top: string, layer: Layer, mount: Mount): GameFile[] {
  const files: GameFile[] = [];
  const deep = DEEP_FOLDER.test(top);
  function walk(folder: Folder, path: string, spelling: string): void {
    for (const entry of folder.entries()) {
      const [entryPath, entrySpelling] = [`${path}/${nameKey(entry.name)}`, `${spelling}/${entry.name}`];
      if (!isFolder(entry)) files.push(new GameFile(entryPath, entrySpelling, entry, layer, mount));
      else if (deep) walk(entry, entryPath, entrySpelling);
    }
  }
  for (const folder of foldersAt(top, mount)) walk(folder, top, folder.name);
  return files;
}
