import type { Comparison } from './compare.js';

/** Something that went into a pixel. */
export interface Suspect {
  /** As it is shown; for a face, its piece, number and fill. */
  text: string;
  /** The texture or colour, which many faces may share. */
  fill: string;
}

export interface Cause {
  pixels: number;
  text: string;
}

export interface Attribution {
  /** Largest first. Their pixels add up to those that differ. */
  causes: Cause[];
  /** The fills that went into every differing pixel. */
  commonFills: string[];
}

/** Differing pixels that have the same suspects. */
interface Group {
  suspects: Suspect[];
  pixels: number;
}

const MOST_CAUSES = 100;

/**
 * Groups the differing pixels by what drew them. `suspectsAt` takes a point of the canvas and its `DIFFERENCE`, and
 * gives at least one suspect and none twice.
 */
export function attribute(
  { canvas, mask, pixels }: Comparison,
  suspectsAt: (x: number, y: number, difference: number) => Suspect[],
): Attribution {
  const bySuspects = new Map<string, Group>();
  for (let at = 0; at < mask.length; at++) {
    if (mask[at] === 0) continue;
    const suspects = suspectsAt(at % canvas.width, Math.floor(at / canvas.width), mask[at]);
    const key = suspects.map(({ text }) => text).join('\0');
    const group = bySuspects.get(key);
    if (group) group.pixels++;
    else bySuspects.set(key, { suspects, pixels: 1 });
  }
  const groups = [...bySuspects.values()];
  const byFill = tally(groups, (suspects) => suspects.map(({ fill }) => fill));
  const byText = tally(groups, (suspects) => suspects.map(({ text }) => text));
  const blamed = tally(groups, (suspects) => [blame(suspects, byFill, byText)]);
  return {
    causes: largestFirst(blamed),
    commonFills: [...byFill].filter(([, count]) => count === pixels).map(([fill]) => fill),
  };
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
