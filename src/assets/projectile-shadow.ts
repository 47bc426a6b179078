import { readGaf } from '../formats/gaf.js';
import { foldCase } from '../formats/names.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Sprite } from '../model/traits.js';
import type { Report } from '../problems/finding.js';
import type { GameFiles } from './files/game-files.js';

export const EFFECTS = 'anims/fx.gaf';

/** The sprite that every projectile casts: frame 0 of the entry `shadow`. */
export function readProjectileShadow(files: GameFiles, report: Report): Sprite | undefined {
  const frame = files.readOptional(EFFECTS, report, (bytes, file) => {
    const entry = readGaf(bytes, file, report).find(({ name }) => foldCase(name) === 'shadow');
    return entry?.frames().at(0);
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
