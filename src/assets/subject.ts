// Subjects as drawing takes them: plain data, with every file already read.

import { usageError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import type { Model } from '../formats/3do.js';
import type { Script } from '../formats/cob.js';
import type { Ota } from '../formats/ota.js';
import type { CheckedScene } from '../formats/scene.js';
import type { Tnt } from '../formats/tnt.js';
import type { Sequence } from '../game/battlefield/drawing.js';
import type { FrameBounds } from '../game/battlefield/effects.js';
import type { FeatureSprite, FeatureTraits } from '../game/battlefield/features.js';
import type { EffectArt } from '../game/battlefield/stage.js';
import type { Weapon } from '../game/battlefield/weapons.js';
import type { Page } from '../game/menu/page.js';
import type { Colors } from '../model/colors.js';
import type { Mesh } from '../model/mesh.js';
import type { ProjectileTraits, Sprite, Traits } from '../model/traits.js';
import type { GameFile } from './game-files.js';
import type { Habitat } from './habitat.js';
import { hasModel, type ModelKind } from './kinds.js';

export type Subject = ModelSubject | SpriteSubject | Battlefield | Menu;

/** What every subject has. */
export interface Labeled {
  /** In lower case. */
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly side: string;
  /** The keys of its section in lower case, with their values as text. A bare model has none. */
  readonly definition: ReadonlyMap<string, string>;
  /** The file that messages about it name, as shown to users: its model, GAF, map or scene. */
  readonly file: string;
  readonly definitionFile: string | undefined;
  /** Every file that it is drawn from, the palette and tables included. */
  readonly sources: readonly GameFile[];
  readonly colors: Colors;
  /** What loading found that bears on its picture. */
  readonly warnings: readonly Finding[];
}

export interface ModelSubject extends Labeled {
  readonly kind: ModelKind;
  readonly model: Model;
  readonly mesh: Mesh;
  readonly traits: Traits;
  readonly habitat: Habitat;
  readonly script: Script | undefined;
  /** A script that cannot be read has its file all the same. */
  readonly scriptFile: string | undefined;
  /** Weapons only. `shadow` is the sprite that all projectiles cast, if a layer has it. */
  readonly projectile: (ProjectileTraits & { shadow: Sprite | undefined }) | undefined;
}

export interface SpriteSubject extends Labeled {
  readonly kind: 'sprite';
  readonly sprite: FeatureSprite;
}

/** A map or scene, with all that may stand on it. A map is the scene that adds nothing to it. */
export interface Battlefield extends Labeled {
  readonly kind: 'map' | 'scene';
  readonly scene: CheckedScene;
  /** None for a plain. `files` are as shown to users. `damage` says why the OTA was read only in part. */
  readonly map: { tnt: Tnt; ota: Ota; files: { tnt: string; ota: string | undefined }; damage?: string } | undefined;
  /** By `nameKey`. A name that gives nothing has the reason, as a sentence. */
  readonly units: ReadonlyMap<string, ModelSubject | string>;
  readonly features: ReadonlyMap<string, FeatureType | string>;
  /** Only if the scene itself has effects. */
  readonly effects?: EffectAssets;
}

/** All that the effects of some units, or of a scene, are drawn from. */
export interface EffectAssets extends EffectArt {
  /** By `nameKey`. A name that gives nothing has the reason, as a sentence. */
  weapons: ReadonlyMap<string, Weapon | string>;
  /** What units and features leave behind. */
  remains: ReadonlyMap<string, FeatureType | string>;
  /** By feature and fate, as in `tree/burning`. */
  fates: ReadonlyMap<string, Fate>;
  /** Why a sprite is not among `sprites`. */
  lacks: ReadonlyMap<string, Finding>;
  /** The weapons' models, and the remains. */
  parts: readonly Subject[];
  sources: readonly GameFile[];
  warnings: readonly Finding[];
}

/** How a sprite feature burns, dies or is reclaimed. */
export interface Fate {
  sprite: FeatureSprite & { body: Sequence };
  /** Of each frame of the body. */
  bounds: readonly FrameBounds[];
  /** The name of the feature that then takes its place. */
  next: string;
}

/** A feature whose GAF or model is lost still takes up its cells. */
export interface FeatureType extends FeatureTraits {
  name: string;
  subject: ModelSubject | SpriteSubject | undefined;
  /** Why it has no subject, and the game path of the file that is to blame. */
  warnings: readonly Finding[];
  lacks?: string;
  sources: readonly GameFile[];
}

/** A builder's pages, under the builder's name and labels. */
export interface Menu extends Labeled {
  readonly kind: 'menu';
  readonly pages: readonly Page[];
}

/** The type of the subjects of some kinds. */
export type SubjectOf<K> = K extends ModelKind
  ? ModelSubject
  : K extends Battlefield['kind']
    ? Battlefield
    : Extract<Subject, { kind: K }>;

export const isModel = (subject: Subject): subject is ModelSubject => hasModel(subject.kind);
export const isBattlefield = (subject: Subject): subject is Battlefield => 'scene' in subject;

/** For a command that needs a model. `purpose` completes "which has no model to". */
export function asModel(subject: Subject, purpose: string): ModelSubject {
  if (isModel(subject)) return subject;
  throw usageError(`${subject.name} is a ${subject.kind}, which has no model to ${purpose}.`);
}

/** The units and features that may stand on a map or scene. */
export function partsOf(subject: Subject): Subject[] {
  if (!isBattlefield(subject)) return [];
  const features = [...subject.features.values()].map((each) => typeof each === 'object' && each.subject);
  return [...subject.units.values(), ...features, ...(subject.effects?.parts ?? [])].filter(
    (part) => typeof part === 'object',
  );
}
