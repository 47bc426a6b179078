import { type ChunkOptions, HPI_METHODS, type HpiMethod, words, writeChunk } from './hpi-chunk.js';

export interface HpiOptions extends ChunkOptions {
  version?: 1 | 2;
  /** zlib by default. */
  method?: HpiMethod;
  /** Methods of single files, by path. */
  methods?: Record<string, HpiMethod>;
  /** Version 1: the cipher's key; none by default. */
  key?: number;
  /** Version 1: the text that ends the archive; false leaves it out. */
  trailer?: string | false;
  /** Version 2: Unix dates of files, by path. */
  dates?: Record<string, number>;
  /** Version 2: store the directory and the names as chunks. */
  packDirectory?: boolean;
}

interface File {
  data: Uint8Array;
  size: number;
  method: HpiMethod;
  date: number;
}
type Folder = Map<string, Folder | File>;

const CHUNK_BYTES = 65_536;
const V1_HEADER_BYTES = 20;
const V2_HEADER_BYTES = 32;

/** Writes an HPI archive. Paths use `/`, and keep their order within each folder. Text is stored as Latin-1. */
export function writeHpi(files: Record<string, Uint8Array | string>, options: HpiOptions = {}): Uint8Array {
  const root: Folder = new Map();
  for (const [path, contents] of Object.entries(files)) {
    const names = path.split('/');
    const folder = names.slice(0, -1).reduce(subfolder, root);
    folder.set(names[names.length - 1], packFile(path, contents, options));
  }
  return options.version === 2 ? writeVersion2(root, options) : writeVersion1(root, options);
}

function subfolder(parent: Folder, name: string): Folder {
  const known = parent.get(name);
  const folder: Folder = known instanceof Map ? known : new Map();
  parent.set(name, folder);
  return folder;
}

function packFile(path: string, contents: Uint8Array | string, options: HpiOptions): File {
  const plain = typeof contents === 'string' ? Buffer.from(contents, 'latin1') : contents;
  const method = options.methods?.[path] ?? options.method ?? 'zlib';
  const pack = options.version === 2 ? writeChunk : writeChunkTable;
  const data = method === 'stored' ? plain : pack(plain, method, options);
  return { data, size: plain.length, method, date: options.dates?.[path] ?? 0 };
}

function writeChunkTable(plain: Uint8Array, method: HpiMethod, options: ChunkOptions): Uint8Array {
  const chunks: Uint8Array[] = [];
  for (let at = 0; at < plain.length; at += CHUNK_BYTES) {
    chunks.push(writeChunk(plain.subarray(at, at + CHUNK_BYTES), method, options));
  }
  return Buffer.concat([words(...chunks.map((chunk) => chunk.length)), ...chunks]);
}

/** Parts laid end to end. A part may still be filled in after it is added. */
class Block {
  private readonly parts: Uint8Array[] = [];
  length = 0;

  add(part: Uint8Array): number {
    this.parts.push(part);
    this.length += part.length;
    return this.length - part.length;
  }

  addName(name: string): number {
    return this.add(Buffer.from(`${name}\0`, 'latin1'));
  }

  join(): Uint8Array {
    return Buffer.concat(this.parts);
  }
}

function writeVersion1(root: Folder, options: HpiOptions): Uint8Array {
  const { key = 0, trailer = 'Copyright 1997 Cavedog Entertainment' } = options;
  const archive = new Block();
  const header = Buffer.alloc(V1_HEADER_BYTES, 'HAPI');
  const records = new Map<File, Buffer>();

  function addRecord(file: File): number {
    const record = Buffer.concat([words(0, file.size), Uint8Array.of(HPI_METHODS[file.method])]);
    records.set(file, record);
    return archive.add(record);
  }

  function addFolder(folder: Folder): number {
    const nodeAt = archive.add(words(folder.size, archive.length + 8));
    const entries = Buffer.alloc(folder.size * 9);
    archive.add(entries);
    [...folder].forEach(([name, child], i) => {
      entries.set(words(archive.addName(name), child instanceof Map ? addFolder(child) : addRecord(child)), i * 9);
      entries[i * 9 + 8] = child instanceof Map ? 1 : 0;
    });
    return nodeAt;
  }

  archive.add(header);
  const rootAt = addFolder(root);
  header.set(words(0x00010000, archive.length, key, rootAt), 4);
  for (const [file, record] of records) record.writeUInt32LE(archive.add(file.data));
  const trailerAt = archive.add(Buffer.from(trailer || '', 'latin1'));
  const bytes = archive.join();
  encipher(bytes.subarray(0, trailerAt), key & 255);
  return bytes;
}

function encipher(bytes: Uint8Array, key: number): void {
  if (key === 0 || key === 255) return;
  const mask = (key << 2) | (key >> 6);
  for (let at = V1_HEADER_BYTES; at < bytes.length; at++) bytes[at] ^= mask ^ at;
}

function writeVersion2(root: Folder, options: HpiOptions): Uint8Array {
  const [archive, directory, names] = [new Block(), new Block(), new Block()];
  const header = Buffer.alloc(V2_HEADER_BYTES, 'HAPI');

  function fileRecord(name: string, { data, size, method, date }: File): Buffer {
    return words(names.addName(name), archive.add(data), size, method === 'stored' ? 0 : data.length, date, 0);
  }

  function folderRecord(name: string, folder: Folder): Buffer {
    const folders: Buffer[] = [];
    const files: Buffer[] = [];
    for (const [childName, child] of folder) {
      if (child instanceof Map) folders.push(folderRecord(childName, child));
      else files.push(fileRecord(childName, child));
    }
    const list = (records: Buffer[]): number[] => [directory.add(Buffer.concat(records)), records.length];
    return words(names.addName(name), ...list(folders), ...list(files));
  }

  function addBlock(block: Block): number[] {
    const bytes = options.packDirectory ? writeChunk(block.join(), 'zlib', options) : block.join();
    return [archive.add(bytes), bytes.length];
  }

  const rootRecord = Buffer.alloc(20);
  archive.add(header);
  directory.add(rootRecord);
  rootRecord.set(folderRecord('', root));
  header.set(words(0x00020000, ...addBlock(directory), ...addBlock(names), V2_HEADER_BYTES, 0), 4);
  return archive.join();
}
