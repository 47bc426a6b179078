import { encode } from 'jpeg-js';
import { exportGltf } from '../../src/gltf/export.js';
import { importGltf } from '../../src/gltf/import.js';
import { readScene } from '../../src/gltf/read/read.js';
import { openStore } from '../../src/host/store.js';
import { drawAny } from './draw.js';
import { BASE_GAME, MOD, PALETTE } from './mod.js';
import type { Random } from './mutate.js';
import { openTree } from './tree.js';

const tank = openTree(MOD).load('tank', { kind: 'unit' });
const exported = (format: 'glb' | 'gltf'): Uint8Array => exportGltf(tank, { team: 0, script: true, format }).bytes;

const dataUri = (bytes: Uint8Array): string => `data:;base64,${Buffer.from(bytes).toString('base64')}`;
const photo = encode({ width: 8, height: 8, data: Buffer.from(Array.from({ length: 256 }, (_, at) => at)) }).data;
const floats = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0.5);

/** All that export never writes: a strip, sparse and quantized values, a matrix, a JPEG and a texture transform. */
const foreign = (image: Uint8Array): object => ({
  asset: { version: '2.0' },
  nodes: [
    { name: 'hull', mesh: 0, children: [1, 2], rotation: [0, 0.6, 0, 0.8], scale: [-1, 2, 1] },
    { mesh: 0, matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1] },
    { name: 'flare', translation: [0, 1, 1] },
  ],
  meshes: [
    {
      primitives: [
        { mode: 5, material: 0, attributes: { POSITION: 0, TEXCOORD_0: 1 } },
        { mode: 6, attributes: { POSITION: 0, COLOR_0: 2 } },
        { mode: 1, attributes: { POSITION: 0 } },
      ],
    },
  ],
  materials: [
    {
      alphaMode: 'BLEND',
      pbrMetallicRoughness: {
        baseColorFactor: [1, 0.5, 1, 0.5],
        baseColorTexture: { index: 0, extensions: { KHR_texture_transform: { scale: [2, 3], rotation: 1 } } },
      },
    },
  ],
  textures: [{ source: 0, sampler: 0 }],
  samplers: [{ wrapS: 33648, wrapT: 33071 }],
  images: [{ uri: dataUri(image) }],
  accessors: [
    {
      ...{ bufferView: 0, componentType: 5126, type: 'VEC3', count: 4 },
      sparse: { count: 1, indices: { bufferView: 0, componentType: 5121 }, values: { bufferView: 0 } },
    },
    { bufferView: 0, componentType: 5126, type: 'VEC2', count: 4 },
    { bufferView: 0, componentType: 5121, normalized: true, type: 'VEC4', count: 4 },
  ],
  bufferViews: [{ buffer: 0, byteLength: 48, byteStride: 12 }],
  buffers: [{ uri: dataUri(new Uint8Array(floats.buffer)), byteLength: 48 }],
});

const textOf = (json: object): Uint8Array => Buffer.from(JSON.stringify(json, null, 1));

export const GLB = { exported: exported('glb'), jpeg: photo };
export const GLTF = { embedded: exported('gltf'), foreign: textOf(foreign(photo)) };

const game = openTree(BASE_GAME);

/** The seed `jpeg` is an image alone, so that it gets all of the damage. */
export async function useGltf(bytes: Uint8Array, random: Random): Promise<void> {
  const file = bytes[0] === 0xff ? textOf(foreign(bytes)) : bytes;
  const gltf = { name: 'thing.glb', bytes: file, locate: () => () => new Uint8Array() };
  const { files } = importGltf(await readScene(gltf), { name: 'thing', scale: 1, game });
  drawAny(openStore(files, { palette: PALETTE }), random);
}
