import type { FileSystem } from '../assets/folder.js';
import type { AssetOptions, Source } from '../assets/source.js';
import { AssetStore } from '../assets/store.js';
import { Disk } from './disk.js';
import { folderFor, importFile, isGltfName } from './gltf.js';
import { isFile } from './places.js';

/** The disk as it was at another time. */
export interface DiskView {
  over(disk: Disk): FileSystem;
  read(path: string): Uint8Array;
}

/** Opens a source whose paths lead to the disk. */
export function openStore(source: Source, options: AssetOptions = {}, view?: DiskView): AssetStore {
  const isGltf = typeof source === 'string' && isGltfName(source) && isFile(source);
  return AssetStore.open(source, options, (log) => {
    const disk = new Disk(log);
    const fileSystem = view?.over(disk) ?? disk;
    if (!isGltf) return fileSystem;
    // A glTF file stands for what `import` would make of it with the layers beneath.
    const game = openStore(new Map(), options, view);
    try {
      const imported = importFile(source, game, { read: view?.read });
      for (const finding of imported.findings) log.report(finding);
      disk.standIns.set(source, folderFor(source, imported));
      return fileSystem;
    } finally {
      game.close();
    }
  });
}
