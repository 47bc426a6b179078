// Small glTF files as another program would write them.

import { encodePng } from '../../src/formats/png.js';

export const dataUri = (bytes: Uint8Array) => `data:;base64,${Buffer.from(bytes).toString('base64')}`;

/** Looks up, one metre on a side. Its corners run clockwise from above, starting at the far left. */
export const SQUARE = [0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1];
export const WHOLE_IMAGE = [0, 0, 1, 0, 1, 1, 0, 1];

export function imageOf(width: number, height: number, colorAt: (x: number, y: number) => ArrayLike<number>) {
  const pixels = new Uint8Array(width * height * 4).fill(255);
  for (let at = 0; at < width * height; at++) pixels.set(colorAt(at % width, Math.floor(at / width)), at * 4);
  return encodePng({ format: 'rgba', width, height, pixels, warnings: [] });
}

export interface SceneSpec {
  positions?: number[];
  uvs?: number[];
  indices?: number[];
  image?: Uint8Array;
  material?: object;
  /** Accessors of floats, numbered from 3. */
  more?: [type: 'VEC2' | 'VEC3' | 'VEC4' | 'MAT4', values: number[]][];
  /** Laid over the file's top level. */
  json?: object;
}

/** One mesh, by default a square on a node named `plate`. */
export function gltfOf({
  positions = SQUARE,
  uvs = WHOLE_IMAGE,
  indices = [0, 2, 1, 0, 3, 2],
  image,
  material,
  more = [],
  json,
}: SceneSpec = {}) {
  const arrays = [
    Float32Array.from(positions),
    Float32Array.from(uvs),
    Uint32Array.from(indices),
    ...more.map(([, values]) => Float32Array.from(values)),
  ];
  const file = {
    asset: { version: '2.0' },
    nodes: [{ name: 'plate', mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0 }] }],
    materials: [
      { name: 'paint', ...(image && { pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }), ...material },
    ],
    ...(image && { textures: [{ source: 0 }], images: [{ uri: dataUri(image) }] }),
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'VEC3', count: positions.length / 3 },
      { bufferView: 1, componentType: 5126, type: 'VEC2', count: uvs.length / 2 },
      { bufferView: 2, componentType: 5125, type: 'SCALAR', count: indices.length },
      ...more.map(([type, { length }], at) => ({
        bufferView: 3 + at,
        componentType: 5126,
        type,
        count: length / (type === 'MAT4' ? 16 : Number(type[3])),
      })),
    ],
    bufferViews: arrays.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    buffers: arrays.map(({ buffer, byteLength }) => ({ uri: dataUri(new Uint8Array(buffer)), byteLength })),
    ...json,
  };
  return Buffer.from(JSON.stringify(file));
}
