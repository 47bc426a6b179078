// Loads the subjects that have no model: a sprite, and a map or scene with all that may stand on it.

import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import { findingFrom, withDetails } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import { option } from '../diagnostics/option-names.js';
import { didYouMean, suggester } from '../diagnostics/suggestions.js';
import { type PoseFile, readPoseFile } from '../formats/pose-file.js';
import {
  type CheckedScene,
  checkScene,
  FATES,
  hasEffects,
  placeText,
  readScene,
  type Scene,
} from '../formats/scene.js';
import { tdfFlag } from '../formats/tdf.js';
import { readTnt } from '../formats/tnt.js';
import type { Sequence } from '../game/battlefield/drawing.js';
import { featureTraitsOf } from '../game/battlefield/features.js';
import { spriteName } from '../game/battlefield/weapons.js';
import { type Blueprint, NO_LABELS } from './catalog.js';
import { type EffectNeeds, EffectsLoader } from './effects.js';
import type { FileSystem } from './folder.js';
import type { GameFile } from './game-files.js';
import type { Kind } from './kinds.js';
import type { LoaderContext } from './loader.js';
import { loadEach, nameKey } from './names.js';
import { posePathInLayers, posePathOnDisk } from './poses.js';
import type { Catalogs } from './select.js';
import type { Battlefield, FeatureType, Labeled, ModelSubject, SpriteSubject, SubjectOf } from './subject.js';

/** The feature that a mission's wall or dragon's tooth turns into as soon as it is made. */
export function featureInPlaceOf({ definition: fields }: ModelSubject): string | undefined {
  return tdfFlag({ fields }, 'isfeature') ? (fields.get('corpse') ?? '') : undefined;
}

export class BattlefieldLoader {
  readonly effects: EffectsLoader;
  private readonly suggestUnit = suggester(() => this.namesOf('unit'));
  private readonly suggestFeature = suggester(() => [...this.namesOf('feature'), ...this.namesOf('sprite')]);

  constructor(
    private readonly context: LoaderContext,
    private readonly catalogs: Catalogs,
    private readonly fileSystem: FileSystem,
    private readonly load: <K extends Kind>(name: string, kind: K) => SubjectOf<K>,
  ) {
    this.effects = new EffectsLoader(context, catalogs, {
      feature: (name) => this.feature(name),
      weaponModel: (name) => load(name, 'weapon'),
    });
  }

  sprite(name: string, blueprint: Blueprint): SpriteSubject {
    const { definition, fields, model: path } = blueprint;
    const file = this.context.files.find(path);
    if (!file) {
      const problem = `the GAF ${path} is not found. Add it, or give the game that has it with ${option('game')}.`;
      throw fileError('not-found', definition?.shown ?? path, problem);
    }
    const sequence = (key: string, blendKey: string): Sequence | undefined => {
      const entry = this.context.anims.spriteEntry(file, fields.get(key));
      if (!entry) return undefined;
      return { frames: entry.spriteFrames(), loops: entry.loops, blended: tdfFlag({ fields }, blendKey) };
    };
    const sprite = {
      shadow: sequence('seqnameshad', 'shadtrans'),
      body: sequence('seqname', 'animtrans'),
      animating: tdfFlag({ fields }, 'animating'),
    };
    return { name, kind: 'sprite', ...this.labelsOf(blueprint, file.shown, [file]), sprite };
  }

  map(name: string): Battlefield {
    const file = (this.catalogs.map.fileOf(name) as GameFile).shown;
    return this.battlefield(name, 'map', { file, map: name, units: [], features: [] });
  }

  /** Its pose files are in the layers too, so that a scene in an archive reads nothing from the disk. */
  sceneInLayer(name: string): Battlefield {
    const file = this.catalogs.scene.fileOf(name) as GameFile;
    const poseFiles: GameFile[] = [];
    const scene = withPoses(readScene(file.read(), file.shown), (path) => {
      const pose = this.context.files.find(posePathInLayers(path));
      if (!pose)
        throw fileError('not-found', path, 'no layer has this file. Its path must lead from the scenes folder.');
      poseFiles.push(pose);
      return readPoseFile(pose.read(), pose.shown);
    });
    const loaded = this.scene(name, scene);
    return { ...loaded, sources: [file, ...poseFiles, ...loaded.sources] };
  }

  sceneOnDisk(name: string, path: string): Battlefield {
    const scene = readScene(this.fileSystem.peek(path, 'the scene').read(), path);
    return this.scene(name, this.withPosesOnDisk(scene, path));
  }

  sceneInMemory(scene: Scene): Battlefield {
    return this.scene('scene', this.withPosesOnDisk(checkScene(scene), ''));
  }

  private withPosesOnDisk(scene: CheckedScene, scenePath: string): CheckedScene {
    return withPoses(scene, (written) => {
      const path = posePathOnDisk(written, scenePath);
      return readPoseFile(this.fileSystem.peek(path, 'the pose').read(), path);
    });
  }

  /** The map's labels are not the scene's. */
  private scene(name: string, scene: CheckedScene): Battlefield {
    return { ...this.battlefield(name, 'scene', scene), ...NO_LABELS, definition: new Map() };
  }

  /** All is read now, whichever schema is drawn later, since the archives may be closed by then. */
  private battlefield(name: string, kind: Battlefield['kind'], scene: CheckedScene): Battlefield {
    const { map, blueprint, file } = this.mapOf(scene);
    const schemas = map?.ota.schemas ?? [];
    for (const { units } of schemas) checkLimit('sceneUnits', units.length, map?.files.ota);
    const mission = schemas.flatMap(({ units }) => units.map((unit) => unit.name));
    const own = scene.units.flatMap((unit) => (unit.product ? [unit.name, unit.product] : unit.name));
    const units = loadEach([...mission, ...own, ...(scene.debris ?? []).map(({ unit }) => unit)], (each) =>
      this.unit(each),
    );

    const anchored = new Set(map?.tnt.codes);
    const features = loadEach(
      [
        ...(map?.tnt.featureNames.filter((_, code) => anchored.has(code)) ?? []),
        ...[...schemas, scene].flatMap((each) => each.features.map((feature) => feature.name)),
        ...[...units.values()].flatMap((unit) => (typeof unit === 'string' ? [] : (featureInPlaceOf(unit) ?? []))),
      ],
      (each) => this.feature(each),
    );

    const effects = hasEffects(scene) ? this.effects.load(needsOf({ scene, units, features })) : undefined;
    const sources = [
      ...(file ? [file] : []),
      ...(effects?.sources ?? []),
      ...[...units.values()].flatMap((unit) => (typeof unit === 'string' ? [] : unit.sources)),
      ...[...features.values()].flatMap((feature) => (typeof feature === 'string' ? [] : feature.sources)),
    ];
    return { name, kind, ...this.labelsOf(blueprint, scene.file, sources), scene, map, units, features, effects };
  }

  private mapOf({ map: typed, file: sceneFile, errorAt }: CheckedScene): {
    map: Battlefield['map'];
    blueprint?: Blueprint;
    file?: GameFile;
  } {
    if (typed === undefined) return { map: undefined };
    const name = this.catalogs.map.resolve(nameKey(typed));
    if (name === undefined) {
      const advice =
        didYouMean(typed, this.namesOf('map')) || ` Give the folder or archive that has it with ${option('game')}.`;
      const problem = `"map" is "${typed}", but no layer has maps/${typed}.tnt.${advice}`;
      throw new TaRasterError('not-found', errorAt?.('map', problem).message ?? problem, { file: sceneFile });
    }
    const file = this.catalogs.map.fileOf(name) as GameFile;
    const tnt = readTnt(file.read(), file.shown);
    const blueprint = this.catalogs.map.blueprint(name);
    const files = { tnt: file.shown, ota: blueprint.definition?.shown };
    const damage = blueprint.warnings.find(({ rule }) => rule === 'text-syntax')?.message;
    return { map: { tnt, ota: blueprint.ota, files, damage }, blueprint, file };
  }

  private unit(name: string): ModelSubject | string {
    if (this.catalogs.unit.resolve(name) === undefined) return `No layer has it.${this.suggestUnit(name)}`;
    const unit = attempt(() => this.load(name, 'unit'));
    return unit instanceof TaRasterError ? unit.message : unit;
  }

  private feature(name: string): FeatureType | string {
    const blueprint = this.catalogs.feature.definitionOf(name);
    if (!blueprint) return `No layer has it.${this.suggestFeature(name)}`;
    const { hasModel } = blueprint;
    const sources = [blueprint.file];
    const undrawn = { name, ...featureTraitsOf(name, blueprint, hasModel), subject: undefined, warnings: [], sources };
    // One that names no picture at all is meant to be invisible.
    if (blueprint.model === '') return undrawn;
    const subject = attempt(() => this.load(name, hasModel ? 'feature' : 'sprite'));
    if (!(subject instanceof TaRasterError)) return { ...undrawn, subject, sources: subject.sources };
    const modelRule = subject.code === 'not-found' ? 'missing-model' : 'damaged-model';
    const warning = findingFrom(
      subject,
      hasModel ? modelRule : 'missing-sprite',
      'The features that need it are not drawn.',
    );
    return { ...undrawn, warnings: [withDetails(warning, { names: [blueprint.model] })], lacks: blueprint.model };
  }

  private namesOf(kind: Kind): string[] {
    return this.catalogs[kind].names(this.context.files.layers);
  }

  private labelsOf(
    blueprint: Blueprint | undefined,
    file: string,
    sources: readonly GameFile[],
  ): Omit<Labeled, 'name'> {
    const { palettes } = this.context;
    const { title, description, side } = blueprint ?? NO_LABELS;
    const definition = blueprint?.definition;
    return {
      title,
      description,
      side,
      definition: blueprint?.fields ?? new Map(),
      colors: palettes.main.colors,
      file,
      definitionFile: definition?.shown,
      sources: [...new Set([...(definition ? [definition] : []), ...sources, ...palettes.main.sources])],
      warnings: [...palettes.main.warnings, ...(blueprint?.warnings ?? [])],
    };
  }
}

export function needsOf({ scene, units, features }: Pick<Battlefield, 'scene' | 'units' | 'features'>): EffectNeeds {
  const { projectiles = [], explosions = [] } = scene;
  const actors = scene.units.flatMap(({ name, action }) => {
    const unit = units.get(nameKey(name));
    return typeof unit === 'object' ? { unit, action } : [];
  });
  const fates = scene.features.flatMap((entry) => {
    const type = features.get(nameKey(entry.name));
    const feature = typeof type === 'object' ? type.subject : undefined;
    if (feature?.kind !== 'sprite') return [];
    return FATES.filter((fate) => entry[fate] !== undefined).map((fate) => ({ feature, fate }));
  });
  return {
    actors,
    fates,
    weapons: [...projectiles, ...explosions].flatMap(({ weapon }) => weapon ?? []),
    sprites: explosions.flatMap(({ gaf, art }) => (art === undefined ? [] : spriteName(gaf, art))),
    fog: scene.fog !== undefined,
  };
}

/** Puts each pose file's contents in the place of its path. */
function withPoses(scene: CheckedScene, read: (path: string) => PoseFile): CheckedScene {
  const poses = new Map<string, PoseFile>();
  const units = scene.units.map((unit) => {
    const { pose: path, place } = unit;
    if (typeof path !== 'string') return unit;
    const pose = poses.get(path) ?? attempt(() => read(path));
    if (pose instanceof TaRasterError) {
      throw new TaRasterError(pose.code, `${placeText(scene.file, place)}.pose: ${pose.message}`, { file: scene.file });
    }
    poses.set(path, pose);
    return { ...unit, pose };
  });
  return { ...scene, units };
}
