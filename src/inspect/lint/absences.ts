import type { Finding } from '../../diagnostics/finding.js';
import { findingOf } from '../../diagnostics/finding.js';
import { counted, someOf } from '../../diagnostics/words.js';

const SORTS = ['texture', 'model', 'script', 'corpse'] as const;
export type Sort = (typeof SORTS)[number];

/** The references that lead nowhere while the base game, which may well resolve them, is absent. */
export class Absences {
  private readonly names = new Map<Sort, Set<string>>(SORTS.map((sort) => [sort, new Set()]));

  add(sort: Sort, name: string): void {
    this.names.get(sort)?.add(name);
  }

  /** One for them all, if there are any. */
  findings(source: string): Finding[] {
    const lists = [...this.names]
      .filter(([, names]) => names.size > 0)
      .map(([sort, names]) => `${counted(names.size, sort)} (${someOf([...names].sort())})`);
    if (lists.length === 0) return [];
    const problem =
      `no layer has a palette, so the base game seems to be missing. It may hold what is not found: ${lists.join('; ')}. ` +
      'Give it with --game to check them.';
    return [findingOf('no-base-game', source, problem)];
  }
}
