import { attempt, TaRasterError } from '../problems/error.js';
import type { Report } from '../problems/finding.js';
import { checkLimit } from '../problems/limits.js';
import { plainBytes } from './byte-views.js';
import { cappedReport } from './capped-report.js';
import { type GafImage, GafImages } from './gaf-images.js';
import { ByteReader } from './reader.js';

export interface GafFrame extends GafImage {
  /** How long the frame shows; at least 1. */
  ticks: number;
}

export interface GafEntry {
  name: string;
  loops: boolean;
  frameCount: number;
  /** Decoded on the first call. Throws when this entry is damaged, which leaves the others readable. */
  frames(): GafFrame[];
}

const HEADER_BYTES = 12;
const ENTRY_BYTES = 40;
const FRAME_LINK_BYTES = 8;

/** Lists the entries in stored order, equal names included. No frame is looked at until it is asked for. */
export function readGaf(bytes: Uint8Array, file: string, report: Report): GafEntry[] {
  checkLimit('textureFileBytes', bytes.length, file);
  const reader = new ByteReader(plainBytes(bytes), file);
  reader.require(0, HEADER_BYTES, 'the GAF header');
  const count = Math.max(reader.i16(4), 0);
  reader.require(HEADER_BYTES, count * 4, 'the list of entries');

  const images = new GafImages(reader);
  const tell = cappedReport(report);
  const byOffset = new Map<number, GafEntry>();
  const entries: GafEntry[] = [];
  for (let i = 0; i < count; i++) {
    const at = reader.u32(HEADER_BYTES + i * 4);
    if (reader.holds(at, ENTRY_BYTES)) {
      const entry = byOffset.get(at) ?? readEntry(reader, at, images);
      byOffset.set(at, entry);
      entries.push(entry);
    } else {
      const problem = `entry ${i + 1} of ${count} lies outside the file, so its texture is missing`;
      const message = `${file}: ${problem}. The file is truncated or damaged; replace it.`;
      tell({ rule: 'damaged-texture', severity: 'warning', message, file });
    }
  }
  return entries;
}

function readEntry(reader: ByteReader, at: number, images: GafImages): GafEntry {
  const frameCount = reader.u16(at);
  let decoded: GafFrame[] | TaRasterError | undefined;
  return {
    name: reader.text(at + 8, 32),
    loops: reader.u8(at + 2) !== 0,
    frameCount,
    frames(): GafFrame[] {
      decoded ??= attempt(() => readFrames(reader, at + ENTRY_BYTES, frameCount, images));
      if (decoded instanceof TaRasterError) throw decoded;
      return decoded;
    },
  };
}

function readFrames(reader: ByteReader, at: number, count: number, images: GafImages): GafFrame[] {
  checkLimit('textureFrames', count, reader.file);
  reader.require(at, count * FRAME_LINK_BYTES, 'a list of frames');
  const links = Array.from({ length: count }, (_, i) => at + i * FRAME_LINK_BYTES);
  return images
    .read(links.map((link) => reader.u32(link)))
    .map((image, i) => ({ ...image, ticks: Math.max(reader.u16(links[i] + 4), 1) }));
}
