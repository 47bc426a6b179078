import type { FileSystem } from '../assets/folder.js';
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

/** Opens a source whose paths lead to the disk. `view` may show the disk as it was at another time. */
export function openStore(
  source: Source | GltfSource,
  options: AssetOptions = {},
  view = (disk: Disk): FileSystem => disk,
): AssetStore {
  if (isGltfPath(source)) {
    throw usageError(`A glTF file has to be read first: openAssets(await readGltf(${JSON.stringify(source)})).`);
  }
  return AssetStore.open(isGltfSource(source) ? source.path : source, options, (log) => {
    const disk = new Disk(log);
    if (!isGltfSource(source)) return view(disk);
    // A glTF file stands for what `import` would make of it with the layers beneath.
    const game = openStore(new Map(), options, view);
    try {
      const { files, findings } = importGltf(source.scene, { name: modelNameOf(source.path), scale: 1, game });
      for (const finding of findings) log.report(finding);
      disk.standIns.set(source.path, folderFor(source, files));
      return view(disk);
    } finally {
      game.close();
    }
  });
}
