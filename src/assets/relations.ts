// How units relate: what builds what, which building an upgrade belongs to, and whose a wreck is.

import { attempt, TaRasterError } from '../diagnostics/error.js';
import { sidesOf } from '../formats/gui.js';
import { tdfFlag } from '../formats/tdf.js';
import { groupBy } from '../model/group-by.js';
import type { Blueprint } from './catalog.js';
import type { Layer } from './layers.js';
import { nameKey } from './names.js';
import type { Catalogs } from './select.js';

/** Names are in lower case. */
export interface UnitRelations {
  /** In the order of its menu. */
  builds: string[];
  builtBy: string[];
  /** The building that this unit is an upgrade of. */
  upgrades: string | null;
  /** The features that it leaves, from its corpse to the last heap. */
  wrecks: string[];
}

/** The order of the game's own side data. */
const STOCK_SIDES = ['arm', 'core'];

/** Takes and gives names in lower case. Each answer reads only what it needs, and what spans all units is read once. */
export class Relations {
  private builders: Map<string, { builder: string }[]> | undefined;
  private owners: Map<string, { unit: string }[]> | undefined;
  private sideNames: string[] | undefined;

  constructor(
    private readonly catalogs: Catalogs,
    private readonly layers: readonly Layer[],
  ) {}

  of(unit: string): UnitRelations {
    return {
      builds: this.builds(unit),
      builtBy: this.builtBy(unit),
      upgrades: this.upgrades(unit),
      wrecks: this.wrecks(unit),
    };
  }

  builds(unit: string): string[] {
    const buttons = this.catalogs.menu.pagesOf(unit).flatMap((page) => page.buttons);
    return [...new Set(buttons.filter(({ kind }) => kind === 'unit').map(({ name }) => nameKey(name)))];
  }

  builtBy(unit: string): string[] {
    this.builders ??= groupBy(
      this.catalogs.menu.builders().flatMap((builder) => this.builds(builder).map((product) => ({ builder, product }))),
      ({ product }) => product,
    );
    return this.builders.get(unit)?.map(({ builder }) => builder) ?? [];
  }

  /** The game has no upgrades. Mods make one as a mobile unit that is the only product of its building. */
  upgrades(unit: string): string | null {
    const [building, other] = this.builtBy(unit);
    if (building === undefined || other !== undefined || this.builds(building).length > 1) return null;
    const own = this.blueprintOf(unit);
    if (!own || own.traits.structure || !this.blueprintOf(building)?.traits.structure) return null;
    return !tdfFlag(own, 'builder') || unit.startsWith(building) ? building : null;
  }

  wrecks(unit: string): string[] {
    const chain = new Set<string>();
    let name = nameKey(this.blueprintOf(unit)?.fields.get('corpse') ?? '');
    while (name !== '' && !chain.has(name)) {
      const feature = this.catalogs.feature.definitionOf(name);
      if (!feature) break;
      chain.add(name);
      name = nameKey(feature.fields.get('featuredead') ?? '');
    }
    return [...chain];
  }

  /** The unit that a feature is a wreck of. To resurrect one, the game cuts its name at the first underscore. */
  unitOfWreck(feature: string): string | undefined {
    this.owners ??= groupBy(
      this.units().flatMap((unit) => this.wrecks(unit).map((wreck) => ({ unit, wreck }))),
      ({ wreck }) => wreck,
    );
    const [namesake] = feature.split('_');
    const owners = this.owners.get(feature)?.map(({ unit }) => unit);
    if (!owners) return this.catalogs.unit.fileOf(namesake) && namesake;
    return owners.includes(namesake) ? namesake : owners[0];
  }

  /** In the order of the side data. Without that, those that units name: the stock two, and then by name. */
  get sides(): readonly string[] {
    this.sideNames ??= this.readSides();
    return this.sideNames;
  }

  private readSides(): string[] {
    const { sideData } = this.catalogs.menu;
    const listed = sideData ? sidesOf(sideData.contents).map(({ fields }) => nameKey(fields.get('name') ?? '')) : [];
    if (listed.length > 0) return listed;
    const named = this.units().flatMap((unit) => nameKey(this.blueprintOf(unit)?.side ?? '') || []);
    const stock = named.some((side) => STOCK_SIDES.includes(side)) ? STOCK_SIDES : [];
    return [...new Set([...stock, ...named.sort()])];
  }

  private units(): string[] {
    const { unit: units } = this.catalogs;
    return units
      .names(this.layers)
      .filter((name) => units.fileOf(name))
      .sort();
  }

  private blueprintOf(unit: string): Blueprint | undefined {
    const { unit: units } = this.catalogs;
    const blueprint = units.resolve(unit) === undefined ? undefined : attempt(() => units.blueprint(unit));
    return blueprint instanceof TaRasterError ? undefined : blueprint;
  }
}
