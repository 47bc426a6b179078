import { sameBytes } from './byte-views.js';
import { type Picture, rgbaOf } from './picture.js';
import { checkAnimation } from './picture-check.js';
import { type Chunk, joinChunks, writeUint32 } from './png-chunks.js';
import { leadingChunks, packPixels } from './png-write.js';
import { TICKS_PER_SECOND } from './ticks.js';

/** An animated PNG that loops for ever. A program that knows only still PNGs shows the first frame. */
export function encodeApng(frames: Picture[], ticksPerFrame: number): Uint8Array {
  checkAnimation(frames, ticksPerFrame, 0xffff);
  const [first, ...rest] = inOneFormat(frames);
  // The count of plays, which follows the count of frames, stays 0.
  const animation = new Uint8Array(8);
  writeUint32(animation, 0, frames.length);
  return joinChunks([
    ...leadingChunks(first),
    { type: 'acTL', data: animation },
    frameControl(0, first, ticksPerFrame),
    { type: 'IDAT', data: packPixels(first) },
    ...rest.flatMap((frame, i) => [frameControl(2 * i + 1, frame, ticksPerFrame), frameData(2 * i + 2, frame)]),
  ]);
}

/** A file has one palette, so frames that do not share one become RGBA. */
function inOneFormat(frames: Picture[]): Picture[] {
  const [first] = frames;
  const sharesPalette = (frame: Picture): boolean =>
    first.format === 'indexed' && frame.format === 'indexed' && sameBytes(first.palette, frame.palette);
  if (frames.every(sharesPalette)) return frames;
  return frames.map((frame) => ({ ...frame, format: 'rgba', pixels: rgbaOf(frame) }));
}

/** The fields left at 0 put the frame over the whole canvas, and make it replace the last, alpha included. */
function frameControl(sequence: number, { width, height }: Picture, ticks: number): Chunk {
  const data = Buffer.alloc(26);
  data.writeUInt32BE(sequence, 0);
  data.writeUInt32BE(width, 4);
  data.writeUInt32BE(height, 8);
  data.writeUInt16BE(ticks, 20);
  data.writeUInt16BE(TICKS_PER_SECOND, 22);
  return { type: 'fcTL', data };
}

function frameData(sequence: number, frame: Picture): Chunk {
  const data = Buffer.concat([Buffer.alloc(4), packPixels(frame)]);
  data.writeUInt32BE(sequence, 0);
  return { type: 'fdAT', data };
}
