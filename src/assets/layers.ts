// From a source to its layers: which folders and archives are mounted, and where in them the game's folders lie.

import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import type { FindingLog } from '../diagnostics/finding.js';
import { option } from '../diagnostics/option-names.js';
import type { Archive } from '../formats/archive.js';
import { groupBy } from '../model/group-by.js';
import {
  type Folder,
  type FolderEntry,
  filesIn,
  folderOf,
  foldersIn,
  isFolder,
  openArchive,
  type StoredFile,
  ZIP_EXTENSIONS,
} from './folder.js';
import { extensionOf, nameKey } from './names.js';
import { isUnsupported, unsupportedError, unsupportedFiles } from './unsupported.js';

/** A folder's loose files, or one archive. */
export interface Mount {
  /** As shown to users. */
  readonly name: string;
  readonly format: 'folder' | Archive['format'];
  /** Archives only: every file in it, of use to us or not. */
  readonly fileCount?: number;
  /** The folder in which the game files were found, if that is one down, where the game would not look. */
  readonly nestedIn?: string;
  /** The top-level folders. */
  readonly folders: readonly Folder[];
}

/** The source, or something that lies beneath it. */
export interface Layer {
  /** As shown to users. */
  readonly name: string;
  /** `models` is one `.3do` or an `objects3d` folder. The game folder around it is the next layer. */
  readonly form: 'folder' | 'archive' | 'models';
  /** Whether it was laid beneath the source with `--game`. */
  readonly isBase: boolean;
  /** Whether `vendor` wrote it, so that it has only the part of a game that some pictures need. */
  readonly isVendored?: boolean;
  /** Loose files first, then the archives in name order. */
  readonly mounts: readonly Mount[];
  /** The absolute paths under which all its files lie. A layer in memory has none. */
  readonly diskPaths: readonly string[];
}

type OpenLayer = Omit<Layer, 'isBase'>;

/** In TA's mount order. */
const ARCHIVE_EXTENSIONS = ['gp3', 'ccx', 'ufo', 'hpi'];

/** The list that `vendor` keeps in its folder. */
export const VENDOR_LIST = 'ta-raster-vendor.txt';

/** Takes the source and then what `--game` names, and gives their layers from the top down. */
export function openLayers(sources: readonly FolderEntry[], log: FindingLog): Layer[] {
  const opener = new SourceOpener(new Set(diskPathsOf(sources).map(nameKey)), log);
  return sources.flatMap((source, at) => opener.open(source).map((layer) => ({ ...layer, isBase: at > 0 })));
}

class SourceOpener {
  constructor(
    /** The absolute paths that the user named. */
    private readonly named: Set<string>,
    private readonly log: FindingLog,
  ) {}

  open(source: FolderEntry): OpenLayer[] {
    if (!isFolder(source)) return this.openFile(source);
    // A file in a Map cannot be named, so an archive that is alone in one counts as named.
    const [only, other] = source.diskPath === undefined ? source.entries() : [];
    if (only && !other && !isFolder(only) && isArchive(only)) return this.openFile(only);
    return isModelFolder(source) ? this.openModels(source) : [this.openFolder(source)];
  }

  private openFile(file: StoredFile): OpenLayer[] {
    const { name, shown } = file;
    if (extensionOf(name) === '3do') return this.openModels(file);
    if (isUnsupported(name)) throw unsupportedError(shown);
    if (isArchive(file)) {
      return [
        { name: shown, form: 'archive', mounts: [this.mountArchive(file, true)], diskPaths: diskPathsOf([file]) },
      ];
    }
    const advice = 'Name a game or mod folder, an archive (.hpi, .ufo, .ccx, .gp3, .sdz) or a .3do file.';
    throw fileError('unsupported', shown, `it is no source of models. ${advice}`);
  }

  /** Models bring the game folder around them, or failing that the textures and palette beside them. */
  private openModels(models: FolderEntry): OpenLayer[] {
    const game = gameAround(models);
    const beside = game || isFolder(models) ? [] : (models.siblings?.() ?? []);
    const own = [models, ...beside.filter(isCompanion)];
    const folders = topFolders(folderOf('', models.parent?.()?.shown ?? '', own));
    const mount: Mount = { name: models.shown, format: 'folder', folders };
    const layer: OpenLayer = { name: models.shown, form: 'models', mounts: [mount], diskPaths: diskPathsOf(own) };
    return game ? [layer, this.openFolder(game)] : [layer];
  }

  private openFolder(folder: Folder): OpenLayer {
    const root = findGameRoot(folder);
    const loose: Mount = { name: folder.shown, format: 'folder', ...layoutOf(folder, root) };
    const archives = filesIn(root).flatMap((file) => this.tryMount(file, root) ?? []);
    const mounts = [loose, ...archives];
    const diskPaths = diskPathsOf([folder]);
    return { name: folder.shown, form: 'folder', mounts, diskPaths, isVendored: isVendored(root) };
  }

  private tryMount(file: StoredFile, folder: Folder): Mount | undefined {
    const extension = extensionOf(file.name);
    if (extension === 'sd7') {
      this.log.report(unsupportedFiles([file.shown]));
    } else if (extension === 'sdz' || (extension === 'gp3' && nameKey(file.name) !== 'rev31.gp3')) {
      if (!this.named.has(nameKey(file.diskPath ?? ''))) this.reportUnmounted(file, folder);
    } else if (ARCHIVE_EXTENSIONS.includes(extension)) {
      const mount = attempt(() => this.mountArchive(file, false));
      if (!(mount instanceof TaRasterError)) return mount;
      this.log.skip('damaged-archive', mount);
    }
    return undefined;
  }

  private mountArchive(file: StoredFile, isNamed: boolean): Mount {
    const { format, fileCount, root } = openArchive(file, this.log);
    // Misplaced files in an install's archive are hidden from the game, and must not override its files.
    const layout = isNamed ? layoutOf(root, findGameRoot(root)) : { folders: foldersIn(root) };
    return { name: file.shown, format, fileCount, ...layout };
  }

  private reportUnmounted({ shown, diskPath }: StoredFile, folder: Folder): void {
    const advice = diskPath
      ? `give it as the source, with ${option('game', folder.shown)}.`
      : 'give it in a Map of its own.';
    const message = `${shown}: it is not mounted, since the unmodified game would not load it. To use it, ${advice}`;
    this.log.report({ rule: 'unmounted-archive', severity: 'warning', message, file: shown });
  }
}

const diskPathsOf = (entries: readonly FolderEntry[]): string[] =>
  entries.flatMap(({ diskPath, madeFrom = [] }) => diskPath ?? madeFrom);
const isVendored = (folder: Folder): boolean => filesIn(folder).some(({ name }) => name === VENDOR_LIST);
const isModelFolder = ({ name }: FolderEntry): boolean => nameKey(name) === 'objects3d';
const isArchive = ({ name }: StoredFile): boolean =>
  [...ARCHIVE_EXTENSIONS, ...ZIP_EXTENSIONS, 'sd7'].includes(extensionOf(name));

function layoutOf(given: Folder, root: Folder): Pick<Mount, 'folders' | 'nestedIn'> {
  // An editor saves a map's two files wherever it is told to.
  const maps = filesIn(given).filter(({ name }) => ['tnt', 'ota'].includes(extensionOf(name)));
  const folders = [...topFolders(root), ...(maps.length > 0 ? [folderOf('maps', given.shown, maps)] : [])];
  return { folders, nestedIn: root === given ? undefined : root.shown };
}

/** The folder that holds the nearest `objects3d` at or above this one. */
function gameAround(entry: FolderEntry): Folder | undefined {
  const parent = entry.parent?.();
  return !parent || isModelFolder(entry) ? parent : gameAround(parent);
}

function isCompanion(entry: FolderEntry): boolean {
  const folder = isFolder(entry) ? nameKey(entry.name) : homeOf(entry.name);
  return folder === 'textures' || folder === 'unittextures' || folder === 'palettes';
}

const GAME_FOLDER = /^(objects3d|units|textures|unittextures|palettes|features|weapons)$/i;
const FOLDER_OF_LOOSE: Partial<Record<string, string>> = {
  '3do': 'objects3d',
  gaf: 'textures',
  fbi: 'units',
  cob: 'scripts',
};

/** The game's name for a top-level folder. Big mods rename these two, as in `weaponE` and `unitpicM`. */
export function gameFolderName(name: string): string {
  const key = nameKey(name);
  if (key.startsWith('weapon')) return 'weapons';
  return key.startsWith('unitpic') ? 'unitpics' : key;
}

/** Whether a top-level folder of this name holds subjects, textures or palettes. */
export function isGameFolder(name: string): boolean {
  return GAME_FOLDER.test(gameFolderName(name));
}

/** The folders that hold most of an install, and nothing that we draw. */
export function isBulkFolder(gameFolder: string): boolean {
  return ['maps', 'sounds', 'music', 'movies'].includes(gameFolder);
}

/** The game folder in which a file of this name belongs, if its name tells. */
export function homeOf(name: string): string | undefined {
  return /^palette\.(pal|pcx|shd|alp)$/i.test(name) ? 'palettes' : FOLDER_OF_LOOSE[extensionOf(name)];
}

/** The folder itself, or the one mod that lies a folder down in it, as unpacking a download often leaves it. */
function findGameRoot(folder: Folder): Folder {
  if (holdsGame(folder)) return folder;
  const children = foldersIn(folder).filter((child) => !isBulkFolder(gameFolderName(child.name)));
  // A vendored base game that lies in a mod's repository is not the mod.
  const mods = children.filter((child) => holdsGame(child) && !isVendored(child));
  const hasOwnUnits = children.some((child) => !mods.includes(child) && holds(child, ['fbi']));
  if (mods.length === 0 || hasOwnUnits) return folder;
  if (mods.length === 1) return mods[0];
  if (holds(folder, ['tnt'])) return folder;
  const names = mods.map(({ name }) => name).join(', ');
  throw fileError('usage', folder.shown, `it holds no game files itself, but several folders do: ${names}. Name one.`);
}

/** The top-level folders. In a plain folder of models, the files that lie loose are sorted into made-up ones. */
function topFolders(root: Folder): Folder[] {
  const folders = foldersIn(root);
  if (folders.some(isModelFolder) || (holdsGame(root) && !holds(root, ['3do']))) return folders;

  const loose = groupBy(filesIn(root), ({ name }) => homeOf(name));
  return [...folders, ...[...loose].map(([name, files]) => folderOf(name, root.shown, files))];
}

function holdsGame(folder: Folder): boolean {
  const hasGameFolder = folder.entries().some((entry) => isFolder(entry) && GAME_FOLDER.test(entry.name));
  return hasGameFolder || holds(folder, ['3do', ...ARCHIVE_EXTENSIONS]);
}

function holds(folder: Folder, extensions: readonly string[]): boolean {
  return filesIn(folder).some(({ name }) => extensions.includes(extensionOf(name)));
}
