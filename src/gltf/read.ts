// Reads the scene of a .glb or .gltf. glTF-Transform reads only asynchronously, which `openAssets` cannot wait for,
// and it allocates whatever a file claims. So this checks each number, and takes values straight from the buffers.

import { fromBase64 } from '@exodus/bytes/base64.js';
import { fileError, type TaRasterError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { ByteReader } from '../formats/bytes.js';
import type { Vector } from '../model/vector.js';
import { REST_ANIMATION, type Tag, tagFromUvs, type Uv } from './conventions.js';
import { type Basis, IDENTITY, length, times } from './vectors.js';

export interface GltfFile {
  /** As shown to users. */
  name: string;
  bytes: Uint8Array;
  /** Throws unless it may refer to this path, which is already decoded. Gives the way to read that file. */
  locate(path: string): () => Uint8Array;
}

interface GltfScene {
  nodes: SceneNode[];
  unused: Set<Unused>;
}

/** A feature of the file that a 3DO has no place for. */
export type Unused = 'animations' | 'skins' | 'shape keys' | 'cameras and lights' | 'other scenes' | 'instances';

export interface SceneNode {
  name: string;
  translation: Vector;
  basis: Basis;
  /** The basis without its rotation. */
  unturned: Basis;
  /** Whether this part of its transform is as in a key of some animation, and not as in the rest pose. */
  isPosed(path: 'translation' | 'rotation'): boolean;
  /** Such a mesh is in the space of the scene, whatever its node's transform. */
  skinned: boolean;
  /** Anticlockwise. */
  triangles: Triangle[];
  /** Those of points and lines. */
  looseVertices: Vector[];
  children: SceneNode[];
}

export interface Triangle {
  corners: Corner[];
  material: Material;
}

export interface Corner {
  position: Vector;
  /** On the material's image. */
  uv: Uv;
  /** Linear. */
  color: Vector | undefined;
  tag: Tag | undefined;
}

export interface Material {
  name: string;
  /** Linear. It multiplies the image. */
  color: Vector;
  /** Linear, and added to the rest. */
  glow: Vector;
  /** Undefined if the material is opaque, whatever its image's alpha. */
  alpha: number | undefined;
  doubleSided: boolean;
  texture: { image: Image; wrap: Wrap[]; uvSet: number; mapUv(uv: Uv): Uv } | undefined;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

export interface Image {
  name: string;
  read(): Uint8Array;
}

type Json = Partial<Record<string, unknown>>;

interface Accessor {
  count: number;
  at(index: number): number[];
}

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const AGAIN = 'Export it again.';

/** By `componentType`: the bytes, the value that stands for 1, and how to read one. */
const COMPONENTS = new Map<unknown, [number, number, (view: DataView, at: number) => number]>([
  [5120, [1, 127, (view, at) => view.getInt8(at)]],
  [5121, [1, 255, (view, at) => view.getUint8(at)]],
  [5122, [2, 32767, (view, at) => view.getInt16(at, true)]],
  [5123, [2, 65535, (view, at) => view.getUint16(at, true)]],
  [5125, [4, 1, (view, at) => view.getUint32(at, true)]],
  [5126, [4, 1, (view, at) => view.getFloat32(at, true)]],
]);
const WIDTHS = new Map<unknown, number>(Object.entries({ SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 }));
const WRAPS = new Map<unknown, Wrap>([
  [33071, 'clamp'],
  [33648, 'mirror'],
]);
const [TRIANGLES, STRIP, FAN] = [4, 5, 6];
const KEY_SLACK = 1e-5;
/** Far more than an exported unit has. The rest are not looked at. */
const MOST_KEYS = 2 ** 21;
const HARMLESS_EXTENSION = /^KHR_(materials_\w+|texture_transform|mesh_quantization|lights_punctual)$/;

export function readScene(file: GltfFile): GltfScene {
  return new SceneReader(file).read();
}

/** The program that wrote the file, as far as it says. */
export function generatorOf(file: string, bytes: Uint8Array): unknown {
  return objectIn(unpack(file, bytes).json.asset).generator;
}

const objectIn = (value: unknown): Json => (typeof value === 'object' && value !== null ? (value as Json) : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textIn = (value: unknown): string => (typeof value === 'string' ? value.slice(0, 1024) : '');

function unpack(file: string, bytes: Uint8Array): { json: Json; binary: Uint8Array | undefined } {
  checkLimit('gltfBytes', bytes.length, file);
  const reader = new ByteReader(bytes, file);
  if (bytes.length === 0) throw reader.malformed(`the file is empty. ${AGAIN}`);
  const chunks = new Map<number, Uint8Array>();
  const isBinary = bytes.length >= 4 && reader.i32(0) === GLB_MAGIC;
  if (isBinary) {
    reader.require(0, 12, 'the header');
    if (reader.i32(4) !== 2) throw fileError('unsupported', file, 'only glTF 2.0 is read. Export it as that.');
    const end = reader.view.getUint32(8, true);
    reader.require(0, end, 'the data');
    for (let at = 12, count = 0; at < end && count < 2; count++) {
      reader.require(at, 8, 'a chunk');
      const size = reader.view.getUint32(at, true);
      reader.require(at + 8, size, 'a chunk');
      chunks.set(reader.i32(at + 4), bytes.subarray(at + 8, at + 8 + size));
      at += 8 + size;
    }
  }
  try {
    const json = objectIn(JSON.parse(new TextDecoder().decode(isBinary ? chunks.get(JSON_CHUNK) : bytes)));
    return { json, binary: chunks.get(BINARY_CHUNK) };
  } catch {
    throw reader.malformed(`this is not a glTF file, or its JSON is damaged. ${AGAIN}`);
  }
}

class SceneReader {
  private readonly json: Json;
  private readonly binary: Uint8Array | undefined;
  private readonly unused = new Set<Unused>();
  private readonly visited = new Set<Json>();
  private readonly made = new Map<unknown, unknown>();
  private bytesRead: number;
  private triangleCount = 0;
  private keysLeft = MOST_KEYS;

  constructor(private readonly file: GltfFile) {
    ({ json: this.json, binary: this.binary } = unpack(file.name, file.bytes));
    this.bytesRead = file.bytes.length;
  }

  read(): GltfScene {
    const { json, unused, file } = this;
    if (!textIn(objectIn(json.asset).version).startsWith('2.')) {
      throw fileError('unsupported', file.name, 'it does not say that it is glTF 2.0, which is the only version read.');
    }
    for (const extension of listIn(json.extensionsRequired).map(textIn)) {
      if (HARMLESS_EXTENSION.test(extension)) continue;
      const advice = 'Export it without compression, and with PNG or JPEG images.';
      throw fileError('unsupported', file.name, `it needs the extension ${extension}, which is not read. ${advice}`);
    }
    // Also those that are never read, so that what is refused does not depend on what a face happens to show.
    const resources = [...listIn(json.buffers), ...listIn(json.images)].map((each) => textIn(objectIn(each).uri));
    const paths = resources.filter((uri) => uri !== '' && !/^data:/i.test(uri));
    checkLimit('gltfFiles', paths.length, file.name);
    for (const uri of paths) this.locate(uri);
    if (listIn(json.animations).length > 0) unused.add('animations');
    if (listIn(json.scenes).length > 1) unused.add('other scenes');
    return { nodes: this.topNodes().flatMap((index) => this.node(index, 1)), unused };
  }

  private topNodes(): unknown[] {
    const { scenes, scene = 0, nodes } = this.json;
    if (listIn(scenes).length > 0) return listIn(this.item('scenes', scene).nodes);
    const children = new Set(listIn(nodes).flatMap((node) => listIn(objectIn(node).children)));
    return [...listIn(nodes).keys()].filter((index) => !children.has(index));
  }

  private node(index: unknown, depth: number): SceneNode[] {
    const node = this.item('nodes', index);
    if (this.visited.has(node)) throw this.damaged(`node ${index} is linked twice, so the nodes do not form a tree`);
    this.visited.add(node);
    checkLimit('pieces', this.visited.size, this.file.name);
    checkLimit('pieceDepth', depth, this.file.name);
    const extensions = objectIn(node.extensions);
    const children = listIn(node.children).flatMap((child) => this.node(child, depth + 1));
    if (node.camera !== undefined || extensions.KHR_lights_punctual) {
      this.unused.add('cameras and lights');
      if (node.mesh === undefined && children.length === 0) return [];
    }
    if (extensions.EXT_mesh_gpu_instancing) this.unused.add('instances');
    const skinned = node.skin !== undefined;
    if (skinned) this.unused.add('skins');
    const name = textIn(node.name);
    const isPosed: SceneNode['isPosed'] = (path) => this.isPosed(index, path);
    const made: SceneNode = {
      name,
      ...this.placeOf(node),
      isPosed,
      skinned,
      triangles: [],
      looseVertices: [],
      children,
    };
    if (node.mesh !== undefined) {
      for (const primitive of listIn(this.item('meshes', node.mesh).primitives)) this.add(objectIn(primitive), made);
    }
    return [made];
  }

  private placeOf(node: Json): Pick<SceneNode, 'translation' | 'basis' | 'unturned'> {
    if (node.matrix !== undefined) {
      const matrix = this.numbers(node.matrix, Array(16).fill(0));
      const [a, b, c, translation] = [0, 4, 8, 12].map((at) => vectorOf(matrix.slice(at)));
      return { translation, basis: [a, b, c], unturned: [a, b, c] };
    }
    const quaternion = this.numbers(node.rotation, [0, 0, 0, 1]);
    const [x, y, z, w] = quaternion.map((part) => part / (Math.hypot(...quaternion) || 1));
    const scale = this.numbers(node.scale, [1, 1, 1]);
    const basis: Basis = [
      times([1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)], scale[0]),
      times([2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)], scale[1]),
      times([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)], scale[2]),
    ];
    const unturned: Basis = [times(IDENTITY[0], scale[0]), times(IDENTITY[1], scale[1]), times(IDENTITY[2], scale[2])];
    return { translation: vectorOf(this.numbers(node.translation, [0, 0, 0])), basis, unturned };
  }

  private isPosed(index: unknown, path: 'translation' | 'rotation'): boolean {
    const value = this.numbers(this.item('nodes', index)[path], path === 'rotation' ? [0, 0, 0, 1] : [0, 0, 0]);
    const forms = path === 'rotation' ? [value, value.map((part) => -part)] : [value];
    const hasValue = (output: unknown): boolean => {
      const keys = this.accessor(output, value.length);
      for (let at = 0; at < keys.count && this.keysLeft-- > 0; at++) {
        const key = keys.at(at);
        if (forms.some((form) => form.every((part, i) => Math.abs(part - key[i]) < KEY_SLACK))) return true;
      }
      return false;
    };
    const [atRest, others] = [true, false].map((isRest) => this.keys().get(`${index} ${path} ${isRest}`) ?? []);
    return !atRest.some(hasValue) && others.some(hasValue);
  }

  /** The accessors of the animations' values, by node, property, and whether the animation is the rest pose. */
  private keys(): Map<string, unknown[]> {
    return this.once(this.json, () => {
      const keys = new Map<string, unknown[]>();
      for (const { name, channels, samplers } of listIn(this.json.animations).map(objectIn)) {
        // Blender may add the object's name, or a number.
        const isRest = textIn(name).split(/[_.]/)[0] === REST_ANIMATION;
        for (const { target, sampler } of listIn(channels).map(objectIn)) {
          const { node, path } = objectIn(target);
          const key = `${this.whole(node, Number.MAX_SAFE_INTEGER)} ${textIn(path)} ${isRest}`;
          const { output } = objectIn(listIn(samplers)[this.whole(sampler)]);
          if (!keys.get(key)?.push(output)) keys.set(key, [output]);
        }
      }
      return keys;
    });
  }

  private add(primitive: Json, { triangles, looseVertices }: SceneNode): void {
    const attributes = objectIn(primitive.attributes);
    const optional = (index: unknown, width: number): Accessor | undefined =>
      index === undefined ? undefined : this.accessor(index, width);
    const positions = optional(attributes.POSITION, 3);
    this.spend(1);
    if (!positions) return;
    if (listIn(primitive.targets).length > 0) this.unused.add('shape keys');
    const indices = optional(primitive.indices, 1);
    const { count } = indices ?? positions;
    const vertexAt = (at: number): number => indices?.at(at)[0] ?? at;
    const mode = this.whole(primitive.mode, TRIANGLES);
    if (mode > FAN) throw this.damaged(`a mesh has the unknown mode ${mode}`);
    this.spend(mode === TRIANGLES ? Math.floor(count / 3) : count);
    if (mode < TRIANGLES) {
      for (let at = 0; at < count; at++) looseVertices.push(vectorOf(positions.at(vertexAt(at))));
      return;
    }

    const material = this.material(primitive.material);
    const uvs = material.texture && optional(attributes[`TEXCOORD_${material.texture.uvSet}`], 2);
    const colors = optional(attributes.COLOR_0, 3);
    const [tags, words] = [optional(attributes.TEXCOORD_1, 2), optional(attributes.TEXCOORD_2, 2)];
    const known = new Map<number, Corner>();
    const cornerAt = (at: number): Corner => {
      const vertex = vertexAt(at);
      const corner = known.get(vertex) ?? {
        position: vectorOf(positions.at(vertex)),
        uv: (uvs && material.texture?.mapUv(uvOf(uvs.at(vertex)))) ?? [0, 0],
        color: colors && vectorOf(colors.at(vertex)),
        tag: tags && words && tagFromUvs(uvOf(tags.at(vertex)), uvOf(words.at(vertex))),
      };
      known.set(vertex, corner);
      return corner;
    };
    for (let at = 0; at + 2 < count; at += mode === TRIANGLES ? 3 : 1) {
      const first = mode === FAN ? [0, at + 1] : mode === STRIP && at % 2 === 1 ? [at + 1, at] : [at, at + 1];
      triangles.push({ corners: [...first, at + 2].map(cornerAt), material });
    }
  }

  /** A mesh counts once for each node that shows it. */
  private spend(triangles: number): void {
    this.triangleCount += triangles;
    checkLimit('gltfTriangles', this.triangleCount, this.file.name);
  }

  private material(index: unknown): Material {
    const json = index === undefined ? undefined : this.item('materials', index);
    return this.once(json, (): Material => {
      const { name, pbrMetallicRoughness, emissiveFactor, emissiveTexture, alphaMode, alphaCutoff, doubleSided } =
        json ?? {};
      const { baseColorFactor, baseColorTexture } = objectIn(pbrMetallicRoughness);
      const color = this.numbers(baseColorFactor, [1, 1, 1, 1]);
      const glow = vectorOf(this.numbers(emissiveFactor, [0, 0, 0]));
      const onlyGlows = !baseColorTexture && emissiveTexture !== undefined && length(glow) > 0;
      const isCut = color[3] < (typeof alphaCutoff === 'number' ? alphaCutoff : 0.5);
      return {
        name: textIn(name),
        color: onlyGlows ? glow : vectorOf(color),
        glow: emissiveTexture ? [0, 0, 0] : glow,
        alpha: alphaMode === 'BLEND' ? color[3] : alphaMode === 'MASK' ? Number(!isCut) : undefined,
        doubleSided: doubleSided === true,
        texture:
          baseColorTexture || onlyGlows ? this.texture(objectIn(baseColorTexture || emissiveTexture)) : undefined,
      };
    });
  }

  private texture(info: Json): Material['texture'] {
    const { source, sampler } = this.item('textures', info.index);
    const { wrapS, wrapT } = sampler === undefined ? ({} as Json) : this.item('samplers', sampler);
    const change = objectIn(objectIn(info.extensions).KHR_texture_transform);
    const [offset, scale] = [this.numbers(change.offset, [0, 0]), this.numbers(change.scale, [1, 1])];
    const [angle] = this.numbers([change.rotation ?? 0], [0]);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const json = this.item('images', source);
    const image = this.once(json, () => ({
      name: textIn(json.name) || (textIn(json.uri).startsWith('data:') ? '' : textIn(json.uri)) || `${source}`,
      read: () => (json.uri === undefined ? this.view(json.bufferView) : this.resource(json.uri)),
    }));
    return {
      image,
      wrap: [wrapS, wrapT].map((mode) => WRAPS.get(mode) ?? 'repeat'),
      uvSet: this.whole(change.texCoord ?? info.texCoord, 0),
      mapUv: ([u, v]) => [
        offset[0] + cos * u * scale[0] + sin * v * scale[1],
        offset[1] - sin * u * scale[0] + cos * v * scale[1],
      ],
    };
  }

  private accessor(index: unknown, leastWidth: number): Accessor {
    const json = this.item('accessors', index);
    const width = WIDTHS.get(json.type) ?? 0;
    if (width < leastWidth) throw this.damaged(`accessor ${index} is of the wrong type`);
    return this.once(json, (): Accessor => {
      const count = this.whole(json.count);
      const dense = json.bufferView === undefined ? () => Array(width).fill(0) : this.elements(json, width, count);
      const sparse = new Map<number, number[]>();
      if (json.sparse) {
        const { count: listed, indices, values } = objectIn(json.sparse);
        const changed = this.whole(listed);
        this.spend(Math.floor(changed / 3));
        const indexAt = this.elements(objectIn(indices), 1, changed);
        const valueAt = this.elements({ ...json, byteOffset: 0, ...objectIn(values) }, width, changed);
        for (let at = 0; at < changed; at++) sparse.set(indexAt(at)[0], valueAt(at));
      }
      const at = (element: number): number[] => {
        if (!Number.isInteger(element) || element < 0 || element >= count) {
          throw this.damaged(`a face names vertex ${element}, and accessor ${index} has ${count}`);
        }
        const values = sparse.get(element) ?? dense(element);
        if (!values.every(Number.isFinite)) throw this.damaged(`accessor ${index} holds a value that is not a number`);
        return values;
      };
      return { count, at };
    });
  }

  private elements(json: Json, width: number, count: number): (index: number) => number[] {
    const component = COMPONENTS.get(json.componentType);
    if (!component) throw this.damaged('an accessor has an unknown component type');
    const [size, one, read] = component;
    const bytes = this.view(json.bufferView);
    const stride = this.whole(this.item('bufferViews', json.bufferView).byteStride, 0) || size * width;
    const start = this.whole(json.byteOffset, 0);
    if (start + (count - 1) * stride + size * width > bytes.length) {
      throw this.damaged('an accessor runs past the end of its data');
    }
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const parts = [...Array(width).keys()];
    return (index) => parts.map((i) => read(view, start + index * stride + i * size) / (json.normalized ? one : 1));
  }

  private view(index: unknown): Uint8Array {
    const { buffer, byteOffset, byteLength } = this.item('bufferViews', index);
    const { uri } = this.item('buffers', buffer);
    const bytes = uri === undefined ? this.binary : this.resource(uri);
    const start = this.whole(byteOffset, 0);
    const end = start + this.whole(byteLength);
    if (!bytes || end > bytes.length) throw this.damaged(`buffer view ${index} runs past the end of its buffer`);
    return bytes.subarray(start, end);
  }

  private resource(uri: unknown): Uint8Array {
    if (typeof uri !== 'string') throw this.damaged('a URI is not text');
    return this.once(uri, () => {
      const header = /^data:[^,]*;base64,/i.exec(uri)?.[0];
      if (header) return this.decoding('its embedded data', () => fromBase64(uri.slice(header.length)));
      const bytes = this.locate(uri)();
      this.bytesRead += bytes.length;
      checkLimit('gltfBytes', this.bytesRead, this.file.name);
      return bytes;
    });
  }

  private locate(uri: string): () => Uint8Array {
    return this.file.locate(this.decoding('a URI', () => decodeURIComponent(uri)));
  }

  private decoding<T>(what: string, decode: () => T): T {
    try {
      return decode();
    } catch {
      throw this.damaged(`${what} cannot be decoded`);
    }
  }

  /** Each key is asked for with one type only: a URI, or an object of the JSON. */
  private once<T>(key: unknown, make: () => T): T {
    if (!this.made.has(key)) this.made.set(key, make());
    return this.made.get(key) as T;
  }

  private item(list: string, index: unknown): Json {
    const item = listIn(this.json[list])[this.whole(index)];
    if (typeof item !== 'object' || item === null) throw this.damaged(`its ${list} have no entry ${index}`);
    return item as Json;
  }

  private whole(value: unknown, otherwise?: number): number {
    const number = value ?? otherwise;
    if (typeof number === 'number' && Number.isSafeInteger(number) && number >= 0) return number;
    throw this.damaged('an index, a count or an offset is missing, or is not a whole number');
  }

  private numbers(value: unknown, otherwise: number[]): number[] {
    const list = listIn(value ?? otherwise);
    const isSound = (each: unknown): each is number => typeof each === 'number' && Math.abs(each) < 1e30;
    if (list.length === otherwise.length && list.every(isSound)) return list;
    throw this.damaged(`a transform or a colour is not a list of ${otherwise.length} numbers`);
  }

  private damaged(problem: string): TaRasterError {
    return fileError('malformed', this.file.name, `${problem}. The file is damaged. ${AGAIN}`);
  }
}

const vectorOf = ([x, y, z]: readonly number[]): Vector => [x, y, z];
const uvOf = ([u, v]: readonly number[]): Uv => [u, v];
