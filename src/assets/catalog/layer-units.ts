import { decodeText } from '../../formats/text.js';
import { attempt, TaRasterError } from '../../problems/error.js';
import type { GameFile } from '../files/game-file.js';
import type { Layer } from '../files/layer.js';
import { inDiskOrder, nameKey, stemOf } from '../files/names.js';
import { unsupportedError, unsupportedFiles } from '../unsupported.js';
import { type CatalogContext, unreadableDefinition } from './catalog.js';
import { readUnitFile, unitKey } from './unit-file.js';

/** Any other top-level folder that holds `.fbi` files is a units folder, since big mods rename theirs. */
const OTHER_FOLDER = /^(anims|features|gamedata|objects3d|palettes|scripts|textures|unitpics|unittextures)$/;

/** The files that claim each UnitName. */
type Claims = Map<string, GameFile[]>;

/** The unit files of one layer. Only their names are kept. */
export class LayerUnits {
  /** In name order. */
  readonly files: readonly GameFile[];
  private readonly context: CatalogContext;
  /** Why a unit file gave no unit, by the file's stem. */
  private readonly failures = new Map<string, TaRasterError>();
  private all: Claims | undefined;
  private first: { name: string; claims: Claims } | undefined;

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
  claimants(name: string): GameFile[] {
    // A run that draws one unit need not parse every file of an install to know its rivals.
    if (!this.all) this.first ??= { name, claims: this.scan(name) };
    const claims = this.first?.name === name ? this.first.claims : this.allClaims();
    const rank = ({ path }: GameFile): number => (path.startsWith('units') ? 0 : 2) + (stemOf(path) === name ? 0 : 1);
    return (claims.get(name) ?? []).toSorted((a, b) => rank(a) - rank(b));
  }

  /** What is wrong with the file named after a unit. Ask for its claimants first. */
  failure(name: string): TaRasterError | undefined {
    return this.failures.get(name);
  }

  private allClaims(): Claims {
    this.all ??= this.scan();
    return this.all;
  }

  /** With a name, reads only the files that could claim it. */
  private scan(only?: string): Claims {
    const { rules, journal } = this.context;
    const claims: Claims = new Map();
    for (const file of this.files) {
      if (file.isEmpty) continue;
      const stem = unitKey(stemOf(file.path), rules);
      const bytes = attempt(() => file.read());
      if (!(bytes instanceof TaRasterError) && only !== undefined && stem !== only && !mentions(bytes, only)) continue;
      const unit = bytes instanceof TaRasterError ? bytes : readUnitFile(file, rules, bytes);
      if (unit instanceof TaRasterError) {
        this.failures.set(stem, unit);
        journal.reportUnread(unreadableDefinition(unit));
        continue;
      }
      const fatal = unit.findings.find(({ rule }) => rule === 'text-syntax');
      if (fatal && !unit.section.fields.has('unitname')) journal.markUnread(file.shown);
      // A name cut from the text would keep all of the text in memory; a copy does not.
      if (!claims.get(unit.name)?.push(file)) claims.set(structuredClone(unit.name), [file]);
    }
    return claims;
  }
}

/** A comment inside a value reads as blanks, so only the name's first word must stand in the text as it is. */
function mentions(bytes: Uint8Array, name: string): boolean {
  return nameKey(decodeText(bytes).text).includes(name.split(/\s/, 1)[0]);
}
