import { isomorphicDecode, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { platform } from '#platform';
import { fileError } from '../diagnostics/error.js';
import { findingOf, type Report } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import {
  type Archive,
  ArchiveListing,
  DirectoryReader,
  damaged,
  inflateExactly,
  type RandomAccess,
  readRange,
} from './archive.js';
import { ByteReader } from './bytes.js';
import { foldCase, NOT_ASCII } from './text.js';

const END_MARK = 'PK\x05\x06';
const END_BYTES = 22;
const LONGEST_COMMENT = 0xffff;
const ZIP64_LOCATOR_MARK = 'PK\x06\x07';
const ZIP64_LOCATOR_BYTES = 20;
const ZIP64_END_MARK = 'PK\x06\x06';
const ZIP64_END_BYTES = 56;
const ZIP64_EXTRA = 1;
const UNICODE_PATH_EXTRA = 0x7075;
const IN_ZIP64_EXTRA = 0xffffffff;
const RECORD_MARK = 'PK\x01\x02';
const RECORD_BYTES = 46;
const ENCRYPTED = 1;
const UTF_8_NAME = 0x800;
const LOCAL_HEADER_BYTES = 30;
const STORED = 0;
const DEFLATE = 8;
/** The upper half of code page 437, which a name is in unless it is marked as UTF-8. The text library lacks it. */
const DOS_CHARACTERS =
  'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xa0';

/** Opens a zip file, as Spring's `.sdz` is. Only its directory is read. */
export function readZip(source: RandomAccess, file: string, report: Report): Archive {
  checkLimit('archiveBytes', source.size, file);
  const { directory, prefixBytes } = readZipDirectory(source, file);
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
    listing.tolerate(`entry ${i + 1}`, () => list(readZipRecord(directory, at, prefixBytes)));
  });
  for (const { path, record } of files.values()) {
    const unpack = (entry: string): Uint8Array => unpackFile(source, record, entry);
    listing.tolerate(path, () => listing.add(path, { dataAt: record.headerAt, size: record.size, unpack }));
  }
  const unmarked = [...files.values()].find(({ path, record }) => !record.isUtf8 && NOT_ASCII.test(path));
  if (unmarked) {
    const problem = `its names are not marked as UTF-8, so they are read in the DOS code page, as in ${JSON.stringify(unmarked.path)}`;
    report(
      findingOf('text-encoding', file, `${problem}. If that is wrong, zip it again with UTF-8 names.`, {
        severity: 'note',
      }),
    );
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
  if (platform.crc32(bytes) !== record.crc) throw damaged(file, 'it fails its checksum');
  return bytes;
}

function readPacked(source: RandomAccess, { headerAt, packedSize }: ZipRecord, file: string): Uint8Array {
  checkLimit('unpackedBytes', packedSize, file);
  const header = new ByteReader(readRange(source, headerAt, LOCAL_HEADER_BYTES, file, 'its header'), file);
  if (header.text(0, 4) !== 'PK\x03\x04') throw damaged(file, `its header is not at byte ${headerAt}`);
  const dataAt = headerAt + LOCAL_HEADER_BYTES + header.u16(26) + header.u16(28);
  return readRange(source, dataAt, packedSize, file, 'its data');
}

interface ZipRecord {
  name: string;
  isUtf8: boolean;
  encrypted: boolean;
  method: number;
  crc: number;
  size: number;
  packedSize: number;
  headerAt: number;
}

/**
 * Finds the central directory from the record at the end of the file, and reads it. A zip that was appended to something,
 * such as a program that unpacks it, counts its offsets from after that prefix.
 */
function readZipDirectory(source: RandomAccess, file: string): { directory: ByteReader; prefixBytes: number } {
  const read = (at: number, length: number): ByteReader =>
    new DirectoryReader(readRange(source, at, length, file, 'the directory'), file);
  const tailBytes = Math.min(source.size, ZIP64_END_BYTES + ZIP64_LOCATOR_BYTES + END_BYTES + LONGEST_COMMENT);
  const tail = read(source.size - tailBytes, tailBytes);
  const endAt = tailBytes < END_BYTES ? -1 : isomorphicDecode(tail.bytes).lastIndexOf(END_MARK, tailBytes - END_BYTES);
  if (endAt < 0) {
    const problem = 'this is no zip file, or it is truncated: its directory is missing. Replace it, or zip it again.';
    throw fileError('malformed', file, problem);
  }

  let [length, at] = [tail.u32(endAt + 12), tail.u32(endAt + 16)];
  const locatorAt = endAt - ZIP64_LOCATOR_BYTES;
  let directoryEnd = source.size - tailBytes + endAt;
  if (hasMark(tail, locatorAt, ZIP64_LOCATOR_MARK)) {
    const isAdjacent = hasMark(tail, locatorAt - ZIP64_END_BYTES, ZIP64_END_MARK);
    directoryEnd = isAdjacent ? directoryEnd - ZIP64_LOCATOR_BYTES - ZIP64_END_BYTES : u64(tail, locatorAt + 8);
    const end = read(directoryEnd, ZIP64_END_BYTES);
    [length, at] = [u64(end, 40), u64(end, 48)];
  }
  checkLimit('archiveDirectoryBytes', length, file);
  const gap = directoryEnd - length - at;
  const prefixBytes = gap > 0 && hasMark(read(at + gap, 4), 0, RECORD_MARK) ? gap : 0;
  return { directory: read(at + prefixBytes, length), prefixBytes };
}

/** Where the records start. After a damaged one, the next is found by its mark. */
function recordOffsets(directory: ByteReader): number[] {
  let text: string | undefined;
  const markAfter = (at: number): number => {
    text ??= isomorphicDecode(directory.bytes);
    return text.indexOf(RECORD_MARK, at + 1);
  };
  const isBoundary = (at: number): boolean => at === directory.length || hasMark(directory, at, RECORD_MARK);
  const offsets: number[] = [];
  for (let at = 0; at >= 0 && at < directory.length; ) {
    checkLimit('archiveEntries', offsets.push(at), directory.file);
    const next = recordEnd(directory, at);
    // When only the next record's mark is damaged, it is still listed, so that its loss is reported.
    at = isBoundary(next) || isBoundary(recordEnd(directory, next)) ? next : markAfter(at);
  }
  return offsets;
}

/** Where a record says that it ends, or -1 when there is no room for one. */
function recordEnd(directory: ByteReader, at: number): number {
  if (!directory.holds(at, RECORD_BYTES)) return -1;
  return at + RECORD_BYTES + directory.u16(at + 28) + directory.u16(at + 30) + directory.u16(at + 32);
}

function readZipRecord(directory: ByteReader, at: number, prefixBytes: number): ZipRecord {
  directory.require(at, RECORD_BYTES, 'a record');
  if (!hasMark(directory, at, RECORD_MARK)) throw damaged(directory.file, 'a record in the directory has no zip mark');
  const nameBytes = directory.u16(at + 28);
  checkLimit('archivePath', nameBytes, directory.file);
  const flags = directory.u16(at + 8);
  const stored = directory.slice(at + RECORD_BYTES, nameBytes, 'a name');
  const utf8 = flags & UTF_8_NAME ? stored : unicodeNameOf(directory, at, stored);
  const name = utf8
    ? legacyHookDecode(utf8)
    : isomorphicDecode(stored).replace(/[\x80-\xff]/g, (byte) => DOS_CHARACTERS[byte.charCodeAt(0) - 0x80]);
  const [size, packedSize, headerAt] = readSizes(directory, at);
  const encrypted = (flags & ENCRYPTED) !== 0;
  return {
    name,
    isUtf8: utf8 !== undefined,
    encrypted,
    method: directory.u16(at + 10),
    crc: directory.u32(at + 16),
    size,
    packedSize,
    headerAt: headerAt + prefixBytes,
  };
}

/** WinZip and WinRAR keep the true name beside the old one. It counts while its checksum is still that one's. */
function unicodeNameOf(directory: ByteReader, at: number, stored: Uint8Array): Uint8Array | undefined {
  const field = extraField(directory, at, UNICODE_PATH_EXTRA);
  if (!field?.holds(0, 6) || field.u8(0) !== 1 || field.u32(1) !== platform.crc32(stored)) return undefined;
  checkLimit('archivePath', field.length - 5, directory.file);
  return field.bytes.subarray(5);
}

/** The unpacked size, packed size and offset. Any of them may be kept in a Zip64 extra field, in this order. */
function readSizes(directory: ByteReader, at: number): number[] {
  const sizes = [24, 20, 42].map((field) => directory.u32(at + field));
  const field = sizes.includes(IN_ZIP64_EXTRA) && extraField(directory, at, ZIP64_EXTRA);
  let used = 0;
  return sizes.map((size) => (field && size === IN_ZIP64_EXTRA ? u64(field, 8 * used++) : size));
}

function extraField(directory: ByteReader, recordAt: number, id: number): ByteReader | undefined {
  const start = recordAt + RECORD_BYTES + directory.u16(recordAt + 28);
  const end = Math.min(start + directory.u16(recordAt + 30), directory.length);
  for (let at = start; at + 4 <= end; at += 4 + directory.u16(at + 2)) {
    if (directory.u16(at) !== id) continue;
    return new DirectoryReader(directory.bytes.subarray(at + 4, at + 4 + directory.u16(at + 2)), directory.file);
  }
  return undefined;
}

function hasMark(reader: ByteReader, at: number, mark: string): boolean {
  return reader.holds(at, mark.length) && reader.text(at, mark.length) === mark;
}

function u64(reader: ByteReader, at: number): number {
  return reader.u32(at) + reader.u32(at + 4) * 2 ** 32;
}
