import type { LoadedSubject } from '../assets/subject.js';
import { usageError } from '../diagnostics/error.js';
import { type Finding, findingOf } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import type { DrawCall, Unit } from '../game/draw-call.js';
import { castsShadow } from '../game/shadow.js';
import { type Orientation, type Pose, pieceOrigin, poseMesh, poseProjectile, restPose } from '../model/pose.js';
import { SETTLED_TICK } from '../script/actions.js';
import { ScriptRunner } from '../script/runner.js';
import { ALONE, type Site } from '../script/site.js';
import type { Settings } from './settings.js';

/** A subject's state at one tick. */
export interface UnitState {
  subject: LoadedSubject;
  pose: Pose;
  percentBuilt: number;
  activated: boolean;
}

/** One frame's worth of state, which every direction shares. */
export interface FrameState {
  tick: number;
  unit: UnitState;
  /** `pad` is the unit's piece on which the product stands. */
  product: { state: UnitState; pad: number } | undefined;
}

type Activity = Pick<Settings, 'script' | 'action' | 'actionStart' | 'aimsAhead'>;

const AT_REST: Activity = { script: true, action: undefined, aimsAhead: false };

export interface Simulated {
  states: FrameState[];
  warnings: Finding[];
  /** If not, the states hold for any site. */
  dependsOnSite: boolean;
}

/** Runs the scripts once through, and keeps the state at each frame. */
export function simulate(subject: LoadedSubject, settings: Settings, site = ALONE): Simulated {
  const { frames, step, built } = settings;
  const simulation = new Simulation(subject, settings, site);
  const states: FrameState[] = [];
  for (let frame = 0; frame < frames; frame++) {
    const percent = frame === frames - 1 ? built[1] : built[0] + ((built[1] - built[0]) * frame) / (frames - 1);
    states.push(simulation.stateAt(settings.tick + frame * step, percent));
  }
  const warnings = simulation.warnings();
  const { dependsOnSite } = simulation;
  const { given, tick } = settings;
  const isDefaultStill =
    tick === SETTLED_TICK &&
    [given.tick, given.frames, settings.action, given.pose].every((each) => each === undefined);
  if (isDefaultStill) warnings.push(...simulation.unsettledNote());
  return { states, warnings, dependsOnSite };
}

/** A subject and its product, going forward in time at one site. */
export class Simulation {
  private readonly unit: SimulatedUnit;
  private readonly product: SimulatedUnit | undefined;

  constructor(
    private readonly subject: LoadedSubject,
    private readonly settings: Settings,
    site = ALONE,
  ) {
    const [percent] = settings.built;
    const productSubject = settings.product === undefined ? undefined : subject.loadUnit(settings.product);
    this.product = productSubject && new SimulatedUnit(productSubject, AT_REST, percent, site);
    this.unit = new SimulatedUnit(subject, settings, this.product ? 100 : percent, site);
  }

  get halted(): boolean {
    return this.unit.halted;
  }

  get dependsOnSite(): boolean {
    return this.unit.dependsOnSite || (this.product?.dependsOnSite ?? false);
  }

  stateAt(tick: number, percentBuilt: number): FrameState {
    const { unit, product } = this;
    const state = unit.stateAt(tick, product ? 100 : percentBuilt);
    state.pose = this.settings.bound?.editPose?.(state.pose) ?? state.pose;
    return { tick, unit: state, product: product && { state: product.stateAt(tick, percentBuilt), pad: unit.pad() } };
  }

  warnings(): Finding[] {
    const ofProduct = this.product?.warnings().filter((finding) => !this.subject.warnings.includes(finding)) ?? [];
    return [...this.unit.warnings(), ...ofProduct, ...(this.settings.bound?.warnings ?? [])];
  }

  /** This runs the script on, so ask last. */
  unsettledNote(): Finding[] {
    return this.unit.unsettledNote();
  }
}

class SimulatedUnit {
  private readonly subject: LoadedSubject;
  private readonly scripted: boolean;
  private readonly runner: ScriptRunner | undefined;

  constructor(subject: LoadedSubject, activity: Activity, percentBuilt: number, site: Site) {
    const { script: scripted, action, actionStart, aimsAhead } = activity;
    const { mesh, script, traits } = subject;
    this.subject = subject;
    this.scripted = scripted;
    const options = { action, actionStart, aimsAhead, percentLeft: 100 - percentBuilt, site };
    this.runner = scripted && script ? new ScriptRunner({ mesh, script, traits }, options) : undefined;
  }

  get halted(): boolean {
    return this.runner?.halted ?? false;
  }

  get dependsOnSite(): boolean {
    return this.runner?.dependsOnSite ?? false;
  }

  stateAt(tick: number, percentBuilt: number): UnitState {
    const { subject, runner } = this;
    if (!runner) return { subject, pose: restPose(subject.mesh), percentBuilt, activated: false };
    runner.percentLeft = 100 - percentBuilt;
    runner.advanceTo(tick);
    return { subject, pose: runner.pose(), percentBuilt, activated: runner.activated };
  }

  pad(): number {
    const pad = this.runner?.padPiece();
    if (pad !== undefined) return pad;
    throw usageError(
      `--product needs a factory, but no QueryBuildInfo in a script of ${this.subject.name} names a pad.`,
    );
  }

  unsettledNote(): Finding[] {
    const { script, mesh } = this.subject;
    const rest = this.runner?.findRest();
    if (!rest || !script) return [];
    const advice = rest.tick ? `It is at rest from --tick ${rest.tick} on.` : 'Give a later --tick to see it at rest.';
    const problem = `at the default tick it is still on its way to a target. ${advice}`;
    return [findingOf('unsettled-pose', script.file, problem, { piece: mesh.pieces[rest.piece].name })];
  }

  warnings(): Finding[] {
    const bearsOnPose = ({ rule }: Finding): boolean =>
      this.scripted || (rule !== 'missing-script' && rule !== 'damaged-script');
    return [...this.subject.warnings.filter(bearsOnPose), ...(this.runner?.warnings ?? [])];
  }
}

/** A draw call for every picture: for each direction in turn, each frame. */
export function buildDrawCalls(states: readonly FrameState[], settings: Settings): DrawCall[] {
  const { directions, orientation } = settings;
  const { unit, product } = states[0];
  const size = sizeOf(unit.subject) + (product ? sizeOf(product.state.subject) : 0);
  checkLimit('posedVertices', states.length * directions * size, unit.subject.files.model);

  const calls: DrawCall[] = [];
  for (let direction = 0; direction < directions; direction++) {
    const turned = { ...orientation, heading: headingOf(settings, direction) };
    for (const state of states) calls.push(buildDrawCall(state, turned, settings));
  }
  return calls;
}

export function headingOf({ orientation, directions }: Settings, direction: number): number {
  return (orientation.heading + Math.round((direction * 0x10000) / directions)) & 0xffff;
}

const sizeOf = ({ model }: LoadedSubject): number => model.totalVertices + model.pieces.length;

export type DrawSettings = Pick<
  Settings,
  'structure' | 'action' | 'team' | 'shadow' | 'submerged' | 'shading' | 'antialias' | 'altitude' | 'cloaked'
>;

export function buildDrawCall(state: FrameState, orientation: Orientation, settings: DrawSettings): DrawCall {
  const { subject } = state.unit;
  const structure = settings.structure ?? subject.traits.structure;
  const busy = structure ? state.unit.activated : settings.action === 'move';
  const unit = poseUnit(state.unit, orientation, state.tick, { team: settings.team, structure, busy });
  const shadow = settings.shadow && castsShadow(unit, subject.traits, subject.kind === 'feature', settings.submerged);
  return {
    unit,
    projectile: subject.projectile && { shadow: shadow ? subject.projectile.shadow() : undefined },
    cargo: cargoOf(state, orientation, settings.team),
    colors: subject.colors,
    tick: state.tick,
    shading: settings.shading,
    antialias: settings.antialias,
    shadow,
    altitude: settings.altitude,
    depth: settings.submerged,
    cloaked: settings.cloaked,
    traced: false,
    site: undefined,
  };
}

function poseUnit(
  state: UnitState,
  orientation: Orientation,
  tick: number,
  { team, structure, busy }: Pick<Unit, 'team' | 'structure' | 'busy'>,
): Unit {
  const { name, files, mesh, traits, projectile } = state.subject;
  const { pose, steps, turn } = projectile
    ? poseProjectile(mesh, projectile, orientation, tick, state.pose)
    : poseMesh(mesh, state.pose, orientation);
  return {
    name,
    file: files.model,
    mesh,
    pose,
    steps,
    turn,
    // A projectile has no owner's colour.
    team: projectile ? 0 : team,
    structure,
    keyPlane: traits.keyPlane && !projectile,
    digger: traits.digger,
    fractionLeft: Math.fround(1 - state.percentBuilt / 100),
    busy,
  };
}

/** The product stands at the pad's origin, and takes the pad's own three turns, but none of its parents'. */
function cargoOf({ unit, product, tick }: FrameState, orientation: Orientation, team: number): DrawCall['cargo'] {
  if (!product) return undefined;
  const { state, pad } = product;
  const { structure } = state.subject.traits;
  const [x, y, z] = unit.pose.find(({ piece }) => piece === pad)?.turn ?? [0, 0, 0];
  const turned = { pitch: orientation.pitch + x, heading: orientation.heading + y, bank: orientation.bank + z };
  return {
    unit: poseUnit(state, turned, tick, { team, structure, busy: structure && state.activated }),
    position: pieceOrigin(unit.subject.mesh, unit.pose, pad, orientation),
  };
}
