import { fileError, type TaRasterError } from '../problems/error.js';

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
