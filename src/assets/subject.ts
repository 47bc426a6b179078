import type { Finding } from '../diagnostics/finding.js';
import type { Model } from '../formats/3do.js';
import type { Script } from '../formats/cob.js';
import type { Colors } from '../model/colors.js';
import type { Mesh } from '../model/mesh.js';
import type { ProjectileTraits, Sprite, Traits } from '../model/traits.js';
import type { GameFile } from './game-files.js';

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
  /** Another unit from the same layers, for a factory's pad. */
  loadUnit(name: string): LoadedSubject;
}
