import { appendFileSync, existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { attempt } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { type Printer, printable } from '../../diagnostics/printer.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { withFile } from '../../host/io.js';
import { isUnder, pathIn } from '../../host/places.js';
import {
  byImportance,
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

// What GitHub Actions shows of a run: the job's summary, and annotations beside files.

/** GitHub drops a step's summary whole if it passes 1 MiB. */
const MOST_ROWS = 50;
const MOST_CHARACTERS = 600;
const MOST_CAUSES = 3;
const MOST_WARNINGS = 1;
const MOST_BYTES = 900_000;

/** Adds Markdown to the job's page, under GitHub Actions. A failure to do so changes no verdict. */
export function appendJobSummary(markdown: () => string, printer?: Printer): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  const error = file && attempt(() => withFile('write', file, () => appendFileSync(file, markdown())));
  if (error) printer?.note(`The job summary is left out. ${error.message}`);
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

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

const escapeText = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** The workflow command by which GitHub Actions shows a finding beside its file, for `Terminal.command`. */
export function annotation({ rule, severity, message, file, line }: Finding, workspace: string): string {
  const place = file === undefined ? undefined : placeOf(file, workspace);
  const properties = Object.entries({ file: place?.path, line: place?.isItself && line, title: rule })
    .flatMap(([key, value]) => (value ? `${key}=${escapeProperty(String(value))}` : []))
    .join(',');
  return `${COMMANDS[severity]} ${properties}::${escapeText(`${message} [${rule}]`)}`;
}

/** A file in an archive is shown at the archive. One outside the workspace is in no commit, and has no place. */
function placeOf(file: string, workspace: string): { path: string; isItself: boolean } | undefined {
  let onDisk = resolve(file);
  while (!existsSync(onDisk) && dirname(onDisk) !== onDisk) onDisk = dirname(onDisk);
  return isUnder(onDisk, workspace)
    ? { path: pathIn(workspace, onDisk), isItself: onDisk === resolve(file) }
    : undefined;
}
