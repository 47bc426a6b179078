import { type FrameToWrite, writeGaf as writeEntries } from '../../src/formats/gaf.js';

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
  const made = new Map<GafFrameSpec, FrameToWrite>();
  function frameOf(spec: GafFrameSpec): FrameToWrite {
    const { width, height, pixels, ticks = USUAL_TICKS, originX = 0, originY = 0, key = USUAL_KEY } = spec;
    const storage = { packed: spec.storage === 'rle', subFrames: spec.subFrames?.map(frameOf) };
    const frame = made.get(spec) ?? { width, height, pixels, ticks, originX, originY, key, ...storage };
    made.set(spec, frame);
    return frame;
  }
  const bytes = writeEntries(
    entries.map(({ name, loops = true, frames }) => ({ name, loops, frames: () => frames.map(frameOf) })),
  );
  return Buffer.from(bytes.buffer);
}
