import { basename, dirname, join, resolve } from 'node:path';
import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import type { Archive } from '../formats/archive.js';
import { type Disk, DiskFile, DiskFolder } from '../node/disk.js';
import { type Folder, filesIn, folderOf, foldersIn, isFolder, openArchive } from './folder.js';
import { extensionOf, groupBy, nameKey } from './names.js';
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
  /** Loose files first, then the archives in name order. */
  readonly mounts: readonly Mount[];
  /** The absolute paths under which all its files lie. */
  readonly diskPaths: readonly string[];
}

type OpenLayer = Omit<Layer, 'isBase'>;

/** Opens the source and the `--game` paths, and gives their layers from the top down. */
export function openLayers(disk: Disk, source: string, games: readonly string[]): Layer[] {
  const paths = [source, ...games];
  const opener = new SourceOpener(disk, paths);
  return paths.flatMap((path, at) => opener.open(path).map((layer) => ({ ...layer, isBase: at > 0 })));
}

class SourceOpener {
  private readonly disk: Disk;
  private readonly named: Set<string>;

  constructor(disk: Disk, paths: readonly string[]) {
    this.disk = disk;
    this.named = new Set(paths.map((path) => nameKey(resolve(path))));
  }

  open(path: string): OpenLayer[] {
    const entry = this.openPath(path);
    if (entry instanceof DiskFolder) {
      entry.list();
      return nameKey(entry.name) === 'objects3d' ? this.openModels(entry, path) : [this.openFolder(entry)];
    }
    const extension = extensionOf(entry.name);
    if (extension === '3do') return this.openModels(entry, dirname(path));
    if ([...ARCHIVE_EXTENSIONS, 'sdz', 'zip'].includes(extension)) {
      return [{ name: path, form: 'archive', mounts: [this.mountArchive(entry, true)], diskPaths: [entry.diskPath] }];
    }
    const advice = 'Name a game or mod folder, an archive (.hpi, .ufo, .ccx, .gp3, .sdz) or a .3do file.';
    if (isUnsupported(path)) throw unsupportedError(path);
    throw fileError('unsupported', path, `it is no source of models. ${advice}`);
  }

  private openPath(path: string): DiskFile | DiskFolder {
    const entry = attempt(() => this.disk.open(path));
    if (!(entry instanceof TaRasterError)) return entry;
    if (entry.code !== 'not-found') throw entry;
    const hint = didYouMean(
      basename(path),
      this.entriesOf(dirname(path)).map(({ name }) => name),
    );
    throw new TaRasterError('not-found', entry.message + hint, { file: path, cause: entry.cause });
  }

  private entriesOf(path: string): readonly (DiskFile | DiskFolder)[] {
    const entries = attempt(() => {
      const folder = this.disk.open(path);
      return folder instanceof DiskFolder ? folder.list() : [];
    });
    return entries instanceof TaRasterError ? [] : entries;
  }

  /** Models bring the game folder around them, or failing that the textures and palette beside them. */
  private openModels(models: DiskFile | DiskFolder, folder: string): OpenLayer[] {
    const game = gameAround(folder);
    const companions = game === undefined ? this.entriesOf(folder).filter(isCompanion) : [];
    const own = [models, ...companions];
    const mount: Mount = { name: models.shown, format: 'folder', folders: topFolders(folderOf('', folder, own)) };
    const diskPaths = own.map(({ diskPath }) => diskPath);
    const layer: OpenLayer = { name: models.shown, form: 'models', mounts: [mount], diskPaths };
    const around = game === undefined ? undefined : this.disk.open(game);
    return around instanceof DiskFolder ? [layer, this.openFolder(around)] : [layer];
  }

  private openFolder(folder: DiskFolder): OpenLayer {
    const root = findGameRoot(folder);
    const loose: Mount = { name: folder.shown, format: 'folder', ...layoutOf(folder, root) };
    const archives = filesIn(root).flatMap((file) => (file instanceof DiskFile && this.tryMount(file, root)) || []);
    return { name: folder.shown, form: 'folder', mounts: [loose, ...archives], diskPaths: [folder.diskPath] };
  }

  private tryMount(file: DiskFile, folder: Folder): Mount | undefined {
    const { log } = this.disk;
    const extension = extensionOf(file.name);
    if (extension === 'sd7') {
      log.report(unsupportedFiles([file.shown]));
    } else if (extension === 'sdz' || (extension === 'gp3' && nameKey(file.name) !== 'rev31.gp3')) {
      if (!this.named.has(nameKey(file.diskPath))) this.reportUnmounted(file, folder);
    } else if (ARCHIVE_EXTENSIONS.includes(extension)) {
      const mount = attempt(() => this.mountArchive(file, false));
      if (!(mount instanceof TaRasterError)) return mount;
      log.skip('damaged-archive', mount);
    }
    return undefined;
  }

  private mountArchive(file: DiskFile, isNamed: boolean): Mount {
    const { format, fileCount, root } = openArchive(this.disk, file);
    // What lies astray in an install's archive is hidden from the game, and must not override its files.
    const layout = isNamed ? layoutOf(root, findGameRoot(root)) : { folders: foldersIn(root) };
    return { name: file.shown, format, fileCount, ...layout };
  }

  private reportUnmounted({ shown }: DiskFile, folder: Folder): void {
    const command = `ta-raster batch ${quoted(shown)} --game ${quoted(folder.shown)} -o pictures`;
    const message = `${shown}: it is not mounted, since the unmodified game would not load it. To use it, run: ${command}`;
    this.disk.log.report({ rule: 'unmounted-archive', severity: 'warning', message, file: shown });
  }
}

function layoutOf(given: Folder, root: Folder): Pick<Mount, 'folders' | 'nestedIn'> {
  return { folders: topFolders(root), nestedIn: root === given ? undefined : root.shown };
}

/** The folder that holds the nearest `objects3d` at or above this one. */
function gameAround(folder: string): string | undefined {
  for (let at = folder; resolve(at) !== resolve(at, '..'); at = join(at, '..')) {
    if (nameKey(basename(resolve(at))) === 'objects3d') return join(at, '..');
  }
  return undefined;
}

function isCompanion(entry: DiskFile | DiskFolder): boolean {
  const folder = entry instanceof DiskFolder ? nameKey(entry.name) : homeOf(entry.name);
  return folder === 'textures' || folder === 'unittextures' || folder === 'palettes';
}

function quoted(path: string): string {
  return /^[\w./\\:-]+$/.test(path) ? path : `"${path}"`;
}

export const ARCHIVE_EXTENSIONS = ['gp3', 'ccx', 'ufo', 'hpi'];

/** The list that `vendor` keeps in its folder. */
export const VENDOR_LIST = 'ta-raster-vendor.txt';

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

/** The game folder in which a file of this name belongs, if its name tells. */
export function homeOf(name: string): string | undefined {
  return /^palette\.(pal|pcx|shd|alp)$/i.test(name) ? 'palettes' : FOLDER_OF_LOOSE[extensionOf(name)];
}

/** The folder itself, or the one mod that lies a folder down in it, as unpacking a download often leaves it. */
export function findGameRoot(folder: Folder): Folder {
  if (holdsGame(folder)) return folder;
  const children = foldersIn(folder).filter((child) => !isBulkFolder(gameFolderName(child.name)));
  // A vendored base game that lies in a mod's repository is not the mod.
  const mods = children.filter((child) => holdsGame(child) && !filesIn(child).some(({ name }) => name === VENDOR_LIST));
  const hasOwnUnits = children.some((child) => !mods.includes(child) && holds(child, ['fbi']));
  if (mods.length === 0 || hasOwnUnits) return folder;
  if (mods.length === 1) return mods[0];
  const names = mods.map(({ name }) => name).join(', ');
  throw fileError('usage', folder.shown, `it holds no game files itself, but several folders do: ${names}. Name one.`);
}

/** The folders that hold most of an install, and nothing that we draw. */
export function isBulkFolder(gameFolder: string): boolean {
  return ['maps', 'sounds', 'music', 'movies'].includes(gameFolder);
}

/** The top-level folders. In a plain folder of models, the files that lie loose are sorted into made-up ones. */
export function topFolders(root: Folder): Folder[] {
  const folders = foldersIn(root);
  const hasModelFolder = folders.some(({ name }) => nameKey(name) === 'objects3d');
  if (hasModelFolder || (holdsGame(root) && !holds(root, ['3do']))) return folders;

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
