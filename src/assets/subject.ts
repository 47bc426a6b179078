// What the library's users see of assets/, and the subject that drawing takes.

import type { Finding } from '../diagnostics/finding.js';
import type { Model } from '../formats/3do.js';
import type { Script } from '../formats/cob.js';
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
  /** Takes a name from any layer, in any letter case. By default it is tried as a unit, feature, weapon and model. */
  load(name: string, options?: { kind?: Kind }): Subject;
  /** Closes the archives. Load all that you need first. */
  close(): void;
}

/** In the order in which a plain name is tried. */
export const KINDS = ['unit', 'feature', 'weapon', 'model'] as const;
export type Kind = (typeof KINDS)[number];

/** Something to draw, as `Assets.load` gives it. */
export interface Subject {
  /** In lower case. */
  readonly name: string;
  readonly kind: Kind;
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
  /** What loading found that bears on this subject's picture, the palette included. */
  readonly warnings: readonly Finding[];
  habitat(): Habitat;
  /** Reads the pictures that a look names. */
  readonly pictures: PictureReader;
  readonly poses: PoseReader;
  /** Another unit from the same layers, for a factory's pad. */
  loadUnit(name: string): LoadedSubject;
}
