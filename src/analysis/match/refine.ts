// From a rough guess to the picture that agrees best: angles, team, pose, turret and depth in water.

import type { Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { Template } from '../../raster/matching.js';
import { type Guess, solidShare } from './claims.js';
import { type Guise, type Postures, turnOf } from './postures.js';
import { searchAround } from './search.js';

type Change = Partial<Guise>;
type Axis = 'heading' | 'pitch' | 'bank' | 'aim';

export const DEGREE = 0x10000 / 360;
const TEAMS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const AROUND = [0, -1, 1].flatMap((y) => [0, -1, 1].map((x) => ({ x, y })));
/** Hotspots are ranked by about this many pixels of a template. */
const SAMPLED_AREA = 900;
/** A tilt, a turned turret or another pose must gain this much over the plainer picture, or it only fits noise. */
const WORTH_IT = 1.005;

const isExact = ({ score }: Guess): boolean => score.equal === score.drawn;
const better = (a: Guess, b: Guess, margin = 1): Guess =>
  b.score.merit > a.score.merit * (isExact(b) ? 1 : margin) ? b : a;

/** The guess with a change. With `shifts`, its hotspot may move too. */
function changed(guess: Guess, change: Change, shifts: boolean): Guess | undefined {
  const { postures, evidence } = guess;
  const appearance = { ...guess.appearance, ...change };
  const template = postures.draw(appearance);
  if (!template) return undefined;
  const hotspot = shifts ? bestHotspot(guess, template) : guess.hotspot;
  return { postures, evidence, appearance, template, hotspot, score: evidence.score(template, hotspot) };
}

/** A tilt swings the body about the origin, and it is the body whose place is known. */
function bestHotspot({ evidence, hotspot, template: before }: Guess, template: Template): Point {
  const [from, to] = [middleOf(before), middleOf(template)];
  const kept = { x: hotspot.x + Math.round(from.x - to.x), y: hotspot.y + Math.round(from.y - to.y) };
  const rowStep = Math.ceil(template.pixels.length / SAMPLED_AREA);
  let best = { at: hotspot, merit: evidence.score(template, hotspot, rowStep).merit };
  for (const { x, y } of AROUND) {
    const at = { x: kept.x + x, y: kept.y + y };
    const merit = at.x === hotspot.x && at.y === hotspot.y ? 0 : evidence.score(template, at, rowStep).merit;
    if (merit > best.merit) best = { at, merit };
  }
  return best.at;
}

const middles = new WeakMap<Template, Point>();

/** Of the painted pixels, from the hotspot. */
function middleOf(template: Template): Point {
  const { width, height, pixels, hotspot } = template;
  let middle = middles.get(template);
  if (middle) return middle;
  let [count, sumX, sumY] = [0, 0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = y & 1; x < width; x += 2) {
      if (pixels[y * width + x] === TRANSPARENT) continue;
      count++;
      sumX += x - hotspot.x;
      sumY += y - hotspot.y;
    }
  }
  middle = { x: sumX / (count || 1), y: sumY / (count || 1) };
  middles.set(template, middle);
  return middle;
}

/** The best of the guess and some changes of it. */
function bestOf(guess: Guess, changes: readonly Change[], shifts = false, margin = 1): Guess {
  if (isExact(guess)) return guess;
  const best = changes.reduce((so, change) => better(so, changed(guess, change, shifts) ?? so), guess);
  return better(guess, best, margin);
}

/** The game keeps a unit that is a structure level. A wreck lies as its unit stood. */
export function freeAxes({ subject, given }: Postures): Axis[] {
  const isLevel = subject.kind === 'unit' && subject.traits.structure;
  const axes = isLevel ? (['heading'] as const) : (['heading', 'pitch', 'bank'] as const);
  return axes.filter((axis) => given[axis] === undefined);
}

const axesOf = ({ postures, appearance }: Guess): Axis[] =>
  appearance.aim === undefined ? freeAxes(postures) : [...freeAxes(postures), 'aim'];

/** Steps along each axis for as long as that gains, and then halves the step. */
function climb(start: Guess, axes: readonly Axis[], from: number, to: number): Guess {
  let guess = start;
  for (let step = from, moves = 0; step >= to && moves < 24; ) {
    const before = guess;
    for (const axis of axes) {
      const angle = guess.appearance[axis] as number;
      const changes = [-step, step].map((by) => ({ [axis]: Math.round(angle + by) }));
      guess = bestOf(guess, changes, step >= DEGREE);
    }
    if (guess === before) step /= 2;
    else moves++;
  }
  return guess;
}

/** Numbers from −1 to 1 that only look random, so that one screenshot always gives one result. */
function sequence(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return state / 2 ** 31;
  };
}

/**
 * Corners snap to whole pixels, so the agreement is full of small local maxima. Leaps of all sizes, along all axes at
 * once, get past them.
 */
function wander(start: Guess, axes: readonly Axis[], tries: number, widest: number): Guess {
  let guess = start;
  const random = sequence(tries);
  for (let at = 0; at < tries && axes.length > 0 && !isExact(guess); at++) {
    const reach = widest / 2 ** (Math.abs(random()) * 4);
    const leap = (axis: Axis): number => (guess.appearance[axis] as number) + Math.round(random() * reach);
    const next = changed(guess, Object.fromEntries(axes.map((axis) => [axis, leap(axis)])), reach > DEGREE);
    if (next && next.score.merit >= guess.score.merit) guess = next;
  }
  return guess;
}

function withBestTeam(guess: Guess): Guess {
  const { hasTeam, given } = guess.postures;
  const others = hasTeam && given.team === undefined ? TEAMS.filter((team) => team !== guess.appearance.team) : [];
  return bestOf(
    guess,
    others.map((team) => ({ team })),
  );
}

/** A few dozen templates, which tell a real find from chance. */
export function refineRoughly(guess: Guess): Guess {
  const turned = climb(guess, axesOf(guess), 4 * DEGREE, 2 * DEGREE);
  if (turned.score.equal < turned.score.drawn * 0.12) return turned;
  return climb(withBestTeam(turned), axesOf(guess), DEGREE, guess.template.width > 64 ? DEGREE / 2 : DEGREE);
}

/** A few hundred, which tell a subject from those that resemble it. */
export function refineClosely(start: Guess): Guess {
  const level = leveled(start);
  if (level && isExact(level)) return level;
  let guess = withBestTeam(wander(start, axesOf(start), 120, 12 * DEGREE));
  guess = climb(guess, axesOf(guess), DEGREE, DEGREE / 4);
  return level ? better(level, guess, WORTH_IT) : guess;
}

/** Up to a few thousand, for the last pixels. */
export function refineFully(start: Guess): Guess {
  let guess = start;
  for (let round = 0; round < 3 && !isExact(guess); round++) {
    const before = guess;
    if (!isSettled(guess)) guess = restarted(guess, round);
    guess = withBestTeam(withBestDepth(withBestAim(withBestPosture(guess))));
    const level = leveled(guess);
    if (level && isExact(level)) return level;
    guess = wander(guess, axesOf(guess), axesOf(guess).length > 1 ? 200 : 30, (isSettled(guess) ? 1 : 4) * DEGREE);
    guess = level ? better(level, guess, WORTH_IT) : guess;
    if (guess.score.merit < before.score.merit * 1.05) break;
  }
  guess = withBestHeading(guess, 100);
  // No slope of the game is this slight. Such a tilt only wins back a few pixels that something else has spoilt.
  const isSlight = Math.hypot(guess.appearance.pitch, guess.appearance.bank) < DEGREE / 2;
  const flat = changed(guess, noTilt(guess), false);
  return flat ? better(withBestHeading(flat, isSlight ? 100 : 0), guess, isSlight ? 1.05 : WORTH_IT) : guess;
}

const noTilt = ({ postures }: Guess): Change =>
  Object.fromEntries(freeAxes(postures).flatMap((axis) => (axis === 'heading' ? [] : [[axis, 0]])));

/** Whether the unequal pixels lie together, as they do under something that covers a picture which is right. */
const isSettled = (guess: Guess): boolean => solidShare(guess) > 0.85;

/** One large face can agree at a wrong tilt, and no small step leads from there to the right one. */
function restarted(guess: Guess, round: number): Guess {
  const axes = freeAxes(guess.postures);
  if (axes.length < 2) return guess;
  const random = sequence(round + 1);
  const starts = Array.from({ length: 96 }, () => {
    const leap = (axis: Axis): number => Math.round(random() * (axis === 'heading' ? 4 : 11) * DEGREE);
    const change = Object.fromEntries(axes.map((axis) => [axis, (guess.appearance[axis] as number) + leap(axis)]));
    return changed(guess, change, true) ?? guess;
  });
  const ranked = (guesses: Guess[]): Guess[] => guesses.sort((a, b) => b.score.merit - a.score.merit);
  const climbed = ranked(starts)
    .slice(0, 5)
    .map((start) => climb(start, axes, 2 * DEGREE, DEGREE));
  return ranked(climbed)
    .slice(0, 2)
    .reduce((best, start) => better(best, wander(start, axes, 60, 4 * DEGREE)), guess);
}

/** Most subjects stand on flat ground, where the heading alone can be searched to the last unit. */
function leveled(guess: Guess): Guess | undefined {
  const tilts: Axis[] = freeAxes(guess.postures).filter((axis) => axis !== 'heading');
  if (tilts.some((axis) => Math.abs(guess.appearance[axis] as number) > 10 * DEGREE)) return undefined;
  const flat = changed(guess, noTilt(guess), true);
  const level =
    flat &&
    climb(
      flat,
      axesOf(guess).filter((axis) => !tilts.includes(axis)),
      2 * DEGREE,
      DEGREE / 4,
    );
  return level && level.score.merit > guess.score.merit * 0.8 ? withBestHeading(level, 60) : level;
}

function withBestHeading(guess: Guess, rounds: number): Guess {
  const { postures, evidence, appearance, hotspot } = guess;
  if (isExact(guess) || postures.given.heading !== undefined) return guess;
  const draw = (heading: number): Template => postures.draw({ ...appearance, heading }) ?? guess.template;
  const heading = searchAround(evidence.screenshot, draw, { heading: appearance.heading, hotspot }, rounds);
  return heading === undefined ? guess : bestOf(guess, [{ heading }]);
}

function withBestPosture(guess: Guess): Guess {
  if (isExact(guess)) return guess;
  const { all } = guess.postures;
  // A stride lifts and rocks the body, which a shift or a tilt may have stood in for.
  const sparse = all.filter((_, at) => at % Math.ceil(all.length / 32) === 0).map((posture) => ({ posture }));
  const rough = bestOf(guess, [...sparse, ...sparse.map((change) => ({ ...change, ...noTilt(guess) }))], true);
  return better(
    guess,
    bestOf(
      rough,
      all.map((posture) => ({ posture })),
    ),
    1.02,
  );
}

/** The votes may have come from the hull or from the turret, so each is turned while the other stays. */
function withBestAim(guess: Guess): Guess {
  const { postures, appearance } = guess;
  if (isExact(guess) || postures.turret < 0) return guess;
  const { heading, pitch, bank, aim = turnOf(appearance.posture, postures.turret)[1] } = appearance;
  const turns = Array.from({ length: 64 }, (_, step) => step * 1024);
  const ofTurret = turns.map((by) => ({ aim: aim + by }));
  const ofHull =
    postures.given.heading === undefined
      ? turns.map((by) => ({ heading: heading - by, aim: aim + by, ...tiltAfter(pitch, bank, -by) }))
      : [];
  const aimed = bestOf(bestOf(guess, ofTurret), ofHull, true);
  return aimed === guess ? guess : better(guess, climb(aimed, axesOf(aimed), 2 * DEGREE, DEGREE / 8), 1.02);
}

/** About the same slope, under a unit that has turned on it. */
function tiltAfter(pitch: number, bank: number, turn: number): Change {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((turn * Math.PI) / 0x8000));
  return { pitch: Math.round(pitch * cos + bank * sin), bank: Math.round(bank * cos - pitch * sin) };
}

function withBestDepth(guess: Guess): Guess {
  const { given, subject } = guess.postures;
  if (given.submerged !== undefined || subject.projectile || subject.traits.canFly) return guess;
  const rough = bestOf(
    guess,
    [0, 1, 2, 4, 7, 11, 16, 22, 30, 40, 60].map((submerged) => ({ submerged })),
  );
  const near = [-4, -3, -2, -1, 1, 2, 3, 4]
    .map((by) => rough.appearance.submerged + by)
    .filter((depth) => depth >= 0 && depth < 256);
  return rough.appearance.submerged === 0
    ? rough
    : better(
        guess,
        bestOf(
          rough,
          near.map((submerged) => ({ submerged })),
        ),
        WORTH_IT,
      );
}
