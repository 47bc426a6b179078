import { encode } from 'jpeg-js';
import { describe, expect, test } from 'vitest';
import { lintSource } from '../../src/analysis/lint/lint.js';
import { toLinear } from '../../src/gltf/conventions.js';
import { openStore } from '../../src/host/store.js';
import type { Texture } from '../../src/model/texture.js';
import { MIDDLES, made, QUARTER_COLORS, quartered, rgbOf, sample } from './made.js';
import { gltfOf, imageOf, type SceneSpec, SQUARE, WHOLE_IMAGE } from './scenes.js';
import { imported, SAMPLE } from './support.js';

describe('pieces', () => {
  test('a square is one quad of 16 pixels over a selection plate, and lint finds nothing', async () => {
    const { model, faces, store } = await made();
    expect(faces.map(({ corners }) => corners.length)).toEqual([4]);
    expect(model.root).toMatchObject({ name: 'plate', selection: 0 });
    expect(Math.max(...model.root.vertices)).toBe(16 * 65536);
    expect(Math.min(...(await made({}, 0.5)).model.root.vertices)).toBe(-8 * 65536);
    expect(lintSource(store, []).findings).toEqual([]);
  });

  test("a parent's rotation and scale go into its children, and an empty is one vertex", async () => {
    const nodes = [
      { name: 'hull', mesh: 0, children: [1], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], scale: [2, 2, 2] },
      { name: 'flare', translation: [0, 1, 1] },
    ];
    const [flare] = (await made({ json: { nodes } })).model.root.children;
    expect(flare).toMatchObject({ offset: { x: 32 * 65536, y: 32 * 65536, z: 0 }, vertices: Int32Array.of(0, 0, 0) });
  });

  test('a mirrored part shows its front, with its image mirrored', async () => {
    const { colorsAt } = await made({ image: quartered, json: { nodes: [{ mesh: 0, scale: [-1, 1, 1] }] } });
    expect(colorsAt(...MIDDLES.map(([x, y]) => [-x, y]))).toEqual(QUARTER_COLORS);
  });

  test('a root that is off the middle stays where it was put', async () => {
    const { model, colorsAt } = await made({
      image: quartered,
      json: { nodes: [{ mesh: 0, translation: [2, 0, 1] }] },
    });
    expect(model.root.offset).toEqual({ x: 0, y: 0, z: 0 });
    expect(colorsAt(...MIDDLES.map(([x, y]) => [x + 32, y + 16]))).toEqual(QUARTER_COLORS);
  });

  test('several objects get one root, and every name can be stored', async () => {
    const { model, said } = await made({
      json: { nodes: [{ name: 'Base', mesh: 0 }, { name: '砲' }, {}, { name: 'a.001' }] },
    });
    expect(model.pieces.map(({ name }) => name)).toEqual(['ground', 'Base', '_', 'piece', 'a.001']);
    expect(model.rootSiblings).toEqual([]);
    expect(said('import-loss')).toContain('砲');
  });

  test('a mesh that the game has no room for is split, with a warning', async () => {
    const cells = [...Array(2100).keys()];
    const positions = cells.flatMap((cell) =>
      SQUARE.map((value, at) => (value * 0.5 + [cell % 50, 0, Math.floor(cell / 50)][at % 3]) / 8),
    );
    const indices = cells.flatMap((cell) => [0, 2, 1, 0, 3, 2].map((corner) => cell * 4 + corner));
    const { model, faces, said, store } = await made({ positions, indices });
    expect([model.pieces.length, faces.length]).toEqual([5, 2100]);
    expect(said('import-loss')).toMatch(/2,000 vertices[\s\S]*2,100 new faces/);
    expect(lintSource(store, []).findings).toEqual([]);
  });

  test('triangles that meet at an angle stay triangles', async () => {
    expect((await made({ positions: SQUARE.with(4, 0.5) })).faces.map(({ corners }) => corners.length)).toEqual([3, 3]);
  });

  test('what is left out is named', async () => {
    const { said } = await made({
      material: { alphaMode: 'BLEND', pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 0.5] } },
      json: {
        nodes: [{ mesh: 0, skin: 0 }, { camera: 0 }],
        animations: [{}],
        skins: [{ joints: [1] }],
        cameras: [{ type: 'perspective', perspective: {} }],
      },
    });
    expect(said('import-loss')).toMatch(/transparency.*paint[\s\S]*skins/);
    expect(said('import-changed')).toMatch(/animations[\s\S]*cameras/);
  });
});

describe('paint', () => {
  const plain = async (index: number, name = 'paint') =>
    (
      await made({
        material: { name, pbrMetallicRoughness: { baseColorFactor: [...Array.from(rgbOf(index), toLinear), 1] } },
      })
    ).faces[0];

  test('a plain material takes the nearest colour, never index 1, and its name counts only while it is true', async () => {
    expect([...rgbOf((await plain(90)).color)]).toEqual([...rgbOf(90)]);
    expect((await plain(1)).color).not.toBe(1);
    expect([...rgbOf((await plain(90, 'color 200')).color)]).toEqual([...rgbOf(90)]);
    expect((await plain(200, 'color 200.001')).color).toBe(200);
  });

  test('an image is baked the right way round, without index 1', async () => {
    expect((await made({ image: quartered })).colorsAt(...MIDDLES)).toEqual(QUARTER_COLORS);
    const [{ texture }] = (await made({ image: imageOf(4, 4, () => rgbOf(1)) })).faces;
    expect(texture?.frames[0].pixels).not.toContain(1);
  });

  test('a part of an image, a repeat and a JPEG are baked too', async () => {
    const part = await made({ image: quartered, uvs: WHOLE_IMAGE.map((value) => 0.5 + value / 2) });
    expect(part.colorsAt(...MIDDLES)).toEqual(Array(4).fill(QUARTER_COLORS[3]));
    const twice = await made({ image: quartered, uvs: WHOLE_IMAGE.map((value) => value * 2 - 1) });
    expect(twice.colorsAt([10, 10], [14, 10], [2, 6], [6, 14])).toEqual(QUARTER_COLORS);
    const jpeg = encode({ width: 8, height: 8, data: Buffer.alloc(256, Buffer.of(...rgbOf(90), 255)) }, 100).data;
    expect((await made({ image: jpeg })).colorsAt([8, 8])).toEqual([[...rgbOf(90)]]);
  });

  test('a lone triangle is a quad with a repeated corner, and equal textures are shared', async () => {
    const nodes = [{ mesh: 0 }, { mesh: 0, translation: [2, 0, 0] }];
    const { faces, newTextures, colorsAt } = await made({ image: quartered, indices: [0, 3, 1], json: { nodes } });
    expect(faces.map(({ corners }) => [corners.length, new Set(corners).size])).toEqual([
      [4, 3],
      [4, 3],
    ]);
    expect(newTextures).toBe(1);
    expect(colorsAt([3, 3], [12, 1], [1, 12])).toEqual(QUARTER_COLORS.slice(0, 3));
  });

  const badge = sample.textures.match('team14x14h', sample.colors).texture as Texture;
  const { width, height, pixels } = badge.frames[2];
  const badgeImage = (repainted = false) =>
    imageOf(width, height, (x, y) => rgbOf(repainted && x + y === 0 ? 200 : pixels[y * width + x]));

  test("a whole texture of the game keeps its name, whatever the material's, and its first corner", async () => {
    const { faces, files, model } = await made({ image: badgeImage(), uvs: [0, 1, 0, 0, 1, 0, 1, 1] });
    expect(faces[0].texture?.frames[2].pixels).toEqual(pixels);
    expect([...files.keys()]).toEqual(['objects3d/thing.3do']);
    expect([...model.root.vertices.slice(faces[0].corners[0] * 3)].slice(0, 3)).toEqual([16 * 65536, 0, 0]);
  });

  test('a repainted one is new, and the loss of its team colours is told', async () => {
    const { faces, said } = await made({ image: badgeImage(true), material: { name: badge.name } });
    expect(faces[0].textureName).toMatch(/^thing_[\da-f]{8}$/);
    expect(said('import-loss')).toContain('team colours');
  });

  test('a GAF of the same name keeps its entries, but for stale ones of ours', async () => {
    const first = await imported(gltfOf({ image: quartered }), sample, 'lights');
    const over = openStore(first.files, { game: [SAMPLE] });
    const second = openStore((await imported(gltfOf({ image: badgeImage(true) }), over, 'lights')).files, {
      game: [SAMPLE],
    });
    const added = second.textures.names().filter((name) => !sample.textures.names().includes(name));
    expect(added).toEqual(second.load('lights').model.textures);
    expect(second.textures.names()).toEqual(expect.arrayContaining(sample.textures.names()));
  });
});

test.each<[string, SceneSpec | Uint8Array, string, RegExp]>([
  ['an empty file', new Uint8Array(), 'malformed', /empty/],
  ['a file that is cut short', Buffer.from('glTF\x02\0\0\0\xff\0\0\0', 'latin1'), 'malformed', /truncated/],
  ['another format', Buffer.from('BLENDER-v304'), 'malformed', /not a glTF/],
  ['glTF 1', { json: { asset: { version: '1.0' } } }, 'unsupported', /2\.0/],
  ['Draco', { json: { extensionsRequired: ['KHR_draco_mesh_compression'] } }, 'unsupported', /without compression/],
  ['an empty scene', { json: { nodes: [] } }, 'malformed', /empty/],
  [
    'a circle of nodes',
    { json: { scenes: [{ nodes: [0] }], nodes: [{ children: [0] }] } },
    'malformed',
    /not form a tree/,
  ],
  ['a missing vertex', { indices: [0, 1, 7] }, 'malformed', /vertex 7/],
  ['a position that is not a number', { positions: SQUARE.with(0, Number.NaN) }, 'malformed', /not a number/],
  ['a model of a kilometre and more', { positions: SQUARE.map((value) => value * 2000) }, 'limit', /`scale`/],
  ['a WebP image', { image: Buffer.from('RIFF....WEBP') }, 'unsupported', /WebP/],
  ['a damaged JPEG', { image: Buffer.from('\xff\xd8\xff\xe0', 'latin1') }, 'malformed', /JPEG is damaged/],
  [
    'a count that no data backs',
    { json: { accessors: Array(3).fill({ componentType: 5126, type: 'VEC3', count: 2 ** 40 }) } },
    'limit',
    /bytes/,
  ],
])('%s is refused', async (_, file, code, message) => {
  await expect(imported(file instanceof Uint8Array ? file : gltfOf(file), sample)).rejects.toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});
