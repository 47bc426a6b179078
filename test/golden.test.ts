import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openAssets } from '../src/index.js';
import { renderFrames } from '../src/library.js';
import type { FrameOptions, Look } from '../src/look/look.js';
import { LANDS } from '../src/model/traits.js';
import '../src/vitest.js';
import { projectPath } from './support/files.js';

const mod = openAssets(projectPath('sample'));
const scenes = openAssets(projectPath('sample/scenes'));
afterAll(() => {
  mod.close();
  scenes.close();
});

const GROUND = '#7a8a5a';
const LOOKS: Record<string, [string, Look & FrameOptions]> = {
  'shadow-silhouette': ['tank', { shadow: true, heading: 140, background: GROUND }],
  'shadow-slanted': ['rock', { shadow: true, background: GROUND }],
  'shadow-alpha': ['crystal', { shadow: true }],
  'shadow-altitude': ['aircraft', { action: 'move', heading: 210, shadow: true, altitude: 40, background: GROUND }],
  'shadow-projectile': ['missile', { heading: 120, shadow: true, altitude: 30, background: GROUND }],
  submerged: ['walker', { submerged: 20 }],
  cloaked: ['tank', { cloaked: true, background: GROUND }],
  'cloaked-alpha': ['tank', { cloaked: true, shadow: true }],
  construction: ['tower', { built: '5..100', frames: 8, step: 4, sheet: true }],
  product: ['factory', { action: 'build', product: 'tank', built: 60, tick: 110 }],
  walk: ['walker', { action: 'move', tick: 24, frames: 6, step: 4, directions: 3, sheet: true }],
  aim: ['tower', { action: 'fire', frames: 5, step: 5, sheet: true }],
  open: ['factory', { action: 'activate', frames: 4, step: 20, sheet: true }],
  'team-tilted': ['aircraft', { team: 1, heading: 130, pitch: 15, bank: -30 }],
  ...Object.fromEntries(LANDS.map((land) => [`showcase-${land}`, ['tank', { view: 'showcase', land }]])),
  'showcase-factory': ['factory', { view: 'showcase' }],
  battle: ['battle', { rect: [340, 150, 400, 260] }],
  minimap: ['battle', { minimap: true, rect: [340, 150, 400, 260] }],
  dying: ['tank', { action: 'die', frames: 4, step: 12, background: GROUND, sheet: true }],
  'showcase-sea': ['boat', { view: 'showcase', team: 1 }],
  'showcase-underwater': ['scout', { view: 'showcase', setting: 'underwater' }],
  'showcase-sky': ['aircraft', { view: 'showcase', team: 1 }],
  'showcase-none': ['factory', { view: 'showcase', setting: 'none', shadow: true, team: 'none', margin: 12 }],
  'showcase-options': [
    'tower',
    { view: 'showcase', size: '128x96', ground: '#506838', fov: 0, elevation: 15, sun: '70,20' },
  ],
  'showcase-walk': [
    'walker',
    { view: 'showcase', size: 64, action: 'move', tick: 24, frames: 4, step: 6, sheet: true },
  ],
  'map-preview': ['cove', { size: 160, starts: true }],
  sprite: ['oak', { shadow: true }],
  'sprite-sway': ['palm', { shadow: true, background: GROUND, frames: 'loop', step: 10, sheet: true }],
  scene: ['landing', { rect: [130, 170, 480, 300] }],
  'thumbnail-shadow': ['radar', { size: '120x96', shadow: true }],
  'thumbnail-one-sample': ['tank', { size: 96, samples: 1, heading: 150 }],
};

const { overrides } = JSON.parse(readFileSync(projectPath('sample/scenes/ta-raster.json'), 'utf8'));
const everything = (['unit', 'feature', 'weapon'] as const).flatMap((kind) => mod.list({ kind }));

const cases = [
  ...scenes.list().map((name) => {
    const { match, ...look } = overrides.find((override: { match: string }) => override.match === name) ?? {};
    return { file: `scenes/${name}`, assets: scenes, name, look };
  }),
  ...everything.flatMap((name) => [
    { file: `exact/${name}`, assets: mod, name, look: {} },
    { file: `thumbnail/${name}`, assets: mod, name, look: { size: 96 } },
    { file: `portrait/${name}`, assets: mod, name, look: { size: 96, view: 'portrait' } },
  ]),
  ...Object.entries(LOOKS).map(([title, [name, look]]) => ({ file: `looks/${title}`, assets: mod, name, look })),
];

test.each(cases)('$file', ({ file, assets, name, look }) => {
  expect(renderFrames(assets.load(name), look)[0]).toMatchGolden(`../golden/${file}.png`);
});

test('the picture in the README is the whole scene, as it is drawn today', () => {
  expect(renderFrames(mod.load('landing'), {})[0]).toMatchGolden('../docs/images/landing.png');
});

test('golden/ holds no picture that is not checked', () => {
  const kept = readdirSync(projectPath('golden'), { recursive: true, encoding: 'utf8' }).filter((file) =>
    /(?<!\.actual)\.png$/.test(file),
  );
  expect(kept.map((file) => file.replaceAll(sep, '/')).sort()).toEqual(cases.map(({ file }) => `${file}.png`).sort());
});
