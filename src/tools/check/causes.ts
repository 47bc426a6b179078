import type { Comparison } from '../../analysis/compare/compare.js';
import { DIFFERENCE } from '../../analysis/compare/differences.js';
import { causeOf, EFFECT_WORDS, fillOf, partOf, thingText } from '../../analysis/inspect/pixel.js';
import type { Subject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Thing } from '../../raster/image.js';
import type { FaceSample, Provenance } from '../../views/explain.js';
import { type Cause, type Evidence, isReshaped, type PictureResult, pictureResult } from './result.js';

type Drawing = NonNullable<Evidence['drawing']>;

interface Blame {
  causes: Cause[];
  /** The texture file, as shown to users, that went into nearly all the differing pixels. */
  textureFile?: string;
}

/** Something that went into a pixel. */
interface Suspect {
  /** As it is shown; for a face, its piece, number and fill. */
  text: string;
  /** The texture or colour, which many faces may share. */
  fill: string;
  textureFile?: string;
}

/** Differing pixels that have the same suspects. */
interface Group {
  suspects: Suspect[];
  pixels: number;
}

const MOST_CAUSES = 100;
const MANY_PIXELS = 1000;
/** Reflections and glow carry a texture's colours a little way past its faces. */
const NEARLY_ALL = 0.8;

const NOTHING = { actual: 'nothing is drawn here now', expected: 'ta-raster draws nothing here' };

const plain = (text: string): Suspect => ({ text, fill: text });

/** The verdict on a subject's picture, with what drew the pixels that differ. That takes longer than drawing it. */
export function explainedResult(evidence: Evidence, subject: Subject, evenWholesale = true): PictureResult {
  const { comparison, drawing } = evidence;
  const result = pictureResult(evidence);
  if (!comparison?.pixels || !drawing) return result;
  const isTraced = evenWholesale || !isWholesale(comparison);
  const { causes, textureFile }: Blame = isTraced ? blamePixels(comparison, drawing, subject.name) : { causes: [] };
  const shown = (!result.symptoms.reshaped && textureFile) || subject.file;
  // Another renderer's picture differs for reasons of its own.
  const suspect = subject.sources.find((file) => drawing.standsFor === 'actual' && file.shown === shown)?.path;
  return { ...result, causes, symptoms: { ...result.symptoms, suspect } };
}

function blamePixels(comparison: Comparison, drawing: Drawing, subjectName: string): Blame {
  const blame = attempt(() => trace(comparison, drawing, subjectName));
  if (!(blame instanceof TaRasterError)) return blame;
  return { causes: [{ pixels: comparison.pixels, text: `too large to explain: ${blame.message}` }] };
}

function trace(comparison: Comparison, { standsFor, explanation }: Drawing, subjectName: string): Blame {
  const { alignment, mask, counts } = comparison;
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
    (provenance) => groupOf(suspectsIn(provenance) ?? [plain(NOTHING[standsFor])]),
    isWholesale(comparison),
  );
  for (let at = 0; at < mask.length; at++) {
    if (mask[at] === 0 || mask[at] === DIFFERENCE.palette) continue;
    drawnAt((at % alignment.width) - left, Math.floor(at / alignment.width) - top).pixels++;
  }
  if (counts.palette > 0) groupOf([plain('the same index has another colour in the palette')]).pixels = counts.palette;
  return attribute([...groups.values()]);
}

/** No one face is behind such a change, so it is not worth looking at every sample of a thumbnail's pixels. */
export const isWholesale = (comparison: Comparison): boolean =>
  comparison.pixels > MANY_PIXELS && isReshaped(comparison);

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
      textureFile: sample.textureFile,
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
      textureFile: face.textureFile,
    }));
  });
  return [...new Map(suspects.map((suspect) => [suspect.text, suspect])).values()];
}

/** Puts each group's pixels down to its likeliest suspect. A group has at least one, and none twice. */
export function attribute(groups: Group[]): Blame {
  const pixels = groups.reduce((sum, group) => sum + group.pixels, 0);
  const byFill = tally(groups, (suspects) => suspects.map(({ fill }) => fill));
  const byText = tally(groups, (suspects) => suspects.map(({ text }) => text));
  const blamed = tally(groups, (suspects) => [blame(suspects, byFill, byText)]);
  const byFile = tally(groups, (suspects) => suspects.flatMap(({ textureFile }) => textureFile ?? []));
  const [[file, most] = ['', 0]] = [...byFile].sort((a, b) => b[1] - a[1]);
  return { causes: largestFirst(blamed), textureFile: most >= pixels * NEARLY_ALL ? file : undefined };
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
