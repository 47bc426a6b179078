import type { Finding, Report } from '../../src/diagnostics/finding.js';
import type { Archive, RandomAccess } from '../../src/formats/archive.js';

type Reader = (source: RandomAccess, file: string, report: Report) => Archive;

/** Opens an archive that is held in memory, and counts the bytes that are read from it. */
export function openInMemory(reader: Reader, bytes: Uint8Array, file: string) {
  const findings: Finding[] = [];
  const traffic = { bytes: 0 };
  const read = (at: number, length: number) => {
    if (at < 0 || at + length > bytes.length) throw new RangeError('read outside the archive');
    traffic.bytes += length;
    return bytes.subarray(at, at + length);
  };
  const archive = reader({ size: bytes.length, read }, file, (finding) => findings.push(finding));
  return { ...archive, findings, traffic, paths: archive.entries.map((entry) => entry.path) };
}

/** Every file of an archive, as Latin-1 text by path. */
export const unpackAll = ({ entries }: Archive) =>
  Object.fromEntries(entries.map((entry) => [entry.path, Buffer.from(entry.read()).toString('latin1')]));

/** Repeatable Latin-1 text in which noise and repeats take turns. */
export function mixedText(length: number) {
  let state = 1;
  const bytes = Uint8Array.from({ length }, (_, i) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return i % 700 < 300 ? state >>> 24 : i % 13;
  });
  return Buffer.from(bytes).toString('latin1');
}
