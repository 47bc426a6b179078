import type { LoadedSubject } from '../assets/subject.js';
import { attempt, TaRasterError } from '../problems/error.js';
import { LIMITS } from '../problems/limits.js';
import type { Film } from './film.js';
import type { Settings } from './settings.js';

/** A script that throws a piece too far off to draw costs its pose, and not the picture. */
export function withRestPoseInReserve(
  subject: LoadedSubject,
  settings: Settings,
  draw: (subject: LoadedSubject, settings: Settings) => Film,
): Film {
  const posed = attempt(() => draw(subject, settings));
  if (!(posed instanceof TaRasterError)) return posed;
  const file = subject.script?.file;
  if (file === undefined || !settings.script || !posed.message.includes(LIMITS.extent.of)) throw posed;
  const atRest = attempt(() => draw(subject, { ...settings, script: false }));
  if (atRest instanceof TaRasterError) throw posed;
  const problem = `it spreads the pieces past the limit of ${LIMITS.extent.most} ${LIMITS.extent.of}`;
  const message = `${file}: ${problem}, so the unit is drawn in its rest pose. Shorten the move, or hide the piece.`;
  for (const { warnings } of atRest.pictures)
    warnings.push({ rule: 'script-fault', severity: 'warning', message, file });
  return atRest;
}
