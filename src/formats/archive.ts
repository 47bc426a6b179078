// What HPI and zip archives share: reading by offset, and a listing that a bad entry cannot spoil.
import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { platform } from '#platform';
import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import { cappedReport, findingOf, type Report } from '../diagnostics/finding.js';
import { checkLimit, LIMITS } from '../diagnostics/limits.js';
import { ByteReader, plainBytes } from './bytes.js';
import { apparentEncoding, decodeName } from './text.js';

/** Bytes that are read by offset, so that an archive is never loaded whole. */
export interface RandomAccess {
  size: number;
  /** Never asked for bytes past `size`. What it returns is not written to. */
  read(at: number, length: number): Uint8Array;
}

export interface ArchiveEntry {
  /** In its stored case, with `/` between names, of which none is empty, `.` or `..`. */
  path: string;
  /** The unpacked size. `read` gives exactly this many bytes, so a limit can be checked before unpacking. */
  size: number;
  /** Unix time in seconds; only version 2 HPI archives have it. */
  date?: number;
  /** Unpacks the file anew. Throws when this file is damaged, which leaves the others readable. */
  read(): Uint8Array;
}

export interface Archive {
  format: 'hpi1' | 'hpi2' | 'zip';
  /** Files in stored order. Of two equal names in one folder only the later is here. */
  entries: ArchiveEntry[];
}

export function damaged(file: string, problem: string): TaRasterError {
  return fileError('malformed', file, `${problem}. The archive is truncated or damaged; replace it.`);
}

/** Reads a range that the archive's own records point to, and so cannot be trusted. */
export function readRange(source: RandomAccess, at: number, length: number, file: string, what: string): Uint8Array {
  const bytes = at >= 0 && at + length <= source.size ? source.read(at, length) : undefined;
  if (bytes?.length === length) return bytes;
  throw damaged(file, `${what} at byte ${at} runs past the end of the archive's ${source.size} bytes`);
}

/** Inflates a bare deflate stream, or gives undefined unless it holds exactly `size` bytes. A bomb stops at that size. */
export function inflateExactly(packed: Uint8Array, size: number): Uint8Array | undefined {
  try {
    const bytes = platform.inflate(packed, size, 'raw');
    return bytes?.length === size ? bytes : undefined;
  } catch {
    return undefined;
  }
}

/** What a directory says of a file. */
export interface FileRecord {
  dataAt: number;
  size: number;
  date?: number;
  /** `file` names the entry in messages. Not called for an empty file, whose pointer may be junk. */
  unpack(file: string): Uint8Array;
}

/** Names that could never be looked up, or that would lead out of the folder that a file is copied to. */
const NO_FILE_NAME = /^\.{0,2}$|[/\\]/;

/** Gathers the files of any kind of archive, within the limits. A bad entry costs only itself. */
export class ArchiveListing {
  readonly entries: ArchiveEntry[] = [];
  private readonly report: Report;
  private readonly dataOffsets = new Set<number>();
  private sharedBytes = 0;
  private badEntries = 0;

  constructor(
    private readonly file: string,
    report: Report,
  ) {
    this.report = cappedReport(report);
  }

  /** Runs the reading of one entry, and turns its failure into a finding. `what` says which entry it is. */
  tolerate<T>(what: string, work: () => T): T | undefined {
    const result = attempt(work);
    if (!(result instanceof TaRasterError)) return result;
    checkLimit('archiveBadEntries', ++this.badEntries, this.file);
    const message = `${result.message} Skipped ${what}.`;
    this.report({ rule: 'bad-archive-entry', severity: 'warning', message, file: this.file });
    return undefined;
  }

  /** The path of `name` in `folder`, which is empty at the top. */
  join(folder: string, name: string): string {
    if (NO_FILE_NAME.test(name)) {
      throw fileError('malformed', this.file, `${JSON.stringify(name)} is no file name. Pack the archive again.`);
    }
    const path = folder === '' ? name : `${folder}/${name}`;
    checkLimit('archivePath', path.length, this.file);
    return path;
  }

  add(path: string, { dataAt, size, date, unpack }: FileRecord): void {
    if (size > 0) this.countSharing(dataAt, size);
    const read = (): Uint8Array => {
      const file = `${this.file}/${path}`;
      checkLimit('unpackedBytes', size, file);
      return size === 0 ? new Uint8Array(0) : plainBytes(unpack(file));
    };
    this.entries.push({ path, size, date, read });
  }

  /** A packer may store equal files once, but a small archive must not unpack the same data without end. */
  private countSharing(dataAt: number, size: number): void {
    if (this.dataOffsets.has(dataAt)) {
      checkLimit('archiveSharedBytes', this.sharedBytes + size, this.file);
      this.sharedBytes += size;
    }
    this.dataOffsets.add(dataAt);
  }
}

/** Reads the directory of an archive, which is only a part of its file. */
export class DirectoryReader extends ByteReader {
  /** The first name that was stored as UTF-8, as it came out. */
  private misread: string | undefined;

  /** Call it once the names have been read. */
  checkEncoding(report: Report): void {
    if (this.misread === undefined) return;
    const problem = `a name in it is UTF-8, but the game reads Windows-1252, so it comes out as ${JSON.stringify(this.misread)}. Pack it again with ANSI names, or without accents.`;
    report(findingOf('text-encoding', this.file, problem, { severity: 'note' }));
  }

  override require(at: number, length: number, what = 'a record'): void {
    if (!this.holds(at, length)) throw damaged(this.file, `${what} at byte ${at} lies outside the directory`);
  }

  override name(at: number): string {
    const { bytes } = this;
    const last = Math.min(bytes.length, at + LIMITS.nameLength.most + 1);
    let end = at;
    let highBits = 0;
    while (end < last && bytes[end] !== 0) highBits |= bytes[end++];
    checkLimit('nameLength', end - at, this.file);
    this.require(at, end - at + 1, 'a name');
    const stored = bytes.subarray(at, end);
    if (highBits < 0x80) return isomorphicDecode(stored);
    if (apparentEncoding(stored) === 'utf-8') this.misread ??= decodeName(stored);
    return decodeName(stored);
  }
}
