import { TaRasterError } from '../../problems/error.js';
import type { GameFile } from '../files/game-file.js';
import type { Layer } from '../files/layer.js';
import {
  type Blueprint,
  type CatalogContext,
  type DefinitionCatalog,
  type DefinitionFile,
  unreadableDefinition,
} from './catalog.js';
import { duplicateUnit, LayerUnits } from './layer-units.js';
import { readUnitFile, unitBlueprint, unitKey } from './unit-file.js';

/** Units go by UnitName. A layer's unit files are read only when no higher layer has the name asked for. */
export class Units implements DefinitionCatalog {
  private readonly context: CatalogContext;
  private readonly byLayer = new Map<Layer, LayerUnits>();

  constructor(context: CatalogContext) {
    this.context = context;
  }

  names(layers: readonly Layer[]): string[] {
    return [...new Set(layers.flatMap((layer) => [...this.unitsOf(layer).names()]))];
  }

  /** A unit whose file cannot be read still answers to its name, so that no bare model is drawn in its place. */
  resolve(name: string): string | undefined {
    const key = unitKey(name, this.context.rules);
    return this.claimants(key).length > 0 || this.failure(key) ? key : undefined;
  }

  blueprint(name: string): Blueprint {
    const { rules } = this.context;
    const [winner, ...losers] = this.claimants(name);
    if (!winner) throw this.failure(name);
    const unit = readUnitFile(winner, rules);
    if (unit instanceof TaRasterError) throw unit;
    const blueprint = unitBlueprint(unit, rules);
    const duplicates = losers.map((loser) => duplicateUnit(name, winner, loser));
    return { ...blueprint, warnings: [...duplicates, ...blueprint.warnings] };
  }

  *definitionFiles(layers: readonly Layer[]): Iterable<DefinitionFile> {
    for (const file of layers.flatMap((layer) => this.unitsOf(layer).files)) {
      if (file.isEmpty) continue;
      const unit = readUnitFile(file, this.context.rules);
      if (unit instanceof TaRasterError) {
        yield { file, findings: [unreadableDefinition(unit)], definitions: [] };
        continue;
      }
      const { name, section, model, script, findings } = unit;
      const [winner = file] = this.claimants(name);
      const lostTo = winner === file ? undefined : winner;
      if (lostTo?.layer === file.layer) findings.push(duplicateUnit(name, winner, file));
      yield { file, findings, definitions: [{ name, section, model, script, lostTo }] };
    }
  }

  private claimants(name: string): readonly GameFile[] {
    for (const layer of this.context.files.layers) {
      const claimants = this.unitsOf(layer).claimants(name);
      if (claimants.length > 0) return claimants;
    }
    return [];
  }

  private failure(name: string): TaRasterError | undefined {
    return this.context.files.layers.map((layer) => this.unitsOf(layer).failure(name)).find(Boolean);
  }

  private unitsOf(layer: Layer): LayerUnits {
    const units = this.byLayer.get(layer) ?? new LayerUnits(layer, this.context);
    this.byLayer.set(layer, units);
    return units;
  }
}
