// Failures by their cause, so that one with a cause of its own stands out from a hundred that share one.

import { groupBy } from '../../assets/names.js';
import { findCommonCauses, notable, type Outcome } from './outcome.js';
import type { CheckResult } from './result.js';

export interface CauseGroup {
  /** As in "texture armbadge". */
  cause: string;
  /** Worst first. */
  results: CheckResult[];
}

/** Every result that did not pass is in one group. The groups are in the order of their worst results. */
export function groupByCause({ results, commonCauses }: Pick<Outcome, 'results' | 'commonCauses'>): CauseGroup[] {
  const failures = notable(results).filter(({ status }) => status !== 'same');
  const common = new Map(commonCauses.flatMap(({ name, touches = [] }) => touches.map((result) => [result, name])));
  const textureOf = changedTextures(failures.filter((result) => !common.has(result)));
  const keyed = failures.map((result) => {
    const shared = result.changes?.join(', ') || common.get(result) || textureOf(result) || byStatus(result);
    // Two units that both differ at "base, face 0" have nothing in common.
    return { result, cause: shared ?? ownCause(result), key: shared ?? `\0${result.file}` };
  });
  return [...groupBy(keyed, ({ key }) => key).values()].map((alike) => ({
    cause: alike[0].cause,
    results: alike.map(({ result }) => result),
  }));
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

function byStatus({ status, message }: CheckResult): string | undefined {
  if (status === 'error' || status === 'skipped') return message;
  return status === 'new' ? 'added' : status === 'obsolete' ? 'removed' : undefined;
}

function ownCause({ symptoms, causes }: CheckResult): string {
  return symptoms.reshaped ? 'its shape or pose' : (causes[0]?.text ?? 'its pixels');
}

/**
 * A texture has changed if it alone explains some picture whose shape is as it was. A picture that differs only on such
 * textures goes with the one that most pictures share.
 */
function changedTextures(failures: CheckResult[]): (result: CheckResult) => string | undefined {
  const repainted = failures.filter(({ symptoms }) => !symptoms.reshaped).map(({ symptoms }) => symptoms);
  const sharers = groupBy(
    repainted.flatMap(({ commonTextures = [] }) => commonTextures),
    (texture) => texture,
  );
  const countOf = (texture: string): number => sharers.get(texture)?.length ?? 0;
  return ({ symptoms: { reshaped, commonTextures = [], textureSets = [] } }) => {
    const mixed = textureSets.every((set) => set.some(countOf)) ? textureSets.flat() : [];
    const suspects = reshaped ? [] : commonTextures.length > 0 ? commonTextures : mixed;
    return suspects.toSorted((a, b) => countOf(b) - countOf(a))[0];
  };
}
