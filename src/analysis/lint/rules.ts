// The rules that only lint raises. A new one is a row here, and a check in this folder.

import { findingMaker, type Rules } from '../../diagnostics/finding.js';
import { RULES, type Rule, type RuleName } from '../../diagnostics/rules.js';

const LINT_RULES = {
  'buffer-overrun': { severity: 'error', only: 'ta' },
  'cornerless-face': { severity: 'error', only: 'ta' },
  'textured-non-quad': { severity: 'warning' },
  'selection-hides-face': { severity: 'warning' },
  'transparent-color': { severity: 'warning', only: 'ta' },
  'root-sibling': { severity: 'warning', only: 'ta' },
  'ignored-texture': { severity: 'note' },
  'hidden-texture': { severity: 'warning' },
  'transparent-texel': { severity: 'warning', only: 'ta' },
  'misread-texture': { severity: 'warning', only: 'ta' },
  'script-dialect': { severity: 'warning', only: 'ta' },
  'unit-version': { severity: 'error', only: 'ta' },
  'unit-copyright': { severity: 'error', only: 'ta' },
  'loose-unit': { severity: 'warning', only: 'ta' },
  'duplicate-definition': { severity: 'warning' },
  'damaged-scene': { severity: 'error' },
  'nested-source': { severity: 'error' },
  'palette-form': { severity: 'warning', only: 'ta' },
  'missing-corpse': { severity: 'error' },
  'undrawn-face': { severity: 'note' },

  'misnamed-unit-file': { severity: 'error', only: 'ta' },
  'missing-movement-class': { severity: 'warning', only: 'ta' },
  'missing-explosion': { severity: 'error', only: 'ta' },
  'bad-yard-map': { severity: 'warning', only: 'ta' },

  'missing-unit-picture': { severity: 'warning', only: 'ta' },
  'unit-picture-size': { severity: 'warning', only: 'ta' },
  'unit-picture-depth': { severity: 'error', only: 'ta' },
  'unit-picture-palette': { severity: 'note', only: 'ta' },

  'missing-product': { severity: 'warning', only: 'ta' },
  'contested-slot': { severity: 'warning', only: 'ta' },
  'missing-slot': { severity: 'error', only: 'ta' },
  'long-download': { severity: 'error', only: 'ta' },
  'unreachable-page': { severity: 'warning', only: 'ta' },
  'unknown-canbuild': { severity: 'note', only: 'ta' },

  'bad-starts': { severity: 'warning' },
} as const satisfies Record<string, Rule>;

declare module '../../diagnostics/rules.js' {
  interface RuleNames extends Record<keyof typeof LINT_RULES, true> {}
}

/** Every rule that a config file may name. */
export const ALL_RULES: Record<RuleName, Rule> = { ...RULES, ...LINT_RULES };

/** What holds unless the config file says otherwise. Nearly every model leaves some faces bare on purpose. */
export const DEFAULT_RULES: Rules = { 'undrawn-face': 'off' };

export const lintFinding = findingMaker(ALL_RULES);

export const holdsFor = (engine: string, rule: RuleName): boolean => (ALL_RULES[rule].only ?? engine) === engine;
