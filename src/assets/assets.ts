import { ASSET_RULES, detectEngine } from './engines/detect.js';
import { Disk } from './files/disk.js';
import { GameFiles } from './files/game-files.js';
import { openLayers } from './files/sources.js';
import { Journal } from './journal.js';
import { Library } from './library.js';
import { type AssetOptions, checkAssetOptions, checkText } from './options.js';
import { Palettes, readPaletteOption } from './palette/palettes.js';
import type { Kind, Subject } from './subject.js';
import { Textures } from './textures/textures.js';

/** A source with the layers beneath it. */
export interface Assets {
  /** Sorted, in lower case. By default the source's own units, or its models if it has no units. */
  list(options?: { kind?: Kind; allLayers?: boolean }): string[];
  /** Takes a name from any layer, in any letter case. By default it is tried as a unit, feature, weapon and model. */
  load(name: string, options?: { kind?: Kind }): Subject;
  /** Closes the archives. Load all that you need first. */
  close(): void;
}

/** Opens a game or mod folder, an archive, a plain folder of `.3do` files, or one `.3do`. */
export function openAssets(source: string, options?: AssetOptions): Assets {
  return openLibrary(source, options);
}

/**
 * Reads the archives' directories and the palette. All else is read when it is asked for.
 * @internal
 */
export function openLibrary(source: string, options: AssetOptions = {}, disk = new Disk(new Journal())): Library {
  checkText(source, 'The path of the source');
  checkAssetOptions(options);
  const { journal } = disk;
  try {
    const layers = openLayers(disk, source, options.game ?? []);
    const engine = options.engine ?? detectEngine(layers);
    const rules = ASSET_RULES[engine];
    const files = new GameFiles(layers, rules);
    const given = options.palette === undefined ? undefined : readPaletteOption(disk, options.palette);
    const palettes = new Palettes(files, rules, given, journal.report);
    const textures = new Textures(() => rules.textureSources(files, journal.report));
    return new Library({ engine, rules, files, palettes, textures, journal }, disk);
  } catch (error) {
    disk.close();
    throw error;
  }
}
