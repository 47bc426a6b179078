import { type AssetOptions, type AssetStore, openStore } from '../../src/assets/store.js';
import { FindingLog } from '../../src/diagnostics/finding.js';
import type { RandomAccess } from '../../src/formats/archive.js';
import { Disk, DiskFile, DiskFolder } from '../../src/node/disk.js';

export interface Tree {
  [name: string]: Tree | Uint8Array;
}

/** Opens the tree's entry of this name as a source. A real disk would take most of each case's time. */
export function openTree(tree: Tree, source: string, options?: AssetOptions): AssetStore {
  return openStore(source, options, new MemoryDisk(tree));
}

/** A copy of the tree with one more file. */
export function withFileAt(tree: Tree, path: string, bytes: Uint8Array): Tree {
  const [name, ...rest] = path.split('/');
  return { ...tree, [name]: rest.length > 0 ? withFileAt((tree[name] ?? {}) as Tree, rest.join('/'), bytes) : bytes };
}

class MemoryDisk extends Disk {
  constructor(private readonly tree: Tree) {
    super(new FindingLog());
  }

  override open(name: string): DiskFile | DiskFolder {
    return entryOf(this, name, this.tree[name]);
  }

  override randomAccess(file: DiskFile): RandomAccess {
    const bytes = file.read();
    return { size: bytes.length, read: (at, length) => bytes.slice(at, at + length) };
  }
}

function entryOf(disk: Disk, path: string, contents: Tree[string]): DiskFile | DiskFolder {
  return contents instanceof Uint8Array ? new MemoryFile(disk, path, contents) : new MemoryFolder(disk, path, contents);
}

class MemoryFile extends DiskFile {
  constructor(
    disk: Disk,
    path: string,
    private readonly bytes: Uint8Array,
  ) {
    super(disk, path, path);
  }

  override size(): number {
    return this.bytes.length;
  }

  override read(): Uint8Array {
    return this.bytes;
  }
}

class MemoryFolder extends DiskFolder {
  private listed: (DiskFile | DiskFolder)[] | undefined;

  constructor(
    disk: Disk,
    path: string,
    private readonly tree: Tree,
  ) {
    super(disk, path, path);
  }

  override list(): readonly (DiskFile | DiskFolder)[] {
    this.listed ??= Object.keys(this.tree).map((name) => entryOf(this.disk, `${this.shown}/${name}`, this.tree[name]));
    return this.listed;
  }
}
