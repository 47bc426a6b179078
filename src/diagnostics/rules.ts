/** An error would crash the game or keep the unit out of it. */
export type Severity = 'error' | 'warning' | 'note';

/**
 * The most severe first.
 * @internal
 */
export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'note'];

interface Rule {
  /** The usual one. docs/lint.md says where a finding has another. */
  severity: Severity;
  /** The one engine that has this flaw or limit. */
  only?: 'ta';
}

/**
 * Every rule, whoever raises it: lint, the readers or drawing. Config files hold these names, so none may change.
 * @internal
 */
export const RULES = {
  'missing-model': { severity: 'error' },
  'damaged-model': { severity: 'error' },
  'buffer-overrun': { severity: 'error', only: 'ta' },
  'cornerless-face': { severity: 'error', only: 'ta' },
  'bad-vertex-index': { severity: 'warning' },
  'undrawn-face': { severity: 'note' },
  'textured-non-quad': { severity: 'warning' },
  'selection-hides-face': { severity: 'warning' },
  'selection-out-of-range': { severity: 'warning' },
  'key-wrap': { severity: 'warning', only: 'ta' },
  'transparent-color': { severity: 'warning', only: 'ta' },
  'root-sibling': { severity: 'warning', only: 'ta' },
  'ignored-texture': { severity: 'note' },

  'missing-texture': { severity: 'warning' },
  'misnamed-texture': { severity: 'warning' },
  'hidden-texture': { severity: 'warning' },
  'damaged-texture': { severity: 'warning' },
  'packed-texture': { severity: 'warning' },
  'transparent-texel': { severity: 'warning', only: 'ta' },
  'misread-texture': { severity: 'warning', only: 'ta' },

  'missing-script': { severity: 'error' },
  'damaged-script': { severity: 'error' },
  'script-fault': { severity: 'warning' },
  'script-dialect': { severity: 'warning', only: 'ta' },
  'script-piece-missing': { severity: 'warning' },
  'script-piece-mismatch': { severity: 'warning' },

  'unreadable-definition': { severity: 'error' },
  'text-syntax': { severity: 'error' },
  'text-encoding': { severity: 'error' },
  'unit-version': { severity: 'error', only: 'ta' },
  'unit-copyright': { severity: 'error', only: 'ta' },
  'loose-unit': { severity: 'warning', only: 'ta' },
  'lost-key': { severity: 'warning' },
  'missing-corpse': { severity: 'warning' },
  'duplicate-unit': { severity: 'warning' },
  'duplicate-definition': { severity: 'warning' },
  'undrawn-projectile': { severity: 'warning' },

  'damaged-map': { severity: 'error' },
  'damaged-scene': { severity: 'error' },
  'missing-unit': { severity: 'warning' },
  'missing-feature': { severity: 'warning' },
  'missing-weapon': { severity: 'warning' },
  'missing-sprite': { severity: 'warning' },
  'bad-placement': { severity: 'warning' },

  'damaged-menu': { severity: 'error', only: 'ta' },
  'missing-page': { severity: 'error', only: 'ta' },
  'missing-button': { severity: 'warning', only: 'ta' },

  'archive-trailer': { severity: 'error' },
  'nested-source': { severity: 'error' },
  'no-base-game': { severity: 'warning' },
  'damaged-archive': { severity: 'warning' },
  'bad-archive-entry': { severity: 'warning' },
  'unmounted-archive': { severity: 'warning' },
  'unreadable-file': { severity: 'warning' },
  'unsupported-file': { severity: 'warning' },
  'palette-form': { severity: 'warning', only: 'ta' },
  'damaged-palette': { severity: 'warning' },
  'damaged-table': { severity: 'warning' },

  'guessed-palette': { severity: 'warning' },
  'stand-in-palette': { severity: 'warning' },
  'empty-picture': { severity: 'note' },
  'unmatched-piece': { severity: 'warning' },
  'no-loop': { severity: 'warning' },
  'missing-shadow': { severity: 'warning' },
  'unsettled-pose': { severity: 'note' },
  'script-timeout': { severity: 'warning' },
  'animated-png': { severity: 'warning' },
  'lossy-screenshot': { severity: 'warning' },
  'scaled-screenshot': { severity: 'warning' },
  'import-changed': { severity: 'note' },
  'import-loss': { severity: 'warning' },
  'not-pruned': { severity: 'warning' },
  'not-replaced': { severity: 'warning' },
  'not-vendored': { severity: 'warning' },
  'engine-not-vendored': { severity: 'warning' },
  'not-removed': { severity: 'warning' },
} as const satisfies Record<string, Rule>;

interface Registry {
  /** @internal */
  name: keyof typeof RULES;
}

/** One of `RULES`. In the published types it is any string, since programs make findings of their own. */
export type RuleName = Registry extends { name: infer Name } ? Name : string;

export function isRuleName(name: string): name is RuleName {
  return Object.hasOwn(RULES, name);
}

export function holdsFor(engine: string, rule: RuleName): boolean {
  const known: Rule = RULES[rule];
  return (known.only ?? engine) === engine;
}
