// What the report's markup and its script share.
import type { Point } from '../../formats/picture.js';

/** What each colour of a diff picture means. Where the pictures agree, it is grey. */
export const DIFF_COLORS: Record<string, string> = {
  '#00ff00': 'extra paint',
  '#ff0000': 'missing paint',
  '#ff00ff': 'another colour',
  '#00ffff': 'another index, same colour',
  '#ffff00': 'same index, changed palette',
};

/** A rectangle's provenance. `steps` holds each pixel's position in `notes`, less that of the pixel before it. */
export interface PackedNotes extends Point {
  width: number;
  height: number;
  notes: string[][];
  steps: number[];
}
