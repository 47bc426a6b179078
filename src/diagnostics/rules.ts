/** An error would crash the game or keep the unit out of it. */
export type Severity = 'error' | 'warning' | 'note';

/**
 * The most severe first.
 * @internal
 */
export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'note'];

/** @internal */
export interface Rule {
  /** The usual one. A single finding may have another. */
  severity: Severity;
  /** The one engine that has this flaw or limit. */
  only?: 'ta';
}

/**
 * The rules that reading and drawing raise. Lint adds its own. Config files hold these names, so none may change.
 * @internal
 */
export const RULES = {
  'missing-model': { severity: 'error' },
  'damaged-model': { severity: 'error' },
  'bad-vertex-index': { severity: 'warning' },
  'selection-out-of-range': { severity: 'warning' },
  'key-wrap': { severity: 'warning', only: 'ta' },

  'missing-texture': { severity: 'warning' },
  'misnamed-texture': { severity: 'warning' },
  'damaged-texture': { severity: 'warning' },
  'packed-texture': { severity: 'warning' },

  'missing-script': { severity: 'error' },
  'damaged-script': { severity: 'error' },
  'script-fault': { severity: 'warning' },
  'script-piece-missing': { severity: 'warning' },
  'script-piece-mismatch': { severity: 'warning' },

  'unreadable-definition': { severity: 'error' },
  'text-syntax': { severity: 'error' },
  'text-encoding': { severity: 'error' },
  'lost-key': { severity: 'warning' },
  'duplicate-unit': { severity: 'warning' },
  'undrawn-projectile': { severity: 'warning' },

  'damaged-map': { severity: 'error' },
  'missing-unit': { severity: 'warning' },
  'missing-feature': { severity: 'warning' },
  'missing-weapon': { severity: 'warning' },
  'missing-sprite': { severity: 'warning' },
  'bad-placement': { severity: 'warning' },

  'damaged-menu': { severity: 'error', only: 'ta' },
  'missing-page': { severity: 'error', only: 'ta' },
  'missing-button': { severity: 'warning', only: 'ta' },

  'archive-trailer': { severity: 'error' },
  'no-base-game': { severity: 'warning' },
  'damaged-archive': { severity: 'warning' },
  'bad-archive-entry': { severity: 'warning' },
  'unmounted-archive': { severity: 'warning' },
  'unreadable-file': { severity: 'warning' },
  'unsupported-file': { severity: 'warning' },
  'damaged-palette': { severity: 'warning' },
  'damaged-table': { severity: 'warning' },

  'guessed-palette': { severity: 'warning' },
  'stand-in-palette': { severity: 'warning' },
  'empty-picture': { severity: 'note' },
  'unmatched-piece': { severity: 'warning' },
  'no-loop': { severity: 'warning' },
  'missing-shadow': { severity: 'warning' },
  'missing-building': { severity: 'warning' },
  'unsettled-pose': { severity: 'note' },
  'script-timeout': { severity: 'warning' },
  'animated-png': { severity: 'warning' },
  'lossy-screenshot': { severity: 'warning' },
  'scaled-screenshot': { severity: 'warning' },
  'import-changed': { severity: 'note' },
  'import-loss': { severity: 'warning' },
  'copied-art': { severity: 'note' },
  'unused-button': { severity: 'warning' },
  'unmatched-override': { severity: 'warning' },
  'unseen-subjects': { severity: 'warning' },
  'not-pruned': { severity: 'warning' },
  'not-replaced': { severity: 'warning' },
  'not-vendored': { severity: 'warning' },
  'engine-not-vendored': { severity: 'warning' },
  'not-removed': { severity: 'warning' },
} as const satisfies Record<string, Rule>;

/** @internal */
export type CoreRuleName = keyof typeof RULES;

/**
 * Lint adds the names of its own rules to this.
 * @internal
 */
export interface RuleNames extends Record<CoreRuleName, true> {}

interface Registry {
  /** @internal */
  name: keyof RuleNames;
}

/** In the published types it is any string, since programs make findings of their own. */
export type RuleName = Registry extends { name: infer Name } ? Name : string;
