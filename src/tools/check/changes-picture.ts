// One picture of what changed, for a pull request or a chat: each subject before and after, with its diff.

import { type Placed, pixelAt, pixelColor } from '../../analysis/compare/differences.js';
import { orNothing } from '../../diagnostics/error.js';
import { counted } from '../../diagnostics/words.js';
import type { Picture } from '../../formats/picture.js';
import { byImportance, byRarestCause, filesOf, type Outcome, totalsOf } from './outcome.js';
import { panesOf } from './report.js';
import { type CheckResult, type Compared, type Evidence, labelOf, type Status } from './result.js';

const MOST_CARDS = 48;
const COLUMNS = 2;
const PANE = 208;
const LOWEST_PANE = 96;
const MOST_ZOOM = 6;
const GAP = 8;
const MARGIN = 20;
const CARD = 3 * PANE + 2 * GAP;

const PAGE = 0x1c2123;
const GROUND = 0xb9c4ae;
const EMPTY = 0x272e30;
const TEXT = 0xe5eae8;
const MUTED = 0x9ca8a5;
const STATES: Record<Status, [word: string, color: number]> = {
  changed: ['changed', 0xecb95c],
  new: ['added', 0x7ad08f],
  obsolete: ['removed', 0xff9489],
  error: ['broken', 0xff9489],
  kept: ['kept', 0xff9489],
  skipped: ['skipped', 0xff9489],
  same: ['same', MUTED],
};

/** Letters of 5×7 pixels. Each digit is a row, in base 32, whose highest bit is on the left. */
const GLYPHS = new Map(
  `a00e1fhf bggmphhu c00egghe d11djhhf e00ehvge f698s888 g0fhhf1e hggmphhh i40c444e j20622ic kggikoki lc44444e m00qllhh
  n00mphhh o00ehhhe p0uhhugg q0fhhf11 r00mpggg s00fge1u t88s8896 u00hhhjd v00hhha4 w00hhlla x00ha4ah y0hhhf1e z00v248v
  0ehjlphe 14c4444e 2eh1248v 3v2421he 426aiv22 5vgu11he 668guhhe 7v124888 8ehhehhe 9ehhf12c .00000cc ,0000c48 :0cc0cc0
  -000v000 _000000v /11248gg (2488842 )8422248 ~008l200 ^4ah0000 +044v440 ?eh12404`
    .split(/\s+/)
    .map((glyph) => [glyph[0], [...glyph.slice(1)].map((row) => Number.parseInt(row, 32))]),
);
const DOT = 2;
const LETTER = 6 * DOT;
const LINE = 11 * DOT;

interface Card {
  result: CheckResult;
  /** Before, after and the diff, in one area. */
  panes: (Placed | undefined)[];
  width: number;
  height: number;
  scale: number;
}

export function changesPicture(outcome: Outcome, check: Compared): Picture {
  const changes = byImportance(outcome.results).filter(({ status }) => status !== 'same');
  const chosen = new Set(changes.filter(({ status }) => status !== 'skipped').slice(0, MOST_CARDS));
  const cards = [...byRarestCause(outcome).keys()]
    .filter((result) => chosen.has(result))
    .map((result) => cardOf(result, orNothing(() => check.evidenceOf(result)) ?? result));
  const columns = cards.length > COLUMNS ? COLUMNS : 1;
  const rows = Array.from({ length: Math.ceil(cards.length / columns) }, (_, at) =>
    cards.slice(at * columns, (at + 1) * columns),
  );
  const paneHeights = rows.map((row) =>
    Math.max(LOWEST_PANE, ...row.map(({ height, scale }) => Math.ceil(height * scale) + 2 * GAP)),
  );
  const more = changes.length > cards.length ? [`${changes.length - cards.length} more are not shown.`] : [];
  const width = MARGIN + columns * (CARD + MARGIN);
  const head = [outcome.title, cards.length > 0 ? totalsOf(outcome) : 'No picture changed.', ...more].flatMap((line) =>
    wrapped(line, width - 2 * MARGIN),
  );
  const cardHeight = (pane: number): number => 3 * LINE + pane + MARGIN;
  const surface = new Surface(
    width,
    paneHeights.reduce((sum, pane) => sum + cardHeight(pane), 2 * MARGIN + head.length * LINE),
  );

  for (const [at, line] of head.entries()) surface.write(line, MARGIN, MARGIN + at * LINE, width, TEXT);
  let top = 2 * MARGIN + head.length * LINE;
  for (const [at, row] of rows.entries()) {
    for (const [column, card] of row.entries())
      drawCard(surface, card, MARGIN + column * (CARD + MARGIN), top, paneHeights[at]);
    top += cardHeight(paneHeights[at]);
  }
  return { format: 'rgba', width, height: surface.height, pixels: surface.pixels, warnings: [] };
}

function wrapped(line: string, width: number): string[] {
  const most = Math.floor(width / LETTER);
  return line.match(new RegExp(`\\S.{0,${most - 1}}(?= |$)|\\S{${most}}`, 'gs')) ?? [];
}

function cardOf(result: CheckResult, evidence: Evidence): Card {
  const { expected, actual, diff } = panesOf(evidence);
  const panes = diff ? [expected, actual, { picture: diff, x: 0, y: 0 }] : [expected, actual];
  const { width, height } = diff ?? (expected ?? actual)?.picture ?? { width: 1, height: 1 };
  const fit = (PANE - 2 * GAP) / Math.max(width, height);
  return { result, panes, width, height, scale: fit < 1 ? fit : Math.min(MOST_ZOOM, Math.floor(fit)) };
}

function drawCard(surface: Surface, card: Card, left: number, top: number, paneHeight: number): void {
  const { status, pixels, changes = [], sight } = card.result;
  const [word, color] = STATES[status];
  const indent = (word.length + 1) * LETTER;
  surface.write(word, left, top, CARD, color);
  surface.write(`${labelOf(card.result)}${sight ? `: ${sight.name}` : ''}`, left + indent, top, CARD - indent, TEXT);
  surface.write(filesOf(changes).join(', '), left, top + LINE, CARD, MUTED);
  const captions = ['before', 'after', counted(pixels, 'pixel')];
  for (const [at, pane] of card.panes.entries()) {
    const [x, y] = [left + at * (PANE + GAP), top + 2 * LINE];
    surface.fill(x, y, PANE, paneHeight, pane && at < 2 ? GROUND : EMPTY);
    surface.write(captions[at], x, y + paneHeight + GAP / 2, PANE, MUTED);
    const [width, height] = [card.width, card.height].map((side) => Math.ceil(side * card.scale));
    if (pane)
      surface.place(pane, x + ((PANE - width) >> 1), y + ((paneHeight - height) >> 1), { ...card, width, height });
  }
}

/** An opaque picture to draw on. Colours are 0xRRGGBB. */
class Surface {
  readonly pixels: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.pixels = new Uint8Array(width * height * 4).fill(255);
    this.fill(0, 0, width, height, PAGE);
  }

  fill(left: number, top: number, width: number, height: number, color: number): void {
    for (let y = top; y < top + height; y++) for (let x = left; x < left + width; x++) this.blend(x, y, color, 255);
  }

  /** In lower case and without accents, and cut short to fit. */
  write(text: string, left: number, top: number, width: number, color: number): void {
    const letters = [...text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()];
    const most = Math.floor(width / LETTER);
    const shown = letters.length > most ? [...letters.slice(0, most - 3), ...'...'] : letters;
    for (const [at, letter] of shown.entries()) {
      const rows = letter === ' ' ? [] : (GLYPHS.get(letter) ?? GLYPHS.get('?') ?? []);
      const drop = 'gpqy'.includes(letter) ? 1 : 0;
      for (const [y, row] of rows.entries()) {
        for (let x = 0; x < 5; x++)
          if (row & (16 >> x)) this.fill(left + at * LETTER + x * DOT, top + (y + drop) * DOT, DOT, DOT, color);
      }
    }
  }

  /** `width` and `height` are those of the area once it is scaled. */
  place(
    pane: Placed,
    left: number,
    top: number,
    { width, height, scale }: Pick<Card, 'width' | 'height' | 'scale'>,
  ): void {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const pixel = pixelAt(pane, Math.floor(x / scale), Math.floor(y / scale));
        const color = pixel < 0 ? 0 : pixelColor(pane.picture, pixel);
        this.blend(left + x, top + y, color >>> 8, color & 255);
      }
    }
  }

  private blend(x: number, y: number, color: number, alpha: number): void {
    for (let channel = 0, at = (y * this.width + x) * 4; channel < 3; channel++, at++)
      this.pixels[at] += Math.round(((((color >> (16 - 8 * channel)) & 255) - this.pixels[at]) * alpha) / 255);
  }
}
