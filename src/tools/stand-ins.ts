// A picture that is drawn from stand-ins, or from a damaged file, is not a result.

import { statSync } from 'node:fs';
import { hasModel } from '../assets/kinds.js';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { attempt, TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import type { RuleName } from '../diagnostics/rules.js';
import { lfsPointerError, MOST_POINTER_BYTES } from '../formats/lfs.js';
import { isFile } from '../host/places.js';
import { readIfPresent } from '../host/read.js';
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
  // A map or scene may have any unit on it.
  const mayLack = (each: SubjectName): unknown =>
    hasModel(each.kind) ? lackOf(store, each)?.length : each.kind !== 'sprite';
  if (subjects.length < CLEAR_LEAD && subjects.length > 0 && !subjects.some(mayLack)) return;
  const [example] = mostLackTextures(store);
  if (!example) return;
  const problem = 'most of its subjects lack textures, and would be drawn in flat amber.';
  refuse(`${layers[0].name}: ${problem} For one, ${example.message}`);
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

/** A pointer is a fault of the checkout and not of the mod, so a baseline must not come to accept it. */
export function refusePointers(findings: readonly Finding[], { allowMissing }: Acceptance): void {
  if (allowMissing) return;
  for (const file of new Set(findings.flatMap((finding) => finding.file ?? []))) {
    const isSmall = isFile(file) && statSync(file).size <= MOST_POINTER_BYTES;
    const bytes = isSmall && attempt(() => readIfPresent(file));
    const pointer = bytes instanceof Uint8Array && lfsPointerError(bytes, file);
    if (pointer) throw pointer;
  }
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
