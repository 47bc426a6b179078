// What is not found while whole parts of the game are missing. That is one finding, however many names it has.

import { ASSET_RULES } from '../../assets/engines.js';
import { emptyFileAdvice } from '../../assets/mesh-findings.js';
import type { AssetStore } from '../../assets/store.js';
import type { Finding } from '../../diagnostics/finding.js';
import { option } from '../../diagnostics/option-names.js';
import type { RuleName } from '../../diagnostics/rules.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { groupBy } from '../../model/group-by.js';
import { lintFinding } from './rules.js';

/** A vendored base has all of these that the mod's pictures need. It has little of the others. */
const DRAWN = ['texture', 'model', 'script'] as const;
const UNDRAWN = [
  'corpse',
  'weapon',
  'movement class',
  'explosion',
  'unit picture',
  'unit',
  'menu file',
  'feature',
] as const;
const SORTS = [...DRAWN, ...UNDRAWN];
export type Sort = (typeof SORTS)[number];

/** The files that hold all things of a sort, and the rule for one that is missing. */
export interface Home {
  rule: RuleName;
  files: string;
  exists: boolean;
}

export class Absences {
  private readonly leftToBase = new Map<Sort, Set<string>>(SORTS.map((sort) => [sort, new Set()]));
  private readonly homeless: { sort: Sort; name: string; home: Home }[] = [];

  constructor(private readonly store: AssetStore) {}

  /** Takes a name that is not found, if files that are missing may well hold it. */
  takes(sort: Sort, name: string, home?: Home): boolean {
    const { hasBaseGame, engine, files } = this.store;
    const lacksBase = !hasBaseGame && (sort === 'texture' || ASSET_RULES[engine].buildsOnBaseGame);
    if (lacksBase || (files.hasVendoredLayer && UNDRAWN.some((each) => each === sort))) {
      this.leftToBase.get(sort)?.add(name);
      return true;
    }
    if (!home || home.exists) return false;
    this.homeless.push({ sort, name, home });
    return true;
  }

  findings(): Finding[] {
    const source = this.store.layers[0].name;
    const ofHomes = [...groupBy(this.homeless, ({ sort }) => sort).values()].map((alike) => {
      const [{ sort, home }] = alike;
      const names = [...new Set(alike.map(({ name }) => name))].sort();
      const problem = `no layer has ${home.files}, but units name ${listOf(sort, names)}. Add what is missing, or give the game with ${option('game')}.`;
      return lintFinding(home.rule, source, problem, { names });
    });
    return [...this.baseFindings(source), ...ofHomes];
  }

  /** The part of the finding about the base game that is about one model. */
  modelFinding(name: string): Finding {
    const problem = `the model is not found, and may be the game's. Give that with ${option('game')}.`;
    return lintFinding('no-base-game', this.store.layers[0].name, problem, { names: [`model ${name}`] });
  }

  private baseFindings(source: string): Finding[] {
    const { hasBaseGame, textures } = this.store;
    const found = [...this.leftToBase].filter(([, names]) => names.size > 0);
    if (found.length === 0) return [];
    const list = found.map(([sort, names]) => listOf(sort, [...names].sort())).join('; ');
    const emptyFiles = [...(this.leftToBase.get('texture') ?? [])].flatMap((name) => textures.emptyFiles(name));
    const empty = [...new Set(emptyFiles.map(({ shown }) => shown))];
    const cause = hasBaseGame
      ? 'a vendored base has only what the pictures need. The whole game may hold'
      : 'no layer has a palette, so the base game seems to be missing. It may hold';
    const problem = `${cause} what is not found: ${list}. Give it with ${option('game')} to check them.${empty.length > 0 ? emptyFileAdvice(empty) : ''}`;
    const names = found.flatMap(([sort, all]) => [...all].map((name) => `${sort} ${name}`));
    return [lintFinding('no-base-game', source, problem, { names, ...(hasBaseGame && { severity: 'note' }) })];
  }
}

function listOf(sort: Sort, names: readonly string[]): string {
  const count = counted(names.length, sort).replace(/sss$/, 'sses');
  return `${count} (${someOf(names)})`;
}
