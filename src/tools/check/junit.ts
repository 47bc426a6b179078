import { unicodeEscape } from '../../diagnostics/words.js';
import { causeLines, changesText, failuresOf, type Outcome, stateOf, toleranceOf, warningLines } from './outcome.js';
import { type CheckResult, labelOf } from './result.js';

const MOST_CAUSES = 20;

/** XML 1.0 cannot hold these even as references: most controls, half a surrogate pair, and two non-characters. */
const FORBIDDEN = /[^\P{Cc}\t\n\r]|[\p{Cs}\ufffe\uffff]/gu;

export function escaped(text: string, special = /[&<>"\t\n\r]/g): string {
  return text
    .replace(FORBIDDEN, unicodeEscape)
    .replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

const content = (lines: string[]): string => escaped(lines.join('\n'), /[&<>\r]/g);

/**
 * A test case for each result. `strictWarnings` are those that fail the run; they get a case of their own, since some
 * services judge by this file alone.
 */
export function junitXml(outcome: Outcome, strictWarnings: string[]): string {
  const { title, results, commonCauses } = outcome;
  const failed = new Set(failuresOf(outcome));
  const errors = [...failed].filter(({ status }) => status === 'error').length;
  const extra = strictWarnings.length > 0 ? [warningsCase(strictWarnings)] : [];
  const failures = failed.size - errors + extra.length;
  return junitDocument({
    command: 'check',
    cases: [...results.map((result) => resultCase(result, failed.has(result), outcome.accept)), ...extra],
    counts: { failures, errors, skipped: results.filter(({ accepted }) => accepted).length },
    seconds: results.reduce((sum, { seconds = 0 }) => sum + seconds, 0),
    notes: [title, ...commonCauses.map(({ text }) => text), ...(outcome.notes ?? []), ...toleranceOf(outcome)],
  });
}

function resultCase(result: CheckResult, failed: boolean, accept: string | undefined): string {
  const { status, message, causes, warnings, acceptable, kind = 'picture', seconds = 0 } = result;
  const changed = result.changes?.length ? [`What changed: ${changesText(result.changes)}`] : [];
  const details = [message, ...changed, ...warningLines(warnings), ...causeLines(causes, MOST_CAUSES)];
  const head = { group: kind, name: labelOf(result), seconds };
  if (status === 'same' && result.pixels === 0 && !result.changes) return testCase(head);
  if (result.accepted) return testCase(head, `<skipped message="${escaped(message)}"/>`);
  if (!failed) return testCase(head, `<system-out>${content([stateOf(result), ...details])}</system-out>`);
  if (accept && acceptable) details.push(`To accept it, run: ${accept}`);
  return testCase(head, problem(status === 'error' ? 'error' : 'failure', status, message, details));
}

function warningsCase(warnings: string[]): string {
  const head = { group: 'source', name: 'no warning that fails the run', seconds: 0 };
  return testCase(head, problem('failure', 'warning', warnings[0], warnings));
}

interface TestSuite {
  command: string;
  /** Each from `testCase`. */
  cases: string[];
  counts: { failures: number; errors: number; skipped?: number };
  seconds: number;
  notes: string[];
}

export function junitDocument({ command, cases, counts, seconds, notes }: TestSuite): string {
  const attributes = Object.entries({ tests: cases.length, ...counts }).map(([name, count]) => `${name}="${count}"`);
  const totals = [...attributes, timeOf(seconds)].join(' ');
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="ta-raster" ${totals}>`,
    `  <testsuite name="ta-raster ${command}" ${totals}>`,
    ...cases,
    `    <system-out>${content(notes)}</system-out>`,
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}

const timeOf = (seconds: number): string => `time="${seconds.toFixed(3)}"`;

export function problem(element: string, type: string, message: string, details: string[]): string {
  return `<${element} type="${type}" message="${escaped(message)}">${content(details)}</${element}>`;
}

export function testCase(
  { group, name, seconds }: { group: string; name: string; seconds: number },
  inner?: string,
): string {
  const start = `    <testcase classname="ta-raster.${group}" name="${escaped(name)}" ${timeOf(seconds)}`;
  return inner === undefined ? `${start}/>` : `${start}>\n      ${inner}\n    </testcase>`;
}
