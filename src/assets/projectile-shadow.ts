import { readGaf } from '../formats/gaf.js';
import { foldCase } from '../formats/names.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Sprite } from '../model/traits.js';
import type { Report } from '../problems/finding.js';
import { checkLimit } from '../problems/limits.js';
import type { GameFiles } from './files/game-files.js';

export const EFFECTS = 'anims/fx.gaf';

/** The sprite that every projectile casts: frame 0 of the entry `shadow`. */
export function readProjectileShadow(files: GameFiles, report: Report): Sprite | undefined {
  const frame = files.readOptional(EFFECTS, report, (bytes, file) => {
    const entry = readGaf(bytes, file, report).find(({ name }) => foldCase(name) === 'shadow');
    const first = entry?.frames().at(0);
    if (first) checkReach(first, file);
    return first;
  });
  if (!frame) return undefined;
  const { width, height, originX, originY, key } = frame;
  return {
    width,
    height,
    originX,
    originY,
    pixels: frame.pixels.map((pixel) => (pixel === key ? TRANSPARENT : pixel)),
  };
}

/** The picture grows to hold the shadow, and so to span the way to a stray origin. */
function checkReach({ width, height, originX, originY }: Sprite, file: string): void {
  checkLimit('textureSide', Math.max(width + Math.abs(originX), height + Math.abs(originY)), file);
}
