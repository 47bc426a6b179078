import { type Kind, MODEL_KINDS } from '../../assets/kinds.js';
import type { Layer, Mount } from '../../assets/layers.js';
import type { Palette } from '../../assets/palettes.js';
import type { SelectOptions } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { PaletteFile } from '../../formats/palette.js';
import type { Engine } from '../../model/engines.js';

/** The data of `inspect --json` for a source. Programs read these fields, so none may be renamed. */
export interface SourceDescription {
  source: string;
  engine: Engine;
  /** From the top down. */
  layers: LayerDescription[];
  palette: {
    origin: Palette['origin'];
    file: string | null;
    form: PaletteFile['form'] | null;
    /** The files of the lookup tables; null for one that is computed. */
    shadeTable: string | null;
    blendTable: string | null;
  };
  /** By kind: the names, and how many there are with those of the layers beneath. */
  subjects: Partial<Record<Kind, { names: string[]; count: number; inAllLayers: number }>>;
  /** Of all layers. The files are in search order. */
  textures: { count: number; files: string[] };
  warnings: Finding[];
}

export interface LayerDescription extends Pick<Layer, 'name' | 'form' | 'isBase'> {
  /** In the order in which the engine looks for a file. `files` is known for archives. */
  mounts: (Pick<Mount, 'name' | 'format'> & { files: number | null; nestedIn: string | null })[];
}

export function describeSource(store: AssetStore, { kind: only, allLayers }: SelectOptions = {}): SourceDescription {
  const { layers, engine, palette, textures } = store;
  const table = (extension: string): string | null =>
    palette.sources.find(({ path }) => path.endsWith(extension))?.shown ?? null;
  const subjects: SourceDescription['subjects'] = {};
  for (const kind of only ? [only] : MODEL_KINDS) {
    const names = store.list({ kind, allLayers });
    subjects[kind] = { names, count: names.length, inAllLayers: store.list({ kind, allLayers: true }).length };
  }
  return {
    source: layers[0].name,
    engine,
    layers: layers.map(describeLayer),
    palette: {
      origin: palette.origin,
      file: palette.file?.shown ?? null,
      form: palette.file?.form ?? null,
      shadeTable: table('.shd'),
      blendTable: table('.alp'),
    },
    subjects,
    textures: { count: textures.names().length, files: textures.files().map(({ shown }) => shown) },
    warnings: [...store.warnings, ...textures.faults()],
  };
}

function describeLayer({ name, form, isBase, mounts }: Layer): LayerDescription {
  return {
    name,
    form,
    isBase,
    mounts: mounts.map((mount) => ({
      name: mount.name,
      format: mount.format,
      files: mount.fileCount ?? null,
      nestedIn: mount.nestedIn ?? null,
    })),
  };
}
