// Big mods patch the game to read `unitsE` or `guiM` in place of a stock folder. Such a folder is told by what it holds.

import { attempt } from '../diagnostics/error.js';
import { decodeText } from '../formats/text.js';
import { type Folder, filesIn, type StoredFile } from './folder.js';
import { gameFolderName, isBulkFolder } from './layers.js';
import { extensionOf, nameKey } from './names.js';

const ofType = (files: StoredFile[], extension: string): StoredFile[] =>
  files.filter(({ name }) => extensionOf(name) === extension);

const LARGEST_DOWNLOAD = 1024 * 1024;

const isDownload = (file: StoredFile): boolean =>
  attempt(() => file.size() <= LARGEST_DOWNLOAD && /unitmenu\s*=/i.test(decodeText(file.read()).text)) === true;

/** By stock name. The first that holds decides. */
const SIGNS: Record<string, (files: StoredFile[]) => boolean> = {
  gamedata: (files) => files.some(({ name }) => nameKey(name) === 'sidedata.tdf'),
  download: (files) => ofType(files, 'tdf').some(isDownload),
  units: (files) => ofType(files, 'fbi').length * 2 > files.length,
  guis: (files) => ofType(files, 'gui').length > 0,
};

const TOLD_BY_NAME = /^(anims|features|objects3d|palettes|scenes|scripts|textures|unitpics|unittextures|weapons)$/;

const roles = new WeakMap<Folder, string>();

/** The stock name of the folder whose part this one plays, or else its own name in lower case. */
function roleOf(folder: Folder): string {
  const name = gameFolderName(folder.name);
  if (Object.hasOwn(SIGNS, name) || TOLD_BY_NAME.test(name) || isBulkFolder(name)) return name;
  const role = roles.get(folder) ?? Object.keys(SIGNS).find((each) => SIGNS[each](filesIn(folder))) ?? name;
  roles.set(folder, role);
  return role;
}

/** Those of some top-level folders that play the part of a stock one. */
export function foldersFor(role: string, folders: readonly Folder[]): Folder[] {
  return folders.filter(
    (folder) => (Object.hasOwn(SIGNS, role) ? roleOf(folder) : gameFolderName(folder.name)) === role,
  );
}

export const isStock = (folder: Folder, role: string): boolean => nameKey(folder.name) === role;
