import type { TdfSection } from '../../formats/tdf.js';
import type { Traits } from '../../model/traits.js';
import type { Finding, Report } from '../../problems/finding.js';
import type { GameFile } from '../files/game-file.js';
import type { GameFiles, MountRules } from '../files/game-files.js';
import type { TextureSource } from '../textures/source.js';

/** All that the engines do differently in finding and reading files. Their fill rules are in model/engines.ts. */
export interface AssetRules extends MountRules {
  /** Whether the files of one layer show that they were made for this engine. */
  recognizes(layer: GameFiles): boolean;
  /** Whether units and models are also listed from subfolders. */
  listsSubfolders: boolean;
  /** How many characters of UnitName and ObjectName count. */
  nameLength: number;
  /** The extensions that ObjectName may have for a model that is no 3DO. Any other stands for `.3do`. */
  foreignModels: readonly string[];
  /** The file in `scripts/` that drives a unit. */
  scriptOf(unitName: string, unit: TdfSection): string;
  withoutScript: { severity: Finding['severity']; consequence: string };
  /** Whether a mod may leave its models and scripts to the base game. */
  buildsOnBaseGame: boolean;
  bodyOf(unit: TdfSection): Pick<Traits, 'structure' | 'keyPlane'>;
  /** In search order. */
  textureSources(files: GameFiles, report: Report): TextureSource[];
  /** The files that may hold the palette, best first. Some may be empty. */
  paletteFiles(files: GameFiles): GameFile[];
  /** The files of each side's own palette, best first, by the side's names and prefix in lower case. */
  sidePalettes(files: GameFiles, report: Report): Map<string, GameFile[]>;
  /** The game paths of what the rules above read for themselves. */
  settingsFiles: readonly string[];
}
