import { attribute, type Suspect } from '../../compare/causes.js';
import type { Comparison } from '../../compare/compare.js';
import { DIFFERENCE } from '../../compare/differences.js';
import type { Symptoms } from '../../compare/symptoms.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { causeOf, EFFECT_WORDS, fillOf } from '../../inspect/pixel.js';
import type { FaceSample, Provenance } from '../../render/explain.js';
import type { Evidence, Verdict } from './check-result.js';

type Drawing = NonNullable<Evidence['drawing']>;
type Blame = Pick<Verdict, 'causes'> & Symptoms;

const NOTHING = { actual: 'nothing is drawn here now', expected: 'ta-raster draws nothing here' };

const plain = (text: string): Suspect => ({ text, fill: text });

/** Says what drew the differing pixels. */
export function blamePixels(comparison: Comparison, drawing: Drawing, subjectName: string): Blame {
  const blame = attempt(() => trace(comparison, drawing, subjectName));
  if (!(blame instanceof TaRasterError)) return blame;
  return { causes: [{ pixels: comparison.pixels, text: `too large to explain: ${blame.message}` }] };
}

function trace(comparison: Comparison, { side, explanation }: Drawing, subjectName: string): Blame {
  const { x: left, y: top } = comparison.canvas[side];
  const suspectsIn = suspectFinder(subjectName);
  let lost = 0;
  let lookedUp = 0;
  const { causes, commonFills } = attribute(comparison, (x, y, difference) => {
    if (difference === DIFFERENCE.palette) return [plain('the same index has another colour in the palette')];
    const provenance = explanation.at(x - left, y - top);
    if (difference === DIFFERENCE.color && provenance.samples.some(({ fill }) => fill === 'missing-texture')) lost++;
    if (wentThroughTables(provenance)) lookedUp++;
    return suspectsIn(provenance) ?? [plain(NOTHING[side])];
  });
  const commonTextures = commonFills.filter((fill) => fill.startsWith('texture '));
  const { pixels, counts, paletteChanged } = comparison;
  const blame = { causes, commonTextures, lostTextures: side === 'actual' && lost * 2 > pixels };
  // The tables are computed from the palette when no layer has them, so our own indices can change with it.
  const followsPalette = side === 'actual' && paletteChanged && counts.palette + lookedUp === pixels;
  return followsPalette ? { ...blame, recolored: true, onlyRecolored: true } : blame;
}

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
    pieces[pieceIndex][face] ??= { text: `${isOwn ? '' : `${subject}: `}${causeOf(sample)}`, fill: fillOf(sample) };
    return pieces[pieceIndex][face];
  }
  return ({ samples, effects }) => {
    if (samples.length > 0) return [...new Set(samples.map(suspectOf))];
    return effects.length > 0 ? [plain(effects.map((effect) => EFFECT_WORDS[effect]).join(', '))] : undefined;
  };
}
