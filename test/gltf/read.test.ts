// The glTF specification and its extensions: each part is honoured, reported as lost, or refused.

import { describe, expect, test } from 'vitest';
import { toLinear } from '../../src/gltf/conventions.js';
import { MIDDLES, made, QUARTER_COLORS, quartered, rgbOf } from './made.js';
import { dataUri, imageOf, type SceneSpec, SQUARE, WHOLE_IMAGE } from './scenes.js';

const PIXEL = 65536;
const linear = (index: number) => Array.from(rgbOf(index), toLinear);
const colored = (index: number) => ({ pbrMetallicRoughness: { baseColorFactor: [...linear(index), 1] } });
const meshWith = (attributes: object, more = {}) => [
  { primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1, ...attributes }, indices: 2, material: 0, ...more }] },
];
const colorOf = async (spec: SceneSpec) => (await made(spec)).colorsAt([8, 8])[0];
const quartersOf = async (spec: SceneSpec) => (await made(spec)).colorsAt(...MIDDLES);
/** In pixels, of the root's faces: the least and the most along one axis. */
async function extentOf(spec: SceneSpec, axis: number) {
  const { model, faces } = await made(spec);
  const values = faces.flatMap(({ corners }) => [...corners].map((at) => model.root.vertices[at * 3 + axis] / PIXEL));
  return [Math.min(...values), Math.max(...values)];
}

describe('materials', () => {
  test('an unlit one does not glow', async () => {
    const material = { ...colored(90), emissiveFactor: [1, 1, 1], extensions: { KHR_materials_unlit: {} } };
    expect(await colorOf({ material })).toEqual([...rgbOf(90)]);
  });

  test('a glow has its strength', async () => {
    const material = {
      pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1] },
      emissiveFactor: linear(90).map((part) => part / 8),
      extensions: { KHR_materials_emissive_strength: { emissiveStrength: 8 } },
    };
    expect(await colorOf({ material })).toEqual([...rgbOf(90)]);
  });

  test('a glowing image is added to the base image, by its own UV map', async () => {
    const spec = {
      image: imageOf(1, 1, () => [0, 0, 0]),
      material: { emissiveFactor: [1, 1, 1], emissiveTexture: { index: 1, texCoord: 1 } },
      more: [['VEC2', [1, 0, 0, 0, 0, 1, 1, 1]]],
      json: {
        meshes: meshWith({ TEXCOORD_1: 3 }),
        textures: [{ source: 0 }, { source: 1 }],
        images: [imageOf(1, 1, () => [0, 0, 0]), quartered].map((image) => ({ uri: dataUri(image) })),
      },
    } satisfies SceneSpec;
    expect(await quartersOf(spec)).toEqual([1, 0, 3, 2].map((at) => QUARTER_COLORS[at]));
  });

  test('a glowing image leaves the base colour where it is black', async () => {
    const material = { ...colored(90), emissiveFactor: [1, 1, 1], emissiveTexture: { index: 0 } };
    expect(await colorOf({ image: imageOf(2, 2, () => [0, 0, 0]), material })).toEqual([...rgbOf(90)]);
  });

  test('a specular-glossiness one shows its diffuse image', async () => {
    const name = 'KHR_materials_pbrSpecularGlossiness';
    const material = { pbrMetallicRoughness: undefined, extensions: { [name]: { diffuseTexture: { index: 0 } } } };
    expect(await quartersOf({ image: quartered, material, json: { extensionsRequired: [name] } })).toEqual(
      QUARTER_COLORS,
    );
  });

  test("an image's transform moves it", async () => {
    const baseColorTexture = { index: 0, extensions: { KHR_texture_transform: { offset: [0.5, 0] } } };
    const material = { pbrMetallicRoughness: { baseColorTexture } };
    expect(await quartersOf({ image: quartered, material })).toEqual([1, 0, 3, 2].map((at) => QUARTER_COLORS[at]));
  });

  const cutOut = imageOf(64, 64, (x, y) => (x < 32 && y % 2 === 0 ? rgbOf(90) : [0, 0, 0, 0]));

  test.each(['MASK', 'BLEND'])(
    'with %s, what is cut out takes the colour of the rest, and is told',
    async (alphaMode) => {
      const { colorsAt, said } = await made({ image: cutOut, material: { alphaMode } });
      expect(colorsAt(...MIDDLES)).toEqual(Array(4).fill([...rgbOf(90)]));
      expect(said('import-loss')).toContain('paint');
    },
  );

  test('a face that is wholly cut out, by its image or its corners, is left out', async () => {
    const uvs = WHOLE_IMAGE.map((value) => 0.6 + value / 4);
    expect((await made({ image: cutOut, uvs, material: { alphaMode: 'MASK' } })).faces).toEqual([]);
    const json = { meshes: meshWith({ COLOR_0: 3 }) };
    const more: SceneSpec['more'] = [['VEC4', Array(16).fill(0.25)]];
    expect((await made({ more, json, material: { alphaMode: 'MASK' } })).faces).toEqual([]);
    expect((await made({ more, json, material: { alphaMode: 'MASK', alphaCutoff: 0.2 } })).faces).toHaveLength(1);
  });

  test('an image that is not used may be of any kind', async () => {
    const json = { textures: [{ source: 0 }, { sampler: 0 }], samplers: [{ wrapS: 33071 }] };
    const { colorsAt, said } = await made({ image: quartered, material: { normalTexture: { index: 1 } }, json });
    expect(colorsAt(...MIDDLES)).toEqual(QUARTER_COLORS);
    expect(said('import-changed')).toContain('normal');
  });

  test('a missing UV map is told', async () => {
    const { said } = await made({ image: quartered, json: { meshes: meshWith({ TEXCOORD_0: undefined }) } });
    expect(said('import-loss')).toMatch(/paint.*UV/);
  });
});

describe('meshes', () => {
  test("a skinned one stands as its joints do, whatever its own node's place", async () => {
    const bind = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1];
    const spec = (scale: number[]): SceneSpec => ({
      more: [
        ['VEC4', Array(16).fill(0)],
        ['VEC4', Array(4).fill([1, 0, 0, 0]).flat()],
        ['MAT4', bind],
      ],
      material: colored(90),
      json: {
        meshes: meshWith({ JOINTS_0: 3, WEIGHTS_0: 4 }),
        nodes: [
          { name: 'body', mesh: 0, skin: 0, children: [1] },
          { name: 'bone', translation: [0, 3, 0], scale },
        ],
        skins: [{ joints: [1], inverseBindMatrices: 5 }],
      },
    });
    expect(await extentOf(spec([2, 1, 1]), 1)).toEqual([32, 32]);
    expect(await extentOf(spec([2, 1, 1]), 0)).toEqual([0, 32]);
    expect((await made(spec([-1, 1, 1]))).colorsAt([-8, -8])).toEqual([[...rgbOf(90)]]);
  });

  test("shape keys count by their weights, and a node's come before its mesh's", async () => {
    const more: SceneSpec['more'] = [['VEC3', Array(4).fill([0, 2, 0]).flat()]];
    const meshes = [{ ...meshWith({}, { targets: [{ POSITION: 3 }] })[0], weights: [0.5] }];
    expect(await extentOf({ more, json: { meshes } }, 1)).toEqual([16, 16]);
    expect(await extentOf({ more, json: { meshes, nodes: [{ mesh: 0, weights: [1] }] } }, 1)).toEqual([32, 32]);
  });

  test('each instance is there', async () => {
    const extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 3 } } };
    const spec: SceneSpec = { more: [['VEC3', [-2, 0, 0, 2, 0, 0]]], json: { nodes: [{ mesh: 0, extensions }] } };
    expect(await extentOf(spec, 0)).toEqual([-32, 48]);
  });

  test('a matrix keeps its shear', async () => {
    const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1];
    expect(await extentOf({ json: { nodes: [{ mesh: 0, matrix }] } }, 0)).toEqual([0, 32]);
  });

  test("sparse values are found, whatever the accessor's own offset", async () => {
    const sparse = { count: 1, indices: { bufferView: 2, componentType: 5125 }, values: { bufferView: 3 } };
    const accessors = [
      { bufferView: 0, byteOffset: 12, componentType: 5126, type: 'VEC3', count: 4, sparse },
      { bufferView: 1, componentType: 5126, type: 'VEC2', count: 4 },
      { bufferView: 2, componentType: 5125, type: 'SCALAR', count: 6 },
    ];
    const spec: SceneSpec = { positions: [9, 9, 9, ...SQUARE], more: [['VEC3', [-1, 0, 0]]], json: { accessors } };
    expect(await extentOf(spec, 0)).toEqual([-16, 16]);
  });

  test.each([
    ['a strip', 5, [0, 3, 1, 2]],
    ['a fan', 6, [0, 3, 2, 1]],
  ])('%s faces up', async (_, mode, indices) => {
    const spec = { indices, image: quartered, json: { meshes: meshWith({}, { mode }) } };
    expect(await quartersOf(spec)).toEqual(QUARTER_COLORS);
  });

  test('lines are told', async () => {
    expect((await made({ json: { meshes: meshWith({}, { mode: 1 }) } })).said('import-loss')).toContain('lines');
  });
});

describe('nodes', () => {
  const under = (child: object, ...more: object[]) => ({
    json: { nodes: [{ name: 'base', mesh: 0, children: [1] }, child, ...more] },
  });
  const facesByPiece = async (spec: SceneSpec) =>
    (await made(spec)).model.pieces.map(({ name, primitives, selection }) => [name, primitives.length - selection - 1]);

  test('one that is not visible keeps its piece, and has no faces, nor have its children', async () => {
    const hidden = { name: 'spare', mesh: 0, children: [2], extensions: { KHR_node_visibility: { visible: false } } };
    const spec = under(hidden, { name: 'tip', mesh: 0 });
    expect(await facesByPiece(spec)).toEqual([
      ['base', 1],
      ['spare', 0],
      ['tip', 0],
    ]);
    expect((await made(spec)).said('import-loss')).toContain('spare');
  });

  test('a scale of 0 is told, since the piece will show', async () => {
    expect((await made(under({ name: 'flash', mesh: 0, scale: [0, 0, 0] }))).said('import-loss')).toContain('flash');
  });

  test.each([undefined, 'flare_paint_0'])('the mesh of a child named %s belongs to its parent', async (name) => {
    const spec = under({ name: 'flare', children: [2] }, { name, mesh: 0 });
    expect(await facesByPiece(spec)).toEqual([
      ['base', 1],
      ['flare', 1],
    ]);
  });

  test('messages name unnamed nodes as their pieces, and unnamed materials by number', async () => {
    const { said } = await made({
      material: { name: undefined, alphaMode: 'BLEND', pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 0.5] } },
      json: { nodes: Array(2).fill({ mesh: 0, scale: [2, 1, 1] }) },
    });
    expect(said('import-changed').match(/piece, piece_2/g)).toHaveLength(2);
    expect(said('import-loss')).toContain('#0');
  });

  test('a model that was made in game pixels is told its scale', async () => {
    const positions = SQUARE.map((value) => value * 30);
    expect((await made({ positions })).said('import-loss')).toMatch(/scale.*0\.0625/);
    expect((await made({ positions }, 0.0625)).said('import-loss')).toBe('');
  });
});

describe('extensions and versions', () => {
  test.each([
    ['KHR_materials_transmission', 'import-loss'],
    ['KHR_materials_sheen', 'import-loss'],
    ['KHR_materials_clearcoat', 'import-changed'],
    ['KHR_materials_variants', 'import-changed'],
    ['VENDOR_paint', 'import-loss'],
  ])('%s is reported as %s', async (name, rule) => {
    expect((await made({ json: { extensionsUsed: [name] } })).said(rule)).toContain(name);
  });

  test('a later minor version, metadata and compression with a fallback are read in silence', async () => {
    const extensionsUsed = ['KHR_xmp_json_ld', 'KHR_draco_mesh_compression', 'EXT_texture_webp'];
    const { findings } = await made({ json: { asset: { version: '2.1' }, extensionsUsed } });
    expect(findings).toEqual((await made()).findings);
  });

  test.each<[string, object, string, string]>([
    ['a later minVersion', { asset: { version: '2.1', minVersion: '2.1' } }, 'unsupported', '2.1'],
    ['an unknown material model', { extensionsRequired: ['KHR_materials_new'] }, 'unsupported', 'KHR_materials_new'],
    ['a texture with no PNG or JPEG', { textures: [{}] }, 'unsupported', 'WebP'],
    ['a link to no material', { meshes: meshWith({}, { material: 7 }) }, 'malformed', 'primitives.0.material'],
    ['a link to no mesh', { nodes: [{ mesh: 1 }] }, 'malformed', 'nodes.0.mesh'],
    ['a place that is no numbers', { nodes: [{ translation: ['1', 0, 0] }] }, 'malformed', 'translation'],
    ['a ring of nodes', { nodes: [{ children: [1] }, { children: [0] }] }, 'malformed', 'tree'],
    ['a view past its buffer', { bufferViews: Array(3).fill({ buffer: 0, byteLength: 49 }) }, 'malformed', 'view 0'],
    [
      'an accessor past its view',
      { bufferViews: Array(3).fill({ buffer: 0, byteLength: 40 }) },
      'malformed',
      'accessor 0',
    ],
  ])('%s is refused', async (_, json, code, fact) => {
    await expect(made({ image: quartered, json })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(fact),
    });
  });
});
