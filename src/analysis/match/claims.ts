// Which guesses to keep, and which to believe. A pixel of the screenshot shows one thing, so guesses compete for pixels.

import { tracked } from '../../diagnostics/progress.js';
import type { Point } from '../../formats/picture.js';
import type { Template } from '../../raster/matching.js';
import type { Evidence, Score } from './evidence.js';
import { type Guise, headingGap, type Postures } from './postures.js';

/** A subject at a place in the screenshot. */
export interface Guess {
  postures: Postures;
  evidence: Evidence;
  appearance: Guise;
  hotspot: Point;
  template: Template;
  score: Score;
}

interface Round {
  /** A guess takes its equal pixels from those whose merit is this many times less. */
  ratio: number;
  /** What a guess needs of the pixels that it has left. */
  share: number;
  bits: number;
  /** Bounds the time of the next round. */
  most: number;
}

/** How a guess agrees where no better one does. */
interface Remainder {
  drawn: number;
  equal: number;
  bits: number;
  /** The bits of the equal pixels whose neighbours are all equal too. */
  solidBits: number;
  /** The unequal pixels that were left out. */
  covered: number;
}

/** The sort is stable, so of two that draw the same pixels the earlier stays ahead. */
const bestFirst = (guesses: readonly Guess[]): Guess[] => guesses.toSorted((a, b) => b.score.merit - a.score.merit);

const planeFor = ([first]: readonly Guess[]): Float32Array =>
  new Float32Array(first?.evidence.screenshot.colors.length ?? 0);

export interface Lead {
  guess: Guess;
  votes: number;
}

/** Bounds the time spent on leads, as the sum of their pictures' pixels. */
const LEAD_PIXELS = 3_000_000;

/**
 * Improves the leads with the most votes first. Most of the weak ones are stray votes on a subject that has been found
 * by then, and are passed over.
 */
export function followLeads(leads: readonly Lead[], improve: (guess: Guess) => Guess): Guess[] {
  const strengths = planeFor(leads.map(({ guess }) => guess));
  const followed: Guess[] = [];
  let work = 0;
  for (const { guess, votes } of tracked(
    'leads',
    leads.toSorted((a, b) => b.votes - a.votes),
  )) {
    if (work > LEAD_PIXELS) break;
    let [all, taken] = [0, 0];
    eachEqual(guess, (at) => {
      all++;
      if (strengths[at] > votes) taken++;
    });
    if (taken > all / 2 || followed.some((other) => isRepeat(guess, other))) continue;
    const improved = improve(guess);
    followed.push(improved);
    work += guess.template.pixels.length + 2000;
    const { equal, drawn } = improved.score;
    const strength = equal >= drawn * 0.9 ? votes : equal >= drawn * 0.4 ? votes / 2.5 : 0;
    eachEqual(improved, (at) => {
      strengths[at] = Math.max(strengths[at], strength);
    });
  }
  return followed;
}

/** The guesses that are worth more work. */
export function contenders(guesses: readonly Guess[], { ratio, share, bits, most }: Round): Guess[] {
  const strengths = planeFor(guesses);
  const kept: Guess[] = [];
  for (const guess of bestFirst(guesses)) {
    if (kept.length === most) break;
    const { merit, drawn, equal } = guess.score;
    if (guess.score.bits < bits || kept.some((other) => isRepeat(guess, other))) continue;
    const left = remainder(guess, (at) => strengths[at] > merit * ratio);
    if (left.bits < bits || left.equal < left.drawn * share) continue;
    kept.push(guess);
    // Nothing can improve on a picture that is all but exact.
    const strength = equal >= drawn * 0.98 ? merit * ratio * 1.01 : merit;
    eachEqual(guess, (at) => {
      strengths[at] = Math.max(strengths[at], strength);
    });
  }
  return kept;
}

const distance = (a: Guess, b: Guess): number =>
  Math.max(Math.abs(a.hotspot.x - b.hotspot.x), Math.abs(a.hotspot.y - b.hotspot.y));

function isRepeat(a: Guess, b: Guess): boolean {
  return a.postures === b.postures && distance(a, b) <= 3 && headingGap(a.appearance, b.appearance) < 0x800;
}

/** The guesses that are beyond doubt, best first. */
export function believedGuesses(guesses: readonly Guess[]): { guess: Guess; covered: number }[] {
  const owners = planeFor(guesses);
  const believed: Guess[] = [];
  // A guess that fell short may pass once what lies over it is known.
  for (let pass = 0; pass < 2; pass++) {
    for (const guess of bestFirst(guesses).filter((each) => !believed.includes(each))) {
      const left = remainder(guess, (at) => owners[at] > 0);
      const sharesPlace = believed.some((other) => distance(guess, other) <= SAME_PLACE);
      if (!isConvincing(guess, left, sharesPlace)) continue;
      const owner = believed.push(guess);
      eachEqual(guess, (at) => {
        owners[at] ||= owner;
      });
    }
  }
  return bestFirst(believed).map((guess) => ({ guess, covered: remainder(guess, (at) => owners[at] > 0).covered }));
}

/** Two subjects this close, in pixels, are more likely one whose pieces have turned apart. */
const SAME_PLACE = 6;

/**
 * Chance and shared textures give scattered equal pixels. The real subject gives whole regions of them, even when much
 * of it is covered.
 */
function isConvincing({ score }: Guess, { drawn, equal, bits, solidBits }: Remainder, sharesPlace: boolean): boolean {
  const share = equal / drawn;
  if (equal < score.drawn * 0.25 || (sharesPlace && share < 0.95)) return false;
  if (share >= 0.9) return bits >= 120 && solidBits >= 50;
  return share >= 0.4 && solidBits >= 150 && solidBits >= bits * (share >= 0.7 ? 0.25 : 0.4);
}

export function solidShare(guess: Guess): number {
  const { bits, solidBits } = remainder(guess, () => false);
  return solidBits / bits;
}

function eachEqual({ template, hotspot, evidence: { screenshot } }: Guess, visit: (at: number) => void): void {
  screenshot.eachCounted(template, hotspot, (_, theirs, isEqual) => isEqual && visit(theirs));
}

function remainder({ template, hotspot, evidence }: Guess, isTaken: (at: number) => boolean): Remainder {
  const { width, pixels } = template;
  const sums = { drawn: 0, equal: 0, bits: 0, solidBits: 0, covered: 0 };
  const wrong = new Uint8Array(pixels.length);
  const bitsAt = new Float32Array(pixels.length);
  evidence.screenshot.eachCounted(template, hotspot, (ours, theirs, isEqual) => {
    wrong[ours] = Number(!isEqual);
    if (isTaken(theirs)) sums.covered += wrong[ours];
    else {
      sums.drawn++;
      if (!isEqual) return;
      sums.equal++;
      bitsAt[ours] = evidence.bitsAt(theirs);
    }
  });
  const isRowRight = (at: number): boolean => !(wrong[at - 1] || wrong[at] || wrong[at + 1]);
  for (let at = 0; at < bitsAt.length; at++) {
    sums.bits += bitsAt[at];
    if (bitsAt[at] > 0 && isRowRight(at - width) && isRowRight(at) && isRowRight(at + width))
      sums.solidBits += bitsAt[at];
  }
  return sums;
}
