// Reads a .glb or .gltf through glTF-Transform, which only this folder loads.

import { type Document, type GLTF, type JSONDocument, Logger, PlatformIO } from '@gltf-transform/core';
import { fileError, TaRasterError } from '../../diagnostics/error.js';
import { checkLimit } from '../../diagnostics/limits.js';
import { ByteReader } from '../../formats/bytes.js';
import type { GltfScene, Image } from '../scene.js';
import { checkData, checkStructure, checkVersion, damaged } from './check.js';
import { extensionNotices, HONOURED } from './extensions.js';
import { MaterialReader } from './materials.js';
import { NodeReader } from './nodes.js';

export interface GltfFile {
  /** As shown to users. */
  name: string;
  bytes: Uint8Array;
  /** Throws unless the file may refer to this URI. Gives the way to read what it leads to. */
  locate(uri: string): () => Uint8Array;
}

/** Stands for the image of a texture that has one only in an extension. */
const NO_IMAGE = 'data:,';

export async function readScene({ name: file, bytes, locate }: GltfFile): Promise<GltfScene> {
  checkContainer(bytes, file);
  const io = new SingleFileIO(bytes).setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(HONOURED);
  const parsed = await refusing(file, 'this is not a glTF file, or its JSON is damaged', () => io.readAsJSON(''));
  const { json, resources } = parsed;
  checkVersion(json, file);
  const notices = extensionNotices(json, file);
  checkStructure(json, file);

  checkLimit('gltfFiles', io.uris.size, file);
  // Also those that are never read, so that what is refused does not depend on what a face happens to show.
  const unread = new Map([...io.uris].map((uri) => [uri, locate(uri)]));
  let byteCount = bytes.length;
  const resource = (uri: string): Uint8Array => {
    const read = unread.get(uri);
    if (read) {
      unread.delete(uri);
      resources[uri] = read() as Uint8Array<ArrayBuffer>;
      byteCount += resources[uri].length;
      checkLimit('gltfBytes', byteCount, file);
    }
    return resources[uri];
  };
  for (const { uri } of json.buffers ?? []) if (uri) resource(uri);
  checkData(parsed, file);

  if ((json.scenes?.length ?? 0) > 1) notices.push(['change', 'all scenes but the default one were left out.']);
  const document: Document = await refusing(file, 'its parts do not fit together', () =>
    io.readJSON(forLibrary(parsed)),
  );
  const textures = document.getRoot().listTextures();
  const imageAt = (index: number): Image => {
    const definition = json.images?.[index];
    if (!definition) {
      throw fileError('unsupported', file, 'a texture has no PNG or JPEG image. Export it without WebP, AVIF or KTX.');
    }
    const { name, uri = '' } = definition;
    if (io.uris.has(uri)) return { name: name || uri, bytes: resource(uri) };
    return { name: name || `#${index}`, bytes: textures[index].getImage() ?? new Uint8Array() };
  };
  const materials = new MaterialReader(document, imageAt);
  const scene = new NodeReader(document, json, materials, file).read();
  return { file, nodes: scene.nodes, notices: [...scene.notices, ...materials.notices(), ...notices] };
}

/** Gives the library the file itself, and only notes the others. It would read all of them, whatever their size. */
class SingleFileIO extends PlatformIO {
  readonly uris = new Set<string>();

  constructor(private readonly bytes: Uint8Array) {
    super();
  }

  protected readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: 'text'): Promise<string>;
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    // A copy, since the library reads the header as aligned words.
    if (uri === '') return new Uint8Array(this.bytes);
    this.uris.add(uri);
    return new Uint8Array();
  }

  protected resolve(_: string, uri: string): string {
    return uri;
  }

  protected dirname(): string {
    return '';
  }
}

/** The library's errors have no type to tell them apart by. */
async function refusing<T>(file: string, problem: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof TaRasterError ? error : damaged(file, problem);
  }
}

function checkContainer(bytes: Uint8Array, file: string): void {
  checkLimit('gltfBytes', bytes.length, file);
  const reader = new ByteReader(bytes, file);
  if (bytes.length === 0) throw reader.malformed('the file is empty. Export it again.');
  if (bytes.length >= 4 && reader.text(0, 4) === 'glTF') {
    reader.require(0, 12, 'the header');
    if (reader.i32(4) !== 2) throw fileError('unsupported', file, 'only glTF 2.0 is read. Export it as that.');
    reader.require(0, reader.view.getUint32(8, true), 'the data');
  } else if (reader.text(0, Math.min(bytes.length, 24)) === 'version https://git-lfs.') {
    throw reader.malformed('it is a Git LFS pointer. Run "git lfs pull".');
  }
}

/** The same file, without what the library would refuse or misread though it is valid. */
function forLibrary({ json, resources }: JSONDocument): JSONDocument {
  const images = json.images ?? [];
  const scene = json.scenes?.[json.scene ?? 0];
  const fromStart = <Part extends object>(part: Part): Part => ({ byteOffset: 0, ...part });
  const changes: Partial<GLTF.IGLTF> = {
    asset: { version: '2.0' },
    extensionsUsed: HONOURED.map(({ EXTENSION_NAME }) => EXTENSION_NAME),
    extensionsRequired: [],
    scenes: scene && [scene],
    scene: undefined,
    images: [...images, { uri: NO_IMAGE }],
    textures: json.textures?.map((texture) => ({ source: images.length, ...texture })),
    // It would take the accessor's own offset for a missing one.
    accessors: json.accessors?.map(({ sparse, ...accessor }) => ({
      ...accessor,
      sparse: sparse && { ...sparse, indices: fromStart(sparse.indices), values: fromStart(sparse.values) },
    })),
  };
  return { json: { ...json, ...changes }, resources };
}
