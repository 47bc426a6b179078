import type { AssetStore } from '../../src/assets/store.js';
import { openStore } from '../../src/host/store.js';

export interface Tree {
  [name: string]: Tree | Uint8Array;
}

/** Opens a tree as a source, over others. A real disk would take most of each case's time. */
export function openTree(tree: Tree, ...beneath: Tree[]): AssetStore {
  return openStore(new Map(filesOf(tree)), { game: beneath.map((each) => new Map(filesOf(each))) });
}

/** A copy of the tree with one more file. */
export function withFileAt(tree: Tree, path: string, bytes: Uint8Array): Tree {
  const [name, ...rest] = path.split('/');
  return { ...tree, [name]: rest.length > 0 ? withFileAt((tree[name] ?? {}) as Tree, rest.join('/'), bytes) : bytes };
}

function filesOf(tree: Tree, folder = ''): [string, Uint8Array][] {
  return Object.entries(tree).flatMap(([name, contents]): [string, Uint8Array][] =>
    contents instanceof Uint8Array ? [[folder + name, contents]] : filesOf(contents, `${folder}${name}/`),
  );
}
