// Uses every export, and prints what it gets.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compare, decodePng, encodePng, openAssets, parse3do, render, renderFrames, TaRasterError } from 'ta-raster';

const require = createRequire(import.meta.url);
const hash = (bytes) => bytes && createHash('sha256').update(bytes).digest('hex').slice(0, 12);

function pictureFields({ width, height, format, pixels, palette, hotspot, subject, warnings }) {
  const isBytes = pixels instanceof Uint8Array;
  return { width, height, format, isBytes, pixels: hash(pixels), palette: hash(palette), hotspot, subject, warnings };
}

function pieceFields({ name, offset, vertices, selection, primitives, children }) {
  const faces = primitives.map(({ corners, texture, color, colored, overrun }) => [
    [...corners],
    texture,
    color,
    colored,
    [...(overrun ?? [])],
  ]);
  const stored = { vertices: hash(vertices), faces: hash(JSON.stringify(faces)) };
  return { name, offset, selection, ...stored, children: children.map(pieceFields) };
}

function modelFields({ root, rootSiblings, pieces, totalVertices, totalPrimitives, textures }) {
  const tree = { root: pieceFields(root), rootSiblings: rootSiblings.map(pieceFields) };
  return { ...tree, pieces: pieces.map(({ name }) => name), totalVertices, totalPrimitives, textures };
}

function failure(work) {
  try {
    return { returned: typeof work() };
  } catch (error) {
    const { name, code, file, message } = error;
    return { isOurs: error instanceof TaRasterError, isError: error instanceof Error, name, code, file, message };
  }
}

const assets = openAssets('mod');
const layered = openAssets('addon', { game: ['kept/base', 'mod'], palette: 'mod/palettes/PALETTE.PAL', engine: 'ta' });
const scenes = openAssets('mod/scenes');
const tank = assets.load('TANK');
const golden = decodePng(readFileSync('golden/units/exact/tank.png'));
const own = { width: 2, height: 1, format: 'rgba', pixels: Uint8Array.of(1, 2, 3, 255, 4, 5, 6, 128), warnings: [] };
const turned = { heading: '0x6a31', pitch: 10, bank: -10, team: 2, structure: true, shading: false, antialias: false };
const state = { action: 'build', tick: 110, product: 'tank', built: 60, submerged: 2, cloaked: true };

mkdirSync('out', { recursive: true });
writeFileSync('out/library.png', encodePng(render(tank, { heading: 135 })));
writeFileSync('out/library-own.png', encodePng(own));

const seen = {
  names: [assets.list(), scenes.list(), layered.list(), layered.list({ allLayers: true })],
  kinds: ['unit', 'feature', 'weapon', 'model'].map((kind) => assets.list({ kind })),
  loaded: [tank, assets.load('tank', { kind: 'model' }), assets.load('rock')].map(({ name, kind }) => ({ name, kind })),
  models: [tank.model, parse3do(readFileSync('mod/scenes/objects3d/root-siblings.3do'))].map(modelFields),
  pictures: [
    render(tank),
    render(tank, { ...turned, script: false, zoom: 2, background: 'tile.png' }),
    render(assets.load('factory'), { ...state, shadow: true, altitude: 5 }),
    render(tank, { size: '40x30', samples: 2, scale: 0.3, view: 'portrait', background: '#305020' }),
    render(layered.load('guard')),
    render(scenes.load('missing-texture')),
  ].map(pictureFields),
  frames: renderFrames(assets.load('walker'), { action: 'move', frames: 2, step: 6, directions: 2 }).map(pictureFields),
  sheet: renderFrames(tank, { built: '0..100', frames: 3, sheet: true }).map(pictureFields),
  decoded: [golden, decodePng(encodePng(own)), decodePng(readFileSync('kept/animated-png/walk/walker.png'))].map(
    pictureFields,
  ),
  verdicts: [
    compare(golden, render(tank)),
    compare(golden, render(tank, { team: 1 })),
    compare(golden, render(tank, { team: 1 }), { maxPixels: 5000 }),
  ].map(({ same, pixels, message }) => ({ same, pixels, message })),
  errors: [
    () => assets.load('tnak'),
    () => openAssets('nowhere'),
    () => render(tank, { size: 32, zoom: 2 }),
    () => parse3do(new Uint8Array(5)),
    () => decodePng(encodePng(own).subarray(0, 40)),
    () => {
      throw new TaRasterError('io', 'Made by a program.', { file: 'a.png' });
    },
  ].map(failure),
  schemaKeys: Object.fromEntries(Object.keys(require('ta-raster/schema.json').properties).map((key) => [key, true])),
  packageName: require('ta-raster/package.json').name,
};
for (const opened of [assets, layered, scenes]) opened.close();
console.log(JSON.stringify(seen));
