import { fileError, type TaRasterError } from '../problems/error.js';
import { checkPictureSize } from '../problems/limits.js';
import { readUint32 } from './png-chunks.js';

export const COLOR_TYPE = { grey: 0, rgb: 2, palette: 3, greyAlpha: 4, rgba: 6 } as const;

const LAYOUTS: Record<number, { channels: number; depths: number[] } | undefined> = {
  [COLOR_TYPE.grey]: { channels: 1, depths: [1, 2, 4, 8, 16] },
  [COLOR_TYPE.rgb]: { channels: 3, depths: [8, 16] },
  [COLOR_TYPE.palette]: { channels: 1, depths: [1, 2, 4, 8] },
  [COLOR_TYPE.greyAlpha]: { channels: 2, depths: [8, 16] },
  [COLOR_TYPE.rgba]: { channels: 4, depths: [8, 16] },
};

/** Each pass's first pixel and its steps: left, top, across, down. */
const WHOLE = [[0, 0, 1, 1]];
const INTERLACED = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** A grid of pixels that is stored as one run of rows. A PNG has one, or up to seven when interlaced. */
export interface Pass {
  left: number;
  top: number;
  across: number;
  down: number;
  columns: number;
  rows: number;
  /** Without the filter byte that leads each row. */
  rowBytes: number;
}

export interface PngHeader {
  width: number;
  height: number;
  depth: number;
  colorType: number;
  passes: Pass[];
}

export function damagedPng(file: string, problem: string): TaRasterError {
  return fileError('malformed', file, `the PNG is damaged: ${problem}. Restore the file or make it again.`);
}

export function readHeader(data: Uint8Array, file: string): PngHeader {
  const width = readUint32(data, 0);
  const height = readUint32(data, 4);
  const [depth, colorType, compression, filter, interlace] = data.subarray(8);
  const layout = LAYOUTS[colorType];
  if (data.length !== 13 || !layout?.depths.includes(depth) || compression !== 0 || filter !== 0 || interlace > 1) {
    throw damagedPng(file, 'its header describes no valid pixel format');
  }
  if (width === 0 || height === 0) throw damagedPng(file, `its size is ${width}×${height}`);
  checkPictureSize(width, height, file);
  const passes = (interlace ? INTERLACED : WHOLE).map(([left, top, across, down]): Pass => {
    const columns = Math.ceil((width - left) / across);
    const rows = Math.ceil((height - top) / down);
    return { left, top, across, down, columns, rows, rowBytes: Math.ceil((columns * layout.channels * depth) / 8) };
  });
  return { width, height, depth, colorType, passes: passes.filter(({ columns, rows }) => columns > 0 && rows > 0) };
}
