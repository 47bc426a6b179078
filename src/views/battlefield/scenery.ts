// What a scene has besides its units' own doings: the effects that it lists, and what becomes of its features.

import { nameKey } from '../../assets/names.js';
import type { Battlefield, EffectAssets, Fate, ModelSubject } from '../../assets/subject.js';
import type { Report } from '../../diagnostics/finding.js';
import type { RuleName } from '../../diagnostics/rules.js';
import { didYouMean } from '../../diagnostics/suggestions.js';
import type { CheckedScene, Place } from '../../formats/scene.js';
import { FATES } from '../../formats/scene.js';
import { foldCase } from '../../formats/text.js';
import { fromPixels } from '../../game/battlefield/drawing.js';
import type { World } from '../../game/battlefield/effects.js';
import { type Effects, featureVolume, footOf, impactOf, puffOfFire } from '../../game/battlefield/effects.js';
import type { Blast, Debris, Explosion } from '../../game/battlefield/explosions.js';
import { canShatter, shardOf } from '../../game/battlefield/explosions.js';
import { spriteLayers } from '../../game/battlefield/features.js';
import { cellOf } from '../../game/battlefield/ground.js';
import type { Volume } from '../../game/battlefield/particles.js';
import { isDot, pointAt } from '../../game/battlefield/particles.js';
import type { EffectState } from '../../game/battlefield/passes.js';
import type { Projectile } from '../../game/battlefield/projectiles.js';
import type { Weapon } from '../../game/battlefield/weapons.js';
import { spriteName } from '../../game/battlefield/weapons.js';
import { vertexOf } from '../../model/pose.js';
import { runningFrame, ticksOf } from '../../model/texture.js';
import type { Vector } from '../../model/vector.js';
import { SETTLED_TICK } from '../../script/actions.js';
import { corpseOf, remainsOf } from './battle.js';
import type { PlacedUnit, Population, StandingFeature } from './populate.js';
import { warningAt } from './populate.js';
import { deathOf, middleOfVolume, stanceAt, volumeAt } from './roles.js';

interface Surroundings {
  field: Battlefield;
  population: Population;
  assets: EffectAssets;
  world: World;
  report: Report;
}

const PUFF_PERIOD = 3;

export class Scenery {
  /** Explosions have the age that they have at the scene's own tick. */
  private readonly listed: EffectState;
  private readonly fates = new Map<StandingFeature, Fate & { start: number; isFire: boolean }>();

  constructor(private readonly around: Surroundings) {
    const { field, population } = around;
    const { projectiles = [], explosions = [], debris = [], particles = [] } = field.scene;
    const debrisWhere = (isShard: boolean): Debris[] =>
      debris.flatMap((entry) => (isShard === (entry.face !== undefined) && this.debrisOf(entry)) || []);
    this.listed = {
      projectiles: projectiles.flatMap((entry) => this.projectileOf(entry) ?? []),
      blasts: [...debrisWhere(true), ...explosions.map((entry) => this.explosionOf(entry))],
      debris: debrisWhere(false),
      particles: particles.map((entry) => ({
        kind: entry.kind,
        position: this.placeOf(entry),
        look: isDot(entry.kind) ? entry.color : entry.frame,
      })),
    };
    for (const feature of population.features) this.addFate(feature);
  }

  /** How many things have to be looked at in each tick. */
  get sources(): number {
    return this.fates.size + (this.around.field.scene.emitters?.length ?? 0);
  }

  private get sceneTick(): number {
    return this.around.field.scene.tick ?? SETTLED_TICK;
  }

  /** What is listed is older than all that the battle has started, unless it has an age to tell by. */
  withListed(state: EffectState, tick: number): EffectState {
    const { projectiles, blasts, debris, particles } = this.listed;
    const elapsed = Math.max(0, tick - this.sceneTick);
    const aged = blasts.map((each): Blast => ({ ...each, age: each.age + elapsed }));
    return {
      projectiles: projectiles.concat(state.projectiles),
      blasts: aged.concat(state.blasts).sort((a, b) => b.age - a.age),
      debris: debris.concat(state.debris),
      particles: particles.concat(state.particles),
    };
  }

  startListed(effects: Effects): void {
    for (const { kind, from, to, pace, start = this.sceneTick, until = start } of this.around.field.scene.emitters ??
      []) {
      if (effects.tick < start || effects.tick > Math.max(start, until)) continue;
      const [source, goal] = [from, to ?? from].map((end) => this.volumeOf(end, effects.tick));
      // Only spray spreads over a box.
      const ends = kind === 'spray' ? (volume: Volume) => volume : (volume: Volume) => pointAt(middleOfVolume(volume));
      if (source && goal) effects.start({ kind, pace, from: ends(source), to: ends(goal) });
    }
  }

  startFeatures(effects: Effects): void {
    const { ground } = this.around.world;
    const { tick, chance } = effects;
    for (const vent of tick === 0 ? this.around.population.vents : [])
      effects.start({ kind: 'steam', from: pointAt(footOf(ground, vent)) });
    if (tick % PUFF_PERIOD !== 0) return;
    for (const [feature, { isFire, start, sprite, bounds }] of this.fates) {
      const frame = isFire && tick >= start ? runningFrame(sprite.body, tick - start) : undefined;
      if (frame === undefined) continue;
      effects.start({ kind: 'burning', from: pointAt(puffOfFire(footOf(ground, feature), bounds[frame], chance)) });
    }
  }

  /** Row by row, with the wrecks of the units that have died. */
  featuresAt(tick: number): readonly StandingFeature[] {
    const { features, units } = this.around.population;
    const wrecks = units.filter((unit) => tick >= deathOf(unit)).flatMap((unit) => this.wreckOf(unit) ?? []);
    if (wrecks.length === 0 && this.fates.size === 0) return features;
    return [...features.flatMap((feature) => this.featureAt(feature, tick) ?? []), ...wrecks].sort(
      (a, b) => a.j - b.j || a.i - b.i,
    );
  }

  private featureAt(feature: StandingFeature, tick: number): StandingFeature | undefined {
    const fate = this.fates.get(feature);
    if (!fate || tick < fate.start) return feature;
    const age = tick - fate.start;
    if (age < ticksOf(fate.sprite.body.frames)) return { ...feature, layers: spriteLayers(fate.sprite, age) };
    const { assets, field, report } = this.around;
    const type = remainsOf(fate.next, feature.type.subject?.definitionFile ?? field.file, assets, report);
    return type && { type, i: feature.i, j: feature.j };
  }

  /** A wreck keeps its unit's place and angles. That of an aircraft lies on the ground. */
  private wreckOf(unit: PlacedUnit): StandingFeature | undefined {
    const { subject, footing, team, flying } = unit;
    const type = corpseOf(subject, this.around.assets, this.around.report);
    const { x, z, heading, ...rest } = stanceAt(unit, deathOf(unit));
    const [i, j] = cellOf(footing, x, z);
    return type && { type, i, j, team, stance: { x, z, heading, ...(flying ? {} : rest) } };
  }

  private addFate(feature: StandingFeature): void {
    const { entry, type } = feature;
    const name = entry && FATES.find((each) => entry[each] !== undefined);
    if (!name) return;
    const fate = this.around.assets.fates.get(`${type.name}/${name}`);
    if (fate) this.fates.set(feature, { ...fate, start: entry[name] as number, isFire: name === 'burning' });
    else this.warn(entry, 'missing-sprite', `${type.name} has no sprite for "${name}", and so stays as it is.`);
  }

  private volumeOf(end: Vector | number | { feature: number }, tick: number): Volume | undefined {
    const { field, population } = this.around;
    if (typeof end === 'number') {
      const unit = population.listed[end];
      return unit && volumeAt(unit, tick);
    }
    if (!('feature' in end)) return pointAt(fromPixels(end));
    const feature = population.features.find(({ entry }) => entry === field.scene.features[end.feature]);
    return feature && featureVolume(population.ground, feature);
  }

  private placeOf({ x, y, z }: { x: number; y?: number; z: number }): Vector {
    return fromPixels([x, y ?? Math.max(0, this.around.world.ground.at(x, z)), z]);
  }

  private projectileOf(entry: Entry<'projectiles'>): Projectile | undefined {
    const weapon = this.weaponOf(entry);
    if (!weapon) return undefined;
    const { heading, pitch, bank, age, team, left = Math.max(1, weapon.life - age) } = entry;
    const head = this.placeOf(entry);
    const tail = entry.tail ? fromPixels(entry.tail) : head;
    return { weapon, head, tail, heading, pitch, bank, age, left, team };
  }

  private explosionOf(entry: Entry<'explosions'>): Explosion {
    const position = this.placeOf(entry);
    const weapon = this.weaponOf(entry);
    const impact = weapon && impactOf(weapon, position, this.around.world);
    const art = entry.art === undefined ? impact?.art : spriteName(entry.gaf, entry.art);
    return { position, art, flash: entry.flash ?? impact?.flash, age: entry.age };
  }

  private weaponOf(entry: { weapon?: string; place: Place }): Weapon | undefined {
    const weapon = this.around.assets.weapons.get(nameKey(entry.weapon ?? ''));
    if (typeof weapon !== 'string') return weapon;
    return this.warn(entry, 'missing-weapon', `the weapon "${entry.weapon}" is left out. ${weapon}`);
  }

  private debrisOf(entry: Entry<'debris'>): Debris | undefined {
    const unit = this.around.field.units.get(nameKey(entry.unit)) as ModelSubject | string;
    if (typeof unit === 'string')
      return this.warn(entry, 'missing-unit', `the unit "${entry.unit}" is left out. ${unit}`);
    const { name, file, mesh } = unit;
    const names = mesh.pieces.map((each) => foldCase(each.name));
    const piece = names.indexOf(foldCase(entry.piece));
    if (piece < 0)
      return this.warn(
        entry,
        'unmatched-piece',
        `${name} has no piece "${entry.piece}".${didYouMean(entry.piece, names)}`,
      );
    const turn: Vector = [entry.pitch, entry.heading, entry.bank];
    const state = { team: entry.team, position: this.placeOf(entry), turn, age: Number.MAX_SAFE_INTEGER };
    if (entry.face === undefined) return { ...state, model: { name, file, mesh }, piece };
    const face = mesh.pieces[piece].faces.find(({ index }) => index === entry.face);
    if (!face || !canShatter(face))
      return this.warn(
        entry,
        'bad-placement',
        `face ${entry.face} of ${entry.piece} is no textured quad, and so makes no shard.`,
      );
    const shard = shardOf(
      mesh,
      piece,
      face,
      face.corners.map((corner) => vertexOf(mesh, corner)),
    );
    return { ...state, model: { name, file, mesh: shard.mesh }, piece: 0 };
  }

  private warn({ place }: { place: Place }, rule: RuleName, problem: string): undefined {
    this.around.report(warningAt({ file: this.around.field.file, place }, rule, problem));
    return undefined;
  }
}

type Entry<Key extends 'projectiles' | 'explosions' | 'debris'> = NonNullable<CheckedScene[Key]>[number];
