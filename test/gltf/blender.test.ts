import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { lintSource } from '../../src/analysis/lint/lint.js';
import type { AssetStore } from '../../src/assets/store.js';
import type { ModelSubject } from '../../src/assets/subject.js';
import { openStore, readySource } from '../../src/host/store.js';
import { render } from '../../src/library.js';
import { outwardNormal } from '../../src/model/mesh.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { projectPath, writeFiles } from '../support/files.js';
import { changesAfterImport, differences, exportAll, SAMPLE, subjectsOf } from './support.js';

const hasBlender = spawnSync('blender', ['--version']).status === 0;

/** By folder: the layers that its models come from. */
const SOURCES = new Map([['sample', [SAMPLE]]]);
if (process.env.TA_RASTER_CORPUS) SOURCES.set('corpus', [corpusPath('game')]);

let folder: string;
const names = new Map<string, string[]>();
const stores: AssetStore[] = [];
const outFile = (name: string) => join(folder, 'out', name);

beforeEach(({ skip }) => skip(!hasBlender, 'Blender is not on the path. Install blender and python3-numpy'));

// One run of Blender does all the work.
beforeAll(async () => {
  if (!hasBlender) return;
  folder = mkdtempSync(join(tmpdir(), 'ta-raster-'));
  mkdirSync(join(folder, 'out'));
  for (const [source, layers] of SOURCES) {
    const models = subjectsOf(open(layers[0])).map(({ model }) => model);
    const glbs = exportAll(layers, source === 'sample' ? models : models.filter((_, at) => at % 7 === 0).slice(0, 20));
    names.set(source, [...glbs.keys()]);
    writeFiles(join(folder, 'in'), Object.fromEntries([...glbs].map(([name, bytes]) => [`${name}.glb`, bytes])));
  }
  const script = ['--python-exit-code', '1', '-P', projectPath('test/gltf/blender.py'), '--', folder];
  await promisify(execFile)('blender', ['-b', '--factory-startup', ...script], { maxBuffer: 2 ** 26 });
}, 900_000);

afterAll(() => {
  for (const store of stores) store.close();
  if (folder) rmSync(folder, { recursive: true });
});

function open(source: Parameters<typeof openStore>[0], game: string[] = []) {
  stores.push(openStore(source, { game }));
  return stores[stores.length - 1];
}

async function roundTrip(source: string, count: number) {
  const glbs = new Map(names.get(source)?.map((name) => [name, readFileSync(outFile(`${name}.glb`))]));
  expect(glbs.size).toBe(count);
  expect(await changesAfterImport(SOURCES.get(source) ?? [], glbs)).toEqual([]);
}

test('the sample comes back from Blender with the same pictures', () => roundTrip('sample', 14));
corpusTest('so do 20 models of the game', () => roundTrip('corpus', 20));

/** The sample's unit, with the model of an edited file in the place of its own. */
async function edited(file: string, unit = file.split('-')[0]) {
  const store = open(await readySource(outFile(file)), [SAMPLE]);
  const files = [...store.files.list('objects3d', '3do'), ...store.files.list('textures', 'gaf')];
  const own = files.filter(({ layer }) => !layer.isBase);
  const renamed = own.map((each) => [each.path.replace(/[^/]+\.3do$/, `${unit}.3do`), each.read()] as const);
  const errors = lintSource(store, []).findings.filter(({ severity }) => severity === 'error');
  expect(errors).toEqual([]);
  return open(new Map(renamed), [SAMPLE]).load(unit);
}

const original = (name = 'tank') => open(SAMPLE).load(name);
const pieceOf = ({ model }: ModelSubject, name: string) => model.pieces.filter((piece) => piece.name === name)[0];

/** By how much the bytes of two thumbnails differ, on average. */
function meanError(a: ModelSubject, b: ModelSubject) {
  const [first, second] = [a, b].map((subject) => render(subject, { size: 48, scale: 0.5, heading: 130 }).pixels);
  return first.reduce((sum, value, at) => sum + Math.abs(value - second[at]), 0) / first.length;
}

test.each(['walker-again.glb', 'walker-playing.glb', 'tank-jpeg.glb', 'tank-separate.gltf'])(
  '%s has the same pictures',
  async (file) => expect(differences(original(file.split('-')[0]), await edited(file))).toEqual([]),
);

test('the JPEG export does hold JPEGs', () => {
  expect(readFileSync(outFile('tank-jpeg.glb'), 'latin1')).toContain('image/jpeg');
});

test('a moved vertex is all that changes', async () => {
  const [before, after] = [original(), await edited('tank-move_vertex.glb')].map((tank) => pieceOf(tank, 'turret'));
  expect(after.primitives).toEqual(
    before.primitives.map((face) => ({ ...face, color: face.colored ? face.color : 0 })),
  );
  expect([...after.vertices].map((value, at) => value - before.vertices[at]).filter(Boolean)).toEqual([8 * 65536]);
});

test('half a quad becomes a quad with a repeated corner, and a texture of its own', async () => {
  const { primitives } = pieceOf(await edited('tank-delete_triangle.glb'), 'turret');
  expect(primitives).toHaveLength(pieceOf(original(), 'turret').primitives.length);
  const baked = primitives.filter(({ texture }) => texture?.startsWith('tank-delete_triangle_'));
  expect(baked.map(({ corners }) => [corners.length, new Set(corners).size])).toEqual([[4, 3]]);
});

test('new and copied faces come after, or beside, those that were there', async () => {
  const before = pieceOf(original(), 'turret');
  const [added, copied] = [await edited('tank-add_cube.glb'), await edited('tank-copy_faces.glb')].map((tank) =>
    pieceOf(tank, 'turret'),
  );
  expect(added.primitives.slice(before.primitives.length).map(({ corners }) => corners.length)).toEqual(
    Array(6).fill(4),
  );
  expect(added.vertices.length).toBe(before.vertices.length + 8 * 3);
  expect(copied.primitives.map(({ texture }) => texture)).toEqual(
    before.primitives.flatMap(({ texture }) => [texture, texture]),
  );
  expect(copied.vertices.length).toBe(2 * before.vertices.length);
});

test.each(['subdivide', 'tidy', 'drop_tags', 'reparent'])('after %s, the tank looks as it did', async (edit) => {
  expect(meanError(original(), await edited(`tank-${edit}.glb`))).toBeLessThan(1);
});

test('names, parents, places and turns come from the scene, whatever the tags say', async () => {
  expect((await edited('tank-rename.glb')).model.pieces.map(({ name }) => name)).toEqual([
    'base',
    'cupola',
    'gun',
    'barrel',
    'flare',
  ]);
  const { root } = (await edited('tank-reparent.glb')).model;
  expect(root.children.map(({ name, offset }) => [name, offset.y / 65536])).toEqual([
    ['turret', 16],
    ['gun', 21],
  ]);
  expect(pieceOf(await edited('tank-move_piece.glb'), 'turret').offset.y / 65536).toBe(20);
  expect(pieceOf(await edited('tank-turn_piece.glb'), 'gun').offset.z / 65536).toBeCloseTo(11, 3);
});

test('a hidden piece whose scale was applied is reported', async () => {
  const { warnings } = open(await readySource(outFile('tank-apply_hidden_scale.glb')), [SAMPLE]);
  expect(warnings).toContainEqual(
    expect.objectContaining({ rule: 'import-loss', message: expect.stringContaining('flare') }),
  );
});

test.each(['built', 'built-jpeg'])('%s, made from nothing, has no lint finding and faces outward', async (name) => {
  const store = open(await readySource(outFile(`${name}.glb`)), [SAMPLE]);
  expect(lintSource(store, []).findings.filter(({ rule }) => rule !== 'import-changed')).toEqual([]);
  const built = store.load(name);
  expect(built.model.pieces.map((piece) => piece.name).sort()).toEqual(
    'dome flare gun hull left right turret'.split(' '),
  );
  expect(pieceOf(built, 'flare').vertices).toEqual(Int32Array.of(0, 0, 0));
  expect(pieceOf(built, 'flare').offset.z / 65536).toBeCloseTo(-2.3 * 16, 3);
  // Each part is convex, and has its origin inside.
  for (const { name: piece, faces } of built.mesh.pieces) {
    for (const { corners } of faces) {
      const normal = outwardNormal(built.mesh.vertices, corners);
      const outward = normal.reduce((sum, part, axis) => sum + part * built.mesh.vertices[corners[0] * 3 + axis], 0);
      expect(outward, piece).toBeGreaterThan(0);
    }
  }
});
