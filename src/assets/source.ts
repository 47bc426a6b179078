import type { Engine } from '../model/engines.js';

/** A path, or a folder in memory: the bytes of each file by its path. In a browser `Path` is `never`. */
export type Source<Path = string> = Path | ReadonlyMap<string, Uint8Array>;

export interface AssetOptions<Path = string> {
  /** Sources to lay beneath this one, such as the base game. An earlier one wins. */
  game?: Source<Path>[];
  /** A palette file, or its bytes, to use instead of the layers' own. */
  palette?: Path | Uint8Array;
  /** Whose fill and texture rules apply. By default it is detected from the source. */
  engine?: Engine;
}
