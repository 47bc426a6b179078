import type { LoadedSubject } from '../../assets/subject.js';
import { fileError, usageError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { RuleName } from '../../diagnostics/rules.js';
import { angleText } from '../../diagnostics/words.js';
import type { Picture, Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import { zoomed } from '../../render/compose.js';
import type { Look } from '../../render/look.js';
import { turntable } from '../../render/render.js';
import { resolveLook } from '../../render/settings.js';
import { dimmed } from '../diff-picture.js';
import { colorAt, pixelColor } from '../differences.js';
import { type Laid, type Unequal, unequalPixels } from './causes.js';
import { BLANK, type Drawing, Field, indexAt, OFF_PALETTE, type Rectangle, UNCOUNTED } from './field.js';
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
export function matchScreenshot(subject: LoadedSubject, look: MatchLook, request: MatchRequest): Match {
  const { screenshot, file, near, radius = DEFAULT_RADIUS, ignore } = request;
  const { palette } = subject.colors;
  const draw = turntable(subject, look) as (heading: number) => Drawing;
  const { heading } = resolveLook(look).orientation;
  const field = new Field(screenshot, palette, [ignore ?? []].flat());
  const found = search({ field, draw, near, radius, heading: look.heading === undefined ? undefined : heading });
  if (!found) throw nothingToCompare(subject, draw(heading), request);

  const drawing = draw(found.heading);
  const laid = {
    subject,
    look: { ...look, heading: angleText(found.heading) },
    drawing,
    field,
    hotspot: found.hotspot,
  };
  return {
    ...found,
    warnings: drawing.warnings,
    faults: found.equal === found.drawn ? [] : captureFaults(field, near, file),
    unequal: () => unequalPixels(laid, screenshot),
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

// Faults of the capture.

/** How far from the point the screenshot is examined. */
const REACH = 40;
/** A cursor or an overlay may bring a few colours of its own. */
const MOST_OFF_PALETTE = 0.05;
/** Fewer edges than this may be evenly spaced by chance. */
const FEWEST_GAPS = 6;

/** Why no picture can equal the screenshot around a point, if the way that it was captured or saved is the cause. */
export function captureFaults(field: Field, near: Point, file: string): Finding[] {
  const area = field.around(near, REACH);
  const place = `near ${near.x},${near.y}`;
  const fault = (rule: RuleName, problem: string): Finding[] => [
    { rule, severity: 'warning', message: `${file}: ${problem}`, file },
  ];

  const share = offPaletteShare(field, area);
  if (share > MOST_OFF_PALETTE) {
    return fault(
      'lossy-screenshot',
      `${Math.round(share * 100)}% of the pixels ${place} have colours that are off the palette, so the screenshot ` +
        'is scaled or lossy, or the game had another palette or gamma. Capture it at its own size, as PNG or PCX.',
    );
  }
  const factor = enlargement(field, area);
  if (factor === undefined) return [];
  const advice = Number.isInteger(factor)
    ? `Shrink it to 1/${factor} without smoothing, and divide --near and --ignore by ${factor}.`
    : 'Capture it at its own size.';
  return fault('scaled-screenshot', `the screenshot is scaled: ${place} it is enlarged ${factor} times. ${advice}`);
}

function offPaletteShare(field: Field, { left, top, right, bottom }: Rectangle): number {
  let [off, all] = [0, 0];
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      if (field.at(x, y) === OFF_PALETTE) off++;
      if (field.at(x, y) < BLANK) all++;
    }
  }
  return all === 0 ? 0 : off / all;
}

/** An enlargement without smoothing keeps the palette, but repeats columns and rows at even intervals. */
function enlargement(field: Field, { left, top, right, bottom }: Rectangle): number | undefined {
  const [columns, rows] = [range(left, right), range(top, bottom)];
  const differ = (a: number, b: number): boolean => a !== b && Math.max(a, b) <= BLANK;
  const across = period(columns.slice(1).filter((x) => rows.some((y) => differ(field.at(x, y), field.at(x - 1, y)))));
  const down = period(rows.slice(1).filter((y) => columns.some((x) => differ(field.at(x, y), field.at(x, y - 1)))));
  return Math.min(across, down) >= 1.1 ? Math.round(Math.min(across, down) * 10) / 10 : undefined;
}

/** The width of a pixel, given the lines at which the picture changes. */
function period(edges: readonly number[]): number {
  const gaps = edges.slice(1).map((edge, at) => edge - edges[at]);
  if (gaps.length < FEWEST_GAPS) return 1;
  const whole = gaps.reduce(greatestDivisor);
  const isEven = Math.max(...gaps) - Math.min(...gaps) <= 1 && gaps.length >= 4 * FEWEST_GAPS;
  return whole === 1 && isEven ? (edges[gaps.length] - edges[0]) / gaps.length : whole;
}

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at);

// The overlay.

/** Screenshot pixels around the drawing, in each panel. */
const MARGIN = 6;
/** A panel is enlarged to about this many pixels on its longer side. */
const PANEL_SIDE = 400;

/** As 0xRRGGBBAA. */
const RULE = 0xffffffff;
const NOTHING = [0x303030ff, 0x3c3c3cff];
const UNEQUAL = 0xff00ffff;
const NOT_COUNTED = 0x2850a0ff;

export const OVERLAY_LEGEND = 'the screenshot, our picture, and unequal pixels in magenta (blue ones do not count)';

export const SURVEY_LEGEND = 'the screenshot in grey, with what was found in colour and its unequal pixels in magenta';

/** At the screenshot's own size. See `SURVEY_LEGEND`. */
export function surveyOverlay(screenshot: Picture, found: readonly Laid[]): Picture {
  const { width, height } = screenshot;
  const pixels = new Uint8Array(width * height * 4);
  const view = new DataView(pixels.buffer);
  for (let at = 0; at < width * height; at++) view.setUint32(at * 4, dimmed(pixelColor(screenshot, at)));
  // Equal pixels come last, since one subject may lie over another.
  for (const paintsEqual of [false, true]) {
    for (const { drawing, field, hotspot } of found) {
      drawing.pixels.forEach((index, at) => {
        const x = hotspot.x - drawing.hotspot.x + (at % drawing.width);
        const y = hotspot.y - drawing.hotspot.y + Math.floor(at / drawing.width);
        const color = index === TRANSPARENT ? UNCOUNTED : field.at(x, y);
        if (color === UNCOUNTED || (color === field.colorOf[index]) !== paintsEqual) return;
        view.setUint32((y * width + x) * 4, paintsEqual ? pixelColor(drawing, at) : UNEQUAL);
      });
    }
  }
  return { format: 'rgba', width, height, pixels, warnings: [] };
}

/** Three panels side by side, enlarged. See `OVERLAY_LEGEND`. */
function overlayPicture(
  screenshot: Picture,
  field: Field,
  drawing: Drawing,
  hotspot: Point,
  palette: Uint8Array,
): Picture {
  const nothing = (x: number, y: number): number => NOTHING[((x >> 1) + (y >> 1)) & 1];
  const theirs = (x: number, y: number): number => {
    const inside = x >= 0 && x < field.width && y >= 0 && y < field.height;
    const color = inside ? pixelColor(screenshot, y * field.width + x) : 0;
    return (color & 255) === 0 ? nothing(x, y) : color | 255;
  };
  const ours = (x: number, y: number, index: number): number =>
    index === TRANSPARENT ? nothing(x, y) : colorAt(palette, index);
  const verdict = (x: number, y: number, index: number): number => {
    if (index === TRANSPARENT) return dimmed(0);
    if (field.at(x, y) === UNCOUNTED) return NOT_COUNTED;
    return field.at(x, y) === field.colorOf[index] ? dimmed(colorAt(palette, index)) : UNEQUAL;
  };

  const panels = [theirs, ours, verdict];
  const [panelWidth, height] = [drawing.width + 2 * MARGIN, drawing.height + 2 * MARGIN];
  const width = panels.length * (panelWidth + 1) - 1;
  const pixels = new Uint8Array(width * height * 4);
  const view = new DataView(pixels.buffer);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const [panel, inPanel] = [panels[Math.floor(column / (panelWidth + 1))], column % (panelWidth + 1)];
      const [dx, dy] = [inPanel - MARGIN - drawing.hotspot.x, row - MARGIN - drawing.hotspot.y];
      const color = inPanel === panelWidth ? RULE : panel(hotspot.x + dx, hotspot.y + dy, indexAt(drawing, dx, dy));
      view.setUint32((row * width + column) * 4, color);
    }
  }
  const zoom = Math.max(Math.floor(PANEL_SIDE / Math.max(panelWidth, height)), 1);
  return zoomed({ format: 'rgba', width, height, pixels, warnings: [] }, zoom);
}
