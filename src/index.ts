import type { AssetOptions, Source } from './assets/source.js';
import { checkText } from './assets/store.js';
import { type GltfSource, readGltfFile } from './host/gltf.js';
import { openStore } from './host/store.js';
import { type Assets, assetsOf } from './library.js';

export * from './browser.js';
export { decodePng } from './formats/png.js';
export type { GltfSource };

/** Opens a game or mod folder, an archive, a plain folder of `.3do` files, one `.3do`, a Map of paths to bytes, or what `readGltf` gave. */
export function openAssets(source: Source | GltfSource, options?: AssetOptions): Assets {
  return assetsOf(openStore(source, options));
}

/** Reads a `.glb` or `.gltf` as a source, which stands for a mod that holds what `ta-raster import` would write. */
export async function readGltf(path: string): Promise<GltfSource> {
  checkText(path, 'The path');
  return readGltfFile(path);
}
