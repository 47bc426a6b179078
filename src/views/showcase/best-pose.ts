// The showcase view's choice of pose: of those that a unit's script comes to rest in, the one that shows most of it.

import type { ModelSubject } from '../../assets/subject.js';
import type { Script } from '../../formats/cob.js';
import { FACING_VIEWER, isSamePose, type Pose, restPose } from '../../model/pose.js';
import type { Aim, Condition } from '../../script/actions.js';
import { type Action, SETTLED_TICK } from '../../script/actions.js';
import type { ScriptEvent } from '../../script/events.js';
import { ScriptRunner } from '../../script/runner.js';
import { appearanceOf, buildDrawCall } from '../model/draw-calls.js';
import { type Body, bodyOf, gapBetween } from './body.js';
import { hasHull } from './casting.js';
import type { Exposure } from './framing.js';
import { exposureOf } from './framing.js';

export interface PoseChoice {
  /** `stored` is the model with no script. */
  pose: 'rest' | 'stored' | Action;
  /** Since creation. */
  tick: number;
  /** The tick after which the action starts, if that is not the usual one. */
  actionStart?: number;
  reason: string;
  /** The names of pieces that a still is better without. */
  hide?: string[];
  /** For a factory at work: whether it has a pad for its product. */
  hasPad?: boolean;
  /** The piece from which its first weapon fires. */
  muzzle?: number;
}

interface Candidate {
  action: Action | undefined;
  tick: number;
  pose: Pose;
  /** Whether it had come to rest, spins aside. */
  isStill: boolean;
  /** Its script, if that has not gone past the tick. */
  runner?: ScriptRunner;
}

type Measured = Candidate & Exposure;

/** The script is told no more than it is without effects. */
export const AT_WORK: Condition = { health: 100, occupancy: 4 };

/** Each is tried if the script has such a callback, in this order; a later one must do clearly better. */
const ACTIONS_TRIED: readonly { action: Action; callback: RegExp; doing: string }[] = [
  { action: 'activate', callback: /^Activate$/, doing: 'activated' },
  { action: 'move', callback: /^(StartMoving|MoveRate1)$/, doing: 'moving' },
  { action: 'aim', callback: /^Aim(Primary|Weapon1)$/, doing: 'aiming' },
  { action: 'build', callback: /^StartBuilding$/, doing: 'building' },
];

/** A pause this long is no mere gap between two stages of opening. A weapon that is ready soon closes again. */
const STILL_TICKS = 40;
const STILL_TICKS_WHEN_READY = 6;
const PATIENCE_TICKS = 750;
/** What never comes to rest is taken this long after its action is under way. */
const RESTLESS_TICKS = 150;

/** The share of the unit's area that a pose must add, or lay open, to win. */
const LEAST_GAIN = 0.05;
/** The most of its area that it may lose by opening, and of its size in the picture by reaching out. */
const MOST_LOSS = 0.12;
const MOST_SHRINKING = 0.15;
/** A pose that shows less than this of what another does has the unit hidden, but for a stub or a marker. */
const STUB = 1 / 8;

/** What a unit shows only while it is new, such as the rings of a commander's arrival, is gone by the first of these. */
const GROWN_TICK = 2000;
const OLD_TICK = 9000;

/** A piece that goes out and comes back within this long flickers. */
const FLICKER_TICKS = 60;
/** The most of a unit's surface that a spark or a small flame has. */
const SPECK = 1 / 50;

const AHEAD: Aim = { heading: 0, pitch: 0x0800 };
/** Toward the picture's left, where a barrel stands clear of its hull. */
const ASIDE: Aim = { heading: 0xec00, pitch: 0x0a00 };

/** A walker would turn its face away with its gun. */
export const targetOf = (subject: ModelSubject, action: Action | undefined): Aim =>
  action === 'aim' && hasHull(subject) ? ASIDE : AHEAD;

function runnerFor(
  subject: ModelSubject,
  script: Script,
  action: Action | undefined,
  actionStart: number,
  effects?: Condition,
): ScriptRunner {
  const { mesh, traits } = subject;
  return new ScriptRunner(
    { mesh, script, traits },
    { action, actionStart, target: targetOf(subject, action), effects },
  );
}

const choices = new WeakMap<ModelSubject, Map<boolean, PoseChoice>>();

/** With `works`, a builder is shown building if its script lets it. */
export function choosePose(subject: ModelSubject, works: boolean): PoseChoice {
  const { script } = subject;
  if (!script) return { pose: 'stored', tick: SETTLED_TICK, reason: 'it has no script' };
  const known = choices.get(subject) ?? new Map<boolean, PoseChoice>();
  const choice = known.get(works) ?? bestPose(subject, script, works);
  choices.set(subject, known.set(works, choice));
  return choice;
}

function bestPose(subject: ModelSubject, script: Script, works: boolean): PoseChoice {
  const { canFly, structure, activateWhenBuilt } = subject.traits;
  const settled = shedsPieces(subject, script) ? GROWN_TICK : SETTLED_TICK;
  const actionStart = settled === SETTLED_TICK ? undefined : settled;
  function chosen(candidate: Candidate, reason: string): PoseChoice {
    const { action, tick } = candidate;
    const runner = candidate.runner ?? runnerFor(subject, script, action, settled);
    const hide = sparksOf(subject, runner, candidate);
    return { pose: action ?? 'rest', tick, actionStart, reason, hide, muzzle: runner.muzzlePiece() };
  }

  const working = works ? settle(subject, script, 'build', settled, AT_WORK) : undefined;
  const spray = working?.events.findLast(({ type }) => type === 'spray');
  if (working && spray?.type === 'spray')
    return { ...chosen(working, 'a builder is shown at work'), hasPad: spray.pad.length > 0 };

  const tried = ACTIONS_TRIED.filter(({ action, callback }) => {
    if (action === 'move' ? structure : action === 'activate' && activateWhenBuilt) return false;
    return (action === 'move' && canFly) || script.functions.some(({ name }) => callback.test(name));
  });
  const atRest = settle(subject, script, undefined, settled) as Candidate;
  const different = tried
    .flatMap(({ action }) => settle(subject, script, action, settled) ?? [])
    .filter(({ action, pose }) => (canFly && action === 'move') || !isSamePose(pose, atRest.pose));
  const faceCount = atRest.pose.reduce(
    (count, { piece, visible }) => count + (visible ? subject.mesh.pieces[piece].faces.length : 0),
    0,
  );
  if (different.length === 0 && faceCount > MOST_MARKER_FACES) return chosen(atRest, 'no other pose shows more of it');

  const measured = (candidate: Candidate): Measured => ({ ...candidate, ...exposureIn(subject, candidate.pose) });
  const [rest, ...others] = [atRest, ...different].map(measured);
  const most = Math.max(rest.area, ...others.map(({ area }) => area));
  // A lone face is a marker that a script leaves on the ground.
  if (
    [rest, ...others].every(({ areas }) => areas.size <= 1) &&
    exposureIn(subject, restPose(subject.mesh)).areas.size > Math.sign(most)
  ) {
    return { pose: 'stored', tick: SETTLED_TICK, reason: 'its script hides it in every pose' };
  }

  const shown = others.filter(({ area }) => area > most * STUB);
  const flying = canFly && shown.find(({ action }) => action === 'move');
  if (flying) return chosen(flying, 'an aircraft is shown in flight');

  let best = rest;
  let reason = 'no other pose shows more of it';
  for (const candidate of shown) {
    const doing = tried.find(({ action }) => action === candidate.action)?.doing;
    const isHidden = best.area <= most * STUB || best.areas.size <= 1;
    const advantage = isHidden ? 'it is hidden at rest, and shows' : advantageOver(best, candidate, rest, subject);
    if (!advantage) continue;
    best = candidate;
    reason = `${advantage} when ${doing}`;
  }
  return chosen(best, reason);
}

/** More faces than this are no marker, and need not be measured to know it. */
const MOST_MARKER_FACES = 12;

/** Whether some pieces vanish for good after the unit has settled, while some stay and none appears. */
function shedsPieces({ mesh, traits }: ModelSubject, script: Script): boolean {
  const runner = new ScriptRunner({ mesh, script, traits });
  const shownAt = (tick: number): number[] => {
    runner.advanceTo(tick);
    return runner.pose().flatMap(({ piece, visible }) => (visible && mesh.pieces[piece].faces.length > 0 ? piece : []));
  };
  const young = new Set(shownAt(SETTLED_TICK));
  const grown = shownAt(GROWN_TICK);
  const hasOnlyLost = grown.length > 0 && grown.length < young.size && grown.every((piece) => young.has(piece));
  return hasOnlyLost && shownAt(OLD_TICK).join() === grown.join();
}

/** A pilot flame is alive in the game, but caught in a still it is a speck that floats beside the unit. */
function sparksOf(subject: ModelSubject, runner: ScriptRunner, { tick, pose }: Candidate): string[] | undefined {
  const wentOut = new Set<number>();
  const flickering = new Set<number>();
  for (let later = 1; later <= FLICKER_TICKS; later++) {
    runner.advanceTo(tick + later);
    for (const { piece, visible } of pose) {
      if (visible && !runner.shows(piece)) wentOut.add(piece);
      else if (wentOut.has(piece)) flickering.add(piece);
    }
  }
  if (flickering.size === 0) return undefined;
  const body = bodyIn(subject, pose);
  return [...flickering].filter((piece) => isLooseSpeck(body, piece)).map((piece) => subject.mesh.pieces[piece].name);
}

/** Lamps, and treads or rotors that are swapped frame by frame, flicker too, but they are large or lie on the body. */
function isLooseSpeck({ faces }: Body, piece: number): boolean {
  const own = faces.filter((face) => face.piece === piece);
  const others = faces.filter((face) => face.piece !== piece);
  const areaOf = (some: typeof faces): number => some.reduce((sum, { area }) => sum + area, 0);
  if (own.length === 0 || areaOf(own) > areaOf(faces) * SPECK) return false;
  return own.every((face) => others.every((other) => gapBetween(face.bounds, other.bounds) > 0));
}

function advantageOver(best: Measured, candidate: Measured, rest: Measured, subject: ModelSubject): string | undefined {
  // A stride is caught halfway at any tick. So is all else about a unit that never rests.
  if (!candidate.isStill && (rest.isStill || candidate.action === 'move')) return undefined;
  const gain = candidate.area / best.area - 1;
  // A crane that is raised shows little, and makes the rest of a vehicle small.
  if (!subject.traits.structure && candidate.share / best.share < 1 - MOST_SHRINKING - gain) return undefined;
  if (gain >= LEAST_GAIN) return `${Math.round(gain * 100)}% more of it shows`;
  if (targetOf(subject, candidate.action) === ASIDE && gain >= -LEAST_GAIN) return 'its gun stands clear';
  let laidOpen = 0;
  for (const [face, area] of candidate.areas) {
    // A door may lay open more of a floor that showed already. A turret that turns does the same, and opens nothing.
    if (!best.areas.has(face) || candidate.action === 'activate')
      laidOpen += Math.max(0, area - (best.areas.get(face) ?? 0));
  }
  return laidOpen >= LEAST_GAIN * candidate.area && gain >= -MOST_LOSS ? 'it opens' : undefined;
}

const exposureIn = (subject: ModelSubject, pose: Pose): Exposure => exposureOf(bodyIn(subject, pose));

function bodyIn(subject: ModelSubject, pose: Pose): Body {
  const unit = { subject, pose, percentBuilt: 100, activated: false, moving: false };
  return bodyOf(buildDrawCall({ tick: 0, unit, product: undefined }, FACING_VIEWER, appearanceOf({})));
}

/** Runs an action until the script has answered it and nothing moves any more. Undefined if it never answers. */
function settle(
  subject: ModelSubject,
  script: Script,
  action: Action | undefined,
  settled: number,
  effects?: Condition,
): (Candidate & { events: readonly ScriptEvent[] }) | undefined {
  const runner = runnerFor(subject, script, action, settled, effects);
  const enough = action === 'aim' ? STILL_TICKS_WHEN_READY : STILL_TICKS;
  const start = action ? settled : settled - enough;
  const { events } = runner;
  runner.advanceTo(start);
  runner.takeStillness();
  let restless: { tick: number; pose: Pose } | undefined;
  let stillFor = 0;
  let underWayFor = 0;
  for (let tick = start + 1; tick < settled + PATIENCE_TICKS; tick++) {
    runner.advanceTo(tick);
    if (runner.hasTimedOut) return undefined;
    stillFor = runner.takeStillness() && !runner.isWaiting ? stillFor + 1 : 0;
    if (stillFor >= enough) return { action, tick, pose: runner.pose(), isStill: true, runner, events };
    if (runner.isWaiting || ++underWayFor !== (action && action !== 'aim' ? RESTLESS_TICKS : enough)) continue;
    restless = { tick, pose: runner.pose() };
    // Only an aircraft's moving ever comes to rest, once its wings are out.
    if ((action === 'move' && !subject.traits.canFly) || effects) break;
  }
  return restless && { ...restless, action, isStill: false, events };
}
