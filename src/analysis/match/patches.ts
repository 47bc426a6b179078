// Where in a whole screenshot a template may be. Each 2×2 patch of it votes for the hotspots that would lay it on
// a patch of the same colours, so the work depends on the template and hardly on the screenshot.

import type { Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import { OFF_PALETTE, type Screenshot, type Template } from './screenshot.js';

export interface Peak extends Point {
  /** Those of the hotspot and its eight neighbours: an angle that is a little off scatters them. */
  votes: number;
}

/** A patch that the screenshot has more often than this is ground, or says little. An army of one unit is within it. */
const COMMONEST = 511;
/** The rarest patches of a template vote, until they have cast about this many votes. */
const USUAL_VOTES = 1200;
/** In a wall of equal pictures no patch is rare, so this share of the patches may cast up to this many. */
const LEAST_TURNOUT = 0.15;
const MOST_VOTES = 5000;
/** Of a larger template only some rows vote. */
const MOST_AREA = 6000;
const FEWEST_VOTES = 6;
const MOST_PEAKS = 400;

/** Hotspots share this many counters, which fit in the processor's cache. A template's votes seldom meet by chance. */
const COUNTERS = 2 ** 17;
const COUNTERS_PER_ROW = 1237;

export class PatchIndex {
  private readonly shift: number;
  /** By a patch's hash, where its places start in `places`. Two patches with one hash only add a stray vote. */
  private readonly starts: Int32Array;
  /** Each is y × 65536 + x. */
  private readonly places: Int32Array;
  /** A bit for each hash that may vote. Most of a template's may not, and this is far quicker to ask than `starts`. */
  private readonly mayVote: Int32Array;
  private readonly votes = new Uint8Array(COUNTERS);
  private readonly votesByRarity = new Int32Array(COMMONEST + 1);
  /** For each voting patch of a template: the start of its places, and its own place from the hotspot. */
  private voters = new Int32Array(0);
  /** The number of its places. */
  private rarities = new Int32Array(0);
  /** Negative for the transparent index. */
  private readonly colorOf: Int32Array;

  constructor(private readonly screenshot: Screenshot) {
    const bits = Math.min(Math.max(Math.ceil(Math.log2(screenshot.colors.length)) + 1, 18), 24);
    this.shift = 32 - bits;
    this.colorOf = Int32Array.from(screenshot.colorOf).fill(-1, TRANSPARENT, TRANSPARENT + 1);
    const starts = new Int32Array(2 ** bits + 1);
    this.eachPatch((hash) => starts[hash]++);
    this.mayVote = new Int32Array(2 ** bits / 32);
    for (let hash = 0, total = 0; hash < starts.length; hash++) {
      if (starts[hash] > 0 && starts[hash] <= COMMONEST) this.mayVote[hash >> 5] |= 1 << hash;
      total += starts[hash];
      starts[hash] = total;
    }
    const places = new Int32Array(starts[starts.length - 1]);
    this.eachPatch((hash, place) => {
      places[--starts[hash]] = place;
    });
    this.starts = starts;
    this.places = places;
  }

  /** A patch of one colour fits anywhere in a flat area, so it is left out. */
  private eachPatch(visit: (hash: number, place: number) => void): void {
    const { width, height, colors } = this.screenshot;
    for (let y = 0; y < height - 1; y++) {
      for (let x = 0, at = y * width; x < width - 1; x++, at++) {
        const a = colors[at];
        const b = colors[at + 1];
        const c = colors[at + width];
        const d = colors[at + width + 1];
        if ((a | b | c | d) >= OFF_PALETTE || (a === b && b === c && c === d)) continue;
        visit(hashOf(a | (c << 8), b | (d << 8), this.shift), (y << 16) | x);
      }
    }
  }

  /** The hotspots with the most votes, best first. */
  peaks(template: Template): Peak[] {
    const { votes } = this;
    const peaks: Peak[] = [];
    for (const [counter, hotspot] of this.vote(template)) {
      const own = votes[counter];
      let sum = 0;
      let most = 0;
      for (let row = -1; row <= 1; row++) {
        for (let column = -1; column <= 1; column++) {
          const count = votes[(counter + row * COUNTERS_PER_ROW + column) & (COUNTERS - 1)];
          sum += count;
          most = Math.max(most, count);
        }
      }
      const x = (hotspot << 16) >> 16;
      if (own === most && sum >= FEWEST_VOTES) peaks.push({ x, y: (hotspot - x) >> 16, votes: sum + own });
    }
    votes.fill(0);
    return peaks.sort((a, b) => b.votes - a.votes).slice(0, MOST_PEAKS);
  }

  /** Gives the counters that got three votes or more, each with its hotspot. */
  private vote(template: Template): Map<number, number> {
    const { places, votes, votesByRarity } = this;
    const end = this.listVoters(template);
    const { voters, rarities } = this;
    let commonest = 0;
    for (let cast = 0, voted = 0; commonest < COMMONEST; ) {
      if (cast >= (voted < (end / 2) * LEAST_TURNOUT ? MOST_VOTES : USUAL_VOTES)) break;
      cast += votesByRarity[++commonest];
      voted += votesByRarity[commonest] / commonest;
    }

    const favourites = new Map<number, number>();
    for (let at = 0; at < end; at += 2) {
      if (rarities[at >> 1] > commonest) continue;
      for (let i = voters[at], last = i + rarities[at >> 1]; i < last; i++) {
        const hotspot = (places[i] - voters[at + 1]) | 0;
        const x = (hotspot << 16) >> 16;
        const counter = (((hotspot - x) >> 16) * COUNTERS_PER_ROW + x) & (COUNTERS - 1);
        if (votes[counter] < 255) votes[counter]++;
        if (votes[counter] === 3) favourites.set(counter, hotspot);
      }
    }
    return favourites;
  }

  /** Fills `voters`, and gives their end. */
  private listVoters(template: Template): number {
    const { length } = template.pixels;
    if (this.rarities.length < length)
      [this.voters, this.rarities] = [new Int32Array(length * 2), new Int32Array(length)];
    let end = 0;
    for (let y = 0; y < template.height - 1; y += Math.ceil(length / MOST_AREA)) end = this.listRow(template, y, end);
    this.lookUp(end);
    return end;
  }

  private listRow({ width, pixels, hotspot }: Template, y: number, start: number): number {
    const { mayVote, voters, shift, colorOf } = this;
    const place = ((y - hotspot.y) << 16) - 1 - hotspot.x;
    let end = start;
    for (let x = 0, at = y * width, left = -1; x < width; x++, at++) {
      const right = colorOf[pixels[at]] | (colorOf[pixels[at + width]] << 8);
      const hash = hashOf(left, right, shift);
      const isVoter = (left | right) >= 0 && (mayVote[hash >> 5] & (1 << hash)) !== 0;
      left = right;
      if (!isVoter) continue;
      voters[end++] = hash;
      voters[end++] = place + x;
    }
    return end;
  }

  /** Replaces each voter's hash by the start of its places. In a loop of their own, these far-flung reads overlap. */
  private lookUp(end: number): void {
    const { starts, voters, rarities, votesByRarity } = this;
    votesByRarity.fill(0);
    for (let at = 0; at < end; at += 2) {
      const times = starts[voters[at] + 1] - starts[voters[at]];
      rarities[at >> 1] = times;
      voters[at] = starts[voters[at]];
      votesByRarity[times] += times;
    }
  }
}

/** Takes a patch's two columns. */
const hashOf = (left: number, right: number, shift: number): number =>
  Math.imul(left | (right << 16), 0x9e3779b1) >>> shift;
