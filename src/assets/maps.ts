// The catalogs of maps and of scenes, which go by the names of their files.

import type { Finding } from '../diagnostics/finding.js';
import { NO_OTA, type Ota, readOta } from '../formats/ota.js';
import { type Blueprint, bareBlueprint, type Catalog, type CatalogContext } from './catalog.js';
import type { GameFile } from './game-files.js';
import type { Layer } from './layers.js';
import { stemOf } from './names.js';

const CONFIG_NAME = 'ta-raster';

/** The keys of an OTA that a picture or its labels would show the loss of. */
const USED_KEY = /^([xyz]pos|unitname|featurename|angle|player|specialwhat|missionname|missiondescription|numplayers)$/;

/** A subject for each file of one type in a folder. Its blueprint's `model` is that file. */
class FileCatalog implements Catalog {
  constructor(
    protected readonly context: CatalogContext,
    private readonly folder: string,
    private readonly extension: string,
  ) {}

  names(layers: readonly Layer[]): string[] {
    const files = this.context.files.list(this.folder, this.extension);
    return files.flatMap(({ path, layer }) =>
      layers.includes(layer) && this.fileOf(stemOf(path))?.path === path ? stemOf(path) : [],
    );
  }

  resolve(name: string): string | undefined {
    const file = this.fileOf(name);
    return file && stemOf(file.path);
  }

  /** An empty file that masks nothing is a damaged one. */
  fileOf(name: string): GameFile | undefined {
    const file = this.context.files.holder(`${this.folder}/${name}.${this.extension}`);
    return file?.isMask ? undefined : file;
  }

  blueprint(name: string): Blueprint {
    return bareBlueprint(`${this.folder}/${name}.${this.extension}`);
  }
}

export class Scenes extends FileCatalog {
  constructor(context: CatalogContext) {
    super(context, 'scenes', 'json');
  }

  /** A config file may lie among them. */
  override fileOf(name: string): GameFile | undefined {
    return name === CONFIG_NAME ? undefined : super.fileOf(name);
  }
}

export class Maps extends FileCatalog {
  constructor(context: CatalogContext) {
    super(context, 'maps', 'tnt');
  }

  /** A typed extension is forgiven. */
  override fileOf(name: string): GameFile | undefined {
    return super.fileOf(name) ?? super.fileOf(name.replace(/\.(tnt|ota)$/, ''));
  }

  /** Without an OTA that can be read, a map is its terrain alone. */
  override blueprint(name: string): Blueprint & { ota: Ota } {
    const { files } = this.context;
    const path = `maps/${name}.ota`;
    const warnings: Finding[] = [];
    const report = (finding: Finding): void => {
      if (finding.rule !== 'lost-key' || finding.keys?.some((key) => USED_KEY.test(key))) warnings.push(finding);
    };
    const ota = files.readOptional(path, report, (bytes, file) => readOta(bytes, file, report)) ?? NO_OTA;
    return {
      ...super.blueprint(name),
      definition: files.find(path),
      fields: ota.header,
      title: ota.header.get('missionname') ?? '',
      description: ota.header.get('missiondescription') ?? '',
      warnings,
      ota,
    };
  }
}
