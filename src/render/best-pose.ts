// The showcase view's choice of pose: of those that a unit's script comes to rest in, the one that shows most of it.

import type { LoadedSubject } from '../assets/subject.js';
import { type Pose, restPose } from '../model/pose.js';
import { type Action, SETTLED_TICK } from '../script/actions.js';
import { ScriptRunner } from '../script/runner.js';
import { bodyOf } from '../thumbnail/showcase/body.js';
import { areasShown } from '../thumbnail/showcase/picture.js';
import { resolveLook, type Settings } from './settings.js';
import { buildDrawCall } from './simulate.js';

export interface PoseChoice {
  /** `stored` is the model with no script. */
  pose: 'rest' | 'stored' | Action;
  /** Since creation. */
  tick: number;
  reason: string;
}

interface Candidate {
  action: Action | undefined;
  tick: number;
  pose: Pose;
  /** Whether it had come to rest, spins aside. */
  isStill: boolean;
}

/** In this order, and a later one must do clearly better. */
const ACTIONS_TRIED: readonly Action[] = ['activate', 'move', 'aim', 'build'];
const DOING: Partial<Record<Action, string>> = {
  activate: 'activated',
  move: 'moving',
  aim: 'aiming',
  build: 'building',
};

/** A pause this long is no mere gap between two stages of opening. A weapon that is ready soon closes again. */
const STILL_TICKS = 40;
const STILL_TICKS_WHEN_READY = 6;
const PATIENCE_TICKS = 750;
/** What never comes to rest is taken this long after its action is under way. */
const RESTLESS_TICKS = 150;
/** The share of the unit's area that a pose must add or lay open to win, and the most that it may lose. */
const LEAST_GAIN = 0.05;
const MOST_LOSS = 0.12;

const choices = new WeakMap<LoadedSubject, PoseChoice>();

/** Undefined if the look says what the pose is, or there is no script to give any. */
export function poseChoiceFor(subject: LoadedSubject, { given, showcase }: Settings): PoseChoice | undefined {
  const isGiven = given.action || given.tick !== undefined || given.script === false || given.pose;
  if (!showcase || isGiven || !subject.script) return undefined;
  const choice = choices.get(subject) ?? choosePose(subject);
  choices.set(subject, choice);
  return choice;
}

export function withBestPose(subject: LoadedSubject, settings: Settings): Settings {
  const choice = poseChoiceFor(subject, settings);
  if (!choice) return settings;
  const { pose, tick } = choice;
  if (pose === 'stored') return { ...settings, script: false };
  return { ...settings, action: pose === 'rest' ? undefined : pose, tick, aimsAhead: true };
}

function choosePose(subject: LoadedSubject): PoseChoice {
  const rest = settle(subject, undefined);
  const { canFly, structure } = subject.traits;
  const others = ACTIONS_TRIED.filter((action) => action !== 'move' || !structure).map((action) =>
    settle(subject, action),
  );
  const settings = resolveLook({});
  const candidates = [rest, ...others];
  const bodies = [...candidates.map(({ pose }) => pose), restPose(subject.mesh)].map((pose) => {
    const state = { tick: 0, unit: { subject, pose, percentBuilt: 100, activated: false }, product: undefined };
    return bodyOf(buildDrawCall(state, settings.orientation, settings));
  });
  const areas = areasShown(bodies);
  const total = areas.map((byFace) => [...byFace.values()].reduce((sum, area) => sum + area, 0));
  const choiceOf = (at: number, reason: string): PoseChoice => {
    const { action = 'rest', tick } = candidates[at];
    return { pose: action, tick, reason };
  };

  // Less than this is a stub, or a stray part of a unit that is hidden.
  const least = Math.max(...total.slice(0, -1)) / 8;
  if (least === 0) return { pose: 'stored', tick: 0, reason: 'nothing shows in any pose of its script' };
  const flying = candidates.findIndex(({ action }) => action === 'move');
  if (canFly && total[flying] >= least) return choiceOf(flying, 'an aircraft is shown in flight');

  let best = 0;
  let reason = 'no other pose shows more of it';
  for (let at = 1; at < candidates.length; at++) {
    const { action, isStill } = candidates[at];
    const doing = DOING[action as Action];
    const isHidden = total[best] < least;
    // A stride is caught halfway at any tick. So is all else about a unit that never rests.
    if (total[at] < least || (!isStill && !isHidden && (rest.isStill || action === 'move'))) continue;
    let laidOpen = 0;
    for (const [face, area] of areas[at]) if (!areas[best].has(face)) laidOpen += area;
    const gain = total[at] / total[best] - 1;
    const opened = laidOpen / total[at];
    if (isHidden) reason = `it is hidden at rest, and shows when ${doing}`;
    else if (gain >= LEAST_GAIN) reason = `${Math.round(gain * 100)}% more of it shows when ${doing}`;
    else if (opened >= LEAST_GAIN && gain >= -MOST_LOSS) reason = `it opens when ${doing}`;
    else continue;
    best = at;
  }
  return choiceOf(best, reason);
}

/** Runs an action until the script has answered it and nothing moves any more. */
function settle({ mesh, script, traits }: LoadedSubject, action: Action | undefined): Candidate {
  const runner = new ScriptRunner(
    { mesh, script: script as NonNullable<typeof script>, traits },
    { action, aimsAhead: true },
  );
  const enough = action === 'aim' ? STILL_TICKS_WHEN_READY : STILL_TICKS;
  let restless: Candidate | undefined;
  let stillFor = 0;
  let underWayFor = 0;
  for (let tick = action ? SETTLED_TICK : SETTLED_TICK - enough; tick < SETTLED_TICK + PATIENCE_TICKS; tick++) {
    runner.advanceTo(tick);
    const isUnderWay = tick > SETTLED_TICK - enough && !runner.isWaiting;
    stillFor = runner.takeStillness() && isUnderWay ? stillFor + 1 : 0;
    if (stillFor >= enough) return { action, tick, pose: runner.pose(), isStill: true };
    if (isUnderWay && ++underWayFor === (action && action !== 'aim' ? RESTLESS_TICKS : enough)) {
      restless = { action, tick, pose: runner.pose(), isStill: false };
    }
  }
  return restless ?? { action, tick: SETTLED_TICK + PATIENCE_TICKS - 1, pose: runner.pose(), isStill: false };
}
