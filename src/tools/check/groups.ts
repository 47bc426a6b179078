// Failures by their cause, so that one with a cause of its own stands out from a hundred that share one.

import { type CauseGroup, filesOf, findCommonCauses, groupsOf, notable, type Outcome } from './outcome.js';
import type { CheckResult } from './result.js';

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
