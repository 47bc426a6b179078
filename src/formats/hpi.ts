// HPI archives: the directories of versions 1 and 2, the walk over their folders, and their packed chunks.
import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { fileError } from '../diagnostics/error.js';
import type { Report } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import {
  type Archive,
  type ArchiveEntry,
  ArchiveListing,
  DirectoryReader,
  damaged,
  type FileRecord,
  inflateExactly,
  type RandomAccess,
  readRange,
} from './archive.js';
import { ByteReader, plainBytes } from './bytes.js';
import { foldCase } from './text.js';

const VERSION_1 = 0x00010000;
const VERSION_2 = 0x00020000;
const SIGNATURE_BYTES = 8;

/** Opens a `.hpi`, `.ufo`, `.ccx` or `.gp3` archive. Only its directory is read. */
export function readHpi(source: RandomAccess, file: string, report: Report): Archive {
  checkLimit('archiveBytes', source.size, file);
  if (source.size === 0) throw fileError('malformed', file, 'the file is empty. Copy or download the archive again.');
  const signature = new ByteReader(readRange(source, 0, SIGNATURE_BYTES, file, 'the header'), file);
  if (signature.text(0, 2) === 'PK') {
    throw signature.malformed('this is a zip file, not an HPI archive. Unzip it, and use what is inside.');
  }
  if (signature.text(0, 4) !== 'HAPI') {
    throw signature.malformed('this is no HPI archive: it does not start with "HAPI". Replace it or remove it.');
  }

  const version = signature.u32(4);
  if (version === VERSION_1) return { format: 'hpi1', entries: readHpi1(source, file, report) };
  if (version === VERSION_2) return { format: 'hpi2', entries: readHpi2(source, file, report) };
  const problem =
    signature.text(4, 4) === 'BANK'
      ? 'this is a saved game (BANK), which holds no models. Use the game folder or one of its archives.'
      : `HPI version 0x${version.toString(16)} is unknown; only versions 1 and 2 are read. Pack the archive again.`;
  throw fileError('unsupported', file, problem);
}

const V1_HEADER_BYTES = 20;
const NODE_BYTES = 8;
const ENTRY_BYTES = 9;
const V1_FILE_BYTES = 9;
const CHUNK_BYTES = 65_536;
const TRAILER = /^Copyright .{4} Cavedog Entertainment$/s;
const TRAILER_BYTES = 36;

/** Lists a Total Annihilation archive. */
function readHpi1(stored: RandomAccess, file: string, report: Report): ArchiveEntry[] {
  const header = new ByteReader(readRange(stored, 0, V1_HEADER_BYTES, file, 'the header'), file);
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
    directory.require(at, V1_FILE_BYTES, "a file's record");
    const dataAt = directory.u32(at);
    const size = directory.u32(at + 4);
    const read = directory.u8(at + 8) === 0 ? readRange : readChunks;
    return { dataAt, size, unpack: (entry) => read(source, dataAt, size, entry, 'its data') };
  }

  const entries = listTree(folder(header.u32(16)), directory, report);
  directory.checkEncoding(report);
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
      for (let i = Math.max(V1_HEADER_BYTES - at, 0); i < bytes.length; i++) bytes[i] ^= mask ^ (phase + i);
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
  if (TRAILER.test(isomorphicDecode(source.read(source.size - length, length)))) return;
  const message =
    `${file}: does not end in "Copyright 1997 Cavedog Entertainment", so the game skips the whole archive. ` +
    'If it is not truncated, pack it again with a tool that writes this trailer.';
  report({ rule: 'archive-trailer', severity: 'error', message, file });
}

const V2_HEADER_BYTES = 32;
const FOLDER_BYTES = 20;
const V2_FILE_BYTES = 24;

/** Lists a TA: Kingdoms archive. */
function readHpi2(source: RandomAccess, file: string, report: Report): ArchiveEntry[] {
  const header = new ByteReader(readRange(source, 0, V2_HEADER_BYTES, file, 'the header'), file);
  const directory = readBlock(source, header.u32(8), header.u32(12), file);
  const names = readBlock(source, header.u32(16), header.u32(20), file);
  const name = (at: number): string => names.name(directory.u32(at));

  function openFolder(at: number): Table[] {
    return [
      { at: directory.u32(at + 4), count: directory.u32(at + 8), recordBytes: FOLDER_BYTES, name, open: openFolder },
      { at: directory.u32(at + 12), count: directory.u32(at + 16), recordBytes: V2_FILE_BYTES, name, open: openFile },
    ];
  }

  function openFile(at: number): FileRecord {
    const [dataAt, size, packedSize, date] = [4, 8, 12, 16].map((field) => directory.u32(at + field));
    function unpack(entry: string): Uint8Array {
      if (packedSize === 0) return readRange(source, dataAt, size, entry, 'its data');
      checkLimit('unpackedBytes', packedSize, entry);
      return unpackChunk(readRange(source, dataAt, packedSize, entry, 'its data'), size, entry, 'hpi2');
    }
    return { dataAt, size, date, unpack };
  }

  const entries = listTree(openFolder(0), directory, report);
  names.checkEncoding(report);
  return entries;
}

/** The directory and the names are each either plain or one chunk. */
function readBlock(source: RandomAccess, at: number, length: number, file: string): DirectoryReader {
  checkLimit('archiveDirectoryBytes', length, file);
  const block = readRange(source, at, length, file, 'the directory');
  const size = chunkSize(block, file);
  if (size === undefined) return new DirectoryReader(block, file);
  checkLimit('archiveDirectoryBytes', size, file);
  return new DirectoryReader(unpackChunk(block, size, file, 'hpi2'), file);
}

/** An array of records in the directory. A folder is one or more of these. */
interface Table {
  at: number;
  count: number;
  recordBytes: number;
  name(at: number): string;
  open(at: number): FileRecord | Table[];
}

interface Child {
  path: string;
  table: Table;
  at: number;
}

/** No record is this small, so only folders that share their records can list so many. */
const DIRECTORY_BYTES_PER_ENTRY = 4;

/** Lists the files under the root folder of either HPI version. Throws if the root itself is damaged. */
function listTree(root: Table[], directory: DirectoryReader, report: Report): ArchiveEntry[] {
  const listing = new ArchiveListing(directory.file, report);
  const walker = new TreeWalker(directory, listing);
  walker.walk(walker.checked(root), '');
  return listing.entries;
}

class TreeWalker {
  /** The offsets of the tables of the folders that the walk is inside. */
  private readonly ancestors = new Set<number>();
  private total = 0;

  constructor(
    private readonly directory: DirectoryReader,
    private readonly listing: ArchiveListing,
  ) {}

  /** The limit on a path's length bounds the depth of this recursion. */
  walk(tables: Table[], folder: string): void {
    for (const table of tables) {
      this.count(table);
      this.ancestors.add(table.at);
    }
    for (const child of this.children(tables, folder)) {
      const subfolder = this.listing.tolerate(child.path, () => this.open(child));
      if (subfolder) this.walk(subfolder, child.path);
    }
    for (const table of tables) this.ancestors.delete(table.at);
  }

  /** Leaves out empty tables, whose pointers are junk. */
  checked(tables: Table[]): Table[] {
    const { directory } = this;
    const filled = tables.filter((table) => table.count > 0);
    for (const { at, count, recordBytes } of filled) {
      checkLimit('archiveEntries', count, directory.file);
      directory.require(at, count * recordBytes, "a folder's list of entries");
      if (this.ancestors.has(at)) throw damaged(directory.file, 'a folder holds itself, so the folders form a cycle');
    }
    return filled;
  }

  private count(table: Table): void {
    const { file, length } = this.directory;
    this.total += table.count;
    checkLimit('archiveEntries', this.total, file);
    if (this.total * DIRECTORY_BYTES_PER_ENTRY <= length) return;
    const limit = `the limit of one entry for every ${DIRECTORY_BYTES_PER_ENTRY} bytes of directory`;
    throw fileError('limit', file, `its folders repeat each other's entries past ${limit}. Pack the archive again.`);
  }

  /** Of two equal names the later wins. */
  private children(tables: Table[], folder: string): Iterable<Child> {
    const byName = new Map<string, Child>();
    const what = `an entry of ${folder === '' ? 'the top folder' : folder}`;
    for (const table of tables) {
      for (let i = 0; i < table.count; i++) {
        const at = table.at + i * table.recordBytes;
        const path = this.listing.tolerate(what, () => this.listing.join(folder, table.name(at)));
        if (path === undefined) continue;
        const folded = foldCase(path);
        byName.delete(folded);
        byName.set(folded, { path, table, at });
      }
    }
    return byName.values();
  }

  /** Lists a file, or returns the tables of a folder. */
  private open({ path, table, at }: Child): Table[] | undefined {
    const opened = table.open(at);
    if (Array.isArray(opened)) return this.checked(opened);
    this.listing.add(path, opened);
    return undefined;
  }
}

const CHUNK_HEADER_BYTES = 19;
const ZLIB_HEADER_BYTES = 2;
const STORED = 0;
const LZ77 = 1;
const ZLIB = 2;

/** The unpacked length that a chunk states, or undefined when the bytes are no chunk. */
function chunkSize(bytes: Uint8Array, file: string): number | undefined {
  const reader = new ByteReader(bytes, file);
  return reader.holds(0, CHUNK_HEADER_BYTES) && reader.text(0, 4) === 'SQSH' ? reader.u32(11) : undefined;
}

/** Checks and unpacks one `SQSH` chunk, which must give exactly `size` bytes. */
export function unpackChunk(chunk: Uint8Array, size: number, file: string, format: 'hpi1' | 'hpi2'): Uint8Array {
  const stated = chunkSize(chunk, file);
  if (stated === undefined) throw damaged(file, 'a chunk does not start with a "SQSH" header');
  if (stated !== size) throw damaged(file, `a chunk says that it holds ${stated} bytes, where ${size} are needed`);
  const reader = new ByteReader(plainBytes(chunk), file);
  const method = reader.u8(5);
  if (method > ZLIB || (method === STORED && format === 'hpi1')) {
    throw damaged(file, `a chunk is packed by the unknown method ${method}`);
  }
  const bytes = decompress(readPayload(reader), method, size);
  if (bytes === undefined) throw damaged(file, `a chunk does not unpack to its ${size} bytes`);
  return bytes;
}

function readPayload(chunk: ByteReader): Uint8Array {
  const length = chunk.u32(7);
  if (!chunk.holds(CHUNK_HEADER_BYTES, length)) throw damaged(chunk.file, 'a chunk is shorter than its header says');
  const payload = chunk.slice(CHUNK_HEADER_BYTES, length);
  if (sum(payload) !== chunk.i32(15)) throw damaged(chunk.file, 'a chunk fails its checksum');
  return chunk.u8(6) === 0 ? payload : unscramble(payload);
}

function sum(bytes: Uint8Array): number {
  let total = 0;
  for (let i = 0; i < bytes.length; i++) total = (total + bytes[i]) | 0;
  return total;
}

function unscramble(scrambled: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(scrambled.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = (scrambled[i] - i) ^ i;
  return bytes;
}

function decompress(payload: Uint8Array, method: number, size: number): Uint8Array | undefined {
  if (method === STORED) return payload.length === size ? payload : undefined;
  if (method === LZ77) return unpackLz77(payload, size);
  // Inflating the bare stream leaves out the Adler-32 after it, which some packers get wrong and the game ignores.
  return inflateExactly(payload.subarray(ZLIB_HEADER_BYTES), size);
}

const RING_MASK = 4095;

/**
 * Unpacks Cavedog's LZ77, or gives undefined unless the stream holds exactly `size` bytes.
 * Matches point into a zeroed ring of 4,096 bytes that is written from position 1. The output stands in for that ring.
 */
export function unpackLz77(packed: Uint8Array, size: number): Uint8Array | undefined {
  const bytes = new Uint8Array(size);
  let at = 0;
  let written = 0;
  // The tag bits still to use, lowest first, under a marker bit.
  let tags = 1;
  while (at < packed.length) {
    if (tags === 1) {
      tags = packed[at++] | 0x100;
      continue;
    }
    if (tags & 1) {
      const match = packed[at] | (packed[at + 1] << 8);
      at += 2;
      const position = match >> 4;
      if (position === 0) break;
      const distance = ((written - position) & RING_MASK) + 1;
      const end = written + (match & 15) + 2;
      if (end > size) return undefined;
      for (; written < end; written++) if (written >= distance) bytes[written] = bytes[written - distance];
    } else {
      if (written === size) return undefined;
      bytes[written++] = packed[at++];
    }
    tags >>= 1;
  }
  return written === size ? bytes : undefined;
}
