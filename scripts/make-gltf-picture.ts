// Remakes docs/images/gltf.png: the sample's walker and a model made in Blender, each in Blender and in the game.

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rgbaOf } from '../src/formats/picture.js';
import { decodePng, encodePng } from '../src/formats/png.js';
import { exportGltf } from '../src/gltf/export.js';
import { openStore, readySource } from '../src/host/store.js';
import { render } from '../src/library.js';

const inProject = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'ta-raster-'));
const sample = openStore(inProject('sample'));
for (const name of ['in', 'out']) mkdirSync(join(folder, name));
const { bytes } = exportGltf(sample.load('walker', { kind: 'unit' }), { team: 0, script: true, format: 'glb' });
writeFileSync(join(folder, 'in/walker.glb'), bytes);
const script = ['--python-exit-code', '1', '-P', inProject('test/gltf/blender.py'), '--', folder, '--render'];
execFileSync('blender', ['-b', '--factory-startup', ...script], { stdio: 'ignore' });

const drawn = (name: string) => decodePng(readFileSync(join(folder, 'out', name)));
const built = openStore(await readySource(join(folder, 'out/built.glb')), { game: [inProject('sample')] }).load(
  'built',
);
const pictures = [
  render(sample.load('walker'), { action: 'move', tick: 30, heading: 240, zoom: 4 }),
  drawn('walk-05.png'),
  drawn('built.png'),
  render(built, { heading: 210, zoom: 4 }),
];
const width = pictures.reduce((sum, picture) => sum + picture.width, 0);
const height = Math.max(...pictures.map((picture) => picture.height));
const pixels = new Uint8Array(width * height * 4);
let left = 0;
for (const picture of pictures) {
  const [colors, row, top] = [rgbaOf(picture), picture.width * 4, (height - picture.height) >> 1];
  for (let y = 0; y < picture.height; y++)
    pixels.set(colors.subarray(y * row, (y + 1) * row), ((top + y) * width + left) * 4);
  left += picture.width;
}
writeFileSync(inProject('docs/images/gltf.png'), encodePng({ format: 'rgba', width, height, pixels, warnings: [] }));
rmSync(folder, { recursive: true });
