// Signs that a screenshot was scaled or saved with loss, so that no picture of ours can equal it.

import { type Finding, findingOf } from '../../diagnostics/finding.js';
import { option } from '../../diagnostics/option-names.js';
import type { CoreRuleName } from '../../diagnostics/rules.js';
import type { Point } from '../../formats/picture.js';
import { gcd } from '../../script/cycles.js';
import { BLANK, OFF_PALETTE, type Rectangle, type Screenshot } from './screenshot.js';

/** How far from the point the screenshot is examined. */
const REACH = 40;
/** A cursor or an overlay may bring a few colours of its own. */
const MOST_OFF_PALETTE = 0.05;
/** Fewer edges than this may be evenly spaced by chance. */
const FEWEST_GAPS = 6;

/** Why no picture can equal the screenshot around a point, if the way that it was captured or saved is the cause. */
export function captureFaults(screenshot: Screenshot, near: Point, file: string): Finding[] {
  const area = screenshot.around(near, REACH);
  const place = `near ${near.x},${near.y}`;
  const fault = (rule: CoreRuleName, problem: string): Finding[] => [findingOf(rule, file, problem)];

  const share = offPaletteShare(screenshot, area);
  if (share > MOST_OFF_PALETTE) {
    return fault(
      'lossy-screenshot',
      `${Math.round(share * 100)}% of the pixels ${place} have colours that are off the palette, so the screenshot ` +
        'is scaled or lossy, or the game had another palette or gamma. Capture it at its own size, as PNG or PCX.',
    );
  }
  const factor = enlargement(screenshot, area);
  if (factor === undefined) return [];
  const advice = Number.isInteger(factor)
    ? `Shrink it to 1/${factor} without smoothing, and divide ${option('near')} and ${option('ignore')} by ${factor}.`
    : 'Capture it at its own size.';
  return fault('scaled-screenshot', `the screenshot is scaled: ${place} it is enlarged ${factor} times. ${advice}`);
}

function offPaletteShare(screenshot: Screenshot, { left, top, right, bottom }: Rectangle): number {
  let [off, all] = [0, 0];
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      if (screenshot.at(x, y) === OFF_PALETTE) off++;
      if (screenshot.at(x, y) < BLANK) all++;
    }
  }
  return all === 0 ? 0 : off / all;
}

/** An enlargement without smoothing keeps the palette, but repeats columns and rows at even intervals. */
function enlargement(screenshot: Screenshot, { left, top, right, bottom }: Rectangle): number | undefined {
  const [columns, rows] = [range(left, right), range(top, bottom)];
  const differ = (a: number, b: number): boolean => a !== b && Math.max(a, b) <= BLANK;
  const across = period(
    columns.slice(1).filter((x) => rows.some((y) => differ(screenshot.at(x, y), screenshot.at(x - 1, y)))),
  );
  const down = period(
    rows.slice(1).filter((y) => columns.some((x) => differ(screenshot.at(x, y), screenshot.at(x, y - 1)))),
  );
  return Math.min(across, down) >= 1.1 ? Math.round(Math.min(across, down) * 10) / 10 : undefined;
}

/** The width of a pixel, given the lines at which the picture changes. */
function period(edges: readonly number[]): number {
  const gaps = edges.slice(1).map((edge, at) => edge - edges[at]);
  if (gaps.length < FEWEST_GAPS) return 1;
  const whole = gaps.reduce(gcd);
  const isEven = Math.max(...gaps) - Math.min(...gaps) <= 1 && gaps.length >= 4 * FEWEST_GAPS;
  return whole === 1 && isEven ? (edges[gaps.length] - edges[0]) / gaps.length : whole;
}

const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at);
