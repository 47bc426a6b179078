import type { Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import { countsEnough, type Drawing, type Field, merit, OFF_PALETTE, type Rectangle, UNCOUNTED } from './field.js';

const MOST_HOTSPOTS = 8;
/** A hotspot is kept if its merit is at least this share of the best one's. */
const RIVAL_SHARE = 0.4;
/** Pixels of a drawing times hotspots, for each drawing. A wide search looks at fewer pixels of it. */
const WORK = 2 ** 18;
const FEWEST_VOTERS = 64;

/** A painted pixel, measured from the hotspot. */
interface Voter extends Point {
  color: number;
}

/**
 * The hotspots within `radius` of `near` at which some of the drawings agrees best. Each pixel of a drawing votes for
 * the hotspots that would lay it on its own colour, which is far less work than trying every hotspot in turn.
 */
export function likelyHotspots(field: Field, drawings: readonly Drawing[], near: Point, radius: number): Point[] {
  const side = 2 * radius + 1;
  const corner = { x: near.x - radius, y: near.y - radius };
  const reach = Math.max(...drawings.map(reachOf));
  const places = new ColorPlaces(field, field.around(near, radius + reach));
  const merits = new Float32Array(side * side).fill(-1);
  const votes = new Int32Array(side * side);
  for (const drawing of drawings) {
    const { voters, painted } = votersOf(drawing, field, Math.max(WORK / votes.length, FEWEST_VOTERS));
    votes.fill(0);
    for (const { x, y, color } of voters) places.vote(color, corner.x + x, corner.y + y, side, votes);
    for (const cell of leaders(votes)) {
      const { drawn, equal } = poll(field, voters, corner.x + (cell % side), corner.y + Math.floor(cell / side));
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

function reachOf({ width, height, hotspot: { x, y } }: Drawing): number {
  return Math.max(x, y, width - x, height - y);
}

/** Up to about `most` of the painted pixels, spread evenly over those that are painted. */
function votersOf(drawing: Drawing, field: Field, most: number): { voters: Voter[]; painted: number } {
  const { width, pixels, hotspot } = drawing;
  let painted = 0;
  for (let at = 0; at < pixels.length; at++) if (pixels[at] !== TRANSPARENT) painted++;
  const voters: Voter[] = [];
  for (let at = 0, due = 0; at < pixels.length; at++) {
    if (pixels[at] === TRANSPARENT) continue;
    due += most;
    if (due < painted) continue;
    due -= painted;
    const color = field.colorOf[pixels[at]];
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

function poll(field: Field, voters: readonly Voter[], x: number, y: number): { drawn: number; equal: number } {
  const counts = { drawn: 0, equal: 0 };
  for (const voter of voters) {
    const color = field.at(x + voter.x, y + voter.y);
    if (color !== UNCOUNTED) counts.drawn++;
    if (color === voter.color) counts.equal++;
  }
  return counts;
}

/** Where each colour lies in a part of the screenshot: for each colour and row, the columns in order. */
class ColorPlaces {
  private readonly columns: (number[] | undefined)[][] = Array.from({ length: OFF_PALETTE }, () => []);

  constructor(
    field: Field,
    private readonly area: Rectangle,
  ) {
    for (let y = area.top; y < area.bottom; y++) {
      for (let x = area.left; x < area.right; x++) {
        const color = field.at(x, y);
        if (color < OFF_PALETTE && !this.columns[color][y - area.top]?.push(x)) this.columns[color][y - area.top] = [x];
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
