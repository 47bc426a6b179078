// The numbered discs that mark the start positions on a map's preview.

import type { StartPosition } from '../../formats/ota.js';
import type { Ground } from '../../game/battlefield/ground.js';
import { type Fit, layOver, toPreview } from '../preview.js';

/** Each digit is 5 rows of 3 dots, with a row in each octal digit. */
const DIGITS = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];

export function markStarts(pixels: Uint8Array, fit: Fit, starts: readonly StartPosition[], ground: Ground): void {
  const { width, height } = fit.canvas.box;
  const { target } = fit;
  const dot = Math.max(1, Math.round(Math.max(target.width, target.height) / 256));
  const radius = 5.5 * dot + 1;
  const lay = (x: number, y: number, grey: number, opacity: number): void => {
    if (opacity <= 0 || x < 0 || y < 0 || x >= width || y >= height) return;
    layOver(pixels, (y * width + x) * 4, grey, grey, grey, Math.min(opacity, 1));
  };
  // A mark at the edge moves inward, so that it can still be read.
  const inside = (at: number, side: number): number => Math.round(Math.max(radius, Math.min(at, side - radius)));

  for (const { number, x: worldX, z } of starts) {
    const point = toPreview(fit, { x: worldX, y: z - (Math.max(ground.at(worldX, z), 0) >> 1) });
    const [across, down] = [point.x - target.left, point.y - target.top];
    // One at the very top of a map shows above its first row, by half its height.
    const rise = (128 * target.height) / fit.source.height;
    if (across < 0 || across > target.width || down < -rise || down > target.height + rise) continue;
    const text = String(number);
    const [textWidth, textHeight] = [(text.length * 4 - 1) * dot, 5 * dot];
    const left = inside(point.x, width) - (textWidth >> 1);
    const top = inside(point.y, height) - (textHeight >> 1);
    const [middleX, middleY] = [left + textWidth / 2, top + textHeight / 2];

    for (let y = Math.floor(middleY - radius); y <= middleY + radius; y++) {
      for (let x = Math.floor(middleX - radius); x <= middleX + radius; x++) {
        const depth = radius - Math.hypot(x + 0.5 - middleX, y + 0.5 - middleY);
        lay(x, y, 0, depth);
        lay(x, y, 255, depth - (dot + 1) / 2);
      }
    }
    for (let y = 0; y < textHeight; y++) {
      for (let x = 0; x < textWidth; x++) {
        const [column, row] = [Math.floor(x / dot), Math.floor(y / dot)];
        const bit = column % 4 < 3 && (DIGITS[Number(text[column >> 2])] >> (14 - row * 3 - (column % 4))) & 1;
        if (bit) lay(left + x, top + y, 0, 1);
      }
    }
  }
}
