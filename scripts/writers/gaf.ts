export interface GafFrameSpec {
  width: number;
  height: number;
  /** Top row first. Unused by a frame that has sub-frames. */
  pixels: Uint8Array;
  ticks?: number;
  originX?: number;
  originY?: number;
  /** The transparent index, which run-length storage skips. */
  key?: number;
  storage?: 'raw' | 'rle';
  subFrames?: readonly GafFrameSpec[];
}

export interface GafEntrySpec {
  name: string;
  loops?: boolean;
  frames: readonly GafFrameSpec[];
}

const USUAL_KEY = 9;
const USUAL_TICKS = 10;

/** Writes a GAF file. A frame object that is given twice is stored once. */
export function writeGaf(entries: readonly GafEntrySpec[]): Uint8Array {
  const header = Buffer.alloc(12 + entries.length * 4);
  header.writeUInt32LE(0x00010100, 0);
  header.writeUInt16LE(entries.length, 4);
  const parts: Uint8Array[] = [header];
  const frameOffsets = new Map<GafFrameSpec, number>();
  let length = header.length;

  function append(part: Uint8Array): number {
    parts.push(part);
    length += part.length;
    return length - part.length;
  }

  function appendFrame(frame: GafFrameSpec): number {
    const known = frameOffsets.get(frame);
    if (known !== undefined) return known;
    const record = frameRecord(frame);
    const at = append(record);
    frameOffsets.set(frame, at);
    record.writeUInt32LE(append(frameData(frame)), 16);
    return at;
  }

  function frameData(frame: GafFrameSpec): Uint8Array {
    if (frame.subFrames?.length) return new Uint8Array(Uint32Array.from(frame.subFrames, appendFrame).buffer);
    return frame.storage === 'rle' ? packRows(frame) : frame.pixels;
  }

  entries.forEach(({ name, loops = true, frames }, i) => {
    const record = Buffer.alloc(40 + frames.length * 8);
    header.writeUInt32LE(append(record), 12 + i * 4);
    record.writeUInt16LE(frames.length, 0);
    record[2] = loops ? 1 : 0;
    record.write(name, 8, 32, 'latin1');
    frames.forEach((frame, j) => {
      record.writeUInt32LE(appendFrame(frame), 40 + j * 8);
      record.writeUInt16LE(frame.ticks ?? USUAL_TICKS, 44 + j * 8);
    });
  });
  return Buffer.concat(parts);
}

function frameRecord(frame: GafFrameSpec): Buffer {
  const record = Buffer.alloc(24);
  record.writeUInt16LE(frame.width, 0);
  record.writeUInt16LE(frame.height, 2);
  record.writeInt16LE(frame.originX ?? 0, 4);
  record.writeInt16LE(frame.originY ?? 0, 6);
  record[8] = frame.key ?? USUAL_KEY;
  record[9] = frame.storage === 'rle' ? 1 : 0;
  record[10] = frame.subFrames?.length ?? 0;
  return record;
}

function packRows({ width, height, pixels, key = USUAL_KEY }: GafFrameSpec): Uint8Array {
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
