// The score as text, as JSON, as JUnit XML, and as the data of the report's page.

import { diffPicture } from '../../analysis/compare/diff-picture.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { escaped, junitDocument, problem, testCase } from '../check/junit.js';
import type { ComparisonReport, ReportEntry } from '../check/report.js';
import { type CaseResult, caseLine, type Excuse, failsRun, openCases, type RuleResult, type Status } from './score.js';

const MOST_NAMES = 12;

const withStatus = <T extends { status: Status }>(all: readonly T[], wanted: Status): T[] =>
  all.filter(({ status }) => status === wanted);

const namesOf = (rules: readonly RuleResult[]): string =>
  someOf(
    rules.map(({ rule }) => rule),
    MOST_NAMES,
  );

function scoreOf(rules: readonly RuleResult[]): Record<Status | 'total', number> {
  const [pass, fail, blocked, absent] = (['pass', 'fail', 'blocked', 'absent'] as const).map(
    (status) => withStatus(rules, status).length,
  );
  return { total: rules.length, pass, fail, blocked, absent };
}

/** As in "Score: 61 of 90 rules pass; 2 failed, 27 blocked. Of the 40 that … confirmed, 30 pass." */
function scoreLine(rules: readonly RuleResult[]): string {
  const { total, pass, fail, blocked, absent } = scoreOf(rules);
  const rest = [
    fail > 0 && `${fail} failed`,
    blocked > 0 && `${blocked} blocked`,
    absent > 0 && `${absent} absent`,
  ].filter(Boolean);
  const confirmed = scoreOf(rules.filter((rule) => rule.confirmed));
  return (
    `Score: ${pass} of ${total} rules pass${rest.length > 0 ? `; ${rest.join(', ')}` : ''}. ` +
    `Of the ${confirmed.total} that the real game has confirmed, ${confirmed.pass} pass.`
  );
}

const blockedBy = (rules: readonly RuleResult[], { rule }: RuleResult): RuleResult[] =>
  rules.filter((other) => other.blockedBy.includes(rule));

/** A wrong picture comes before a missing one, and its cause before what that blocks. */
const toFix = (rules: readonly RuleResult[]): RuleResult[] =>
  (['fail', 'blocked', 'absent'] as const).flatMap((status) => withStatus(rules.filter(failsRun), status));

/** The first rule to fix in full, and the other failures in a line each. */
export function summaryLines(rules: readonly RuleResult[]): string[] {
  const [first, ...others] = toFix(rules);
  const lines: string[] = [];
  if (first) {
    const blocked = blockedBy(rules, first);
    const details = [
      first.statement,
      first.evidence,
      ...openCases(first).map(caseLine),
      ...(first.blockedBy.length > 0 ? [`The cause may be ${someOf(first.blockedBy)}, which it needs.`] : []),
      ...(blocked.length > 0 ? [`It blocks ${counted(blocked.length, 'rule')}: ${namesOf(blocked)}.`] : []),
    ];
    lines.push(`Fix first: ${first.rule}`, ...details.map((line) => `  ${line}`));
  }
  const failed = withStatus(others, 'fail');
  if (failed.length > 0) lines.push('Then:');
  for (const each of failed) {
    const { rule, statement, confirmed } = each;
    const [{ mistake, message, comparison }] = openCases(each);
    const cause = mistake ?? (comparison ? undefined : message);
    lines.push(`  ${rule} (${confirmed ? '' : 'not '}confirmed): ${statement}${cause ? ` ${cause}` : ''}`);
  }
  return [...lines, ...notesOn(rules), scoreLine(rules)];
}

const EXCUSES: Record<Excuse, string> = {
  expected: 'as expected',
  recorded: 'as in the baseline',
  disputed: 'but disputed',
};

function notesOn(rules: readonly RuleResult[]): string[] {
  const open = rules.filter(failsRun);
  const excused = Object.entries(EXCUSES).map(
    ([excuse, words]) => [`Not right, ${words}`, rules.filter((rule) => rule.excuse === excuse)] as const,
  );
  const lists = {
    'Blocked, so not known to be right': withStatus(open, 'blocked'),
    'Absent, for lack of a picture': withStatus(open, 'absent'),
    ...Object.fromEntries(excused),
    'Passed, so --expect-fail is no longer needed': withStatus(rules, 'pass').filter((rule) => rule.expected),
  };
  return Object.entries(lists).flatMap(([label, some]) => (some.length > 0 ? `${label}: ${namesOf(some)}.` : []));
}

export function jsonOf(rules: readonly RuleResult[]): object {
  return {
    first: toFix(rules)[0]?.rule ?? null,
    score: scoreOf(rules),
    rules: rules.map(({ rule, status, message, cases, ...rest }) => ({
      ...{ rule, status, message, ...rest },
      cases: cases.map(({ name, status, pixels, message, mistake, recorded }) => ({
        name,
        status,
        pixels,
        message,
        mistake,
        recorded,
      })),
    })),
  };
}

/** A test case for each rule. What neither passes nor fails the run is skipped. */
export function junitXml(rules: readonly RuleResult[]): string {
  const secondsOf = (cases: CaseResult[]): number => cases.reduce((sum, { seconds }) => sum + seconds, 0);
  function ruleCase(rule: RuleResult): string {
    const { status, statement, message, excuse } = rule;
    const head = { group: 'conform', name: rule.rule, seconds: secondsOf(rule.cases) };
    if (status === 'pass') return testCase(head);
    if (!excuse) return testCase(head, problem('failure', status, statement, [message]));
    return testCase(head, `<skipped message="${status}, ${EXCUSES[excuse]}: ${escaped(message)}"/>`);
  }
  const failures = rules.filter(failsRun).length;
  return junitDocument({
    command: 'conform',
    cases: rules.map(ruleCase),
    counts: { failures, errors: 0, skipped: rules.length - failures - scoreOf(rules).pass },
    seconds: secondsOf(rules.flatMap(({ cases }) => cases)),
    notes: [scoreLine(rules)],
  });
}

/** The failures come in the order in which to fix them, and the blocked cases after those. */
export function reportOf(rules: readonly RuleResult[], folder: string): ComparisonReport {
  const groups = new Map<string, { cause: string }>();
  function groupOf({ rule, excuse }: RuleResult, { status, blockedBy }: CaseResult): ReportEntry['group'] {
    if (status === 'fail') return { cause: `${rule} fails${excuse ? `, ${EXCUSES[excuse]}` : ''}` };
    const cause = `Blocked by ${blockedBy[0]}`;
    return status === 'blocked' ? groups.set(cause, groups.get(cause) ?? { cause }).get(cause) : undefined;
  }
  const entriesOf = (some: readonly RuleResult[], status: Status): ReportEntry[] =>
    some.flatMap((rule) =>
      withStatus(rule.cases, status).map((each) => ({ ...entryOf(rule, each), group: groupOf(rule, each) })),
    );
  const [first] = toFix(rules);
  const advice = first ? [`Fix first: ${first.rule}.`] : [];
  return {
    title: `Conformance of ${folder}`,
    headline: [...advice, scoreLine(rules), ...notesOn(rules)],
    labels: { expected: 'Expected', actual: 'Yours' },
    isOrdered: true,
    entries: [
      ...entriesOf(
        rules.toSorted((a, b) => Number(failsRun(b)) - Number(failsRun(a))),
        'fail',
      ),
      ...entriesOf(rules, 'blocked'),
      ...entriesOf(rules, 'absent'),
      ...entriesOf(rules, 'pass'),
    ],
  };
}

function entryOf(rule: RuleResult, { name, status, pixels, message, mistake, comparison }: CaseResult): ReportEntry {
  if (status === 'pass') return { name, status: 'same', pixels, message: rule.statement, causes: [] };
  const pictures = comparison && { ...comparison.alignment, diff: diffPicture(comparison) };
  const facts = { Difference: mistake && message, Rule: rule.statement, Evidence: rule.evidence };
  const label = status === 'blocked' ? status : status === 'absent' ? 'skipped' : comparison ? 'changed' : 'error';
  return { name, status: label, pixels, message: mistake ?? message, facts, causes: [], ...pictures };
}
