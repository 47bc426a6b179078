import { appendFileSync } from 'node:fs';
import type { Finding } from '../../diagnostics/finding.js';
import { printable } from '../../diagnostics/printer.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { withFile } from '../../host/io.js';
import { byImportance } from './groups.js';
import {
  causeLines,
  changedFiles,
  failuresOf,
  notable,
  type Outcome,
  stateOf,
  subjectsOf,
  toleranceOf,
  totalsOf,
  unseenChanges,
  warningLines,
} from './outcome.js';
import { type CheckResult, fails, labelOf } from './result.js';

/** GitHub drops a step's summary whole if it passes 1 MiB. */
const MOST_ROWS = 50;
const MOST_CHARACTERS = 600;
const MOST_CAUSES = 3;
const MOST_WARNINGS = 1;
const MOST_BYTES = 900_000;

export const isInJob = (): boolean => !!process.env.GITHUB_STEP_SUMMARY;

/** Adds Markdown to the job's page, under GitHub Actions. */
export function appendJobSummary(markdown: string): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (file) withFile('write', file, () => appendFileSync(file, markdown));
}

export const reportParagraph = (report: string): string => `\n${escaped(report)}\n`;

export function jobSummary(outcome: Outcome, strictWarnings: string[]): string {
  const { title, results, commonCauses, accept, notes = [] } = outcome;
  const failed = failuresOf(outcome).length > 0 || strictWarnings.length > 0;
  const files = changedFiles(results).map(
    ({ cause, results }) => `**${escaped(cause)}**: ${escaped(someOf(subjectsOf(results)))}`,
  );
  const paragraphs = [
    `### ta-raster check ${failed ? 'failed' : results.some(fails) ? 'found changes' : 'passed'}`,
    ...commonCauses.map(({ text }) => `**${escaped(text)}**`),
    ...[`${title}: ${totalsOf(outcome)}.`, ...notes, ...toleranceOf(outcome)].map(escaped),
    ...list('Changed files, with what each affects:', files),
    ...table(results),
    ...list('Changed, but showing in no view:', unseenChanges(outcome).map(escaped)),
    ...list(
      `By \`--strict\` or a rule set to error, the run fails on ${counted(strictWarnings.length, 'warning')}:`,
      strictWarnings.map(escaped),
    ),
    ...(accept ? ['To accept the changes, run this on your own machine and commit the goldens:', fenced(accept)] : []),
  ];
  return `\n${paragraphs.join('\n\n')}\n`;
}

/** GitHub shows only ten annotations of each severity, so this lists every finding that there is room for. */
export function lintSummary(totals: string, findings: Finding[], failed: boolean): string {
  let bytes = 0;
  const rows = findings
    .map(({ severity, rule, message }) => `| ${severity} | \`${rule}\` | ${escaped(message)} |`)
    .filter((row) => {
      bytes += Buffer.byteLength(row) + 1;
      return bytes <= MOST_BYTES;
    });
  const left = findings.length - rows.length;
  const paragraphs = [
    `### ta-raster lint ${failed ? 'failed' : 'passed'}`,
    escaped(totals),
    ...(rows.length > 0 ? [['| Severity | Rule | Finding |', '|---|---|---|', ...rows].join('\n')] : []),
    ...(left > 0 ? [`${left} more do not fit here. The step's log has them all.`] : []),
  ];
  return `\n${paragraphs.join('\n\n')}\n`;
}

function list(heading: string, items: string[]): string[] {
  const rows = items.slice(0, MOST_ROWS).map((item) => `- ${item}`);
  return items.length > 0 ? [heading, rows.join('\n'), ...more(items.length)] : [];
}

function table(all: CheckResult[]): string[] {
  const results = notable(all);
  if (results.length === 0) return [];
  const shown = new Set(byImportance(all).slice(0, MOST_ROWS));
  const rows = results
    .filter((result) => shown.has(result))
    .map((result) => {
      const details = [
        result.message,
        ...warningLines(result.warnings).slice(0, MOST_WARNINGS),
        ...causeLines(result.causes, MOST_CAUSES),
      ]
        .map(escaped)
        .join('<br>');
      return `| ${escaped(labelOf(result))} | ${stateOf(result)} | ${result.pixels} | ${details} |`;
    });
  const heading = ['| Picture | Status | Pixels | What differs |', '|---|---|--:|---|'];
  return [[...heading, ...rows].join('\n'), ...more(results.length)];
}

const more = (count: number): string[] => (count > MOST_ROWS ? [`${count - MOST_ROWS} more are not shown.`] : []);

/** Text from a mod must not become markup, a link, a mention or a new table cell. */
function escaped(text: string): string {
  const shown = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
  return printable(shown.replace(/\s+/g, ' ').trim())
    .replace(/[\\`*_[\]|~#$!@]|^[-+=]|:(?=\S)|(?<=^\d+)[.)]|(?<=www)\./gi, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

function fenced(command: string): string {
  const longest = Math.max(2, ...(command.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}sh\n${command}\n${fence}`;
}
