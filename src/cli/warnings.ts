import { type Finding, isWarning } from '../diagnostics/finding.js';
import { someOf } from '../diagnostics/words.js';
import { EXIT, type Invocation } from './command.js';
import type { Terminal } from './terminal.js';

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
  terminal: Terminal,
  general: readonly Finding[],
  results: readonly { name: string; warnings: readonly Finding[] }[] = [],
): number {
  let count = 0;
  for (const [rule, byMessage] of groupCauses(general, results)) {
    const causes = [...byMessage.values()];
    const tell = ({ finding }: Cause, text: string): void => terminal[isWarning(finding) ? 'warn' : 'note'](text);
    const told = causes.length > MOST_OF_A_RULE ? SAMPLE_OF_A_FLOOD : causes.length;
    for (const cause of causes.slice(0, told)) {
      const touched = cause.subjects.size > 0 ? `: ${someOf([...cause.subjects])}` : '';
      tell(cause, `${cause.finding.message} [${rule}${touched}]`);
    }
    const untold = causes.slice(told);
    if (untold.length > 0)
      tell(untold[0], `${untold.length} more of ${rule}. "ta-raster batch --json" lists them all.`);
    count += causes.filter(({ finding }) => isWarning(finding)).length;
  }
  return count;
}

/** The exit status of a command that ran to its end. */
export function exitStatus({ options }: Pick<Invocation, 'options'>, failures: number, warnings: number): number {
  return failures > 0 || (options.strict && warnings > 0) ? EXIT.failed : EXIT.done;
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
