// Runs the scripts of a model and of its product, and keeps their state at each frame.

import type { ModelSubject } from '../../assets/subject.js';
import { usageError } from '../../diagnostics/error.js';
import { type Finding, findingOf } from '../../diagnostics/finding.js';
import { option } from '../../diagnostics/option-names.js';
import { lastTickOf, type Timeline } from '../../look/request.js';
import { type Pose, restPose } from '../../model/pose.js';
import type { Action, Aim, Condition, Orders } from '../../script/actions.js';
import type { ScriptEvent } from '../../script/events.js';
import { ScriptRunner } from '../../script/runner.js';
import { ALONE, type Site } from '../../script/site.js';

/** What a model is doing. */
export interface Activity {
  script: boolean;
  action: Action | undefined;
  /** The tick after which the action starts, if that is not the usual one. */
  actionStart?: number;
  /** Where an action aims and builds, if that is not the usual way. */
  target?: Aim;
  /** Percent built at the first frame and at the last. With a product, it is the product's. */
  built: readonly [number, number];
  product?: ModelSubject;
  /** Is laid over the script's pose. */
  editPose?: (pose: Pose) => Pose;
  /** Whether a script that has not come to rest is worth a note. */
  expectsRest?: boolean;
  orders?: Orders;
  /** If given, the script's events are recorded. */
  effects?: Condition;
}

export const IDLE: Activity = { script: true, action: undefined, built: [100, 100] };

export interface Acting {
  subject: ModelSubject;
  activity: Activity;
  timeline: Timeline;
}

/** A subject's state at one tick. */
export interface UnitState {
  subject: ModelSubject;
  pose: Pose;
  percentBuilt: number;
  activated: boolean;
  moving: boolean;
}

/** One frame's worth of state, which every direction shares. */
export interface FrameState {
  tick: number;
  unit: UnitState;
  /** `pad` is the unit's piece on which the product stands. */
  product: { state: UnitState; pad: number } | undefined;
}

export interface Simulated {
  states: FrameState[];
  events: readonly ScriptEvent[];
  warnings: Finding[];
  /** If not, the states hold for any site. */
  dependsOnSite: boolean;
}

export function simulate({ subject, activity, timeline }: Acting, site = ALONE): Simulated {
  const { tick, frames, step } = timeline;
  const [first, last] = activity.built;
  const simulation = new Simulation(subject, activity, site);
  const states: FrameState[] = [];
  for (let frame = 0; frame < frames; frame++) {
    const percent = frame === 0 ? first : frame === frames - 1 ? last : first + ((last - first) * frame) / (frames - 1);
    states.push(simulation.stateAt(tick + frame * step, percent));
  }
  const warnings = simulation.warnings();
  const { dependsOnSite, events } = simulation;
  if (activity.expectsRest) warnings.push(...simulation.unsettledNote());
  return { states, events, warnings, dependsOnSite };
}

/** A simulation that keeps the states of only two frames. `built` must not change in it. */
export interface Replay extends Omit<Simulated, 'states'> {
  stateAt(frame: number): FrameState;
}

/** The scripts run once to the end, for their events and warnings, and again as the frames before it are asked for. */
export function replay(acting: Acting, site = ALONE): Replay {
  const { subject, activity, timeline } = acting;
  const { states, ...outcome } = simulate(
    { ...acting, timeline: { ...timeline, tick: lastTickOf(timeline), frames: 1 } },
    site,
  );
  const [last] = states;
  let state = last;
  let simulation: Simulation | undefined;
  function stateAt(frame: number): FrameState {
    const tick = timeline.tick + frame * timeline.step;
    if (tick === last.tick) return last;
    if (!simulation || tick < state.tick) simulation = new Simulation(subject, activity, site);
    if (tick !== state.tick) state = simulation.stateAt(tick, activity.built[0]);
    return state;
  }
  return { ...outcome, stateAt };
}

/** A subject and its product, going forward in time at one site. */
export class Simulation {
  private readonly unit: SimulatedUnit;
  private readonly product: SimulatedUnit | undefined;

  constructor(
    private readonly subject: ModelSubject,
    private readonly activity: Activity,
    site = ALONE,
  ) {
    const [percent] = activity.built;
    this.product = activity.product && new SimulatedUnit(activity.product, IDLE, percent, site);
    this.unit = new SimulatedUnit(subject, activity, this.product ? 100 : percent, site);
  }

  get halted(): boolean {
    return this.unit.halted;
  }

  get events(): readonly ScriptEvent[] {
    return this.unit.runner?.events ?? [];
  }

  get dependsOnSite(): boolean {
    return this.unit.dependsOnSite || (this.product?.dependsOnSite ?? false);
  }

  stateAt(tick: number, percentBuilt: number): FrameState {
    const { unit, product } = this;
    const state = unit.stateAt(tick, product ? 100 : percentBuilt);
    state.pose = this.activity.editPose?.(state.pose) ?? state.pose;
    return { tick, unit: state, product: product && { state: product.stateAt(tick, percentBuilt), pad: unit.pad() } };
  }

  warnings(): Finding[] {
    const ofProduct = this.product?.warnings().filter((finding) => !this.subject.warnings.includes(finding)) ?? [];
    return this.unit.warnings().concat(ofProduct);
  }

  /** This runs the script on, so ask last. */
  unsettledNote(): Finding[] {
    return this.unit.unsettledNote();
  }
}

class SimulatedUnit {
  readonly runner: ScriptRunner | undefined;

  constructor(
    private readonly subject: ModelSubject,
    private readonly activity: Activity,
    percentBuilt: number,
    site: Site,
  ) {
    const { action, actionStart, target, orders, effects } = activity;
    const { mesh, script, traits } = subject;
    const options = { action, actionStart, target, orders, effects, percentLeft: 100 - percentBuilt, site };
    this.runner = activity.script && script ? new ScriptRunner({ mesh, script, traits }, options) : undefined;
  }

  get halted(): boolean {
    return this.runner?.halted ?? false;
  }

  get dependsOnSite(): boolean {
    return this.runner?.dependsOnSite ?? false;
  }

  stateAt(tick: number, percentBuilt: number): UnitState {
    const { subject, runner } = this;
    const moving = this.activity.action === 'move';
    if (!runner) return { subject, pose: restPose(subject.mesh), percentBuilt, activated: false, moving };
    runner.percentLeft = 100 - percentBuilt;
    runner.advanceTo(tick);
    return {
      subject,
      pose: runner.pose(),
      percentBuilt,
      activated: runner.activated,
      moving: this.activity.orders ? runner.moving : moving,
    };
  }

  pad(): number {
    const pad = this.runner?.padPiece();
    if (pad !== undefined) return pad;
    const cause = `no QueryBuildInfo in a script of ${this.subject.name} names a pad`;
    throw usageError(`${option('product')} needs a factory, but ${cause}.`);
  }

  unsettledNote(): Finding[] {
    const { script, mesh } = this.subject;
    const rest = this.runner?.findRest();
    if (!rest || !script) return [];
    const advice = rest.tick
      ? `It is at rest from ${option('tick', rest.tick)} on.`
      : `Give a later ${option('tick')} to see it at rest.`;
    const problem = `at the default tick it is still on its way to a target. ${advice}`;
    return [findingOf('unsettled-pose', script.file, problem, { piece: mesh.pieces[rest.piece].name })];
  }

  warnings(): Finding[] {
    const bearsOnPose = ({ rule }: Finding): boolean =>
      this.activity.script || (rule !== 'missing-script' && rule !== 'damaged-script');
    return this.subject.warnings.filter(bearsOnPose).concat(this.runner?.warnings ?? []);
  }
}
