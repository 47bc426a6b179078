// A picture that is drawn from stand-ins, or from a damaged file, is not a result.

import { hasModel } from '../assets/kinds.js';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { attempt, TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import type { RuleName } from '../diagnostics/rules.js';
import { type Acceptance, isAccepted, isOff } from './acceptance.js';

/** Stops a run that seems to lack the game, before it writes anything. `subjects` are those that it will draw. */
export function refuseStandIns(store: AssetStore, subjects: readonly SubjectName[], acceptance: Acceptance): void {
  if (store.engine !== 'ta' || acceptance.allowMissing) return;
  const { palette, layers } = store;
  const refuse = (problem: string): never => {
    const message = `${problem} Give the game with --game, or add --allow-missing to go on with stand-ins.`;
    throw new TaRasterError('not-found', message, { file: layers[0].name });
  };
  if (palette.origin !== 'layers' && palette.origin !== 'option') {
    const damaged = [...palette.warnings, ...store.unread].find(({ rule }) => rule.startsWith('damaged-'));
    const cause = damaged ? ` ${damaged.message}` : '';
    refuse(`${layers[0].name}: no layer has a palette, so the colours would not be the game's.${cause}`);
  }

  if (layers.some(({ isBase }) => isBase)) return;
  if (palette.origin === 'option' && isOff(acceptance, 'missing-texture')) return;
  if (subjects.length < CLEAR_LEAD && subjects.length > 0 && !subjects.some((each) => lacksTextures(store, each)))
    return;
  if (mostLackTextures(store))
    refuse(`${layers[0].name}: most of its subjects lack textures, and would be drawn in flat amber.`);
}

/** A mod without its game and a whole game are far apart, so a few subjects nearly always settle it. */
const CLEAR_LEAD = 12;
/** A prime, so that stepping by it comes to every subject once, and not to one faction first. */
const STRIDE = 1_000_003;

function mostLackTextures(store: AssetStore): boolean {
  const allLayers = store.layers[0].form === 'models';
  const kind = store.list({ kind: 'unit', allLayers }).length > 0 ? 'unit' : 'model';
  const names = store.list({ kind, allLayers });
  let lead = 0;
  for (let at = 0; at < names.length && Math.abs(lead) < CLEAR_LEAD; at++) {
    const lacks = lacksTextures(store, { name: names[(at * STRIDE) % names.length], kind });
    if (lacks !== undefined) lead += lacks ? 1 : -1;
  }
  return lead > 0;
}

/** Undefined for a subject that cannot be loaded. */
function lacksTextures(store: AssetStore, { name, kind }: SubjectName): boolean | undefined {
  // A map or scene may have any unit on it.
  if (!hasModel(kind)) return kind !== 'sprite';
  const subject = attempt(() => store.load(name, { kind }));
  if (subject instanceof TaRasterError) return undefined;
  return subject.warnings.some(({ rule }) => rule === 'missing-texture');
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

/** The damaged files that went into a picture with these warnings, but for those that the user has accepted. */
export function damageIn(store: AssetStore, warnings: readonly Finding[], acceptance: Acceptance): Finding[] {
  const unaccepted = (findings: readonly Finding[], rules: RuleName[]): Finding[] =>
    findings.filter((finding) => rules.includes(finding.rule) && !isAccepted(acceptance, store, finding));
  const lacksSomething = unaccepted(warnings, MISSING).length > 0;
  return [...unaccepted(warnings, DAMAGED), ...(lacksSomething ? unaccepted(store.unread, UNREADABLE) : [])];
}

export const damageText = ({ file, rule }: Finding): string =>
  `It is drawn from ${file}, which is damaged. Fix that file, or accept the picture with --allow-missing. [${rule}]`;
