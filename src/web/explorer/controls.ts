// Which of the page's controls do something for a subject in a look.

import { isBattlefield, isModel, type Subject } from '../../assets/subject.js';
import type { FullLook } from '../../look/look.js';
import { flag } from '../../look/option-types.js';
import type { OptionName } from '../../look/options.js';
import { LOOK_KEYS, LOOK_OPTIONS } from '../../look/options.js';
import { ALL_VIEWS, applicable, OF_EVERY_VIEW } from '../../views/render.js';
import { isFitted, isShowcase, type Reasons } from './protocol.js';

/** Controls that would be let by, and change nothing. */
const IDLE_CONTROLS: { options: OptionName[]; holds(subject: Subject, look: FullLook): unknown; reason: string }[] = [
  {
    options: ['background'],
    holds: (subject, { size }) => isBattlefield(subject) && !size,
    reason: 'The terrain covers it',
  },
  { options: ['background'], holds: ({ kind }, { size }) => kind === 'menu' && !size, reason: 'The pages cover it' },
  { options: ['team'], holds: ({ kind }) => kind === 'weapon', reason: "A projectile has no owner's colour" },
  {
    options: ['action', 'product', 'script'],
    holds: (subject) => isModel(subject) && !subject.script,
    reason: 'It has no script',
  },
  {
    options: ['product'],
    holds: (subject) =>
      isModel(subject) && !subject.script?.functions.some(({ name }) => /^querybuildinfo$/i.test(name)),
    reason: 'Only for a factory',
  },
  {
    options: ['land'],
    holds: (_, look) => look.backdrop || settingOf(look) === 'none',
    reason: 'Only for our own scenery',
  },
  {
    options: ['ground'],
    holds: (_, look) => look.backdrop || !['auto', 'land'].includes(settingOf(look)),
    reason: 'Only for our own land',
  },
  {
    options: ['shadow'],
    holds: (_, look) => isShowcase(look) && settingOf(look) !== 'none',
    reason: 'A setting always has it',
  },
  {
    options: ['shading'],
    holds: (subject, look) => isMobile(subject, look) && (look.view ?? 'game') === 'game',
    reason: 'The game shades only structures',
  },
  {
    options: ['antialias'],
    holds: (subject, look) => isMobile(subject, look) && !isFitted(look),
    reason: 'The game anti-aliases only structures',
  },
  { options: ['samples'], holds: (_, { antialias }) => antialias === false, reason: 'Needs anti-aliasing' },
];

const settingOf = ({ view, setting }: FullLook): string => setting ?? (view === 'portrait' ? 'none' : 'auto');

const isMobile = (subject: Subject, { structure, product }: FullLook): boolean =>
  isModel(subject) && !(structure ?? subject.traits.structure) && product === undefined;

interface Controls {
  /** What can be drawn of what the controls say. */
  look: FullLook;
  /** Why each of the other controls is disabled. */
  disabled: Reasons;
  /** The options to show: this view's own, and then those of the kind's plain view, so that controls stay put. */
  offered: OptionName[];
}

export function controlsFor(subject: Subject, wanted: FullLook): Controls {
  const { look } = applicable(subject.kind, wanted);
  // The page that was chosen of one menu may be past the end of the next.
  if (subject.kind === 'menu' && !subject.pages.some(({ page }) => page === Number(look.page))) delete look.page;
  // Asked anew, since a control that only held a wrong value must stay open to be corrected.
  const disabled = applicable(subject.kind, look).reasons;
  const views = ALL_VIEWS.filter(({ kinds }) => kinds.includes(subject.kind));
  // A switch that this view lacks may lead to one that has it.
  for (const name of LOOK_KEYS.filter((key) => disabled[key] && LOOK_OPTIONS[key].type === flag)) {
    const leadsOn = views.some(({ chosenBy, takes }) => takes.includes(name) && chosenBy?.holds({ [name]: true }));
    if (leadsOn && !applicable(subject.kind, { ...look, [name]: true }).reasons[name]) delete disabled[name];
  }
  const plain = views.find(({ chosenBy }) => !chosenBy)?.takes ?? [];
  const isCommon = (name: OptionName): boolean => plain.includes(name) || OF_EVERY_VIEW.includes(name);
  const offered = [...LOOK_KEYS.filter((name) => !isCommon(name) && !disabled[name]), ...LOOK_KEYS.filter(isCommon)];
  for (const { options, holds, reason } of IDLE_CONTROLS) {
    for (const name of holds(subject, look) ? options : []) {
      disabled[name] ??= reason;
      delete look[name];
    }
  }
  return { look, disabled, offered };
}
