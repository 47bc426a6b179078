import type { LoadedSubject } from '../assets/subject.js';
import { usageError } from '../diagnostics/error.js';
import { colorText, indexText } from '../diagnostics/words.js';
import { type Point, rgbaOf } from '../formats/picture.js';
import type { Effect } from '../raster/image.js';
import { explain, type FaceSample, type Provenance } from '../render/explain.js';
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
  const rgba = rgbaOf(picture).subarray(offset * 4, offset * 4 + 4);
  const index = picture.format === 'indexed' ? picture.pixels[offset] : null;
  return { x, y, index, color: colorText(rgba.subarray(0, 3)), alpha: rgba[3], ...at(x, y) };
}

const NOTHING_DRAWN = 'nothing is drawn here';

export const EFFECT_WORDS: Record<Effect, string> = {
  filtered: 'anti-aliasing',
  construction: 'construction colours',
  outline: 'construction outline',
  water: 'water tint',
  cut: 'cut away',
  shadow: 'shadow',
  cloak: 'cloak',
};

/** As in "turret, face 12, texture armbadge not found (0xd1)". It is the same for every pixel of a face. */
export function causeOf(sample: FaceSample): string {
  return `${sample.piece || `piece ${sample.pieceIndex}`}, face ${sample.face}, ${fillOf(sample)}`;
}

/** The fill rule, with the texture or colour that it used. */
export function fillOf({ fill, texture, color }: FaceSample): string {
  if (fill === 'texture') return `texture ${texture}`;
  if (fill === 'missing-texture') return `texture ${texture || '""'} not found (${indexText(color)})`;
  return fill === 'color' ? `colour ${indexText(color)}` : 'no fill';
}

/** A line for each distinct sample of a pixel, and one for its effects. */
export function describePixel({ samples, effects }: Provenance): string[] {
  const counts = new Map<string, number>();
  const mixesSubjects = samples.some(({ subject }) => subject !== samples[0].subject);
  for (const sample of samples) {
    const line = `${mixesSubjects ? `${sample.subject}: ` : ''}${describeSample(sample)}`;
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  const lines = [...counts].map(([line, count]) => (count > 1 ? `${line} (${count} samples)` : line));
  if (effects.length > 0) lines.push(`effects: ${effects.map((effect) => EFFECT_WORDS[effect]).join(', ')}`);
  return lines.length > 0 ? lines : [NOTHING_DRAWN];
}

function describeSample(sample: FaceSample): string {
  const { frame, texel, color, shadeRow, key } = sample;
  return [
    causeOf(sample),
    frame !== undefined && frame > 0 && `frame ${frame}`,
    texel && `texel ${texel.u},${texel.v} (${indexText(color)})`,
    shadeRow !== undefined && `shade row ${shadeRow}`,
    key !== undefined && `key ${key}`,
  ]
    .filter(Boolean)
    .join(', ');
}
