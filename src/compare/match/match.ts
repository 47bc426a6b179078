import type { LoadedSubject } from '../../assets/subject.js';
import { fileError, usageError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { Picture, Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { Look } from '../../render/look.js';
import { turntable } from '../../render/render.js';
import { resolveLook } from '../../render/settings.js';
import { captureFaults } from './capture-faults.js';
import { type Drawing, Field, type Rectangle } from './field.js';
import { overlayPicture } from './overlay.js';
import { type Placement, search } from './search.js';

/** The options that change the unit's own pixels. A shadow or cloak depends on the ground, which is not known. */
export const MATCH_LOOK_KEYS = [
  'heading',
  'pitch',
  'bank',
  'team',
  'structure',
  'shading',
  'antialias',
  'tick',
  'action',
  'script',
  'built',
  'product',
  'submerged',
] as const satisfies (keyof Look)[];

/** Without a heading, all are searched. */
export type MatchLook = Pick<Look, (typeof MATCH_LOOK_KEYS)[number]>;

export interface MatchRequest {
  screenshot: Picture;
  /** The screenshot's name, for messages. */
  file: string;
  near: Point;
  /** How far from `near` the hotspot may be, on each axis. */
  radius?: number;
  ignore?: Rectangle;
}

export interface Match extends Placement {
  warnings: Finding[];
  /** Why the screenshot cannot be equalled. An exact match has none. */
  faults: Finding[];
  overlay(): Picture;
}

const DEFAULT_RADIUS = 8;

/** Finds the heading and position at which a subject's exact picture agrees best with a screenshot, by colour. */
export function matchScreenshot(subject: LoadedSubject, look: MatchLook, request: MatchRequest): Match {
  const { screenshot, file, near, radius = DEFAULT_RADIUS, ignore } = request;
  const { palette } = subject.colors;
  const draw = turntable(subject, look) as (heading: number) => Drawing;
  const { heading } = resolveLook(look).orientation;
  const field = new Field(screenshot, palette, ignore);
  const found = search({ field, draw, near, radius, heading: look.heading === undefined ? undefined : heading });
  if (!found) throw nothingToCompare(subject, draw(heading), request);

  const drawing = draw(found.heading);
  return {
    ...found,
    warnings: drawing.warnings,
    faults: found.equal === found.drawn ? [] : captureFaults(field, near, file),
    overlay: () => overlayPicture(screenshot, field, drawing, found.hotspot, palette),
  };
}

function nothingToCompare({ name }: LoadedSubject, drawing: Drawing, request: MatchRequest): Error {
  if (drawing.pixels.every((index) => index === TRANSPARENT))
    return usageError(`The picture of ${name} is empty with these options, so there is nothing to match.`);
  const { screenshot, file, near, ignore } = request;
  const place = `outside the screenshot, which is ${screenshot.width}×${screenshot.height}`;
  const problem = `at ${near.x},${near.y}, all or nearly all of ${name} lies ${place}${ignore ? ', or under --ignore' : ''}.`;
  return fileError('usage', file, `${problem} --near counts pixels from the top left corner.`);
}
