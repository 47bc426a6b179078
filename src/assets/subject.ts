// What the library's users see of assets/, and the subject that drawing takes.

import type { Finding } from '../diagnostics/finding.js';
import type { Model } from '../formats/3do.js';
import type { Script } from '../formats/cob.js';
import type { Ota } from '../formats/ota.js';
import type { CheckedScene, Scene } from '../formats/scene.js';
import type { Tnt } from '../formats/tnt.js';
import type { FeatureSprite, FeatureTraits } from '../game/features.js';
import type { Colors } from '../model/colors.js';
import type { Engine } from '../model/engines.js';
import type { Mesh } from '../model/mesh.js';
import type { ProjectileTraits, Sprite, Traits } from '../model/traits.js';
import type { GameFile } from './game-files.js';
import type { Habitat } from './habitat.js';
import type { PictureReader } from './pictures.js';
import type { PoseReader } from './poses.js';

/** A path, or a folder in memory: the bytes of each file by its path. In a browser `Path` is `never`. */
export type Source<Path = string> = Path | ReadonlyMap<string, Uint8Array>;

export interface AssetOptions<Path = string> {
  /** Sources to lay beneath this one, such as the base game. An earlier one wins. */
  game?: Source<Path>[];
  /** A palette file, or its bytes, to use instead of the layers' own. */
  palette?: Path | Uint8Array;
  /** Whose fill and texture rules apply. By default it is detected from the source. */
  engine?: Engine;
}

/** A source with the layers beneath it. */
export interface Assets {
  /** Sorted, in lower case. By default the source's own units, or its models if it has no units. */
  list(options?: { kind?: Kind; allLayers?: boolean }): string[];
  /** Takes a name from any layer, in any letter case. By default it is tried as each kind in turn. */
  load(name: string, options?: { kind?: Kind }): Subject;
  /** Takes what a scene file holds, and finds its map, units and features in these layers. */
  loadScene(scene: Scene): Subject;
  /** Closes the archives. Load all that you need first. */
  close(): void;
}

/** The kinds that have a model. They are what a command means when it says "every kind". */
export const MODEL_KINDS = ['unit', 'feature', 'weapon', 'model'] as const;
/** In the order in which a plain name is tried. */
export const KINDS = [...MODEL_KINDS, 'sprite', 'map', 'scene'] as const;
export type Kind = (typeof KINDS)[number];
export type ModelKind = (typeof MODEL_KINDS)[number];

export const hasModel = (kind: Kind): kind is ModelKind => MODEL_KINDS.some((each) => each === kind);

/** Something to draw, as `Assets.load` gives it. */
export interface Subject {
  /** In lower case. */
  readonly name: string;
  readonly kind: Kind;
  /** That of a sprite, map or scene is empty. */
  readonly model: Model;
}

/**
 * All that drawing needs of a subject. Only the fields of `Subject` are public.
 * @internal
 */
export interface LoadedSubject extends Subject {
  readonly title: string;
  readonly description: string;
  readonly side: string;
  /** The keys of its section in lower case, with their values as text. A bare model has none. */
  readonly definition: ReadonlyMap<string, string>;
  /** As shown to users. */
  readonly files: { definition?: string; model: string; script?: string };
  /** Its definition, model, script, textures, palette and tables. */
  readonly sources: readonly GameFile[];
  readonly mesh: Mesh;
  readonly colors: Colors;
  readonly traits: Traits;
  readonly script: Script | undefined;
  /** Weapons only. `shadow` reads the sprite that all projectiles cast, if a layer has it. */
  readonly projectile: (ProjectileTraits & { shadow(): Sprite | undefined }) | undefined;
  /** Sprites only. */
  readonly sprite?: FeatureSprite;
  /** Maps and scenes only. */
  readonly battlefield?: Battlefield;
  /** What loading found that bears on this subject's picture, the palette included. */
  readonly warnings: readonly Finding[];
  habitat(): Habitat;
  /** Reads the pictures that a look names. */
  readonly pictures: PictureReader;
  readonly poses: PoseReader;
  /** Another unit from the same layers, for a factory's pad. */
  loadUnit(name: string): LoadedSubject;
}

/**
 * A map or scene, with all that may stand on it. A map is the scene that adds nothing to it.
 * @internal
 */
export interface Battlefield {
  scene: CheckedScene;
  /** None for a plain. `files` are as shown to users. `damage` says why the OTA was read only in part. */
  map: { tnt: Tnt; ota: Ota; files: { tnt: string; ota: string | undefined }; damage?: string } | undefined;
  /** By `nameKey`. A name that gives nothing has the reason, as a sentence. */
  units: ReadonlyMap<string, LoadedSubject | string>;
  features: ReadonlyMap<string, LoadedFeature | string>;
}

/**
 * A feature whose GAF or model is lost still takes up its cells.
 * @internal
 */
export interface LoadedFeature extends FeatureTraits {
  name: string;
  subject: LoadedSubject | undefined;
  /** Why it has no subject, and the game path of the file that is to blame. */
  warnings: readonly Finding[];
  lacks?: string;
  sources: readonly GameFile[];
}
