// From a model's state at a tick to what the game's drawing takes.

import type { ModelSubject } from '../../assets/subject.js';
import { checkLimit } from '../../diagnostics/limits.js';
import type { DrawCall, Unit } from '../../game/unit/draw-call.js';
import { castsShadow } from '../../game/unit/shadow.js';
import type { LookOptions } from '../../look/options.js';
import { type Orientation, pieceOrigin, poseMesh, poseProjectile } from '../../model/pose.js';
import type { FrameState, UnitState } from './simulate.js';

/** All that bears on a model's picture besides its pose and orientation. */
export interface Appearance {
  team: number;
  /** Undefined leaves it to the unit file. */
  structure: boolean | undefined;
  shading: boolean;
  antialias: boolean;
  shadow: boolean;
  altitude: number;
  submerged: number;
  cloaked: boolean;
}

export function appearanceOf(options: LookOptions): Appearance {
  const { team = 0, structure, shading = true, antialias = true } = options;
  const { shadow = false, altitude = 0, submerged = 0, cloaked = false } = options;
  return { team: team === 'none' ? 0 : team, structure, shading, antialias, shadow, altitude, submerged, cloaked };
}

interface Turntable {
  /** Of the first direction. */
  orientation: Orientation;
  directions: number;
}

/** A draw call for every picture: for each direction in turn, each frame. */
export function buildDrawCalls(
  states: readonly FrameState[],
  request: Turntable & { appearance: Appearance },
): DrawCall[] {
  const { directions, orientation, appearance } = request;
  const { unit, product } = states[0];
  const size = sizeOf(unit.subject) + (product ? sizeOf(product.state.subject) : 0);
  checkLimit('posedVertices', states.length * directions * size, unit.subject.file);

  const calls: DrawCall[] = [];
  for (let direction = 0; direction < directions; direction++) {
    const turned = { ...orientation, heading: headingOf(request, direction) };
    for (const state of states) calls.push(buildDrawCall(state, turned, appearance));
  }
  return calls;
}

export function headingOf({ orientation, directions }: Turntable, direction: number): number {
  return (orientation.heading + Math.round((direction * 0x10000) / directions)) & 0xffff;
}

const sizeOf = ({ model }: ModelSubject): number => model.totalVertices + model.pieces.length;

export function buildDrawCall(state: FrameState, orientation: Orientation, appearance: Appearance): DrawCall {
  const { subject } = state.unit;
  const { team, shading, antialias, altitude, submerged, cloaked } = appearance;
  const structure = appearance.structure ?? subject.traits.structure;
  const unit = poseUnit(state.unit, orientation, state.tick, { team, structure });
  const shadow = appearance.shadow && castsShadow(unit, subject.traits, subject.kind === 'feature', submerged);
  return {
    unit,
    projectile: subject.projectile && { shadow: shadow ? subject.projectile.shadow : undefined },
    cargo: cargoOf(state, orientation, team),
    colors: subject.colors,
    tick: state.tick,
    shading,
    antialias,
    shadow,
    altitude,
    depth: submerged,
    cloaked,
    traced: false,
    site: undefined,
  };
}

function poseUnit(
  state: UnitState,
  orientation: Orientation,
  tick: number,
  { team, structure }: Pick<Unit, 'team' | 'structure'>,
): Unit {
  const { name, file, mesh, traits, projectile } = state.subject;
  const { pose, steps, turn } = projectile
    ? poseProjectile(mesh, projectile, orientation, tick, state.pose)
    : poseMesh(mesh, state.pose, orientation);
  return {
    name,
    file,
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
    busy: structure ? state.activated : state.moving,
  };
}

/** The product stands at the pad's origin, and takes the pad's own three turns, but none of its parents'. */
function cargoOf({ unit, product, tick }: FrameState, orientation: Orientation, team: number): DrawCall['cargo'] {
  if (!product) return undefined;
  const { state, pad } = product;
  const [x, y, z] = unit.pose.find(({ piece }) => piece === pad)?.turn ?? [0, 0, 0];
  const turned = { pitch: orientation.pitch + x, heading: orientation.heading + y, bank: orientation.bank + z };
  return {
    unit: poseUnit(state, turned, tick, { team, structure: state.subject.traits.structure }),
    position: pieceOrigin(unit.subject.mesh, unit.pose, pad, orientation),
  };
}
