import type { Report } from '../problems/finding.js';
import { checkLimit } from '../problems/limits.js';
import { type ArchiveEntry, type RandomAccess, readRange } from './archive.js';
import { DirectoryReader, type FileRecord } from './archive-listing.js';
import { asBuffer } from './byte-views.js';
import { unpackChunk } from './hpi-chunk.js';
import { listTree, type Table } from './hpi-tree.js';
import { ByteReader } from './reader.js';

const HEADER_BYTES = 20;
const NODE_BYTES = 8;
const ENTRY_BYTES = 9;
const FILE_BYTES = 9;
const CHUNK_BYTES = 65_536;
const TRAILER = /^Copyright .{4} Cavedog Entertainment$/s;
const TRAILER_BYTES = 36;

/** Lists a Total Annihilation archive. */
export function readHpi1(stored: RandomAccess, file: string, report: Report): ArchiveEntry[] {
  const header = new ByteReader(readRange(stored, 0, HEADER_BYTES, file, 'the header'), file);
  const source = deciphered(stored, header.u8(12));
  const directoryEnd = header.u32(8);
  checkLimit('archiveDirectoryBytes', directoryEnd, file);
  // Read from byte 0, which the directory's pointers count from.
  const directory = new DirectoryReader(readRange(source, 0, directoryEnd, file, 'the directory'), file);

  function folder(nodeAt: number): Table[] {
    directory.require(nodeAt, NODE_BYTES, 'a folder');
    return [{ count: directory.i32(nodeAt), at: directory.u32(nodeAt + 4), recordBytes: ENTRY_BYTES, name, open }];
  }

  function name(entryAt: number): string {
    return directory.name(directory.u32(entryAt));
  }

  function open(entryAt: number): FileRecord | Table[] {
    const at = directory.u32(entryAt + 4);
    if (directory.u8(entryAt + 8) & 1) return folder(at);
    directory.require(at, FILE_BYTES, "a file's record");
    const dataAt = directory.u32(at);
    const size = directory.u32(at + 4);
    const read = directory.u8(at + 8) === 0 ? readRange : readChunks;
    return { dataAt, size, unpack: (entry) => read(source, dataAt, size, entry, 'its data') };
  }

  const entries = listTree(folder(header.u32(16)), directory, report);
  checkTrailer(stored, file, report);
  return entries;
}

function deciphered(source: RandomAccess, key: number): RandomAccess {
  if (key === 0 || key === 0xff) return source;
  const mask = (key << 2) | (key >> 6);
  return {
    size: source.size,
    read(at: number, length: number): Uint8Array {
      const bytes = new Uint8Array(source.read(at, length));
      const phase = at & 255;
      for (let i = Math.max(HEADER_BYTES - at, 0); i < bytes.length; i++) bytes[i] ^= mask ^ (phase + i);
      return bytes;
    },
  };
}

/** A packed file is a table of chunk lengths, then the chunks. */
function readChunks(source: RandomAccess, at: number, size: number, file: string, what: string): Uint8Array {
  const count = Math.ceil(size / CHUNK_BYTES);
  const lengths = new ByteReader(readRange(source, at, count * 4, file, what), file);
  const bytes = new Uint8Array(size);
  let chunkAt = at + lengths.length;
  for (let i = 0; i < count; i++) {
    const length = lengths.u32(i * 4);
    checkLimit('unpackedBytes', length, file);
    const chunk = readRange(source, chunkAt, length, file, what);
    const expected = Math.min(CHUNK_BYTES, size - i * CHUNK_BYTES);
    bytes.set(unpackChunk(chunk, expected, file, 'hpi1'), i * CHUNK_BYTES);
    chunkAt += length;
  }
  return bytes;
}

function checkTrailer(source: RandomAccess, file: string, report: Report): void {
  const length = Math.min(TRAILER_BYTES, source.size);
  if (TRAILER.test(asBuffer(source.read(source.size - length, length)).toString('latin1'))) return;
  const message =
    `${file}: does not end in "Copyright 1997 Cavedog Entertainment", so the game skips the whole archive. ` +
    'If it is not truncated, pack it again with a tool that writes this trailer.';
  report({ rule: 'archive-trailer', severity: 'error', message, file });
}
