import { counted } from '../diagnostics/words.js';
import { type Cause, type CheckResult, fails, isTolerated, labelOf, type Status, type Symptoms } from './result.js';

/** What `check` or `diff` found. The terminal, the JSON, the report, JUnit and the job summary each tell it. */
export interface Outcome {
  /** What was compared with what. */
  title: string;
  results: CheckResult[];
  commonCauses: CommonCause[];
  maxPixels: number;
  /** The command that accepts the failures that can be accepted. */
  accept?: string;
}

const FAILURES: Status[] = ['changed', 'error', 'new', 'obsolete'];

/** All that is worth a look: failures first, then what was updated, then what only the tolerance let pass. */
export function notable(results: CheckResult[]): CheckResult[] {
  const failed = FAILURES.flatMap((wanted) => results.filter(({ status }) => status === wanted));
  return [...failed.filter(fails), ...failed.filter(({ updated }) => updated), ...results.filter(isTolerated)];
}

/** As in "changed", or after `--update`, "rewritten". */
export function stateOf({ status, updated }: CheckResult): string {
  if (!updated) return status;
  return status === 'obsolete' ? 'removed' : status === 'new' ? 'added' : 'rewritten';
}

/** As in "31 pixels: turret, face 12, texture armbadge". */
export function causeLines(causes: Cause[], most: number): string[] {
  const lines = causes.slice(0, most).map(({ pixels, text }) => `${counted(pixels, 'pixel')}: ${text}`);
  const rest = causes.slice(most).reduce((sum, { pixels }) => sum + pixels, 0);
  return rest > 0 ? [...lines, `${counted(rest, 'pixel')}: other causes`] : lines;
}

/** As in "7 same, 2 changed". */
export function totalsOf({ results }: Outcome): string {
  const states = results.map(stateOf);
  const totals = ['same', ...FAILURES, 'rewritten', 'added', 'removed'].flatMap((wanted) => {
    const count = states.filter((state) => state === wanted).length;
    return count === 0 ? [] : wanted === 'error' ? counted(count, 'error') : `${count} ${wanted}`;
  });
  return totals.join(', ') || 'this shard is empty';
}

export function toleranceOf({ results, maxPixels }: Outcome): string[] {
  if (maxPixels === 0) return [];
  const passed = counted(results.filter(isTolerated).length, 'picture');
  return [
    `A tolerance of ${counted(maxPixels, 'pixel')} a picture applies (--max-pixels); ${passed} passed only by it.`,
  ];
}

export function jsonOf({ results, commonCauses, maxPixels, accept }: Outcome): object {
  return {
    results: results.map(({ symptoms: _, acceptable: __, ...result }) => result),
    commonCauses: commonCauses.map(({ text }) => text),
    maxPixels,
    accept,
  };
}

/** One cause behind many failures. */
interface CommonCause {
  text: string;
  /** The failures of which nothing more needs saying. */
  explains: CheckResult[];
}

/**
 * Each failure goes to the first cause that fits it.
 * `lacksBaseGame`: no layer has a palette, and our drawings are what is judged.
 */
export function findCommonCauses(results: CheckResult[], lacksBaseGame = false, paletteGiven = false): CommonCause[] {
  let left = results.filter(({ status }) => status !== 'same');
  function take(fits: (symptoms: Symptoms) => boolean | undefined): CheckResult[] {
    const taken = left.filter(({ symptoms }) => fits(symptoms));
    left = left.filter(({ symptoms }) => !fits(symptoms));
    return taken;
  }
  const showsNoBase = ({ lostTextures, recolored, repainted }: Symptoms): boolean | undefined =>
    lacksBaseGame && (lostTextures || (!paletteGiven && (recolored || repainted)));
  return [
    lfsPointers(take(({ lfsPointer }) => lfsPointer)),
    absentPictures(take(({ absent }) => absent)),
    opaqueGround(take(({ opaqueGround }) => opaqueGround)),
    missingBaseGame(take(showsNoBase)),
    changedPalette(take(({ recolored }) => recolored)),
    lostTextures(take(({ lostTextures }) => lostTextures)),
    sharedTexture(left),
  ].filter((cause) => cause !== undefined);
}

const pictures = (results: CheckResult[]): string => counted(results.length, 'picture');

function lfsPointers(results: CheckResult[]): CommonCause | undefined {
  if (results.length < 2) return undefined;
  const advice = 'Run `git lfs pull`, or in GitHub Actions check out with `lfs: true`.';
  return { text: `${counted(results.length, 'file')} are Git LFS pointers, not PNGs. ${advice}`, explains: results };
}

function absentPictures(results: CheckResult[]): CommonCause | undefined {
  if (results.length < 2) return undefined;
  const text = `The --actual folder lacks ${pictures(results)}. Draw them, or name only the subjects that you have.`;
  return { text, explains: results };
}

function opaqueGround(results: CheckResult[]): CommonCause | undefined {
  if (results.length < 2) return undefined;
  const text = `${pictures(results)} have no transparent pixel, so their ground counts as paint. Give it alpha 0, or use the same --background on both sides.`;
  return { text, explains: [] };
}

function missingBaseGame(results: CheckResult[]): CommonCause | undefined {
  if (results.length === 0) return undefined;
  const text =
    `The base game seems to be missing: no layer has a palette, and ${pictures(results)} lost colours or textures. ` +
    'Give it with --game. For a machine that has no game, "ta-raster vendor" copies the part that is needed.';
  return { text, explains: results.length > 1 ? results.filter(({ symptoms }) => !symptoms.reshaped) : [] };
}

function changedPalette(results: CheckResult[]): CommonCause | undefined {
  if (results.length < 2) return undefined;
  const [first] = results;
  const alike = results.every(({ symptoms }) => symptoms.byColor === first.symptoms.byColor);
  const change = `${alike ? '' : `In ${labelOf(first)}, `}${first.symptoms.byColor}`;
  const text = `${change[0].toUpperCase()}${change.slice(1)}. That recolours ${pictures(results)}.`;
  return { text, explains: results.filter(({ symptoms }) => symptoms.onlyRecolored && !symptoms.reshaped) };
}

function lostTextures(results: CheckResult[]): CommonCause | undefined {
  if (results.length < 2) return undefined;
  const text = `${pictures(results)} lost textures that are now not found. If another game or mod has them, add it with --game.`;
  return { text, explains: [] };
}

function sharedTexture(results: CheckResult[]): CommonCause | undefined {
  const counts = new Map<string, number>();
  for (const { symptoms } of results)
    for (const texture of symptoms.commonTextures ?? []) counts.set(texture, (counts.get(texture) ?? 0) + 1);
  const [[texture, count] = ['', 0], [, nextCount] = ['', 0]] = [...counts].sort((a, b) => b[1] - a[1]);
  if (count < 2 || count === nextCount) return undefined;
  return { text: `${counted(count, 'picture')} differ only where ${texture} is drawn.`, explains: [] };
}
