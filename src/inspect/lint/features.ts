import type { Definition } from '../../assets/catalog.js';
import type { GameFile } from '../../assets/game-files.js';
import type { AssetStore } from '../../assets/store.js';
import { suggester } from '../../diagnostics/suggestions.js';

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

const indexes = new WeakMap<AssetStore, FeatureIndex>();

export function featuresOf(store: AssetStore): FeatureIndex {
  let index = indexes.get(store);
  if (index === undefined) {
    const byName = new Map<string, Feature>();
    for (const { file, definitions } of store.definitionFiles('feature', { allLayers: true })) {
      for (const { name, model, section, lostTo } of definitions) {
        if (!lostTo) byName.set(name, { file, model, remains: section.fields.get('featuredead') });
      }
    }
    index = { byName, suggest: suggester(() => byName.keys()) };
    indexes.set(store, index);
  }
  return index;
}
