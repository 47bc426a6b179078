// Asks for one subject's files after another, and packs them.

import { fromBase64 } from '@exodus/bytes/base64.js';
import { Zip, ZipPassThrough } from 'fflate';
import { storedEntries } from '../../../formats/gaf-entries.js';
import { put, sealedButtons } from '../../../tools/batch/button-art.js';
import { type Files, keyOf, type ListEntry, type LookText } from '../protocol.js';
import { ask } from './requests.js';
import { urlOf } from './view.js';

export interface Progress {
  done: number;
  total: number;
  /** A sentence for each subject that is not in the zip. */
  leftOut: string[];
}

interface Order {
  subjects: ListEntry[];
  lookOf(subject: ListEntry): LookText;
  format: string;
  /** Whether to keep a picture that is drawn from a damaged file. */
  takesFlawed: boolean;
}

interface Packed extends Progress {
  zip: Blob;
  /** The files that are the base game's, but for their new buttons. */
  copied: string[];
}

type Button = NonNullable<Files['files'][number]['button']>;

/** The next requests wait at the handler, so that it is never idle. */
const AHEAD = 2;

export async function zipOf(
  order: Order,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Packed> {
  const { subjects, lookOf, format, takesFlawed } = order;
  const parts: BlobPart[] = [];
  const zip = new Zip((_, part) => parts.push(part as BlobPart));
  function pack(path: string, bytes: Uint8Array): void {
    const member = new ZipPassThrough(path);
    zip.add(member);
    member.push(bytes, true);
  }

  // A unit and its model often share a name.
  const isMixed = subjects.some(({ kind }) => kind !== subjects[0].kind);
  const buttonFiles = new Map<string, { first: Button; gafs: Uint8Array[] }>();
  const progress: Progress = { done: 0, total: subjects.length, leftOut: [] };
  const request = (subject: ListEntry) =>
    ask<Files>(urlOf('/files.json', { name: subject.name, kind: subject.kind, ...lookOf(subject), format }), signal);
  const asked = subjects.slice(0, AHEAD).map(request);
  for (const [at, subject] of subjects.entries()) {
    onProgress({ ...progress });
    if (at + AHEAD < subjects.length) asked.push(request(subjects[at + AHEAD]));
    const { data, error } = await (asked.shift() as (typeof asked)[number]);
    if (signal.aborted) break;
    progress.done++;
    const { files = [], damage } = data ?? {};
    const problem = error ?? (!takesFlawed && damage);
    if (problem) progress.leftOut.push(`${keyOf(subject)}: ${problem}`);
    for (const { name, base64, button } of problem ? [] : files) {
      const path = isMixed ? `${subject.kind}s/${name}` : name;
      const bytes = fromBase64(base64);
      if (!button) pack(path, bytes);
      else if (!buttonFiles.get(path)?.gafs.push(bytes)) buttonFiles.set(path, { first: button, gafs: [bytes] });
    }
  }

  const copied: string[] = [];
  for (const [path, { first, gafs }] of signal.aborted ? [] : buttonFiles) {
    const entries = first.into ? storedEntries(fromBase64(first.into), path) : [];
    for (const gaf of gafs) put(entries, storedEntries(gaf, path)[0]);
    pack(path, sealedButtons(entries, first, first.into !== undefined));
    if (first.isOfGame && entries.length > gafs.length) copied.push(path);
  }
  zip.end();
  return { ...progress, copied, zip: new Blob(parts, { type: 'application/zip' }) };
}
