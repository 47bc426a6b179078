import { BARE_MODEL_TRAITS } from '../../model/traits.js';
import type { GameFile } from '../files/game-file.js';
import type { Layer } from '../files/layer.js';
import { withoutExtension } from '../files/names.js';
import { FOREIGN_MODELS, isUnsupported, unsupportedFiles } from '../unsupported.js';
import type { Blueprint, Catalog, CatalogContext } from './catalog.js';

const FOLDER = 'objects3d';

/** Bare models go by their path in `objects3d`, without `.3do`. */
export class Models implements Catalog {
  private readonly context: CatalogContext;

  constructor(context: CatalogContext) {
    this.context = context;
  }

  names(layers: readonly Layer[]): string[] {
    for (const extension of FOREIGN_MODELS) {
      const foreign = this.filesOf(layers, extension).map(({ shown }) => shown);
      if (foreign.length > 0) this.context.journal.report(unsupportedFiles(foreign));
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

  isIn(layer: Layer, name: string): boolean {
    return this.fileOf(name)?.layer === layer;
  }

  blueprint(name: string): Blueprint {
    const labels = { title: '', description: '', side: '' };
    return {
      definition: undefined,
      ...labels,
      model: `${FOLDER}/${name}.3do`,
      traits: BARE_MODEL_TRAITS,
      warnings: [],
    };
  }

  /** A typed extension is forgiven. */
  private fileOf(name: string): GameFile | undefined {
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

export function modelName(path: string): string {
  return withoutExtension(path.slice(FOLDER.length + 1));
}

/** The holder of a model's path, even if empty; failing that, a model of the same name in a format that is not read. */
export function findModel(files: CatalogContext['files'], path: string): GameFile | undefined {
  const inOtherFormat = (): GameFile | undefined =>
    FOREIGN_MODELS.map((extension) => files.find(`${withoutExtension(path)}.${extension}`)).find(Boolean);
  return files.holder(path) ?? inOtherFormat();
}
