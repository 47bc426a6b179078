import { type Printer, printWarnings } from '../../diagnostics/printer.js';
import { counted, someOf } from '../../diagnostics/words.js';
import type { Job } from '../../host/jobs.js';
import { groupBy } from '../../model/group-by.js';
import { formatOf } from '../../output/formats.js';
import type { BatchReport, BatchResult } from './batch.js';

const MOST_ERRORS = 100;

/** Closes a batch: its warnings, its errors, then the totals. Gives the number of failures. */
export function printSummary(printer: Printer, report: BatchReport, jobs: Job[], folder: string): number {
  const { results, scales } = report;
  const failed = results.filter(
    ({ status, damaged, accepted }) => status === 'error' || damaged || (status === 'skipped' && !accepted),
  );
  const warnings = printWarnings(printer, report.warnings, results);
  printErrors(printer, failed);
  printer.info(
    `${subjectsOf(report)} to ${folder} in ${duration(process.uptime() * 1000)}: ${totals(results, warnings)}.`,
  );
  for (const each of scales) if (jobs.some((job) => wantsScale(job, each.look))) printScale(printer, each);
  return failed.length;
}

/** A build picture or button is meant to fill its frame, unless its look asks for one scale. */
function wantsScale({ lookName, look, format }: Job, shown: string | null): boolean {
  const fillsFrame = look.view === 'showcase' || formatOf(format).look !== undefined;
  return (lookName ?? null) === shown && (!fillsFrame || look.scale !== undefined);
}

function printScale(printer: Printer, { look, scale, limitedBy, withoutThem }: BatchReport['scales'][number]): void {
  printer.info(`The largest scale that fits all${look === null ? '' : ` in look "${look}"`} is --scale ${scale}`);
  if (withoutThem === undefined || withoutThem === scale) return;
  const names = limitedBy.map((each) => `${each.name} (${each.scale})`).join(', ');
  printer.info(`  It is held down by ${names}. The others fit at ${withoutThem}.`);
}

/** A broken model fails each of its units in each look, and is said once. */
function printErrors(printer: Printer, failed: BatchResult[]): void {
  const causes = groupBy(failed, ({ message = '' }) => message);
  for (const [message, own] of [...causes].slice(0, MOST_ERRORS)) {
    const names = new Set(own.map(({ name }) => name));
    printer.error(`${someOf([...names])}: ${message}`, own[0].stack);
  }
  if (causes.size > MOST_ERRORS) printer.error(`${causes.size - MOST_ERRORS} more. --json lists them all.`);
}

/** As in "120 units in 2 looks". */
function subjectsOf({ results, kind }: BatchReport): string {
  const drawn = results.filter(({ removed, file }) => !removed && file !== '');
  const kinds = drawn.length > 0 ? [...new Set(drawn.map((result) => result.kind))] : [kind];
  const namesOf = (wanted: string): Set<string> =>
    new Set(drawn.filter((one) => one.kind === wanted).map((one) => one.name));
  const looks = new Set(drawn.map(({ look }) => look)).size;
  const subjects = kinds.map((each) => counted(namesOf(each).size, each)).join(' and ');
  return looks > 1 ? `${subjects} in ${looks} looks` : subjects;
}

function totals(results: BatchResult[], warnings: number): string {
  const count = (wanted: BatchResult['status']): number => results.filter(({ status }) => status === wanted).length;
  return [
    `${count('written')} written`,
    count('same') > 0 && `${count('same')} the same`,
    count('kept') > 0 && `${count('kept')} kept`,
    count('skipped') > 0 && `${count('skipped')} skipped`,
    count('removed') > 0 && `${count('removed')} removed`,
    count('error') > 0 && `${count('error')} failed`,
    warnings > 0 && counted(warnings, 'warning'),
  ]
    .filter(Boolean)
    .join(', ');
}

function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return seconds < 60
    ? `${(ms / 1000).toFixed(ms < 1000 ? 2 : 1)} s`
    : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
