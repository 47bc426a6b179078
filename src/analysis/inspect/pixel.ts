import type { Subject } from '../../assets/subject.js';
import { usageError } from '../../diagnostics/error.js';
import { option } from '../../diagnostics/option-names.js';
import { colorText, indexText } from '../../diagnostics/words.js';
import type { Point } from '../../formats/picture.js';
import type { FullLook } from '../../look/look.js';
import { bandedOutput } from '../../output/output.js';
import type { Effect, Thing } from '../../raster/image.js';
import { explain, type FaceSample, type Provenance, provenanceOf } from '../../views/explain.js';

export interface PixelDescription extends Point, Provenance {
  /** The palette index; null in an RGBA picture. */
  index: number | null;
  /** As `#rrggbb`. */
  color: string;
  /** 0 is transparent and 255 opaque. */
  alpha: number;
}

/** One pixel of the picture that `render` gives for the look, counted from its top left corner. */
export function describePixelAt(subject: Subject, look: FullLook, { x, y }: Point): PixelDescription {
  const banded = bandedOutput(subject, look, 'png');
  const { picture, at } = banded ? { picture: banded.head, at: undefined } : explain(subject, look);
  const { width, height } = picture;
  if (x < 0 || y < 0 || x >= width || y >= height) {
    throw usageError(
      `${option('at')} ${x},${y} lies outside the picture of ${subject.name}, which is ${width}×${height}. ` +
        `Count from its top left corner: 0,0 to ${width - 1},${height - 1}.`,
    );
  }
  const probe = banded?.probe(x, y);
  const index = picture.format === 'indexed' ? (probe?.index ?? picture.pixels[y * width + x]) : null;
  const [colors, entry] =
    picture.format === 'indexed' ? [picture.palette, index ?? 0] : [picture.pixels, y * width + x];
  const rgba = colors.subarray(entry * 4, entry * 4 + 4);
  const provenance = at ? at(x, y) : provenanceOf(probe?.origin);
  return { x, y, index, color: colorText(rgba.subarray(0, 3)), alpha: rgba[3], ...provenance };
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

/** As in "unit armcv at 2148,660" or "tile 412". It is the same for every pixel of the thing. */
export function thingText(thing: Thing): string {
  if (thing.type === 'ground') return 'the plain';
  if (thing.type === 'fog') return 'fog';
  if (thing.type === 'minimap') return "the minimap's picture";
  if (thing.type === 'view') return 'the outline of the view';
  if (thing.type === 'sprite') return `sprite ${thing.name}`;
  if (thing.type === 'panel') return `the panel of page ${thing.page}`;
  if (thing.type === 'button')
    return `button ${thing.name} on page ${thing.page}, ${thing.gaf ? `from ${thing.gaf}` : 'without art'}`;
  if (thing.type === 'tile') return thing.tile === null ? 'no tile' : `tile ${thing.tile}`;
  if (thing.type === 'feature') return `feature ${thing.name} at cell ${thing.cell.join(',')}`;
  const words = { unit: 'unit', box: 'selection box of unit', bar: 'health bar of unit', flash: 'flash of' };
  const kind = thing.type in words ? words[thing.type as keyof typeof words] : thing.type;
  return `${kind} ${thing.name} at ${Math.floor(thing.x)},${Math.floor(thing.z)}`;
}

/** A sample's face, after the product's name if it is not the unit's own. */
export const partOf = (sample: FaceSample, text: string): string =>
  sample.thing && 'name' in sample.thing && sample.thing.name !== sample.subject ? `${sample.subject}: ${text}` : text;

/** A line for each thing on a battlefield and for each distinct sample of a pixel, and one for its effects. */
export function describePixel({ samples, effects, things }: Provenance): string[] {
  const mixesSubjects = samples.some(({ subject }) => subject !== samples[0].subject);
  const lines = things
    ? things.flatMap((thing) => [
        thing.type === 'tile'
          ? `${thingText(thing)}, at column ${thing.column} and row ${thing.row}`
          : thingText(thing),
        ...tallied(samples.filter((each) => each.thing === thing).map((each) => partOf(each, describeSample(each)))),
      ])
    : tallied(samples.map((each) => `${mixesSubjects ? `${each.subject}: ` : ''}${describeSample(each)}`));
  if (effects.length > 0) lines.push(`effects: ${effects.map((effect) => EFFECT_WORDS[effect]).join(', ')}`);
  return lines.length > 0 ? lines : [NOTHING_DRAWN];
}

function tallied(lines: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return [...counts].map(([line, count]) => (count > 1 ? `${line} (${count} samples)` : line));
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
