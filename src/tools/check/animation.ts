// A change of movement, as one animated PNG. Two would not keep time with each other.

import { orNothing } from '../../diagnostics/error.js';
import { sameBytes } from '../../formats/bytes.js';
import { type Picture, rgbaOf } from '../../formats/picture.js';
import type { FullLook } from '../../look/look.js';
import { type Box, union } from '../../raster/box.js';
import { renderLook } from '../../views/render.js';
import type { Pair } from './search.js';

const GAP = 8;
const MOST_PIXELS = 16_000_000;

/** Each frame has the old side on the left. Undefined if nothing moves, or if it is too large. */
export function sideBySide(pair: Pair, look: FullLook): Picture[] | undefined {
  const sides = orNothing(() => pair.map((subject) => renderLook(subject, look).pictures));
  if (!sides) return undefined;
  if (sides.every((frames) => frames.every(({ pixels }) => sameBytes(pixels, frames[0].pixels)))) return undefined;
  const boxes = sides.map(([first]) => boxOf(first));
  const cell = union(boxes[0], boxes[1]);
  const [width, height] = [2 * cell.width + GAP, cell.height];
  if (width * height * sides[0].length > MOST_PIXELS) return undefined;

  return sides[0].map((_, frame) => {
    const pixels = new Uint8Array(width * height * 4);
    for (const [side, box] of boxes.entries()) {
      const colors = rgbaOf(sides[side][frame]);
      const corner = (box.top - cell.top) * width + box.left - cell.left + side * (cell.width + GAP);
      const rowBytes = box.width * 4;
      for (let y = 0; y < box.height; y++)
        pixels.set(colors.subarray(y * rowBytes, (y + 1) * rowBytes), (corner + y * width) * 4);
    }
    return { format: 'rgba', width, height, pixels, warnings: [] };
  });
}

const boxOf = ({ width, height, hotspot = { x: 0, y: 0 } }: Picture): Box => ({
  left: -hotspot.x,
  top: -hotspot.y,
  width,
  height,
});
