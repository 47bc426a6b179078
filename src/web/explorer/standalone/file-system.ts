// The dropped files as the store sees them. Only a worker can read a file at once, which the store needs.

import { type FileSystem, type Folder, type FolderEntry, isFolder, type StoredFile } from '../../../assets/folder.js';
import { inDiskOrder, isLitter } from '../../../assets/names.js';
import { fileError } from '../../../diagnostics/error.js';
import { keepRecent } from '../../../model/cache.js';
import { groupBy } from '../../../model/group-by.js';
import type { Item } from './messages.js';

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** Each read at once is a round trip to another process, and thousands of small ones would be most of the opening. */
const readEarly = new WeakMap<Blob, Uint8Array>();
const DEFINITION = /\.(fbi|tdf|gui|ota)$/i;
const BLOCK_BYTES = 256 * 1024;
const MOST_BLOCKS = 64;

export function bytesOf(blob: Blob, shown: string): Uint8Array {
  try {
    return readEarly.get(blob) ?? new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
  } catch {
    throw fileError('io', shown, 'it has changed or gone since it was given to this page. Drop or pick it again.');
  }
}

/** Reads the loose definitions side by side, since the list needs them all. One that fails is reported when it is used. */
export async function readDefinitions(items: Item[]): Promise<void> {
  const files = items.flatMap(({ contents }) => (contents instanceof File ? [] : [...contents]));
  const wanted = files.filter(([path, { size }]) => DEFINITION.test(path) && size <= BLOCK_BYTES);
  await Promise.allSettled(
    wanted.map(async ([, file]) => readEarly.set(file, new Uint8Array(await file.arrayBuffer()))),
  );
}

/** The parts of archives that were read last, by their place and file. */
type Blocks = Map<string, Uint8Array>;

function storedFile(name: string, shown: string, file: File, blocks: Blocks): StoredFile {
  function read(at: number, length: number): Uint8Array {
    const start = at - (at % BLOCK_BYTES);
    if (at + length > start + BLOCK_BYTES) return bytesOf(file.slice(at, at + length), shown);
    const key = `${start} ${shown}`;
    const block = blocks.get(key) ?? bytesOf(file.slice(start, start + BLOCK_BYTES), shown);
    keepRecent(blocks, key, block, MOST_BLOCKS);
    return block.slice(at - start, at - start + length);
  }
  return {
    name,
    shown,
    diskPath: shown,
    size: () => file.size,
    read: () => bytesOf(file, shown),
    randomAccess: () => ({ size: file.size, read }),
  };
}

function stored({ name, contents }: Item, shown: string, blocks: Blocks): FolderEntry {
  if (contents instanceof File) return storedFile(name, shown, contents, blocks);
  let listing: FolderEntry[] | undefined;
  const list = (): FolderEntry[] => {
    const children = [...groupBy(contents, ([path]) => path.split('/')[0])].filter(([child]) => !isLitter(child));
    return inDiskOrder(children, ([child]) => child).map(([child, held]) => {
      const inner = new Map(held.map(([path, file]) => [path.slice(child.length + 1), file]));
      return stored({ name: child, contents: inner.get('') ?? inner }, `${shown}/${child}`, blocks);
    });
  };
  return { name, shown, diskPath: shown, entries: () => (listing ??= list()) };
}

/** Each item has its own name as its path, as if all lay in the working folder. */
export class DroppedFiles implements FileSystem {
  private readonly items = new Map<string, FolderEntry>();
  private readonly blocks: Blocks = new Map();
  /** What to open in place of a path. */
  readonly standIns = new Map<string, Folder>();

  /** Gives its path, which has a number if another item has the name. */
  add(item: Item): string {
    let path = item.name;
    for (let count = 2; this.items.has(path); count++) path = item.name.replace(/(\.[^.]*)?$/, ` (${count})$1`);
    this.items.set(path, stored(item, path, this.blocks));
    return path;
  }

  /** The path that a file means by one that it holds. */
  beside(file: string, written: string): string {
    const names = file.split('/').slice(0, -1);
    for (const name of written.split(/[/\\]/)) {
      if (name === '..') names.pop();
      else if (name !== '.' && name !== '') names.push(name);
    }
    return names.join('/');
  }

  has(path: string): boolean {
    return this.find(path) !== undefined;
  }

  /** A scene or a glTF file may name another file by any path, while a dropped file has only its name. */
  open(path: string): FolderEntry {
    const entry = this.standIns.get(path) ?? this.find(path) ?? this.items.get(path.split(/[/\\]/).at(-1) as string);
    if (entry) return entry;
    throw fileError('not-found', path, 'this page was not given that file. Drop it with the one that names it.');
  }

  peek(path: string): ReturnType<FileSystem['peek']> {
    const read = (): Uint8Array => {
      const entry = this.open(path);
      if (isFolder(entry)) throw fileError('io', path, 'it is a folder, and a file is needed.');
      return entry.read();
    };
    return { version: '', read };
  }

  close(): void {}

  private find(path: string): FolderEntry | undefined {
    const [top, ...names] = path.split('/');
    let entry = this.items.get(top);
    for (const name of names)
      entry = entry && isFolder(entry) ? entry.entries().find((each) => each.name === name) : undefined;
    return entry;
  }
}
