import { fileError } from '../../problems/error.js';
import { groupBy } from '../group-by.js';
import { type Folder, filesIn, folderOf, foldersIn, isFolder } from './folder.js';
import { extensionOf, nameKey } from './names.js';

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
