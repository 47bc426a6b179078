// From a folder of another renderer's pictures to a status for each rule.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Comparison } from '../../analysis/compare/compare.js';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggestions.js';
import { someOf } from '../../diagnostics/words.js';
import { diskKey } from '../../host/file-names.js';
import { namesIn } from '../../host/io.js';
import { checkFolder } from '../../host/places.js';
import { readGolden } from '../../host/read-picture.js';
import { type Case, infoOf, RULES, type RuleInfo, type Suite } from './suite.js';
import { type CaseVerdict, judgeCase } from './verdict.js';

/** A rule has the first of these that one of its cases has. */
const STATUSES = ['fail', 'blocked', 'absent', 'pass'] as const;
export type Status = (typeof STATUSES)[number];

export interface CaseResult {
  name: string;
  status: Status;
  /** How many differ. */
  pixels: number;
  message: string;
  /** A sentence that names the likely cause. */
  mistake?: string;
  /** The failed rules that it needs, directly or through a blocked one. */
  blockedBy: string[];
  /** What a baseline keeps: `right`, `absent`, `unreadable`, or `wrong` with a checksum. */
  outcome: string;
  /** It is not right, but the baseline has this very outcome. */
  recorded?: boolean;
  comparison?: Comparison;
  seconds: number;
}

export interface RuleResult extends RuleInfo {
  status: Status;
  message: string;
  /** Whether `--expect-fail` names it. */
  expected: boolean;
  /** Why it does not fail the run, although it does not pass. */
  excuse?: Excuse;
  blockedBy: string[];
  cases: CaseResult[];
}

/** The `outcome` of each case, by its name. */
export type Outcomes = ReadonlyMap<string, string>;

export type Excuse = 'expected' | 'recorded' | 'disputed';

/** What may be other than right. */
export interface Allowances {
  expectFail?: readonly string[];
  baseline?: Outcomes;
  /** Disputed rules count too. */
  strict?: boolean;
}

export const failsRun = ({ status, excuse }: RuleResult): boolean => status !== 'pass' && !excuse;

/** The cases that are neither right nor as the baseline has them. */
export const openCases = ({ cases }: Pick<RuleResult, 'cases'>): CaseResult[] =>
  cases.filter(({ status, recorded }) => status !== 'pass' && !recorded);

export function withAllowances(
  rules: readonly RuleResult[],
  { expectFail = [], baseline, strict }: Allowances,
): RuleResult[] {
  return rules.map((rule) => {
    const expected = expectFail.includes(rule.rule);
    const cases = rule.cases.map((each) => ({
      ...each,
      recorded: each.status !== 'pass' && baseline?.get(each.name) === each.outcome,
    }));
    const holds = { disputed: rule.disputed && !strict, expected, recorded: openCases({ cases }).length === 0 };
    const excuse = rule.status === 'pass' ? undefined : (Object.keys(holds) as Excuse[]).find((each) => holds[each]);
    return { ...rule, expected, excuse, cases };
  });
}

export function checkRuleNames(names: readonly string[]): void {
  const known = RULES.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const advice = didYouMean(unknown, known) || ' The exported cases.json lists them.';
  throw usageError(`--expect-fail ${unknown}: there is no such rule.${advice}`);
}

export function scoreFolder(suite: Suite, folder: string): RuleResult[] {
  const files = picturesIn(folder, suite.cases);
  const judge: Judge = (each) => {
    const file = files.get(each);
    return file === undefined ? undefined : attempt(() => judgeCase(suite, each, readGolden(file)));
  };
  return scoreRules(suite.cases, judge);
}

/** Gives nothing for a case that has no picture. */
type Judge = (each: Case) => CaseVerdict | TaRasterError | undefined;

export function scoreRules(all: readonly Case[], judge: Judge): RuleResult[] {
  const results = new Map<string, RuleResult>();
  for (const rule of RULES) {
    const cases = all.filter((each) => each.rule === rule.name).map((each) => scoreCase(each, judge, results));
    const status = STATUSES.find((wanted) => cases.some((each) => each.status === wanted)) ?? 'pass';
    const blockedBy = status === 'blocked' ? [...new Set(cases.flatMap((each) => each.blockedBy))] : [];
    const info = infoOf(rule);
    const message = messageOf(info, status, blockedBy, cases);
    results.set(rule.name, { ...info, status, message, expected: false, blockedBy, cases });
  }
  return [...results.values()];
}

/** The file of each case that has one, in any letter case. */
function picturesIn(folder: string, cases: readonly Case[]): Map<Case, string> {
  if (!existsSync(folder))
    throw new TaRasterError('not-found', `--actual ${folder}: there is no such folder. Check the path.`);
  checkFolder('--actual', folder);
  const names = namesIn(folder);
  const files = new Map(
    cases.flatMap((each) => {
      const wanted = `${each.name}.png`;
      const name = names.includes(wanted) ? wanted : names.find((other) => diskKey(other) === wanted);
      return name === undefined ? [] : [[each, join(folder, name)] as const];
    }),
  );
  if (files.size > 0) return files;
  const advice = names.includes('cases.json')
    ? "This is the suite itself: give the folder of your renderer's pictures."
    : `Name each after its case in cases.json, as in ${cases[0].name}.png.`;
  throw new TaRasterError(
    'not-found',
    `--actual ${folder} has no picture of any case, so nothing was scored. ${advice}`,
  );
}

function scoreCase(each: Case, judge: Judge, earlier: Map<string, RuleResult>): CaseResult {
  const { name } = each;
  const start = performance.now();
  const verdict = judge(each);
  const seconds = (performance.now() - start) / 1000;
  const unseen = { name, pixels: 0, blockedBy: [], seconds };
  if (!verdict) return { ...unseen, status: 'absent', outcome: 'absent', message: `There is no ${name}.png.` };
  // No other rule explains a file that cannot be read.
  if (verdict instanceof TaRasterError)
    return { ...unseen, status: 'fail', outcome: 'unreadable', message: verdict.message };

  const { same, message, mistake, comparison, checksum } = verdict;
  const causes = (same ? [] : each.needs).flatMap((need) => {
    const { status, blockedBy } = earlier.get(need) as RuleResult;
    return status === 'fail' ? need : blockedBy;
  });
  const blockedBy = [...new Set(causes)];
  const status = same ? 'pass' : blockedBy.length > 0 ? 'blocked' : 'fail';
  const outcome = same ? 'right' : `wrong ${checksum}`;
  return { name, status, outcome, pixels: comparison.pixels, message, mistake, comparison, blockedBy, seconds };
}

/** As in "rounding.png: This is what … gives. 40 pixels differ: …". */
export const caseLine = ({ name, mistake, message }: CaseResult): string =>
  [`${name}.png:`, mistake ?? [], message].flat().join(' ');

function messageOf(info: RuleInfo, status: Status, blockedBy: string[], cases: CaseResult[]): string {
  const deciding = cases.filter((each) => each.status === status);
  const mistakes = [...new Set(deciding.flatMap(({ mistake }) => mistake ?? []))];
  const findings = {
    pass: [],
    fail: deciding.map(caseLine),
    blocked: [`It differs, but so does what it needs: ${someOf(blockedBy)}.`, ...mistakes],
    absent: deciding.map(({ message }) => message),
  };
  return [info.statement, info.evidence, ...findings[status]].join(' ');
}
