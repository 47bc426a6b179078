// What happens on a battlefield in time: its scripts, its battle, and what the viewer sees.

import type { Battlefield, EffectAssets } from '../../assets/subject.js';
import type { Finding, Report } from '../../diagnostics/finding.js';
import { checkLimit } from '../../diagnostics/limits.js';
import type { Tnt } from '../../formats/tnt.js';
import type { World } from '../../game/battlefield/effects.js';
import { climateOf } from '../../game/battlefield/effects.js';
import type { EffectState } from '../../game/battlefield/passes.js';
import { NO_EFFECTS } from '../../game/battlefield/passes.js';
import { Sight } from '../../game/battlefield/sight.js';
import type { Timeline } from '../../look/request.js';
import { lastTickOf } from '../../look/request.js';
import type { Box } from '../../raster/box.js';
import type { Actor } from './battle.js';
import { Battle, framesFrom } from './battle.js';
import type { PlacedUnit, Population } from './populate.js';
import { armsOf, deathOf, stanceAt } from './roles.js';
import { Runs } from './runs.js';
import { Scenery } from './scenery.js';

export interface FieldOptions {
  subject: Battlefield;
  population: Population;
  /** The part that is drawn, in map pixels. */
  area: Box;
  timeline: Timeline;
  script: boolean;
  shading: boolean;
  antialias: boolean;
  /** Whether units and features start effects. If nobody has said, only units that die do. */
  effects: boolean | undefined;
  assets: EffectAssets | undefined;
  /** If so, `area` is the minimap's own, and `camera` is the view that it outlines. */
  minimap: { tnt: Tnt; camera: Box | undefined } | undefined;
}

/** All that happens on a battlefield in one stretch of time, from wherever it is seen. */
export class Happenings {
  readonly findings = new Map<string, Finding>();
  readonly world: World;
  readonly runs: Runs;
  readonly scenery: Scenery | undefined;
  private readonly battle: Battle | undefined;
  private seen: { tick: number; sight: Sight | undefined } | undefined;

  constructor(private readonly options: FieldOptions) {
    const { subject: field, population, assets, timeline, effects } = options;
    const { seed = 1, wind = [0, 0] } = field.scene;
    const report: Report = (finding) => this.findings.set(finding.message, finding);
    const climate = climateOf({ fields: field.map?.ota.header ?? new Map() });
    const world: World = { ...climate, ground: population.ground, seed, wind, frames: framesFrom(assets, report) };
    const scenery = assets && new Scenery({ field, population, assets, world, report });
    const busy = population.units.filter(({ track, action }) => track || (action && assets));
    checkLimit('battleTicks', (busy.length + (scenery?.sources ?? 0)) * lastTickOf(timeline), field.file);
    this.world = world;
    this.scenery = scenery;
    this.runs = new Runs({ ...options, field, world, report });
    if (!scenery) return;

    for (const warning of assets.warnings) report(warning);
    const actors = population.units.flatMap((role): Actor[] => {
      if (!this.runs.startsEffects(role)) return [];
      const { events } = this.runs.of(role);
      const isIdle = events.length === 0 && role.action !== 'die';
      return isIdle ? [] : [{ role, events, arms: armsOf(role, assets, report), clock: this.runs.clockOf(role) }];
    });
    checkLimit('battleTicks', actors.length * lastTickOf(timeline), field.file);
    this.battle = new Battle({
      world,
      actors,
      file: field.file,
      isSeen: (role, tick) => this.sightAt(tick)?.showsUnit(placedAt(role as PlacedUnit, tick)) ?? true,
      listed: (running) => scenery.startListed(running),
      features: effects ? (running) => scenery.startFeatures(running) : undefined,
    });
  }

  unitsAt(tick: number): PlacedUnit[] {
    return this.options.population.units.filter((unit) => tick < deathOf(unit)).map((unit) => placedAt(unit, tick));
  }

  effectsAt(tick: number): EffectState {
    return this.battle && this.scenery ? this.scenery.withListed(this.battle.stateAt(tick), tick) : NO_EFFECTS;
  }

  sightAt(tick: number): Sight | undefined {
    const { fog } = this.options.subject.scene;
    if (fog && this.seen?.tick !== tick) {
      const { ground, frames } = this.world;
      const sight = new Sight(
        fog,
        ground,
        this.unitsAt(tick),
        () => this.trailsTo(tick),
        () => frames('vismasks/vismask'),
      );
      this.seen = { tick, sight };
    }
    return this.seen?.sight;
  }

  /** Each unit where it started, and at every half square that it has gone since. */
  private trailsTo(tick: number): PlacedUnit[] {
    return this.options.population.units.flatMap((unit) => {
      const gap = Math.ceil(16 / Math.max(unit.footing.speed, 0.1));
      const length = unit.track ? Math.floor(Math.min(tick, unit.track.arrivalBy(tick)) / gap) + 1 : 1;
      return Array.from({ length }, (_, at) => placedAt(unit, at * gap));
    });
  }
}

const placedAt = (unit: PlacedUnit, tick: number): PlacedUnit =>
  unit.track ? { ...unit, stance: stanceAt(unit, tick) } : unit;

/** What happened in the ticks that were drawn last. It lives as long as its subject. */
const kept = new WeakMap<Population, { key: string; happenings: Happenings }>();

export function happeningsOf(options: FieldOptions): Happenings {
  const { population, timeline, script, effects, assets } = options;
  const key = JSON.stringify([timeline, script, effects, assets !== undefined]);
  const last = kept.get(population);
  const happenings = last?.key === key ? last.happenings : new Happenings(options);
  kept.set(population, { key, happenings });
  return happenings;
}
