// Puts a GAF together from the entries of others, each as it is stored: its runs, sub-frames and unused fields stay.

import { checkLimit } from '../diagnostics/limits.js';
import { ByteReader, ByteWriter, nameBytes, plainBytes } from './bytes.js';
import {
  ENTRY_BYTES,
  FRAME_BYTES,
  FRAME_LINK_BYTES,
  type GafEntry,
  HEADER_BYTES,
  NAME_AT,
  readGaf,
  runBytes,
  writeGaf,
} from './gaf.js';

export interface StoredEntry extends GafEntry {
  reader: ByteReader;
  at: number;
}

/** In stored order. Throws if one lies outside the file, since a copy would lose it. */
export function storedEntries(bytes: Uint8Array, file: string): StoredEntry[] {
  const reader = new ByteReader(plainBytes(bytes), file);
  const entries = readGaf(bytes, file, () => {
    throw reader.malformed('an entry lies outside the file, which is truncated or damaged. Replace it.');
  });
  return entries.map((entry, i) => ({ ...entry, reader, at: reader.u32(HEADER_BYTES + i * 4) }));
}

/** An entry's `name` may differ from the stored one in letter case. */
export function joinEntries(entries: readonly StoredEntry[]): Uint8Array {
  const copier = new Copier();
  const header = copier.copy(writeGaf([]));
  const table = copier.out.reserve(entries.length * 4);
  header.setUint16(4, entries.length, true);
  for (const [i, entry] of entries.entries()) table.setUint32(i * 4, copier.entry(entry), true);
  return copier.out.bytes();
}

/** Each method gives the new offset. Frames and pixels that were shared stay so. */
class Copier {
  readonly out = new ByteWriter();
  private readonly offsets = new Map<ByteReader, Map<string, number>>();

  copy(bytes: Uint8Array): DataView {
    const view = this.out.reserve(bytes.length);
    new Uint8Array(view.buffer).set(bytes);
    return view;
  }

  entry({ reader, at, frameCount, name }: StoredEntry): number {
    const offset = this.out.length;
    const record = this.copy(this.part(reader, at, ENTRY_BYTES + frameCount * FRAME_LINK_BYTES));
    if (name !== reader.text(at + NAME_AT, ENTRY_BYTES - NAME_AT))
      new Uint8Array(record.buffer).set(nameBytes(name), NAME_AT);
    for (let link = ENTRY_BYTES; link < record.byteLength; link += FRAME_LINK_BYTES)
      record.setUint32(link, this.frame(reader, record.getUint32(link, true), false), true);
    return offset;
  }

  private frame(reader: ByteReader, at: number, isSubFrame: boolean): number {
    return this.once(reader, `frame ${at}`, () => {
      const record = this.copy(this.part(reader, at, FRAME_BYTES));
      const [width, height] = [record.getUint16(0, true), record.getUint16(2, true)];
      const [isPacked, subFrames, dataAt] = [record.getUint8(9) !== 0, record.getUint8(10), record.getUint32(16, true)];
      if (width * height === 0) return;
      if (subFrames > 0 && isSubFrame) throw reader.malformed('a sub-frame has sub-frames of its own.');
      const copied =
        subFrames > 0
          ? this.subFrames(reader, dataAt, subFrames)
          : this.pixels(reader, dataAt, isPacked ? runBytes(reader, dataAt, height) : width * height);
      record.setUint32(16, copied, true);
    });
  }

  private subFrames(reader: ByteReader, at: number, count: number): number {
    const offset = this.out.length;
    const table = this.copy(this.part(reader, at, count * 4));
    for (let i = 0; i < count; i++)
      table.setUint32(i * 4, this.frame(reader, table.getUint32(i * 4, true), true), true);
    return offset;
  }

  private pixels(reader: ByteReader, at: number, length: number): number {
    return this.once(reader, `pixels ${at} ${length}`, () => this.out.add(this.part(reader, at, length)));
  }

  private part(reader: ByteReader, at: number, length: number): Uint8Array {
    reader.require(at, length, 'a part of an entry');
    checkLimit('textureFileBytes', this.out.length + length, reader.file);
    return reader.slice(at, length);
  }

  private once(reader: ByteReader, key: string, write: () => void): number {
    const offsets = this.offsets.get(reader) ?? new Map<string, number>();
    this.offsets.set(reader, offsets);
    const known = offsets.get(key);
    if (known !== undefined) return known;
    const offset = this.out.length;
    write();
    offsets.set(key, offset);
    return offset;
  }
}
