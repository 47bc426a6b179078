// Runs a battle: replays what the units' scripts did, tick by tick, as shots, spray, smoke and debris.

import { corpseName } from '../../assets/effects.js';
import type { EffectAssets, FeatureType, ModelSubject } from '../../assets/subject.js';
import type { Report } from '../../diagnostics/finding.js';
import { findingOf } from '../../diagnostics/finding.js';
import { checkLimit } from '../../diagnostics/limits.js';
import { ONE, positionOf, whole } from '../../game/battlefield/drawing.js';
import type { Doer, World } from '../../game/battlefield/effects.js';
import { Effects, sfxEmitter, worldPoint } from '../../game/battlefield/effects.js';
import { UNITS_PER_RADIAN } from '../../game/battlefield/ground.js';
import type { Volume } from '../../game/battlefield/particles.js';
import { pointAt } from '../../game/battlefield/particles.js';
import type { EffectState } from '../../game/battlefield/passes.js';
import type { Stage } from '../../game/battlefield/stage.js';
import type { Weapon } from '../../game/battlefield/weapons.js';
import { fallTicks, flightOf } from '../../game/battlefield/weapons.js';
import type { Vector } from '../../model/vector.js';
import { difference, sum } from '../../model/vector.js';
import type { ScriptEvent } from '../../script/events.js';
import type { Role } from './roles.js';
import { deathOf, middleOfVolume, SMALL_UNIT, stanceAt, targetAt, unitVolume, volumeAt } from './roles.js';

/** A unit whose script has been run. */
export interface Actor {
  role: Role;
  arms: readonly (Weapon | undefined)[];
  events: readonly ScriptEvent[];
  /** Its script's tick at the battle's tick 0. */
  clock: number;
}

export interface Plot {
  world: World;
  file: string;
  /** By id. */
  actors: readonly Actor[];
  /** Whether the viewer can see a unit. If not, its script's smoke, wakes and thrust do not start. */
  isSeen?(role: Role, tick: number): boolean;
  /** Start the emitters that a scene lists, and those of its features. */
  listed?(effects: Effects): void;
  features?(effects: Effects): void;
}

/** A bomber with a target keeps its bombs until they would fall this near to it. */
const BOMBING_RADIUS = 64 * ONE;

/** A tick's state depends on nothing but the plot, however the ticks before it were asked for. */
export class Battle {
  private effects!: Effects;
  private cursors!: number[];
  /** The shots of bursts that are still to leave. */
  private pending!: { tick: number; fire(): void }[];
  private last: { tick: number; state: EffectState } | undefined;

  constructor(private readonly plot: Plot) {}

  stateAt(tick: number): EffectState {
    if (this.last?.tick === tick) return this.last.state;
    const next = this.last && this.last.tick < tick ? this.last.tick + 1 : 0;
    this.last = undefined;
    if (next === 0) {
      const { world, file, actors } = this.plot;
      this.effects = new Effects(world, file);
      this.cursors = actors.map(() => 0);
      this.pending = [];
    }
    for (let now = next; now <= tick; now++) this.run(now);
    this.last = { tick, state: this.effects.state() };
    return this.last.state;
  }

  private run(tick: number): void {
    const { effects, cursors, plot } = this;
    effects.tick = tick;
    plot.listed?.(effects);
    for (const [at, actor] of plot.actors.entries()) {
      const { role, events, clock, arms } = actor;
      const death = deathOf(role);
      for (; tick <= death && events[cursors[at]]?.tick <= tick + clock; cursors[at]++) {
        if (events[cursors[at]].tick === tick + clock) this.play(actor, events[cursors[at]]);
      }
      if (tick === death && arms[0]) effects.detonate(arms[0], middleOfVolume(volumeAt(role, tick)));
    }
    for (const shot of this.pending) if (shot.tick === tick) shot.fire();
    this.pending = this.pending.filter((shot) => shot.tick > tick);
    effects.advance(() => plot.features?.(effects));
  }

  private play({ role, arms }: Actor, event: ScriptEvent): void {
    const { effects, plot } = this;
    const doer = doerAt(role, effects.tick, event.chain);
    if (event.type === 'explode') effects.explode(doer, event);
    else if (event.type === 'spray')
      effects.start({ kind: 'spray', from: pointAt(worldPoint(doer)), to: this.sprayed(role, event.pad) });
    else if (event.type === 'shot') {
      const weapon = role.action === 'fire' ? arms[event.weapon] : undefined;
      if (weapon) this.fireBurst(role, weapon, event.chain);
    } else if (plot.isSeen?.(role, effects.tick) ?? true) {
      const emitter = sfxEmitter(event.code, doer, plot.world.ground.sea);
      if (emitter) effects.start(emitter);
    }
  }

  private sprayed(role: Role, pad: Doer['chain']): Volume {
    const { tick } = this.effects;
    if (role.target || pad.length === 0) return targetAt(role, tick, this.plot.world.ground);
    return unitVolume(worldPoint(doerAt(role, tick, pad)), role.productFooting ?? SMALL_UNIT);
  }

  private fireBurst(role: Role, weapon: Weapon, chain: Doer['chain']): void {
    const { effects } = this;
    const muzzle = (): Vector => worldPoint(doerAt(role, effects.tick, chain));
    if (weapon.startSmoke) effects.start({ kind: 'muzzle', from: pointAt(muzzle()) });
    for (let shot = 0; shot < weapon.burst; shot++) {
      const fire = (): void => this.fire(role, weapon, muzzle());
      checkLimit(
        'sceneEffects',
        this.pending.push({ tick: effects.tick + shot * weapon.burstGap, fire }),
        this.plot.file,
      );
    }
  }

  private fire(role: Role, weapon: Weapon, from: Vector): void {
    const { effects } = this;
    const { ground, gravity } = this.plot.world;
    const targetIn = (ticks: number): Vector => middleOfVolume(targetAt(role, effects.tick + ticks, ground, weapon));
    // It leads a target that is on the move.
    const lead = role.target ? flightOf(weapon, from, targetIn(0), gravity).ticks : 0;
    const aim = targetIn(lead);
    const to = weapon.course === 'drop' ? this.fallOfBomb(role, from) : this.strayed(from, aim, weapon.spread);
    if (weapon.course === 'drop' && role.target && Math.hypot(to[0] - aim[0], to[2] - aim[2]) > BOMBING_RADIUS) return;
    effects.fire(weapon, flightOf(weapon, from, to, gravity), role.team);
  }

  /** A bomb keeps the speed of its bomber. */
  private fallOfBomb(role: Role, from: Vector): Vector {
    const { ground, gravity } = this.plot.world;
    const { tick } = this.effects;
    const surface = (x: number, z: number): number => Math.max(ground.at(whole(x), whole(z)), ground.sea) * ONE;
    const velocity = difference(positionOf(stanceAt(role, tick + 1)), positionOf(stanceAt(role, tick)));
    const ticks = fallTicks(from[1] - surface(from[0], from[2]), gravity);
    const [x, z] = [from[0] + velocity[0] * ticks, from[2] + velocity[2] * ticks];
    return [x, surface(x, z), z];
  }

  private strayed(from: Vector, to: Vector, spread: number): Vector {
    if (spread === 0) return to;
    const [x, y, z] = difference(to, from);
    const angle = (this.effects.ownChance.below(spread) - spread / 2) / UNITS_PER_RADIAN;
    return sum(from, [Math.round(x - z * angle), y, Math.round(z + x * angle)]);
  }
}

function doerAt(role: Role, tick: number, chain: Doer['chain']): Doer {
  const { name, file, mesh } = role.subject;
  return { model: { name, file, mesh }, stance: stanceAt(role, tick), team: role.team, chain };
}

/** Gives the frames of a sprite, and reports one that is missing. */
export function framesFrom(assets: EffectAssets | undefined, report: Report): Stage['frames'] {
  return (name) => {
    const lack = assets?.lacks.get(name);
    if (lack) report(lack);
    return assets?.sprites.get(name)?.frames ?? [];
  };
}

/** The feature that a unit or a feature leaves behind, if it can be had. */
export function remainsOf(name: string, file: string, assets: EffectAssets, report: Report): FeatureType | undefined {
  const type = assets.remains.get(name);
  if (typeof type === 'string')
    report(findingOf('missing-feature', file, `the feature "${name}" is left out. ${type}`));
  else for (const warning of type?.warnings ?? []) report(warning);
  return typeof type === 'string' ? undefined : type;
}

export const corpseOf = (unit: ModelSubject, assets: EffectAssets, report: Report): FeatureType | undefined =>
  remainsOf(corpseName(unit), unit.definitionFile ?? unit.file, assets, report);
