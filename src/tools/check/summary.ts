import type { Finding } from '../../diagnostics/finding.js';
import { type Printer, printWarnings } from '../../diagnostics/printer.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { groupBy } from '../../model/group-by.js';
import {
  byImportance,
  causeLines,
  changedFiles,
  changesText,
  notable,
  type Outcome,
  stateOf,
  subjectsOf,
  toleranceOf,
  totalsOf,
  unseenChanges,
} from './outcome.js';
import { type CheckResult, fails, isTolerated, labelOf } from './result.js';

const MOST_ENTRIES = 100;
const MOST_CAUSES = 5;
const MOST_NAMES = 20;

/** Prints an outcome on the terminal. It is the command's data, unless `--json` is. */
export class OutcomeText {
  constructor(
    private readonly printer: Printer,
    private readonly outcome: Outcome,
    private readonly options: { quiet?: boolean },
  ) {}

  /** `warnings` are those about the source as a whole. */
  verdict(warnings: Finding[] = []): void {
    this.commonCauses();
    printWarnings(this.printer, warnings, this.outcome.results);
    this.results();
    this.totals();
  }

  private commonCauses(): void {
    if (this.isSilent) return;
    const files = changedFiles(this.outcome.results).map(
      ({ cause, results }) => `${cause}: ${someOf(subjectsOf(results))}`,
    );
    this.list('Changed files, with what each affects:', files, MOST_ENTRIES);
    for (const { text, explains } of this.outcome.commonCauses) {
      this.printer.result(text);
      if (explains.length > 0) this.printer.result(`  It explains ${someOf(explains.map(labelOf), MOST_NAMES)}.`);
    }
  }

  results(): void {
    const explained = new Set(this.outcome.commonCauses.flatMap(({ explains }) => explains));
    const shown = notable(this.outcome.results).filter(
      (result) => !explained.has(result) && !(result.updated && this.options.quiet),
    );
    const entries = alike(shown);
    const ranks = new Map(byImportance(this.outcome.results).map((result, at) => [result, at]));
    const byNeed = entries.toSorted(([a], [b]) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
    const told = new Set(byNeed.slice(0, MOST_ENTRIES));
    for (const entry of entries) if (told.has(entry)) this.entry(entry);
    const untold = byNeed.slice(MOST_ENTRIES).flat();
    if (untold.length > 0) this.printer.result(`${untold.length} more are not shown. --json lists them all.`);
  }

  private totals(): void {
    if (!this.isSilent) {
      this.byColor();
      this.skipped();
      this.list('Changed, but showing in no view:', unseenChanges(this.outcome), MOST_NAMES);
      for (const note of this.outcome.notes ?? []) this.printer.result(note);
      this.printer.result(`${this.outcome.title}: ${totalsOf(this.outcome)}.`);
    }
    for (const line of toleranceOf(this.outcome)) this.printer.result(line);
  }

  /** `report` says where the page is, if one was written. */
  close(report: string | undefined): void {
    const { results, accept } = this.outcome;
    if (report && !this.isSilent) this.printer.result(report);
    if (!accept) return;
    const count = results.filter((result) => fails(result) && result.acceptable).length;
    this.printer.result(
      count === results.filter(fails).length ? 'To accept this, run:' : `To accept ${count} of these, run:`,
    );
    this.printer.result(`  ${accept}`);
  }

  private get isSilent(): boolean {
    return !!this.options.quiet && !this.outcome.results.some(fails);
  }

  private list(heading: string, lines: string[], most: number): void {
    if (lines.length > 0) this.printer.result(heading);
    for (const line of lines.slice(0, most)) this.printer.result(`  ${line}`);
    if (lines.length > most) this.printer.result(`  and ${lines.length - most} more`);
  }

  private entry(results: CheckResult[]): void {
    const [first] = results;
    const state = isTolerated(first) ? 'tolerated' : stateOf(first);
    const head = `${state} ${someOf(results.map(labelOf), MOST_NAMES)}`;
    this.printer.result(saysAll(first) ? head : `${head}: ${first.message}`);
    if (first.changes?.length) this.printer.result(`  What changed: ${changesText(first.changes)}`);
    for (const line of causeLines(first.causes, MOST_CAUSES)) this.printer.result(`  ${line}`);
    if (first.stack) this.printer.error(first.message, first.stack);
  }

  /** Those that fail the run have had an entry. */
  private skipped(): void {
    const accepted = this.outcome.results.filter((result) => result.accepted);
    if (accepted.length === 0) return;
    const [first] = accepted;
    this.printer.result(`skipped ${someOf(accepted.map(labelOf), MOST_NAMES)}. ${labelOf(first)}: ${first.message}`);
  }

  private byColor(): void {
    const passed = this.outcome.results.filter(({ status, symptoms }) => status === 'same' && symptoms.byColor);
    if (passed.length === 0) return;
    const [first] = passed;
    const isSaid = this.outcome.results.some(
      ({ symptoms }) => symptoms.recolored && symptoms.byColor === first.symptoms.byColor,
    );
    const reason = isSaid ? '' : ` (in ${labelOf(first)}, ${first.symptoms.byColor})`;
    this.printer.result(
      `${counted(passed.length, 'picture')} passed by colour, as indices could not be compared${reason}.`,
    );
  }
}

/** The word "added" or "removed" needs no message. */
const saysAll = ({ status, updated }: CheckResult): boolean => !!updated && (status === 'new' || status === 'obsolete');

/** A broken model fails each of its units in each look with one message, which is said once. */
function alike(results: CheckResult[]): CheckResult[][] {
  const keyOf = (result: CheckResult): string =>
    saysAll(result)
      ? result.status
      : result.status === 'changed' || result.status === 'same'
        ? `file ${result.file}`
        : `${result.status} ${result.message}`;
  return [...groupBy(results, keyOf).values()];
}
