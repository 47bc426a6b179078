import { type Picture, rgbaOf } from '../formats/picture.js';
import { whyByColor } from './comparison-message.js';
import type { Judgement } from './judgement.js';

/** What one result can tell of a cause that it shares with others. */
export interface Symptoms {
  lfsPointer?: boolean;
  /** Another renderer's folder lacks the picture. */
  absent?: boolean;
  /** The actual picture has no transparent pixel, where the expected one has. */
  opaqueGround?: boolean;
  /** Why colours were compared, though one picture has indices. */
  byColor?: string;
  /** The palette changed, and that shows. */
  recolored?: boolean;
  /** It can account for every pixel that differs. */
  onlyRecolored?: boolean;
  /** Most of the painted pixels have another colour. */
  repainted?: boolean;
  /** The size or the outline changed, which no colour or texture explains. */
  reshaped?: boolean;
  /** Most of the differing pixels were painted, and now show a texture that is not found. */
  lostTextures?: boolean;
  /** The textures that went into every differing pixel, as in "texture armbadge". */
  commonTextures?: string[];
}

/** A structure's fringe may mix to the transparent index, so new colours alone can move a few pixels of its outline. */
const FRINGE_SHARE = 0.05;

/** Those that the two pictures show without provenance. */
export function symptomsOf({ message, comparison }: Judgement): Symptoms {
  if (!comparison)
    return { lfsPointer: message.includes('Git LFS pointer'), absent: message.includes('no such picture') };
  const { canvas, comparedBy, counts, same, pixels } = comparison;
  const pictures = [canvas.expected.picture, canvas.actual.picture];
  const hasIndices = pictures.some(({ format }) => format === 'indexed');
  const byColor = comparedBy === 'color' && hasIndices ? whyByColor(canvas) : undefined;
  if (same || pixels === 0) return { byColor };
  const [before, after] = pictures;
  const resized = before.width !== after.width || before.height !== after.height;
  return {
    byColor,
    opaqueGround: counts.extra > 0 && paintedPixels(after) === after.width * after.height,
    recolored: counts.palette > 0,
    onlyRecolored: counts.palette === pixels,
    repainted: (counts.color + counts.palette) * 2 > paintedPixels(before),
    reshaped: resized || counts.extra + counts.missing > pixels * FRINGE_SHARE,
  };
}

function paintedPixels(picture: Picture): number {
  const colors = rgbaOf(picture);
  let count = 0;
  for (let alpha = 3; alpha < colors.length; alpha += 4) if (colors[alpha] !== 0) count++;
  return count;
}
