// The scene in the README: blue comes ashore, and red comes down from its base.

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

const TURRET_LEFT: PoseFile = { slots: [{ piece: 'turret', turn: [0, -11000, 0] }] };

/** One entry a line, as a person would write it. */
function listText(key: string, entries: readonly object[] = []): string {
  const lines = entries.map((entry) => JSON.stringify(entry, null, 1).replace(/\n */g, ' '));
  return `  "${key}": [\n    ${lines.join(',\n    ').replaceAll('[ ', '[').replaceAll(' ]', ']')}\n  ]`;
}

export const landingFiles = (): Files => ({
  'scenes/landing.json': `{\n  "map": "cove",\n${listText('units', UNITS)},\n${listText('features', FEATURES)}\n}\n`,
  'scenes/poses/turret-left.json': `{\n${listText('slots', TURRET_LEFT.slots)}\n}\n`,
});
