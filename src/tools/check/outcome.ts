import { groupBy } from '../../assets/names.js';
import { type Finding, isWarning } from '../../diagnostics/finding.js';
import { counted } from '../../diagnostics/words.js';
import { type Cause, type CheckResult, fails, isTolerated, labelOf, type Status, type Symptoms } from './result.js';

/** What `check` or `diff` found. The terminal, the JSON, the report, JUnit and the job summary each show it. */
export interface Outcome {
  /** What was compared with what. */
  title: string;
  results: CheckResult[];
  commonCauses: CommonCause[];
  maxPixels: number;
  /** The command that accepts the failures that can be accepted. */
  accept?: string;
  /** What else to know about the run. */
  notes?: string[];
  /** In a review, pictures may differ. */
  allowsChanges?: boolean;
}

export const failuresOf = ({ results, allowsChanges }: Outcome): CheckResult[] =>
  results.filter((result) => fails(result) && !(allowsChanges && isChange(result)));

const isChange = ({ status, against }: CheckResult): boolean =>
  against !== undefined && status !== 'error' && status !== 'skipped';

/** Whether to offer `--update`. */
export const canAccept = (results: CheckResult[], commonCauses: CommonCause[]): boolean =>
  results.some((result) => fails(result) && result.acceptable) && !commonCauses.some(({ isFault }) => isFault);

const FAILURES: Status[] = ['changed', 'error', 'new', 'obsolete', 'kept', 'skipped'];
/** A picture that is lost outright is worse than any change to one. */
const WORST_FIRST: Status[] = ['error', 'kept', 'changed', 'new', 'obsolete', 'skipped', 'same'];

/** All that is worth a look: failures, then what was updated, then what only the tolerance let pass, each worst first. */
export function notable(results: CheckResult[]): CheckResult[] {
  const ranked = results.toSorted(
    (a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status) || b.pixels - a.pixels,
  );
  return [...ranked.filter(fails), ...ranked.filter(({ updated }) => updated), ...ranked.filter(isTolerated)];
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

export const warningLines = (warnings: Finding[]): string[] =>
  warnings.filter(isWarning).map(({ message, rule }) => `Warning: ${message} [${rule}]`);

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

export function jsonOf({ results, commonCauses, maxPixels, accept, notes = [] }: Outcome): object {
  return {
    results: results.map(({ symptoms: _s, acceptable: _a, label: _l, seconds: _t, ...result }) => result),
    commonCauses: commonCauses.map(({ text }) => text),
    maxPixels,
    accept,
    notes: notes.length > 0 ? notes : undefined,
  };
}

/** One cause behind many failures. */
interface CommonCause {
  text: string;
  /** The failures of which nothing more needs saying. */
  explains: CheckResult[];
  /** A few words for it, and all the failures that the report lists under them. */
  name?: string;
  touches?: CheckResult[];
  /** Accepting the new pictures would only hide it. */
  isFault?: boolean;
}

const MOST_DAMAGED_FILES = 10;

/** Each failure goes to the first cause that fits it. */
export function findCommonCauses(results: CheckResult[]): CommonCause[] {
  const damage = damagedFiles(results);
  const damaged = new Set(damage.flatMap(({ explains }) => explains));
  let left = results.filter((result) => result.status !== 'same' && !damaged.has(result));
  function take(
    name: string,
    fits: (symptoms: Symptoms) => boolean | undefined,
    tell: (taken: CheckResult[]) => CommonCause | undefined,
  ): CommonCause | undefined {
    const touches = left.filter(({ symptoms }) => fits(symptoms));
    left = left.filter(({ symptoms }) => !fits(symptoms));
    const cause = tell(touches);
    return cause && { ...cause, name, touches };
  }
  return [
    ...damage,
    take('Git LFS pointers', ({ lfsPointer }) => lfsPointer, lfsPointers),
    take('absent pictures', ({ absent }) => absent, absentPictures),
    take('an opaque ground', ({ opaqueGround }) => opaqueGround, opaqueGround),
    take('the palette', ({ recolored }) => recolored, changedPalette),
    take('textures that are not found', ({ lostTextures }) => lostTextures, lostTextures),
    sharedTexture(left),
  ].filter((cause) => cause !== undefined);
}

function damagedFiles(results: CheckResult[]): CommonCause[] {
  const byFault = groupBy(results, ({ symptoms }) => symptoms.damage);
  return [...byFault].slice(0, MOST_DAMAGED_FILES).map(([name, touches]) => {
    const text = `${pictures(touches)} cannot be trusted, for the warning ${name}. Fix that before you accept any change.`;
    return { text, name, touches, explains: [], isFault: true };
  });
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
