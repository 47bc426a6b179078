import { TRANSPARENT } from '../../model/colors.js';
import type { Peak, Template } from '../../raster/matching.js';
import type { Guess, Lead } from './claims.js';
import type { Evidence } from './evidence.js';
import { type Guise, headingGap, type Posture, type Postures } from './postures.js';
import { DEGREE, freeAxes } from './refine.js';
import { indexAt } from './screenshot.js';

/** Peaks of one subject that are this close, in pixels, are taken for one place. */
const PLACE = 6;
/** A subject that looks alike from several sides gets a guess for each of this many. */
const SIDES = 3;
/** Past this many places of one subject, only those with many votes are kept. */
const MOST_PLACES = 48;
const MANY_VOTES = 24;
/** With more of its pixels than this in team colour, a subject is searched for in each. */
const MOSTLY_TEAM = 0.4;
/** One in this many appearances scouts for the rest: of the level ones in the commonest posture, and of all others. */
const SCOUTS = { plain: 2, other: 7 };
/** A small picture has few patches, and gets votes only when it is nearly right. */
const SMALL = { area: 1400, scouts: { plain: 1, other: 3 } };
/** With more of its pixels changed than this, a posture gets no hint from the commonest, and scouts at every heading. */
const UNLIKE = 0.5;
/** Chance often gives this many votes, but seldom with this many bits of evidence. */
const HINT = { votes: 12, bits: 500 };
/** A lead with fewer of both is nearly always chance. */
const FAINT = { votes: 16, bits: 300 };

export function firstGuesses(postures: Postures, evidence: Evidence): Lead[] {
  const places = new Map<number, (Peak & { appearance: Guise })[]>();
  /** Says whether the subject may be there at about this heading. */
  function poll(appearance: Guise): boolean {
    const template = postures.draw(appearance);
    if (!template) return false;
    const peaks = evidence.matcher.peaks(template);
    for (const peak of peaks) {
      const key = Math.floor(peak.y / PLACE) * 0x10000 + Math.floor(peak.x / PLACE);
      const sides = places.get(key) ?? [];
      const same = sides.find((side) => isSameSide(side.appearance, appearance));
      if (same && same.votes >= peak.votes) continue;
      const kept = [...sides.filter((side) => side !== same), { ...peak, appearance }];
      places.set(key, kept.sort((a, b) => b.votes - a.votes).slice(0, SIDES));
    }
    const isHint = (peak: Peak): boolean =>
      peak.votes >= HINT.votes && evidence.score(template, peak).bits >= HINT.bits;
    return peaks[0]?.votes >= MANY_VOTES || peaks.slice(0, 4).some(isHint);
  }

  // Most subjects are not in the screenshot at all, and a few of their appearances show that.
  const { scouts, others } = splitScouts(postures, [...appearancesOf(postures)]);
  const promising = scouts.filter(poll);
  // In another posture, what gave the hint may be a turret that has turned.
  const isNear = (a: Guise, b: Guise): boolean =>
    headingGap(a, b) <= (b.posture === postures.usual[0] ? 10 : 55) * DEGREE;
  for (const other of others) if (promising.some((scout) => isNear(scout, other))) poll(other);

  return [...places.values()]
    .sort(([a], [b]) => b.votes - a.votes)
    .filter(([{ votes }], rank) => rank < MOST_PLACES || votes >= MANY_VOTES)
    .flatMap((sides) => sides.filter(({ votes }) => votes * 2 > sides[0].votes))
    .flatMap(({ x, y, votes, appearance }) => {
      const template = postures.draw(appearance) as Template;
      const score = evidence.score(template, { x, y });
      const guess: Guess = { postures, evidence, appearance, hotspot: { x, y }, template, score };
      const isFaint = votes < FAINT.votes && score.bits < FAINT.bits;
      return isFaint || score.equal < score.drawn * 0.05 ? [] : { guess, votes };
    });
}

function splitScouts(postures: Postures, all: Guise[]): { scouts: Guise[]; others: Guise[] } {
  const [first] = all;
  const { plain, other } = (postures.draw(first)?.pixels.length ?? 0) < SMALL.area ? SMALL.scouts : SCOUTS;
  const isPlain = (each: Guise): boolean =>
    (['posture', 'pitch', 'bank', 'team'] as const).every((key) => each[key] === first[key]);
  const unlike = postures.usual.slice(1).filter((posture) => changedShare(postures, first, { posture }) > UNLIKE);
  // A structure is tried at few headings as it is, and its large faces give no hint from the next but one.
  const plainStep = postures.subject.traits.structure ? 1 : plain;
  const isScout = (each: Guise, at: number): boolean =>
    unlike.includes(each.posture) || at % (isPlain(each) ? plainStep : other) === 0;
  return { scouts: all.filter(isScout), others: all.filter((each, at) => !isScout(each, at)) };
}

const isSameSide = (a: Guise, b: Guise): boolean => headingGap(a, b) < 20 * DEGREE;

/** Pitch and bank in degrees: of slopes, and of an aircraft as it turns and climbs. */
const SLOPES = [
  [12, 0],
  [-12, 0],
  [0, 12],
  [0, -12],
  [12, 12],
  [12, -12],
  [-12, 12],
  [-12, -12],
];
const FLIGHT = [...SLOPES, ...[-45, -35, -24, 24, 35, 45].map((bank) => [0, bank])];

function* appearancesOf(postures: Postures): Generator<Guise> {
  const { subject, usual, given, hasTeam } = postures;
  const axes = freeAxes(postures);
  const isBuilding = subject.kind === 'unit' && subject.traits.structure && axes.includes('heading');
  const plain = (posture: Posture): Guise => {
    const { orientation, appearance } = posture.request;
    return { posture, ...orientation, team: appearance.team, submerged: appearance.submerged, aim: undefined };
  };
  function* around(from: Guise, count: number, phase = 0): Generator<Guise> {
    if (!axes.includes('heading')) yield from;
    else
      for (let step = 0; step < count; step++)
        yield { ...from, heading: Math.round(((step + (phase % 1)) * 0x10000) / count) };
  }

  for (const [at, posture] of usual.entries()) {
    // The game builds a structure facing the viewer, give or take a few degrees.
    if (isBuilding) {
      for (let step = -8; step <= 8; step++) yield { ...plain(posture), heading: 0x8000 + step * 0x200 };
    }
    if (at === 0 || !isBuilding) yield* around(plain(posture), at > 0 ? 24 : isBuilding ? 32 : 64);
  }
  const first = plain(usual[0]);
  if (hasTeam && given.team === undefined && changedShare(postures, { ...first, team: 0 }, { team: 1 }) > MOSTLY_TEAM) {
    for (let team = 1; team < 10; team++) yield* around({ ...first, team }, 16);
  }
  if (!axes.includes('pitch') && !axes.includes('bank')) return;
  const tilts = subject.traits.canFly ? FLIGHT : subject.kind === 'unit' ? SLOPES : SLOPES.slice(0, 4);
  for (const [at, [pitch, bank]] of tilts.entries()) {
    const tilted = { ...first };
    if (axes.includes('pitch')) tilted.pitch = Math.round(pitch * DEGREE);
    if (axes.includes('bank')) tilted.bank = Math.round(bank * DEGREE);
    yield* around(tilted, 24, at / 2);
  }
}

/** How many of the painted pixels a change alters. */
function changedShare(postures: Postures, appearance: Guise, change: Partial<Guise>): number {
  const [before, after] = [postures.draw(appearance), postures.draw({ ...appearance, ...change })];
  if (!before || !after) return 0;
  const { width, pixels, hotspot } = after;
  let [painted, changed] = [0, 0];
  for (let at = 0; at < pixels.length; at++) {
    if (pixels[at] === TRANSPARENT) continue;
    painted++;
    if (pixels[at] !== indexAt(before, (at % width) - hotspot.x, Math.floor(at / width) - hotspot.y)) changed++;
  }
  return changed / painted;
}
