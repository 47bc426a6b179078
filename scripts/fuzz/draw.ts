import type { AssetStore } from '../../src/assets/store.js';
import type { Kind } from '../../src/assets/subject.js';
import { attempt, TaRasterError } from '../../src/diagnostics/error.js';
import { checkPicture, type Picture } from '../../src/formats/picture.js';
import { lintSource } from '../../src/inspect/lint.js';
import type { FullLook } from '../../src/render/look.js';
import { renderFrames } from '../../src/render/render.js';
import { ACTIONS } from '../../src/script/actions.js';
import type { Random } from './mutate.js';

const ANY_LOOKS: FullLook[] = [
  {},
  { heading: 135, pitch: 20, bank: -30, team: 9 },
  { shadow: true, altitude: 4, background: 30 },
  { size: 12, samples: 2 },
  { size: 12, samples: 1, view: 'portrait' },
];
const BODY_LOOKS: FullLook[] = [...ANY_LOOKS, { structure: true, shadow: true }, { built: 40 }, { cloaked: true }];
const UNIT_LOOKS: FullLook[] = [
  ...BODY_LOOKS,
  ...ACTIONS.map((action) => ({ action, tick: 20 })),
  { action: 'build', product: 'tank', built: 70, tick: 5 },
  { action: 'move', frames: 2, step: 5, sheet: true },
];
const LOOKS: Record<Kind, FullLook[]> = {
  unit: UNIT_LOOKS,
  feature: BODY_LOOKS,
  model: BODY_LOOKS,
  weapon: ANY_LOOKS,
  sprite: [{}],
  map: [{}],
  scene: [{}],
};

/** Draws one of the library's subjects in one of the looks, and now and then lints all that it holds. */
export function drawAny(store: AssetStore, random: Random, kind?: Kind): void {
  if (random(64) === 0) attempt(() => lintSource(store, []));
  const { subjects } = store.select([], { kind });
  const chosen = subjects[random(subjects.length)];
  const looks = LOOKS[chosen.kind];
  const look = looks[random(looks.length)];
  const subject = store.load(chosen.name, chosen);
  // A product stands where the script says, so a bad script may rightly cost that picture.
  const drawn = look.product ? attempt(() => renderFrames(subject, look)) : renderFrames(subject, look);
  checkPictures(drawn instanceof TaRasterError ? renderFrames(subject, {}) : drawn);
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
