import type { Point } from '../../formats/picture.js';
import { type Agreement, countsEnough, type Drawing, type Field, merit } from './field.js';
import { likelyHotspots } from './hotspots.js';

export interface Placement extends Agreement {
  /** 0..65535. */
  heading: number;
  /** In the screenshot. */
  hotspot: Point;
}

export interface Search {
  field: Field;
  draw(heading: number): Drawing;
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
/** Placements with at least this share of the best one's equal pixels are judged by their unequal pixels alone. */
const PEER_SHARE = 0.9;

/** Finds how a subject stands in a screenshot. Undefined if too little of it counts anywhere within reach. */
export function search({ field, draw, near, radius, heading }: Search): Placement | undefined {
  const trials = new Trials(field, draw);
  const headings =
    heading === undefined ? Array.from({ length: TURN / COARSE_STEP }, (_, step) => step * COARSE_STEP) : [heading];
  const drawings = headings.map((each) => trials.drawing(each));
  const likely = likelyHotspots(field, drawings, near, radius);
  const hotspots = likely.length > 0 ? likely : [near];

  const width = heading === undefined ? COARSE_STEP : 0;
  const gaps = hotspots.flatMap((hotspot) => headings.flatMap((from) => trials.open(from, width, hotspot)));
  const area = Math.max(...drawings.map(({ pixels }) => pixels.length));
  narrow(trials, gaps, Math.min(FINE_PIXELS / area, FINE_PICTURES));
  return bestOf(trials.placements);
}

/**
 * Halves the most promising gap, again and again. A picture changes in steps and unevenly, so the agreement at two
 * headings says little of what lies between them. The pixels that both get wrong say much more.
 */
function narrow(trials: Trials, gaps: Gap[], rounds: number): void {
  const waiting = gaps.toSorted((a, b) => b.doubt - a.doubt);
  for (let round = 0; round < rounds; round++) {
    const gap = waiting.pop();
    if (!gap || (gap.doubt > 0 && trials.isSettled)) return;
    const half = gap.width / 2;
    for (const next of [gap.from, gap.from + half].flatMap((from) => trials.open(from, half, gap.hotspot))) {
      waiting.splice(waiting.findLastIndex(({ doubt }) => doubt > next.doubt) + 1, 0, next);
    }
  }
}

/** All that has been drawn and measured. */
class Trials {
  readonly placements: Placement[] = [];
  private readonly drawings = new Map<number, Drawing>();
  private mostEqual = 0;
  private mostEqualIfExact = 0;

  constructor(
    private readonly field: Field,
    private readonly draw: Search['draw'],
  ) {}

  /** Whether a placement is exact, and no other has many more equal pixels. */
  get isSettled(): boolean {
    return this.mostEqualIfExact >= this.mostEqual * PEER_SHARE;
  }

  drawing(heading: number): Drawing {
    const drawing = this.drawings.get(heading) ?? this.draw(heading);
    this.drawings.set(heading, drawing);
    return drawing;
  }

  /** Measures the heading `from`, and gives the gap after it if another picture may lie there. */
  open(from: number, width: number, hotspot: Point): Gap[] {
    const [first, last] = [this.drawing(from), this.drawing((from + width) % TURN)];
    const { lasting, ...agreement } = this.field.agreement(first, hotspot, last);
    const { drawn, equal, hidden } = agreement;
    if (!countsEnough(drawn, drawn + hidden)) return [];
    this.placements.push({ heading: from, hotspot, ...agreement });
    this.mostEqual = Math.max(this.mostEqual, equal);
    if (equal === drawn) this.mostEqualIfExact = Math.max(this.mostEqualIfExact, equal);
    return width > 1 && !isSameDrawing(first, last) ? [{ from, width, hotspot, doubt: lasting / drawn }] : [];
  }
}

function isSameDrawing(a: Drawing, b: Drawing): boolean {
  const sameFrame = a.width === b.width && a.hotspot.x === b.hotspot.x && a.hotspot.y === b.hotspot.y;
  return sameFrame && Buffer.compare(a.pixels, b.pixels) === 0;
}

/** Of equals the first is taken, which is the roundest heading: structures stand at 0x8000. */
function bestOf(placements: readonly Placement[]): Placement | undefined {
  const [leader] = placements.toSorted((a, b) => merit(b.equal, b.drawn) - merit(a.equal, a.drawn));
  const unequal = ({ drawn, equal }: Placement): number => drawn - equal;
  return placements
    .filter(({ equal, drawn }) => Math.min(equal - leader.equal * PEER_SHARE, drawn - leader.drawn * PEER_SHARE) >= 0)
    .sort((a, b) => unequal(a) - unequal(b) || b.equal - a.equal)[0];
}
