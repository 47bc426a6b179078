import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeHpi } from '../../scripts/writers/hpi.js';
import { writeTnt } from '../../src/formats/tnt.js';
import { decodePng, openAssets, render } from '../../src/index.js';
import {
  block,
  type Files,
  gameOf,
  listOf,
  modelFeature,
  otaOf,
  slab,
  sprite,
  tntOf,
  unit,
} from '../support/battlefield.js';
import { useCli } from '../support/cli.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { filesIn } from '../support/small-mod.js';

const cli = useCli();

const under = (folder: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${folder}/${path}`, bytes]));

const STARTS = listOf(
  'specials',
  'specialwhat=StartPos1; XPos=120; ZPos=96;',
  'specialwhat=StartPos2; XPos=360; ZPos=288;',
);
const SCENE = { map: 'meadow', rect: [64, 64, 100, 80], units: [{ name: 'ant', x: 120, z: 100, health: 50 }] };
const GAME = gameOf(
  {
    features: [
      ['bush', 4, 4],
      ['hulk', 9, 7],
    ],
  },
  sprite('bush', '', [block(50)]),
  sprite('unused', '', [block(51)]),
  modelFeature('hulk', '', slab(80)),
  unit('ant', '', slab(70)),
  { 'maps/meadow.ota': otaOf(STARTS) },
);

const project = (more: Files = {}) =>
  tempFolder({ ...under('game', GAME), 'mod/scenes/raid.json': JSON.stringify(SCENE), ...more });
const pictureIn = (...parts: string[]) => decodePng(readFileSync(join(...parts)));

test('a scene is drawn by its name, by its path, and from its file alone, with its pose files beside it', async () => {
  const posed = JSON.stringify({ ...SCENE, units: [{ ...SCENE.units[0], pose: 'poses/up.json' }] });
  const pose = '{ "slots": [{ "piece": "base", "move": [0, 1310720, 0] }] }';
  const cwd = project({
    'mod/scenes/raid.json': posed,
    'mod/scenes/poses/up.json': pose,
    'my/Raid.json': posed,
    'my/poses/up.json': pose,
  });
  const runs = await Promise.all(
    [['mod', 'raid'], ['mod', 'my/Raid.json'], ['my/Raid.json']].map((args) =>
      cli(['render', ...args, '--game', 'game', '-o', '-'], { cwd }),
    ),
  );
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(3).fill([0, '']));
  expect(new Set(runs.map(({ bytes }) => bytes.toString('hex'))).size).toBe(1);
  const { subject, pixels } = decodePng(runs[0].bytes);
  expect([subject, pixels[20 * 100 + 56]]).toEqual(['scene/raid', 70]);
});

test.each([
  ['my/raid.json', 'my/raid.json', 'up.json', 'my/up.json'],
  ['raid', 'mod/scenes/raid.json', '../poses/up.json', 'mod/poses/up.json'],
])('--junit does not overwrite a pose file of the scene %s', async (name, scene, written, file) => {
  const pose = '{ "slots": [] }';
  const posed = JSON.stringify({ ...SCENE, units: [{ ...SCENE.units[0], pose: written }] });
  const cwd = project({ [scene]: posed, [file]: pose });
  const args = ['check', 'mod', name, '--game', 'game', '--golden', 'golden', '--junit', file];
  const { status, stderr } = await cli(args, { cwd });
  expect([status, readFileSync(join(cwd, file), 'utf8')]).toEqual([2, pose]);
  expect(stderr).toContain('is an input of this run');
});

test('a scene whose map or pose is missing names the line', async () => {
  const cwd = project({
    'a.json': '{\n"map": "medow" }',
    'b.json': '{ "map": "meadow", "units": [\n{ "name": "ant", "x": 1, "z": 1, "pose": "no.json" }] }',
  });
  const [a, b] = await Promise.all(['a.json', 'b.json'].map((file) => cli(['render', 'game', file], { cwd })));
  expect(a.stderr).toContain(
    'a.json, line 2, column 8: "map" is "medow", but no layer has maps/medow.tnt. Did you mean meadow?',
  );
  expect(b.stderr).toContain('b.json, line 2: units[0].pose: Cannot read the pose no.json');
});

test('a folder of map archives gives previews with their facts, and a damaged map costs only itself', async () => {
  const wide = {
    'maps/Wide One.tnt': writeTnt(tntOf({ width: 66, height: 24 })),
    'maps/Wide One.ota': otaOf(STARTS).replace('Meadow', '<Wide>'),
  };
  const cwd = project({ 'maps/wide.ufo': writeHpi(wide), 'maps/bad.ufo': writeHpi({ 'maps/bad.tnt': 'no map' }) });
  const args = 'batch maps --kind map --game game --size 256 --starts --gallery -o out --json'.split(' ');
  const { status, stdout } = await cli(args, { cwd });
  const facts = {
    title: '<Wide>',
    description: 'Flat and green',
    map: { width: 1056, height: 384, size: '2 x 1', players: '2' },
  };
  expect(status).toBe(1);
  expect(JSON.parse(stdout).results).toMatchObject([
    { name: 'bad', status: 'error' },
    { ...facts, width: 256, height: 256 },
  ]);
  const [, entry] = JSON.parse(readFileSync(join(cwd, 'out/manifest.json'), 'utf8')).results;
  expect(entry).toMatchObject(facts);
  expect(readFileSync(join(cwd, 'out/index.html'), 'utf8')).toContain('2 x 1 · 2 players');

  // The view of 1024×256 lies on rows 96 to 159, and the first start position at (30, 120).
  const { pixels } = pictureIn(cwd, 'out', entry.file);
  const at = (x: number, y: number) => [...pixels.subarray((y * 256 + x) * 4, (y * 256 + x + 1) * 4)];
  expect([at(200, 95)[3], at(200, 96), at(200, 160)[3]]).toEqual([0, [40, 40, 40, 255], 0]);
  expect([at(27, 120), at(30, 120)]).toEqual([
    [255, 255, 255, 255],
    [0, 0, 0, 255],
  ]);
});

test('a preview is the mean of the pixels that it covers', () => {
  const assets = openAssets(join(project(), 'game'));
  // One pixel of the bush's 50, and two of the grass's 40.
  expect([...render(assets.load('meadow'), { rect: [75, 72, 3, 1], size: '2x1' }).pixels]).toEqual([
    47, 47, 47, 255, 40, 40, 40, 255,
  ]);
  assets.close();
});

test('a large view is written in bands, with the pixels that the library gives, and only once', async () => {
  const cwd = project();
  const flags = ['--rect', '-3000,-1200,4100,2100'];
  const batch = async () =>
    JSON.parse((await cli(['batch', 'game', 'meadow', ...flags, '-o', 'out', '--json'], { cwd })).stdout).results[0]
      .status;
  expect([await batch(), await batch()]).toEqual(['written', 'same']);
  const assets = openAssets(join(cwd, 'game'));
  const { pixels, ...labels } = render(assets.load('meadow'), { rect: flags[1] });
  const { pixels: written, ...read } = pictureIn(cwd, 'out/meadow.png');
  expect([Buffer.compare(written, pixels), read]).toEqual([0, labels]);
  const piped = await cli(['render', 'game', 'meadow', ...flags, '-o', '-'], { cwd });
  expect(piped.bytes.equals(readFileSync(join(cwd, 'out/meadow.png')))).toBe(true);

  const far = await cli('inspect game meadow --rect 0,0,60000,60000 --at 73,73'.split(' '), { cwd });
  expect(far.stdout).toContain('feature bush at cell 4,4');
  expect(() => render(assets.load('meadow'), { rect: [0, 0, 20_000, 9] })).toThrow(/rect/);
  assets.close();
});

test.each([
  ['scene', 'raid'],
  ['map', 'meadow'],
  ['sprite', 'bush'],
])('a button of a %s shows its preview', async (kind, name) => {
  const cwd = project();
  const flags = [...(kind === 'scene' ? ['mod', name, '--game', 'game'] : ['game', name]), '--format', 'gaf'];
  const preview = await cli(['render', ...flags, '--size', '64', '--view', 'game', '-o', '-'], { cwd });
  expect((await cli(['render', ...flags], { cwd })).status).toBe(0);
  expect((await cli(['batch', ...flags, '-o', 'out'], { cwd })).status).toBe(0);
  for (const folder of ['.', 'out'])
    expect(readFileSync(join(cwd, folder, `${name}_gadget.gaf`))).toEqual(preview.bytes);
});

test('inspect --at names the tile, feature or unit, and then the piece and face', async () => {
  const cwd = project();
  const at = async (point: string) =>
    (await cli(['inspect', 'mod', 'raid', '--game', 'game', '--at', point], { cwd })).stdout
      .split('\n')
      .slice(1, -1)
      .map((line) => line.trim());
  expect(await Promise.all(['1,40', '9,9', '56,36', '66,36', '56,46'].map(at))).toEqual([
    ['tile 0, at column 2 and row 3'],
    ['feature bush at cell 4,4'],
    ['unit ant at 120,100', expect.stringMatching(/^base, face \d, colour 0x46, key 52$/)],
    ['unit ant at 120,100', 'tile 0, at column 4 and row 3', 'effects: shadow'],
    ['health bar of unit ant at 120,100'],
  ]);
});

test('a failing check names the unit, feature and tile that changed', async () => {
  const cwd = project();
  const check = (...more: string[]) =>
    cli(['check', 'mod', '--kind', 'scene', '--game', 'game', '--golden', 'golden', ...more], { cwd });
  expect([(await check('--update')).status, (await check()).status]).toEqual([0, 0]);
  writeFiles(join(cwd, 'game'), { ...unit('ant', '', slab(75)), ...sprite('bush', '', [block(55, 4, 3)]) });
  const { status, stdout } = await check('--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout).results[0].causes).toEqual([
    { pixels: 256, text: expect.stringMatching(/^unit ant at 120,100: base, face \d, colour 0x4b$/) },
    { pixels: 12, text: 'feature bush at cell 4,4' },
    { pixels: 4, text: 'tile 0' },
  ]);
});

test('lint checks maps, sprites and scenes, each alone or all at once', async () => {
  const cwd = project({
    'game/maps/bare.tnt': writeTnt(tntOf({ features: [['nothing', 1, 1]], tileMap: new Uint16Array(256).fill(3) })),
    'game/maps/cut.tnt': 'short',
    'game/maps/meadow.ota': otaOf(
      '',
      listOf('units', 'Unitname=bee;') + listOf('specials', 'specialwhat=StartPos1; XPos=900;'),
    ),
    'game/features/more.tdf': '[a]{ filename=none; seqname=x; } [b]{ filename=bush; seqname=typo; seqnameshad=no; }',
    'game/scenes/bad.json': '{ "map": 3 }',
    'game/scenes/odd.json': '{ "map": "meadow", "features": [{ "name": "bush", "cell": [99, 0] }] }',
  });
  const lint = async (...args: string[]) =>
    JSON.parse((await cli(['lint', 'game', '--json', ...args], { cwd })).stdout)
      .findings.map(({ severity, rule }: Record<string, string>) => `${severity} ${rule}`)
      .sort();
  const byKind = await Promise.all(['map', 'sprite', 'scene'].map((kind) => lint('--kind', kind)));
  expect(await lint()).toEqual([...byKind.flat(), ...(await lint('--kind', 'unit'))].sort());
  expect(byKind).toEqual([
    [
      'error damaged-map',
      'error missing-feature',
      'warning bad-placement',
      'warning bad-starts',
      'warning damaged-map',
      'warning damaged-map',
      'warning missing-unit',
    ],
    ['note missing-sprite', 'warning missing-sprite', 'warning missing-sprite'],
    ['error damaged-scene', 'warning bad-placement'],
  ]);
});

test('vendor copies what a scene takes from the game, and no more', async () => {
  const cwd = project();
  const { status, stderr } = await cli('vendor mod --kind scene --game game -o base'.split(' '), { cwd });
  expect(status, stderr).toBe(0);
  expect(filesIn(cwd, 'base').filter((path) => path.includes('/'))).toEqual(
    Object.keys(GAME)
      .filter((path) => !path.includes('unused'))
      .sort(),
  );
  const [over, copy] = await Promise.all(
    ['game', 'base'].map((game) => cli(['render', 'mod', 'raid', '--game', game, '-o', '-'], { cwd })),
  );
  expect(copy.bytes.equals(over.bytes)).toBe(true);
});

test("a map's loose file stands for itself", async () => {
  const cwd = project();
  writeFileSync(join(cwd, 'New Map.TNT'), GAME['maps/meadow.tnt']);
  const { status, stdout, stderr } = await cli(['inspect', 'New Map.TNT', '--game', 'game', '--json'], { cwd });
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    name: 'new map',
    kind: 'map',
    width: 480,
    features: [{ name: 'bush' }, { name: 'hulk' }],
  });
});
