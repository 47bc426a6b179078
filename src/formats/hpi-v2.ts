import type { Report } from '../problems/finding.js';
import { checkLimit } from '../problems/limits.js';
import { type ArchiveEntry, type RandomAccess, readRange } from './archive.js';
import { DirectoryReader, type FileRecord } from './archive-listing.js';
import { chunkSize, unpackChunk } from './hpi-chunk.js';
import { listTree, type Table } from './hpi-tree.js';
import { ByteReader } from './reader.js';

const HEADER_BYTES = 32;
const FOLDER_BYTES = 20;
const FILE_BYTES = 24;

/** Lists a TA: Kingdoms archive. */
export function readHpi2(source: RandomAccess, file: string, report: Report): ArchiveEntry[] {
  const header = new ByteReader(readRange(source, 0, HEADER_BYTES, file, 'the header'), file);
  const directory = readBlock(source, header.u32(8), header.u32(12), file);
  const names = readBlock(source, header.u32(16), header.u32(20), file);
  const name = (at: number): string => names.name(directory.u32(at));

  function openFolder(at: number): Table[] {
    return [
      { at: directory.u32(at + 4), count: directory.u32(at + 8), recordBytes: FOLDER_BYTES, name, open: openFolder },
      { at: directory.u32(at + 12), count: directory.u32(at + 16), recordBytes: FILE_BYTES, name, open: openFile },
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

  return listTree(openFolder(0), directory, report);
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
