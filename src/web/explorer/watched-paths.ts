import { basename, relative, sep } from 'node:path';
import { gameFolderName, homeOf, isBulkFolder } from '../../assets/layers.js';
import { extensionOf, isGameFile, isLitter } from '../../assets/names.js';

const FOLDER_OF_OURS =
  /^(objects3d|units.*|scripts|features|weapons|textures|unittextures|palettes|unitpics|anims|gamedata)$/;
/** These count only in a folder of ours. Elsewhere they are screenshots, notes, or the pictures that we drew. */
const EVERYDAY_TYPES = ['png', 'bmp', 'tga', 'pcx', 'txt'];

/** What a path under a watched folder would have to be, to bear on a picture. */
export function bearingOf(root: string, path: string): { asFolder: boolean; asFile: boolean } {
  const parts = relative(root, path).split(sep);
  const name = basename(path);
  // A mod may lie one folder down, so a game folder is the first part or the second.
  const tops = parts.slice(0, 2).map(gameFolderName);
  if (parts.some(isLitter) || isBulkFolder(tops[0])) return { asFolder: false, asFile: false };
  const isOurs = [gameFolderName(basename(root)), ...tops].some((top) => FOLDER_OF_OURS.test(top));
  const isTelling = homeOf(name) !== undefined || !EVERYDAY_TYPES.includes(extensionOf(name));
  return { asFolder: parts.length === 1 || isOurs, asFile: isGameFile(name) && (isOurs || isTelling) };
}
