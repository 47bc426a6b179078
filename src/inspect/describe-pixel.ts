import type { LoadedSubject } from '../assets/subject.js';
import { usageError } from '../diagnostics/error.js';
import { type Point, rgbaOf } from '../formats/picture.js';
import { explain, type Provenance } from '../render/explain.js';
import type { FullLook } from '../render/look.js';

export interface PixelDescription extends Point, Provenance {
  /** The palette index; null in an RGBA picture. */
  index: number | null;
  /** As `#rrggbb`. */
  color: string;
  /** 0 is transparent and 255 opaque. */
  alpha: number;
}

/** One pixel of the picture that `render` gives for the look, counted from its top left corner. */
export function describePixelAt(subject: LoadedSubject, look: FullLook, { x, y }: Point): PixelDescription {
  const { picture, at } = explain(subject, look);
  const { width, height } = picture;
  if (x < 0 || y < 0 || x >= width || y >= height) {
    throw usageError(
      `--at ${x},${y} lies outside the picture of ${subject.name}, which is ${width}×${height}. ` +
        `Count from its top left corner: 0,0 to ${width - 1},${height - 1}.`,
    );
  }
  const offset = y * width + x;
  const rgba = Buffer.from(rgbaOf(picture).subarray(offset * 4, offset * 4 + 4));
  const index = picture.format === 'indexed' ? picture.pixels[offset] : null;
  return { x, y, index, color: `#${rgba.toString('hex', 0, 3)}`, alpha: rgba[3], ...at(x, y) };
}
