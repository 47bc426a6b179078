// The weapons and other subjects that the scenes of effects and fog are made of.

import type { Scene } from '../../../formats/scene.js';
import {
  BLUE,
  CYAN,
  type Design,
  type Fields,
  letter,
  MARK,
  type MapDesign,
  PURPLE,
  part,
  RED,
  shape,
  tile,
  WHITE,
  YELLOW,
} from '../art.js';
import { OFF_PALETTE, swelling } from '../effect-art.js';
import { PROPS, scene, sprite, square } from './scenes.js';

type Entry<List extends 'projectiles' | 'explosions' | 'debris' | 'particles'> = NonNullable<Scene[List]>[number];

const weapon = (rendertype: number, fields: Fields = {}): Design => ({ weapon: { rendertype, ...fields } });

export const SHELL_COLORS = [0, 1, 2, 3, 4, 5, 254, 255];
export const WALLS = ['dragonsteeth', 'dragonsteeth_core', 'fortification', 'fortification_core'];

const ENDINGS = {
  ...{ seqnameburn: 'burn', seqnameburnshad: 'burnshadow', featureburnt: 'ashes' },
  ...{ seqnamedie: 'die', featuredead: 'cyan-grass', seqnamereclamate: 'reclaim' },
};

const EFFECT_PROPS: Record<string, Design> = {
  ...PROPS,
  beam: weapon(0, { color: RED }),
  // Under fog, red and the ground have the same grey.
  'white-beam': weapon(0, { color: WHITE }),
  'white-unit': square(WHITE),
  'glowing-beam': weapon(0, { color: WHITE, color2: BLUE }),
  'pink-beam': weapon(0, { color: OFF_PALETTE }),
  'mind-gun': weapon(2),
  flamer: weapon(5, { weapontimer: 1 }),
  bolt: weapon(7, { color: YELLOW, color2: RED }),
  'type-8': weapon(8, { color: RED }),
  ...Object.fromEntries(SHELL_COLORS.map((color) => [`shell-${color}`, weapon(4, { color })])),
  bomb: { ...shape([tile(RED, -5.5, -5.5, 12, 12, 1)]), ...weapon(6) },
  rocket: { ...shape([tile(RED, -4, -4, 8)], part('flame', [tile(YELLOW, -2, 6, 4, 8)])), ...weapon(1) },
  grenade: weapon(4, { explosiongaf: 'blasts', explosionart: 'body' }),
  blasts: { sprite: { body: swelling(PURPLE, 2, 14) } },
  'stealthy-shell': weapon(4, { noradar: 1 }),
  nuke: weapon(4, { targetable: 1 }),
  'anti-nuke': weapon(4, { interceptor: 1 }),
  hulk: {
    model: [
      part('base', [MARK], {
        children: [
          part('arm', letter(-10, -12), { offset: [20, 0, 10], children: [part('hand', [tile(CYAN, 6, 8, 6)])] }),
          part('badge', [tile('team', -8, -8, 16)]),
          part('hatch', [tile('letter', 4, 6, 16)]),
        ],
      }),
    ],
    unit: {},
  },
  // No two pixels near each other have the same colour.
  mosaic: {
    sprite: { body: [{ width: 64, height: 48, origin: [8, 8], paint: (x, y) => 0x90 + (x % 8) + 8 * (y % 8) }] },
    feature: {},
  },
  swatches: {
    sprite: { body: [{ width: 64, height: 64, origin: [8, 8], paint: (x, y) => (x >> 2) + 16 * (y >> 2) }] },
    feature: {},
  },
  shrub: {
    sprite: {
      body: swelling(CYAN, 1, 16),
      burn: swelling(RED, 3, 14),
      burnshadow: swelling(10, 3, 20),
      die: swelling(YELLOW, 3, 14),
      reclaim: swelling(BLUE, 3, 14),
    },
    feature: ENDINGS,
  },
  'misty-shrub': {
    sprite: { body: swelling(CYAN, 1, 16), burn: swelling(RED, 3, 14), burnshadow: swelling(10, 3, 20) },
    feature: { seqnameburn: 'burn', seqnameburnshad: 'burnshadow', animtrans: 1, shadtrans: 1 },
  },
  ashes: sprite(PURPLE),
  'shy-grass': sprite(WHITE, { nodrawundergray: 1 }),
  ...Object.fromEntries(WALLS.map((name) => [name, sprite(YELLOW)])),
  scout: square(BLUE, { SightDistance: 100 }),
  lookout: square(BLUE, { SightDistance: 200 }),
  watchtower: square(BLUE, { SightDistance: 2000 }),
};

/** On a plain, unless it has a map. */
export const staged = (contents: Partial<Scene>, map?: MapDesign): Design => ({
  ...scene([], [], contents, map),
  props: EFFECT_PROPS,
});

// Each entry has all its keys, so that a renderer need not know their defaults.

export const shot = (
  weapon: string,
  x: number,
  z: number,
  more?: Partial<Entry<'projectiles'>>,
): Entry<'projectiles'> => ({
  ...{ weapon, x, y: 0, z, age: 0, left: 30 },
  ...more,
});

/** From a tail on the ground to a head on the ground. */
export const ray = (weapon: string, fromX: number, fromZ: number, x: number, z: number): Entry<'projectiles'> =>
  shot(weapon, x, z, { tail: [fromX, 0, fromZ] });

export const blast = (x: number, z: number, more: Partial<Entry<'explosions'>>): Entry<'explosions'> => ({
  ...{ x, y: 0, z, age: 1 },
  ...more,
});

export const loose = (piece: string, x: number, z: number, more?: Partial<Entry<'debris'>>): Entry<'debris'> => ({
  ...{ unit: 'hulk', piece, x, y: 0, z },
  ...more,
});

export const dot = (kind: string, x: number, z: number, color = WHITE, y = 0): Entry<'particles'> => ({
  kind,
  x,
  y,
  z,
  color,
});

export const puff = (kind: string, x: number, z: number, frame = 0, y = 0): Entry<'particles'> => ({
  kind,
  x,
  y,
  z,
  frame,
});

export const ART = { art: 'explosion' };
