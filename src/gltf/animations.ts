// A script's actions as clips, which have the pose of every piece at each tick, and the keys that a clip needs.

import type { ModelSubject } from '../assets/subject.js';
import type { Report } from '../diagnostics/finding.js';
import { tracked } from '../diagnostics/progress.js';
import { type PiecePose, type Pose, restPose, statesByPiece } from '../model/pose.js';
import { ACTIONS, SETTLED_TICK } from '../script/actions.js';
import { jointCycle } from '../script/cycles.js';
import { Recording, watchCycles } from '../script/recording.js';
import { ScriptRunner } from '../script/runner.js';

type Action = (typeof ACTIONS)[number];

/** By piece, not by slot. What has not changed since the frame before is the same object. */
export type Frame = readonly PiecePose[];

export interface Clip {
  name: Action | 'idle';
  /** One a tick. The last frame of a cycle looks as its first does. */
  frames: readonly Frame[];
}

/** Twenty seconds. */
const LONGEST_CLIP = 600;

/** `idle`, and each action that makes a difference. `settled` is the pose of the default picture. */
export function recordClips(subject: ModelSubject, report: Report): { settled: Frame; clips: Clip[] } {
  const { mesh, script, traits } = subject;
  if (!script) return { settled: restPose(mesh), clips: [] };

  const runners: ScriptRunner[] = [];
  /** Gives the pose so many ticks after `start`. Time only goes forward. */
  const run = (action: Action | undefined, start: number): ((tick: number) => Pose) => {
    const runner = new ScriptRunner({ mesh, script, traits }, { action });
    runners.push(runner);
    return (tick) => {
      runner.advanceTo(start + tick);
      return runner.pose();
    };
  };

  /** From `start` to where the poses stop changing, or to the end of their first cycle. A walk is its cycle alone. */
  const clipOf = (name: Clip['name'], action: Action | undefined, start: number): Clip => {
    const [poseAt, recording] = [run(action, start), new Recording(mesh)];
    const cycles = watchCycles([recording], (tick) => {
      recording.add(poseAt(tick));
      return true;
    });
    const loop = jointCycle(cycles);
    const isCycle = (name === 'move' || name === 'idle') && loop.ticks > 1;
    const [leadIn, ticks] = isCycle ? [loop.start, loop.ticks] : [0, loop.start + loop.ticks];
    return { name, frames: framesOf(run(action, start + leadIn), Math.min(ticks, LONGEST_CLIP)) };
  };

  const idleAt = run(undefined, SETTLED_TICK);
  const idle: Pose[] = [];
  const makesDifference = (action: Action): boolean => {
    const poseAt = run(action, SETTLED_TICK);
    for (let tick = 0, last: Pose | undefined; tick <= LONGEST_CLIP; tick++) {
      const pose = poseAt(tick);
      idle[tick] ??= idleAt(tick);
      const isAsBefore = pose === last && idle[tick] === idle[tick - 1];
      if (!isAsBefore && pose.some((state, slot) => !isSame(state, idle[tick][slot]))) return true;
      last = pose;
    }
    return false;
  };
  const clips = Array.from(tracked('actions', ACTIONS), (action) => {
    if (action !== 'activate' || !traits.activateWhenBuilt) {
      return makesDifference(action) ? clipOf(action, action, SETTLED_TICK) : [];
    }
    // Such a unit opens as it is created, before any action starts.
    return script.functions.some(({ name }) => name === 'Activate') ? clipOf(action, undefined, 0) : [];
  }).flat();
  clips.unshift(clipOf('idle', undefined, SETTLED_TICK));
  // Every action is tried on every unit, so one that leads nowhere is no fault.
  for (const finding of runners.flatMap(({ warnings }) => warnings))
    if (finding.rule !== 'script-timeout') report(finding);
  return { settled: statesByPiece(idle[0]), clips };
}

function framesOf(poseAt: (tick: number) => Pose, ticks: number): Frame[] {
  const frames: Frame[] = [];
  for (let tick = 0, last: Pose | undefined; tick <= ticks; tick++) {
    const pose = poseAt(tick);
    frames.push(pose === last ? frames[tick - 1] : statesByPiece(pose));
    last = pose;
  }
  return frames;
}

const sameNumbers = (a: readonly number[], b: readonly number[]): boolean =>
  a === b || (a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && a[3] === b[3]);

const isSame = (a: PiecePose, b: PiecePose): boolean =>
  a.visible === b.visible && sameNumbers(a.move, b.move) && sameNumbers(a.turn, b.turn);

/** One property of one node, which the state of the piece `at` decides. */
export interface Track {
  at: number;
  node: number;
  path: 'translation' | 'rotation' | 'scale';
  value(state: PiecePose): number[];
  rest: number[];
}

export interface Channel {
  track: Track;
  ticks: number[];
  values: number[];
}

/** Only the tracks that leave their rest, and of those only the keys that bound a change. */
export function channelsOf({ frames }: Clip, tracks: readonly Track[]): Channel[] {
  return tracks.flatMap((track) => {
    const { at, path, value, rest } = track;
    const values = [value(frames[0][at])];
    for (let tick = 1; tick < frames.length; tick++) {
      const last = values[tick - 1];
      const next = frames[tick][at] === frames[tick - 1][at] ? last : value(frames[tick][at]);
      // A quaternion and its negative are one turn. Some viewers would go the long way round between them.
      const isFar =
        path === 'rotation' && next !== last && next.reduce((total, part, i) => total + part * last[i], 0) < 0;
      values.push(isFar ? next.map((part) => -part) : next);
    }
    if (values.every((each) => sameNumbers(each, rest))) return [];
    const channel: Channel = { track, ticks: [], values: [] };
    values.forEach((each, tick) => {
      const isInner = tick > 0 && tick < values.length - 1;
      if (isInner && sameNumbers(each, values[tick - 1]) && sameNumbers(each, values[tick + 1])) return;
      channel.ticks.push(tick);
      for (const part of each) channel.values.push(part);
    });
    return channel;
  });
}
