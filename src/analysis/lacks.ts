// Whether pictures would be drawn from stand-ins for the game's files, or from damaged files.

import { hasModel } from '../assets/kinds.js';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { attempt, TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import type { RuleName } from '../diagnostics/rules.js';

/** Why the source seems to lack the game, if it does. `subjects` are those to be drawn; none stands for all. */
export function lackOfGame(
  store: AssetStore,
  subjects: readonly SubjectName[],
  mayLackTextures: boolean,
): string | undefined {
  if (store.engine !== 'ta') return undefined;
  const { palette, layers } = store;
  if (palette.origin !== 'layers' && palette.origin !== 'option') {
    const damaged = [...palette.warnings, ...store.unread].find(({ rule }) => rule.startsWith('damaged-'));
    const cause = damaged ? ` ${damaged.message}` : '';
    return `${layers[0].name}: no layer has a palette, so the colours would not be the game's.${cause}`;
  }

  if (layers.some(({ isBase }) => isBase)) return undefined;
  if (palette.origin === 'option' && mayLackTextures) return undefined;
  // A map or scene may have any unit on it.
  const mayLack = (each: SubjectName): unknown =>
    hasModel(each.kind) ? lackOf(store, each)?.length : each.kind !== 'sprite';
  if (subjects.length < CLEAR_LEAD && subjects.length > 0 && !subjects.some(mayLack)) return undefined;
  const [example] = mostLackTextures(store);
  const problem = 'most of its subjects lack textures, and would be drawn in flat amber.';
  return example && `${layers[0].name}: ${problem} For one, ${example.message}`;
}

/** A mod without its game and a whole game are far apart, so a few subjects nearly always settle it. */
const CLEAR_LEAD = 12;
/** A prime, so that stepping by it comes to every subject once, and not to one faction first. */
const STRIDE = 1_000_003;

/** Gives what one of them lacks, or nothing if most have their textures. */
function mostLackTextures(store: AssetStore): Finding[] {
  const allLayers = store.layers[0].form === 'models';
  const kind = store.list({ kind: 'unit', allLayers }).length > 0 ? 'unit' : 'model';
  const names = store.list({ kind, allLayers });
  let lead = 0;
  let example: Finding[] = [];
  for (let at = 0; at < names.length && Math.abs(lead) < CLEAR_LEAD; at++) {
    const lack = lackOf(store, { name: names[(at * STRIDE) % names.length], kind });
    if (lack) lead += lack.length > 0 ? 1 : -1;
    if (lack?.length) example = lack;
  }
  return lead > 0 ? example : [];
}

/** Its missing textures, after the damaged files that may have held them. Undefined if it cannot be loaded. */
function lackOf(store: AssetStore, { name, kind }: SubjectName): Finding[] | undefined {
  const subject = attempt(() => store.load(name, { kind }));
  if (subject instanceof TaRasterError) return undefined;
  const missing = subject.warnings.filter(({ rule }) => rule === 'missing-texture');
  return missing.length > 0 ? [...subject.warnings.filter(({ rule }) => rule === 'damaged-texture'), ...missing] : [];
}

const DAMAGED: RuleName[] = [
  'damaged-script',
  'damaged-texture',
  'damaged-palette',
  'damaged-table',
  'damaged-model',
  'damaged-map',
  'damaged-menu',
];
const MISSING: RuleName[] = [
  'missing-script',
  'missing-texture',
  'missing-model',
  'missing-feature',
  'missing-unit',
  'missing-sprite',
  'missing-button',
];
/** A file that is lost in these ways may have held anything. */
const UNREADABLE: RuleName[] = ['damaged-archive', 'bad-archive-entry', 'unreadable-file'];

/** The damaged files that went into a picture with these warnings, but for those that are accepted. */
export function damageAmong(
  store: AssetStore,
  warnings: readonly Finding[],
  isAccepted: (finding: Finding) => boolean,
): Finding[] {
  const unaccepted = (findings: readonly Finding[], rules: RuleName[]): Finding[] =>
    findings.filter((finding) => rules.includes(finding.rule) && !isAccepted(finding));
  const lacksSomething = unaccepted(warnings, MISSING).length > 0;
  return [...unaccepted(warnings, DAMAGED), ...(lacksSomething ? unaccepted(store.unread, UNREADABLE) : [])];
}
