import { inflateSync, strFromU8 } from 'fflate';
import type { Point } from '../../formats/picture.js';
import { bytesOf } from '../widgets/png-pixels.js';

/** A rectangle's provenance. `steps` holds each pixel's position in `notes`, less that of the pixel before it. */
export interface PackedNotes extends Point {
  width: number;
  height: number;
  notes: string[][];
  steps: number[];
}

/** Gives the lines that explain a point of the canvas. */
export function unpackNotes(base64: string): (point: Point) => string[] {
  const { x, y, width, height, notes, steps }: PackedNotes = JSON.parse(strFromU8(inflateSync(bytesOf(base64))));
  const index = Int32Array.from(steps);
  for (let at = 1; at < index.length; at++) index[at] += index[at - 1];
  return (point) => {
    const [column, row] = [point.x - x, point.y - y];
    const note = column >= 0 && column < width && row >= 0 && row < height ? index[row * width + column] : 0;
    return note === 0 ? [] : notes[note];
  };
}
