// The two scenes: blue comes ashore, and red comes down from its base. Then they fight.

import type { PoseFile } from '../../../src/formats/pose-file.js';
import type { Scene } from '../../../src/formats/scene.js';
import type { Files } from '../mod.js';

const [BLUE, RED] = [0, 1];

const UNITS: Scene['units'] = [
  { name: 'boat', x: 200, z: 432, heading: 310, team: BLUE, selected: true, health: 100 },
  { name: 'walker', x: 335, z: 322, heading: 250, team: BLUE, action: 'move', health: 85 },
  { name: 'walker', x: 345, z: 425, heading: 290, team: BLUE, action: 'move', health: 50 },
  { name: 'scout', x: 282, z: 200, heading: 295, team: BLUE, action: 'move' },
  { name: 'aircraft', x: 395, z: 238, heading: 280, bank: 18, team: BLUE, flying: true, action: 'move' },
  { name: 'aircraft', x: 88, z: 358, heading: 300, bank: -12, team: BLUE, flying: true, action: 'move' },
  { name: 'factory', x: 720, z: 160, team: RED, action: 'build', product: 'tank', built: 70 },
  { name: 'solar', x: 592, z: 128, team: RED },
  { name: 'radar', x: 792, z: 280, team: RED },
  { name: 'tower', x: 560, z: 208, team: RED, pose: 'poses/turret-left.json' },
  { name: 'tank', x: 652, z: 272, heading: 88, team: RED },
  { name: 'tank', x: 508, z: 296, heading: 120, team: RED, health: 70 },
  { name: 'tank', x: 555, z: 445, heading: 55, team: RED, health: 25 },
];

const FEATURES: Scene['features'] = [
  { name: 'wreck', x: 450, z: 415, heading: 130 },
  { name: 'wreck', x: 218, z: 300, y: 33, heading: 115, pitch: 14, bank: -8 },
];

const FIGHTERS: Scene['units'] = [
  {
    name: 'walker',
    x: 250,
    z: 330,
    team: BLUE,
    path: [
      [350, 300],
      [395, 296],
    ],
    action: 'fire',
    target: 5,
  },
  {
    name: 'walker',
    x: 290,
    z: 440,
    team: BLUE,
    path: [
      [400, 410],
      [440, 420],
    ],
    action: 'fire',
    target: 6,
  },
  {
    name: 'boat',
    x: -20,
    z: 330,
    team: BLUE,
    path: [
      [130, 345],
      [195, 440],
    ],
    action: 'fire',
    target: 7,
  },
  {
    name: 'aircraft',
    x: -160,
    z: 240,
    team: BLUE,
    path: [
      [560, 330],
      [1100, 330],
    ],
    action: 'fire',
    target: 5,
  },
  {
    name: 'scout',
    x: 120,
    z: 250,
    team: BLUE,
    path: [
      [300, 215],
      [400, 225],
      [455, 195],
    ],
    health: 30,
  },
  {
    name: 'tank',
    x: 690,
    z: 250,
    team: RED,
    path: [
      [610, 275],
      [545, 305],
    ],
    action: 'die',
    start: 104,
    health: 40,
  },
  { name: 'tank', x: 720, z: 440, team: RED, path: [[600, 430]], action: 'fire', target: 1 },
  { name: 'tower', x: 560, z: 192, team: RED, action: 'fire', target: 0 },
  { name: 'factory', x: 720, z: 160, team: RED, action: 'build', product: 'tank', built: 85 },
  { name: 'solar', x: 592, z: 96, team: RED },
  { name: 'radar', x: 792, z: 280, team: RED },
];

const FIRES: Scene['features'] = [
  { name: 'pine', cell: [24, 9], burning: 30 },
  { name: 'pine', cell: [31, 31], burning: 75 },
  { name: 'vent', cell: [18, 10] },
];

const TURRET_LEFT: PoseFile = { slots: [{ piece: 'turret', turn: [0, -11000, 0] }] };

/** One entry a line, as a person would write it. */
function listText(key: string, entries: readonly object[] = []): string {
  const lines = entries.map((entry) => JSON.stringify(entry, null, 1).replace(/\n */g, ' '));
  return `  "${key}": [\n    ${lines.join(',\n    ').replaceAll('[ ', '[').replaceAll(' ]', ']')}\n  ]`;
}

export const landingFiles = (): Files => ({
  'scenes/battle.json': `{\n  "map": "cove",\n  "effects": true,\n  "tick": 114,\n  "wind": [2400, -600],\n${listText('units', FIGHTERS)},\n${listText('features', FIRES)}\n}\n`,
  'scenes/landing.json': `{\n  "map": "cove",\n${listText('units', UNITS)},\n${listText('features', FEATURES)}\n}\n`,
  'scenes/poses/turret-left.json': `{\n${listText('slots', TURRET_LEFT.slots)}\n}\n`,
});
