import { attempt, TaRasterError } from '../diagnostics/error.js';
import { cappedReport, type Report } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import { ByteReader, ByteWriter, nameBytes, plainBytes } from './bytes.js';

interface GafImage {
  width: number;
  height: number;
  originX: number;
  originY: number;
  /** The index that is transparent in a sprite. */
  key: number;
  /** Stored as runs or sub-frames, which the game does not unpack for a model's texture. */
  packed: boolean;
  /** Palette indices, top row first. Gaps hold `key`. May share memory with the file and with other frames. */
  pixels: Uint8Array;
}

export interface GafFrame extends GafImage {
  /** How long the frame shows; at least 1. */
  ticks: number;
}

/** A frame as the game puts it on the screen: each of its sub-frames in turn, or else itself as the only part. */
export interface SpriteFrame {
  ticks: number;
  parts: readonly SpritePart[];
}

export interface SpritePart extends Omit<GafImage, 'key' | 'packed'> {
  /** 1 for each pixel that is drawn. Runs can hold any index, the key included. */
  coverage: Uint8Array;
  /** A sub-frame can ask to be mixed with the screen. */
  blended: boolean;
}

export interface GafEntry {
  name: string;
  loops: boolean;
  frameCount: number;
  /** Decoded on the first call. Throws when this entry is damaged, which leaves the others readable. */
  frames(): GafFrame[];
  /** The same for a sprite. */
  spriteFrames(): SpriteFrame[];
}

const VERSION = 0x00010100;
export const HEADER_BYTES = 12;
export const ENTRY_BYTES = 40;
export const NAME_AT = 8;
const NAME_BYTES = 32;
export const FRAME_LINK_BYTES = 8;
export const FRAME_BYTES = 24;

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
    name: reader.text(at + NAME_AT, NAME_BYTES),
    loops: reader.u8(at + 2) !== 0,
    frameCount,
    frames(): GafFrame[] {
      decoded ??= attempt(() => images.read(readLinks(reader, at + ENTRY_BYTES, frameCount)));
      if (decoded instanceof TaRasterError) throw decoded;
      return decoded;
    },
    spriteFrames: () =>
      readLinks(reader, at + ENTRY_BYTES, frameCount).map(({ offset, ticks }) => ({
        ticks,
        parts: images.spriteParts(offset),
      })),
  };
}

/** An entry's pointer to one of its frames. */
interface Link {
  offset: number;
  ticks: number;
}

function readLinks(reader: ByteReader, at: number, count: number): Link[] {
  checkLimit('textureFrames', count, reader.file);
  reader.require(at, count * FRAME_LINK_BYTES, 'a list of frames');
  const links: Link[] = [];
  for (let link = at; links.length < count; link += FRAME_LINK_BYTES) {
    links.push({ offset: reader.u32(link), ticks: Math.max(reader.u16(link + 4), 1) });
  }
  return links;
}

/** A frame's record, as stored. */
interface Stored extends Omit<GafImage, 'packed' | 'pixels'> {
  runLength: boolean;
  subFrameCount: number;
  blended: boolean;
  dataAt: number;
}

/** A frame to paint into an image, with its top left corner at x, y. */
interface Part {
  frame: Stored;
  x: number;
  y: number;
}

/** The pixels of one GAF file. Frames that share data share their pixels, and all unpacking counts toward one limit. */
class GafImages {
  private readonly unpacked = new Map<string, Uint8Array>();
  private readonly costs = new Map<string, number | TaRasterError>();
  private readonly sprites = new Map<number, SpritePart[]>();
  private work = 0;

  constructor(private readonly reader: ByteReader) {}

  /** Checks all the frames before it unpacks any, so that a bad entry uses up none of the limit. */
  read(links: readonly Link[]): GafFrame[] {
    const frames = links.map(({ offset }) => this.readRecord(offset));
    if (frames.some(isPacked)) this.admit(frames.filter(isPacked));
    return frames.map((frame, i) => {
      const { width, height, originX, originY, key } = frame;
      const packed = isPacked(frame);
      const pixels = packed ? this.unpack(frame) : this.view(frame);
      return { ticks: links[i].ticks, width, height, originX, originY, key, packed, pixels };
    });
  }

  private admit(packed: Stored[]): void {
    let { work } = this;
    for (const [id, frame] of new Map(packed.map((each) => [identity(each), each]))) {
      if (this.unpacked.has(id)) continue;
      const cost = this.costs.get(id) ?? attempt(() => this.measure(frame));
      this.costs.set(id, cost);
      if (cost instanceof TaRasterError) throw cost;
      work += cost;
      checkLimit('texturePixels', work, this.reader.file);
    }
    this.work = work;
  }

  spriteParts(offset: number): SpritePart[] {
    let parts = this.sprites.get(offset);
    if (parts) return parts;
    const parent = this.readRecord(offset);
    const frames = this.parts(parent).map(({ frame }) => frame);
    // A part costs something even if it has no pixels.
    const work = frames.reduce((sum, frame) => sum + Math.max(this.measure(frame), 256), this.work);
    checkLimit('texturePixels', work, this.reader.file);
    this.work = work;
    parts = frames.map((frame) => this.spritePart(frame, frame !== parent && frame.blended));
    this.sprites.set(offset, parts);
    return parts;
  }

  private spritePart(frame: Stored, blended: boolean): SpritePart {
    const { width, height, originX, originY, key } = frame;
    if (!frame.runLength) {
      const pixels = this.view(frame);
      const coverage = new Uint8Array(pixels.length).fill(1);
      for (let at = pixels.indexOf(key); at >= 0; at = pixels.indexOf(key, at + 1)) coverage[at] = 0;
      return { width, height, originX, originY, pixels, coverage, blended };
    }
    // What is drawn comes out the same over any background.
    const [pixels, other] = [0, 1].map((background) => {
      const painted = new Uint8Array(width * height).fill(background);
      this.paint({ frame, x: 0, y: 0 }, painted, frame);
      return painted;
    });
    for (let at = 0; at < other.length; at++) other[at] = Number(other[at] === pixels[at]);
    return { width, height, originX, originY, pixels, coverage: other, blended };
  }

  private readRecord(at: number): Stored {
    const { reader } = this;
    reader.require(at, FRAME_BYTES, 'a frame');
    const { view } = reader;
    const width = view.getUint16(at, true);
    const height = view.getUint16(at + 2, true);
    checkLimit('textureSide', Math.max(width, height), reader.file);
    // A frame without pixels has no data, whatever its other fields say.
    const hasData = width * height > 0;
    const frame: Stored = {
      width,
      height,
      originX: view.getInt16(at + 4, true),
      originY: view.getInt16(at + 6, true),
      key: view.getUint8(at + 8),
      runLength: hasData && view.getUint8(at + 9) !== 0,
      subFrameCount: hasData ? view.getUint8(at + 10) : 0,
      blended: view.getUint8(at + 11) !== 0,
      dataAt: hasData ? view.getUint32(at + 16, true) : 0,
    };
    if (!isPacked(frame)) reader.require(frame.dataAt, width * height, "a frame's block of pixels");
    return frame;
  }

  private parts(parent: Stored): Part[] {
    if (parent.subFrameCount === 0) return [{ frame: parent, x: 0, y: 0 }];
    this.reader.require(parent.dataAt, parent.subFrameCount * 4, 'a list of sub-frames');
    return Array.from({ length: parent.subFrameCount }, (_, i) => {
      const frame = this.readRecord(this.reader.u32(parent.dataAt + i * 4));
      if (frame.subFrameCount > 0) {
        throw this.reader.malformed('a sub-frame has sub-frames of its own. Save the texture as one plain frame.');
      }
      return { frame, x: parent.originX - frame.originX, y: parent.originY - frame.originY };
    });
  }

  /** The work of unpacking, in pixels. Overlapping sub-frames and padded rows count too, though they take no memory. */
  private measure(parent: Stored): number {
    let painted = 0;
    for (const { frame } of this.parts(parent)) {
      painted += Math.max(
        frame.width * frame.height,
        frame.runLength ? runBytes(this.reader, frame.dataAt, frame.height) >> 2 : 0,
      );
    }
    return Math.max(painted, parent.width * parent.height);
  }

  private view({ dataAt, width, height }: Stored): Uint8Array {
    return this.reader.slice(dataAt, width * height);
  }

  private unpack(frame: Stored): Uint8Array {
    const id = identity(frame);
    let pixels = this.unpacked.get(id);
    if (pixels === undefined) {
      pixels = new Uint8Array(frame.width * frame.height).fill(frame.key);
      for (const part of this.parts(frame)) this.paint(part, pixels, frame);
      this.unpacked.set(id, pixels);
    }
    return pixels;
  }

  /** In a texture, a sub-frame that asks to be blended is painted solid. */
  private paint({ frame, x, y }: Part, pixels: Uint8Array, { width, height }: Stored): void {
    const { bytes } = this.reader;
    const [left, right] = [Math.max(x, 0), Math.min(x + frame.width, width)];
    let at = frame.dataAt;
    for (let row = y; row < Math.min(y + frame.height, height); row++) {
      const start = frame.runLength ? at + 2 : at;
      at = start + (frame.runLength ? this.reader.u16(at) : frame.width);
      if (row < 0 || left >= right) continue;
      const target = pixels.subarray(row * width + left, row * width + right);
      if (frame.runLength) paintRuns(bytes.subarray(start, at), target, x - left);
      else paintKeyed(bytes.subarray(start + left - x, at), target, frame.key);
    }
  }
}

/** The length of a frame's data that is stored as runs. */
export function runBytes(reader: ByteReader, dataAt: number, height: number): number {
  let end = dataAt;
  for (let y = 0; y < height; y++) end += 2 + reader.u16(end);
  reader.require(dataAt, end - dataAt, "a frame's block of pixels");
  return end - dataAt;
}

function isPacked(frame: Stored): boolean {
  return frame.runLength || frame.subFrameCount > 0;
}

/** Equal for frames that unpack to the same pixels. The origin matters only where it places sub-frames. */
function identity({ dataAt, width, height, key, subFrameCount, originX, originY }: Stored): string {
  return [dataAt, width, height, key, ...(subFrameCount > 0 ? [subFrameCount, originX, originY] : [])].join();
}

function paintKeyed(source: Uint8Array, target: Uint8Array, key: number): void {
  for (let x = 0; x < target.length; x++) if (source[x] !== key) target[x] = source[x];
}

/** Paints one row, from `start` ≤ 0. Only skips are transparent, and so is what a short row leaves out. */
function paintRuns(runs: Uint8Array, target: Uint8Array, start: number): void {
  let x = start;
  let at = 0;
  while (at < runs.length && x < target.length) {
    const command = runs[at++];
    if (command & 1) {
      x += command >> 1;
      continue;
    }
    const repeats = (command & 2) !== 0;
    for (let count = (command >> 2) + 1; count > 0 && at < runs.length; count--, x++) {
      if (x >= 0 && x < target.length) target[x] = runs[at];
      if (!repeats || count === 1) at++;
    }
  }
}

/** A frame that is `packed` is stored as runs. One with `subFrames` is stored as those, and its own pixels are unused. */
export type FrameToWrite = GafFrame & { subFrames?: readonly FrameToWrite[]; blended?: boolean };

/** Writes a GAF file that reads back as the same entries. A frame object that is given twice is stored once. */
export function writeGaf(
  entries: readonly { name: string; loops: boolean; frames(): readonly FrameToWrite[] }[],
): Uint8Array {
  const out = new ByteWriter();
  const offsets = new Map<FrameToWrite, number>();

  function addFrame(frame: FrameToWrite): number {
    const known = offsets.get(frame);
    if (known !== undefined) return known;
    const { width, height, originX, originY, key, packed, pixels, subFrames = [] } = frame;
    const at = out.length;
    offsets.set(frame, at);
    const record = out.reserve(FRAME_BYTES);
    for (const [i, field] of [width, height, originX, originY].entries()) record.setUint16(i * 2, field, true);
    record.setUint8(8, key);
    record.setUint8(9, Number(packed && subFrames.length === 0));
    record.setUint8(10, subFrames.length);
    record.setUint8(11, frame.blended ? 1 : 0);
    record.setUint32(16, out.length, true);
    const table = out.reserve(subFrames.length * 4);
    for (const [i, subFrame] of subFrames.entries()) table.setUint32(i * 4, addFrame(subFrame), true);
    if (subFrames.length === 0) out.add(packed ? packRows(frame) : pixels);
    return at;
  }

  const header = out.reserve(HEADER_BYTES + entries.length * 4);
  header.setUint32(0, VERSION, true);
  header.setUint16(4, entries.length, true);
  entries.forEach((entry, i) => {
    const frames = entry.frames();
    header.setUint32(HEADER_BYTES + i * 4, out.length, true);
    const record = out.reserve(ENTRY_BYTES + frames.length * FRAME_LINK_BYTES);
    record.setUint16(0, frames.length, true);
    record.setUint8(2, Number(entry.loops));
    new Uint8Array(record.buffer).set(nameBytes(entry.name, NAME_BYTES), NAME_AT);
    frames.forEach((frame, j) => {
      record.setUint32(ENTRY_BYTES + j * FRAME_LINK_BYTES, addFrame(frame), true);
      record.setUint16(ENTRY_BYTES + j * FRAME_LINK_BYTES + 4, frame.ticks, true);
    });
  });
  return out.bytes();
}

function packRows({ width, height, pixels, key }: GafImage): Uint8Array {
  const rows = Array.from({ length: height }, (_, y) => packRow(pixels.subarray(y * width, (y + 1) * width), key));
  return Uint8Array.from(rows.flatMap((row) => [row.length & 255, row.length >> 8, ...row]));
}

function packRow(row: Uint8Array, key: number): number[] {
  const packed: number[] = [];
  if (row.every((pixel) => pixel === key)) return packed;
  let x = 0;
  const advanceWhile = (most: number, goesOn: () => boolean): number => {
    const start = x++;
    while (x < row.length && x - start < most && goesOn()) x++;
    return x - start;
  };
  while (x < row.length) {
    const pixel = row[x];
    if (pixel === key) {
      packed.push((advanceWhile(127, () => row[x] === key) << 1) | 1);
    } else if (row[x + 1] === pixel) {
      packed.push(((advanceWhile(64, () => row[x] === pixel) - 1) << 2) | 2, pixel);
    } else {
      const count = advanceWhile(64, () => row[x] !== key && row[x] !== row[x + 1]);
      packed.push((count - 1) << 2, ...row.subarray(x - count, x));
    }
  }
  return packed;
}
