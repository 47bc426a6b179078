import type { ModelSubject } from '../../assets/subject.js';
import { fileError, usageError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { option } from '../../diagnostics/option-names.js';
import { angleText } from '../../diagnostics/words.js';
import type { Picture, Point } from '../../formats/picture.js';
import type { Look } from '../../look/look.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { Template } from '../../raster/matching.js';
import { turntable } from '../../views/exact.js';
import { requestFor } from '../../views/render.js';
import { type Unequal, unequalPixels } from './causes.js';
import { captureFaults } from './faults.js';
import { matchOverlay } from './overlays.js';
import { type Rectangle, Screenshot } from './screenshot.js';
import { type Candidate, search } from './search.js';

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
  'pose',
  'hide',
  'show',
  'built',
  'product',
  'submerged',
] as const satisfies (keyof Look)[];

/** Without a heading, all are searched. */
export type MatchLook = Pick<Look, (typeof MATCH_LOOK_KEYS)[number]>;

interface MatchRequest {
  screenshot: Picture;
  /** The screenshot's name, for messages. */
  file: string;
  near: Point;
  /** How far from `near` the hotspot may be, on each axis. */
  radius?: number;
  ignore?: Rectangle | readonly Rectangle[];
}

export interface Match extends Candidate {
  warnings: Finding[];
  /** Why the screenshot cannot be equalled. An exact match has none. */
  faults: Finding[];
  unequal(): Unequal;
  overlay(): Picture;
}

const DEFAULT_RADIUS = 8;

/** Finds the heading and position at which a subject's exact picture agrees best with a screenshot, by colour. */
export function matchScreenshot(subject: ModelSubject, look: MatchLook, request: MatchRequest): Match {
  const { file, near, radius = DEFAULT_RADIUS, ignore } = request;
  const exact = requestFor(subject, look);
  const draw = turntable(exact) as (heading: number) => Template;
  const { heading } = exact.orientation;
  const screenshot = new Screenshot(request.screenshot, subject.colors.palette, [ignore ?? []].flat());
  const found = search({ screenshot, draw, near, radius, heading: look.heading === undefined ? undefined : heading });
  if (!found) throw nothingToCompare(subject, draw(heading), request);

  const template = draw(found.heading);
  const laid = {
    subject,
    look: { ...look, heading: angleText(found.heading) },
    template,
    screenshot,
    hotspot: found.hotspot,
  };
  return {
    ...found,
    warnings: template.warnings,
    faults: found.equal === found.drawn ? [] : captureFaults(screenshot, near, file),
    unequal: () => unequalPixels(laid),
    overlay: () => matchOverlay(laid),
  };
}

function nothingToCompare({ name }: ModelSubject, template: Template, request: MatchRequest): Error {
  if (template.pixels.every((index) => index === TRANSPARENT))
    return usageError(`The picture of ${name} is empty with these options, so there is nothing to match.`);
  const { screenshot, file, near, ignore } = request;
  const place = `outside the screenshot, which is ${screenshot.width}×${screenshot.height}`;
  const problem = `at ${near.x},${near.y}, all or nearly all of ${name} lies ${place}${ignore ? `, or under ${option('ignore')}` : ''}.`;
  return fileError('usage', file, `${problem} ${option('near')} counts pixels from the top left corner.`);
}
