// Opens dropped files as a store.

import { openMap } from '../../../assets/folder.js';
import { extensionOf, nameKey, stemOf } from '../../../assets/names.js';
import type { SubjectName } from '../../../assets/select.js';
import { AssetStore } from '../../../assets/store.js';
import { attempt, fileError, TaRasterError } from '../../../diagnostics/error.js';
import { checkLimit } from '../../../diagnostics/limits.js';
import { readPoseFile } from '../../../formats/pose-file.js';
import { importGltf } from '../../../gltf/import.js';
import { readScene } from '../../../gltf/read/read.js';
import type { Look } from '../../../look/look.js';
import type { Engine } from '../../../model/engines.js';
import { CONFIG_FILE, isConfig, layersOf } from './arguments.js';
import { bytesOf, DroppedFiles } from './file-system.js';
import type { Given, Item } from './messages.js';

/** As `serve` would have been given them. Paths are those of `files`. */
export interface Arguments {
  files: DroppedFiles;
  source: string;
  options: { game: string[]; palette?: string; engine?: Engine };
  /** The path of a config file. */
  config: string | undefined;
  scene: SubjectName | undefined;
  look: Look;
}

export function argumentsOf({ mod, game, engine, lookFiles }: Given): Arguments {
  const files = new DroppedFiles();
  const paths = new Map<Item, string>();
  const pathOf = (item: Item): string => paths.get(item) ?? (paths.set(item, files.add(item)).get(item) as string);
  const layers = [...layersOf(mod, 'mod'), ...layersOf(game, 'game')];
  // A scene on a plain needs no other source.
  const [source, ...beneath] = (layers.length > 0 ? layers : [{ name: 'mod', contents: new Map() }]).map(pathOf);
  const loose = [...mod, ...game].filter((item) => item.contents instanceof File);
  for (const item of loose) pathOf(item);
  const ofType = (extension: string): Item[] => loose.filter(({ name }) => extensionOf(name) === extension);
  const [palette] = ofType('pal').map(pathOf);
  const [scene] = ofType('json')
    .filter((item) => !isConfig(item) && !isPose(item))
    .map(pathOf);
  const named = Object.entries(lookFiles).map(([option, file]) => [
    option,
    pathOf({ name: file.name, contents: file }),
  ]);
  return {
    files,
    source,
    options: { game: beneath, palette, engine },
    config: [...loose.filter(isConfig).map(pathOf), `${source}/${CONFIG_FILE}`].find((path) => files.has(path)),
    scene: scene === undefined ? undefined : { name: stemOf(nameKey(scene)), kind: 'scene', path: scene },
    look: Object.fromEntries(named),
  };
}

/** A scene's poses are dropped with it. */
const isPose = ({ name, contents }: Item): boolean =>
  !(attempt(() => readPoseFile(bytesOf(contents as File, name), name)) instanceof TaRasterError);

export async function storeOpener({ files, source, options }: Arguments): Promise<() => AssetStore> {
  if (!['glb', 'gltf'].includes(extensionOf(source))) return () => AssetStore.open(source, options, () => files);
  const entry = files.open(source);
  if ('size' in entry) checkLimit('gltfBytes', entry.size(), source);
  const locate = (uri: string): (() => Uint8Array) => {
    if (/^https?:/i.test(uri))
      throw fileError('unsupported', source, `it refers to ${uri}. Export it as .glb, which holds everything.`);
    return files.peek(uri.replace(/(%[\da-f]{2})+/gi, (escaped) => new URLSearchParams(`=${escaped}`).get('') ?? ''))
      .read;
  };
  const scene = await readScene({ name: source, bytes: files.peek(source).read(), locate });
  const name = stemOf(nameKey(source)).replace(/^\./, '_');
  return () =>
    AssetStore.open(source, options, (log) => {
      const imported = importGltf(scene, { name, scale: 1, game: AssetStore.open(new Map(), options, () => files) });
      for (const finding of imported.findings) log.report(finding);
      files.standIns.set(source, openMap(imported.files, source));
      return files;
    });
}
