import { lintSource } from '../../src/analysis/lint/lint.js';
import type { Kind } from '../../src/assets/kinds.js';
import type { AssetStore } from '../../src/assets/store.js';
import { attempt, TaRasterError } from '../../src/diagnostics/error.js';
import { checkPicture, type Picture } from '../../src/formats/picture.js';
import { ALL_ACTIONS } from '../../src/formats/value-types.js';
import type { FullLook } from '../../src/look/look.js';
import { drawTwice } from './leaks.js';
import type { Random } from './mutate.js';

const ANY_LOOKS: FullLook[] = [
  {},
  { heading: 135, pitch: 20, bank: -30, team: 9 },
  { shadow: true, altitude: 4, background: 30 },
  { size: 12, samples: 2 },
  { size: 12, samples: 1, view: 'portrait' },
  { size: 12, samples: 2, shadow: true },
  { size: 12, samples: 1, view: 'showcase' },
  { size: '12x8', samples: 2, view: 'showcase', setting: 'none', shadow: true, fov: 0, team: 'none' },
];
const BODY_LOOKS: FullLook[] = [
  ...ANY_LOOKS,
  { structure: true, shadow: true },
  { built: 40 },
  { cloaked: true },
  { submerged: 3 },
  ...(['sea', 'underwater', 'sky'] as const).map(
    (setting): FullLook => ({ size: 8, samples: 1, view: 'showcase', setting, margin: -10 }),
  ),
];
const UNIT_LOOKS: FullLook[] = [
  ...BODY_LOOKS,
  ...ALL_ACTIONS.map((action) => ({ action, tick: 20 })),
  { action: 'fire', effects: true, tick: 20 },
  { action: 'build', product: 'tank', built: 70, tick: 5 },
  { action: 'move', frames: 2, step: 5, sheet: true },
];
const FIELD_LOOKS: FullLook[] = [
  {},
  { rect: [-9, 7, 50, 40], tick: 3, shading: false },
  { size: 12, starts: true, tick: 3 },
  { effects: true, tick: 20 },
  { frames: 2, step: 3, tick: 0, antialias: false },
];
export const LOOKS: Record<Kind, FullLook[]> = {
  unit: UNIT_LOOKS,
  feature: BODY_LOOKS,
  model: BODY_LOOKS,
  weapon: ANY_LOOKS,
  menu: [{}, { size: 48 }],
  sprite: [{}, { shadow: true, tick: 2 }, { shadow: true, background: 30, frames: 2 }, { size: 12, tick: 0 }],
  map: [...FIELD_LOOKS, { minimap: true }],
  scene: [...FIELD_LOOKS, { minimap: true }],
};

/** Draws one of the library's subjects in one of the looks, and now and then lints all that it holds. */
export function drawAny(store: AssetStore, random: Random, kind?: Kind, more: FullLook = {}): void {
  if (random(64) === 0) attempt(() => lintSource(store, []));
  const { subjects } = store.select([], { kind });
  const chosen = subjects[random(subjects.length)];
  const looks = LOOKS[chosen.kind];
  const look = { ...looks[random(looks.length)], ...more };
  const subject = store.load(chosen.name, chosen);
  // A product stands where the script says, so a bad script may rightly cost that picture. A plain has no minimap.
  const drawn = look.product || look.minimap ? attempt(() => drawTwice(subject, look)) : drawTwice(subject, look);
  checkPictures(drawn instanceof TaRasterError ? drawTwice(subject, {}) : drawn);
}

export function checkPictures(pictures: Picture[]): void {
  for (const picture of pictures) {
    mustSucceed(() => checkPicture(picture));
    for (const { message } of picture.warnings) checkMessage(message);
  }
}

export function checkMessage(message: string): void {
  if (/\b(undefined|NaN)\b|\[object /.test(message)) throw new Error(`A message has a gap: ${message}`);
}

/** Here even an error of ours is a fault. */
export function mustSucceed(work: () => void): void {
  const error = attempt(work);
  if (error instanceof TaRasterError)
    throw new Error(`It should have given a sound picture: ${error.message}`, { cause: error });
}
