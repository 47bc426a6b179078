// The frames of a loop: watches all that bears on a model's picture, to see when it repeats.

import type { ModelSubject } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import { LIMITS } from '../../diagnostics/limits.js';
import { option } from '../../diagnostics/option-names.js';
import { grouped, someOf } from '../../diagnostics/words.js';
import { PULSE_TICKS } from '../../game/unit/construction.js';
import { livePass } from '../../game/unit/unit.js';
import type { Timeline } from '../../look/request.js';
import { type Orientation, PROPELLER_TURN_PER_TICK } from '../../model/pose.js';
import type { Texture } from '../../model/texture.js';
import { ticksOf } from '../../model/texture.js';
import { type Cycle, gcd, jointCycle, USUAL_LONGEST } from '../../script/cycles.js';
import { Recording, watchCycles } from '../../script/recording.js';
import { type Appearance, buildDrawCall } from './draw-calls.js';
import { type Acting, type FrameState, Simulation } from './simulate.js';

type Looped = Acting & { orientation: Orientation; appearance: Appearance };

interface Loop {
  timeline: Timeline;
  /** Whether the script is to be run. */
  script: boolean;
  warnings: Finding[];
}

/** One cycle, from the first tick of the timeline at which all has started to repeat. */
export function findLoop(request: Looped): Loop {
  const { cycles, ticksBeforeVanishing } = watch(request);
  const { tick, step } = request.timeline;
  const { subject, activity } = request;
  const { script } = activity;
  if (ticksBeforeVanishing === 0 && script && subject.script && !activity.product) {
    const unscripted = { ...request, activity: { ...activity, script: false } };
    if (watch(unscripted).ticksBeforeVanishing !== 0)
      return { ...findLoop(unscripted), warnings: [neverShown(subject)] };
  }
  // What ends up hidden has only an empty cycle, so its loop is the time in which it shows.
  if (ticksBeforeVanishing) {
    const frames = Math.ceil(Math.min(ticksBeforeVanishing, USUAL_LONGEST) / step);
    return {
      timeline: { tick: tick + Math.max(0, ticksBeforeVanishing - USUAL_LONGEST), frames, step },
      script,
      warnings: [],
    };
  }
  const { start, ticks, isExact, jumping, strays } = jointCycle(cycles);
  // A step that does not divide the cycle meets its first frame again only after several.
  const frames = isExact ? ticks / gcd(ticks, step) : Math.max(1, Math.round(ticks / step));
  return {
    timeline: { tick: tick + start, frames, step },
    script,
    warnings:
      strays.length > 0 ? [noLoop(subject, strays, ticks)] : jumping.length > 0 ? [seam(subject, jumping, ticks)] : [],
  };
}

const namesOf = (cycles: readonly Cycle[]): string => someOf([...new Set(cycles.map(({ name }) => name))]);

function neverShown({ name, file, scriptFile }: ModelSubject): Finding {
  const message = `The script of ${name} hides every piece for good, so its loop shows the model without the script.`;
  return { rule: 'empty-picture', severity: 'note', message, file: scriptFile ?? file };
}

function seam({ name, file, scriptFile }: ModelSubject, jumping: readonly Cycle[], ticks: number): Finding {
  const message = `The loop of ${name} is ${ticks} ticks long, and has a jump in ${namesOf(jumping)}, whose pace differs from the rest.`;
  return { rule: 'no-loop', severity: 'note', message, file: scriptFile ?? file };
}

function noLoop({ name, file, scriptFile }: ModelSubject, strays: readonly Cycle[], ticks: number): Finding {
  const problem = `${name} has no cycle within the limit of ${grouped(LIMITS.loopTicks.most)} ticks, because of ${namesOf(strays)}`;
  const message = `${problem}. The animation is ${ticks} ticks long and jumps at its end. Give ${option('frames')} a number, or use ${option('hide')} on what does not repeat.`;
  return { rule: 'no-loop', severity: 'warning', message, file: scriptFile ?? file };
}

/** The cycle of everything that bears on the picture. */
function watch({ subject, activity, timeline, orientation, appearance }: Looped): {
  cycles: Cycle[];
  ticksBeforeVanishing?: number;
} {
  const simulation = new Simulation(subject, activity);
  const stateAt = (tick: number): FrameState => simulation.stateAt(timeline.tick + tick, activity.built[0]);
  const first = stateAt(0);
  const unit = new Recording(subject.mesh);
  const product = first.product && new Recording(first.product.state.subject.mesh);
  let last = first;
  const cycles = watchCycles(product ? [unit, product] : [unit], (tick) => {
    // A script that has used up its budget stands still, which is no part of its cycle.
    if (tick >= 4 && simulation.halted) return false;
    last = stateAt(tick);
    unit.add(last.unit.pose, last.product?.pad);
    if (last.product) product?.add(last.product.state.pose);
    return true;
  });
  const found = { cycles, ticksBeforeVanishing: product ? undefined : unit.ticksBeforeVanishing() };

  const call = buildDrawCall(last, orientation, appearance);
  const nextSteps = buildDrawCall({ ...last, tick: last.tick + 1 }, orientation, appearance).unit.steps;
  if (call.unit.pose.some(({ piece, visible }) => visible && piece === 1) && call.projectile) {
    const rolls = nextSteps[1].turn[2] !== call.unit.steps[1].turn[2];
    if (rolls) cycles.push({ name: 'the propeller', start: 0, period: 0x10000 / PROPELLER_TURN_PER_TICK, area: 0 });
  }
  if (activity.built[0] < 100) cycles.push({ name: 'the nanolathe', start: 0, period: PULSE_TICKS, area: 0 });

  // An unfinished unit is all in its cached image, where textures stand still.
  const pass = livePass(call);
  if (pass.tick === 0 || call.unit.fractionLeft > 0) return found;
  const live = call.projectile ? call.unit.pose.filter(pass.pieces).map(({ piece }) => piece) : unit.livePieces();
  const textures = new Set(live.flatMap((piece) => subject.mesh.pieces[piece].faces.map(({ texture }) => texture)));
  for (const texture of textures) if (texture?.kind === 'animated') cycles.push(textureCycle(texture, timeline.tick));
  return found;
}

function textureCycle({ name, frames, loops }: Texture, tick: number): Cycle {
  const ticks = ticksOf(frames);
  return { name: `texture ${name}`, start: loops ? 0 : Math.max(0, ticks - tick), period: loops ? ticks : 1, area: 0 };
}
