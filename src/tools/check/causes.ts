import type { Comparison } from '../../analysis/compare/compare.js';
import { DIFFERENCE } from '../../analysis/compare/differences.js';
import { causeOf, EFFECT_WORDS, fillOf, partOf, thingText } from '../../analysis/inspect/pixel.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Thing } from '../../raster/image.js';
import type { FaceSample, Provenance } from '../../views/explain.js';
import { type Cause, type Evidence, isReshaped, type PictureResult, pictureResult, type Symptoms } from './result.js';

type Drawing = NonNullable<Evidence['drawing']>;
type Blame = Pick<PictureResult, 'causes'> & Symptoms;

/** Something that went into a pixel. */
interface Suspect {
  /** As it is shown; for a face, its piece, number and fill. */
  text: string;
  /** The texture or colour, which many faces may share. */
  fill: string;
  isTextured?: boolean;
}

interface Attribution {
  /** Largest first. Their pixels add up to those that differ. */
  causes: Cause[];
  /** The fills of textured faces that went into every differing pixel. */
  commonTextures: string[];
  textureSets?: string[][];
}

/** Differing pixels that have the same suspects. */
interface Group {
  suspects: Suspect[];
  pixels: number;
}

const MOST_CAUSES = 100;
const MOST_TEXTURE_SETS = 50;
const MANY_PIXELS = 1000;

const NOTHING = { actual: 'nothing is drawn here now', expected: 'ta-raster draws nothing here' };

const plain = (text: string): Suspect => ({ text, fill: text });

/** The verdict on a subject's picture, with what drew the pixels that differ. */
export function explainedResult(evidence: Evidence, subjectName: string): PictureResult {
  const { comparison, drawing } = evidence;
  const result = pictureResult(evidence);
  if (!comparison?.pixels || !drawing) return result;
  const { causes, ...symptoms } = blamePixels(comparison, drawing, subjectName);
  return { ...result, causes, symptoms: { ...result.symptoms, ...symptoms } };
}

function blamePixels(comparison: Comparison, drawing: Drawing, subjectName: string): Blame {
  const blame = attempt(() => trace(comparison, drawing, subjectName));
  if (!(blame instanceof TaRasterError)) return blame;
  return { causes: [{ pixels: comparison.pixels, text: `too large to explain: ${blame.message}` }] };
}

function trace(comparison: Comparison, { standsFor, explanation }: Drawing, subjectName: string): Blame {
  const { alignment, mask, pixels, counts, paletteChanged } = comparison;
  const { x: left, y: top } = alignment[standsFor];
  const suspectsIn = suspectFinder(subjectName);
  const groups = new Map<string, Group>();
  function groupOf(suspects: Suspect[]): Group {
    const key = suspects.map(({ text }) => text).join('\0');
    const group = groups.get(key) ?? { suspects, pixels: 0 };
    groups.set(key, group);
    return group;
  }
  const drawnAt = explanation.byFaces(
    (provenance) => ({
      group: groupOf(suspectsIn(provenance) ?? [plain(NOTHING[standsFor])]),
      lacksTexture: provenance.samples.some(({ fill }) => fill === 'missing-texture'),
      isLookedUp: wentThroughTables(provenance),
    }),
    isWholesale(comparison),
  );
  let lost = 0;
  let lookedUp = 0;
  for (let at = 0; at < mask.length; at++) {
    if (mask[at] === 0 || mask[at] === DIFFERENCE.palette) continue;
    const drawn = drawnAt((at % alignment.width) - left, Math.floor(at / alignment.width) - top);
    drawn.group.pixels++;
    if (drawn.lacksTexture && mask[at] === DIFFERENCE.color) lost++;
    if (drawn.isLookedUp) lookedUp++;
  }
  if (counts.palette > 0) groupOf([plain('the same index has another colour in the palette')]).pixels = counts.palette;
  const blame = { ...attribute([...groups.values()]), lostTextures: standsFor === 'actual' && lost * 2 > pixels };
  // The tables are computed from the palette when no layer has them, so our own indices can change with it.
  const followsPalette = standsFor === 'actual' && paletteChanged && counts.palette + lookedUp === pixels;
  return followsPalette ? { ...blame, recolored: true, onlyRecolored: true } : blame;
}

/** No one face is behind such a change, so it is not worth looking at every sample of a thumbnail's pixels. */
export const isWholesale = (comparison: Comparison): boolean =>
  comparison.pixels > MANY_PIXELS && isReshaped(comparison);

function wentThroughTables({ samples, effects }: Provenance): boolean {
  return effects.length > 0 || samples.some(({ shadeRow }) => shadeRow !== undefined);
}

/** A thumbnail has millions of samples and few faces, so each face is put into words once. */
function suspectFinder(subjectName: string): (provenance: Provenance) => Suspect[] | undefined {
  const known: Record<'own' | 'product', Suspect[][]> = { own: [], product: [] };
  function suspectOf(sample: FaceSample): Suspect {
    const { subject, pieceIndex, face } = sample;
    const isOwn = subject === subjectName;
    const pieces = isOwn ? known.own : known.product;
    pieces[pieceIndex] ??= [];
    pieces[pieceIndex][face] ??= {
      text: `${isOwn ? '' : `${subject}: `}${causeOf(sample)}`,
      fill: fillOf(sample),
      isTextured: sample.texture !== undefined,
    };
    return pieces[pieceIndex][face];
  }
  return ({ samples, effects, things }) => {
    if (things) return suspectsOnField(things, samples, effects.includes('shadow'));
    if (samples.length > 0) return [...new Set(samples.map(suspectOf))];
    return effects.length > 0 ? [plain(effects.map((effect) => EFFECT_WORDS[effect]).join(', '))] : undefined;
  };
}

/** Under a shadow, all but the last thing are what casts it. */
function suspectsOnField(things: Thing[], samples: FaceSample[], isShaded: boolean): Suspect[] {
  const suspects = things.flatMap((thing, at): Suspect[] => {
    const faces = samples.filter((sample) => sample.thing === thing);
    const castsShadow = isShaded && (at < things.length - 1 || at === 0);
    if (faces.length === 0) return [plain(`${castsShadow ? 'shadow of ' : ''}${thingText(thing)}`)];
    return faces.map((face) => ({
      text: `${thingText(thing)}: ${partOf(face, causeOf(face))}`,
      fill: fillOf(face),
      isTextured: face.texture !== undefined,
    }));
  });
  return [...new Map(suspects.map((suspect) => [suspect.text, suspect])).values()];
}

/** Puts each group's pixels down to its likeliest suspect. A group has at least one, and none twice. */
export function attribute(groups: Group[]): Attribution {
  const pixels = groups.reduce((sum, group) => sum + group.pixels, 0);
  const byFill = tally(groups, (suspects) => suspects.map(({ fill }) => fill));
  const byText = tally(groups, (suspects) => suspects.map(({ text }) => text));
  const blamed = tally(groups, (suspects) => [blame(suspects, byFill, byText)]);
  const common = (groups[0]?.suspects ?? []).filter(
    ({ fill, isTextured }) => isTextured && byFill.get(fill) === pixels,
  );
  return {
    causes: largestFirst(blamed),
    commonTextures: [...new Set(common.map(({ fill }) => fill))],
    textureSets: textureSetsOf(groups),
  };
}

function textureSetsOf(groups: Group[]): string[][] | undefined {
  const sets: string[][] = [];
  for (const { suspects } of groups.toSorted((a, b) => a.suspects.length - b.suspects.length)) {
    const textures = [...new Set(suspects.filter(({ isTextured }) => isTextured).map(({ fill }) => fill))];
    if (textures.length === 0 || sets.length > MOST_TEXTURE_SETS) return undefined;
    if (!sets.some((set) => set.every((texture) => textures.includes(texture)))) sets.push(textures);
  }
  return sets;
}

function tally(groups: Group[], keysOf: (suspects: Suspect[]) => string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { suspects, pixels } of groups)
    for (const key of new Set(keysOf(suspects))) counts.set(key, (counts.get(key) ?? 0) + pixels);
  return counts;
}

/**
 * A changed texture is in every pixel that it alters, and its neighbours are only in some. So a mixed pixel goes to
 * the fill with the most differing pixels, and then to that fill's face with the most. Fills that tie are all named.
 */
function blame(suspects: Suspect[], byFill: Map<string, number>, byText: Map<string, number>): string {
  if (suspects.length === 1) return suspects[0].text;
  const most = Math.max(...suspects.map(({ fill }) => byFill.get(fill) ?? 0));
  const likeliestLast = suspects
    .filter(({ fill }) => byFill.get(fill) === most)
    .sort((a, b) => (byText.get(a.text) ?? 0) - (byText.get(b.text) ?? 0) || (a.text < b.text ? 1 : -1));
  const faces = new Map(likeliestLast.map(({ fill, text }) => [fill, text]));
  return [...faces.values()].sort().join('; mixed with ');
}

function largestFirst(counts: Map<string, number>): Cause[] {
  const causes = [...counts]
    .map(([text, pixels]) => ({ pixels, text }))
    .sort((a, b) => b.pixels - a.pixels || (a.text < b.text ? -1 : 1));
  if (causes.length <= MOST_CAUSES) return causes;
  const rest = causes.splice(MOST_CAUSES - 1);
  return [
    ...causes,
    { pixels: rest.reduce((sum, { pixels }) => sum + pixels, 0), text: `${rest.length} smaller causes` },
  ];
}
