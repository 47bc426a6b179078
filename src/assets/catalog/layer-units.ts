import { TaRasterError } from '../../problems/error.js';
import type { Finding } from '../../problems/finding.js';
import type { GameFile } from '../files/game-file.js';
import type { Layer } from '../files/layer.js';
import { inDiskOrder, stemOf } from '../files/names.js';
import { groupBy } from '../group-by.js';
import { unsupportedError, unsupportedFiles } from '../unsupported.js';
import { type CatalogContext, isEmptyDefinition, unreadableDefinition } from './catalog.js';
import { readUnitFile, unitKey } from './unit-file.js';

/** Any other top-level folder that holds `.fbi` files is a units folder, since big mods rename theirs. */
const OTHER_FOLDER = /^(anims|features|gamedata|objects3d|palettes|scripts|textures|unitpics|unittextures)$/;

/**
 * In a layer with more unit files, a unit whose file is sure to win is loaded without reading the others. Its rivals
 * then come to light only when the layer is listed.
 */
const MOST_SEARCHED = 128;

/** The files that claim each UnitName, the winner first. */
type Claims = Map<string, GameFile[]>;

/** The unit files of one layer. Only their names are kept. */
export class LayerUnits {
  /** In name order. */
  readonly files: readonly GameFile[];
  private readonly context: CatalogContext;
  /** Why a unit file gave no unit, by the file's stem. */
  private readonly failures = new Map<string, TaRasterError>();
  private all: Claims | undefined;
  private byStem: Map<string, GameFile[]> | undefined;
  private latest: { name: string; files: GameFile[] } | undefined;

  constructor(layer: Layer, context: CatalogContext) {
    this.context = context;
    const { files, rules, journal } = context;
    const folders = layer.form === 'models' ? [] : files.folders([layer]).filter((name) => !OTHER_FOLDER.test(name));
    const ownIn = (folder: string, extension: string): GameFile[] =>
      files.list(folder, extension, { subfolders: rules.listsSubfolders }).filter((file) => file.layer === layer);
    const found = folders.flatMap((folder) => ownIn(folder, 'fbi'));
    this.files = inDiskOrder(found, ({ path }) => path);

    const lua = ownIn('units', 'lua');
    for (const { path, shown } of lua) this.failures.set(stemOf(path), unsupportedError(shown));
    if (lua.length > 0) journal.report(unsupportedFiles(lua.map(({ shown }) => shown)));
  }

  names(): Iterable<string> {
    return this.allClaims().keys();
  }

  /** The files that define a unit of this name; the first one wins. */
  claimants(name: string): readonly GameFile[] {
    const namesakes = this.files.length > MOST_SEARCHED ? this.namesakes(name) : [];
    return namesakes.length > 0 ? namesakes : (this.allClaims().get(name) ?? []);
  }

  /** What is wrong with the file named after a unit. Ask for its claimants first. */
  failure(name: string): TaRasterError | undefined {
    return this.failures.get(name);
  }

  /** The claimants that no other file can beat. */
  private namesakes(name: string): readonly GameFile[] {
    if (this.all) return (this.all.get(name) ?? []).filter((file) => rankOf(file, name) === 0);
    if (this.latest?.name !== name) {
      this.byStem ??= groupBy(this.files, ({ path }) => stemOf(path));
      const files = this.byStem.get(name) ?? [];
      this.latest = { name, files: files.filter((file) => rankOf(file, name) === 0 && this.nameIn(file) === name) };
    }
    return this.latest.files;
  }

  private allClaims(): Claims {
    if (this.all) return this.all;
    this.all = groupBy(this.files, (file) => this.nameIn(file));
    for (const [name, files] of this.all) {
      files.sort((a, b) => rankOf(a, name) - rankOf(b, name));
      // The rivals that `claimants` leaves out are missing from the unit's own warnings.
      for (const loser of files.slice(this.claimants(name).length)) {
        this.context.journal.report(duplicateUnit(name, files[0], loser));
      }
    }
    return this.all;
  }

  private nameIn(file: GameFile): string | undefined {
    const { rules, journal } = this.context;
    if (isEmptyDefinition(file, journal)) return undefined;
    const unit = readUnitFile(file, rules);
    if (unit instanceof TaRasterError) {
      this.failures.set(unitKey(stemOf(file.path), rules), unit);
      journal.reportUnread(unreadableDefinition(unit));
      return undefined;
    }
    const isCutShort = unit.findings.some(({ rule }) => rule === 'text-syntax');
    if (isCutShort && !unit.section.fields.has('unitname')) journal.markUnread(file.shown);
    // A name cut from the text would keep all of the text in memory; a copy does not.
    return Buffer.from(unit.name).toString();
  }
}

export function duplicateUnit(name: string, winner: GameFile, loser: GameFile): Finding {
  const problem = `the UnitName ${name} is also that of ${winner.shown}, which is used instead`;
  const message = `${loser.shown}: ${problem}. Give one of them another UnitName, or remove it.`;
  return { rule: 'duplicate-unit', severity: 'warning', message, file: loser.shown };
}

/** A `units*` folder wins, then the file named after the unit. */
function rankOf({ path }: GameFile, name: string): number {
  return (path.startsWith('units') ? 0 : 2) + (stemOf(path) === name ? 0 : 1);
}
