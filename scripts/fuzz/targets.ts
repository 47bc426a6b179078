import { deepStrictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { compare } from '../../src/analysis/compare/compare.js';
import type { Kind } from '../../src/assets/kinds.js';
import { loadConfig } from '../../src/cli/config-file.js';
import { chosenLooks } from '../../src/cli/looks.js';
import { readPicture } from '../../src/formats/any-picture.js';
import { joinEntries, storedEntries } from '../../src/formats/gaf-entries.js';
import { decodeGif } from '../../src/formats/gif.js';
import { readPcx } from '../../src/formats/pcx.js';
import { readPng } from '../../src/formats/png.js';
import { readPoseFile } from '../../src/formats/pose-file.js';
import { renderFrames } from '../../src/library.js';
import { type HpiOptions, writeHpi } from '../writers/hpi.js';
import {
  BATTLE_MOD,
  EFFECT_ART,
  FEATURES,
  FIELD_MOD,
  GUNNER,
  OTA,
  PLANT,
  POSE,
  SCENES,
  SPRITES,
  TNT,
  WEAPONS,
} from './battlefield.js';
import { repairChunks, repairPng } from './checksums.js';
import { checkPictures, drawAny, mustSucceed } from './draw.js';
import { GLB, GLTF, useGltf } from './gltf.js';
import { BASE_GAME, COLORS, MOD, MODEL, PACKED_TEXTURES, PALETTE, SCRIPT, sampleFile, TEXTURES, UNIT } from './mod.js';
import type { Damage, Random } from './mutate.js';
import { BMP, GIF, JASC, JPEG, PALETTES, PCX, PNG, TGA } from './picture-seeds.js';
import { openTree, type Tree, withFileAt } from './tree.js';

/** Takes a file through to a picture. `scratch` is a folder that it may write to. */
type Use = (bytes: Uint8Array, random: Random, scratch: string) => unknown;

/** A sound file, and what is done with it once it is damaged. */
export interface Seed {
  name: string;
  bytes: Uint8Array;
  use: Use;
  /** `'binary'` by default. */
  damage?: Damage;
  /** Sets the checksums right after the damage. */
  repair?(bytes: Buffer): Buffer;
  /** Comes last, so that the damage is done to the records and not to their cipher. */
  encipher?(bytes: Uint8Array): Uint8Array;
}

const seeds = (files: Record<string, Uint8Array>, use: Use, more: Partial<Seed> = {}): Seed[] =>
  Object.entries(files).map(([name, bytes]) => ({ name, bytes, use, ...more }));
const texts = (files: Record<string, Uint8Array>, use: Use): Seed[] => seeds(files, use, { damage: 'text' });
/** Little damaged JSON gets as far as drawing, so each file is also a seed of which only numbers change. */
const withNumbers = (files: Record<string, Uint8Array>, use: Use): Seed[] =>
  texts(files, use).flatMap((seed) => [seed, { ...seed, name: `${seed.name}-numbers`, damage: 'numbers' }]);
const samples = (path: string, ...names: string[]): Record<string, Uint8Array> =>
  Object.fromEntries(names.map((name) => [name, sampleFile(path.replace('*', name))]));

const inMod =
  (path: string, mod: Tree = MOD, kind?: Kind): Use =>
  (bytes, random) =>
    drawAny(openTree(withFileAt(mod, path, bytes)), random, kind);

/** For a file whose damage may cost a texture, a pose or the colours, but never the picture. */
const optionalIn =
  (path: string, mod: Tree = MOD): Use =>
  (...input) =>
    mustSucceed(() => inMod(path, mod)(...input));

/** Draws a subject of one of the kinds, from the mod that has a map. */
const inField =
  (path: string, ...kinds: Kind[]): Use =>
  (bytes, random, scratch) =>
    inMod(path, FIELD_MOD, kinds[random(kinds.length)])(bytes, random, scratch);

const inBattle = (path: string): Use => inMod(path, BATTLE_MOD, 'scene');

const MENU_MOD = ['guis/factory1.gui', 'guis/cindl.gui', 'download/boat.tdf', 'gamedata/sidedata.tdf']
  .concat('units/factory.fbi', 'anims/commongui.gaf', 'anims/factory1.gaf')
  .reduce((tree, path) => withFileAt(tree, path, sampleFile(path)), MOD);

const inMenu = (path: string): Use => inMod(path, MENU_MOD, 'menu');

/** What a button goes into must come out with the same entries. */
const useMenuArt: Use = (bytes, ...rest) => {
  inMenu('anims/commongui.gaf')(bytes, ...rest);
  const entries = storedEntries(bytes, 'commongui.gaf');
  const copy = joinEntries(entries);
  mustSucceed(() => deepStrictEqual(joinEntries(storedEntries(copy, 'copy.gaf')), copy));
};

const usePose: Use = (bytes, random) =>
  drawAny(openTree(MOD), random, 'unit', { pose: readPoseFile(bytes, 'aim.json') });

const asSource =
  (name: string): Use =>
  (bytes, random) =>
    drawAny(openTree({ [name]: bytes }, BASE_GAME), random);

const UNIT_FILES = Object.fromEntries(
  Object.entries(UNIT).flatMap(([folder, files]) =>
    Object.entries(files).map(([name, bytes]) => [`${folder}/${name}`, bytes]),
  ),
);

function hpi(name: string, options: HpiOptions): Seed {
  const [bytes, keyed] = [0, options.key].map((key) => writeHpi(UNIT_FILES, { ...options, key }));
  const encipher = options.key
    ? (plain: Uint8Array) => plain.map((byte, at) => byte ^ bytes[at] ^ keyed[at])
    : undefined;
  return { name, bytes, use: asSource('mod.ufo'), repair: repairChunks, encipher };
}

const zip = (level: 0 | 9): Uint8Array => zipSync(UNIT_FILES, { level, mtime: '2000-01-02' });
const modelsNamed = (...names: string[]): Tree => ({
  ...MOD,
  objects3d: Object.fromEntries(names.map((name) => [`${name}.3do`, MODEL])),
});

const TATEX = 'unittextures/tatex';
const TEAM_LIST = Buffer.from('Badge\r\nplate\r\n\r\nother\r\n');
const SPRING_MOD: Tree = { ...MOD, unittextures: { tatex: { 'teamtex.txt': TEAM_LIST, 'badge.tga': TGA.rgb } } };
const SIDE_PALETTE = {
  'ara_textures.pal': PALETTE,
  'ara_textures.shd': COLORS.shade,
  'ara_textures.alp': COLORS.blend,
};
const KINGDOMS_MOD: Tree = { ...UNIT, palettes: SIDE_PALETTE };
const SIDES = Buffer.from('[SIDE0]{name=Aramon;nameprefix=ARA;palette=ara_textures.pal;}[SIDE1]{name=Taros;}');
const CONFIG = Buffer.from(`{ "source": ".", "game": ["base"], "shard": "1/2", "near": "1,2", "heading": "0x6000",
"looks": { "icon": { "size": "12x8", "samples": 2, "view": "portrait" }, "walk": { "action": "move", "frames": 2, "built": "90..100" } },
"overrides": [{ "match": ["t*", "{a,b}?"], "team": 3, "background": "#102030" }], "rules": { "missing-texture": "off" } }`);

const ACTUAL = readPng(PNG.indexed, 'actual.png');

const usePng: Use = (bytes, random, scratch) => {
  optionalIn('textures/plate.png', KINGDOMS_MOD)(bytes, random, scratch);
  compare(readPng(bytes, 'golden.png'), ACTUAL);
};

const usePcx: Use = (bytes, random, scratch) => {
  const withoutPalette = withFileAt(MOD, 'palettes/palette.pal', new Uint8Array());
  optionalIn('unitpics/tank.pcx', withoutPalette)(bytes, random, scratch);
  checkPictures([readPcx(bytes, 'screenshot.pcx')]);
};

const useConfig: Use = (bytes, random, scratch) => {
  const file = join(scratch, 'ta-raster.json');
  writeFileSync(file, bytes);
  const config = loadConfig(file);
  const looks = chosenLooks({ flags: {}, options: config.options, config });
  checkPictures(renderFrames(openTree(MOD).load('tank'), looks[random(looks.length)].lookFor('tank')));
};

/** The seeds of each format that we parse. */
export const TARGETS: Record<string, Seed[]> = {
  '3do': [
    ...seeds(
      { tank: MODEL, ...samples('scenes/objects3d/*.3do', 'piece-tree', 'root-siblings', 'polygons', 'selection') },
      inMod('objects3d/tank.3do'),
    ),
    ...seeds({ 'on-map': MODEL }, inField('objects3d/tank.3do', 'map', 'scene')),
  ],
  gaf: [
    ...seeds({ raw: TEXTURES, packed: PACKED_TEXTURES }, optionalIn('textures/logos.gaf')),
    ...Object.entries(EFFECT_ART).flatMap(([file, bytes]) =>
      seeds({ [file.replace('.gaf', '-in-battle')]: bytes }, inBattle(`anims/${file}`)),
    ),
    ...seeds(samples('anims/*.gaf', 'commongui'), useMenuArt),
    ...seeds({ sprites: SPRITES }, inField('anims/wood.gaf', 'sprite', 'map')),
    ...seeds(samples('anims/*.gaf', 'fx'), (bytes) => {
      const weapons = { 'a.tdf': Buffer.from('[shot]{model=tank;rendertype=1;}') };
      const store = openTree({ ...MOD, weapons, anims: { 'fx.gaf': bytes } });
      const shot = store.load('shot', { kind: 'weapon' });
      mustSucceed(() => checkPictures(renderFrames(shot, { shadow: true })));
    }),
  ],
  cob: seeds(
    { tank: SCRIPT, ...samples('scripts/*.cob', 'tower', 'factory', 'radar', 'solar') },
    optionalIn('scripts/tank.cob'),
  ),
  hpi1: [
    hpi('stored', { method: 'stored' }),
    hpi('lz77', { method: 'lz77', scramble: false }),
    hpi('lz77-keyed', { method: 'lz77', key: 0xbf }),
    hpi('zlib', { method: 'zlib' }),
  ],
  hpi2: [
    hpi('stored', { version: 2, method: 'stored' }),
    hpi('lz77', { version: 2, method: 'lz77', scramble: false }),
    hpi('zlib', { version: 2, method: 'zlib', packDirectory: true }),
  ],
  zip: seeds({ stored: zip(0), deflated: zip(9) }, asSource('mod.sdz')),
  fbi: [
    ...texts(
      { ...samples('units/*.fbi', 'tank', 'solar'), utf16: Buffer.from(`\ufeff${UNIT.units['tank.fbi']}`, 'utf16le') },
      inMod('units/tank.fbi', modelsNamed('tank', 'solar'), 'unit'),
    ),
    ...withNumbers({ gunner: GUNNER }, inBattle('units/gunner.fbi')),
    ...texts({ 'on-map': PLANT }, inField('units/plant.fbi', 'map', 'scene')),
  ],
  tdf: [
    ...texts(
      samples('features/*.tdf', 'features'),
      inMod('features/a.tdf', modelsNamed('wreck', 'rock', 'crystal'), 'feature'),
    ),
    ...texts(samples('weapons/*.tdf', 'weapons'), inMod('weapons/a.tdf', modelsNamed('missile', 'bomb'), 'weapon')),
    ...withNumbers({ fired: WEAPONS }, inBattle('weapons/all.tdf')),
    ...texts({ sprites: FEATURES }, inField('features/all.tdf', 'sprite', 'map', 'scene')),
    ...withNumbers(samples('download/*.tdf', 'boat'), inMenu('download/boat.tdf')),
    ...texts({ sides: SIDES }, optionalIn('gamedata/sidedata.tdf', KINGDOMS_MOD)),
  ],
  gui: withNumbers(samples('guis/*.gui', 'factory1'), inMenu('guis/factory1.gui')),
  tnt: seeds(TNT, inField('maps/field.tnt', 'map', 'scene')),
  ota: withNumbers({ mission: OTA, ...samples('maps/*.ota', 'cove') }, inField('maps/field.ota', 'map')),
  scene: withNumbers(SCENES, inField('scenes/battle.json', 'scene')),
  pose: [
    ...withNumbers({ unit: POSE }, usePose),
    ...withNumbers({ scene: POSE }, inField('scenes/poses/aim.json', 'scene')),
  ],
  palette: [
    ...seeds(PALETTES, optionalIn('palettes/palette.pal')),
    ...texts({ jasc: JASC }, optionalIn('palettes/palette.pal')),
  ],
  tables: [
    ...seeds({ shd: COLORS.shade }, optionalIn('palettes/palette.shd')),
    ...seeds({ alp: COLORS.blend }, optionalIn('palettes/palette.alp')),
  ],
  pcx: seeds(PCX, usePcx),
  bmp: seeds(BMP, optionalIn(`${TATEX}/plate.bmp`, SPRING_MOD)),
  tga: seeds(TGA, optionalIn(`${TATEX}/blink00.tga`, SPRING_MOD)),
  gif: seeds(GIF, (bytes) => {
    for (const frame of decodeGif(bytes, 'a.gif')) checkPictures([frame]);
  }),
  jpeg: seeds(JPEG, (bytes) => checkPictures([readPicture(bytes, 'a.jpg')])),
  png: seeds(PNG, usePng, { repair: repairPng }),
  gltf: [...seeds(GLB, useGltf), ...texts(GLTF, useGltf)],
  teamtex: texts({ list: TEAM_LIST }, optionalIn(`${TATEX}/teamtex.txt`, SPRING_MOD)),
  config: texts({ ...samples('scenes/*.json', 'ta-raster'), looks: CONFIG }, useConfig),
};
