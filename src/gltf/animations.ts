// A script's actions as clips: the pose of every piece at each tick.

import type { ModelSubject } from '../assets/subject.js';
import type { Report } from '../diagnostics/finding.js';
import { type PiecePose, restPose } from '../model/pose.js';
import { ACTIONS, type Action, SETTLED_TICK } from '../script/actions.js';
import { ScriptRunner } from '../script/runner.js';
import { requestFor } from '../views/render.js';

/** By piece, not by slot. */
export type Frame = readonly PiecePose[];

export interface Clip {
  name: Action | 'idle';
  /** One a tick. The last frame of a cycle equals its first. */
  frames: readonly Frame[];
}

/** Twenty seconds. */
const LONGEST_CLIP = 600;

/** `idle`, and each action that makes a difference. `settled` is the pose of the default picture. */
export function recordClips(subject: ModelSubject, report: Report): { settled: Frame; clips: Clip[] } {
  const { mesh, script, traits } = subject;
  if (!script) return { settled: restPose(mesh), clips: [] };

  const record = (action: Action | undefined, start: number, ticks = LONGEST_CLIP): Frame[] => {
    const runner = new ScriptRunner({ mesh, script, traits }, { action });
    const frames = Array.from({ length: Math.min(ticks, LONGEST_CLIP) + 1 }, (_, tick) => {
      runner.advanceTo(start + tick);
      const frame: PiecePose[] = [];
      for (const state of runner.pose()) frame[state.piece] = state;
      return frame;
    });
    // Every action is tried on every unit, so one that leads nowhere is no fault.
    for (const finding of runner.warnings) if (finding.rule !== 'script-timeout') report(finding);
    return frames;
  };

  /** From `start` to where the poses stop changing, or to the end of their first cycle. A walk is its cycle alone. */
  const clipOf = (name: Clip['name'], action: Action | undefined, start: number): Clip => {
    const tick = action ? 0 : start;
    const loop = requestFor(subject, { action, tick, frames: 'loop' }).timeline;
    const leadIn = loop.tick - tick;
    const isCycle = (name === 'move' || name === 'idle') && loop.frames > 1;
    return {
      name,
      frames: isCycle ? record(action, start + leadIn, loop.frames) : record(action, start, leadIn + loop.frames),
    };
  };

  const idle = record(undefined, SETTLED_TICK);
  const differs = (frames: Frame[]): boolean =>
    frames.some((frame, tick) => frame.some((state, piece) => !isSame(state, idle[tick][piece])));
  const clips = ACTIONS.flatMap((action) => {
    if (action !== 'activate' || !traits.activateWhenBuilt) {
      return differs(record(action, SETTLED_TICK)) ? clipOf(action, action, SETTLED_TICK) : [];
    }
    // Such a unit opens as it is created, before any action starts.
    return script.functions.some(({ name }) => name === 'Activate') ? clipOf(action, undefined, 0) : [];
  });
  return { settled: idle[0], clips: [clipOf('idle', undefined, SETTLED_TICK), ...clips] };
}

export const isSame = (a: PiecePose, b: PiecePose): boolean =>
  a.visible === b.visible && [0, 1, 2].every((axis) => a.move[axis] === b.move[axis] && a.turn[axis] === b.turn[axis]);
