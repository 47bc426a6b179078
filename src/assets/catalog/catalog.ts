import { readTdf, type TdfSection } from '../../formats/tdf.js';
import type { ProjectileTraits, Traits } from '../../model/traits.js';
import { attempt, TaRasterError } from '../../problems/error.js';
import type { Finding } from '../../problems/finding.js';
import type { AssetRules } from '../engines/rules.js';
import type { GameFile } from '../files/game-file.js';
import type { GameFiles } from '../files/game-files.js';
import type { Layer } from '../files/layer.js';
import { extensionOf, nameKey, withoutExtension } from '../files/names.js';
import type { Journal } from '../journal.js';

/** What a catalog works with. */
export interface CatalogContext {
  files: GameFiles;
  rules: AssetRules;
  journal: Journal;
}

/** The subjects of one kind. Names are in lower case. */
export interface Catalog {
  /** The subjects of these layers, which are the top ones, in no order. */
  names(layers: readonly Layer[]): string[];
  /** The name under which a subject of any layer goes, if there is one. */
  resolve(name: string): string | undefined;
  /** Takes a name that `resolve` gave. Throws if the definition cannot be used. */
  blueprint(name: string): Blueprint;
}

export interface DefinitionCatalog extends Catalog {
  definitionFiles(layers: readonly Layer[]): Iterable<DefinitionFile>;
}

/** What a subject is made of, before anything but its definition is read. */
export interface Blueprint {
  definition: GameFile | undefined;
  title: string;
  description: string;
  side: string;
  /** Game paths. Only units have a script. */
  model: string;
  script?: string;
  traits: Traits;
  projectile?: ProjectileTraits;
  warnings: readonly Finding[];
}

/** An FBI, or a file of features or weapons. */
export interface DefinitionFile {
  file: GameFile;
  /** All that reading it found. */
  findings: Finding[];
  definitions: Definition[];
}

export interface Definition {
  /** In lower case. */
  name: string;
  section: TdfSection;
  /** Game paths, which may lead nowhere. A feature or weapon without a model is no subject. */
  model: string | undefined;
  script?: string;
  /** The file whose definition is used instead of this one. It may be the same file. */
  lostTo: GameFile | undefined;
}

export interface ParsedFile {
  top: TdfSection;
  findings: Finding[];
}

export function parseDefinitions(file: GameFile): ParsedFile | TaRasterError {
  const findings: Finding[] = [];
  const top = attempt(() => readTdf(file.read(), file.shown, (finding) => findings.push(finding)));
  return top instanceof TaRasterError ? top : { top, findings };
}

/** Whether a file is empty, and so defines nothing. Unless it hides another, a failed save is the likely cause. */
export function isEmptyDefinition(file: GameFile, journal: Journal): boolean {
  if (file.isEmpty && file.hides.length === 0) {
    const message = `${file.shown}: the file is empty, and hides no file beneath it. Restore it, or remove it.`;
    journal.report({ rule: 'unreadable-file', severity: 'note', message, file: file.shown });
  }
  if (file.isEmpty && !file.isMask) journal.markUnread(file.shown);
  return file.isEmpty;
}

export function unreadableDefinition({ message, file }: TaRasterError): Finding {
  return { rule: 'unreadable-definition', severity: 'error', message: `${message} It is left out.`, file };
}

/** The game path of the model that a definition names. The game puts `.3do` in place of any extension. */
export function modelPath(name: string, { foreignModels }: AssetRules): string {
  const path = `objects3d/${nameKey(name).replaceAll('\\', '/')}`;
  return foreignModels.includes(extensionOf(path)) ? path : `${withoutExtension(path)}.3do`;
}
