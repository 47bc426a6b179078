import { hasModel, type LoadedSubject } from '../assets/subject.js';
import { TaRasterError } from '../diagnostics/error.js';
import type { FullLook } from './look.js';
import { type GivenOptions, type OptionName, readOptions } from './options.js';

/** Some options that the subject, or the rest of the look, leaves no room for. */
interface OptionRule {
  options: readonly OptionName[];
  /** A rule that needs the subject does not hold while there is none. */
  holds(given: GivenOptions, subject: LoadedSubject | undefined): unknown;
  /** The other options that make it hold. */
  because?: readonly OptionName[];
  /** Beside a control that is disabled. */
  reason: string | ((subject: LoadedSubject) => string);
  /** The error for one of the options. Without it they are harmless, and only have no effect. */
  refusal?(flag: string, given: GivenOptions, subject: LoadedSubject): string | false;
}

const hasNoScript = ({ kind }: LoadedSubject): string => `This ${kind} has no script`;

const hasStructure = ({ structure, product }: GivenOptions, subject: LoadedSubject): boolean =>
  (structure ?? subject.traits.structure) || product !== undefined || !!subject.battlefield;

const isShowcase = ({ view }: GivenOptions): boolean => view === 'showcase';

const MODEL_OPTIONS: readonly OptionName[] = [
  ...(['heading', 'pitch', 'bank', 'directions', 'structure', 'action', 'built', 'product'] as const),
  ...(['pose', 'hide', 'show', 'submerged', 'cloaked', 'altitude', 'view'] as const),
];

/** Which options go together. A rule may depend on what those before it have left. */
const OPTION_RULES: readonly OptionRule[] = [
  {
    options: MODEL_OPTIONS,
    holds: (_, subject) => subject && !hasModel(subject.kind),
    reason: 'Only for a model',
    refusal: (flag, _, { name, kind }) =>
      `${flag} is for a subject with a model, and ${name} is a ${kind}.` +
      (kind === 'sprite' ? '' : ' A scene file places and poses each unit.'),
  },
  {
    options: ['team', 'samples'],
    holds: (_, subject) => subject && !hasModel(subject.kind),
    reason: 'Only for a model',
  },
  {
    options: ['rect', 'schema', 'mission', 'starts'],
    holds: (_, subject) => subject && !subject.battlefield,
    reason: 'Only for a map or scene',
    refusal: (flag, _, { name, kind }) => `${flag} is for a map or scene, and ${name} is a ${kind}.`,
  },
  {
    options: ['frames'],
    holds: ({ frames }, subject) => subject?.battlefield && frames === 'loop',
    reason: 'A battlefield does not loop',
    refusal: (_, __, { name, kind }) => `--frames loop is for one subject, and ${name} is a ${kind}. Give a number.`,
  },
  {
    options: ['shadow'],
    holds: (_, subject) => subject?.battlefield,
    reason: 'A battlefield always has its shadows',
  },
  {
    options: ['background'],
    holds: ({ size }, subject) => subject?.battlefield && !size,
    reason: 'The terrain covers it',
  },
  {
    options: ['starts'],
    holds: ({ size }) => !size,
    reason: 'Only for a preview',
    refusal: () => '--starts marks a preview, since the game draws no such marks. Add --size.',
  },
  {
    options: ['structure', 'built', 'submerged', 'cloaked', 'team'],
    holds: (_, subject) => subject?.projectile,
    reason: 'Not for a projectile',
    refusal: (flag, _, { name }) =>
      flag !== '--team' && `${flag} does not apply to a projectile, and ${name} is a weapon.`,
  },
  {
    options: ['action', 'product', 'script'],
    holds: (_, subject) => subject && !subject.script && !subject.battlefield,
    reason: hasNoScript,
    refusal: (flag, _, { name, kind }) =>
      kind !== 'unit' && flag !== '--script' && `${flag} needs a unit's script, but ${name} is a ${kind}.`,
  },
  {
    options: ['product'],
    holds: (_, subject) => subject?.script?.functions.every(({ name }) => name.toLowerCase() !== 'querybuildinfo'),
    reason: 'Only for a factory',
  },
  {
    options: ['action', 'product'],
    holds: ({ script }) => script === false,
    because: ['script'],
    reason: 'Needs the script',
    refusal: (flag) =>
      flag === '--action'
        ? '--action runs the script, so it cannot go with --no-script.'
        : "--product needs the script to find the factory's pad. Drop --no-script.",
  },
  {
    options: ['zoom', 'built', 'submerged', 'product'],
    holds: isShowcase,
    because: ['view'],
    reason: 'Only for the exact picture',
    refusal: (flag) => `${flag} is for exact pictures, so it cannot go with --view showcase.`,
  },
  {
    options: ['zoom', 'built', 'submerged', 'product'],
    holds: ({ size }) => size,
    because: ['size'],
    reason: 'Only for the exact picture',
    refusal: (flag) => `${flag} is for exact pictures, so it cannot go with --size.`,
  },
  {
    options: ['samples', 'scale', 'view'],
    holds: (given) => !given.size && !isShowcase(given),
    reason: 'Only for a thumbnail',
    refusal: (flag) => `${flag} is for thumbnails. Add --size.`,
  },
  {
    options: ['setting', 'ground', 'backdrop', 'overlay', 'elevation', 'fov', 'sun', 'margin'],
    holds: (given) => !isShowcase(given),
    because: ['view'],
    reason: 'Only for the showcase view',
    refusal: (flag) => `${flag} is for the showcase view. Add --view showcase.`,
  },
  {
    options: ['team'],
    holds: (given) => given.team === 'none' && !isShowcase(given),
    because: ['view'],
    reason: 'Grey is only for the showcase view',
    refusal: () => '--team none is for the showcase view. Add --view showcase.',
  },
  {
    options: ['background'],
    holds: (given) => isShowcase(given) && (given.setting !== 'none' || given.backdrop),
    because: ['view', 'setting', 'backdrop'],
    reason: 'The setting covers it',
    refusal: () => 'In the showcase view a --background needs --setting none, and no --backdrop.',
  },
  {
    options: ['ground'],
    holds: ({ setting = 'auto', backdrop }) => backdrop || (setting !== 'auto' && setting !== 'land'),
    reason: 'Only for our own land',
  },
  {
    options: ['shadow'],
    holds: (given) => isShowcase(given) && given.setting !== 'none',
    reason: 'A setting always has it',
  },
  {
    options: ['shadow', 'altitude'],
    holds: ({ view }) => view === 'portrait',
    because: ['view'],
    reason: 'A portrait has no shadow',
    refusal: (flag) => flag === '--shadow' && 'A portrait has no shadow. Drop --shadow or --view portrait.',
  },
  {
    options: ['altitude'],
    holds: (given) => !given.shadow && !isShowcase(given),
    because: ['shadow'],
    reason: 'Needs the shadow',
    refusal: () => '--altitude lifts a unit above its shadow. Add --shadow.',
  },
  {
    options: ['shading'],
    holds: (given, subject) => subject && !hasStructure(given, subject) && (given.view ?? 'game') === 'game',
    reason: 'The game shades only structures',
  },
  {
    options: ['antialias'],
    holds: (given, subject) => subject && !hasStructure(given, subject) && !given.size && !isShowcase(given),
    reason: 'The game anti-aliases only structures',
  },
  {
    options: ['samples'],
    holds: ({ antialias }) => antialias === false,
    because: ['antialias'],
    reason: 'Needs anti-aliasing',
    refusal: (_, { samples }) => samples !== 1 && '--no-antialias means one sample a pixel. Drop it or --samples.',
  },
  {
    options: ['built'],
    holds: ({ built, frames = 1 }) => built && built[0] !== built[1] && frames === 1,
    because: ['frames'],
    reason: 'A range needs an animation',
    refusal: () => '--built FROM..TO spreads over an animation. Add --frames.',
  },
  {
    options: ['built'],
    holds: ({ built, frames }) => built && built[0] !== built[1] && frames === 'loop',
    because: ['frames'],
    reason: 'A range does not loop',
    refusal: () => '--built FROM..TO never repeats, so it cannot go with --frames loop. Give a number of frames.',
  },
  {
    options: ['step'],
    holds: ({ step, frames, directions = 1 }) => step && frames === undefined && directions < 2,
    because: ['directions'],
    reason: 'Needs an animation',
    refusal: () => '--step needs --frames or --directions.',
  },
];

/** An option at its neutral value clashes with nothing, so that a later part of a config file can cancel it. */
function isNeutral(given: GivenOptions, option: OptionName): boolean {
  const value = given[option];
  if (value === 0) return ['submerged', 'altitude', 'team', 'pitch', 'bank', 'schema'].includes(option);
  if (!value || (option === 'setting' && value === 'auto') || (option === 'heading' && value === 0x8000)) return true;
  if (option === 'built') return given.built?.every((percent) => percent === 100) === true;
  return option === 'view' ? value === 'game' : value === 1 && (option === 'zoom' || option === 'step');
}

const REFUSING_RULES = new Map<string, typeof OPTION_RULES>();
for (const rule of OPTION_RULES.filter(({ refusal }) => refusal)) {
  for (const option of rule.options) REFUSING_RULES.set(option, [...(REFUSING_RULES.get(option) ?? []), rule]);
}

/** Throws for the first option that is refused. */
export function checkOptionRules(given: GivenOptions, subject?: LoadedSubject): void {
  // This runs twice for every picture, and few rules bear on the options of one look.
  const isAtRisk = (option: string): unknown => REFUSING_RULES.get(option)?.some(({ holds }) => holds(given, subject));
  if (!Object.keys(given).some(isAtRisk)) return;
  for (const { options, holds, because = [], refusal } of OPTION_RULES) {
    if (!refusal || !holds(given, subject)) continue;
    for (const option of options) {
      const message = !isNeutral(given, option) && refusal(`--${option}`, given, subject as LoadedSubject);
      if (message) throw new TaRasterError('usage', message, { options: [option, ...because] });
    }
  }
}

/** Takes out of a look what is refused or has no effect, and says why. */
export function applicable<Wanted extends FullLook>(
  subject: LoadedSubject,
  wanted: Wanted,
): { look: Wanted; disabled: Partial<Record<OptionName, string>> } {
  const look = { ...wanted };
  const given = readOptions(look);
  const disabled: Partial<Record<OptionName, string>> = {};
  for (const { options, holds, reason } of OPTION_RULES) {
    for (const option of holds(given, subject) ? options : []) {
      disabled[option] ??= typeof reason === 'string' ? reason : reason(subject);
      delete look[option];
      delete given[option];
    }
  }
  return { look, disabled };
}
