import type { CatalogContext } from './catalog.js';
import { Models } from './models.js';
import { FEATURES, Sections, WEAPONS } from './sections.js';
import { Units } from './units.js';

export interface Catalogs {
  unit: Units;
  feature: Sections;
  weapon: Sections;
  model: Models;
}

/** None reads a file until it is asked something. */
export function openCatalogs(context: CatalogContext): Catalogs {
  return {
    unit: new Units(context),
    feature: new Sections(FEATURES, context),
    weapon: new Sections(WEAPONS, context),
    model: new Models(context),
  };
}
