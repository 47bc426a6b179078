// What the things in the page's two boxes stand for, in terms of `serve`'s arguments.

import { isGameFolder } from '../../../assets/layers.js';
import { extensionOf, isGameFile, nameKey } from '../../../assets/names.js';
import { PICTURE_FILE } from '../../../formats/any-picture.js';
import type { Item } from './messages.js';

/** Each is a source by itself. The game's own archives take their order from the folder that they share. */
const LAYER_OF_ITS_OWN = /\.(zip|sdz|sd7|glb|gltf)$|(?<!^rev31)\.gp3$/i;
const SOURCE_WHEN_ALONE = /\.(3do|hpi|ufo|ccx|gp3)$/i;

const isFile = ({ contents }: Item): boolean => contents instanceof File;

/** Whether someone has selected all that is in a folder, and not the folder. */
const areContents = (items: Item[]): boolean => items.some((item) => !isFile(item) && isGameFolder(item.name));

/** A scene, a pose, a palette or a config file: it goes with a source, and is none. */
export const isExtra = (item: Item): boolean => isFile(item) && ['json', 'pal'].includes(extensionOf(item.name));

export const isPicture = (item: Item): boolean => isFile(item) && PICTURE_FILE.test(item.name);

export const CONFIG_FILE = 'ta-raster.json';

export const isConfig = ({ name }: Item): boolean => nameKey(name) === CONFIG_FILE;

/** The layers of one box, from the top down. Its loose files lie together in a folder of the box's name. */
export function layersOf(items: Item[], box: string): Item[] {
  if (items.length > 1 && areContents(items)) return [folderWith(items, box)];
  const sources = items.filter((item) => !isExtra(item));
  const own = sources.filter((item) => !isFile(item) || LAYER_OF_ITS_OWN.test(item.name));
  const loose = sources.filter((item) => !own.includes(item));
  // What is no game file at all is opened, so that the store says why it cannot be used.
  if (!loose.some((item) => isGameFile(item.name) && !isPicture(item))) return own.length > 0 ? own : loose.slice(0, 1);
  return [...own, loose.length === 1 && SOURCE_WHEN_ALONE.test(loose[0].name) ? loose[0] : folderWith(loose, box)];
}

function folderWith(items: Item[], name: string): Item {
  const files = items.flatMap(({ name, contents }): [string, File][] =>
    contents instanceof File ? [[name, contents]] : Array.from(contents, ([path, file]) => [`${name}/${path}`, file]),
  );
  return { name, contents: new Map(files) };
}

/** Whether it is, or holds, one of the stock game's archives. */
export function looksLikeTheGame({ name, contents }: Item): boolean {
  return (contents instanceof File ? [name] : [...contents.keys()]).some((path) => /^totala\d\.hpi$/i.test(path));
}
