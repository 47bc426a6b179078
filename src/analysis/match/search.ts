// Finds the heading and hotspot of one subject, near a point.

import { tracked } from '../../diagnostics/progress.js';
import type { Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { Template } from '../../raster/matching.js';
import {
  type Agreement,
  countsEnough,
  isSameTemplate,
  merit,
  OFF_PALETTE,
  type Rectangle,
  type Screenshot,
  UNCOUNTED,
} from './screenshot.js';

export interface Candidate extends Agreement {
  /** 0..65535. */
  heading: number;
  /** In the screenshot. */
  hotspot: Point;
}

interface Search {
  screenshot: Screenshot;
  draw(heading: number): Template;
  near: Point;
  radius: number;
  /** The one heading to try. */
  heading?: number;
}

/** The headings between two that have been drawn, at one hotspot. */
interface Gap {
  from: number;
  width: number;
  hotspot: Point;
  /** The share of pixels that are wrong at both ends, and so probably all the way between. */
  doubt: number;
}

const TURN = 0x10000;
/** Half of it moves a pixel that is 80 from the axis by less than one. */
const COARSE_STEP = 256;
/** The fine search draws this many pixels at most, which bounds its time and memory, and this many pictures. */
const FINE_PIXELS = 24_000_000;
const FINE_PICTURES = 2000;
/** Candidates with at least this share of the best one's equal pixels are judged by their unequal pixels alone. */
const PEER_SHARE = 0.9;

/** Finds how a subject stands in a screenshot. Undefined if too little of it counts anywhere within reach. */
export function search({ screenshot, draw, near, radius, heading }: Search): Candidate | undefined {
  const trials = new Trials(screenshot, draw);
  const headings =
    heading === undefined ? Array.from({ length: TURN / COARSE_STEP }, (_, step) => step * COARSE_STEP) : [heading];
  const templates = headings.map((each) => trials.template(each));
  const likely = likelyHotspots(screenshot, templates, near, radius);
  const hotspots = likely.length > 0 ? likely : [near];

  const width = heading === undefined ? COARSE_STEP : 0;
  const gaps = hotspots.flatMap((hotspot) => headings.flatMap((from) => trials.open(from, width, hotspot)));
  const area = Math.max(...templates.map(({ pixels }) => pixels.length));
  narrow(trials, gaps, Math.min(FINE_PIXELS / area, FINE_PICTURES));
  return bestOf(trials.candidates);
}

/** The best heading within a few degrees of a good one, at its hotspot. */
export function searchAround(
  screenshot: Screenshot,
  draw: Search['draw'],
  { heading, hotspot }: Pick<Candidate, 'heading' | 'hotspot'>,
  rounds: number,
): number | undefined {
  const trials = new Trials(screenshot, draw);
  const starts = [0, -1, 1, -2, 2].map((step) => (heading + step * COARSE_STEP) & (TURN - COARSE_STEP));
  narrow(
    trials,
    starts.flatMap((from) => trials.open(from, COARSE_STEP, hotspot)),
    rounds,
    // Under something that covers it, a picture never becomes exact.
    ({ doubt }) => doubt >= trials.leastWrong,
  );
  return bestOf(trials.candidates)?.heading;
}

/**
 * Halves the most promising gap, again and again. A picture changes in steps and unevenly, so the agreement at two
 * headings says little of what lies between them. The pixels that both get wrong say much more.
 */
function narrow(trials: Trials, gaps: Gap[], rounds: number, isHopeless?: (gap: Gap) => boolean): void {
  const waiting = gaps.toSorted((a, b) => b.doubt - a.doubt);
  for (let round = 0; round < rounds; round++) {
    const gap = waiting.pop();
    if (!gap || isHopeless?.(gap) || (gap.doubt > 0 && trials.isSettled)) return;
    const half = gap.width / 2;
    for (const next of [gap.from, gap.from + half].flatMap((from) => trials.open(from, half, gap.hotspot))) {
      waiting.splice(waiting.findLastIndex(({ doubt }) => doubt > next.doubt) + 1, 0, next);
    }
  }
}

/** All that has been drawn and measured. */
class Trials {
  readonly candidates: Candidate[] = [];
  /** The least share of unequal pixels among them. */
  leastWrong = 1;
  private readonly templates = new Map<number, Template>();
  private mostEqual = 0;
  private mostEqualIfExact = 0;

  constructor(
    private readonly screenshot: Screenshot,
    private readonly draw: Search['draw'],
  ) {}

  /** Whether a candidate is exact, and no other has many more equal pixels. */
  get isSettled(): boolean {
    return this.mostEqualIfExact >= this.mostEqual * PEER_SHARE;
  }

  template(heading: number): Template {
    const template = this.templates.get(heading) ?? this.draw(heading);
    this.templates.set(heading, template);
    return template;
  }

  /** Measures the heading `from`, and gives the gap after it if another picture may lie there. */
  open(from: number, width: number, hotspot: Point): Gap[] {
    const [first, last] = [this.template(from), this.template((from + width) % TURN)];
    const { lasting, ...agreement } = this.screenshot.agreement(first, hotspot, last);
    const { drawn, equal, hidden } = agreement;
    if (!countsEnough(drawn, drawn + hidden)) return [];
    this.candidates.push({ heading: from, hotspot, ...agreement });
    this.leastWrong = Math.min(this.leastWrong, (drawn - equal) / drawn);
    this.mostEqual = Math.max(this.mostEqual, equal);
    if (equal === drawn) this.mostEqualIfExact = Math.max(this.mostEqualIfExact, equal);
    return width > 1 && !isSameTemplate(first, last) ? [{ from, width, hotspot, doubt: lasting / drawn }] : [];
  }
}

/** Of equals the first is taken, which is the roundest heading: structures stand at 0x8000. */
function bestOf(candidates: readonly Candidate[]): Candidate | undefined {
  const [leader] = candidates.toSorted((a, b) => merit(b.equal, b.drawn) - merit(a.equal, a.drawn));
  const unequal = ({ drawn, equal }: Candidate): number => drawn - equal;
  return candidates
    .filter(({ equal, drawn }) => Math.min(equal - leader.equal * PEER_SHARE, drawn - leader.drawn * PEER_SHARE) >= 0)
    .sort((a, b) => unequal(a) - unequal(b) || b.equal - a.equal)[0];
}

// The vote on hotspots.

const MOST_HOTSPOTS = 8;
/** A hotspot is kept if its merit is at least this share of the best one's. */
const RIVAL_SHARE = 0.4;
/** Pixels of a template times hotspots, for each template. A wide search looks at fewer pixels of it. */
const WORK = 2 ** 18;
const FEWEST_VOTERS = 64;

/** A painted pixel, measured from the hotspot. */
interface Voter extends Point {
  color: number;
}

/**
 * The hotspots within `radius` of `near` at which one of the templates agrees best. Each pixel of a template votes for
 * the hotspots that would lay it on its own colour, which is far less work than trying every hotspot in turn.
 */
function likelyHotspots(screenshot: Screenshot, templates: readonly Template[], near: Point, radius: number): Point[] {
  const side = 2 * radius + 1;
  const corner = { x: near.x - radius, y: near.y - radius };
  const reach = Math.max(...templates.map(reachOf));
  const places = new ColorPlaces(screenshot, screenshot.around(near, radius + reach));
  const merits = new Float32Array(side * side).fill(-1);
  const votes = new Int32Array(side * side);
  for (const template of tracked('headings', templates)) {
    const { voters, painted } = votersOf(template, screenshot, Math.max(WORK / votes.length, FEWEST_VOTERS));
    votes.fill(0);
    for (const { x, y, color } of voters) places.vote(color, corner.x + x, corner.y + y, side, votes);
    for (const cell of leaders(votes)) {
      const { drawn, equal } = poll(screenshot, voters, corner.x + (cell % side), corner.y + Math.floor(cell / side));
      const scale = painted / voters.length;
      if (countsEnough(drawn * scale, painted)) merits[cell] = Math.max(merits[cell], merit(equal, drawn) * scale);
    }
  }
  const ranked = [...merits.keys()].filter((cell) => merits[cell] > 0).sort((a, b) => merits[b] - merits[a]);
  return ranked
    .slice(0, MOST_HOTSPOTS)
    .filter((cell) => merits[cell] >= merits[ranked[0]] * RIVAL_SHARE)
    .map((cell) => ({ x: corner.x + (cell % side), y: corner.y + Math.floor(cell / side) }));
}

function reachOf({ width, height, hotspot: { x, y } }: Template): number {
  return Math.max(x, y, width - x, height - y);
}

/** Up to about `most` of the painted pixels, spread evenly over those that are painted. */
function votersOf(template: Template, screenshot: Screenshot, most: number): { voters: Voter[]; painted: number } {
  const { width, pixels, hotspot } = template;
  let painted = 0;
  for (let at = 0; at < pixels.length; at++) if (pixels[at] !== TRANSPARENT) painted++;
  const voters: Voter[] = [];
  for (let at = 0, due = 0; at < pixels.length; at++) {
    if (pixels[at] === TRANSPARENT) continue;
    due += most;
    if (due < painted) continue;
    due -= painted;
    const color = screenshot.colorOf[pixels[at]];
    voters.push({ x: (at % width) - hotspot.x, y: Math.floor(at / width) - hotspot.y, color });
  }
  return { voters, painted };
}

/** The cells with the most votes. */
function leaders(votes: Int32Array): number[] {
  const cells: number[] = [];
  for (let cell = 0, least = 0; cell < votes.length; cell++) {
    if (votes[cell] <= least) continue;
    cells.push(cell);
    cells.sort((a, b) => votes[b] - votes[a]);
    if (cells.length > 2 * MOST_HOTSPOTS) least = votes[cells.pop() as number];
  }
  return cells;
}

function poll(
  screenshot: Screenshot,
  voters: readonly Voter[],
  x: number,
  y: number,
): { drawn: number; equal: number } {
  const counts = { drawn: 0, equal: 0 };
  for (const voter of voters) {
    const color = screenshot.at(x + voter.x, y + voter.y);
    if (color !== UNCOUNTED) counts.drawn++;
    if (color === voter.color) counts.equal++;
  }
  return counts;
}

/** Where each colour lies in a part of the screenshot: for each colour and row, the columns in order. */
class ColorPlaces {
  private readonly columns: (number[] | undefined)[][] = Array.from({ length: OFF_PALETTE }, () => []);

  constructor(
    screenshot: Screenshot,
    private readonly area: Rectangle,
  ) {
    for (let y = area.top; y < area.bottom; y++) {
      for (let x = area.left; x < area.right; x++) {
        const color = screenshot.at(x, y);
        if (color >= OFF_PALETTE) continue;
        const rows = this.columns[color];
        rows[y - area.top] ??= [];
        rows[y - area.top]?.push(x);
      }
    }
  }

  /** Adds a vote to each cell of a square of the screenshot that has the colour. */
  vote(color: number, left: number, top: number, side: number, votes: Int32Array): void {
    const { area } = this;
    const rows = this.columns[color];
    for (let y = Math.max(top, area.top); y < Math.min(top + side, area.top + rows.length); y++) {
      const columns = rows[y - area.top];
      if (columns === undefined) continue;
      const start = (y - top) * side - left;
      for (let at = 0; at < columns.length && columns[at] < left + side; at++) {
        if (columns[at] >= left) votes[start + columns[at]]++;
      }
    }
  }
}
