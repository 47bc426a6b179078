import type { AssetOptions, Source } from '../assets/source.js';
import { AssetStore } from '../assets/store.js';
import { usageError } from '../diagnostics/error.js';
import { importGltf } from '../gltf/import.js';
import { Disk } from './disk.js';
import { folderFor, type GltfSource, isGltfName, isGltfSource, modelNameOf, readGltfFile } from './gltf.js';
import { isFile } from './places.js';

/** Plain data, from which any thread can open a store. */
export type ReadySource = string | GltfSource;

const isGltfPath = (path: unknown): boolean => typeof path === 'string' && isGltfName(path) && isFile(path);

/** What `openStore` takes for the path of a source. Only a glTF file has to be read first. */
export async function readySource(path: string): Promise<ReadySource> {
  return isGltfPath(path) ? readGltfFile(path) : path;
}

/** Opens a source whose paths lead to the disk. */
export function openStore(source: Source | GltfSource, options: AssetOptions = {}): AssetStore {
  if (isGltfPath(source)) {
    throw usageError(`A glTF file has to be read first: openAssets(await readGltf(${JSON.stringify(source)})).`);
  }
  return AssetStore.open(isGltfSource(source) ? source.path : source, options, (log) => {
    const disk = new Disk(log);
    if (!isGltfSource(source)) return disk;
    // A glTF file stands for what `import` would make of it with the layers beneath.
    const { files, findings } = withStore(new Map(), options, (game) =>
      importGltf(source.scene, { name: modelNameOf(source.path), scale: 1, game }),
    );
    for (const finding of findings) log.report(finding);
    disk.standIns.set(source.path, folderFor(source, files));
    return disk;
  });
}

export function withStore<T>(source: Source | GltfSource, options: AssetOptions, work: (store: AssetStore) => T): T {
  const store = openStore(source, options);
  try {
    return work(store);
  } finally {
    store.close();
  }
}
