import type { LoadedSubject } from '../assets/subject.js';
import type { Orientation } from '../model/pose.js';
import { pieceOrigin, poseVertices } from '../model/posing.js';
import { poseProjectile } from '../model/projectile.js';
import { checkLimit } from '../problems/limits.js';
import type { Scene, Unit } from '../raster/scene.js';
import { castsSlanted } from '../raster/shadow.js';
import type { Moment, Role } from './cast.js';
import type { Settings } from './settings.js';

/** A scene for every picture: for each direction in turn, each frame. */
export function stageAll(moments: readonly Moment[], settings: Settings): Scene[] {
  const { directions, orientation } = settings;
  const { lead, product } = moments[0];
  const size = sizeOf(lead.subject) + (product ? sizeOf(product.role.subject) : 0);
  checkLimit('posedVertices', moments.length * directions * size, lead.subject.files.model);

  const scenes: Scene[] = [];
  for (let direction = 0; direction < directions; direction++) {
    const turned = { ...orientation, heading: headingOf(settings, direction) };
    for (const moment of moments) scenes.push(stage(moment, turned, settings));
  }
  return scenes;
}

export function headingOf({ orientation, directions }: Settings, direction: number): number {
  return (orientation.heading + Math.round((direction * 0x10000) / directions)) & 0xffff;
}

const sizeOf = ({ model }: LoadedSubject): number => model.totalVertices + model.pieces.length;

export function stage(moment: Moment, orientation: Orientation, settings: Settings): Scene {
  const { subject } = moment.lead;
  const structure = settings.structure ?? subject.traits.structure;
  const busy = structure ? moment.lead.activated : settings.action === 'move';
  const unit = poseUnit(moment.lead, orientation, moment.tick, { team: settings.team, structure, busy });
  const shadow = settings.shadow && castsShadow(subject, unit, settings.submerged);
  return {
    unit,
    projectile: subject.projectile && { shadow: shadow ? subject.projectile.shadow() : undefined },
    cargo: stageCargo(moment, orientation, settings.team),
    colors: subject.colors,
    tick: moment.tick,
    shading: settings.shading,
    antialias: settings.antialias,
    shadow,
    altitude: settings.altitude,
    depth: settings.submerged,
    cloaked: settings.cloaked,
    traced: false,
  };
}

function poseUnit(
  role: Role,
  orientation: Orientation,
  tick: number,
  state: Pick<Unit, 'team' | 'structure' | 'busy'>,
): Unit {
  const { name, files, mesh, traits, projectile } = role.subject;
  const { pose, vertices } = projectile
    ? poseProjectile(mesh, projectile, orientation, tick)
    : { pose: role.pose, vertices: poseVertices(mesh, role.pose, orientation) };
  return {
    name,
    file: files.model,
    mesh,
    pose,
    vertices,
    // A projectile has no owner's colour.
    team: projectile ? 0 : state.team,
    structure: state.structure,
    keyPlane: traits.keyPlane && !projectile,
    digger: traits.digger,
    fractionLeft: Math.fround(1 - role.percentBuilt / 100),
    busy: state.busy,
  };
}

/** The product stands at the pad's origin, and turns with the pad. */
function stageCargo({ lead, product, tick }: Moment, orientation: Orientation, team: number): Scene['cargo'] {
  if (!product) return undefined;
  const { role, pad } = product;
  const { structure } = role.subject.traits;
  const padTurn = lead.pose.find(({ piece }) => piece === pad)?.turn[1] ?? 0;
  const turned = { ...orientation, heading: orientation.heading + padTurn };
  return {
    unit: poseUnit(role, turned, tick, { team, structure, busy: structure && role.activated }),
    position: pieceOrigin(lead.subject.mesh, lead.pose, pad, orientation),
  };
}

function castsShadow({ kind, traits }: LoadedSubject, unit: Unit, depth: number): boolean {
  if (traits.noShadow) return false;
  if (unit.digger && (unit.keyPlane || unit.fractionLeft > 0)) return true;
  if (castsSlanted(unit)) return kind !== 'feature' || depth === 0;
  return !traits.floats;
}
