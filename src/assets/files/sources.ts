import { basename, dirname, join, resolve } from 'node:path';
import { attempt, fileError, TaRasterError } from '../../problems/error.js';
import { didYouMean } from '../../problems/near-names.js';
import { isUnsupported, unsupportedError, unsupportedFiles } from '../unsupported.js';
import { openArchive } from './archive-folder.js';
import { type Disk, DiskFile, DiskFolder } from './disk.js';
import { type Folder, filesIn, folderOf, foldersIn } from './folder.js';
import type { Layer, Mount } from './layer.js';
import { ARCHIVE_EXTENSIONS, findGameRoot, homeOf, topFolders } from './layout.js';
import { extensionOf, nameKey } from './names.js';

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
    const { journal } = this.disk;
    const extension = extensionOf(file.name);
    if (extension === 'sd7') {
      journal.report(unsupportedFiles([file.shown]));
    } else if (extension === 'sdz' || (extension === 'gp3' && nameKey(file.name) !== 'rev31.gp3')) {
      if (!this.named.has(nameKey(file.diskPath))) this.reportUnmounted(file, folder);
    } else if (ARCHIVE_EXTENSIONS.includes(extension)) {
      const mount = attempt(() => this.mountArchive(file, false));
      if (!(mount instanceof TaRasterError)) return mount;
      journal.skip('damaged-archive', mount);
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
    this.disk.journal.report({ rule: 'unmounted-archive', severity: 'warning', message, file: shown });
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
