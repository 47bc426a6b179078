import type { Definition } from '../../assets/catalog/catalog.js';
import type { GameFile } from '../../assets/files/game-file.js';
import type { Library } from '../../assets/library.js';
import { suggester } from '../../assets/suggestions.js';

interface Feature extends Pick<Definition, 'model'> {
  file: GameFile;
  /** The feature that it leaves when destroyed. */
  remains: string | undefined;
}

/** The features that the game uses, from every layer and sprites included, by their names in lower case. */
export interface FeatureIndex {
  byName: ReadonlyMap<string, Feature>;
  suggest(name: string): string;
}

const indexes = new WeakMap<Library, FeatureIndex>();

export function featuresOf(library: Library): FeatureIndex {
  let index = indexes.get(library);
  if (index === undefined) {
    const byName = new Map<string, Feature>();
    for (const { file, definitions } of library.definitionFiles('feature', { allLayers: true })) {
      for (const { name, model, section, lostTo } of definitions) {
        if (!lostTo) byName.set(name, { file, model, remains: section.fields.get('featuredead') });
      }
    }
    index = { byName, suggest: suggester(() => byName.keys()) };
    indexes.set(library, index);
  }
  return index;
}
