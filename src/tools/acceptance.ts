// What the user has chosen to live with. Whatever else keeps a subject from being seen fails the run.

import type { AssetStore } from '../assets/store.js';
import { applyRules, type Finding, type Rules } from '../diagnostics/finding.js';
import { isRecorded } from './baseline.js';

/** Plain data, since it may go to a worker. */
export interface Acceptance {
  allowMissing?: boolean;
  rules?: Rules;
  /** The `keys` of the baseline. */
  recorded?: ReadonlySet<string>;
}

export const isOff = ({ rules }: Acceptance, rule: Finding['rule']): boolean =>
  applyRules([{ rule, severity: 'warning', message: '' }], rules).length === 0;

export function isAccepted(acceptance: Acceptance, store: AssetStore, finding: Finding): boolean {
  const { allowMissing, recorded } = acceptance;
  return !!allowMissing || isOff(acceptance, finding.rule) || (!!recorded && isRecorded(recorded, store, finding));
}

export const howToAccept = (rule: Finding['rule']): string =>
  `To accept it, add --allow-missing, or turn off the rule ${rule}.`;
