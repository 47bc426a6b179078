// Compares small pictures, the templates, with one screenshot. It has a memory of its own, which ../matching.ts fills.

import { TRANSPARENT } from './records';

/** The weight of a pixel that does not count. Nothing can equal one whose weight has its top bit set. */
const UNCOUNTED: u8 = 0xff;

/** Hotspots share this many counters, which fit in the processor's cache. A template's votes seldom meet by chance. */
const COUNTERS: i32 = 1 << 17;
const COUNTERS_PER_ROW: i32 = 1237;
/** A patch that the screenshot has more often than this is ground, or says little. An army of one unit is within it. */
const COMMONEST: i32 = 511;
/** The rarest patches of a template vote, until they have cast about this many votes. */
const USUAL_VOTES: i32 = 1200;
/** In a wall of equal pictures no patch is rare, so this share of the patches may cast up to this many. */
const LEAST_TURNOUT: f64 = 0.15;
const MOST_VOTES: i32 = 5000;
/** Of a larger template only some rows vote. */
const MOST_AREA: i32 = 6000;
const FEWEST_VOTES: i32 = 6;

@unmanaged
class Search {
  width: i32;
  height: i32;
  /** How many bits a patch's hash has. */
  bits: i32;
  /** A byte for each pixel of the screenshot: its colour, and its weight. */
  colors: usize;
  weights: usize;
  /** The colour of each palette index. */
  colorOf: usize;
  /** By a patch's hash, where its places start in `places`. Two patches with one hash only add a stray vote. */
  starts: usize;
  /** Each is y × 65536 + x. */
  places: usize;
  /** A bit for each hash that may vote. Most of a template's may not, and this is far quicker to ask than `starts`. */
  mayVote: usize;
  votes: usize;
  votesByRarity: usize;
  voters: usize;
  /** Where each function leaves its answer. */
  results: usize;
  /** The template. Its pixels become colours. */
  pixels: usize;
  columns: i32;
  rows: i32;
}

/** A patch of the template. */
@unmanaged
class Voter {
  /** Its hash, and then the start of its places. */
  start: i32;
  /** The number of its places. */
  rarity: i32;
  /** From the template's corner, as in `places`. */
  place: i32;
}

function wordAt(list: usize, at: i32): i32 {
  return load<i32>(list + ((at as usize) << 2));
}

function setWord(list: usize, at: i32, value: i32): void {
  store<i32>(list + ((at as usize) << 2), value);
}

function voterAt(voters: usize, at: i32): Voter {
  return changetype<Voter>(voters + at * offsetof<Voter>());
}

/** The 2×2 colours from a pixel on, column by column. */
function patchAt(pixel: usize, width: i32): u32 {
  const below = pixel + width;
  return load<u8>(pixel) | (load<u8>(below) << 8) | (load<u8>(pixel, 1) << 16) | (load<u8>(below, 1) << 24);
}

function hashOf(patch: u32, bits: i32): i32 {
  return ((patch * 0x9e3779b1) >>> (32 - bits)) as i32;
}

/** A bit for each of 16 pixels that is painted. */
function paintedFrom(pixel: usize): i32 {
  return i8x16.bitmask(i8x16.ne(v128.load(pixel), i8x16.splat(TRANSPARENT as i8)));
}

/** A bit for each of 16 pixels that is among the next `count`. */
function firstBits(count: i32): i32 {
  return (1 << min(count, 16)) - 1;
}

/** Lists the places of the screenshot's patches. */
export function indexPatches(search: Search): void {
  const starts = search.starts;
  visitPatches(search, false);
  for (let hash = 0, total = 0; hash <= 1 << search.bits; hash++) {
    const count = wordAt(starts, hash);
    const mayVote = i32(u32(count - 1) < u32(COMMONEST));
    setWord(search.mayVote, hash >> 5, wordAt(search.mayVote, hash >> 5) | (mayVote << hash));
    total += count;
    setWord(starts, hash, total);
  }
  visitPatches(search, true);
}

/** Counts each patch, or else stores its place. One of a single colour fits anywhere in a flat area, and is left out. */
function visitPatches(search: Search, stores: bool): void {
  const width = search.width;
  for (let y = 0; y < search.height - 1; y++) {
    for (let x = 0, at = y * width; x < width - 1; x++, at++) {
      const patch = patchAt(search.colors + at, width);
      if (patchAt(search.weights + at, width) & 0x80808080 || patch === rotl(patch, 8)) continue;
      const hash = hashOf(patch, search.bits);
      const start = wordAt(search.starts, hash) + (stores ? -1 : 1);
      setWord(search.starts, hash, start);
      if (stores) setWord(search.places, start, (y << 16) | x);
    }
  }
}

/** Takes the template that lies at `pixels`. */
export function takeTemplate(search: Search, columns: i32, rows: i32): void {
  search.columns = columns;
  search.rows = rows;
  const colorOf = search.colorOf;
  for (let block = search.pixels, end = block + columns * rows; block < end; block += 16) {
    if (paintedFrom(block) === 0) continue;
    for (let at = block; at < block + 16; at++) store<u8>(at, load<u8>(colorOf + load<u8>(at)));
  }
}

/**
 * Lays the template's corner on a pixel, and looks at every `rowStep`-th row. Answers how many pixels count, how many
 * of them are equal, and the weight of those.
 */
export function scoreTemplate(search: Search, left: i32, top: i32, rowStep: i32): void {
  const first = max(0, -left);
  const end = min(search.columns, search.width - left);
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  let drawn = 0;
  let equal = 0;
  let sums = i32x4.splat(0);
  for (let y = max(0, -top); y < min(search.rows, search.height - top); y += rowStep) {
    const row = search.pixels + y * search.columns;
    const theirs = (top + y) * search.width + left;
    for (let x = first; x < end; x += 16) {
      const ours = v128.load(row + x);
      const weights = v128.load(search.weights + (theirs + x));
      const isInside = i8x16.lt_s(lanes, i8x16.splat(min(end - x, 16) as i8));
      const isPainted = v128.and(isInside, i8x16.ne(ours, i8x16.splat(TRANSPARENT as i8)));
      const isAlike = v128.and(isPainted, i8x16.eq(ours, v128.load(search.colors + (theirs + x))));
      const isEqual = v128.and(isAlike, i8x16.ge_s(weights, i8x16.splat(0)));
      drawn += popcnt(i8x16.bitmask(v128.and(isPainted, i8x16.ne(weights, i8x16.splat(UNCOUNTED as i8)))));
      equal += popcnt(i8x16.bitmask(isEqual));
      const pairs = i16x8.extadd_pairwise_i8x16_u(v128.and(isEqual, weights));
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(pairs));
    }
  }
  setWord(search.results, 0, drawn);
  setWord(search.results, 1, equal);
  v128.store(search.results, sums, 8);
}

/** Lists the template's 2×2 patches that may vote, and gives their number. */
function listVoters(search: Search): i32 {
  const columns = search.columns;
  const mayVote = search.mayVote;
  const voters = search.voters;
  const bits = search.bits;
  let count = 0;
  for (let y = 0; y < search.rows - 1; y += (columns * search.rows + MOST_AREA - 1) / MOST_AREA) {
    for (let from = 0; from < columns - 1; from += 16) {
      const at = search.pixels + y * columns + from;
      let whole = paintedFrom(at) & paintedFrom(at + 1) & paintedFrom(at + columns) & paintedFrom(at + columns + 1);
      for (whole &= firstBits(columns - 1 - from); whole; whole &= whole - 1) {
        const hash = hashOf(patchAt(at + ctz(whole), columns), bits);
        // It is written in any case, and kept only if it may vote, which spares a branch that cannot be foreseen.
        voterAt(voters, count).start = hash;
        voterAt(voters, count).place = (y << 16) + from + ctz(whole);
        count += (wordAt(mayVote, hash >> 5) >> hash) & 1;
      }
    }
  }
  return count;
}

/** Finds the voters' places, and gives the most that one may have to vote. */
function lookUpVoters(search: Search, count: i32): i32 {
  const votesByRarity = search.votesByRarity;
  memory.fill(votesByRarity, 0, (COMMONEST + 1) << 2);
  for (let at = 0; at < count; at++) {
    const voter = voterAt(search.voters, at);
    const end = wordAt(search.starts, voter.start + 1);
    voter.start = wordAt(search.starts, voter.start);
    voter.rarity = end - voter.start;
  }
  // In a loop of their own, the far-flung reads above overlap.
  for (let at = 0; at < count; at++) {
    const rarity = voterAt(search.voters, at).rarity;
    setWord(votesByRarity, rarity, wordAt(votesByRarity, rarity) + rarity);
  }
  let commonest = 0;
  for (let cast = 0, voted = 0; commonest < COMMONEST; ) {
    if (cast >= (f64(voted) < f64(count) * LEAST_TURNOUT ? MOST_VOTES : USUAL_VOTES)) break;
    const votes = wordAt(votesByRarity, ++commonest);
    cast += votes;
    if (votes) voted += votes / commonest;
  }
  return commonest;
}

function counterOf(place: i32): i32 {
  const x = (place << 16) >> 16;
  return ((place - x) >> 16) * COUNTERS_PER_ROW + x;
}

/**
 * Each patch of the template votes for the corners that would lay it on a patch of the same colours. Answers the place
 * and the votes of each corner that leads its eight neighbours, and gives their number.
 */
export function findPeaks(search: Search): i32 {
  const votes = search.votes;
  const results = search.results;
  const places = search.places;
  const count = listVoters(search);
  const commonest = lookUpVoters(search, count);
  let favourites = 0;
  for (let at = 0; at < count; at++) {
    const voter = voterAt(search.voters, at);
    if (voter.rarity > commonest) continue;
    for (let i = voter.start, end = i + voter.rarity, own = voter.place; i < end; i++) {
      const place = wordAt(places, i) - own;
      const counter = votes + (counterOf(place) & (COUNTERS - 1));
      const before = load<u8>(counter) as i32;
      store<u8>(counter, before + i32(before < 255));
      if (before === 2) setWord(results, 2 * favourites++, place);
    }
  }

  let peaks = 0;
  for (let at = 0; at < favourites; at++) {
    const place = wordAt(results, 2 * at);
    const own = load<u8>(votes + (counterOf(place) & (COUNTERS - 1))) as i32;
    let sum = 0;
    let most = 0;
    for (let row = -1; row <= 1; row++) {
      for (let column = -1; column <= 1; column++) {
        const near = load<u8>(votes + ((counterOf(place) + row * COUNTERS_PER_ROW + column) & (COUNTERS - 1))) as i32;
        sum += near;
        most = max(most, near);
      }
    }
    if (own < most || sum < FEWEST_VOTES) continue;
    setWord(results, 2 * peaks, place);
    setWord(results, 2 * peaks++ + 1, sum + own);
  }
  memory.fill(votes, 0, COUNTERS);
  return peaks;
}
