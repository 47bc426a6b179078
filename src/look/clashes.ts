// Options that need another, or cannot go with it, in whichever view.

import type { Kind } from '../assets/kinds.js';
import { option } from '../diagnostics/option-names.js';
import type { LookOptions, OptionName } from './options.js';

export interface Clash {
  /** The options that are refused, and the others that make it so. */
  refuses: readonly OptionName[];
  because?: readonly OptionName[];
  holds(options: LookOptions, kind: Kind): unknown;
  /** Completes a sentence that starts with the refused option. */
  problem(kind: Kind): string;
}

const isRange = ({ built }: LookOptions): boolean => built !== undefined && built[0] !== built[1];

export const isShowcase = ({ view }: LookOptions): boolean => view === 'showcase' || view === 'portrait';

export const CLASHES: readonly Clash[] = [
  {
    refuses: ['action', 'product'],
    holds: (_, kind) => kind !== 'unit',
    problem: (kind) => `needs a unit's script, and this is a ${kind}.`,
  },
  {
    refuses: ['action', 'product'],
    because: ['script'],
    holds: ({ script }) => script === false,
    problem: () => `runs the script, so it cannot go with ${option('script', false)}.`,
  },
  {
    refuses: ['structure', 'built', 'submerged', 'cloaked'],
    holds: (_, kind) => kind === 'weapon',
    problem: () => "does not apply to a weapon's projectile.",
  },
  {
    refuses: ['team'],
    because: ['view'],
    holds: (options) => options.team === 'none' && !isShowcase(options),
    problem: () => `can be none only in the showcase view. Add ${option('view', 'showcase')}.`,
  },
  {
    refuses: ['altitude'],
    because: ['shadow'],
    holds: (options) => !options.shadow && !isShowcase(options),
    problem: () => `lifts a unit above its shadow. Add ${option('shadow')}.`,
  },
  {
    refuses: ['zoom'],
    because: ['size'],
    holds: ({ size }) => size,
    problem: () => `is for exact pictures, so it cannot go with ${option('size')}.`,
  },
  {
    refuses: ['samples', 'scale', 'starts'],
    holds: ({ size, view = 'game' }) => !size && view === 'game',
    problem: () => `is for a thumbnail or preview. Add ${option('size')}.`,
  },
  {
    refuses: ['samples'],
    because: ['antialias'],
    holds: ({ antialias, samples }) => antialias === false && samples !== 1,
    problem: () => `must be 1 with ${option('antialias', false)}. Drop one of them.`,
  },
  {
    refuses: ['built'],
    because: ['frames'],
    holds: (options) => isRange(options) && (options.frames === 'loop' || (options.frames ?? 1) === 1),
    problem: () => `spreads a range over an animation. Give ${option('frames')} a number.`,
  },
  {
    refuses: ['step'],
    because: ['directions'],
    holds: ({ frames, directions = 1 }) => frames === undefined && directions < 2,
    problem: () => `needs ${option('frames')} or ${option('directions')}.`,
  },
];

/** The values that mean no more than leaving an option out. `false` is one for every switch. */
const NEUTRAL: { [Name in OptionName]?: unknown } = {
  heading: 0x8000,
  pitch: 0,
  bank: 0,
  team: 0,
  submerged: 0,
  altitude: 0,
  zoom: 1,
  view: 'game',
  setting: 'auto',
  land: 'auto',
  schema: 0,
  step: 1,
};

/** An option at its neutral value clashes with nothing, so that a later part of a config file can cancel it. */
export function isNeutral(options: LookOptions, name: OptionName): boolean {
  if (name === 'built') return options.built?.every((percent) => percent === 100) ?? true;
  return options[name] === false || options[name] === NEUTRAL[name];
}
