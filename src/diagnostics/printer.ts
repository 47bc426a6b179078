import { type Finding, isWarning } from './finding.js';
import { someOf, unicodeEscape } from './words.js';

/** Where a feature reports on its run. The command line's `Terminal` is one, and says what each method is for. */
export interface Printer {
  result(text: string): void;
  info(text: string): void;
  note(text: string): void;
  warn(text: string): void;
  error(text: string, stack?: string): void;
}

const MOST_OF_A_RULE = 50;
/** Past that many, the causes have one of their own, such as a missing base game, and a few show it. */
const SAMPLE_OF_A_FLOOD = 10;

interface Cause {
  finding: Finding;
  subjects: Set<string>;
}

/**
 * Says each cause once, rule by rule, with the subjects that it touches. Those about the whole source come first,
 * since one of them often explains the rest. Gives the number of warnings, among which notes do not count.
 */
export function printWarnings(
  printer: Printer,
  general: readonly Finding[],
  results: readonly { name: string; warnings: readonly Finding[] }[] = [],
): number {
  let count = 0;
  for (const [rule, byMessage] of groupCauses(general, results)) {
    const causes = [...byMessage.values()];
    const report = ({ finding }: Cause, text: string): void => printer[isWarning(finding) ? 'warn' : 'note'](text);
    const told = causes.length > MOST_OF_A_RULE ? SAMPLE_OF_A_FLOOD : causes.length;
    for (const cause of causes.slice(0, told)) {
      const touched = cause.subjects.size > 0 ? `: ${someOf([...cause.subjects])}` : '';
      report(cause, `${cause.finding.message} [${rule}${touched}]`);
    }
    const untold = causes.slice(told);
    if (untold.length > 0)
      report(untold[0], `${untold.length} more of ${rule}. "ta-raster batch --json" lists them all.`);
    count += causes.filter(({ finding }) => isWarning(finding)).length;
  }
  return count;
}

function groupCauses(
  general: readonly Finding[],
  results: readonly { name: string; warnings: readonly Finding[] }[],
): Map<string, Map<string, Cause>> {
  const rules = new Map<string, Map<string, Cause>>();
  const causeOf = (finding: Finding): Cause => {
    const byMessage = rules.get(finding.rule) ?? new Map<string, Cause>();
    const cause = byMessage.get(finding.message) ?? { finding, subjects: new Set() };
    rules.set(finding.rule, byMessage.set(finding.message, cause));
    return cause;
  };
  general.forEach(causeOf);
  for (const { name, warnings } of results) for (const finding of warnings) causeOf(finding).subjects.add(name);
  return rules;
}

/** What a terminal obeys, or a log takes for the end of a line. Tabs and line feeds are not among them. */
const CONTROL = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\u2028\u2029]/gu;
/** GitHub Actions obeys a line that starts with `::`. Its comparison may pass over invisible characters. */
const LINE_COMMAND = /^((?:[^\S\n]|\p{DI})*):(?=\p{DI}*:)/gmu;
/** It also obeys `##[` anywhere in a line, as other services do `##vso[` and `##teamcity[`. */
const INLINE_COMMAND = /(#\p{DI}*#[\w\p{DI}]*)\[/gu;

function escaped(character: string): string {
  const code = character.charCodeAt(0);
  return code > 0xff ? unicodeEscape(character) : `\\x${code.toString(16).padStart(2, '0')}`;
}

/** All text that we print passes through here, so that a mod can drive neither a terminal nor a CI runner. */
export function printable(text: string): string {
  return text
    .replace(CONTROL, escaped)
    .replace(LINE_COMMAND, `$1${escaped(':')}`)
    .replace(INLINE_COMMAND, `$1${escaped('[')}`);
}

/** Text from a mod must not start a line of its own either, which could pass for one of ours. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}/gu, escaped);
}

export function jsonDocument(fields: object): string {
  const json = JSON.stringify({ formatVersion: 1, ...fields }, null, 2);
  // Both occur only in strings, where an escape means the same. No line of JSON starts with a colon.
  return `${json.replace(CONTROL, unicodeEscape).replace(INLINE_COMMAND, `$1${unicodeEscape('[')}`)}\n`;
}
