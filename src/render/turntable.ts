import type { LoadedSubject } from '../assets/subject.js';
import type { Picture } from '../formats/picture.js';
import { checkApplicable } from './applicability.js';
import { playScripts } from './cast.js';
import { shootExact } from './exact.js';
import type { Look } from './look.js';
import { resolveLook } from './settings.js';
import { stage } from './stage.js';

/** Runs the script once, to draw the exact picture at many headings (0..65535), unzoomed and over nothing. */
export function turntable(subject: LoadedSubject, look: Look): (heading: number) => Picture {
  const settings = resolveLook(look);
  const lacks = checkApplicable(subject, settings);
  const { moments, warnings } = playScripts(subject, settings);
  return (heading) => {
    const scene = stage(moments[0], { ...settings.orientation, heading }, settings);
    return { ...shootExact([scene], 1, undefined).pictures[0], warnings: warnings.concat(lacks) };
  };
}
