import type { AssetOptions, Source } from './assets/source.js';
import { openStore } from './host/store.js';
import { type Assets, assetsOf } from './library.js';

export * from './browser.js';
export { decodePng } from './formats/png.js';

/** Opens a game or mod folder, an archive, a plain folder of `.3do` files, one `.3do`, or a Map of paths to bytes. */
export function openAssets(source: Source, options?: AssetOptions): Assets {
  return assetsOf(openStore(source, options));
}
