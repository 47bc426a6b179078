import type { Archive } from '../../formats/archive.js';
import type { Folder } from './folder.js';

/** A folder's loose files, or one archive. */
export interface Mount {
  /** As shown to users. */
  readonly name: string;
  readonly format: 'folder' | Archive['format'];
  /** Archives only: every file in it, of use to us or not. */
  readonly fileCount?: number;
  /** The folder in which the game files were found, if that is one down, where the game would not look. */
  readonly nestedIn?: string;
  /** The top-level folders. */
  readonly folders: readonly Folder[];
}

/** The source, or something that lies beneath it. */
export interface Layer {
  /** As shown to users. */
  readonly name: string;
  /** `models` is one `.3do` or an `objects3d` folder. The game folder around it is the next layer. */
  readonly form: 'folder' | 'archive' | 'models';
  /** Whether it was laid beneath the source with `--game`. */
  readonly isBase: boolean;
  /** Loose files first, then the archives in name order. */
  readonly mounts: readonly Mount[];
  /** The absolute paths under which all its files lie. */
  readonly diskPaths: readonly string[];
}
