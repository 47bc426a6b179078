// A catalog knows the subjects of one kind. Here is what all catalogs share, and the simplest: bare models.

import { attempt, TaRasterError } from '../diagnostics/error.js';
import { type Finding, type FindingLog, findingFrom, findingOf } from '../diagnostics/finding.js';
import { readTdf, type TdfKeys, type TdfSection } from '../formats/tdf.js';
import { foldCase, NOT_ASCII } from '../formats/text.js';
import { BARE_MODEL_TRAITS, type ProjectileTraits, type Traits } from '../model/traits.js';
import type { AssetRules } from './engines.js';
import type { GameFile, GameFiles } from './game-files.js';
import type { Layer } from './layers.js';
import { extensionOf, nameKey, withoutExtension } from './names.js';
import { FOREIGN_MODELS, isUnsupported, unsupportedFiles } from './unsupported.js';

/** What a catalog works with. */
export interface CatalogContext {
  files: GameFiles;
  rules: AssetRules;
  log: FindingLog;
}

/** The subjects of one kind. Names are in lower case. */
export interface Catalog {
  /** The subjects of these layers, which are the top ones, in no order. */
  names(layers: readonly Layer[]): string[];
  /** The name under which a subject of any layer goes, if there is one. */
  resolve(name: string): string | undefined;
  /** Takes a name that `resolve` gave. Throws if the definition cannot be used. */
  blueprint(name: string): Blueprint;
  /** The file of a definition that names no model, and so is no subject, with a fault that may be why. */
  withoutModel?(name: string): { file: GameFile; cause?: Finding } | undefined;
}

/** What a subject is made of, before anything but its definition is read. */
export interface Blueprint {
  definition: GameFile | undefined;
  /** The keys of its section. */
  fields: ReadonlyMap<string, string>;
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

export const NO_LABELS = { title: '', description: '', side: '' };

/** For a subject that is one file, and has no definition. */
export function bareBlueprint(model: string): Blueprint {
  return { definition: undefined, fields: new Map(), ...NO_LABELS, model, traits: BARE_MODEL_TRAITS, warnings: [] };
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
  /** The file whose definition is used instead of this one. It may be the same file. */
  lostTo?: GameFile;
}

/** A text file, with all that reading it found. One that cannot be read holds nothing, and has the `error`. */
interface ParsedFile {
  top: TdfSection;
  findings: Finding[];
  error?: TaRasterError;
}

export function parseDefinitions(file: GameFile, { encoding }: AssetRules): ParsedFile {
  const findings: Finding[] = [];
  const top = attempt(() => readTdf(file.read(), file.shown, encoding, (finding) => findings.push(finding)));
  if (!(top instanceof TaRasterError)) return { top, findings };
  return { top: { name: '', fields: new Map(), sections: [] }, findings: [unreadableDefinition(top)], error: top };
}

/** A misread name cannot be asked for, and a misread model is not found, so the source as a whole gives the cause. */
export function reportMisreadNames(names: string, findings: readonly Finding[], log: FindingLog): void {
  if (!NOT_ASCII.test(names)) return;
  for (const finding of findings)
    if (finding.rule === 'text-encoding' && finding.severity === 'note') log.report(finding);
}

/** Whether a `;` is missing in this section, so that one of its values holds the next field as well. */
export function spoilsValue({ rule, keys = [] }: Finding, { fields }: TdfKeys): boolean {
  const [lost, spoilt] = keys;
  const value = rule === 'lost-key' && fields.get(spoilt);
  return !!value && value.includes('=') && foldCase(value).includes(lost);
}

/** Whether a file is empty, and so defines nothing. One that masks nothing may have held subjects. */
export function isEmptyDefinition(file: GameFile, context: CatalogContext): boolean {
  if (file.isEmpty && !file.isMask) context.log.markUnread(file.shown);
  return isEmptyText(file, context);
}

/** Unless an empty file hides another, a failed save is the likely cause. */
export function isEmptyText(file: GameFile, { files, rules, log }: CatalogContext): boolean {
  const mayHideUnseen = (): boolean =>
    files.hasVendoredLayer || (rules.buildsOnBaseGame && rules.paletteFiles(files).length === 0);
  if (file.isEmpty && file.hides.length === 0 && !mayHideUnseen()) {
    const problem = 'the file is empty, and hides no file beneath it. Restore it, or remove it.';
    log.report(findingOf('unreadable-file', file.shown, problem, { severity: 'note' }));
  }
  return file.isEmpty;
}

export const unreadableDefinition = (error: TaRasterError): Finding =>
  findingFrom(error, 'unreadable-definition', 'It is left out.', 'error');

const FOLDER = 'objects3d';

/** Bare models go by their path in `objects3d`, without `.3do`. */
export class Models implements Catalog {
  constructor(private readonly context: CatalogContext) {}

  names(layers: readonly Layer[]): string[] {
    for (const extension of FOREIGN_MODELS) {
      const foreign = this.filesOf(layers, extension).map(({ shown }) => shown);
      if (foreign.length > 0) this.context.log.report(unsupportedFiles(foreign));
    }
    return this.files(layers).map(({ path }) => modelName(path));
  }

  /** An empty file that masks nothing, or that is itself the source, is a model, and a damaged one. */
  files(layers: readonly Layer[]): GameFile[] {
    return this.filesOf(layers, '3do').filter((file) => !file.isMask || file.shown === file.layer.name);
  }

  /** A mask or a model of another format answers to its name too, so that loading can say what it is. */
  resolve(name: string): string | undefined {
    const file = this.fileOf(name);
    return file && modelName(file.path);
  }

  blueprint(name: string): Blueprint {
    return bareBlueprint(`${FOLDER}/${name}.3do`);
  }

  /** A typed extension is forgiven. */
  fileOf(name: string): GameFile | undefined {
    const { files } = this.context;
    const typed = name.endsWith('.3do') || isUnsupported(name) ? files.holder(`${FOLDER}/${name}`) : undefined;
    return findModel(files, `${FOLDER}/${name}.3do`) ?? typed;
  }

  private filesOf(layers: readonly Layer[], extension: string): GameFile[] {
    const { files, rules } = this.context;
    const listed = files.list(FOLDER, extension, { subfolders: rules.listsSubfolders });
    return listed.filter(({ layer }) => layers.includes(layer));
  }
}

/** The game path of the model that a definition names. The game puts `.3do` in place of any extension. */
export function modelPath(name: string, { foreignModels }: AssetRules): string {
  const path = `${FOLDER}/${nameKey(name).replaceAll('\\', '/')}`;
  return foreignModels.includes(extensionOf(path)) ? path : `${withoutExtension(path)}.3do`;
}

export function modelName(path: string): string {
  return withoutExtension(path.slice(FOLDER.length + 1));
}

/** The holder of a model's path, even if empty; failing that, a model of the same name in a format that is not read. */
export function findModel(files: GameFiles, path: string): GameFile | undefined {
  const inOtherFormat = (): GameFile | undefined =>
    FOREIGN_MODELS.map((extension) => files.find(`${withoutExtension(path)}.${extension}`)).find(Boolean);
  return files.holder(path) ?? inOtherFormat();
}
