import type { Colors } from '../../model/colors.js';
import type { Texture } from '../../model/texture.js';
import type { Finding } from '../../problems/finding.js';
import type { GameFile } from '../files/game-file.js';

/** A texture that a file offers, not yet decoded. */
export interface TextureEntry {
  file: GameFile;
  /** Throws if the entry is damaged. It may have no frames. `packed` is true where the game would draw garbage. */
  decode(colors: Colors): Omit<Texture, 'name' | 'file'> & { packed: boolean };
}

/** One step of the texture search: a GAF, or one layer's folder of pictures. It is read when first asked. */
export interface TextureSource {
  /** The files that it draws on. */
  readonly files: readonly GameFile[];
  /** Every entry of this lower-case name; the first is the one used. */
  entries(name: string): readonly TextureEntry[];
  /** In lower case. */
  names(): Iterable<string>;
  /** What is wrong with the file as a whole, and may have cost entries whose names are not known. */
  faults(): readonly Finding[];
}
