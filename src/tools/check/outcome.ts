import { type Finding, isWarning } from '../../diagnostics/finding.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { groupBy } from '../../model/group-by.js';
import type { Change } from './inputs.js';
import {
  type Cause,
  type CheckResult,
  fails,
  isTolerated,
  labelOf,
  type Status,
  type Symptoms,
  showsNowhere,
} from './result.js';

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
  /** In a review: the changed files that are to blame for no result. */
  unseenFiles?: string[];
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

export function jsonOf(outcome: Outcome): object {
  const { results, commonCauses, maxPixels, accept, notes = [], unseenFiles } = outcome;
  return {
    changedFiles: changedFiles(results).map(({ cause, results }) => ({ file: cause, subjects: subjectsOf(results) })),
    results: results.map(
      ({ symptoms: _s, acceptable: _a, label: _l, seconds: _t, pngs: _p, sight, changes, ...result }) => ({
        ...result,
        changes: changes && [...new Set(changes.map(({ file, part = file }) => part))],
        changedFiles: changes && filesOf(changes),
        view: sight?.name,
      }),
    ),
    unseenFiles,
    commonCauses: commonCauses.map(({ text }) => text),
    maxPixels,
    accept,
    notes: notes.length > 0 ? notes : undefined,
  };
}

export const filesOf = (changes: readonly Change[]): string[] => [...new Set(changes.map(({ file }) => file))];

/** As in "objects3d/tank.3do, textures/arm.gaf (texture badge)". */
export function changesText(changes: readonly Change[]): string {
  const texts = [...groupBy(changes, ({ file }) => file)].map(([file, own]) => {
    const parts = own.flatMap(({ part }) => part ?? []);
    return parts.length > 0 ? `${file} (${someOf(parts, 3)})` : file;
  });
  return someOf(texts);
}

/** Each once, however many looks it has. */
export const subjectsOf = (results: readonly CheckResult[]): string[] => [
  ...new Set(results.map(({ name, kind = 'unit' }) => (kind === 'unit' ? name : `${name} (${kind})`))),
];

export interface CauseGroup {
  /** A changed file, or a few words. */
  cause: string;
  /** Worst first. */
  results: CheckResult[];
}

/** Each changed file with the results that it affects, the widest first. A result is under each of its files. */
export const changedFiles = (results: CheckResult[]): CauseGroup[] =>
  groupsOf(notable(results), ({ changes = [] }) => filesOf(changes));

function groupsOf(results: CheckResult[], causesOf: (result: CheckResult) => string[]): CauseGroup[] {
  const pairs = results.flatMap((result) => causesOf(result).map((cause) => ({ cause, result })));
  return [...groupBy(pairs, ({ cause }) => cause)]
    .map(([cause, own]) => ({ cause, results: own.map(({ result }) => result) }))
    .sort((a, b) => b.results.length - a.results.length);
}

/** As in "scripts/tank.cob, in tank": the changed files that show in no view of any subject. */
export function unseenChanges({ results, unseenFiles = [] }: Outcome): string[] {
  const seen = new Set(changedFiles(results).map(({ cause }) => cause));
  const unseen = groupsOf(results.filter(showsNowhere), ({ changes = [] }) =>
    filesOf(changes).filter((file) => !seen.has(file)),
  );
  return [...unseen.map(({ cause, results }) => `${cause}, in ${someOf(subjectsOf(results))}`), ...unseenFiles];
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
  const isAll = ({ changes, symptoms }: CheckResult): boolean =>
    changes ? changes.every(({ file }) => file.startsWith('palettes/')) : !symptoms.reshaped;
  return { text, explains: results.filter(isAll) };
}

type Caused = Pick<Outcome, 'results' | 'commonCauses'>;

/** The widest first. Every result that did not pass is in one group at least, and in one for each changed file. */
export function groupByCause({ results, commonCauses }: Caused): CauseGroup[] {
  const common = new Map(commonCauses.flatMap(({ name, touches = [] }) => touches.map((result) => [result, name])));
  const failures = notable(results).filter(({ status }) => status !== 'same');
  return groupsOf(failures, (result) =>
    result.changes?.length ? filesOf(result.changes) : [common.get(result) ?? otherCause(result)],
  );
}

const NO_FILE = 'No file has changed: the look, the golden or the version of ta-raster has';
const BY_STATUS: Record<string, string> = { new: 'added', obsolete: 'removed' };

function otherCause({ status, message, changes, against, symptoms: { suspect } }: CheckResult): string {
  if (status !== 'changed') return BY_STATUS[status] ?? message;
  if (against !== undefined) return 'a setting, or a file outside the layers';
  return changes ? NO_FILE : suspect ? `probably ${suspect}` : 'other pixels';
}

/** Each failure with the cause that it shares with the fewest others, the rarest first. */
export function byRarestCause(outcome: Caused): Map<CheckResult, CauseGroup> {
  const rarest = new Map<CheckResult, CauseGroup>();
  for (const group of groupByCause(outcome).sort((a, b) => a.results.length - b.results.length))
    for (const result of group.results) if (!rarest.has(result)) rarest.set(result, group);
  return rarest;
}

/** This many of the worst come first, and then the worst of each cause. */
const WORST = 15;

/** The order in which to spend limited room: a small change with a cause of its own is not lost among large ones. */
export function byImportance(results: CheckResult[]): CheckResult[] {
  const ranked = notable(results).filter(({ stack }) => !stack);
  const groups = groupByCause({ results: ranked, commonCauses: findCommonCauses(ranked) });
  const changed = ranked.filter(({ status }) => status === 'changed');
  return [...new Set([...changed.slice(0, WORST), ...groups.map((group) => group.results[0]), ...changed, ...ranked])];
}
