// Sets a battlefield up as the game does at its start: the map's features, the mission, and then the scene's own.

import { featureInPlaceOf } from '../../assets/battlefield.js';
import { nameKey } from '../../assets/names.js';
import type { Battlefield, FeatureType, ModelSubject } from '../../assets/subject.js';
import { TaRasterError } from '../../diagnostics/error.js';
import { type Finding, withDetails } from '../../diagnostics/finding.js';
import { checkLimit } from '../../diagnostics/limits.js';
import type { RuleName } from '../../diagnostics/rules.js';
import type { MissionUnit, Schema } from '../../formats/ota.js';
import { type CheckedFeature, type CheckedUnit, type Place, placeText } from '../../formats/scene.js';
import { CELL_SIDE, NO_FEATURE, type Tnt, VOID_CELL } from '../../formats/tnt.js';
import type { FieldUnit } from '../../game/battlefield/bodies.js';
import type { SpriteLayer } from '../../game/battlefield/drawing.js';
import { fromPixels, hotspotOf } from '../../game/battlefield/drawing.js';
import { modelStance, type PlacedFeature, placeFeatures, type Refusal } from '../../game/battlefield/features.js';
import type { Terrain } from '../../game/battlefield/frame.js';
import { cellOf, cruisingHeight, type Footing, footingOf, Ground, stand } from '../../game/battlefield/ground.js';
import { headingTo, Track } from '../../game/battlefield/path.js';
import { type Box, boxBetween, unionOf } from '../../raster/box.js';
import type { Role } from './roles.js';

export interface PlacedUnit extends FieldUnit, Role {
  /** What a scene says that it is doing. A mission's unit does nothing. */
  entry: CheckedUnit | undefined;
  product?: ModelSubject;
}

export interface StandingFeature extends PlacedFeature<FeatureType> {
  entry?: CheckedFeature;
  /** In place of its usual sprite, while it burns or dies. */
  layers?: SpriteLayer[];
}

/** What stands where at the start. */
export interface Population {
  terrain: Terrain;
  ground: Ground;
  schema: Schema | undefined;
  /** Row by row. */
  features: StandingFeature[];
  /** Those of them that steam, in the order in which they were placed. */
  vents: StandingFeature[];
  /** By id. */
  units: PlacedUnit[];
  /** By their places in the scene's list. */
  listed: (PlacedUnit | undefined)[];
  /** One for each name that is missing. */
  warnings: Finding[];
}

const populations = new WeakMap<Battlefield, Map<string, Population>>();

/** What is not given is as the scene says. */
export function populate(field: Battlefield, given: { schema?: number; mission?: boolean }): Population {
  const schema = given.schema ?? field.scene.schema ?? 0;
  const mission = given.mission ?? field.scene.mission ?? true;
  const known = populations.get(field) ?? new Map<string, Population>();
  const key = `${schema} ${mission}`;
  const population = known.get(key) ?? new Populator(field).run(schemaOf(field, schema, given.schema), mission);
  populations.set(field, known.set(key, population));
  return population;
}

function schemaOf({ map, scene }: Battlefield, number: number, flag: number | undefined): Schema | undefined {
  const schemas = map?.ota.schemas ?? [];
  if (number === 0 || number < schemas.length) return schemas[number];
  const listed = schemas.map(({ type }, at) => (type ? `${at} (${type})` : at)).join(', ');
  const cause = map?.damage ? ` The cause may be in ${map.damage}` : '';
  const problem = `${map?.files.ota ?? map?.files.tnt ?? 'a plain'} has ${listed ? `only ${listed}` : 'no schemas'}.${cause}`;
  if (flag === undefined && scene.errorAt) throw scene.errorAt('schema', `"schema" is ${number}, but ${problem}`);
  throw new TaRasterError('not-found', `There is no schema ${number}: ${problem}`, { file: scene.file });
}

/** Where something is named: a file, and for a scene the entry in it. */
export interface Mention {
  file: string;
  place?: Place;
}

export function warningAt({ file, place }: Mention, rule: RuleName, problem: string, names?: string[]): Finding {
  const message = `${placeText(file, place)}: ${problem}`;
  return withDetails({ rule, severity: 'warning', message, file }, { line: place?.line(), names });
}

const REFUSALS: Record<Refusal, string> = {
  edge: 'its footprint leaves the map',
  void: 'its footprint has a void cell',
  indestructible: 'an indestructible feature is in its way',
  crowded: 'the game has room for only 2,048 features with models',
};

const PLAYERS = 10;

class Populator {
  private readonly ground: Ground;
  private readonly features: StandingFeature[] = [];
  private readonly units: PlacedUnit[] = [];
  private readonly warnings = new Map<string, Finding>();
  private readonly footings = new Map<ModelSubject, Footing>();

  constructor(private readonly field: Battlefield) {
    this.ground = new Ground(field.map?.tnt ?? field.scene.ground ?? { height: 0, sea: 0 });
  }

  run(schema: Schema | undefined, mission: boolean): Population {
    const { ground, features, units } = this;
    const { map, scene } = this.field;
    if (map) {
      const ota = { file: map.files.ota ?? map.files.tnt };
      this.addMapFeatures(map.tnt, { file: map.files.tnt });
      if (map.tnt.version === 0x2000) for (const each of schema?.features ?? []) this.addSchemaFeature(each, ota);
      if (mission) for (const unit of schema?.units ?? []) this.addMissionUnit(unit, ota);
    }
    const listed = scene.units.map((unit) => this.addSceneUnit(unit, { file: scene.file, place: unit.place }));
    for (const unit of listed) {
      const target = unit?.entry?.target;
      if (!unit || target === undefined) continue;
      unit.target = typeof target === 'number' ? listed[target] : fromPixels(target);
    }
    for (const feature of scene.features) this.addSceneFeature(feature, { file: scene.file, place: feature.place });

    const { standing, refused } = placeFeatures(features, ground, map?.tnt, scene.file);
    // Maps are full of features that the game drops, but whoever writes one into a scene expects to see it.
    for (const [{ entry }, refusal] of refused) {
      if (!entry) continue;
      const problem = `${entry.name} is left out, since ${REFUSALS[refusal]}. Move it.`;
      this.warn('bad-placement', nameKey(entry.name), { file: scene.file, place: entry.place }, problem);
    }
    // Ids run by player, and then in the order of creation.
    units.sort((a, b) => a.team - b.team);
    for (const [id, unit] of units.entries()) unit.id = id;
    const terrain = map?.tnt ?? { color: scene.ground?.color ?? 0 };
    const steaming = new Set(standing.filter(({ type }) => type.geothermal));
    const vents = features.filter((feature) => steaming.has(feature));
    return { terrain, ground, schema, features: standing, vents, units, listed, warnings: [...this.warnings.values()] };
  }

  private addMapFeatures({ codes, featureNames, width }: Tnt, mention: Mention): void {
    const types = new Map<number, FeatureType | undefined>();
    for (let cell = 0; cell < codes.length; cell++) {
      const code = codes[cell];
      if (code === NO_FEATURE || code === VOID_CELL) continue;
      if (code >= featureNames.length) {
        const problem = `a cell has feature number ${code}, past the map's list of names, and is left empty.`;
        this.warn('missing-feature', '(no name)', mention, `${problem} Save the map again.`);
        continue;
      }
      if (!types.has(code)) types.set(code, this.featureNamed(featureNames[code], mention));
      const type = types.get(code);
      if (!type) continue;
      checkLimit(
        'mapFeatures',
        this.features.push({ type, i: cell % width, j: Math.floor(cell / width) }),
        mention.file,
      );
    }
  }

  /** A schema gives the middle of a model, but the anchor of a sprite. */
  private addSchemaFeature({ name, x, z }: Schema['features'][number], mention: Mention): void {
    const type = this.featureNamed(name, mention);
    if (!type) return;
    const [across, down] = type.hasModel ? [type.footprintX >> 1, type.footprintZ >> 1] : [0, 0];
    this.features.push({ type, i: x - across, j: z - down });
  }

  private addMissionUnit({ name, x, y, z, heading, player }: MissionUnit, mention: Mention): void {
    const subject = this.unitNamed(name, mention);
    if (!subject) return;
    if (player < 1 || player > PLAYERS) {
      const problem = `the units of player ${player} are left out. Give them a player from 1 to ${PLAYERS}.`;
      this.warn('bad-placement', `player ${player}`, mention, problem);
      return;
    }
    const footing = this.footingOf(subject);
    // The game settles a unit before it turns it, and only a hovercraft settles again without having moved.
    const settled = stand(this.ground, footing, { x, z, heading: footing.hovers ? heading : footing.buildAngle }, y);
    const stance = { ...settled, heading };
    const corpse = featureInPlaceOf(subject);
    if (corpse === undefined) {
      const idle = { start: 0, flying: false, cloaked: false, selected: false, health: undefined, entry: undefined };
      this.units.push({ name: subject.name, id: 0, team: player - 1, subject, footing, stance, ...idle });
      return;
    }
    const type =
      corpse === '' ? undefined : this.featureNamed(corpse, { file: subject.definitionFile ?? mention.file });
    const [i, j] = cellOf(footing, stance.x, stance.z);
    if (type) this.features.push({ type, i, j, stance, team: player - 1 });
  }

  private addSceneUnit(entry: CheckedUnit, mention: Mention): PlacedUnit | undefined {
    const subject = this.unitNamed(entry.name, mention);
    if (!subject) return undefined;
    const footing = this.footingOf(subject);
    const path = this.pathOf(entry, footing, mention);
    const posed = (typeof entry.pose === 'object' && entry.pose.orientation) || {};
    const { x, z, heading = posed.heading ?? (path ? headingTo(entry, path[0]) : 0x8000) } = entry;
    const { team = 0, flying = subject.traits.canFly && path !== undefined, selected = false, cloaked = false } = entry;
    const found = flying
      ? { x, z, heading, y: cruisingHeight(this.ground, footing, x, z), pitch: 0, bank: 0 }
      : stand(this.ground, footing, { x, z, heading });
    const { y = found.y, pitch = posed.pitch ?? found.pitch, bank = posed.bank ?? found.bank } = entry;
    const stance = { ...found, y, pitch, bank };
    const flight = entry.y === undefined ? 'cruising' : 'level';
    const product = entry.product === undefined ? undefined : this.unitNamed(entry.product, mention);
    const unit: PlacedUnit = {
      ...{ name: subject.name, id: 0, team, subject, footing, stance, flying, selected, cloaked, entry, product },
      health: entry.health,
      productFooting: product && this.footingOf(product),
      action: entry.action ?? (path && 'move'),
      start: entry.start ?? 0,
      weapon: entry.weapon && entry.weapon - 1,
      track: path && new Track(this.ground, footing, stance, path, flying ? flight : undefined),
    };
    this.units.push(unit);
    return unit;
  }

  private pathOf({ name, path }: CheckedUnit, { structure, speed }: Footing, mention: Mention): CheckedUnit['path'] {
    if (!path?.length) return undefined;
    if (!structure && speed > 0) return path;
    const problem = `${name} stays where it is, since it ${structure ? 'is a structure' : 'has no MaxVelocity'}. Remove its path.`;
    this.warn('bad-placement', `path ${nameKey(name)}`, mention, problem);
    return undefined;
  }

  private addSceneFeature(entry: CheckedFeature, mention: Mention): void {
    const type = this.featureNamed(entry.name, mention);
    if (!type) return;
    const [i, j] = entry.cell ?? cellOf(type, entry.x ?? 0, entry.z ?? 0);
    this.features.push({ type, i, j, stance: entry, entry });
  }

  private unitNamed(name: string, mention: Mention): ModelSubject | undefined {
    const unit = this.field.units.get(nameKey(name));
    if (typeof unit !== 'string') return unit;
    this.warn('missing-unit', nameKey(name), mention, `the unit "${name}" is left out. ${unit}`);
    return undefined;
  }

  private featureNamed(name: string, mention: Mention): FeatureType | undefined {
    const feature = this.field.features.get(nameKey(name));
    if (typeof feature === 'string') {
      this.warn('missing-feature', nameKey(name), mention, `the feature "${name}" is left out. ${feature}`);
      return undefined;
    }
    const key = `lacks ${feature?.lacks}`;
    for (const warning of feature?.warnings ?? []) if (!this.warnings.has(key)) this.warnings.set(key, warning);
    return feature;
  }

  private footingOf(subject: ModelSubject): Footing {
    const { definition, model, traits } = subject;
    const footing = this.footings.get(subject) ?? footingOf({ fields: definition }, model, traits.structure);
    this.footings.set(subject, footing);
    return footing;
  }

  private warn(rule: RuleName, name: string, mention: Mention, problem: string): void {
    const key = `${rule} ${name}`;
    if (!this.warnings.has(key)) this.warnings.set(key, warningAt(mention, rule, problem, [name]));
  }
}

/** The game's camera stops short of a map's last 32 columns and 128 rows. */
const UNSEEN = { width: 32, height: 128 };
const MARGIN = 128;
const SMALLEST_SCREEN: Box = { left: 0, top: 0, width: 512, height: 416 };

/** All that the game can show of a map; on a plain, what stands there with some room around it. */
export function wholeView({ map }: Battlefield, { ground, units, features }: Population): Box {
  if (map) {
    const seen = (side: 'width' | 'height'): number => {
      const pixels = map.tnt[side] * CELL_SIDE;
      return pixels > UNSEEN[side] ? pixels - UNSEEN[side] : pixels;
    };
    return { left: 0, top: 0, width: seen('width'), height: seen('height') };
  }
  const stances = [...units.map(({ stance }) => stance), ...features.map((each) => modelStance(ground, each))];
  const boxes = stances.map((stance) => {
    const [own, shadow] = [hotspotOf(stance), hotspotOf({ ...stance, y: ground.at(stance.x, stance.z) })];
    const [top, bottom] = [Math.min(own.y, shadow.y), Math.max(own.y, shadow.y)];
    return boxBetween(own.x - MARGIN, top - MARGIN, own.x + MARGIN, bottom + MARGIN);
  });
  return unionOf(boxes) ?? SMALLEST_SCREEN;
}
