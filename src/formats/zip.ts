import { crc32 } from 'node:zlib';
import { fileError } from '../problems/error.js';
import type { Report } from '../problems/finding.js';
import { checkLimit } from '../problems/limits.js';
import { type Archive, damaged, type RandomAccess, readRange } from './archive.js';
import { ArchiveListing } from './archive-listing.js';
import { inflateExactly } from './inflate.js';
import { foldCase } from './names.js';
import { ByteReader } from './reader.js';
import { readZipDirectory, readZipRecord, recordOffsets, type ZipRecord } from './zip-directory.js';

const LOCAL_HEADER_BYTES = 30;
const STORED = 0;
const DEFLATE = 8;

/** Opens a zip file, as Spring's `.sdz` is. Only its directory is read. */
export function readZip(source: RandomAccess, file: string, report: Report): Archive {
  checkLimit('archiveBytes', source.size, file);
  const directory = readZipDirectory(source, file);
  const listing = new ArchiveListing(file, report);
  const files = new Map<string, { path: string; record: ZipRecord }>();

  function list(record: ZipRecord): void {
    // Some Windows tools write backslashes, and some others start each path with "./".
    const names = record.name.split(/[/\\]/);
    const isFolder = names.at(-1) === '';
    if (isFolder) return;
    const path = names.filter((name) => name !== '' && name !== '.').reduce((a, b) => listing.join(a, b), '');
    if (path === '') return;
    files.delete(foldCase(path));
    files.set(foldCase(path), { path, record });
  }

  recordOffsets(directory).forEach((at, i) => {
    listing.tolerate(`entry ${i + 1}`, () => list(readZipRecord(directory, at)));
  });
  for (const { path, record } of files.values()) {
    const unpack = (entry: string): Uint8Array => unpackFile(source, record, entry);
    listing.tolerate(path, () => listing.add(path, { dataAt: record.headerAt, size: record.size, unpack }));
  }
  return { format: 'zip', entries: listing.entries };
}

function unpackFile(source: RandomAccess, record: ZipRecord, file: string): Uint8Array {
  const { encrypted, method, size } = record;
  if (encrypted) throw fileError('unsupported', file, 'it is encrypted. Zip it again without a password.');
  if (method !== STORED && method !== DEFLATE) {
    throw fileError('unsupported', file, `zip method ${method} is not read. Zip it again with Deflate.`);
  }
  const packed = readPacked(source, record, file);
  const bytes = method === STORED ? packed : inflateExactly(packed, size);
  if (bytes?.length !== size) throw damaged(file, `it does not unpack to its ${size} bytes`);
  if (crc32(bytes) !== record.crc) throw damaged(file, 'it fails its checksum');
  return bytes;
}

function readPacked(source: RandomAccess, { headerAt, packedSize }: ZipRecord, file: string): Uint8Array {
  checkLimit('unpackedBytes', packedSize, file);
  const header = new ByteReader(readRange(source, headerAt, LOCAL_HEADER_BYTES, file, 'its header'), file);
  if (header.text(0, 4) !== 'PK\x03\x04') throw damaged(file, `its header is not at byte ${headerAt}`);
  const dataAt = headerAt + LOCAL_HEADER_BYTES + header.u16(26) + header.u16(28);
  return readRange(source, dataAt, packedSize, file, 'its data');
}
